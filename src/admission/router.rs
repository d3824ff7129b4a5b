//! The webhooks' HTTP side: a path for each resource's rules.

use std::sync::Arc;
use std::time::Instant;

use axum::Router;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use tracing::info;

use super::limits::{self, Budget};
use super::{Admission, review};
use crate::model::finding::Finding;
use crate::runtime::metrics::Metrics;

#[derive(Clone)]
struct Endpoint {
    admission: Arc<Admission>,
    metrics: Arc<Metrics>,
    budget: Arc<Budget>,
    /// The place among `Kinds::subjects`.
    subject: usize,
    mutates: bool,
}

pub fn router(admission: Admission, metrics: &Arc<Metrics>) -> Router {
    let (admission, budget) = (Arc::new(admission), Arc::new(Budget::default()));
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
    limits::shed_load(router)
}

impl Endpoint {
    async fn serve(self, request: Request) -> Result<Response, Response> {
        let started = Instant::now();
        let body = self.budget.read(request.into_body()).await.map_err(IntoResponse::into_response)?;
        let review = review::Request::decode(&body.bytes)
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
