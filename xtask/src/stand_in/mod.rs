//! Stand-ins that the cluster tests and the benchmark share. Each serves on loopback until the process ends.

pub mod provider;
pub mod server;
