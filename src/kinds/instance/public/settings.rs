//! The addresses that Instances' ports are published on, and what the load balancer needs to be told.

use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;

use ipnet::{IpAddrRange, IpNet, Ipv4AddrRange, Ipv6AddrRange};

use crate::k8s::names::{is_label_value, is_qualified};

const MAX_ADDRESSES: usize = 65_536;

type Pairs = BTreeMap<String, String>;

#[derive(Clone, Debug, clap::Args)]
#[group(id = "public-exposure")]
pub struct Settings {
    /// Turns public exposure on. The addresses to give out, with commas: single ones, ranges such as A-B, and CIDRs
    #[arg(long = "instance-public-pool", value_name = "ADDRESSES", value_parser = pool)]
    pool: Option<BTreeSet<String>>,
    /// Annotations for each public Service, such as the one that lets them share an address
    #[arg(long = "instance-public-annotations", value_name = "KEY=VALUE,...", value_parser = pairs)]
    pub annotations: Option<Pairs>,
    /// Labels for each public Service
    #[arg(long = "instance-public-labels", value_name = "KEY=VALUE,...", value_parser = labels)]
    pub labels: Option<Pairs>,
    /// The annotation that tells the load balancer a Service's address
    #[arg(long = "instance-public-address-key", default_value = "metallb.universe.tf/loadBalancerIPs", value_name = "KEY", value_parser = key)]
    pub address_key: String,
}

impl Settings {
    /// Returns the pool's addresses, sorted as strings, or `None` if public exposure is off.
    pub fn pool(&self) -> Option<&BTreeSet<String>> {
        self.pool.as_ref().filter(|pool| !pool.is_empty())
    }
}

fn entries(text: &str) -> impl Iterator<Item = &str> {
    text.split(',').map(str::trim).filter(|entry| !entry.is_empty())
}

fn pool(text: &str) -> Result<BTreeSet<String>, String> {
    let mut pool = BTreeSet::new();
    for entry in entries(text) {
        let addresses = range(entry).ok_or_else(|| format!("{entry:?} is no address, rising range or CIDR"))?;
        pool.extend(addresses.take(MAX_ADDRESSES + 1).map(|address| address.to_string()));
        if pool.len() > MAX_ADDRESSES {
            return Err(format!("a pool has at most {MAX_ADDRESSES} addresses"));
        }
    }
    Ok(pool)
}

/// Parses one address, a range or a CIDR. A CIDR includes its network and broadcast addresses.
fn range(entry: &str) -> Option<IpAddrRange> {
    let (first, last) = entry.split_once('-').unwrap_or((entry, entry));
    let ends = match entry.parse::<IpNet>() {
        Ok(network) => (network.network(), network.broadcast()),
        Err(_) => (first.trim().parse().ok()?, last.trim().parse().ok()?),
    };
    match ends {
        (IpAddr::V4(first), IpAddr::V4(last)) if first <= last => Some(Ipv4AddrRange::new(first, last).into()),
        (IpAddr::V6(first), IpAddr::V6(last)) if first <= last => Some(Ipv6AddrRange::new(first, last).into()),
        _ => None,
    }
}

fn key(text: &str) -> Result<String, String> {
    if is_qualified(text) {
        Ok(text.to_owned())
    } else {
        Err(format!("{text:?} cannot be the key of a label or an annotation"))
    }
}

fn pairs(text: &str) -> Result<Pairs, String> {
    let pair = |entry: &str| {
        let (name, value) = entry.split_once('=').ok_or_else(|| format!("expected KEY=VALUE, not {entry:?}"))?;
        Ok((key(name.trim())?, value.trim().to_owned()))
    };
    entries(text).map(pair).collect()
}

fn labels(text: &str) -> Result<Pairs, String> {
    let labels = pairs(text)?;
    match labels.values().find(|value| !is_label_value(value)) {
        Some(value) => Err(format!("{value:?} cannot be the value of a label")),
        None => Ok(labels),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pool_is_read_as_people_type_it() {
        let read = |text| pool(text).map(|pool| Vec::from_iter(pool).join(" ")).unwrap_or_else(|why| why);
        assert_eq!(read(" 10.0.0.9 - 10.0.0.10, 10.0.1.1/31,10.0.0.9,"), "10.0.0.10 10.0.0.9 10.0.1.0 10.0.1.1");
        assert_eq!(read("FD00:0::1"), "fd00::1");
        assert_eq!(read("fd00::/64"), "a pool has at most 65536 addresses");
        for bad in ["10.0.0.2-10.0.0.1", "10.0.0.1-fd00::1", "10.0.0.1-9", "lb.example.org"] {
            assert_eq!(read(bad), format!("{bad:?} is no address, rising range or CIDR"));
        }
    }
}
