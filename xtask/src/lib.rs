//! Real Kubernetes on one machine, for berth's tests, demo and benchmark.

pub mod digest;
pub mod http;
pub mod testbed;
pub mod tools;
pub mod workspace;
