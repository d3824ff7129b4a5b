//! A body that passes through unchanged until its request is revoked.

use std::pin::Pin;
use std::task::{Context, Poll};

use axum::BoxError;
use axum::body::Bytes;
use futures::FutureExt;
use futures::future::BoxFuture;
use hyper::body::{Body, Frame, Incoming, SizeHint};

use crate::gate::refusal::Refusal;

/// At the revocation the body fails. hyper then breaks the connection off, so that nobody takes a partial body for a
/// whole one.
pub struct Revocable {
    body: Incoming,
    /// Completes at the revocation, and is `None` afterwards.
    revoked: Option<BoxFuture<'static, Refusal>>,
}

impl Revocable {
    pub fn new(body: Incoming, revoked: BoxFuture<'static, Refusal>) -> Self {
        Self { body, revoked: Some(revoked) }
    }
}

impl Body for Revocable {
    type Data = Bytes;
    type Error = BoxError;

    fn poll_frame(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<Result<Frame<Bytes>, BoxError>>> {
        if self.revoked.as_mut().is_none_or(|revoked| revoked.poll_unpin(cx).is_ready()) {
            self.revoked = None;
            return Poll::Ready(Some(Err("the request has been revoked".into())));
        }
        Pin::new(&mut self.body).poll_frame(cx).map_err(BoxError::from)
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}
