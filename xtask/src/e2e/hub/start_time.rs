//! Measures the time from a click on Start until the browser has JupyterLab's page: in a Hub, of a Notebook and in
//! JupyterHub. A Pod that no controller manages shows how much of that is the pod's own.

use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::class::{Class, Person};
use super::migration::{create_namespace, start_jupyterhub};
use crate::bench::quantile;
use crate::e2e::gate::site::{Front, Site};
use crate::e2e::stage::{Stage, TIMEOUT};
use crate::jupyterhub::JupyterHub;
use crate::testbed::wait_for;
use crate::{http, image};

const NAMESPACE: &str = "race";
const USER: &str = "ada";
const ROUNDS: usize = 7;
const POLL: Duration = Duration::from_millis(20);

#[derive(Clone, Copy, PartialEq)]
enum Contestant {
    BarePod,
    Hub,
    Notebook,
    JupyterHub,
}

const CONTESTANTS: [(Contestant, &str); 4] = [
    (Contestant::BarePod, "A bare Pod"),
    (Contestant::Hub, "A Hub"),
    (Contestant::Notebook, "A Notebook"),
    (Contestant::JupyterHub, "JupyterHub"),
];

/// Prints each contestant's times. They take turns to go first, and the first round only warms them up.
pub fn run(stage: &Stage) -> Result<()> {
    let site = Site::without_teams(stage, Front::Traefik)?;
    let race = Race::prepare(&site)?;
    let mut times = CONTESTANTS.map(|_| Vec::new());
    for round in 0..=ROUNDS {
        for turn in 0..CONTESTANTS.len() {
            let index = (round + turn) % CONTESTANTS.len();
            let (contestant, title) = CONTESTANTS[index];
            let seconds = race.start(contestant).with_context(|| format!("{title}: {:?}", race.user.text("body")))?;
            race.stop(contestant)?;
            println!("    round {round} of {ROUNDS}: {title}: {seconds:.2} s");
            if round > 0 {
                times[index].push(seconds);
            }
        }
    }
    times.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
    println!("| Until JupyterLab's page | Median, s | Lowest | Highest | Beyond a bare Pod |\n|---|---|---|---|---|");
    for ((_, title), own) in CONTESTANTS.iter().zip(&times) {
        let [median, lowest, highest] = [0.5, 0.0, 1.0].map(|fraction| quantile(own, fraction));
        let beyond = median - quantile(&times[0], 0.5);
        println!("| {title} | {median:.2} | {lowest:.2} | {highest:.2} | {beyond:.2} |");
    }
    Ok(())
}

struct Race<'a> {
    class: Class<'a>,
    jupyterhub: JupyterHub,
    user: Person,
}

/// Returns a container that runs JupyterLab under `base_url`, with no token.
fn jupyter(base_url: &str) -> Value {
    let args = ["jupyter", "lab", "--IdentityProvider.token=", &format!("--ServerApp.base_url={base_url}")];
    json!({"name": "lab", "image": image::STOCK_JUPYTER, "args": args})
}

impl<'a> Race<'a> {
    fn prepare(site: &'a Site<'a>) -> Result<Self> {
        site.stage.node.load(&image::stock_jupyter()?.cached()?)?;
        create_namespace(site, NAMESPACE)?;
        let class = Class::create(site, NAMESPACE, &[USER], json!({}))?;
        class.kubectl(&format!("create rolebinding {USER} --clusterrole=edit --user={USER}@example.org"))?;
        site.stage.api.create(&json!({
            "apiVersion": "kubeflow.org/v1",
            "kind": "Notebook",
            "metadata": {"name": "lab", "namespace": NAMESPACE, "annotations": {"kubeflow-resource-stopped": "true"}},
            "spec": {"template": {"spec": {"containers": [jupyter("$(NB_PREFIX)")]}}},
        }))?;

        let jupyterhub = start_jupyterhub(site, NAMESPACE, None)?;
        let user = Person::new(USER)?;
        user.open(&format!("{}/hub/login?next=/hub/home", jupyterhub.url))?;
        user.type_in("[name=username]", &format!("{USER}\n"))?;
        user.await_text("#start", "Start")?;
        Ok(Self { class, jupyterhub, user })
    }

    fn start(&self, contestant: Contestant) -> Result<f64> {
        const START: &str = "[name=start] button";
        match contestant {
            Contestant::BarePod => self.create_pod(),
            Contestant::Hub => self.click(&self.class.link("lab"), START),
            Contestant::Notebook => self.click(&format!("{}/lab", self.class.site.notebook(NAMESPACE, "lab")), START),
            Contestant::JupyterHub => self.click(&format!("{}/hub/home", self.jupyterhub.url), "#start"),
        }
    }

    /// Both times are read from the browser's own clock, so the test need not keep asking it and take CPU from the start.
    fn click(&self, page: &str, button: &str) -> Result<f64> {
        self.user.go_to(page)?;
        self.user.await_text(button, "Start")?;
        let click = "setTimeout(() => document.querySelector(arguments[0]).click()); return Date.now()";
        let clicked = self.user.evaluate(click, &[button.into()])?;
        sleep(Duration::from_secs(5));
        self.user.await_text("#jp-MainMenu", "Kernel")?;
        let arrival = "return performance.timeOrigin + performance.getEntriesByType('navigation')[0].responseEnd";
        let times = self.user.evaluate(arrival, &[])?.as_f64().zip(clicked.as_f64());
        times.map(|(arrived, clicked)| (arrived - clicked) / 1000.0).context("the browser tells no time")
    }

    /// Asks the pod's own address as soon as it has one.
    fn create_pod(&self) -> Result<f64> {
        let api = &self.class.site.stage.api;
        let metadata = json!({"name": "bare", "namespace": NAMESPACE});
        let created = Instant::now();
        api.create(
            &json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": {"containers": [jupyter("/")]}}),
        )?;
        let mut address = None;
        while address.as_ref().is_none_or(|address| http::get(&format!("http://{address}:8888/lab")).is_err()) {
            ensure!(created.elapsed() < TIMEOUT, "the bare Pod never answered");
            sleep(POLL);
            if address.is_none() {
                let pod = api.get("v1", "Pod", NAMESPACE, "bare")?.unwrap_or_default();
                address = pod["status"]["podIP"].as_str().map(str::to_owned);
            }
        }
        Ok(created.elapsed().as_secs_f64())
    }

    fn stop(&self, contestant: Contestant) -> Result<()> {
        let api = &self.class.site.stage.api;
        self.user.open("about:blank")?;
        match contestant {
            Contestant::BarePod => api.delete("v1", "Pod", NAMESPACE, "bare").map(drop),
            Contestant::Hub => self.class.stop(&self.user),
            Contestant::Notebook => {
                self.class.kubectl("annotate notebook lab kubeflow-resource-stopped=true").map(drop)
            }
            Contestant::JupyterHub => self.jupyterhub.stop(USER),
        }?;
        wait_for("the pod to go", TIMEOUT, || api.list("v1", "Pod", NAMESPACE).map(|pods| pods.is_empty()))
    }
}
