//! Keeps this replica's keyring in step with the gate's Secret, and writes new keys and logouts to that Secret.
//!
//! One task makes all the calls. So an older response never replaces a newer one, and all the logouts that arrive during
//! one call go into the next write together.

use std::sync::Arc;
use std::time::{Duration, Instant};

use arc_swap::{ArcSwap, Guard};
use jiff::Timestamp;
use parking_lot::Mutex;
use serde_json::json;
use tokio::sync::{Notify, oneshot};
use tokio::time::timeout;
use tracing::{info, warn};

use super::with_retries;
use crate::cluster::client::Client;
use crate::gate::login::keyring::{Keyring, Sealed};
use crate::gate::refusal::Refusal;
use crate::gate::{ReadinessReport, Settings};
use crate::k8s::api_error::{ApiError, ErrorKind};
use crate::k8s::object::Object;
use crate::k8s::resource::SECRET;
use crate::k8s::types::Secret;
use crate::workspace::gated::NAME;

/// A logout reaches the other replicas within this time.
const POLL: Duration = Duration::from_secs(2);
/// A replica that has not read the Secret for this long may have missed a logout, and refuses all sessions.
const MAX_AGE: Duration = Duration::from_secs(20);
/// How long a login waits for the latest logouts before it goes on with those that are known.
const REFRESH_TIMEOUT: Duration = Duration::from_secs(1);

/// A request that waits for the next read or write of the Secret.
struct Waiter {
    user_to_log_out: Option<String>,
    has_succeeded: oneshot::Sender<bool>,
}

pub struct KeyStore {
    client: Client,
    namespace: String,
    rotation: Duration,
    session_time: Duration,
    keyring: ArcSwap<Keyring>,
    last_read: Mutex<Option<Instant>>,
    waiters: Mutex<Vec<Waiter>>,
    has_waiters: Notify,
}

impl KeyStore {
    pub fn new(client: Client, namespace: String, settings: &Settings) -> Self {
        Self {
            client,
            namespace,
            rotation: settings.gate_key_rotation,
            session_time: settings.gate_session_time,
            keyring: ArcSwap::default(),
            last_read: Mutex::default(),
            waiters: Mutex::default(),
            has_waiters: Notify::new(),
        }
    }

    /// Fails if the keyring is too old to be trusted.
    pub fn keyring(&self) -> Result<Guard<Arc<Keyring>>, Refusal> {
        match *self.last_read.lock() {
            Some(time) if time.elapsed() < MAX_AGE => Ok(self.keyring.load()),
            _ => Err(Refusal::ApiServerDown),
        }
    }

    pub fn seal<T: Sealed>(&self, origin: &str, value: &T, ttl: Duration) -> Result<String, Refusal> {
        let now = Timestamp::now();
        let until = now.checked_add(ttl).unwrap_or(Timestamp::MAX);
        self.keyring()?.seal(origin, value, until, now).ok_or(Refusal::ApiServerDown)
    }

    pub fn open<T: Sealed>(&self, origin: &str, sealed: &str) -> Option<T> {
        self.keyring().ok()?.open(origin, sealed, Timestamp::now())
    }

    /// Ends all of the user's sessions. Returns once the Secret says so.
    pub async fn log_out(&self, user: &str) -> Result<(), Refusal> {
        if self.next_sync(Some(user)).await == Ok(true) { Ok(()) } else { Err(Refusal::ApiServerDown) }
    }

    /// Reads the Secret now, unless the API server is slow.
    pub async fn refresh(&self) {
        let _ = timeout(REFRESH_TIMEOUT, self.next_sync(None)).await;
    }

    fn next_sync(&self, user_to_log_out: Option<&str>) -> oneshot::Receiver<bool> {
        let (has_succeeded, receiver) = oneshot::channel();
        self.waiters.lock().push(Waiter { user_to_log_out: user_to_log_out.map(str::to_owned), has_succeeded });
        self.has_waiters.notify_one();
        receiver
    }

    pub async fn run(&self, report: ReadinessReport) {
        let mut logged_error = None;
        loop {
            let waiters = std::mem::take(&mut *self.waiters.lock());
            let users: Vec<_> = waiters.iter().filter_map(|waiter| waiter.user_to_log_out.as_deref()).collect();
            let outcome = with_retries(|| self.sync(&users)).await.map_err(|error| error.message);
            for waiter in waiters {
                let _ = waiter.has_succeeded.send(outcome.is_ok());
            }
            if let Err(error) = &outcome
                && logged_error.as_ref() != Some(error)
            {
                warn!(error, "cannot bring the keys up to date");
            }
            logged_error = outcome.clone().err();
            report(outcome);
            let _ = timeout(POLL, self.has_waiters.notified()).await;
        }
    }

    /// Reads the Secret, and writes these users' logouts to it, together with any other change that is due.
    async fn sync(&self, users: &[&str]) -> Result<(), ApiError> {
        let started = Instant::now();
        let Some(secret) = self.client.get(&SECRET, &self.namespace, NAME).await? else {
            self.adopt(&Object::default());
            let fix = "The chart creates it, and so does berth manifests gate";
            return Err(ApiError::new(ErrorKind::NotFound, format!("{} has no Secret {NAME}. {fix}", self.namespace)));
        };
        self.adopt(&secret);
        *self.last_read.lock() = Some(started);

        let now = Timestamp::now();
        let keyring = self.keyring.load_full();
        let mut changes = keyring.due_changes(now, self.rotation, self.session_time);
        let has_new_key = Keyring::adds_a_key(&changes);
        changes.extend(keyring.logouts(users.iter().copied(), now));
        if changes.is_empty() {
            return Ok(());
        }
        self.adopt(&self.client.patch(&SECRET, secret.reference(), json!({"data": changes})).await?);
        if has_new_key {
            info!("made a new key");
        }
        Ok(())
    }

    fn adopt(&self, secret: &Object) {
        let data = secret.read::<Secret>().data;
        if let Some(keyring) = self.keyring.load().updated(&data) {
            self.keyring.store(Arc::new(keyring));
        }
    }
}
