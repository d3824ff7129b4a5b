//! How a workspace stands, in one word for its user. The status can lag behind the pods, so both count.

use std::sync::Arc;

use jiff::Timestamp;
use maud::{Markup, html};

use crate::gate::Gate;
use crate::gate::cluster::{GatedWorkspace, Presence};
use crate::gate::hubs::Hub;
use crate::workspace::state::Phase;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Failing,
    /// No operator has reported on it.
    NotServed,
    Starting,
    Restarting,
    Running,
    Stopping,
    Stopped,
    Deleting,
}

impl Standing {
    /// The values of the filter by state, with their labels.
    pub const FILTERS: [(&str, &str); 4] =
        [("running", "Running"), ("starting", "Starting"), ("problem", "Not working"), ("stopped", "Stopped")];

    fn at(workspace: &GatedWorkspace, pods: Presence, now: Timestamp) -> Self {
        Self::of(workspace.state.phase_at(now), workspace.is_restarting, pods)
    }

    fn of(phase: Phase, is_restarting: bool, pods: Presence) -> Self {
        match (phase, pods) {
            (Phase::Deleting, _) => Self::Deleting,
            (Phase::Stopped, _) if is_restarting => Self::Restarting,
            (Phase::Stopped, Presence::Absent) => Self::Stopped,
            (Phase::Stopped, _) => Self::Stopping,
            (_, Presence::Ready) => Self::Running,
            (Phase::NotServed, _) => Self::NotServed,
            (Phase::Failing, _) => Self::Failing,
            (Phase::NoStatus | Phase::Outdated | Phase::Unknown | Phase::Starting | Phase::Ready, _) => Self::Starting,
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Failing | Self::NotServed => "Not working",
            Self::Starting => "Starting",
            Self::Restarting => "Restarting",
            Self::Running => "Running",
            Self::Stopping => "Stopping",
            Self::Stopped => "Stopped",
            Self::Deleting => "Being deleted",
        }
    }

    /// Returns the value of the filter that finds a workspace in this state.
    pub fn filter(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Starting | Self::Restarting => "starting",
            Self::Failing | Self::NotServed => "problem",
            Self::Stopping | Self::Stopped | Self::Deleting => "stopped",
        }
    }

    /// Whether the state usually ends within seconds.
    pub fn is_passing(self) -> bool {
        matches!(self, Self::Starting | Self::Restarting | Self::Stopping)
    }

    /// Whether the workspace is switched off, and nobody has asked for a start.
    pub fn is_off(self) -> bool {
        matches!(self, Self::Stopping | Self::Stopped)
    }

    pub fn badge(self) -> Markup {
        html! { span.state data-state=(self.filter()) { (self.word()) } }
    }
}

/// A workspace as a page shows it at one moment.
#[derive(Clone)]
pub struct Shown {
    pub workspace: Arc<GatedWorkspace>,
    /// The Hub, if the workspace is a user's server in one that exists.
    pub hub: Option<Arc<Hub>>,
    is_titled_by_owner: bool,
    pub standing: Standing,
    pub pods: Presence,
    pub now: Timestamp,
}

impl Shown {
    pub fn title(&self) -> &str {
        match &self.hub {
            _ if self.is_titled_by_owner => &self.workspace.owner,
            Some(hub) => hub.title(),
            None => &self.workspace.title,
        }
    }

    /// Returns the same for a list in which all have one title.
    pub fn titled_by_owner(self) -> Self {
        Self { is_titled_by_owner: true, ..self }
    }

    pub fn program(&self) -> &str {
        let in_hub = self.workspace.seat.as_ref().zip(self.hub.as_ref()).and_then(|(seat, hub)| seat.program(hub));
        in_hub.unwrap_or(self.workspace.program)
    }

    /// Returns whom to ask for help, or an empty text for `--gate-contact`.
    pub fn contact(&self) -> &str {
        self.hub.as_ref().map_or("", |hub| &hub.spec.contact)
    }

    /// Returns the same for a workspace whose server has just been found not to answer, whatever its pod says.
    pub fn unanswering(self) -> Self {
        let pods = if self.pods == Presence::Ready { Presence::Unready } else { self.pods };
        Self { standing: Standing::at(&self.workspace, pods, self.now), pods, ..self }
    }
}

impl Gate {
    pub(in crate::gate) fn show(&self, workspace: Arc<GatedWorkspace>) -> Shown {
        let pods = self.pods.presence(&workspace);
        let now = Timestamp::now();
        let standing = Standing::at(&workspace, pods, now);
        Shown { hub: self.hub_of(&workspace), is_titled_by_owner: false, workspace, standing, pods, now }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_ready_pod_makes_a_workspace_running() {
        for (phase, pods, expected) in [
            (Phase::NoStatus, Presence::Absent, Standing::Starting),
            (Phase::NotServed, Presence::Absent, Standing::NotServed),
            (Phase::Deleting, Presence::Ready, Standing::Deleting),
            (Phase::Ready, Presence::Absent, Standing::Starting),
            (Phase::Failing, Presence::Ready, Standing::Running),
            (Phase::Failing, Presence::Unready, Standing::Failing),
            (Phase::Stopped, Presence::Ready, Standing::Stopping),
        ] {
            assert_eq!(Standing::of(phase, false, pods), expected, "{phase:?} {pods:?}");
        }
    }
}
