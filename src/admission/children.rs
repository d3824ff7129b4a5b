//! The checks that follow from an object's plan: its children's names are free, and what their pods refer to exists.

use super::review::DryRun;
use crate::engine::adoption::is_adoptable;
use crate::engine::decide::not_installed;
use crate::engine::ownership::{Owner, Ownership, describe_existing};
use crate::engine::rollout::{self, TemplateVerdict};
use crate::framework::child::{Child, Origin};
use crate::framework::codes::{API_NOT_INSTALLED, INVALID_NAME, NAME_TAKEN, NO_LOGIN, RESTARTS};
use crate::framework::dynamic::{AnyParent, Kinds};
use crate::framework::finding::Finding;
use crate::framework::info::KindInfo;
use crate::framework::kind::Checks;
use crate::framework::view::{Context, Unknown};
use crate::k8s::pod::Pod;
use crate::k8s::read;
use crate::k8s::resource::{POD, Resource, SERVICE_ACCOUNT};
use crate::workspace::pod_checks::references::{self, Reference};
use crate::workspace::pods;

/// How many of a pod's references are checked. A real pod has far fewer. The limit bounds the search for similar names.
const MAX_REFERENCES: usize = 200;
/// How many of a workload's pods are read. A workload has one or two, but anybody in its namespace can create more pods
/// with its labels.
const MAX_PODS_READ: usize = 8;

/// Checks the children that are new, have a new pod template or are being started, and returns their templates for
/// preflight.
pub fn check(
    kinds: &Kinds,
    parent: &dyn AnyParent,
    old: Option<&dyn AnyParent>,
    earlier_findings: &[Finding],
    cx: Context,
) -> (Checks, Vec<DryRun>) {
    let mut checks = Checks::default();
    // With an invalid name, the dry run would report one error for each label that is derived from it. So such an
    // object is planned under a valid placeholder name.
    let is_misnamed =
        earlier_findings.iter().any(|finding| *finding.code == INVALID_NAME && finding.field.is_under("metadata"));
    let mut children_of = |parent: &dyn AnyParent| {
        let mut plan = checks
            .known(if is_misnamed { parent.renamed("preflight").plan(cx) } else { parent.plan(cx) })
            .unwrap_or_default();
        checks.unknown = checks.unknown.or(plan.unknown());
        plan.children.append(&mut plan.trials);
        plan.children
    };
    let children = children_of(parent);
    let before = old.map(children_of).unwrap_or_default();
    let previous_of = |child: &Child| find(&before, child.resource, child.name());
    let has_new_template = |child: &Child| {
        let is_new = |previous: &Child| previous.manifest.template() != child.manifest.template();
        // An empty pod spec needs no dry run, because the kind's own rules already report it.
        let can_be_tried = child.origin.is_some() && !child.pod_spec().is_blank();
        child.create && can_be_tried && previous_of(child).is_none_or(is_new)
    };
    let starts = |child: &Child| {
        child.resource.is_workload() && !child.is_stopped() && previous_of(child).is_some_and(Child::is_stopped)
    };

    let namespace = &parent.metadata().namespace;
    let mut check_names = !is_misnamed;
    for child in children.iter().filter(|child| child.create) {
        let previous = previous_of(child);
        // A trial has a template, and is never created under its name.
        let is_trial = child.origin.is_some() && *child.resource == POD;
        if check_names
            && !is_trial
            && previous.is_none()
            && let Some(Some(finding)) = checks.known(name_is_free(kinds, parent, child, cx))
        {
            checks.add([finding]);
            check_names = false;
        }
        if previous.is_none() && !child.resource.is_route() && cx.view.lacks(child.resource) {
            checks.add([API_NOT_INSTALLED.at(["spec"], not_installed(child.resource).message)]);
        }
    }
    if children.iter().any(|child| child.lacks_login) && !before.iter().any(|child| child.lacks_login) {
        checks.add([no_login(parent)]);
    }
    let edited = children.iter().filter(|child| previous_of(child).is_some() && has_new_template(child));
    // The restart warning is optional. If something cannot be read, it is left out, and the review is not reported as
    // incomplete.
    let restarted: Vec<_> = edited.filter(|child| would_restart(parent, child, cx) == Ok(true)).collect();
    if !restarted.is_empty() {
        checks.add([restarts(parent, &restarted)]);
    }

    let mut dry_runs = Vec::new();
    for child in &children {
        let previous = previous_of(child);
        let is_new = has_new_template(child);
        let is_started = starts(child);
        let workload = match (is_new, is_started) {
            (true, _) => child.clone(),
            (false, true) => as_it_would_start(child, namespace, cx),
            (false, false) => continue,
        };
        // On a start, the old references are checked again too, because their targets may have been deleted while the
        // workload was stopped.
        checks.add(references_exist(namespace, &workload, previous.filter(|_| !is_started), &children, cx));
        dry_runs
            .push(DryRun { only_warns: !is_new, ..dry_run(parent.kind().info(), namespace, workload, previous, cx) });
    }
    (checks, dry_runs)
}

fn no_login(parent: &dyn AnyParent) -> Finding {
    let at_url = parent.describe().url.map(|url| format!(" at {url}")).unwrap_or_default();
    let message = format!("it is published{at_url} with no login, unless the gateway asks for one by itself");
    NO_LOGIN.at(["spec"], message).fix("Ask your administrator, who can add one with berth's --route-filter")
}

/// Whether the reconciler would replace a pod of this workload that is ready or has a running container.
fn would_restart(parent: &dyn AnyParent, workload: &Child, cx: Context) -> Result<bool, Unknown> {
    let info = parent.kind().info();
    let metadata = parent.metadata();
    let live = cx.view.get(workload.resource, &metadata.namespace, workload.name())?.map(|live| live.object());
    let Some(live) = live.filter(|_| workload.rollout.is_some() && !workload.is_stopped()) else { return Ok(false) };
    if !matches!(
        rollout::update_template(&live, workload, metadata, true).verdict,
        TemplateVerdict::Render { restarts: true, .. }
    ) {
        return Ok(false);
    }
    let labels = read::decode(&live.template()["metadata"]["labels"]);
    let Some(name) = (info.workload_of)(&labels) else { return Ok(false) };
    let runs = |pod: Pod| pod.is_ready() || pod.status.container_statuses.iter().any(|it| it.state.running().is_some());
    Ok(live.status()["readyReplicas"].as_i64() > Some(0)
        || pods::tagged_partial(info, &metadata.namespace, name, cx)?.take(MAX_PODS_READ).any(runs))
}

fn restarts(parent: &dyn AnyParent, workloads: &[&Child]) -> Finding {
    // A kind with a stop switch has a single server. The other kinds have several components, so the message names
    // them.
    let what = match parent.kind().info().stop_switch {
        Some(_) => "the server".to_owned(),
        None => workloads.iter().map(|workload| workload.name()).collect::<Vec<_>>().join(", "),
    };
    RESTARTS
        .at(["spec"], format!("this edit restarts {what}, which ends whatever runs there"))
        .fix("Files on volumes stay, and unsaved work is lost")
}

/// Returns the workload as it would be started. If berth writes its pod template only at creation (it has no
/// `rollout`), the stored template is used instead of the one that berth would render.
fn as_it_would_start(child: &Child, namespace: &str, cx: Context) -> Child {
    let mut workload = child.clone();
    workload.origin.get_or_insert_with(|| Origin::derived(["spec"]));
    if child.rollout.is_none()
        && let Ok(Some(live)) = cx.view.get(child.resource, namespace, child.name())
    {
        workload.manifest.set(&["spec", "template"], live.object().template().clone());
    }
    workload
}

/// Finds a child by kind and name. Resources cannot be compared, because a Secret has one `Resource` as a child and
/// another as a reference.
fn find<'a>(children: &'a [Child], resource: &Resource, name: &str) -> Option<&'a Child> {
    children.iter().find(|child| child.resource.kind == resource.kind && child.name() == name)
}

fn name_is_free(kinds: &Kinds, parent: &dyn AnyParent, child: &Child, cx: Context) -> Result<Option<Finding>, Unknown> {
    let info = parent.kind().info();
    let metadata = parent.metadata();
    let taken = match cx.view.get(child.resource, &metadata.namespace, child.name())? {
        Some(stored) => {
            let live = stored.object().metadata();
            let is_foreign = Owner::of(parent).ownership(child.deletion_policy, &live) == Ownership::Foreign
                && !is_adoptable(parent, child.resource, &stored, cx)?;
            is_foreign.then(|| describe_existing(child.resource, &live))
        }
        None => planned_by_other_kind(kinds, info, &metadata.namespace, child, cx)?,
    };
    let Some(taken) = taken else { return Ok(None) };
    let finding =
        NAME_TAKEN.at(["metadata", "name"], format!("{taken}, and this {} needs one of that name", info.resource.kind));
    Ok(Some(match info.denies_taken_names {
        true => finding.fix("Choose another name"),
        false => finding.fix("It fails until that is deleted").warning(),
    }))
}

/// Returns a message if a parent of another kind plans a child with the same kind and name, which does not exist yet.
fn planned_by_other_kind(
    kinds: &Kinds,
    own: &KindInfo,
    namespace: &str,
    child: &Child,
    cx: Context,
) -> Result<Option<String>, Unknown> {
    for kind in kinds.reconciled().iter().filter(|kind| kind.info().resource != own.resource) {
        let resource = kind.info().resource;
        let Some(name) = (kind.info().parent_name)(child.name()) else { continue };
        let other = cx.view.get(resource, namespace, name)?.map(|other| other.object());
        if let Some(other) = other.filter(|other| !other.is_terminating())
            && kind.parse(other).parent.plan(cx)?.has_child(child.resource, child.name())
        {
            return Ok(Some(format!(
                "{} {:?} belongs to {} {name:?}",
                child.resource.kind,
                child.name(),
                resource.kind
            )));
        }
    }
    Ok(None)
}

fn references_exist(
    namespace: &str,
    workload: &Child,
    previous: Option<&Child>,
    siblings: &[Child],
    cx: Context,
) -> Vec<Finding> {
    let spec = workload.pod_spec();
    let previous_spec = previous.map(Child::pod_spec);
    let known = previous_spec.as_ref().map(references::of).unwrap_or_default();
    let check = |Reference { resource, name, path }| {
        if find(siblings, resource, name).is_some()
            || known.iter().any(|old| old.resource == resource && old.name == name)
        {
            return None;
        }
        references::warn_if_missing(workload.origin.as_ref()?.blame(&path), resource, namespace, name, cx)
    };
    references::of(&spec).into_iter().take(MAX_REFERENCES).filter_map(check).collect()
}

/// Builds the dry run of a workload. Failed reads are ignored here, because at worst they cause a needless warning.
fn dry_run(kind: &KindInfo, namespace: &str, workload: Child, previous: Option<&Child>, cx: Context) -> DryRun {
    let exists = |name: &str| cx.exists(&SERVICE_ACCOUNT, namespace, name) == Ok(true);
    let mut substitute_account = None;
    if !exists(workload.pod_spec().service_account().unwrap_or("default")) {
        let other = if exists("default") {
            None
        } else {
            cx.view.keys(&SERVICE_ACCOUNT, namespace).unwrap_or_default().into_iter().next()
        };
        substitute_account = Some(other.map_or_else(|| "default".to_owned(), |key| key.name.into()));
    }
    let labels = previous.map(|previous| read::decode(&previous.manifest.template()["metadata"]["labels"]));
    let pods = labels.and_then(|labels| pods::tagged_partial(kind, namespace, (kind.workload_of)(&labels)?, cx).ok());
    let pods = pods.into_iter().flatten().take(MAX_PODS_READ);
    let replaced = pods.map(|pod| Pod { metadata: pod.metadata.bare(), ..pod }).collect();
    let namespace = namespace.to_owned();
    let previous = previous.cloned();
    DryRun { namespace, workload, previous, substitute_account, replaced, only_warns: false }
}
