//! Times for people. The gate does not know its reader's time zone, so the page's script puts clock times into it.

use std::time::Duration;

use jiff::Timestamp;
use maud::{Markup, html};

use crate::k8s::meta::stamp;

/// Returns a time such as `3 hours ago`. It is for a time that has passed, even if some clock says otherwise.
pub fn ago(time: Timestamp, now: Timestamp) -> Markup {
    html! { time datetime=(stamp(time)) { (span(time, now)) " ago" } }
}

/// Returns a time such as `in 3 hours`. It is for a time that is yet to come, even if it is overdue.
pub fn ahead(time: Timestamp, now: Timestamp) -> Markup {
    html! { time datetime=(stamp(time)) { "in " (span(now, time)) } }
}

/// Returns a time such as `Mon 14:30 UTC`.
pub fn clock(time: Timestamp) -> Markup {
    html! { time.clock datetime=(stamp(time)) { (time.strftime("%a %H:%M UTC")) } }
}

/// Returns roughly how long it is from one time to a later one.
pub fn span(from: Timestamp, to: Timestamp) -> String {
    match (to.as_second() - from.as_second()).max(0) {
        ..60 => "less than a minute".to_owned(),
        60..90 => "a minute".to_owned(),
        seconds @ ..7170 => format!("{} minutes", (seconds + 30) / 60),
        seconds @ ..172_800 => format!("{} hours", (seconds + 300) / 3600),
        seconds => format!("{} days", (seconds + 3600) / 86400),
    }
}

/// Returns an exact length, such as `1 hour 30 minutes`.
pub fn length(length: Duration) -> String {
    let seconds = length.as_secs();
    let parts = [(seconds / 3600, "hour"), (seconds / 60 % 60, "minute"), (seconds % 60, "second")];
    let words = |(count, unit): (u64, &str)| format!("{count} {unit}{}", if count == 1 { "" } else { "s" });
    parts.into_iter().filter(|(count, _)| *count > 0).map(words).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_told_in_the_unit_that_suits_it() {
        let at = |second| Timestamp::from_second(second).unwrap();
        let told = [-30, 80, 598, 7000, 12 * 3600 - 2, 3 * 86400].map(|second| span(at(0), at(second)));
        assert_eq!(told, ["less than a minute", "a minute", "10 minutes", "117 minutes", "12 hours", "3 days"]);
        assert_eq!(length(Duration::from_mins(90)), "1 hour 30 minutes");
    }

    #[test]
    fn what_has_just_happened_is_never_in_the_future() {
        let now = Timestamp::UNIX_EPOCH;
        for time in [now, now + Duration::from_secs(5)] {
            assert!(ago(time, now).0.contains(">less than a minute ago<"));
        }
    }
}
