//! The real programs that people run behind the gate, each used as a browser uses it.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::{PHYSICS, Visit};
use crate::browser::Browser;
use crate::e2e::stage::TIMEOUT;
use crate::testbed::wait_for;
use crate::{image, yaml};

/// Uploads random bytes in one request, downloads them, and returns both digests.
const ROUND_TRIP: &str = "
const [base, size] = arguments, bytes = new Uint8Array(size);
for (let at = 0; at < size; at += 65536) crypto.getRandomValues(bytes.subarray(at, at + 65536));
const digest = async data => new Uint8Array(await crypto.subtle.digest('SHA-256', data)).toHex();
const body = JSON.stringify({type: 'file', format: 'base64', content: bytes.toBase64()});
return fetch(base + '/api/contents/large.bin', {method: 'PUT', body})
    .then(() => fetch(base + '/files/large.bin'))
    .then(async answer => [await digest(bytes), await digest(await answer.arrayBuffer())])";

/// A shell in a Jupyter server, on a websocket that the browser's present page holds.
pub struct Terminal<'a>(&'a Browser);

impl<'a> Terminal<'a> {
    /// Opens one from JupyterLab's page, and has it run a command.
    pub fn open(browser: &'a Browser, notebook: &str) -> Result<Self> {
        browser.await_page(&format!("{notebook}/api/status"), "last_activity")?;
        browser.open(&format!("{notebook}/lab"))?;
        let (_, created) = browser.fetch(&format!("{notebook}/api/terminals"), &json!({"method": "POST"}))?;
        let created: Value = serde_json::from_str(&created)?;
        let name = created["name"].as_str().context("Jupyter made no terminal")?;
        let url = format!("{notebook}/terminals/websocket/{name}").replacen("http", "ws", 1);
        let connect = "window.shown = ''; window.shell = new WebSocket(arguments[0]);
            shell.onmessage = message => shown += message.data;
            shell.onopen = () => shell.send(JSON.stringify(['stdin', 'echo $((1111 * 7))\\r']))";
        browser.evaluate(connect, &[url.into()])?;
        wait_for("the shell's answer", TIMEOUT, || {
            browser.evaluate("return shown.includes('7777')", &[]).map(|found| found == true)
        })?;
        Ok(Self(browser))
    }

    /// Fails unless `cause` closes the open terminal within 30 s.
    pub fn ends_after(self, cause: impl FnOnce() -> Result<()>) -> Result<()> {
        let is_closed = || self.0.evaluate("return shell.readyState == WebSocket.CLOSED", &[]).map(|it| it == true);
        ensure!(!is_closed()?, "the terminal was closed before");
        let started = Instant::now();
        cause()?;
        wait_for("the terminal to end", TIMEOUT, is_closed)?;
        ensure!(started.elapsed() < Duration::from_secs(30), "it took {:?}", started.elapsed());
        println!("    it ended after {} s", started.elapsed().as_secs());
        Ok(())
    }
}

pub fn terminal(Visit { site, ada }: &Visit) -> Result<()> {
    Terminal::open(ada, &site.notebook(PHYSICS, "intro")).map(drop)
}

pub fn large_file(Visit { site, ada }: &Visit) -> Result<()> {
    let digests = ada.evaluate(ROUND_TRIP, &[site.notebook(PHYSICS, "intro").into(), (100 << 20).into()])?;
    ensure!(digests[0].is_string() && digests[0] == digests[1], "the digests are {digests}");
    Ok(())
}

/// Its explorer reads the folder over a websocket.
pub fn code_server(Visit { site, ada }: &Visit) -> Result<()> {
    site.stage.node.load(&image::code_server()?.cached()?)?;
    let metadata = json!({"name": "code", "annotations": {"notebooks.kubeflow.org/http-rewrite-uri": "/"}});
    site.create_notebook(PHYSICS, metadata, json!({"name": "code", "image": image::CODE_SERVER}))?;
    site.wait(PHYSICS, "Ready", "notebook/code")?;
    ada.open(&site.notebook(PHYSICS, "code"))?;
    ada.await_text(".explorer-folders-view", ".config")?;
    site.kubectl(PHYSICS, "annotate notebook code berth.dev/max-run-time=5s")?;
    ada.await_notice("It reaches its maximum run time")?;
    ada.save_pictures("code-server")?;
    ada.open(&site.home())?;
    site.kubectl(PHYSICS, "delete notebook code").map(drop)
}

pub fn tensorboard_and_instance(Visit { site, ada }: &Visit) -> Result<()> {
    site.wait(PHYSICS, "Ready", "viewer/training")?;
    ada.open(&format!("{}/tensorboard/training/", site.origin(PHYSICS)))?;
    ada.await_text("body", "No dashboards are active")?;

    let objects = yaml::documents(include_str!("../workloads.yaml"))?;
    let copy_of = |kind: &str| {
        let mut object = objects.iter().find(|object| object["kind"] == kind).cloned().unwrap_or_default();
        object["metadata"] = json!({"name": "stripped", "namespace": PHYSICS});
        object
    };
    let mut template = copy_of("Template");
    template["spec"]["environmentList"][0]["rewriteURL"] = true.into();
    site.stage.api.create(&template)?;
    let mut instance = copy_of("Instance");
    instance["spec"]["template.crownlabs.polito.it/TemplateRef"] = template["metadata"].take();
    site.stage.api.create(&instance)?;
    site.wait(PHYSICS, "Ready", "instance/stripped")?;
    ada.await_page(
        &site.kubectl(PHYSICS, "get instance stripped --output=jsonpath={.status.url}")?,
        "This is the root.",
    )
}
