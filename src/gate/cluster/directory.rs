//! An index of the workspaces behind the gate, with only the fields that the proxy and the pages need.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use parking_lot::RwLock;

use super::{Changes, GatedWorkspace, follow};
use crate::cluster::client::Client;
use crate::framework::dynamic::AnyKind;
use crate::gate::ReadinessReport;
use crate::gate::hubs::Holder;
use crate::k8s::meta::Key;
use crate::k8s::object::Object;
use crate::k8s::resource::Resource;

/// No prefix has more segments than this, so a longer path costs no more lookups.
const MAX_SEGMENTS: usize = 16;

/// Returns the key of each of a workspace's endpoints in `Index::by_address`.
fn addresses(workspace: &GatedWorkspace) -> impl Iterator<Item = String> {
    workspace.endpoints.iter().map(|endpoint| format!("{}{}", workspace.host(), endpoint.prefix))
}

#[derive(Default)]
struct Index {
    by_name: BTreeMap<(Key, &'static str), Arc<GatedWorkspace>>,
    /// The workspaces and endpoint indexes under each namespace and prefix, such as `team/notebook/team/lab/`. Two
    /// workspaces can share a key only if one of them has bypassed admission.
    by_address: HashMap<String, Vec<(Arc<GatedWorkspace>, usize)>>,
    /// The servers in Hubs, by whom each is for and then by its namespace and name.
    by_holder: BTreeMap<(Holder, Key), Arc<GatedWorkspace>>,
}

impl Index {
    fn set(&mut self, kind: &'static str, key: &Key, workspace: Option<GatedWorkspace>) {
        if let Some(old) = self.by_name.remove(&(key.clone(), kind)) {
            if let Some(holder) = old.holder() {
                self.by_holder.remove(&(holder, key.clone()));
            }
            for address in addresses(&old) {
                let claims = self.by_address.remove(&address).unwrap_or_default();
                let others: Vec<_> = claims.into_iter().filter(|(other, _)| !Arc::ptr_eq(other, &old)).collect();
                if !others.is_empty() {
                    self.by_address.insert(address, others);
                }
            }
        }
        let Some(new) = workspace.map(Arc::new) else { return };
        for (endpoint, address) in addresses(&new).enumerate() {
            let claims = self.by_address.entry(address).or_default();
            claims.push((new.clone(), endpoint));
            // The list is sorted, so that every replica chooses the same workspace.
            claims.sort_by(|(a, _), (b, _)| (a.kind.name, &a.identity.name).cmp(&(b.kind.name, &b.identity.name)));
        }
        if let Some(holder) = new.holder() {
            self.by_holder.insert((holder, key.clone()), new.clone());
        }
        self.by_name.insert((key.clone(), kind), new);
    }
}

pub struct Directory {
    kinds: Vec<Arc<dyn AnyKind>>,
    index: RwLock<Index>,
    changes: Arc<Changes>,
}

impl Directory {
    pub fn new(kinds: Vec<Arc<dyn AnyKind>>, changes: Arc<Changes>) -> Self {
        Self { kinds, index: RwLock::default(), changes }
    }

    pub fn kinds(&self) -> &[Arc<dyn AnyKind>] {
        &self.kinds
    }

    pub fn resources(&self) -> impl Iterator<Item = &'static Resource> {
        self.kinds.iter().map(|kind| kind.info().resource)
    }

    pub async fn follow(&self, client: &Client, kind: &dyn AnyKind, report: ReadinessReport) {
        follow(client, kind.info().resource, None, report, |key, object| self.set(kind, key, object)).await;
    }

    fn set(&self, kind: &dyn AnyKind, key: &Key, object: Option<Object>) {
        let workspace = object.and_then(|object| GatedWorkspace::of(kind, object));
        self.index.write().set(kind.info().name, key, workspace);
        self.changes.announce(key);
    }

    /// Returns the workspace whose prefix matches most of the path, and the index of that endpoint. The path is neither
    /// decoded nor normalised.
    pub fn at(&self, host: &str, path: &str) -> Option<(Arc<GatedWorkspace>, usize)> {
        let address = format!("{host}{path}/");
        let index = self.index.read();
        let prefixes = address.match_indices('/').take(MAX_SEGMENTS).map(|(slash, _)| &address[..=slash]);
        prefixes
            .filter_map(|prefix| index.by_address.get(prefix)?.first())
            .last()
            .filter(|_| path.starts_with('/'))
            .cloned()
    }

    /// Calls `read` with the workspaces of a namespace, in the order of their names. An empty namespace stands for all.
    pub fn within<T>(
        &self,
        namespace: &str,
        read: impl FnOnce(&mut dyn Iterator<Item = &Arc<GatedWorkspace>>) -> T,
    ) -> T {
        let index = self.index.read();
        let onward = index.by_name.range((Key::new(namespace, ""), "")..);
        let within = onward.take_while(|((key, _), _)| namespace.is_empty() || &*key.namespace == namespace);
        read(&mut within.map(|(_, workspace)| workspace))
    }

    /// Returns the servers that somebody holds in the Hubs of a namespace, in the order of their names.
    pub fn held_by(&self, holder: Holder, namespace: &str) -> Vec<Arc<GatedWorkspace>> {
        let index = self.index.read();
        let onward = index.by_holder.range((holder.clone(), Key::new(namespace, ""))..);
        let held = onward.take_while(|((of, key), _)| *of == holder && &*key.namespace == namespace);
        held.map(|(_, server)| server.clone()).collect()
    }

    /// Returns the workspace as it is now, unless it has been deleted.
    pub fn latest(&self, workspace: &GatedWorkspace) -> Option<Arc<GatedWorkspace>> {
        let latest = self.get(workspace.kind.name, &workspace.identity.key());
        latest.filter(|latest| latest.identity.uid == workspace.identity.uid)
    }

    pub fn get(&self, kind: &str, key: &Key) -> Option<Arc<GatedWorkspace>> {
        let kind = self.kinds.iter().map(|kind| kind.info().name).find(|name| *name == kind)?;
        self.index.read().by_name.get(&(key.clone(), kind)).cloned()
    }

    /// Waits for a workspace that has just been created.
    pub async fn wait_for_new(&self, kind: &str, key: &Key) -> Arc<GatedWorkspace> {
        loop {
            let changed = self.changes.next(key);
            if let Some(workspace) = self.get(kind, key) {
                return workspace;
            }
            changed.await;
        }
    }

    /// Waits until `is_done` holds for the workspace, or the workspace has been deleted.
    pub async fn wait(&self, workspace: &GatedWorkspace, is_done: impl Fn(&GatedWorkspace) -> bool) {
        loop {
            let changed = self.changes.next(&workspace.identity.key());
            if self.latest(workspace).is_none_or(|now| is_done(&now)) {
                return;
            }
            changed.await;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use serde_json::json;

    use super::*;
    use crate::kinds::fixture::Fixture;
    use crate::workspace::gated::Domain;

    const NOTEBOOKS: [(&str, &str); 4] = [("a", "one"), ("a", "one-2"), ("a-one", "two"), ("b", "one")];

    fn directory() -> Directory {
        let fixture = Fixture::new(&[], []);
        let directory = Directory::new(Vec::new(), Arc::default());
        for (namespace, name) in NOTEBOOKS {
            let metadata = json!({"namespace": namespace, "name": name});
            let object =
                Object::new(json!({"apiVersion": "kubeflow.org/v1", "kind": "Notebook", "metadata": metadata}));
            directory.set(fixture.kind_of(&object), &Key::new(namespace, name), Some(object));
        }
        directory
    }

    #[test]
    fn an_address_leads_to_the_same_workspace_whatever_the_order_of_the_changes() {
        // Each change gives a workspace a prefix, or deletes it. The path that is looked up is `/files/a/x`.
        type Change = (&'static str, Option<&'static str>);
        let cases: [(&[Change], _); 7] = [
            (&[("a", Some("/files"))], Some("a")),
            (&[("a", Some("/files")), ("a", None)], None),
            (&[("a", Some("/files")), ("a", Some("/moved"))], None),
            (&[("a", Some("/files")), ("a", Some("/files"))], Some("a")),
            (&[("a", Some("/files")), ("b", Some("/files/a/x"))], Some("b")),
            (&[("b", Some("/files/a")), ("a", Some("/files/a"))], Some("a")),
            (&[("a", Some("/files/a")), ("b", Some("/files/a")), ("a", None)], Some("b")),
        ];
        let fixture = Fixture::new(&[], []);
        for (changes, expected) in cases {
            let directory = Directory::new(Vec::new(), Arc::default());
            for (name, prefix) in changes {
                let metadata = json!({"namespace": "team", "name": name});
                let object = json!({"apiVersion": "kubeflow.org/v1", "kind": "Notebook", "metadata": metadata});
                let object = Object::new(object);
                let mut workspace = GatedWorkspace::of(fixture.kind_of(&object), object).unwrap();
                workspace.endpoints[0].prefix = format!("{}/", prefix.unwrap_or_default());
                directory.index.write().set("notebook", &Key::new("team", name), prefix.and(Some(workspace)));
            }
            let found = directory.at("team", "/files/a/x").map(|(workspace, _)| workspace.identity.name.clone());
            assert_eq!(found.as_deref(), expected, "{changes:?}");
            assert_eq!(directory.at("other", "/files/a/x").map(|_| ()), None);
        }
    }

    fn hosts() -> impl Strategy<Value = String> {
        let start = select(vec!["a", "a", "A", "b", "a-one", "b.a", "a/notebook", "b@a", "", "*"]);
        let end = select(vec![".nb.test", ".nb.test", ".nb.test:1", ".NB.test", ".nb.test.", "nb.test", ".nb.test.b"]);
        (start, end).prop_map(|(start, end)| format!("{start}{end}"))
    }

    fn paths() -> impl Strategy<Value = String> {
        let start = select(vec![
            "",
            "/",
            "/notebook/",
            "/notebook/a/",
            "/notebook/a/one/",
            "/notebook/b/",
            "-one/notebook/a-one/",
        ]);
        let segment = select(vec!["a", "b", "one", "two", "one-2", "One", "%6fne", "one;x", "", ".", "..", "%2e%2E"]);
        let separator = select(vec!["/", "/", "/", "", "\\", "%2f"]);
        (start, prop::collection::vec((segment, separator), 0..5))
            .prop_map(|(start, rest)| rest.into_iter().fold(start.to_owned(), |path, (name, end)| path + name + end))
    }

    #[test]
    fn a_request_leads_only_to_the_workspace_that_its_host_and_its_path_both_name() {
        let directory = directory();
        let domain = Domain::setting("nb.test").unwrap();
        proptest!(crate::seeded(20_000), |(host in hosts(), path in paths())| {
            let is_named = |(namespace, name): &(&str, &str)| {
                host.to_lowercase().split(':').next() == Some(&format!("{namespace}.nb.test"))
                    && format!("{path}/").starts_with(&format!("/notebook/{namespace}/{name}/"))
            };
            let found = domain.namespace_of(&host).and_then(|namespace| directory.at(&namespace, &path));
            let found = found.as_ref().map(|(it, _)| (it.identity.namespace.as_str(), it.identity.name.as_str()));
            prop_assert_eq!(found, NOTEBOOKS.into_iter().find(is_named));
        });
    }
}
