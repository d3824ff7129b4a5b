//! What the chart knows of berth: for each kind its CRDs, permissions and webhooks, and the names of the settings.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::Files;
use crate::testbed::{berth_command, run};
use crate::{workspace, yaml};

const GENERATED: &str = "charts/berth/generated";
const SCHEMA: &str = "charts/berth/values.schema.json";
/// The chart sets these itself, or relies on their defaults.
const RESERVED_FLAGS: [&str; 16] = [
    "cert-dir",
    "client-ca",
    "context",
    "controllers",
    "gate-addr",
    "gate-domain",
    "gate-kinds",
    "gate-test-port",
    "kubeconfig",
    "oidc-client-secret-file",
    "ops-addr",
    "shutdown-delay",
    "system-namespace",
    "webhook-addr",
    "webhook-service",
    "webhook-url",
];

/// `settings` is the reference page, whose rows begin with a flag and its default.
pub(super) fn add(files: &mut Files, binary: &Path, settings: &str) -> Result<()> {
    let (of_run, of_gate) = settings.split_once("\n## Only `berth gate`").context("the gate has no settings")?;
    let (_, controllers) =
        rows_of(of_run).find(|(flag, _)| *flag == "controllers").context("there is no --controllers")?;
    let kinds: Vec<_> = controllers.split('`').nth(1).context("--controllers has no default")?.split(',').collect();
    let flags =
        |page| rows_of(page).map(|(flag, _)| flag).filter(|flag| !RESERVED_FLAGS.contains(flag)).collect::<Value>();

    let mut schema: Value = serde_json::from_str(&fs::read_to_string(workspace::root().join(SCHEMA))?)?;
    schema["properties"]["kinds"]["propertyNames"] = json!({"enum": kinds});
    schema["properties"]["settings"]["propertyNames"] = json!({"enum": flags(of_run)});
    schema["properties"]["gate"]["properties"]["settings"]["propertyNames"] = json!({"enum": flags(of_gate)});
    schema.sort_all_objects();
    files.text(SCHEMA, format!("{schema:#}\n"));

    let print = |args: &[&str]| yaml::documents(&run(berth_command(binary).args(args))?);
    let mut list = |path: &str, items: Vec<Value>| match items.is_empty() {
        true => Ok(()),
        false => files.yaml(&format!("{GENERATED}/{path}.yaml"), &[items.into()]),
    };
    list("namespace-rules", member(&print(&["manifests", "rbac"])?, "Role", "rules"))?;
    // The chart adds `hub` while the gate is on.
    for kind in kinds.into_iter().chain(["hub"]) {
        let only = &format!("--controllers={kind}");
        let (placeholders, crds) = print(&["crds", only])?.into_iter().partition(is_placeholder);
        list(&format!("{kind}/crds"), crds)?;
        list(&format!("{kind}/placeholders"), placeholders)?;

        let webhooks = print(&["manifests", "webhooks", only])?;
        list(&format!("{kind}/mutating-webhooks"), member(&webhooks, "MutatingWebhookConfiguration", "webhooks"))?;
        list(&format!("{kind}/validating-webhooks"), member(&webhooks, "ValidatingWebhookConfiguration", "webhooks"))?;

        let rbac = print(&["manifests", "rbac", only])?;
        let rules = member(&rbac, "ClusterRole", "rules");
        let openshift = print(&["manifests", "rbac", only, "--submarine-cluster-type=openshift"])?;
        let extra = member(&openshift, "ClusterRole", "rules").into_iter().filter(|rule| !rules.contains(rule));
        list(&format!("{kind}/openshift-rules"), extra.collect())?;
        let public = print(&["manifests", "rbac", only, "--instance-public-pool=192.0.2.1"])?;
        let extra = member(&public, "ClusterRole", "rules").into_iter().filter(|rule| !rules.contains(rule));
        list(&format!("{kind}/public-rules"), extra.collect())?;
        let gated = print(&["manifests", "rbac", only, "--gate-domain=a.test"])?;
        let extra = member(&gated, "ClusterRole", "rules").into_iter().filter(|rule| !rules.contains(rule));
        let gated_rules: Vec<_> = extra.collect();
        list(&format!("{kind}/rules"), rules)?;

        let mut gate = print(&["manifests", "gate", only, "--gate-kinds=notebook,pvcviewer,viewer,instance"])?;
        if gate.iter().any(|object| object["kind"] == "ValidatingAdmissionPolicy") {
            let role = gate.iter_mut().find(|it| it["kind"] == "ClusterRole" && it["metadata"]["name"] == "berth-gate");
            list(
                &format!("{kind}/gate-rules"),
                serde_json::from_value(role.context("the gate has no role")?["rules"].take())?,
            )?;
            list(&format!("{kind}/gate-objects"), gate)?;
            list(&format!("{kind}/gated-rules"), gated_rules)?;
        }
        list(
            &format!("{kind}/user-roles"),
            rbac.into_iter().filter(|role| role["metadata"]["name"] != "berth").collect(),
        )?;
    }
    files
        .yaml("deploy/placeholder-crds.yaml", &print(&["crds"])?.into_iter().filter(is_placeholder).collect::<Vec<_>>())
}

fn rows_of(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.lines().filter_map(|line| line.strip_prefix("| `--")?.split_once("` | "))
}

fn is_placeholder(crd: &Value) -> bool {
    crd["metadata"]["annotations"].get("berth.dev/placeholder").is_some()
}

/// The list `field` of berth's own object of this kind, if it has one.
fn member(objects: &[Value], kind: &str, field: &str) -> Vec<Value> {
    let own = objects.iter().find(|object| object["kind"] == kind && object["metadata"]["name"] == "berth");
    own.and_then(|object| object[field].as_array().cloned()).unwrap_or_default()
}
