//! Findings: validation errors and warnings, each with the path of the user's field. The same finding can be shown as a
//! cause in a denial, a kubectl warning, a condition, or a marked span in a source file.

use std::collections::HashMap;
use std::fmt;

use super::field::FieldPath;
use crate::k8s::readable;

/// The effect of a finding, at admission and on an object that is already stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// Admission denies the object. A stored object keeps its children and can be stopped, but gets no new ones.
    Blocks,
    /// Admission denies the object. A stored object is still reconciled, and its status reports the violation.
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
    /// The advice on the reference page, or empty if `meaning` makes the fix obvious. Each `Finding` has its own, more
    /// specific fix.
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

/// One problem with one field, and how to fix it.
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

    /// Sets the fix to "Did you mean ...?" if `word` looks like a typo for one of the candidates, and to `otherwise` if
    /// not.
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

    /// Lowers `Blocks` to `Denies`, for a mistake that a running object can tolerate. Admission still denies the
    /// object, but the plan of a stored object is not frozen.
    pub fn non_blocking(self) -> Self {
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

    /// Returns what stays the same when an unrelated edit moves the violation within a list.
    fn identity(&self) -> (&'static str, String, FieldPath) {
        (self.code.id, self.message.clone(), self.field.without_indexes())
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {}", self.field, self.advice())
    }
}

/// Appends `more` to `findings`. A finding is skipped if it is a duplicate, or if its field or an enclosing field
/// already had an error, since one mistake often fails several checks.
pub fn add_findings(findings: &mut Vec<Finding>, more: Vec<Finding>) {
    /// Bounds the work that a huge object can cause, and is far more than anyone reads. Warnings are dropped beyond
    /// this number of findings, and errors beyond twice this number.
    const MAX_FINDINGS: usize = 200;
    let known = findings.len().min(MAX_FINDINGS);
    for finding in more {
        let explains = |earlier: &Finding| earlier.is_error() && finding.field.is_within(&earlier.field);
        if findings.len() >= MAX_FINDINGS && (!finding.is_error() || findings.len() >= 2 * MAX_FINDINGS) {
            continue;
        }
        if !findings[..known].iter().any(explains) && !findings.contains(&finding) {
            findings.push(finding);
        }
    }
}

/// Removes the findings that the old object already had. Each old finding cancels only one new finding, so a second
/// copy of an old mistake is still reported.
pub fn retain_new(findings: &mut Vec<Finding>, old: &[Finding]) {
    let mut counts = HashMap::<_, usize>::new();
    for finding in old {
        *counts.entry(finding.identity()).or_default() += 1;
    }
    findings.retain(|finding| match counts.get_mut(&finding.identity()) {
        Some(count @ 1..) => {
            *count -= 1;
            false
        }
        _ => true,
    });
}

/// Returns the candidate for which `word` is most likely a typo, if any is close enough.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const MAX_CANDIDATE_BYTES: usize = 253;
    let word = word.to_lowercase();
    // Words of two letters are all so close to each other that only a difference in case counts as a typo.
    let tolerance = if word.len() <= 2 { 0 } else { (word.len() / 4).clamp(1, 3) };
    candidates
        .into_iter()
        .filter(|candidate| candidate.len() <= MAX_CANDIDATE_BYTES && candidate.len().abs_diff(word.len()) <= tolerance)
        .filter(|candidate| !is_numbered_sibling(&word, &candidate.to_lowercase()))
        .filter_map(|candidate| Some((distance(word.as_bytes(), candidate.to_lowercase().as_bytes())?, candidate)))
        .filter(|(distance, _)| *distance <= tolerance)
        .min()
        .map(|(_, candidate)| candidate)
}

/// Whether two names differ only in a trailing number. `data-2` is more often the next in a series than a typo for
/// `data-1`.
fn is_numbered_sibling(a: &str, b: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    a != b && a.trim_end_matches(is_digit).trim_end_matches('-') == b.trim_end_matches(is_digit).trim_end_matches('-')
}

/// Returns the edit distance. Returns `None` if the part between the common prefix and the common suffix is so long
/// that the computation would be slow.
fn distance(mut a: &[u8], mut b: &[u8]) -> Option<usize> {
    const MAX_DIFFERING_BYTES: usize = 24;
    let head = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    a = &a[head..];
    b = &b[head..];
    let tail = a.iter().rev().zip(b.iter().rev()).take_while(|(a, b)| a == b).count();
    let [a, b] = [a, b].map(|text| String::from_utf8_lossy(&text[..text.len() - tail]));
    (a.len().max(b.len()) <= MAX_DIFFERING_BYTES).then(|| strsim::osa_distance(&a, &b))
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
        retain_new(&mut findings, &[at(0)]);
        assert_eq!(findings, [at(2)]);
    }
}
