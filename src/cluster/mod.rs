//! Talking to the API server, and remembering as little of it as the kinds need.

pub mod cache;
pub mod client;
mod raw;
pub mod reading;
pub mod status_schema;
mod store;
mod transport;
pub mod wake;
pub mod watch;

pub use store::State;
