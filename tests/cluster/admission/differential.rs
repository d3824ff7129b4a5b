//! berth's verdicts on generated objects, held against what Kubernetes then does. `DIFFERENTIAL_SEED` picks other
//! combinations of the values in `edits.yaml`.

use fastrand::Rng;
use serde_json::{Value, json};
use xtask::testbed::Response;

use super::{Verdict, notebook, pod, world};
use crate::harness::{Namespace, condition, eventually, yaml};

/// A JSON pointer into the object, and the value to put there.
type Edit = (String, Value);

const TEMPLATE_REF: &str = "template.crownlabs.polito.it/TemplateRef";
const TENANT_REF: &str = "tenant.crownlabs.polito.it/TenantRef";

fn template() -> Value {
    let resources = json!({"cpu": 1, "reservedCPUPercentage": 25, "memory": "1Gi", "disk": "1Gi"});
    let environment = json!({"name": "lab", "environmentType": "Standalone", "image": "lab:1", "mountMyDriveVolume": false, "resources": resources});
    json!({"spec": {"prettyName": "Lab", "workspace.crownlabs.polito.it/WorkspaceRef": {"name": "differential"}, "environmentList": [environment]}})
}

/// A valid body for each kind. Creates what they refer to.
pub fn bases(ns: &Namespace) -> [(&'static str, Value); 5] {
    let claim = json!({"spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}});
    let quota = json!({"spec": {"prettyName": "Tests", "quota": {"instances": 100, "cpu": 1000, "memory": "1Ti"}}});
    ns.create("PersistentVolumeClaim", "data", claim);
    for (kind, name, body) in [("Workspace", "differential", quota), ("Tenant", "differential", json!({"spec": {}}))] {
        let mut object = ns.object(kind, name, body);
        object["metadata"] = json!({"name": name});
        ns.world.api.apply(&object).unwrap();
    }
    ns.create("Template", "lab", template());
    let spec = pod(json!({}), json!({"volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]}));
    let part = |enabled| json!({"enabled": enabled, "storageSize": "1Gi"});
    let submarine = json!({
        "version": "0.8.0",
        "server": {"replicas": 1},
        "database": {"storageSize": "1Gi"},
        "tensorboard": part(false),
        "mlflow": part(false),
        "minio": part(true),
        "virtualservice": {"hosts": [format!("{}.example", ns.name)]},
    });
    [
        ("Notebook", notebook(spec.clone())),
        ("PVCViewer", json!({"spec": {"pvc": "data", "podSpec": spec}})),
        (
            "Viewer",
            json!({"spec": {"type": "tensorboard", "tensorboardSpec": {"logDir": "/logs"}, "podTemplateSpec": {"spec": spec}}}),
        ),
        ("Submarine", json!({"spec": submarine})),
        ("Instance", json!({"spec": {TEMPLATE_REF: {"name": "lab"}, TENANT_REF: {"name": "differential"}}})),
    ]
}

fn pod_pointer(kind: &str) -> Option<&'static str> {
    match kind {
        "Notebook" => Some("/spec/template/spec"),
        "PVCViewer" => Some("/spec/podSpec"),
        "Viewer" => Some("/spec/podTemplateSpec/spec"),
        _ => None,
    }
}

/// Every edit of the kind's own fields once, and a share of those of a pod spec; a third of them with a second edit.
fn cases(kind: &str, share_of_pod_edits: f32) -> Vec<Vec<Edit>> {
    let mut rng =
        Rng::with_seed(std::env::var("DIFFERENTIAL_SEED").map_or(1, |seed| seed.parse().unwrap()) + kind.len() as u64);
    let table = yaml(include_str!("edits.yaml"));
    let under = |prefix: &str, key: &str| -> Vec<Edit> {
        let values = |(pointer, values): (&String, &Value)| {
            values
                .as_array()
                .unwrap()
                .iter()
                .map(|value| (format!("{prefix}{pointer}"), value.clone()))
                .collect::<Vec<_>>()
        };
        table[key].as_object().unwrap().iter().flat_map(values).collect()
    };
    let mut edits = under("", kind);
    edits.extend(table["name"].as_array().unwrap().iter().map(|name| ("/metadata/name".to_owned(), name.clone())));
    edits.extend(
        pod_pointer(kind).map(|at| under(at, "pod")).into_iter().flatten().filter(|_| rng.f32() < share_of_pod_edits),
    );
    let second = |rng: &mut Rng| {
        (rng.u8(..3) == 0).then(|| rng.choice(&edits).unwrap().clone()).filter(|(at, _)| at != "/metadata/name")
    };
    edits.iter().map(|first| second(&mut rng).into_iter().chain([first.clone()]).collect()).collect()
}

fn edited(mut object: Value, edits: &[Edit]) -> Value {
    for (pointer, value) in edits {
        let add = serde_json::from_value(json!({"op": "add", "path": pointer, "value": value})).unwrap();
        // An earlier edit may have taken the place away.
        let _ = json_patch::patch(&mut object, &[add]);
    }
    object
}

/// Whether Kubernetes refuses the user's values in the built-in objects that they would go into. Nothing here is
/// rendered by berth.
fn kubernetes_refuses(ns: &Namespace, object: &Value, field_validation: &str) -> bool {
    let (kind, spec) = (object["kind"].as_str().unwrap(), &object["spec"]);
    let environment = &spec["environmentList"][0];
    let mut pod_spec = match kind {
        "Submarine" => pod(json!({"env": spec["server"]["env"]}), json!({})),
        "Instance" => pod(json!({}), json!({"nodeSelector": spec["nodeSelector"]})),
        "Template" => pod(
            json!({"name": environment["name"], "resources": {"limits": {"memory": environment["resources"]["memory"]}}}),
            json!({}),
        ),
        _ => object
            .pointer(pod_pointer(kind).unwrap())
            .filter(|spec| !spec.is_null())
            .cloned()
            .unwrap_or(pod(json!({}), json!({}))),
    };
    if kind == "Viewer" {
        // A Viewer's own name, image and port replace these.
        json_patch::merge(&mut pod_spec["containers"][0], &json!({"name": "viewer", "image": "viewer", "ports": null}));
    }
    if kind == "Notebook" {
        // The StatefulSet controller replaces it.
        pod_spec.as_object_mut().unwrap().remove("hostname");
    }
    let mut metadata = spec["podTemplateSpec"]["metadata"].clone();
    json_patch::merge(&mut metadata, &json!({"labels": {"witness": "yes"}}));
    let workload =
        json!({"selector": {"matchLabels": {"witness": "yes"}}, "template": {"metadata": metadata, "spec": pod_spec}});
    let size = spec["database"].get("storageSize").cloned().unwrap_or(json!("1Gi"));
    let witnesses = [
        ("Deployment", workload),
        ("Pod", pod_spec),
        (
            "PersistentVolumeClaim",
            json!({"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": size}}}),
        ),
    ];
    witnesses.into_iter().any(|(kind, spec)| {
        let mut witness = ns.object(kind, "witness", json!({}));
        witness["spec"] = spec;
        let path = ns.world.api.path(witness["apiVersion"].as_str().unwrap(), kind, &ns.name, "").unwrap();
        let url = format!("{path}?dryRun=All&fieldValidation={field_validation}");
        matches!(ns.world.api.request("POST", &url, "application/json", Some(&witness)).unwrap().code, 400 | 422)
    })
}

/// Whether the manual lists the error's code and field among berth's own rules.
fn is_documented(error: &str) -> bool {
    let (code, field) = error.split_once(": ").unwrap().0.split_once(' ').unwrap();
    let manual = include_str!("../../../docs/admission.md");
    let rules = manual.split("\n## ").find(|section| section.starts_with("Rules of berth's own")).unwrap();
    rules.lines().map(|row| row.split('|').collect::<Vec<_>>()).any(|cells| {
        cells.len() > 2
            && cells[1].contains(&format!("`{code}`"))
            && cells[2].split('`').skip(1).step_by(2).any(|listed| field.contains(listed))
    })
}

/// Warnings that say nothing against the object's starting.
fn is_informative(warning: &str) -> bool {
    ["the viewer is published at", "gets no Service", "this counts only if", "publicly known default key"]
        .iter()
        .any(|text| warning.contains(text))
}

#[derive(Default)]
struct Tally<'a> {
    /// What must start.
    admitted: Vec<(Namespace<'a>, Value)>,
    denied: usize,
    disagreements: Vec<String>,
}

impl<'a> Tally<'a> {
    /// Creates the object, and returns it if it was admitted without a doubt.
    fn judge(&mut self, ns: &Namespace<'a>, object: &Value, edits: &[Edit]) -> Option<Value> {
        let response: Response = ns.world.api.try_create(object).unwrap();
        let (stored, verdict) = (response.body.clone(), Verdict::from(response));
        // A field that resembles no known one only warns, as it does in a Pod from a client that is not strict.
        let has_stray_field =
            verdict.warnings.iter().any(|warning| warning.contains("no such field. Check the spelling"));
        let is_refused = kubernetes_refuses(ns, object, if has_stray_field { "Ignore" } else { "Strict" });
        let is_unreadable =
            |error: &String| ["regex", "[]", "\":{", "core.", "RFC 1"].iter().any(|jargon| error.contains(jargon));
        let problem = match verdict.errors.is_empty() {
            true if is_refused => Some("berth admits what Kubernetes refuses"),
            false if !is_refused && !verdict.errors.iter().all(|error| is_documented(error)) => {
                Some("denied by no documented rule")
            }
            _ => verdict.errors.iter().any(is_unreadable).then_some("not in plain words"),
        };
        self.disagreements.extend(problem.map(|problem| format!("{problem}: {} {verdict:?}", json!(edits))));
        self.denied += usize::from(!verdict.errors.is_empty());
        (problem.is_none()
            && verdict.errors.is_empty()
            && verdict.warnings.iter().all(|warning| is_informative(warning)))
        .then_some(stored)
    }

    fn expect_start(&mut self, ns: &Namespace<'a>, stored: Option<Value>) {
        self.admitted.extend(stored.map(|stored| (Namespace { world: ns.world, name: ns.name.clone() }, stored)));
    }

    fn conclude(self) {
        assert!(self.disagreements.is_empty(), "{}", self.disagreements.join("\n"));
        assert!(
            self.admitted.len() >= 3 && self.denied >= 3,
            "{} admitted and {} denied",
            self.admitted.len(),
            self.denied
        );
        for (ns, object) in &self.admitted {
            let (kind, name) = (object["kind"].as_str().unwrap(), object["metadata"]["name"].as_str().unwrap());
            let is_child = |child: &Value| child["metadata"]["ownerReferences"][0]["uid"] == object["metadata"]["uid"];
            let reported = ns.wait(kind, name, |object| condition(object, "Ready").is_object());
            let what = format!("a pod for each workload of {reported}");
            eventually(&what, || {
                let workloads: Vec<_> =
                    ["Deployment", "StatefulSet"].into_iter().flat_map(|kind| ns.list(kind)).filter(is_child).collect();
                !workloads.is_empty()
                    && workloads.iter().all(|workload| workload["status"]["replicas"].as_i64() > Some(0))
            });
            let status = ns.get(kind, name).unwrap()["status"].to_string();
            assert!(!status.contains("is invalid") && !status.contains("Refused"), "a child was refused: {status}");
        }
    }
}

/// `per_namespace` keeps Viewers below their cap, and Submarines apart.
fn compare(kind: &str, share_of_pod_edits: f32, per_namespace: usize) -> Tally<'static> {
    let mut tally = Tally::default();
    for chunk in cases(kind, share_of_pod_edits).chunks(per_namespace) {
        let ns = world().namespace();
        let base = bases(&ns).into_iter().find(|(of, _)| *of == kind).unwrap().1;
        for (index, edits) in chunk.iter().enumerate() {
            let stored =
                tally.judge(&ns, &edited(ns.object(kind, &format!("case-{index}"), base.clone()), edits), edits);
            tally.expect_start(&ns, stored);
        }
    }
    tally
}

#[test]
fn notebooks_are_judged_as_kubernetes_would() {
    compare("Notebook", 1.0, 200).conclude();
}

#[test]
fn pvcviewers_are_judged_as_kubernetes_would() {
    compare("PVCViewer", 0.3, 200).conclude();
}

#[test]
fn viewers_are_judged_as_kubernetes_would() {
    compare("Viewer", 0.3, 50).conclude();
}

#[test]
fn submarines_are_judged_as_kubernetes_would() {
    compare("Submarine", 0.0, 1).conclude();
}

#[test]
fn instances_and_their_templates_are_judged_as_kubernetes_would() {
    let mut tally = compare("Instance", 0.0, 50);
    let ns = world().namespace();
    let [.., (_, mut base)] = bases(&ns);
    for (index, edits) in cases("Template", 0.0).iter().enumerate() {
        let name = format!("case-{index}");
        if let Some(template) = tally.judge(&ns, &edited(ns.object("Template", &name, template()), edits), edits) {
            base["spec"][TEMPLATE_REF]["name"] = template["metadata"]["name"].clone();
            let stored = tally.judge(&ns, &ns.object("Instance", &name, base.clone()), edits);
            tally.expect_start(&ns, stored);
        }
    }
    tally.conclude();
}
