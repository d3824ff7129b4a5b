//! A user's day: log in, work, be stopped, and start again.

use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::site::Front;
use super::{PHYSICS, Visit, log_in};
use crate::browser::{Browser, CONTROL, SHIFT};
use crate::e2e::stage::TIMEOUT;
use crate::image;
use crate::node::Nginx;
use crate::testbed::{SYSTEM_NAMESPACE, wait_for};

const FILE: &str = "work.ipynb";
pub const CELL: &str = ".jp-Notebook .jp-Cell:last-child .cm-content";
const LAST_OUTPUT: &str = ".jp-Notebook .jp-Cell:nth-last-child(2) .jp-OutputArea";
/// Prints ten numbers a second until there is a file `enough`, and then how many they were.
const COUNT: &str = "import itertools as i, os, time; \
    numbers = i.takewhile(lambda _: not os.path.exists('enough'), i.count()); \
    print('in all', len([(print(n, end=' ', flush=True), time.sleep(0.1)) for n in numbers]))";

pub(super) fn bookmark(visit: &Visit) -> String {
    format!("{}/lab/tree/{FILE}", visit.site.notebook(PHYSICS, "intro"))
}

fn gate_pods(Visit { site, .. }: &Visit) -> Result<String> {
    site.kubectl(SYSTEM_NAMESPACE, "get pods --selector=app.kubernetes.io/component=gate --output=name")
}

pub fn run_cell(ada: &Browser, code: &str, printed: &str) -> Result<()> {
    ada.await_text(".jp-StatusBar-Widget", "Idle")?;
    ada.click(CELL)?;
    // An earlier case may have left text in the cell.
    ada.type_in(CELL, &format!("{CONTROL}a"))?;
    ada.type_in(CELL, &format!("{code}{SHIFT}\n"))?;
    ada.await_text(".jp-Notebook", printed)?;
    ada.type_in(CELL, &format!("{CONTROL}s"))
}

pub(super) fn log_in_and_run_a_cell(visit: &Visit) -> Result<()> {
    let (Visit { site, ada }, base) = (visit, visit.site.notebook(PHYSICS, "intro"));
    ada.open(&format!("{base}/lab"))?;
    log_in(ada, "ada")?;
    ada.await_text("#jp-MainMenu", "Kernel")?;
    let kernel = json!({"kernelspec": {"name": "python3", "display_name": "Python 3"}});
    let content = json!({"cells": [], "metadata": kernel, "nbformat": 4, "nbformat_minor": 5});
    let request = json!({"method": "PUT", "body": json!({"type": "notebook", "content": content}).to_string()});
    ada.fetch(&format!("{base}/api/contents/{FILE}"), &request)?;
    ada.open(&bookmark(visit))?;
    run_cell(ada, "answer = 1234 * 2; answer", "2468")?;
    site.wait(PHYSICS, "Ready", "notebook/intro")
}

pub(super) fn upgrade(visit: &Visit) -> Result<()> {
    let (Visit { site, ada }, base) = (visit, visit.site.notebook(PHYSICS, "intro"));
    run_cell(ada, COUNT, "0 1 2 3")?;
    let started = Instant::now();
    let poll = "window.seen = []; setInterval(() => fetch(arguments[0]).then(r => seen.push(r.status), () => seen.push(0)), 100)";
    ada.evaluate(poll, &[format!("{base}/api/status").into()])?;

    let before = gate_pods(visit)?;
    site.install(&["--set=gate.settings.gate-key-rotation=1s"])?;
    wait_for("the gate's old pods to go", TIMEOUT, || {
        gate_pods(visit).map(|now| before.lines().all(|old| !now.contains(old)))
    })?;
    // A key seals from the time at which its successor is made.
    wait_for("two more keys", TIMEOUT, || {
        site.kubectl(SYSTEM_NAMESPACE, "describe secret berth-gate").map(|secret| secret.matches("\nkey.").count() >= 3)
    })?;

    sleep(Duration::from_secs(60).saturating_sub(started.elapsed()));
    let file = json!({"type": "file", "format": "text", "content": ""});
    ada.fetch(&format!("{base}/api/contents/enough"), &json!({"method": "PUT", "body": file.to_string()}))?;
    ada.await_text(LAST_OUTPUT, "in all")?;
    let output = ada.text(LAST_OUTPUT)?;
    let (numbers, count) = output.split_once("in all").context("the output has changed")?;
    let expected = (0..count.trim().parse()?).map(|number: u32| number.to_string());
    ensure!(numbers.split_whitespace().eq(expected), "the cell shows {output}");

    let state = ada.evaluate("return [[...new Set(seen)], seen.length]", &[])?;
    ensure!(state[0] == json!([200]), "the statuses and their number are {state}");
    println!("    all{count} numbers arrived, and 0 of {} requests failed", state[1]);
    run_cell(ada, "answer + 1000", "3468")?;
    // The next case leaves this page, which would cut the save off.
    wait_for("the notebook to be saved", TIMEOUT, || {
        ada.type_in(CELL, &format!("{CONTROL}s"))?;
        ada.fetch(&format!("{base}/api/contents/{FILE}"), &json!({})).map(|(_, saved)| saved.contains("\"3468\""))
    })
}

pub(super) fn keep_running(Visit { site, ada }: &Visit) -> Result<()> {
    site.kubectl(PHYSICS, "annotate notebook intro berth.dev/idle-time=30m")?;
    let row = "li:has([aria-label='Open intro'])";
    wait_for("the nearer stop", TIMEOUT, || {
        ada.open(&site.home())?;
        ada.text(row).map(|text| text.contains("minutes unless it is used"))
    })?;
    ada.click("[aria-label='Keep running intro']")?;
    ada.await_text(row, "It is kept running until")?;
    ada.save_pictures("home")
}

pub(super) fn idle_stop_and_start(visit: &Visit) -> Result<()> {
    let Visit { site, ada } = visit;
    site.kubectl(PHYSICS, "annotate notebook intro --overwrite berth.dev/idle-time=5s berth.dev/keep-until-")?;
    site.kubectl(PHYSICS, &format!("wait --for=delete --timeout={}s pod/intro-0", TIMEOUT.as_secs()))?;
    site.kubectl(PHYSICS, "annotate notebook intro berth.dev/idle-time-")?;
    ada.open(&bookmark(visit))?;
    ada.await_text("main", "It was stopped because it was idle")?;
    ada.save_pictures("stopped")?;
    // The button has the focus.
    ada.type_in(":focus", "\n")?;
    ada.await_text("h1", "intro is starting")?;
    ada.save_pictures("starting")?;
    ada.await_text(".jp-Notebook", "3468")
}

pub(super) fn failed_start(Visit { site, ada }: &Visit) -> Result<()> {
    let metadata = json!({"name": "broken", "annotations": {"kubeflow-resource-stopped": "true"}});
    let container = json!({"name": "server", "image": image::FILE_SERVER, "command": ["/bin/sh", "-c", "echo 'OSError: [Errno 28] No space left on device'; exit 3"]});
    site.create_notebook(PHYSICS, metadata, container)?;
    site.wait(PHYSICS, "Routed", "notebook/broken")?;
    ada.await_page(&format!("{}/", site.notebook(PHYSICS, "broken")), "broken is stopped")?;
    ada.click("[aria-label='Start broken']")?;
    ada.await_text("main", "It crashes because its disk is full.")?;
    ada.await_text("pre", "[Errno 28]")?;
    ada.save_pictures("failed")
}

pub(super) fn instance(Visit { site, ada }: &Visit) -> Result<()> {
    ada.open(&format!("{}/workspaces/{PHYSICS}/instance/lab/stop", site.home()))?;
    ada.click("button.danger")?;
    site.kubectl(PHYSICS, &format!("wait --for=delete --timeout={}s service/lab-web", TIMEOUT.as_secs()))?;
    ada.await_page(
        &site.kubectl(PHYSICS, "get instance lab --output=jsonpath={.status.url}")?,
        "It was stopped by ada@example.org.",
    )?;
    ada.click("[name=start] button")?;
    ada.await_text("body", "This is a Standalone environment.")
}

pub(super) fn behind_nginx(visit: &Visit) -> Result<()> {
    visit.site.move_behind(Front::Nginx)?;
    let _nginx = Nginx::start(&visit.site.stage.node)?;
    let ada = Browser::start()?;
    // Until the replicas for the other address have gone, one of them may answer.
    wait_for("the gate's old pods to go", TIMEOUT, || gate_pods(visit).map(|pods| pods.lines().count() == 2))?;
    ada.open(&bookmark(visit))?;
    log_in(&ada, "ada")?;
    run_cell(&ada, "4321 * 2", "8642")
}
