//! What berth aims for, and whether a set of results shows that it got there.

use super::results::{Contestant, Measure, Results, Summary};
use super::scenario::Scenario;

/// One aim for one of berth's medians.
pub struct Target {
    pub scenario: Scenario,
    pub measure: Measure,
    pub text: &'static str,
    relation: Relation,
    limit: Limit,
}

#[derive(Clone, Copy, PartialEq)]
enum Relation {
    AtMost,
    Under,
    AtLeast,
}

enum Limit {
    Fixed(f64),
    /// A multiple of the same measure of another contestant or scenario.
    Times(f64, Scenario, Contestant),
    /// A multiple of berth's own figure at a tenth of the scale.
    Growth(f64),
}

/// Whether a target was met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Met,
    Missed,
    /// A run was cut short, and the true figure could lie on either side.
    Undecided,
    NotMeasured,
}

/// Returns the targets of the scenarios that were measured. Those for growth need results at a tenth of the scale.
pub fn of(results: &Results) -> Vec<Target> {
    let measured = results.scenarios();
    let mut targets = at_full_size();
    if results.tenth.is_some() {
        targets.extend(for_growth());
    }
    targets.retain(|target| measured.contains(&target.scenario));
    targets
}

fn for_growth() -> impl Iterator<Item = Target> {
    use Scenario::*;

    [Notebooks, Life, Large, Fairness, Admission, Gate, Lecture].into_iter().flat_map(|scenario| {
        [Measure::CpuSeconds, Measure::PeakMib].map(|measure| Target {
            scenario,
            measure,
            text: "at most 11 times that at a tenth of the scale",
            relation: Relation::AtMost,
            limit: Limit::Growth(11.0),
        })
    })
}

fn at_full_size() -> Vec<Target> {
    use Limit::{Fixed, Times};
    use Measure::*;
    use Relation::*;
    use Scenario::*;

    let target = |scenario, measure, relation, limit, text| Target { scenario, measure, text, relation, limit };
    let peer = |scenario, measure, relation, factor, text| {
        target(scenario, measure, relation, Times(factor, scenario, Contestant::default_peer()), text)
    };
    let floor = |scenario, measure, factor, text| {
        target(scenario, measure, AtMost, Times(factor, scenario, Contestant::Floor), text)
    };

    let mut targets = vec![
        floor(Notebooks, Seconds, 1.2, "at most 1.2 times the floor"),
        peer(Notebooks, Seconds, AtMost, 1.0 / 3.0, "at most a third of the peer's"),
        peer(Notebooks, PeakMib, AtMost, 1.0 / 10.0, "at most a tenth of the peer's"),
        target(Notebooks, PeakMib, Under, Fixed(64.0), "under 64 MiB"),
        peer(Notebooks, CpuSeconds, AtMost, 1.0 / 5.0, "at most a fifth of the peer's"),
        target(Notebooks, WritesPerObject, AtMost, Fixed(6.0), "at most three children, two statuses and an event"),
        peer(Life, CpuSeconds, AtMost, 1.0 / 5.0, "at most a fifth of the peer's"),
        peer(Life, PeakMib, AtMost, 1.0 / 10.0, "at most a tenth of the peer's"),
        peer(Life, WritesPerObject, AtMost, 1.0 / 2.0, "at most half of the peer's"),
        target(Life, WritesPerMinute, AtMost, Fixed(100.0), "at most 100 for 1,000 Notebooks"),
        target(Life, PassesPerMinute, AtMost, Fixed(100.0), "at most 100 for 1,000 Notebooks"),
        target(Large, PeakMib, Under, Fixed(128.0), "under 128 MiB"),
        floor(Fairness, MedianMs, 3.0, "at most 3 times that beside the floor's load"),
        floor(Fairness, WorstMs, 3.0, "at most 3 times that beside the floor's load"),
    ];
    for scenario in [Instances, Pvcviewers, Submarines, Viewers] {
        let measures = [Seconds, PeakMib, CpuSeconds, WritesPerObject];
        targets.extend(measures.map(|measure| peer(scenario, measure, Under, 1.0, "ahead of the peer")));
    }
    targets.extend([
        peer(Rest, ResidentMib, AtMost, 1.0 / 8.0, "at most an eighth of the five peers'"),
        target(Rest, Writes, AtMost, Fixed(0.0), "none but the Lease"),
        peer(Restart, Seconds, Under, 1.0, "ahead of the peer"),
        target(Restart, Writes, AtMost, Fixed(0.0), "none to the old Notebooks"),
        peer(Admission, RequestsPerCpuSecond, AtLeast, 5.0, "at least 5 times the peer's"),
        peer(Admission, P99Ms, Under, 1.0, "lower than the peer's"),
        target(Websockets, PeakMib, Under, Fixed(64.0), "under 64 MiB"),
        target(Pages, HomeCpuMs, Under, Fixed(50.0), "under 50 ms"),
        target(Pages, SearchCpuMs, Under, Fixed(50.0), "under 50 ms"),
        target(Term, Writes, AtMost, Fixed(0.0), "none but the Lease"),
        target(Term, StaffCpuMs, Under, Fixed(50.0), "under 50 ms"),
        target(Term, SearchCpuMs, Under, Fixed(50.0), "under 50 ms"),
        target(Usage, Seconds, Under, Fixed(2.0), "under 2 s"),
        target(NotebookLecture, UntilInSeconds, Under, Fixed(1.0), "under 1 s at the median"),
        target(NotebookLecture, UntilReadySeconds, Under, Fixed(1.0), "under 1 s at the median"),
    ]);
    for scenario in [Lecture, InstantLecture] {
        let of_hubs = |measure, factor, text| {
            target(scenario, measure, AtMost, Times(factor, scenario, Contestant::Jupyterhub), text)
        };
        let times = [MedianLoginSeconds, LastLoginSeconds, MedianStartSeconds, LastStartSeconds];
        targets.extend(times.map(|time| of_hubs(time, 1.0 / 2.0, "at most half of JupyterHub's")));
        targets
            .extend([CpuSeconds, ResidentMib].map(|cost| of_hubs(cost, 1.0 / 5.0, "at most a fifth of JupyterHub's")));
        targets.push(target(scenario, TurnedAway, AtMost, Fixed(0.0), "none"));
    }
    for scenario in [Gate, BusyGate] {
        let hubs = |factor| Times(factor, scenario, Contestant::Jupyterhub);
        targets.push(target(scenario, RequestsPerCpuSecond, AtLeast, hubs(3.0), "at least 3 times JupyterHub's"));
        targets.extend([MedianMs, P99Ms].map(|ms| target(scenario, ms, AtMost, hubs(1.0), "at most JupyterHub's")));
    }
    let tenfold_class = Times(12.0, SmallClass, Contestant::Berth);
    targets.push(target(Class, CpuSeconds, AtMost, tenfold_class, "at most 12 times that for a tenth as many"));
    targets.extend([NotebookMs, PvcviewerMs].map(|ms| floor(Create, ms, 3.0, "at most 3 times that with no webhook")));
    targets.extend([CpuSeconds, PeakMib].map(|measure| {
        let limit = Times(11.0, Notebooks, Contestant::Berth);
        target(Tenfold, measure, AtMost, limit, "at most 11 times that for a tenth as many")
    }));
    targets
}

impl Target {
    /// berth's figure.
    pub fn actual(&self, results: &Results) -> Option<Summary> {
        results.summary(self.scenario, &Contestant::Berth, self.measure)
    }

    /// The figure to beat.
    pub fn limit(&self, results: &Results) -> Option<Summary> {
        let (median, lower_bound) = match &self.limit {
            Limit::Fixed(value) => (*value, false),
            Limit::Times(factor, scenario, contestant) => {
                let other = results.summary(*scenario, contestant, self.measure)?;
                (other.median * factor, other.lower_bound)
            }
            Limit::Growth(factor) => {
                let smaller = self.actual(results.tenth.as_ref()?)?;
                (smaller.median * factor, smaller.lower_bound)
            }
        };
        Some(Summary { median, min: median, max: median, lower_bound })
    }

    pub fn verdict(&self, results: &Results) -> Verdict {
        let (Some(actual), Some(limit)) = (self.actual(results), self.limit(results)) else {
            return Verdict::NotMeasured;
        };
        let holds = match self.relation {
            Relation::AtMost => actual.median <= limit.median,
            Relation::Under => actual.median < limit.median,
            Relation::AtLeast => actual.median >= limit.median,
        };
        // A lower bound on the larger figure settles the comparison; on the smaller one it does not.
        let smaller = if (self.relation == Relation::AtLeast) == holds { limit } else { actual };
        match (smaller.lower_bound, holds) {
            (true, _) => Verdict::Undecided,
            (false, true) => Verdict::Met,
            (false, false) => Verdict::Missed,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::results::{Conditions, Outcome, Sample, Unfinished};
    use super::super::scenario::Scale;
    use super::*;

    const CUT: Option<Unfinished> = Some(Unfinished { done: 1, of: 2 });

    /// The verdict on "a third of the peer's time".
    fn verdict(berth: (f64, Option<Unfinished>), peer: (f64, Option<Unfinished>)) -> Verdict {
        let sample = |contestant, (seconds, unfinished)| Sample {
            scenario: Scenario::Notebooks,
            contestant,
            outcome: Outcome { measures: [(Measure::Seconds, seconds)].into(), unfinished, ..Outcome::default() },
        };
        at_full_size()[1].verdict(&Results {
            conditions: Conditions { scale: Scale(1.0), machine: String::new(), optimised_client: true },
            samples: vec![sample(Contestant::Berth, berth), sample(Contestant::default_peer(), peer)],
            tenth: None,
        })
    }

    #[test]
    fn finished_runs_decide_a_target() {
        assert_eq!(verdict((19.0, None), (60.0, None)), Verdict::Met);
        assert_eq!(verdict((21.0, None), (60.0, None)), Verdict::Missed);
    }

    #[test]
    fn a_peer_that_was_cut_short_can_lose_but_not_win() {
        assert_eq!(verdict((19.0, None), (60.0, CUT)), Verdict::Met);
        assert_eq!(verdict((21.0, None), (60.0, CUT)), Verdict::Undecided);
    }

    #[test]
    fn berth_never_meets_a_target_with_an_unfinished_run() {
        assert_eq!(verdict((19.0, CUT), (60.0, None)), Verdict::Undecided);
        assert_eq!(verdict((21.0, CUT), (60.0, None)), Verdict::Missed);
    }
}
