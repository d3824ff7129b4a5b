//! The chart against a real API server. No pod runs here; `cargo xtask e2e` does that.

use std::sync::LazyLock;

use serde_json::{Value, json};
use xtask::testbed::{ADMIN, Api, ControlPlane, Options, SYSTEM_NAMESPACE, run, run_with_input};
use xtask::{chart, workspace, yaml};

use crate::chart::{everything, of_kind, with_values_file};
use crate::harness::eventually;

const EXTENSIONS: &str = "apiextensions.k8s.io/v1";
const CRD: &str = "CustomResourceDefinition";

/// With the CRDs that the optional parts need, and a namespace that enforces `restricted`.
fn cluster() -> ControlPlane {
    let cluster = ControlPlane::start(Options::default()).unwrap();
    let cert_manager = ["third-party/cert-manager-certificates.yaml", "third-party/cert-manager-issuers.yaml"];
    let crds = [
        workspace::crds(&cert_manager, "cert-manager.yaml").unwrap(),
        workspace::crds(&["third-party/prometheus-servicemonitors.yaml"], "servicemonitors.yaml").unwrap(),
        include_str!("../crds/prometheusrules.yaml").to_owned(),
    ];
    cluster.apply(&crds.join("\n---\n")).unwrap();
    let metadata = json!({"name": SYSTEM_NAMESPACE, "labels": {"pod-security.kubernetes.io/enforce": "restricted"}});
    cluster.api(ADMIN).apply(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata})).unwrap();
    cluster
}

/// For dry runs, and for the one test that installs.
static SHARED: LazyLock<ControlPlane> = LazyLock::new(cluster);

/// Without the ping, whose Job would need a node.
fn install(cluster: &ControlPlane, values: &Value, args: &[&str]) -> anyhow::Result<()> {
    let mut args = [&["--set=ping.enabled=false"], args].concat();
    if xtask::tools::HELM.version()? < (4, 0) {
        // Helm 3 does not apply server-side, so it meets no conflicts and has no flag for them.
        args.retain(|arg| *arg != "--force-conflicts");
    }
    chart::install(cluster, values, &args)
}

fn crd(api: &Api, name: &str) -> Value {
    api.get(EXTENSIONS, CRD, "", name).unwrap().unwrap_or_else(|| panic!("there is no CRD {name}"))
}

fn dry_run(mut object: Value) {
    let api = SHARED.api(ADMIN);
    // Another name, since the release may be installed at this moment.
    object["metadata"]["name"] = "dry-run".into();
    let [api_version, kind] = ["apiVersion", "kind"].map(|key| object[key].as_str().unwrap());
    let path = api.path(api_version, kind, SYSTEM_NAMESPACE, "").unwrap() + "?dryRun=All&fieldValidation=Strict";
    let response = api.request("POST", &path, "application/json", Some(&object)).unwrap();
    assert!(response.code == 201 && response.warnings.is_empty(), "{kind}: {response} {:?}", response.warnings);
}

#[test]
fn the_api_server_takes_every_object_strictly_and_without_a_warning() {
    let all = yaml::documents(&chart::template(&everything(), &[]).unwrap()).unwrap();
    for kind in ["Issuer", "Certificate", "ServiceMonitor", "PrometheusRule", "NetworkPolicy", "PodDisruptionBudget"] {
        assert!(of_kind(&all, kind).next().is_some(), "there is no {kind}");
    }
    let objects = [all, with_values_file("kubeflow"), with_values_file("crownlabs")].into_iter().flatten();
    objects.filter(|object| object["kind"] != CRD).for_each(dry_run);
}

#[test]
fn its_pods_are_admitted_at_the_restricted_level() {
    let metadata = json!({"namespace": SYSTEM_NAMESPACE, "name": "default"});
    SHARED.api(ADMIN).apply(&json!({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": metadata})).unwrap();
    let all = yaml::documents(&chart::template(&everything(), &[]).unwrap()).unwrap();
    for kind in ["Deployment", "Job"] {
        let mut spec = of_kind(&all, kind).next().unwrap()["spec"]["template"]["spec"].clone();
        spec["serviceAccountName"] = "default".into();
        dry_run(json!({"apiVersion": "v1", "kind": "Pod", "metadata": {}, "spec": spec}));
    }
}

#[test]
fn crds_upgrade_with_the_chart_and_survive_it_and_placeholders_replace_nothing() {
    let (cluster, api) = (&*SHARED, SHARED.api(ADMIN));
    let theirs = |plural: &str, kind: &str| {
        let schema = json!({"openAPIV3Schema": {"type": "object", "description": "CrownLabs' own"}});
        let versions = json!([{"name": "v1alpha2", "served": true, "storage": true, "schema": schema}]);
        let spec = json!({"group": "crownlabs.polito.it", "scope": "Cluster", "names": {"kind": kind, "plural": plural}, "versions": versions});
        json!({"apiVersion": EXTENSIONS, "kind": CRD, "metadata": {"name": format!("{plural}.crownlabs.polito.it")}, "spec": spec})
    };
    let workspaces = api.create(&theirs("workspaces", "Workspace")).unwrap();
    install(cluster, &everything(), &[]).unwrap();
    assert_eq!(
        crd(&api, "sharedvolumes.crownlabs.polito.it")["metadata"]["annotations"]["berth.dev/placeholder"],
        "true"
    );

    let release = api.get("v1", "Secret", SYSTEM_NAMESPACE, "sh.helm.release.v1.berth.v1").unwrap().unwrap();
    let size = release["data"]["release"].as_str().unwrap().len() * 3 / 4;
    assert!(size < 512 << 10, "the release takes {size} bytes, over half of what Helm can store");

    let delete = || run(cluster.kubectl().args(["delete", "crd", "notebooks.kubeflow.org", "--dry-run=server"]));
    let refusal = eventually("the guard to be in force", || delete().err()).to_string();
    assert!(refusal.contains("this would delete every user's notebooks"), "{refusal}");
    let advice = refusal.split_once("first run: kubectl ").unwrap().1;
    run(cluster.kubectl().args(advice.split_whitespace().take(4))).unwrap();
    delete().unwrap();

    // CrownLabs arrives later, and a CRD of ours is as an older chart left it.
    let tenants = eventually("the placeholder to be replaced", || {
        let mut tenants = theirs("tenants", "Tenant");
        tenants["metadata"]["resourceVersion"] =
            crd(&api, "tenants.crownlabs.polito.it")["metadata"]["resourceVersion"].take();
        api.replace(&tenants).map(Some)
    });
    let notebooks = crd(&api, "notebooks.kubeflow.org");
    let older = json!({"spec": {"versions": [notebooks["spec"]["versions"][0]]}});
    api.merge_patch(EXTENSIONS, CRD, "", "notebooks.kubeflow.org", &older).unwrap();

    install(cluster, &json!({"kinds": {"viewer": false}}), &["--force-conflicts"]).unwrap();
    chart::uninstall(cluster).unwrap();
    for kept in [workspaces, tenants, notebooks] {
        let live = crd(&api, kept["metadata"]["name"].as_str().unwrap());
        assert_eq!((&live["spec"], live["metadata"].get("deletionTimestamp")), (&kept["spec"], None));
    }
    assert_eq!(crd(&api, "viewers.kubeflow.org")["metadata"].get("deletionTimestamp"), None);
}

#[test]
fn undoing_the_kustomize_install_deletes_no_crd() {
    for folder in ["deploy", "deploy/cert-manager"] {
        let text = run(SHARED.kubectl().arg("kustomize").arg(workspace::root().join(folder))).unwrap();
        assert_eq!(of_kind(&yaml::documents(&text).unwrap(), CRD).count(), 0, "{folder}");
    }
}

#[test]
fn the_crds_fit_client_side_apply() {
    let crds = workspace::root().join("deploy/crds");
    for crd in yaml::documents(&run(SHARED.kubectl().arg("kustomize").arg(crds)).unwrap()).unwrap() {
        let size = crd.to_string().len();
        assert!(size < 128 << 10, "{} takes {size} bytes, over half of an annotation", crd["metadata"]["name"]);
    }
}

/// The real ones, or else ours with no columns and with the conversion webhook that upstream's PVCViewer has.
fn upstream_crds(ours: &[Value]) -> String {
    let stand_in = |crd: &Value| {
        let mut crd = crd.clone();
        crd["metadata"] = json!({"name": crd["metadata"]["name"]});
        crd["spec"]["versions"][0]["additionalPrinterColumns"] = json!([]);
        if crd["spec"]["names"]["kind"] == "PVCViewer" {
            let config = json!({"service": {"namespace": "kubeflow", "name": "upstream"}});
            let webhook = json!({"clientConfig": config, "conversionReviewVersions": ["v1"]});
            crd["spec"]["conversion"] = json!({"strategy": "Webhook", "webhook": webhook});
        }
        crd.to_string()
    };
    let shared = workspace::shared_or_stand_in(
        "the chart's takeover of upstream's real CRDs, for which altered copies of ours stand in",
    );
    let text = |crd: &Value| match &shared {
        Some(shared) => {
            let file = format!("crds/upstream/{}.yaml", crd["spec"]["names"]["plural"].as_str().unwrap());
            std::fs::read_to_string(shared.join(file)).unwrap()
        }
        None => stand_in(crd),
    };
    ours.iter().map(|crd| format!("---\n{}\n", text(crd))).collect()
}

#[test]
fn the_chart_takes_over_upstreams_crds_and_keeps_their_objects() {
    let (cluster, rendered) = (cluster(), chart::render(&json!({})).unwrap());
    let (api, ours) = (cluster.api(ADMIN), of_kind(&rendered, CRD).cloned().collect::<Vec<_>>());
    run_with_input(cluster.kubectl().args(["create", "--filename=-"]), &upstream_crds(&ours)).unwrap();
    let containers = json!([{"name": "lab", "image": "lab:1"}]);
    let objects = [
        ("kubeflow.org/v1", "Notebook", json!({"template": {"spec": {"containers": containers}}})),
        ("kubeflow.org/v1alpha1", "PVCViewer", json!({"pvc": "data", "rwoScheduling": true})),
    ];
    let stored = objects.map(|(api_version, kind, spec)| {
        let metadata = json!({"namespace": "default", "name": "lab"});
        let object = json!({"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec});
        (api_version, kind, eventually("upstream's CRD to be served", || api.create(&object).map(Some)))
    });

    let refusal = install(&cluster, &json!({}), &["--take-ownership", "--force-conflicts"]).unwrap_err().to_string();
    let advice = refusal.lines().find_map(|line| line.trim().strip_prefix("kubectl ")).expect(&refusal);
    run(cluster.kubectl().args(advice.replace('\'', "").split(' '))).unwrap();

    let refusal = install(&cluster, &json!({}), &[]).unwrap_err().to_string();
    assert!(refusal.contains("cannot be imported into the current release"), "{refusal}");
    install(&cluster, &json!({}), &["--take-ownership", "--force-conflicts"]).unwrap();
    // From then on they are the release's own.
    install(&cluster, &json!({}), &[]).unwrap();

    for wanted in &ours {
        let live = crd(&api, wanted["metadata"]["name"].as_str().unwrap());
        // Whatever the server drops or adds would be a difference that a GitOps tool reports for ever.
        assert!(live["spec"]["versions"] == wanted["spec"]["versions"], "{} differs", wanted["metadata"]["name"]);
        assert_eq!(live["spec"]["conversion"], json!({"strategy": "None"}));
        assert_eq!(live["spec"]["names"]["categories"], wanted["spec"]["names"]["categories"]);
    }
    for (api_version, kind, before) in stored {
        let after = api.get(api_version, kind, "default", "lab").unwrap().unwrap();
        assert_eq!((&after["metadata"]["uid"], &after["spec"]), (&before["metadata"]["uid"], &before["spec"]));
    }
}
