//! An Instance resolved against its Template and Tenant: for each environment, its names, paths and live workload.

use serde_json::{Value, json};

use super::api::{Environment, InstanceSpec, TemplateSpec};
use super::identity::{self, ENVIRONMENT_LABEL, MANAGED_BY};
use super::settings::Settings;
use super::{Controller, DATA_VOLUME, MACHINE, RUNNING_MACHINE, TEMPLATE, TENANT};
use crate::kinds::examine;
use crate::model::condition::Cause;
use crate::model::finding::{Finding, Level};
use crate::model::json::Json;
use crate::model::object::Object;
use crate::model::quantity::Quantity;
use crate::model::resource::{CLAIM, DEPLOYMENT, Resource};
use crate::model::view::{Context, Lookup};

pub const TEMPLATE_REF: &str = "spec.template.crownlabs.polito.it/TemplateRef";
pub const TENANT_REF: &str = "spec.tenant.crownlabs.polito.it/TenantRef";
pub const GUI_PORT: u16 = 6080;
/// The reason while berth cannot read something that it needs.
pub const UNKNOWN: &str = "Unknown";

impl Environment {
    pub(super) fn is_machine(&self) -> bool {
        matches!(self.environment_type.as_str(), "VirtualMachine" | "CloudVM" | "LocalVM")
    }

    /// The 2023 CRD defaulted both fields, so every Template stored under it has them.
    pub(super) fn is_desktop(&self, template: &TemplateSpec) -> bool {
        self.environment_type == "Container" && !(self.mode.is_empty() && template.delete_after.is_empty())
    }

    pub(super) fn has_gui(&self) -> bool {
        self.gui_enabled != Some(false)
    }

    /// `exam` or `exercise`, the modes whose users are not tenants.
    pub(super) fn guest_mode(&self) -> Option<String> {
        matches!(self.mode.as_str(), "Exam" | "Exercise").then(|| self.mode.to_lowercase())
    }

    pub(super) fn mounts_my_drive(&self) -> bool {
        self.mount_my_drive_volume != Some(false) && self.guest_mode().is_none()
    }

    pub(super) fn content_path(&self) -> &str {
        Some(self.container_startup_options.content_path.as_str())
            .filter(|path| !path.is_empty())
            .unwrap_or("/media/data")
    }

    pub(super) fn cores(&self) -> i64 {
        amount(&self.resources.cpu).floor()
    }

    /// The requests and limits of its container or domain.
    pub(super) fn compute(&self, cpu_overhead: Quantity, memory_overhead: Quantity) -> Value {
        let reserved =
            Quantity::milli(self.cores().saturating_mul(10 * i64::from(self.resources.reserved_cpu_percentage)));
        let list = |cpu: Quantity| {
            let mut list = json!({"cpu": cpu.to_string(), "memory": (amount(&self.resources.memory) + memory_overhead).to_string()});
            self.resources
                .other_resources
                .iter()
                .for_each(|(name, count)| list.set(&[name], amount(count).to_string()));
            list
        };
        json!({"requests": list(reserved), "limits": list(Quantity::whole(self.cores()) + cpu_overhead)})
    }

    /// The spec of its disk's claim.
    pub(super) fn disk(&self) -> Value {
        let class = Some(&self.storage_class_name).filter(|class| !class.is_empty());
        json!({"accessModes": ["ReadWriteOnce"], "storageClassName": class, "resources": {"requests": {"storage": amount(&self.resources.disk).to_string()}}})
    }

    pub(super) fn lacks_disk(&self) -> bool {
        self.persistent && amount(&self.resources.disk) <= Quantity::ZERO
    }

    pub(super) fn workload(&self) -> &'static Resource {
        match (self.is_machine(), self.persistent) {
            (true, true) => &MACHINE,
            (true, false) => &RUNNING_MACHINE,
            (false, _) => &DEPLOYMENT,
        }
    }
}

/// An absent quantity is zero.
pub fn amount(value: &Value) -> Quantity {
    Quantity::of(value).unwrap_or_default()
}

/// A readiness probe with the timing that all of CrownLabs' have.
pub fn probe(mut handler: Value) -> Value {
    json_patch::merge(
        &mut handler,
        &json!({"initialDelaySeconds": 10, "periodSeconds": 2, "successThreshold": 2, "failureThreshold": 5}),
    );
    handler
}

/// A stored Template, with what is wrong with it.
pub struct Blueprint {
    pub namespace: String,
    pub spec: TemplateSpec,
    pub faults: Vec<Finding>,
}

impl Blueprint {
    pub fn of(controller: &Controller, instance: &Object, spec: &InstanceSpec, cx: Context) -> Result<Self, Cause> {
        let (namespace, name) = identity::template_key(instance, spec);
        let template = found(
            cx.view.reference(&TEMPLATE, namespace, name),
            "TemplateNotFound",
            format!("Template {namespace}/{name}"),
        )?;
        let mut examined = examine(&controller.templates, template);
        examined.findings.retain(|finding| finding.level == Level::Blocks);
        Ok(Self { namespace: namespace.to_owned(), spec: examined.object.spec(), faults: examined.findings })
    }

    /// What keeps the environment at `index` from being created.
    pub fn fault(&self, index: usize) -> Option<&Finding> {
        const LIST: &str = "spec.environmentList[";
        self.faults.iter().find(|fault| !fault.field.starts_with(LIST) || fault.is_within(&format!("{LIST}{index}]")))
    }
}

fn found(lookup: Lookup, reason: &'static str, what: String) -> Result<Object, Cause> {
    match lookup {
        Lookup::Found(object) => Ok(object),
        Lookup::Absent => Err(Cause::trouble(reason, format!("{what} not found"))),
        Lookup::Unknown => Err(Cause::waiting(UNKNOWN, format!("berth cannot read {what} at present"))),
    }
}

pub struct Resolved<'a> {
    pub controller: &'a Controller,
    pub instance: &'a Object,
    pub spec: &'a InstanceSpec,
    pub template: Blueprint,
    pub tenant: Object,
    pub cx: Context<'a>,
}

impl<'a> Resolved<'a> {
    pub fn of(
        controller: &'a Controller,
        instance: &'a Object,
        spec: &'a InstanceSpec,
        cx: Context<'a>,
    ) -> Result<Self, Cause> {
        let template = Blueprint::of(controller, instance, spec, cx)?;
        let tenant = found(
            cx.view.reference(&TENANT, "", &spec.tenant.name),
            "TenantNotFound",
            format!("Tenant {}", spec.tenant.name),
        )?;
        Ok(Self { controller, instance, spec, template, tenant, cx })
    }

    pub fn owned(&self, resource: &'static Resource, name: &str) -> Option<Object> {
        self.cx.owned(self.instance, resource, name)
    }

    pub fn sites(&self) -> Vec<Site<'_>> {
        let stem = identity::stem(self.instance.name());
        let has_2023_children = [&DEPLOYMENT, &MACHINE, &RUNNING_MACHINE, &CLAIM, &DATA_VOLUME]
            .into_iter()
            .any(|resource| self.owned(resource, &stem).is_some());
        let sites = self.template.spec.environment_list.iter().enumerate().map(|(index, environment)| {
            let is_2023 = has_2023_children && index == 0;
            let name = if is_2023 { stem.clone() } else { format!("{stem}-{}", environment.name) };
            let live = [&DEPLOYMENT, &MACHINE, &RUNNING_MACHINE]
                .into_iter()
                .find_map(|resource| Some((resource, self.owned(resource, &name)?)));
            Site { of: self, index, environment, name, is_2023, is_shadowed: has_2023_children && index > 0, live }
        });
        sites.collect()
    }
}

/// One environment of one Instance.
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
