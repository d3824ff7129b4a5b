//! A UserServer's hours, by month and size.
//!
//! The status holds the start of the present run, and a run is added to the months in the status write that ends it. So
//! nothing is written while a server runs, and a crash or a new leader loses nothing and counts nothing twice.

use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};

use super::api::{MonthlyUse, Run, UserServerStatus};
use crate::k8s::condition::{Condition, Conditions};
use crate::k8s::meta::{stamp, time};
use crate::k8s::pod::Pod;
use crate::k8s::pod_resources::{Side, total};

/// The label with the name of a pod's size.
pub(super) const SIZE_LABEL: &str = "berth.dev/size";
const MONTHS_KEPT: i64 = 13;

/// Returns the month of a time, such as `2030-01`.
pub fn month_of(time: Timestamp) -> String {
    time.strftime("%Y-%m").to_string()
}

/// Returns the start of the month that is this many months from that of `time`.
fn month_start(time: Timestamp, months_ahead: i64) -> Option<Timestamp> {
    let first = TimeZone::UTC.to_datetime(time).date().first_of_month().checked_add(months_ahead.months()).ok()?;
    TimeZone::UTC.to_timestamp(first.into()).ok()
}

impl UserServerStatus {
    /// Returns the use up to now, with that of the present run.
    pub(crate) fn usage_until(&self, now: Timestamp) -> Vec<MonthlyUse> {
        let mut months = self.usage.clone();
        self.run.iter().for_each(|run| add(&mut months, run, now));
        months
    }

    /// Ends the stored run if its pod has ended, and begins one if the server's pod has a node. Returns when a run ended.
    pub(super) fn account_for(&mut self, pod: Option<&Pod>, now: Timestamp) -> Option<Timestamp> {
        let live = pod.filter(|pod| pod.is_live());
        let ended = self.run.take_if(|run| live.is_none_or(|pod| pod.metadata.uid != run.pod)).map(|run| {
            let end = pod.filter(|pod| pod.metadata.uid == run.pod).and_then(end_of).map_or(now, |end| end.min(now));
            add(&mut self.usage, &run, end);
            let oldest = month_start(now, 1 - MONTHS_KEPT).map(month_of).unwrap_or_default();
            self.usage.retain(|used| used.month >= oldest);
            end
        });
        if self.run.is_none() {
            self.run = live.and_then(run_of);
        }
        ended
    }
}

fn run_of(pod: &Pod) -> Option<Run> {
    pod.node()?;
    let scheduled = pod.status.conditions.if_true("PodScheduled").and_then(Condition::since);
    let requested = |resource| total(&pod.spec, Side::Requests, resource);
    let accelerators: std::collections::BTreeSet<_> = pod.extended_resources().collect();
    Some(Run {
        pod: pod.metadata.uid.clone(),
        since: stamp(scheduled.or(pod.metadata.created())?),
        size: pod.metadata.label(SIZE_LABEL).unwrap_or_default().to_owned(),
        has_started: false,
        milli_cpu: (requested("cpu").approximately() * 1000.0).round() as i64,
        mebibytes: requested("memory").floor() >> 20,
        accelerators: accelerators.into_iter().map(|name| total(&pod.spec, Side::Limits, name).floor()).sum(),
    })
}

/// Returns when a pod that is no longer live ended, or will have ended.
fn end_of(pod: &Pod) -> Option<Timestamp> {
    let ends = pod.status.container_statuses.iter().filter_map(|it| time(&it.state.terminated()?.finished_at?));
    ends.max().or_else(|| time(pod.metadata.deletion_timestamp.as_deref()?))
}

/// Adds a run that lasted until `end` to each month that it touched.
fn add(months: &mut Vec<MonthlyUse>, run: &Run, end: Timestamp) {
    let mut from = time(&run.since).unwrap_or(end).max(month_start(end, -MONTHS_KEPT).unwrap_or(end));
    while from < end {
        let until = month_start(from, 1).map_or(end, |next| next.min(end));
        let month = month_of(from);
        let index = months.iter().position(|used| used.month == month && used.size == run.size).unwrap_or_else(|| {
            months.push(MonthlyUse { month, size: run.size.clone(), ..MonthlyUse::default() });
            months.len() - 1
        });
        let seconds = until.as_second() - from.as_second();
        let used = &mut months[index];
        for (sum, rate) in [
            (&mut used.seconds, 1),
            (&mut used.milli_cpu_seconds, run.milli_cpu),
            (&mut used.mebibyte_seconds, run.mebibytes),
            (&mut used.accelerator_seconds, run.accelerators),
        ] {
            *sum = sum.saturating_add(seconds.saturating_mul(rate));
        }
        from = until;
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;
    use std::time::Duration;

    use serde_json::json;

    use super::*;
    use crate::k8s::read::decode;

    fn pod(uid: usize, size: &str, since: Timestamp, ended: Option<Timestamp>) -> Pod {
        let resources = json!({"requests": {"cpu": "500m", "memory": "2Gi"}, "limits": {"nvidia.com/gpu": 2}});
        let state = ended.map(|end| json!({"terminated": {"finishedAt": stamp(end)}}));
        decode(&json!({
            "metadata": {"uid": uid.to_string(), "labels": {SIZE_LABEL: size}, "creationTimestamp": stamp(since)},
            "spec": {"nodeName": "n", "containers": [{"resources": resources}]},
            "status": {"phase": if ended.is_some() { "Failed" } else { "Running" }, "containerStatuses": [{"state": state}]},
        }))
    }

    /// The simulation counts each minute that a pod really runs. The operator is sometimes away, sometimes crashes before
    /// its status write, and does not always see a pod's end before the pod has gone.
    #[test]
    fn the_hours_agree_with_a_simulation_of_stops_evictions_and_failovers() {
        for seed in 0..20 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut now: Timestamp = "2030-01-20T00:00:00Z".parse().unwrap();
            let mut status = UserServerStatus::default();
            let mut truth = BTreeMap::<_, i64>::new();
            let mut running: Option<(usize, &str, Timestamp)> = None;
            let mut seen: Option<Pod> = None;
            let mut away = 0_u32;
            for minute in 0..60_000 {
                match (running, random.u32(..1000)) {
                    (None, ..5) if away == 0 => {
                        let size = ["small", "gpu"][random.usize(..2)];
                        running = Some((minute, size, now));
                        seen = Some(pod(minute, size, now, None));
                    }
                    // Only the operator stops a pod. An evicted pod stays to be seen, and a lost one does not.
                    (Some((uid, size, since)), event @ ..5) if away == 0 || event < 2 => {
                        seen = (event == 0).then(|| pod(uid, size, since, Some(now)));
                        running = None;
                    }
                    (_, 999) => away = random.u32(1..10),
                    _ => {}
                }
                away = away.saturating_sub(1);
                if away == 0 && random.u32(..50) > 0 {
                    status.account_for(seen.as_ref(), now);
                }
                if let Some((_, size, _)) = running {
                    *truth.entry((month_of(now), size.to_owned())).or_default() += 60;
                }
                now += Duration::from_secs(60);
            }
            let counted = status.usage_until(now);
            assert_eq!(counted.len(), truth.len());
            for used in counted {
                let real = truth[&(used.month.clone(), used.size.clone())];
                assert!((used.seconds - real).abs() * 100 <= real, "seed {seed}: {used:?} against {real} s");
                let rates = [used.milli_cpu_seconds, used.mebibyte_seconds, used.accelerator_seconds];
                assert_eq!(rates.map(|sum| sum / used.seconds), [500, 2048, 2]);
            }
        }
    }

    #[test]
    fn thirteen_months_are_kept() {
        let start: Timestamp = "2030-01-20T00:00:00Z".parse().unwrap();
        let mut status = UserServerStatus::default();
        status.account_for(Some(&pod(0, "small", start, None)), start);
        status.account_for(None, "2031-06-02T00:00:00Z".parse().unwrap());
        assert_eq!((status.usage.len(), &*status.usage[0].month, status.usage[12].seconds), (13, "2030-06", 86400));
    }
}
