//! Which status fields the installed CRD keeps. Upstream's CRDs prune some of ours, and a status that can never be
//! stored as written would be written again on every pass.

use std::time::Duration;

use serde_json::{Value, json};
use tracing::warn;

use super::cache::Cache;
use super::client::Client;
use crate::model::json::Json;
use crate::model::mask::Mask::{Keep, Only};
use crate::model::object::{Key, Object};
use crate::model::resource::{DEFINITION, Resource, Watch};

/// Named by plural. Its `fields` is a tree of the kept field names, `true` where everything below is kept, and `false`
/// if there is no status subresource.
pub static STATUS_SCHEMA: Resource = Resource::local("StatusSchema");

static VERSIONS: Resource =
    Resource::built_in("apiextensions.k8s.io", "v1", "CustomResourceDefinition", "customresourcedefinitions")
        .cluster_scoped()
        .watching(Watch::Never)
        .masked(Only(&[(
            "spec",
            Only(&[(
                "versions",
                Only(&[
                    ("name", Keep),
                    ("subresources", Keep),
                    ("schema", Only(&[("openAPIV3Schema", Only(&[("properties", Only(&[("status", Keep)]))]))])),
                ]),
            )]),
        )]));

/// Reads the parent's CRD again whenever it changes.
pub(super) async fn follow(client: &Client, cache: &Cache, parent: &'static Resource) {
    let name = parent.qualified_name();
    let revision = || cache.get(&DEFINITION, &Key::new("", &name)).map(|crd| (crd.uid().to_owned(), crd.generation()));
    let mut known = None;
    loop {
        cache.wait(|| revision() != known).await;
        let current = revision();
        match client.get(&VERSIONS, "", &name).await {
            Ok(crd) => {
                if let Some(crd) = crd {
                    let version = crd["spec"]["versions"].find("name", parent.version);
                    let schema = &version["schema"]["openAPIV3Schema"]["properties"]["status"];
                    let fields =
                        if version["subresources"]["status"].is_object() { kept(schema) } else { json!(false) };
                    cache.record(&STATUS_SCHEMA, Key::new("", parent.plural), Some(Object(json!({"fields": fields}))));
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

fn kept(schema: &Value) -> Value {
    match (schema.get("items"), schema.get("properties")) {
        (Some(items), _) => kept(items),
        (_, Some(fields)) if schema["x-kubernetes-preserve-unknown-fields"] != true => {
            fields.entries().map(|(name, field)| (name.clone(), kept(field))).collect()
        }
        _ => json!(true),
    }
}

/// Drops from a status what the API server would.
pub fn prune(status: &mut Value, fields: &Value) {
    match (status, fields) {
        (Value::Array(items), _) => items.iter_mut().for_each(|item| prune(item, fields)),
        (Value::Object(entries), Value::Object(kept)) => {
            entries.retain(|name, member| kept.get(name).inspect(|fields| prune(member, fields)).is_some());
        }
        _ => {}
    }
}
