//! What keeps one client from exhausting the process. `runtime::server` has the limits on connections.

use std::time::Duration;

use axum::Router;
use axum::body::{Body, HttpBody};
use axum::error_handling::HandleErrorLayer;
use axum::http::StatusCode;
use http_body_util::BodyExt;
use tokio::sync::{Semaphore, SemaphorePermit};
use tower::ServiceBuilder;
use tower::limit::GlobalConcurrencyLimitLayer;

/// A review holds an object twice, and the API server takes none over 3 MiB.
const LARGEST_BODY: usize = 7 << 20;
/// All requests in flight share this many bytes.
const BODY_BUDGET: usize = 32 << 20;
/// The part of each body that the budget does not count, so that large reviews cannot crowd out ordinary ones.
const ORDINARY_BODY: usize = 32 << 10;
const BODY_DEADLINE: Duration = Duration::from_secs(10);
/// This is above the API server's own default limit on requests in flight.
const MAX_REQUESTS: usize = 1000;

type Refusal = (StatusCode, &'static str);
const BUSY: Refusal = (StatusCode::TOO_MANY_REQUESTS, "berth has too many reviews in flight; try again\n");
const TOO_LARGE: Refusal = (StatusCode::PAYLOAD_TOO_LARGE, "a review may have at most 7 MiB\n");
const TOO_SLOW: Refusal = (StatusCode::REQUEST_TIMEOUT, "the body did not arrive within 10 s\n");
const BROKEN: Refusal = (StatusCode::BAD_REQUEST, "the body broke off\n");

pub fn shed_load(router: Router) -> Router {
    let limit = ServiceBuilder::new()
        .layer(HandleErrorLayer::new(|_| async { BUSY }))
        .load_shed()
        .layer(GlobalConcurrencyLimitLayer::new(MAX_REQUESTS));
    router.layer(limit)
}

/// The bytes that the bodies of all requests in flight may take together.
pub struct Budget(Semaphore);

impl Default for Budget {
    fn default() -> Self {
        Self(Semaphore::new(BODY_BUDGET))
    }
}

/// A body, which holds its share of the budget until it is dropped.
pub struct Received<'a> {
    pub bytes: Vec<u8>,
    share: SemaphorePermit<'a>,
}

impl Budget {
    /// Charges for bytes as they arrive, since a length that is only announced costs its sender nothing.
    pub async fn read(&self, mut body: Body) -> Result<Received<'_>, Refusal> {
        if body.size_hint().lower() > LARGEST_BODY as u64 {
            return Err(TOO_LARGE);
        }
        let take = |bytes: usize| self.0.try_acquire_many(bytes as u32).map_err(|_| BUSY);
        let receive = async {
            let mut received = Received { bytes: Vec::new(), share: take(0)? };
            while let Some(frame) = body.frame().await {
                let data = frame.map_err(|_| BROKEN)?.into_data().unwrap_or_default();
                let size = received.bytes.len() + data.len();
                if size > LARGEST_BODY {
                    return Err(TOO_LARGE);
                }
                received.share.merge(take(size.saturating_sub(ORDINARY_BODY) - received.share.num_permits())?);
                received.bytes.extend_from_slice(&data);
            }
            Ok(received)
        };
        tokio::time::timeout(BODY_DEADLINE, receive).await.unwrap_or(Err(TOO_SLOW))
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;
    use tower::ServiceExt;

    use super::*;

    #[tokio::test]
    async fn large_reviews_share_a_budget_and_never_crowd_out_ordinary_ones() {
        let (budget, body) = (Budget::default(), |size| Body::from(vec![0; size]));
        let mut held = Vec::new();
        for _ in 0..8 {
            held.push(budget.read(body(BODY_BUDGET / 8 + ORDINARY_BODY)).await.unwrap());
        }
        assert_eq!(budget.read(body(ORDINARY_BODY + 1)).await.err(), Some(BUSY));
        assert!(budget.read(body(ORDINARY_BODY)).await.is_ok());
        held.clear();
        assert!(budget.read(body(LARGEST_BODY)).await.is_ok());
    }

    #[tokio::test]
    async fn a_request_past_the_limit_is_refused_at_once() {
        let never = axum::routing::get(std::future::pending::<()>);
        let router = shed_load(Router::new().route("/a", never.clone()).route("/b", never));
        let call = |path| Box::pin(router.clone().oneshot(http::Request::get(path).body(Body::empty()).unwrap()));
        let mut waiting: Vec<_> = (0..MAX_REQUESTS).map(|_| call("/a")).collect();
        // It is unconstrained, since tokio's budget would make a call wait before it has its place.
        let poll = |call| tokio::task::unconstrained(call).now_or_never();
        assert!(waiting.iter_mut().all(|call| tokio::task::unconstrained(call).now_or_never().is_none()));
        assert_eq!(poll(call("/b")).unwrap().unwrap().status(), BUSY.0);
        waiting.pop();
        assert!(poll(call("/b")).is_none(), "a place that is free again should be given out");
    }
}
