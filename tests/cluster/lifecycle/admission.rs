//! What kubectl shows of the policy's annotations.

use super::*;
use crate::harness::kubeflow::{assert_has, tensorboard};
use crate::instance;

#[test]
fn a_value_that_will_have_no_effect_or_an_unknown_key_warns() {
    let (ns, elsewhere) = (governed(), Transient(World::shared().namespace()));
    for ns in [&ns, &elsewhere] {
        ns.create("Notebook", "lab", notebook(json!({})));
        ns.create("Viewer", "runs", tensorboard("/logs"));
    }
    instance::launch(&ns, "scratch", json!([instance::web()]));
    limit(&elsewhere, MAX_RUN_TIME, "1h");
    let within = |hours| format!("keep-until={}", Timestamp::now() + jiff::SignedDuration::from_hours(hours));
    for (ns, object, annotation, expected) in [
        (&ns, "notebook/lab", "idle-time=72h", "72h has no effect, because the idle time here is 8h"),
        (&ns, "notebook/lab", "idle-time=2h", ""),
        (&ns, "viewer/runs", "accelerator-idle-time=9h", "the idle time for accelerators here is 8h"),
        (&ns, "notebook/lab", "idletime=2h", r#"so it has no effect. Did you mean "berth.dev/idle-time"?"#),
        (&ns, "instance/scratch", "maxruntime=2h", r#"Did you mean "berth.dev/max-run-time"?"#),
        (&ns, "notebook/lab", "stopped=true", "To stop it, set the annotation kubeflow-resource-stopped"),
        (&ns, "viewer/runs", "stopped=true", ""),
        (&ns, "notebook/lab", "refresh=1", ""),
        (&ns, "notebook/lab", &within(12), ""),
        (&ns, "notebook/lab", &within(-1), "has passed"),
        (&ns, "notebook/lab", &within(200), "it can be kept for at most 168h"),
        (&ns, "instance/scratch", "idle-time=1h", "has no disk"),
        (&elsewhere, "viewer/runs", "idle-time=1h", "idle viewers are not stopped"),
        (&elsewhere, "viewer/runs", "max-run-time=2h", "the maximum run time here is 1h"),
    ] {
        let applied = ns.kubectl(&["annotate", "--overwrite", object, &format!("berth.dev/{annotation}")], "");
        assert!(
            applied.succeeded && applied.stderr.lines().count() == usize::from(!expected.is_empty()),
            "{annotation}: {applied:?}"
        );
        assert_has(&applied.stderr, expected);
    }
    for (annotation, expected) in [("keep-until=tomorrow", "is not a time"), ("max-run-time=8", "is not a duration")] {
        let applied = ns.kubectl(&["annotate", "--overwrite", "viewer/runs", &format!("berth.dev/{annotation}")], "");
        assert!(!applied.succeeded, "{applied:?}");
        assert_has(&applied.stderr, expected);
    }
}

#[test]
fn a_templates_fields_that_delete_warn_and_the_one_that_stops_does_not() {
    let ns = governed();
    instance::offer(&ns, "course", json!([instance::web()]));
    let warnings = |field: &str| {
        let patch = json!({"spec": {"cleanup": {field: "7d"}}}).to_string();
        ns.kubectl(&["patch", "template/course", "--type=merge", "--patch", &patch], "").stderr
    };
    assert_eq!(warnings("stopAfterInactivity"), "");
    assert_has(&warnings("deleteAfterInactivity"), "only CrownLabs' own automation acts on this");
}
