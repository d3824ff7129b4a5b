//! An Instance that has been restored or applied again: which children are its own, and which paths they serve.
//!
//! An Instance's paths hold its uid, and a container has its path built in. So an Instance that takes back containers
//! keeps their paths, unless another Instance uses those.

use super::identity::{self, INSTANCE_LABEL, MANAGED_BY};
use super::kubevirt::{DATA_VOLUME, MACHINE};
use super::{Instance, container, mounts};
use crate::framework::view::{Context, Unknown};
use crate::k8s::orphan::Orphan;
use crate::k8s::resource::{CLAIM, DEPLOYMENT, Resource, SECRET, SERVICE};
use crate::k8s::workload::Workload;

/// Returns the name of the Instance that labelled the object as its child.
pub fn instance_of(orphan: &Orphan) -> Option<&str> {
    orphan.metadata.label(INSTANCE_LABEL).filter(|_| orphan.metadata.label(MANAGED_BY) == Some("instance"))
}

pub fn recognises(instance: &Instance, resource: &Resource, orphan: &Orphan, cx: Context) -> Result<bool, Unknown> {
    if *resource == DATA_VOLUME && orphan.metadata.label(INSTANCE_LABEL).is_none() {
        return has_lost_a_machine(instance, orphan.name(), cx);
    }
    if *resource != CLAIM {
        return Ok(is_labelled_for(instance, orphan));
    }
    // CDI copies a DataVolume's labels to its claim, and gives the disk up if the claim has another owner.
    let is_a_data_volumes = orphan.metadata.label("app") == Some("containerized-data-importer")
        || cx.exists(&DATA_VOLUME, instance.namespace(), orphan.name())?;
    Ok(!is_a_data_volumes && (is_labelled_for(instance, orphan) || mounts::is_mirror_for(instance, &orphan.metadata)))
}

/// A namespace may be shared, so a child must also name the Instance's own Template and Tenant.
fn is_labelled_for(instance: &Instance, child: &Orphan) -> bool {
    let has_label = |(key, value): (String, String)| child.metadata.label(&key) == Some(&value);
    instance_of(child).is_some()
        && identity::selector(instance).into_iter().all(has_label)
        && child.name().starts_with(&identity::stem(instance.name()))
}

/// Upstream puts no label on a disk, so one is told by its machine, or by what a restore brings before that. berth makes
/// the Service and the Secret before the disk, so those prove something only while they have no owner.
fn has_lost_a_machine(instance: &Instance, name: &str, cx: Context) -> Result<bool, Unknown> {
    for (resource, name) in [(&MACHINE, name), (&SERVICE, name), (&SECRET, &identity::stem(instance.name()))] {
        let Some(witness) = cx.view.get(resource, instance.namespace(), name)? else { continue };
        let witness: Orphan = witness.read();
        if is_labelled_for(instance, &witness) && (*resource == MACHINE || witness.metadata.controller().is_none()) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Returns the uid in a path or URL of an Instance. Nothing else may pass, since a route's path can be a pattern.
pub fn path_id_in(path: &str) -> Option<&str> {
    let is_uid = |id: &&str| id.len() == 36 && id.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f' | b'-'));
    path.split_once("/instance/")?.1.split('/').next().filter(is_uid)
}

/// Returns the tag of the Instances whose paths hold this uid.
pub fn tag(path_id: &str) -> String {
    format!("path/{path_id}")
}

/// Returns the uid that the Instance's paths hold.
pub fn path_id(instance: &Instance, cx: Context) -> Result<String, Unknown> {
    let own = &instance.metadata;
    let deployments = cx.children::<Workload>(&DEPLOYMENT, own)?;
    let built_in = deployments.iter().filter_map(|live| path_id_in(container::base_path_of(live.pod_spec())?));
    let Some(earlier) = built_in.min_by_key(|id| *id == own.uid).filter(|id| *id != own.uid) else {
        return Ok(own.uid.clone());
    };
    let goes_first = |other: Instance| {
        let other = &other.metadata;
        let is_senior = (other.seniority(), &other.namespace) < (own.seniority(), &own.namespace);
        !other.is_terminating() && (other.uid == earlier || is_senior)
    };
    let is_taken = cx.tagged_partial("", &tag(earlier))?.any(goes_first);
    Ok(if is_taken { &own.uid } else { earlier }.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_uid_is_taken_from_a_path() {
        const UID: &str = "0b6c1a52-7d0e-4c57-9a55-3f1d2b7c9e10";
        assert_eq!(path_id_in(&format!("https://labs.example/instance/{UID}/")), Some(UID));
        for other in [".*", &UID.to_uppercase(), &UID.replace('b', ".")] {
            assert_eq!(path_id_in(&format!("/instance/{other}/web")), None);
        }
    }
}
