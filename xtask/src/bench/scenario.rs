//! The work that can be measured, and how much of it there is at a given scale.

use std::time::Duration;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::kind::Kind;

/// One piece of work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scenario {
    /// 1,000 Notebooks in 50 namespaces, created at once, beside 5,000 unrelated pods
    Notebooks,
    /// A restart with 1,000 Notebooks
    Restart,
    /// The whole life of 1,000 Notebooks: a start with pods, ten minutes of culling probes, and a stop
    Life,
    /// 400 Notebooks of 200 kB, and a restart
    Large,
    /// Single Notebooks in one namespace, while another creates 1,000
    Fairness,
    /// 300 Instances
    Instances,
    /// 30 Instances that fill one quota
    SmallClass,
    /// 300 Instances that fill one quota
    Class,
    /// 300 PVCViewers
    Pvcviewers,
    /// 50 Submarines
    Submarines,
    /// 50 Viewers
    Viewers,
    /// 100 objects of each kind (20 Submarines), at rest for a minute
    Rest,
    /// PVCViewer admission over TLS, straight to the webhook, preflight off
    Admission,
    /// Requests through the gate from users with a session, beside JupyterHub's proxy
    Gate,
    /// The same over 32 connections in place of 4, so that neither proxy waits for work
    BusyGate,
    /// 3,000 open websockets through the gate, beside JupyterHub's proxy
    Websockets,
    /// The home page and a search, for users who may use 10,000 workspaces in 1,000 namespaces
    Pages,
    /// 300 members of a Hub log in, press Start at once and open a websocket, beside JupyterHub
    Lecture,
    /// The same with pods that are ready at once, and have no events
    InstantLecture,
    /// 300 Notebooks behind the gate start at once, with the StatefulSet controller at its default rate
    NotebookLecture,
    /// A Hub with 3,000 stopped servers and 300 running: a minute at rest, and the staff page
    Term,
    /// `berth usage` for 10,000 users
    Usage,
    /// `berth check`, `status` and `stop --all` for 1,000 Notebooks
    Commands,
    /// One create at a time through the API server, preflight on
    Create,
    /// 10,000 Notebooks. It takes no scale above 1; for that, use `notebooks`
    Tenfold,
}

impl Scenario {
    /// What the scenario does at `scale`, for a heading.
    pub fn title(self, scale: Scale) -> String {
        let count = scale.count(self);
        match self {
            Self::Notebooks => format!("{count} Notebooks beside {} unrelated pods", scale.pods()),
            Self::Life => format!("The whole life of {count} Notebooks"),
            Self::Large => format!("{count} Notebooks of 200 kB, and a restart"),
            Self::Fairness => format!("Single Notebooks while another namespace creates {count}"),
            Self::Gate => format!("{count} requests through the proxy"),
            Self::BusyGate => format!("{count} requests through the proxy, 32 at a time"),
            Self::Websockets => format!("{count} open websockets"),
            Self::Pages => format!("The home page with {count} workspaces in {} namespaces", count.div_ceil(10)),
            Self::Lecture => format!("{count} members of a Hub at once"),
            Self::InstantLecture => format!("{count} members at once, with instant pods"),
            Self::NotebookLecture => format!("{count} Notebooks behind the gate at once"),
            Self::Commands => format!("Commands for {count} Notebooks"),
            Self::Term => format!("A Hub with {count} stopped servers and {} running", scale.count(Self::Lecture)),
            Self::Usage => format!("A report of the use of {count} users"),
            Self::Instances => format!("{count} Instances"),
            Self::SmallClass | Self::Class => format!("{count} Instances under one quota"),
            Self::Pvcviewers => format!("{count} PVCViewers"),
            Self::Submarines => format!("{count} Submarines"),
            Self::Viewers => format!("{count} Viewers"),
            Self::Rest => format!(
                "{count} of each kind ({} Submarines) at rest for {} s",
                scale.resting(Kind::Submarine),
                scale.rest().as_secs()
            ),
            Self::Restart => format!("Restart with {count} Notebooks"),
            Self::Admission => format!("{count} PVCViewer reviews over TLS"),
            Self::Create => "One create through the API server".to_owned(),
            Self::Tenfold => format!("{count} Notebooks"),
        }
    }
}

/// A multiple of the full size. Durations shrink with it, but do not grow.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scale(pub f64);

impl Scale {
    /// Parses a number above 0 and up to 10.
    pub fn parse(text: &str) -> Result<Self, String> {
        match text.parse() {
            Ok(factor) if factor > 0.0 && factor <= 10.0 => Ok(Self(factor)),
            _ => Err("expected a number above 0 and at most 10".to_owned()),
        }
    }

    /// Whether a scenario can run at this scale. A hundred times the Notebooks would use up the Services' addresses.
    pub fn allows(self, scenario: Scenario) -> bool {
        scenario != Scenario::Tenfold || self.0 <= 1.0
    }

    /// How many objects or requests a scenario has.
    pub fn count(self, scenario: Scenario) -> usize {
        match scenario {
            Scenario::Notebooks | Scenario::Restart | Scenario::Life | Scenario::Fairness | Scenario::Commands => {
                self.of(1000)
            }
            Scenario::Large => self.of(400),
            Scenario::Gate | Scenario::BusyGate => self.of(100_000),
            Scenario::Websockets | Scenario::Term => self.of(3000),
            Scenario::Instances | Scenario::Pvcviewers => self.of(300),
            Scenario::Lecture | Scenario::InstantLecture | Scenario::NotebookLecture => self.of(300),
            Scenario::Submarines | Scenario::Viewers | Scenario::Create => self.of(50),
            Scenario::SmallClass => self.of(30),
            Scenario::Class => 10 * self.of(30),
            Scenario::Rest => self.of(100),
            Scenario::Admission => self.of(20_000),
            Scenario::Tenfold | Scenario::Pages | Scenario::Usage => 10 * self.of(1000),
        }
    }

    /// How many objects of a kind are at rest.
    pub fn resting(self, kind: Kind) -> usize {
        if kind == Kind::Submarine { self.of(20) } else { self.count(Scenario::Rest) }
    }

    pub fn namespaces(self) -> usize {
        self.of(50)
    }

    pub fn pods(self) -> usize {
        self.of(5000)
    }

    pub fn rest(self) -> Duration {
        self.seconds(60)
    }

    /// How long the culler's probes are measured.
    pub fn culling(self) -> Duration {
        self.seconds(600)
    }

    fn seconds(self, full: usize) -> Duration {
        Duration::from_secs(self.of(full).min(full) as u64)
    }

    fn of(self, full: usize) -> usize {
        ((full as f64 * self.0).round() as usize).max(1)
    }
}
