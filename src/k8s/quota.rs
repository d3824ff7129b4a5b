//! Reads the message with which the API server refuses an object for a ResourceQuota. The message is the only place
//! where the server gives the figures.

use super::quantity::Quantity;

/// A quota that had no room for an object.
pub struct ExceededQuota<'a> {
    pub name: &'a str,
    /// The entries that had no room.
    pub entries: Vec<QuotaEntry<'a>>,
}

/// One entry of a quota, such as `limits.memory`.
#[derive(Clone, Copy)]
pub struct QuotaEntry<'a> {
    pub name: &'a str,
    pub requested: Quantity,
    pub used: Quantity,
    pub limit: Quantity,
}

impl<'a> ExceededQuota<'a> {
    /// Reads a message that ends with `exceeded quota: NAME, requested: a=1,b=2, used: a=1,b=2, limited: a=1,b=2`.
    pub fn parse(message: &'a str) -> Option<Self> {
        let (name, rest) = message.split_once("exceeded quota: ")?.1.split_once(", requested: ")?;
        let (requested, rest) = rest.split_once(", used: ")?;
        let (used, limited) = rest.split_once(", limited: ")?;
        let find = |list, name| amounts(list).find(|(listed, _)| *listed == name).unwrap_or_default().1;
        let entry =
            |(name, requested)| QuotaEntry { name, requested, used: find(used, name), limit: find(limited, name) };
        Some(Self { name, entries: amounts(requested).map(entry).collect() })
    }
}

impl QuotaEntry<'_> {
    /// Whether the object would not fit even if nothing else used the quota.
    pub fn is_too_large(&self) -> bool {
        self.requested > self.limit
    }

    /// Returns what the entry counts, such as `memory` for `limits.memory`.
    pub fn resource(&self) -> &str {
        let prefixes = ["requests.", "limits.", "count/"];
        prefixes.iter().find_map(|prefix| self.name.strip_prefix(prefix)).unwrap_or(self.name)
    }
}

fn amounts(list: &str) -> impl Iterator<Item = (&str, Quantity)> {
    let pairs = list.split(',').filter_map(|pair| pair.split_once('='));
    pairs.filter_map(|(name, amount)| Some((name, Quantity::parse(amount.trim())?)))
}
