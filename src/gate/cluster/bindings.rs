//! An index of the namespaces in which a RoleBinding names a user or a group. The home page uses it to choose which
//! namespaces to ask the API server about. The index itself grants nothing.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use parking_lot::Mutex;

use super::follow;
use crate::cluster::client::Client;
use crate::gate::ReadinessReport;
use crate::gate::login::groups::Relevance;
use crate::gate::login::session::User;
use crate::k8s::meta::Key;
use crate::k8s::object::Object;
use crate::k8s::read::read_types;
use crate::k8s::resource::{CLUSTER_ROLE_BINDING, ROLE_BINDING, Resource};

read_types! {
    pub struct Binding {
        pub subjects: Vec<Named>,
        pub role_ref: Named,
    }

    pub struct Named {
        pub kind: String,
        pub name: String,
    }
}

/// A binding with more subjects than this counts as naming every user, so that its size costs no memory.
const MAX_SUBJECTS: usize = 500;

/// The hash of a subject's kind and name. A collision costs one needless access review.
type Subject = u32;

const EVERYBODY: Subject = 0;

fn subject(kind: &str, name: &str) -> Subject {
    hash((kind, name)) as Subject
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// The subjects of a binding, sorted.
type Subjects = Arc<[Subject]>;

/// The role that a binding grants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Role {
    /// Kubernetes' own ClusterRole `view`.
    View,
    /// The hash of a ClusterRole's name, or of a Role's namespace and name.
    Other(u64),
}

impl Role {
    fn of(namespace: &str, binding: &Binding) -> Self {
        let Named { kind, name } = &binding.role_ref;
        // A binding that is too large to store may not name the user at all, so it tells nothing of other namespaces.
        match (kind.as_str(), name.as_str()) {
            ("ClusterRole", "view") => Self::View,
            ("ClusterRole", _) if binding.subjects.len() <= MAX_SUBJECTS => Self::Other(hash(name)),
            _ => Self::Other(hash((namespace, kind, name))),
        }
    }
}

/// What a user is bound to in one namespace.
#[derive(Clone, Default)]
pub struct Bound {
    roles: BTreeSet<Role>,
    /// Whether a binding names the user, and not only one of their groups.
    pub is_by_name: bool,
}

impl Bound {
    /// RBAC gives a user the same rights in all namespaces for which this is the same.
    pub fn signature(&self) -> u64 {
        hash(&self.roles)
    }

    /// Whether one of the roles could name single workspaces.
    pub fn may_name_workspaces(&self) -> bool {
        self.roles.iter().any(|role| *role != Role::View)
    }
}

/// Bindings that name the same subjects share one list, as when a class is bound in each of a thousand namespaces.
#[derive(Default)]
struct Index {
    subjects: HashMap<Arc<Key>, Subjects>,
    bindings: HashMap<Subjects, BTreeMap<Arc<Key>, Role>>,
}

/// Returns the values that are in both of two sorted lists.
fn common<'a>(one: &'a [Subject], other: &'a [Subject]) -> impl Iterator<Item = &'a Subject> {
    let (shorter, longer) = if one.len() < other.len() { (one, other) } else { (other, one) };
    shorter.iter().filter(|subject| longer.binary_search(subject).is_ok())
}

fn sorted(subjects: impl IntoIterator<Item = Subject>) -> Subjects {
    BTreeSet::from_iter(subjects).into_iter().collect()
}

#[derive(Default)]
pub struct Bindings(Mutex<Index>);

impl Bindings {
    pub const RESOURCES: [&Resource; 2] = [&ROLE_BINDING, &CLUSTER_ROLE_BINDING];

    pub async fn follow(&self, client: &Client, resource: &'static Resource, report: ReadinessReport) {
        let apply = |key: &Key, object: Option<Object>| self.set(key, object.unwrap_or_default().read());
        follow(client, resource, None, report, apply).await;
    }

    fn set(&self, key: &Key, binding: Binding) {
        let mut index = self.0.lock();
        let key = Arc::new(key.clone());
        if let Some(old) = index.subjects.remove(&key)
            && let Entry::Occupied(mut keys) = index.bindings.entry(old)
        {
            keys.get_mut().remove(&key);
            if keys.get().is_empty() {
                keys.remove();
            }
        }
        let of_kind = |kind| binding.subjects.iter().filter(move |named| named.kind == kind);
        // Groups come first, since a login with many groups keeps only those that a binding is known to name.
        let mut named = of_kind("Group").chain(of_kind("User")).map(|named| subject(&named.kind, &named.name));
        let mut subjects: Vec<_> = named.by_ref().take(MAX_SUBJECTS).collect();
        subjects.extend(named.next().map(|_| EVERYBODY));
        if !subjects.is_empty() {
            let entry = index.bindings.entry(sorted(subjects));
            let shared = entry.key().clone();
            entry.or_default().insert(key.clone(), Role::of(&key.namespace, &binding));
            index.subjects.insert(key, shared);
        }
    }

    /// Returns the namespaces in which a RoleBinding names the user or one of their groups.
    pub fn namespaces_of(&self, user: &User) -> BTreeMap<Box<str>, Bound> {
        let name = subject("User", &user.name);
        let own = sorted(user.groups.iter().map(|group| subject("Group", group)).chain([name, EVERYBODY]));
        let mut namespaces = BTreeMap::<_, Bound>::new();
        let index = self.0.lock();
        for (subjects, bindings) in index.bindings.iter().filter(|(them, _)| common(them, &own).next().is_some()) {
            for (key, role) in bindings.iter().filter(|(key, _)| !key.namespace.is_empty()) {
                let bound = namespaces.entry(key.namespace.clone()).or_default();
                bound.roles.insert(*role);
                bound.is_by_name |= subjects.binary_search(&name).is_ok();
            }
        }
        namespaces
    }

    /// Says how much a user who is going to this namespace needs each of these groups.
    pub fn relevance_of(&self, groups: &[String], namespace: &str) -> Vec<Relevance> {
        let hashes: Vec<_> = groups.iter().map(|group| subject("Group", group)).collect();
        let own = sorted(hashes.iter().copied());
        let mut found = HashMap::new();
        for (subjects, keys) in &self.0.lock().bindings {
            let is_here = keys.keys().any(|key| key.namespace.is_empty() || &*key.namespace == namespace);
            let relevance = if is_here { Relevance::BoundHere } else { Relevance::BoundElsewhere };
            for group in common(subjects, &own) {
                found.entry(*group).and_modify(|best| *best = relevance.min(*best)).or_insert(relevance);
            }
        }
        hashes.iter().map(|group| found.get(group).copied().unwrap_or(Relevance::Unbound)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_namespace_is_a_users_while_any_binding_there_names_them_or_their_group() {
        let bindings = Bindings::default();
        let ada = User { name: "ada".into(), groups: vec!["physics".into()], ..User::default() };
        let set = |namespace, name, subjects: &[(&str, &str)]| {
            let subjects = subjects.iter().map(|(kind, name)| Named { kind: kind.to_string(), name: name.to_string() });
            bindings.set(&Key::new(namespace, name), Binding { subjects: subjects.collect(), ..Binding::default() });
            bindings.namespaces_of(&ada).into_keys().collect::<Vec<_>>().join(" ")
        };
        assert_eq!(set("a", "one", &[("User", "ada")]), "a");
        assert_eq!(set("a", "two", &[("Group", "physics")]), "a");
        assert_eq!(set("b", "one", &[("Group", "ada"), ("ServiceAccount", "ada")]), "a");
        assert_eq!(set("a", "one", &[]), "a");
        assert_eq!(set("a", "two", &[("User", "bo")]), "");
        let relevance = |group: &str, namespace| bindings.relevance_of(&[group.to_owned()], namespace)[0];
        assert_eq!(relevance("physics", "a"), Relevance::Unbound);
        assert_eq!([relevance("ada", "a"), relevance("ada", "b")], [Relevance::BoundElsewhere, Relevance::BoundHere]);

        let crowd: Vec<_> = (0..20_000).map(|number| format!("user-{number}")).collect();
        let crowd: Vec<_> = crowd.iter().map(|name| ("User", &**name)).chain([("Group", "staff")]).collect();
        assert_eq!(set("c", "all", &crowd), "c");
        assert_eq!(relevance("staff", "c"), Relevance::BoundHere);
        assert!(stored_subjects(&bindings) < 2 * MAX_SUBJECTS);
    }

    fn stored_subjects(bindings: &Bindings) -> usize {
        let index = bindings.0.lock();
        let lists: HashMap<_, _> = index.subjects.values().map(|list| (list.as_ptr(), list.len())).collect();
        lists.values().sum()
    }

    #[test]
    fn a_class_that_is_bound_in_many_namespaces_is_stored_once() {
        let bindings = Bindings::default();
        let keys = || (0..100).map(|number| Key::new(&format!("team-{number}"), "class"));
        for key in keys() {
            let class = (0..500).map(|number| Named { kind: "User".into(), name: format!("student-{number}") });
            bindings.set(&key, Binding { subjects: class.collect(), ..Binding::default() });
        }
        assert_eq!(stored_subjects(&bindings), 500);
        assert_eq!(bindings.namespaces_of(&User { name: "student-7".into(), ..User::default() }).len(), 100);
        keys().for_each(|key| bindings.set(&key, Binding::default()));
        assert!(bindings.0.lock().bindings.is_empty());
    }
}
