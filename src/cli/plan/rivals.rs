//! What is still live of the controllers that berth replaces.

use jiff::Timestamp;

use crate::cluster::client::Client;
use crate::install::NAME;
use crate::kinds::Kinds;
use crate::model::json::Json;
use crate::model::object::{Object, time};
use crate::model::resource::{LEASE, MUTATING_WEBHOOKS, VALIDATING_WEBHOOKS};

/// Their webhooks and Leases, and what could not be searched for those: berth's own account may not list either.
pub async fn find(client: &Client, kinds: &Kinds) -> (Vec<String>, Vec<String>) {
    let mut unchecked = Vec::new();
    let mut live = Vec::new();
    let hooks = || kinds.subjects().map(|subject| subject.rules.hooks());
    let is_replaced = |name: &str| {
        hooks().flat_map(|hooks| hooks.mutate.into_iter().chain([hooks.validate])).any(|(ours, _)| ours == name)
    };
    for resource in [&MUTATING_WEBHOOKS, &VALIDATING_WEBHOOKS] {
        let visit = |configuration: Object| {
            let names = configuration["webhooks"].items().iter().map(|webhook| webhook["name"].text());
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
        let expires = time(&lease["spec"]["renewTime"])
            .map(|renewed| renewed.as_second() + lease["spec"]["leaseDurationSeconds"].number());
        let is_held = !lease["spec"]["holderIdentity"].is_blank() && expires > Some(Timestamp::now().as_second());
        let owner =
            kinds.iter().map(|kind| kind.about()).find(|about| is_held && about.upstream_lease == Some(lease.name()));
        live.extend(owner.map(|about| {
            format!(
                "Lease {}/{} of the {} controller. Stop it before berth starts",
                lease.namespace(),
                lease.name(),
                about.resource.kind
            )
        }));
    };
    let refusal = client.scan(&LEASE, "", "", visit).await.err();
    unchecked.extend(refusal.map(|error| format!("upstream's Leases: {error}")));
    (live, unchecked)
}
