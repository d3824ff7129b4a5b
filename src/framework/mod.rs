//! The types and traits with which a kind is written.
//!
//! - A *kind* is a custom resource that berth serves, such as Notebook. Each implements [`kind::Kind`].
//! - A *parent* is one object of a kind. Its *children* are the objects that berth creates for it.
//! - A *pass* is one reconciliation of one parent.
//! - A *finding* is a validation error or warning about one field.
//! - A *view* gives read access to the cluster.
//! - A *plan* lists the children and other writes that a kind wants. The engine carries it out.
//!
//! A pass goes through these modules in order: [`parse`] decodes and validates the parent, the kind reads a [`view`]
//! and returns a [`plan`], and after the writes the kind turns their [`outcome`] into a status.
//!
//! Nothing here has a Kubernetes client or uses randomness. Only `task` reads the clock, and only `View::file` reads
//! the disk.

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
