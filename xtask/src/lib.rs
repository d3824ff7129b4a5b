//! Real Kubernetes on one machine, for berth's tests, demo and benchmark.

pub mod bench;
pub mod browser;
pub mod certificates;
pub mod chart;
pub mod demo;
pub mod digest;
pub mod dist;
pub mod e2e;
pub mod generate;
pub mod http;
pub mod image;
mod jupyterhub;
pub mod licences;
pub mod node;
pub mod stand_in;
pub mod testbed;
pub mod tools;
pub mod workspace;
pub mod yaml;
