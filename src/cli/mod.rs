//! The command line: defines the subcommands and dispatches to them.

mod access;
mod check;
mod diagnostic;
mod hubs;
mod logs;
mod open;
mod ping;
mod plan;
mod plugin;
mod power;
mod reference;
mod render;
pub mod settings;
mod status;
mod stop;
mod table;
mod target;
mod upstream;

use std::io::Write;
use std::process::ExitCode;

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, ValueEnum, value_parser};
use serde_json::Value;
use tracing::info;

use self::access::Access;
use self::settings::Setup;
use crate::framework::crd::is_placeholder;
use crate::install::webhooks::{self, Address};
use crate::install::{WEBHOOK_SERVICE, gate, rbac};
use crate::k8s::yaml;
use crate::kinds::{GateSettings, open_routes};
use crate::runtime;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Rbac,
    Webhooks,
    Gate,
}

#[derive(Args)]
struct Manifests {
    #[arg(value_enum)]
    part: Part,
    /// Add the permission that `run --webhook-url` needs to register its own webhook configurations
    #[arg(long)]
    register_webhooks: bool,
}

fn command() -> Command {
    let with_kinds = |name: &'static str, about: &'static str| settings::of_kinds(Command::new(name)).about(about);
    let only_controllers =
        |name: &'static str, about: &'static str| settings::of_controllers(Command::new(name)).about(about);
    let no_placeholders = Arg::new("no-placeholders")
        .long("no-placeholders")
        .action(ArgAction::SetTrue)
        .help("Leave out Tenant, Workspace and SharedVolume, for a cluster that has CrownLabs' own");
    let shell = Arg::new("shell").required(true).value_parser(value_parser!(clap_complete::Shell));
    Command::new("berth")
        .bin_name(plugin::program())
        .version(env!("CARGO_PKG_VERSION"))
        .about("One operator for Kubeflow PVCViewers, Notebooks and Viewers, Apache Submarines and CrownLabs Instances")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommand(settings::of_run())
        .subcommand(settings::of_gate())
        .subcommand(with_options::<check::Options>(with_kinds(
            "check",
            "Judge manifests as admission would, without a cluster",
        )))
        .subcommand(with_options::<render::Options>(with_kinds(
            "render",
            "Print the children that the objects in manifests would get",
        )))
        .subcommand(with_options::<status::Options>(only_controllers(
            "status",
            "Show every workload: ready or why not, its URL, its age and its next stop",
        )))
        .subcommand(with_options::<logs::Options>(only_controllers("logs", "Print the log of a workload's server")))
        .subcommand(with_options::<open::Options>(only_controllers(
            "open",
            "Print a workload's URL, and forward a local port to it if it has no route",
        )))
        .subcommand(with_options::<stop::Options>(only_controllers("stop", "Stop workspaces. Their volumes are kept")))
        .subcommand(with_options::<power::Options>(only_controllers("start", "Start a workspace that is stopped")))
        .subcommand(with_options::<power::KeepOptions>(only_controllers("keep", "Put off a workspace's idle stop")))
        .subcommand(with_options::<hubs::usage::Options>(
            Command::new("usage").about("Show the hours of the servers in Hubs, by user, Hub or size"),
        ))
        .subcommand(with_options::<hubs::homes::Options>(
            Command::new("homes").about("List the homes in Hubs, with their owners and their last use"),
        ))
        .subcommand(with_options::<hubs::import::Options>(
            Command::new("import")
                .about("Print a UserServer for each home that a JupyterHub has left, and change nothing"),
        ))
        .subcommand(with_options::<plan::Options>(with_kinds(
            "plan",
            "Show what berth would change in the cluster, and change nothing",
        )))
        .subcommand(only_controllers("crds", "Print the CRDs").arg(no_placeholders))
        .subcommand(with_options::<Manifests>(with_kinds(
            "manifests",
            "Print berth's RBAC, its webhook configurations, or the gate's account and policies",
        )))
        .subcommand(with_options::<ping::Options>(only_controllers(
            "ping",
            "Wait until the API server gets answers from berth's webhooks",
        )))
        .subcommand(with_options::<reference::Options>(
            Command::new("reference").about("Print the finding codes or the settings, as Markdown"),
        ))
        .subcommand(Command::new("completions").about("Print a shell's completion script").arg(shell))
}

/// Adds the options `A` to a command. They get no heading, so that they come first in its help. The command's summary
/// is restored, because clap would replace it with the doc comment of `A`.
fn with_options<A: Args>(command: Command) -> Command {
    let about = command.get_about().cloned().unwrap_or_default();
    A::augment_args(command.next_help_heading(None)).about(about).long_about(None)
}

/// Runs the `berth` command line with the process's arguments and environment.
pub fn main() -> ExitCode {
    crate::cluster::transport::install_crypto_provider();
    let outcome = settings::parse(command()).and_then(|matches| match matches.subcommand() {
        Some((name, matches)) => dispatch(name, matches),
        None => Ok(ExitCode::from(2)),
    });
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}

fn dispatch(name: &str, matches: &ArgMatches) -> anyhow::Result<ExitCode> {
    let setup = || Setup::of_client(matches);
    match name {
        "run" => return run(matches),
        "gate" => return gate(matches),
        "check" => return check::run(&check::Options::from_arg_matches(matches)?, &setup()?.kinds),
        "render" => return render::run(&render::Options::from_arg_matches(matches)?, &setup()?.kinds),
        "plan" => return block_on(plan::run(&plan::Options::from_arg_matches(matches)?, matches)),
        "logs" => return block_on(logs::run(&logs::Options::from_arg_matches(matches)?, &setup()?.kinds)),
        "open" => return block_on(open::run(&open::Options::from_arg_matches(matches)?, &setup()?.kinds)),
        "stop" => return block_on(stop::run(&stop::Options::from_arg_matches(matches)?, &setup()?.kinds)),
        "usage" => block_on(hubs::usage::run(&hubs::usage::Options::from_arg_matches(matches)?))?,
        "homes" => block_on(hubs::homes::run(&hubs::homes::Options::from_arg_matches(matches)?))?,
        "import" => return block_on(hubs::import::run(&hubs::import::Options::from_arg_matches(matches)?)),
        "start" => return block_on(power::start(&power::Options::from_arg_matches(matches)?, &setup()?.kinds)),
        "keep" => return block_on(power::keep(&power::KeepOptions::from_arg_matches(matches)?, &setup()?.kinds)),
        "status" => block_on(status::run(&status::Options::from_arg_matches(matches)?, &setup()?.kinds))?,
        "ping" => return block_on(ping::run(&ping::Options::from_arg_matches(matches)?, &Setup::from(matches)?.kinds)),
        "crds" => {
            let is_wanted = |crd: &Value| !matches.get_flag("no-placeholders") || !is_placeholder(crd);
            print_documents(setup()?.kinds.reconciled().iter().flat_map(|kind| (kind.info().crds)()).filter(is_wanted));
        }
        "manifests" => {
            let options = Manifests::from_arg_matches(matches)?;
            let Setup { kinds, shared } =
                if matches!(options.part, Part::Gate) { setup()? } else { Setup::from(matches)? };
            let namespace = shared.system_namespace.clone().unwrap_or_else(|| "berth-system".to_owned());
            print_documents(match options.part {
                Part::Rbac => {
                    rbac::manifests(&kinds, shared.gate_url().is_some(), &namespace, options.register_webhooks)
                }
                Part::Gate => {
                    let gated: Vec<_> = shared.gate.gated_kinds(&kinds).iter().map(|kind| kind.info()).collect();
                    gate::manifests(&gated, &namespace)
                }
                Part::Webhooks => {
                    webhooks::configurations(&kinds, &Address::Service { namespace, name: WEBHOOK_SERVICE.to_owned() })
                }
            });
        }
        "reference" => print(&reference::page(&reference::Options::from_arg_matches(matches)?)),
        _ => {
            let mut script = Vec::new();
            if let Some(shell) = matches.get_one::<clap_complete::Shell>("shell") {
                clap_complete::generate(*shell, &mut command(), "berth", &mut script);
            }
            print(&String::from_utf8_lossy(&script));
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn run(matches: &ArgMatches) -> anyhow::Result<ExitCode> {
    let options = runtime::Settings::from_arg_matches(matches)?;
    runtime::logging::start(&options.process.logging);
    let Setup { kinds, shared } = Setup::from(matches)?;
    let process = async {
        open_routes::refuse(&kinds, &shared)?;
        let has_hubs = kinds.reconciled().iter().any(|kind| kind.info().needs_gate);
        anyhow::ensure!(!has_hubs || shared.gate_url().is_some(), "Hubs need the gate. Set --gate-domain");
        let closed_port = shared.gate.settings.gate_test_port;
        let gate = shared.gate_url().map(|url| runtime::GateTest {
            url,
            closed_port,
            period: shared.isolation.gate_test_period,
        });
        runtime::run(options, shared.namespace().to_owned(), kinds, &shared.lifecycle.signals, gate).await
    };
    Ok(serve(settings::of_run(), matches, process))
}

fn gate(matches: &ArgMatches) -> anyhow::Result<ExitCode> {
    let options = runtime::gate::Settings::from_arg_matches(matches)?;
    // The gate builds its kinds from default settings, so their warnings do not apply to it. Logging starts afterwards
    // to keep them out of its log.
    let Setup { kinds, shared } = Setup::from(matches)?;
    runtime::logging::start(&options.process.logging);
    let namespace = options.system_namespace.clone().unwrap_or_else(|| shared.namespace().to_owned());
    let gated = GateSettings::from_arg_matches(matches)?;
    Ok(serve(
        settings::of_gate(),
        matches,
        runtime::gate::run(options, &gated.settings, namespace, gated.gated_kinds(&kinds)),
    ))
}

/// Runs a long-lived server. Its settings and any fatal error are written to its log.
fn serve(command: Command, matches: &ArgMatches, process: impl Future<Output = anyhow::Result<()>>) -> ExitCode {
    info!(version = env!("CARGO_PKG_VERSION"), settings = settings::effective(command, matches), "starting");
    match block_on(process) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            tracing::error!("{error:#}");
            ExitCode::FAILURE
        }
    }
}

fn block_on<T>(work: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    // One thread is enough, because the API server is the bottleneck. `CacheView` also relies on a single thread: the
    // cache cannot change while pure code runs.
    tokio::runtime::Builder::new_current_thread().max_blocking_threads(16).enable_all().build()?.block_on(work)
}

/// Writes to standard output. Returns false if the reader has closed the pipe, as `head` does, which is not an error.
fn write(bytes: &[u8]) -> bool {
    let mut output = std::io::stdout().lock();
    match output.write_all(bytes).and_then(|()| output.flush()) {
        Ok(()) => true,
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => false,
        Err(error) => {
            eprintln!("error: cannot write the output: {error}");
            std::process::exit(2);
        }
    }
}

fn print(text: &str) {
    write(text.as_bytes());
}

/// Prints a message on standard error, so that it stays out of piped output.
fn note(text: &str) {
    let _ = writeln!(std::io::stderr(), "{}", printable(text));
}

/// Replaces control characters with spaces, so that text from the cluster stays on one line and cannot send escape
/// sequences to the terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

fn print_documents(documents: impl IntoIterator<Item = Value>) {
    print(&documents.into_iter().map(|document| format!("---\n{}", yaml::print(&document))).collect::<String>());
}

fn print_json(value: &Value) {
    print(&format!("{value:#}\n"));
}

/// Returns `1 error` or `2 errors`.
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Json,
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_command_line_is_consistent() {
        super::command().debug_assert();
    }
}
