//! The commands for running a Hub over a term: `berth import`, `berth usage` and `berth homes`.

pub mod homes;
pub mod import;
mod report;
pub mod usage;

use anyhow::Context;
use serde::de::DeserializeOwned;

use crate::cluster::client::Client;
use crate::k8s::read::Typed;

/// Lists the objects of a namespace, or of all if it is empty.
async fn list<T: Typed + DeserializeOwned>(client: &Client, namespace: &str) -> anyhow::Result<Vec<T>> {
    let mut all = Vec::new();
    let listed = client.scan_as(T::resource(), namespace, |object| all.push(object)).await;
    listed.with_context(|| format!("cannot list {}", T::resource().plural))?;
    Ok(all)
}
