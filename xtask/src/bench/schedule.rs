//! Who runs what, and in which order.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use super::clusters::Crowd;
use super::kind::Kind;
use super::kubelet::Pace;
use super::peer::Peer;
use super::reconciling::{self, Run};
use super::results::{Contestant, Sample};
use super::scenario::Scenario;
use super::stage::Setup;
use super::{admitting, commands, fairness, gate, hub, life, notebook_lecture};

/// One contestant's turn on one control plane.
#[derive(Debug)]
pub struct Heat {
    pub scenario: Scenario,
    pub contestant: Contestant,
    /// A restart needs a burst of Notebooks before it, which may as well count.
    records_burst: bool,
}

/// Round after round of every scenario, each round with another contestant first, so that a machine whose speed
/// drifts affects them all alike.
pub fn heats(scenarios: &[Scenario], peers: &[Peer], runs: usize) -> Vec<Heat> {
    let scenarios: BTreeSet<_> = scenarios.iter().copied().collect();
    let records_burst = scenarios.contains(&Scenario::Notebooks);
    let restarts = scenarios.contains(&Scenario::Restart);
    let mut heats = Vec::new();
    for round in 0..runs {
        for &scenario in &scenarios {
            let mut contestants = contestants(scenario, peers);
            if scenario == Scenario::Notebooks && restarts {
                contestants.retain(|contestant| *contestant == Contestant::Floor);
            }
            let first = round % contestants.len();
            contestants.rotate_left(first);
            heats.extend(contestants.into_iter().map(|contestant| Heat { scenario, contestant, records_burst }));
        }
    }
    heats
}

fn contestants(scenario: Scenario, peers: &[Peer]) -> Vec<Contestant> {
    let (has_floor, kinds): (_, &[Kind]) = match scenario {
        Scenario::Tenfold | Scenario::Create => return vec![Contestant::Berth, Contestant::Floor],
        Scenario::Gate | Scenario::BusyGate | Scenario::Websockets | Scenario::Lecture | Scenario::InstantLecture => {
            return vec![Contestant::Berth, Contestant::Jupyterhub];
        }
        Scenario::SmallClass
        | Scenario::Class
        | Scenario::Pages
        | Scenario::Term
        | Scenario::Usage
        | Scenario::Commands
        | Scenario::NotebookLecture => {
            return vec![Contestant::Berth];
        }
        Scenario::Rest => (false, &Kind::ALL),
        Scenario::Restart | Scenario::Life | Scenario::Large => (false, &[Kind::Notebook]),
        Scenario::Admission => (false, &[Kind::PvcViewer]),
        Scenario::Notebooks | Scenario::Fairness => (true, &[Kind::Notebook]),
        Scenario::Instances => (true, &[Kind::Instance]),
        Scenario::Pvcviewers => (true, &[Kind::PvcViewer]),
        Scenario::Submarines => (true, &[Kind::Submarine]),
        Scenario::Viewers => (true, &[Kind::Viewer]),
    };
    let covers = |label: &String| kinds.iter().all(|&kind| peers.iter().any(|p| p.kind == kind && p.label == *label));
    let labels: BTreeSet<_> = peers.iter().map(|peer| peer.label.clone()).filter(covers).collect();
    let floor = has_floor.then_some(Contestant::Floor);
    [Contestant::Berth].into_iter().chain(floor).chain(labels.into_iter().map(Contestant::Peer)).collect()
}

impl Heat {
    /// Passes each sample to `record` as soon as it is taken.
    pub fn run(&self, setup: &Setup, mut record: impl FnMut(Sample)) -> Result<()> {
        let Self { scenario, ref contestant, records_burst } = *self;
        let mut record = |scenario, outcome| record(Sample { scenario, contestant: contestant.clone(), outcome });
        let count = setup.scale.count(scenario);
        let start = |kind, crowd| Run::start(setup, contestant, kind, crowd);
        let burst = |kind| start(kind, Crowd::None)?.burst(count);
        let outcome = match scenario {
            Scenario::Notebooks | Scenario::Tenfold => start(Kind::Notebook, Crowd::Pods)?.burst(count)?,
            Scenario::Life => life::run(setup, contestant)?,
            Scenario::Large => start(Kind::Notebook, Crowd::None)?.large(count)?,
            Scenario::Fairness => fairness::run(setup, contestant)?,
            Scenario::Gate | Scenario::BusyGate | Scenario::Websockets => gate::run(setup, contestant, scenario)?,
            Scenario::Pages => gate::pages::run(setup)?,
            Scenario::Lecture => hub::lecture::run(setup, contestant, Pace::Real)?,
            Scenario::InstantLecture => hub::lecture::run(setup, contestant, Pace::Instant)?,
            Scenario::NotebookLecture => notebook_lecture::run(setup)?,
            Scenario::Commands => commands::run(setup)?,
            Scenario::Term => hub::term::at_rest(setup)?,
            Scenario::Usage => hub::term::report(setup)?,
            Scenario::Instances => burst(Kind::Instance)?,
            Scenario::SmallClass | Scenario::Class => start(Kind::Instance, Crowd::None)?.class(count)?,
            Scenario::Pvcviewers => burst(Kind::PvcViewer)?,
            Scenario::Submarines => burst(Kind::Submarine)?,
            Scenario::Viewers => burst(Kind::Viewer)?,
            Scenario::Rest => reconciling::rest(setup, contestant)?,
            Scenario::Admission => admitting::direct(setup, contestant)?,
            Scenario::Create => admitting::through_api_server(setup, contestant)?,
            Scenario::Restart => {
                let mut run = start(Kind::Notebook, Crowd::Pods)?;
                let burst = run.burst(count)?;
                let finished = burst.unfinished.is_none();
                if records_burst {
                    record(Scenario::Notebooks, burst);
                }
                ensure!(finished, "a restart needs all the Notebooks served first; raise --deadline");
                run.restart()?
            }
        };
        record(scenario, outcome);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order(scenarios: &[Scenario], peers: &[&str], runs: usize) -> Vec<String> {
        let peers: Vec<_> = peers.iter().map(|peer| Peer::parse(peer).unwrap()).collect();
        heats(scenarios, &peers, runs).iter().map(|heat| heat.contestant.name().to_owned()).collect()
    }

    #[test]
    fn contestants_alternate_and_take_turns_to_go_first() {
        let order = order(&[Scenario::Viewers], &["viewer=a", "notebook:raised=b"], 2);
        assert_eq!(order, ["berth", "floor", "default", "floor", "default", "berth"]);
    }

    #[test]
    fn a_restart_shares_its_burst_with_the_notebooks_scenario() {
        assert_eq!(order(&[Scenario::Notebooks, Scenario::Restart], &["notebook=a"], 1), ["floor", "berth", "default"]);
    }

    #[test]
    fn peers_rest_only_when_all_five_are_there() {
        assert_eq!(order(&[Scenario::Rest], &["notebook=a"], 1), ["berth"]);
    }
}
