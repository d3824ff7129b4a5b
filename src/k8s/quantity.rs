//! Kubernetes quantities, held exactly and compared by value.

use std::fmt;

use serde_json::Value;

const NANO: i128 = 1_000_000_000;
const MILLI: i128 = 1_000_000;
const BINARY: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
const DECIMAL: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];

/// An amount in billionths, the finest precision that Kubernetes keeps. As in Kubernetes, parsing rounds up and
/// saturates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Quantity(i128);

impl Quantity {
    pub const ZERO: Self = Self(0);

    pub fn whole(units: i64) -> Self {
        Self(i128::from(units) * NANO)
    }

    pub fn milli(thousandths: i64) -> Self {
        Self(i128::from(thousandths) * MILLI)
    }

    /// Reads a string or, as a Pod does, a bare number. The API server trims a quantity before it parses it.
    pub fn of(value: &Value) -> Option<Self> {
        match value {
            Value::String(text) => Self::parse(text.trim_matches(' ')),
            Value::Number(number) => Self::parse(&number.to_string()),
            _ => None,
        }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let (number, suffix) = split(unsigned);
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        if fraction.contains('.') || (whole.is_empty() && fraction.is_empty()) {
            return None;
        }
        let (twos, tens) = scale(suffix)?;
        // An int64, the API server's own limit, has nineteen digits, so any further ones are dropped.
        let digits = format!("{whole}{fraction}");
        let digits = digits.trim_start_matches('0');
        let (kept, rest) = digits.split_at(digits.len().min(19));
        let mantissa = kept.parse::<i128>().unwrap_or(0).saturating_mul(1 << twos);
        let exponent = tens + 9 + rest.len() as i64 - fraction.len() as i64;
        let power = 10i128.saturating_pow(exponent.unsigned_abs().min(40) as u32);
        let nanos = if exponent >= 0 { mantissa.saturating_mul(power) } else { divide_up(mantissa, power) };
        let nanos = nanos.min(i128::from(i64::MAX) * NANO);
        Some(Self(if text.starts_with('-') { -nanos } else { nanos }))
    }

    /// Returns the whole units, rounded down.
    pub fn floor(self) -> i64 {
        i64::try_from(self.0 / NANO).unwrap_or(i64::MAX)
    }

    pub fn approximately(self) -> f64 {
        self.0 as f64 / NANO as f64
    }

    /// Rounds up to thousandths, as the API server does with a container's resources.
    pub fn ceil_milli(self) -> Self {
        Self(divide_up(self.0, MILLI).saturating_mul(MILLI))
    }

    /// Formats the amount for a message, such as `1.2Gi` where `Display` gives `1288490188800m`. A size that has no
    /// short exact form is rounded, as in `about 2.47Gi`.
    pub fn readable(self) -> String {
        self.short_spelling().unwrap_or_else(|| {
            let (unit, suffix) = binary_units().rfind(|(unit, _)| *unit <= self.0).unwrap_or((NANO, ""));
            format!("about {}{suffix}", decimal((self.0 + unit / 200) / (unit / 100) * 10))
        })
    }

    /// Returns an exact spelling with few digits, if there is one. An amount below 1Mi is assumed not to be a size in
    /// bytes, and is spelt as `Display` spells it.
    pub fn short_spelling(self) -> Option<String> {
        let plain = self.to_string();
        if self.0 < NANO << 20 || split(&plain).0.len() <= 3 {
            return Some(plain);
        }
        let large = binary_units().chain(decimal_units().skip(5)).filter(|(unit, _)| unit / 10 <= self.0);
        let exact = large.filter(|(unit, _)| self.0 % (unit / 1000) == 0);
        let spellings = exact.map(|(unit, suffix)| format!("{}{suffix}", decimal(self.0 / (unit / 1000))));
        spellings.min_by_key(String::len).filter(|spelling| split(spelling).0.len() <= 5)
    }
}

fn binary_units() -> impl DoubleEndedIterator<Item = (i128, &'static str)> {
    BINARY.into_iter().enumerate().map(|(index, suffix)| (NANO << (10 * (index + 1)), suffix))
}

fn decimal_units() -> impl Iterator<Item = (i128, &'static str)> {
    DECIMAL.into_iter().zip(0..).map(|(suffix, step)| (1000i128.pow(step), suffix))
}

fn decimal(thousandths: i128) -> String {
    format!("{}.{:03}", thousandths / 1000, thousandths % 1000).trim_end_matches('0').trim_end_matches('.').to_owned()
}

fn divide_up(dividend: i128, divisor: i128) -> i128 {
    dividend / divisor + i128::from(dividend % divisor > 0)
}

fn split(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()))
}

/// Returns the powers of two and of ten that a suffix stands for.
fn scale(suffix: &str) -> Option<(u32, i64)> {
    if let Some(index) = BINARY.iter().position(|known| *known == suffix) {
        return Some((10 * (index as u32 + 1), 0));
    }
    if let Some(index) = DECIMAL.iter().position(|known| *known == suffix) {
        return Some((0, 3 * (index as i64 - 3)));
    }
    Some((0, suffix.strip_prefix(['e', 'E'])?.parse::<i32>().ok()?.into()))
}

impl std::ops::Add for Quantity {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl std::iter::Sum for Quantity {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        amounts.fold(Self::ZERO, |total, amount| total + amount)
    }
}

/// Writes the shortest spelling that is exact and has no fraction. Stored fingerprints are computed from this output,
/// so it must never change.
impl fmt::Display for Quantity {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let exact = decimal_units().chain(binary_units()).filter(|(unit, _)| self.0 % unit == 0);
        let spellings = exact.map(|(unit, suffix)| format!("{}{suffix}", self.0 / unit));
        formatter.write_str(&spellings.min_by_key(String::len).unwrap_or_default())
    }
}

/// Suggests a fix for a text that is not a valid quantity. For example, `4gib` gives `Write "4Gi"`.
pub fn correction(text: &str) -> String {
    // Only a space before the unit is removed. A space between digits stays, since "1 5Gi" could mean 1.5Gi or 15Gi.
    let (number, unit) = split(text.trim());
    let is_unit_next = unit.trim_start().starts_with(char::is_alphabetic);
    let compact = format!("{number}{}", if is_unit_next { unit.trim_start() } else { unit });
    let (number, suffix) = split(&compact);
    let suffix = suffix.to_lowercase();
    let letter = suffix.chars().next().filter(|letter| "kmgtpe".contains(*letter));
    match (Quantity::parse(number), letter, suffix.get(1..)) {
        _ if Quantity::parse(&compact).is_some() => format!("Write {compact:?}"),
        (Some(_), Some(letter), Some("i" | "ib")) => format!("Write \"{number}{}i\"", letter.to_ascii_uppercase()),
        (Some(_), Some(letter), Some("" | "b")) => {
            let upper = letter.to_ascii_uppercase();
            format!("Write \"{number}{}\" or \"{number}{upper}i\"", if letter == 'k' { letter } else { upper })
        }
        _ => "Write a number with an optional suffix, such as \"500m\", \"2\" or \"4Gi\"".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    #[test]
    fn equal_amounts_are_equal_however_they_are_spelt() {
        for (a, b) in [("0.5", "500m"), ("1.2Gi", "1288490188800m"), ("1e3", "1k"), ("+.5Ki", "512"), ("0.1n", "1n")] {
            assert_eq!(Quantity::parse(a).unwrap(), Quantity::parse(b).unwrap(), "{a} and {b}");
        }
        assert_eq!(Quantity::of(&json!(0.5)), Quantity::parse("500m"));
        assert_eq!((Quantity::parse("2Gi").unwrap() + Quantity::whole(500_000_000)).to_string(), "2647483648");
        assert_eq!((Quantity::parse("2G").unwrap() + Quantity::whole(500_000_000)).to_string(), "2500M");
    }

    #[test]
    fn a_message_spells_an_amount_as_people_do_and_a_fingerprint_as_before() {
        for (written, readable, stored) in [
            ("1.2Gi", "1.2Gi", "1288490188800m"),
            ("1536Mi", "1.5Gi", "1536Mi"),
            ("1100Mi", "1100Mi", "1100Mi"),
            ("2500M", "2.5G", "2500M"),
            ("512Mi", "512Mi", "512Mi"),
            ("12.5", "12500m", "12500m"),
            ("2647483648", "about 2.47Gi", "2647483648"),
        ] {
            let amount = Quantity::parse(written).unwrap();
            assert_eq!([amount.readable(), amount.to_string()], [readable, stored]);
        }
    }

    #[test]
    fn a_typo_is_refused_with_what_was_meant() {
        for (text, fix) in [
            ("10GB", r#"Write "10G" or "10Gi""#),
            ("1 Gi", r#"Write "1Gi""#),
            ("4gib", r#"Write "4Gi""#),
            ("1K", r#"Write "1k" or "1Ki""#),
            ("1 5Gi", r#"Write a number with an optional suffix, such as "500m", "2" or "4Gi""#),
        ] {
            assert_eq!(Quantity::parse(text), None);
            assert_eq!(correction(text), fix);
        }
        assert!(["", "NaN", "1.2.3", "1e", "--1"].iter().all(|text| Quantity::parse(text).is_none()));
    }

    proptest! {
        #![proptest_config(crate::seeded(4096))]
        #[test]
        fn any_text_is_read_or_refused(text in r"[-+]?[0-9]{0,45}\.?[0-9]{0,45}([KMGE]i?|[num]|e-?[0-9]{1,11}|.{0,2})") {
            match Quantity::parse(&text) {
                Some(amount) => prop_assert!(Quantity::parse(&amount.to_string()).is_some()),
                None => prop_assert!(correction(&text).starts_with("Write ")),
            }
        }

        #[test]
        fn printing_loses_nothing(thousandths: i64) {
            let amount = Quantity::milli(thousandths);
            prop_assert_eq!(Quantity::parse(&amount.to_string()), Some(amount));
            prop_assert!(amount.readable().starts_with("about ") || Quantity::parse(&amount.readable()) == Some(amount));
        }
    }
}
