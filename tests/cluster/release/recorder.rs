//! Runs a release through `scenario/`, and writes what it stored and printed to `recorded/<version>/`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::{Value, json};
use xtask::testbed::{Api, Controllers, SYSTEM_NAMESPACE, berth_command, run};
use xtask::yaml;

use super::installation::{
    BEHIND_THE_GATE, BEHIND_THE_GATE_UNDER_ISTIO, Cluster, Installation, UNDER_GATEWAY_API, UNDER_ISTIO, restart,
};
use super::recording::{self, api_version, text};
use super::{compact, interface, sessions};
use crate::harness::{condition, eventually};

/// What is created under these settings has an update pending once they are gone.
const EARLIER_FLAGS: [&str; 4] = [
    "--notebook-enable-lab",
    "--viewer-image=tensorflow/tensorflow:1.11.0",
    "--submarine-repository=mirror.example/submarine",
    "--instance-sidecars-tag=v1",
];
/// Such a CA is not due for rotation until 66 years after it was recorded.
const LASTING_CA: &str = "--ca-validity=36500d";
const HEADER: &str = "# Recorded from a release by tests/cluster/release/recorder.rs. Do not edit.\n";
const TEST_ONLY: &str =
    "# TEST ONLY: the keys and passwords here are public. Never use or trust them in a real cluster.\n";

#[test]
#[ignore = "records the release whose binary RELEASE_BINARY names"]
fn record() {
    let binary = PathBuf::from(env::var_os("RELEASE_BINARY").expect("RELEASE_BINARY is not set"));
    let version = run(berth_command(&binary).arg("--version")).unwrap();
    let folder = recording::folder("recorded").join(version.split_whitespace().last().unwrap());
    assert!(!folder.exists(), "{} is recorded already, and a recording must not change", folder.display());
    write(&folder.join("interface.yaml"), vec![json!(interface::of(&binary))]);
    record_workloads(&binary, &UNDER_ISTIO, &folder);
    record_workloads(&binary, &UNDER_GATEWAY_API, &folder);
    record_workloads(&binary, &BEHIND_THE_GATE_UNDER_ISTIO, &folder);
    // This comes last, so its sessions are the ones that are kept.
    record_workloads(&binary, &BEHIND_THE_GATE, &folder);
    record_authority(&binary, &folder.join("authority"));
}

fn record_workloads(binary: &Path, installation: &Installation, folder: &Path) {
    let cluster = Cluster::start(binary, installation);
    cluster.plane.start_controller_manager(Controllers::HOUSEKEEPING).unwrap();
    cluster.gate.iter().for_each(|gate| gate.start(binary, &cluster.plane));
    let scenario = recording::folder("scenario").join(installation.scenario);
    let mut namespaces = BTreeSet::new();
    let mut play = |step: &str| {
        let file = scenario.join(step);
        let documents = if file.exists() { recording::read(&file) } else { Vec::new() };
        for document in documents {
            let namespace = text(&document, "/namespace");
            namespaces.insert(namespace.to_owned());
            act(&cluster.api, namespace, document["objects"].as_array().unwrap());
        }
    };
    let settle = || {
        cluster.settle();
        mark_ready(&cluster.api);
        cluster.settle();
    };

    play("1-upstream.yaml");
    mark_ready(&cluster.api);
    let mut berth = cluster.run(binary, installation.flags);
    settle();
    restart(&mut berth, &[installation.flags, &EARLIER_FLAGS].concat());
    play("2-earlier-settings.yaml");
    settle();
    restart(&mut berth, installation.flags);
    for step in ["3-created.yaml", "4-edited.yaml"] {
        play(step);
        settle();
    }
    if let Some(gate) = &cluster.gate {
        // A stop is announced only after the first reading of the Notebook's activity.
        restart(&mut berth, installation.flags);
        eventually("an idle stop to be announced", || {
            let notebook = cluster.api.get(api_version("Notebook"), "Notebook", "physics", "announced").unwrap();
            condition(&notebook.unwrap(), "IdleStop")["reason"] == "StopSoon"
        });
        settle();
        write(&folder.join("sessions/cookies.yaml"), vec![sessions::log_in_and_out(gate)]);
        let secret = cluster.api.get("v1", "Secret", SYSTEM_NAMESPACE, "berth-gate").unwrap().unwrap();
        write(&folder.join("sessions/secret.yaml"), vec![secret]);
    }
    for namespace in namespaces {
        let file = folder.join(installation.name).join(format!("{namespace}.yaml"));
        write(&file, recording::objects_of(&cluster.api, &namespace));
    }
}

/// Creates each object, or merges it into the one that exists. Two members are instructions: `owner` names the kind and
/// the name of its controller, and `deleted` deletes it. A new object's `status` is written as the kubelet would.
fn act(api: &Api, namespace: &str, objects: &[Value]) {
    api.apply(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}})).unwrap();
    eventually("the default account", || api.get("v1", "ServiceAccount", namespace, "default"));
    let get = |kind: &str, name: &str| api.get(api_version(kind), kind, namespace, name).unwrap();
    for written in objects {
        let (kind, name) = (text(written, "/kind"), text(written, "/metadata/name"));
        let mut object = written.clone();
        if written["deleted"] == true {
            api.delete(api_version(kind), kind, namespace, name).unwrap();
            continue;
        }
        if get(kind, name).is_some() {
            api.merge_patch(api_version(kind), kind, namespace, name, &object).unwrap();
            continue;
        }
        if let Some(mut owner) = object.as_object_mut().unwrap().remove("owner") {
            let parent = get(text(&owner, "/kind"), text(&owner, "/name")).unwrap();
            let rest = json!({
                "apiVersion": parent["apiVersion"], "uid": parent["metadata"]["uid"], "controller": true, "blockOwnerDeletion": true,
            });
            json_patch::merge(&mut owner, &rest);
            object["metadata"]["ownerReferences"] = json!([owner]);
        }
        object["apiVersion"] = api_version(kind).into();
        if !matches!(kind, "Tenant" | "Workspace") {
            object["metadata"]["namespace"] = namespace.into();
        }
        // berth's cache may not have the object before this one yet.
        eventually(&format!("{kind} {name} to be admitted"), || api.create(&object).map(drop));
        if written["status"].is_object() {
            let status = json!({"status": written["status"]});
            api.merge_patch(api_version(kind), kind, namespace, &format!("{name}/status"), &status).unwrap();
        }
    }
}

/// Stands in for the workloads' controllers and the kubelet.
fn mark_ready(api: &Api) {
    for kind in ["Deployment", "StatefulSet"] {
        for workload in api.list("apps/v1", kind, "").unwrap() {
            let (generation, count) = (&workload["metadata"]["generation"], &workload["spec"]["replicas"]);
            let status = json!({"observedGeneration": generation, "replicas": count, "updatedReplicas": count, "readyReplicas": count, "availableReplicas": count});
            let (namespace, name) = (text(&workload, "/metadata/namespace"), text(&workload, "/metadata/name"));
            api.merge_patch("apps/v1", kind, namespace, &format!("{name}/status"), &json!({"status": status})).unwrap();
        }
    }
}

/// Records the CA Secret at rest and at both steps of a rotation.
fn record_authority(binary: &Path, folder: &Path) {
    let cluster = Cluster::start(binary, &UNDER_ISTIO);
    let save = |file: &str, key: &str| {
        let secret = eventually(key, || {
            let secret = cluster.api.get("v1", "Secret", SYSTEM_NAMESPACE, "berth-ca").unwrap();
            secret.filter(|secret| secret["data"][key].is_string())
        });
        write(&folder.join(file), vec![secret]);
    };
    let mut berth = cluster.run(binary, &[LASTING_CA]);
    save("at-rest.yaml", "ca.crt");
    let rotate = json!({"metadata": {"annotations": {"berth.dev/rotate": "true"}}});
    cluster.api.merge_patch("v1", "Secret", SYSTEM_NAMESPACE, "berth-ca", &rotate).unwrap();
    save("with-next.yaml", "next.crt");
    restart(&mut berth, &[LASTING_CA, "--ca-overlap=5s"]);
    save("with-previous.yaml", "previous.crt");
}

fn write(file: &Path, mut documents: Vec<Value>) {
    documents.retain(|object| !(object["kind"] == "ServiceAccount" && object["metadata"]["name"] == "default"));
    for metadata in documents.iter_mut().filter_map(|object| object.get_mut("metadata")) {
        json_patch::merge(metadata, &json!({"managedFields": null, "resourceVersion": null}));
    }
    let warning = if documents.iter().any(|object| object["kind"] == "Secret") { TEST_ONLY } else { "" };
    let body = documents.iter().map(compact::print).collect::<Vec<_>>().join("---\n");
    assert_eq!(yaml::documents(&body).unwrap(), documents, "the text does not read back as it was");
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, format!("{HEADER}{warning}{body}")).unwrap();
}
