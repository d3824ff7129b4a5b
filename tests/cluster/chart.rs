//! What the chart and the kustomize install render. `chart_install` puts them into a cluster.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use xtask::testbed::{berth_command, run};
use xtask::{chart, generate, tools, workspace, yaml};

use crate::harness::kubeflow::{notebook, pod_of};
use crate::harness::replicas::SharedCluster;
use crate::harness::{BINARY, eventually};

const KINDS: [&str; 5] = ["pvcviewer", "notebook", "viewer", "submarine", "instance"];

/// Every optional part switched on.
pub fn everything() -> Value {
    json!({
        "certManager": {"enabled": true},
        "clientCAConfigMap": "api-servers",
        "networkPolicy": {"enabled": true, "metricsFrom": [{"namespaceSelector": {"matchLabels": {"team": "ops"}}}]},
        "monitoring": {"serviceMonitor": {"enabled": true}, "alerts": {"enabled": true}, "dashboard": {"enabled": true}},
        "imagePullSecrets": [{"name": "registry"}],
        "tolerations": [{"operator": "Exists"}],
        "env": [{"name": "CULL_IDLE_TIME", "value": "60"}],
    })
}

pub fn of_kind<'a>(objects: &'a [Value], kind: &str) -> impl Iterator<Item = &'a Value> {
    objects.iter().filter(move |object| object["kind"] == kind)
}

pub fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

pub fn printed(arguments: &[&str]) -> Vec<Value> {
    yaml::documents(&run(berth_command(BINARY.as_ref()).args(arguments)).unwrap()).unwrap()
}

pub fn pod(objects: &[Value]) -> &Value {
    &of_kind(objects, "Deployment").next().unwrap()["spec"]["template"]
}

pub fn arguments(objects: &[Value]) -> Vec<&str> {
    items(&pod(objects)["spec"]["containers"][0]["args"]).map(|argument| argument.as_str().unwrap()).collect()
}

/// One line for each thing that a role allows.
pub fn grants(objects: &[Value]) -> BTreeSet<String> {
    let mut grants = BTreeSet::new();
    for role in objects {
        for rule in items(&role["rules"]) {
            let place = format!("{} {} {}", role["kind"], role["metadata"]["name"], rule["apiGroups"]);
            for resource in items(&rule["resources"]) {
                grants.extend(
                    items(&rule["verbs"]).map(|verb| format!("{place} {verb} {resource} {}", rule["resourceNames"])),
                );
            }
        }
    }
    grants
}

fn each<'a>(objects: &'a [Value], part: impl Fn(&'a Value) -> Vec<&'a Value>) -> BTreeSet<String> {
    objects.iter().flat_map(part).map(Value::to_string).collect()
}

#[test]
fn the_generated_files_match_the_code() {
    let drifted = generate::drifted(BINARY.as_ref()).unwrap();
    assert!(drifted.is_empty(), "run `cargo xtask generate`, since these are out of date: {drifted:#?}");
}

#[test]
fn the_chart_passes_lint_and_has_the_programs_version() {
    run(tools::HELM.command().unwrap().args(["lint", "--strict"]).arg(chart::dir())).unwrap();
    let image = format!("localhost/berth:{}", env!("CARGO_PKG_VERSION"));
    assert_eq!(pod(&chart::render(&json!({})).unwrap())["spec"]["containers"][0]["image"], image);
}

#[test]
fn it_renders_the_same_every_time_with_no_secret_bundle_or_placeholder() {
    for values in [json!({}), everything()] {
        let text = chart::template(&values, &[]).unwrap();
        assert_eq!(text, chart::template(&values, &[]).unwrap());
        for unwanted in ["caBundle", "kind: Secret", "berth.dev/placeholder"] {
            assert!(!text.contains(unwanted), "it renders {unwanted}");
        }
    }
}

#[test]
fn crds_permissions_and_webhooks_follow_the_kinds_that_are_on() {
    for on in KINDS.chunks(1).chain([&KINDS[..]]) {
        let kinds: Value = KINDS.iter().map(|kind| (*kind, on.contains(kind))).collect();
        let rendered = chart::render(&json!({"kinds": kinds})).unwrap();
        let only = arguments(&rendered)[1];
        assert_eq!(
            only.trim_start_matches("--controllers=").split(',').collect::<BTreeSet<_>>(),
            on.iter().copied().collect()
        );

        assert_eq!(grants(&rendered), grants(&printed(&["manifests", "rbac", only])));
        let webhooks = |objects: &[Value]| each(objects, |object| items(&object["webhooks"]).collect());
        assert_eq!(webhooks(&rendered), webhooks(&printed(&["manifests", "webhooks", only])));
        let schemas = |objects: &[Value]| each(objects, |object| items(&object["spec"]["versions"]).collect());
        assert_eq!(schemas(&rendered), schemas(&printed(&["crds", "--no-placeholders", only])));
    }
}

#[test]
fn only_openshift_with_anyuid_gets_to_use_that_constraint() {
    for anyuid in [true, false] {
        let settings = json!({"submarine-cluster-type": "openshift", "submarine-anyuid": anyuid});
        let granted = grants(&chart::render(&json!({"settings": settings})).unwrap());
        let flag = format!("--submarine-anyuid={anyuid}");
        assert_eq!(granted, grants(&printed(&["manifests", "rbac", "--submarine-cluster-type=openshift", &flag])));
        assert_eq!(granted.iter().any(|grant| grant.contains("anyuid")), anyuid);
    }
}

#[test]
fn under_cert_manager_berth_may_write_neither_a_ca_nor_its_webhooks() {
    let [own, managed] =
        [false, true].map(|on| grants(&chart::render(&json!({"certManager": {"enabled": on}})).unwrap()));
    let (of_secrets, others): (Vec<_>, Vec<_>) = own.difference(&managed).partition(|grant| grant.contains("secrets"));
    assert!(managed.is_subset(&own));
    assert_eq!(of_secrets.len(), 5, "{of_secrets:#?}");
    assert!(others.len() == 2 && others.iter().all(|grant| grant.contains("patch") && grant.contains("webhook")));
}

#[test]
fn a_misspelt_or_impossible_value_is_refused() {
    let none: Value = KINDS.iter().map(|kind| (*kind, false)).collect();
    for (values, complaint) in [
        (json!({"replica": 3}), "'replica' not allowed"),
        (json!({"replicas": 0}), "/replicas"),
        (json!({"kinds": {"notebooks": false}}), "'notebooks'"),
        (json!({"settings": {"notebook-idle": "5m"}}), "'notebook-idle'"),
        (json!({"settings": {"webhook-addr": "0.0.0.0:1"}}), "'webhook-addr'"),
        (json!({"kinds": none}), "switch on at least one"),
    ] {
        let error = chart::render(&values).unwrap_err().to_string();
        assert!(error.contains(complaint), "{error}");
    }
}

#[test]
fn berth_starts_with_the_arguments_that_settings_of_every_type_and_the_values_files_give() {
    let settings = json!({
        "viewer-max": 2_000_000,
        "notebook-route": false,
        "instance-source-namespaces": ["images", "disks"],
        "route-filter": [{"type": "ExtensionRef"}],
    });
    let typed = chart::render(&json!({"settings": settings})).unwrap();
    let expected = [
        "--instance-source-namespaces=images,disks",
        "--notebook-route=false",
        r#"--route-filter=[{"type":"ExtensionRef"}]"#,
        "--viewer-max=2000000",
    ];
    assert!(arguments(&typed).ends_with(&expected), "{:?}", arguments(&typed));

    let renderings = [typed, with_values_file("kubeflow"), with_values_file("crownlabs")];
    let turn = SharedCluster::take();
    for rendered in renderings {
        turn.start(&arguments(&rendered)[1..]);
    }
}

pub fn values_file(name: &str) -> Value {
    crate::harness::yaml(&std::fs::read_to_string(chart::dir().join(format!("values-{name}.yaml"))).unwrap())
}

pub fn with_values_file(name: &str) -> Vec<Value> {
    chart::render(&values_file(name)).unwrap()
}

#[test]
fn kustomize_gives_what_the_chart_gives() {
    for (folder, cert_manager) in [("deploy", false), ("deploy/cert-manager", true)] {
        let built = run(tools::KUSTOMIZE.command().unwrap().arg("build").arg(workspace::root().join(folder))).unwrap();
        let mut built = yaml::documents(&built).unwrap();
        built.retain(|object| object["kind"] != "Namespace");
        // Undoing `kubectl apply -k` must not delete the CRDs, so they are a folder of their own.
        let mut rendered = chart::render(&json!({"certManager": {"enabled": cert_manager}})).unwrap();
        rendered.retain(|object| object["kind"] != "CustomResourceDefinition");
        assert_eq!(built.len(), rendered.len());
        rendered.iter().for_each(|object| assert!(built.contains(object), "{folder} lacks {object:#}"));
    }
}

#[test]
fn alerts_dashboard_and_runbook_speak_of_the_metrics_that_berth_has() {
    let turn = SharedCluster::take();
    // Under these flags a pod that does not start is announced for a stop at once, and counts as idle.
    let replica = turn.start(&["--stop-idle=notebook", "--idle-time=20m"]);
    eventually("admission", || turn.admission_answers());
    let ns = turn.world.namespace();
    let server = json!({"name": "a", "image": "a", "resources": {"limits": {"example.com/gpu": 1}}});
    ns.create("Notebook", "lab", notebook(json!({"containers": [server]})));
    pod_of(&ns, "StatefulSet", "lab", Some("node"), json!({"phase": "Pending"}));
    let names = |text: &str| -> BTreeSet<String> {
        let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        // This berth has no gate. The tests of Hubs check those metrics.
        let words = words.filter(|word| word.starts_with("berth_") && !word.starts_with("berth_hub_"));
        let family = |word| ["_bucket", "_sum", "_count"].into_iter().fold(word, str::trim_end_matches).to_owned();
        words.map(family).collect()
    };
    let exposed = eventually("a pass and its object to be counted", || {
        let samples: String =
            replica.metrics().unwrap().split_inclusive('\n').filter(|line| !line.starts_with('#')).collect();
        Some(names(&samples))
            .filter(|names| names.contains("berth_reconcile_total") && names.contains("berth_idle_requests"))
    });

    let read = |path| std::fs::read_to_string(workspace::root().join(path)).unwrap();
    let (alerts, dashboard) =
        (read("charts/berth/monitoring/alerts.yaml"), read("charts/berth/monitoring/dashboard.json"));
    let runbook = read("docs/runbook.md");
    assert_eq!(names(&runbook), exposed);
    assert_eq!(names(&format!("{alerts} {dashboard}")).difference(&exposed).next(), None);
    assert!(serde_json::from_str::<Value>(&dashboard).unwrap()["panels"].is_array());
    for rule in items(&crate::harness::yaml(&alerts)["groups"][0]["rules"]) {
        assert!(runbook.contains(rule["alert"].as_str().unwrap()), "the runbook lacks {}", rule["alert"]);
    }
}

#[test]
fn the_built_in_roles_can_be_left_alone() {
    let counts = |is_on: Value| {
        let text = chart::template(&json!({"crds": {"install": false}, "builtInRoles": is_on}), &[]).unwrap();
        ["k8s.io/aggregate-to-", "kubeflow.org/aggregate-to-"].map(|label| text.matches(label).count())
    };
    assert_eq!([counts(Value::Null), counts(false.into())], [[9, 9], [0, 9]]);
}

#[test]
fn promtool_fires_the_alerts_for_workspaces_that_keep_failing_to_start() {
    // Each row has an alert, a series that lasts and one that does not, and the labels and summary for the first.
    let cases = [
        (
            "BerthServersFailToStart",
            ["stats/stats", "brief/brief"].map(|hub| format!(r#"berth_hub_servers{{hub="{hub}",state="failing"}}"#)),
            json!({"hub": "stats/stats", "severity": "warning"}),
            "Servers of the Hub stats/stats fail to start, 3 at present.",
        ),
        (
            "BerthWorkspacesFailToStart",
            ["lab", "brief"].map(|name| format!(r#"berth_workspaces_failing{{kind="Notebook",namespace="{name}"}}"#)),
            json!({"kind": "Notebook", "namespace": "lab", "severity": "warning"}),
            "Notebooks in lab fail to start, 3 at present.",
        ),
    ];
    let tests = cases.map(|(name, [lasting, brief], labels, summary)| {
        let alert = json!({"exp_labels": labels, "exp_annotations": {"summary": summary}});
        let at = |time, alerts| json!({"eval_time": time, "alertname": name, "exp_alerts": alerts});
        json!({
            "interval": "1m",
            "input_series": [{"series": lasting, "values": "3x40"}, {"series": brief, "values": "1x4 stale"}],
            "alert_rule_test": [at("5m", json!([])), at("35m", json!([alert]))],
        })
    });
    let test = json!({"rule_files": [workspace::root().join("charts/berth/monitoring/alerts.yaml")], "tests": tests});
    let dir = xtask::testbed::Scratch::new().unwrap();
    let file = dir.write("test.yaml", test.to_string()).unwrap();
    xtask::testbed::run(std::process::Command::new("promtool").args(["test", "rules"]).arg(file))
        .expect("promtool, which Debian's package prometheus has, must pass the test");
}
