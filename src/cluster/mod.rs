//! Access to the API server: the client, the watches, and a cache that keeps only what the kinds need.

pub mod backoff;
pub mod cache;
pub mod client;
pub mod etcd_restore;
mod fetches;
pub mod kubeconfig;
pub mod list;
mod list_watch;
pub mod metrics;
mod proxy;
pub mod response_reader;
pub mod status_schema;
pub mod streams;
pub mod transport;
pub mod view;
pub mod wake;
pub mod watch;
