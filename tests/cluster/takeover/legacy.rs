//! A stand-in for the five Go controllers: their CRDs, and objects with children in their shape and under their field
//! managers. None of it comes from berth's own rendering.

use std::collections::BTreeMap;
use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};
use xtask::testbed::{berth_command, run};
use xtask::workspace;

use crate::harness::{BINARY, ISTIO, KUBEVIRT, Namespace, Setup, World};

const USERDATA: &str = r#"#cloud-config
network: {version: 2, id0: {dhcp4: true}}
mounts: []
ssh_authorized_keys: [ssh-ed25519 first]
users:
- name: crownlabs
  lock_passwd: false
  passwd: $6$rounds=4096$tBS1sNBpnw6feehB$lS9b7VKH6WMAFOB0SrHCgjD2BKs9CegDe51EiMRWbxQeCVnoGL4u0jNaRsYhvVoBFaRlXZkNsxfFhXvCBaNeQ.
  sudo: ALL=(ALL) NOPASSWD:ALL
  ssh_authorized_keys: [ssh-ed25519 first]
  shell: /bin/bash
"#;

/// A cluster under upstream's CRDs, in which berth has its roles, no webhooks, and is not running.
pub fn world() -> World {
    let crds = [ISTIO, KUBEVIRT[0], KUBEVIRT[1], KUBEVIRT[2]];
    let world = World::start(Setup { crds: &crds, controllers: None, ..Setup::default() });
    world.berth().stop().unwrap();
    let webhooks = "mutatingwebhookconfigurations,validatingwebhookconfigurations";
    run(world.cluster.kubectl().args(["delete", webhooks, "--all"])).unwrap();
    let shared =
        workspace::shared_or_stand_in("running under upstream's real CRDs, for which reduced copies of ours stand in");
    for plural in ["notebooks", "pvcviewers", "viewers", "submarines", "instances", "templates"] {
        let crd = match &shared {
            Some(shared) => std::fs::read_to_string(shared.join(format!("crds/upstream/{plural}.yaml"))).unwrap(),
            None => without_our_additions(plural).to_string(),
        };
        world.cluster.apply(&crd).unwrap();
    }
    world
}

pub fn our_crds() -> String {
    run(berth_command(Path::new(BINARY)).arg("crds")).unwrap()
}

fn without_our_additions(plural: &str) -> Value {
    let ours: Vec<Value> = serde_saphyr::from_multiple(&our_crds()).unwrap();
    let mut crd = ours.into_iter().find(|crd| crd["spec"]["names"]["plural"] == plural).unwrap();
    for version in crd["spec"]["versions"].as_array_mut().unwrap() {
        let schema = |status| json!({"schema": {"openAPIV3Schema": {"properties": {"status": status}}}});
        let patch = match plural {
            "templates" => json!({}),
            "viewers" => json!({"subresources": null, "schema": schema(Value::Null)["schema"]}),
            "notebooks" | "pvcviewers" => schema(json!({"properties": {"observedGeneration": null}})),
            _ => schema(json!({"properties": {"observedGeneration": null, "conditions": null}})),
        };
        json_patch::merge(version, &patch);
    }
    crd
}

/// What a takeover must leave as it is, by kind and name.
pub fn vitals(ns: &Namespace) -> BTreeMap<String, Value> {
    let fields = [
        ("Deployment", &["/spec/template", "/spec/replicas"][..]),
        ("StatefulSet", &["/spec"]),
        ("VirtualMachine", &["/spec"]),
        ("DataVolume", &["/spec"]),
        ("PersistentVolumeClaim", &["/spec"]),
        ("Service", &["/spec/clusterIP", "/spec/selector"]),
        ("Secret", &["/data"]),
    ];
    let of_kind = |(kind, pointers): (&'static str, &'static [&'static str])| {
        ns.list(kind).into_iter().map(move |object| {
            let kept: Vec<_> = pointers.iter().map(|pointer| object.pointer(pointer)).collect();
            (
                format!("{kind} {}", object["metadata"]["name"].as_str().unwrap()),
                json!([object["metadata"]["uid"], kept]),
            )
        })
    };
    fields.into_iter().flat_map(of_kind).collect()
}

/// Those of `before` that have changed or gone.
pub fn disturbed(ns: &Namespace, before: &BTreeMap<String, Value>) -> Vec<String> {
    let now = vitals(ns);
    before.iter().filter(|(name, was)| now.get(*name) != Some(was)).map(|(name, _)| name.clone()).collect()
}

struct Owner<'a>(&'a Namespace<'a>, Value);

impl Owner<'_> {
    fn child(&self, kind: &str, name: &str, body: Value) {
        let Self(ns, parent) = self;
        let manager = match parent["kind"].as_str().unwrap() {
            "Viewer" => "controller",
            "Instance" => "crownlabs-component",
            _ => "manager",
        };
        let mut child = ns.object(kind, name, body);
        child["metadata"]["ownerReferences"] = json!([{
            "apiVersion": parent["apiVersion"], "kind": parent["kind"], "name": parent["metadata"]["name"],
            "uid": parent["metadata"]["uid"], "controller": true, "blockOwnerDeletion": true,
        }]);
        let path = ns.world.api.path(child["apiVersion"].as_str().unwrap(), kind, &ns.name, "").unwrap();
        let path = format!("{path}?fieldManager={manager}");
        ns.world.api.request("POST", &path, "application/json", Some(&child)).unwrap().into_result().unwrap();
    }

    fn workload(&self, kind: &str, name: &str, selector: &Value, pod: Value, more: Value) {
        let template = json!({"metadata": {"labels": selector}, "spec": pod});
        let mut body = json!({"spec": {"replicas": 1, "selector": {"matchLabels": selector}, "template": template}});
        json_patch::merge(&mut body, &more);
        self.child(kind, name, body);
    }

    fn service(&self, name: &str, selector: &Value, (port_name, port, target): (&str, u16, u16)) {
        let ports = [json!({"name": port_name, "port": port, "targetPort": target})];
        self.child("Service", name, json!({"spec": {"selector": selector, "ports": ports}}));
    }

    fn secret(&self, name: &str, data: Value) {
        self.child("Secret", name, json!({"type": "Opaque", "stringData": data}));
    }
}

fn claim(size: &str, class: &str) -> Value {
    json!({"spec": {"accessModes": ["ReadWriteOnce"], "storageClassName": class, "resources": {"requests": {"storage": size}}}})
}

pub fn decoded(secret: &Value, key: &str) -> String {
    String::from_utf8(BASE64_STANDARD.decode(secret["data"][key].as_str().unwrap()).unwrap()).unwrap()
}

pub fn everything(ns: &Namespace) {
    notebook(ns, "lab");
    pvcviewer(ns);
    viewer(ns, "board");
    submarine(ns);
    instance(ns);
}

/// The label `late` came after the StatefulSet, so the pod lacks it.
pub fn notebook(ns: &Namespace, name: &str) {
    let mut pod = json!({"containers": [{
        "name": "server", "image": "jupyter:1", "env": [{"name": "OLD", "value": "1"}],
        "resources": {"limits": {"cpu": "0.5", "memory": "1.2Gi"}},
    }]});
    let body = json!({"metadata": {"labels": {"late": "yes"}}, "spec": {"template": {"spec": pod}}});
    let owner = Owner(ns, ns.create("Notebook", name, body));
    let server = &mut pod["containers"][0];
    server["workingDir"] = json!("/home/jovyan");
    server["ports"] = json!([{"name": "notebook-port", "containerPort": 8888}]);
    let prefix = json!({"name": "NB_PREFIX", "value": format!("/notebook/{}/{name}", ns.name)});
    server["env"].as_array_mut().unwrap().push(prefix);
    pod["securityContext"] = json!({"fsGroup": 100});
    let selector = json!({"statefulset": name});
    let labels = json!({"spec": {"template": {"metadata": {"labels": {"notebook-name": name}}}}});
    owner.workload("StatefulSet", name, &selector, pod, labels);
    owner.service(name, &selector, (&format!("http-{name}"), 80, 8888));
}

/// `files`, ready, beside its claim's holder by a hostname term.
pub fn pvcviewer(ns: &Namespace) {
    ns.create("PersistentVolumeClaim", "data", claim("1Gi", "standard"));
    let volumes = json!([{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]);
    let holder = json!({"nodeName": "n1", "volumes": volumes, "containers": [{"name": "c", "image": "c:1"}]});
    ns.create("Pod", "holder", json!({"spec": holder}));
    let mut pod = json!({"volumes": volumes, "containers": [{"name": "main", "image": "files:1", "env": [{"name": "OLD", "value": "1"}]}]});
    let networking = json!({"basePrefix": "/pvcviewers", "targetPort": 8080});
    let spec = json!({"pvc": "data", "rwoScheduling": true, "networking": networking, "podSpec": pod});
    let owner = Owner(ns, ns.create("PVCViewer", "files", json!({"spec": spec})));
    let host = json!({"matchExpressions": [{"key": "kubernetes.io/hostname", "operator": "In", "values": ["n1"]}]});
    pod["affinity"] = json!({"nodeAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": [{"weight": 100, "preference": host}]}});
    let name = "pvcviewer-files";
    let labels = json!({"app.kubernetes.io/name": "files", "app.kubernetes.io/instance": name, "app.kubernetes.io/part-of": "pvc-viewer"});
    let more = json!({"metadata": {"labels": labels}, "spec": {"strategy": {"type": "Recreate"}}});
    owner.workload("Deployment", name, &labels, pod, more);
    owner.service(name, &labels, ("http", 80, 8080));
    let destination = json!({"host": format!("{name}.{}.svc.cluster.local", ns.name), "port": {"number": 80}});
    let prefix = format!("/pvcviewers/{}/files/", ns.name);
    let rule = json!({"match": [{"uri": {"prefix": prefix}}], "rewrite": {"uri": prefix}, "route": [{"destination": destination}]});
    let route = json!({"hosts": ["*"], "gateways": ["kubeflow/kubeflow-gateway"], "http": [rule]});
    owner.child("VirtualService", name, json!({"metadata": {"labels": labels}, "spec": route}));
    ns.mark_ready("Deployment", name);
}

/// Its `logDir` was edited after the Deployment was made, which upstream ignores.
pub fn viewer(ns: &Namespace, name: &str) {
    let env = json!([{"name": "OLD", "value": "1"}]);
    let spec = json!({
        "type": "tensorboard",
        "tensorboardSpec": {"logDir": "/edited", "tensorflowImage": "tensorflow:2.2.2"},
        "podTemplateSpec": {"spec": {"containers": [{"env": env}]}},
    });
    let owner = Owner(ns, ns.create("Viewer", name, json!({"spec": spec})));
    let args = ["tensorboard", "--logdir=/first", &format!("--path_prefix=/tensorboard/{name}/"), "--bind_all"];
    let container = json!({"name": format!("{name}-pod"), "image": "tensorflow:2.2.2", "args": args, "env": env, "ports": [{"containerPort": 6006}]});
    let deployment = format!("{name}-deployment");
    let selector = json!({"deployment": deployment, "app": "viewer", "viewer": name});
    owner.workload("Deployment", &deployment, &selector, json!({"containers": [container]}), json!({}));
    owner.service(&format!("{name}-service"), &selector, ("http", 80, 6006));
}

/// Its spec disagrees with what runs in the three fields that upstream ignores, and its serve Secret is stale.
pub fn submarine(ns: &Namespace) {
    let spec = json!({
        "version": "0.8.0",
        "server": {"replicas": 1, "env": [{"name": "OLD", "value": "1"}]},
        "database": {"storageSize": "20Gi"},
        "virtualservice": {},
        "tensorboard": {"enabled": false, "storageSize": "10Gi"},
        "mlflow": {"enabled": true, "storageSize": "10Gi"},
        "minio": {"enabled": true, "storageSize": "10Gi", "image": "minio:2023"},
    });
    let owner = Owner(ns, ns.create("Submarine", "platform", json!({"spec": spec})));
    ns.create("ServiceAccount", "submarine-storage", json!({}));
    owner.child("ServiceAccount", "submarine-server", json!({}));
    owner.secret("submarine-database-secret", json!({"MYSQL_ROOT_PASSWORD": "password"}));
    owner.secret(
        "submarine-minio-secret",
        json!({"MINIO_ACCESS_KEY": "rotated-access", "MINIO_SECRET_KEY": "rotated-secret"}),
    );
    owner.secret("submarine-serve-secret", json!({"RCLONE_CONFIG_S3_ACCESS_KEY_ID": "stale"}));
    let components = [
        ("database", 3306, 3306),
        ("server", 8080, 8080),
        ("tensorboard", 8080, 6006),
        ("mlflow", 5000, 5000),
        ("minio", 9000, 9000),
        ("agent", 0, 8080),
    ];
    for (key, port, target) in components {
        let name = format!("submarine-{key}");
        let selector = json!({"app": name});
        let mut pod = json!({"containers": [{"name": name, "image": format!("{key}:2021"), "ports": [{"containerPort": target}]}]});
        if matches!(key, "server" | "mlflow") {
            pod["initContainers"] =
                json!([{"name": "bucket", "image": "minio/mc", "command": ["sh", "-c", "the old script"]}]);
        }
        if key == "server" {
            pod["containers"][0]["env"] = spec["server"]["env"].clone();
        } else if key != "agent" {
            let claim_name = format!("{name}-pvc");
            owner.child("PersistentVolumeClaim", &claim_name, claim("10Gi", "submarine-storageclass"));
            ns.patch("PersistentVolumeClaim", &format!("{claim_name}/status"), json!({"status": {"phase": "Bound"}}));
            pod["volumes"] = json!([{"name": "volume", "persistentVolumeClaim": {"claimName": claim_name}}]);
        }
        if key == "database" {
            owner.workload("StatefulSet", &name, &selector, pod, json!({"spec": {"serviceName": name}}));
            let ports = [json!({"name": name, "port": port})];
            owner.child("Service", &name, json!({"spec": {"clusterIP": "None", "selector": selector, "ports": ports}}));
            continue;
        }
        owner.workload("Deployment", &name, &selector, pod, json!({}));
        match key {
            "agent" => {}
            "server" => owner.service(&name, &selector, ("http", port, target)),
            _ => owner.service(&format!("{name}-service"), &selector, ("http", port, target)),
        }
    }
    owner.child("PersistentVolumeClaim", "notebook-of-the-servers-own", claim("1Gi", "submarine-storageclass"));
}

/// `course`, with a machine `desktop` and a container `editor`, made when the Template had older images. Its Tenant has
/// the namespace's name.
pub fn instance(ns: &Namespace) {
    let tenant = json!({"metadata": {"namespace": null}, "spec": {"publicKeys": ["ssh-ed25519 first"]}});
    ns.create("Tenant", &ns.name, tenant);
    let environment = |name, class| {
        let resources = json!({"cpu": 1, "reservedCPUPercentage": 25, "memory": "2Gi", "disk": "5Gi"});
        json!({"name": name, "environmentType": class, "image": "course:2", "persistent": true, "mountMyDriveVolume": false, "resources": resources})
    };
    let template = json!({
        "prettyName": "Course", "description": "A course", "workspace.crownlabs.polito.it/WorkspaceRef": {"name": "school"},
        "environmentList": [environment("desktop", "VirtualMachine"), environment("editor", "Standalone")],
    });
    ns.create("Template", "course", json!({"spec": template}));
    let spec = json!({
        "prettyName": "Old Name",
        "template.crownlabs.polito.it/TemplateRef": {"name": "course", "namespace": ns.name},
        "tenant.crownlabs.polito.it/TenantRef": {"name": ns.name},
    });
    let owner = Owner(ns, ns.create("Instance", "course", json!({"spec": spec})));
    let selector = |environment| {
        json!({
            "crownlabs.polito.it/instance": "course", "crownlabs.polito.it/template": "course",
            "crownlabs.polito.it/tenant": ns.name, "crownlabs.polito.it/environment": environment,
        })
    };
    let labelled = |environment, mut body: Value| {
        body["metadata"]["labels"] = selector(environment);
        body["metadata"]["labels"]["crownlabs.polito.it/managed-by"] = json!("instance");
        body
    };
    let data = json!({"userdata": USERDATA, "x-shellscript": "#!/bin/bash\n# the old script"});
    let mut secret = labelled("desktop", json!({"type": "Opaque", "stringData": data}));
    secret["metadata"]["labels"]["crownlabs.polito.it/environment"] = Value::Null;
    owner.child("Secret", "course", secret);
    let disk = json!({"source": {"registry": {"url": "docker://course:1"}}, "pvc": claim("5Gi", "standard")["spec"]});
    owner.child("DataVolume", "course-desktop", json!({"spec": disk}));
    let volumes = json!([
        {"name": "root", "dataVolume": {"name": "course-desktop"}},
        {"name": "cloud-init", "cloudInitNoCloud": {"secretRef": {"name": "course"}}},
    ]);
    let guest =
        json!({"metadata": {"labels": selector("desktop")}, "spec": {"domain": {"devices": {}}, "volumes": volumes}});
    owner.child(
        "VirtualMachine",
        "course-desktop",
        labelled("desktop", json!({"spec": {"running": true, "template": guest}})),
    );
    owner.child("PersistentVolumeClaim", "course-editor", labelled("editor", claim("5Gi", "standard")));
    let pod = json!({
        "containers": [{"name": "editor", "image": "course:1"}],
        "volumes": [{"name": "persistent", "persistentVolumeClaim": {"claimName": "course-editor"}}],
    });
    owner.workload("Deployment", "course-editor", &selector("editor"), pod, labelled("editor", json!({})));
    for environment in ["desktop", "editor"] {
        let spec = json!({"selector": selector(environment), "ports": [{"name": "gui", "port": 6080}]});
        owner.child("Service", &format!("course-{environment}"), labelled(environment, json!({"spec": spec})));
    }
}
