//! What all kinds are: something that runs or is stopped, is reached through a route, and has pods that can fail. A
//! kind says which it wants, and the code here does it the same way for each.

pub mod diagnosis;
pub mod exposure;
pub mod gated;
pub mod lifecycle;
pub mod naming;
pub mod pod_checks;
pub mod pods;
pub mod readiness;
pub mod restore;
pub mod state;
pub mod superseded;
