//! The Secret from which a virtual machine gets its user, keys and mounts.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::TENANT;
use super::identity::{self, MANAGED_BY};
use super::mounts::{MY_DRIVE, Mount};
use super::site::Site;
use crate::model::child::Child;
use crate::model::json::{Json, drop_nulls, equivalent};
use crate::model::object::Object;
use crate::model::resource::SECRET;
use crate::model::yaml;

/// The SHA-512 crypt of the password that CrownLabs documents in public.
const PASSWORD: &str = "$6$rounds=4096$tBS1sNBpnw6feehB$lS9b7VKH6WMAFOB0SrHCgjD2BKs9CegDe51EiMRWbxQeCVnoGL4u0jNaRsYhvVoBFaRlXZkNsxfFhXvCBaNeQ.";
const PREPARE_MY_DRIVE: &str = "#!/bin/bash\ninstall -d -o 1000 -g 1000 /media/mydrive\n";

/// The Secret that a live machine reads.
fn in_use<'a>(site: &'a Site) -> Option<&'a str> {
    site.guest_volumes()?.items().iter().find_map(|volume| volume["cloudInitNoCloud"]["secretRef"]["name"].as_str())
}

/// The name of the site's Secret, and whether it is this site that fills it. Upstream gave all machines the same one,
/// and the last won.
pub fn secret_of(site: &Site, all: &[Site]) -> Option<(String, bool)> {
    let needs_one = |site: &&Site| site.environment.is_machine() && site.environment.guest_mode().is_none();
    Some(site).filter(needs_one)?;
    if let Some(name) = in_use(site) {
        return Some((name.to_owned(), all[site.index + 1..].iter().all(|later| in_use(later) != Some(name))));
    }
    let stem = identity::stem(site.of.instance.name());
    let is_first = all.iter().find(needs_one).is_some_and(|first| first.index == site.index)
        && all.iter().all(|other| in_use(other) != Some(&stem));
    Some((if is_first { stem } else { site.name.clone() }, true))
}

pub fn secret(site: &Site, name: &str, mounts: &[Mount]) -> Child {
    let mut labels = identity::selector(site.of.instance, site.of.spec);
    labels.set(&[MANAGED_BY], "instance");
    let keys = authorized_keys(site);
    let config = config(keys.as_deref().unwrap_or_default(), mounts);
    // Text that says the same, as upstream's does in another spelling, is left as it is.
    let kept = site
        .of
        .owned(&SECRET, name)
        .and_then(|live| live["data"]["userdata"].as_str().filter(|stored| says(stored, &config)).map(str::to_owned));
    let userdata = kept.unwrap_or_else(|| BASE64_STANDARD.encode(format!("#cloud-config\n{}", yaml::print(&config))));
    let data = json!({"userdata": userdata, "x-shellscript": BASE64_STANDARD.encode(PREPARE_MY_DRIVE)});
    let secret =
        Child::new(&SECRET, json!({"metadata": {"name": name, "labels": labels}, "type": "Opaque", "data": data}));
    if keys.is_some() { secret.managing(&[&["data", "userdata"]]) } else { Child { create: false, ..secret } }
}

fn says(stored: &str, config: &Value) -> bool {
    let unordered = |mut config: Value| {
        for pointer in ["/ssh_authorized_keys", "/users/0/ssh_authorized_keys"] {
            config
                .pointer_mut(pointer)
                .and_then(Value::as_array_mut)
                .into_iter()
                .for_each(|keys| keys.sort_by_key(|key| key.text().trim().to_owned()));
            config
                .pointer_mut(pointer)
                .and_then(Value::as_array_mut)
                .into_iter()
                .flatten()
                .for_each(|key| *key = key.text().trim().into());
        }
        config
    };
    let text = BASE64_STANDARD.decode(stored).unwrap_or_default();
    text.starts_with(b"#cloud-config")
        && yaml::parse(&text).is_ok_and(|parsed| equivalent(&unordered(parsed), &unordered(config.clone())))
}

/// The Tenant's, those of the Workspace's other managers in the order of their names, and the bastion's. `None` if the
/// managers are unknown.
fn authorized_keys(site: &Site) -> Option<Vec<String>> {
    let mut managers = site.of.cx.view.tagged(&TENANT, "", &site.of.template.spec.workspace.name)?;
    managers.retain(|manager| manager.name() != site.of.tenant.name());
    managers.sort_by_key(Object::key);
    let keys = [&site.of.tenant].into_iter().chain(&managers).flat_map(|tenant| tenant["spec"]["publicKeys"].items());
    Some(keys.filter_map(Value::as_str).map(str::to_owned).chain(site.of.controller.master_key.clone()).collect())
}

fn config(keys: &[String], mounts: &[Mount]) -> Value {
    let keys = Some(keys).filter(|keys| !keys.is_empty());
    let mounts = mounts.iter().map(|mount| match mount {
        Mount::Claim { name, path, is_read_only } => json!([
            name,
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
