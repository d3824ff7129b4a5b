//! A failed call to the API server, sorted into the cases that berth tells apart.

use kube::core::Status;
use kube::core::response::StatusCause;

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct ApiError {
    pub kind: ErrorKind,
    pub message: String,
    /// The fields that failed validation.
    pub causes: Vec<StatusCause>,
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
        let kind = ErrorKind::of(&status);
        Self { kind, message: status.message, causes: status.details.map(|details| details.causes).unwrap_or_default() }
    }
}

impl ApiError {
    pub fn new(kind: ErrorKind, message: impl ToString) -> Self {
        Self { kind, message: message.to_string(), causes: Vec::new() }
    }

    pub fn of_response(code: http::StatusCode, body: &[u8]) -> Self {
        let status: Status = serde_json::from_slice(body).unwrap_or_else(|_| Status::failure(&code.to_string(), ""));
        Status { code: code.as_u16(), ..status }.into()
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
