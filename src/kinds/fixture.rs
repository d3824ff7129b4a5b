//! A fixture for unit tests. It builds all kinds from command-line flags, and admits, plans or renders an object
//! against a fake cluster.

use clap::{Command, FromArgMatches};
use serde_json::Value;

use super::{ALL, Shared, add_settings};
use crate::framework::dynamic::{AnyKind, AnyParent, Kinds};
use crate::framework::fake::{FakeCluster, NAMESPACE, placed};
use crate::framework::plan::Plan;
use crate::k8s::object::Object;
use crate::k8s::yaml;

/// All kinds, and the cluster that they read.
pub struct Fixture {
    pub kinds: Kinds,
    pub cluster: FakeCluster,
}

impl Fixture {
    /// Builds the kinds from `flags` and puts `objects` in the cluster. A boolean flag needs an explicit value, as in
    /// `--route-timeouts=true`.
    pub fn new(flags: &[&str], objects: impl IntoIterator<Item = Value>) -> Self {
        let matches = add_settings(Command::new("fixture").no_binary_name(true)).get_matches_from(flags);
        let shared = Shared::from_arg_matches(&matches).unwrap();
        let kinds = Kinds::new(ALL.iter().map(|kind| (kind.build)(&matches, &shared).unwrap()).collect());
        let mut cluster = FakeCluster::new(kinds.scope());
        objects.into_iter().for_each(|object| cluster.put(object));
        Self { kinds, cluster }
    }

    pub fn kind_of(&self, object: &Object) -> &dyn AnyKind {
        &**self.kinds.admitted().iter().find(|kind| kind.info().resource.describes(object)).unwrap()
    }

    /// Returns the object as the mutating webhook leaves it.
    pub fn mutate(&self, object: &Object, old: Option<&Object>) -> Object {
        let mut mutated = object.clone();
        self.kind_of(object).mutate(&mut mutated, old, self.cluster.context());
        mutated
    }

    /// Decodes a stored object, which must be valid.
    pub fn parse(&self, object: Value) -> Box<dyn AnyParent + '_> {
        let object = placed(object);
        let parsed = self.kind_of(&object).parse(object);
        assert!(!parsed.findings.iter().any(|finding| finding.is_error()), "{:#?}", parsed.findings);
        parsed.parent
    }

    pub fn plan(&self, object: Value) -> Plan {
        self.parse(object).plan(self.cluster.context()).unwrap()
    }

    /// Returns the children that a new object gets.
    pub fn children(&self, object: Value) -> Vec<Value> {
        let mut object = self.mutate(&placed(object), None);
        object.set(&["metadata", "uid"], "00000000-0000-0000-0000-000000000000");
        let children = self.plan(object.into_json()).children;
        children.iter().filter(|child| child.create).map(|child| child.preview(NAMESPACE)).collect()
    }

    pub fn render(&self, object: Value) -> String {
        self.children(object).iter().map(yaml::print).collect::<Vec<_>>().join("---\n")
    }

    pub fn render_only(&self, kind: &str, object: Value) -> String {
        let children = self.children(object).into_iter().map(Object::new);
        children.filter(|child| child.kind() == kind).map(|child| yaml::print(child.json())).collect()
    }
}
