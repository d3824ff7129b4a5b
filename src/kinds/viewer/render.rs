//! A Viewer's Deployment, Service and endpoint.

use serde_json::{Value, json};

use super::{Viewer, Viewers};
use crate::framework::child::{Child, Origin};
use crate::framework::field::FieldPath;
use crate::k8s::image;
use crate::k8s::meta::Labels;
use crate::k8s::orphan::Orphan;
use crate::k8s::pod_spec::PodSpec;
use crate::k8s::resource::DEPLOYMENT;
use crate::workspace::exposure::Endpoint;
use crate::workspace::readiness;

const PORT: u16 = 6006;

pub fn deployment_name(viewer: &Viewer) -> String {
    format!("{}-deployment", viewer.name())
}

pub fn container_name(viewer: &Viewer) -> String {
    format!("{}-pod", viewer.name())
}

pub fn prefix(viewer: &Viewer) -> String {
    format!("/tensorboard/{}/", viewer.name())
}

/// Returns the name of the Viewer whose Deployment or Service this is.
pub fn viewer_of(orphan: &Orphan) -> Option<&str> {
    let name = orphan.selects("viewer").filter(|_| orphan.selects("app") == Some("viewer"))?;
    matches!(orphan.name().strip_prefix(name)?, "-deployment" | "-service").then_some(name)
}

pub fn selector(viewer: &Viewer) -> Labels {
    let labels = [("deployment", &*deployment_name(viewer)), ("app", "viewer"), ("viewer", viewer.name())];
    labels.map(|(key, value)| (key.to_owned(), value.to_owned())).into()
}

pub fn endpoint(viewer: &Viewer) -> Endpoint {
    Endpoint { prefix: prefix(viewer), target_port: PORT.into(), ..Endpoint::default() }
}

pub fn children(kind: &Viewers, viewer: &Viewer) -> [Child; 2] {
    let selector = json!(selector(viewer));
    [deployment(kind, viewer, &selector), service(viewer, &selector)]
}

fn deployment(kind: &Viewers, viewer: &Viewer, selector: &Value) -> Child {
    let default_image = &kind.settings.viewer_image;
    let tensorboard = &viewer.spec.tensorboard_spec;
    let image = if tensorboard.tensorflow_image.is_empty() { default_image } else { &tensorboard.tensorflow_image };
    let (mut metadata, written) = PodSpec::of_template(&viewer.spec.pod_template_spec);
    let inputs = json!([tensorboard.log_dir, tensorboard.tensorflow_image, metadata, written.canonical()]);
    json_patch::merge(&mut metadata, &json!({"labels": selector}));
    let manifest = json!({
        "metadata": {"name": deployment_name(viewer)},
        "spec": {"selector": {"matchLabels": selector}, "template": {"metadata": metadata}},
    });
    let origin = Origin::derived(["spec", "podTemplateSpec"])
        .mapping(
            FieldPath::from(["spec"]).item("containers", 0).field("image"),
            ["spec", "tensorboardSpec", "tensorflowImage"],
        )
        .mapping(["spec"], ["spec", "podTemplateSpec", "spec"])
        .mapping(["metadata"], ["spec", "podTemplateSpec", "metadata"]);
    let mut spec = pod_spec(viewer, &container_name(viewer), image);
    spec.default_to_last_lines();
    if kind.shared.readiness_probe {
        readiness::add_probe(&mut spec, &PORT.into());
    }
    viewer.run_state().apply_while_stopped(Child::workload(&DEPLOYMENT, manifest, spec).rolling_with(inputs, origin))
}

/// Returns the user's pod spec with the name, image, arguments and ports of its first container replaced.
pub fn pod_spec<'a>(viewer: &'a Viewer, container: &str, image: &str) -> PodSpec<'a> {
    let log_dir = &viewer.spec.tensorboard_spec.log_dir;
    let mut args =
        vec!["tensorboard".to_owned(), format!("--logdir={log_dir}"), format!("--path_prefix={}", prefix(viewer))];
    // Without `--bind_all`, TensorFlow 2 listens only on localhost. TensorFlow 1 does not know the flag.
    if !image::tag(image).is_some_and(|tag| tag.starts_with("1.")) {
        args.push("--bind_all".to_owned());
    }
    let (_, mut spec) = PodSpec::of_template(&viewer.spec.pod_template_spec);
    spec.overlay_first_container(
        &json!({"name": container, "image": image, "args": args, "ports": [{"containerPort": PORT}]}),
    );
    spec
}

fn service(viewer: &Viewer, selector: &Value) -> Child {
    let name = viewer.name();
    let prefix = prefix(viewer);
    let mapping = format!(
        "\n---\napiVersion: ambassador/v0\nkind: Mapping\nname: viewer-mapping-{name}\nprefix: {prefix}\nrewrite: {prefix}\nservice: {name}-service"
    );
    let metadata = json!({
        "name": format!("{name}-service"),
        "labels": {"app": "viewer", "viewer": name},
        "annotations": {"getambassador.io/config": mapping},
    });
    Child::service(metadata, selector, ("http", 80, PORT.into()))
}
