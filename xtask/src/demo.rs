//! `cargo xtask demo`: berth on a real API server, with a tour in which every claim is checked.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use crate::e2e::gate::site::{Front, Site, TEAMS};
use crate::e2e::hub::class::{self, Class};
use crate::e2e::stage;
use crate::node::Provider;
use crate::testbed::{self, ADMIN, BERTH, Berth, ControlPlane, Controllers, Options, wait_for};
use crate::{tools, workspace};

const NAMESPACE: &str = "demo";
const TIMEOUT: Duration = Duration::from_secs(60);
const CHILDREN: [(&str, &str, &str); 6] = [
    ("apps/v1", "Deployment", "pvcviewer-workspace"),
    ("v1", "Service", "pvcviewer-workspace"),
    ("apps/v1", "StatefulSet", "intro"),
    ("apps/v1", "Deployment", "training-deployment"),
    ("apps/v1", "Deployment", "submarine-server"),
    ("apps/v1", "Deployment", "lab-jupyter"),
];
const REJECTED: [&str; 2] = ["examples/rejected/notebook.yaml", "examples/rejected/pvcviewer.yaml"];

/// Starts everything and gives the tour. Unless `once`, it then runs until it is interrupted.
pub fn run(binary: &Path, once: bool) -> Result<()> {
    heading("Starting etcd, kube-apiserver, kube-controller-manager and berth on loopback");
    let cluster = ControlPlane::start(Options::default())?;
    testbed::install(binary, &cluster)?;
    cluster.start_controller_manager(Controllers::ALL)?;
    // There is no gateway here, and a route that nothing serves would only pretend.
    let mut berth = Berth::start(binary, &cluster, BERTH, &["--routing", "none"])?;
    println!("The API server is at {}, and berth's metrics at {}/metrics.", cluster.url(), berth.ops_url());

    if let Err(error) = tour(&cluster, binary) {
        bail!("{error:#}\n\n{}", berth.process().log_tail());
    }
    println!("\nPods do not run in this mode: there is no node, so they stay Pending and nothing becomes ready.");
    println!("As root, `cargo xtask demo --node` runs them.");
    if once {
        return Ok(());
    }

    heading("Your turn, in another terminal");
    println!("export KUBECONFIG={}", cluster.kubeconfig(ADMIN).display());
    println!("alias kubectl={} berth={}", tools::KUBECTL.path()?.display(), binary.display());
    println!("kubectl get berth -n {NAMESPACE}");
    println!("\nThe logs are in {}. Ctrl-C stops and removes everything.", cluster.dir().display());
    let status = berth.process().wait(Duration::MAX)?;
    bail!("berth ended ({status})\n{}", berth.process().log_tail())
}

/// Installs the chart on the real node, with the gate, an OpenID provider and two teams. Unless `once`, it then runs
/// until it is interrupted.
pub fn run_on_node(binary: &Path, once: bool) -> Result<()> {
    Provider::fetch()?;
    class::prepare()?;
    stage::enter(binary, |stage| {
        let cluster = stage.node.cluster();
        heading("Installing the chart with the gate on, an OpenID provider, a Hub, and the workspaces of two teams");
        let site = Site::start(stage, Front::Plain).inspect_err(|_| stage.print_state())?;
        let class = Class::from_the_example(&site).inspect_err(|_| stage.print_state())?;
        show(testbed::berth_command(binary).args(["status", "-A"]).env("KUBECONFIG", cluster.kubeconfig(ADMIN)))?;

        heading(&format!("Open {} in a browser", class.link("")));
        println!("That is the Hub of {}. Log in as a student, ada or bo, or as the assistant, cy.", class::EXAMPLE);
        for (user, namespace) in TEAMS {
            println!("The home page of {user} also has the workspaces of the namespace {namespace}.");
        }
        println!("The provider takes any password, so any user of this machine can get in.");
        if once {
            return Ok(());
        }
        heading("Your turn, in another terminal, as root");
        println!("export KUBECONFIG={}", cluster.kubeconfig(ADMIN).display());
        println!("alias kubectl={}", tools::KUBECTL.path()?.display());
        println!("kubectl get berth --all-namespaces");
        println!("\nThe logs are in {}. Ctrl-C stops and removes everything.", cluster.dir().display());
        loop {
            std::thread::park();
        }
    })
}

/// Applies `examples/` to a cluster in which berth runs, and shows what comes of them.
pub fn tour(cluster: &ControlPlane, binary: &Path) -> Result<()> {
    heading("Applying the examples");
    show(cluster.kubectl().args(["apply", "-f", "examples/"]))?;
    show_defaults(cluster)?;
    show_children(cluster)?;
    show_rejections(cluster)?;
    show_status(cluster, binary)
}

fn show_defaults(cluster: &ControlPlane) -> Result<()> {
    heading("The PVCViewer has no pod spec of its own. Admission filled one in");
    let viewer = show(cluster.kubectl().args(["get", "pvcviewer", "workspace", "-n", NAMESPACE, "-o", "yaml"]))?;
    ensure!(viewer.lines().any(|line| line == "  podSpec:"), "the PVCViewer got no default podSpec");
    Ok(())
}

fn show_children(cluster: &ControlPlane) -> Result<()> {
    heading("The reconcilers made the children");
    let api = cluster.api(ADMIN);
    for (api_version, kind, name) in CHILDREN {
        wait_for(&format!("the {kind} {name}"), TIMEOUT, || api.get(api_version, kind, NAMESPACE, name))?;
    }
    let columns = "custom-columns=KIND:.kind,NAME:.metadata.name,OWNER:.metadata.ownerReferences[0].kind";
    show(cluster.kubectl().args(["get", "deployments,statefulsets,services", "-n", NAMESPACE, "-o", columns])).map(drop)
}

fn show_rejections(cluster: &ControlPlane) -> Result<()> {
    heading("What could never start is refused, with every error and its fix");
    for file in REJECTED {
        let output = announce(cluster.kubectl().args(["apply", "-f", file])).output().context("running kubectl")?;
        let refusal = String::from_utf8_lossy(&output.stderr);
        println!("{}{refusal}", String::from_utf8_lossy(&output.stdout));
        ensure!(!output.status.success() && refusal.contains("is invalid"), "{file} was not refused as invalid");
    }
    Ok(())
}

fn show_status(cluster: &ControlPlane, binary: &Path) -> Result<()> {
    heading("One table says what is ready, or why not");
    let mut status = testbed::berth_command(binary);
    let table = show(status.args(["status", "-A"]).env("KUBECONFIG", cluster.kubeconfig(ADMIN)))?;
    ensure!(table.contains("workspace") && table.contains("intro"), "`berth status` does not list the examples");
    Ok(())
}

fn heading(text: &str) {
    println!("\n== {text}");
}

/// Prints the command as a person would type it in the checkout, where it will run.
fn announce(command: &mut Command) -> &mut Command {
    let program = Path::new(command.get_program()).file_name().unwrap_or_default();
    let words: Vec<_> = std::iter::once(program).chain(command.get_args()).map(|word| word.to_string_lossy()).collect();
    println!("$ {}", words.join(" "));
    command.current_dir(workspace::root())
}

fn show(command: &mut Command) -> Result<String> {
    let output = testbed::run(announce(command).stderr(std::io::stdout()))?;
    print!("{output}");
    Ok(output)
}
