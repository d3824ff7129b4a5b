//! What an Instance must be to start.

use std::collections::BTreeSet;

use super::api::{InstanceSpec, PublicPort};
use super::quota::{self, Limits};
use super::resolved::{Blueprint, Resolved, TEMPLATE_REF, TENANT_REF};
use super::{Controller, INSTANCE, TEMPLATE, TENANT, identity, mounts, template};
use crate::model::codes::{
    DUPLICATE, IGNORED_FIELD, IMMUTABLE, INVALID_NAME, MISSING_FIELD, MISSING_REFERENCE, NAME_TAKEN,
};
use crate::model::finding::{Finding, codes, quote};
use crate::model::json::Json;
use crate::model::names::{self, NameRule};
use crate::model::object::Object;
use crate::model::pod::references::warn_if_missing;
use crate::model::pod::rules;
use crate::model::resource::NAMESPACE;
use crate::model::view::Context;

codes! {
    OVER_QUOTA = "instance-over-quota", Denies,
        "The tenant's running Instances would exceed the Workspace's quota, or the Tenant has no personal Workspace.",
        "a sixth Instance under a quota of five",
        "Stop another Instance, or create this one with `running: false`.";
    NO_QUOTA = "instance-quota-unknown", Warns,
        "The quota cannot be applied in full, because the Workspace or another Instance's Template does not exist.",
        "a Template whose WorkspaceRef names no Workspace",
        "Create what is missing, if the quota is meant to hold.";
    FOREIGN_TENANT = "instance-foreign-tenant", Denies,
        "A tenant's namespace holds only that Tenant's Instances, since a manager's would get write access to shared volumes.",
        "an Instance in one student's namespace that names the teacher",
        "Name the Tenant in the namespace's `crownlabs.polito.it/name` label.";
    TEMPLATE_UNUSABLE = "instance-template-unusable", Denies,
        "The Template has an environment that cannot be created, such as a persistent one with no disk.",
        "persistent: true, with no resources.disk",
        "Have the Template mended.";
    NO_DISK = "template-no-disk", Warns,
        "A persistent environment has no disk, so Instances of the Template are refused.",
        "persistent: true, with no resources.disk",
        "Set `resources.disk`.";
    FOREIGN_SOURCE = "template-foreign-source", Blocks,
        "A disk or SharedVolume lies in another namespace, from which berth's permissions would let the Template's author take anything.",
        "image: another-team/their-disk",
        "Use one in the Template's namespace, or have the namespace listed in `--instance-source-namespaces`.";
    IN_USE = "template-environment-in-use", Denies,
        "The edit changes an environment that Instances use between persistent and not, or between machine and container, or moves the first one while an Instance from 2023 uses it.",
        "persistent: false, after true",
        "Add an environment under a new name, or create a new Template.";
    REMOVED = "template-environment-removed", Warns,
        "An environment that Instances use is removed or renamed. They stop it and keep its disk.",
        "name: lab2, after lab",
        "Put the old name back to get at that disk again.";
    UNAUTHENTICATED = "template-unauthenticated", Warns,
        "`Exam` and `Exercise` are for users who do not log in.",
        "mode: Exam",
        "Nothing, if that is meant. They drop authentication only with `--instance-unauthenticated-modes`.";
}

const LABEL_REASON: &str = "it becomes a label";

pub fn validate(instance: &Object) -> Vec<Finding> {
    if instance["spec"].is_blank() {
        return vec![MISSING_FIELD.at("spec", "the Instance has no spec").fix("Name its Template and its Tenant")];
    }
    let spec = instance.spec::<InstanceSpec>();
    let mut findings: Vec<_> = name_rule(63, LABEL_REASON).check(instance).into_iter().collect();
    findings.extend(names_an_object(TEMPLATE_REF, "Template", &spec.template.name));
    findings.extend(names_an_object(TENANT_REF, "Tenant", &spec.tenant.name));
    if !spec.template.namespace.is_empty() && !names::is_label(&spec.template.namespace) {
        findings.push(
            INVALID_NAME
                .at(
                    format!("{TEMPLATE_REF}.namespace"),
                    format!("no namespace can be named {}", quote(&spec.template.namespace)),
                )
                .fix("Correct it, or leave it out for this namespace"),
        );
    }
    findings.extend(template::selects_nodes("spec.nodeSelector", &spec.node_selector).map(Finding::sparing_stored));
    findings.extend(ports_are_distinct(&spec.public_exposure.ports).into_iter().map(Finding::sparing_stored));
    findings
}

fn name_rule(limit: usize, limit_reason: &str) -> NameRule<'_> {
    NameRule { limit, limit_reason, needs_letter: true, forbids_dots: false, prefix: "inst" }
}

fn names_an_object(field: &str, kind: &str, name: &str) -> Option<Finding> {
    let field = format!("{field}.name");
    if name.is_empty() {
        return Some(
            MISSING_FIELD.at(field, format!("the Instance names no {kind}")).fix(format!("Give the {kind}'s name")),
        );
    }
    (name.len() > 63 || !names::is_subdomain(name)).then(|| {
        INVALID_NAME
            .at(
                field,
                format!(
                    "{} must be at most 63 lower-case letters, digits, dashes and dots, because {LABEL_REASON}",
                    quote(name)
                ),
            )
            .fix(format!("Use a {kind} with such a name"))
    })
}

fn ports_are_distinct(ports: &[PublicPort]) -> Vec<Finding> {
    let (mut findings, mut seen) = (Vec::new(), BTreeSet::new());
    for (index, port) in ports.iter().enumerate() {
        let field = |member: &str| format!("spec.publicExposure.ports[{index}].{member}");
        let public = (port.port != 0).then(|| ("port", port.port.to_string()));
        for (member, value) in
            [("name", quote(&port.name)), ("targetPort", port.target_port.to_string())].into_iter().chain(public)
        {
            findings.extend((!seen.insert((member, value.clone()))).then(|| {
                DUPLICATE.at(field(member), format!("another port has the {member} {value}")).fix("Change one of them")
            }));
        }
        findings.extend(rules::port_is_in_range(field("targetPort"), port.target_port.into()));
        findings.extend(rules::port_is_in_range(field("port"), port.port.into()).filter(|_| port.port != 0));
        findings.extend(rules::one_of(field("protocol"), &port.protocol, &["TCP", "UDP", "SCTP"]));
    }
    findings
}

pub fn admit(controller: &Controller, instance: &Object, old: Option<&Object>, cx: Context) -> Vec<Finding> {
    let (spec, before) = (instance.spec::<InstanceSpec>(), old.map(Object::spec::<InstanceSpec>));
    let is_new = |member: &str| old.is_none_or(|old| old["spec"][member] != instance["spec"][member]);
    let mut findings = Vec::new();
    if let Some((old, before)) = old.zip(before.as_ref()) {
        findings.extend(references_stay(instance, &spec, old, before));
    }
    if spec.template.name.is_empty() || spec.tenant.name.is_empty() {
        return findings;
    }
    // A reference that was missing or malformed can be mended, and is then judged as at creation.
    let is_bound = before.as_ref().is_some_and(is_well_referenced);
    let starts = spec.is_running() && !(is_bound && before.as_ref().is_some_and(InstanceSpec::is_running));
    if !is_bound {
        findings.extend(tenant_owns_the_namespace(instance, &spec, cx));
    }
    if !is_bound || starts {
        let (namespace, name) = identity::template_key(instance, &spec);
        findings.extend(warn_if_missing(TEMPLATE_REF, &TEMPLATE, namespace, name, cx));
        findings.extend(warn_if_missing(TENANT_REF, &TENANT, "", &spec.tenant.name, cx));
    }
    if let Ok(template) = Blueprint::of(controller, instance, &spec, cx) {
        if old.is_none() {
            findings.extend(
                names_fit(instance, &template).or_else(|| names_are_its_own(controller, instance, &template, cx)),
            );
            findings.extend(template_is_usable(&template).filter(|_| !quota::has_started(instance, cx)));
        }
        findings.extend(
            ignored_fields(&spec, &template)
                .into_iter()
                .filter(|(member, _)| is_new(member))
                .map(|(_, finding)| finding),
        );
    }
    if starts && let Ok(resolved) = Resolved::of(controller, instance, &spec, cx) {
        findings.extend(fits_the_quota(&resolved));
        let missing =
            resolved.sites().iter().filter_map(|site| mounts::shared(site).err()).find(|cause| cause.is_trouble);
        findings.extend(missing.map(|cause| {
            MISSING_REFERENCE.at(TEMPLATE_REF, cause.message).fix("Its environment does not start until it is created")
        }));
    }
    findings
}

fn is_well_referenced(spec: &InstanceSpec) -> bool {
    [&spec.template.name, &spec.tenant.name].iter().all(|name| names_an_object("", "", name).is_none())
        && (spec.template.namespace.is_empty() || names::is_label(&spec.template.namespace))
}

fn references_stay(instance: &Object, spec: &InstanceSpec, old: &Object, before: &InstanceSpec) -> Vec<Finding> {
    let changes = [
        (TEMPLATE_REF, identity::template_key(instance, spec) != identity::template_key(old, before)),
        (TENANT_REF, spec.tenant.name != before.tenant.name),
    ];
    let refuse = |(field, _)| {
        IMMUTABLE
            .at(field, "this cannot change, because the Instance's workloads are selected by it")
            .fix("Create a new Instance")
    };
    changes.into_iter().filter(|(_, is_changed)| *is_changed && is_well_referenced(before)).map(refuse).collect()
}

fn tenant_owns_the_namespace(instance: &Object, spec: &InstanceSpec, cx: Context) -> Option<Finding> {
    let namespace = cx
        .view
        .reference(&NAMESPACE, "", instance.namespace())
        .found()
        .filter(|namespace| namespace.label("crownlabs.polito.it/type") == Some("tenant"))?;
    let owner = namespace.label("crownlabs.polito.it/name").filter(|owner| *owner != spec.tenant.name)?;
    Some(
        FOREIGN_TENANT
            .at(format!("{TENANT_REF}.name"), format!("this namespace belongs to the Tenant {owner:?}"))
            .fix(format!("Write {owner:?}")),
    )
}

fn names_fit(instance: &Object, template: &Blueprint) -> Option<Finding> {
    let longest =
        template.spec.environment_list.iter().map(|environment| &environment.name).max_by_key(|name| name.len())?;
    name_rule(62usize.saturating_sub(longest.len()), &format!("the name and \"-{longest}\" become a Service name"))
        .check(instance)
}

fn child_names(name: &str, template: &Blueprint) -> BTreeSet<String> {
    template
        .spec
        .environment_list
        .iter()
        .map(|environment| format!("{}-{}", identity::stem(name), environment.name))
        .collect()
}

/// Also where the other Instance is stopped or new, and so has no children to show it.
fn names_are_its_own(controller: &Controller, instance: &Object, template: &Blueprint, cx: Context) -> Option<Finding> {
    let (stem, own) = (identity::stem(instance.name()) + "-", child_names(instance.name(), template));
    let could_clash = |name: &str| {
        let other = identity::stem(name) + "-";
        name != instance.name() && (other.starts_with(&stem) || stem.starts_with(&other))
    };
    cx.view.keys(&INSTANCE, instance.namespace())?.iter().filter(|key| could_clash(&key.name)).find_map(|key| {
        let other = cx.view.get(&INSTANCE, &key.namespace, &key.name).found()?;
        let theirs = child_names(other.name(), &Blueprint::of(controller, &other, &other.spec(), cx).ok()?);
        let shared = own.intersection(&theirs).next()?;
        Some(
            NAME_TAKEN
                .at(
                    "metadata.name",
                    format!("its children would be named {shared:?}, like those of Instance {:?}", other.name()),
                )
                .fix("Choose another name"),
        )
    })
}

fn template_is_usable(template: &Blueprint) -> Option<Finding> {
    let diskless = template.spec.environment_list.iter().find(|environment| environment.lacks_disk());
    let problem = match (template.faults.first(), diskless) {
        (Some(fault), _) => format!("{}: {}", fault.field, fault.message),
        (None, environment) => format!("environment {:?} is persistent and has no disk", environment?.name),
    };
    Some(
        TEMPLATE_UNUSABLE
            .at(TEMPLATE_REF, format!("in the Template, {problem}"))
            .fix("Ask the Template's author to mend it"),
    )
}

fn fits_the_quota(resolved: &Resolved) -> Vec<Finding> {
    let workspace = &resolved.template.spec.workspace.name;
    let limits = match quota::limits(resolved) {
        Limits::Set(limits) if !quota::is_boundless(resolved, &limits) => limits,
        Limits::NoWorkspace if workspace.is_empty() => {
            return vec![NO_QUOTA.at(TEMPLATE_REF, "the Template names no Workspace, so no quota applies")];
        }
        Limits::NoWorkspace => {
            return vec![
                NO_QUOTA
                    .at(TEMPLATE_REF, format!("Workspace {} does not exist, so no quota applies", quote(workspace))),
            ];
        }
        Limits::NotAllowed => {
            return vec![
                OVER_QUOTA
                    .at(TENANT_REF, "the Template is personal, and the Tenant has no personal Workspace")
                    .fix("Ask your administrator for one"),
            ];
        }
        Limits::Set(_) | Limits::Unknown => return Vec::new(),
    };
    let (excess, orphans) = quota::at_admission(resolved, &limits);
    let denials = excess.into_iter().map(|excess| {
        OVER_QUOTA
            .at("spec.running", format!("{excess} in Workspace {workspace:?}"))
            .fix("Stop another Instance first, or set running to false")
    });
    denials
        .chain(orphans.iter().map(|name| {
            NO_QUOTA.at(
                "spec.running",
                format!("the Template of Instance {name:?} has gone, so its resources are not counted"),
            )
        }))
        .collect()
}

/// Each with the spec member that it is about, since an update warns only of what it changes.
fn ignored_fields(spec: &InstanceSpec, template: &Blueprint) -> Vec<(&'static str, Finding)> {
    let environments = || template.spec.environment_list.iter().map(|environment| environment.name.as_str());
    let strays = spec.content_urls.keys().filter(|key| environments().all(|name| name != *key)).map(|key| {
        let finding = IGNORED_FIELD
            .at(format!("spec.contentUrls[{key}]"), format!("the Template has no environment {}", quote(key)));
        ("contentUrls", finding.suggest(key, environments(), "Remove it"))
    });
    let has_both_forms = spec.customization_urls != Default::default()
        && !(spec.content_urls.is_empty() && spec.status_check_url.is_empty());
    let moot = [
        (
            "nodeSelector",
            !spec.node_selector.is_empty() && template.spec.node_selector.as_ref().is_none_or(|own| !own.is_empty()),
            "this counts only if the Template has \"nodeSelector: {}\"",
        ),
        (
            "publicExposure",
            !spec.public_exposure.ports.is_empty(),
            "berth does not serve public exposure, and leaves whatever exists of it alone",
        ),
        (
            "customizationUrls",
            has_both_forms,
            "contentUrls and statusCheckUrl win over this older form where both are set",
        ),
    ];
    let moot = moot
        .into_iter()
        .filter(|(_, is_moot, _)| *is_moot)
        .map(|(member, _, message)| (member, IGNORED_FIELD.at(format!("spec.{member}"), message)));
    strays.chain(moot).collect()
}
