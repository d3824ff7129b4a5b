//! The pods that keep starts from waiting for an image or a node: `prePull` and `spare`.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::framework::child::Child;
use crate::framework::plan::Plan;
use crate::framework::view::{Context, Unknown};
use crate::k8s::json::{Json, at, fingerprint};
use crate::k8s::pod_spec::PodSpec;
use crate::k8s::resource::{DAEMON_SET, DEPLOYMENT, Resource};
use crate::kinds::hub::api::Size;
use crate::kinds::hub::{Choice, HUB_LABEL, Hub, pod};
use crate::workspace::gated::SPARE_PRIORITY_CLASS;

const ROLE_LABEL: &str = "berth.dev/role";
/// The annotation with the fingerprint of the template that berth last wrote.
const REVISION: &str = "berth.dev/revision";
/// The fields of the Hub's `podSpec` that decide where a server can run, and which images it can pull.
const PLACEMENT: [&str; 6] =
    ["affinity", "imagePullSecrets", "nodeSelector", "runtimeClassName", "serviceAccountName", "tolerations"];

pub fn plan(hub: &Hub, cx: Context, plan: &mut Plan) -> Result<(), Unknown> {
    let pullers = hub.spec.pre_pull.then(|| pullers(hub));
    keep(hub, (&DAEMON_SET, "pre-pull"), pullers, cx, plan)?;
    let placeholders = placeholder(hub).filter(|_| hub.spec.spare > 0);
    keep(hub, (&DEPLOYMENT, "spare"), placeholders, cx, plan)
}

/// Plans a workload with this pod spec, or its deletion if there is none.
fn keep(
    hub: &Hub,
    (resource, role): (&'static Resource, &str),
    pod_spec: Option<Value>,
    cx: Context,
    plan: &mut Plan,
) -> Result<(), Unknown> {
    let name = format!("{}-{role}", hub.name());
    let Some(pod_spec) = pod_spec else {
        plan.unwanted.push((resource, name));
        return Ok(());
    };
    let labels = json!({HUB_LABEL: hub.name(), ROLE_LABEL: role});
    let revision = fingerprint(pod_spec.clone());
    let manifest = json!({
        "metadata": {"name": name, "labels": labels, "annotations": {REVISION: revision}},
        "spec": {"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}}},
    });
    let mut child = Child { part: role.to_owned(), ..Child::workload(resource, manifest, PodSpec::owned(pod_spec)) };
    if *resource == DEPLOYMENT {
        child = child.with_managed_field(&["spec", "replicas"], hub.spec.spare);
        child.manifest.set(&["spec", "strategy", "type"], "Recreate");
    } else {
        // These pods serve nobody, so all nodes may fetch a new image at once.
        child.manifest.set(&["spec", "updateStrategy", "rollingUpdate", "maxUnavailable"], "100%");
    }
    // The API server adds defaults to the template, so only the annotation tells whether that is up to date.
    let live = cx.view.get(resource, hub.namespace(), &name)?.map(|live| live.object());
    let is_outdated = live.is_some_and(|live| live.annotation(REVISION) != Some(&revision));
    plan.children.push(if is_outdated { child.managing(&[&["spec", "template"]]) } else { child });
    Ok(())
}

/// Each image gets a container that sleeps, since the kubelet removes images that no container uses.
fn pullers(hub: &Hub) -> Value {
    let mut spec = idle_pod(hub);
    let resources = json!({"requests": {"cpu": 0, "memory": 0}, "limits": {"cpu": "100m", "memory": "32Mi"}});
    let images: BTreeSet<_> = hub.spec.images.iter().map(|image| &image.image).collect();
    for (index, image) in images.into_iter().enumerate() {
        spec.push(&["containers"], sleeper(&format!("image-{index}"), image, &resources));
    }
    let sizes = Size::all(&hub.spec);
    sizes.iter().flat_map(|size| &size.tolerations).for_each(|it| spec.push(&["tolerations"], it.clone()));
    const TERMS: &[&str] =
        &["affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms"];
    if sizes.iter().all(|size| !size.node_selector.is_empty()) && at(&spec, TERMS).is_blank() {
        let term = |size: &Size| {
            let labels =
                size.node_selector.iter().map(|(key, value)| json!({"key": key, "operator": "In", "values": [value]}));
            json!({"matchExpressions": labels.collect::<Value>()})
        };
        spec.set(TERMS, sizes.iter().map(term).collect::<Value>());
    }
    spec
}

/// The scheduler evicts such a pod for a real server, and an autoscaler then orders a node for its replacement.
fn placeholder(hub: &Hub) -> Option<Value> {
    let size = Size::all(&hub.spec).first()?;
    let mut spec = idle_pod(hub);
    pod::place(&mut spec, size);
    spec.push(&["containers"], sleeper("placeholder", &hub.spec.images.first()?.image, &size.resources_in(&hub.spec)));
    Some(spec)
}

fn idle_pod(hub: &Hub) -> Value {
    let mut spec = pod::confined();
    let base = PodSpec::of(&hub.spec.pod_spec);
    PLACEMENT.into_iter().for_each(|field| spec.set(&[field], at(base.json(), &[field]).clone()));
    spec.set(&["priorityClassName"], SPARE_PRIORITY_CLASS);
    // With 0, the pod would vanish while its container still runs, which can crash a kubelet of Kubernetes 1.34.
    spec.set(&["terminationGracePeriodSeconds"], 1);
    spec
}

fn sleeper(name: &str, image: &str, resources: &Value) -> Value {
    let command = ["sleep", "2147483647"];
    json!({"name": name, "image": image, "command": command, "resources": resources, "securityContext": pod::unprivileged()})
}
