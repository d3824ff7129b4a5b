//! Talking to the API server, and remembering as little of it as the kinds need.

pub mod backoff;
pub mod cache;
pub mod client;
mod feed;
mod fetches;
pub mod incoming;
pub mod kubeconfig;
pub mod list;
pub mod metrics;
pub mod observer;
mod proxy;
mod rewind;
pub mod status_schema;
pub mod streams;
pub mod transport;
pub mod view;
pub mod wake;
pub mod watch;
