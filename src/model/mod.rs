//! The vocabulary that the kinds, the engine and admission share. Everything here is pure: no client, no clock and no
//! randomness.

pub mod child;
pub mod codes;
pub mod condition;
pub mod duration;
pub mod finding;
pub mod json;
pub mod mask;
pub mod names;
pub mod object;
pub mod outcome;
pub mod pod;
pub mod quantity;
pub mod record;
pub mod resource;
pub mod route;
pub mod schema;
pub mod selector;
pub mod shape;
pub mod view;
pub mod yaml;
