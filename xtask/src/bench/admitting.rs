//! The scenarios that measure admission: straight to the webhook, and as a user meets it.

use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use ureq::Agent;
use ureq::tls::{PemItem, parse_pem};

use super::clusters::Crowd;
use super::kind::Kind;
use super::objects;
use super::peer::PVCVIEWER_WEBHOOKS;
use super::pool::create_all;
use super::requests::{self, milliseconds_since};
use super::results::{Contestant, Measure, Outcome, quantile};
use super::scenario::Scenario;
use super::stage::{Extras, Setup, Stage};
use crate::http::local_agent;
use crate::testbed::{Api, wait_for};

const TIMEOUT: Duration = Duration::from_secs(30);
const WARM_UP_CREATES: usize = 3;
/// Long enough for a controller to finish with one object before the next arrives.
const PAUSE_BETWEEN_CREATES: Duration = Duration::from_millis(60);

/// Sends reviews over kept-alive connections, to the mutating and the validating webhook in turn.
pub fn direct(setup: &Setup, contestant: &Contestant) -> Result<Outcome> {
    let kind = Kind::PvcViewer;
    let extras = Extras { berth_args: vec!["--preflight=false".to_owned()], ..Extras::default() };
    let mut stage = Stage::start(setup, contestant, &[kind], Crowd::None, &extras)?;
    let viewers = objects::workloads(kind, setup.scale.namespaces(), setup.scale.namespaces());
    create_all(&stage.api, &objects::prerequisites(kind, &viewers))?;

    let mut calls = Vec::new();
    let [mutating, validating] = PVCVIEWER_WEBHOOKS.map(|(configuration, path)| {
        wait_for("the webhook to be registered", TIMEOUT, || Webhook::registered(&stage.api, configuration, path))
    });
    let (mutating, validating) = (mutating?, validating?);
    for viewer in &viewers {
        // Without a pod spec, so that there is something to fill in.
        let mut bare = viewer.clone();
        bare["spec"].as_object_mut().and_then(|spec| spec.remove("podSpec"));
        calls.extend([(&mutating, review(&bare)), (&validating, review(viewer))]);
    }
    let call = |index: usize| {
        let (webhook, review) = &calls[index % calls.len()];
        webhook.call(review)
    };
    let count = setup.scale.count(Scenario::Admission);
    let answering = wait_for("the webhook to answer", TIMEOUT, || call(0).map(drop));
    stage.ensure_running().and(answering)?;
    requests::measure(count, requests::FEW, call, || stage.usage())
}

/// Creates one object at a time. A PVCViewer passes two webhooks, a Notebook is what users create most.
pub fn through_api_server(setup: &Setup, contestant: &Contestant) -> Result<Outcome> {
    let mut stage = Stage::start(setup, contestant, &[], Crowd::None, &Extras::default())?;
    let mut outcome = Outcome::default();
    for (kind, measure) in [(Kind::Notebook, Measure::NotebookMs), (Kind::PvcViewer, Measure::PvcviewerMs)] {
        let count = WARM_UP_CREATES + setup.scale.count(Scenario::Create);
        let workloads = objects::workloads(kind, count, setup.scale.namespaces());
        create_all(&stage.api, &objects::prerequisites(kind, &workloads))?;
        let (warm_up, measured) = workloads.split_at(WARM_UP_CREATES);
        warm_up.iter().try_for_each(|object| stage.create_when_admitted(object))?;
        stage.finish_set_up()?;

        let mut latencies = Vec::new();
        for object in measured {
            let started = Instant::now();
            stage.api.create(object)?;
            latencies.push(milliseconds_since(started));
            sleep(PAUSE_BETWEEN_CREATES);
        }
        latencies.sort_by(f64::total_cmp);
        outcome.measures.insert(measure, quantile(&latencies, 0.5));
    }
    Ok(outcome)
}

/// A webhook, called as its configuration tells the API server to.
struct Webhook {
    agent: Agent,
    url: String,
}

impl Webhook {
    fn registered(api: &Api, configuration: &str, path: &str) -> Result<Option<Self>> {
        let configurations = api.list("admissionregistration.k8s.io/v1", configuration, "")?;
        let webhooks = configurations.iter().filter_map(|configuration| configuration["webhooks"].as_array()).flatten();
        let mut endpoints = webhooks.filter_map(|webhook| {
            Some((webhook["clientConfig"]["url"].as_str()?, webhook["clientConfig"]["caBundle"].as_str()?))
        });
        let Some((url, bundle)) = endpoints.find(|(url, _)| url.ends_with(path)) else { return Ok(None) };
        let mut roots = Vec::new();
        for item in parse_pem(&BASE64_STANDARD.decode(bundle)?) {
            if let PemItem::Certificate(certificate) = item? {
                roots.push(certificate);
            }
        }
        Ok(Some(Self { agent: local_agent(&roots, TIMEOUT), url: url.to_owned() }))
    }

    /// How many milliseconds it took to be admitted.
    fn call(&self, review: &str) -> Result<f64> {
        let started = Instant::now();
        let mut response = self.agent.post(&self.url).content_type("application/json").send(review)?;
        let body = response.body_mut().read_to_string()?;
        let latency = milliseconds_since(started);
        let answer: Value = serde_json::from_str(&body).with_context(|| format!("{} answered {body:?}", self.url))?;
        ensure!(answer["response"]["allowed"] == true, "{} did not admit the object: {body}", self.url);
        Ok(latency)
    }
}

fn review(viewer: &Value) -> String {
    let kind = json!({"group": "kubeflow.org", "version": "v1alpha1", "kind": "PVCViewer"});
    let resource = json!({"group": "kubeflow.org", "version": "v1alpha1", "resource": "pvcviewers"});
    let request = json!({
        "uid": "00000000-0000-4000-8000-000000000000",
        "kind": kind,
        "resource": resource,
        "requestKind": kind,
        "requestResource": resource,
        "name": viewer["metadata"]["name"],
        "namespace": viewer["metadata"]["namespace"],
        "operation": "CREATE",
        "userInfo": {"username": "user@example.com", "groups": ["system:authenticated"]},
        "object": viewer,
        "oldObject": null,
        "dryRun": false,
        "options": {"apiVersion": "meta.k8s.io/v1", "kind": "CreateOptions"},
    });
    json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request}).to_string()
}
