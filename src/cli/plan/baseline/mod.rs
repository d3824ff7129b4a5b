//! The settings that a plan starts from: those of the installed berth, or of the chart's values.

mod installed;
mod values;

use std::any::TypeId;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, anyhow};
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command};
use serde::Serialize;
use serde_json::Value;

use crate::cli::settings::{self, Setup};
use crate::cli::upstream;
use crate::cluster::client::Client;
use crate::k8s::read::read_types;

#[derive(clap::Args)]
#[group(id = "baseline")]
pub struct Options {
    /// Start from the chart's values in this file, and not from the installed settings. A later file wins
    #[arg(short = 'f', long, value_name = "FILE")]
    values: Vec<PathBuf>,
    /// Start from berth's defaults, and not from the installed settings
    #[arg(long, conflicts_with = "values")]
    defaults: bool,
}

read_types! {
    /// How berth's container is started.
    pub struct Launch {
        pub command: Vec<String>,
        pub args: Vec<String>,
        pub env: Vec<Variable>,
        pub env_from: Vec<Value>,
    }

    pub struct Variable {
        pub name: String,
        pub value: String,
        pub value_from: Value,
    }
}

/// Where the settings came from. The fields are those of `settings` in the JSON output.
#[derive(Default, Serialize)]
pub struct Provenance {
    pub source: String,
    /// The flags that the user gave, on the command line or by their variables.
    pub overridden: Vec<String>,
    /// Settings of the source whose values this command cannot read, such as those from `valueFrom`.
    #[serde(skip)]
    pub unchecked: Vec<String>,
    /// How the source starts the gate, if it has one.
    #[serde(skip)]
    pub gate: Option<Launch>,
}

/// Builds the kinds from the baseline settings, overridden by the user's own flags and variables.
pub async fn setup(options: &Options, given: &ArgMatches, client: &Client) -> anyhow::Result<(Setup, Provenance)> {
    let mut provenance = Provenance { source: "berth's defaults".to_owned(), ..Provenance::default() };
    let mut launch = Launch::default();
    let mut namespace = None;
    if !options.defaults {
        match installed::find(client, given.get_one("system_namespace")).await {
            Ok(Some(found)) => {
                provenance.source = format!("the installed Deployment {}/berth", found.namespace);
                launch = found.launch;
                namespace = Some(found.namespace);
                provenance.gate = found.gate;
            }
            Ok(None) => provenance.source += ", since no installed berth was found",
            Err(error) => provenance.unchecked.push(format!("the installed settings: {error}")),
        }
    }
    if !options.values.is_empty() {
        let names: Vec<_> = options.values.iter().map(|path| path.display().to_string()).collect();
        provenance.source = format!("the values in {}", names.join(" and "));
        let values = values::read(&options.values)?;
        launch = values::of(&values)?;
        provenance.gate = values::of_the_gate(&values);
    }
    let unusable = format!("the settings from {} cannot be used", provenance.source);
    let matches = merge(&launch, namespace, given, &mut provenance).context(unusable)?;
    Ok((Setup::from(&matches)?, provenance))
}

fn merge(
    launch: &Launch,
    namespace: Option<String>,
    given: &ArgMatches,
    provenance: &mut Provenance,
) -> anyhow::Result<ArgMatches> {
    let variables = launch.variables(&mut provenance.unchecked);
    let theirs = launch.flags(&variables)?;
    let command = without_variables(settings::of_kinds(Command::new("plan")));
    let mut flags = vec!["plan".into()];
    flags.extend(namespace.map(|namespace| format!("--system-namespace={namespace}").into()));
    for arg in command.get_arguments() {
        let flag = arg.get_long().unwrap_or_default();
        let installed = explicit_value(&theirs, arg).or_else(|| Some(variables.get(&settings::variable(flag))?.into()));
        let value = match (explicit_value(given, arg), installed) {
            (Some(value), _) => {
                provenance.overridden.push(format!("--{flag}"));
                value
            }
            (None, Some(_)) if arg.get_value_parser().type_id() == TypeId::of::<PathBuf>() => {
                provenance.unchecked.push(format!("--{flag}, which names a file in berth's pod. Give it with a copy"));
                continue;
            }
            (None, Some(value)) => value,
            (None, None) => continue,
        };
        flags.push([format!("--{flag}").into(), value].join("=".as_ref()));
    }
    parse(command, flags)
}

impl Launch {
    /// Returns a setting's value from its `--flag=value` argument or else from its `BERTH_*` variable. The form `--flag
    /// value` is not recognised, and the chart does not use it.
    pub fn setting(&self, flag: &str) -> Option<&str> {
        let start = format!("--{flag}=");
        let variable = self.env.iter().find(|variable| variable.name == settings::variable(flag));
        self.args.iter().rev().find_map(|arg| arg.strip_prefix(&start)).or(variable.map(|variable| &*variable.value))
    }

    /// Returns the variables that have literal values. Settings that come from `envFrom` or `valueFrom` are added to
    /// `unchecked`.
    fn variables(&self, unchecked: &mut Vec<String>) -> BTreeMap<String, String> {
        if !self.env_from.is_empty() {
            unchecked.push("the variables in berth's envFrom. Give any settings among them as flags".to_owned());
        }
        let mut variables = BTreeMap::new();
        for Variable { name, value, value_from } in &self.env {
            if value_from.is_null() {
                variables.insert(name.clone(), expand(value, &variables));
            } else if name.starts_with("BERTH_") || upstream::ALIASES.iter().any(|alias| alias.theirs == name) {
                unchecked.push(format!("{name}, which comes from valueFrom. Give it as a flag"));
            }
        }
        variables
    }

    /// Parses the container's arguments and upstream's variables as `berth run` would.
    fn flags(&self, variables: &BTreeMap<String, String>) -> anyhow::Result<ArgMatches> {
        let words = self.command.iter().chain(&self.args).skip_while(|word| *word != "run").skip(1);
        let words = words.map(|word| expand(word, variables));
        let arguments = ["berth", "run"].map(str::to_owned).into_iter().chain(words).map(Into::into).collect();
        let run = without_variables(settings::of_run());
        let arguments = upstream::translate(arguments, &run, |name| variables.get(name).map(Into::into))?;
        parse(run, arguments.into_iter().skip(1).collect())
    }
}

/// Replaces each `$(NAME)`, as the kubelet does.
fn expand(text: &str, variables: &BTreeMap<String, String>) -> String {
    variables.iter().fold(text.to_owned(), |text, (name, value)| text.replace(&format!("$({name})"), value))
}

/// Stops clap from reading this process's environment, which is the user's and not that of berth's pod.
fn without_variables(command: Command) -> Command {
    command.mut_args(|arg| arg.env(None))
}

fn parse(command: Command, arguments: Vec<OsString>) -> anyhow::Result<ArgMatches> {
    command.try_get_matches_from(arguments).map_err(|error| {
        let text = error.to_string();
        let paragraphs = text.trim_start_matches("error: ").split("\n\n");
        let cause = paragraphs.take_while(|part| !part.starts_with("Usage:") && !part.starts_with("For more"));
        anyhow!(cause.map(str::trim).collect::<Vec<_>>().join("; "))
    })
}

/// Returns a setting's value if it was set explicitly, and `None` if it has its default.
fn explicit_value(matches: &ArgMatches, arg: &Arg) -> Option<OsString> {
    let id = arg.get_id().as_str();
    matches.value_source(id).filter(|source| *source != ValueSource::DefaultValue)?;
    Some(matches.get_raw(id)?.collect::<Vec<_>>().join(",".as_ref()))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::k8s::read::decode;

    /// Returns the settings that are not at their defaults, and what could not be known.
    fn merged(container: Value, own: &[&str]) -> anyhow::Result<(String, Vec<String>)> {
        let command = || settings::of_kinds(Command::new("plan"));
        let given = command().get_matches_from([&["plan"], own].concat());
        let mut provenance = Provenance::default();
        let matches = merge(&decode(&container), Some("ops".to_owned()), &given, &mut provenance)?;
        let show = |arg: &Arg| Some(format!("{}={}", arg.get_long()?, explicit_value(&matches, arg)?.display()));
        Ok((command().get_arguments().filter_map(show).collect::<Vec<_>>().join(" "), provenance.unchecked))
    }

    #[test]
    fn the_users_flags_beat_the_pods_flags_which_beat_its_variables() {
        let env =
            [("BERTH_ROUTING", "none"), ("BERTH_VIEWER_MAX", "3"), ("MAX_NUM_VIEWERS", "4"), ("ISTIO_HOST", "a.b")];
        let container = json!({
            "args": ["run", "--log-level=debug", "--routing", "gateway-api", "--cluster-domain=$(ISTIO_HOST)", "--pvcviewer-base-prefixes=/a,/b"],
            "env": env.map(|(name, value)| json!({"name": name, "value": value})),
        });
        let settings = |own| merged(container.clone(), own).unwrap().0;
        assert_eq!(
            settings(&[]),
            "system-namespace=ops routing=gateway-api cluster-domain=a.b pvcviewer-base-prefixes=/a,/b notebook-host=a.b viewer-max=3"
        );
        assert_eq!(
            settings(&["--routing=istio", "--system-namespace=x", "--pvcviewer-base-prefixes=/c", "--viewer-max=50"]),
            "system-namespace=x routing=istio cluster-domain=a.b pvcviewer-base-prefixes=/c notebook-host=a.b viewer-max=50"
        );
    }

    #[test]
    fn what_only_the_pod_can_read_is_named_and_an_unknown_flag_is_an_error() {
        let env = json!([{"name": "BERTH_GATEWAY", "valueFrom": {}}, {"name": "TOKEN", "valueFrom": {}}]);
        let (settings, unchecked) =
            merged(json!({"args": ["run", "--instance-master-key=/key"], "env": env}), &[]).unwrap();
        assert_eq!(settings, "system-namespace=ops");
        let [variable, file] = &unchecked[..] else { panic!("{unchecked:?}") };
        assert!(variable.starts_with("BERTH_GATEWAY") && file.starts_with("--instance-master-key"));
        let error = merged(json!({"args": ["run", "--viewer-maxx=1"]}), &[]).unwrap_err().to_string();
        assert!(error.contains("'--viewer-maxx'") && error.ends_with("'--viewer-max'"), "{error}");
    }
}
