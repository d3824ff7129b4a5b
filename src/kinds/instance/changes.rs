//! What a new or edited Instance must be, given its Template, its namespace and the other Instances.

use std::collections::BTreeSet;

use super::admit::{FOREIGN_TENANT, TEMPLATE_UNUSABLE, name_rule, references_are_names};
use super::api::InstanceSpec;
use super::resolved::{Resolved, StoredTemplate};
use super::template::TEMPLATE;
use super::tenancy::TENANT;
use super::{Instance, Instances, TEMPLATE_REF, TENANT_REF, identity, mounts, public, quota};
use crate::framework::codes::{IGNORED_FIELD, IMMUTABLE, MISSING_REFERENCE, NAME_TAKEN};
use crate::framework::field::FieldPath;
use crate::framework::finding::{Finding, quote};
use crate::framework::kind::Checks;
use crate::framework::view::{Context, Unknown};
use crate::k8s::types::Namespace;
use crate::workspace::pod_checks::references::warn_if_missing;

pub fn validate(kind: &Instances, instance: &Instance, old: Option<&Instance>, cx: Context) -> Checks {
    let mut checks = Checks::default();
    // A reference that was missing or malformed can be mended, and is then checked as at creation.
    let bound = old.filter(|old| references_are_names(&old.spec).is_empty());
    if let Some(old) = bound {
        checks.add(references_stay(instance, old));
    }
    if old.is_none_or(|old| old.spec.public_exposure != instance.spec.public_exposure) {
        checks.add(public::too_many(&kind.settings.public, &instance.spec.public_exposure.ports));
    }
    if instance.spec.template.name.is_empty() || instance.spec.tenant.name.is_empty() {
        return checks;
    }
    let starts = instance.run_state().is_running() && !bound.is_some_and(|old| old.run_state().is_running());
    if bound.is_none() {
        checks.attempt(tenant_owns_the_namespace(instance, cx));
    }
    if bound.is_none() || starts {
        let (namespace, name) = instance.template_key();
        checks.add(warn_if_missing(TEMPLATE_REF, &TEMPLATE, namespace, name, cx));
        checks.add(warn_if_missing(TENANT_REF, &TENANT, "", &instance.spec.tenant.name, cx));
    }
    if let Some(Some(template)) = checks.known(StoredTemplate::of(kind, instance, cx)) {
        if bound.is_none() {
            match names_fit(instance, &template) {
                Some(finding) => checks.add([finding]),
                None => checks.attempt(names_are_its_own(kind, instance, &template, cx)),
            }
            checks.attempt(template_is_usable(instance, &template, cx));
        }
        checks.add(fields_have_an_effect(kind, &instance.spec, old.map(|old| &old.spec), &template));
    }
    if starts && let Some(Ok(resolved)) = checks.known(Resolved::of(kind, instance, cx)) {
        checks.attempt(quota::validate_start(&resolved));
        checks.attempt(shared_volumes_exist(&resolved));
    }
    checks
}

fn references_stay(instance: &Instance, old: &Instance) -> Vec<Finding> {
    let changes = [
        (TEMPLATE_REF, instance.template_key() != old.template_key()),
        (TENANT_REF, instance.spec.tenant.name != old.spec.tenant.name),
    ];
    let refuse = |(field, _)| {
        IMMUTABLE
            .at(field, "this cannot change, because the Instance's workloads are selected by it")
            .fix("Create a new Instance")
    };
    changes.into_iter().filter(|(_, is_changed)| *is_changed).map(refuse).collect()
}

fn tenant_owns_the_namespace(instance: &Instance, cx: Context) -> Result<Option<Finding>, Unknown> {
    let namespace = cx.reference::<Namespace>("", instance.namespace())?.unwrap_or_default().metadata;
    let is_a_tenants = namespace.label("crownlabs.polito.it/type") == Some("tenant");
    let owner =
        namespace.label("crownlabs.polito.it/name").filter(|owner| is_a_tenants && *owner != instance.spec.tenant.name);
    Ok(owner.map(|owner| {
        FOREIGN_TENANT
            .at(FieldPath::from(TENANT_REF).field("name"), format!("this namespace belongs to the Tenant {owner:?}"))
            .fix(format!("Write {owner:?}"))
    }))
}

fn names_fit(instance: &Instance, template: &StoredTemplate) -> Option<Finding> {
    let longest =
        template.spec.environment_list.iter().map(|environment| &environment.name).max_by_key(|name| name.len())?;
    name_rule(62usize.saturating_sub(longest.len()), &format!("the name and \"-{longest}\" become a Service name"))
        .check(&instance.metadata)
}

fn child_names(instance: &Instance, template: &StoredTemplate) -> BTreeSet<String> {
    let stem = identity::stem(instance.name());
    template.spec.environment_list.iter().map(|environment| format!("{stem}-{}", environment.name)).collect()
}

/// Returns the tags by which an Instance is found by those whose children could be named like its own.
pub fn name_tags(instance: &Instance) -> Vec<String> {
    let stem = identity::stem(instance.name());
    beginnings(&stem).map(begun_tag).chain([named_tag(&stem)]).collect()
}

/// Returns each part of a name from its start to a dash.
fn beginnings(stem: &str) -> impl Iterator<Item = &str> {
    stem.match_indices('-').map(|(end, _)| &stem[..end])
}

fn named_tag(stem: &str) -> String {
    format!("={stem}")
}

fn begun_tag(beginning: &str) -> String {
    format!("<{beginning}")
}

/// Refuses a name that gives children the names of another Instance's, even if that one has no children yet.
fn names_are_its_own(
    kind: &Instances,
    instance: &Instance,
    template: &StoredTemplate,
    cx: Context,
) -> Result<Option<Finding>, Unknown> {
    let (stem, own) = (identity::stem(instance.name()), child_names(instance, template));
    let mut others = Vec::new();
    for tag in beginnings(&stem).chain([&*stem]).map(named_tag).chain([begun_tag(&stem)]) {
        others.extend(cx.tagged_partial::<Instance>(instance.namespace(), &tag)?);
    }
    for other in others {
        if other.name() != instance.name()
            && let Some(theirs) = StoredTemplate::of(kind, &other, cx)?
            && let Some(shared) = own.intersection(&child_names(&other, &theirs)).next()
        {
            let message = format!("its children would be named {shared:?}, like those of Instance {:?}", other.name());
            return Ok(Some(NAME_TAKEN.at(["metadata", "name"], message).fix("Choose another name")));
        }
    }
    Ok(None)
}

/// An Instance that already runs passes, since `berth plan` checks stored objects as if they were new.
fn template_is_usable(instance: &Instance, template: &StoredTemplate, cx: Context) -> Result<Option<Finding>, Unknown> {
    let diskless = template.spec.environment_list.iter().find(|environment| environment.lacks_disk());
    let problem = match (template.faults.first(), diskless) {
        (Some(fault), _) => format!("{}: {}", fault.field, fault.message),
        (None, Some(environment)) => format!("environment {:?} is persistent and has no disk", environment.name),
        (None, None) => return Ok(None),
    };
    if quota::has_started(&instance.metadata, cx)? {
        return Ok(None);
    }
    Ok(Some(
        TEMPLATE_UNUSABLE
            .at(TEMPLATE_REF, format!("in the Template, {problem}"))
            .fix("Ask the Template's author to mend it"),
    ))
}

fn shared_volumes_exist(resolved: &Resolved) -> Result<Option<Finding>, Unknown> {
    let missing =
        resolved.environments()?.iter().find_map(|env| mounts::missing_volume(env).transpose()).transpose()?;
    Ok(missing.map(|cause| {
        MISSING_REFERENCE.at(TEMPLATE_REF, cause.message).fix("Its environment does not start until it is created")
    }))
}

/// An update warns only of the fields that it changes.
fn fields_have_an_effect(
    kind: &Instances,
    spec: &InstanceSpec,
    before: Option<&InstanceSpec>,
    template: &StoredTemplate,
) -> Vec<Finding> {
    let unset = InstanceSpec::default();
    let before = before.unwrap_or(&unset);
    let mut findings = Vec::new();
    if spec.content_urls != before.content_urls {
        let environments = || template.spec.environment_list.iter().map(|environment| environment.name.as_str());
        for key in spec.content_urls.keys().filter(|key| environments().all(|name| name != *key)) {
            let field = FieldPath::from(["spec", "contentUrls"]).key(key);
            let finding = IGNORED_FIELD.at(field, format!("the Template has no environment {}", quote(key)));
            findings.push(finding.suggest(key, environments(), "Remove it"));
        }
    }
    let may_choose_nodes = template.spec.node_selector.as_ref().is_some_and(|own| own.is_empty());
    if spec.node_selector != before.node_selector && !spec.node_selector.is_empty() && !may_choose_nodes {
        findings.push(
            IGNORED_FIELD.at(["spec", "nodeSelector"], "this counts only if the Template has \"nodeSelector: {}\""),
        );
    }
    if spec.public_exposure != before.public_exposure && !spec.public_exposure.ports.is_empty() {
        let hindrance = public::hindrance(&kind.settings.public, &template.spec);
        findings.extend(hindrance.map(|why| IGNORED_FIELD.at(["spec", "publicExposure"], why)));
    }
    let has_old_form = spec.customization_urls != unset.customization_urls;
    let has_new_form = !(spec.content_urls.is_empty() && spec.status_check_url.is_empty());
    if spec.customization_urls != before.customization_urls && has_old_form && has_new_form {
        let message = "contentUrls and statusCheckUrl win over this older form where both are set";
        findings.push(IGNORED_FIELD.at(["spec", "customizationUrls"], message));
    }
    findings
}
