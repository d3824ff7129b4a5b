//! Tracks which status fields the installed CRD keeps. Upstream's CRDs prune some of berth's fields. If berth did not
//! drop those too, the stored status would never match, and every pass would write it again.

use std::time::Duration;

use serde_json::{Value, json};
use tracing::warn;

use super::cache::Cache;
use super::client::Client;
use crate::framework::view::Context;
use crate::k8s::json::Json;
use crate::k8s::meta::Key;
use crate::k8s::read::read_types;
use crate::k8s::resource::{CRD, Resource, Watch};
use crate::k8s::stored::Stored;
use crate::k8s::types::Named;

/// Holds a [`StatusSchema`] for each parent resource, under its plural.
pub(super) static STATUS_SCHEMA: Resource = Resource::local("StatusSchema");
static WHOLE_CRD: Resource =
    Resource::built_in(CRD.group, CRD.version, CRD.kind, CRD.plural).cluster_scoped().watching(Watch::Never);

read_types! {
    /// What the API server stores of a status.
    pub struct StatusSchema {
        pub has_subresource: bool,
        /// A tree of the kept field names, with `true` where everything below is kept.
        pub fields: Value,
    }

    pub struct Crd {
        pub spec: Spec,
    }

    pub struct Spec {
        pub versions: Vec<Version>,
    }

    pub struct Version {
        pub name: String,
        pub subresources: StatusMember,
        pub schema: Validation,
    }

    pub struct Validation {
        #[serde(rename = "openAPIV3Schema")]
        pub root: Root,
    }

    pub struct Root {
        pub properties: StatusMember,
    }

    pub struct StatusMember {
        pub status: Value,
    }
}

impl StatusSchema {
    /// Returns `None` until the parent's CRD has been read. The pass that got `None` is woken when the schema arrives.
    pub fn of(parent: &Resource, cx: Context) -> Option<Self> {
        Some(cx.view.get(&STATUS_SCHEMA, "", parent.plural).ok()??.read())
    }

    /// Removes the status fields that the API server would prune.
    pub fn prune(&self, status: &mut Value) {
        prune(status, &self.fields);
    }
}

/// Reads the parent's CRD again whenever it changes.
pub(super) async fn follow(client: &Client, cache: &Cache, parent: &'static Resource) {
    let name = parent.qualified_name();
    let revision = || {
        let Named { metadata } = cache.get(&CRD, &Key::new("", &name))?.read();
        Some((metadata.uid, metadata.generation))
    };
    let mut known = None;
    loop {
        cache.wait(|| revision() != known).await;
        let current = revision();
        match fetch(client, parent).await {
            Ok(schema) => {
                if let Some(schema) = schema {
                    cache.record(&STATUS_SCHEMA, Key::new("", parent.plural), Some(Stored::new(&schema, 0)));
                }
                known = current;
            }
            Err(error) => {
                warn!(crd = name, %error, "the CRD cannot be read; retrying");
                tokio::time::sleep(Duration::from_secs(2)).await;
            }
        }
    }
}

async fn fetch(client: &Client, parent: &Resource) -> anyhow::Result<Option<StatusSchema>> {
    let Some(text) = client.get_text(&WHOLE_CRD, "", &parent.qualified_name()).await? else { return Ok(None) };
    let crd: Crd = serde_json::from_slice(&text)?;
    let version = crd.spec.versions.into_iter().find(|version| version.name == parent.version).unwrap_or_default();
    let fields = kept_fields(&version.schema.root.properties.status);
    Ok(Some(StatusSchema { has_subresource: version.subresources.status.is_object(), fields }))
}

fn kept_fields(schema: &Value) -> Value {
    match (schema.get("items"), schema.get("properties")) {
        (Some(items), _) => kept_fields(items),
        (_, Some(fields)) if schema["x-kubernetes-preserve-unknown-fields"] != true => {
            fields.entries().map(|(name, field)| (name.clone(), kept_fields(field))).collect()
        }
        _ => json!(true),
    }
}

fn prune(status: &mut Value, fields: &Value) {
    match (status, fields) {
        (Value::Array(items), _) => items.iter_mut().for_each(|item| prune(item, fields)),
        (Value::Object(entries), Value::Object(kept)) => {
            entries.retain(|name, member| kept.get(name).inspect(|fields| prune(member, fields)).is_some());
        }
        _ => {}
    }
}
