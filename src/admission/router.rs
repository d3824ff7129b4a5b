//! The webhooks' HTTP side: paths, and the limits that keep one client from exhausting the process.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Router;
use axum::body::{HttpBody, to_bytes};
use axum::error_handling::HandleErrorLayer;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use tokio::sync::Semaphore;
use tower::ServiceBuilder;
use tower::limit::GlobalConcurrencyLimitLayer;
use tracing::info;

use super::{Admission, review};
use crate::model::finding::Finding;
use crate::runtime::metrics::Metrics;

/// A review holds an object twice, and the API server takes none over 3 MiB.
const LARGEST_BODY: usize = 7 << 20;
/// Of all requests in flight together.
const BODY_BUDGET: usize = 32 << 20;
const BODY_DEADLINE: Duration = Duration::from_secs(10);
/// Above the API server's own default limit on requests in flight.
const MOST_REQUESTS: usize = 1000;
const BUSY: (StatusCode, &str) = (StatusCode::TOO_MANY_REQUESTS, "berth has too many reviews in flight; try again\n");
const TOO_LARGE: (StatusCode, &str) = (StatusCode::PAYLOAD_TOO_LARGE, "a review may have at most 7 MiB\n");

#[derive(Clone)]
struct Endpoint {
    admission: Arc<Admission>,
    metrics: Arc<Metrics>,
    budget: Arc<Semaphore>,
    /// The place among `Kinds::subjects`.
    subject: usize,
    mutates: bool,
}

pub fn router(admission: Admission, metrics: &Arc<Metrics>) -> Router {
    let (admission, budget) = (Arc::new(admission), Arc::new(Semaphore::new(BODY_BUDGET)));
    let mut router = Router::new();
    for (subject, hooks) in admission.kinds.subjects().map(|subject| subject.rules.hooks()).enumerate() {
        for (mutates, (_, path)) in hooks.mutate.map(|hook| (true, hook)).into_iter().chain([(false, hooks.validate)]) {
            let endpoint = Endpoint {
                admission: admission.clone(),
                metrics: metrics.clone(),
                budget: budget.clone(),
                subject,
                mutates,
            };
            router =
                router.route(path, post(move |request| async move { endpoint.serve(request).await.into_response() }));
        }
    }
    let limit = ServiceBuilder::new()
        .layer(HandleErrorLayer::new(|_| async { BUSY }))
        .load_shed()
        .layer(GlobalConcurrencyLimitLayer::new(MOST_REQUESTS));
    router.layer(limit)
}

impl Endpoint {
    async fn serve(self, request: Request) -> Result<Response, Response> {
        let started = Instant::now();
        let size =
            request.body().size_hint().upper().map_or(LARGEST_BODY, |size| usize::try_from(size).unwrap_or(usize::MAX));
        if size > LARGEST_BODY {
            return Err(TOO_LARGE.into_response());
        }
        let _share = self.budget.try_acquire_many(size as u32).map_err(|_| BUSY.into_response())?;
        let body = tokio::time::timeout(BODY_DEADLINE, to_bytes(request.into_body(), LARGEST_BODY)).await;
        let body =
            body.map_err(|_| (StatusCode::REQUEST_TIMEOUT, "the body did not arrive within 10 s\n").into_response())?;
        let review = review::Request::decode(&body.map_err(|_| TOO_LARGE.into_response())?)
            .map_err(|error| (StatusCode::BAD_REQUEST, format!("not an AdmissionReview: {error}\n")).into_response())?;
        let subject =
            self.admission.kinds.subjects().nth(self.subject).ok_or_else(|| StatusCode::NOT_FOUND.into_response())?;
        let resource = subject.rules.hooks().resource;

        let (mutated, findings) = if self.mutates {
            let (mutated, findings) = self.admission.mutate(subject, &review.object, review.old.as_ref()).await;
            (Some(mutated), findings)
        } else {
            (None, self.admission.validate(subject, &review.object, review.old.as_ref()).await)
        };
        if findings.iter().any(Finding::is_error) {
            // Codes and no messages, which quote users' values.
            let codes: Vec<_> =
                findings.iter().filter(|finding| finding.is_error()).take(10).map(|finding| finding.code.id).collect();
            info!(
                kind = resource.kind,
                namespace = review.object.namespace(),
                name = review.object.name(),
                codes = codes.join(","),
                "denied"
            );
        }
        self.metrics.admission_finished(resource, self.mutates, &findings, started.elapsed());
        let response = review.respond(resource, &findings, mutated.as_ref());
        Ok(([(CONTENT_TYPE, "application/json")], serde_json::to_vec(&response).unwrap_or_default()).into_response())
    }
}
