//! From the components' descriptions to their workloads, Services and route.

use serde_json::{Value, json};

use super::adoption::{Hold, disagreement};
use super::api::SubmarineSpec;
use super::components::{self, Component, minio_keys};
use super::{Controller, SUBMARINE, Settings, access, addresses, storage};
use crate::model::child::{Child, Origin, Plan, REPLICAS};
use crate::model::condition::Cause;
use crate::model::json::Json;
use crate::model::object::Object;
use crate::model::pod::{self, superseded};
use crate::model::resource::{DEPLOYMENT, ROLE, SERVICE, STATEFUL_SET};
use crate::model::route::{Route, Rule};
use crate::model::view::Context;

pub const ROUTE: &str = "submarine-virtual-service";
pub const RESOURCE_EXISTS: &str = "ErrResourceExists";

const WAIT_FOR_DATABASE: &str =
    "until nc -z submarine-database 3306; do echo 'waiting for the database'; sleep 10; done";

/// Takes the bucket as its argument and the keys from its environment, so that nothing a user wrote is shell text.
const CREATE_BUCKET: &str = r#"for _ in {1..80}; do
  if mc --config-dir /tmp/.mc alias set minio http://submarine-minio-service:9000 "$MINIO_ACCESS_KEY" "$MINIO_SECRET_KEY"; then
    exec mc --config-dir /tmp/.mc mb --ignore-existing "minio/$1"
  fi
  sleep 15
done
exit 1
"#;

pub fn exists_already(child: &str) -> Cause {
    Cause::trouble(RESOURCE_EXISTS, format!("Resource {child:?} already exists and is not managed by Submarine"))
}

pub fn plan(controller: &Controller, submarine: &Object, cx: Context) -> Plan {
    let mut plan = Plan::default();
    if !owns_namespace(submarine, cx) {
        plan.obstacles.push((String::new(), exists_already(access::SERVER)));
        return plan;
    }
    let spec = submarine.spec::<SubmarineSpec>();
    let components = components::all(controller, submarine, &spec);
    access::plan(&controller.settings, &mut plan);
    storage::secrets(submarine, &spec, cx, &mut plan);
    components.iter().for_each(|component| storage::claim(submarine, component, cx, &mut plan));
    let may_create = plan.obstacles.is_empty();

    let mut rules = Vec::new();
    for component in &components {
        let live = cx.owned(submarine, component.resource, &component.name());
        let hold = hold(submarine, component, live.as_ref());
        let is_held = hold.as_ref().is_some_and(Hold::is_held);
        if !component.is_enabled && !is_held {
            plan.unwanted.push((component.resource, component.name()));
            plan.unwanted.extend(component.service.as_ref().map(|service| (&SERVICE, service.name.to_owned())));
            continue;
        }
        let held_image = live.as_ref().filter(|_| is_held && component.key == "minio").map(live_image);
        let mut workload = workload(&controller.settings, &spec, component, held_image.unwrap_or(component.image()));
        hold.iter().for_each(|hold| hold.mark(&mut workload));
        plan.children.push(Child { create: may_create, ..workload });
        plan.children.extend(service(component));
        if let Some(set) = live.as_ref().filter(|_| *component.resource == STATEFUL_SET) {
            let pods = pod::of(cx.view, &SUBMARINE, submarine.namespace(), set.name()).unwrap_or_default();
            plan.deletions.extend(pods.into_iter().filter_map(|pod| superseded::deletion(set, pod)));
        }
        rules.extend(component.service.as_ref().and_then(|service| {
            Some(Rule {
                prefix: service.route?.to_owned(),
                host: service.name.to_owned(),
                port: service.port,
                ..Rule::default()
            })
        }));
    }
    // A route catches every path, so one on a gateway that admission would refuse is neither created nor changed.
    if addresses::are_usable(controller, submarine, &spec).is_empty() {
        rules.sort_by_key(|rule| rule.prefix.is_empty());
        let (hosts, gateways) = (addresses::hosts(&spec), addresses::gateways(controller, &spec));
        controller.routing.publish(
            &Route { name: ROUTE.to_owned(), labels: Value::Null, hosts, gateways, rules },
            submarine,
            cx,
            &mut plan,
        );
    }
    plan
}

/// Of two Submarines that a race has admitted, the one that has the children wins, or else the older.
fn owns_namespace(submarine: &Object, cx: Context) -> bool {
    let mut rivals = cx.view.list(&SUBMARINE, submarine.namespace()).unwrap_or_default();
    rivals.retain(|rival| rival.name() != submarine.name());
    match cx.view.get(&ROLE, submarine.namespace(), access::SERVER).found() {
        Some(first_child) => !rivals.iter().any(|rival| first_child.is_controlled_by(rival)),
        None => rivals.iter().all(|rival| rival.is_terminating() || submarine.seniority() < rival.seniority()),
    }
}

/// The hold on the one field of this component's workload that upstream ignores.
fn hold(submarine: &Object, component: &Component, live: Option<&Object>) -> Option<Hold> {
    match component.key {
        "tensorboard" | "mlflow" => Some(Hold::of(live, &component.is_enabled.to_string(), submarine)),
        "minio" => Some(Hold::of(live, &component.image.0, submarine)),
        _ => None,
    }
}

fn live_image(workload: &Object) -> &str {
    workload["spec"]["template"]["spec"]["containers"][0]["image"].text()
}

/// A held field that the workload disagrees with.
pub fn held_field(submarine: &Object, component: &Component, live: &Object) -> Option<String> {
    hold(submarine, component, Some(live)).filter(Hold::is_held)?;
    if !component.is_enabled {
        return Some(disagreement(&component.field("enabled"), "the component still runs"));
    }
    let differs = component.key == "minio" && !component.image.0.is_empty() && component.image.0 != live_image(live);
    differs.then(|| disagreement(&component.field("image"), "MinIO runs the image that it was created with"))
}

fn workload(settings: &Settings, spec: &SubmarineSpec, component: &Component, image: &str) -> Child {
    let (name, images) = (component.name(), &spec.common.image);
    let labels = json!({"app": name});
    let mut container = component.container.clone();
    json_patch::merge(
        &mut container,
        &json!({"image": image, "imagePullPolicy": "IfNotPresent", "ports": [{"containerPort": component.port}]}),
    );
    let mut pod = json!({"serviceAccountName": component.account});
    if let Some(volume) = &component.volume {
        container.push(&["volumeMounts"], json!({"name": "volume", "mountPath": volume.path, "subPath": name}));
        pod.push(&["volumes"], json!({"name": "volume", "persistentVolumeClaim": {"claimName": component.claim()}}));
    }
    if let Some(bucket) = component.bucket {
        pod.set(&["initContainers"], init_containers(settings, spec, &name, bucket));
        pod.push(&["volumes"], json!({"name": "mc-config-vol", "emptyDir": {}}));
    }
    images.pull_secrets.iter().for_each(|secret| pod.push(&["imagePullSecrets"], json!({"name": secret})));
    let origin = origin(spec, component, &container);
    pod.push(&["containers"], container);

    let is_recreated = *component.resource == DEPLOYMENT && component.volume.is_some();
    let annotations = component.refuses_sidecar.then(|| json!({"sidecar.istio.io/inject": "false"}));
    let manifest = json!({
        "metadata": {"name": name},
        "spec": {
            "replicas": component.replicas,
            "selector": {"matchLabels": labels},
            "serviceName": (*component.resource == STATEFUL_SET).then_some(&name),
            // A rolling update stalls if the new pod lands on another node than the old one's claim.
            "strategy": is_recreated.then(|| json!({"type": "Recreate"})),
            "template": {"metadata": {"labels": labels, "annotations": annotations}, "spec": pod},
        },
    });
    let version =
        (component.image.0.is_empty() && !matches!(component.key, "tensorboard" | "minio")).then_some(&spec.version);
    let init_images = component.bucket.map(|_| [&images.busybox, &images.mc]);
    let inputs = json!([component.image.0, version, init_images, images.pull_secrets, component.inputs]);
    let child = Child::new(component.resource, manifest).managing(&[REPLICAS]).rolling_with(inputs, origin);
    if is_recreated { child.managing(&[&["spec", "strategy"]]) } else { child }
}

fn origin(spec: &SubmarineSpec, component: &Component, container: &Value) -> Origin {
    let origin = Origin::derived(format!("spec.{}", component.key));
    match component.key {
        "server" => {
            let built_in = container["env"].items().len().saturating_sub(spec.server.env.len());
            (0..spec.server.env.len()).fold(origin, |origin, index| {
                origin.mapping(
                    format!("spec.containers[0].env[{}]", built_in + index),
                    format!("spec.server.env[{index}]"),
                )
            })
        }
        "database" => origin.mapping(
            "spec.containers[0].env[0].valueFrom.secretKeyRef.name",
            component.field("mysqlRootPasswordSecret"),
        ),
        _ => origin,
    }
}

fn init_containers(settings: &Settings, spec: &SubmarineSpec, workload: &str, bucket: &str) -> Value {
    let image = |chosen: &str, default: &str| if chosen.is_empty() { default.to_owned() } else { chosen.to_owned() };
    // Istio's proxy user, whose traffic skips the sidecar that has not started yet.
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

fn service(component: &Component) -> Option<Child> {
    let service = component.service.as_ref()?;
    let (selector, is_database) = (json!({"app": component.name()}), *component.resource == STATEFUL_SET);
    let metadata = json!({"name": service.name, "labels": (component.key == "server").then_some(&selector)});
    let mut child = Child::service(
        metadata,
        &selector,
        (if is_database { service.name } else { "http" }, service.port, component.port.into()),
    );
    if is_database {
        child.manifest.set(&["spec", "clusterIP"], "None");
    }
    Some(child)
}
