//! The kustomize install: the chart's default rendering, and what cert-manager changes in it as a component.

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::Files;
use crate::chart;
use crate::testbed::SYSTEM_NAMESPACE;

pub(super) fn add(files: &mut Files) -> Result<()> {
    let own_ca = chart::render(&json!({}))?;
    let of_kinds = |is_wanted: &dyn Fn(&str) -> bool| -> Vec<Value> {
        own_ca.iter().filter(|object| object["kind"].as_str().is_some_and(is_wanted)).cloned().collect()
    };
    let is_crd = |kind: &str| kind == "CustomResourceDefinition";
    let is_webhook = |kind: &str| kind.ends_with("WebhookConfiguration");
    let is_rbac = |kind: &str| kind.contains("Role") || kind == "ServiceAccount";
    let labels = json!({"pod-security.kubernetes.io/enforce": "restricted"});
    let namespace =
        json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": SYSTEM_NAMESPACE, "labels": labels}});

    files.yaml("deploy/crds/crds.yaml", &of_kinds(&is_crd))?;
    files.yaml("deploy/operator/namespace.yaml", &[namespace])?;
    files.yaml("deploy/operator/rbac.yaml", &of_kinds(&is_rbac))?;
    files.yaml(
        "deploy/operator/workload.yaml",
        &of_kinds(&|kind| !(is_crd(kind) || is_webhook(kind) || is_rbac(kind))),
    )?;
    files.yaml("webhook-config/webhooks.yaml", &of_kinds(&is_webhook))?;

    let (mut added, mut patches) = (Vec::new(), Vec::new());
    for object in chart::render(&json!({"certManager": {"enabled": true}}))? {
        match own_ca.iter().find(|base| identity(base) == identity(&object)) {
            None => added.push(object),
            Some(base) if *base == object => {}
            Some(base) => {
                // The kustomize in kubectl 1.30 reads only one patch from a file.
                let [kind, name] = identity(base).map(|word| word.as_str().unwrap_or_default().to_lowercase());
                let path = format!("patches/{kind}-{name}.yaml");
                files.yaml(&format!("certs/{path}"), &[difference(base, &object)])?;
                patches.push(json!({"path": path}));
            }
        }
    }
    files.yaml("certs/certificates.yaml", &added)?;

    let component = json!({
        "apiVersion": "kustomize.config.k8s.io/v1alpha1",
        "kind": "Component",
        "resources": ["certificates.yaml"],
        "patches": patches,
    });
    files.yaml("certs/kustomization.yaml", &[component])?;

    for (folder, mut kustomization) in [
        ("webhook-config", json!({"resources": ["webhooks.yaml"]})),
        // The CRDs are applied by themselves, so that `kubectl delete -k` of an install cannot take users' objects along.
        ("deploy", json!({"resources": ["operator"]})),
        ("deploy/crds", json!({"resources": ["crds.yaml"]})),
        (
            "deploy/operator",
            json!({"resources": ["namespace.yaml", "rbac.yaml", "workload.yaml", "../../webhook-config"]}),
        ),
        ("deploy/cert-manager", json!({"resources": ["../operator"], "components": ["../../certs"]})),
    ] {
        kustomization["apiVersion"] = "kustomize.config.k8s.io/v1beta1".into();
        kustomization["kind"] = "Kustomization".into();
        files.yaml(&format!("{folder}/kustomization.yaml"), &[kustomization])?;
    }
    Ok(())
}

fn identity(object: &Value) -> [&Value; 2] {
    [&object["kind"], &object["metadata"]["name"]]
}

/// A strategic merge patch, for a `changed` that has every field and every container of `base`.
fn difference(base: &Value, changed: &Value) -> Value {
    const IDENTIFYING: [&str; 5] = ["apiVersion", "kind", "metadata", "name", "namespace"];
    let (Some(base), Some(changed)) = (base.as_object(), changed.as_object()) else { return changed.clone() };
    let mut patch = Map::new();
    for (key, new) in changed {
        let value = match (base.get(key), new) {
            (Some(old), _) if old == new && !IDENTIFYING.contains(&key.as_str()) => continue,
            (Some(Value::Array(old)), Value::Array(new)) if key == "containers" => {
                old.iter().zip(new).map(|(old, new)| difference(old, new)).collect()
            }
            (Some(old), _) => difference(old, new),
            (None, _) => new.clone(),
        };
        if value != json!({}) {
            patch.insert(key.clone(), value);
        }
    }
    patch.into()
}
