//! The first step of every admission and every pass: decoding an object, and listing what is wrong with it.

use super::codes::TOO_COMPLEX;
use super::finding::{Finding, Level, add_findings};
use super::kind::{Kind, Parent, ParentOf};
use super::shape::ShapeFindings;
use crate::k8s::json::{Json, depth, size};
use crate::k8s::mask::UNDECODABLE;
use crate::k8s::object::Object;
use crate::k8s::read;

const MAX_DEPTH: usize = 64;
/// Bounds the time and memory that the rules can take, some of which compare each item with every other.
const MAX_VALUES: usize = 10_000;

/// A decoded parent that is safe to render, and its findings.
pub struct Parsed<P> {
    pub parent: P,
    pub findings: Vec<Finding>,
    /// Fields that berth does not know. In a cluster, the API server decides whether they exist.
    pub unknown_fields: Vec<Finding>,
}

impl<P> Parsed<P> {
    /// Returns the findings that freeze the plan of a stored object. See `Plan::frozen`.
    pub fn blocking(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.level == Level::Blocks)
    }
}

/// Checks the object against its shape, decodes it, and validates it. A value of the wrong type is reported and
/// dropped.
pub fn parse<K: Kind>(kind: &K, mut object: Object) -> Parsed<ParentOf<K>> {
    let status = read::decode(&object.unset(&["status"]).unwrap_or_default());
    let is_undecodable = object.json().get(UNDECODABLE).is_some();
    if is_undecodable || depth(object.spec()) > MAX_DEPTH || size(object.spec()) > MAX_VALUES {
        let message =
            format!("the spec nests more than {MAX_DEPTH} levels deep or holds more than {MAX_VALUES} values");
        return Parsed {
            parent: Parent { metadata: object.metadata(), spec: K::Spec::default(), status, lacks_spec: true },
            findings: vec![TOO_COMPLEX.at(["spec"], message).fix("Remove the excess")],
            unknown_fields: Vec::new(),
        };
    }
    let ShapeFindings { mut findings, mut unknown, unknown_in_pod } = K::INFO.shape.conform(object.json_mut());
    if K::INFO.keeps_unknown_fields {
        findings.append(&mut unknown);
    }
    unknown.extend(unknown_in_pod);
    let parent = Parent {
        metadata: object.metadata(),
        spec: read::decode(object.spec()),
        status,
        lacks_spec: object.spec().is_blank(),
    };
    add_findings(&mut findings, kind.validate(&parent));
    Parsed { parent, findings, unknown_fields: unknown }
}
