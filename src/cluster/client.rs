//! Calls to the API server. Each has a deadline, none is retried here, and a fence can forbid writes.

use std::fmt::Write;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Context;
use axum::body::Bytes;
use http::Method;
use http::header::{ACCEPT, CONTENT_TYPE, USER_AGENT, WARNING};
use http_body_util::BodyExt;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::Value;

use super::transport;
use crate::model::json::Json;
use crate::model::object::Object;
use crate::model::resource::Resource;
use crate::runtime::metrics::ApiCalls;

const DEADLINE: Duration = Duration::from_secs(15);
const METADATA_ONLY: &str = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json";

/// A refusal by the API server or, with code 0, a failure to reach it.
#[derive(Clone, Debug, Default, Deserialize, thiserror::Error)]
#[serde(default)]
#[error("{message}")]
pub struct ApiError {
    pub code: u16,
    pub message: String,
    pub details: Value,
}

impl ApiError {
    fn unreachable(message: impl ToString) -> Self {
        Self { message: message.to_string(), ..Self::default() }
    }

    pub fn is_not_found(&self) -> bool {
        self.code == 404
    }

    pub fn is_conflict(&self) -> bool {
        self.code == 409
    }

    /// Whether the object itself was refused, so that trying again soon is pointless.
    pub fn is_invalid(&self) -> bool {
        self.code == 422
    }

    /// Whether it says nothing about the request itself.
    pub fn is_transient(&self) -> bool {
        matches!(self.code, 0 | 401 | 404 | 408 | 409 | 429 | 500..)
    }
}

pub struct Reply {
    pub body: Result<Bytes, ApiError>,
    pub warnings: Vec<String>,
}

/// The instant until which this process may write as the leader.
#[derive(Clone, Default)]
pub struct Fence(Arc<Mutex<Option<Instant>>>);

impl Fence {
    pub fn set(&self, until: Option<Instant>) {
        *self.0.lock() = until;
    }

    pub fn remaining(&self) -> Option<Duration> {
        self.0.lock().and_then(|until| until.checked_duration_since(Instant::now()))
    }
}

#[derive(Clone)]
pub struct Client {
    pub kube: kube::Client,
    fence: Option<Fence>,
    calls: ApiCalls,
}

impl Client {
    /// From the kubeconfig if there is one, else from the pod's service account.
    pub async fn connect(calls: ApiCalls) -> anyhow::Result<Self> {
        let mut config =
            kube::Config::infer().await.context("no cluster to talk to: set KUBECONFIG, or run berth in a pod")?;
        config.headers.push((USER_AGENT, http::HeaderValue::from_static(concat!("berth/", env!("CARGO_PKG_VERSION")))));
        Ok(Self { kube: transport::client(&config).context("the kubeconfig cannot be used")?, fence: None, calls })
    }

    /// A client whose writes fail once the fence has passed.
    pub fn fenced(&self, fence: Fence) -> Self {
        Self { fence: Some(fence), ..self.clone() }
    }

    pub async fn get(&self, resource: &Resource, namespace: &str, name: &str) -> Result<Option<Object>, ApiError> {
        match self.object(resource, Method::GET, path(resource, namespace, name), None).await {
            Err(error) if error.is_not_found() => Ok(None),
            result => result.map(Some),
        }
    }

    /// Visits each object of a list, a page at a time.
    pub async fn scan(
        &self,
        resource: &Resource,
        namespace: &str,
        query: &str,
        mut visit: impl FnMut(Object),
    ) -> Result<(), ApiError> {
        #[derive(Deserialize)]
        struct Page<'a> {
            metadata: Value,
            #[serde(borrow)]
            items: Option<Vec<&'a serde_json::value::RawValue>>,
        }
        let mut token = String::new();
        loop {
            let url = format!("{}?limit=200&continue={}&{query}", path(resource, namespace, ""), escape(&token));
            let body = self.send(Method::GET, url, "application/json", None).await.body?;
            let page: Page = serde_json::from_slice(&body).map_err(ApiError::unreachable)?;
            let items = page.items.into_iter().flatten();
            items
                .filter_map(|item| resource.mask.decode_or_salvage(item.get().as_bytes()).ok().map(Object))
                .for_each(&mut visit);
            page.metadata["continue"].text().clone_into(&mut token);
            if token.is_empty() {
                return Ok(());
            }
        }
    }

    pub async fn create(&self, resource: &Resource, object: &Object) -> Result<Object, ApiError> {
        let url = path(resource, object.namespace(), "") + "?fieldManager=berth";
        self.object(resource, Method::POST, url, Some(object)).await
    }

    /// Asks whether the object could be created. Unknown fields come back as warnings, beside any other objection.
    pub async fn dry_run(&self, resource: &Resource, object: &Object) -> Reply {
        let url = path(resource, object.namespace(), "") + "?fieldManager=berth&dryRun=All&fieldValidation=Warn";
        self.send(Method::POST, url, METADATA_ONLY, Some(object)).await
    }

    /// A merge patch that holds only if the object is still as `seen`. It never creates anything.
    pub async fn patch(
        &self,
        resource: &Resource,
        seen: &Object,
        subresource: &str,
        mut patch: Value,
    ) -> Result<Object, ApiError> {
        patch.set(&["metadata", "resourceVersion"], seen["metadata"]["resourceVersion"].clone());
        let url = format!("{}{subresource}?fieldManager=berth", path(resource, seen.namespace(), seen.name()));
        self.object(resource, Method::PATCH, url, Some(&patch)).await
    }

    /// Deletes the object unless another has taken its name. Returns whether this call did it.
    pub async fn delete(&self, resource: &Resource, seen: &Object) -> Result<bool, ApiError> {
        let options = serde_json::json!({"preconditions": {"uid": seen.uid()}, "propagationPolicy": "Background"});
        match self
            .send(Method::DELETE, path(resource, seen.namespace(), seen.name()), "application/json", Some(&options))
            .await
            .body
        {
            Err(error) if error.is_not_found() || error.is_conflict() => Ok(false),
            result => result.map(|_| true),
        }
    }

    async fn object(
        &self,
        resource: &Resource,
        method: Method,
        url: String,
        body: Option<&Value>,
    ) -> Result<Object, ApiError> {
        let accept = if resource.metadata_only { METADATA_ONLY } else { "application/json" };
        let body = self.send(method, url, accept, body).await.body?;
        resource.mask.decode_or_salvage(&body).map(Object).map_err(ApiError::unreachable)
    }

    async fn send(&self, method: Method, url: String, accept: &str, body: Option<&Value>) -> Reply {
        let mut warnings = Vec::new();
        let deadline = match &self.fence {
            Some(fence) if method != Method::GET => fence.remaining().map(|remaining| remaining.min(DEADLINE)),
            _ => Some(DEADLINE),
        };
        let Some(deadline) = deadline else {
            return Reply { body: Err(ApiError::unreachable("this replica is no longer the leader")), warnings };
        };
        // The server gets the deadline too, so that a write that we gave up on is not carried out later.
        let url =
            format!("{url}{}timeout={}ms", if url.contains('?') { '&' } else { '?' }, deadline.as_millis().max(1));
        let request = http::Request::builder()
            .method(&method)
            .uri(url)
            .header(ACCEPT, accept)
            .header(
                CONTENT_TYPE,
                if method == Method::PATCH { "application/merge-patch+json" } else { "application/json" },
            )
            .body(body.and_then(|body| serde_json::to_vec(body).ok()).unwrap_or_default().into());
        let exchange = async {
            let response =
                self.kube.send(request.map_err(ApiError::unreachable)?).await.map_err(ApiError::unreachable)?;
            let (head, body) = response.into_parts();
            warnings.extend(head.headers.get_all(WARNING).iter().filter_map(|header| warning_text(header.as_bytes())));
            Ok((head.status, body.collect().await.map_err(ApiError::unreachable)?.to_bytes()))
        };
        let answer = tokio::time::timeout(deadline, exchange).await;
        let answer = answer.unwrap_or_else(|_| Err(ApiError::unreachable("the API server did not answer in time")));
        self.calls.count(&method, answer.as_ref().map_or(0, |(status, _)| status.as_u16()));
        let body = answer.and_then(|(status, body)| {
            if status.is_success() {
                return Ok(body);
            }
            let error = serde_json::from_slice(&body).unwrap_or_else(|_| ApiError::unreachable(status));
            Err(ApiError { code: status.as_u16(), ..error })
        });
        Reply { body, warnings }
    }
}

/// The text of a header of the form `299 - "text"`.
fn warning_text(header: &[u8]) -> Option<String> {
    serde_json::from_slice(header.strip_prefix(b"299 - ")?).ok()
}

fn path(resource: &Resource, namespace: &str, name: &str) -> String {
    let mut path = format!("/{}/{}", if resource.group.is_empty() { "api" } else { "apis" }, resource.api_version());
    if resource.namespaced && !namespace.is_empty() {
        let _ = write!(path, "/namespaces/{}", escape(namespace));
    }
    let _ = write!(path, "/{}", resource.plural);
    if !name.is_empty() {
        let _ = write!(path, "/{}", escape(name));
    }
    path
}

/// Names come from users' specs, and must not be able to reach another path.
fn escape(segment: &str) -> impl std::fmt::Display {
    const RESERVED: &percent_encoding::AsciiSet = &percent_encoding::NON_ALPHANUMERIC.remove(b'-').remove(b'.');
    percent_encoding::utf8_percent_encode(segment, RESERVED)
}
