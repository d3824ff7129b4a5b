//! Enforces a Workspace's quota on the Instances that one tenant runs.
//!
//! Admission counts every Instance that runs or is meant to run. Concurrent requests can race past that check, so the
//! reconciler counts again, and starts the oldest Instances that fit. An Instance that has started holds a *slot* in
//! the quota.

mod siblings;
#[cfg(test)]
mod tests;
mod usage;

pub use self::siblings::tag;
use self::siblings::{Sibling, Siblings};
use self::usage::ResourceUsage;
use super::admit::{NO_QUOTA, OVER_QUOTA};
use super::identity::MANAGED_BY;
use super::resolved::Resolved;
use super::tenancy::{CrownLabsWorkspace, Quota};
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
    /// The quota allows any number of Instances of this Template.
    Unlimited,
    /// The Template names no Workspace, or one that does not exist.
    NoWorkspace,
    /// The Template is personal, and the Tenant has no personal Workspace.
    NotAllowed,
}

fn limits(resolved: &Resolved) -> Result<Limits, Unknown> {
    let limited_by =
        |quota| if own_usage(resolved).always_fits(&quota) { Limits::Unlimited } else { Limits::Quota(quota.into()) };
    Ok(match resolved.workspace() {
        "" => Limits::NoWorkspace,
        "personal" => resolved.tenant.personal_quota().map_or(Limits::NotAllowed, limited_by),
        name => resolved
            .cx
            .reference::<CrownLabsWorkspace>("", name)?
            .map_or(Limits::NoWorkspace, |found| limited_by(found.spec.quota)),
    })
}

fn own_usage(resolved: &Resolved) -> ResourceUsage {
    ResourceUsage::of(Some(&resolved.template.spec))
}

fn add_siblings(usage: ResourceUsage, siblings: &[Sibling]) -> ResourceUsage {
    siblings.iter().fold(usage, |total, sibling| total.plus(sibling.usage))
}

/// Returns the stopped siblings whose workload keeps running because it has no disk.
fn running_without_a_disk<'a>(lingering: Vec<Sibling<'a>>, cx: Context) -> Result<Vec<Sibling<'a>>, Unknown> {
    let mut diskless = Vec::new();
    for sibling in lingering {
        let runs_on =
            LiveWorkload::all_partial(&sibling.metadata, cx)?.any(|live| live.is_on() && !live.survives_a_stop());
        if runs_on && !sibling.metadata.is_terminating() {
            diskless.push(sibling);
        }
    }
    Ok(diskless)
}

/// Checks that an Instance that is about to start fits in the quota, together with all running siblings.
pub fn validate_start(resolved: &Resolved) -> Result<Vec<Finding>, Unknown> {
    let workspace = resolved.workspace();
    let quota = match limits(resolved)? {
        Limits::Quota(quota) => quota,
        Limits::Unlimited => return Ok(Vec::new()),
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
    let siblings = Siblings::of(resolved)?;
    let cx = resolved.cx;
    let mut denials = Vec::new();
    let may_exceed = !siblings.usage_if_all_ran().plus(&own_usage(resolved)).excess(&quota).is_empty();
    if may_exceed && !has_started(&resolved.instance.metadata, cx)? {
        // A sibling whose stop is still in progress does not count here. The reconciler delays the start until that
        // stop is complete.
        let still_running = running_without_a_disk(siblings.lingering()?, cx)?;
        let fix = match still_running.first() {
            Some(Sibling { metadata, .. }) => {
                format!("Delete Instance {:?}, which has no disk and so runs on although it is stopped", metadata.name)
            }
            None => "Stop another Instance first, or set running to false".to_owned(),
        };
        let total = add_siblings(siblings.usage_of_running(), &still_running).plus(&own_usage(resolved));
        let deny = |excess| OVER_QUOTA.at(["spec", RUNNING], format!("{excess} in Workspace {workspace:?}")).fix(&fix);
        denials.extend(total.excess(&quota).into_iter().map(deny));
    }
    let warnings = siblings.running_without_a_template()?.into_iter().map(|orphan| {
        let name = &orphan.metadata.name;
        NO_QUOTA.at(
            ["spec", RUNNING],
            format!("the Template of Instance {name:?} has gone, so its resources are not counted"),
        )
    });
    Ok(denials.into_iter().chain(warnings).collect())
}

/// Whether the Instance holds a slot in the quota.
///
/// An environment's Service is its first child and is deleted when it stops, so having a Service means holding a slot.
/// A workload that is powered on also holds a slot, because a workload without a disk keeps running after a stop.
pub fn has_started(instance: &ObjectMeta, cx: Context) -> Result<bool, Unknown> {
    let is_environment_service =
        |service: Service| !service.metadata.is_terminating() && service.metadata.label(MANAGED_BY).is_some();
    Ok(cx.partial_children(&SERVICE, instance)?.any(is_environment_service)
        || LiveWorkload::all_partial(instance, cx)?.any(|live| live.is_on()))
}

/// Returns whether the Instance holds a slot in the quota or can take one in this pass. If not, the plan is blocked
/// with the reason.
pub fn acquire_slot(resolved: &Resolved, plan: &mut Plan) -> Result<bool, Unknown> {
    if has_started(&resolved.instance.metadata, resolved.cx)? {
        return Ok(true);
    }
    let refusal = match limits(resolved)? {
        Limits::Unlimited | Limits::NoWorkspace => return Ok(true),
        Limits::NotAllowed => format!("Tenant {} has no personal Workspace", resolved.instance.spec.tenant.name),
        Limits::Quota(quota) => match over_quota_message(resolved, &quota)? {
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

/// Returns a message naming the limit that the Instance would exceed, if any. The checks go from cheap to expensive,
/// and the later ones are seldom reached.
fn over_quota_message(resolved: &Resolved, quota: &Quota) -> Result<Option<String>, Unknown> {
    let siblings = Siblings::of(resolved)?;
    let own = own_usage(resolved);
    let cx = resolved.cx;
    if siblings.usage_if_all_ran().plus(&own).excess(quota).is_empty() {
        return Ok(None);
    }
    // An Instance that was just stopped holds its slot until its Service is deleted, since it could be started again
    // before then.
    let lingering = siblings.lingering()?;
    if add_siblings(siblings.usage_of_running(), &lingering).plus(&own).excess(quota).is_empty() {
        return Ok(None);
    }
    // Only a stop or a deletion frees a running Instance's slot, and both show on the Instance itself. So subscribe to
    // the Instances, and read the running siblings' children without subscribing to them.
    cx.view.follow(&INSTANCE, resolved.instance.namespace());
    let quiet = cx.view.quiet();
    let quiet_cx = Context { view: quiet.as_deref().unwrap_or(cx.view), ..cx };
    // An Instance that was read from a file has no creation time, and so no position in the queue. All other Instances
    // in the file count against it.
    let ahead = match resolved.instance.metadata.created() {
        Some(_) => ahead_in_queue(
            resolved,
            add_siblings(ResourceUsage::default(), &lingering),
            siblings.running(quiet_cx)?,
            quota,
            quiet_cx,
        )?,
        None => add_siblings(siblings.usage_of_running(), &lingering),
    };
    let Some(excess) = ahead.plus(&own).excess(quota).into_iter().next() else { return Ok(None) };
    let remedy = match running_without_a_disk(lingering, cx)?.first() {
        Some(Sibling { metadata, .. }) => format!(
            "it starts when Instance {:?} is deleted, which has no disk and so runs on although it is stopped",
            metadata.name
        ),
        None => "it starts when another Instance stops".to_owned(),
    };
    Ok(Some(format!("{excess} in Workspace {:?}; {remedy}", resolved.workspace())))
}

/// Returns the usage that takes precedence over this Instance: `used`, plus the siblings that have started, plus the
/// older waiting siblings that fit, oldest first.
fn ahead_in_queue(
    resolved: &Resolved,
    mut used: ResourceUsage,
    running: Vec<Sibling>,
    quota: &Quota,
    cx: Context,
) -> Result<ResourceUsage, Unknown> {
    let own_seniority = resolved.instance.metadata.creation_order();
    let mut older = Vec::new();
    for sibling in running {
        if has_started(&sibling.metadata, cx)? {
            used = used.plus(sibling.usage);
        } else if sibling.has_template && sibling.metadata.creation_order() < own_seniority {
            older.push(sibling);
        }
    }
    older.sort_by_cached_key(|sibling| sibling.metadata.creation_order());
    for sibling in older {
        let with_older = used.clone().plus(sibling.usage);
        if with_older.excess(quota).is_empty() {
            used = with_older;
        }
    }
    Ok(used)
}
