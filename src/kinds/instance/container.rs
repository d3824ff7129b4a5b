//! The Deployment and claim of a `Container` or `Standalone` environment.

use serde_json::{Value, json};

use super::environment::{GUI_PORT, probe};
use super::mounts::{MY_DRIVE, Mount};
use super::resolved::TEMPLATE_REF;
use super::site::Site;
use crate::model::child::{Child, Origin, REPLICAS};
use crate::model::json::Json;
use crate::model::quantity::Quantity;
use crate::model::resource::{CLAIM, DEPLOYMENT};

const USER: i64 = 1010;
const VOLUME: &str = "persistent";

pub fn children(site: &Site, mounts: &[Mount]) -> Vec<Child> {
    let environment = site.environment;
    let claim = environment
        .persistent
        .then(|| Child::new(&CLAIM, json!({"metadata": site.metadata(&site.name), "spec": environment.disk()})));
    let own = match environment.persistent {
        true => json!({"name": VOLUME, "persistentVolumeClaim": {"claimName": site.name}}),
        false => json!({"name": VOLUME, "emptyDir": {}}),
    };
    let (volumes, volume_mounts): (Vec<_>, Vec<_>) =
        [(own, json!({"name": VOLUME, "mountPath": environment.content_path()}))]
            .into_iter()
            .chain(mounts.iter().map(volume))
            .unzip();
    let sidecars = site.is_desktop().then(|| [websockify(site), x_server(site)]);
    let containers: Vec<_> =
        sidecars.into_iter().flatten().chain([application(site, volume_mounts)]).map(confined).collect();
    let is_running = site.of.spec.is_running();
    let manifest = json!({
        "metadata": site.metadata(&site.name),
        "spec": {
            "replicas": i32::from(is_running),
            "selector": {"matchLabels": site.selector()},
            "strategy": {"type": "Recreate"},
            "template": {
                "metadata": {"labels": site.selector()},
                "spec": {
                    "initContainers": downloader(site).map(|container| [confined(container)]),
                    "containers": containers,
                    "volumes": volumes,
                    "hostname": environment.guest_mode(),
                    "nodeSelector": site.node_selector(),
                    "securityContext": {"runAsUser": USER, "runAsGroup": USER, "fsGroup": USER, "runAsNonRoot": true},
                    "automountServiceAccountToken": false,
                    "enableServiceLinks": false,
                    "terminationGracePeriodSeconds": 10,
                },
            },
        },
    });
    let deployment = Child {
        origin: site.live.is_none().then(|| Origin::derived(TEMPLATE_REF)),
        ..Child::new(&DEPLOYMENT, manifest)
    };
    // A pod without a disk is only hidden when it is stopped, since ending it would lose its data.
    claim
        .into_iter()
        .chain([if is_running || site.is_persistent() { deployment.managing(&[REPLICAS]) } else { deployment }])
        .collect()
}

fn volume(mount: &Mount) -> (Value, Value) {
    match mount {
        Mount::Claim { name, path, is_read_only } => (
            json!({"name": name, "persistentVolumeClaim": {"claimName": name, "readOnly": is_read_only}}),
            json!({"name": name, "mountPath": path, "readOnly": is_read_only}),
        ),
        Mount::Nfs { server, path } => (
            json!({"name": "mydrive", "nfs": {"server": server, "path": path}}),
            json!({"name": "mydrive", "mountPath": MY_DRIVE}),
        ),
    }
}

fn confined(mut container: Value) -> Value {
    container.set(
        &["securityContext"],
        json!({"capabilities": {"drop": ["ALL"]}, "privileged": false, "allowPrivilegeEscalation": false}),
    );
    container
}

fn port(name: &str, number: u16) -> Value {
    json!({"name": name, "containerPort": number, "protocol": "TCP"})
}

fn sized([cpu, most_cpu]: [&str; 2], [memory, most_memory]: [&str; 2]) -> Value {
    json!({"requests": {"cpu": cpu, "memory": memory}, "limits": {"cpu": most_cpu, "memory": most_memory}})
}

fn from_application(site: &Site, name: &str, resource: &str, divisor: Option<&str>) -> Value {
    json!({"name": name, "valueFrom": {"resourceFieldRef": {"containerName": site.environment.name, "resource": resource, "divisor": divisor}}})
}

fn application(site: &Site, volume_mounts: Vec<Value>) -> Value {
    let (environment, options) = (site.environment, &site.environment.container_startup_options);
    let mut container = json!({
        "name": environment.name,
        "image": environment.image,
        "args": Some(&options.startup_args).filter(|args| !args.is_empty()),
        "workingDir": options.enforce_workdir.then(|| environment.content_path()),
        "resources": environment.compute(Quantity::ZERO, Quantity::ZERO),
        "volumeMounts": volume_mounts,
        "env": [from_application(site, "CROWNLABS_CPU_REQUESTS", "requests.cpu", None), from_application(site, "CROWNLABS_CPU_LIMITS", "limits.cpu", None)],
    });
    if !site.is_desktop() {
        container.push(&["env"], json!({"name": "CROWNLABS_BASE_PATH", "value": site.base_path()}));
        container.push(&["env"], json!({"name": "CROWNLABS_LISTEN_PORT", "value": GUI_PORT.to_string()}));
        container.push(&["ports"], port("gui", GUI_PORT));
        let path = if environment.rewrite_url { "/".to_owned() } else { site.base_path() };
        container.set(&["readinessProbe"], probe(json!({"httpGet": {"path": path, "port": "gui"}})));
    }
    container
}

fn websockify(site: &Site) -> Value {
    let settings = site.settings();
    json!({
        "name": "websockify",
        "image": settings.sidecar(&settings.websockify_image),
        "args": [
            format!("--http-addr=:{GUI_PORT}"),
            format!("--base-path={}", site.base_path()),
            "--metrics-addr=:9090",
            format!("--show-controls={}", !site.environment.disable_controls),
            format!("--instmetrics-server-endpoint={}", settings.metrics_endpoint),
            "--pod-name=$(POD_NAME)",
            "--cpu-limit=$(APP_CPU_LIMITS)",
            "--memory-limit=$(APP_MEM_LIMITS)",
        ],
        "env": [
            {"name": "POD_NAME", "valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}},
            from_application(site, "APP_CPU_LIMITS", "limits.cpu", Some("1m")),
            from_application(site, "APP_MEM_LIMITS", "limits.memory", None),
        ],
        "ports": [port("gui", GUI_PORT), port("metrics", 9090)],
        "resources": sized(["10m", "100m"], ["30Mi", "100Mi"]),
        "readinessProbe": probe(json!({"httpGet": {"path": "/healthz", "port": "gui"}})),
    })
}

fn x_server(site: &Site) -> Value {
    json!({
        "name": "xvnc",
        "image": site.settings().sidecar(&site.settings().vnc_image),
        "ports": [port("xvnc", 5900)],
        "resources": sized(["50m", "250m"], ["200Mi", "600Mi"]),
        "readinessProbe": probe(json!({"tcpSocket": {"port": "xvnc"}})),
    })
}

fn downloader(site: &Site) -> Option<Value> {
    let (spec, settings) = (site.of.spec, site.settings());
    let origins = [
        spec.content_urls.get(&site.environment.name).map(|urls| &urls.origin),
        (site.index == 0).then_some(&spec.customization_urls.content_origin),
        Some(&site.environment.container_startup_options.source_archive_url),
    ];
    let origin = origins.into_iter().flatten().find(|origin| !origin.is_empty())?;
    Some(json!({
        "name": "content-downloader",
        "image": settings.sidecar(settings.content_downloader_image.as_ref().unwrap_or(&settings.content_tools_image)),
        "args": settings.content_downloader_image.is_none().then_some(["download"]),
        "env": [{"name": "SOURCE_ARCHIVE", "value": origin}, {"name": "DESTINATION_PATH", "value": "/media/data"}],
        "resources": sized(["500m", "1"], ["256Mi", "1Gi"]),
        "volumeMounts": [{"name": VOLUME, "mountPath": "/media/data"}],
    }))
}
