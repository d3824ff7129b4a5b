//! Admission rules for a new or edited Instance that read the cluster: its Template, its namespace and other Instances.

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
    // An update may fix a reference that was missing or malformed. The Instance is then checked as if it were new.
    let valid_old = old.filter(|old| references_are_names(&old.spec).is_empty());
    if let Some(old) = valid_old {
        checks.add(references_are_unchanged(instance, old));
    }
    if old.is_none_or(|old| old.spec.public_exposure != instance.spec.public_exposure) {
        checks.add(public::check_port_count(&kind.settings.public, &instance.spec.public_exposure.ports));
    }
    if instance.spec.template.name.is_empty() || instance.spec.tenant.name.is_empty() {
        return checks;
    }
    let starts = instance.run_state().is_running() && !valid_old.is_some_and(|old| old.run_state().is_running());
    if valid_old.is_none() {
        checks.attempt(tenant_owns_the_namespace(instance, cx));
    }
    if valid_old.is_none() || starts {
        let (namespace, name) = instance.template_key();
        checks.add(warn_if_missing(TEMPLATE_REF, &TEMPLATE, namespace, name, cx));
        checks.add(warn_if_missing(TENANT_REF, &TENANT, "", &instance.spec.tenant.name, cx));
    }
    if let Some(Some(template)) = checks.known(StoredTemplate::of(kind, instance, cx)) {
        if valid_old.is_none() {
            match names_fit(instance, &template) {
                Some(finding) => checks.add([finding]),
                None => checks.attempt(child_names_are_unique(kind, instance, &template, cx)),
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

fn references_are_unchanged(instance: &Instance, old: &Instance) -> Vec<Finding> {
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
    let is_tenant_namespace = namespace.label("crownlabs.polito.it/type") == Some("tenant");
    let owner = namespace
        .label("crownlabs.polito.it/name")
        .filter(|owner| is_tenant_namespace && *owner != instance.spec.tenant.name);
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
    let base_name = identity::base_name(instance.name());
    template.spec.environment_list.iter().map(|environment| format!("{base_name}-{}", environment.name)).collect()
}

/// Returns the index tags that let a name collision be found.
///
/// A child is named `<instance>-<environment>`. So Instance `a` with the environment `b-c` collides with Instance `a-b`
/// with the environment `c`. The Instance `a-b` gets the tags `=a-b`, for its whole name, and `<a`, for its prefix.
pub fn name_tags(instance: &Instance) -> Vec<String> {
    let base_name = identity::base_name(instance.name());
    dash_prefixes(&base_name).map(prefix_tag).chain([exact_name_tag(&base_name)]).collect()
}

/// Returns each prefix of a name that ends before a dash: `a` and `a-b` for `a-b-c`.
fn dash_prefixes(base_name: &str) -> impl Iterator<Item = &str> {
    base_name.match_indices('-').map(|(end, _)| &base_name[..end])
}

fn exact_name_tag(base_name: &str) -> String {
    format!("={base_name}")
}

fn prefix_tag(prefix: &str) -> String {
    format!("<{prefix}")
}

/// Refuses an Instance whose children would have the same names as another Instance's, even if the other Instance has
/// no children yet.
fn child_names_are_unique(
    kind: &Instances,
    instance: &Instance,
    template: &StoredTemplate,
    cx: Context,
) -> Result<Option<Finding>, Unknown> {
    let base_name = identity::base_name(instance.name());
    let own = child_names(instance, template);
    let mut others = Vec::new();
    for tag in dash_prefixes(&base_name).chain([&*base_name]).map(exact_name_tag).chain([prefix_tag(&base_name)]) {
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

/// Refuses a Template whose environments cannot be created. An Instance that has already started is exempt, because
/// `berth plan` checks stored objects as if they were new.
fn template_is_usable(instance: &Instance, template: &StoredTemplate, cx: Context) -> Result<Option<Finding>, Unknown> {
    let diskless = template.spec.environment_list.iter().find(|environment| environment.lacks_disk());
    let problem = match (template.errors.first(), diskless) {
        (Some(error), _) => format!("{}: {}", error.field, error.message),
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

/// Warns about fields that will be ignored. On an update, only the fields that changed are checked.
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
        let unavailable_reason = public::unavailable_reason(&kind.settings.public, &template.spec);
        findings.extend(unavailable_reason.map(|why| IGNORED_FIELD.at(["spec", "publicExposure"], why)));
    }
    let has_old_form = spec.customization_urls != unset.customization_urls;
    let has_new_form = !(spec.content_urls.is_empty() && spec.status_check_url.is_empty());
    if spec.customization_urls != before.customization_urls && has_old_form && has_new_form {
        let message = "contentUrls and statusCheckUrl win over this older form where both are set";
        findings.push(IGNORED_FIELD.at(["spec", "customizationUrls"], message));
    }
    findings
}
