//! A Workspace's limit on what one tenant runs. Admission counts every Instance that runs or is meant to. Since that
//! races, the reconciler counts again, and starts the oldest that fit.

mod class;
#[cfg(test)]
mod tests;
mod usage;

pub use self::class::tag;
use self::class::{Class, Sibling};
use self::usage::Usage;
use super::admit::{NO_QUOTA, OVER_QUOTA};
use super::identity::MANAGED_BY;
use super::resolved::Resolved;
use super::tenancy::{Quota, Workspace};
use super::workload::LiveWorkload;
use super::{INSTANCE, RUNNING, TEMPLATE_REF, TENANT_REF};
use crate::framework::cause::Reason;
use crate::framework::finding::{Finding, quote};
use crate::framework::plan::{Plan, Pool};
use crate::framework::view::{Context, Unknown};
use crate::k8s::meta::ObjectMeta;
use crate::k8s::resource::SERVICE;
use crate::k8s::types::Service;

/// What limits an Instance.
enum Limits {
    Quota(Box<Quota>),
    /// Any number of its Template's Instances fit.
    Boundless,
    /// The Template names no Workspace, or one that does not exist.
    NoWorkspace,
    /// The Template is personal, and the Tenant has no personal Workspace.
    NotAllowed,
}

fn limits(resolved: &Resolved) -> Result<Limits, Unknown> {
    let limited_by =
        |quota| if own_usage(resolved).always_fits(&quota) { Limits::Boundless } else { Limits::Quota(quota.into()) };
    Ok(match resolved.workspace() {
        "" => Limits::NoWorkspace,
        "personal" => resolved.tenant.personal_quota().map_or(Limits::NotAllowed, limited_by),
        name => resolved
            .cx
            .reference::<Workspace>("", name)?
            .map_or(Limits::NoWorkspace, |found| limited_by(found.spec.quota)),
    })
}

fn own_usage(resolved: &Resolved) -> Usage {
    Usage::of(Some(&resolved.template.spec))
}

fn with(usage: Usage, siblings: &[Sibling]) -> Usage {
    siblings.iter().fold(usage, |total, sibling| total.plus(sibling.usage))
}

/// Keeps those that a stop has only hidden.
fn hidden<'a>(lingering: Vec<Sibling<'a>>, cx: Context) -> Result<Vec<Sibling<'a>>, Unknown> {
    let mut hidden = Vec::new();
    for sibling in lingering {
        let runs_on =
            LiveWorkload::skim_all(&sibling.metadata, cx)?.any(|live| live.is_on() && !live.survives_a_stop());
        hidden.extend((runs_on && !sibling.metadata.is_terminating()).then_some(sibling));
    }
    Ok(hidden)
}

/// Checks an Instance that is about to start against all that run.
pub fn validate_start(resolved: &Resolved) -> Result<Vec<Finding>, Unknown> {
    let workspace = resolved.workspace();
    let quota = match limits(resolved)? {
        Limits::Quota(quota) => quota,
        Limits::Boundless => return Ok(Vec::new()),
        Limits::NoWorkspace if workspace.is_empty() => {
            return Ok(vec![NO_QUOTA.at(TEMPLATE_REF, "the Template names no Workspace, so no quota applies")]);
        }
        Limits::NoWorkspace => {
            return Ok(vec![
                NO_QUOTA
                    .at(TEMPLATE_REF, format!("Workspace {} does not exist, so no quota applies", quote(workspace))),
            ]);
        }
        Limits::NotAllowed => {
            let finding =
                OVER_QUOTA.at(TENANT_REF, "the Template is personal, and the Tenant has no personal Workspace");
            return Ok(vec![finding.fix("Ask your administrator for one")]);
        }
    };
    let (class, cx) = (Class::around(resolved)?, resolved.cx);
    let mut denials = Vec::new();
    let is_tight = !class.usage_if_all_ran().plus(&own_usage(resolved)).excess(&quota).is_empty();
    if is_tight && !has_started(&resolved.instance.metadata, cx)? {
        // A stop that berth has yet to carry out does not count. The reconciler waits for it.
        let still_running = hidden(class.lingering()?, cx)?;
        let fix = match still_running.first() {
            Some(Sibling { metadata, .. }) => {
                format!("Delete Instance {:?}, which has no disk and so runs on although it is stopped", metadata.name)
            }
            None => "Stop another Instance first, or set running to false".to_owned(),
        };
        let total = with(class.usage_of_the_running(), &still_running).plus(&own_usage(resolved));
        let deny = |excess| OVER_QUOTA.at(["spec", RUNNING], format!("{excess} in Workspace {workspace:?}")).fix(&fix);
        denials.extend(total.excess(&quota).into_iter().map(deny));
    }
    let warnings = class.running_without_a_template()?.into_iter().map(|orphan| {
        let name = &orphan.metadata.name;
        NO_QUOTA.at(
            ["spec", RUNNING],
            format!("the Template of Instance {name:?} has gone, so its resources are not counted"),
        )
    });
    Ok(denials.into_iter().chain(warnings).collect())
}

/// An environment's Service is its first child and goes when it stops, so having one means having a place. So does a
/// workload that is on, as one without a disk stays after a stop.
pub fn has_started(instance: &ObjectMeta, cx: Context) -> Result<bool, Unknown> {
    let is_environments =
        |service: Service| !service.metadata.is_terminating() && service.metadata.label(MANAGED_BY).is_some();
    Ok(cx.partial_children(&SERVICE, instance)?.any(is_environments)
        || LiveWorkload::skim_all(instance, cx)?.any(|live| live.is_on()))
}

/// Returns whether the Instance has a place or can take one now. If not, the plan says why.
pub fn take_a_place(resolved: &Resolved, plan: &mut Plan) -> Result<bool, Unknown> {
    if has_started(&resolved.instance.metadata, resolved.cx)? {
        return Ok(true);
    }
    let refusal = match limits(resolved)? {
        Limits::Boundless | Limits::NoWorkspace => return Ok(true),
        Limits::NotAllowed => format!("Tenant {} has no personal Workspace", resolved.instance.spec.tenant.name),
        Limits::Quota(quota) => match refusal(resolved, &quota)? {
            Some(refusal) => refusal,
            None => {
                plan.pool = Some(Pool { resource: &SERVICE, namespace: resolved.instance.namespace().to_owned() });
                return Ok(true);
            }
        },
    };
    plan.block(Reason::QuotaExceeded.because(refusal));
    Ok(false)
}

/// Says which limit the Instance would exceed, if any. Each count is dearer than the one before, and seldom needed.
fn refusal(resolved: &Resolved, quota: &Quota) -> Result<Option<String>, Unknown> {
    let (class, own, cx) = (Class::around(resolved)?, own_usage(resolved), resolved.cx);
    if class.usage_if_all_ran().plus(&own).excess(quota).is_empty() {
        return Ok(None);
    }
    // One that has just been stopped has its place until its Service goes, since it could be started again before that.
    let lingering = class.lingering()?;
    if with(class.usage_of_the_running(), &lingering).plus(&own).excess(quota).is_empty() {
        return Ok(None);
    }
    // Only a stop or a deletion frees a running Instance's place, so no other change of one need wake those that wait.
    cx.view.follow(&INSTANCE, resolved.instance.namespace());
    let quiet = cx.view.quiet();
    let quietly = Context { view: quiet.as_deref().unwrap_or(cx.view), ..cx };
    // One that is only in a file has no place in the queue, and all the others of its file count against it.
    let ahead = match resolved.instance.metadata.created() {
        Some(_) => {
            ahead_in_queue(resolved, with(Usage::default(), &lingering), class.running(quietly)?, quota, quietly)?
        }
        None => with(class.usage_of_the_running(), &lingering),
    };
    let Some(excess) = ahead.plus(&own).excess(quota).into_iter().next() else { return Ok(None) };
    let remedy = match hidden(lingering, cx)?.first() {
        Some(Sibling { metadata, .. }) => format!(
            "it starts when Instance {:?} is deleted, which has no disk and so runs on although it is stopped",
            metadata.name
        ),
        None => "it starts when another Instance stops".to_owned(),
    };
    Ok(Some(format!("{excess} in Workspace {:?}; {remedy}", resolved.workspace())))
}

/// Adds those that have started to `used`, and then the older ones that fit.
fn ahead_in_queue(
    resolved: &Resolved,
    mut used: Usage,
    running: Vec<Sibling>,
    quota: &Quota,
    cx: Context,
) -> Result<Usage, Unknown> {
    let (own_seniority, mut older) = (resolved.instance.metadata.seniority(), Vec::new());
    for sibling in running {
        if has_started(&sibling.metadata, cx)? {
            used = used.plus(sibling.usage);
        } else if sibling.has_template && sibling.metadata.seniority() < own_seniority {
            older.push(sibling);
        }
    }
    older.sort_by_cached_key(|sibling| sibling.metadata.seniority());
    for sibling in older {
        let with_older = used.clone().plus(sibling.usage);
        if with_older.excess(quota).is_empty() {
            used = with_older;
        }
    }
    Ok(used)
}
