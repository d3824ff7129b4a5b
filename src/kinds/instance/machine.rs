//! The KubeVirt and CDI objects of a virtual machine environment.

use serde_json::{Value, json};

use super::environment::{GUI_PORT, amount, probe};
use super::mounts::Mount;
use super::site::Site;
use super::{DATA_VOLUME, MACHINE, RUNNING_MACHINE};
use crate::model::child::{Child, Field};
use crate::model::json::{Json, at};
use crate::model::object::Object;
use crate::model::quantity::Quantity;

const INTERFACES: Field = &["spec", "template", "spec", "domain", "devices", "interfaces"];

pub fn children(site: &Site, mounts: &[Mount], cloud_init: Option<&str>) -> Vec<Child> {
    let (is_running, spec) = (site.of.spec.is_running(), guest(site, mounts, cloud_init));
    if !site.environment.persistent {
        // Stopping only hides it, since ending it would lose its data.
        return vec![Child {
            create: is_running,
            ..Child::new(&RUNNING_MACHINE, json!({"metadata": site.metadata(&site.name), "spec": spec}))
        }];
    }
    let live = site.live.as_ref().map(|(_, live)| live);
    let template = json!({"metadata": {"labels": site.selector()}, "spec": spec});
    let mut machine = powered(
        Child::new(&MACHINE, json!({"metadata": site.metadata(&site.name), "spec": {"template": template}})),
        live,
        is_running,
    );
    if let Some(interfaces) = live.and_then(|live| with_pinned_mac(site, live)) {
        machine.manifest.set(INTERFACES, interfaces);
        machine = machine.managing(&[INTERFACES]);
    }
    // A disk that came from the machine's own dataVolumeTemplates is the machine's, and goes with it.
    let has_own_disk = live.is_some_and(|live| !live["spec"]["dataVolumeTemplates"].is_blank());
    (!has_own_disk).then(|| disk(site)).into_iter().chain([machine]).collect()
}

/// KubeVirt refuses `running` beside `runStrategy`, so a machine that has the latter is switched by that.
pub fn powered(mut machine: Child, live: Option<&Object>, is_running: bool) -> Child {
    let (field, value): (Field, Value) = match live.is_some_and(|live| !live["spec"]["runStrategy"].is_blank()) {
        true => (&["spec", "runStrategy"], if is_running { "Always" } else { "Halted" }.into()),
        false => (&["spec", "running"], is_running.into()),
    };
    machine.manifest.set(field, value);
    machine.managing(&[field])
}

/// The live interfaces with the running guest's address, so that it keeps that across restarts.
fn with_pinned_mac(site: &Site, live: &Object) -> Option<Value> {
    let mut interfaces = at(live, INTERFACES).clone();
    let first = interfaces.get_mut(0).filter(|first| first["macAddress"].is_blank())?;
    let guest = site.of.cx.view.get(&RUNNING_MACHINE, live.namespace(), live.name()).found()?;
    first.set(&["macAddress"], guest["status"]["interfaces"][0]["mac"].as_str().filter(|mac| !mac.is_empty())?);
    Some(interfaces)
}

fn guest(site: &Site, mounts: &[Mount], cloud_init: Option<&str>) -> Value {
    let environment = site.environment;
    let root = match environment.persistent {
        true => json!({"name": "root", "dataVolume": {"name": site.name}}),
        false => {
            json!({"name": "root", "containerDisk": {"image": environment.image, "imagePullSecret": "registry-credentials", "imagePullPolicy": "IfNotPresent"}})
        }
    };
    let cloud_init =
        cloud_init.map(|secret| json!({"name": "cloud-init", "cloudInitNoCloud": {"secretRef": {"name": secret}}}));
    let mut volumes: Vec<_> = [root].into_iter().chain(cloud_init).collect();
    let disks: Vec<_> =
        volumes.iter().map(|volume| json!({"name": volume["name"], "disk": {"bus": "virtio"}})).collect();
    let mut devices = json!({"disks": disks, "interfaces": [{"name": "default", "bridge": {}}]});
    for mount in mounts {
        if let Mount::Claim { name, is_read_only, .. } = mount {
            volumes.push(json!({"name": name, "persistentVolumeClaim": {"claimName": name, "readOnly": is_read_only}}));
            devices.push(&["filesystems"], json!({"name": name, "virtiofs": {}}));
        }
    }
    json!({
        "domain": {
            "cpu": {"cores": environment.cores()},
            "memory": {"guest": amount(&environment.resources.memory).to_string()},
            // The hypervisor's share.
            "resources": environment.compute(Quantity::milli(500), Quantity::whole(500_000_000)),
            "devices": devices,
        },
        "networks": [{"name": "default", "pod": {}}],
        "volumes": volumes,
        "readinessProbe": probe(json!({"tcpSocket": {"port": if environment.has_gui() { GUI_PORT } else { 22 }}})),
        "terminationGracePeriodSeconds": 60,
        "nodeSelector": site.node_selector(),
    })
}

fn disk(site: &Site) -> Child {
    let image = &site.environment.image;
    let (source, mode) = match (site.environment.environment_type.as_str(), image.split_once('/')) {
        ("CloudVM", _) => (json!({"http": {"url": image}}), "Block"),
        ("LocalVM", Some((namespace, name))) => (json!({"pvc": {"namespace": namespace, "name": name}}), "Block"),
        _ => (
            json!({"registry": {"url": format!("docker://{image}"), "secretRef": "registry-credentials-cdi"}}),
            "Filesystem",
        ),
    };
    let mut claim = site.environment.disk();
    claim.set(&["volumeMode"], mode);
    Child::new(&DATA_VOLUME, json!({"metadata": site.metadata(&site.name), "spec": {"source": source, "pvc": claim}}))
}
