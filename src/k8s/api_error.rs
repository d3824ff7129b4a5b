//! A failed call to the API server, sorted into the cases that berth tells apart.

use std::time::Duration;

use http::header::RETRY_AFTER;
use http::response::Parts;
use kube::core::Status;
use kube::core::response::StatusCause;

/// A longer `Retry-After` is cut to this, so that one wrong header cannot stop a watch for good.
const MAX_RETRY_AFTER_SECONDS: u32 = 60;

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct ApiError {
    pub kind: ErrorKind,
    pub message: String,
    /// The fields that failed validation.
    pub causes: Vec<StatusCause>,
    /// How long the API server has asked its caller to wait. It is zero if the server has not asked.
    pub retry_after: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ErrorKind {
    /// The connection failed or timed out, or the response could not be read.
    NoResponse,
    BadRequest,
    Unauthorized,
    Forbidden,
    OverQuota,
    /// The object does not exist.
    NotFound,
    /// The API server does not serve the resource at all, or not in this version.
    NotServed,
    Conflict,
    /// The `resourceVersion` of a watch or a list is too old.
    Expired,
    /// Kubernetes' own validation or an admission policy refused the object.
    Invalid,
    /// An admission webhook refused the object as invalid.
    DeniedByWebhook,
    TooManyRequests,
    Timeout,
    ServerError,
    Other,
}

impl ErrorKind {
    /// The API server marks a full quota and a webhook's denial only in its message, so this function reads that.
    fn of(status: &Status) -> Self {
        let names_an_object = status.details.as_ref().is_some_and(|details| !details.name.is_empty());
        match status.code {
            400 => Self::BadRequest,
            401 => Self::Unauthorized,
            403 if status.message.contains("exceeded quota") => Self::OverQuota,
            403 => Self::Forbidden,
            404 if names_an_object => Self::NotFound,
            404 => Self::NotServed,
            408 | 504 => Self::Timeout,
            409 => Self::Conflict,
            410 => Self::Expired,
            422 if status.message.contains("admission webhook") => Self::DeniedByWebhook,
            422 => Self::Invalid,
            429 => Self::TooManyRequests,
            500.. => Self::ServerError,
            _ => Self::Other,
        }
    }
}

impl From<Status> for ApiError {
    fn from(status: Status) -> Self {
        let error = Self::new(ErrorKind::of(&status), status.message);
        let Some(details) = status.details else { return error };
        Self { causes: details.causes, ..error }.with_retry_after(details.retry_after_seconds)
    }
}

impl ApiError {
    pub fn new(kind: ErrorKind, message: impl ToString) -> Self {
        Self { kind, message: message.to_string(), causes: Vec::new(), retry_after: Duration::ZERO }
    }

    fn with_retry_after(self, seconds: u32) -> Self {
        let asked = Duration::from_secs(seconds.min(MAX_RETRY_AFTER_SECONDS).into());
        Self { retry_after: self.retry_after.max(asked), ..self }
    }

    pub fn of_response(head: &Parts, body: &[u8]) -> Self {
        let status = serde_json::from_slice(body).unwrap_or_else(|_| Status::failure(&head.status.to_string(), ""));
        let seconds = head.headers.get(RETRY_AFTER).and_then(|seconds| seconds.to_str().ok()?.parse().ok());
        Self::from(Status { code: head.status.as_u16(), ..status }).with_retry_after(seconds.unwrap_or_default())
    }

    pub fn no_response(message: impl ToString) -> Self {
        Self::new(ErrorKind::NoResponse, message)
    }

    pub fn timed_out() -> Self {
        Self::no_response("the API server did not answer in time")
    }

    /// Describes a failed connection with all its causes, since the HTTP client's own text is only "client error".
    pub fn of_transport(error: &dyn std::error::Error) -> Self {
        let mut message = error.to_string();
        for cause in std::iter::successors(error.source(), |error| error.source()).map(ToString::to_string) {
            if !message.contains(&cause) {
                message = format!("{message}: {cause}");
            }
        }
        Self::no_response(message)
    }

    pub fn is_not_found(&self) -> bool {
        matches!(self.kind, ErrorKind::NotFound | ErrorKind::NotServed)
    }

    pub fn is_conflict(&self) -> bool {
        self.kind == ErrorKind::Conflict
    }

    /// Whether the object itself was refused, so that trying again soon is pointless.
    pub fn is_invalid(&self) -> bool {
        matches!(self.kind, ErrorKind::Invalid | ErrorKind::DeniedByWebhook)
    }

    /// Whether the API server may have stored the write in spite of the error.
    pub fn may_have_succeeded(&self) -> bool {
        matches!(self.kind, ErrorKind::NoResponse | ErrorKind::Timeout | ErrorKind::ServerError)
    }

    /// Whether the error says nothing about the request itself, so that a retry may well succeed.
    pub fn is_transient(&self) -> bool {
        self.may_have_succeeded()
            || self.is_not_found()
            || matches!(self.kind, ErrorKind::Unauthorized | ErrorKind::Conflict | ErrorKind::TooManyRequests)
    }
}
