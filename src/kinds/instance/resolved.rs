//! An Instance with the Template and the Tenant that it names.

use super::api::{InstanceSpec, TemplateSpec};
use super::site::Site;
use super::{Controller, DATA_VOLUME, MACHINE, RUNNING_MACHINE, TEMPLATE, TENANT, identity};
use crate::kinds::examine;
use crate::model::condition::Cause;
use crate::model::finding::{Finding, Level};
use crate::model::object::Object;
use crate::model::resource::{CLAIM, DEPLOYMENT, Resource};
use crate::model::view::{Context, Lookup};

pub const TEMPLATE_REF: &str = "spec.template.crownlabs.polito.it/TemplateRef";
pub const TENANT_REF: &str = "spec.tenant.crownlabs.polito.it/TenantRef";
/// The reason while berth cannot read something that it needs.
pub const UNKNOWN: &str = "Unknown";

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
        Lookup::Unknown => Err(unknown(&what)),
    }
}

pub fn unknown(what: &str) -> Cause {
    Cause::waiting(UNKNOWN, format!("berth cannot read {what} at present"))
}

/// In 2023 an Instance had one environment, and its children had the Instance's own name.
pub fn has_2023_children(instance: &Object, cx: Context) -> bool {
    let stem = identity::stem(instance.name());
    [&DEPLOYMENT, &MACHINE, &RUNNING_MACHINE, &CLAIM, &DATA_VOLUME]
        .into_iter()
        .any(|resource| cx.owned(instance, resource, &stem).is_some())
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
        let has_2023_children = has_2023_children(self.instance, self.cx);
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
