//! `/healthz`, `/readyz` and `/metrics`.

use std::sync::Arc;

use axum::Router;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

use super::health::Health;

/// Scrapes run one after another, so that many at once still take only one thread.
pub fn router(health: Health, scraper: impl Fn() -> String + Send + 'static) -> Router {
    let readiness = move || async move {
        match health.pending_checks() {
            pending_checks if pending_checks.is_empty() => (StatusCode::OK, "ok\n".to_owned()),
            pending_checks => (StatusCode::SERVICE_UNAVAILABLE, pending_checks),
        }
    };
    let scraper = Arc::new(tokio::sync::Mutex::new(scraper));
    let scrape = move || async move {
        let scrape_lock = scraper.lock_owned().await;
        // A scrape reads every object, which must not hold up admission.
        let text = tokio::task::spawn_blocking(move || {
            let scraper = &*scrape_lock;
            scraper()
        });
        let text = text.await.map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)?;
        Ok::<_, StatusCode>(([(CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text))
    };
    Router::new()
        .route("/healthz", get(|| async { "ok\n" }))
        .route("/readyz", get(readiness))
        .route("/metrics", get(scrape))
}
