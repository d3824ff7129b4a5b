//! What an environment mounts beside its own disk: the Tenant's drive, and shared volumes.

use serde_json::json;

use super::api::SharedVolumeMount;
use super::identity::{self, MANAGED_BY};
use super::instance_env::InstanceEnv;
use super::tenancy::SHARED_VOLUME;
use super::{Instance, container};
use crate::framework::cause::{Cause, Reason};
use crate::framework::child::Child;
use crate::framework::view::Unknown;
use crate::k8s::json::fingerprint;
use crate::k8s::meta::ObjectMeta;
use crate::k8s::resource::CLAIM;
use crate::k8s::types::Secret;

pub const MY_DRIVE: &str = "/media/mydrive";
pub const INCOMPLETE: Reason = Reason::OfKind("MyDriveIncomplete");
pub const VOLUME_NOT_FOUND: Reason = Reason::OfKind("SharedVolumeNotFound");
const VOLUME_TYPE: &str = "crownlabs.polito.it/volume-type";
const NFS_SECRET: &str = "mydrive-info";
/// The limit on a virtiofs tag. QEMU does not start with a longer tag, and KubeVirt does not check the length.
const MAX_TAG_BYTES: usize = 36;

/// What one environment mounts, and the claims that mirror its shared volumes into the Instance's namespace.
#[derive(Default)]
pub struct Mounts {
    pub mounts: Vec<Mount>,
    pub mirrors: Vec<Child>,
}

/// Storage that an environment mounts beside its own disk.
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
    let name = identity::base_name(name);
    name[name.ceil_char_boundary(name.len().saturating_sub(length))..].to_owned()
}

/// Returns the name of a mirror claim. The result is also used as a volume name, so it has no dots and no leading dash.
fn mirror_name(parts: &[String]) -> String {
    format!("{}-mirror", parts.join("-")).trim_start_matches('-').to_owned()
}

/// Returns the part of a SharedVolume's name that goes into the name of its mirror claim.
pub fn volume_part(volume: &str) -> String {
    tail(volume, 27).trim_start_matches('-').to_owned()
}

/// Returns the virtiofs tag that a new machine gives a claim. The tag is the claim's name, shortened with a hash if it
/// is too long.
pub fn new_virtiofs_tag(claim: &str) -> String {
    if claim.len() <= MAX_TAG_BYTES {
        return claim.to_owned();
    }
    let suffix = format!("-{}", &fingerprint(json!(claim))[..8]);
    let start: String = claim.chars().take(MAX_TAG_BYTES - suffix.len()).collect();
    format!("{}{suffix}", start.trim_end_matches('-'))
}

/// Whether the claim mirrors a SharedVolume for this Instance. A mirror claim holds no data of its own.
pub fn is_mirror_for(instance: &Instance, claim: &ObjectMeta) -> bool {
    claim.label(MANAGED_BY) == Some("instance")
        && claim.label(VOLUME_TYPE) == Some("mirror")
        && claim.name.ends_with(&format!("-{}-mirror", tail(instance.name(), 27)))
}

/// Returns what the environment mounts. The inner error names a missing SharedVolume, or a missing key of the drive's
/// Secret.
pub fn of(env: &InstanceEnv) -> Result<Result<Mounts, Cause>, Unknown> {
    // An existing Deployment normally keeps its mounts, so the drive need not be looked up for it.
    let needs_drive = env.spec.mounts_my_drive()
        && (env.live.is_none() || env.spec.is_machine() || container::serves_another_path(env));
    let drive = if needs_drive { my_drive(env)? } else { Ok(None) };
    let missing = missing_volume(env)?;
    Ok(drive.and_then(|drive| {
        let mut all = Mounts { mounts: drive.into_iter().collect(), mirrors: Vec::new() };
        for (mount, mirror) in env.spec.shared_volume_mounts.iter().map(|mount| shared(env, mount)) {
            if env.can_mount(mirror.name()) {
                all.mounts.push(mount);
            }
            all.mirrors.push(mirror);
        }
        missing.map_or(Ok(all), Err)
    }))
}

/// Returns the mount of the Tenant's drive. The drive is a mirror claim. If that claim is absent and the Secret of 2023
/// exists, the drive is the NFS share that the Secret names.
fn my_drive(env: &InstanceEnv) -> Result<Result<Option<Mount>, Cause>, Unknown> {
    let cx = env.resolved.cx;
    let instance = env.resolved.instance;
    let name = mirror_name(&[tail(&format!("{}-drive", instance.spec.tenant.name), 55)]);
    let has_claim = match env.vm_volumes() {
        Some(_) => env.can_mount(&name),
        None => cx.exists(&CLAIM, instance.namespace(), &name)?,
    };
    if !has_claim && let Some(secret) = cx.get(instance.namespace(), NFS_SECRET)? {
        return Ok(nfs_share(&secret).map(Some));
    }
    Ok(Ok(env.can_mount(&name).then(|| Mount::Claim { name, path: MY_DRIVE.to_owned(), is_read_only: false })))
}

fn nfs_share(secret: &Secret) -> Result<Mount, Cause> {
    let value = |key: &str| {
        secret.text(key).ok_or_else(|| INCOMPLETE.because(format!("Secret {NFS_SECRET:?} has no key {key:?}")))
    };
    Ok(Mount::Nfs { server: value("server-name")?, path: value("path")? })
}

/// Names the first of the environment's SharedVolumes that does not exist.
pub fn missing_volume(env: &InstanceEnv) -> Result<Option<Cause>, Unknown> {
    for mount in &env.spec.shared_volume_mounts {
        let namespace = mount.namespace(&env.resolved.template.namespace);
        let volume = &mount.shared_volume.name;
        if env.resolved.cx.view.reference(&SHARED_VOLUME, namespace, volume)?.is_none() {
            return Ok(Some(VOLUME_NOT_FOUND.because(format!("SharedVolume {namespace}/{volume} not found"))));
        }
    }
    Ok(None)
}

/// Returns a shared volume's mount, with the claim that mirrors it.
fn shared(env: &InstanceEnv, mount: &SharedVolumeMount) -> (Mount, Child) {
    let namespace = mount.namespace(&env.resolved.template.namespace);
    let volume = &mount.shared_volume.name;
    let name = mirror_name(&[volume_part(volume), tail(env.resolved.instance.name(), 27)]);
    let claim = json!({
        "metadata": {"name": name, "labels": {MANAGED_BY: "instance", VOLUME_TYPE: "mirror"}},
        "spec": {
            "accessModes": ["ReadWriteMany"],
            "resources": {"requests": {"storage": "1"}},
            "storageClassName": env.settings().mirror_storage_class,
            "dataSourceRef": {"kind": CLAIM.kind, "name": format!("shvol-{volume}"), "namespace": namespace},
        },
    });
    let is_manager = env.resolved.tenant.managed_workspaces().any(|managed| managed == env.resolved.workspace());
    (
        Mount::Claim { name, path: mount.mount_path.clone(), is_read_only: mount.read_only && !is_manager },
        Child { holds_state: false, ..Child::new(&CLAIM, claim) },
    )
}
