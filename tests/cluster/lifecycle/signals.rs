//! The signals that only ever prevent a stop: CPU use from a stand-in for the metrics API, and a real Prometheus.

use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use xtask::testbed::{Process, Scratch};
use xtask::{http, tools};

use super::stand_in::{StandIn, jupyter, reply};
use super::*;
use crate::harness::eventually;

/// A CRD stands in for the metrics API, so that the test writes the samples.
const METRICS_API: &str = "
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: pods.metrics.k8s.io, annotations: {api-approved.kubernetes.io: 'unapproved, a stand-in'}}
spec:
  group: metrics.k8s.io
  scope: Namespaced
  names: {kind: PodMetrics, plural: pods}
  versions:
    - {name: v1beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
";

fn sample(ns: &Namespace, name: &str, time: &str, [own, sidecar]: [&str; 2]) {
    let containers =
        json!([{"name": "server", "usage": {"cpu": own}}, {"name": "istio-proxy", "usage": {"cpu": sidecar}}]);
    let body = json!({"apiVersion": "metrics.k8s.io/v1beta1", "timestamp": time, "containers": containers});
    eventually("the sample to be stored", || {
        ns.world.api.apply(&ns.object("PodMetrics", &format!("{name}-0"), body.clone())).map(drop)
    });
}

fn cpu_saves_a_silent_job(ns: &Namespace) {
    start(ns, "unseen", annotated(IDLE_TIME, "2s"));
    says(ns, "unseen", "Unknown", "the cluster has no metrics API, so a job that prints nothing would look idle");
    ns.world.cluster.apply(METRICS_API).unwrap();
    let now = Timestamp::now().to_string();
    sample(ns, "job", &now, ["250000000n", "0"]);
    sample(ns, "meshed", &now, ["99m", "2"]);
    sample(ns, "stale", LONG_AGO, ["0", "0"]);
    ["job", "meshed", "stale", "unlisted"].iter().for_each(|name| start(ns, name, annotated(IDLE_TIME, "2s")));
    ns.wait("Notebook", "meshed", is_stopped);
    runs_on(ns, "job", 4);
    ["stale", "unlisted"].iter().for_each(|name| drop(says(ns, name, "Unknown", "has no recent figure")));
    sample(ns, "job", &now, ["3m", "0"]);
    ns.wait("Notebook", "job", is_stopped);
}

#[test]
fn cpu_use_and_the_operators_query_prevent_a_stop_and_so_does_their_failure() {
    let (scratch, address) = (Scratch::new().unwrap(), format!("127.0.0.1:{}", free_port().unwrap()));
    let query = [r#"--busy-query=gpu_use{model!="a&b"} > 5"#, &format!("--prometheus-url=http://{address}/")];
    let world = World::start(Setup { flags: &[&FLAGS[..], &query].concat(), ..Setup::default() });
    let (ns, series) = (probed_namespace(&world), Arc::new(Mutex::new(String::new())));
    let exported = series.clone();
    let _server = StandIn::start(&ns, move |request| match &*request.path {
        "metrics" => reply("200 OK\r\ncontent-type: text/plain; version=0.0.4", exported.lock().unwrap()),
        _ => jupyter(request, LONG_AGO),
    });
    let export = |text: &str| *series.lock().unwrap() = text.replace("NS", &ns.name);
    let answers = |text: &str| {
        let url = format!("http://{address}/api/v1/query?query=gpu_use");
        eventually("a scrape", || http::get(&url).map(|answer| answer.contains(text)));
    };
    let names = ["training", "exported", "resting"];
    names.iter().for_each(|name| start(&ns, name, annotated(IDLE_TIME, "2s")));
    names.iter().for_each(|name| drop(says(&ns, name, "Unknown", "query for busy pods failed")));
    limit(&ns, IDLE_TIME, "never");
    names.iter().for_each(|name| drop(ns.patch("Notebook", name, annotated(IDLE_TIME, Value::Null))));

    export("gpu_use{gpu=\"0\"} 90\n");
    let job = json!({"job_name": "gpus", "static_configs": [{"targets": [format!("127.0.0.1:{}", ns.name)]}]});
    let config = json!({"global": {"scrape_interval": "1s"}, "scrape_configs": [job]});
    let mut command = Command::new(tools::PROMETHEUS.path().unwrap());
    command.arg(format!("--config.file={}", scratch.write("prometheus.yaml", config.to_string()).unwrap().display()));
    command.arg(format!("--web.listen-address={address}")).current_dir(scratch.path());
    let mut prometheus = Process::spawn(&mut command, &scratch.path().join("log")).unwrap();
    let ready = || http::get(&format!("http://{address}/-/ready")).map(drop);
    prometheus.wait_until("Prometheus", Duration::from_secs(120), ready).unwrap();
    eventually("a complaint", || world.berth().log().contains("a series lacks the labels namespace and pod"));

    export(
        "gpu_use{namespace=\"NS\",pod=\"training-0\"} 90\n\
         gpu_use{namespace=\"gpus\",pod=\"exporter\",exported_namespace=\"NS\",exported_pod=\"exported-0\"} 90\n\
         gpu_use{namespace=\"NS\",pod=\"resting-0\"} 0\n\
         gpu_use{namespace=\"other\",pod=\"resting-0\"} 90\n",
    );
    answers("resting-0");
    limit(&ns, IDLE_TIME, "2s");
    ns.wait("Notebook", "resting", is_stopped);
    runs_on(&ns, "training", 4);
    runs_on(&ns, "exported", 0);
    export("");
    names.iter().for_each(|name| drop(ns.wait("Notebook", name, is_stopped)));

    world.restart_with(&[&FLAGS[1..], &query].concat());
    cpu_saves_a_silent_job(&ns);
}

#[test]
fn servers_that_hang_in_one_namespace_do_not_keep_another_from_being_read() {
    let world = World::start(Setup { flags: &FLAGS, ..Setup::default() });
    let crowded = probed_namespace(&world);
    let hanging = StandIn::start(&crowded, |_| None);
    (0..140).for_each(|number| start(&crowded, &format!("lab-{number}"), json!({})));
    eventually("every place to be taken", || hanging.requests().len() >= 64);

    let quiet = probed_namespace(&world);
    let server = StandIn::idle(&quiet);
    start(&quiet, "lab", json!({}));
    server.await_probes("lab", 1);
    let before = hanging.requests().len();
    server.await_probes("lab", 4);
    // Without turns, each of these readings waits until a whole round of the others has timed out.
    assert!(
        hanging.requests().len() - before < 2 * 64,
        "{} hanging readings came first",
        hanging.requests().len() - before
    );
}
