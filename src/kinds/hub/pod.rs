//! The pod spec of a user's server, made from the Hub.

use serde_json::{Value, json};

use super::api::{Home, HubSpec, Image, Size};
use super::program::{CommandLine, Program, RUNTIME_DIR};
use crate::k8s::json::{Json, at};
use crate::k8s::pod_spec::PodSpec;
use crate::workspace::readiness;

/// The name of the server's container, and of its port.
pub const SERVER: &str = "server";
const HOME_VOLUME: &str = "berth-home";
const RUNTIME_VOLUME: &str = "berth-runtime";
/// The user of Jupyter's, pangeo's and code-server's images, and the group of Jupyter's.
const USER: i64 = 1000;
const GROUP: i64 = 100;

/// Everything that decides what one server runs.
#[derive(Clone, Copy)]
pub struct Launch<'a> {
    pub hub: &'a HubSpec,
    pub image: &'a Image,
    pub size: &'a Size,
    /// A home with no claim stands for one that does not exist yet, as in a dry run.
    pub home: &'a Home,
    pub user: &'a str,
    pub is_staff: bool,
    pub is_safe: bool,
}

impl Launch<'_> {
    pub fn pod_spec(self) -> PodSpec<'static> {
        let mut spec = base(self.hub);
        let mut containers = spec.unset(&["containers"]).map(|list| list.items().to_vec()).unwrap_or_default();
        let mut server = self.container(containers.first(), is_root(&spec));
        self.add_volumes(&mut spec, &mut server);
        containers.splice(..containers.len().min(1), [server]);
        spec.set(&["containers"], containers);
        place(&mut spec, self.size);

        let mut spec = PodSpec::owned(spec);
        self.add_variables(&mut spec);
        spec.default_to_last_lines();
        readiness::add_probe(&mut spec, &SERVER.into());
        spec
    }

    fn container(self, base: Option<&Value>, is_root: bool) -> Value {
        let mut server = json!({"workingDir": self.image.home()});
        if !is_root {
            server.set(&["securityContext"], unprivileged());
        }
        json_patch::merge(&mut server, base.unwrap_or(&json!({})));
        server.set(&["name"], SERVER);
        server.set(&["image"], self.image.image.as_str());
        server.set(&["resources"], self.size.resources_in(self.hub));
        server.push(&["ports"], json!({"name": SERVER, "containerPort": self.image.server_port()}));
        let CommandLine { command, args } = self.image.command_line(self.is_safe);
        for (field, words) in [("command", command), ("args", args)] {
            if !words.is_empty() {
                server.set(&[field], words);
            }
        }
        self.image.env.iter().for_each(|variable| server.push(&["env"], variable.clone()));
        server
    }

    fn add_variables(self, spec: &mut PodSpec) {
        let Some(mut server) = spec.first_container_mut() else { return };
        // Programs look for their configuration and the user's packages under `HOME`.
        server.default_variable("HOME", if self.is_safe { RUNTIME_DIR } else { self.image.home() });
        // Kubernetes would expand `$(NAME)` in a user's name.
        server.default_variable("JUPYTERHUB_USER", &self.user.replace('$', "$$"));
        if self.image.program() == Program::Jupyter {
            server.default_variable("JUPYTER_RUNTIME_DIR", &format!("{RUNTIME_DIR}/jupyter"));
        }
    }

    fn add_volumes(self, spec: &mut Value, server: &mut Value) {
        let volume = |name: &str, claim: &str| match claim {
            "" => json!({"name": name, "emptyDir": {}}),
            claim => json!({"name": name, "persistentVolumeClaim": {"claimName": claim}}),
        };
        let mut mount = |name: &str, path: &str, folder: &str, is_read_only: bool| {
            let folder = Some(folder).filter(|folder| !folder.is_empty());
            let mount = json!({"name": name, "mountPath": path, "subPath": folder, "readOnly": is_read_only});
            server.push(&["volumeMounts"], mount);
        };
        spec.push(&["volumes"], volume(HOME_VOLUME, &self.home.claim));
        mount(HOME_VOLUME, self.image.home(), &self.home.sub_path, false);

        // A pod that names one claim in two volumes never starts.
        let mut volumes = vec![(&self.home.claim, HOME_VOLUME.to_owned())];
        for (index, shared) in self.hub.shared.iter().enumerate() {
            let known = volumes.iter().find(|(claim, _)| **claim == shared.claim).map(|(_, name)| name.clone());
            let name = known.unwrap_or_else(|| {
                let name = shared_volume(index);
                spec.push(&["volumes"], volume(&name, &shared.claim));
                volumes.push((&shared.claim, name.clone()));
                name
            });
            let path = std::path::Path::new(self.image.home()).join(&shared.path);
            mount(&name, &path.to_string_lossy(), &shared.sub_path, !self.is_staff);
        }
        spec.push(&["volumes"], volume(RUNTIME_VOLUME, ""));
        mount(RUNTIME_VOLUME, RUNTIME_DIR, "", false);
    }

    /// Adds an init container that makes the user's folder. If the kubelet made it, it would belong to root.
    pub fn with_new_folder(self, spec: PodSpec) -> PodSpec<'static> {
        const SCRIPT: &str = r#"mkdir -p "/homes/$1" && test -w "/homes/$1" && exit
echo "The home cannot be made. The top folder of the homes' claim must be writable for user $$(id -u)."; exit 1"#;
        let mut spec = spec.into_json();
        let container = json!({
            "name": "make-home",
            "image": self.image.image,
            "command": ["sh", "-c", SCRIPT, "make-home", self.home.sub_path.replace('$', "$$")],
            "resources": self.size.resources_in(self.hub),
            "securityContext": unprivileged(),
            "terminationMessagePolicy": "FallbackToLogsOnError",
            "volumeMounts": [{"name": HOME_VOLUME, "mountPath": "/homes"}],
        });
        let others = at(&spec, &["initContainers"]).items().to_vec();
        spec.set(&["initContainers"], [vec![container], others].concat());
        PodSpec::owned(spec)
    }
}

impl Size {
    /// Returns the size's own resources, or else those of the Hub's `podSpec`, or else berth's default.
    pub(crate) fn resources_in(&self, hub: &HubSpec) -> Value {
        let base = PodSpec::of(&hub.pod_spec);
        let of_base = base.first_container().map(|server| at(server.json(), &["resources"]));
        let chosen = self.resources.as_ref().or(of_base).filter(|resources| !resources.is_null());
        chosen
            .cloned()
            .unwrap_or_else(|| json!({"requests": {"cpu": "100m", "memory": "512Mi"}, "limits": {"memory": "2Gi"}}))
    }
}

pub fn shared_volume(index: usize) -> String {
    format!("berth-shared-{index}")
}

/// Returns the Hub's `podSpec`, laid over defaults that meet the Pod Security level `restricted`.
fn base(hub: &HubSpec) -> Value {
    let written = hub.pod_spec.clone().unwrap_or(json!({}));
    let mut spec = confined();
    spec.set(&["securityContext", "fsGroup"], GROUP);
    spec.set(&["securityContext", "fsGroupChangePolicy"], "OnRootMismatch");
    if is_root(&written) {
        spec.unset(&["securityContext", "runAsNonRoot"]);
    }
    json_patch::merge(&mut spec, &written);
    spec
}

/// Returns the start of a pod spec that gets nothing from the cluster, and does not run as root.
pub fn confined() -> Value {
    json!({
        "automountServiceAccountToken": false,
        "enableServiceLinks": false,
        "securityContext": {"runAsNonRoot": true, "runAsUser": USER, "seccompProfile": {"type": "RuntimeDefault"}},
    })
}

pub fn unprivileged() -> Value {
    json!({"allowPrivilegeEscalation": false, "capabilities": {"drop": ["ALL"]}})
}

fn is_root(spec: &Value) -> bool {
    *at(spec, &["securityContext", "runAsUser"]) == 0
}

/// Adds a size's node selector and tolerations to a pod spec.
pub fn place(spec: &mut Value, size: &Size) {
    size.node_selector.iter().for_each(|(key, value)| spec.set(&["nodeSelector", key], value.as_str()));
    size.tolerations.iter().for_each(|toleration| spec.push(&["tolerations"], toleration.clone()));
}
