//! A Hub in mid-term, whose servers are mostly stopped.

use std::thread::sleep;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::{API, ASSISTANT, HUB, namespace, start_with_a_hub, user_server};
use crate::bench::classroom::Cluster;
use crate::bench::clusters::{Crds, Crowd};
use crate::bench::gate::pages::cpu_milliseconds;
use crate::bench::gate::servers::DOMAIN;
use crate::bench::gate::visitor::Visitor;
use crate::bench::kubelet::Pace;
use crate::bench::objects::key;
use crate::bench::pool::{self, create_all};
use crate::bench::results::{Measure, Outcome};
use crate::bench::scenario::Scenario;
use crate::bench::stage::Setup;
use crate::http::local_agent;
use crate::testbed::{ADMIN, BERTH, berth_command, run};

/// Measures berth at rest, and the staff page.
pub fn at_rest(setup: &Setup) -> Result<Outcome> {
    let running = setup.scale.count(Scenario::Lecture);
    let count = running + setup.scale.count(Scenario::Term);
    let cluster = Cluster::start(setup, running, Pace::Real)?;
    let berths = start_with_a_hub(setup, &cluster)?;
    let api = cluster.plane.api(ADMIN);
    create_all(&api, &(0..count).map(|index| user_server(index, index < running)).collect::<Vec<_>>())?;

    let is_settled = |server: &Value| {
        let ready = &server["status"]["conditions"][0];
        ready["status"] == "True" || ready["reason"] == "Stopped"
    };
    let deadline = Instant::now() + setup.deadline * 5;
    while !api.list(API, "UserServer", &namespace())?.iter().all(is_settled) {
        cluster.ensure_kubelet_runs()?;
        ensure!(Instant::now() < deadline, "some servers are neither ready nor stopped");
        sleep(Duration::from_secs(2));
    }

    // The policy's first readings of the new servers are no part of the rest.
    sleep(setup.scale.rest() * 3 / 2);
    let (since, before) = (SystemTime::now(), berths.usage()?);
    sleep(setup.scale.rest());
    let writes = cluster.plane.audit_where(BERTH, |it| it.time >= since && it.resource != "leases" && it.is_write())?;
    let mut outcome = Outcome::default();
    outcome.measures.insert(Measure::Writes, writes.len() as f64);
    outcome.measures.insert(Measure::CpuSeconds, berths.usage()?.cpu_seconds - before.cpu_seconds);

    let agent = local_agent(&[], Duration::from_secs(60));
    let mut visitor = Visitor::new(&agent, &berths.gate.address);
    let home = format!("https://{DOMAIN}/");
    let staff = format!("{home}staff/{}/{HUB}", namespace());
    visitor.log_in(&berths.provider, ASSISTANT, &staff)?;
    ensure!(visitor.fetch(&staff)?.body().contains("student-00000"), "the staff page lists no server");
    let search = format!("{staff}?q=student+00");
    for (measure, url) in [(Measure::HomeCpuMs, &home), (Measure::StaffCpuMs, &staff), (Measure::SearchCpuMs, &search)]
    {
        outcome.measures.insert(measure, cpu_milliseconds(&berths.gate, &visitor, url)?);
    }
    outcome.measures.insert(Measure::PeakMib, berths.usage()?.peak_mib);
    Ok(outcome)
}

/// Times `berth usage`, for users who have each worked in four months.
pub fn report(setup: &Setup) -> Result<Outcome> {
    let count = setup.scale.count(Scenario::Usage);
    let (cluster, _) = setup.clusters.start(Crowd::None, Crds::Berth)?;
    let api = cluster.api(ADMIN);
    let months = [1, 2, 3, 4].map(|month| {
        json!({"month": format!("2030-0{month}"), "size": "small", "seconds": 90_000, "milliCpuSeconds": 9_000_000, "mebibyteSeconds": 46_080_000})
    });
    pool::map(count, pool::CLIENTS, |index| {
        let (namespace, name) = key(&api.create(&user_server(index, false))?);
        let status = json!({"status": {"usage": months}});
        api.merge_patch(API, "UserServer", &namespace, &format!("{name}/status"), &status).map(drop)
    })?;

    let mut command = berth_command(&setup.berth);
    command.args(["usage", "-A", "-o", "csv", "--kubeconfig"]).arg(cluster.kubeconfig(ADMIN));
    let began = Instant::now();
    let rows = run(&mut command)?.lines().count() - 1;
    let seconds = began.elapsed().as_secs_f64();
    ensure!(rows == count * months.len(), "the report has {rows} rows");
    Ok(Outcome { measures: [(Measure::Seconds, seconds)].into(), ..Outcome::default() })
}
