//! `cargo xtask bench`: berth beside the Go controllers and beside a client with no controller, each run on a fresh
//! control plane.

mod admitting;
mod classroom;
mod clusters;
mod commands;
mod fairness;
mod floor;
mod gate;
mod hub;
mod kind;
mod kubelet;
mod life;
mod notebook_lecture;
mod objects;
mod peer;
mod plot;
mod pool;
mod progress;
mod reconciling;
mod report;
mod requests;
mod results;
mod scenario;
mod schedule;
mod stage;
mod targets;
mod usage;
mod watch;

use std::collections::HashSet;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

pub(crate) use self::results::quantile;

use self::clusters::Clusters;
use self::peer::Peer;
use self::results::{Conditions, Contestant, Results, Sample, figure};
use self::scenario::{Scale, Scenario};
use self::stage::Setup;
use crate::workspace;

/// What to measure.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// The work to measure [default: all of it]
    scenarios: Vec<Scenario>,

    /// How often to measure each contestant
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,

    /// The multiple of the full size, up to 10. 0.01 shows that the benchmark works
    #[arg(long, default_value = "1", value_parser = Scale::parse)]
    scale: Scale,

    /// The berth to measure [default: a release build of this checkout]
    #[arg(long, value_name = "PROGRAM")]
    berth: Option<PathBuf>,

    /// A controller to compare with. The targets refer to the label "default", which is also the default label
    ///
    /// The command is split at white space and must become the controller, not start it as a child; `env` can set its
    /// variables and its folder. KUBECONFIG and a private TMPDIR are set. These are replaced: {kubeconfig}; {port}, by
    /// a new free port each time; {webhook-port}, which is 9443 if the command does not mention it; {cert-dir}, which
    /// holds tls.crt and tls.key, at the place below TMPDIR where controller-runtime looks.
    ///
    /// In the scenario `life` a Notebook controller also gets ENABLE_CULLING, CULL_IDLE_TIME and IDLENESS_CHECK_PERIOD,
    /// and an HTTP_PROXY that is the stand-in for Jupyter.
    ///
    /// Some controllers listen on every interface and cannot be told otherwise. Give the benchmark a network namespace
    /// of its own then.
    #[arg(long = "peer", value_name = "KIND[:LABEL]=COMMAND", value_parser = Peer::parse, requires = "crds")]
    peers: Vec<Peer>,

    /// A folder of CRDs: DIR/*.yaml for every contestant, which must include Istio's VirtualService, and
    /// DIR/KIND/*.yaml for the peers of that kind. berth and the floor also get berth's own
    #[arg(long, value_name = "DIR")]
    crds: Option<PathBuf>,

    /// Measure only these: berth, floor, jupyterhub, or the label of peers
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    only: Vec<String>,

    /// Cut a peer's run short after this long, and report how far it came. The others get five times as long
    ///
    /// In the scenario `life` everyone gets ten times as long, for the start and again for the stop.
    #[arg(long, value_name = "SECONDS", default_value_t = 120)]
    deadline: u32,

    /// Measure nothing, and make one report of these results.json files
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["scenarios", "peers", "berth"])]
    merge: Vec<PathBuf>,

    /// The results.json of a run at a tenth of the scale, to judge how berth's CPU and memory grow
    #[arg(long, value_name = "FILE")]
    tenth: Option<PathBuf>,

    /// Where to write results.json, results.md and results.svg [default: target/bench]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

/// Measures, writes the results and prints the report. A missed target is no error; a run that broke is.
pub fn run(args: Args) -> Result<()> {
    let out = args.out.clone().unwrap_or_else(|| workspace::root().join("target/bench"));
    let tenth = args.tenth.as_deref().map(Results::load).transpose()?;
    let (results, failures) = match args.merge.split_first() {
        Some((first, rest)) => {
            let mut results = Results::load(first)?;
            rest.iter().try_for_each(|path| results.merge(Results::load(path)?))?;
            tenth.map(|tenth| results.compare_with(tenth)).transpose()?;
            (results, 0)
        }
        None => measure(args, tenth, &out)?,
    };
    save(&results, &out)?;
    print!("{}", report::markdown(&results));
    ensure!(failures == 0, "{failures} of the runs failed");
    Ok(())
}

/// Carries on after a failure, so that one broken run does not cost the others. Returns how many there were.
fn measure(args: Args, tenth: Option<Results>, out: &Path) -> Result<(Results, usize)> {
    let mut named = HashSet::new();
    for Peer { kind, label, .. } in &args.peers {
        ensure!(named.insert((kind, label)), "two peers are called {}:{label}", kind.name());
    }
    let mut scenarios = args.scenarios;
    ensure!(scenarios.iter().all(|&scenario| args.scale.allows(scenario)), "`tenfold` takes no scale above 1");
    if scenarios.is_empty() {
        scenarios.extend(Scenario::value_variants().iter().filter(|&&scenario| args.scale.allows(scenario)));
    }
    let mut heats = schedule::heats(&scenarios, &args.peers, args.runs.into());
    heats.retain(|heat| args.only.is_empty() || args.only.iter().any(|name| name == heat.contestant.name()));
    ensure!(!heats.is_empty(), "none of the contestants in --only takes part in these scenarios");

    let berth = args.berth.map_or_else(release_build, Ok)?;
    let setup = Setup {
        clusters: Clusters::new(berth.clone(), args.crds, args.scale)?,
        berth,
        peers: args.peers,

        scale: args.scale,
        deadline: Duration::from_secs(args.deadline.into()),
    };
    let conditions =
        Conditions { scale: args.scale, machine: usage::machine()?, optimised_client: !cfg!(debug_assertions) };
    let mut results = Results::new(conditions);
    tenth.map(|tenth| results.compare_with(tenth)).transpose()?;
    let mut failures = 0;
    for (index, heat) in heats.iter().enumerate() {
        eprintln!("[{}/{}] {}: {}", index + 1, heats.len(), heat.scenario.title(setup.scale), heat.contestant);
        let started = Instant::now();
        let ran = heat.run(&setup, |sample| {
            eprintln!("    {}", describe(&sample));
            let expected = sample.outcome.unfinished.is_none() || matches!(sample.contestant, Contestant::Peer(_));
            failures += usize::from(!expected);
            results.samples.push(sample);
        });
        if let Err(error) = ran {
            eprintln!("    failed: {error:#}");
            failures += 1;
        }
        eprintln!("    took {} s with its set-up", started.elapsed().as_secs());
        save(&results, out)?;
    }
    Ok((results, failures))
}

/// The benchmark's client shares the cores with what it measures, so a debug build hands over to a release build.
fn release_build() -> Result<PathBuf> {
    let berth = workspace::build("berth", &["--release"])?;
    if cfg!(debug_assertions) {
        let mut xtask = Command::new(workspace::build("xtask", &["--release"])?);
        let error = xtask.args(env::args_os().skip(1)).arg("--berth").arg(berth).exec();
        return Err(error).context("running the release build of xtask");
    }
    Ok(berth)
}

fn describe(sample: &Sample) -> String {
    let measures = sample.outcome.measures.iter();
    let mut parts: Vec<_> =
        measures.map(|(measure, value)| format!("{}: {}", measure.title(), figure(*value))).collect();
    parts.extend(sample.outcome.unfinished.map(|cut| format!("cut short with {} of {} done", cut.done, cut.of)));
    parts.join("; ")
}

fn save(results: &Results, out: &Path) -> Result<()> {
    let files = [
        ("results.json", serde_json::to_string_pretty(results)? + "\n"),
        ("results.md", report::markdown(results)),
        ("results.svg", plot::svg(results)),
    ];
    fs::create_dir_all(out)
        .and_then(|()| files.iter().try_for_each(|(name, contents)| fs::write(out.join(name), contents)))
        .with_context(|| format!("writing the results to {}", out.display()))
}
