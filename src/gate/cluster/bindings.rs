//! An index of the namespaces in which a RoleBinding names a user or a group. The home page uses it to choose which
//! namespaces to ask the API server about. The index itself grants nothing.

use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use parking_lot::Mutex;

use super::follow;
use crate::cluster::client::Client;
use crate::gate::ReadinessReport;
use crate::gate::login::session::User;
use crate::k8s::meta::Key;
use crate::k8s::object::Object;
use crate::k8s::read::read_types;
use crate::k8s::resource::{CLUSTER_ROLE_BINDING, ROLE_BINDING, Resource};

read_types! {
    pub struct Binding {
        pub subjects: Vec<Named>,
    }

    pub struct Named {
        pub kind: String,
        pub name: String,
    }
}

/// A binding with more subjects than this counts as naming every user, so that its size costs no memory.
const MAX_SUBJECTS: usize = 500;

/// The hash of a subject's kind and name. A collision costs one needless access review.
type Subject = u64;

const EVERYBODY: Subject = 0;

fn subject(kind: &str, name: &str) -> Subject {
    let mut hasher = DefaultHasher::new();
    (kind, name).hash(&mut hasher);
    hasher.finish()
}

#[derive(Default)]
struct Index {
    subjects: HashMap<Arc<Key>, Vec<Subject>>,
    bindings: BTreeSet<(Subject, Arc<Key>)>,
}

impl Index {
    fn naming(&self, subject: Subject) -> impl Iterator<Item = &Key> {
        let onward = self.bindings.range((subject, Arc::default())..);
        onward.take_while(move |(named, _)| *named == subject).map(|(_, key)| &**key)
    }
}

#[derive(Default)]
pub struct Bindings(Mutex<Index>);

impl Bindings {
    pub const RESOURCES: [&Resource; 2] = [&ROLE_BINDING, &CLUSTER_ROLE_BINDING];

    pub async fn follow(&self, client: &Client, resource: &'static Resource, report: ReadinessReport) {
        let apply = |key: &Key, object: Option<Object>| self.set(key, object.unwrap_or_default().read());
        follow::follow(client, resource, None, report, apply).await;
    }

    fn set(&self, key: &Key, binding: Binding) {
        let mut index = self.0.lock();
        let key = Arc::new(key.clone());
        for subject in index.subjects.remove(&key).unwrap_or_default() {
            index.bindings.remove(&(subject, key.clone()));
        }
        let of_kind = |kind| binding.subjects.iter().filter(move |named| named.kind == kind);
        // Groups come first, since a login with many groups keeps only those that a binding is known to name.
        let mut named = of_kind("Group").chain(of_kind("User")).map(|named| subject(&named.kind, &named.name));
        let mut subjects: Vec<_> = named.by_ref().take(MAX_SUBJECTS).collect();
        subjects.extend(named.next().map(|_| EVERYBODY));
        if !subjects.is_empty() {
            index.bindings.extend(subjects.iter().map(|subject| (*subject, key.clone())));
            index.subjects.insert(key, subjects);
        }
    }

    pub fn namespaces_of(&self, user: &User) -> BTreeSet<Box<str>> {
        let index = self.0.lock();
        let groups = user.groups.iter().map(|group| subject("Group", group));
        let keys = groups.chain([subject("User", &user.name), EVERYBODY]).flat_map(|subject| index.naming(subject));
        keys.map(|key| key.namespace.clone()).filter(|namespace| !namespace.is_empty()).collect()
    }

    pub fn names_group(&self, group: &str) -> bool {
        self.0.lock().naming(subject("Group", group)).next().is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_namespace_is_a_users_while_any_binding_there_names_them_or_their_group() {
        let bindings = Bindings::default();
        let ada = User { name: "ada".into(), groups: vec!["physics".into()] };
        let set = |namespace, name, subjects: &[(&str, &str)]| {
            let subjects = subjects.iter().map(|(kind, name)| Named { kind: kind.to_string(), name: name.to_string() });
            bindings.set(&Key::new(namespace, name), Binding { subjects: subjects.collect() });
            bindings.namespaces_of(&ada).into_iter().collect::<Vec<_>>().join(" ")
        };
        assert_eq!(set("a", "one", &[("User", "ada")]), "a");
        assert_eq!(set("a", "two", &[("Group", "physics")]), "a");
        assert_eq!(set("b", "one", &[("Group", "ada"), ("ServiceAccount", "ada")]), "a");
        assert_eq!(set("a", "one", &[]), "a");
        assert_eq!(set("a", "two", &[("User", "bo")]), "");
        assert!(!bindings.names_group("physics") && bindings.names_group("ada"));

        let crowd: Vec<_> = (0..20_000).map(|number| format!("user-{number}")).collect();
        let crowd: Vec<_> = crowd.iter().map(|name| ("User", &**name)).chain([("Group", "staff")]).collect();
        assert_eq!(set("c", "all", &crowd), "c");
        assert!(bindings.names_group("staff") && bindings.0.lock().bindings.len() < 2 * MAX_SUBJECTS);
    }
}
