//! A property test over random histories of use, readings, passes, failovers and clock errors. In no history may an
//! idle stop take a user's work.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use super::reading::MAX_AGE_FOR_STOP;
use super::tests::{Case, HOUR, at};
use super::{KEEP_UNTIL, is_announced};
use crate::k8s::meta::stamp;

/// The maximum error of a replica's clock, in seconds.
const SKEW: i64 = 120;
/// How many seconds of activity can be lost when the leader fails, with an idle time of one hour.
const UNWRITTEN: i64 = HOUR / 20;

#[derive(Clone, Debug)]
enum Step {
    Wait(i64),
    Use,
    Read(Signal),
    /// A pass at an arbitrary time, not triggered by a reading.
    Pass,
    /// A new leader takes over, with no readings and with this clock offset.
    Failover(i64),
    /// The leader's clock jumps to this offset.
    Jump(i64),
    Keep(i64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Signal {
    Quiet,
    Busy,
    Failed,
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        8 => (0..120i64).prop_map(Step::Wait),
        8 => (0..HOUR / 2).prop_map(Step::Wait),
        1 => Just(Step::Use),
        10 => Just(Step::Read(Signal::Quiet)),
        1 => Just(Step::Read(Signal::Busy)),
        3 => Just(Step::Read(Signal::Failed)),
        12 => Just(Step::Pass),
        2 => (-SKEW..=SKEW).prop_map(Step::Failover),
        1 => (-SKEW..=SKEW).prop_map(Step::Jump),
        1 => (0..HOUR).prop_map(Step::Keep),
    ]
}

/// Plays the steps, and returns whether they ended in a stop. The local variables hold true times, and the policy sees
/// those times plus `skew`.
fn play(steps: &[Step]) -> Result<bool, TestCaseError> {
    let mut case = Case::new();
    let mut now = 0;
    let mut skew = 0;
    let mut used = 0;
    let mut kept = 0;
    // What the current leader knows: its last reading, and the latest use in any of its readings.
    let mut last_reading = None;
    let mut known_use = 0;
    // How far the clock has been set back since the last reading. The reading appears fresher by that much.
    let mut set_back = 0;
    for step in steps {
        if matches!(step, Step::Read(_)) {
            set_back = 0;
        }
        match *step {
            Step::Wait(seconds) => now += seconds,
            Step::Use => used = now,
            Step::Read(Signal::Failed) => {
                case.read(now + skew, Err("it timed out"));
                last_reading = Some((now, Signal::Failed));
            }
            Step::Read(signal) => {
                let last_use = if signal == Signal::Busy { now } else { used };
                case.read(now + skew, Ok(Some(last_use + skew)));
                last_reading = Some((now, signal));
                known_use = known_use.max(last_use);
            }
            Step::Failover(offset) => {
                case.reading = None;
                skew = offset;
                last_reading = None;
                known_use = 0;
            }
            Step::Jump(offset) => {
                set_back += skew - offset;
                skew = offset;
            }
            Step::Keep(seconds) => {
                kept = now + seconds;
                case.annotate(KEEP_UNTIL, stamp(at(kept)));
            }
            Step::Pass => {
                let was_warned = case.conditions.iter().any(is_announced);
                if !case.pass(now + skew).starts_with("stopped") {
                    continue;
                }
                let Some((read, Signal::Quiet)) = last_reading else {
                    return Err(TestCaseError::fail(format!("a stop followed the reading {last_reading:?}")));
                };
                prop_assert!(now - read <= MAX_AGE_FOR_STOP.as_secs() as i64 + set_back, "the reading was stale");
                prop_assert!(
                    now - known_use >= HOUR - UNWRITTEN - 2 * SKEW,
                    "it was used {} s before",
                    now - known_use
                );
                prop_assert!(now >= kept - SKEW, "it was kept");
                prop_assert!(was_warned, "there was no warning");
                return Ok(true);
            }
        }
    }
    Ok(false)
}

#[test]
fn no_idle_stop_follows_an_unknown_stale_or_busy_reading() {
    let histories = Cell::new(0);
    let stops = Cell::new(0);
    let run = TestRunner::new(crate::seeded(256)).run(&prop::collection::vec(step(), 150), |steps| {
        histories.set(histories.get() + 1);
        stops.set(stops.get() + u32::from(play(&steps)?));
        Ok(())
    });
    run.unwrap();
    assert!(stops.get() * 4 > histories.get(), "only {stops:?} of {histories:?} histories reached a stop");
}
