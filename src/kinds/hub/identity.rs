//! Who a user is, and the names that are made from that.
//!
//! Each name is a digest of the user's id, so no spelling of a user's name can make two of them meet. The digests are a
//! stored format: a user whose UserServer was deleted finds their home again by them.

use data_encoding::BASE32_DNSSEC;
use ring::digest::{Context, SHA256};

use super::api::{Home, Owner};
use crate::workspace::gated::OWN_HOST_PREFIX;

/// Returns this many lower-case letters and digits, each of which carries five bits.
pub(super) fn digest(parts: &[&str], length: usize) -> String {
    let mut context = Context::new(&SHA256);
    for part in parts {
        context.update(&(part.len() as u64).to_be_bytes());
        context.update(part.as_bytes());
    }
    BASE32_DNSSEC.encode(context.finish().as_ref())[..length].to_owned()
}

/// Returns the `owner.id` of an account at a provider. An issuer is a URL with no fragment, so it has no `#` itself.
pub fn id(issuer: &str, subject: &str) -> String {
    format!("{issuer}#{subject}")
}

/// Returns the first label of a server's host. A later server of the same name with another home gets another host, so
/// that it inherits nothing that a browser has stored.
pub(super) fn host(namespace: &str, name: &str, home: &Home) -> String {
    format!("{OWN_HOST_PREFIX}{}", digest(&[namespace, name, &home.claim, &home.sub_path], 26))
}

impl Owner {
    pub(crate) fn new(name: &str, id: &str) -> Self {
        Self { name: name.to_owned(), id: id.to_owned() }
    }

    /// Returns a digest of the id, or of the name while there is no id. `attempt` is 0, unless what that gives has
    /// become somebody else's.
    pub(super) fn digest(&self, attempt: usize) -> String {
        let name = if self.id.is_empty() { self.name.as_str() } else { "" };
        digest(&[&self.id, name, &attempt.to_string()], 16)
    }

    /// Returns the name for this user's UserServer. Each replica of the gate gets the same, so only one can create it.
    pub(crate) fn server_name(&self, hub: &str, attempt: usize) -> String {
        format!("{hub}-{}", self.digest(attempt))
    }

    /// Returns the home that this user gets in a Hub: a folder on `shared_claim`, or a claim of their own if that is empty.
    pub(super) fn derived_home(&self, hub: &str, shared_claim: &str, attempt: usize) -> Home {
        match shared_claim {
            "" => Home::new(&format!("{hub}-home-{}", self.digest(attempt)), ""),
            claim => Home::new(claim, &self.digest(attempt)),
        }
    }
}

impl Home {
    pub(crate) fn new(claim: &str, sub_path: &str) -> Self {
        Self { claim: claim.to_owned(), sub_path: sub_path.to_owned() }
    }
}

impl std::fmt::Display for Home {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.sub_path.as_str() {
            "" => write!(formatter, "claim {:?}", self.claim),
            folder => write!(formatter, "folder {folder:?} of claim {:?}", self.claim),
        }
    }
}
