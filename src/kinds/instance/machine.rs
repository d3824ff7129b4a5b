//! The KubeVirt and CDI objects of a virtual machine environment.

use serde_json::{Value, json};

use super::environment::{EnvironmentType, GUI_PORT, amount, probe};
use super::instance_env::InstanceEnv;
use super::kubevirt::{DATA_VOLUME, Interface, MACHINE, Machine, VMI, Vmi};
use super::mounts::Mount;
use super::workload::LiveWorkload;
use crate::framework::child::Child;
use crate::framework::view::{Context, Unknown};
use crate::k8s::json::Json;
use crate::k8s::quantity::Quantity;

pub fn children(env: &InstanceEnv, mounts: &[Mount], cloud_init: Option<&str>) -> Result<Vec<Child>, Unknown> {
    let spec = vmi_spec(env, mounts, cloud_init);
    if !env.spec.persistent {
        // A VMI without a disk keeps running when the Instance is stopped, because deleting it would lose its data.
        let vmi = Child::new(&VMI, json!({"metadata": env.metadata(), "spec": spec}));
        return Ok(vec![Child { create: env.is_running(), ..vmi }]);
    }
    let live = env.live.as_ref().and_then(LiveWorkload::machine);
    let template = json!({"metadata": {"labels": env.selector()}, "spec": spec});
    let machine =
        Child::new(&MACHINE, json!({"metadata": env.metadata(), "spec": {"template": template}})).with_state();
    let mut machine = env.run_state().apply(machine, Machine::switch(live));
    if let Some(live) = live
        && let Some(interfaces) = with_pinned_mac(live, env.resolved.cx)?
    {
        machine = machine
            .with_managed_field(&["spec", "template", "spec", "domain", "devices", "interfaces"], json!(interfaces));
    }
    // A disk from the machine's own `dataVolumeTemplates` is owned by the machine and deleted with it, so berth plans
    // no DataVolume.
    let has_own_disk = live.is_some_and(|live| !live.spec.data_volume_templates.is_empty());
    Ok(if has_own_disk { vec![machine] } else { vec![disk(env), machine] })
}

/// Returns the machine's interfaces with the MAC address of its running VMI, so that the address survives restarts.
/// Returns `None` if the address is already pinned or not known yet.
fn with_pinned_mac(live: &Machine, cx: Context) -> Result<Option<Vec<Interface>>, Unknown> {
    let mut interfaces = live.spec.template.spec.domain.devices.interfaces.clone();
    let Some(first) = interfaces.first_mut().filter(|first| first.mac_address.is_empty()) else { return Ok(None) };
    let vmi: Option<Vmi> = cx.get(&live.metadata.namespace, &live.metadata.name)?;
    let Some(running) = vmi.and_then(|vmi| vmi.status.interfaces.into_iter().next()).filter(|it| !it.mac.is_empty())
    else {
        return Ok(None);
    };
    first.mac_address = running.mac;
    Ok(Some(interfaces))
}

fn vmi_spec(env: &InstanceEnv, mounts: &[Mount], cloud_init: Option<&str>) -> Value {
    let environment = env.spec;
    let root = if environment.persistent {
        json!({"name": "root", "dataVolume": {"name": env.name}})
    } else {
        json!({"name": "root", "containerDisk": {"image": environment.image, "imagePullSecret": "registry-credentials", "imagePullPolicy": "IfNotPresent"}})
    };
    let disk = |name: &str| json!({"name": name, "disk": {"bus": "virtio"}});
    let mut volumes = vec![root];
    let mut disks = vec![disk("root")];
    if let Some(secret) = cloud_init {
        volumes.push(json!({"name": "cloud-init", "cloudInitNoCloud": {"secretRef": {"name": secret}}}));
        disks.push(disk("cloud-init"));
    }
    let mut devices = json!({"disks": disks, "interfaces": [{"name": "default", "bridge": {}}]});
    for mount in mounts {
        if let Mount::Claim { name, is_read_only, .. } = mount {
            let tag = env.virtiofs_tag(name);
            volumes.push(json!({"name": tag, "persistentVolumeClaim": {"claimName": name, "readOnly": is_read_only}}));
            devices.push(&["filesystems"], json!({"name": tag, "virtiofs": {}}));
        }
    }
    json!({
        "domain": {
            "cpu": {"cores": environment.cores()},
            "memory": {"guest": amount(&environment.resources.memory).to_string()},
            // The overheads are the hypervisor's share.
            "resources": environment.compute(Quantity::milli(500), Quantity::whole(500_000_000)),
            "devices": devices,
        },
        "networks": [{"name": "default", "pod": {}}],
        "volumes": volumes,
        "readinessProbe": probe(json!({"tcpSocket": {"port": if environment.has_gui() { GUI_PORT } else { 22 }}})),
        "terminationGracePeriodSeconds": 60,
        "nodeSelector": env.node_selector(),
    })
}

fn disk(env: &InstanceEnv) -> Child {
    let image = &env.spec.image;
    let (source, mode) = match (env.spec.kind(), env.spec.source_claim()) {
        (Some(EnvironmentType::CloudVm), _) => (json!({"http": {"url": image}}), "Block"),
        (_, Some((namespace, name))) => (json!({"pvc": {"namespace": namespace, "name": name}}), "Block"),
        _ => (json!({"registry": {"url": registry_url(image), "secretRef": "registry-credentials-cdi"}}), "Filesystem"),
    };
    let mut claim = env.spec.disk();
    claim.set(&["volumeMode"], mode);
    Child::new(&DATA_VOLUME, json!({"metadata": env.metadata(), "spec": {"source": source, "pvc": claim}})).with_state()
}

/// Returns the URL from which CDI imports an image. CDI would read the tag in `docker://ubuntu:noble` as an invalid
/// port, so such an image is expanded to its full name.
fn registry_url(image: &str) -> String {
    let is_port = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let has_bad_port = !image.contains('/') && image.split_once(':').is_some_and(|(_, rest)| !is_port(rest));
    if has_bad_port { format!("docker://docker.io/library/{image}") } else { format!("docker://{image}") }
}
