//! What the replicas share: the keys that seal cookies and tickets, and the times at which users logged out.
//!
//! Each is one entry of a Secret. A key is `key.<time>`, and a logout is `logout.<digest of the name>` with its time as
//! the value. Times are milliseconds since 1970.
//!
//! A logout must hold for as long as a cookie from before it can be opened. So it is removed only after every key that
//! existed at that time, whatever the clocks and the settings are by then. A replica also remembers the logouts and the
//! removed keys that it has seen, and writes them again if the Secret goes back to an older state.

use std::collections::{BTreeMap, BTreeSet};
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

/// With more logouts than this, the key is replaced early, so that they can be removed before the Secret is full.
const MANY_LOGOUTS: usize = 4000;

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
    /// The keys that this replica has seen removed from the Secret. They never count again.
    removed_keys: BTreeSet<Timestamp>,
    /// The changes that put back what an older state of the Secret has undone.
    repairs: Changes,
    /// The digest of the Secret's data.
    source: Digest,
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

fn encode_time(time: Timestamp) -> String {
    STANDARD.encode(time.as_millisecond().to_string())
}

fn digest(data: &BTreeMap<String, String>) -> Digest {
    Digest::of(data.iter().flat_map(|(entry, value)| [entry, value]))
}

/// Spells a sealed value with only the characters that need no escaping in a URL. Some providers do not escape `state`.
pub fn to_url_safe(sealed: &str) -> String {
    URL_SAFE_NO_PAD.encode(STANDARD.decode(sealed).unwrap_or_default())
}

pub fn from_url_safe(text: &str) -> String {
    STANDARD.encode(URL_SAFE_NO_PAD.decode(text).unwrap_or_default())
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
            source: digest(data),
            ..Self::default()
        }
    }

    /// Returns the keyring for the Secret's new `data`, or `None` if the data has not changed.
    pub fn updated(&self, data: &BTreeMap<String, String>) -> Option<Self> {
        if digest(data) == self.source {
            return None;
        }
        let mut next = Self::read(data);
        let removed_now = self.keys.keys().filter(|made| !next.keys.contains_key(made));
        next.removed_keys = self.removed_keys.iter().chain(removed_now).copied().collect();
        for (made, _) in next.keys.extract_if(.., |made, _| next.removed_keys.contains(made)) {
            next.repairs.insert(key_entry(made), None);
        }
        for (entry, time) in &self.logouts {
            if next.has_key_from_before(*time) && next.logouts.get(entry) < Some(time) {
                next.logouts.insert(entry.clone(), *time);
                next.repairs.insert(entry.clone(), Some(encode_time(*time)));
            }
        }
        Some(next)
    }

    fn has_key_from_before(&self, logout: Timestamp) -> bool {
        self.keys.first_key_value().is_some_and(|(made, _)| *made <= logout)
    }

    /// Returns the changes to the Secret that are due: a new key, and the removal of keys and logouts that no live
    /// session needs.
    pub fn due_changes(&self, now: Timestamp, rotation: Duration, session_time: Duration) -> Changes {
        let mut changes = self.repairs.clone();
        let is_older = |time: Timestamp, age: Duration| time.checked_add(age).is_ok_and(|end| end <= now);
        let rotation = if self.logouts.len() > MANY_LOGOUTS { rotation.min(session_time) } else { rotation };
        if self.keys.last_key_value().is_none_or(|(made, _)| is_older(*made, rotation.max(PROPAGATION_TIME))) {
            changes.insert(key_entry(now), Some(STANDARD.encode(Key::generate().master())));
        }
        for (old, successor) in self.keys.keys().zip(self.keys.keys().skip(1)) {
            if is_older(*successor, PROPAGATION_TIME + session_time) {
                changes.insert(key_entry(*old), None);
            }
        }
        for (entry, _) in self.logouts.iter().filter(|(_, time)| !self.has_key_from_before(**time)) {
            changes.insert(entry.clone(), None);
        }
        changes
    }

    pub fn adds_a_key(changes: &Changes) -> bool {
        changes.iter().any(|(entry, value)| entry.starts_with(KEY) && value.is_some())
    }

    /// Returns the changes that end every session of these users. Even on a clock that is behind, a logout is dated
    /// after the user's previous one, and no earlier than the newest key.
    pub fn logouts<'a>(&self, users: impl IntoIterator<Item = &'a str>, now: Timestamp) -> Changes {
        let earliest = self.keys.keys().fold(now, |latest, made| latest.max(*made));
        let logout = |user| {
            let after_previous = self.logged_out(user).and_then(|time| time.checked_add(Duration::from_millis(1)).ok());
            (logout_entry(user), Some(encode_time(after_previous.map_or(earliest, |time| time.max(earliest)))))
        };
        users.into_iter().map(logout).collect()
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

    fn apply(data: &mut BTreeMap<String, String>, changes: Changes) {
        for (name, value) in changes {
            match value {
                Some(value) => data.insert(name, value),
                None => data.remove(&name),
            };
        }
    }

    /// Makes the changes that are due if keys are replaced every two hours, and sessions last for one.
    fn kept(data: &mut BTreeMap<String, String>, now: Timestamp) -> Keyring {
        apply(data, Keyring::read(data).due_changes(now, 2 * HOUR, HOUR));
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
        let (logout, time) = Keyring::default().logouts(["ada"], START).pop_first().unwrap();
        assert_eq!((&*logout, time.as_deref()), ("logout.dnMeyIHX_N02Q0icQCaB", Some("MTkwMDAwMDAwMDAwMA==")));
        let data = [("key.1900000000000".to_owned(), STANDARD.encode([7; 64]))].into();
        assert_eq!(Keyring::read(&data).keys[&START].master(), [7; 64]);
    }

    #[test]
    fn a_logout_is_kept_for_as_long_as_a_key_from_before_it() {
        // The replica that records the logout has a clock that is right, or a day behind.
        for logged_out_at in [START + HOUR, START - 24 * HOUR] {
            let mut data = BTreeMap::from([("other".to_owned(), "MQ==".to_owned())]);
            let changes = kept(&mut data, START).logouts(["ada"], logged_out_at);
            apply(&mut data, changes);
            // A replica whose sessions last only a second must not remove it, since the setting may be raised again.
            let changes = Keyring::read(&data).due_changes(START + 2 * HOUR, 99 * HOUR, Duration::from_secs(1));
            apply(&mut data, changes);
            for hours in 2..6 {
                let ring = kept(&mut data, START + hours * HOUR);
                assert!(ring.logged_out("ada").is_some() || !ring.keys.contains_key(&START), "after {hours} hours");
            }
            assert_eq!(Keyring::read(&data).logged_out("ada"), None);
            assert!(data.contains_key("other"));
        }
    }

    #[test]
    fn a_restored_secret_brings_back_neither_a_session_nor_a_removed_key() {
        let mut data = BTreeMap::new();
        let ring = kept(&mut data, START);
        let backup = data.clone();
        apply(&mut data, ring.logouts(["ada"], START + HOUR));
        let restored = ring.updated(&data).unwrap().updated(&backup).unwrap();
        assert_eq!(restored.logged_out("ada"), Some(START + HOUR));
        assert_eq!(restored.due_changes(START + HOUR, 2 * HOUR, HOUR), ring.logouts(["ada"], START + HOUR));

        let restored = ring.updated(&BTreeMap::new()).unwrap().updated(&backup).unwrap();
        assert!(restored.keys.is_empty());
        assert_eq!(restored.due_changes(START + HOUR, 2 * HOUR, HOUR)[&key_entry(START)], None);
    }
}
