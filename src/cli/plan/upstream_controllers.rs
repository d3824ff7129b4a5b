//! Finds the webhooks and leader Leases of the upstream controllers that berth replaces.

use jiff::Timestamp;

use crate::cluster::client::Client;
use crate::framework::dynamic::Kinds;
use crate::install::NAME;
use crate::k8s::json::Json;
use crate::k8s::meta::time;
use crate::k8s::object::Object;
use crate::k8s::resource::{LEASE, MUTATING_WEBHOOKS, VALIDATING_WEBHOOKS};

/// Returns two lists of messages: the upstream webhooks and Leases that are still live, and the searches that failed. A
/// search can fail because berth's own service account may list neither resource.
pub async fn find(client: &Client, kinds: &Kinds) -> (Vec<String>, Vec<String>) {
    let mut unchecked = Vec::new();
    let mut live = Vec::new();
    let webhooks = || {
        kinds
            .admitted()
            .iter()
            .flat_map(|kind| kind.info().mutating_webhook.into_iter().chain([kind.info().validating_webhook]))
    };
    let is_replaced = |name: &str| webhooks().any(|ours| ours.name == name);
    for resource in [&MUTATING_WEBHOOKS, &VALIDATING_WEBHOOKS] {
        let visit = |configuration: Object| {
            let names = configuration.json()["webhooks"].items().iter().map(|webhook| webhook["name"].text());
            let theirs = names.filter(|name| configuration.name() != NAME && is_replaced(name));
            live.extend(theirs.map(|name| {
                format!(
                    "webhook {name} in {} {}. Remove it when its controller stops, or it blocks every write",
                    resource.kind,
                    configuration.name()
                )
            }));
        };
        let refusal = client.scan(resource, "", "", visit).await.err();
        unchecked.extend(refusal.map(|error| format!("upstream's webhooks: {error}")));
    }
    let visit = |lease: Object| {
        let expires = time(lease.spec()["renewTime"].text())
            .map(|renewed| renewed.as_second() + lease.spec()["leaseDurationSeconds"].number());
        let is_held = !lease.spec()["holderIdentity"].is_blank() && expires > Some(Timestamp::now().as_second());
        let owner = kinds
            .reconciled()
            .iter()
            .map(|kind| kind.info())
            .find(|info| is_held && info.upstream_lease == Some(lease.name()));
        live.extend(owner.map(|info| {
            format!(
                "Lease {}/{} of the {} controller. Stop it before berth starts",
                lease.namespace(),
                lease.name(),
                info.resource.kind
            )
        }));
    };
    let refusal = client.scan(&LEASE, "", "", visit).await.err();
    unchecked.extend(refusal.map(|error| format!("upstream's Leases: {error}")));
    (live, unchecked)
}
