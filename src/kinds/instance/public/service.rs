//! The public Services of the whole cluster, whoever created them. They are the only record of which addresses and
//! ports are allocated.

use std::net::IpAddr;

use super::allocation::{Allocation, Taken};
use crate::framework::store::COUNTED;
use crate::framework::view::{Context, Unknown};
use crate::k8s::meta::ObjectMeta;
use crate::k8s::read::{read_types, readable};
use crate::k8s::resource::{Resource, Watch};
use crate::k8s::stored::{Index, Parents, Trim};
use crate::kinds::instance::api::PublicPort;

pub const COMPONENT: (&str, &str) = ("crownlabs.polito.it/component", "pe");
const ANY: &str = "any";

pub static PUBLIC_SERVICE: Resource = Resource::built_in("", "v1", "Service", "services")
    .watching(Watch::Labelled("crownlabs.polito.it/component=pe"))
    .keeping(Trim::whole::<PublicService>());

read_types! {
    pub struct PublicService {
        pub metadata: ObjectMeta,
        pub spec: Spec,
        pub status: Status,
    }

    pub struct Spec {
        #[serde(rename = "type")]
        pub kind: String,
        pub ports: Vec<PublicPort>,
    }

    pub struct Status {
        pub load_balancer: LoadBalancer,
    }

    pub struct LoadBalancer {
        pub ingress: Vec<Ingress>,
    }

    pub struct Ingress {
        pub ip: String,
    }
}

readable!(PublicService, PUBLIC_SERVICE);

/// Returns the addresses in an annotation's value, in the canonical form that the pool uses.
fn addresses(value: &str) -> impl Iterator<Item = String> {
    value.split(',').filter_map(|text| text.trim().parse::<IpAddr>().ok()).map(|address| address.to_string())
}

fn name_tag(name: &str) -> String {
    format!("name {name}")
}

fn tag(key: &str, address: &str, port: i32) -> String {
    format!("{COUNTED}{key} {address} {port}")
}

impl Index for PublicService {
    /// Tags the Service with each address and port that it uses. An index cannot read the settings to learn which
    /// annotation holds the address. So every annotation that holds an address produces tags, which include the
    /// annotation's key.
    fn index(&mut self, _: &Parents) -> Option<Vec<String>> {
        let mut tags = Vec::new();
        let annotations = self.metadata.annotations.0.iter().filter(|_| self.spec.kind == "LoadBalancer");
        let named = annotations.flat_map(|(key, value)| addresses(value).map(move |address| (key, address)));
        for (key, address) in named.take(8) {
            tags.extend(self.spec.ports.iter().map(|port| tag(key, &address, port.port)));
        }
        tags.sort();
        tags.dedup();
        // The cache drops the last tags of an object that has too many, so the two essential tags go first.
        Some([ANY.to_owned(), name_tag(&self.metadata.name)].into_iter().chain(tags).collect())
    }
}

impl PublicService {
    /// Returns the Instance's public Service, if it has one. The lookup uses the index, so a miss costs no call to the
    /// API server.
    pub fn of(instance: &ObjectMeta, name: &str, cx: Context) -> Result<Option<Self>, Unknown> {
        let in_namespace = cx.tagged::<Self>(&instance.namespace, &name_tag(name))?;
        Ok(in_namespace.into_iter().find(|service| service.metadata.is_controlled_by(instance)))
    }

    pub fn allocation(&self, key: &str) -> Allocation {
        let address = self.metadata.annotation(key).and_then(|value| addresses(value).next()).unwrap_or_default();
        Allocation { address, ports: self.spec.ports.clone() }
    }

    /// Whether an older Service has this address and port too, as after a restore into another namespace.
    pub fn is_taken_by_older(&self, key: &str, address: &str, port: i32, cx: Context) -> Result<bool, Unknown> {
        let rank = |service: &Self| (service.metadata.creation_order(), service.metadata.namespace.clone());
        Ok(cx.tagged_partial("", &tag(key, address, port))?.any(|other| rank(&other) < rank(self)))
    }
}

/// Returns the addresses and ports that all Services except `own` use.
pub fn taken(key: &str, own: Option<&PublicService>, cx: Context) -> Result<Taken, Unknown> {
    let mut counts = cx.view.count_by_tag(&PUBLIC_SERVICE, "")?;
    for tag in own.cloned().and_then(|mut own| own.index(&Parents::default())).unwrap_or_default() {
        counts.entry(tag).and_modify(|count| *count -= 1);
    }
    let mut taken = Taken::new();
    let prefix = format!("{COUNTED}{key} ");
    for (tag, _) in counts.iter().filter(|(_, count)| **count > 0) {
        if let Some((address, port)) = tag.strip_prefix(&prefix).and_then(|rest| rest.split_once(' ')) {
            taken.entry(address.to_owned()).or_default().extend(port.parse::<i32>());
        }
    }
    Ok(taken)
}

/// Subscribes the pass to changes of every public Service, since any change may free a port.
pub fn wake_on_any_change(cx: Context) -> Result<(), Unknown> {
    cx.view.tagged_partial(&PUBLIC_SERVICE, "", ANY).map(drop)
}
