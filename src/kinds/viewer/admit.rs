//! What a Viewer must be to start.

use super::api::ViewerSpec;
use super::{TENSORBOARD, cap, render};
use crate::model::codes::{INVALID_VALUE, MISSING_FIELD};
use crate::model::finding::{Finding, codes, quote};
use crate::model::names::NameRule;
use crate::model::object::Object;
use crate::model::pod::{image, rules};
use crate::model::view::Context;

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

pub fn validate(viewer: &Object) -> Vec<Finding> {
    let spec = viewer.spec::<ViewerSpec>();
    let mut findings: Vec<_> = NAME.check(viewer).into_iter().collect();
    findings.extend(is_a_tensorboard(&spec.kind));
    if spec.tensorboard_spec.log_dir.is_empty() {
        let finding =
            MISSING_FIELD.at("spec.tensorboardSpec.logDir", "TensorBoard does not start without logs to show");
        findings.push(finding.fix("Give a path in the pod, or a URL such as gs://bucket/runs"));
    }
    findings.extend(image::check("spec.tensorboardSpec.tensorflowImage", &spec.tensorboard_spec.tensorflow_image));
    // The name and the image have been judged in their own fields.
    findings.extend(rules::check("spec.podTemplateSpec.spec", &render::pod_spec(viewer, "berth-viewer-pod", "image")));
    findings
}

fn is_a_tensorboard(kind: &str) -> Option<Finding> {
    let finding = match kind {
        TENSORBOARD => return None,
        "" => MISSING_FIELD.at("spec.type", "the Viewer has no type"),
        other => INVALID_VALUE.at("spec.type", format!("{} is not a type of Viewer", quote(other))),
    };
    Some(finding.fix(format!("Write {TENSORBOARD:?}, the only one there is")))
}

pub fn evicts_nothing(most: u32, viewer: &Object, cx: Context) -> Option<Finding> {
    // Offline, the Viewer in hand is among those listed.
    let is_listed = cx.view.get(&super::VIEWER, viewer.namespace(), viewer.name()).found().is_some();
    let oldest = cap::excess(most as usize - usize::from(!is_listed), viewer.namespace(), cx).into_iter().next()?;
    Some(EVICTS.at(
        "metadata.namespace",
        format!("the namespace keeps at most {most} Viewers, so the oldest, {:?}, will be deleted", oldest.name()),
    ))
}
