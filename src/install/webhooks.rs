//! The webhook configurations. They match only our own kinds, never DELETE and never a subresource.

use serde_json::{Value, json};

use super::NAME;
use crate::framework::dynamic::Kinds;
use crate::framework::info::{KindInfo, StopSwitch, Webhook};
use crate::k8s::resource::{MUTATING_WEBHOOKS, VALIDATING_WEBHOOKS};
use crate::workspace::lifecycle::admit::{PREFIX, known_annotations, validated_annotations};

/// Where the API server finds berth.
pub enum Address {
    Service { namespace: String, name: String },
    Url(String),
}

/// Returns the mutating webhook configuration, if any kind has defaults, and the validating one.
pub fn configurations(kinds: &Kinds, address: &Address) -> Vec<Value> {
    let all = || kinds.admitted().iter().map(|kind| kind.info());
    let mutating: Vec<_> =
        all().filter_map(|kind| Some(webhook(kind, kind.mutating_webhook?, address, true))).collect();
    let both = |kind| [Some(webhook(kind, kind.validating_webhook, address, false)), advice_webhook(kind, address)];
    let validating: Vec<_> = all().flat_map(both).flatten().collect();
    // When berth registers itself at a URL, an empty configuration is returned too. Writing it removes the webhooks of
    // a kind that has been switched off.
    [(&MUTATING_WEBHOOKS, mutating), (&VALIDATING_WEBHOOKS, validating)]
        .into_iter()
        .filter(|(_, webhooks)| !webhooks.is_empty() || matches!(address, Address::Url(_)))
        .map(|(resource, webhooks)| {
            let webhooks = (!webhooks.is_empty()).then_some(webhooks);
            json!({"apiVersion": resource.api_version(), "kind": resource.kind, "metadata": {"name": NAME}, "webhooks": webhooks})
        })
        .collect()
}

/// Returns one webhook entry. The entry spells out the API server's defaults, so that the stored configuration compares
/// equal and a restart writes nothing.
fn webhook(kind: &KindInfo, Webhook { name, path }: Webhook, address: &Address, mutates: bool) -> Value {
    let mut webhook = json!({
        "name": name,
        "clientConfig": match address {
            Address::Service { namespace, name } => json!({"service": {"namespace": namespace, "name": name, "path": path, "port": 443}}),
            Address::Url(base) => json!({"url": format!("{base}{path}")}),
        },
        "rules": [{
            "apiGroups": [kind.resource.group],
            "apiVersions": kind.versions,
            "resources": [kind.resource.plural],
            "operations": ["CREATE", "UPDATE"],
            "scope": "Namespaced",
        }],
        "matchConditions": match_conditions(kind),
        "admissionReviewVersions": ["v1"],
        "failurePolicy": "Fail",
        "matchPolicy": "Equivalent",
        "sideEffects": "None",
        "timeoutSeconds": 10,
    });
    // The selectors are set only when berth registers itself. An applied manifest would own them, and would conflict at
    // each upgrade with a provider that also sets them, as AKS does.
    if matches!(address, Address::Url(_)) {
        webhook["namespaceSelector"] = json!({});
        webhook["objectSelector"] = json!({});
    }
    if mutates {
        webhook["reinvocationPolicy"] = "Never".into();
    }
    webhook
}

/// Returns a webhook that only warns, or `None` if the kind has no stop switch.
///
/// Two updates skip the kind's main webhook, so that they work while berth is down: starting a workspace by removing
/// its stop annotation, and adding an annotation under berth's prefix that berth does not know. This webhook sees those
/// updates, and the API server carries on if it cannot be reached.
fn advice_webhook(kind: &KindInfo, address: &Address) -> Option<Value> {
    let new = "object.metadata.?annotations.orValue({})";
    let old = "oldObject.metadata.?annotations.orValue({})";
    let known = known_annotations(kind).iter().map(|key| format!("'{key}'")).collect::<Vec<_>>().join(", ");
    let mut needs_advice =
        format!("{new}.exists(key, key.startsWith('{PREFIX}') && !(key in [{known}]) && !(key in {old}))");
    if let StopSwitch::Annotation(key) = kind.stop_switch? {
        needs_advice = format!("('{key}' in {old} && !('{key}' in {new})) || {needs_advice}");
    }
    let mut webhook = webhook(kind, kind.validating_webhook, address, false);
    webhook["name"] = format!("advice.{}", kind.validating_webhook.name).into();
    webhook["rules"][0]["operations"] = json!(["UPDATE"]);
    webhook["matchConditions"] = json!([
        {"name": "needs-advice", "expression": needs_advice},
        {"name": "otherwise-unchanged", "expression": format!("!({})", is_new_or_changed(kind))},
    ]);
    webhook["failurePolicy"] = "Ignore".into();
    webhook["timeoutSeconds"] = 5.into();
    Some(webhook)
}

fn annotation(object: &str, key: &str) -> String {
    format!("{object}.metadata.?annotations[?'{key}']")
}

fn is_new_or_changed(kind: &KindInfo) -> String {
    let mut changes = vec!["oldObject == null".to_owned(), "object.?spec != oldObject.?spec".to_owned()];
    changes.extend(
        validated_annotations(kind)
            .map(|key| format!("{} != {}", annotation("object", key), annotation("oldObject", key))),
    );
    changes.join(" || ")
}

/// Returns the match conditions that skip the webhook for updates that need no validation. Stopping, relabelling and
/// deleting therefore work while berth is down.
fn match_conditions(kind: &KindInfo) -> Vec<Value> {
    let mut conditions = vec![
        json!({"name": "not-terminating", "expression": "oldObject == null || !has(oldObject.metadata.deletionTimestamp)"}),
        json!({"name": "new-or-changed", "expression": is_new_or_changed(kind)}),
    ];
    if let Some(StopSwitch::SpecField(switch)) = kind.stop_switch {
        let is_stop = format!(
            "has(object.spec) && has(oldObject.spec) && has(object.spec.{switch}) && object.spec.{switch} == false \
             && size(object.spec) == size(oldObject.spec) \
             && object.spec.all(key, key == '{switch}' || (key in oldObject.spec && object.spec[key] == oldObject.spec[key]))"
        );
        conditions.push(json!({"name": "not-a-pure-stop", "expression": format!("oldObject == null || !({is_stop})")}));
    }
    conditions
}
