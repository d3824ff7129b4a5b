//! When a workload's pod template may change. A template that changes restarts its pod, so one is rendered only when
//! the user caused it or nothing runs. A difference that comes from berth waits, and shows in status.

use serde_json::Value;

use crate::model::child::Child;
use crate::model::json::Json;
use crate::model::object::Object;
use crate::model::record::Record;

fn template(workload: &Value) -> &Value {
    &workload["spec"]["template"]
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Verdict {
    /// The template was replaced by berth's rendering.
    pub is_rendered: bool,
    /// And that restarts running pods.
    pub restarts: bool,
    /// The workload is seen for the first time, and left as it is.
    pub adopts: bool,
    /// berth would render another template, and waits for an occasion.
    pub is_pending: bool,
    /// Why the template was replaced, for `berth plan`.
    pub occasion: &'static str,
}

/// Adds the record to a workload that is about to be created.
pub fn begin(manifest: &mut Value, child: &Child, parent: &Object) {
    Record::of(template(manifest), child, parent).write(manifest);
}

/// Edits `next`, a copy of the live workload, so that its template and record are what they should be.
pub fn advance(next: &mut Value, live: &Object, child: &Child, parent: &Object) -> Verdict {
    let (wanted, held) = (template(&child.manifest), template(live));
    let fresh = Record::of(wanted, child, parent);
    let is_idle = live["spec"]["replicas"] == 0;
    let starts = is_idle && next["spec"]["replicas"] != 0;
    let recorded = Record::read(live);
    let adopts = recorded.is_none();
    let mut record = recorded.unwrap_or_else(|| {
        let mut adopted = Record::of(held, child, parent);
        (adopted.rendered, adopted.adopted) = (fresh.rendered.clone(), Some(live.generation()));
        adopted.observe(held);
        adopted
    });
    // Nobody has edited a first generation, so a difference there is the server's own and has yet to be recorded.
    let is_unedited = live.generation() <= 1;
    if is_unedited {
        record.observe(held);
    }
    let has_drifted = !is_unedited && record.fingerprint(held) != record.expected();
    let is_outdated = record.rendered != fresh.rendered;
    let differs = || Record::of(held, child, parent).rendered != fresh.rendered;
    let is_pending = (is_outdated || (record.adopted.is_some() && record.stored.is_some())) && differs();
    // Removing the refresh annotation asks for nothing.
    let is_refreshed = !fresh.refresh.is_empty() && record.refresh != fresh.refresh;
    let is_free = (starts && is_pending) || (is_idle && is_outdated);
    // Writing the same template again would change nothing, however the server has altered it.
    let is_forced = child.rollout.as_ref().is_some_and(|rollout| rollout.forced) && (is_outdated || is_pending);
    let occasions = [
        (record.inputs != fresh.inputs, "its spec was edited"),
        (is_refreshed, "a refresh was asked for"),
        (is_forced, "its pod cannot start as it is"),
        (has_drifted, "something else changed its pod template"),
        (is_free, "no pod is running"),
    ];

    for key in record.own.iter().filter(|key| !fresh.own.contains(key)) {
        next.unset(&["metadata", "labels", key]);
    }
    let Some((_, occasion)) = occasions.into_iter().find(|(holds, _)| *holds) else {
        (record.refresh, record.own) = (fresh.refresh, fresh.own);
        record.write(next);
        return Verdict { adopts, is_pending, ..Verdict::default() };
    };
    let mut rendered = wanted.clone();
    for (map, ours) in [("labels", &record.labels), ("annotations", &record.annotations)] {
        let others = held["metadata"][map]
            .entries()
            .filter(|(key, _)| !ours.contains(key) && wanted["metadata"][map].get(key).is_none());
        others.for_each(|(key, value)| rendered.set(&["metadata", map, key], value.clone()));
    }
    let restarts = !is_idle
        && (fresh.fingerprint(held) != fresh.rendered || record.fingerprint(&rendered) != record.fingerprint(held));
    next.set(&["spec", "template"], rendered);
    fresh.write(next);
    Verdict { is_rendered: true, restarts, adopts, is_pending: false, occasion }
}

/// The workload with its record brought up to what the server made of the template that berth has just written, if an
/// admission plugin or a default unknown to berth changed it.
pub fn acknowledge(written: &Object) -> Option<Value> {
    let before = Record::read(written)?;
    let mut record = before.clone();
    record.observe(template(written));
    (record != before).then(|| {
        let mut patch = Value::Null;
        record.write(&mut patch);
        patch
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::model::child::{Origin, REFRESH};
    use crate::model::record::RECORD;
    use crate::model::resource::DEPLOYMENT;

    fn child(user_image: &str, setting: &str) -> Child {
        let template = json!({"metadata": {"labels": {"app": "a"}}, "spec": {"containers": [{"image": user_image, "workingDir": setting}]}});
        Child::new(&DEPLOYMENT, json!({"spec": {"replicas": 1, "template": template}}))
            .rolling_with(json!(user_image), Origin::default())
    }

    fn created(child: &Child) -> Object {
        let mut live = child.manifest.clone();
        begin(&mut live, child, &Object::default());
        live.set(&["metadata", "generation"], 2);
        live
    }

    fn step(live: &mut Object, child: &Child, parent: Value) -> Verdict {
        let mut next = live.clone();
        next.set(&["spec", "replicas"], 1);
        let verdict = advance(&mut next, live, child, &Object(parent));
        *live = next;
        verdict
    }

    const PENDING: Verdict =
        Verdict { is_rendered: false, restarts: false, adopts: false, is_pending: true, occasion: "" };

    #[test]
    fn a_changed_setting_waits_for_the_users_edit_or_refresh_or_a_start() {
        let mut live = created(&child("a:1", "/old"));
        assert_eq!(step(&mut live, &child("a:1", "/new"), json!({})), PENDING);
        assert!(step(&mut live.clone(), &child("a:2", "/new"), json!({})).restarts);
        assert!(
            step(&mut live.clone(), &child("a:1", "/new"), json!({"metadata": {"annotations": {REFRESH: "1"}}}))
                .restarts
        );
        live.set(&["spec", "replicas"], 0);
        let verdict = step(&mut live, &child("a:1", "/new"), json!({}));
        assert!(verdict.is_rendered && !verdict.restarts);
    }

    #[test]
    fn another_controllers_template_is_adopted_as_it_is() {
        let mut live = child("a:1", "/theirs").manifest;
        let before = template(&live).clone();
        assert_eq!(step(&mut live, &child("a:1", "/ours"), json!({})), Verdict { adopts: true, ..PENDING });
        let adopted = live.clone();
        assert_eq!(step(&mut live, &child("a:1", "/ours"), json!({})), PENDING);
        assert_eq!((template(&live), &live), (&before, &adopted));
    }

    #[test]
    fn drift_is_repaired_and_a_rollout_restart_is_not_drift() {
        let wanted = child("a:1", "/w");
        let mut live = created(&wanted);
        live.set(&["spec", "template", "metadata", "annotations", "kubectl.kubernetes.io/restartedAt"], "now");
        assert_eq!(step(&mut live, &wanted, json!({})), Verdict::default());
        live.set(&["spec", "template", "spec", "hostname"], "added");
        assert!(step(&mut live, &wanted, json!({})).restarts);
        assert_eq!(template(&live)["spec"], template(&wanted.manifest)["spec"]);
        assert_eq!(template(&live)["metadata"]["annotations"]["kubectl.kubernetes.io/restartedAt"], "now");
    }

    #[test]
    fn what_an_admission_plugin_adds_is_recorded_once() {
        let wanted = child("a:1", "/w");
        let mut live = created(&wanted);
        live.set(&["spec", "template", "spec", "priorityClassName"], "injected");
        let patch = acknowledge(&live).unwrap();
        json_patch::merge(&mut live, &patch);
        assert_eq!((acknowledge(&live), step(&mut live, &wanted, json!({}))), (None, Verdict::default()));
    }

    #[test]
    fn a_stored_record_of_the_first_format_restarts_nothing() {
        let mut live = created(&child("a:1", "/w"));
        assert_eq!(
            live.annotation(RECORD).unwrap(),
            r#"{"v":1,"inputs":"8e81cf6f1bf96a9e","rendered":"42abdab118a9c52d","labels":["app"]}"#
        );
        assert_eq!(step(&mut live, &child("a:1", "/w"), json!({})), Verdict::default());
    }
}
