//! What the gate reads from the API server, and writes to it.

mod access;
mod bindings;
mod directory;
mod endpoint;
mod follow;
mod key_store;
mod last_request;
mod pods;

use std::time::Duration;

pub use self::access::{Access, Right, Scope};
pub use self::bindings::Bindings;
pub use self::directory::{Directory, GatedWorkspace};
pub use self::endpoint::Endpoint;
pub use self::key_store::KeyStore;
pub use self::last_request::LastRequests;
pub use self::pods::{Pod, Pods};
use super::refusal::Refusal;
use crate::k8s::api_error::ApiError;

/// A user is waiting for the response, so this timeout is shorter than the API client's own.
const DEADLINE: Duration = Duration::from_secs(5);

/// Makes a call to the API server without which the gate must refuse the request. The cause of a failure goes to the
/// log, and not to the caller.
async fn required<T>(what: &str, call: impl Future<Output = Result<T, ApiError>>) -> Result<T, Refusal> {
    let result = tokio::time::timeout(DEADLINE, call).await;
    result.unwrap_or_else(|_| Err(ApiError::timed_out())).map_err(|error| {
        tracing::warn!(%error, "cannot {what}");
        Refusal::ApiServerDown
    })
}
