//! What the gate reads from the API server, and writes to it.

mod access;
mod bindings;
mod changes;
mod directory;
mod endpoint;
mod follow;
mod key_store;
mod last_request;
mod pods;
mod software;
mod workspace;

use std::time::Duration;

use tokio::time::{Instant, sleep_until, timeout_at};

pub use self::access::{Access, Right, Scope};
pub use self::bindings::{Bindings, Bound};
pub use self::changes::Changes;
pub use self::directory::Directory;
pub use self::endpoint::Endpoint;
pub use self::follow::follow;
pub use self::key_store::KeyStore;
pub use self::last_request::LastRequests;
pub use self::pods::{Pod, Pods, Presence};
pub use self::software::Software;
pub use self::workspace::{GatedWorkspace, Interruption};
use crate::cluster::backoff::Backoff;
use crate::k8s::api_error::ApiError;

/// A user is waiting for the response, so this timeout is shorter than the API client's own.
const DEADLINE: Duration = Duration::from_secs(5);

const RETRY: Backoff = Backoff { first: Duration::from_millis(50), longest: Duration::from_secs(1) };

/// Makes a call to the API server, and repeats it after a transient error for as long as `DEADLINE` allows.
async fn with_retries<T, F: Future<Output = Result<T, ApiError>>>(call: impl Fn() -> F) -> Result<T, ApiError> {
    let deadline = Instant::now() + DEADLINE;
    let mut failures = 0;
    loop {
        let error = match timeout_at(deadline, call()).await.map_err(|_| ApiError::timed_out())? {
            Err(error) if error.is_transient() && !error.is_not_found() => error,
            result => return result,
        };
        failures += 1;
        let retry_at = Instant::now() + RETRY.delay(failures).max(error.retry_after);
        if retry_at >= deadline {
            return Err(error);
        }
        sleep_until(retry_at).await;
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;
    use crate::k8s::api_error::ErrorKind;

    #[tokio::test(start_paused = true)]
    async fn a_transient_error_is_retried_when_the_api_server_allows_and_within_the_deadline() {
        // Each row has the first call's error with its `Retry-After`, and the second at which the second call comes.
        for (kind, retry_after, expected) in [
            (ErrorKind::ServerError, 0, Some(0)),
            (ErrorKind::TooManyRequests, 2, Some(2)),
            (ErrorKind::TooManyRequests, 6, None),
            (ErrorKind::Forbidden, 0, None),
        ] {
            let error = ApiError { retry_after: Duration::from_secs(retry_after), ..ApiError::new(kind, "") };
            let first = RefCell::new(Some(error));
            let started = Instant::now();
            let result = with_retries(|| async { first.take().map_or(Ok(started.elapsed().as_secs()), Err) }).await;
            assert_eq!(result.ok(), expected, "{kind:?}");
        }
    }
}
