//! The children of each class of environment, persistent or not, running or stopped.

use xtask::testbed::{Scratch, berth_command, run};

use super::*;
use crate::harness::{BINARY, KUBEVIRT, Ruling, World, spare, third_party};

fn every_class(ns: &Namespace) -> [Value; 8] {
    [
        environment("vm", VM, json!({})),
        environment("disk", VM, json!({"persistent": true, "storageClassName": "fast", "guiEnabled": false})),
        environment("cloud", "CloudVM", json!({"persistent": true, "image": "https://images.example/os.img"})),
        environment("local", "LocalVM", json!({"persistent": true, "image": format!("{}/golden", ns.name)})),
        environment("box", "Container", json!({"guiEnabled": false})),
        environment("desk", "Container", json!({"persistent": true, "mode": "Standard"})),
        web(),
        persistent("ide", "Standalone"),
    ]
}

/// Whether each persistent machine is on, and each Deployment's replicas.
fn power(ns: &Namespace) -> Value {
    let spec = |kind, member| each(&each(&ns.list(kind).into(), "spec"), member);
    json!([spec(VM, "running"), spec("Deployment", "replicas")])
}

#[test]
fn every_class_starts_stops_and_keeps_its_disk() {
    let ns = World::shared().namespace();
    offer(&ns, "course", json!(every_class(&ns)));
    start(&ns, "lab.1", "course", json!({"running": false}));
    ns.reason("Instance", "lab.1", "Stopped");
    ns.assert_at_rest("Instance");
    assert_eq!(names(&ns, "Deployment"), json!(["lab-1-box", "lab-1-desk", "lab-1-ide", "lab-1-web"]));
    assert_eq!(names(&ns, VM), json!(["lab-1-cloud", "lab-1-disk", "lab-1-local"]));
    assert_eq!(names(&ns, "DataVolume"), names(&ns, VM));
    assert_eq!(names(&ns, CLAIM), json!(["lab-1-desk", "lab-1-ide"]));
    assert_eq!(names(&ns, "Secret"), json!(["lab-1", "lab-1-cloud", "lab-1-disk", "lab-1-local"]));
    assert_eq!(power(&ns), json!([[false, false, false], [0, 0, 0, 0]]));
    assert_eq!([VMI, "Service", "Ingress"].map(|kind| ns.list(kind).len()), [0, 0, 0]);
    let disks = || [CLAIM, "DataVolume"].map(|kind| ns.list(kind));
    let before = disks();

    switch(&ns, "lab.1", true);
    phase(&ns, "lab.1", "Starting");
    ns.assert_at_rest("Instance");
    assert_eq!(power(&ns), json!([[true, true, true], [1, 1, 1, 1]]));
    assert_eq!([VMI, "Service", "Ingress"].map(|kind| ns.list(kind).len()), [1, 8, 6]);
    let ports = |name: &str| each(&ns.exists("Service", &format!("lab-1-{name}"))["spec"]["ports"], "port");
    let ports = ["vm", "disk", "box", "desk", "web"].map(ports);
    assert_eq!(json!(ports), json!([[22, 6080], [22], [9090], [6080, 9090], [6080]]));

    switch(&ns, "lab.1", false);
    ns.reason("Instance", "lab.1", "Stopped");
    for machine in ["lab-1-cloud", "lab-1-disk", "lab-1-local"] {
        report_as_kubevirt(&ns, VM, machine, json!({"printableStatus": "Stopped"}));
    }
    phase(&ns, "lab.1", "Off");
    ns.assert_at_rest("Instance");
    assert_eq!(power(&ns), json!([[false, false, false], [1, 0, 0, 1]]), "what has no disk is only hidden");
    assert_eq!([VMI, "Service", "Ingress"].map(|kind| ns.list(kind).len()), [1, 0, 0]);
    assert_eq!(disks(), before);

    ns.delete("Instance", "lab.1");
    for (kind, name) in [(VM, "lab-1-disk"), ("DataVolume", "lab-1-disk"), (VMI, "lab-1-vm"), (CLAIM, "lab-1-ide")] {
        ns.gone(kind, name);
    }
}

#[test]
fn the_crds_of_kubevirt_cdi_and_gateway_api_know_every_field_that_is_rendered() {
    let ns = World::shared().namespace();
    let mounts = json!([{"sharedVolume": {"name": "data"}, "mountPath": "/data", "readOnly": true}]);
    let extras = json!({"sharedVolumeMounts": mounts, "resources": {"otherResources": {"example.com/gpu": 1}}});
    let environments = every_class(&ns).map(|it| merged(it, extras.clone()));
    let documents = [
        merged(template(&ns, "course", json!(environments)), json!({"spec": {"nodeSelector": {"pool": "labs"}}})),
        merged(ns.object("Tenant", &ns.name, json!({"spec": {}})), json!({"metadata": {"namespace": null}})),
        ns.object("SharedVolume", "data", json!({"spec": {}})),
        instance(&ns, "lab", "course", json!({})),
    ];
    let scratch = Scratch::new().unwrap();
    let file = scratch.write("course.yaml", documents.map(|document| document.to_string()).join("\n---\n")).unwrap();
    let render = ["render", "--instance-gateway-api", "--instance-gateway=edge/main"];
    let children = run(berth_command(BINARY.as_ref()).args(render).arg(file)).unwrap();
    let create = ["create", "--dry-run=server", "--validate=strict", "--output=name", "--filename=-"];
    let applied = ns.kubectl(&create, &children);
    assert!(applied.succeeded, "{applied:?}");
    let count = |kind: &str| applied.stdout.lines().filter(|line| line.starts_with(kind)).count();
    assert_eq!(["virtualmachine.", "virtualmachineinstance.", "datavolume.", "httproute."].map(count), [3, 1, 3, 6]);
}

#[test]
fn a_machine_gets_its_resources_its_disk_and_a_lasting_address() {
    let ns = World::shared().namespace();
    launch(&ns, "lab", every_class(&ns)[..4].into());
    let guest = ns.exists(VMI, "lab-vm")["spec"].take();
    let size = json!({"requests": {"cpu": "500m", "memory": "2500M"}, "limits": {"cpu": "2500m", "memory": "2500M"}});
    assert_eq!((&guest["domain"]["resources"], &guest["domain"]["memory"]["guest"]), (&size, &json!("2G")));
    assert_eq!(guest["volumes"][0]["containerDisk"]["image"], "lab:1");
    let registry = json!({"url": "docker://lab:1", "secretRef": "registry-credentials-cdi"});
    for (name, source, mode) in [
        ("lab-disk", json!({"registry": registry}), "Filesystem"),
        ("lab-cloud", json!({"http": {"url": "https://images.example/os.img"}}), "Block"),
        ("lab-local", json!({"pvc": {"namespace": ns.name, "name": "golden"}}), "Block"),
    ] {
        let disk = ns.exists("DataVolume", name)["spec"].take();
        assert_eq!((&disk["source"], &disk["pvc"]["volumeMode"]), (&source, &json!(mode)));
    }
    assert_eq!(ns.exists("DataVolume", "lab-disk")["spec"]["pvc"]["storageClassName"], "fast");

    let template = ns.exists(VM, "lab-disk")["spec"]["template"].take();
    assert_eq!(template["spec"]["readinessProbe"]["tcpSocket"]["port"], 22);
    ns.create(VMI, "lab-disk", template);
    report_as_kubevirt(&ns, VMI, "lab-disk", json!({"interfaces": [{"mac": "02:00:00:00:00:01"}]}));
    let pinned = json!([{"name": "default", "bridge": {}, "macAddress": "02:00:00:00:00:01"}]);
    ns.wait(VM, "lab-disk", |vm| vm["spec"]["template"]["spec"]["domain"]["devices"]["interfaces"] == pinned);

    ns.settle();
    ns.patch(VM, "lab-disk", json!({"spec": {"running": null, "runStrategy": "Always"}}));
    ns.settle();
    switch(&ns, "lab", false);
    let halted = ns.wait(VM, "lab-disk", |vm| vm["spec"]["runStrategy"] == "Halted");
    assert_eq!(halted["spec"]["running"], Value::Null);
}

#[test]
fn only_a_2023_container_gets_a_desktop_and_content_comes_from_the_first_origin_given() {
    let ns = World::shared().namespace();
    let options = json!({"containerStartupOptions": {"sourceArchiveURL": "https://files.example/template"}});
    let environments = [("desk", "Container"), ("box", "Container"), ("web", "Standalone")];
    let mut environments = environments.map(|(name, class)| environment(name, class, options.clone()));
    environments[0]["mode"] = json!("Standard");
    offer(&ns, "course", json!(environments));
    let urls = json!({
        "customizationUrls": {"contentOrigin": "https://files.example/2023"},
        "contentUrls": {"box": {"origin": "https://files.example/today"}},
    });
    start(&ns, "lab", "course", urls);
    for (name, containers, origin) in [
        ("desk", json!(["websockify", "xvnc", "desk"]), "2023"),
        ("box", json!(["box"]), "today"),
        ("web", json!(["web"]), "template"),
    ] {
        let pod = ns.exists("Deployment", &format!("lab-{name}"))["spec"]["template"]["spec"].take();
        let init = &pod["initContainers"][0];
        assert_eq!(each(&pod["containers"], "name"), containers);
        assert_eq!(init["env"][0]["value"], format!("https://files.example/{origin}"));
        assert_eq!(
            (&init["image"], &init["args"]),
            (&json!("crownlabs/content-tools:e62be9e8a8712d64664527c9195790fa3884613d"), &json!(["download"]))
        );
    }
}

#[test]
fn without_kubevirt_containers_work_and_machines_start_once_it_is_installed() {
    let world = spare::lock(&[]);
    let ns = world.namespace();
    offer(&ns, "course", json!([persistent("disk", VM), environment("vm", VM, json!({})), web()]));
    Ruling::on_creation(&ns, &instance(&ns, "lab", "course", json!({}))).warns("spec", "virtualmachines.kubevirt.io");
    start(&ns, "lab", "course", json!({}));
    ns.mark_ready("Deployment", "lab-web");
    let expected = json!(["CreationLoopBackoff", "CreationLoopBackoff", "Ready"]);
    ns.wait("Instance", "lab", |it| each(&it["status"]["environments"], "phase") == expected);
    assert!(ns.reason("Instance", "lab", "ApiNotInstalled").starts_with("disk: the cluster has no DataVolume API"));
    ns.assert_at_rest("Instance");

    KUBEVIRT.iter().for_each(|crd| world.cluster.apply(&third_party(*crd)).unwrap());
    report_as_kubevirt(&ns, VM, "lab-disk", json!({"printableStatus": "Running", "ready": true}));
    let ready = json!({"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]});
    report_as_kubevirt(&ns, VMI, "lab-vm", ready);
    phase(&ns, "lab", "Ready");
}
