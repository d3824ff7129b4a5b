//! The first step of every admission and every pass: making an object safe to render, and listing what is wrong with it.

use super::Rules;
use crate::model::codes::TOO_COMPLEX;
use crate::model::finding::Finding;
use crate::model::json::{Json, depth, size};
use crate::model::mask::UNDECODABLE;
use crate::model::object::Object;
use crate::model::shape::Misfits;

/// An object that is safe to render, with what is wrong with it.
pub struct Examined {
    pub object: Object,
    pub findings: Vec<Finding>,
    /// Fields that do not exist as far as berth knows. In a cluster the API server is the judge of those.
    pub unknown: Vec<Finding>,
}

/// Holds the object to its shape, then to its rules.
pub fn examine(rules: &dyn Rules, mut object: Object) -> Examined {
    const DEEPEST: usize = 64;
    /// Bounds the time and memory that the rules can take, some of which compare each item with every other.
    const MOST_VALUES: usize = 10_000;
    if object.get(UNDECODABLE).is_some() || depth(&object["spec"]) > DEEPEST || size(&object["spec"]) > MOST_VALUES {
        object.unset(&["spec"]);
        let finding = TOO_COMPLEX
            .at(
                "spec",
                format!("the spec nests more than {DEEPEST} levels deep or holds more than {MOST_VALUES} values"),
            )
            .fix("Remove the excess");
        return Examined { object, findings: vec![finding], unknown: Vec::new() };
    }
    let Misfits { mut findings, mut unknown, unfamiliar } = rules.hooks().shape.conform(&mut object);
    if rules.hooks().keeps_unknown_fields {
        findings.append(&mut unknown);
    }
    unknown.extend(unfamiliar);
    add_findings(&mut findings, rules.validate(&object));
    Examined { object, findings, unknown }
}

/// Adds those of `more` that are about a field with no error yet, since one slip often trips several checks.
pub fn add_findings(findings: &mut Vec<Finding>, more: Vec<Finding>) {
    /// Far more than anyone reads, and a bound on the work that a huge object can cause.
    const MOST: usize = 200;
    let known = findings.len().min(MOST);
    for finding in more {
        let explains = |earlier: &Finding| earlier.is_error() && finding.is_within(&earlier.field);
        if findings.len() >= MOST && (!finding.is_error() || findings.len() >= 2 * MOST) {
            continue;
        }
        if !findings[..known].iter().any(explains) && !findings.contains(&finding) {
            findings.push(finding);
        }
    }
}
