//! What the replicas share: the keys that seal cookies and tickets, and the times at which users logged out.
//!
//! Each is one entry of a Secret. A key is `key.<time>`, and a logout is `logout.<digest of the name>` with its time as
//! the value. Times are milliseconds since 1970.

use std::collections::BTreeMap;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use cookie::{Cookie, CookieJar, Key};
use jiff::Timestamp;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::session::SessionCache;
use crate::gate::limits::Digest;

const KEY: &str = "key.";
const LOGOUT: &str = "logout.";
/// A new key is not used for sealing until it is this old, by when every replica has read it.
const PROPAGATION_TIME: Duration = Duration::from_secs(10);

/// The `data` of a merge patch of the Secret.
pub type Changes = BTreeMap<String, Option<String>>;

/// A value that the gate encrypts and signs before it hands it to a browser. The browser can neither read nor change
/// it.
pub trait Sealed: Serialize + DeserializeOwned {
    /// A value that is sealed for one purpose does not open for another.
    const PURPOSE: &str;
}

#[derive(Default)]
pub struct Keyring {
    keys: BTreeMap<Timestamp, Key>,
    logouts: BTreeMap<String, Timestamp>,
    /// The sessions that these keys have opened. A changed Secret gives a new keyring, and so an empty cache.
    pub(super) sessions: SessionCache,
}

fn instant(milliseconds: &str) -> Option<Timestamp> {
    Timestamp::from_millisecond(milliseconds.parse().ok()?).ok()
}

fn logout_entry(user: &str) -> String {
    format!("{LOGOUT}{}", URL_SAFE_NO_PAD.encode(&Digest::of([user]).0[..15]))
}

fn key_entry(made: Timestamp) -> String {
    format!("{KEY}{}", made.as_millisecond())
}

impl Keyring {
    /// Reads a Secret's `data`. An entry that is not the gate's is left alone.
    pub fn read(data: &BTreeMap<String, String>) -> Self {
        let entries = || data.iter().filter_map(|(name, value)| Some((name, STANDARD.decode(value).ok()?)));
        let key = |(name, bytes): (&String, Vec<u8>)| {
            Some((instant(name.strip_prefix(KEY)?)?, Key::try_from(bytes.as_slice()).ok()?))
        };
        let logout = |(name, bytes): (&String, Vec<u8>)| {
            Some((name.clone(), instant(str::from_utf8(&bytes).ok()?).filter(|_| name.starts_with(LOGOUT))?))
        };
        Self {
            keys: entries().filter_map(key).collect(),
            logouts: entries().filter_map(logout).collect(),
            sessions: SessionCache::default(),
        }
    }

    /// Returns the changes to the Secret that are due: a new key, and the removal of keys and logouts that no live
    /// session needs.
    pub fn due_changes(&self, now: Timestamp, rotation: Duration, session_time: Duration) -> Changes {
        let mut changes = Changes::new();
        if self.keys.last_key_value().is_none_or(|(made, _)| *made + rotation.max(PROPAGATION_TIME) <= now) {
            changes.insert(key_entry(now), Some(STANDARD.encode(Key::generate().master())));
        }
        let is_over = |time: Timestamp| time + PROPAGATION_TIME + session_time < now;
        let successions = self.keys.keys().zip(self.keys.keys().skip(1));
        changes.extend(successions.filter(|(_, next)| is_over(**next)).map(|(old, _)| (key_entry(*old), None)));
        changes.extend(self.logouts.iter().filter(|(_, time)| is_over(**time)).map(|(name, _)| (name.clone(), None)));
        changes
    }

    /// Returns the change that ends every session of the user's that began no later than `time`.
    pub fn logout(user: &str, time: Timestamp) -> Changes {
        [(logout_entry(user), Some(STANDARD.encode(time.as_millisecond().to_string())))].into()
    }

    pub fn logged_out(&self, user: &str) -> Option<Timestamp> {
        self.logouts.get(&logout_entry(user)).copied()
    }

    /// Seals the value so that it opens only for this origin, and only before `until`. Returns `None` if the keyring
    /// has no key.
    pub fn seal<T: Sealed>(&self, origin: &str, value: &T, until: Timestamp, now: Timestamp) -> Option<String> {
        let (_, key) = self.keys.range(..=now - PROPAGATION_TIME).next_back().or(self.keys.first_key_value())?;
        let name = format!("{} {origin}", T::PURPOSE);
        let mut jar = CookieJar::new();
        jar.private_mut(key).add((name.clone(), serde_json::to_string(&(until.as_millisecond(), value)).ok()?));
        jar.get(&name).map(|cookie| cookie.value().to_owned())
    }

    pub fn open<T: Sealed>(&self, origin: &str, sealed: &str, now: Timestamp) -> Option<T> {
        let (value, until) = self.decrypt(origin, sealed)?;
        (now < until).then_some(value)
    }

    /// Returns a sealed value with the time at which it expires, which may have passed.
    pub fn decrypt<T: Sealed>(&self, origin: &str, sealed: &str) -> Option<(T, Timestamp)> {
        let cookie = Cookie::new(format!("{} {origin}", T::PURPOSE), sealed.to_owned());
        let jar = CookieJar::new();
        let opened = self.keys.values().rev().find_map(|key| jar.private(key).decrypt(cookie.clone()))?;
        let (until, value): (i64, T) = serde_json::from_str(opened.value()).ok()?;
        Some((value, Timestamp::from_millisecond(until).ok()?))
    }
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;

    const HOUR: Duration = Duration::from_secs(3600);
    const START: Timestamp = Timestamp::constant(1_900_000_000, 0);

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Note<const IS_OTHER: bool = false>(u8);

    impl<const IS_OTHER: bool> Sealed for Note<IS_OTHER> {
        const PURPOSE: &str = if IS_OTHER { "other" } else { "note" };
    }

    /// Applies the upkeep for keys that change every two hours, and sessions of one.
    fn kept(data: &mut BTreeMap<String, String>, now: Timestamp) -> Keyring {
        for (name, value) in Keyring::read(data).due_changes(now, 2 * HOUR, HOUR) {
            match value {
                Some(value) => data.insert(name, value),
                None => data.remove(&name),
            };
        }
        Keyring::read(data)
    }

    #[test]
    fn what_is_sealed_opens_for_one_origin_one_purpose_and_a_while() {
        let ring = kept(&mut BTreeMap::new(), START);
        let sealed = ring.seal("a", &Note::<false>(7), START + HOUR, START).unwrap();
        assert_eq!(ring.open("a", &sealed, START), Some(Note::<false>(7)));
        assert_eq!(ring.open::<Note>("b", &sealed, START), None);
        assert_eq!(ring.open::<Note<true>>("a", &sealed, START), None);
        assert_eq!(ring.open::<Note>("a", &sealed, START + HOUR), None);
        assert_eq!(kept(&mut BTreeMap::new(), START).open::<Note>("a", &sealed, START), None);
    }

    #[test]
    fn a_rotation_ends_no_session_even_on_a_replica_that_has_not_seen_it() {
        let mut data = BTreeMap::new();
        let rotated = START + 2 * HOUR;
        let before = kept(&mut data, START);
        let after = kept(&mut data, rotated);
        let seal = |now| after.seal("a", &Note::<false>(7), now + HOUR, now).unwrap();
        assert!(before.open::<Note>("a", &seal(rotated), rotated).is_some());
        assert!(before.open::<Note>("a", &seal(rotated + PROPAGATION_TIME), rotated + PROPAGATION_TIME).is_none());

        let last = rotated + PROPAGATION_TIME - Duration::from_millis(1);
        let end = last + HOUR - Duration::from_millis(1);
        assert!(kept(&mut data, end).open::<Note>("a", &seal(last), end).is_some());
        assert_eq!(kept(&mut data, end + PROPAGATION_TIME).keys.len(), 1);
    }

    #[test]
    fn the_secrets_entries_keep_their_format() {
        let (logout, time) = Keyring::logout("ada", START).pop_first().unwrap();
        assert_eq!((&*logout, time.as_deref()), ("logout.dnMeyIHX_N02Q0icQCaB", Some("MTkwMDAwMDAwMDAwMA==")));
        let data = [("key.1900000000000".to_owned(), STANDARD.encode([7; 64]))].into();
        assert_eq!(Keyring::read(&data).keys[&START].master(), [7; 64]);
    }

    #[test]
    fn a_logout_is_kept_while_a_session_from_before_it_could_last() {
        let entries = Keyring::logout("ada", START).into_iter().map(|(name, value)| (name, value.unwrap()));
        let mut data: BTreeMap<_, _> = entries.chain([("other".to_owned(), "MQ==".to_owned())]).collect();
        assert_eq!(kept(&mut data, START + HOUR).logged_out("ada"), Some(START));
        assert_eq!(kept(&mut data, START + HOUR).logged_out("bo"), None);
        assert_eq!(kept(&mut data, START + 2 * HOUR).logged_out("ada"), None);
        assert!(data.contains_key("other"));
    }
}
