//! Behaviour that all kinds share. Every workspace runs or is stopped, is reached through a route, and has pods that
//! can fail. A kind says which of these features it wants, and this module implements them the same way for each kind.

pub mod diagnosis;
pub mod exposure;
pub mod gated;
pub mod interruption;
pub mod lifecycle;
pub mod naming;
pub mod pod_checks;
pub mod pods;
pub mod readiness;
pub mod restore;
pub mod state;
pub mod superseded;
