//! Access to the API server: the client, the watches, and a cache that keeps only what the kinds need.

pub mod backoff;
pub mod cache;
pub mod client;
pub mod etcd_restore;
mod fetches;
pub mod kubeconfig;
pub mod list;
pub mod list_watch;
pub mod metrics;
mod proxy;
mod response_reader;
pub mod status_schema;
pub mod streams;
pub mod transport;
pub mod view;
pub mod wake;
pub mod watch;
