//! berth's own CA. Only the CA is stored, and each replica signs its own serving certificate. Any replica may advance a
//! rotation, since each write succeeds only if the Secret has not changed since it was read.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use jiff::Timestamp;
use serde_json::{Value, json};
use tracing::info;

use super::authority::{Pair, Validity};
use super::publish::Publisher;
use super::resolver::Resolver;
use super::{Expiry, Settings};
use crate::cluster::client::Client;
use crate::install::CA_SECRET;
use crate::k8s::json::{Json, drop_nulls};
use crate::k8s::meta::stamp;
use crate::k8s::object::Object;
use crate::k8s::resource::SECRET;
use crate::k8s::types::Secret;

/// An administrator puts this annotation on the Secret to start a rotation immediately. berth then removes it.
const ROTATE: &str = "berth.dev/rotate";
const STEP_STARTED: &str = "berth.dev/rotation-step-started";

/// The content of the CA Secret, which later releases must be able to read. `signer`, `next` and `previous` are all
/// trusted, but only `signer` signs.
#[derive(Clone)]
struct Keyring {
    signer: Pair,
    validity: Validity,
    next: Option<Pair>,
    previous: Option<String>,
    step_started: Timestamp,
    is_rotation_requested: bool,
}

/// The steps of a rotation. berth waits for `--ca-overlap` between steps, so that every API server trusts the
/// certificate of every replica at all times.
#[derive(Debug, PartialEq)]
enum Step {
    /// Creates the next CA, which is trusted but does not sign yet.
    Introduce,
    /// Restarts the overlap, because the new CA was published late and has not been trusted for long enough.
    Prolong,
    /// Makes the next CA the signer. The old CA stays trusted.
    Promote,
    /// Stops trusting the old CA.
    Retire,
}

impl Keyring {
    fn new(signer: Pair, now: Timestamp) -> anyhow::Result<Self> {
        let validity = Validity::of(signer.certificate.as_bytes())?;
        Ok(Self { signer, validity, next: None, previous: None, step_started: now, is_rotation_requested: false })
    }

    fn read(secret: &Object) -> anyhow::Result<Self> {
        let secret: Secret = secret.read();
        let text = |key: &str| secret.text(key);
        let pair =
            |name: &str| Some(Pair { certificate: text(&format!("{name}.crt"))?, key: text(&format!("{name}.key"))? });
        Ok(Self {
            next: pair("next"),
            previous: text("previous.crt"),
            is_rotation_requested: secret.metadata.annotation(ROTATE).is_some(),
            ..Self::new(
                pair("ca").context("it lacks ca.crt or ca.key")?,
                secret.metadata.annotation(STEP_STARTED).and_then(|time| time.parse().ok()).unwrap_or_default(),
            )?
        })
    }

    /// Returns the content as a merge patch.
    fn to_patch(&self) -> Value {
        let encode = |text: Option<&String>| text.map(|text| BASE64_STANDARD.encode(text));
        json!({
            "metadata": {"annotations": {STEP_STARTED: stamp(self.step_started), ROTATE: self.is_rotation_requested.then_some("true")}},
            "data": {
                "ca.crt": encode(Some(&self.signer.certificate)),
                "ca.key": encode(Some(&self.signer.key)),
                "next.crt": encode(self.next.as_ref().map(|next| &next.certificate)),
                "next.key": encode(self.next.as_ref().map(|next| &next.key)),
                "previous.crt": encode(self.previous.as_ref()),
            },
        })
    }

    fn bundle(&self) -> String {
        [Some(&self.signer.certificate), self.next.as_ref().map(|next| &next.certificate), self.previous.as_ref()]
            .into_iter()
            .flatten()
            .map(String::as_str)
            .collect()
    }

    fn due_step(&self, now: Timestamp, overlap: Duration) -> Option<Step> {
        let has_overlapped = now.as_second() - self.step_started.as_second() > overlap.as_secs() as i64;
        match (&self.next, &self.previous) {
            (Some(_), _) => (has_overlapped || self.validity.until <= now).then_some(Step::Promote),
            (None, Some(_)) => has_overlapped.then_some(Step::Retire),
            (None, None) => (self.is_rotation_requested || self.validity.needs_renewal(now)).then_some(Step::Introduce),
        }
    }

    /// Returns the step to take right after the bundle has been written. API servers may not have seen the new CA yet,
    /// so its promotion is postponed, unless the current signer has expired.
    fn due_step_after_publishing(&self, now: Timestamp, overlap: Duration) -> Option<Step> {
        let is_early = |step: &Step| *step == Step::Promote && self.validity.until > now;
        self.due_step(now, overlap).map(|step| if is_early(&step) { Step::Prolong } else { step })
    }

    fn after(self, step: &Step, now: Timestamp, validity: Duration) -> anyhow::Result<Self> {
        Ok(match (step, self.next.clone()) {
            (Step::Introduce, _) => Self {
                next: Some(Pair::new_ca(now, validity)?),
                step_started: now,
                is_rotation_requested: false,
                ..self
            },
            (Step::Prolong, _) => Self { step_started: now, ..self },
            (Step::Promote, Some(next)) => Self {
                previous: Some(self.signer.certificate),
                is_rotation_requested: self.is_rotation_requested,
                ..Self::new(next, now)?
            },
            _ => Self { previous: None, step_started: now, ..self },
        })
    }
}

/// This replica's part in keeping the CA Secret and its own certificate current.
pub struct OwnCa {
    client: Client,
    resolver: Arc<Resolver>,
    expiry: Expiry,
    namespace: String,
    names: Vec<String>,
    validity: Duration,
    overlap: Duration,
    /// The keyring as it was last read, and the validity of the serving certificate that this replica signed with it.
    cached: Option<(Keyring, Validity)>,
}

impl OwnCa {
    pub(super) fn new(
        settings: &Settings,
        namespace: &str,
        client: Client,
        resolver: Arc<Resolver>,
        expiry: Expiry,
    ) -> Self {
        let host = settings
            .webhook_url
            .as_ref()
            .and_then(http::Uri::host)
            .map(|host| host.trim_matches(['[', ']']).to_owned());
        let names = [format!("{}.{namespace}.svc", settings.webhook_service)].into_iter().chain(host).collect();
        Self {
            client,
            resolver,
            expiry,
            namespace: namespace.to_owned(),
            names,
            validity: settings.ca_validity,
            overlap: settings.ca_overlap,
            cached: None,
        }
    }

    pub async fn maintain(&mut self, publisher: &mut Publisher, is_stale: bool) -> anyhow::Result<()> {
        let now = Timestamp::now();
        if !is_stale
            && self.cached.as_ref().is_some_and(|(keyring, leaf)| {
                keyring.due_step(now, self.overlap).is_none() && !leaf.needs_renewal(now)
            })
        {
            return Ok(());
        }
        let display_name = format!("Secret {}/{CA_SECRET}", self.namespace);
        let secret = self.secret(now).await.with_context(|| format!("cannot read or create {display_name}"))?;
        let keyring = Keyring::read(&secret)
            .with_context(|| format!("{display_name} holds no usable CA; delete it, and berth makes one"))?;
        let current =
            self.cached.as_ref().filter(|(cached, leaf)| cached.signer == keyring.signer && !leaf.needs_renewal(now));
        let leaf = match current {
            Some((_, leaf)) => *leaf,
            None => {
                let leaf = keyring
                    .signer
                    .sign_leaf(&self.names, now)
                    .with_context(|| format!("cannot sign with the CA in {display_name}"))?;
                self.resolver.install(leaf.certificate.as_bytes(), leaf.key.as_bytes())?
            }
        };
        self.expiry.set("ca", keyring.validity.until);
        self.cached = Some((keyring.clone(), leaf));
        // Publish the bundle first. A rotation must not advance until the current bundle is published.
        let step = match publisher.publish(Some(keyring.bundle().as_bytes())).await? {
            true => keyring.due_step_after_publishing(now, self.overlap),
            false => keyring.due_step(now, self.overlap),
        };
        if let Some(step) = step {
            let advanced = keyring.after(&step, now, self.validity)?.to_patch();
            self.client
                .patch(&SECRET, secret.reference(), advanced)
                .await
                .with_context(|| format!("cannot update {display_name}"))?;
            info!(?step, "rotating the CA");
        }
        Ok(())
    }

    /// Returns the CA Secret, creating it if it is missing. A deleted Secret is restored from memory, so that the
    /// certificates in use stay trusted.
    async fn secret(&self, now: Timestamp) -> anyhow::Result<Object> {
        if let Some(secret) = self.client.get(&SECRET, &self.namespace, CA_SECRET).await? {
            return Ok(secret);
        }
        let mut secret = match &self.cached {
            Some((keyring, _)) => keyring.to_patch(),
            None => Keyring::new(Pair::new_ca(now, self.validity)?, now)?.to_patch(),
        };
        drop_nulls(&mut secret);
        secret.set(&["metadata", "name"], CA_SECRET);
        secret.set(&["metadata", "namespace"], self.namespace.as_str());
        match self.client.create(&SECRET, &Object::new(secret)).await {
            Err(error) if error.is_conflict() => {
                self.client.get(&SECRET, &self.namespace, CA_SECRET).await?.context("it keeps vanishing")
            }
            result => Ok(result?),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_ca_is_trusted_before_it_signs_and_the_old_one_after() {
        let at = |seconds: i64| Timestamp::from_second(1_800_000_000 + seconds).unwrap();
        let validity = Duration::from_secs(3000);
        let overlap = Duration::from_secs(100);
        let mut keyring = Keyring::new(Pair::new_ca(at(0), validity).unwrap(), at(0)).unwrap();
        let first = keyring.signer.clone();
        for (time, step, first_signs, trusted) in
            [(2000, Step::Introduce, true, 2), (2101, Step::Promote, false, 2), (2202, Step::Retire, false, 1)]
        {
            assert_eq!(keyring.due_step(at(time - 1), overlap), None);
            assert_eq!(keyring.due_step(at(time), overlap).as_ref(), Some(&step));
            let mut stored = keyring.after(&step, at(time), validity).unwrap().to_patch();
            drop_nulls(&mut stored);
            keyring = Keyring::read(&Object::new(stored)).unwrap();
            assert_eq!(keyring.signer == first, first_signs);
            assert_eq!(keyring.bundle().matches("BEGIN CERTIFICATE").count(), trusted);
        }
    }

    #[test]
    fn a_ca_that_is_published_late_still_gets_its_whole_overlap() {
        let at = |seconds: i64| Timestamp::from_second(1_800_000_000 + seconds).unwrap();
        let validity = Duration::from_secs(3000);
        let overlap = Duration::from_secs(100);
        let keyring = Keyring::new(Pair::new_ca(at(0), validity).unwrap(), at(0)).unwrap();
        let introduced = keyring.after(&Step::Introduce, at(2000), validity).unwrap();
        assert_eq!(
            introduced.due_step_after_publishing(at(3000), overlap),
            Some(Step::Promote),
            "the old one has expired"
        );
        assert_eq!(introduced.due_step_after_publishing(at(2500), overlap), Some(Step::Prolong));
        let prolonged = introduced.after(&Step::Prolong, at(2500), validity).unwrap();
        assert_eq!([2600, 2601].map(|time| prolonged.due_step(at(time), overlap)), [None, Some(Step::Promote)]);
    }
}
