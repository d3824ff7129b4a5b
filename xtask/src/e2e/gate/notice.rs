//! The notice inside JupyterLab.

use anyhow::{Result, ensure};
use serde_json::json;

use super::work::{CELL, bookmark};
use super::{PHYSICS, Visit};
use crate::browser::CONTROL;
use crate::e2e::stage::TIMEOUT;
use crate::testbed::{Scratch, wait_for};

const REPORT: &str = "<!doctype html><html><body><h1>Résultats</h1></body></html>";
const EDIT: &str = "unsaved = 97531";

pub fn download(Visit { site, ada }: &Visit) -> Result<()> {
    let base = site.notebook(PHYSICS, "intro");
    let file = json!({"type": "file", "format": "text", "content": REPORT});
    ada.fetch(&format!("{base}/api/contents/report.html"), &json!({"method": "PUT", "body": file.to_string()}))?;
    let folder = Scratch::new()?;
    let saved = folder.path().join("report.html");
    ada.devtools("Browser.setDownloadBehavior", json!({"behavior": "allow", "downloadPath": folder.path()}))?;
    // The first is how JupyterLab downloads a file, and the second is a navigation.
    for link in [
        json!({"href": format!("{base}/files/report.html"), "download": ""}),
        json!({"href": format!("{base}/files/report.html?download=1")}),
    ] {
        ada.evaluate("Object.assign(document.createElement('a'), arguments[0]).click()", &[link])?;
        wait_for("the download", TIMEOUT, || saved.exists())?;
        let text = std::fs::read_to_string(&saved)?;
        ensure!(text == REPORT, "the file has {text}");
        std::fs::remove_file(&saved)?;
    }
    Ok(())
}

pub fn max_run_time(visit: &Visit) -> Result<()> {
    let Visit { site, ada } = visit;
    ada.open(&bookmark(visit))?;
    ada.await_text(".jp-StatusBar-Widget", "Idle")?;
    ada.click(CELL)?;
    ada.type_in(CELL, EDIT)?;
    site.kubectl(PHYSICS, "annotate notebook intro berth.dev/max-run-time=10s")?;
    ada.await_notice("It reaches its maximum run time then. Save your work.")?;
    ada.save_pictures("notice")?;
    ada.await_notice("This server was stopped")?;
    site.kubectl(PHYSICS, &format!("wait --for=delete --timeout={}s pod/intro-0", TIMEOUT.as_secs()))?;
    site.kubectl(PHYSICS, "annotate notebook intro berth.dev/max-run-time-")?;

    let link = ada.evaluate("return document.querySelector('berth-notice').shadowRoot.querySelector('a').href", &[])?;
    ada.in_another_tab(|| {
        ada.open(link.as_str().unwrap_or_default())?;
        ada.await_text("main", "It was stopped at its maximum run time")?;
        ada.click("[aria-label='Start intro']")?;
        ada.await_text("main", "you can go back to your other tab")
    })?;
    ada.await_notice("You can go on")?;
    let contents = format!("{}/api/contents/work.ipynb", site.notebook(PHYSICS, "intro"));
    wait_for("the edit to be saved", TIMEOUT, || {
        // JupyterLab has opened a dialog about the lost connection meanwhile.
        ada.evaluate("document.querySelector('.jp-Dialog-footerButtons button')?.click()", &[])?;
        ada.type_in(CELL, &format!("{CONTROL}s"))?;
        ada.fetch(&contents, &json!({})).map(|(_, saved)| saved.contains(EDIT))
    })
}

pub fn interruptions(Visit { site, ada }: &Visit) -> Result<()> {
    let mut container = site.stage.api.get("kubeflow.org/v1", "Notebook", PHYSICS, "intro")?.unwrap_or_default();
    container = container["spec"]["template"]["spec"]["containers"][0].take();
    container["volumeMounts"] = json!([]);
    container["resources"] = json!({"requests": {"memory": "100Mi"}, "limits": {"memory": "250Mi"}});
    site.create_notebook(PHYSICS, json!({"name": "small"}), container)?;
    site.wait(PHYSICS, "Ready", "notebook/small")?;
    let base = site.notebook(PHYSICS, "small");
    ada.open(&format!("{base}/lab"))?;
    ada.await_text("#jp-MainMenu", "Kernel")?;

    // The server holds a whole upload in its memory, several times over.
    let upload = "const body = JSON.stringify({type: 'file', format: 'text', content: 'a'.repeat(200e6)});
        fetch(arguments[0], {method: 'PUT', body}).catch(() => {})";
    ada.evaluate(upload, &[format!("{base}/api/contents/large.txt").into()])?;
    ada.await_notice("It ran out of memory, of which it may use 250Mi")?;
    ada.await_notice("It runs again")?;

    let metadata = json!({"name": "small-0", "namespace": PHYSICS});
    let eviction = json!({"apiVersion": "policy/v1", "kind": "Eviction", "metadata": metadata});
    let path = format!("/api/v1/namespaces/{PHYSICS}/pods/small-0/eviction");
    site.stage.api.request("POST", &path, "application/json", Some(&eviction))?.into_result()?;
    ada.await_notice("It was evicted from its machine")?;
    ada.open(&format!("{}/workspaces/{PHYSICS}/notebook/small", site.home()))?;
    ada.await_text(".state", "Running")?;
    ada.await_text("main", "It was evicted from its machine.")?;
    ada.save_pictures("evicted")?;
    site.kubectl(PHYSICS, "delete notebook small").map(drop)
}
