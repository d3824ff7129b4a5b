//! `/healthz`, `/readyz` and `/metrics`.

use std::sync::Arc;

use axum::Router;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

use super::health::Health;
use super::metrics::Metrics;
use crate::cluster::cache::Cache;
use crate::kinds::Kinds;

pub fn router(health: Health, metrics: Arc<Metrics>, cache: Arc<Cache>, kinds: Kinds) -> Router {
    let readiness = move || async move {
        match health.obstacles() {
            obstacles if obstacles.is_empty() => (StatusCode::OK, "ok\n".to_owned()),
            obstacles => (StatusCode::SERVICE_UNAVAILABLE, obstacles),
        }
    };
    let turn = Arc::new(tokio::sync::Mutex::new(()));
    let scrape = move || async move {
        let turn = turn.lock_owned().await;
        // A scrape reads every object, which must not hold up admission.
        let text = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            metrics.scrape(&cache, &kinds)
        });
        let text = text.await.map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)?;
        Ok::<_, StatusCode>(([(CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text))
    };
    Router::new()
        .route("/healthz", get(|| async { "ok\n" }))
        .route("/readyz", get(readiness))
        .route("/metrics", get(scrape))
}
