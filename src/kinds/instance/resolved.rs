//! An Instance with the Template and the Tenant that it names.

use super::api::TemplateSpec;
use super::instance_env::InstanceEnv;
use super::kubevirt::{DATA_VOLUME, MACHINE, VMI};
use super::template::{ENVIRONMENTS, TEMPLATE};
use super::tenancy::Tenant;
use super::workload::LiveWorkload;
use super::{Instance, Instances, identity, restored};
use crate::framework::cause::{Cause, Reason};
use crate::framework::field::FieldPath;
use crate::framework::finding::Finding;
use crate::framework::parse::parse;
use crate::framework::view::{Context, Unknown};
use crate::k8s::meta::ObjectMeta;
use crate::k8s::resource::{CLAIM, DEPLOYMENT};
use crate::k8s::types::Named;

/// A stored Template, with the validation errors that keep its environments from being created.
pub struct StoredTemplate {
    pub namespace: String,
    pub spec: TemplateSpec,
    pub errors: Vec<Finding>,
}

impl StoredTemplate {
    pub fn of(kind: &Instances, instance: &Instance, cx: Context) -> Result<Option<Self>, Unknown> {
        let (namespace, name) = instance.template_key();
        Self::named(kind, namespace, name, cx)
    }

    pub fn named(kind: &Instances, namespace: &str, name: &str, cx: Context) -> Result<Option<Self>, Unknown> {
        Ok(cx.view.reference(&TEMPLATE, namespace, name)?.map(|stored| {
            let parsed = parse(&*kind.templates, stored.object());
            Self {
                namespace: namespace.to_owned(),
                errors: parsed.blocking().cloned().collect(),
                spec: parsed.parent.spec,
            }
        }))
    }

    /// Returns an error that affects the environment at `index`. The error is in that environment or in the Template as
    /// a whole.
    pub fn error_for(&self, index: usize) -> Option<&Finding> {
        let list = FieldPath::from(ENVIRONMENTS);
        let is_of_an_environment =
            |error: &Finding| error.field.strip_prefix(&list).is_some_and(|rest| !rest.is_empty());
        self.errors.iter().find(|error| !is_of_an_environment(error) || error.field.is_within(&list.index(index)))
    }
}

/// Whether the Instance has children in the layout of 2023. An Instance then had one environment, and its children had
/// the Instance's own name.
pub fn has_2023_children(instance: &ObjectMeta, cx: Context) -> Result<bool, Unknown> {
    let base_name = identity::base_name(&instance.name);
    for resource in [&DEPLOYMENT, &MACHINE, &VMI, &CLAIM, &DATA_VOLUME] {
        if cx.owned_as::<Named>(resource, instance, &base_name)?.is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// An Instance whose Template and Tenant exist.
pub struct Resolved<'a> {
    pub kind: &'a Instances,
    pub instance: &'a Instance,
    pub template: StoredTemplate,
    pub tenant: Tenant,
    /// The uid in the Instance's URL paths. After a restore it can differ from `metadata.uid`; see `restored::path_id`.
    pub path_id: String,
    pub cx: Context<'a>,
}

impl<'a> Resolved<'a> {
    /// Looks up the Instance's Template and Tenant. The inner error says which of them does not exist.
    pub fn of(kind: &'a Instances, instance: &'a Instance, cx: Context<'a>) -> Result<Result<Self, Cause>, Unknown> {
        let Some(template) = StoredTemplate::of(kind, instance, cx)? else {
            let (namespace, name) = instance.template_key();
            return Ok(Err(
                Reason::OfKind("TemplateNotFound").because(format!("Template {namespace}/{name} not found"))
            ));
        };
        let name = &instance.spec.tenant.name;
        Ok(match cx.reference("", name)? {
            Some(tenant) => {
                Ok(Self { kind, instance, template, tenant, path_id: restored::path_id(instance, cx)?, cx })
            }
            None => Err(Reason::OfKind("TenantNotFound").because(format!("Tenant {name} not found"))),
        })
    }

    pub fn workspace(&self) -> &str {
        &self.template.spec.workspace.name
    }

    pub fn environments(&self) -> Result<Vec<InstanceEnv<'_>>, Unknown> {
        let base_name = identity::base_name(self.instance.name());
        let has_2023_children = has_2023_children(&self.instance.metadata, self.cx)?;
        let environments = self.template.spec.environment_list.iter().enumerate().map(|(index, spec)| {
            let is_2023 = has_2023_children && index == 0;
            let name = if is_2023 { base_name.clone() } else { format!("{base_name}-{}", spec.name) };
            let live = LiveWorkload::named(&self.instance.metadata, &name, self.cx)?;
            Ok(InstanceEnv {
                resolved: self,
                index,
                spec,
                name,
                is_2023,
                is_shadowed: has_2023_children && index > 0,
                live,
            })
        });
        environments.collect()
    }
}
