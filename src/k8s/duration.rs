//! Durations as Go writes them (`30s`, `1h30m`), which is what users and the other controllers' clients expect.

use std::time::Duration;

const UNITS: [(&str, f64); 8] =
    [("ns", 1e-9), ("us", 1e-6), ("µs", 1e-6), ("ms", 1e-3), ("s", 1.0), ("m", 60.0), ("h", 3600.0), ("d", 86400.0)];
/// The limit is far beyond any real setting, and small enough to add to any timestamp without overflow.
const MAX_DURATION: Duration = Duration::from_secs(200 * 365 * 86400);

/// Parses a Go duration. The unit `d`, for days, is accepted too.
pub fn parse(text: &str) -> Option<Duration> {
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    let mut rest = text;
    let mut seconds = 0.0;
    while !rest.is_empty() {
        let (number, tail) = rest.split_at(rest.find(|c| !is_numeric(c))?);
        let (unit, tail) = tail.split_at(tail.find(is_numeric).unwrap_or(tail.len()));
        seconds += number.parse::<f64>().ok()? * UNITS.iter().find(|(name, _)| *name == unit)?.1;
        rest = tail;
    }
    Duration::try_from_secs_f64(seconds).ok().filter(|duration| !text.is_empty() && *duration <= MAX_DURATION)
}

/// Reads a setting's value, which must be above zero.
pub fn setting(text: &str) -> Result<Duration, String> {
    parse(text)
        .filter(|duration| !duration.is_zero())
        .ok_or_else(|| "expected a duration such as 30s, 5m or 24h".to_owned())
}

/// Writes whole seconds as Go does: `0s`, `1m0s`, `1h2m3s`.
pub fn go_style(seconds: u64) -> String {
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, 0, s) => format!("{s}s"),
        (0, m, s) => format!("{m}m{s}s"),
        (h, m, s) => format!("{h}h{m}m{s}s"),
    }
}

/// Writes a duration without the units that are zero: `1h30m`. Gateway API takes this form and no fractions.
pub fn compact(duration: Duration) -> String {
    let millis = duration.as_millis();
    let parts =
        [(millis / 3_600_000, "h"), (millis / 60_000 % 60, "m"), (millis / 1000 % 60, "s"), (millis % 1000, "ms")];
    let text: String =
        parts.iter().filter(|(count, _)| *count > 0).map(|(count, unit)| format!("{count}{unit}")).collect();
    if text.is_empty() { "0s".to_owned() } else { text }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn durations_are_read_and_written_as_in_go() {
        assert_eq!(parse("1.5h").map(compact).unwrap(), "1h30m");
        assert_eq!(parse("2m500ms"), Some(Duration::from_millis(120_500)));
        assert!(["", "30", "s", "-1s", "1 s", "1y", "1.2.3s"].iter().all(|text| parse(text).is_none()));
        assert_eq!([0, 60, 3723].map(go_style), ["0s", "1m0s", "1h2m3s"]);
    }

    proptest! {
        #![proptest_config(crate::seeded(4096))]
        #[test]
        fn whatever_is_read_can_be_written_and_read_again(text in r"([0-9.]{0,25}(ms|s|m|h|d|µs|.)){0,4}") {
            if let Some(duration) = parse(&text) {
                prop_assert!(parse(&compact(duration)).unwrap().abs_diff(duration) < Duration::from_millis(2));
            }
        }
    }
}
