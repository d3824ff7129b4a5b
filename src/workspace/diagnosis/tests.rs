use serde_json::{Value, json};

use super::*;
use crate::framework::fake::{FakeCluster, SAMPLE, child_of_sample, manifest, merged, sample};
use crate::framework::info::StopSwitch;
use crate::k8s::read::decode;
use crate::k8s::resource::{CLAIM, POD, SERVICE_ACCOUNT, STATEFUL_SET, WARNING};
use crate::k8s::workload::WorkloadKind;

const SANDBOX: &str = "PodReadyToStartContainers";
const FIRST_STEP: &str = "Starting: the pod is starting: waiting for Kubernetes to create it";
const LISTENING: &str = "Starting: the pod is starting: waiting for container \"lab\" to listen on port 8888";
const MOUNTING: &str = "Starting: the pod is starting: mounting its volumes";

/// Returns the time `seconds` before the fake cluster's current time.
fn ago(seconds: i64) -> String {
    (FakeCluster::of_samples([]).now - jiff::SignedDuration::from_secs(seconds)).to_string()
}

fn pod_spec() -> Value {
    let lab = json!({
        "name": "lab", "image": "lab:1", "resources": {"limits": {"memory": "1Gi"}},
        "readinessProbe": {"tcpSocket": {"port": 8888}},
    });
    let proxy = json!({"name": "proxy", "readinessProbe": {"httpGet": {"port": 80}, "initialDelaySeconds": 30}});
    json!({
        "initContainers": [{"name": "fetch"}, {"name": "mesh", "restartPolicy": "Always"}],
        "containers": [lab, proxy],
        "volumes": [{"name": "v", "persistentVolumeClaim": {"claimName": "data"}}],
    })
}

/// Returns a cluster with a StatefulSet that has no ready pod, and its claim. `others` add to or replace those objects.
fn cluster(others: Vec<Value>) -> FakeCluster {
    FakeCluster::of_samples([set(json!({})), claim("Bound")].into_iter().chain(others))
}

fn claim(phase: &str) -> Value {
    manifest(&CLAIM, "data", json!({"spec": {"accessModes": ["ReadWriteOnce"]}, "status": {"phase": phase}}))
}

fn set(changes: Value) -> Value {
    let template = json!({"metadata": {"labels": {"sample": "a"}}, "spec": pod_spec()});
    let body =
        json!({"metadata": {"generation": 2}, "spec": {"template": template}, "status": {"observedGeneration": 2}});
    child_of_sample(&STATEFUL_SET, "a", merged(body, changes))
}

fn with_pod_spec(changes: Value) -> Value {
    set(json!({"spec": {"template": {"spec": changes}}}))
}

fn set_with_one_replica(status: Value) -> Value {
    let one = json!({"replicas": 1, "updatedReplicas": 1, "readyReplicas": 1, "updateRevision": "r"});
    set(json!({"status": merged(one, status)}))
}

fn pod(status: Value) -> Value {
    let spec = merged(pod_spec(), json!({"nodeName": "n1"}));
    manifest(&POD, "a-0", json!({"metadata": {"labels": {"sample": "a"}}, "spec": spec, "status": status}))
}

fn unscheduled_pod(age: i64, status: Value) -> Value {
    merged(pod(status), json!({"metadata": {"creationTimestamp": ago(age)}, "spec": {"nodeName": null}}))
}

fn deleted(seconds_ago: i64, pod: Value) -> Value {
    merged(pod, json!({"metadata": {"deletionTimestamp": ago(seconds_ago)}}))
}

fn condition(kind: &str, status: &str, reason: &str, message: &str) -> Value {
    json!({"type": kind, "status": status, "reason": reason, "message": message, "lastTransitionTime": ago(0)})
}

fn named(name: &str, status: Value) -> Value {
    merged(json!({"name": name}), status)
}

fn container(status: Value) -> Value {
    pod(json!({"containerStatuses": [named("lab", status)]}))
}

fn waiting(reason: &str) -> Value {
    json!({"state": {"waiting": {"reason": reason}}})
}

fn running(seconds: i64) -> Value {
    json!({"state": {"running": {"startedAt": ago(seconds)}}, "started": true})
}

fn after_exit(state: Value, reason: &str, code: i64) -> Value {
    merged(state, json!({"lastState": {"terminated": {"reason": reason, "exitCode": code, "message": "no such file"}}}))
}

fn event(kind: &str, uid: &str, reason: &str, message: &str) -> Value {
    let body = json!({"involvedObject": {"kind": kind, "uid": uid}, "reason": reason, "message": message});
    manifest(&WARNING, reason, body)
}

fn of_pod(seconds_ago: i64, reason: &str, message: &str) -> Value {
    merged(event("Pod", "pods-a-0", reason, message), json!({"lastTimestamp": ago(seconds_ago)}))
}

fn of_container(name: &str, reason: &str, message: &str) -> Value {
    merged(of_pod(0, reason, message), json!({"involvedObject": {"fieldPath": format!("spec.containers{{{name}}}")}}))
}

fn cause(cluster: &FakeCluster) -> Result<Option<Cause>, Unknown> {
    let workload = cluster.context().workload(WorkloadKind::StatefulSet, &sample(), "a")?;
    not_ready(&SAMPLE, RunState::Running, workload.as_ref(), cluster.context())
}

/// Each expected text is the start of `Reason: message`.
#[track_caller]
fn assert_causes(cases: Vec<(Vec<Value>, &str)>) {
    let mut wrong = Vec::new();
    for (objects, expected) in cases {
        let cause = cause(&cluster(objects)).unwrap();
        let verdict = cause.map_or("ready".to_owned(), |cause| format!("{}: {}", cause.reason.name(), cause.message));
        if !verdict.starts_with(expected) {
            wrong.push(format!("expected {expected}\n     got {verdict}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_pod_that_is_not_created_has_its_cause() {
    let refused = |text: &str| {
        event("StatefulSet", "statefulsets-a", "FailedCreate", &format!("pods \"a-0\" is forbidden: {text}"))
    };
    let on_delete = json!({"spec": {"updateStrategy": {"type": "OnDelete"}}});
    assert_causes(vec![
        (vec![], FIRST_STEP),
        (vec![set_with_one_replica(json!({}))], "ready"),
        (vec![set_with_one_replica(json!({"observedGeneration": 1}))], FIRST_STEP),
        (vec![set(json!({"spec": {"replicas": 0}}))], "Stopped: it is scaled to zero"),
        (
            vec![with_pod_spec(json!({"serviceAccountName": "editor"}))],
            "ServiceAccountNotFound: service account \"editor\"",
        ),
        (
            vec![with_pod_spec(json!({"volumes": [{"persistentVolumeClaim": {"claimName": "gone"}}]}))],
            "ClaimNotFound: claim \"gone\"",
        ),
        (vec![refused("exceeded quota: gpus")], "QuotaExceeded: exceeded quota: gpus"),
        (vec![refused("no root")], "PodRefused: the API server refuses the pod: no root"),
        (vec![refused("no root"), set(json!({"status": {"observedGeneration": 1}}))], FIRST_STEP),
        (vec![refused("no root"), set(json!({"status": {"replicas": 1}}))], FIRST_STEP),
        (
            vec![refused("no root"), deleted(0, pod(json!({})))],
            "Starting: the pod is starting: waiting for the earlier",
        ),
        (vec![refused("error looking up service account team/default")], "PodRefused: "),
        (
            vec![
                refused("error looking up service account team/editor"),
                with_pod_spec(json!({"serviceAccountName": "editor"})),
                manifest(&SERVICE_ACCOUNT, "editor", json!({})),
            ],
            FIRST_STEP,
        ),
        (vec![set_with_one_replica(json!({"replicas": 2}))], FIRST_STEP),
        (vec![set_with_one_replica(json!({"replicas": 0, "updatedReplicas": 0}))], FIRST_STEP),
        (vec![set(on_delete.clone())], FIRST_STEP),
        (vec![set(json!({"spec": {"paused": true}}))], "RolloutHeld: Deployment \"a\" is paused"),
        (
            vec![merged(set_with_one_replica(json!({"updatedReplicas": 0})), on_delete)],
            "RolloutHeld: the updateStrategy",
        ),
    ]);
}

#[test]
fn what_the_workloads_controller_is_refused_is_named() {
    let failing = |updated: i64, condition| {
        set(json!({"status": {"replicas": 1, "updatedReplicas": updated, "conditions": [condition]}}))
    };
    let no_pod = || condition("ReplicaFailure", "True", "FailedCreate", "pods \"a-x\" is forbidden: no root");
    let no_set = condition("Progressing", "False", "ReplicaSetCreateError", "replicasets \"a\" is forbidden: frozen");
    let kept = || "pods \"a-0\" is forbidden: on hold";
    let not_deleted = || event("StatefulSet", "statefulsets-a", "FailedDelete", kept());
    let unpulled = || container(waiting("ErrImagePull"));
    let ready = || pod(json!({"conditions": [condition("Ready", "True", "", "")]}));
    let stuck = "PodStuckTerminating: the earlier pod \"a-0\" cannot be deleted: on hold";
    assert_causes(vec![
        (vec![failing(0, no_pod()), unpulled()], "PodRefused: the API server refuses the pod: no root"),
        (vec![failing(1, no_pod()), unpulled()], "ImagePullFailed: "),
        (vec![failing(0, no_set)], "PodRefused: the API server refuses the pod's ReplicaSet: frozen"),
        (vec![failing(0, condition("Progressing", "False", "ProgressDeadlineExceeded", ""))], FIRST_STEP),
        (vec![failing(0, condition("ReplicaFailure", "True", "FailedDelete", kept())), ready()], stuck),
        (vec![set_with_one_replica(json!({"updatedReplicas": 0})), not_deleted(), ready()], stuck),
        (vec![set_with_one_replica(json!({"readyReplicas": 0})), not_deleted(), ready()], LISTENING),
    ]);
}

#[test]
fn a_pod_without_a_node_has_its_cause() {
    let refused = |reason, message| {
        unscheduled_pod(0, json!({"conditions": [condition("PodScheduled", "False", reason, message)]}))
    };
    let gated = merged(refused("SchedulingGated", ""), json!({"spec": {"schedulingGates": [{"name": "kueue"}]}}));
    let full =
        || refused("Unschedulable", "0/1 nodes are available: 1 Insufficient cpu. preemption: 0/1 nodes are available");
    let unbound = || refused("Unschedulable", "pod has unbound immediate PersistentVolumeClaims");
    let provisioning = event("PersistentVolumeClaim", "persistentvolumeclaims-data", "ProvisioningFailed", "no class");
    let devices = |key: &str| with_pod_spec(json!({"resourceClaims": [{"name": "gpu", key: "one"}]}));
    let from_template = || devices("resourceClaimTemplateName");
    let by_name = || devices("resourceClaimName");
    let no_template = || of_pod(0, "FailedResourceClaimCreation", "template \"one\" not found");
    let new = || unscheduled_pod(0, json!({}));
    let for_long = |mut pod: Value, seconds| {
        pod["status"]["conditions"][0]["lastTransitionTime"] = ago(seconds).into();
        pod
    };
    let tainted = cause(&cluster(vec![refused("Unschedulable", "1 node(s) had a taint.")])).unwrap().unwrap();
    assert_eq!(tainted.message, "no node can take the pod: 1 node(s) had a taint");
    assert_causes(vec![
        (
            vec![new(), with_pod_spec(json!({"volumes": [{"persistentVolumeClaim": {"claimName": "a"}}]}))],
            "ClaimNotFound: ",
        ),
        (vec![gated.clone(), from_template(), no_template()], "Queued: "),
        (vec![refused("SchedulingGated", ""), claim("Pending"), provisioning.clone()], "Queued: "),
        (vec![for_long(unbound(), 60)], "Unschedulable: "),
        (vec![for_long(merged(full(), json!({"status": {"nominatedNodeName": "n2"}})), 600)], "Unschedulable: "),
        (
            vec![from_template(), new(), of_pod(0, "FailedResourceClaimCreation", "exceeded quota")],
            "ResourceClaimNotReady: no claim can be made from ResourceClaimTemplate \"one\": exceeded quota",
        ),
        (vec![new()], FIRST_STEP),
        (vec![unscheduled_pod(600, json!({}))], "Unschedulable: no scheduler has looked at the pod"),
        (vec![gated], "Queued: the pod is held by a scheduling gate (kueue)"),
        (vec![refused("SchedulingGated", "")], "Queued: "),
        (
            vec![full(), claim("Pending")],
            "Unschedulable: no node can take the pod: 0/1 nodes are available: 1 Insufficient cpu; ask for less",
        ),
        (
            vec![merged(full(), json!({"status": {"nominatedNodeName": "n2"}}))],
            "Starting: the pod is starting: waiting for other pods to leave node \"n2\"",
        ),
        (
            vec![unbound(), claim("Pending")],
            "Starting: the pod is starting: waiting for claim \"data\" to get a volume",
        ),
        (vec![unbound()], FIRST_STEP),
        (vec![refused("Unschedulable", "waiting for ephemeral volume controller to create the claim")], FIRST_STEP),
        (
            vec![refused("Unschedulable", "1 Insufficient cpu. still not schedulable, preemption: 0/1")],
            "Unschedulable: no node can take the pod: 1 Insufficient cpu; ask for less",
        ),
        (vec![new(), claim("Pending"), provisioning.clone()], "ClaimNotBound: claim \"data\" has no volume: no class"),
        (vec![new(), provisioning], FIRST_STEP),
        (
            vec![unscheduled_pod(600, json!({})), claim("Pending")],
            "ClaimNotBound: claim \"data\" has no volume; see kubectl",
        ),
        (
            vec![from_template(), new(), no_template()],
            "ResourceClaimNotReady: ResourceClaimTemplate \"one\" does not exist",
        ),
        (vec![from_template(), unscheduled_pod(60, json!({}))], "ResourceClaimNotReady: no claim has been made"),
        (
            vec![
                from_template(),
                unscheduled_pod(0, json!({"resourceClaimStatuses": [{"name": "gpu"}]})),
                no_template(),
            ],
            FIRST_STEP,
        ),
        (vec![by_name(), new()], "Starting: the pod is starting: waiting for ResourceClaim \"one\""),
        (
            vec![by_name(), unscheduled_pod(60, json!({}))],
            "ResourceClaimNotReady: the scheduler is waiting for ResourceClaim \"one\"",
        ),
    ]);
}

#[test]
fn an_error_of_the_node_is_named_until_it_has_passed() {
    let creating = || container(waiting("ContainerCreating"));
    let with = |condition| merged(creating(), json!({"status": {"conditions": [condition]}}));
    let unmounted = |age| of_pod(age, "FailedMount", "no such share");
    let sandbox =
        format!("no sandbox: rpc error: code = Unknown desc = no network for sandbox {:?}: no IP", "0f".repeat(32));
    let long_placed = json!({"type": "PodScheduled", "status": "True", "lastTransitionTime": ago(600)});
    let rebooted = merged(
        container(after_exit(waiting("CrashLoopBackOff"), "Unknown", 255)),
        json!({"status": {"conditions": [condition(SANDBOX, "False", "", "")]}}),
    );
    assert_causes(vec![
        (vec![creating()], MOUNTING),
        (vec![creating(), unmounted(60)], "MountFailed: no such share"),
        (vec![creating(), unmounted(60), of_pod(90, "Pulling", "")], "MountFailed: "),
        (vec![creating(), of_container("fetch", "Pulling", "")], MOUNTING),
        (vec![container(running(5)), unmounted(60)], LISTENING),
        (
            vec![
                merged(container(running(5)), json!({"status": {"conditions": [condition(SANDBOX, "False", "", "")]}})),
                unmounted(60),
            ],
            LISTENING,
        ),
        (vec![creating(), unmounted(300)], MOUNTING),
        (vec![creating(), merged(unmounted(300), json!({"count": 30}))], "MountFailed: "),
        (vec![creating(), of_pod(3000, "FailedAttachVolume", "Multi-Attach error")], "MountFailed: Multi-Attach"),
        (
            vec![creating(), unmounted(60), of_container("lab", "Pulling", "")],
            "Starting: the pod is starting: pulling image \"lab:1\"",
        ),
        (
            vec![with(condition(SANDBOX, "True", "", "")), unmounted(60)],
            "Starting: the pod is starting: pulling its images",
        ),
        (
            vec![creating(), unmounted(60), of_pod(0, "FailedCreatePodSandBox", &sandbox)],
            "SandboxFailed: node \"n1\" cannot set the pod up: no sandbox: no network for sandbox: no IP;",
        ),
        (vec![rebooted, of_pod(0, "NetworkNotReady", "no CNI")], "SandboxFailed: "),
        (
            vec![creating(), of_pod(0, "FailedPrepareDynamicResources", "no driver")],
            "ResourceClaimNotReady: node \"n1\" cannot prepare",
        ),
        (vec![creating(), of_pod(0, "FailedPodSandBoxStatus", "no answer")], "SandboxFailed: "),
        (vec![with(long_placed.clone())], "StartStalled: node \"n1\" has not started the pod"),
        (
            vec![with(long_placed), of_pod(30, "VolumePermissionChangeInProgress", "")],
            "Starting: the pod is starting: giving every file on its volumes to the pod's fsGroup",
        ),
    ]);
}

fn holder(node: &str) -> Value {
    manifest(&POD, "job", json!({"spec": merged(pod_spec(), json!({"nodeName": node}))}))
}

#[test]
fn a_claims_holder_is_named_only_if_it_keeps_the_pod_out() {
    let mode = |mode: &str| merged(claim("Bound"), json!({"spec": {"accessModes": [mode]}}));
    let placed = || pod(json!({}));
    let alone = || mode("ReadWriteOncePod");
    let refused = unscheduled_pod(0, json!({"conditions": [condition("PodScheduled", "False", "Unschedulable", "")]}));
    let held = "ClaimInUse: claim \"data\" is ReadWriteOnce, and pod \"job\" holds it on node \"n2\"";
    assert_causes(vec![
        (vec![placed(), holder("n2")], &format!("{held}; stop that first")),
        (vec![placed(), deleted(0, holder("n2"))], &format!("{held}; that pod is being deleted")),
        (vec![placed(), holder("n1")], MOUNTING),
        (vec![placed(), holder("n2"), mode("ReadWriteMany")], MOUNTING),
        (vec![merged(container(running(5)), json!({"status": {"phase": "Running"}})), holder("n2")], LISTENING),
        (vec![placed(), alone()], MOUNTING),
        (vec![refused, holder("n1"), alone()], "ClaimInUse: claim \"data\" is ReadWriteOncePod"),
        (vec![unscheduled_pod(0, json!({})), holder("n1"), alone()], FIRST_STEP),
    ]);
}

#[test]
fn of_another_controllers_pod_only_the_trouble_with_its_node_is_named() {
    let cut_off = json!({"status": {"conditions": [condition("Ready", "False", "", "")]}});
    for (pod, others, expected) in [
        (merged(container(json!({"ready": true})), cut_off), vec![], Some(Reason::NodeLost)),
        (pod(json!({})), vec![holder("n2")], Some(Reason::ClaimInUse)),
        (pod(json!({})), vec![of_pod(0, "FailedMapVolume", "no device")], Some(Reason::MountFailed)),
        (container(waiting("ErrImagePull")), vec![], None),
    ] {
        let cause = node_problem(&decode(&pod), cluster(others).context()).unwrap();
        assert_eq!(cause.map(|cause| cause.reason), expected);
    }
}

#[test]
fn a_workload_that_is_to_stop_is_stopped_though_its_pod_is_still_ready() {
    let cluster = cluster(Vec::new());
    let workload = decode(&set_with_one_replica(json!({})));
    let cause =
        not_ready(&SAMPLE, RunState::Stopped(StopSwitch::Annotation("off"), None), Some(&workload), cluster.context());
    assert_eq!(cause.unwrap().unwrap().reason, Reason::Stopped);
}

#[test]
fn a_ready_pod_of_the_present_template_counts_before_its_stateful_set_has_counted_it() {
    let uncounted = set_with_one_replica(json!({"readyReplicas": 0}));
    let owner = json!([{"uid": uncounted["metadata"]["uid"], "controller": true}]);
    let ready = merged(
        pod(json!({"conditions": [condition("Ready", "True", "", "")]})),
        json!({"metadata": {"labels": {"controller-revision-hash": "r"}, "ownerReferences": owner}}),
    );
    for (set_changes, pod_metadata, is_ready) in [
        (json!({}), json!({}), true),
        (json!({}), json!({"labels": {"controller-revision-hash": "earlier"}}), false),
        (json!({}), json!({"ownerReferences": null}), false),
        (json!({}), json!({"deletionTimestamp": ago(0)}), false),
        (json!({"metadata": {"generation": 3}}), json!({}), false),
        (json!({"spec": {"replicas": 2}}), json!({}), false),
    ] {
        let case = format!("{set_changes} {pod_metadata}");
        let objects =
            vec![merged(uncounted.clone(), set_changes), merged(ready.clone(), json!({"metadata": pod_metadata}))];
        assert_eq!(cause(&cluster(objects)).unwrap().is_none(), is_ready, "{case}");
    }
}

#[test]
fn a_pull_or_a_hook_that_never_ends_is_trouble_after_half_an_hour() {
    let creating = |age, sandbox: &str, init: Value| {
        let since = |kind: &str, status: &str| json!({"type": kind, "status": status, "lastTransitionTime": ago(age)});
        let conditions = [since("PodScheduled", "True"), since(SANDBOX, sandbox)];
        let status = json!({"conditions": conditions, "initContainerStatuses": init});
        merged(container(waiting("PodInitializing")), json!({"status": status}))
    };
    let fetched = json!({"ready": true, "state": {"terminated": {"exitCode": 0, "finishedAt": ago(5)}}});
    let pulling = || of_container("lab", "Pulling", "");
    let stalled = "StartStalled: node \"n1\" has not started container \"lab\" in half an hour";
    assert_causes(vec![
        (vec![creating(1799, "False", json!([])), pulling()], "Starting: the pod is starting: pulling image"),
        (vec![creating(1800, "False", json!([])), pulling()], stalled),
        (vec![creating(1800, "True", json!([]))], stalled),
        (vec![creating(9000, "True", json!([named("fetch", fetched)]))], "Starting: the pod is starting: pulling its"),
        (
            vec![creating(9000, "True", json!([named("mesh", running(5))]))],
            "Starting: the pod is starting: pulling its",
        ),
    ]);
}

#[test]
fn a_container_that_does_not_stay_up_has_its_cause() {
    let looping = |reason, code| container(after_exit(waiting("CrashLoopBackOff"), reason, code));
    let init = |name, status| {
        pod(
            json!({"initContainerStatuses": [named(name, status)], "containerStatuses": [named("lab", waiting("PodInitializing"))]}),
        )
    };
    let shared_limit = json!({"spec": {"containers": [{"name": "lab"}], "resources": {"limits": {"memory": "3Gi"}}}});
    let liveness = || of_container("lab", "Unhealthy", "Liveness probe failed: 500");
    let killed = || container(json!({"state": {"terminated": {"exitCode": 137, "finishedAt": ago(0)}}}));
    let exited = cause(&cluster(vec![killed()])).unwrap().unwrap();
    assert!(exited.message.ends_with("see kubectl logs -n team a-0 -c lab"), "{exited:?}");
    let succeeded = || json!({"state": {"terminated": {"exitCode": 0}}});
    let recovered = named("proxy", after_exit(merged(running(5), json!({"ready": true})), "Error", 1));
    assert_causes(vec![
        (vec![container(waiting("CreateContainerConfigError"))], "ContainerCannotStart: container \"lab\""),
        (vec![container(waiting("PreStartHookError"))], "ContainerCannotStart: container \"lab\""),
        (vec![looping("StartError", 128)], "ContainerCannotStart: container \"lab\" cannot start: no such file"),
        (
            vec![looping("Error", 137), of_container("lab", "FailedPostStartHook", "hook failed")],
            "ContainerCannotStart: container \"lab\" cannot start: hook failed",
        ),
        (
            vec![looping("Error", 3), liveness()],
            "Crashing: container \"lab\" exited with code 3 and is being restarted; its last line was \"no such file\"; see kubectl logs -n team a-0 -c lab --previous",
        ),
        (
            vec![looping("Error", 137), liveness()],
            "ProbeFailing: container \"lab\" is being restarted: Liveness probe failed: 500",
        ),
        (
            vec![container(json!({"state": {"terminated": {"exitCode": 0}}}))],
            "Crashing: container \"lab\" exited with code 0",
        ),
        (vec![container(after_exit(running(5), "Error", 3))], "Crashing: "),
        (
            vec![
                looping("Error", 137),
                of_container("lab", "Unhealthy", "Liveness probe errored and resulted in unknown"),
            ],
            "Crashing: ",
        ),
        (vec![killed(), liveness()], "ProbeFailing: "),
        (vec![killed(), merged(liveness(), json!({"lastTimestamp": ago(601)}))], "Crashing: "),
        (vec![killed(), of_container("proxy", "Unhealthy", "Liveness probe failed: 500")], "Crashing: "),
        (vec![killed(), of_container("lab", "Unhealthy", "Readiness probe failed: 500")], "Crashing: "),
        (vec![looping("Unknown", 255)], "Crashing: node \"n1\" lost container"),
        (vec![pod(json!({"containerStatuses": [named("lab", running(5)), recovered]}))], LISTENING),
        (vec![init("fetch", succeeded())], "Starting: "),
        (vec![init("mesh", succeeded())], "Crashing: container \"mesh\" exited with code 0"),
        (vec![container(waiting("CrashLoopBackOff"))], "Crashing: container \"lab\" keeps ending"),
        (
            vec![container(json!({"state": {"terminated": {"reason": "Unknown", "exitCode": 255}}}))],
            "Crashing: node \"n1\" lost container \"lab\", as when it restarts",
        ),
        (vec![container(after_exit(waiting("ContainerCreating"), "ContainerStatusUnknown", 137))], MOUNTING),
        (vec![container(after_exit(running(5), "Unknown", 255))], LISTENING),
        (vec![container(after_exit(running(600), "OOMKilled", 137))], "NotListening: "),
        (vec![looping("OOMKilled", 137)], "OOMKilled: container \"lab\" ran out of memory; its limit is 1Gi"),
        (
            vec![merged(looping("OOMKilled", 137), shared_limit)],
            "OOMKilled: container \"lab\" ran out of memory; the pod's limit is 3Gi",
        ),
        (vec![init("fetch", running(600))], "Starting: the pod is starting: init container \"fetch\" is running"),
        (
            vec![init("fetch", after_exit(waiting("CrashLoopBackOff"), "Error", 1))],
            "Crashing: container \"fetch\" exited with code 1",
        ),
        (
            vec![init("mesh", merged(running(5), json!({"started": false})))],
            "Starting: the pod is starting: waiting for container \"mesh\" to pass its startup probe",
        ),
    ]);
}

#[test]
fn a_failed_pull_is_told_in_one_short_line() {
    let wrapped = "failed to pull and unpack image \"docker.io/library/lab:1\": failed to resolve reference";
    for (reason, detail, gist) in [
        (
            "ErrImagePull",
            format!("rpc error: code = NotFound desc = {wrapped}: lab:1: not found"),
            "not found; check its name and tag",
        ),
        (
            "ImagePullBackOff",
            format!("Back-off pulling image \"lab:1\": ErrImagePull: {wrapped}: pull access denied"),
            "access denied; check its name and imagePullSecrets",
        ),
        (
            "ErrImagePull",
            format!("{wrapped}: no match for platform in manifest: not found"),
            "it is not built for the node's architecture",
        ),
        (
            "ErrImagePull",
            format!("{wrapped}: 429 Too Many Requests"),
            "the registry limits pulls; wait, or add an imagePullSecret",
        ),
        ("ErrImagePull", format!("{wrapped}: dial tcp: lookup registry: no such host"), "no such host"),
    ] {
        let pod = container(json!({"state": {"waiting": {"reason": reason, "message": detail}}}));
        let expected = Reason::ImagePullFailed.because(format!("image \"lab:1\" cannot be pulled: {gist}"));
        assert_eq!(cause(&cluster(vec![pod])), Ok(Some(expected)));
    }
    let backing_off = container(json!({"state": {"waiting": {"reason": "ImagePullBackOff", "message": "Back-off"}}}));
    let expected = Reason::ImagePullFailed.because("image \"lab:1\" cannot be pulled");
    assert_eq!(cause(&cluster(vec![backing_off])), Ok(Some(expected.advise("see kubectl describe pod -n team a-0"))));
}

#[test]
fn a_probe_that_fails_is_a_step_at_first_and_then_trouble() {
    let both = |lab, proxy| pod(json!({"containerStatuses": [named("lab", lab), named("proxy", proxy)]}));
    let ready = || merged(running(600), json!({"ready": true}));
    let failure = || of_container("proxy", "Unhealthy", "Readiness probe failed: statuscode: 503");
    let unexplained = "ProbeFailing: container \"proxy\" fails its readiness probe; see";
    let gated = |age| {
        let containers = json!({"type": "ContainersReady", "status": "True", "lastTransitionTime": ago(age)});
        let conditions = [condition("Ready", "False", "ReadinessGatesNotReady", "gate \"lb\" is unset."), containers];
        merged(container(ready()), json!({"status": {"conditions": conditions}}))
    };
    assert_causes(vec![
        (vec![container(running(59))], LISTENING),
        (vec![container(running(60))], "NotListening: container \"lab\" runs, but nothing answers on port 8888"),
        (
            vec![both(ready(), running(89)), failure()],
            "Starting: the pod is starting: waiting for container \"proxy\" to pass its readiness probe (statuscode: 503)",
        ),
        (
            vec![both(running(1), running(90)), failure()],
            "ProbeFailing: container \"proxy\" fails its readiness probe (statuscode: 503); see kubectl logs",
        ),
        (vec![both(ready(), running(90)), of_container("lab", "Unhealthy", "Readiness probe failed: 1")], unexplained),
        (vec![both(ready(), running(90)), of_container("proxy", "Unhealthy", "Liveness probe failed: 1")], unexplained),
        (vec![gated(0)], "Starting: the pod is starting: waiting for a readiness gate: gate \"lb\""),
        (vec![gated(60)], "ReadinessGateFailing: "),
    ]);
}

#[test]
fn a_pod_that_ends_or_will_not_go_has_its_cause() {
    let serving =
        |conditions: Value| merged(container(json!({"ready": true})), json!({"status": {"conditions": conditions}}));
    let ready = || serving(json!([condition("Ready", "True", "", "")]));
    let cut_off = || serving(json!([condition("Ready", "False", "", "")]));
    let disrupted = |reason| deleted(0, serving(json!([condition("DisruptionTarget", "True", reason, "why")])));
    let evicted = || pod(json!({"phase": "Failed", "reason": "Evicted", "message": "low on disk"}));
    let successor = merged(ready(), json!({"metadata": {"name": "a-1", "uid": "later"}}));
    assert_causes(vec![
        (vec![cut_off()], "NodeLost: node \"n1\""),
        (vec![pod(json!({"reason": "NodeLost"}))], "NodeLost: "),
        (vec![merged(cut_off(), json!({"status": {"containerStatuses": null}}))], MOUNTING),
        (vec![merged(cut_off(), json!({"status": {"containerStatuses": [named("lab", running(5))]}}))], LISTENING),
        (vec![serving(json!([condition("Ready", "False", "ContainersNotReady", "")]))], FIRST_STEP),
        (
            vec![deleted(60, unscheduled_pod(0, json!({})))],
            "PodStuckTerminating: the earlier pod \"a-0\" will not go: a finalizer",
        ),
        (vec![deleted(600, cut_off())], "NodeLost: node \"n1\""),
        (vec![evicted()], "PodFailed: the pod failed: Evicted low on disk"),
        (vec![deleted(0, evicted())], "PodFailed: the pod failed: Evicted low on disk"),
        (vec![deleted(0, pod(json!({"phase": "Failed"})))], "Starting: the pod is starting: waiting for the earlier"),
        (vec![evicted(), successor], "Starting: "),
        (vec![disrupted("PreemptionByScheduler")], "Preempted: "),
        (vec![disrupted("EvictionByEvictionAPI")], "Evicted: the pod was evicted on node \"n1\" (why)"),
        (
            vec![deleted(0, ready()), set_with_one_replica(json!({}))],
            "Starting: the pod is starting: waiting for the earlier pod \"a-0\" to stop",
        ),
        (vec![deleted(60, ready())], "PodStuckTerminating: the earlier pod \"a-0\" will not go: check its finalizers"),
        (
            vec![deleted(60, ready()), of_pod(0, "FailedKillPod", "busy")],
            "PodStuckTerminating: the earlier pod \"a-0\" will not go: busy",
        ),
    ]);
}

#[test]
fn a_death_for_want_of_memory_goes_with_its_pod() {
    let killed = || container(after_exit(running(5), "OOMKilled", 137));
    assert!(out_of_memory(&decode(&killed())).is_some());
    assert_eq!(out_of_memory(&decode(&deleted(0, killed()))), None);
}

#[test]
fn a_cause_that_time_alone_ends_says_when() {
    let until = |objects| cause(&cluster(objects)).unwrap().unwrap().until.map(|time| time.to_string());
    assert_eq!(until(vec![container(running(10))]), Some(ago(-50)));
    assert_eq!(until(vec![container(waiting("ContainerCreating")), of_pod(40, "FailedMount", "")]), Some(ago(-200)));
    assert_eq!(until(vec![container(running(60))]), None);
}

#[test]
fn what_cannot_be_read_is_never_taken_for_a_healthy_start() {
    for resource in [&STATEFUL_SET, &POD, &CLAIM, &WARNING] {
        let mut cluster = cluster(Vec::new());
        cluster.refuse(resource);
        assert_eq!(cause(&cluster), Err(Unknown(resource)));
    }
}

#[test]
fn a_strangers_pod_of_the_same_name_and_a_missing_resource_claim_are_named() {
    let tried = set(json!({"status": {"updateRevision": "r"}}));
    let claims = json!({"resourceClaims": [{"name": "gpu", "resourceClaimName": "mine"}]});
    assert_causes(vec![
        (vec![tried.clone(), manifest(&POD, "a-0", json!({}))], "NameTaken: another pod is named \"a-0\""),
        (vec![tried], FIRST_STEP),
        (vec![with_pod_spec(claims), claim("Pending"), unscheduled_pod(90, json!({}))], "ResourceClaimNotReady"),
    ]);
}
