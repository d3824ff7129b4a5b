//! Calls to the API server. Each call has a timeout, and none is retried here. A `Fence` refuses writes once this
//! replica is no longer the leader.
//!
//! kube builds the requests, but this module sends them, because kube's `Api` hides the warnings that a dry run
//! returns.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Context;
use axum::body::Bytes;
use http::header::{ACCEPT, USER_AGENT, WARNING};
use http::{HeaderValue, Method};
use http_body_util::BodyExt;
use kube::api::{DeleteParams, GetParams, ListParams, Patch, PatchParams, PostParams, Preconditions};
use kube::core::{Request, request};
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use super::etcd_restore::RestoreDetector;
use super::kubeconfig::ClusterOptions;
use super::list::{List, Selection};
use super::metrics::ApiCalls;
use super::response_reader::ResponseReader;
use super::transport;
use crate::k8s::api_error::{ApiError, ErrorKind};
use crate::k8s::json::Json;
use crate::k8s::meta::ObjectRef;
use crate::k8s::object::Object;
use crate::k8s::resource::Resource;

const TIMEOUT: Duration = Duration::from_secs(15);
const MAX_SMALL_RESPONSE_BYTES: usize = 64 << 10;
const MAX_LARGE_RESPONSES: usize = 4;
pub const FIELD_MANAGER: &str = "berth";
const METADATA_ONLY: &str = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json";

/// The response to one call, with the warnings from its headers.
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

/// A connection pool to the API server. A clone shares it.
#[derive(Clone)]
pub struct Client {
    pub kube: kube::Client,
    pub(super) restores: Arc<RestoreDetector>,
    fence: Option<Fence>,
    calls: ApiCalls,
    large_response_permits: Arc<Semaphore>,
}

impl Client {
    pub async fn connect(cluster: &ClusterOptions, calls: ApiCalls) -> anyhow::Result<Self> {
        let mut config = cluster.config().await?;
        config.headers.push((USER_AGENT, HeaderValue::from_static(concat!("berth/", env!("CARGO_PKG_VERSION")))));
        let kube = transport::client(&config).context("the kubeconfig cannot be used")?;
        Ok(Self {
            kube,
            restores: Arc::default(),
            fence: None,
            calls,
            large_response_permits: Semaphore::new(MAX_LARGE_RESPONSES).into(),
        })
    }

    /// Returns a client whose writes fail after the fence's deadline, or while it has none.
    pub fn fenced(&self, fence: Fence) -> Self {
        Self { fence: Some(fence), ..self.clone() }
    }

    pub async fn get(&self, resource: &Resource, namespace: &str, name: &str) -> Result<Option<Object>, ApiError> {
        self.get_text(resource, namespace, name).await?.map(decode).transpose()
    }

    pub async fn get_text(&self, resource: &Resource, namespace: &str, name: &str) -> Result<Option<Bytes>, ApiError> {
        match self.call(resource, collection_request(resource, namespace).get(name, &GetParams::default())).await {
            Err(error) if error.kind == ErrorKind::NotFound => Ok(None),
            // A custom resource whose CRD is not installed has no objects. A built-in one may exist in another version.
            Err(error) if error.kind == ErrorKind::NotServed && resource.custom => Ok(None),
            result => result.map(Some),
        }
    }

    /// Returns the current resourceVersion of the API server's storage for this resource.
    pub async fn latest_version(&self, resource: &Resource) -> Result<u64, ApiError> {
        let request =
            collection_request(resource, "").list(&ListParams::default().limit(1).fields("metadata.name=none"));
        let list = decode(self.send(request, false, "").await.body?)?;
        list.reference().resource_version.parse().map_err(ApiError::no_response)
    }

    /// Lists the resource, and calls `visit` with each whole object that matches the field selector. If the resource is
    /// watched by a label, only objects with that label are listed.
    pub async fn scan(
        &self,
        resource: &Resource,
        namespace: &str,
        fields: &str,
        mut visit: impl FnMut(Object),
    ) -> Result<(), ApiError> {
        let decode = |json: &[u8]| Object::decode(json).into_iter().for_each(&mut visit);
        self.scan_text(Selection::new(resource, namespace, fields), decode).await
    }

    /// Is `scan` with a label selector.
    pub async fn scan_labelled(
        &self,
        resource: &Resource,
        namespace: &str,
        labels: Option<&str>,
        mut visit: impl FnMut(Object),
    ) -> Result<(), ApiError> {
        let selection = Selection { labels: labels.map(str::to_owned), ..Selection::new(resource, namespace, "") };
        self.scan_text(selection, |json| Object::decode(json).into_iter().for_each(&mut visit)).await
    }

    /// Is `scan` for a reader who needs only the fields of `T`, which is several times as quick for a long list.
    pub async fn scan_as<T: DeserializeOwned + Default>(
        &self,
        resource: &Resource,
        namespace: &str,
        mut visit: impl FnMut(T),
    ) -> Result<(), ApiError> {
        let leniently = |json: &[u8]| Object::decode(json).unwrap_or_default().read();
        let decode = |json: &[u8]| visit(serde_json::from_slice(json).unwrap_or_else(|_| leniently(json)));
        self.scan_text(Selection::new(resource, namespace, ""), decode).await
    }

    async fn scan_text(&self, selection: Selection, mut visit: impl FnMut(&[u8])) -> Result<(), ApiError> {
        let mut list = List::new(Selection { is_metadata_only: false, ..selection });
        while let Some(item) =
            tokio::time::timeout(TIMEOUT, list.next(self)).await.map_err(|_| ApiError::timed_out())??
        {
            visit(item.get().as_bytes());
        }
        Ok(())
    }

    /// Starts a list or a watch. The caller must apply its own timeout.
    pub(super) async fn open(&self, request: BuiltRequest) -> Result<ResponseReader, ApiError> {
        let request = request.map_err(ApiError::no_response)?;
        let is_watch = request.uri().query().is_some_and(|query| query.contains("watch=true"));
        let response = self.kube.send(request.map(Into::into)).await;
        if !is_watch {
            self.calls.count(&Method::GET, response.as_ref().map_or(0, |response| response.status().as_u16()));
        }
        let (head, body) = response.map_err(|error| ApiError::of_transport(&error))?.into_parts();
        if head.status.is_success() {
            return Ok(ResponseReader::new(body.boxed_unsync()));
        }
        Err(ApiError::of_response(&head, &body.collect().await.map_err(ApiError::no_response)?.to_bytes()))
    }

    /// Returns the JSON Web Key Set with which the cluster signs service accounts' tokens. Every account may read it.
    pub async fn service_account_keys(&self) -> Result<Bytes, ApiError> {
        let request = http::Request::get("/openid/v1/jwks").header(ACCEPT, "application/jwk-set+json").body(Vec::new());
        self.send(request.map_err(request::Error::BuildRequest), false, "").await.body
    }

    pub async fn create(&self, resource: &Resource, object: &Object) -> Result<Object, ApiError> {
        decode(self.call(resource, create_request(resource, object, false)).await?)
    }

    /// Creates the object as `create` does, but does not decode the response.
    pub async fn create_unread(&self, resource: &Resource, object: &Object) -> Result<(), ApiError> {
        self.call(resource, create_request(resource, object, false)).await.map(drop)
    }

    /// Dry-runs the object's creation. Unknown fields come back as warnings, so that they do not hide any other error.
    pub async fn dry_run(&self, resource: &Resource, object: &Object) -> Reply {
        self.send(create_request(resource, object, true), true, "fieldValidation=Warn&").await
    }

    /// Dry-runs the object's creation, and returns the object as it would be stored, with any changes by webhooks.
    pub async fn dry_run_create(&self, resource: &Resource, object: &Object) -> Result<Object, ApiError> {
        decode(self.call(resource, create_request(resource, object, true)).await?)
    }

    /// Applies a merge patch, if the object still has the resourceVersion of `seen`. A patch never creates an object.
    pub async fn patch(&self, resource: &Resource, seen: ObjectRef<'_>, patch: Value) -> Result<Object, ApiError> {
        let (params, patch) = conditional_patch(seen, patch);
        decode(
            self.call(resource, collection_request(resource, seen.namespace).patch(seen.name, &params, &patch)).await?,
        )
    }

    /// Applies a user's merge patch, however the object has changed since it was read. The patch carries the uid, so it
    /// fails on a new object of the same name.
    pub async fn patch_unconditionally(
        &self,
        manager: &str,
        resource: &Resource,
        seen: ObjectRef<'_>,
        mut patch: Value,
    ) -> Reply {
        patch.set(&["metadata", "uid"], seen.uid);
        let params = PatchParams { field_manager: Some(manager.to_owned()), ..PatchParams::default() };
        self.send(
            collection_request(resource, seen.namespace).patch(seen.name, &params, &Patch::Merge(patch)),
            false,
            "",
        )
        .await
    }

    /// Returns this client's user name, or `None` if the API server does not report it.
    pub async fn user_name(&self) -> Option<String> {
        static REVIEW: Resource =
            Resource::built_in("authentication.k8s.io", "v1", "SelfSubjectReview", "selfsubjectreviews")
                .cluster_scoped();
        let review = self.create(&REVIEW, &Object::new(json!({"metadata": {}}))).await.ok()?;
        review.status()["userInfo"]["username"].as_str().map(str::to_owned)
    }

    /// Dry-runs a merge patch, and returns the object as it would be stored.
    pub async fn dry_run_patch(
        &self,
        resource: &Resource,
        seen: ObjectRef<'_>,
        patch: Value,
    ) -> Result<Object, ApiError> {
        let (params, patch) = conditional_patch(seen, patch);
        decode(
            self.call(
                resource,
                collection_request(resource, seen.namespace).patch(seen.name, &params.dry_run(), &patch),
            )
            .await?,
        )
    }

    pub async fn patch_status(
        &self,
        resource: &Resource,
        seen: ObjectRef<'_>,
        patch: Value,
    ) -> Result<Object, ApiError> {
        let (params, patch) = conditional_patch(seen, patch);
        decode(
            self.call(
                resource,
                collection_request(resource, seen.namespace).patch_subresource("status", seen.name, &params, &patch),
            )
            .await?,
        )
    }

    /// Deletes the object, unless a new object with another uid has replaced it. Returns whether this call deleted it.
    pub async fn delete(
        &self,
        resource: &Resource,
        seen: ObjectRef<'_>,
        grace: Option<Duration>,
    ) -> Result<bool, ApiError> {
        let grace_period_seconds = grace.and_then(|grace| grace.as_secs().try_into().ok());
        let params = DeleteParams { grace_period_seconds, ..DeleteParams::background() }
            .preconditions(Preconditions { uid: Some(seen.uid.to_owned()), resource_version: None });
        match self.send(collection_request(resource, seen.namespace).delete(seen.name, &params), false, "").await.body {
            Err(error) if error.is_not_found() || error.is_conflict() => Ok(false),
            result => result.map(|_| true),
        }
    }

    async fn call(&self, resource: &Resource, request: BuiltRequest) -> Result<Bytes, ApiError> {
        self.send(request, resource.metadata_only, "").await.body
    }

    /// `query` holds parameters that kube has no field for, each followed by `&`.
    async fn send(&self, request: BuiltRequest, is_metadata_only: bool, query: &str) -> Reply {
        let mut warnings = Vec::new();
        let body = async {
            let mut request = request.map_err(ApiError::no_response)?;
            let method = request.method().clone();
            let timeout = self.timeout(&method)?;
            // The API server gets the timeout too, so that it does not carry out a write after berth has given up on
            // it.
            let separator = if request.uri().query().is_some() { '&' } else { '?' };
            let uri = format!("{}{separator}{query}timeout={}ms", request.uri(), timeout.as_millis().max(1));
            *request.uri_mut() = uri.parse().map_err(ApiError::no_response)?;
            let accept = if is_metadata_only { METADATA_ONLY } else { "application/json" };
            request.headers_mut().entry(ACCEPT).or_insert(HeaderValue::from_static(accept));

            let exchange = async {
                let (head, body) = self
                    .kube
                    .send(request.map(Into::into))
                    .await
                    .map_err(|error| ApiError::of_transport(&error))?
                    .into_parts();
                warnings
                    .extend(head.headers.get_all(WARNING).iter().filter_map(|header| warning_text(header.as_bytes())));
                Ok((head, self.receive(body).await?))
            };
            let response = tokio::time::timeout(timeout, exchange).await.unwrap_or_else(|_| Err(ApiError::timed_out()));
            self.calls.count(&method, response.as_ref().map_or(0, |(head, _)| head.status.as_u16()));
            let (head, body) = response?;
            if head.status.is_success() { Ok(body) } else { Err(ApiError::of_response(&head, &body)) }
        }
        .await;
        Reply { body, warnings }
    }

    /// Reads a response's body. Even a small request can have a large response, so only a few large responses are read
    /// at once. The others wait in their sockets.
    async fn receive(&self, mut body: kube::client::Body) -> Result<Bytes, ApiError> {
        let mut bytes = Vec::new();
        let mut permit = None;
        while let Some(frame) = body.frame().await {
            bytes.extend_from_slice(&frame.map_err(ApiError::no_response)?.into_data().unwrap_or_default());
            if bytes.len() > MAX_SMALL_RESPONSE_BYTES && permit.is_none() {
                permit = self.large_response_permits.acquire().await.ok();
            }
        }
        Ok(bytes.into())
    }

    fn timeout(&self, method: &Method) -> Result<Duration, ApiError> {
        match &self.fence {
            Some(fence) if method != Method::GET => match fence.remaining() {
                Some(remaining) => Ok(remaining.min(TIMEOUT)),
                None => Err(ApiError::no_response("this replica is no longer the leader")),
            },
            _ => Ok(TIMEOUT),
        }
    }
}

type BuiltRequest = Result<http::Request<Vec<u8>>, request::Error>;

/// Returns the builder for requests to a collection. kube escapes an object's name, and leaves the namespace to us.
pub(super) fn collection_request(resource: &Resource, namespace: &str) -> Request {
    const RESERVED: &percent_encoding::AsciiSet = &percent_encoding::NON_ALPHANUMERIC.remove(b'-');
    let root = if resource.group.is_empty() { "api" } else { "apis" };
    let scope = match resource.namespaced && !namespace.is_empty() {
        true => format!("/namespaces/{}", percent_encoding::utf8_percent_encode(namespace, RESERVED)),
        false => String::new(),
    };
    Request::new(format!("/{root}/{}{scope}/{}", resource.api_version(), resource.plural))
}

fn create_request(resource: &Resource, object: &Object, dry_run: bool) -> BuiltRequest {
    let body = serde_json::to_vec(object.json()).map_err(request::Error::SerializeBody)?;
    collection_request(resource, object.namespace())
        .create(&PostParams { dry_run, field_manager: Some(FIELD_MANAGER.to_owned()) }, body)
}

fn conditional_patch(seen: ObjectRef, mut patch: Value) -> (PatchParams, Patch<Value>) {
    patch.set(&["metadata", "resourceVersion"], seen.resource_version);
    (PatchParams { field_manager: Some(FIELD_MANAGER.to_owned()), ..PatchParams::default() }, Patch::Merge(patch))
}

fn decode(body: Bytes) -> Result<Object, ApiError> {
    Object::decode(&body).map_err(ApiError::no_response)
}

/// Returns the text of a header of the form `299 - "text"`.
fn warning_text(header: &[u8]) -> Option<String> {
    serde_json::from_slice(header.strip_prefix(b"299 - ")?).ok()
}
