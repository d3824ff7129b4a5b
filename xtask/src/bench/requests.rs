//! Measures a server that is sent many requests over kept-alive connections.

use std::time::Instant;

use anyhow::Result;

use super::pool;
use super::results::{Measure, Outcome, quantile};
use super::usage::Usage;

/// With so few connections a server mostly waits, and is woken for each request.
pub const FEW: usize = 4;

/// Makes `count` calls, after a twentieth as many to warm up. `call` checks its answer and returns its milliseconds.
pub fn measure(
    count: usize,
    connections: usize,
    call: impl Fn(usize) -> Result<f64> + Sync,
    mut usage: impl FnMut() -> Result<Usage>,
) -> Result<Outcome> {
    pool::map(count / 20, connections, &call)?;
    let before = usage()?;
    let mut latencies = pool::map(count, connections, &call)?;
    let after = usage()?;
    latencies.sort_by(f64::total_cmp);
    // A tiny run can use less than the kernel counts.
    let cpu_seconds = (after.cpu_seconds - before.cpu_seconds).max(0.01);
    let measures = [
        (Measure::ResidentMib, after.resident_mib),
        (Measure::PeakMib, after.peak_mib),
        (Measure::CpuSeconds, cpu_seconds),
        (Measure::RequestsPerCpuSecond, count as f64 / cpu_seconds),
        (Measure::MedianMs, quantile(&latencies, 0.5)),
        (Measure::P99Ms, quantile(&latencies, 0.99)),
    ];
    Ok(Outcome { measures: measures.into(), ..Outcome::default() })
}

pub fn milliseconds_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1000.0
}
