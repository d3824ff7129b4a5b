//! The Secret from which a virtual machine gets its user, keys and mounts.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::identity;
use super::instance_env::InstanceEnv;
use super::mounts::{MY_DRIVE, Mount};
use super::resolved::Resolved;
use super::tenancy::Tenant;
use crate::framework::child::Child;
use crate::framework::view::Unknown;
use crate::k8s::json::{Json, drop_nulls, equivalent};
use crate::k8s::resource::SECRET;
use crate::k8s::types::Secret;
use crate::k8s::yaml;

/// The SHA-512 crypt of the password that CrownLabs documents in public.
const PASSWORD: &str = "$6$rounds=4096$tBS1sNBpnw6feehB$lS9b7VKH6WMAFOB0SrHCgjD2BKs9CegDe51EiMRWbxQeCVnoGL4u0jNaRsYhvVoBFaRlXZkNsxfFhXvCBaNeQ.";
const PREPARE_MY_DRIVE: &str = "#!/bin/bash\ninstall -d -o 1000 -g 1000 /media/mydrive\n";

/// The cloud-init Secret that one machine reads.
///
/// Upstream gave all machines of an Instance the same Secret, and the last machine supplied its content. So when
/// machines share a Secret, `is_filled_here` is true only for the last of them.
pub struct SecretUse {
    pub name: String,
    pub is_filled_here: bool,
}

/// Returns the name of the Secret that a live machine reads.
fn live_secret_name<'a>(env: &'a InstanceEnv) -> Option<&'a str> {
    let mut names = env.vm_volumes()?.iter().map(|volume| volume.cloud_init_no_cloud.secret_ref.name.as_str());
    names.find(|name| !name.is_empty())
}

pub fn secret_of(env: &InstanceEnv, all: &[InstanceEnv]) -> Option<SecretUse> {
    let needs_one = |env: &InstanceEnv| env.spec.is_machine() && env.spec.guest_mode().is_none();
    if !needs_one(env) {
        return None;
    }
    if let Some(name) = live_secret_name(env) {
        let is_last = all[env.index + 1..].iter().all(|later| live_secret_name(later) != Some(name));
        return Some(SecretUse { name: name.to_owned(), is_filled_here: is_last });
    }
    let base_name = identity::base_name(env.resolved.instance.name());
    let is_first =
        !all[..env.index].iter().any(needs_one) && all.iter().all(|other| live_secret_name(other) != Some(&base_name));
    Some(SecretUse { name: if is_first { base_name } else { env.name.clone() }, is_filled_here: true })
}

pub fn secret(env: &InstanceEnv, name: &str, mounts: &[Mount]) -> Result<Child, Unknown> {
    let labels = identity::labels(env.resolved.instance);
    let config = config(env, &authorized_keys(env.resolved)?, mounts);
    // Keep the stored text if it is equivalent. Upstream writes the same configuration with other formatting.
    let live: Option<Secret> = env.resolved.cx.owned(&env.resolved.instance.metadata, name)?;
    let kept = live.and_then(|mut live| live.data.remove("userdata")).filter(|stored| is_equivalent(stored, &config));
    let userdata = kept.unwrap_or_else(|| BASE64_STANDARD.encode(format!("#cloud-config\n{}", yaml::print(&config))));
    let data = json!({"userdata": userdata, "x-shellscript": BASE64_STANDARD.encode(PREPARE_MY_DRIVE)});
    let manifest = json!({"metadata": {"name": name, "labels": labels}, "type": "Opaque", "data": data});
    Ok(Child::new(&SECRET, manifest).managing(&[&["data", "userdata"]]))
}

/// Whether the stored cloud-config means the same as `config`. The order of the SSH keys and the whitespace around them
/// are ignored.
fn is_equivalent(stored: &str, config: &Value) -> bool {
    let unordered = |mut config: Value| {
        for pointer in ["/ssh_authorized_keys", "/users/0/ssh_authorized_keys"] {
            if let Some(keys) = config.pointer_mut(pointer).and_then(Value::as_array_mut) {
                keys.iter_mut().for_each(|key| *key = key.text().trim().into());
                keys.sort_by(|a, b| a.text().cmp(b.text()));
            }
        }
        config
    };
    let text = BASE64_STANDARD.decode(stored).unwrap_or_default();
    text.starts_with(b"#cloud-config")
        && yaml::parse(&text).is_ok_and(|parsed| equivalent(&unordered(parsed), &unordered(config.clone())))
}

/// Returns the SSH keys of the Tenant, then of the Workspace's other managers sorted by name, then of the bastion.
fn authorized_keys(resolved: &Resolved) -> Result<Vec<String>, Unknown> {
    let mut managers: Vec<Tenant> = resolved.cx.tagged("", resolved.workspace())?;
    managers.retain(|manager| manager.metadata.name != resolved.tenant.metadata.name);
    managers.sort_by_key(|manager| manager.metadata.key());
    let keys = [&resolved.tenant].into_iter().chain(&managers).flat_map(|tenant| &tenant.spec.public_keys);
    Ok(keys.chain(&resolved.kind.master_key).cloned().collect())
}

fn config(env: &InstanceEnv, keys: &[String], mounts: &[Mount]) -> Value {
    let keys = Some(keys).filter(|keys| !keys.is_empty());
    let mounts = mounts.iter().map(|mount| match mount {
        Mount::Claim { name, path, is_read_only } => json!([
            env.virtiofs_tag(name),
            path,
            "virtiofs",
            format!("{},_netdev,user", if *is_read_only { "ro" } else { "rw" }),
            "0",
            "0"
        ]),
        Mount::Nfs { server, path } => json!([
            format!("{server}:{path}"),
            MY_DRIVE,
            "nfs",
            "rw,tcp,hard,intr,rsize=8192,wsize=8192,timeo=14",
            "0",
            "0"
        ]),
    });
    let mut config = json!({
        "users": [{
            "name": "crownlabs",
            "lock_passwd": false,
            "passwd": PASSWORD,
            "sudo": "ALL=(ALL) NOPASSWD:ALL",
            "ssh_authorized_keys": keys,
            "shell": "/bin/bash",
        }],
        "network": {"version": 2, "id0": {"dhcp4": true}},
        "mounts": mounts.collect::<Vec<_>>(),
        "ssh_authorized_keys": keys,
    });
    drop_nulls(&mut config);
    config
}
