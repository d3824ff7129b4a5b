//! Work that the leader does beside a kind's reconciler, so that neither waits for the other.

mod prober;
mod repeater;

use std::sync::Arc;

use crate::cluster::cache::Cache;
use crate::cluster::client::Client;
use crate::kinds::{About, Companion};

/// Runs until it is dropped.
pub async fn run(companion: Companion, about: &'static About, client: Client, cache: Arc<Cache>) {
    cache.settled(about.resources().collect()).await;
    match companion {
        Companion::EventRepeater => repeater::run(about, &client, &cache).await,
        Companion::ActivityProber(probing) => prober::run(about, &probing, &cache).await,
    }
}
