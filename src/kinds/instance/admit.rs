//! The finding codes of Instances and Templates, and the rules that check an Instance without reading the cluster.

use std::collections::BTreeSet;

use super::api::{InstanceSpec, PublicPort};
use super::{Instance, TEMPLATE_REF, TENANT_REF};
use crate::framework::codes::{DUPLICATE, INVALID_NAME, INVALID_VALUE, MISSING_FIELD};
use crate::framework::field::FieldPath;
use crate::framework::finding::{Finding, codes, quote};
use crate::k8s::meta::Labels;
use crate::k8s::names;
use crate::workspace::naming::NameRule;
use crate::workspace::pod_checks::values;

codes! {
    OVER_QUOTA = "instance-over-quota", Denies,
        "The tenant's running Instances would exceed the Workspace's quota, or the Tenant has no personal Workspace.",
        "a sixth Instance under a quota of five",
        "Stop another Instance, delete one that has no disk, or create this one with `running: false`.";
    NO_QUOTA = "instance-quota-unknown", Warns,
        "The quota cannot be applied in full, because the Workspace or another Instance's Template does not exist.",
        "a Template whose WorkspaceRef names no Workspace",
        "";
    FOREIGN_TENANT = "instance-foreign-tenant", Denies,
        "A tenant's namespace holds only that Tenant's Instances, since a manager's would get write access to shared volumes.",
        "an Instance in one student's namespace that names the teacher",
        "Name the Tenant in the namespace's `crownlabs.polito.it/name` label.";
    TEMPLATE_UNUSABLE = "instance-template-unusable", Denies,
        "The Template has an environment that cannot be created, such as a persistent one with no disk.",
        "persistent: true, with no resources.disk",
        "";
    NO_DISK = "template-no-disk", Warns,
        "A persistent environment has no disk, so Instances of the Template are refused.",
        "persistent: true, with no resources.disk",
        "";
    FOREIGN_SOURCE = "template-foreign-source", Blocks,
        "A disk or SharedVolume lies in another namespace, from which berth's permissions would let the Template's author take anything.",
        "image: another-team/their-disk",
        "`--instance-source-namespaces` can allow it.";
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
        "They drop authentication only with `--instance-unauthenticated-modes`.";
}

const LABEL_REASON: &str = "it becomes a label";

pub fn validate(instance: &Instance) -> Vec<Finding> {
    if instance.lacks_spec {
        return vec![MISSING_FIELD.at(["spec"], "the Instance has no spec").fix("Name its Template and its Tenant")];
    }
    let mut findings = Vec::new();
    findings.extend(name_rule(63, LABEL_REASON).check(&instance.metadata));
    findings.extend(references_are_names(&instance.spec));
    findings.extend(selects_nodes(&instance.spec.node_selector).map(Finding::non_blocking));
    findings.extend(ports_are_distinct(&instance.spec.public_exposure.ports).into_iter().map(Finding::non_blocking));
    findings
}

pub fn name_rule(limit: usize, limit_reason: &str) -> NameRule<'_> {
    NameRule { limit, limit_reason, needs_letter: true, forbids_dots: false, prefix: "inst" }
}

pub fn references_are_names(spec: &InstanceSpec) -> Vec<Finding> {
    let mut findings = Vec::new();
    findings.extend(names_an_object(TEMPLATE_REF.into(), "Template", &spec.template.name));
    findings.extend(names_an_object(TENANT_REF.into(), "Tenant", &spec.tenant.name));
    let namespace = &spec.template.namespace;
    if !namespace.is_empty() && !names::is_label(namespace) {
        let field = FieldPath::from(TEMPLATE_REF).field("namespace");
        let finding = INVALID_NAME.at(field, format!("no namespace can be named {}", quote(namespace)));
        findings.push(finding.fix("Correct it, or leave it out for this namespace"));
    }
    findings
}

/// Checks the `nodeSelector` of an Instance or a Template.
pub fn selects_nodes(selector: &Labels) -> impl Iterator<Item = Finding> {
    let malformed = selector.iter().filter(|(key, value)| !names::is_qualified(key) || !names::is_label_value(value));
    malformed.map(|(key, _)| {
        INVALID_VALUE
            .at(FieldPath::from(["spec", "nodeSelector"]).key(key), "no node can have this label")
            .fix("Use letters, digits, \"-\", \"_\" and \".\"")
    })
}

fn names_an_object(reference: FieldPath, kind: &str, name: &str) -> Option<Finding> {
    let field = reference.field("name");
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

pub fn ports_are_distinct(ports: &[PublicPort]) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut seen = BTreeSet::new();
    for (index, port) in ports.iter().enumerate() {
        let field = |member| FieldPath::from(["spec", "publicExposure"]).item("ports", index).field(member);
        let public = (port.port != 0).then(|| ("port", port.port.to_string()));
        for (member, value) in
            [("name", quote(&port.name)), ("targetPort", port.target_port.to_string())].into_iter().chain(public)
        {
            if !seen.insert((member, value.clone())) {
                let message = format!("another port has the {member} {value}");
                findings.push(DUPLICATE.at(field(member), message).fix("Change one of them"));
            }
        }
        findings.extend(values::port_is_in_range(field("targetPort"), port.target_port.into()));
        findings.extend(values::port_is_in_range(field("port"), port.port.into()).filter(|_| port.port != 0));
        findings.extend(values::one_of(field("protocol"), &port.protocol, &["TCP", "UDP", "SCTP"]));
    }
    findings
}
