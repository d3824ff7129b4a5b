//! The current build takes over what a release made, and changes nothing that runs.

use serde_json::{Value, json};
use xtask::testbed::BERTH;

use super::announced;
use super::installation::UNDER_GATEWAY_API;
use super::recording::{self, text};
use super::upgrade::{Objects, Upgrade, snapshot};
use crate::harness::condition;

pub const RECORD: &str = "berth.dev/template";
/// A record says something by leaving these out, so they do not count as fields that a later build has added.
const OPTIONAL_FIELDS: [&str; 5] = ["refresh", "stored", "adopted", "annotations", "own"];
/// An upgrade must change none of these, in any object.
const FIXED: [&str; 4] = ["/metadata/uid", "/metadata/ownerReferences", "/spec", "/data"];
/// What a status has told its user must still hold after an upgrade.
const PROMISED: [&str; 2] = ["/status/nextStopTime", "/status/publicExposure"];

/// An upgrade must neither set nor clear these conditions.
const CONDITIONS: [&str; 3] = ["UpdatePending", "SpecDiffers", "VolumesRetained"];
/// A later build may give a parent more children, but no more workloads, volumes or routes.
const MAY_BE_ADDED: [&str; 5] = ["Secret", "Service", "ServiceAccount", "Role", "RoleBinding"];

/// Returns the facts about an object that must outlast an upgrade. A later build may add labels, annotations and fields
/// of the template's record, so each of those is a fact of its own.
fn facts(object: &Value) -> Value {
    let mut facts = json!({});
    for pointer in FIXED {
        facts[pointer] = json!(object.pointer(pointer));
    }
    // Release 0.1.0 gave these two kinds no URL at all, so they may gain one.
    let url = &object["status"]["url"];
    if !url.is_null() || !["Notebook", "Submarine"].contains(&text(object, "/kind")) {
        facts["/status/url"] = url.clone();
    }
    for pointer in PROMISED {
        // An earlier release may not have had the field.
        if let Some(value) = object.pointer(pointer) {
            facts[pointer] = value.clone();
        }
    }
    for kind in CONDITIONS {
        facts[format!("condition {kind}")] = (condition(object, kind)["status"] == "True").into();
    }
    for field in OPTIONAL_FIELDS {
        facts[format!("{RECORD} {field}")] = Value::Null;
    }
    for map in ["labels", "annotations"] {
        for (key, value) in object["metadata"][map].as_object().into_iter().flatten() {
            if key != RECORD {
                facts[format!("{map} {key}")] = value.clone();
                continue;
            }
            let record: Value = serde_json::from_str(value.as_str().unwrap()).unwrap();
            for (field, value) in record.as_object().unwrap() {
                facts[format!("{RECORD} {field}")] = value.clone();
            }
        }
    }
    facts
}

fn changes(before: &Objects, after: &Objects) -> Vec<String> {
    let mut changes = Vec::new();
    for (key @ (kind, name), was) in before {
        let Some(now) = after.get(key).map(facts) else {
            changes.push(format!("{kind} {name} was deleted"));
            continue;
        };
        for (fact, was) in facts(was).as_object().unwrap().iter().filter(|(fact, was)| now[fact] != **was) {
            let change = if was.is_object() {
                json_patch::diff(was, &now[fact]).to_string()
            } else {
                format!("{was} became {}", now[fact])
            };
            changes.push(format!("{kind} {name}: {fact}: {change}"));
        }
    }
    let added = after.keys().filter(|key| !before.contains_key(key) && !MAY_BE_ADDED.contains(&key.0.as_str()));
    changes.extend(added.map(|(kind, name)| format!("{kind} {name} was created")));
    changes
}

/// Asserts that the upgrade changed nothing in the namespaces whose names start with `prefix`, but for what the
/// changelog announces.
#[track_caller]
fn assert_undisturbed(upgrade: &Upgrade, prefix: &str) {
    let namespaces: Vec<_> = upgrade.before.keys().filter(|namespace| namespace.starts_with(prefix)).collect();
    assert!(!namespaces.is_empty(), "no namespace of {} starts with {prefix}", upgrade.release.display());
    let mut report = String::new();
    for namespace in namespaces {
        let before = &upgrade.before[namespace];
        for change in changes(before, &announced::undone(upgrade.after[namespace].clone(), before)) {
            report += &format!("{namespace}: {change}\n");
        }
    }
    assert!(report.is_empty(), "the upgrade from {} changed this:\n{report}", upgrade.release.display());
}

#[test]
fn an_upgrade_leaves_notebooks_as_they_are() {
    Upgrade::shared().iter().for_each(|upgrade| assert_undisturbed(upgrade, "notebooks"));
}

#[test]
fn an_upgrade_leaves_pvcviewers_as_they_are() {
    Upgrade::shared().iter().for_each(|upgrade| assert_undisturbed(upgrade, "pvcviewers"));
}

#[test]
fn an_upgrade_leaves_viewers_as_they_are() {
    Upgrade::shared().iter().for_each(|upgrade| assert_undisturbed(upgrade, "viewers"));
}

#[test]
fn an_upgrade_leaves_submarines_as_they_are() {
    Upgrade::shared().iter().for_each(|upgrade| assert_undisturbed(upgrade, "submarine"));
}

#[test]
fn an_upgrade_leaves_instances_as_they_are() {
    Upgrade::shared().iter().for_each(|upgrade| assert_undisturbed(upgrade, "instances"));
}

#[test]
fn an_upgrade_under_gateway_api_leaves_routes_and_workloads_as_they_are() {
    for release in recording::releases() {
        assert_undisturbed(&Upgrade::of(&release, &UNDER_GATEWAY_API), "");
    }
}

#[test]
fn an_upgrade_behind_the_gate_leaves_workloads_and_announced_stops_as_they_are() {
    Upgrade::behind_the_gate().iter().for_each(|upgrade| assert_undisturbed(upgrade, ""));
}

/// A workspace would be open if its route lost its filter or its Middleware, or if its pods lost their NetworkPolicy.
#[test]
fn an_upgrade_behind_the_gate_removes_the_old_routes_and_opens_nothing_on_the_way() {
    for upgrade in Upgrade::behind_the_gate().iter() {
        for (namespace, before) in &upgrade.before {
            let replaced = before.iter().filter(|(key, was)| announced::is_replaced_by_the_proxy(key, was));
            let left: Vec<_> =
                replaced.map(|(key, _)| key).filter(|key| upgrade.after[namespace].contains_key(key)).collect();
            assert!(left.is_empty(), "{namespace} still has {left:?}");

            let writes =
                upgrade.cluster.plane.audit_where(BERTH, |it| it.namespace == *namespace && it.is_write()).unwrap();
            let is_route = |resource: &str| ["httproutes", "virtualservices"].contains(&resource);
            assert!(writes.iter().filter(|it| is_route(&it.resource)).all(|it| it.verb == "delete"), "{writes:#?}");
            assert!(
                writes.iter().filter(|it| it.resource == "networkpolicies").all(|it| it.verb == "patch"),
                "{writes:#?}"
            );
            let mut after_the_middleware = writes.iter().skip_while(|it| it.resource != "middlewares");
            assert!(!after_the_middleware.any(|it| is_route(&it.resource) && it.code < 300), "{writes:#?}");
        }
        let policy = &upgrade.after["physics"][&("NetworkPolicy".to_owned(), "berth-notebook-running".to_owned())];
        let peers = policy["spec"]["ingress"].to_string();
        assert!(peers.contains(r#""gate""#) && !peers.contains("kubeflow"), "{peers}");
    }
}

#[test]
fn a_new_submarine_picks_up_the_claims_and_secrets_that_a_release_retained() {
    const NAMESPACE: &str = "submarine-deleted";
    for upgrade in Upgrade::shared().iter() {
        let sized = json!({"enabled": true, "storageSize": "10Gi"});
        let spec = json!({
            "version": "0.8.0", "server": {"replicas": 1}, "database": {"storageSize": "1Gi"},
            "tensorboard": sized, "mlflow": sized, "minio": sized,
        });
        // Only a Submarine that does not retain its volumes becomes their owner.
        let annotations = json!({"berth.dev/retain-volumes": "false"});
        let metadata = json!({"name": "heir", "namespace": NAMESPACE, "annotations": annotations});
        let heir =
            json!({"apiVersion": "submarine.apache.org/v1", "kind": "Submarine", "metadata": metadata, "spec": spec});
        let heir = upgrade.cluster.api.create(&heir).unwrap();
        upgrade.cluster.settle();

        let (before, after) = (&upgrade.before[NAMESPACE], snapshot(&upgrade.cluster, NAMESPACE));
        let retained: Vec<_> =
            before.iter().filter(|(_, was)| was["metadata"]["annotations"]["berth.dev/retained"].is_string()).collect();
        assert_eq!(retained.len(), 6, "four claims and two Secrets were retained");
        for (key, was) in retained {
            let now = &after[key];
            assert_eq!(text(now, "/metadata/ownerReferences/0/uid"), heir["metadata"]["uid"], "the owner of {key:?}");
            for pointer in ["/metadata/uid", "/spec", "/data"] {
                assert_eq!(now.pointer(pointer), was.pointer(pointer), "{pointer} of {key:?}");
            }
        }
        let data = |objects: &Objects, name: &str| objects[&("Secret".to_owned(), name.to_owned())]["data"].clone();
        assert_eq!(
            data(&after, "submarine-serve-secret")["RCLONE_CONFIG_S3_SECRET_ACCESS_KEY"],
            data(before, "submarine-minio-secret")["MINIO_SECRET_KEY"]
        );
        assert!(after.contains_key(&("StatefulSet".to_owned(), "submarine-database".to_owned())));
    }
}
