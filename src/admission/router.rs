//! The webhooks' HTTP side: a path for each webhook of each kind.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Instant;

use axum::Router;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use serde_json::Value;
use tracing::info;

use super::limits::{self, Budget};
use super::queue::ReviewQueue;
use super::review::is_exempt;
use super::{Admission, callers, wire};
use crate::cluster::view::CacheView;
use crate::framework::dynamic::AnyKind;
use crate::framework::finding::{Finding, shorten};
use crate::k8s::mask;

/// One webhook of one kind.
#[derive(Clone)]
struct Endpoint {
    admission: Arc<Admission>,
    budget: Arc<Budget>,
    queue: Arc<ReviewQueue>,
    kind: Arc<dyn AnyKind>,
    mutates: bool,
}

pub fn router(admission: Admission) -> Router {
    let admission = Arc::new(admission);
    let budget = Arc::<Budget>::default();
    let queue = Arc::<ReviewQueue>::default();
    let mut router = Router::new();
    for kind in admission.kinds.admitted() {
        admission.metrics.init_kind(kind.info().resource);
        for (mutates, webhook) in [(true, kind.info().mutating_webhook), (false, Some(kind.info().validating_webhook))]
        {
            let Some(webhook) = webhook else { continue };
            let endpoint = Endpoint {
                admission: admission.clone(),
                budget: budget.clone(),
                queue: queue.clone(),
                kind: kind.clone(),
                mutates,
            };
            router = router
                .route(webhook.path, post(move |request| async move { endpoint.serve(request).await.into_response() }));
        }
    }
    limits::shed_load(router)
}

impl Endpoint {
    fn refusal_of_caller(&self, request: &Request) -> Option<String> {
        let caller = request.extensions().get::<SocketAddr>()?.ip();
        let trusted = &self.admission.settings.webhook_trusted_namespaces;
        callers::refusal(caller, trusted, &CacheView::partial(&self.admission.cache))
    }

    async fn serve(self, request: Request) -> Result<Response, Response> {
        let started = Instant::now();
        if let Some(why) = self.refusal_of_caller(&request) {
            return Err((StatusCode::FORBIDDEN, why).into_response());
        }
        let body = self.budget.read(request.into_body()).await.map_err(IntoResponse::into_response)?;
        let malformed = |error: String| {
            (StatusCode::BAD_REQUEST, format!("not an AdmissionReview: {}\n", shorten(&error, 300))).into_response()
        };
        let envelope = wire::Envelope::new(&body.bytes).map_err(malformed)?;
        let namespace = envelope.namespace.as_deref().unwrap_or_default();
        let timeout = self.admission.queue_timeout();
        let permit = self.queue.acquire(namespace, body.bytes.len(), mask::weight(&body.bytes), timeout).await;
        let mut review = envelope.open().map_err(malformed)?;
        drop(body);
        let kind = &*self.kind;
        let resource = self.kind.info().resource;
        if permit.is_none() {
            let is_exempt = is_exempt(kind, &review.object, review.old.as_ref());
            self.admission.metrics.review_throttled(resource);
            return Ok(self.json(&if is_exempt {
                review.respond(resource, &[], None)
            } else {
                review.too_many_requests()
            }));
        }

        let (mutated, findings) = if self.mutates {
            let (mutated, findings) = self.admission.mutate(kind, &review.object, review.old.as_ref()).await;
            (Some(mutated), findings)
        } else {
            let (object, old) = review.take_objects();
            (None, self.admission.validate(kind, object, old).await)
        };
        if findings.iter().any(Finding::is_error) {
            // Messages are left out, since they quote users' values.
            let codes: Vec<_> =
                findings.iter().filter(|finding| finding.is_error()).take(10).map(|finding| finding.code.id).collect();
            info!(
                kind = resource.kind,
                namespace = shorten(review.object.namespace(), wire::MAX_NAME_BYTES),
                name = shorten(review.object.name(), wire::MAX_NAME_BYTES),
                codes = codes.join(","),
                "denied"
            );
        }
        self.admission.metrics.review_finished(resource, self.mutates, &findings, started.elapsed());
        Ok(self.json(&review.respond(resource, &findings, mutated.as_ref())))
    }

    fn json(&self, review: &Value) -> Response {
        let body = self.budget.charge(serde_json::to_vec(review).unwrap_or_default());
        body.map(|body| ([(CONTENT_TYPE, "application/json")], body)).into_response()
    }
}
