//! What was measured, in a form that is saved after every run and can be merged with other invocations'.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::scenario::{Scale, Scenario};
use crate::testbed::AuditEntry;

/// Whose work a sample measures.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Contestant {
    Berth,
    /// No controller and no webhook.
    Floor,
    /// The Go controllers that the caller supplied under this label.
    Peer(String),
    /// JupyterHub, or its proxy alone where the work is only to carry requests.
    Jupyterhub,
}

impl Contestant {
    /// The label of the peers that the targets refer to.
    pub const DEFAULT_LABEL: &str = "default";

    pub fn default_peer() -> Self {
        Self::Peer(Self::DEFAULT_LABEL.to_owned())
    }

    /// Its name on the command line.
    pub fn name(&self) -> &str {
        match self {
            Self::Berth => "berth",
            Self::Floor => "floor",
            Self::Peer(label) => label,
            Self::Jupyterhub => "jupyterhub",
        }
    }
}

impl std::fmt::Display for Contestant {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Berth | Self::Floor => f.write_str(self.name()),
            Self::Peer(label) => write!(f, "Go, {label}"),
            Self::Jupyterhub => f.write_str("JupyterHub"),
        }
    }
}

/// A quantity that a run yields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Measure {
    Seconds,
    StartSeconds,
    StopSeconds,
    MedianLoginSeconds,
    LastLoginSeconds,
    MedianStartSeconds,
    LastStartSeconds,
    UntilInSeconds,
    UntilReadySeconds,
    TurnedAway,
    CheckSeconds,
    StatusSeconds,
    KubectlGetSeconds,
    StopAllSeconds,
    ResidentMib,
    PeakMib,
    FirstPeakMib,
    RestartPeakMib,
    CpuSeconds,
    WritesPerObject,
    DryRunsPerObject,
    Writes,
    WritesPerMinute,
    PassesPerMinute,
    ProbesPerMinute,
    JupyterRequestsPerMinute,
    RequestsPerCpuSecond,
    MedianMs,
    P99Ms,
    WorstMs,
    Singles,
    NotebookMs,
    PvcviewerMs,
    HomeCpuMs,
    StaffCpuMs,
    SearchCpuMs,
    FirstPageMs,
    FirstPageByRolesMs,
}

impl Measure {
    pub fn title(self) -> &'static str {
        match self {
            Self::Seconds => "Time, s",
            Self::StartSeconds => "Until all are ready, s",
            Self::StopSeconds => "Until all have stopped, s",
            Self::MedianLoginSeconds => "The median login, s",
            Self::LastLoginSeconds => "The last login, s",
            Self::MedianStartSeconds => "The median start, s",
            Self::LastStartSeconds => "The last start, s",
            Self::UntilInSeconds => "From a server listening to its user being in, s",
            Self::UntilReadySeconds => "From a ready pod to a ready Notebook, s",
            Self::CheckSeconds => "berth check, s",
            Self::StatusSeconds => "berth status, s",
            Self::KubectlGetSeconds => "kubectl get, s",
            Self::StopAllSeconds => "berth stop --all --wait, s",
            Self::TurnedAway => "Users told to come back later",
            Self::ResidentMib => "Resident memory, MiB",
            Self::PeakMib => "Peak memory, MiB",
            Self::FirstPeakMib => "Peak before the restart, MiB",
            Self::RestartPeakMib => "Peak after it, MiB",
            Self::CpuSeconds => "CPU, s",
            Self::WritesPerObject => "Writes per object",
            Self::DryRunsPerObject => "Dry runs per object",
            Self::Writes => "Writes",
            Self::WritesPerMinute => "Writes a minute while culling",
            Self::PassesPerMinute => "Passes a minute",
            Self::ProbesPerMinute => "Probes a minute",
            Self::JupyterRequestsPerMinute => "Requests to Jupyter a minute",
            Self::RequestsPerCpuSecond => "Requests per CPU second",
            Self::MedianMs => "Median, ms",
            Self::P99Ms => "p99, ms",
            Self::WorstMs => "Worst, ms",
            Self::Singles => "Single Notebooks",
            Self::NotebookMs => "Notebook median, ms",
            Self::PvcviewerMs => "PVCViewer median, ms",
            Self::HomeCpuMs => "CPU for the home page, ms",
            Self::StaffCpuMs => "CPU for the staff page, ms",
            Self::SearchCpuMs => "CPU for a search, ms",
            Self::FirstPageMs => "First page with one ClusterRole in each namespace, ms",
            Self::FirstPageByRolesMs => "First page with a Role in each, ms",
        }
    }
}

/// How far a run had come when its deadline passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unfinished {
    pub done: usize,
    pub of: usize,
}

/// What one run yielded.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outcome {
    pub measures: BTreeMap<Measure, f64>,
    /// Present if the run was cut short, which makes every measure a lower bound.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unfinished: Option<Unfinished>,
    /// The contestant had not stopped writing when the run ended, so its writes and CPU time are lower bounds.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub still_writing: bool,
    /// The writes behind the count, by verb, resource and status code.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub writes: BTreeMap<String, usize>,
}

impl Outcome {
    fn understates(&self, measure: Measure) -> bool {
        let accumulates = matches!(measure, Measure::CpuSeconds | Measure::WritesPerObject | Measure::Writes);
        (self.unfinished.is_some() && measure != Measure::DryRunsPerObject) || (self.still_writing && accumulates)
    }
}

/// Counts writes by verb, resource and status code.
pub fn tally(writes: &[AuditEntry]) -> BTreeMap<String, usize> {
    let mut tally = BTreeMap::new();
    for AuditEntry { verb, resource, subresource, code, .. } in writes {
        let separator = if subresource.is_empty() { "" } else { "/" };
        *tally.entry(format!("{verb} {resource}{separator}{subresource} {code}")).or_default() += 1;
    }
    tally
}

/// One run of one contestant.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sample {
    pub scenario: Scenario,
    pub contestant: Contestant,
    #[serde(flatten)]
    pub outcome: Outcome,
}

/// What has to be equal for samples to be comparable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conditions {
    pub scale: Scale,
    pub machine: String,
    /// An unoptimised client takes CPU from the API server, and so flatters a controller against the floor.
    pub optimised_client: bool,
}

/// Every sample so far.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Results {
    pub conditions: Conditions,
    pub samples: Vec<Sample>,
    /// Results at a tenth of the scale, against which berth's growth is judged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tenth: Option<Box<Results>>,
}

/// One measure over the runs of one contestant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Summary {
    pub median: f64,
    pub min: f64,
    pub max: f64,
    /// Some run ended before its contestant did, so the true median may be higher.
    pub lower_bound: bool,
}

impl Results {
    pub fn new(conditions: Conditions) -> Self {
        Self { conditions, samples: Vec::new(), tenth: None }
    }

    pub fn load(path: &Path) -> Result<Self> {
        let text = fs::read_to_string(path).with_context(|| format!("reading {}", path.display()))?;
        serde_json::from_str(&text).with_context(|| format!("{} holds no benchmark results", path.display()))
    }

    pub fn merge(&mut self, other: Self) -> Result<()> {
        ensure!(
            self.conditions == other.conditions,
            "results measured under different conditions cannot be merged: {:?} and {:?}",
            self.conditions,
            other.conditions
        );
        self.samples.extend(other.samples);
        Ok(())
    }

    /// Fails unless `tenth` was measured at a tenth of the scale, on the same machine.
    pub fn compare_with(&mut self, tenth: Self) -> Result<()> {
        let (own, other) = (&self.conditions, &tenth.conditions);
        let is_tenth = (own.scale.0 / other.scale.0 - 10.0).abs() < 1e-6;
        ensure!(is_tenth, "--tenth needs results at the scale {}, not {}", own.scale.0 / 10.0, other.scale.0);
        ensure!(own.machine == other.machine, "--tenth needs results from {}, not {}", own.machine, other.machine);
        self.tenth = Some(Box::new(tenth));
        Ok(())
    }

    pub fn scenarios(&self) -> Vec<Scenario> {
        sorted_set(self.samples.iter().map(|sample| sample.scenario))
    }

    pub fn contestants(&self, scenario: Scenario) -> Vec<&Contestant> {
        sorted_set(self.of(scenario).map(|sample| &sample.contestant))
    }

    pub fn measures(&self, scenario: Scenario) -> Vec<Measure> {
        sorted_set(self.of(scenario).flat_map(|sample| sample.outcome.measures.keys().copied()))
    }

    pub fn runs(&self, scenario: Scenario, contestant: &Contestant) -> Vec<&Outcome> {
        self.of(scenario).filter(|sample| sample.contestant == *contestant).map(|sample| &sample.outcome).collect()
    }

    pub fn summary(&self, scenario: Scenario, contestant: &Contestant, measure: Measure) -> Option<Summary> {
        let runs = self.runs(scenario, contestant);
        let mut values: Vec<f64> = runs.iter().filter_map(|run| run.measures.get(&measure).copied()).collect();
        values.sort_by(f64::total_cmp);
        Some(Summary {
            min: *values.first()?,
            max: *values.last()?,
            median: quantile(&values, 0.5),
            lower_bound: runs.iter().any(|run| run.understates(measure)),
        })
    }

    fn of(&self, scenario: Scenario) -> impl Iterator<Item = &Sample> {
        self.samples.iter().filter(move |sample| sample.scenario == scenario)
    }
}

fn sorted_set<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

/// The value below which `fraction` of `sorted` lies, interpolated. `sorted` must not be empty.
pub fn quantile(sorted: &[f64], fraction: f64) -> f64 {
    let position = (sorted.len() - 1) as f64 * fraction;
    let (below, above) = (sorted[position.floor() as usize], sorted[position.ceil() as usize]);
    below + (above - below) * position.fract()
}

/// A number to about three significant digits.
pub fn figure(value: f64) -> String {
    let decimals = match value {
        _ if value.fract() == 0.0 || value >= 100.0 => 0,
        10.0.. => 1,
        _ => 2,
    };
    format!("{value:.decimals$}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_of_an_even_number_of_runs_lies_between_the_middle_two() {
        assert_eq!(quantile(&[1.0, 2.0, 4.0, 9.0], 0.5), 3.0);
        assert_eq!(quantile(&[1.0, 2.0, 9.0], 0.5), 2.0);
    }

    fn at(scale: f64) -> Results {
        Results::new(Conditions { scale: Scale(scale), machine: String::new(), optimised_client: true })
    }

    #[test]
    fn results_of_different_sizes_do_not_merge() {
        assert!(at(1.0).merge(at(1.0)).is_ok());
        assert!(at(1.0).merge(at(0.1)).is_err());
    }

    #[test]
    fn growth_is_judged_only_against_a_tenth_of_the_size() {
        assert!(at(0.7).compare_with(at(0.07)).is_ok());
        assert!(at(10.0).compare_with(at(2.0)).is_err());
    }
}
