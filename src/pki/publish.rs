//! Keeps the CA bundle in the webhook configurations up to date. When berth runs outside a cluster, this module also
//! registers the configurations.

use anyhow::{Context, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};
use tracing::info;

use crate::cluster::client::Client;
use crate::framework::dynamic::Kinds;
use crate::install::NAME;
use crate::install::webhooks::{Address, configurations};
use crate::k8s::json::Json;
use crate::k8s::object::Object;
use crate::k8s::resource::{MUTATING_WEBHOOKS, VALIDATING_WEBHOOKS};

/// Writes the CA bundle into the webhook configurations.
pub struct Publisher {
    client: Client,
    kinds: Kinds,
    address: Option<Address>,
    /// Whether this process has written its own webhook entries. It does so only once, unless the configuration is
    /// deleted, so that two replicas with different URLs do not keep overwriting each other.
    has_registered: bool,
}

impl Publisher {
    pub fn new(client: Client, kinds: Kinds, url: Option<&http::Uri>) -> Self {
        let address = url.map(|url| Address::Url(url.to_string().trim_end_matches('/').to_owned()));
        Self { client, kinds, address, has_registered: false }
    }

    /// Writes `bundle` into every webhook, and returns whether anything was written. `None` means that another program
    /// injects the bundle, so this only checks that one is present.
    pub async fn publish(&mut self, bundle: Option<&[u8]>) -> anyhow::Result<bool> {
        let mut has_written = false;
        for resource in [&MUTATING_WEBHOOKS, &VALIDATING_WEBHOOKS] {
            let display_name = || format!("{} {NAME}", resource.kind);
            let live =
                self.client.get(resource, "", NAME).await.with_context(|| format!("cannot read {}", display_name()))?;
            let own = self.address.as_ref().and_then(|address| {
                configurations(&self.kinds, address).into_iter().map(Object::new).find(|own| resource.describes(own))
            });
            let Some(mut wanted) = own.filter(|_| !self.has_registered || live.is_none()).or_else(|| live.clone())
            else {
                continue;
            };
            for webhook in wanted.json_mut().get_mut("webhooks").and_then(Value::as_array_mut).into_iter().flatten() {
                match bundle {
                    Some(bundle) => webhook.set(&["clientConfig", "caBundle"], BASE64_STANDARD.encode(bundle)),
                    None => ensure!(
                        !webhook["clientConfig"]["caBundle"].is_blank(),
                        "{} has no caBundle yet; cert-manager's CA injector sets it",
                        display_name()
                    ),
                }
            }
            let written = match &live {
                Some(live) if live.json()["webhooks"] == wanted.json()["webhooks"] => continue,
                Some(live) => {
                    self.client.patch(resource, live.reference(), json!({"webhooks": wanted.json()["webhooks"]})).await
                }
                None => self.client.create(resource, &wanted).await,
            };
            written.with_context(|| format!("cannot write {}", display_name()))?;
            info!("updated {}", display_name());
            has_written = true;
        }
        self.has_registered = true;
        Ok(has_written)
    }
}
