//! Renders a component's workload and Service.

use serde_json::{Value, json};

use super::Settings;
use super::admit::ROOT_SECRET;
use super::api::SubmarineSpec;
use super::components::{Component, Role, minio_keys};
use crate::framework::child::{Child, Origin};
use crate::framework::field::FieldPath;
use crate::k8s::json::Json;
use crate::k8s::pod_spec::PodSpec;
use crate::k8s::workload::WorkloadKind;
use crate::workspace::lifecycle::{PowerSwitch, RunState};

const WAIT_FOR_DATABASE: &str =
    "until nc -z submarine-database 3306; do echo 'waiting for the database'; sleep 10; done";

/// The script that creates a bucket. It takes the bucket as an argument and the keys from its environment, so that the
/// shell never interprets anything that a user wrote.
const CREATE_BUCKET: &str = r#"for _ in {1..80}; do
  if mc --config-dir /tmp/.mc alias set minio http://submarine-minio-service:9000 "$MINIO_ACCESS_KEY" "$MINIO_SECRET_KEY"; then
    exec mc --config-dir /tmp/.mc mb --ignore-existing "minio/$1"
  fi
  sleep 15
done
exit 1
"#;

pub fn workload(settings: &Settings, spec: &SubmarineSpec, component: &Component, image: &str) -> Child {
    let name = component.name();
    let kind = component.role.workload_kind();
    let labels = json!({"app": name});
    let annotations = component.disables_sidecar.then(|| json!({"sidecar.istio.io/inject": "false"}));
    let manifest = json!({
        "metadata": {"name": name},
        "spec": {
            "selector": {"matchLabels": labels},
            "serviceName": (kind == WorkloadKind::StatefulSet).then_some(&name),
            "template": {"metadata": {"labels": labels, "annotations": annotations}},
        },
    });
    let pod_spec = pod_spec(settings, spec, component, image);
    let origin = origin(spec, component, &pod_spec);
    let mut child = Child::workload(kind.resource(), manifest, pod_spec).rolling_with(inputs(spec, component), origin);
    if kind == WorkloadKind::Deployment && component.volume.is_some() {
        // A rolling update stalls if the new pod lands on another node than the old one's claim.
        child = child.with_managed_field(&["spec", "strategy"], json!({"type": "Recreate"}));
    }
    // The server and the agent use `SUBMARINE_UID` in the owner references of what they create. With a stale UID, as
    // after a restore, the garbage collector would delete those objects.
    child = child.identified_by(&["SUBMARINE_UID"]);
    RunState::Running.apply(child, PowerSwitch::replicas(component.replicas))
}

fn inputs(spec: &SubmarineSpec, component: &Component) -> Value {
    let images = &spec.common.image;
    let version = component.follows_version().then_some(&spec.version);
    let init_images = component.bucket.map(|_| [&images.busybox, &images.mc]);
    json!([component.chosen_image, version, init_images, images.pull_secrets, component.inputs])
}

fn pod_spec(settings: &Settings, spec: &SubmarineSpec, component: &Component, image: &str) -> PodSpec<'static> {
    let mut container = component.container.clone();
    json_patch::merge(
        &mut container,
        &json!({"image": image, "imagePullPolicy": "IfNotPresent", "ports": [{"containerPort": component.port}]}),
    );
    let mut pod = json!({"serviceAccountName": component.account});
    if let Some(volume) = &component.volume {
        container
            .push(&["volumeMounts"], json!({"name": "volume", "mountPath": volume.path, "subPath": component.name()}));
        pod.push(
            &["volumes"],
            json!({"name": "volume", "persistentVolumeClaim": {"claimName": component.role.claim()}}),
        );
    }
    if let Some(bucket) = component.bucket {
        pod.set(&["initContainers"], init_containers(settings, spec, &component.name(), bucket));
        pod.push(&["volumes"], json!({"name": "mc-config-vol", "emptyDir": {}}));
    }
    for secret in &spec.common.image.pull_secrets {
        pod.push(&["imagePullSecrets"], json!({"name": secret}));
    }
    pod.push(&["containers"], container);
    PodSpec::owned(pod)
}

fn origin(spec: &SubmarineSpec, component: &Component, pod_spec: &PodSpec) -> Origin {
    let origin = Origin::derived(["spec", component.role.key()]);
    let variable = |index| FieldPath::from(["spec"]).item("containers", 0).item("env", index);
    match component.role {
        Role::Server => {
            let all = pod_spec.first_container().map_or(0, |server| server.env().count());
            let built_in = all.saturating_sub(spec.server.env.len());
            let map =
                |origin: Origin, index| origin.mapping(variable(built_in + index), component.field("env").index(index));
            (0..spec.server.env.len()).fold(origin, map)
        }
        Role::Database => {
            origin.mapping(variable(0).field("valueFrom").field("secretKeyRef").field("name"), ROOT_SECRET)
        }
        _ => origin,
    }
}

fn init_containers(settings: &Settings, spec: &SubmarineSpec, workload: &str, bucket: &str) -> Value {
    let image = |chosen: &str, default: &str| if chosen.is_empty() { default.to_owned() } else { chosen.to_owned() };
    // 1337 is Istio's proxy user, whose traffic bypasses the sidecar. The sidecar has not started yet when init
    // containers run.
    let user = (settings.is_openshift() && settings.submarine_seldon_istio)
        .then(|| json!({"runAsUser": 1337, "runAsGroup": 1337}));
    json!([
        {
            "name": "check-database-connection",
            "image": image(&spec.common.image.busybox, &settings.submarine_busybox_image),
            "command": ["sh", "-c", WAIT_FOR_DATABASE],
            "securityContext": user,
        },
        {
            "name": format!("{workload}-initcontainer"),
            "image": image(&spec.common.image.mc, &settings.submarine_mc_image),
            "command": ["/bin/bash", "-c", CREATE_BUCKET, "create-bucket", bucket],
            "env": minio_keys(),
            "volumeMounts": [{"name": "mc-config-vol", "mountPath": "/tmp/.mc"}],
            "securityContext": user,
        },
    ])
}

pub fn service(component: &Component) -> Option<Child> {
    let service = component.service.as_ref()?;
    let selector = json!({"app": component.name()});
    let metadata = json!({"name": service.name, "labels": (component.role == Role::Server).then_some(&selector)});
    let port_name = if component.role == Role::Database { service.name } else { "http" };
    let mut child = Child::service(metadata, &selector, (port_name, service.port, component.port.into()));
    if component.role == Role::Database {
        child.manifest.set(&["spec", "clusterIP"], "None");
    }
    Some(child)
}
