//! What berth reads of KubeVirt's and CDI's objects.

use serde_json::{Map, Value};

use crate::k8s::condition::Condition;
use crate::k8s::meta::Identity;
use crate::k8s::read::{read_types, readable};
use crate::k8s::resource::Resource;
use crate::k8s::stored::{Index, Trim};
use crate::k8s::types::Named;
use crate::workspace::lifecycle::PowerSwitch;

pub static MACHINE: Resource =
    Resource::custom("kubevirt.io", "v1", "VirtualMachine", "virtualmachines").keeping(Trim::CHILDREN);
/// The cache keeps every VirtualMachineInstance (VMI), whoever owns it. The VMI of a persistent environment is owned by
/// its VirtualMachine and not by the Instance.
pub static VMI: Resource = Resource::custom("kubevirt.io", "v1", "VirtualMachineInstance", "virtualmachineinstances")
    .keeping(Trim::narrow::<Vmi>());
pub static DATA_VOLUME: Resource =
    Resource::custom("cdi.kubevirt.io", "v1beta1", "DataVolume", "datavolumes").keeping(Trim::narrow::<Named>());

read_types! {
    /// A VirtualMachine, which has a disk and can be switched off.
    pub struct Machine {
        pub metadata: Identity,
        pub spec: MachineSpec,
        pub status: MachineStatus,
    }

    pub struct MachineSpec {
        pub running: Option<bool>,
        pub run_strategy: String,
        pub data_volume_templates: Vec<Named>,
        pub template: VmiTemplate,
    }

    pub struct VmiTemplate {
        pub spec: VmiTemplateSpec,
    }

    pub struct VmiTemplateSpec {
        pub volumes: Vec<Volume>,
        pub domain: Domain,
    }

    pub struct Domain {
        pub devices: Devices,
    }

    pub struct Devices {
        pub interfaces: Vec<Interface>,
    }

    /// A network interface. Unknown fields are kept, because berth writes the whole list of interfaces back.
    pub struct Interface {
        pub mac_address: String,
        #[serde(flatten)]
        pub rest: Map<String, Value>,
    }

    pub struct MachineStatus {
        pub printable_status: String,
        pub ready: bool,
        pub conditions: Vec<Condition>,
    }

    /// A VirtualMachineInstance (VMI), which exists only while a machine runs.
    pub struct Vmi {
        pub metadata: Identity,
        pub spec: VmiSpec,
        pub status: VmiStatus,
    }

    pub struct VmiSpec {
        pub volumes: Vec<Volume>,
    }

    pub struct Volume {
        pub name: String,
        pub cloud_init_no_cloud: CloudInit,
        pub persistent_volume_claim: ClaimRef,
    }

    pub struct ClaimRef {
        pub claim_name: String,
    }

    pub struct CloudInit {
        pub secret_ref: SecretRef,
    }

    pub struct SecretRef {
        pub name: String,
    }

    pub struct VmiStatus {
        pub phase: String,
        pub conditions: Vec<Condition>,
        pub interfaces: Vec<InterfaceStatus>,
    }

    pub struct InterfaceStatus {
        pub mac: String,
    }
}

readable!(Machine, MACHINE);
readable!(Vmi, VMI);
impl Index for Vmi {}

impl Machine {
    pub fn is_switched_off(&self) -> bool {
        self.spec.running == Some(false) || self.spec.run_strategy == "Halted"
    }

    /// Returns the field that powers the machine on and off. KubeVirt refuses `running` together with `runStrategy`, so
    /// a machine that has a `runStrategy` is switched through that field.
    pub fn switch(live: Option<&Self>) -> PowerSwitch {
        if live.is_some_and(|live| !live.spec.run_strategy.is_empty()) {
            PowerSwitch { field: &["spec", "runStrategy"], on: "Always".into(), off: "Halted".into() }
        } else {
            PowerSwitch { field: &["spec", "running"], on: true.into(), off: false.into() }
        }
    }
}
