use serde_json::json;

use super::RenderReason::{Drifted, Edited, Forced, Idle, Refreshed};
use super::TemplateVerdict::{Current, Pending};
use super::*;
use crate::framework::child::{Origin, REFRESH, Rollout};
use crate::framework::fake::{FakeCluster, child_of_sample, merged, sample};
use crate::k8s::resource::STATEFUL_SET;

/// Returns a workload whose image comes from the user's spec, and whose working directory comes from berth.
fn child(image: &str, directory: &str) -> Child {
    let template = json!({"metadata": {"labels": {"app": "a"}}, "spec": {"containers": [{"image": image, "workingDir": directory}]}});
    Child::new(&DEPLOYMENT, json!({"spec": {"replicas": 1, "template": template}}))
        .rolling_with(json!(image), Origin::default())
}

fn original() -> Child {
    child("a:1", "/w")
}

fn restarts(reason: RenderReason) -> TemplateVerdict {
    TemplateVerdict::Render { reason, restarts: true }
}

/// One workload in a fake cluster, with a stand-in for the way in which the API server counts generations.
struct Workload {
    resource: &'static Resource,
    cluster: FakeCluster,
    parent: ObjectMeta,
}

impl Workload {
    fn of(resource: &'static Resource, manifest: Object) -> Self {
        let object =
            child_of_sample(resource, "x", merged(manifest.into_json(), json!({"metadata": {"generation": 1}})));
        Self { resource, cluster: FakeCluster::of_samples([object]), parent: sample() }
    }

    fn created(resource: &'static Resource) -> Self {
        let mut manifest = original().manifest;
        add_record(&mut manifest, &original(), &sample());
        Self::of(resource, manifest)
    }

    fn live(&self) -> Object {
        Object::new(self.cluster.get(self.resource, "x").unwrap())
    }

    fn write(&mut self, patch: Value) {
        let before = self.live();
        self.cluster.patch(self.resource, "x", patch);
        let annotations = |object: &Object| object.metadata().annotations;
        if self.live().spec() != before.spec()
            || (*self.resource == DEPLOYMENT && annotations(&self.live()) != annotations(&before))
        {
            self.cluster.patch(self.resource, "x", json!({"metadata": {"generation": before.generation() + 1}}));
        }
    }

    fn edit_template(&mut self, template: Value) {
        self.write(json!({"spec": {"template": template}}));
    }

    /// Changes the pod spec as a new default does, with no edit.
    fn default_on_read(&mut self, pod: Value) {
        self.cluster.patch(self.resource, "x", json!({"spec": {"template": {"spec": pod}}}));
    }

    /// Returns the verdict, and whether the pass wrote.
    fn pass(&mut self, child: &Child) -> (TemplateVerdict, bool) {
        let live = self.live();
        let mut next = self.live();
        next.set(&["spec", "replicas"], 1);
        let update = update_template(&live, child, &self.parent, true);
        let verdict = update.verdict;
        update.apply(self.resource, &live, &mut next);
        let Some(patch) = merge_patch(live.json(), next.json()) else { return (verdict, false) };
        self.write(patch);
        let written = self.live();
        let record = Record::read(self.live().annotation(RECORD)).unwrap();
        assert_eq!(
            (record.generation.unwrap_or(1), record_correction(self.resource, &written)),
            (written.generation(), None)
        );
        (verdict, true)
    }

    fn refresh(&mut self) {
        self.parent.annotations.0.insert(REFRESH.to_owned(), "1".to_owned());
    }
}

fn stop(workload: &mut Workload) {
    workload.write(json!({"spec": {"replicas": 0}}));
}

fn restart_by_kubectl(workload: &mut Workload) {
    workload.edit_template(json!({"metadata": {"annotations": {"kubectl.kubernetes.io/restartedAt": "now"}}}));
}

fn tamper(workload: &mut Workload) {
    workload.edit_template(json!({"spec": {"hostname": "added"}}));
}

/// Makes berth the last to edit the workload, and leaves its generation above 1.
fn stop_and_start(workload: &mut Workload) {
    stop(workload);
    workload.pass(&original());
}

fn known_default(workload: &mut Workload) {
    workload.default_on_read(json!({"enableServiceLinks": true}));
}

fn newer_default(workload: &mut Workload) {
    workload.default_on_read(json!({"fieldOfTheFuture": true}));
}

#[test]
fn a_template_is_rendered_only_for_a_reason_and_then_rests() {
    type History = &'static [fn(&mut Workload)];
    let forced =
        |child| Child { rollout: Some(Rollout { inputs: json!("a:1"), forced: true, identity: &[] }), ..child };
    let cases: [(&str, History, Child, TemplateVerdict); 16] = [
        ("nothing changed", &[], original(), Current),
        ("berth's setting changed", &[], child("a:1", "/new"), Pending),
        ("the user edited", &[], child("a:2", "/w"), restarts(Edited)),
        ("the user asked for a refresh", &[Workload::refresh], child("a:1", "/new"), restarts(Refreshed)),
        (
            "a refresh changes nothing",
            &[Workload::refresh],
            original(),
            TemplateVerdict::Render { reason: Refreshed, restarts: false },
        ),
        ("the kind forces a change", &[], forced(child("a:1", "/new")), restarts(Forced)),
        ("the kind forces the same template", &[], forced(original()), Current),
        ("it starts again", &[stop], child("a:1", "/new"), TemplateVerdict::Render { reason: Idle, restarts: false }),
        ("somebody tampered", &[tamper], original(), restarts(Drifted)),
        ("somebody tampered after berth's edit", &[stop_and_start, tamper], original(), restarts(Drifted)),
        ("kubectl restarted it", &[restart_by_kubectl], original(), Current),
        ("a default appeared", &[known_default], original(), Current),
        ("a default appeared after berth's edit", &[stop_and_start, known_default], original(), Current),
        ("a newer field appeared after another's edit", &[restart_by_kubectl, newer_default], original(), Current),
        ("a newer field hides no tampering", &[newer_default, tamper], original(), restarts(Drifted)),
        (
            "a known field appeared after another's edit",
            &[restart_by_kubectl, known_default],
            original(),
            restarts(Drifted),
        ),
    ];
    for (case, history, child, expected) in cases {
        for resource in [&DEPLOYMENT, &STATEFUL_SET] {
            let mut workload = Workload::created(resource);
            history.iter().for_each(|event| event(&mut workload));
            assert_eq!(workload.pass(&child).0, expected, "{case}");
            assert_eq!(workload.pass(&child), (if expected == Pending { Pending } else { Current }, false), "{case}");
        }
    }
}

#[test]
fn another_controllers_template_is_adopted_as_it_is() {
    let theirs = child("a:1", "/theirs").manifest;
    let mut workload = Workload::of(&DEPLOYMENT, theirs.clone());
    assert_eq!([workload.pass(&original()), workload.pass(&original())], [(Pending, true), (Pending, false)]);
    assert_eq!(workload.live().template(), theirs.template());
}

#[test]
fn a_repair_keeps_the_mark_of_a_rollout_restart() {
    let mut workload = Workload::created(&DEPLOYMENT);
    restart_by_kubectl(&mut workload);
    tamper(&mut workload);
    workload.pass(&original());
    let live = workload.live();
    assert_eq!(live.template()["spec"], original().manifest.template()["spec"]);
    assert_eq!(live.template()["metadata"]["annotations"]["kubectl.kubernetes.io/restartedAt"], "now");
}

#[test]
fn what_an_admission_plugin_adds_is_recorded_once() {
    let mut workload = Workload::created(&DEPLOYMENT);
    workload.default_on_read(json!({"priorityClassName": "injected"}));
    workload.write(record_correction(&DEPLOYMENT, &workload.live()).unwrap());
    restart_by_kubectl(&mut workload);
    assert_eq!(workload.pass(&original()), (Current, false));
}

#[test]
fn a_generation_that_the_server_did_not_reach_is_taken_back() {
    let mut workload = Workload::created(&STATEFUL_SET);
    stop_and_start(&mut workload);
    workload.cluster.patch(&STATEFUL_SET, "x", json!({"metadata": {"generation": 2}}));
    workload.write(record_correction(&STATEFUL_SET, &workload.live()).unwrap());
    tamper(&mut workload);
    assert_eq!(workload.pass(&original()).0, restarts(Drifted));
}

#[test]
fn a_stored_record_of_the_first_format_restarts_nothing() {
    let mut workload = Workload::created(&DEPLOYMENT);
    let first = r#"{"v":1,"inputs":"8e81cf6f1bf96a9e","rendered":"42abdab118a9c52d","labels":["app"]}"#;
    assert_eq!(workload.live().annotation(RECORD), Some(first));
    restart_by_kubectl(&mut workload);
    assert_eq!(workload.pass(&original()), (Current, false));
}

#[test]
fn each_field_is_repaired_once_between_two_of_the_users_edits() {
    let mut workload = Workload::created(&STATEFUL_SET);
    let hostname = json!({"spec": {"hostname": "a"}});
    let subdomain = json!({"spec": {"subdomain": "a"}});
    let mut after = |edit: &Value, child: &Child| {
        workload.edit_template(edit.clone());
        workload.pass(child).0
    };
    assert_eq!(after(&hostname, &original()), restarts(Drifted));
    assert_eq!(after(&hostname, &original()), Current);
    assert_eq!(after(&hostname, &child("a:1", "/upgraded")), Pending);
    assert_eq!(after(&subdomain, &original()), restarts(Drifted));
    assert_eq!(after(&hostname, &child("a:2", "/w")), restarts(Edited));
    assert_eq!(after(&hostname, &child("a:2", "/w")), restarts(Drifted));
}
