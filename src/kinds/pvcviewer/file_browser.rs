//! The built-in container, which runs File Browser.
//!
//! File Browser's image always loads a settings file with `"root": "/srv"` and `"baseURL": ""`. berth must override
//! both with environment variables. The working directory has no effect on the root, and the file's empty base URL
//! takes precedence over the older variable `FB_BASEURL`.

use serde_json::{Value, json};

use super::render::NAME_LABEL;
use crate::k8s::pod_spec::{Container, PodSpec};

/// The volume that holds the viewer's claim.
pub const VOLUME: &str = "viewer-volume";
const CONTAINER: &str = "pvcviewer";
const FOLDER: &str = "/data";
const ROOT: &str = "FB_ROOT";
const BASE_URL: &str = "FB_BASE_URL";
/// Older images know only this name.
const OLDER_BASE_URL: &str = "FB_BASEURL";
/// The variables that hold the viewer's path.
pub const PATH_VARIABLES: [&str; 2] = [OLDER_BASE_URL, BASE_URL];

/// Returns a pod spec with only the file browser in it. `path_of` maps a viewer's name to its URL path.
pub fn pod_spec(image: &str, name: &str, path_of: impl Fn(&str) -> String) -> Value {
    let variable = |name: &str, value: &str| json!({"name": name, "value": value});
    let mut env = vec![
        variable("FB_ADDRESS", "0.0.0.0"),
        variable("FB_PORT", "8080"),
        variable("FB_DATABASE", "/tmp/filebrowser.db"),
        variable("FB_NOAUTH", "true"),
    ];
    let mut path = path_of(name);
    if name.is_empty() {
        // With generateName there is no name yet, so the pod reads it from its own label.
        let label = format!("metadata.labels['{NAME_LABEL}']");
        env.push(json!({"name": "VIEWER_NAME", "valueFrom": {"fieldRef": {"fieldPath": label}}}));
        path = path_of("$(VIEWER_NAME)");
    }
    env.extend([variable(OLDER_BASE_URL, &path), variable(BASE_URL, &path), variable(ROOT, FOLDER)]);
    json!({"containers": [{
        "name": CONTAINER,
        "image": image,
        "ports": [{"containerPort": 8080, "protocol": "TCP"}],
        "env": env,
        "workingDir": FOLDER,
        "volumeMounts": [{"name": VOLUME, "mountPath": FOLDER}],
    }]})
}

/// Adds `FB_BASE_URL` and `FB_ROOT` to the built-in container if they are missing. Upstream and berth 0.2.0 stored the
/// container without them.
pub fn complete(spec: &mut PodSpec) {
    let built_in = spec.first_container().filter(|container| is_built_in(*container));
    let path = built_in.and_then(|container| container.variable(OLDER_BASE_URL)).map(str::to_owned);
    if let Some(path) = path
        && let Some(mut container) = spec.first_container_mut()
    {
        container.default_variable(BASE_URL, &path);
        container.default_variable(ROOT, FOLDER);
    }
}

/// Whether the container is still the built-in one. Added resources or a security context do not matter. But a user who
/// added arguments, more mounts or `envFrom` may have used them to choose a narrower root, which berth must not widen.
fn is_built_in(container: Container) -> bool {
    container.name() == CONTAINER
        && container.working_dir() == Some(FOLDER)
        && container.mount_paths().eq([FOLDER])
        && container.command_line().next().is_none()
        && !container.has_env_from()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kinds::pvcviewer::tests::earlier_default;

    #[test]
    fn only_a_container_that_has_no_settings_of_its_users_is_completed() {
        let config = json!([{"name": VOLUME, "mountPath": "/data"}, {"name": "config", "mountPath": "/config"}]);
        let own_root = json!([{"name": "FB_BASEURL", "value": "/a/"}, {"name": "FB_ROOT", "value": "/data/public"}]);
        for (edit, root) in [
            (json!({}), Some("/data")),
            (json!({"image": "mirror/filebrowser:v2.63.23", "resources": {"limits": {"cpu": 1}}}), Some("/data")),
            (json!({"env": own_root}), Some("/data/public")),
            (json!({"args": ["--root=/data/public"]}), None),
            (json!({"volumeMounts": config}), None),
            (json!({"envFrom": [{"configMapRef": {"name": "settings"}}]}), None),
            (json!({"name": "main"}), None),
        ] {
            let mut spec = PodSpec::owned(earlier_default("/a/"));
            spec.overlay_first_container(&edit);
            complete(&mut spec);
            let container = spec.first_container().unwrap();
            assert_eq!(container.variable(ROOT), root, "{edit}");
            assert_eq!(container.variable(BASE_URL), root.map(|_| "/a/"), "{edit}");
        }
    }
}
