//! `cargo xtask`: the tasks around berth that are not part of it.

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use xtask::{bench, demo, dist, e2e, generate, image, workspace};

/// Tasks for working on berth
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Measure berth beside the Go controllers and beside a client with no controller
    Bench(bench::Args),
    /// Run berth against a real API server on loopback, and show it at work
    Demo {
        /// Exit after the tour, with a failure if anything in it did not happen
        #[arg(long)]
        once: bool,
        /// Install the chart on a real node, where pods run, and serve the example Hub behind the gate. Needs root
        #[arg(long)]
        node: bool,
        /// The berth to run [default: a debug build of this checkout]
        #[arg(long, value_name = "PROGRAM")]
        berth: Option<PathBuf>,
    },
    /// Make the files of a release: the program, the image, the chart, the plain manifests and their checksums
    Dist {
        /// Where you will push the image. The chart and the manifests name it
        #[arg(long, default_value = dist::DEFAULT_REPOSITORY)]
        repository: String,
        /// The berth to release [default: a release build of this checkout]
        #[arg(long, value_name = "PROGRAM")]
        berth: Option<PathBuf>,
        /// The folder to write [default: target/dist]
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
    },
    /// Test the chart, berth's image and real workloads on a real node. Needs root
    E2e {
        /// Install the chart and run only the step that stops and starts workspaces
        #[arg(long, group = "part")]
        lifecycle: bool,
        /// Run only the step that drives a browser through the gate
        #[arg(long, group = "part")]
        gate: bool,
        /// Run only the step that drives a class through a Hub
        #[arg(long, group = "part")]
        hub: bool,
        /// Follow the guides for a team and a class on an empty cluster, which a run with no flag does not
        #[arg(long, group = "part")]
        guides: bool,
        /// Only measure the time from a press of Start until JupyterLab's page, beside JupyterHub and a bare Pod
        #[arg(long, group = "part")]
        start_time: bool,
        /// The berth to put in the image [default: a debug build of this checkout]
        #[arg(long, value_name = "PROGRAM")]
        berth: Option<PathBuf>,
    },
    /// Write the chart's data, the kustomize install and the reference pages from the code
    Generate {
        /// Use this berth, and build none
        #[arg(long)]
        berth: Option<PathBuf>,
    },
    /// Build berth's container image, without Docker
    Image {
        /// The name to give the image
        #[arg(long, default_value = image::BERTH)]
        tag: String,
        /// Package this program instead of making a release build
        #[arg(long)]
        binary: Option<PathBuf>,
        /// The archive to write [default: berth-image.tar beside the program]
        #[arg(long)]
        output: Option<PathBuf>,
    },
}

fn or_built(berth: Option<PathBuf>) -> Result<PathBuf> {
    berth.map_or_else(|| workspace::build("berth", &[]), |path| Ok(std::path::absolute(path)?))
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Bench(args) => bench::run(args),
        Task::Demo { once, node: false, berth } => demo::run(&or_built(berth)?, once),
        Task::Demo { once, node: true, berth } => demo::run_on_node(&or_built(berth)?, once),
        Task::Dist { repository, berth, out } => {
            let berth = berth.map_or_else(|| workspace::build("berth", &["--release", "--locked"]), Ok)?;
            let out = out.unwrap_or_else(|| workspace::root().join("target/dist"));
            let release = dist::write(&berth, &repository, &out)?;
            println!("Wrote the release to {}. Its image is {}.", out.display(), release.image_name);
            Ok(())
        }
        Task::E2e { lifecycle: true, berth, .. } => e2e::run_lifecycle(&or_built(berth)?),
        Task::E2e { gate: true, berth, .. } => e2e::run_gate(&or_built(berth)?),
        Task::E2e { hub: true, berth, .. } => e2e::run_hub(&or_built(berth)?),
        Task::E2e { guides: true, berth, .. } => e2e::run_guides(&or_built(berth)?),
        Task::E2e { start_time: true, berth, .. } => e2e::run_start_time(&or_built(berth)?),
        Task::E2e { berth, .. } => e2e::run(&or_built(berth)?),
        Task::Generate { berth } => generate::write(&or_built(berth)?),
        Task::Image { tag, binary, output } => {
            let binary = binary.map_or_else(|| workspace::build("berth", &["--release"]), Ok)?;
            let output = output.unwrap_or_else(|| binary.with_file_name("berth-image.tar"));
            image::berth(&tag, &binary)?.write(&output)?;
            println!("Wrote {tag} to {}. Load it with `docker load` or `ctr images import`.", output.display());
            Ok(())
        }
    }
}
