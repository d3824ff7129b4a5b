//! Checks the result of a patch's dry run. An admission webhook or policy may undo the patch. It may also change a
//! workload's pod template on any write to the workload, which restarts the pods.

use serde_json::Value;

use crate::k8s::diff::{changed_fields, template_differences};
use crate::k8s::object::Object;
use crate::k8s::resource::Resource;

/// Why a patch should not be sent. Each variant lists the fields that admission changes.
#[derive(Debug, PartialEq)]
pub enum DryRunProblem {
    Undone(Vec<String>),
    Restarts(Vec<String>),
}

/// Returns the reason to withhold the patch, if there is one. `patched` is the dry run's result for `live` and `patch`.
pub fn find_problem(resource: &Resource, live: &Object, patch: &Value, patched: &Object) -> Option<DryRunProblem> {
    if resource.is_workload() && patch["spec"]["template"].is_null() && live.template() != patched.template() {
        let fields = template_differences(live.template(), patched.template(), "spec.template");
        let fields = if fields.is_empty() { vec!["spec.template".to_owned()] } else { fields };
        return Some(DryRunProblem::Restarts(fields));
    }
    changes_nothing(patch, live.json(), patched.json()).then(|| DryRunProblem::Undone(patched_fields(patch)))
}

/// Returns the fields that a patch changes. The list is never empty: a patch of only berth's bookkeeping annotations
/// gives `metadata.annotations`.
pub fn patched_fields(patch: &Value) -> Vec<String> {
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
        let label = json!({"metadata": {"labels": {"a": "b"}}});
        let kind = json!({"spec": {"type": "b"}});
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
            let patched = Object::new(merged(live.clone(), effect));
            assert_eq!(find_problem(resource, &Object::new(live.clone()), patch, &patched), expected, "{patch}");
        }
    }
}
