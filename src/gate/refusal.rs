//! The ways in which the gate says no, with the words for each.

use http::StatusCode;
use tracing::warn;

use crate::k8s::api_error::{ApiError, ErrorKind};

/// The header that names the cause in each of the gate's refusals.
pub const REFUSAL: &str = "berth-refusal";
#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    Malformed(&'static str),
    ForeignOrigin,
    NoCredentials,
    /// Holds the user's name, and the verb for what they may not do.
    NotAllowed(String, &'static str),
    /// The user's groups do not allow an image or a size. Holds which of the two.
    NotOffered(&'static str),
    NotFound,
    TooMany,
    /// The button did not come from a page that the gate made for this user, or that page is too old.
    Expired,
    /// The API server refused a start or a stop. Holds its message.
    Declined(String),
    LoginFailed(String),
    /// The API server did not record a logout.
    LogoutFailed,
    NoProvider,
    ProviderDown,
    ApiServerDown,
    /// The workspace's server took the request, and hung up or did not speak HTTP.
    NoAnswer,
    TimedOut,
}

impl Refusal {
    /// Returns the refusal for a write that has failed. A 500 is shown to the user as it is, since its message may name
    /// an admission webhook that cannot be reached.
    pub fn of_write(error: ApiError) -> Self {
        if matches!(error.kind, ErrorKind::NoResponse | ErrorKind::Unauthorized) {
            warn!(%error, "cannot write a workspace");
            return Self::ApiServerDown;
        }
        Self::Declined(error.message)
    }
    /// Returns the cause as programs see it, in a header, in JSON and in a metric.
    pub fn code(&self) -> &'static str {
        self.heading().0
    }

    /// Returns the code, the status and the title.
    pub fn heading(&self) -> (&'static str, StatusCode, &'static str) {
        match self {
            Self::Malformed(_) => ("malformed", StatusCode::BAD_REQUEST, "This address is not valid"),
            Self::ForeignOrigin => ("foreign-origin", StatusCode::FORBIDDEN, "Another site sent this request"),
            Self::NoCredentials => ("no-credentials", StatusCode::UNAUTHORIZED, "You are not logged in"),
            Self::NotAllowed(..) => ("not-allowed", StatusCode::FORBIDDEN, "You do not have access"),
            Self::NotOffered(_) => ("not-offered", StatusCode::FORBIDDEN, "That choice is not open to you"),
            Self::NotFound => ("not-found", StatusCode::NOT_FOUND, "There is no such workspace"),
            Self::TooMany => ("too-many", StatusCode::TOO_MANY_REQUESTS, "There are too many requests"),
            Self::Expired => ("expired", StatusCode::FORBIDDEN, "That page was out of date"),
            Self::Declined(_) => ("declined", StatusCode::CONFLICT, "The cluster refused"),
            Self::LoginFailed(_) => ("login-failed", StatusCode::FORBIDDEN, "The login did not work"),
            Self::LogoutFailed => ("logout-failed", StatusCode::FAILED_DEPENDENCY, "You are still logged in"),
            Self::NoProvider => ("no-provider", StatusCode::UNAUTHORIZED, "There is no login here"),
            Self::ProviderDown => ("provider-down", StatusCode::FAILED_DEPENDENCY, "The login is not available"),
            Self::ApiServerDown => ("api-server-down", StatusCode::FAILED_DEPENDENCY, "The cluster does not answer"),
            Self::NoAnswer => ("no-answer", StatusCode::BAD_GATEWAY, "The workspace did not answer"),
            Self::TimedOut => ("timed-out", StatusCode::GATEWAY_TIMEOUT, "The request took too long"),
        }
    }

    pub fn message(&self) -> String {
        let text = match self {
            Self::Malformed(why) => why,
            Self::Declined(why) | Self::LoginFailed(why) => why.as_str(),
            Self::NotAllowed(user, action) => {
                return format!(
                    "You are logged in as {user}, who may not {action} this. Check the address, or ask for access."
                );
            }
            Self::NotOffered(what) => return format!("Nothing was started. Go back, and choose another {what}."),
            Self::ForeignOrigin => {
                "A workspace takes requests only from its own pages. Open it in a tab of its own. To see an HTML \
                 report with its images, double-click it in JupyterLab."
            }
            Self::NoCredentials => {
                "Open the workspace in a new tab to log in. A script sends a bearer token with the audience berth."
            }
            Self::NotFound => "It may have been deleted, or the address may be misspelt.",
            Self::TooMany => "Try again in a moment.",
            Self::NoAnswer => "Its server broke the connection off. It may be restarting, so try again in a moment.",
            Self::TimedOut => "It was given up before it had an answer. Try again.",
            Self::Expired => "Nothing was changed. Open the page again, and press the button there.",
            Self::LogoutFailed => {
                "Your logout could not be recorded, since the cluster does not answer. Try again in a moment. \
                 On a shared computer, also close the whole browser before you leave."
            }
            Self::NoProvider => "No OpenID provider is set up, so only a bearer token with the audience berth gets in.",
            Self::ProviderDown => {
                "The login provider does not answer as it should. Your workspaces are not affected. Try again in a \
                 minute."
            }
            Self::ApiServerDown => {
                "Nobody can be let in until it says who may enter. A workspace that runs keeps running. Try again in a \
                 minute."
            }
        };
        text.to_owned()
    }
}
