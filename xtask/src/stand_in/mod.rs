//! Stand-ins that the cluster tests and the benchmark share. Each serves on loopback until the process ends.

pub mod pod;
pub mod provider;
pub mod server;
