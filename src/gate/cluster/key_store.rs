//! Keeps this replica's keyring in step with the gate's Secret, and writes new keys and logouts to that Secret.

use std::sync::Arc;
use std::time::Duration;

use arc_swap::{ArcSwap, Guard};
use jiff::Timestamp;
use serde_json::json;
use tracing::{info, warn};

use super::required;
use crate::cluster::client::Client;
use crate::gate::login::keyring::{Changes, Keyring, Sealed};
use crate::gate::refusal::Refusal;
use crate::gate::{ReadinessReport, Settings};
use crate::k8s::api_error::{ApiError, ErrorKind};
use crate::k8s::object::Object;
use crate::k8s::resource::SECRET;
use crate::k8s::types::Secret;
use crate::workspace::gated::NAME;

/// A logout reaches the other replicas within this time.
const POLL: Duration = Duration::from_secs(2);

pub struct KeyStore {
    client: Client,
    namespace: String,
    rotation: Duration,
    session_time: Duration,
    keyring: ArcSwap<Keyring>,
    /// The `resourceVersion` of the Secret that the keyring was read from. The lock is held during each read and write
    /// of the Secret, so that an older response never replaces a newer one.
    version: tokio::sync::Mutex<String>,
}

impl KeyStore {
    pub fn new(client: Client, namespace: String, settings: &Settings) -> Self {
        Self {
            client,
            namespace,
            rotation: settings.gate_key_rotation,
            session_time: settings.gate_session_time,
            keyring: ArcSwap::default(),
            version: tokio::sync::Mutex::default(),
        }
    }

    pub fn keyring(&self) -> Guard<Arc<Keyring>> {
        self.keyring.load()
    }

    pub fn seal<T: Sealed>(&self, origin: &str, value: &T, ttl: Duration) -> Result<String, Refusal> {
        let now = Timestamp::now();
        self.keyring().seal(origin, value, now + ttl, now).ok_or(Refusal::ApiServerDown)
    }

    pub fn open<T: Sealed>(&self, origin: &str, sealed: &str) -> Option<T> {
        self.keyring().open(origin, sealed, Timestamp::now())
    }

    pub async fn log_out(&self, user: &str, time: Timestamp) -> Result<(), Refusal> {
        required("record a logout", self.sync(Keyring::logout(user, time))).await
    }

    pub async fn run(&self, report: ReadinessReport) {
        let mut told = None;
        loop {
            let outcome = self.sync(Changes::new()).await.map_err(|error| error.message);
            if let Err(error) = &outcome
                && told.as_ref() != Some(error)
            {
                warn!(error, "cannot bring the keys up to date");
            }
            told = outcome.clone().err();
            report(outcome);
            tokio::time::sleep(POLL).await;
        }
    }

    /// Reads the Secret, and writes these changes to it, together with any key rotation or clean-up that is due.
    async fn sync(&self, wanted: Changes) -> Result<(), ApiError> {
        let mut version = self.version.lock().await;
        loop {
            let Some(secret) = self.client.get(&SECRET, &self.namespace, NAME).await? else {
                self.keyring.store(Arc::default());
                version.clear();
                let fix = "The chart creates it, and so does berth manifests gate";
                return Err(ApiError::new(
                    ErrorKind::NotFound,
                    format!("{} has no Secret {NAME}. {fix}", self.namespace),
                ));
            };
            self.adopt(&secret, &mut version);
            let mut changes = self.keyring().due_changes(Timestamp::now(), self.rotation, self.session_time);
            let has_new_key = changes.values().any(Option::is_some);
            changes.extend(wanted.clone());
            if changes.is_empty() {
                return Ok(());
            }
            match self.client.patch(&SECRET, secret.reference(), json!({"data": changes})).await {
                Err(error) if error.is_conflict() => continue,
                result => self.adopt(&result?, &mut version),
            }
            if has_new_key {
                info!("made a new key");
            }
            return Ok(());
        }
    }

    fn adopt(&self, secret: &Object, version: &mut String) {
        let latest = secret.reference().resource_version;
        if version != latest {
            latest.clone_into(version);
            self.keyring.store(Arc::new(Keyring::read(&secret.read::<Secret>().data)));
        }
    }
}
