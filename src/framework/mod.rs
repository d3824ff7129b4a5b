//! What a kind is written against: the `Kind` trait, findings, plans, reports and the view of the cluster. Nothing here
//! has a client or randomness. Only `observer` and `task` read the clock, and only `View::file` reads the disk.

pub mod cause;
pub mod child;
pub mod codes;
pub mod config;
pub mod crd;
pub mod description;
pub mod dynamic;
pub mod endpoint;
pub mod fair;
#[cfg(test)]
pub mod fake;
pub mod field;
pub mod finding;
pub mod info;
pub mod kind;
pub mod metrics;
pub mod outcome;
pub mod parse;
pub mod plan;
pub mod record;
pub mod schema;
pub mod shape;
pub mod snapshot;
pub mod store;
pub mod task;
pub mod usage;
pub mod view;
