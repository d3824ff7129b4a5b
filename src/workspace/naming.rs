//! Checks that a parent's name is valid in the child names and labels that are derived from it.

use crate::framework::codes::INVALID_NAME;
use crate::framework::finding::Finding;
use crate::k8s::meta::ObjectMeta;
use crate::k8s::names::repair;

/// How many characters the API server appends to `generateName`.
const GENERATED_SUFFIX_CHARS: usize = 5;

/// The restrictions that a kind's children put on the parent's name.
pub struct NameRule<'a> {
    pub limit: usize,
    /// Completes "at most N characters fit, because ...".
    pub limit_reason: &'a str,
    /// Whether the name starts a Service name.
    pub needs_letter: bool,
    /// Whether the name is part of a Service name.
    pub forbids_dots: bool,
    /// The prefix for the suggested name, if that name would otherwise start with a digit.
    pub prefix: &'a str,
}

impl NameRule<'_> {
    pub fn check(&self, parent: &ObjectMeta) -> Option<Finding> {
        let name = &parent.name;
        let generate_name = &parent.generate_name;
        let problems: Vec<_> =
            self.wrong_characters(name).map(str::to_owned).into_iter().chain(self.too_long(name)).collect();
        if problems.is_empty() {
            return None;
        }
        let (field, suggestion) =
            if !generate_name.is_empty() && name.len() <= generate_name.len() + GENERATED_SUFFIX_CHARS {
                (
                    "generateName",
                    repair(generate_name, self.prefix, self.limit.saturating_sub(GENERATED_SUFFIX_CHARS + 1)) + "-",
                )
            } else {
                ("name", repair(name, self.prefix, self.limit))
            };
        Some(INVALID_NAME.at(["metadata", field], problems.join("; ")).fix(format!("Try {suggestion:?}")))
    }

    fn wrong_characters(&self, name: &str) -> Option<&'static str> {
        let has_leading_digit = self.needs_letter && name.starts_with(|c: char| c.is_ascii_digit());
        let has_dot = self.forbids_dots && name.contains('.');
        if !has_leading_digit && !has_dot {
            return None;
        }
        Some(match (self.needs_letter, self.forbids_dots) {
            (true, true) => "the name becomes a Service name, so it must start with a letter and have no dots",
            (true, false) => "the name starts a Service name, so it must start with a letter",
            (false, _) => "the name becomes part of a Service name, so it must have no dots",
        })
    }

    fn too_long(&self, name: &str) -> Option<String> {
        let length = name.len();
        let limit = self.limit;
        let reason = self.limit_reason;
        (length > limit).then(|| format!("the name has {length} characters and at most {limit} fit, because {reason}"))
    }
}
