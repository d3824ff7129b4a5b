//! What a release has stored and offered, held against the current build. `recorded/` has what each release really
//! wrote and printed, and `recorder` makes it from `scenario/`.

mod announced;
mod authority;
mod chart;
mod exports;
mod interface;
mod metrics;
mod sessions;
mod settings;
mod workloads;

mod compact;
mod gate;
mod installation;
mod recorder;
mod recording;
mod restore;
mod upgrade;
