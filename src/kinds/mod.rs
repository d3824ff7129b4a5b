//! The kinds that berth serves, and their settings. Each folder has the kind's types in `api`, its rules in `admit` and
//! its children in `render`.

#[cfg(test)]
pub mod fixture;
mod gated;
pub mod hub;
pub mod instance;
pub mod notebook;
pub mod open_routes;
pub mod pvcviewer;
mod settings;
pub mod submarine;
pub mod viewer;

use std::sync::Arc;

use clap::{ArgMatches, Args, Command, FromArgMatches};

pub use self::gated::GateSettings;
pub use self::settings::Shared;
use crate::framework::dynamic::AnyKind;
use crate::framework::info::KindInfo;
use crate::framework::kind::Kind;

/// A kind that can be enabled, with the functions that add its flags and build it from the parsed command line.
pub struct Registration {
    pub info: &'static KindInfo,
    add_settings: fn(Command) -> Command,
    pub build: fn(&ArgMatches, &Shared) -> anyhow::Result<Arc<dyn AnyKind>>,
}

/// Registers a kind. Its module must have a `Settings` type, and the kind a constructor `new(Settings, &Shared)`.
macro_rules! register {
    ($module:ident::$kind:ident) => {
        Registration {
            info: $module::$kind::INFO,
            add_settings: $module::Settings::augment_args,
            build: |matches, shared| {
                Ok(Arc::new($module::$kind::new($module::Settings::from_arg_matches(matches)?, shared)?))
            },
        }
    };
}

pub static ALL: &[Registration] = &[
    register!(pvcviewer::PvcViewers),
    register!(notebook::Notebooks),
    register!(viewer::Viewers),
    register!(submarine::Submarines),
    register!(instance::Instances),
    register!(hub::Hubs),
    register!(hub::UserServers),
];

/// Adds the shared flags under the command's current help heading, and each kind's flags under a heading of its own.
pub fn add_settings(command: Command) -> Command {
    let add =
        |command: Command, kind: &Registration| (kind.add_settings)(command.next_help_heading(kind.info.resource.kind));
    ALL.iter().fold(Shared::augment_args(command), add)
}
