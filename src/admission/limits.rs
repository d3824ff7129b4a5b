//! Limits on concurrent requests and on body sizes, so that one client cannot exhaust the process. The limits on
//! connections are in `runtime::server`.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::{Body, Bytes, HttpBody};
use axum::error_handling::HandleErrorLayer;
use axum::http::StatusCode;
use http_body_util::BodyExt;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tower::ServiceBuilder;
use tower::limit::GlobalConcurrencyLimitLayer;

/// The review of an update holds both the old and the new object, and the API server accepts objects of up to 3 MiB.
const MAX_BODY_BYTES: usize = 7 << 20;
/// All requests in flight share this many bytes.
const BODY_BUDGET_BYTES: usize = 32 << 20;
/// The part of each body that the budget does not count, so that large reviews cannot crowd out ordinary ones.
const UNCHARGED_BODY_BYTES: usize = 32 << 10;
const BODY_TIMEOUT: Duration = Duration::from_secs(10);
/// The limit on concurrent requests. It is higher than the API server's own default limit.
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

/// The bytes that the bodies of all requests and responses in flight may take together.
pub struct Budget(Arc<Semaphore>);

impl Default for Budget {
    fn default() -> Self {
        Self(Semaphore::new(BODY_BUDGET_BYTES).into())
    }
}

/// A body, which holds its share of the budget until it is dropped.
pub struct ChargedBody {
    pub bytes: Vec<u8>,
    share: OwnedSemaphorePermit,
}

impl AsRef<[u8]> for ChargedBody {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Budget {
    fn take(&self, bytes: usize) -> Result<OwnedSemaphorePermit, Refusal> {
        self.0.clone().try_acquire_many_owned(bytes.try_into().map_err(|_| BUSY)?).map_err(|_| BUSY)
    }

    /// Charges the budget for a response until it has been sent, since its caller may never read it.
    pub fn charge(&self, bytes: Vec<u8>) -> Result<Bytes, Refusal> {
        let share = self.take(bytes.len().saturating_sub(UNCHARGED_BODY_BYTES))?;
        Ok(Bytes::from_owner(ChargedBody { bytes, share }))
    }

    /// Reads a body, and charges the budget for the bytes as they arrive. Charging for `Content-Length` up front would
    /// let a client use up the budget without sending anything.
    pub async fn read(&self, mut body: Body) -> Result<ChargedBody, Refusal> {
        if body.size_hint().lower() > MAX_BODY_BYTES as u64 {
            return Err(TOO_LARGE);
        }
        let receive = async {
            let mut received = ChargedBody { bytes: Vec::new(), share: self.take(0)? };
            while let Some(frame) = body.frame().await {
                let data = frame.map_err(|_| BROKEN)?.into_data().unwrap_or_default();
                let size = received.bytes.len() + data.len();
                if size > MAX_BODY_BYTES {
                    return Err(TOO_LARGE);
                }
                received
                    .share
                    .merge(self.take(size.saturating_sub(UNCHARGED_BODY_BYTES) - received.share.num_permits())?);
                received.bytes.extend_from_slice(&data);
            }
            Ok(received)
        };
        tokio::time::timeout(BODY_TIMEOUT, receive).await.unwrap_or(Err(TOO_SLOW))
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;
    use tower::ServiceExt;

    use super::*;

    #[test]
    fn a_response_counts_against_the_budget_until_it_has_been_sent() {
        let budget = Budget::default();
        let unread = budget.charge(vec![0; BODY_BUDGET_BYTES]).unwrap();
        assert_eq!(budget.charge(vec![0; 1 << 20]).err(), Some(BUSY));
        assert!(budget.charge(vec![0; UNCHARGED_BODY_BYTES]).is_ok());
        drop(unread);
        assert!(budget.charge(vec![0; 1 << 20]).is_ok());
    }

    #[tokio::test]
    async fn large_reviews_share_a_budget_and_never_crowd_out_ordinary_ones() {
        let budget = Budget::default();
        let body = |size| Body::from(vec![0; size]);
        let mut held = Vec::new();
        for _ in 0..8 {
            held.push(budget.read(body(BODY_BUDGET_BYTES / 8 + UNCHARGED_BODY_BYTES)).await.unwrap());
        }
        assert_eq!(budget.read(body(UNCHARGED_BODY_BYTES + 1)).await.err(), Some(BUSY));
        assert!(budget.read(body(UNCHARGED_BODY_BYTES)).await.is_ok());
        held.clear();
        assert!(budget.read(body(MAX_BODY_BYTES)).await.is_ok());
    }

    #[tokio::test]
    async fn a_request_past_the_limit_is_refused_at_once() {
        let never = axum::routing::get(std::future::pending::<()>);
        let router = shed_load(Router::new().route("/a", never.clone()).route("/b", never));
        let call = |path| Box::pin(router.clone().oneshot(http::Request::get(path).body(Body::empty()).unwrap()));
        let mut waiting: Vec<_> = (0..MAX_REQUESTS).map(|_| call("/a")).collect();
        // Without `unconstrained`, tokio's cooperative scheduling could make a call yield before it has taken its slot.
        let poll = |call| tokio::task::unconstrained(call).now_or_never();
        assert!(waiting.iter_mut().all(|call| tokio::task::unconstrained(call).now_or_never().is_none()));
        assert_eq!(poll(call("/b")).unwrap().unwrap().status(), BUSY.0);
        waiting.pop();
        assert!(poll(call("/b")).is_none(), "a place that is free again should be given out");
    }
}
