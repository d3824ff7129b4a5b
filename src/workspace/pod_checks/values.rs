//! Rules for single values. They apply both to pod specs and to the kinds' own fields.

use std::collections::BTreeSet;

use crate::framework::codes::{DUPLICATE, INVALID_NAME, INVALID_VALUE, MISSING_FIELD};
use crate::framework::field::FieldPath;
use crate::framework::finding::{Finding, quote};
use crate::k8s::names;
use crate::k8s::pod_spec::EnvVar;

/// Checks that the value is one of `allowed`. An empty value passes, because another rule says whether a value is
/// required.
pub fn one_of(field: impl Into<FieldPath>, value: &str, allowed: &[&str]) -> Option<Finding> {
    if value.is_empty() || allowed.contains(&value) {
        return None;
    }
    let finding = INVALID_VALUE.at(field, format!("{} is not one of {}", quote(value), allowed.join(", ")));
    Some(finding.suggest(value, allowed.iter().copied(), "Use one of these"))
}

pub fn port_is_in_range(field: impl Into<FieldPath>, port: i64) -> Option<Finding> {
    if (1..=65535).contains(&port) {
        return None;
    }
    Some(INVALID_VALUE.at(field, format!("{port} is not a port")).fix("Use a number from 1 to 65535"))
}

/// Checks that each item's name is a DNS label and is unique. Each item is given as its path and its name.
pub fn names_are_usable<'a>(items: impl Iterator<Item = (FieldPath, &'a str)>, what: &str) -> Vec<Finding> {
    let mut seen = BTreeSet::new();
    let check = |(item, name): (FieldPath, &'a str)| {
        if name.is_empty() {
            Some(MISSING_FIELD.at(item.field("name"), format!("the {what} has no name")).fix("Give it one"))
        } else if !names::is_label(name) {
            let message = format!("{} must be at most 63 lower-case letters, digits and inner dashes", quote(name));
            Some(INVALID_NAME.at(item.field("name"), message).fix(format!("Try {:?}", names::repair(name, what, 63))))
        } else if !seen.insert(name) {
            Some(
                DUPLICATE.at(item.field("name"), format!("another {what} is named {name:?}")).fix("Rename one of them"),
            )
        } else {
            None
        }
    };
    items.filter_map(check).collect()
}

/// Checks item `index` of the `env` of `container`. The findings never quote the value, which may be a credential.
pub fn variable_is_usable(container: &FieldPath, index: usize, variable: EnvVar) -> Vec<Finding> {
    let field = |member| container.item("env", index).field(member);
    let mut findings = Vec::new();
    let name = variable.name();
    if name.is_empty() || !name.bytes().all(|byte| (b' '..=b'~').contains(&byte) && byte != b'=') {
        let finding =
            INVALID_NAME.at(field("name"), "a variable needs a name of printable ASCII characters other than \"=\"");
        findings.push(finding.fix("Write the name under name and the value under value"));
    }
    let at_source = |message| INVALID_VALUE.at(field("valueFrom"), message);
    match variable.sources() {
        Some(_) if !variable.value().is_empty() => {
            findings.push(at_source("the variable has both value and valueFrom").fix("Keep one of them"));
        }
        Some(0 | 2..) => {
            findings.push(
                at_source("valueFrom takes exactly one source")
                    .fix("Give one, such as secretKeyRef or configMapKeyRef"),
            );
        }
        _ => {}
    }
    findings
}
