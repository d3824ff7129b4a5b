//! A Viewer's Deployment and Service. It has no route: the Pipelines UI proxies to the Service.

use serde_json::{Value, json};

use super::api::ViewerSpec;
use crate::model::child::{Child, Origin};
use crate::model::json::Json;
use crate::model::object::Object;
use crate::model::pod::{canonical, image};
use crate::model::resource::DEPLOYMENT;

const PORT: u16 = 6006;

pub fn deployment_name(viewer: &Object) -> String {
    format!("{}-deployment", viewer.name())
}

pub fn prefix(viewer: &Object) -> String {
    format!("/tensorboard/{}/", viewer.name())
}

/// The user's pod spec with four fields of its first container replaced.
pub fn pod_spec(viewer: &Object, container: &str, image: &str) -> Value {
    let log_dir = viewer["spec"]["tensorboardSpec"]["logDir"].text();
    let mut args =
        vec!["tensorboard".to_owned(), format!("--logdir={log_dir}"), format!("--path_prefix={}", prefix(viewer))];
    // TensorFlow 2 listens on localhost without the flag, and TensorFlow 1 does not know it.
    if !image::tag(image).is_some_and(|tag| tag.starts_with("1.")) {
        args.push("--bind_all".to_owned());
    }
    let mut spec = viewer["spec"]["podTemplateSpec"]["spec"].clone();
    if spec["containers"].is_blank() {
        spec.push(&["containers"], json!({}));
    }
    if let Some(first) = spec.pointer_mut("/containers/0") {
        json_patch::merge(
            first,
            &json!({"name": container, "image": image, "args": args, "ports": [{"containerPort": PORT}]}),
        );
    }
    spec
}

pub fn children(viewer: &Object, default_image: &str) -> Vec<Child> {
    let (name, tensorboard) = (viewer.name(), viewer.spec::<ViewerSpec>().tensorboard_spec);
    let image = if tensorboard.tensorflow_image.is_empty() { default_image } else { &tensorboard.tensorflow_image };
    let selector = json!({"deployment": deployment_name(viewer), "app": "viewer", "viewer": name});
    let written = &viewer["spec"]["podTemplateSpec"];
    let mut metadata =
        json!({"labels": written["metadata"]["labels"], "annotations": written["metadata"]["annotations"]});
    let inputs =
        json!([tensorboard.log_dir, tensorboard.tensorflow_image, metadata, canonical::spec(&written["spec"])]);
    json_patch::merge(&mut metadata, &json!({"labels": selector}));
    let deployment = json!({
        "metadata": {"name": deployment_name(viewer)},
        "spec": {
            "selector": {"matchLabels": selector},
            "template": {"metadata": metadata, "spec": pod_spec(viewer, &format!("{name}-pod"), image)},
        },
    });
    let origin = Origin::derived("spec.podTemplateSpec")
        .mapping("spec.containers[0].image", "spec.tensorboardSpec.tensorflowImage")
        .mapping("spec", "spec.podTemplateSpec.spec")
        .mapping("metadata", "spec.podTemplateSpec.metadata");

    let prefix = prefix(viewer);
    let mapping = format!(
        "\n---\napiVersion: ambassador/v0\nkind: Mapping\nname: viewer-mapping-{name}\nprefix: {prefix}\nrewrite: {prefix}\nservice: {name}-service"
    );
    let service = json!({
        "name": format!("{name}-service"),
        "labels": {"app": "viewer", "viewer": name},
        "annotations": {"getambassador.io/config": mapping},
    });
    vec![
        Child::new(&DEPLOYMENT, deployment).rolling_with(inputs, origin),
        Child::service(service, &selector, ("http", 80, PORT.into())),
    ]
}
