//! The properties of one entry of a Template's `environmentList` that do not depend on the Instance.

use serde_json::{Value, json};

use super::api::{Environment, TemplateSpec};
use super::kubevirt::{MACHINE, VMI};
use crate::k8s::json::Json;
use crate::k8s::quantity::Quantity;
use crate::k8s::resource::{DEPLOYMENT, Resource};

pub const GUI_PORT: u16 = 6080;
/// The modes for guests, who are users without a Tenant. Each is spelled as in the subdomain that serves it.
pub const GUEST_MODES: [&str; 2] = ["exam", "exercise"];

/// What an environment is, and where its image comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EnvironmentType {
    VirtualMachine,
    CloudVm,
    LocalVm,
    Container,
    Standalone,
}

impl EnvironmentType {
    pub const BY_NAME: [(&str, Self); 5] = [
        ("VirtualMachine", Self::VirtualMachine),
        ("CloudVM", Self::CloudVm),
        ("LocalVM", Self::LocalVm),
        ("Container", Self::Container),
        ("Standalone", Self::Standalone),
    ];
}

impl Environment {
    /// Returns the environment's type, or `None` if `environmentType` is missing or unknown.
    pub(super) fn kind(&self) -> Option<EnvironmentType> {
        EnvironmentType::BY_NAME.into_iter().find(|(name, _)| *name == self.environment_type).map(|(_, kind)| kind)
    }

    pub(super) fn is_machine(&self) -> bool {
        use EnvironmentType::{CloudVm, LocalVm, VirtualMachine};
        matches!(self.kind(), Some(VirtualMachine | CloudVm | LocalVm))
    }

    /// Whether the environment is a `Container` from 2023, which gets a VNC desktop. The CRD of 2023 always defaulted
    /// `mode` and `deleteAfter`, so either field identifies such a Template.
    pub(super) fn is_desktop(&self, template: &TemplateSpec) -> bool {
        self.kind() == Some(EnvironmentType::Container) && !(self.mode.is_empty() && template.delete_after.is_empty())
    }

    pub(super) fn has_gui(&self) -> bool {
        self.gui_enabled != Some(false)
    }

    /// Returns the environment's mode, if that is one of [`GUEST_MODES`].
    pub(super) fn guest_mode(&self) -> Option<&'static str> {
        let [exam, exercise] = GUEST_MODES;
        match self.mode.as_str() {
            "Exam" => Some(exam),
            "Exercise" => Some(exercise),
            _ => None,
        }
    }

    /// Returns the namespace and the name of the claim that a `LocalVM` is cloned from.
    pub(super) fn source_claim(&self) -> Option<(&str, &str)> {
        self.image.split_once('/').filter(|_| self.kind() == Some(EnvironmentType::LocalVm))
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

    /// Returns the requests and limits of the environment's container, or of its KubeVirt domain.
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

    /// Returns the spec of the claim for the environment's disk.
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
            (true, false) => &VMI,
            (false, _) => &DEPLOYMENT,
        }
    }
}

/// Parses a quantity. An absent quantity is zero.
pub fn amount(value: &Value) -> Quantity {
    Quantity::of(value).unwrap_or_default()
}

/// Returns a readiness probe for `handler`, with the timing that CrownLabs gives all its probes.
pub fn probe(mut handler: Value) -> Value {
    json_patch::merge(
        &mut handler,
        &json!({"initialDelaySeconds": 10, "periodSeconds": 2, "successThreshold": 2, "failureThreshold": 5}),
    );
    handler
}
