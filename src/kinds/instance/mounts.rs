//! What an environment mounts beside its own disk: the Tenant's drive, and shared volumes.

use serde_json::json;

use super::SHARED_VOLUME;
use super::api::SharedVolumeMount;
use super::identity::{self, MANAGED_BY};
use super::resolved::unknown;
use super::site::Site;
use crate::model::child::Child;
use crate::model::condition::Cause;
use crate::model::resource::{CLAIM, SECRET};
use crate::model::view::Lookup;

pub const MY_DRIVE: &str = "/media/mydrive";
pub const INCOMPLETE: &str = "MyDriveIncomplete";
const NFS_SECRET: &str = "mydrive-info";

pub enum Mount {
    Claim {
        name: String,
        path: String,
        is_read_only: bool,
    },
    /// The Tenant's drive as it was in 2023.
    Nfs {
        server: String,
        path: String,
    },
}

impl SharedVolumeMount {
    pub(super) fn namespace<'a>(&'a self, template_namespace: &'a str) -> &'a str {
        if self.shared_volume.namespace.is_empty() { template_namespace } else { &self.shared_volume.namespace }
    }
}

fn tail(name: &str, length: usize) -> String {
    let name = identity::stem(name);
    name[name.ceil_char_boundary(name.len().saturating_sub(length))..].to_owned()
}

/// The result is also a volume's name, which has no dots and no leading dash.
fn mirror_name(parts: &[String]) -> String {
    format!("{}-mirror", parts.join("-")).trim_start_matches('-').to_owned()
}

/// The part of a shared volume's name that its mirror's name has.
pub fn volume_part(volume: &str) -> String {
    tail(volume, 27).trim_start_matches('-').to_owned()
}

pub fn my_drive(site: &Site) -> Result<Option<Mount>, Cause> {
    if !site.environment.mounts_my_drive() {
        return Ok(None);
    }
    let (view, namespace) = (site.of.cx.view, site.of.instance.namespace());
    let name = mirror_name(&[tail(&format!("{}-drive", site.of.spec.tenant.name), 55)]);
    let has_claim = match site.guest_volumes() {
        Some(_) => site.can_mount(&name),
        None => !view.get(&CLAIM, namespace, &name).is_absent(),
    };
    let secret = if has_claim { Lookup::Absent } else { view.get(&SECRET, namespace, NFS_SECRET) };
    Ok(Some(match secret {
        Lookup::Absent if !site.can_mount(&name) => return Ok(None),
        Lookup::Absent => Mount::Claim { name, path: MY_DRIVE.to_owned(), is_read_only: false },
        Lookup::Unknown => return Err(unknown(NFS_SECRET)),
        Lookup::Found(secret) => {
            let value = |key: &str| {
                let value = secret["stringData"][key].as_str().map(str::to_owned).or_else(|| secret.secret_text(key));
                value.ok_or_else(|| Cause::trouble(INCOMPLETE, format!("Secret {NFS_SECRET:?} has no key {key:?}")))
            };
            Mount::Nfs { server: value("server-name")?, path: value("path")? }
        }
    }))
}

/// Each shared volume's mount, with the claim that mirrors it into the Instance's namespace.
pub fn shared(site: &Site) -> Result<Vec<(Mount, Child)>, Cause> {
    let is_manager =
        identity::managed_workspaces(&site.of.tenant).any(|managed| managed == site.of.template.spec.workspace.name);
    let mirror = |mount: &SharedVolumeMount| {
        let (namespace, volume) = (mount.namespace(&site.of.template.namespace), &mount.shared_volume.name);
        match site.of.cx.view.reference(&SHARED_VOLUME, namespace, volume) {
            Lookup::Found(_) => {}
            Lookup::Absent => {
                return Err(Cause::trouble(
                    "SharedVolumeNotFound",
                    format!("SharedVolume {namespace}/{volume} not found"),
                ));
            }
            Lookup::Unknown => return Err(unknown(volume)),
        }
        let name = mirror_name(&[volume_part(volume), tail(site.of.instance.name(), 27)]);
        let claim = json!({
            "metadata": {"name": name, "labels": {MANAGED_BY: "instance", "crownlabs.polito.it/volume-type": "mirror"}},
            "spec": {
                "accessModes": ["ReadWriteMany"],
                "resources": {"requests": {"storage": "1"}},
                "storageClassName": site.settings().mirror_storage_class,
                "dataSourceRef": {"kind": CLAIM.kind, "name": format!("shvol-{volume}"), "namespace": namespace},
            },
        });
        Ok((
            Mount::Claim { name, path: mount.mount_path.clone(), is_read_only: mount.read_only && !is_manager },
            Child::new(&CLAIM, claim),
        ))
    };
    site.environment.shared_volume_mounts.iter().map(mirror).collect()
}
