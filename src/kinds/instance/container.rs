//! The Deployment and claim of a `Container` or `Standalone` environment.

use serde_json::{Value, json};

use super::TEMPLATE_REF;
use super::environment::{GUI_PORT, probe};
use super::instance_env::InstanceEnv;
use super::mounts::{MY_DRIVE, Mount};
use super::restored::path_id_in;
use super::workload::{DATA, LiveWorkload};
use crate::framework::child::{Child, Origin};
use crate::k8s::json::Json;
use crate::k8s::pod_spec::PodSpec;
use crate::k8s::quantity::Quantity;
use crate::k8s::resource::{CLAIM, DEPLOYMENT};
use crate::workspace::lifecycle::PowerSwitch;

const USER: i64 = 1010;
const WEBSOCKIFY: &str = "websockify";
const X_SERVER: &str = "xvnc";
/// The containers that a desktop has beside its application.
pub const SIDECARS: [&str; 2] = [WEBSOCKIFY, X_SERVER];
const BASE_PATH_VARIABLE: &str = "CROWNLABS_BASE_PATH";
const BASE_PATH_FLAG: &str = "--base-path=";

/// Returns the environment's claim, if it is persistent, and its Deployment. `is_renderable` says whether the Template
/// can be trusted to render a pod from.
pub fn children(env: &InstanceEnv, mounts: &[Mount], is_renderable: bool) -> Vec<Child> {
    let mut children = Vec::new();
    if env.spec.persistent {
        children.push(Child::new(&CLAIM, json!({"metadata": env.metadata(), "spec": env.spec.disk()})));
    }
    let mut deployment = deployment(env, mounts);
    let state = env.run_state();
    let switch = PowerSwitch::replicas(1);
    if is_renderable && serves_another_path(env) {
        deployment = deployment.managing(&[&["spec", "template", "spec"]]);
    }
    // A pod without a disk keeps running when the Instance is stopped, because deleting it would lose its data. It
    // loses only its Service and its route.
    let keeps_running = !state.is_running() && !env.is_persistent();
    children.push(if keeps_running {
        state.apply_at_creation(deployment, switch)
    } else {
        state.apply(deployment, switch)
    });
    children
}

/// Returns the URL path that a pod is configured to serve, from its environment variable or its sidecar's flag.
pub fn base_path_of<'a>(pod: &'a PodSpec) -> Option<&'a str> {
    // The variable is checked first because it cannot be forged. A Template's author can name an application
    // `websockify` and give it any arguments, but cannot set a variable.
    pod.containers().find_map(|container| container.variable(BASE_PATH_VARIABLE)).or_else(|| {
        let sidecar = pod.containers().find(|container| container.name() == WEBSOCKIFY)?;
        sidecar.args().find_map(|argument| argument.strip_prefix(BASE_PATH_FLAG))
    })
}

/// Whether the live Deployment serves another Instance's path, because it was copied from that Instance. This is the
/// only case in which berth rewrites the pod template.
pub fn serves_another_path(env: &InstanceEnv) -> bool {
    let Some(LiveWorkload::Deployment(live)) = &env.live else { return false };
    base_path_of(live.pod_spec()).and_then(path_id_in).is_some_and(|id| id != env.resolved.path_id)
}

fn deployment(env: &InstanceEnv, mounts: &[Mount]) -> Child {
    let environment = env.spec;
    let own = if environment.persistent {
        json!({"name": DATA, "persistentVolumeClaim": {"claimName": env.name}})
    } else {
        json!({"name": DATA, "emptyDir": {}})
    };
    let (volumes, volume_mounts): (Vec<_>, Vec<_>) =
        [(own, json!({"name": DATA, "mountPath": environment.content_path()}))]
            .into_iter()
            .chain(mounts.iter().map(volume))
            .unzip();
    let sidecars = env.is_desktop().then(|| [websockify(env), x_server(env)]);
    let containers: Vec<_> =
        sidecars.into_iter().flatten().chain([application(env, volume_mounts)]).map(unprivileged).collect();
    let annotations = Some(&env.resolved.kind.pod_annotations).filter(|annotations| !annotations.is_empty());
    let manifest = json!({
        "metadata": env.metadata(),
        "spec": {
            "selector": {"matchLabels": env.selector()},
            "strategy": {"type": "Recreate"},
            "template": {
                "metadata": {"labels": env.selector(), "annotations": annotations},
                "spec": {
                    "initContainers": downloader(env).map(|container| [unprivileged(container)]),
                    "containers": containers,
                    "volumes": volumes,
                    "hostname": environment.guest_mode(),
                    "nodeSelector": env.node_selector(),
                    "securityContext": {
                        "runAsUser": USER,
                        "runAsGroup": USER,
                        "runAsNonRoot": true,
                        "fsGroup": USER,
                        "fsGroupChangePolicy": "OnRootMismatch",
                    },
                    "automountServiceAccountToken": false,
                    "enableServiceLinks": false,
                    "terminationGracePeriodSeconds": 10,
                },
            },
        },
    });
    Child { origin: env.live.is_none().then(|| Origin::derived(TEMPLATE_REF)), ..Child::new(&DEPLOYMENT, manifest) }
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

fn unprivileged(mut container: Value) -> Value {
    container.set(
        &["securityContext"],
        json!({"capabilities": {"drop": ["ALL"]}, "privileged": false, "allowPrivilegeEscalation": false}),
    );
    container
}

fn port(name: &str, number: u16) -> Value {
    json!({"name": name, "containerPort": number, "protocol": "TCP"})
}

fn resources([cpu, cpu_limit]: [&str; 2], [memory, memory_limit]: [&str; 2]) -> Value {
    json!({"requests": {"cpu": cpu, "memory": memory}, "limits": {"cpu": cpu_limit, "memory": memory_limit}})
}

fn resource_variable(env: &InstanceEnv, name: &str, resource: &str, divisor: Option<&str>) -> Value {
    json!({"name": name, "valueFrom": {"resourceFieldRef": {"containerName": env.spec.name, "resource": resource, "divisor": divisor}}})
}

fn application(env: &InstanceEnv, volume_mounts: Vec<Value>) -> Value {
    let environment = env.spec;
    let options = &env.spec.container_startup_options;
    let mut container = json!({
        "name": environment.name,
        "image": environment.image,
        "args": Some(&options.startup_args).filter(|args| !args.is_empty()),
        "workingDir": options.enforce_workdir.then(|| environment.content_path()),
        "resources": environment.compute(Quantity::ZERO, Quantity::ZERO),
        "volumeMounts": volume_mounts,
        "terminationMessagePolicy": "FallbackToLogsOnError",
        "env": [resource_variable(env, "CROWNLABS_CPU_REQUESTS", "requests.cpu", None), resource_variable(env, "CROWNLABS_CPU_LIMITS", "limits.cpu", None)],
    });
    if !env.is_desktop() {
        container.push(&["env"], json!({"name": BASE_PATH_VARIABLE, "value": env.base_path()}));
        container.push(&["env"], json!({"name": "CROWNLABS_LISTEN_PORT", "value": GUI_PORT.to_string()}));
        container.push(&["ports"], port("gui", GUI_PORT));
        let path = if environment.rewrite_url { "/".to_owned() } else { env.base_path() };
        // code-server needs `rewriteURL`, and would count each HTTP probe as user activity and never be idle. So such
        // an application gets a TCP probe if idle Instances are stopped.
        let handler = match environment.rewrite_url
            && env.resolved.kind.config.policy.as_ref().is_some_and(|policy| policy.stops_idle)
        {
            true => json!({"tcpSocket": {"port": "gui"}}),
            false => json!({"httpGet": {"path": path, "port": "gui"}}),
        };
        container.set(&["readinessProbe"], probe(handler));
    }
    container
}

fn websockify(env: &InstanceEnv) -> Value {
    let settings = env.settings();
    json!({
        "name": WEBSOCKIFY,
        "image": settings.sidecar(&settings.websockify_image),
        "args": [
            format!("--http-addr=:{GUI_PORT}"),
            format!("{BASE_PATH_FLAG}{}", env.base_path()),
            "--metrics-addr=:9090",
            format!("--show-controls={}", !env.spec.disable_controls),
            format!("--instmetrics-server-endpoint={}", settings.metrics_endpoint),
            "--pod-name=$(POD_NAME)",
            "--cpu-limit=$(APP_CPU_LIMITS)",
            "--memory-limit=$(APP_MEM_LIMITS)",
        ],
        "env": [
            {"name": "POD_NAME", "valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}},
            resource_variable(env, "APP_CPU_LIMITS", "limits.cpu", Some("1m")),
            resource_variable(env, "APP_MEM_LIMITS", "limits.memory", None),
        ],
        "ports": [port("gui", GUI_PORT), port("metrics", 9090)],
        "resources": resources(["10m", "100m"], ["30Mi", "100Mi"]),
        "readinessProbe": probe(json!({"httpGet": {"path": "/healthz", "port": "gui"}})),
    })
}

fn x_server(env: &InstanceEnv) -> Value {
    json!({
        "name": X_SERVER, "image": env.settings().sidecar(&env.settings().vnc_image),
        "ports": [port("xvnc", 5900)],
        "resources": resources(["50m", "250m"], ["200Mi", "600Mi"]),
        "readinessProbe": probe(json!({"tcpSocket": {"port": "xvnc"}})),
    })
}

fn downloader(env: &InstanceEnv) -> Option<Value> {
    let spec = &env.resolved.instance.spec;
    let settings = env.settings();
    let origins = [
        spec.content_urls.get(&env.spec.name).map(|urls| &urls.origin),
        (env.index == 0).then_some(&spec.customization_urls.content_origin),
        Some(&env.spec.container_startup_options.source_archive_url),
    ];
    let origin = origins.into_iter().flatten().find(|origin| !origin.is_empty())?;
    Some(json!({
        "name": "content-downloader",
        "image": settings.sidecar(settings.content_downloader_image.as_ref().unwrap_or(&settings.content_tools_image)),
        "args": settings.content_downloader_image.is_none().then_some(["download"]),
        "env": [{"name": "SOURCE_ARCHIVE", "value": origin}, {"name": "DESTINATION_PATH", "value": "/media/data"}],
        "resources": resources(["500m", "1"], ["256Mi", "1Gi"]),
        "volumeMounts": [{"name": DATA, "mountPath": "/media/data"}],
    }))
}
