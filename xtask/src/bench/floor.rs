//! The least that the work can cost: a plain client that stores the objects, their children and their statuses.

use std::collections::HashMap;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::kind::{Kind, Type};
use super::objects::{self, key};
use super::pool;
use crate::testbed::{Api, Scratch, run};

/// Objects with the children that berth would give them, worked out before the clock starts.
pub struct Floor<'a> {
    kind: Kind,
    stored_as: Type,
    families: Vec<(&'a Value, Vec<Value>)>,
}

impl<'a> Floor<'a> {
    pub fn render(berth: &Path, kind: Kind, parents: &'a [Value]) -> Result<Self> {
        let dir = Scratch::new()?;
        let prerequisites = objects::prerequisites(kind, parents);
        let documents: String = prerequisites.iter().chain(parents).map(|object| format!("---\n{object}\n")).collect();
        let file = dir.write("objects.yaml", documents)?;
        let rendered = run(Command::new(berth).args(["render", "--output", "json"]).arg(file))?;
        let children: Vec<Value> = serde_json::from_str(&rendered).context("reading what `berth render` printed")?;

        let mut families: Vec<_> = parents.iter().map(|parent| (parent, Vec::new())).collect();
        let mut by_namespace: HashMap<String, Vec<(String, usize)>> = HashMap::new();
        for (index, (namespace, name)) in parents.iter().map(key).enumerate() {
            by_namespace.entry(namespace).or_default().push((name, index));
        }
        for child in children {
            let (namespace, name) = key(&child);
            let mut neighbours = by_namespace.get(&namespace).into_iter().flatten();
            // A Submarine's children have fixed names, and it has its namespace to itself.
            let parent = neighbours.find(|(parent, _)| kind == Kind::Submarine || name.contains(parent));
            let (_, index) = parent.with_context(|| format!("no object accounts for the child {namespace}/{name}"))?;
            families[*index].1.push(child);
        }
        Ok(Self { kind, stored_as: kind.api_type(), families })
    }

    /// Has the objects stored under another type, which must take the same fields.
    pub fn stored_as(self, stored_as: Type) -> Self {
        Self { stored_as, ..self }
    }

    /// Stores everything: the objects as `user`, the rest as `controller`.
    pub fn store(&self, user: &Api, controller: &Api) -> Result<()> {
        let (api_version, kind) = self.stored_as;
        let status = json!({"status": self.kind.starting_status()});
        let store_family = |index: usize| {
            let (parent, children) = &self.families[index];
            let (namespace, name) = key(parent);
            let mut parent = (*parent).clone();
            parent["apiVersion"] = json!(api_version);
            parent["kind"] = json!(kind);
            let uid = user.create(&parent)?["metadata"]["uid"].take();
            for mut child in children.iter().cloned() {
                child["metadata"]["ownerReferences"] = json!([{
                    "apiVersion": api_version,
                    "kind": kind,
                    "name": name,
                    "uid": uid,
                    "controller": true,
                    "blockOwnerDeletion": true,
                }]);
                controller.create(&child)?;
            }
            controller.merge_patch(api_version, kind, &namespace, &format!("{name}/status"), &status).map(drop)
        };
        pool::map(self.families.len(), pool::CLIENTS, store_family).map(drop)
    }
}
