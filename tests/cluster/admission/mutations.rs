//! Preflight beside other webhooks, which change a workload or a pod before the API server judges it.

use serde_json::{Value, json};
use xtask::tools::KUBE_APISERVER;

use super::differential::bases;
use super::preflight::{await_refusal, enforce, quota};
use super::{Verdict, notebook, pod, try_create, try_patch, world};
use crate::harness::mutator::Mutator;
use crate::harness::{Namespace, Ruling, eventually};

const WORKLOADS: &[&str] = &["deployments", "statefulsets"];
const ADDED: &str = "the pod may not start, because something else in the cluster, such as a webhook, adds ";

/// Lays `fields` over every container of the namespace's workloads, and leaves its pods alone.
fn give_to_workloads(ns: &Namespace, fields: Value) -> Mutator {
    Mutator::start(ns, WORKLOADS, move |mut workload| {
        for list in ["initContainers", "containers"] {
            let containers = workload["spec"]["template"]["spec"].get_mut(list).and_then(Value::as_array_mut);
            containers.into_iter().flatten().for_each(|container| json_patch::merge(container, &fields));
        }
        workload
    })
}

/// Puts a sidecar before the first container, as a service mesh does, with `fields` laid over it.
fn with_sidecar(mut spec: Value, fields: &Value) -> Value {
    let mut sidecar = json!({"name": "proxy", "image": "proxy:1"});
    json_patch::merge(&mut sidecar, fields);
    let containers = spec["containers"].as_array_mut().unwrap();
    if !containers.iter().any(|container| container["name"] == "proxy") {
        containers.insert(0, sidecar);
    }
    spec
}

fn inject(ns: &Namespace, fields: Value) -> Mutator {
    Mutator::start(ns, &["pods"], move |mut pod| {
        pod["spec"] = with_sidecar(pod["spec"].take(), &fields);
        pod
    })
}

fn patch_pods(ns: &Namespace, patch: Value) -> Mutator {
    Mutator::start(ns, &["pods"], move |mut pod| {
        json_patch::merge(&mut pod, &patch);
        pod
    })
}

fn lab(ns: &Namespace, container: Value, rest: Value) -> Verdict {
    let mut body = notebook(pod(container, rest));
    body["metadata"] = json!({"generateName": "lab-"});
    try_create(ns, "Notebook", "", body)
}

impl Verdict {
    /// Asserts that the object is admitted, with a warning that lays `text` at the door of something else.
    #[track_caller]
    fn assert_added(&self, text: &str) {
        let is_it = |warning: &String| warning.contains(ADDED) && warning.contains(text);
        assert!(self.errors.is_empty() && self.warnings.iter().any(is_it), "no {text:?} in {self:#?}");
    }

    #[track_caller]
    fn assert_only_error(&self, start: &str) {
        assert!(matches!(&self.errors[..], [only] if only.starts_with(start)), "no {start:?} in {self:#?}");
    }
}

#[test]
fn requests_that_a_webhook_gives_to_workloads_satisfy_a_quota() {
    let ns = world().namespace();
    quota(&ns, json!({"requests.cpu": 100, "requests.memory": "100Gi"}));
    await_refusal(&ns, pod(json!({}), json!({})), "must specify");
    let _webhook = give_to_workloads(&ns, json!({"resources": {"requests": {"cpu": "100m", "memory": "64Mi"}}}));
    for (kind, body) in bases(&ns) {
        let verdict = try_create(&ns, kind, &kind.to_lowercase(), body);
        assert!(verdict.errors.is_empty() && !verdict.warnings.concat().contains("Quota"), "{kind}: {verdict:#?}");
    }
    ns.exists("Pod", "notebook-0");
    // An edit is tried while the workload's name is taken.
    for container in [json!({"resources": {"requests": {"cpu": 1, "memory": "1Gi"}}}), json!({})] {
        try_patch(&ns, "Notebook", "notebook", notebook(pod(container, json!({})))).assert_clean();
    }
}

#[test]
fn a_security_context_that_a_webhook_gives_to_workloads_satisfies_pod_security() {
    let ns = world().namespace();
    enforce(&ns, "restricted");
    let context = json!({
        "allowPrivilegeEscalation": false,
        "capabilities": {"drop": ["ALL"]},
        "runAsNonRoot": true,
        "seccompProfile": {"type": "RuntimeDefault"},
    });
    let _webhook = give_to_workloads(&ns, json!({"securityContext": context}));
    for (kind, body) in bases(&ns) {
        assert_eq!(try_create(&ns, kind, &kind.to_lowercase(), body).errors, [""; 0], "{kind}");
    }
    lab(&ns, json!({}), json!({"hostPID": true})).assert_only_error("pod-security spec.template.spec: ");
}

#[test]
fn an_invalid_annotation_that_a_webhook_adds_is_not_blamed_on_the_user() {
    let ns = world().namespace();
    let _webhook = patch_pods(&ns, json!({"metadata": {"annotations": {"example.com/a/b": "c"}}}));
    for (kind, body) in bases(&ns) {
        try_create(&ns, kind, &kind.to_lowercase(), body).assert_added(r#"metadata.annotations: "example.com/a/b""#);
    }
    let template = json!({"metadata": {"annotations": {"my key": "a"}}});
    let viewer = json!({"type": "tensorboard", "tensorboardSpec": {"logDir": "/logs"}, "podTemplateSpec": template});
    try_create(&ns, "Viewer", "own", json!({"spec": viewer}))
        .assert_only_error(r#"pod-refused spec.podTemplateSpec.metadata.annotations: "my key" is not valid"#);
}

#[test]
fn nothing_else_invalid_that_a_webhook_adds_is_blamed_on_the_user() {
    let ns = world().namespace();
    for (sidecar, text) in [
        (json!({"image": null}), "spec.containers[0].image: this is required"),
        (json!({"image": " proxy"}), r#"spec.containers[0].image: " proxy" is not valid"#),
        (json!({"volumeMounts": [{"name": "certs", "mountPath": "/c"}]}), r#""certs" is not defined"#),
        (json!({"resources": {"requests": {"cpu": 2}, "limits": {"cpu": 1}}}), "cpu limit of 1"),
    ] {
        let _webhook = inject(&ns, sidecar);
        lab(&ns, json!({"resources": {"requests": {"cpu": 3}}}), json!({})).assert_added(text);
    }
    for (patch, text) in [
        (json!({"metadata": {"labels": {"team": "a b"}}}), r#"metadata.labels: "a b" is not valid"#),
        (json!({"spec": {"volumes": [{"name": "data"}, {"name": "data"}]}}), r#""data" is used twice"#),
        (json!({"spec": {"priorityClassName": "absent"}}), "PriorityClass with name absent"),
    ] {
        let _webhook = patch_pods(&ns, patch);
        lab(&ns, json!({}), json!({"volumes": [{"name": "data"}]})).assert_added(text);
    }

    // This quota refuses berth's dry run of the template, which must make no difference.
    let _webhook = inject(&ns, json!({"image": null}));
    quota(&ns, json!({"count/podtemplates": 0}));
    let template = ns.object("PodTemplate", "probe", json!({"template": {"spec": pod(json!({}), json!({}))}}));
    eventually("the quota to hold", || Ruling::on_creation(&ns, &template).0.to_string().contains("exceeded quota"));
    lab(&ns, json!({}), json!({})).assert_added("image: this is required");
}

#[test]
fn a_sidecar_that_a_policy_of_the_namespace_refuses_is_not_blamed_on_the_user() {
    let ns = world().namespace();
    enforce(&ns, "baseline");
    let capable = json!({"securityContext": {"capabilities": {"add": ["NET_ADMIN"]}}});
    let _webhook = inject(&ns, capable.clone());
    for (kind, body) in bases(&ns) {
        try_create(&ns, kind, &kind.to_lowercase(), body).assert_added(r#"container "proxy" must not include"#);
    }
    lab(&ns, capable, json!({})).assert_only_error("pod-security spec.template.spec.containers[0].securityContext: ");

    let (ns, memory) = (world().namespace(), |amount| json!({"resources": {"limits": {"memory": amount}}}));
    ns.create("LimitRange", "sizes", json!({"spec": {"limits": [{"type": "Container", "max": {"memory": "1Gi"}}]}}));
    await_refusal(&ns, pod(memory("2Gi"), json!({})), "maximum memory");
    let _webhook = inject(&ns, memory("2Gi"));
    lab(&ns, memory("1Gi"), json!({})).assert_added("the memory limit of 2Gi");

    let ns = world().namespace();
    quota(&ns, json!({"limits.memory": "8Gi"}));
    await_refusal(&ns, pod(json!({}), json!({})), "must specify");
    let _webhook = inject(&ns, json!({}));
    lab(&ns, memory("1Gi"), json!({})).assert_added("limits.memory for container proxy");
    lab(&ns, json!({}), json!({})).assert_only_error("quota-needs-resources spec.template.spec: ");
}

#[test]
fn an_injected_sidecar_shifts_no_index_in_a_message() {
    let ns = world().namespace();
    let _in_pods = inject(&ns, json!({}));
    let slip = json!({"ports": [{"containerPort": 80, "protocol": "tcp"}]});
    let (own, protocol) = ("spec.template.spec.containers[0]", "containers[0].ports[0].protocol: ");
    let claimed = pod(slip.clone(), json!({"volumes": [{"name": "v", "persistentVolumeClaim": {"claimName": "v"}}]}));
    try_create(&ns, "PVCViewer", "files", json!({"spec": {"pvc": "v", "podSpec": claimed}}))
        .assert_only_error(&format!("pod-refused spec.podSpec.{protocol}"));
    lab(&ns, slip.clone(), json!({})).assert_only_error(&format!("pod-refused spec.template.spec.{protocol}"));

    // Kubernetes checks these in a pod and not in a template.
    lab(&ns, json!({"image": " lab"}), json!({})).assert_only_error(&format!("invalid-image {own}.image: "));
    lab(&ns, json!({"ports": [{"containerPort": 80}, {"containerPort": 80}]}), json!({"hostNetwork": true}))
        .assert_only_error(&format!("pod-refused {own}.ports[1].hostPort: "));
    lab(&ns, json!({}), json!({"nodeName": "a", "schedulingGates": [{"name": "wait"}]}))
        .assert_only_error("pod-refused spec.template.spec.nodeName: ");
    ns.create("LimitRange", "sizes", json!({"spec": {"limits": [{"type": "Container", "default": {"cpu": 1}}]}}));
    let greedy = json!({"resources": {"requests": {"cpu": 2}}});
    await_refusal(&ns, pod(greedy.clone(), json!({})), "cpu limit");
    lab(&ns, greedy, json!({})).assert_only_error(&format!("limit-range {own}.resources.requests[cpu]: "));

    let _in_workloads = Mutator::start(&ns, WORKLOADS, |mut workload| {
        let spec = &mut workload["spec"]["template"]["spec"];
        *spec = with_sidecar(spec.take(), &json!({}));
        workload
    });
    lab(&ns, slip, json!({})).assert_only_error(&format!("pod-refused spec.template.spec.{protocol}"));
}

#[test]
fn on_a_recent_kubernetes_what_it_fills_into_a_pod_is_not_taken_for_a_webhooks_work() {
    assert!(
        KUBE_APISERVER.version().unwrap() >= (1, 34),
        "pod-level resources and matchLabelKeys need Kubernetes 1.34"
    );
    let (ns, limits) = (world().namespace(), json!({"resources": {"limits": {"cpu": 1}}}));
    let mut rest = limits.clone();
    rest["initContainers"] =
        json!([{"name": "side", "image": "a", "restartPolicy": "Always", "resources": limits["resources"]}]);
    lab(&ns, limits, rest).assert_only_error("pod-refused spec.template.spec.resources");

    let term = json!({"topologyKey": "a", "labelSelector": {"matchLabels": {"statefulset": "a"}}, "matchLabelKeys": ["statefulset"]});
    let affinity = json!({"podAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}});
    lab(&ns, json!({}), json!({"affinity": affinity})).assert_only_error("pod-refused spec.template.spec.affinity");
}

#[test]
fn an_invalid_pod_is_refused_though_its_dry_run_ends_before_validation() {
    let ns = world().namespace();
    // The first makes a plugin refuse the pod, and the second makes the webhook's call fail.
    for patch in [json!({"spec": {"priorityClassName": "absent"}}), json!({"spec": {"containers": "none"}})] {
        let _webhook = patch_pods(&ns, patch);
        lab(&ns, json!({}), json!({"dnsPolicy": "Cluster"}))
            .assert_only_error("pod-refused spec.template.spec.dnsPolicy: ");
    }
}
