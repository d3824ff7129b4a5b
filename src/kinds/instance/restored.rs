//! Decides which orphans a restored or re-applied Instance adopts, and which URL paths they serve.
//!
//! An Instance's paths contain its uid, and a container has its path in its pod spec. So an Instance that adopts
//! containers keeps their old paths, unless another Instance uses those paths.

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
        return is_disk_of_own_machine(instance, orphan.name(), cx);
    }
    if *resource != CLAIM {
        return Ok(is_labelled_for(instance, orphan));
    }
    // Never adopt a DataVolume's claim. CDI copies the DataVolume's labels to the claim, and abandons the disk if the
    // claim has another owner.
    let belongs_to_data_volume = orphan.metadata.label("app") == Some("containerized-data-importer")
        || cx.exists(&DATA_VOLUME, instance.namespace(), orphan.name())?;
    Ok(!belongs_to_data_volume
        && (is_labelled_for(instance, orphan) || mounts::is_mirror_for(instance, &orphan.metadata)))
}

/// Whether the child's labels and name match the Instance. Tenants may share a namespace, so the labels must also name
/// the Instance's own Template and Tenant.
fn is_labelled_for(instance: &Instance, child: &Orphan) -> bool {
    let has_label = |(key, value): (String, String)| child.metadata.label(&key) == Some(&value);
    instance_of(child).is_some()
        && identity::selector(instance).into_iter().all(has_label)
        && child.name().starts_with(&identity::base_name(instance.name()))
}

/// Whether the unlabelled DataVolume `name` is the disk of one of the Instance's machines.
///
/// Upstream puts no labels on a disk. So the disk is identified by its VirtualMachine, or by the Service or the Secret,
/// which a restore creates before the machine. berth itself creates the Service and the Secret before the disk, so
/// those two count as evidence only while they have no owner.
fn is_disk_of_own_machine(instance: &Instance, name: &str, cx: Context) -> Result<bool, Unknown> {
    for (resource, name) in [(&MACHINE, name), (&SERVICE, name), (&SECRET, &identity::base_name(instance.name()))] {
        let Some(evidence) = cx.view.get(resource, instance.namespace(), name)? else { continue };
        let evidence: Orphan = evidence.read();
        if is_labelled_for(instance, &evidence) && (*resource == MACHINE || evidence.metadata.controller().is_none()) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Returns the uid in a path or URL of an Instance. Only a well-formed uid is accepted, because the result goes into a
/// route's path, which can be a regular expression.
pub fn path_id_in(path: &str) -> Option<&str> {
    let is_uid = |id: &&str| id.len() == 36 && id.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f' | b'-'));
    path.split_once("/instance/")?.1.split('/').next().filter(is_uid)
}

/// Returns the index tag of the Instances whose paths contain this uid.
pub fn tag(path_id: &str) -> String {
    format!("path/{path_id}")
}

/// Returns the uid for the Instance's paths.
///
/// Adopted Deployments may serve the uid of an earlier Instance. That uid is kept, unless the earlier Instance still
/// exists or an older Instance uses the same paths. In every other case the result is the Instance's own uid.
pub fn path_id(instance: &Instance, cx: Context) -> Result<String, Unknown> {
    let own = &instance.metadata;
    let deployments = cx.children::<Workload>(&DEPLOYMENT, own)?;
    let built_in = deployments.iter().filter_map(|live| path_id_in(container::base_path_of(live.pod_spec())?));
    let Some(earlier) = built_in.min_by_key(|id| *id == own.uid).filter(|id| *id != own.uid) else {
        return Ok(own.uid.clone());
    };
    let has_priority = |other: Instance| {
        let other = &other.metadata;
        let is_older = (other.creation_order(), &other.namespace) < (own.creation_order(), &own.namespace);
        !other.is_terminating() && (other.uid == earlier || is_older)
    };
    let is_taken = cx.tagged_partial("", &tag(earlier))?.any(has_priority);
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
