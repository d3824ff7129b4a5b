//! What is wrong with an object, in the user's own field paths. One finding becomes a status cause, a kubectl warning,
//! a condition or a source span.

use std::fmt;

use super::field::FieldPath;
use crate::k8s::readable;

/// What a finding does to a new object, and to one that is already stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// The object is denied. A stored one keeps what it has and can be stopped, but gets nothing new.
    Blocks,
    /// The object is denied. A stored one is reconciled all the same, and its status reports the violation.
    Denies,
    /// The object is admitted with a warning.
    Warns,
}

/// A stable name for one kind of finding, with what the reference page says about it.
#[derive(Debug, PartialEq, Eq)]
pub struct Code {
    pub id: &'static str,
    pub level: Level,
    pub meaning: &'static str,
    pub example: &'static str,
    /// The reference page's advice, which is empty if `meaning` makes it plain. A `Finding` has a fix of its own.
    pub fix: &'static str,
}

/// Declares finding codes, and `ALL`, which lists them for the reference page.
macro_rules! codes {
    ($($name:ident = $id:literal, $level:ident, $meaning:literal, $example:literal, $fix:literal;)*) => {
        $(pub static $name: $crate::framework::finding::Code = $crate::framework::finding::Code {
            id: $id,
            level: $crate::framework::finding::Level::$level,
            meaning: $meaning,
            example: $example,
            fix: $fix,
        };)*
        pub static ALL: &[&$crate::framework::finding::Code] = &[$(&$name),*];
    };
}
pub(crate) use codes;

impl Code {
    pub fn at(&'static self, field: impl Into<FieldPath>, message: impl Into<String>) -> Finding {
        let message = readable::sizes(message.into());
        Finding { code: self, level: self.level, field: field.into(), message, fix: None }
    }
}

/// One thing that is wrong with one field, and how to mend it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub code: &'static Code,
    pub level: Level,
    pub field: FieldPath,
    pub message: String,
    pub fix: Option<String>,
}

impl Finding {
    pub fn fix(self, fix: impl Into<String>) -> Self {
        Self { fix: Some(readable::sizes(fix.into())), ..self }
    }

    /// Offers the candidate nearest to `word`, or else `otherwise`.
    pub fn suggest<'a>(
        self,
        word: &str,
        candidates: impl IntoIterator<Item = &'a str>,
        otherwise: impl Into<String>,
    ) -> Self {
        match nearest(word, candidates) {
            Some(candidate) => self.fix(format!("Did you mean {candidate:?}?")),
            None => self.fix(otherwise),
        }
    }

    pub fn warning(self) -> Self {
        Self { level: Level::Warns, ..self }
    }

    /// Marks a mistake that a running object can live with. It is denied at admission but freezes nothing.
    pub fn sparing_stored(self) -> Self {
        Self { level: self.level.max(Level::Denies), ..self }
    }

    pub fn is_error(&self) -> bool {
        self.level != Level::Warns
    }

    /// Returns the message and the fix, without the field.
    pub fn advice(&self) -> String {
        match &self.fix {
            Some(fix) => format!("{}. {fix}", self.message.trim_end_matches('.')),
            None => self.message.clone(),
        }
    }

    /// Whether `other` is the same violation, perhaps moved within a list by an unrelated edit.
    pub fn is_same_as(&self, other: &Finding) -> bool {
        self.code == other.code && self.message == other.message && self.field.is_same_but_for_indexes(&other.field)
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {}", self.field, self.advice())
    }
}

/// Adds those of `more` that are about a field with no error yet, since one slip often trips several checks.
pub fn add_findings(findings: &mut Vec<Finding>, more: Vec<Finding>) {
    /// This is far more than anyone reads, and bounds the work that a huge object can cause.
    const MOST: usize = 200;
    let known = findings.len().min(MOST);
    for finding in more {
        let explains = |earlier: &Finding| earlier.is_error() && finding.field.is_within(&earlier.field);
        if findings.len() >= MOST && (!finding.is_error() || findings.len() >= 2 * MOST) {
            continue;
        }
        if !findings[..known].iter().any(explains) && !findings.contains(&finding) {
            findings.push(finding);
        }
    }
}

/// Drops each finding that `old` already had, one for one, so that a second copy of an old mistake still counts.
pub fn retain_new(findings: &mut Vec<Finding>, mut old: Vec<Finding>) {
    findings.retain(|finding| match old.iter().position(|before| before.is_same_as(finding)) {
        Some(index) => {
            old.swap_remove(index);
            false
        }
        None => true,
    });
}

/// Returns the candidate that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST: usize = 253;
    let word = word.to_lowercase();
    // One edit makes a word of two letters into any other.
    let tolerance = if word.len() <= 2 { 0 } else { (word.len() / 4).clamp(1, 3) };
    candidates
        .into_iter()
        .filter(|candidate| candidate.len() <= LONGEST && candidate.len().abs_diff(word.len()) <= tolerance)
        .filter(|candidate| !is_numbered_sibling(&word, &candidate.to_lowercase()))
        .filter_map(|candidate| Some((distance(word.as_bytes(), candidate.to_lowercase().as_bytes())?, candidate)))
        .filter(|(distance, _)| *distance <= tolerance)
        .min()
        .map(|(_, candidate)| candidate)
}

/// `data-2` is seldom a slip for `data-1`, and more often the next of a series.
fn is_numbered_sibling(a: &str, b: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    a != b && a.trim_end_matches(is_digit).trim_end_matches('-') == b.trim_end_matches(is_digit).trim_end_matches('-')
}

/// Returns the edit distance, unless the texts differ over so long a stretch that working it out would be slow.
fn distance(mut a: &[u8], mut b: &[u8]) -> Option<usize> {
    const LONGEST_STRETCH: usize = 24;
    let head = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    (a, b) = (&a[head..], &b[head..]);
    let tail = a.iter().rev().zip(b.iter().rev()).take_while(|(a, b)| a == b).count();
    let [a, b] = [a, b].map(|text| String::from_utf8_lossy(&text[..text.len() - tail]));
    (a.len().max(b.len()) <= LONGEST_STRETCH).then(|| strsim::osa_distance(&a, &b))
}

/// Quotes a user's value for a message, cut short if it is long.
pub fn quote(value: &str) -> String {
    format!("{:?}", shorten(value, 100))
}

/// Returns at most `limit` bytes of `text`.
pub fn shorten(text: &str, limit: usize) -> String {
    if text.len() <= limit {
        return text.to_owned();
    }
    format!("{}...", &text[..text.floor_char_boundary(limit.saturating_sub(3))])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::framework::codes::INVALID_VALUE;

    #[test]
    fn only_near_misses_are_suggested() {
        assert_eq!(nearest("dat", ["cache", "data"]), Some("data"));
        assert_eq!(nearest("imagepullpolicy", ["imagePullPolicy"]), Some("imagePullPolicy"));
        assert_eq!(nearest("logs", ["cache", "data"]), None);
        assert_eq!(nearest("workspace-2", ["workspace", "workspace-1"]), None);
        assert_eq!([nearest("db", ["nb"]), nearest("DB", ["db"])], [None, Some("db")]);
    }

    #[test]
    fn an_old_mistake_that_moved_is_not_new_but_its_copy_is() {
        let at = |index| INVALID_VALUE.at(FieldPath::from(["spec"]).item("env", index).field("name"), "bad");
        let mut findings = vec![at(1), at(2)];
        retain_new(&mut findings, vec![at(0)]);
        assert_eq!(findings, [at(2)]);
    }
}
