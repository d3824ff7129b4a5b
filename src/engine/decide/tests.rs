use serde_json::{Value, json};

use super::*;
use crate::framework::child::{DeletionPolicy, Origin, RETAINED};
use crate::framework::fake::{FakeCluster, SAMPLE, child_of_sample, manifest, merged, owned_by, sample};
use crate::framework::info::StopSwitch;
use crate::k8s::resource::{CLAIM, DEPLOYMENT, HTTP_ROUTE, INGRESS, RESOURCE_QUOTA, SERVICE};
use crate::workspace::lifecycle::{PowerSwitch, RunState};

const STOPPED: RunState = RunState::Stopped(StopSwitch::Annotation("stopped"), None);

fn act(cluster: &FakeCluster, plan: Plan) -> Actions {
    compare(Owner { kind: &SAMPLE, metadata: &sample() }, plan, &UnwrittenRecords::new(), cluster.context())
}

/// Returns one line for each write or obstacle, in the order in which a pass meets them.
fn lines(cluster: &FakeCluster, plan: Plan) -> Vec<String> {
    let Actions { plan, decisions, unwanted_children, .. } = act(cluster, plan);
    let steps = decisions.into_iter().filter_map(|ChildDecision { child, step, .. }| match step {
        Step::Create(_) => Some(format!("create {}", child.resource.kind)),
        Step::Patch(patch) => Some(format!("{:?} {} {}", patch.purpose, child.resource.kind, patch.body)),
        Step::Keep => None,
        Step::Blocked(cause) => Some(cause.reason.name()),
        Step::Unknown(unknown) => Some(unknown.to_string()),
    });
    let unwanted_children = unwanted_children.iter().map(|(resource, _)| format!("delete {}", resource.kind));
    steps.chain(unwanted_children).chain(plan.unknown().map(|unknown| unknown.to_string())).collect()
}

fn service() -> Child {
    Child::new(&SERVICE, json!({"metadata": {"name": "x"}})).with_managed_field(&["spec", "type"], "ClusterIP")
}

fn deployment(state: RunState, pod: Value) -> Child {
    let child = Child::new(&DEPLOYMENT, json!({"metadata": {"name": "x"}, "spec": {"template": {"spec": pod}}}));
    state.apply(child.rolling_with(pod, Origin::default()), PowerSwitch::replicas(1))
}

/// Returns a cluster in which the child has been created.
fn with(child: Child) -> FakeCluster {
    FakeCluster::of_samples([manifest_to_create(Owner { kind: &SAMPLE, metadata: &sample() }, &child).into_json()])
}

#[test]
fn only_a_child_that_is_ours_is_written_to() {
    let ours = |body| child_of_sample(&SERVICE, "x", body);
    let typed = |kind| json!({"spec": {"type": kind, "sessionAffinity": "ClientIP"}});
    let mut of_a_predecessor = ours(typed("ExternalName"));
    of_a_predecessor["metadata"]["ownerReferences"][0]["uid"] = "earlier".into();
    let cases: [(Option<Value>, &[&str]); 7] = [
        (None, &["create Service"]),
        (Some(ours(typed("ClusterIP"))), &[]),
        (Some(ours(typed("ExternalName"))), &[r#"Update Service {"spec":{"type":"ClusterIP"}}"#]),
        (Some(ours(json!({"metadata": {"deletionTimestamp": "2030-01-01T00:00:00Z"}}))), &["Terminating"]),
        (Some(of_a_predecessor), &["Terminating"]),
        (Some(manifest(&SERVICE, "x", typed("ExternalName"))), &["NameTaken"]),
        (Some(owned_by(SAMPLE.resource, "b", manifest(&SERVICE, "x", typed("ExternalName")))), &["NameTaken"]),
    ];
    for (live, expected) in cases {
        assert_eq!(lines(&FakeCluster::of_samples(live.clone()), Plan::of([service()])), expected, "{live:?}");
    }
}

#[test]
fn a_claim_without_an_owner_is_taken_only_as_its_policy_allows() {
    use DeletionPolicy::{Delete, DeleteOrInherit, DeleteOrShare, Retain};
    let cases = [
        (Delete, Some("Sample"), Ownership::Foreign),
        (Retain, Some("Sample"), Ownership::Ours),
        (DeleteOrInherit, Some("Sample"), Ownership::Ours),
        (DeleteOrInherit, Some("Other"), Ownership::Foreign),
        (Retain, None, Ownership::Foreign),
        (DeleteOrShare, None, Ownership::Tolerated),
    ];
    for (policy, retained_by, expected) in cases {
        let live = Object::new(manifest(&CLAIM, "x", json!({"metadata": {"annotations": {RETAINED: retained_by}}})));
        let ownership = Owner { kind: &SAMPLE, metadata: &sample() }.ownership(policy, &live.metadata());
        assert_eq!(ownership, expected, "{policy:?} {retained_by:?}");
    }
}

#[test]
fn what_cannot_be_read_is_neither_created_nor_taken_for_gone() {
    let mut cluster = with(service());
    cluster.refuse(&SERVICE);
    let mut pruning = Plan::default();
    pruning.unwanted.push((&SERVICE, "x".to_owned()));
    for plan in [Plan::of([service()]), pruning] {
        assert_eq!(lines(&cluster, plan), ["berth cannot read services at present"]);
    }
}

#[test]
fn nothing_is_created_that_may_depend_on_a_part_that_could_not_be_planned() {
    let mut plan = Plan::of([deployment(RunState::Running, json!({}))]);
    plan.attempt(|_| Err(Unknown(&SERVICE)));
    plan.children.push(Child::new(&HTTP_ROUTE, json!({"metadata": {"name": "x"}})));
    assert_eq!(
        lines(&FakeCluster::of_samples([]), plan),
        ["create Deployment", "berth cannot read services at present"]
    );
}

#[test]
fn a_label_is_restored_with_no_edit_that_a_deployment_would_roll_out() {
    let mut child = deployment(RunState::Running, json!({}));
    child.manifest.set(&["metadata", "labels", "a"], "b");
    let mut cluster = with(child.clone());
    cluster.patch(&DEPLOYMENT, "x", json!({"metadata": {"generation": 3, "labels": {"a": null}}}));
    assert_eq!(lines(&cluster, Plan::of([child])), [r#"Update Deployment {"metadata":{"labels":{"a":"b"}}}"#]);
}

#[test]
fn a_child_whose_api_is_missing_waits_for_it() {
    let mut cluster = FakeCluster::of_samples([]);
    cluster.uninstall(&HTTP_ROUTE);
    assert_eq!(
        lines(&cluster, Plan::of([Child::new(&HTTP_ROUTE, json!({"metadata": {"name": "x"}}))])),
        ["ApiNotInstalled"]
    );
}

#[test]
fn a_stop_goes_without_the_edit_that_came_with_it() {
    let cluster = with(deployment(RunState::Running, json!({"hostname": "old"})));
    let plan = Plan::of([deployment(STOPPED, json!({"hostname": "new"}))]);
    assert_eq!(lines(&cluster, plan), [r#"Stop Deployment {"spec":{"replicas":0}}"#]);
}

#[test]
fn an_invalid_parent_can_stop_and_close_a_route_but_gets_nothing_new() {
    let mut cluster = with(deployment(RunState::Running, json!({"hostname": "old"})));
    cluster.put(child_of_sample(&INGRESS, "x", json!({})));
    cluster.put(child_of_sample(&SERVICE, "y", json!({})));
    let plan = |state| {
        let mut plan = Plan::of([service(), deployment(state, json!({"hostname": "new"})).annotated("a", "b")]);
        plan.unwanted = vec![(&INGRESS, "x".to_owned()), (&SERVICE, "y".to_owned())];
        plan
    };
    assert_eq!(lines(&cluster, plan(RunState::Running).frozen(true)), ["delete Ingress"]);
    assert_eq!(lines(&cluster, plan(STOPPED).frozen(false)), [r#"Stop Deployment {"spec":{"replicas":0}}"#]);
}

#[test]
fn a_safeguard_comes_first_and_holds_for_an_invalid_parent() {
    let plan = || {
        let mut plan = Plan::of([service(), Child::existing(&INGRESS, "x").annotated("planned", "1")]);
        plan.unwanted.push((&HTTP_ROUTE, "x".to_owned()));
        plan.safeguards = vec![
            Safeguard::Patch(Box::new(Child::existing(&INGRESS, "x").annotated("login", "1"))),
            Safeguard::Delete(&HTTP_ROUTE, "x".to_owned()),
        ];
        plan
    };
    let labelled = json!({"metadata": {"labels": {crate::framework::child::NOT_BACKED_UP: "true"}}});
    let mut cluster =
        FakeCluster::of_samples([&INGRESS, &HTTP_ROUTE].map(|route| child_of_sample(route, "x", labelled.clone())));
    let login = r#"Safeguard Ingress {"metadata":{"annotations":{"login":"1"}}}"#;
    assert_eq!(lines(&cluster, plan()), [login, "create Service", "delete HTTPRoute"]);
    assert_eq!(lines(&cluster, plan().frozen(false)), [login, "delete HTTPRoute"]);
    cluster.patch(&INGRESS, "x", json!({"metadata": {"annotations": {"login": "1"}}}));
    assert_eq!(lines(&cluster, plan())[1], r#"Update Ingress {"metadata":{"annotations":{"planned":"1"}}}"#);
}

#[test]
fn a_workload_is_touched_when_its_missing_account_appears() {
    let child = || deployment(RunState::Running, json!({"serviceAccountName": "late"}));
    let note = |cluster: &FakeCluster| match act(cluster, Plan::of([child()])).decisions.remove(0).step {
        Step::Create(manifest) => manifest.into_json(),
        Step::Patch(patch) => patch.body,
        other => panic!("{other:?}"),
    };
    let created = note(&FakeCluster::of_samples([]));
    assert_eq!(created["metadata"]["annotations"]["berth.dev/service-account"], "missing");
    let cluster = FakeCluster::of_samples([created, manifest(&SERVICE_ACCOUNT, "late", json!({}))]);
    assert_eq!(note(&cluster)["metadata"]["annotations"]["berth.dev/service-account"], "found");
}

fn with_refused_pod(refusal: &str, replicas: i64) -> FakeCluster {
    let mut cluster = with(deployment(RunState::Running, json!({})));
    let failure = json!({"type": "ReplicaFailure", "status": "True", "message": refusal});
    cluster.patch(&DEPLOYMENT, "x", json!({"status": {"replicas": replicas, "conditions": [failure]}}));
    cluster
}

#[test]
fn a_refused_workload_is_touched_once_when_its_quota_has_room() {
    let refusal = "exceeded quota: team, requested: cpu=500m,pods=1, used: cpu=1,pods=1, limited: cpu=1,pods=1";
    let plan = || Plan::of([deployment(RunState::Running, json!({}))]);
    for (hard, is_touched) in [
        (Some(json!({"cpu": "1", "pods": "1"})), false),
        (Some(json!({"cpu": "1400m", "pods": "2"})), false),
        (Some(json!({"cpu": "1500m", "pods": "2"})), true),
        (Some(json!({})), true),
        (None, true),
    ] {
        let mut cluster = with_refused_pod(refusal, 0);
        if let Some(hard) = &hard {
            let status = json!({"hard": hard, "used": {"cpu": "1", "pods": "1"}});
            cluster.put(manifest(&RESOURCE_QUOTA, "team", json!({"status": status})));
        }
        let step = act(&cluster, plan()).decisions.remove(0).step;
        assert_eq!(matches!(step, Step::Patch(_)), is_touched, "{hard:?}");
        if let Step::Patch(patch) = step {
            assert!(!patch.has_template());
            cluster.patch(&DEPLOYMENT, "x", patch.body);
            assert_eq!(lines(&cluster, plan()), [""; 0]);
        }
    }
}

#[test]
fn a_refused_pod_is_tried_unless_a_watch_will_tell_when_it_can_come() {
    let over = |quota| format!("exceeded quota: {quota}, requested: pods=1, used: pods=1, limited: pods=1");
    let full = manifest(&RESOURCE_QUOTA, "full", json!({"status": {"hard": {"pods": "1"}, "used": {"pods": "1"}}}));
    for (refusal, state, pod, is_tried) in [
        ("no root".to_owned(), RunState::Running, json!({}), true),
        ("no root".to_owned(), STOPPED, json!({}), false),
        ("no account".to_owned(), RunState::Running, json!({"serviceAccountName": "late"}), false),
        (over("full"), RunState::Running, json!({}), false),
        (over("gone"), RunState::Running, json!({}), true),
    ] {
        let mut cluster = with(deployment(RunState::Running, pod.clone()));
        let failure = json!({"type": "ReplicaFailure", "status": "True", "message": refusal});
        cluster.patch(&DEPLOYMENT, "x", json!({"status": {"conditions": [failure]}}));
        cluster.put(full.clone());
        let pod_retry = act(&cluster, Plan::of([deployment(state, pod)])).decisions.remove(0).pod_retry;
        assert_eq!(pod_retry.is_some(), is_tried, "{refusal}");
    }
}

#[test]
fn a_pending_label_is_named_while_a_pod_runs_and_applied_when_the_pod_is_refused() {
    let decide = |cluster: &FakeCluster| {
        let mut child = deployment(RunState::Running, json!({}));
        let labels = json!({"spec": {"template": {"metadata": {"labels": {"team": "a"}}}}});
        child.manifest = Object::new(merged(child.manifest.into_json(), labels));
        let ChildDecision { step, pending, .. } = act(cluster, Plan::of([child])).decisions.remove(0);
        (matches!(step, Step::Patch(patch) if patch.has_template()), pending)
    };
    let waits = (false, vec!["metadata.labels".to_owned()]);
    assert_eq!(decide(&with(deployment(RunState::Running, json!({})))), waits);
    assert_eq!(decide(&with_refused_pod("it needs a team", 1)), waits);
    assert_eq!(decide(&with_refused_pod("it needs a team", 0)), (true, Vec::new()));
}
