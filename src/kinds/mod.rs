//! The kinds that berth serves, and their settings. Each folder has the kind's types in `api`, its rules in `admit` and
//! its children in `render`.

#[cfg(test)]
pub mod fixture;
mod gated;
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

/// A kind that can be switched on, with the way from the command line to it.
pub struct Registration {
    pub info: &'static KindInfo,
    add_settings: fn(Command) -> Command,
    pub build: fn(&ArgMatches, &Shared) -> anyhow::Result<Arc<dyn AnyKind>>,
}

/// Registers a kind whose module has `Settings`, from which its `new` builds it.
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
];

/// Adds the shared settings under the command's present heading, and each kind's under its own.
pub fn add_settings(command: Command) -> Command {
    let add =
        |command: Command, kind: &Registration| (kind.add_settings)(command.next_help_heading(kind.info.resource.kind));
    ALL.iter().fold(Shared::augment_args(command), add)
}
