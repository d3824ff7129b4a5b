//! The gate as its users meet it: Chromium, over TLS through Traefik, with a real OpenID provider. The cases build on each
//! other.

mod isolation;
mod notice;
mod programs;
pub(crate) mod site;
pub(super) mod work;

use anyhow::Result;

use self::site::{Front, Site, TEAMS};
use super::stage::Stage;
use crate::browser::{self, Browser};
use crate::node::Provider;
use crate::tools;

const PHYSICS: &str = TEAMS[0].1;
const BIOLOGY: &str = TEAMS[1].1;

/// `ada` is the first team's user.
struct Visit<'a> {
    site: Site<'a>,
    ada: Browser,
}

type Case = (&'static str, fn(&Visit) -> Result<()>);

const CASES: [Case; 20] = [
    ("a bookmark leads through the login to JupyterLab, where a cell runs", work::log_in_and_run_a_cell),
    ("an install that asks for NetworkPolicies fails on this node, which enforces none", isolation::unenforced),
    ("a running cell keeps its kernel and its output through an upgrade of the gate and a new key", work::upgrade),
    ("a terminal runs a command", programs::terminal),
    ("100 MiB go up and come down with the same digest", programs::large_file),
    ("code-server lists its folder, and shows the notice", programs::code_server),
    ("TensorBoard draws its page, and an Instance gets its path rewritten", programs::tensorboard_and_instance),
    ("the other user is refused the notebook, the file browser and TensorBoard", isolation::strangers_are_refused),
    ("a script in the other user's page can neither read nor drive the notebook", isolation::scripts_are_refused),
    ("the pod sees neither the gate's cookie nor its token", isolation::the_pod_sees_no_credentials),
    ("an open terminal ends within 30 s of the loss of a role", isolation::revocation),
    ("Keep running puts the idle stop off", work::keep_running),
    ("after an idle stop, Start leads back to the same file", work::idle_stop_and_start),
    ("an HTML file is downloaded byte for byte", notice::download),
    ("a user is warned of the maximum run time, and afterwards saves her edit", notice::max_run_time),
    ("the notice tells of a server that ran out of memory, and of an eviction", notice::interruptions),
    ("a start that fails has its cause on the page", work::failed_start),
    ("a stopped Instance starts from its URL", work::instance),
    ("an open terminal ends within 30 s of a logout, which closes the notebook's host too", isolation::logout),
    ("behind nginx, a user logs in and runs a cell", work::behind_nginx),
];

/// Gets what the step needs, before the sandbox cuts off the network.
pub fn prepare() -> Result<()> {
    browser::check()?;
    tools::NGINX.path()?;
    Provider::fetch().map(drop)
}

pub fn run(stage: &Stage) -> Result<()> {
    let visit = Visit { site: Site::start(stage, Front::Traefik)?, ada: Browser::start()? };
    super::run_cases(&visit, &CASES, &[&visit.ada])
}

/// Fills in the provider's two forms.
pub(super) fn log_in(browser: &Browser, user: &str) -> Result<()> {
    browser.type_in("input[name=login]", user)?;
    browser.type_in("input[name=password]", "any\n")?;
    browser.click("input[value=consent] + button")
}
