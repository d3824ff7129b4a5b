//! Defines and parses the settings. Each setting is both a flag and a `BERTH_*` environment variable. A misspelt one
//! stops start-up.

use std::any::TypeId;
use std::ffi::OsString;

use anyhow::bail;
use clap::builder::PossibleValuesParser;
use clap::error::{ContextKind, ContextValue};
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

use super::{plugin, upstream};
use crate::framework::dynamic::Kinds;
use crate::framework::finding::nearest;
use crate::kinds::{self, GateSettings, Shared};
use crate::runtime;

/// The one name in `--controllers` for the kinds that need the gate.
pub const HUBS: &str = "hub";
const POD_NAMESPACE: &str = "/var/run/secrets/kubernetes.io/serviceaccount/namespace";

/// The kinds that the command line asks for, with the settings that they share.
pub struct Setup {
    pub kinds: Kinds,
    pub shared: Shared,
}

impl Setup {
    /// Builds the selected kinds. If the command has no flags for the kinds' settings, their defaults are used.
    ///
    /// Hubs and UserServers are among them if the gate is on, or `--controllers` names `hub`.
    pub fn from(matches: &ArgMatches) -> anyhow::Result<Self> {
        Self::build(matches, false)
    }

    /// Reads the settings for a command that only reads objects or acts on them, such as `berth status`. Such a command
    /// is not told whether the gate is on, so it includes Hubs unless `--controllers` leaves them out.
    pub fn of_client(matches: &ArgMatches) -> anyhow::Result<Self> {
        Self::build(matches, matches.value_source("controllers") == Some(ValueSource::DefaultValue))
    }

    fn build(matches: &ArgMatches, has_hubs: bool) -> anyhow::Result<Self> {
        let chosen: Vec<&String> = matches.get_many("controllers").into_iter().flatten().collect();
        let is_chosen = |name: &str| chosen.iter().any(|chosen| *chosen == name);
        let has_hubs = has_hubs || is_chosen(HUBS) || matches.try_contains_id("gate_domain").is_ok_and(|is_set| is_set);
        let defaults = all_kinds(Command::new("defaults")).try_get_matches_from(["defaults"])?;
        let matches = if matches.try_contains_id("routing").is_ok_and(|is_set| is_set) { matches } else { &defaults };
        let mut shared = Shared::from_arg_matches(matches)?;
        shared.system_namespace =
            shared.system_namespace.or_else(|| Some(std::fs::read_to_string(POD_NAMESPACE).ok()?.trim().to_owned()));
        let registrations =
            kinds::ALL.iter().filter(|kind| if kind.info.needs_gate { has_hubs } else { is_chosen(kind.info.name) });
        Ok(Self {
            kinds: Kinds::new(registrations.map(|kind| (kind.build)(matches, &shared)).collect::<anyhow::Result<_>>()?),
            shared,
        })
    }
}

pub fn variable(flag: &str) -> String {
    format!("BERTH_{}", flag.to_uppercase().replace('-', "_"))
}

fn controllers() -> Arg {
    let names: Vec<_> = kinds::ALL.iter().filter(|kind| !kind.info.needs_gate).map(|kind| kind.info.name).collect();
    Arg::new("controllers")
        .long("controllers")
        .help("The kinds to serve. One whose CRD is absent waits for it. The gate adds hub, which is Hubs and UserServers")
        .value_name("KINDS")
        .action(ArgAction::Set)
        .value_delimiter(',')
        .default_value(names.join(","))
        .value_parser(PossibleValuesParser::new(names.into_iter().chain([HUBS])))
        .hide_possible_values(true)
}

fn all_kinds(command: Command) -> Command {
    kinds::add_settings(command.next_help_heading("All kinds").arg(controllers()))
}

/// Gives each argument that the command has so far a `BERTH_*` variable, and lets a boolean be written as `--flag` or
/// `--flag=false`.
fn as_settings(command: Command) -> Command {
    command.args_override_self(true).long_about(None).mut_args(|arg| {
        let name = variable(arg.get_long().unwrap_or_default());
        let arg = match arg.get_value_parser().type_id() == TypeId::of::<bool>() {
            true => arg
                .num_args(0..=1)
                .require_equals(true)
                .default_missing_value("true")
                .value_name("BOOL")
                .hide_possible_values(true),
            false => arg,
        };
        arg.env(name).hide_env(true)
    })
}

pub fn of_controllers(command: Command) -> Command {
    as_settings(command.arg(controllers()))
}

pub fn of_kinds(command: Command) -> Command {
    as_settings(all_kinds(command))
}

pub fn of_run() -> Command {
    of_kinds(runtime::Settings::augment_args(Command::new("run").next_help_heading("Process")))
        .mut_args(|arg| if arg.get_id() == "system_namespace" { arg.short('n') } else { arg })
        .about("Serve the webhooks and run the reconcilers, in the cluster or from a kubeconfig")
        .after_help("Each setting is also a variable: --viewer-max is BERTH_VIEWER_MAX.")
}

pub fn of_gate() -> Command {
    let command = runtime::gate::Settings::augment_args(Command::new("gate").next_help_heading("Process"));
    of_controllers(GateSettings::augment_args(command.next_help_heading("Gate")))
        .about("Serve the login and the pages, and carry each allowed request to its workspace")
        .after_help("Each setting is also a variable: --gate-domain is BERTH_GATE_DOMAIN.")
}

/// Parses the process's arguments and variables. On a usage error or `--help`, prints and exits.
pub fn parse(command: Command) -> anyhow::Result<ArgMatches> {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    plugin::put_command_first(&mut arguments);
    let name = arguments.get(1).and_then(|name| name.to_str()).unwrap_or_default();
    if let Some(subcommand) = command.find_subcommand(name) {
        refuse_unknown_variables()?;
        arguments = upstream::translate(arguments, subcommand, |name| std::env::var_os(name))?;
    }
    command.try_get_matches_from(&arguments).or_else(|error| {
        // clap names the flag even when the value came from its variable.
        if let Some(ContextValue::String(shown)) = error.get(ContextKind::InvalidArg) {
            let flag = shown.split([' ', '[', '=']).next().unwrap_or_default();
            let name = variable(flag.trim_start_matches('-'));
            if std::env::var_os(&name).is_some()
                && !arguments.iter().any(|argument| argument.to_string_lossy().starts_with(flag))
            {
                let text = error.to_string();
                bail!("{name}: {}", text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default());
            }
        }
        error.exit()
    })
}

fn refuse_unknown_variables() -> anyhow::Result<()> {
    let commands = [of_run(), of_gate()];
    let known: Vec<_> =
        commands.iter().flat_map(Command::get_arguments).filter_map(Arg::get_long).map(variable).collect();
    for (name, value) in std::env::vars_os() {
        let name = name.to_string_lossy();
        let value = value.to_string_lossy();
        if name.starts_with("BERTH_") && !known.iter().any(|known| *known == name) && !is_service_link(&name, &value) {
            let hint = nearest(&name, known.iter().map(String::as_str))
                .map_or("`berth reference settings` lists them".to_owned(), |meant| format!("Did you mean {meant}?"));
            bail!("{name} is not one of berth's settings. {hint}");
        }
    }
    Ok(())
}

/// Recognises the variables that Kubernetes gives a pod for each Service whose name starts with `berth`.
fn is_service_link(name: &str, value: &str) -> bool {
    let is_numbered_port = name.split("_PORT_").skip(1).any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    name.ends_with("_SERVICE_HOST")
        || name.contains("_SERVICE_PORT")
        || is_numbered_port
        || (name.ends_with("_PORT") && value.contains("://"))
}

/// Returns every setting that has a value, as flags.
pub fn effective(command: Command, matches: &ArgMatches) -> String {
    let flags = command.get_arguments().filter_map(|arg| {
        let values: Vec<_> = matches.get_raw(arg.get_id().as_str())?.map(|value| value.to_string_lossy()).collect();
        Some(format!("--{}={}", arg.get_long()?, values.join(",")))
    });
    flags.collect::<Vec<_>>().join(" ")
}
