//! Judging a patch by its dry run. An admission webhook or policy may undo it, or may change the pod template of any
//! workload that is written to, and so restart its pods.

use serde_json::Value;

use crate::k8s::diff::{changed_fields, template_differences};
use crate::k8s::object::Object;
use crate::k8s::resource::Resource;

/// Why a patch is better not made, with the fields that admission changes.
#[derive(Debug, PartialEq)]
pub enum DryRunProblem {
    Undone(Vec<String>),
    Restarts(Vec<String>),
}

/// `dry_run_result` is what the API server would make of `live` with the patch.
pub fn problem(resource: &Resource, live: &Object, patch: &Value, dry_run_result: &Object) -> Option<DryRunProblem> {
    if resource.is_workload() && patch["spec"]["template"].is_null() && live.template() != dry_run_result.template() {
        let fields = template_differences(live.template(), dry_run_result.template(), "spec.template");
        return Some(DryRunProblem::Restarts(if fields.is_empty() {
            vec!["spec.template".to_owned()]
        } else {
            fields
        }));
    }
    changes_nothing(patch, live.json(), dry_run_result.json()).then(|| DryRunProblem::Undone(named_fields(patch)))
}

/// Names a patch's fields, also if it has only berth's own bookkeeping.
pub fn named_fields(patch: &Value) -> Vec<String> {
    let fields = changed_fields(patch);
    if fields.is_empty() { vec!["metadata.annotations".to_owned()] } else { fields }
}

fn changes_nothing(patch: &Value, before: &Value, after: &Value) -> bool {
    match patch {
        Value::Object(members) => members.iter().all(|(key, part)| changes_nothing(part, &before[key], &after[key])),
        _ => before == after,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::framework::fake::merged;
    use crate::k8s::resource::{DEPLOYMENT, SERVICE};

    #[test]
    fn a_patch_is_withheld_if_it_is_undone_or_would_restart_pods_unasked() {
        let live = json!({"spec": {"type": "a", "template": {"spec": {"hostname": "a"}}}});
        let (label, kind) = (json!({"metadata": {"labels": {"a": "b"}}}), json!({"spec": {"type": "b"}}));
        let stamp = json!({"metadata": {"annotations": {"at": "noon"}}});
        let host = json!({"spec": {"template": {"spec": {"hostname": "b"}}}});
        let restarts = DryRunProblem::Restarts(vec!["spec.template.spec.hostname".to_owned()]);
        let cases = [
            (&SERVICE, &kind, merged(kind.clone(), stamp.clone()), None),
            (&SERVICE, &kind, stamp, Some(DryRunProblem::Undone(vec!["spec.type".to_owned()]))),
            (&DEPLOYMENT, &label, label.clone(), None),
            (&DEPLOYMENT, &label, merged(label.clone(), host.clone()), Some(restarts)),
            (&DEPLOYMENT, &host, host.clone(), None),
        ];
        for (resource, patch, effect, expected) in cases {
            let dry_run_result = Object::new(merged(live.clone(), effect));
            assert_eq!(problem(resource, &Object::new(live.clone()), patch, &dry_run_result), expected, "{patch}");
        }
    }
}
