//! A lecture begins: every member logs in for the first time, then all press Start at once, and each opens a websocket.

use std::io::BufReader;
use std::net::TcpStream;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Barrier, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, ensure};

use super::{HUB, IMAGE, member, namespace, start_with_a_hub};
use crate::bench::classroom::{Berths, Cluster};
use crate::bench::clusters::RIVAL;
use crate::bench::gate::hold_websockets;
use crate::bench::gate::servers::DOMAIN;
use crate::bench::gate::visitor::{Visitor, between};
use crate::bench::kubelet::Pace;
use crate::bench::pool;
use crate::bench::results::{Contestant, Measure, Outcome, quantile, tally};
use crate::bench::scenario::Scenario;
use crate::bench::stage::{START_TIMEOUT, Setup};
use crate::bench::usage::Usage;
use crate::http::local_agent;
use crate::jupyterhub::{JupyterHub, Settings};
use crate::testbed::{BERTH, wait_for};

const GATE_ACCOUNT: &str = "system:serviceaccount:berth-system:berth-gate";

const REQUEST_TIMEOUT: Duration = Duration::from_secs(600);
/// The longest that the first in the line waits before trying again.
const RETRY: Duration = Duration::from_secs(1);

/// The users who have been told to come back later. One of them tries again whenever a start has ended.
///
/// That is the best case for JupyterHub. Its own advice is to wait 30 to 60 s, and if all tried again each second, their
/// requests would take most of its CPU.
struct Line {
    ended: Sender<()>,
    ends: Mutex<Receiver<()>>,
}

impl Line {
    fn new() -> Self {
        let (ended, ends) = channel();
        Self { ended, ends: Mutex::new(ends) }
    }

    fn wait(&self) {
        let _ = self.ends.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(RETRY);
    }

    fn call_the_next(&self) {
        let _ = self.ended.send(());
    }
}

/// What a member does with one contestant.
trait Course: Sync {
    /// Returns the page that has the Start button.
    fn log_in(&self, visitor: &mut Visitor, user: &str) -> Result<String>;
    /// Presses Start, and returns the server's address once it can be opened. Returns `None` if the user is told to
    /// come back later.
    fn start(&self, visitor: &mut Visitor, user: &str, page: &str) -> Result<Option<String>>;
    fn usage(&self) -> Result<Usage>;
}

impl Course for Berths {
    fn log_in(&self, visitor: &mut Visitor, user: &str) -> Result<String> {
        let link = format!("https://{DOMAIN}/hub/{}/{HUB}/", namespace());
        visitor.log_in(&self.provider, user, &link)?;
        let page = visitor.open(&link)?.1;
        ensure!(page.status() == 200, "the link answers {}", page.status());
        Ok(page.into_body())
    }

    fn start(&self, visitor: &mut Visitor, _: &str, page: &str) -> Result<Option<String>> {
        let form = between(between(page, "<main", "</main>")?, "<form ", "</form>")?;
        let action = between(form, "action=\"", "\"")?.replace("&amp;", "&");
        let (url, page) =
            visitor.submit(&format!("https://{DOMAIN}{action}"), &[("token", between(form, "value=\"", "\"")?)])?;
        if page.status() == 429 {
            return Ok(None);
        }
        visitor.await_server(&url, page)?;
        Ok(Some(url))
    }

    fn usage(&self) -> Result<Usage> {
        Berths::usage(self)
    }
}

/// Its login takes any password, and its servers ask for none. So it is spared the OAuth that berth does.
impl Course for JupyterHub {
    fn log_in(&self, visitor: &mut Visitor, user: &str) -> Result<String> {
        let login = format!("https://{DOMAIN}/hub/login?next=/hub/home");
        let form = visitor.open(&login)?.1.into_body();
        let xsrf = between(between(&form, "name=\"_xsrf\"", ">")?, "value=\"", "\"")?;
        let (url, page) = visitor.submit(&login, &[("_xsrf", xsrf), ("username", user), ("password", "any")])?;
        ensure!(url.ends_with("/hub/home") && page.status() == 200, "{url} answers {}", page.status());
        Ok(page.into_body())
    }

    fn start(&self, _: &mut Visitor, user: &str, _: &str) -> Result<Option<String>> {
        if self.call("POST", &format!("/hub/api/users/{user}/server"), "")?.status() == 429 {
            return Ok(None);
        }
        self.await_ready(user)?;
        Ok(Some(format!("https://{DOMAIN}/user/{user}/")))
    }

    fn usage(&self) -> Result<Usage> {
        Usage::of(self.pids())
    }
}

pub fn run(setup: &Setup, contestant: &Contestant, pace: Pace) -> Result<Outcome> {
    let count = setup.scale.count(Scenario::Lecture);
    // Under load, JupyterHub makes some users' pods twice.
    let cluster = Cluster::start(setup, 2 * (count + 1), pace)?;
    let since = SystemTime::now();
    let outcome = if *contestant == Contestant::Berth {
        let berths = start_with_a_hub(setup, &cluster)?;
        measure(setup, &berths, &berths.gate.address).with_context(|| berths.gate.process.log_tail())
    } else {
        let hub = JupyterHub::start(&Settings {
            kubeconfig: &cluster.plane.kubeconfig(RIVAL),
            address: "127.0.0.1",
            namespace: &namespace(),
            image: IMAGE,
            port: cluster.port,
            shared_claim: None,
        })?;
        measure(setup, &hub, hub.url.trim_start_matches("http://"))
    };
    let mut outcome = cluster.ensure_kubelet_runs().and(outcome)?;
    let mut writes = Vec::new();
    for user in [BERTH, GATE_ACCOUNT, RIVAL] {
        writes.extend(
            cluster.plane.audit_where(user, |it| it.time >= since && it.is_write() && it.namespace == namespace())?,
        );
    }
    outcome.measures.insert(Measure::WritesPerObject, writes.len() as f64 / (count + 1) as f64);
    outcome.writes = tally(&writes);
    Ok(outcome)
}

/// One member, with their browser.
struct Member<'a> {
    name: String,
    visitor: Visitor<'a>,
    page: String,
    server: String,
}

fn measure(setup: &Setup, course: &impl Course, address: &str) -> Result<Outcome> {
    let count = setup.scale.count(Scenario::Lecture);
    let agent = local_agent(&[], REQUEST_TIMEOUT);
    let new_member = |index| Member {
        name: member(index),
        visitor: Visitor::new(&agent, address),
        page: String::new(),
        server: String::new(),
    };
    let turned_away = AtomicUsize::new(0);
    let line = Line::new();
    let log_in = |member: &mut Member| {
        member.page = course.log_in(&mut member.visitor, &member.name)?;
        Ok(())
    };
    let start = |member: &mut Member| {
        let mut started = course.start(&mut member.visitor, &member.name, &member.page)?;
        turned_away.fetch_add(usize::from(started.is_none()), Relaxed);
        member.server = loop {
            if let Some(url) = started {
                break url;
            }
            line.wait();
            started = course.start(&mut member.visitor, &member.name, &member.page)?;
        };
        line.call_the_next();
        let kernels = member.visitor.fetch(&format!("{}api/kernels", member.server))?;
        ensure!(kernels.body() == "[]", "{} answers {kernels:?}", member.server);
        Ok(())
    };

    // The gate may not have seen the Hub yet. Each try needs a browser that has not logged in.
    let mut first = wait_for("a first login", START_TIMEOUT, || {
        let mut first = new_member(count);
        log_in(&mut first).map(|()| Some(first))
    })?;
    start(&mut first)?;

    let members: Vec<_> = (0..count).map(|index| Mutex::new(new_member(index))).collect();
    let before = course.usage()?.cpu_seconds;
    let logins = all_at_once(&members, log_in)?;
    let starts = all_at_once(&members, start)?;
    let open = |member: &Mutex<Member>| -> Result<BufReader<TcpStream>> {
        let member = member.lock().unwrap_or_else(PoisonError::into_inner);
        member.visitor.open_websocket(&format!("{}api/events", member.server))
    };
    // The pause also lets the work that follows a start count.
    let sockets = members.iter().map(open).collect::<Result<_>>()?;
    let mut outcome = hold_websockets(sockets, setup.scale.rest() / 4, || course.usage())?;
    outcome.measures.extend([
        (Measure::MedianLoginSeconds, quantile(&logins, 0.5)),
        (Measure::LastLoginSeconds, quantile(&logins, 1.0)),
        (Measure::MedianStartSeconds, quantile(&starts, 0.5)),
        (Measure::LastStartSeconds, quantile(&starts, 1.0)),
        (Measure::TurnedAway, turned_away.into_inner() as f64),
        (Measure::CpuSeconds, course.usage()?.cpu_seconds - before),
    ]);
    Ok(outcome)
}

/// Has every member do the same at one instant. Returns how many seconds each took, in ascending order.
fn all_at_once(members: &[Mutex<Member>], act: impl Fn(&mut Member) -> Result<()> + Sync) -> Result<Vec<f64>> {
    let barrier = Barrier::new(members.len());
    let began = OnceLock::new();
    let mut seconds = pool::map(members.len(), members.len(), |index| {
        barrier.wait();
        let began = began.get_or_init(Instant::now);
        act(&mut members[index].lock().unwrap_or_else(PoisonError::into_inner))?;
        Ok(began.elapsed().as_secs_f64())
    })?;
    seconds.sort_by(f64::total_cmp);
    Ok(seconds)
}
