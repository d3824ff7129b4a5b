//! A mutating webhook that the test serves on loopback, to stand in for a sidecar injector or a policy engine.

use std::sync::Arc;

use axum::body::Body;
use base64::prelude::{BASE64_STANDARD, Engine};
use http::{Request, Response};
use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper_util::rt::TokioIo;
use rustls::pki_types::PrivateKeyDer;
use rustls::pki_types::pem::PemObject;
use serde_json::{Value, json};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Runtime;
use tokio_rustls::TlsAcceptor;
use xtask::certificates::Authority;
use xtask::testbed::{Api, wait_for};

use super::{Namespace, TIMEOUT, eventually};

const API_VERSION: &str = "admissionregistration.k8s.io/v1";
const KIND: &str = "MutatingWebhookConfiguration";
/// Labels the dry run that shows whether the API server is calling a mutator.
const PROBE: &str = "test.example/probe";

/// A change that gives an object with this member is a denial, with that as its message and the status 422.
pub const REFUSAL: &str = "refusal";

type Change = dyn Fn(Value) -> Value + Send + Sync;

/// It is in force from when `start` returns until it is dropped.
#[must_use = "the webhook is removed when this is dropped"]
pub struct Mutator {
    api: Api,
    namespace: String,
    name: String,
    _runtime: Runtime,
}

impl Mutator {
    /// Passes each object of `resources`, such as `pods`, through `change` when it is created or updated in the
    /// namespace. That includes dry runs, and leaves out subresources.
    pub fn start(ns: &Namespace, resources: &[&str], change: impl Fn(Value) -> Value + Send + Sync + 'static) -> Self {
        let authority = Authority::new("mutator").unwrap();
        let (runtime, port) = serve(&authority, Arc::new(change));
        let name = format!("mutator-{port}");
        let webhook = |path: &str, resources: &[&str], labels: Value| {
            let url = format!("https://127.0.0.1:{port}/{path}");
            json!({
                "name": format!("{path}.test.example"),
                "clientConfig": {"url": url, "caBundle": BASE64_STANDARD.encode(authority.pem())},
                "rules": [{
                    "apiGroups": ["*"],
                    "apiVersions": ["*"],
                    "resources": resources,
                    "operations": ["CREATE", "UPDATE"],
                    "scope": "Namespaced",
                }],
                "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": ns.name}},
                "objectSelector": {"matchLabels": labels},
                "admissionReviewVersions": ["v1"],
                "sideEffects": "None",
                "timeoutSeconds": 30,
            })
        };
        let webhooks =
            [webhook("mutator", resources, json!({})), webhook("probe", &["podtemplates"], json!({PROBE: name}))];
        let api = ns.world.api.clone();
        api.create(&json!({"apiVersion": API_VERSION, "kind": KIND, "metadata": {"name": name}, "webhooks": webhooks}))
            .unwrap();
        let mutator = Self { api, namespace: ns.name.clone(), name, _runtime: runtime };
        eventually("the API server to call the mutator", || mutator.is_called());
        mutator
    }

    /// The API server reads its webhooks from a cache, which is a moment behind.
    fn is_called(&self) -> anyhow::Result<bool> {
        let metadata = json!({"name": "probe", "labels": {PROBE: self.name}});
        let template = json!({"spec": {"containers": [{"name": "probe", "image": "probe"}]}});
        let path = format!("/api/v1/namespaces/{}/podtemplates?dryRun=All", self.namespace);
        let probe = json!({"metadata": metadata, "template": template});
        let answer = self.api.request("POST", &path, "application/json", Some(&probe))?.into_result()?;
        Ok(answer["metadata"]["labels"][PROBE] == "seen")
    }
}

impl Drop for Mutator {
    fn drop(&mut self) {
        // It serves until the API server has forgotten it, since a call that fails would refuse the write.
        if self.api.delete(API_VERSION, KIND, "", &self.name).is_ok() {
            let _ = wait_for("the mutator to be forgotten", TIMEOUT, || !self.is_called().unwrap_or(false));
        }
    }
}

fn serve(authority: &Authority, change: Arc<Change>) -> (Runtime, u16) {
    let pair = authority.issue(&["127.0.0.1"], 2099).unwrap();
    let key = PrivateKeyDer::from_pem_slice(pair.key.as_bytes()).unwrap();
    #[allow(deprecated, reason = "the only provider compiled in")]
    let tls = rustls::ServerConfig::builder().with_no_client_auth().with_single_cert(vec![pair.der().unwrap()], key);
    let tls = TlsAcceptor::from(Arc::new(tls.unwrap()));
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
    let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
    let port = listener.local_addr().unwrap().port();
    runtime.spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            tokio::spawn(converse(stream, tls.clone(), change.clone()));
        }
    });
    (runtime, port)
}

async fn converse(stream: TcpStream, tls: TlsAcceptor, change: Arc<Change>) -> anyhow::Result<()> {
    stream.set_nodelay(true)?;
    let stream = TokioIo::new(tls.accept(stream).await?);
    let service = hyper::service::service_fn(|request| answer(request, change.clone()));
    Ok(hyper::server::conn::http1::Builder::new().serve_connection(stream, service).await?)
}

async fn answer(request: Request<Incoming>, change: Arc<Change>) -> anyhow::Result<Response<Body>> {
    let is_probe = request.uri().path() == "/probe";
    let review: Value = serde_json::from_slice(&request.into_body().collect().await?.to_bytes())?;
    let object = &review["request"]["object"];
    let mut changed = object.clone();
    if is_probe {
        changed["metadata"]["labels"][PROBE] = "seen".into();
    } else {
        changed = change(changed);
    }
    let patch = BASE64_STANDARD.encode(serde_json::to_vec(&json_patch::diff(object, &changed))?);
    let uid = &review["request"]["uid"];
    let response = match changed.get(REFUSAL) {
        Some(message) => json!({"uid": uid, "allowed": false, "status": {"code": 422, "message": message}}),
        None => json!({"uid": uid, "allowed": true, "patchType": "JSONPatch", "patch": patch}),
    };
    let review = json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": response});
    Ok(Response::builder().header("content-type", "application/json").body(Body::from(review.to_string()))?)
}

#[test]
fn a_mutator_changes_its_resources_in_its_namespace_until_it_is_dropped() {
    let (ns, other) = (super::World::shared().namespace(), super::World::shared().namespace());
    let mutator = Mutator::start(&ns, &["configmaps"], |mut object| {
        object["data"]["added"] = "yes".into();
        object
    });
    assert_eq!(ns.create("ConfigMap", "during", json!({}))["data"], json!({"added": "yes"}));
    assert_eq!(other.create("ConfigMap", "elsewhere", json!({}))["data"], Value::Null);
    drop(mutator);
    assert_eq!(ns.create("ConfigMap", "after", json!({}))["data"], Value::Null);
}
