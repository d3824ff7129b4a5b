//! Admission rules for a new or edited Template that read the cluster: its SharedVolumes and the Instances that use it.

use super::admit::has_a_type;
use super::{ENVIRONMENTS, Template, tag};
use crate::framework::field::FieldPath;
use crate::framework::finding::Finding;
use crate::framework::kind::Checks;
use crate::framework::view::{Context, Unknown};
use crate::k8s::meta::ObjectMeta;
use crate::kinds::instance::admit::{IN_USE, REMOVED};
use crate::kinds::instance::api::Environment;
use crate::kinds::instance::resolved::has_2023_children;
use crate::kinds::instance::tenancy::SHARED_VOLUME;
use crate::kinds::instance::{Instance, Settings};
use crate::workspace::pod_checks::references::warn_if_missing;

pub fn validate(settings: &Settings, template: &Template, old: Option<&Template>, cx: Context) -> Checks {
    let mut checks = Checks::default();
    let is_new = |environment: &Environment| old.is_none_or(|old| !old.spec.environment_list.contains(environment));
    for (field, environment) in template.environments().filter(|(_, environment)| is_new(environment)) {
        for (index, mount) in environment.shared_volume_mounts.iter().enumerate() {
            let namespace = mount.namespace(template.namespace());
            // A warning must not tell the author what exists in a namespace that the Template may not use.
            if template.may_use(namespace, settings) {
                let field = field.item("sharedVolumeMounts", index).field("sharedVolume");
                checks.add(warn_if_missing(field, &SHARED_VOLUME, namespace, &mount.shared_volume.name, cx));
            }
        }
    }
    if let Some(old) = old
        && let Some(users) =
            checks.known(cx.tagged_partial::<Instance>("", &tag(template.namespace(), template.name())))
        && let users = users.map(|instance| instance.metadata).collect::<Vec<_>>()
        && !users.is_empty()
    {
        checks.add(old.spec.environment_list.iter().filter_map(|was| stays_compatible(was, template, users.len())));
        checks.attempt(first_stays_first(old, template, &users, cx));
    }
    checks
}

fn stays_compatible(was: &Environment, template: &Template, users: usize) -> Option<Finding> {
    let users = if users == 1 { "an Instance uses".to_owned() } else { format!("{users} Instances use") };
    let Some((field, now)) = template.environments().find(|(_, environment)| environment.name == was.name) else {
        let message = format!("{users} the environment {:?}, which will be stopped with its disk kept", was.name);
        return Some(REMOVED.at(ENVIRONMENTS, message));
    };
    let (member, change) = if has_a_type(&FieldPath::default(), was).is_some() {
        // The old environment could never be created, so no Instance has a workload for it.
        return None;
    } else if now.is_machine() != was.is_machine() {
        ("environmentType", "between virtual machine and container")
    } else if now.persistent != was.persistent {
        ("persistent", "between persistent and not")
    } else {
        return None;
    };
    let finding = IN_USE.at(field.field(member), format!("{users} this environment, so it cannot change {change}"));
    Some(finding.fix("Add one under a new name, or create a new Template"))
}

/// Refuses to move the first environment while an Instance from 2023 uses it. That Instance's children do not name
/// their environment, so they belong to whichever environment is first in the list.
fn first_stays_first(
    old: &Template,
    template: &Template,
    users: &[ObjectMeta],
    cx: Context,
) -> Result<Option<Finding>, Unknown> {
    let Some(first) = old.spec.environment_list.first().map(|environment| &environment.name) else { return Ok(None) };
    let Some((field, _)) = template.environments().skip(1).find(|(_, environment)| environment.name == *first) else {
        return Ok(None);
    };
    for instance in users {
        if has_2023_children(instance, cx)? {
            let message =
                format!("an Instance from 2023 uses {first:?}, and its disk would go to whichever comes first");
            return Ok(Some(IN_USE.at(field, message).fix(format!("Keep {first:?} first in the list"))));
        }
    }
    Ok(None)
}
