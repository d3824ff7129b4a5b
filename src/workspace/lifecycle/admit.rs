//! Admission checks for the annotations under `berth.dev/`. They report malformed values, values that will have no
//! effect, and unknown keys.

use jiff::Timestamp;

use super::decision::PolicySubject;
use super::limits::{Limit, Limits, max_keep_with_margin, parse_time_limit};
use super::notice::{RUN_TIME_STOP, stop_time};
use super::running_pods::has_accelerator;
use super::{
    ACCELERATOR_IDLE_TIME, ANNOTATIONS, IDLE_TIME, KEEP_UNTIL, LAST_ACTIVITY, LAST_REQUEST, MAX_RUN_TIME, RESTART,
    STOPPED, STOPPED_BY,
};
use crate::framework::child::REFRESH;
use crate::framework::codes::{IGNORED_FIELD, INVALID_VALUE, UNKNOWN_ANNOTATION};
use crate::framework::dynamic::AnyParent;
use crate::framework::field::FieldPath;
use crate::framework::finding::{Finding, quote};
use crate::framework::info::{KindInfo, StopSwitch};
use crate::framework::usage::TimeLimit;
use crate::framework::view::Context;
use crate::k8s::condition::Conditions;
use crate::k8s::duration::compact;
use crate::k8s::meta::{ObjectMeta, stamp, time};

pub const PREFIX: &str = "berth.dev/";

/// Returns the annotations whose change makes the webhook validate an object again.
pub fn validated_annotations(kind: &KindInfo) -> impl Iterator<Item = &'static str> {
    kind.validated_annotations.iter().copied().chain(kind.stop_switch.map(|_| ANNOTATIONS).into_iter().flatten())
}

/// Returns the annotations under berth's prefix that mean something on an object of this kind.
pub fn known_annotations(kind: &KindInfo) -> Vec<&'static str> {
    let mut known: Vec<_> = validated_annotations(kind).chain(kind.own_annotations.iter().copied()).collect();
    known.push(REFRESH);
    if let Some(switch) = kind.stop_switch {
        known.extend([STOPPED_BY, RESTART, LAST_ACTIVITY, LAST_REQUEST]);
        if switch == StopSwitch::Annotation(STOPPED) {
            known.push(STOPPED);
        }
    }
    known.retain(|key| key.starts_with(PREFIX));
    known
}

/// Returns up to 20 keys under berth's prefix that this kind does not know and that the old object did not have.
pub fn new_unknown_keys<'a>(kind: &KindInfo, object: &'a ObjectMeta, old: Option<&ObjectMeta>) -> Vec<&'a str> {
    let is_new = |key: &&str| key.starts_with(PREFIX) && old.is_none_or(|old| old.annotation(key).is_none());
    let keys = object.annotations.0.keys().map(String::as_str);
    keys.filter(is_new).filter(|key| !known_annotations(kind).contains(key)).take(20).collect()
}

/// Returns an error for each lifecycle annotation whose value is malformed.
pub fn validate(object: &ObjectMeta) -> Vec<Finding> {
    let refuse = |key: &str| {
        let text = object.annotation(key)?;
        let (what, fix) = match key {
            KEEP_UNTIL if time(text).is_none() => {
                ("a time", "Write one such as \"2030-01-31T18:00:00Z\", or use berth keep")
            }
            KEEP_UNTIL => return None,
            _ if matches!(parse_time_limit(text), Ok(TimeLimit::For(_))) => return None,
            _ => (
                "a duration above zero",
                "Write one such as \"30m\" or \"8h\". It can only shorten the namespace's limit",
            ),
        };
        Some(INVALID_VALUE.at(FieldPath::annotation(key), format!("{} is not {what}", quote(text))).fix(fix))
    };
    ANNOTATIONS.into_iter().filter_map(refuse).map(Finding::non_blocking).collect()
}

/// Returns warnings about the annotations that are new or changed.
pub fn advise(parent: &dyn AnyParent, old: Option<&ObjectMeta>, cx: Context) -> Vec<Finding> {
    let kind = parent.kind().info();
    let object = parent.metadata();
    let mut findings: Vec<_> = new_unknown_keys(kind, object, old).into_iter().map(|key| unknown(kind, key)).collect();
    let is_changed = |key: &&str| object.annotation(key) != old.and_then(|old| old.annotation(key));
    let changed: Vec<_> =
        ANNOTATIONS.into_iter().filter(|key| object.annotation(key).is_some()).filter(is_changed).collect();
    // The files of an offline command may not include the Namespace. A missing Namespace sets no limits.
    if !changed.is_empty()
        && kind.stop_switch.is_some()
        && let Ok(namespace) = cx.get("", &object.namespace)
        && let Ok(Some(workspace)) = PolicySubject::within(namespace.unwrap_or_default(), parent, cx)
    {
        findings.extend(changed.into_iter().filter_map(|key| {
            let (message, fix) = why_ineffective(key, &workspace, cx.now)?;
            Some(IGNORED_FIELD.at(FieldPath::annotation(key), message).fix(fix))
        }));
    }
    findings
}

fn unknown(kind: &KindInfo, key: &str) -> Finding {
    let message = format!("berth does not know this annotation on {}, so it has no effect", kind.resource.plural);
    let finding = UNKNOWN_ANNOTATION.at(FieldPath::annotation(key), message);
    match kind.stop_switch {
        Some(switch) if key == STOPPED => finding.fix(format!("To stop it, {}", switch.how_to_stop())),
        _ => finding.suggest(key, known_annotations(kind), "Remove it"),
    }
}

/// Returns why the annotation will not do what its author expects, and what to do about that.
fn why_ineffective(key: &str, workspace: &PolicySubject, now: Timestamp) -> Option<(String, &'static str)> {
    const ASK: &str = "Remove it, or ask your administrator";
    let limits = workspace.limits();
    let usage = &workspace.usage;
    if let Some(why) = &usage.exemption {
        return Some((format!("this has no effect, because {why}"), "Remove it"));
    }
    if key != MAX_RUN_TIME && !workspace.policy.stops_idle {
        return Some((
            format!("this has no effect, because idle {} are not stopped", workspace.info.resource.plural),
            ASK,
        ));
    }
    let text = workspace.metadata.annotation(key)?;
    let idle = |has_accelerator| limits.allowed_idle_time(usage.idle_time, has_accelerator);
    let (allowed, name): (Limit, _) = match key {
        KEEP_UNTIL => return why_keep_is_ineffective(time(text)?, limits, workspace, now),
        MAX_RUN_TIME => (limits.allowed_run_time(), "maximum run time"),
        ACCELERATOR_IDLE_TIME => (idle(true), "idle time for accelerators"),
        IDLE_TIME if !usage.running_pods.is_empty() => (idle(has_accelerator(&usage.running_pods)), "idle time"),
        _ => (idle(false), "idle time"),
    };
    let Ok(TimeLimit::For(allowed)) = allowed else { return None };
    let message =
        format!("{text} has no effect, because the {name} here is {} and can only be shortened", compact(allowed));
    let fix = if key == MAX_RUN_TIME { ASK } else { "To keep it running for a while, use berth keep" };
    (parse_time_limit(text).ok()? > TimeLimit::For(allowed)).then_some((message, fix))
}

fn why_keep_is_ineffective(
    requested: Timestamp,
    limits: Limits,
    workspace: &PolicySubject,
    now: Timestamp,
) -> Option<(String, &'static str)> {
    if requested <= now {
        return Some((
            format!("{} has passed, so this has no effect", stamp(requested)),
            "Write a later time, or remove it",
        ));
    }
    let end = match (limits.max_run_time(), workspace.usage.conditions.of_type(RUN_TIME_STOP).and_then(stop_time)) {
        (Ok(TimeLimit::For(limit)), scheduled) => Some(scheduled.unwrap_or(now + limit)),
        _ => None,
    };
    let furthest = now + max_keep_with_margin(workspace.policy);
    if let Some(end) = end.filter(|end| *end < requested.min(furthest)) {
        let message = format!("its maximum run time ends at {}, and stops it even if it is kept", stamp(end));
        return Some((message, "Save your work before then"));
    }
    let message =
        format!("it can be kept for at most {}, and this will be cut back to that", compact(workspace.policy.max_keep));
    (requested > furthest).then_some((message, "Keep it again before that time ends"))
}
