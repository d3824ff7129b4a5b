//! The dry runs, against the API server's own admission plugins.

use std::net::TcpListener;

use serde_json::{Value, json};
use xtask::testbed::{BERTH, free_port};

use super::{notebook, pod, try_create, try_patch, without_preflight, world};
use crate::harness::kubeflow::assert_has;
use crate::harness::{Namespace, eventually};

const CONTAINER: &str = "spec.template.spec.containers[0]";

fn resources(resources: Value) -> Value {
    notebook(pod(json!({"resources": resources}), json!({})))
}

/// The API server's plugins read from caches, so a new policy holds only once a dry run of a pod shows it.
pub fn await_refusal(ns: &Namespace, spec: Value, text: &str) {
    let path = format!("/api/v1/namespaces/{}/pods?dryRun=All", ns.name);
    let probe = ns.object("Pod", "probe", json!({"spec": spec}));
    eventually(&format!("a pod to be refused with {text:?}"), || {
        ns.world.api.request("POST", &path, "application/json", Some(&probe)).unwrap().to_string().contains(text)
    });
}

pub fn enforce(ns: &Namespace, level: &str) {
    ns.patch("Namespace", &ns.name, json!({"metadata": {"labels": {"pod-security.kubernetes.io/enforce": level}}}));
    await_refusal(ns, pod(json!({}), json!({"hostPID": true})), "violates PodSecurity");
}

pub fn quota(ns: &Namespace, hard: Value) {
    ns.create("ResourceQuota", "team", json!({"spec": {"hard": hard}}));
    ns.wait("ResourceQuota", "team", |quota| quota["status"]["used"].is_object());
}

fn dry_runs(ns: &Namespace) -> Vec<String> {
    let entries = ns.world.cluster.audit_where(BERTH, |entry| entry.dry_run && entry.namespace == ns.name).unwrap();
    entries.into_iter().filter(|entry| entry.verb == "create").map(|entry| entry.resource).collect()
}

#[test]
fn the_servers_objections_and_ours_come_at_once_and_each_once() {
    let container = json!({
        "imagePulPolicy": "Always",
        "ports": [{"containerPort": 8888, "protocol": "tcp", "name": "a-very-long-port-name"}],
        "resources": {"requests": {"cpu": 2}, "limits": {"cpu": 1}},
        "livenessProbe": {"periodSeconds": 5},
        "volumeMounts": [{"name": "dat", "mountPath": "/a"}, {"name": "data", "mountPath": "/b", "subPath": "../up"}],
    });
    let rest = json!({
        "nodeSelector": {"disk type": "ssd"},
        "tolerations": [{"key": "gpu", "operator": "Exists", "value": "yes"}],
        "volumes": [{"name": "data", "emptyDir": {}, "hostPath": {"path": "/tmp"}}],
    });
    let verdict = try_create(&world().namespace(), "Notebook", "lab", notebook(pod(container, rest)));
    // Only a recent API server names the toleration's value.
    insta::assert_snapshot!(verdict.errors.join("\n").replace("operator: this is", "operator: \"yes\" is"));
}

#[test]
fn a_misspelt_pod_field_is_denied_in_each_kinds_own_path() {
    let ns = world().namespace();
    let volumes = json!({"volumes": [{"name": "v", "persistentVolumeClaim": {"claimName": "data"}}]});
    let spec = pod(json!({"volumeMount": []}), volumes);
    let tensorboard =
        |template| json!({"type": "tensorboard", "tensorboardSpec": {"logDir": "/logs"}, "podTemplateSpec": template});
    for (kind, body, path) in [
        ("Notebook", json!({"template": {"spec": spec}}), "spec.template.spec"),
        ("PVCViewer", json!({"pvc": "data", "podSpec": spec}), "spec.podSpec"),
        ("Viewer", tensorboard(json!({"spec": spec})), "spec.podTemplateSpec.spec"),
    ] {
        assert_eq!(
            try_create(&ns, kind, "lab", json!({"spec": body})).errors,
            [format!(
                r#"unknown-field {path}.containers[0].volumeMount: there is no such field. Did you mean "volumeMounts"?"#
            )]
        );
    }
    assert_eq!(
        try_create(&ns, "Viewer", "lab", json!({"spec": tensorboard(json!({"volumes": []}))})).errors,
        [r#"unknown-field spec.podTemplateSpec.volumes: there is no such field. Does it belong under "spec"?"#]
    );
}

#[test]
fn pod_security_denies_with_what_to_set() {
    let ns = world().namespace();
    enforce(&ns, "restricted");
    let host = json!({"hostNetwork": true, "volumes": [{"name": "root", "hostPath": {"path": "/"}}]});
    insta::assert_snapshot!(try_create(&ns, "Notebook", "lab", notebook(pod(json!({}), host))).errors.join("\n"));

    let context = json!({
        "allowPrivilegeEscalation": false,
        "capabilities": {"drop": ["ALL"]},
        "runAsNonRoot": true,
        "seccompProfile": {"type": "RuntimeDefault"},
    });
    try_create(&ns, "Notebook", "lab", notebook(pod(json!({"securityContext": context}), json!({})))).assert_clean();
    ns.exists("Pod", "lab-0");
}

#[test]
fn a_limit_range_denies_with_the_figure() {
    let ns = world().namespace();
    let range =
        json!({"type": "Container", "max": {"memory": "4Gi"}, "min": {"cpu": "100m"}, "default": {"cpu": "500m"}});
    ns.create("LimitRange", "sizes", json!({"spec": {"limits": [range]}}));
    await_refusal(&ns, pod(json!({"resources": {"limits": {"memory": "8Gi"}}}), json!({})), "maximum memory");
    let errors = |written| try_create(&ns, "Notebook", "lab", resources(written)).errors;
    let said =
        [json!({"limits": {"memory": "8Gi"}, "requests": {"cpu": "10m"}}), json!({"requests": {"cpu": 2}})].map(errors);
    insta::assert_snapshot!(said.concat().join("\n"));
}

#[test]
fn a_full_quota_warns_and_the_pod_that_an_edit_replaces_does_not_count() {
    let ns = world().namespace();
    quota(&ns, json!({"requests.nvidia.com/gpu": 2}));
    let gpus = |count: u32| resources(json!({"limits": {"nvidia.com/gpu": count}}));
    try_create(&ns, "Notebook", "first", gpus(1)).assert_clean();
    // berth has the pod in its cache once its status speaks of it.
    ns.exists("Pod", "first-0");
    ns.patch(
        "Pod",
        "first-0/status",
        json!({"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}}),
    );
    ns.wait("Notebook", "first", |first| first["status"]["readyReplicas"] == 1);
    await_refusal(&ns, gpus(2)["spec"]["template"]["spec"].take(), "used: requests.nvidia.com/gpu=1");

    assert_has(&try_create(&ns, "Notebook", "large", gpus(3)).warnings[0], "That is more than the whole quota");
    let second = try_create(&ns, "Notebook", "second", gpus(2));
    assert_eq!(second.errors, [""; 0]);
    assert_eq!(
        second.warnings,
        [
            r#"spec.template.spec: ResourceQuota "team" has no room for requests.nvidia.com/gpu (requested 2, used 1, limit 2). The pod starts when there is room"#
        ]
    );
    ["large", "second"].iter().for_each(|name| ns.delete("Notebook", name));
    let edited = try_patch(&ns, "Notebook", "first", gpus(2));
    assert!(edited.errors.is_empty() && edited.warnings.iter().all(|it| it.contains("restarts")), "{edited:?}");
}

#[test]
fn a_start_over_a_quota_warns_as_a_creation_does_and_nothing_refuses_a_start() {
    let ns = world().namespace();
    quota(&ns, json!({"limits.memory": "1Gi"}));
    let body = resources(json!({"limits": {"memory": "1.2Gi"}}));
    await_refusal(&ns, body["spec"]["template"]["spec"].clone(), "exceeded quota");
    let at_creation = try_create(&ns, "Notebook", "lab", body).warnings;
    let restart = || {
        let switch = |value: Value| json!({"metadata": {"annotations": {"kubeflow-resource-stopped": value}}});
        try_patch(&ns, "Notebook", "lab", switch("now".into())).assert_clean();
        try_patch(&ns, "Notebook", "lab", switch(Value::Null))
    };
    assert_eq!(restart().warnings, at_creation);
    assert!(at_creation[0].contains("limits.memory (requested 1.2Gi, used 0, limit 1Gi)"), "{at_creation:?}");

    enforce(&ns, "restricted");
    let verdict = restart();
    assert!(verdict.errors.is_empty() && verdict.warnings.concat().contains("Pod Security"), "{verdict:#?}");
}

#[test]
fn a_quota_that_needs_amounts_denies_a_pod_without_them() {
    let ns = world().namespace();
    quota(&ns, json!({"limits.memory": "8Gi", "requests.cpu": 4}));
    await_refusal(&ns, pod(json!({}), json!({})), "must specify");
    assert_eq!(
        try_create(&ns, "Notebook", "lab", resources(json!({}))).errors,
        [
            r#"quota-needs-resources spec.template.spec: ResourceQuota "team" admits only pods that set limits.memory for container lab and requests.cpu for container lab. Set them under the container's resources"#
        ]
    );
}

#[test]
fn missing_references_warn_and_hide_no_error() {
    let ns = world().namespace();
    ns.create("ConfigMap", "present", json!({}));
    let container = json!({
        "env": [{"name": "A", "valueFrom": {"secretKeyRef": {"name": "token", "key": "a"}}}],
        "envFrom": [
            {"configMapRef": {"name": "absent"}},
            {"configMapRef": {"name": "present"}},
            {"secretRef": {"name": "spare", "optional": true}},
        ],
    });
    let rest = json!({"serviceAccountName": "editor", "volumes": [{"name": "v", "persistentVolumeClaim": {"claimName": "home"}}]});
    let verdict = try_create(&ns, "Notebook", "lab", notebook(pod(container, rest)));
    assert_eq!(verdict.errors, [""; 0]);
    insta::assert_snapshot!(verdict.warnings.join("\n").replace(&ns.name, "team"));

    enforce(&ns, "baseline");
    let privileged = pod(json!({"securityContext": {"privileged": true}}), json!({"serviceAccountName": "editor"}));
    let errors = try_create(&ns, "Notebook", "root", notebook(privileged)).errors;
    assert!(errors[0].starts_with(&format!("pod-security {CONTAINER}.securityContext: ")), "{errors:?}");
}

#[test]
fn a_missing_priority_class_warns_and_the_structure_is_still_checked() {
    let body = notebook(pod(json!({}), json!({"priorityClassName": "urgent", "dnsPolicy": "Cluster"})));
    let verdict = try_create(&world().namespace(), "Notebook", "lab", body);
    assert!(
        verdict.errors[0].starts_with(r#"pod-refused spec.template.spec.dnsPolicy: "Cluster" is not one of "#),
        "{verdict:?}"
    );
    assert_eq!(
        verdict.warnings,
        [
            r#"spec.template.spec.priorityClassName: PriorityClass "urgent" does not exist. Nothing starts until it is created"#
        ]
    );
}

#[test]
fn each_changed_template_costs_one_dry_run_and_other_updates_none() {
    let ns = world().namespace();
    try_create(&ns, "Notebook", "lab", resources(json!({}))).assert_clean();
    for metadata in [
        json!({"labels": {"team": "a"}}),
        json!({"annotations": {"kubeflow-resource-stopped": "now"}}),
        // The webhook is called for this one, which changes the route alone.
        json!({"annotations": {"notebooks.kubeflow.org/http-rewrite-uri": "/"}}),
    ] {
        try_patch(&ns, "Notebook", "lab", json!({"metadata": metadata})).assert_clean();
    }
    // The API server calls the webhook again for a patch that collides with berth's write of the status.
    ns.settle();
    try_patch(&ns, "Notebook", "lab", resources(json!({"limits": {"cpu": 1}}))).assert_clean();
    ns.settle();
    assert_eq!(dry_runs(&ns), ["pods", "pods"]);
}

#[test]
fn a_refused_pod_is_tried_again_only_if_a_webhook_changes_its_workload() {
    let ns = world().namespace();
    enforce(&ns, "baseline");
    assert_eq!(try_create(&ns, "Notebook", "lab", notebook(pod(json!({}), json!({"hostPID": true})))).errors.len(), 1);
    eventually("the audit log", || dry_runs(&ns).len() >= 2);
    ns.settle();
    assert_eq!(dry_runs(&ns), ["pods", "statefulsets"]);
}

/// Has the API server call a webhook at this loopback port for the namespace's pods.
fn put_webhook_before_pods(ns: &Namespace, port: u16) {
    let webhook = json!({
        "name": "pods.test.example",
        "clientConfig": {"url": format!("https://127.0.0.1:{port}/")},
        "rules": [{"apiGroups": [""], "apiVersions": ["v1"], "resources": ["pods"], "operations": ["CREATE"]}],
        "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": ns.name}},
        "admissionReviewVersions": ["v1"],
        "sideEffects": "None",
        "timeoutSeconds": 30,
    });
    let configuration = json!({
        "apiVersion": "admissionregistration.k8s.io/v1",
        "kind": "ValidatingWebhookConfiguration",
        "metadata": {"name": ns.name},
        "webhooks": [webhook],
    });
    ns.world.api.create(&configuration).unwrap();
}

#[test]
fn a_failing_or_slow_dry_run_admits_with_a_warning() {
    let (ns, port) = (world().namespace(), free_port().unwrap());
    put_webhook_before_pods(&ns, port);
    await_refusal(&ns, pod(json!({}), json!({})), "failed calling webhook");
    let failing = try_create(&ns, "Notebook", "failing", resources(json!({})));
    assert!(failing.errors.is_empty(), "{failing:?}");
    assert!(
        failing.warnings[0].starts_with("spec: admitted without a full check, because the dry run failed: "),
        "{failing:?}"
    );

    let _never_answers = TcpListener::bind(("127.0.0.1", port)).unwrap();
    let slow = try_create(&ns, "Notebook", "slow", resources(json!({})));
    assert!(slow.errors.is_empty(), "{slow:?}");
    assert_eq!(
        slow.warnings,
        [
            "spec: admitted without a full check, because the API server did not answer the dry run in time. If the pod cannot start, the status will say why"
        ]
    );
}

#[test]
fn a_namespace_with_no_service_account_yet_is_not_passed_in_silence() {
    let ns = world().namespace();
    // Keeps the account controller from making another.
    quota(&ns, json!({"count/serviceaccounts": 0}));
    eventually("the namespace to lose its account", || {
        let _ = ns.world.api.delete("v1", "ServiceAccount", &ns.name, "default");
        try_create(
            &ns,
            "Notebook",
            "",
            json!({"metadata": {"generateName": "lab-"}, "spec": resources(json!({}))["spec"]}),
        )
        .warnings
        .iter()
        .any(|warning| warning.contains("the namespace has no service account to try a pod with"))
    });
}

#[test]
fn with_preflight_off_our_own_rules_still_deny_and_nothing_is_tried() {
    let ns = without_preflight().namespace();
    let only_the_server_knows = pod(json!({"imagePulPolicy": "Always"}), json!({"dnsPolicy": "Cluster"}));
    let verdict = try_create(&ns, "Notebook", "lab", notebook(only_the_server_knows));
    assert_eq!(verdict.errors, [""; 0]);
    assert_eq!(
        verdict.warnings,
        [format!(r#"{CONTAINER}.imagePulPolicy: there is no such field. Did you mean "imagePullPolicy"?"#)]
    );
    let errors = try_create(&ns, "Notebook", "other", resources(json!({"limits": {"memory": "1 Gi"}}))).errors;
    assert_eq!(
        errors,
        [format!(r#"invalid-quantity {CONTAINER}.resources.limits[memory]: "1 Gi" is not a quantity. Write "1Gi""#)]
    );
    ns.settle();
    assert_eq!(dry_runs(&ns), [""; 0]);
}

#[test]
fn a_resource_claim_is_called_missing_only_where_its_api_is_served() {
    let ns = world().namespace();
    let discovery = ns.world.api.request("GET", "/apis/resource.k8s.io/v1", "application/json", None).unwrap();
    let claims = json!({"resourceClaims": [
        {"name": "a", "resourceClaimName": "shared-gpu"},
        {"name": "b", "resourceClaimTemplateName": "one-gpu"},
    ]});
    let object = ns.object("Notebook", "lab", notebook(pod(json!({}), claims)));
    let warnings = ns.world.api.try_create(&object).unwrap().warnings;
    let missing = warnings.iter().filter(|warning| warning.contains("-gpu\" does not exist")).count();
    assert_eq!(missing, if discovery.code == 200 { 2 } else { 0 }, "{warnings:#?}");
}
