//! Measures the time from a press of Start until JupyterLab answers, beside Pods that no controller manages.

use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use ureq::Agent;
use ureq::http::{Request, Response};

use super::PHYSICS;
use super::site::{Front, Site};
use crate::bench::quantile;
use crate::e2e::stage::{Stage, TIMEOUT};
use crate::http::local_agent;
use crate::node::{GATEWAY_NAME, GATEWAY_NAMESPACE};
use crate::testbed::wait_for;

const NOTEBOOK: &str = "intro";
/// The name of the bare Pod, and of its Service and route.
const BARE: &str = "bare";
const GATEWAY_API: &str = "gateway.networking.k8s.io/v1";
const FORM: &str = "application/x-www-form-urlencoded";
const ROUNDS: usize = 7;
const POLL: Duration = Duration::from_millis(50);
/// Traefik applies changes at most every 2 s, so those of a stop would delay the next start.
const PAUSE: Duration = Duration::from_secs(4);

#[derive(Clone, Copy, PartialEq)]
enum Contestant {
    Notebook,
    /// The Notebook's pod without the readiness probe that berth adds.
    BarePod,
    /// The same with the probe, which tells that probe's cost from the rest.
    ProbedPod,
}

const CONTESTANTS: [(Contestant, &str); 3] = [
    (Contestant::Notebook, "Start pressed"),
    (Contestant::BarePod, "A bare Pod"),
    (Contestant::ProbedPod, "A bare Pod with berth's readiness probe"),
];

/// Prints each contestant's times. They take turns to go first, and the first round only warms the node up.
pub fn run(stage: &Stage) -> Result<()> {
    let race = Race::prepare(stage)?;
    race.stop(Contestant::Notebook)?;
    let mut times = CONTESTANTS.map(|_| Vec::new());
    for round in 0..=ROUNDS {
        for turn in 0..CONTESTANTS.len() {
            let index = (round + turn) % CONTESTANTS.len();
            let (contestant, title) = CONTESTANTS[index];
            let seconds = race.start(contestant).context(title)?;
            race.stop(contestant)?;
            println!("    round {round} of {ROUNDS}: {title}: {seconds:.2} s");
            if round > 0 {
                times[index].push(seconds);
            }
        }
    }
    times.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
    println!("| Until JupyterLab answers | Median, s | Lowest | Highest | Times a bare Pod |\n|---|---|---|---|---|");
    for ((_, title), own) in CONTESTANTS.iter().zip(&times) {
        let [median, lowest, highest] = [0.5, 0.0, 1.0].map(|fraction| quantile(own, fraction));
        let ratio = median / quantile(&times[1], 0.5);
        println!("| {title} | {median:.2} | {lowest:.2} | {highest:.2} | {ratio:.2} |");
    }
    Ok(())
}

struct Race<'a> {
    site: Site<'a>,
    agent: Agent,
    /// The `Authorization` header of a user who may start the Notebook. A browser would take CPU from the start.
    authorization: String,
    pod_spec: Value,
}

impl<'a> Race<'a> {
    /// Gives the bare Pod a Service and a route, since the gate lets nobody through to a pod that is no workspace.
    fn prepare(stage: &'a Stage) -> Result<Self> {
        let site = Site::start(stage, Front::Plain)?;
        site.kubectl(PHYSICS, "create serviceaccount presser")?;
        site.kubectl(
            PHYSICS,
            &format!("create rolebinding presser --clusterrole=edit --serviceaccount={PHYSICS}:presser"),
        )?;
        let token = site.kubectl(PHYSICS, "create token presser --audience=berth")?;
        let spec_of = |api_version, kind| -> Result<Value> {
            let mut objects = stage.api.list(api_version, kind, PHYSICS)?.into_iter();
            let own = objects.find(|object| object["metadata"]["ownerReferences"][0]["kind"] == "Notebook");
            Ok(own.with_context(|| format!("the Notebook has no {kind}"))?["spec"].take())
        };

        let service = json!({"selector": {"app": BARE}, "ports": spec_of("v1", "Service")?["ports"]});
        stage.api.create(&bare("v1", "Service", service))?;
        let route = json!({
            "parentRefs": [{"name": GATEWAY_NAME, "namespace": GATEWAY_NAMESPACE}],
            "hostnames": [format!("{BARE}.localhost")],
            "rules": [{"backendRefs": [{"name": BARE, "port": 80}]}],
        });
        stage.api.create(&bare(GATEWAY_API, "HTTPRoute", route))?;

        let pod_spec = spec_of("apps/v1", "StatefulSet")?["template"]["spec"].take();
        Ok(Self { site, agent: local_agent(&[], TIMEOUT), authorization: format!("Bearer {}", token.trim()), pod_spec })
    }

    /// Returns the seconds from the request that starts the contestant until Jupyter answers through the gateway.
    fn start(&self, contestant: Contestant) -> Result<f64> {
        let origin = match contestant {
            Contestant::Notebook => self.site.origin(PHYSICS),
            Contestant::BarePod | Contestant::ProbedPod => format!("http://{BARE}.localhost"),
        };
        let url = format!("{origin}/notebook/{PHYSICS}/{NOTEBOOK}/api/status");
        let answers =
            || self.send("GET", &url, &[], "").map(|it| it.status() == 200 && it.body().contains("last_activity"));
        ensure!(!answers()?, "Jupyter answers before its start");

        let started =
            if contestant == Contestant::Notebook { self.press_start()? } else { self.create_pod(contestant)? };
        while !answers()? {
            ensure!(started.elapsed() < TIMEOUT, "Jupyter never answered: {:?}", self.send("GET", &url, &[], "")?);
            sleep(POLL);
        }
        Ok(started.elapsed().as_secs_f64())
    }

    /// Submits the form of the stopped Notebook's page, and returns when it began to.
    fn press_start(&self) -> Result<Instant> {
        let navigation = [("sec-fetch-mode", "navigate"), ("sec-fetch-dest", "document")];
        let page =
            self.send("GET", &format!("{}/", self.site.notebook(PHYSICS, NOTEBOOK)), &navigation, "")?.into_body();
        let mut forms = page.split("name=\"token\" value=\"").skip(1);
        let form = forms.find(|form| form.contains(&format!("aria-label=\"Start {NOTEBOOK}\"")));
        let token = form.and_then(|form| form.split('"').next()).context("the page has no Start button")?;

        let origin = self.site.origin(PHYSICS);
        let headers = [("origin", &*origin), ("sec-fetch-site", "same-origin"), ("content-type", FORM)];
        let pressed = Instant::now();
        let answer = self.send("POST", &format!("{origin}/.berth/act"), &headers, &format!("token={token}"))?;
        ensure!(answer.status().is_redirection(), "the gate answered the press with {answer:?}");
        Ok(pressed)
    }

    /// Creates the bare Pod, and returns when it began to.
    fn create_pod(&self, contestant: Contestant) -> Result<Instant> {
        let mut spec = self.pod_spec.clone();
        let probe = &mut spec["containers"][0]["readinessProbe"];
        ensure!(probe.is_object(), "berth gave the Notebook no readiness probe");
        if contestant == Contestant::BarePod {
            *probe = Value::Null;
        }
        let created = Instant::now();
        self.site.stage.api.create(&bare("v1", "Pod", spec))?;
        Ok(created)
    }

    fn stop(&self, contestant: Contestant) -> Result<()> {
        let api = &self.site.stage.api;
        let pod = if contestant == Contestant::Notebook {
            self.site.kubectl(PHYSICS, &format!("annotate notebook {NOTEBOOK} kubeflow-resource-stopped=true"))?;
            format!("{NOTEBOOK}-0")
        } else {
            api.delete("v1", "Pod", PHYSICS, BARE)?;
            BARE.to_owned()
        };
        wait_for("the pod to go", TIMEOUT, || api.get("v1", "Pod", PHYSICS, &pod).map(|pod| pod.is_none()))?;
        sleep(PAUSE);
        Ok(())
    }

    /// Sends a request for `url` to the gateway, since only a browser resolves the names below `localhost`.
    fn send(&self, method: &str, url: &str, headers: &[(&str, &str)], body: &str) -> Result<Response<String>> {
        let parts = url.strip_prefix("http://").and_then(|rest| rest.split_once('/'));
        let (host, target) = parts.with_context(|| format!("{url} is not behind the gateway"))?;
        let mut request =
            Request::builder().method(method).uri(format!("{}/{target}", self.site.stage.node.gateway_url()));
        for (name, value) in [("host", host), ("authorization", &self.authorization)].iter().chain(headers) {
            request = request.header(*name, *value);
        }
        let (head, mut body) = self.agent.run(request.body(body)?)?.into_parts();
        Ok(Response::from_parts(head, body.read_to_string()?))
    }
}

fn bare(api_version: &str, kind: &str, spec: Value) -> Value {
    let metadata = json!({"name": BARE, "namespace": PHYSICS, "labels": {"app": BARE}});
    json!({"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec})
}
