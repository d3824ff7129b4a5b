//! A pod spec held as JSON behind named methods, so that fields newer than berth still reach the cluster.

mod affinity;
pub mod canonical;
mod probes;

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::json::{Json, equivalent};
use super::read::{self, read_types};

read_types! {
    /// An entry of a pod's `resourceClaims`. The entry requests devices by naming a ResourceClaim or a
    /// ResourceClaimTemplate.
    pub struct ResourceClaimSource {
        pub name: String,
        pub resource_claim_name: String,
        pub resource_claim_template_name: String,
    }
}

/// A pod spec, borrowed from its object until it is edited.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct PodSpec<'a>(Cow<'a, Value>);

/// One container of a pod spec, with its position in the spec.
#[derive(Clone, Copy)]
pub struct Container<'a> {
    /// `containers` or `initContainers`.
    pub list: &'static str,
    pub index: usize,
    json: &'a Value,
}

/// A container that is being edited.
pub struct ContainerMut<'a>(&'a mut Value);

/// One entry of a container's `env`.
#[derive(Clone, Copy)]
pub struct EnvVar<'a>(pub &'a Value);

impl<'a> PodSpec<'a> {
    pub fn new(json: &'a Value) -> Self {
        Self(Cow::Borrowed(json))
    }

    pub fn owned(json: Value) -> Self {
        Self(Cow::Owned(json))
    }

    /// Wraps an optional field of an API type.
    pub fn of(field: &'a Option<Value>) -> Self {
        Self::new(field.as_ref().unwrap_or(&Value::Null))
    }

    /// Splits a pod template into its labels and annotations, and its spec.
    pub fn of_template(field: &'a Option<Value>) -> (Value, Self) {
        let template = field.as_ref().unwrap_or(&Value::Null);
        let metadata = &template["metadata"];
        (json!({"labels": metadata["labels"], "annotations": metadata["annotations"]}), Self::new(&template["spec"]))
    }

    pub fn json(&self) -> &Value {
        &self.0
    }

    pub fn into_json(self) -> Value {
        self.0.into_owned()
    }

    /// Whether the spec is empty. Go's types send an unset pod spec as `{"containers": null}`, which counts as empty.
    pub fn is_blank(&self) -> bool {
        equivalent(&self.0, &Value::Null)
    }

    /// Returns the form that is the same before and after the API server has filled in its defaults.
    pub fn canonical(&self) -> Value {
        canonical::spec(&self.0)
    }

    /// Returns every container, init containers first.
    pub fn containers(&self) -> impl Iterator<Item = Container<'_>> {
        self.listed("initContainers").chain(self.listed("containers"))
    }

    pub fn first_container(&self) -> Option<Container<'_>> {
        self.listed("containers").next()
    }

    fn listed(&self, list: &'static str) -> impl Iterator<Item = Container<'_>> {
        self.0[list].items().iter().enumerate().map(move |(index, json)| Container { list, index, json })
    }

    pub fn first_container_mut(&mut self) -> Option<ContainerMut<'_>> {
        self.0.to_mut().pointer_mut("/containers/0").map(ContainerMut)
    }

    /// Applies `fields` to the first container as a JSON merge patch. Adds a container if there is none.
    pub fn overlay_first_container(&mut self, fields: &Value) {
        if self.first_container().is_none() {
            self.0.to_mut().push(&["containers"], json!({}));
        }
        if let Some(ContainerMut(first)) = self.first_container_mut() {
            json_patch::merge(first, fields);
        }
    }

    pub fn volume_names(&self) -> impl Iterator<Item = &str> {
        self.0["volumes"].items().iter().map(|volume| volume["name"].text())
    }

    /// Returns the name of each PersistentVolumeClaim that the spec refers to, with the index of its volume.
    pub fn claims(&self) -> impl Iterator<Item = (usize, &str)> {
        let volumes = self.0["volumes"].items().iter().enumerate();
        volumes.filter_map(|(index, volume)| Some((index, volume["persistentVolumeClaim"]["claimName"].as_str()?)))
    }

    /// Returns the entries of `resourceClaims`.
    pub fn resource_claim_sources(&self) -> Vec<ResourceClaimSource> {
        read::decode(&self.0["resourceClaims"])
    }

    /// Whether the volume of this name is a claim.
    pub fn is_claim(&self, volume: &str) -> bool {
        self.0["volumes"].find("name", volume).get("persistentVolumeClaim").is_some()
    }

    /// Returns the spec's service account, unless it is `default`, which every namespace has.
    pub fn service_account(&self) -> Option<&str> {
        let named = ["serviceAccountName", "serviceAccount"].map(|key| self.0[key].text());
        named.into_iter().find(|name| !name.is_empty()).filter(|name| *name != "default")
    }

    /// Whether the spec has a `securityContext`, even an empty one.
    pub fn has_security_context(&self) -> bool {
        self.0.get("securityContext").is_some()
    }

    /// Sets `fsGroup`, with the change policy `OnRootMismatch`. Under that policy the kubelet changes a volume's files
    /// only if its top folder does not belong to the group yet. Changing them takes minutes on a full disk, and loosens
    /// the mode of ssh keys.
    pub fn set_fs_group(&mut self, group: i64) {
        let spec = self.0.to_mut();
        spec.set(&["securityContext", "fsGroup"], group);
        spec.set(&["securityContext", "fsGroupChangePolicy"], "OnRootMismatch");
    }

    /// Has the kubelet put the end of a crashed server's output in the pod's status, unless the spec says otherwise. The
    /// server is the first container.
    pub fn default_to_last_lines(&mut self) {
        if let Some(ContainerMut(server)) = self.first_container_mut()
            && server["terminationMessagePolicy"].is_blank()
        {
            server.set(&["terminationMessagePolicy"], "FallbackToLogsOnError");
        }
    }

    /// Turns off the variables that Kubernetes adds for each Service of the namespace, unless the spec asks for them.
    pub fn default_to_no_service_links(&mut self) {
        if self.0["enableServiceLinks"].is_null() {
            self.0.to_mut().set(&["enableServiceLinks"], false);
        }
    }
}

impl<'a> Container<'a> {
    pub fn json(self) -> &'a Value {
        self.json
    }

    pub fn name(self) -> &'a str {
        self.json["name"].text()
    }

    pub fn image(self) -> &'a str {
        self.json["image"].text()
    }

    pub fn working_dir(self) -> Option<&'a str> {
        Some(self.json["workingDir"].text()).filter(|path| !path.is_empty())
    }

    pub fn mount_paths(self) -> impl Iterator<Item = &'a str> {
        self.json["volumeMounts"].items().iter().map(|mount| mount["mountPath"].text())
    }

    pub fn first_port(self) -> Option<i64> {
        self.json["ports"][0]["containerPort"].as_i64()
    }

    pub fn port_names(self) -> impl Iterator<Item = &'a str> {
        self.json["ports"].items().iter().map(|port| port["name"].text())
    }

    /// Returns the plain value of the first variable of this name.
    pub fn variable(self, name: &str) -> Option<&'a str> {
        self.env().find(|variable| variable.name() == name).map(EnvVar::value)
    }

    pub fn args(self) -> impl Iterator<Item = &'a str> {
        self.json["args"].items().iter().map(Json::text)
    }

    /// Returns the words of `command`, and then those of `args`.
    pub fn command_line(self) -> impl Iterator<Item = &'a str> {
        self.json["command"].items().iter().map(Json::text).chain(self.args())
    }

    pub fn has_env_from(self) -> bool {
        !self.json["envFrom"].is_blank()
    }

    pub fn env(self) -> impl Iterator<Item = EnvVar<'a>> {
        self.json["env"].items().iter().map(EnvVar)
    }
}

impl ContainerMut<'_> {
    pub fn default_working_dir(&mut self, path: &str) {
        if self.0["workingDir"].is_blank() {
            self.0.set(&["workingDir"], path);
        }
    }

    /// Adds this TCP port if the container declares no ports.
    pub fn default_port(&mut self, name: &str, number: i64) {
        if self.0["ports"].is_blank() {
            self.0.set(&["ports"], json!([{"name": name, "containerPort": number, "protocol": "TCP"}]));
        }
    }

    /// Adds the variable unless the container already has one of that name. Kubernetes expands `$(NAME)` only from
    /// earlier variables, so the new variable goes before the first one that refers to it.
    pub fn default_variable(&mut self, name: &str, value: &str) {
        if !self.0["env"].find("name", name).is_null() {
            return;
        }
        let variable = json!({"name": name, "value": value});
        let reference = format!("$({name})");
        let first_use = self.0["env"].items().iter().position(|other| other["value"].text().contains(&reference));
        match (first_use, self.0.get_mut("env")) {
            (Some(index), Some(Value::Array(env))) => env.insert(index, variable),
            _ => self.0.push(&["env"], variable),
        }
    }
}

impl<'a> EnvVar<'a> {
    pub fn name(self) -> &'a str {
        self.0["name"].text()
    }

    pub fn value(self) -> &'a str {
        self.0["value"].text()
    }

    /// Returns how many sources its `valueFrom` has, if it has one.
    pub fn sources(self) -> Option<usize> {
        self.0["valueFrom"].as_object().map(serde_json::Map::len)
    }
}
