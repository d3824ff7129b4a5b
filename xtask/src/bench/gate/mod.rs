//! The gate as a proxy for users who have logged in, beside JupyterHub's proxy and to the same back end.

pub mod pages;
mod population;
pub mod servers;
pub mod visitor;

use std::io::{BufReader, Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use self::population::{Population, user};
use self::servers::Server;
use self::visitor::Visitor;
use super::clusters::{Crds, Crowd};
use super::results::{Contestant, Measure, Outcome};
use super::scenario::Scenario;
use super::stage::{START_TIMEOUT, Setup};
use super::usage::Usage;
use super::{pool, requests};
use crate::http::local_agent;
use crate::stand_in::provider::Provider;
use crate::testbed::{ADMIN, wait_for};

/// What each websocket sends and gets back, which is enough to fill a proxy's buffers.
static MESSAGE: [u8; 32 << 10] = [b'a'; 32 << 10];

/// Each namespace has one user, who goes to each of its Notebooks in turn. JupyterHub's proxy needs no cluster.
pub fn run(setup: &Setup, contestant: &Contestant, scenario: Scenario) -> Result<Outcome> {
    let provider = Provider::start()?;
    let population = Population::start(setup.scale.count(Scenario::Notebooks), setup.scale.namespaces())?;
    let agent = local_agent(&[], Duration::from_secs(30));
    let urls = population.urls();
    let cluster;
    let server = if *contestant == Contestant::Berth {
        (cluster, _) = setup.clusters.start(Crowd::None, Crds::Berth)?;
        let server = Server::gate(&setup.berth, &cluster, &provider)?;
        population.store(&cluster.api(ADMIN))?;
        server
    } else {
        Server::jupyterhub_proxy(&population)?
    };

    let measure = || {
        let mut visitors: Vec<_> = (0..population.users).map(|_| Visitor::new(&agent, &server.address)).collect();
        if *contestant == Contestant::Berth {
            let status = visitors[0].fetch(&urls[0])?.status();
            ensure!(status == 401, "a request with no session got {status}");
            for (index, visitor) in visitors.iter_mut().enumerate() {
                // The gate limits the rate of logins.
                wait_for("a login", START_TIMEOUT, || visitor.log_in(&provider, &user(index), &urls[index]))?;
            }
        }
        let visit = |index: usize| (&visitors[index % urls.len() % visitors.len()], urls[index % urls.len()].as_str());
        for index in 0..urls.len() {
            wait_for("a Notebook's user to be let in", START_TIMEOUT, || time_request(visit(index)).map(drop))?;
        }
        let count = setup.scale.count(scenario);
        let usage = || Usage::of([server.process.pid()]);
        if scenario == Scenario::Websockets {
            let sockets = (0..count).map(visit).map(|(visitor, url)| visitor.open_websocket(url));
            return hold_websockets(sockets.collect::<Result<_>>()?, setup.scale.rest() / 4, usage);
        }
        let connections = if scenario == Scenario::BusyGate { pool::CLIENTS } else { requests::FEW };
        requests::measure(count, connections, |index| time_request(visit(index)), usage)
    };
    measure().with_context(|| server.process.log_tail())
}

fn time_request((visitor, url): (&Visitor, &str)) -> Result<f64> {
    let started = Instant::now();
    let answer = visitor.fetch(url)?;
    ensure!(answer.status() == 200 && answer.body() == "[]", "{url} answered {answer:?}");
    Ok(requests::milliseconds_since(started))
}

/// Has each carry a message both ways, and leaves them open for a `pause`.
pub fn hold_websockets(
    mut sockets: Vec<BufReader<TcpStream>>,
    pause: Duration,
    usage: impl Fn() -> Result<Usage>,
) -> Result<Outcome> {
    let mut echo = vec![0; MESSAGE.len()];
    for socket in &mut sockets {
        socket.get_mut().write_all(&MESSAGE)?;
        socket.read_exact(&mut echo)?;
        ensure!(echo == MESSAGE, "a websocket sent other bytes back");
    }
    std::thread::sleep(pause);
    let used = usage()?;
    let measures = [(Measure::ResidentMib, used.resident_mib), (Measure::PeakMib, used.peak_mib)];
    Ok(Outcome { measures: measures.into(), ..Outcome::default() })
}
