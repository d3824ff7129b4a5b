//! Tells somebody who has only a browser what has happened to a workspace, and what they can do. The sentences are made
//! from a condition's reason and details. Its message is for somebody with kubectl, and is never shown.

use super::standing::{Shown, Standing};
use crate::framework::cause::{Reason, Step};
use crate::framework::plan::StopCause;
use crate::gate::cluster::{GatedWorkspace, Interruption, Presence, Software};
use crate::k8s::details::{Details, Shortage};
use crate::workspace::state::Phase;

/// A problem that keeps a workspace from running.
pub struct Problem {
    pub what_happened: String,
    /// What the user can do. It is empty if they can only ask for help.
    pub advice: &'static str,
}

const TRIES_AGAIN: &str = "It will be started again by itself.";

impl Shown {
    /// Returns one or two sentences about the present state. There are none for a workspace that simply runs.
    pub fn summary(&self) -> String {
        match self.standing {
            Standing::Running => String::new(),
            Standing::Starting | Standing::Restarting => format!("{}.", self.step_text(self.step())),
            Standing::Stopping | Standing::Stopped => {
                how_stopped(&self.workspace).map(|how| format!("{how}.")).unwrap_or_default()
            }
            Standing::Deleting => "It is being deleted, and cannot be started again.".to_owned(),
            Standing::Failing | Standing::NotServed => self.problem().map(|it| it.what_happened).unwrap_or_default(),
        }
    }

    /// Returns the step that a start has reached.
    pub fn step(&self) -> Step {
        let stored = self.workspace.details.as_ref().and_then(|details| Step::parse(&details.step));
        match stored {
            _ if self.standing == Standing::Restarting => Step::EarlierPod,
            Some(step) => step,
            None if self.pods != Presence::Absent && self.workspace.state.phase == Phase::Ready => Step::Server,
            None => Step::Node,
        }
    }

    pub fn step_text(&self, step: Step) -> String {
        match step {
            Step::EarlierPod => "Waiting for the last run to end".to_owned(),
            Step::Node if self.workspace.state.reason == Reason::Queued.name() => "Waiting in a queue".to_owned(),
            Step::Node => "Finding a machine".to_owned(),
            Step::NewNode => "A new machine is on its way, which takes some minutes".to_owned(),
            Step::Volumes => "Attaching your files".to_owned(),
            Step::Image => "Fetching the software".to_owned(),
            Step::Server => format!("Starting {}", self.program()),
        }
    }

    /// Returns what is wrong with a workspace that does not run. A stopped one can have a problem too.
    pub fn problem(&self) -> Option<Problem> {
        let name = &self.workspace.state.reason;
        match self.standing {
            Standing::NotServed => Some(Problem {
                what_happened: "The service that starts workspaces has not taken this one up.".to_owned(),
                advice: "",
            }),
            Standing::Failing | Standing::Stopped if Reason::harmless(name).is_none() => {
                let reason = Reason::parse(name);
                let found = problem(reason, &self.workspace.details.clone().unwrap_or_default());
                let may_be_the_home = matches!(reason, Some(Reason::Crashing | Reason::NotListening));
                if may_be_the_home && self.workspace.seat.is_some() {
                    return Some(Problem {
                        advice: "Safe start ignores the settings in your home, so that you can mend or clear it.",
                        ..found
                    });
                }
                Some(found)
            }
            _ => None,
        }
    }
}

/// Says who or what stopped a workspace, if that is known. The sentence has no full stop.
pub fn how_stopped(workspace: &GatedWorkspace) -> Option<String> {
    Some(match workspace.stopped_by.as_str() {
        "" => return None,
        by if by == StopCause::Idle.name() => "It was stopped because it was idle".to_owned(),
        by if by == StopCause::MaxRunTime.name() => "It was stopped at its maximum run time".to_owned(),
        user => format!("It was stopped by {user}"),
    })
}

impl Interruption {
    /// The sentence has no full stop.
    pub fn what_happened(&self) -> String {
        match self.reason {
            Some(Reason::OOMKilled) => out_of_memory(&self.details),
            Some(Reason::Crashing) => "It crashed".to_owned(),
            reason => displaced(reason).to_owned(),
        }
    }
}

fn out_of_memory(details: &Details) -> String {
    match details.limit.as_str() {
        "" => "It ran out of memory".to_owned(),
        limit => format!("It ran out of memory, of which it may use {limit}"),
    }
}

fn displaced(reason: Option<Reason>) -> &'static str {
    match reason {
        Some(Reason::Evicted) => "It was evicted from its machine",
        Some(Reason::Preempted) => "It had to give its machine up for more urgent work",
        Some(Reason::NodeLost) => "Its machine went down",
        _ => "It ended unexpectedly",
    }
}

/// `reason` is `None` for one that only a single kind has.
fn problem(reason: Option<Reason>, details: &Details) -> Problem {
    use Reason::*;

    let (what_happened, advice) = match reason {
        Some(QuotaExceeded) => return over_quota(details.shortage.as_ref()),
        Some(Unschedulable) => return no_machine(details.shortage.as_ref()),
        Some(OOMKilled) => {
            let advice = "It will be started again by itself. Work with less data at once, or get a larger size.";
            return Problem { what_happened: format!("{}.", out_of_memory(details)), advice };
        }
        Some(Crashing) if details.last_lines.contains("No space left on device") => {
            ("It crashes because its disk is full", "Files must be deleted, or the disk must be made larger.")
        }
        Some(Crashing) => ("It crashes when it starts", "It will be tried again by itself."),
        Some(Evicted | Preempted | NodeLost | PodFailed) => (displaced(reason), TRIES_AGAIN),
        Some(ImagePullFailed) => ("Its software cannot be fetched", "It will be tried again by itself."),
        Some(ClaimNotFound) => ("A disk that it needs does not exist", ""),
        Some(ClaimInUse) => ("Its disk is in use by another workspace", "It starts when that one has been stopped."),
        Some(ClaimNotBound | MountFailed) => ("Its files cannot be attached", "It will be tried again by itself."),
        Some(ResourceClaimNotReady) => ("A device that it needs is not available", ""),
        Some(StartStalled) => ("Its start takes much longer than it should", "Stop it and start it again."),
        Some(NotListening | ProbeFailing | ReadinessGateFailing) => {
            ("It has started, but does not answer", "Restarting it may help.")
        }
        Some(PodStuckTerminating) => ("Its last run does not end, so it cannot start again", ""),
        Some(SandboxFailed) => ("Its machine cannot start it", "Stop it and start it again, to get another machine."),
        _ => ("It cannot start because of the way that it is set up", ""),
    };
    Problem { what_happened: format!("{what_happened}."), advice }
}

fn over_quota(shortage: Option<&Shortage>) -> Problem {
    const WAIT: &str = "It starts by itself when there is room. Stopping something else makes room.";
    let Some(Shortage { resource, requested, allowed, too_large }) = shortage else {
        return Problem { what_happened: "The quota is used up.".to_owned(), advice: WAIT };
    };
    let [requested, allowed] = [requested, allowed].map(|amount| Software::amount(resource, amount));
    if *too_large {
        let what_happened = format!("It asks for {requested}, and the whole quota is {allowed}.");
        return Problem { what_happened, advice: "Waiting will not help. It needs a smaller size or a larger quota." };
    }
    let what_happened = format!("It asks for {requested}, and too little is left of the quota of {allowed}.");
    Problem { what_happened, advice: WAIT }
}

fn no_machine(shortage: Option<&Shortage>) -> Problem {
    let Some(Shortage { resource, requested, allowed, too_large }) = shortage else {
        return Problem { what_happened: "No machine can take it.".to_owned(), advice: "It starts when one can." };
    };
    let [requested, allowed] = [requested, allowed].map(|amount| Software::amount(resource, amount));
    if *too_large {
        let what_happened = format!("It asks for {requested}, and no machine has more than {allowed}.");
        return Problem { what_happened, advice: "It needs a smaller size or a larger machine." };
    }
    let what_happened = format!("It asks for {requested}, and no machine has that much free.");
    Problem { what_happened, advice: "It starts by itself when there is room." }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_can_ever_fit_is_told_to_wait() {
        for reason in [Reason::QuotaExceeded, Reason::Unschedulable] {
            for too_large in [true, false] {
                let shortage =
                    Shortage { resource: "memory".into(), requested: "8Gi".into(), allowed: "4Gi".into(), too_large };
                let told = problem(Some(reason), &Details { shortage: Some(shortage), ..Details::default() });
                assert!(told.what_happened.starts_with("It asks for 8Gi of memory, and"));
                assert_eq!(told.advice.contains("when there is room"), !too_large);
            }
        }
    }
}
