//! Hubs as a class meets them: Chromium, the gate, and real JupyterLab and code-server. The cases build on each other.

pub(crate) mod class;

mod migration;
pub(super) mod start_time;
mod term;
mod work;

use anyhow::Result;

use self::class::{Class, Person};
use super::gate::site::{Front, Site};
use super::stage::Stage;

/// Two students and an assistant of `examples/hub/hub.yaml`.
struct Lesson<'a> {
    class: Class<'a>,
    ada: Person,
    bo: Person,
    cy: Person,
}

type Case = (&'static str, fn(&Lesson) -> Result<()>);

const CASES: [Case; 14] = [
    ("one link leads through a first login and a choice of size to a running cell", work::first_login),
    ("code-server opens with no password, and a size that the groups forbid is refused", work::code_server),
    ("neither a student's pod nor her page gets into another's server", work::isolation),
    ("the shared folder is read-only for a student and writable for staff", work::shared_folder),
    ("a new image stops nobody, and staff find, open and restart a student's server", work::staff),
    ("a file on a claim of the user's own survives a stop", work::file_survives),
    ("Safe start lets a user mend a configuration that crashes the server", work::safe_start),
    ("a full home keeps nobody out", work::full_home),
    ("an idle server is stopped, and its hours are counted", work::idle_stop),
    (
        "on a full node a start takes a placeholder's place, and pre-pulling follows the images",
        term::spare_and_pre_pull,
    ),
    ("users of a real JupyterHub find their claims in berth, and can go back", migration::claims),
    ("they find their folders on one claim too, where a new user's file survives a stop", migration::folders),
    ("an nbgitpuller link of JupyterHub's form opens its notebook", migration::nbgitpuller),
    ("the guide's commands archive and remove both sorts of home", term::archive_and_remove),
];

/// Gets what the step needs, before the sandbox cuts off the network.
pub fn prepare() -> Result<()> {
    class::prepare()?;
    crate::jupyterhub::prepare()
}

pub fn run(stage: &Stage) -> Result<()> {
    let site = Site::without_teams(stage, Front::Traefik)?;

    let class = Class::from_the_example(&site)?;
    let lesson = Lesson { class, ada: Person::new("ada")?, bo: Person::new("bo")?, cy: Person::new("cy")? };
    super::run_cases(&lesson, &CASES, &[&lesson.ada, &lesson.bo, &lesson.cy])
}
