//! The objects that every contestant is given, in the shapes that the kinds' web apps submit.

use anyhow::Result;
use serde_json::{Value, json};

use super::kind::Kind;
use crate::digest;

/// What the names of the users' namespaces begin with.
pub const NAMESPACE_PREFIX: &str = "team-";

/// A Notebook is stopped while it has this annotation.
pub const STOPPED: &str = "kubeflow-resource-stopped";

const ACCOUNT: &str = "default-editor";
pub const COURSE: &str = "course";

/// The name of a user's namespace.
pub fn namespace(index: usize) -> String {
    format!("{NAMESPACE_PREFIX}{index:03}")
}

/// The users' namespaces and what they share, in layers: each may refer to those before it.
pub fn surroundings(namespaces: usize) -> [Vec<Value>; 2] {
    let names = || (0..namespaces).map(namespace).chain([COURSE.to_owned()]);
    let namespaces = names().map(|name| {
        // CrownLabs' controller serves only namespaces with this label, unless told otherwise.
        json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": {"production": "true"}}})
    });
    let accounts = names().flat_map(|namespace| {
        ["default", ACCOUNT].map(|name| {
            json!({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": name, "namespace": namespace}})
        })
    });
    let workspaces = names().map(|namespace| claim(&namespace, "workspace", "ReadWriteMany"));
    [namespaces.collect(), accounts.chain(workspaces).collect()]
}

/// All that `objects` of a kind refer to.
pub fn prerequisites(kind: Kind, objects: &[Value]) -> Vec<Value> {
    [shared_prerequisites(kind), own_prerequisites(kind, objects)].concat()
}

/// What every object of a kind refers to.
pub fn shared_prerequisites(kind: Kind) -> Vec<Value> {
    if kind == Kind::Instance { course() } else { Vec::new() }
}

/// What each of `objects` has to itself.
pub fn own_prerequisites(kind: Kind, objects: &[Value]) -> Vec<Value> {
    let viewed_claim = |viewer| {
        let (namespace, name) = key(viewer);
        claim(&namespace, &name, "ReadWriteOnce")
    };
    if kind == Kind::PvcViewer { objects.iter().map(viewed_claim).collect() } else { Vec::new() }
}

/// An object's namespace and name.
pub type Key = (String, String);

pub fn key(object: &Value) -> Key {
    let field = |name: &str| object["metadata"][name].as_str().unwrap_or_default().to_owned();
    (field("namespace"), field("name"))
}

/// Object number `index` of a kind. Names have one width, so that none contains another.
pub fn workload(kind: Kind, index: usize, namespace: &str) -> Value {
    let (api_version, kind_name) = kind.api_type();
    let name = format!("{}-{index:05}", kind.name());
    let mut metadata = json!({"name": name, "namespace": namespace});
    let spec = match kind {
        Kind::PvcViewer => pvcviewer(&name, namespace),
        Kind::Notebook => {
            metadata["labels"] = json!({"app": name});
            // With the web app's `creator` annotation, a Notebook whose pod never starts gets a second status later,
            // which would fall into the next measurement.
            metadata["annotations"] = json!({"notebooks.kubeflow.org/server-type": "jupyter"});
            notebook(&name)
        }
        Kind::Viewer => json!({
            "type": "tensorboard",
            "tensorboardSpec": {"logDir": format!("s3://runs/{index}"), "tensorflowImage": "tensorflow/tensorflow:2.2.2"},
            "podTemplateSpec": {"spec": {"serviceAccountName": ACCOUNT}},
        }),
        Kind::Submarine => {
            // It then owns its claims and Secrets, as under the Go controller, and they count as its children.
            metadata["annotations"] = json!({"berth.dev/retain-volumes": "false"});
            submarine(namespace)
        }
        Kind::Instance => json!({
            "template.crownlabs.polito.it/TemplateRef": {"name": "editor", "namespace": COURSE},
            "tenant.crownlabs.polito.it/TenantRef": {"name": "student"},
            "running": true,
        }),
    };
    json!({"apiVersion": api_version, "kind": kind_name, "metadata": metadata, "spec": spec})
}

/// `count` objects of a kind, dealt out over the namespaces.
pub fn workloads(kind: Kind, count: usize, namespaces: usize) -> Vec<Value> {
    (0..count).map(|index| workload(kind, index, &namespace(index % namespaces))).collect()
}

/// Gives a Notebook 200 environment variables of 1 kB each. No two values are alike, in it or in another Notebook.
pub fn enlarge(notebook: &mut Value) -> Result<()> {
    let (_, name) = key(notebook);
    let mut variables = Vec::new();
    for variable in 0..200 {
        let digests = (0..16).map(|part| digest::sha256(format!("{name} {variable} {part}").as_bytes()));
        let mut value = digests.collect::<Result<String, _>>()?;
        // With its name and the JSON around it, the variable then has 1,000 bytes.
        value.truncate(966);
        variables.push(json!({"name": format!("SETTING_{variable:03}"), "value": value}));
    }
    notebook["spec"]["template"]["spec"]["containers"][0]["env"] = variables.into();
    Ok(())
}

fn notebook(name: &str) -> Value {
    json!({"template": {"spec": {
        "serviceAccountName": ACCOUNT,
        "tolerations": [],
        "volumes": [
            {"name": "dshm", "emptyDir": {"medium": "Memory"}},
            {"name": "workspace", "persistentVolumeClaim": {"claimName": "workspace"}},
        ],
        "containers": [{
            "name": name,
            "image": "example.com/jupyter-scipy:v1.10.0",
            "imagePullPolicy": "IfNotPresent",
            "env": [],
            "resources": {"requests": {"cpu": "0.5", "memory": "1.0Gi"}, "limits": {"cpu": "0.6", "memory": "1.2Gi"}},
            "volumeMounts": [
                {"name": "dshm", "mountPath": "/dev/shm"},
                {"name": "workspace", "mountPath": "/home/jovyan"},
            ],
        }],
    }}})
}

fn pvcviewer(name: &str, namespace: &str) -> Value {
    json!({
        "pvc": name,
        "rwoScheduling": true,
        "networking": {"basePrefix": "/pvcviewers", "rewrite": "/", "targetPort": 8080, "timeout": "30s"},
        "podSpec": {
            "serviceAccountName": ACCOUNT,
            "volumes": [{"name": "viewer-volume", "persistentVolumeClaim": {"claimName": name}}],
            "containers": [{
                "name": "browser",
                "image": "example.com/filebrowser:v2",
                "workingDir": "/data",
                "volumeMounts": [{"name": "viewer-volume", "mountPath": "/data"}],
                "env": [
                    {"name": "FB_ADDRESS", "value": "0.0.0.0"},
                    {"name": "FB_PORT", "value": "8080"},
                    {"name": "FB_DATABASE", "value": "/tmp/filebrowser.db"},
                    {"name": "FB_NOAUTH", "value": "true"},
                    {"name": "FB_BASEURL", "value": format!("/pvcviewers/{namespace}/{name}/")},
                ],
                "readinessProbe": {"tcpSocket": {"port": 8080}},
            }],
        },
    })
}

fn claim(namespace: &str, name: &str, access_mode: &str) -> Value {
    json!({
        "apiVersion": "v1",
        "kind": "PersistentVolumeClaim",
        "metadata": {"name": name, "namespace": namespace},
        "spec": {"accessModes": [access_mode], "resources": {"requests": {"storage": "5Gi"}}},
    })
}

fn submarine(namespace: &str) -> Value {
    let component = json!({"enabled": true, "storageSize": "10Gi"});
    json!({
        "version": "0.8.0",
        "server": {"replicas": 1},
        "database": {"storageSize": "1Gi"},
        "virtualservice": {"hosts": [format!("{namespace}.example.com")]},
        "tensorboard": component,
        "mlflow": component,
        "minio": component,
    })
}

/// One class: a Workspace with room for everyone, its Template and a Tenant.
fn course() -> Vec<Value> {
    vec![
        json!({
            "apiVersion": "crownlabs.polito.it/v1alpha1",
            "kind": "Workspace",
            "metadata": {"name": COURSE},
            "spec": {"prettyName": "Course", "quota": {"cpu": 10000, "memory": "20Ti", "instances": 10000}},
        }),
        json!({
            "apiVersion": "crownlabs.polito.it/v1alpha2",
            "kind": "Tenant",
            "metadata": {"name": "student"},
            "spec": {
                "firstName": "Sam",
                "lastName": "Student",
                "email": "student@example.com",
                "workspaces": [{"name": COURSE, "role": "user"}],
            },
        }),
        json!({
            "apiVersion": "crownlabs.polito.it/v1alpha2",
            "kind": "Template",
            "metadata": {"name": "editor", "namespace": COURSE},
            "spec": {
                "prettyName": "Editor",
                "description": "An editor in the browser, with a disk of its own",
                "workspace.crownlabs.polito.it/WorkspaceRef": {"name": COURSE},
                "environmentList": [{
                    "name": "editor",
                    "environmentType": "Standalone",
                    "image": "example.com/editor:v1",
                    "guiEnabled": true,
                    "persistent": true,
                    "mountMyDriveVolume": false,
                    "resources": {"cpu": 1, "reservedCPUPercentage": 25, "memory": "2Gi", "disk": "4Gi"},
                }],
            },
        }),
    ]
}

/// A pod that belongs to none of the five kinds: an application with a mesh sidecar, about 10 KB as the API server
/// returns it. They share the users' namespaces, and every fourth mounts a claim, so no controller can skip them all.
pub fn unrelated_pod(index: usize, namespaces: usize) -> Value {
    let app = format!("service-{:03}", index / 20);
    let container = |name: &str, port: u16, settings: usize| {
        let env = (0..settings).map(|n| {
            json!({"name": format!("{}_SETTING_{n}", name.to_uppercase()), "value": format!("https://{app}.example.com/v{n}")})
        });
        let probe = json!({"httpGet": {"path": "/healthz", "port": port}, "periodSeconds": 15});
        json!({
            "name": name,
            "image": format!("example.com/{app}/{name}@sha256:{index:064x}"),
            "args": ["serve", "--log-level=info", format!("--port={port}")],
            "env": env.collect::<Vec<_>>(),
            "ports": [{"name": name, "containerPort": port}],
            "resources": {"requests": {"cpu": "100m", "memory": "128Mi"}, "limits": {"memory": "1Gi"}},
            "readinessProbe": probe,
            "livenessProbe": probe,
            "securityContext": {"allowPrivilegeEscalation": false, "capabilities": {"drop": ["ALL"]}},
            "volumeMounts": [{"name": "config", "mountPath": "/etc/app"}, {"name": "data", "mountPath": "/data"}],
        })
    };
    let data = match index % 4 {
        0 => json!({"name": "data", "persistentVolumeClaim": {"claimName": format!("data-{index}")}}),
        _ => json!({"name": "data", "emptyDir": {}}),
    };
    json!({
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {
            "name": format!("{app}-{index:05}"),
            "namespace": namespace(index % namespaces),
            "labels": {
                "app.kubernetes.io/name": app,
                "app.kubernetes.io/version": "1.4.2",
                "app.kubernetes.io/managed-by": "Helm",
                "pod-template-hash": format!("{:010x}", index / 20),
            },
            "annotations": {
                "checksum/config": format!("{index:064x}"),
                "prometheus.io/scrape": "true",
                "prometheus.io/port": "15020",
            },
        },
        "spec": {
            "nodeName": format!("node-{:03}", index % 100),
            "containers": [container("app", 8080, 14), container("proxy", 15021, 16)],
            "volumes": [{"name": "config", "configMap": {"name": app}}, data],
        },
    })
}
