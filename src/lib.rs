//! berth is one process that admits and reconciles Kubeflow PVCViewers, Notebooks and Viewers, Apache Submarines and
//! CrownLabs Instances, and its own Hubs and UserServers.
//!
//! The library exports the [API types](api) and the program's [entry point](main), and nothing else.

mod admission;
mod cli;
mod cluster;
mod engine;
mod framework;
mod gate;
mod install;
mod k8s;
mod kinds;
mod offline;
mod pki;
mod runtime;
mod workspace;

pub use cli::main;

/// The custom resources, for use with a `kube` client. Pod specs and quantities are JSON, so that fields newer than
/// these types are kept.
pub mod api {
    pub use crate::k8s::condition::Condition;
    pub use crate::k8s::details::{Details, Shortage};
    pub use crate::kinds::hub::api::*;
    pub use crate::kinds::instance::api::*;
    pub use crate::kinds::notebook::api::*;
    pub use crate::kinds::pvcviewer::api::*;
    pub use crate::kinds::submarine::api::*;
    pub use crate::kinds::viewer::api::*;
}

/// Returns a property test's configuration, which gives the same cases on every run unless `PROPTEST_RNG_SEED` or
/// `PROPTEST_CASES` is set.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    let asked = Config::default();
    Config {
        cases: if std::env::var_os("PROPTEST_CASES").is_some() { asked.cases } else { cases },
        rng_seed: if asked.rng_seed == RngSeed::Random { RngSeed::Fixed(1) } else { asked.rng_seed },
        failure_persistence: None,
        ..asked
    }
}
