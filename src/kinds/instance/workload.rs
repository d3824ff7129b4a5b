//! The workloads that an environment can run as: a Deployment, a VirtualMachine or a VirtualMachineInstance.

use super::kubevirt::{MACHINE, Machine, VMI, Vmi, Volume};
use crate::framework::child::Child;
use crate::framework::view::{Context, Unknown};
use crate::k8s::meta::ObjectMeta;
use crate::k8s::resource::{DEPLOYMENT, Resource};
use crate::k8s::workload::{Workload, WorkloadKind};
use crate::workspace::lifecycle::{PowerSwitch, RunState};

/// The name of the volume that holds a container's own files.
pub const DATA: &str = "persistent";

/// An environment's workload as it is in the cluster.
pub enum LiveWorkload {
    Deployment(Box<Workload>),
    Machine(Machine),
    /// A machine without a disk is a bare VirtualMachineInstance.
    Vmi(Vmi),
}

impl LiveWorkload {
    pub fn named(instance: &ObjectMeta, name: &str, cx: Context) -> Result<Option<Self>, Unknown> {
        if let Some(deployment) = cx.workload(WorkloadKind::Deployment, instance, name)? {
            return Ok(Some(Self::Deployment(deployment.into())));
        }
        match cx.owned(instance, name)? {
            Some(machine) => Ok(Some(Self::Machine(machine))),
            None => Ok(cx.owned(instance, name)?.map(Self::Vmi)),
        }
    }

    /// Returns all of an Instance's workloads. Large ones are returned as partial objects, because the quota check
    /// calls this for many Instances.
    pub fn all_partial(instance: &ObjectMeta, cx: Context) -> Result<impl Iterator<Item = Self> + use<>, Unknown> {
        let deployments =
            cx.partial_children::<Workload>(&DEPLOYMENT, instance)?.map(|live| Self::Deployment(live.into()));
        let machines = cx.partial_children(&MACHINE, instance)?.map(Self::Machine);
        Ok(deployments.chain(machines).chain(cx.partial_children(&VMI, instance)?.map(Self::Vmi)))
    }

    /// Returns those of the Instance's Deployments that a stop switches off.
    pub fn persistent_deployments(instance: &ObjectMeta, cx: Context) -> Result<Vec<Self>, Unknown> {
        let all = cx.children::<Workload>(&DEPLOYMENT, instance)?.into_iter().map(|live| Self::Deployment(live.into()));
        Ok(all.filter(Self::survives_a_stop).collect())
    }

    pub fn has_one_without_a_disk(instance: &ObjectMeta, cx: Context) -> Result<bool, Unknown> {
        let mut deployments = cx.children::<Workload>(&DEPLOYMENT, instance)?.into_iter();
        Ok(deployments.any(|live| !Self::Deployment(live.into()).survives_a_stop())
            || !cx.children::<Vmi>(&VMI, instance)?.is_empty())
    }

    pub fn machines(instance: &ObjectMeta, cx: Context) -> Result<Vec<Self>, Unknown> {
        Ok(cx.children(&MACHINE, instance)?.into_iter().map(Self::Machine).collect())
    }

    pub fn resource(&self) -> &'static Resource {
        match self {
            Self::Deployment(_) => &DEPLOYMENT,
            Self::Machine(_) => &MACHINE,
            Self::Vmi(_) => &VMI,
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Deployment(live) => &live.metadata.name,
            Self::Machine(Machine { metadata, .. }) | Self::Vmi(Vmi { metadata, .. }) => &metadata.name,
        }
    }

    pub fn has_label(&self, key: &str) -> bool {
        match self {
            Self::Deployment(live) => live.metadata.label(key).is_some(),
            Self::Machine(Machine { metadata, .. }) | Self::Vmi(Vmi { metadata, .. }) => metadata.label(key).is_some(),
        }
    }

    /// Whether the workload is meant to run, and is not being deleted.
    pub fn is_on(&self) -> bool {
        match self {
            Self::Deployment(live) => live.wanted_replicas() > 0 && !live.metadata.is_terminating(),
            Self::Machine(live) => !live.is_switched_off() && !live.metadata.is_terminating(),
            Self::Vmi(live) => !live.metadata.is_terminating(),
        }
    }

    /// Whether the workload's data is on a persistent disk.
    pub fn survives_a_stop(&self) -> bool {
        match self {
            Self::Deployment(live) => live.pod_spec().is_claim(DATA),
            Self::Machine(_) => true,
            Self::Vmi(_) => false,
        }
    }

    pub fn machine(&self) -> Option<&Machine> {
        if let Self::Machine(machine) = self { Some(machine) } else { None }
    }

    /// Returns the volumes of a virtual machine.
    pub fn vm_volumes(&self) -> Option<&[Volume]> {
        match self {
            Self::Deployment(_) => None,
            Self::Machine(machine) => Some(&machine.spec.template.spec.volumes),
            Self::Vmi(vmi) => Some(&vmi.spec.volumes),
        }
    }

    /// Returns a child that powers a persistent workload on or off, and changes nothing else in it.
    pub fn switched(&self, state: RunState) -> Child {
        let switch = self.machine().map_or(PowerSwitch::replicas(1), |machine| Machine::switch(Some(machine)));
        state.apply(Child::existing(self.resource(), self.name()), switch)
    }
}
