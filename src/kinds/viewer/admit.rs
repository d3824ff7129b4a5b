//! The validation rules for a Viewer, and their finding codes.

use super::{TENSORBOARD, VIEWER, Viewer, cap, render};
use crate::framework::codes::{INVALID_VALUE, MISSING_FIELD};
use crate::framework::finding::{Finding, codes, quote};
use crate::framework::view::{Context, Unknown};
use crate::workspace::lifecycle;
use crate::workspace::naming::NameRule;
use crate::workspace::pod_checks::{self, image};

codes! {
    EVICTS = "viewer-evicts", Warns,
        "The namespace is at its cap, so this Viewer's arrival deletes the oldest.",
        "the 51st Viewer of a namespace",
        "Delete Viewers that are no longer needed, or raise `--viewer-max`.";
}

const NAME: NameRule = NameRule {
    limit: 52,
    limit_reason: "the name and \"-deployment\" become a label",
    needs_letter: true,
    forbids_dots: true,
    prefix: "viewer",
};

pub fn validate(viewer: &Viewer) -> Vec<Finding> {
    let tensorboard = &viewer.spec.tensorboard_spec;
    let mut findings = Vec::new();
    findings.extend(NAME.check(&viewer.metadata));
    findings.extend(is_a_tensorboard(&viewer.spec.kind));
    findings.extend(has_logs(&tensorboard.log_dir));
    findings.extend(image::check(["spec", "tensorboardSpec", "tensorflowImage"], &tensorboard.tensorflow_image));
    findings.extend(lifecycle::admit::validate(&viewer.metadata));
    // The Viewer's name and image were checked above. Placeholders stand in for them here, so that no error is reported
    // twice.
    let pod_spec = render::pod_spec(viewer, "berth-viewer-pod", "image");
    findings.extend(pod_checks::check(["spec", "podTemplateSpec", "spec"], &pod_spec));
    findings
}

fn is_a_tensorboard(kind: &str) -> Option<Finding> {
    let finding = match kind {
        TENSORBOARD => return None,
        "" => MISSING_FIELD.at(["spec", "type"], "the Viewer has no type"),
        other => INVALID_VALUE.at(["spec", "type"], format!("{} is not a type of Viewer", quote(other))),
    };
    Some(finding.fix(format!("Write {TENSORBOARD:?}, the only one there is")))
}

fn has_logs(log_dir: &str) -> Option<Finding> {
    if !log_dir.is_empty() {
        return None;
    }
    Some(
        MISSING_FIELD
            .at(["spec", "tensorboardSpec", "logDir"], "TensorBoard does not start without logs to show")
            .fix("Give a path in the pod, or a URL such as gs://bucket/runs"),
    )
}

pub fn evicts_nothing(max_viewers: u32, viewer: &Viewer, cx: Context) -> Result<Option<Finding>, Unknown> {
    let warning = |which: String| {
        let message = format!("the namespace keeps at most {max_viewers} Viewers, so {which} will be deleted");
        EVICTS.at(["metadata", "namespace"], message)
    };
    // Under `berth check` and `berth plan`, the view already contains the Viewer that is being checked. At admission it
    // does not, so one slot is set aside for the new Viewer.
    let is_listed = cx.exists(&VIEWER, viewer.namespace(), viewer.name())?;
    let keep = max_viewers as usize - usize::from(!is_listed);
    if !cx.view.has_creation_times() {
        let is_over = cx.view.count(&VIEWER, viewer.namespace())? > keep;
        return Ok(is_over.then(|| warning("those that are applied first".to_owned())));
    }
    let excess = cap::excess(keep, viewer.namespace(), cx)?;
    Ok(excess.first().map(|oldest| warning(format!("the oldest, {:?},", oldest.name))))
}
