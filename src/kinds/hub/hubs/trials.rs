//! The pods with which a Hub is tried at admission, so that its administrator hears of a mistake and not its members.

use serde_json::json;

use crate::framework::child::{Child, Origin};
use crate::framework::field::FieldPath;
use crate::k8s::json::{Json, at};
use crate::k8s::pod_spec::PodSpec;
use crate::k8s::resource::POD;
use crate::kinds::hub::api::{Home, Image, Size};
use crate::kinds::hub::pod::{Launch, shared_volume};
use crate::kinds::hub::{Choice, HUB_LABEL, Hub};

/// A Hub may have this many images, and as many sizes.
pub const MAX_CHOICES: usize = 32;

/// Returns a pod for each image with the default size, and one for each further size with the default image.
pub fn of(hub: &Hub) -> Vec<Child> {
    let images = hub.spec.images.len().min(MAX_CHOICES);
    let sizes = if images == 0 { 0 } else { Size::all(&hub.spec).len().min(MAX_CHOICES) };
    let pairs = (0..images).map(|image| (image, 0)).chain((1..sizes).map(|size| (0, size)));
    pairs.map(|(image, size)| trial(hub, image, size)).collect()
}

fn trial(hub: &Hub, image_index: usize, size_index: usize) -> Child {
    let image = &hub.spec.images[image_index];
    let size = &Size::all(&hub.spec)[size_index];
    let home = &Home::new(&hub.spec.home.claim, "");
    let spec = Launch { hub: &hub.spec, image, size, home, user: "user", is_staff: false, is_safe: false }.pod_spec();
    let origin = origin(hub, &spec, (image_index, image), (size_index, size));
    let manifest = json!({
        "metadata": {"name": format!("{}-{}", image.name, size.name)},
        "spec": {"template": {"metadata": {"labels": {HUB_LABEL: hub.name()}}}},
    });
    Child { origin: Some(origin), ..Child::workload(&POD, manifest, spec) }
}

/// Maps each part of the pod to the field of the Hub that it comes from.
fn origin(
    hub: &Hub,
    spec: &PodSpec,
    (image_index, image): (usize, &Image),
    (size_index, size): (usize, &Size),
) -> Origin {
    let top = FieldPath::from(["spec"]);
    let server = top.item("containers", 0);
    let of_image = top.item("images", image_index);
    let of_size = top.item("sizes", size_index);
    let base = PodSpec::of(&hub.spec.pod_spec);
    let count_in_base = |list| at(base.json(), &[list]).items().len();
    let count_in_server = |list| base.first_container().map_or(0, |server| at(server.json(), &[list]).items().len());

    let mut origin = Origin::derived(&top);
    for field in ["image", "command", "args"] {
        origin = origin.mapping(server.field(field), of_image.field(field));
    }
    origin =
        origin.mapping(server.item("ports", count_in_server("ports")).field("containerPort"), of_image.field("port"));
    if size.resources.is_some() {
        origin = origin.mapping(server.field("resources"), of_size.field("resources"));
    }
    if !size.node_selector.is_empty() {
        origin = origin.mapping(top.field("nodeSelector"), of_size.field("nodeSelector"));
    }
    for index in 0..size.tolerations.len() {
        origin = origin
            .mapping(top.item("tolerations", count_in_base("tolerations") + index), of_size.item("tolerations", index));
    }
    let variables: Vec<_> = spec.first_container().into_iter().flat_map(|server| server.env()).collect();
    for (index, written) in image.env.iter().enumerate() {
        let position = variables.iter().position(|variable| variable.0 == written).unwrap_or_default();
        origin = origin.mapping(server.item("env", position), of_image.item("env", index));
    }

    let claim_of = |volume| top.item("volumes", volume).field("persistentVolumeClaim").field("claimName");
    let path_of = |mount| server.item("volumeMounts", count_in_server("volumeMounts") + mount).field("mountPath");
    origin = origin.mapping(claim_of(count_in_base("volumes")), ["spec", "home", "claim"]);
    origin = origin.mapping(path_of(0), of_image.field("homePath"));
    for index in 0..hub.spec.shared.len() {
        origin = origin.mapping(path_of(index + 1), top.item("shared", index).field("path"));
        if let Some(volume) = spec.volume_names().position(|name| name == shared_volume(index)) {
            origin = origin.mapping(claim_of(volume), top.item("shared", index).field("claim"));
        }
    }
    origin.mapping(["spec"], ["spec", "podSpec"])
}
