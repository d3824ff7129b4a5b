//! One environment of one Instance: its names, its paths and its live workload.

use serde_json::{Value, json};

use super::MACHINE;
use super::api::Environment;
use super::identity::{self, ENVIRONMENT_LABEL, MANAGED_BY};
use super::resolved::Resolved;
use super::settings::Settings;
use crate::model::json::Json;
use crate::model::object::Object;
use crate::model::resource::{DEPLOYMENT, Resource};

pub struct Site<'a> {
    pub of: &'a Resolved<'a>,
    pub index: usize,
    pub environment: &'a Environment,
    /// Of its workload, disk and Service.
    pub name: String,
    /// Whether it has children with the names, selector and paths of 2023, which it keeps for life.
    pub is_2023: bool,
    /// Whether the first environment has a 2023 selector, which would match this one's pods too.
    pub is_shadowed: bool,
    pub live: Option<(&'static Resource, Object)>,
}

impl Site<'_> {
    pub fn settings(&self) -> &Settings {
        &self.of.controller.settings
    }

    pub fn is_desktop(&self) -> bool {
        self.environment.is_desktop(&self.of.template.spec)
    }

    /// Goes by the live workload, since stopping one that has no disk would lose its data whatever the Template now says.
    pub fn is_persistent(&self) -> bool {
        self.live.as_ref().map_or(self.environment.persistent, |(resource, live)| survives_a_stop(resource, live))
    }

    /// The volumes of its live virtual machine.
    pub fn guest_volumes(&self) -> Option<&Value> {
        let (resource, live) = self.live.as_ref().filter(|(resource, _)| **resource != DEPLOYMENT)?;
        Some(if **resource == MACHINE {
            &live["spec"]["template"]["spec"]["volumes"]
        } else {
            &live["spec"]["volumes"]
        })
    }

    /// A machine's volumes are written once and its cloud-init is not, which must name only those that it has.
    pub fn can_mount(&self, claim: &str) -> bool {
        self.guest_volumes().is_none_or(|volumes| !volumes.find("name", claim).is_null())
    }

    pub fn selector(&self) -> Value {
        let mut selector = identity::selector(self.of.instance, self.of.spec);
        if !self.is_2023 {
            selector.set(&[ENVIRONMENT_LABEL], self.environment.name.as_str());
        }
        selector
    }

    pub fn metadata(&self, name: &str) -> Value {
        let mut labels = self.selector();
        labels.set(&[MANAGED_BY], "instance");
        json!({"name": name, "labels": labels})
    }

    pub fn route_name(&self) -> String {
        match (self.is_2023, self.environment.environment_type.as_str()) {
            (false, _) => self.name.clone(),
            (true, "Standalone") => format!("{}-app", self.name),
            (true, _) => format!("{}-gui", self.name),
        }
    }

    pub fn base_path(&self) -> String {
        let last = match (self.is_2023, self.environment.is_machine()) {
            (false, _) => &self.environment.name,
            (true, true) => "vnc",
            (true, false) => "app",
        };
        format!("/instance/{}/{last}", self.of.instance.uid())
    }

    pub fn host(&self) -> String {
        self.environment
            .guest_mode()
            .map_or_else(|| self.settings().host.clone(), |mode| format!("{mode}.{}", self.settings().host))
    }

    pub fn node_selector(&self) -> Option<Value> {
        identity::node_selector(self.of.spec, &self.of.template.spec)
    }
}

pub fn survives_a_stop(resource: &Resource, workload: &Object) -> bool {
    *resource == MACHINE
        || workload["spec"]["template"]["spec"]["volumes"]
            .find("name", "persistent")
            .get("persistentVolumeClaim")
            .is_some()
}
