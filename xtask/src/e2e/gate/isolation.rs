//! Who is kept out, and what a pod is not shown.

use anyhow::{Result, ensure};
use serde_json::json;

use super::programs::Terminal;
use super::{BIOLOGY, PHYSICS, Visit, log_in};
use crate::browser::Browser;
use crate::e2e::stage::TIMEOUT;
use crate::image;
use crate::testbed::{SYSTEM_NAMESPACE, wait_for};

const REFUSED: &str = "You do not have access";
/// Answers each request with that request's own head.
const ECHO: &str = r#"head=$(while read -r line && [ ${#line} -gt 1 ]; do echo "$line"; done)
printf 'HTTP/1.0 200 OK\r\nContent-Type: text/plain\r\n\r\n%s\n' "$head""#;

pub fn unenforced(Visit { site, .. }: &Visit) -> Result<()> {
    ensure!(site.install(&["--set=gate.allowUnenforcedNetworkPolicies=false"]).is_err(), "the install succeeded");
    let log = site.kubectl(SYSTEM_NAMESPACE, "logs job/berth-ping")?;
    ensure!(log.contains("gate.allowUnenforcedNetworkPolicies"), "its check says {log}");
    Ok(())
}

pub fn strangers_are_refused(Visit { site, ada }: &Visit) -> Result<()> {
    let bo = Browser::start()?;
    bo.open(&site.home())?;
    log_in(&bo, "bo")?;
    bo.await_text("main", BIOLOGY)?;
    ensure!(!bo.text("main")?.contains(PHYSICS), "the home page lists the other team's workspaces");
    for (path, title) in [
        (format!("/notebook/{PHYSICS}/intro/api/contents"), "work.ipynb"),
        (format!("/pvcviewers/{PHYSICS}/home/work.ipynb"), "2468"),
        ("/tensorboard/training/data/environment".to_owned(), "/tmp/logs"),
    ] {
        let url = site.origin(PHYSICS) + &path;
        wait_for(&format!("its owner to get {url}"), TIMEOUT, || {
            ada.fetch(&url, &json!({})).map(|(_, body)| body.contains(title))
        })?;
        bo.open(&url)?;
        ensure!(bo.text("h1")? == REFUSED, "{url} shows {}", bo.text("body")?);
    }
    bo.save_pictures("refused")
}

/// The user is logged in at both hosts, and looks at a page that the other team controls.
pub fn scripts_are_refused(Visit { site, ada }: &Visit) -> Result<()> {
    let own = site.notebook(PHYSICS, "intro");
    let kernels = || ada.fetch(&format!("{own}/api/kernels"), &json!({})).map(|(_, body)| body);
    let before: serde_json::Value = serde_json::from_str(&kernels()?)?;
    let channels = format!("{own}/api/kernels/{}/channels", before[0]["id"].as_str().unwrap_or_default());
    site.kubectl(BIOLOGY, "create rolebinding ada --clusterrole=edit --user=ada@example.org")?;
    ada.await_page(&format!("{}/api/status", site.notebook(BIOLOGY, "intro")), "last_activity")?;
    // Jupyter's API pages forbid every request of their own, and JupyterLab's page does not.
    ada.open(&format!("{}/lab", site.notebook(BIOLOGY, "intro")))?;

    let read = ada.fetch(&format!("{own}/api/contents"), &json!({"credentials": "include"}));
    ensure!(read.is_err(), "the script read {read:?}");
    // Whether the browser shows the script an answer says nothing of what the request did.
    let _ = ada
        .fetch(&format!("{own}/api/kernels"), &json!({"method": "POST", "mode": "no-cors", "credentials": "include"}));
    let connect = "return new Promise(end => Object.assign(new WebSocket(arguments[0]), {onopen: () => end(true), onerror: () => end(false)}))";
    let is_open = || ada.evaluate(connect, &[channels.replacen("http", "ws", 1).into()]);
    ensure!(is_open()? == false, "the script opened the kernel's websocket");

    let log = site.kubectl(SYSTEM_NAMESPACE, "logs --selector=app.kubernetes.io/component=gate --tail=-1")?;
    let denials = log
        .lines()
        .filter(|line| line.contains("foreign-origin") && line.contains(r#""user":"ada@example.org""#))
        .count();
    ensure!(denials == 3, "the gate refused {denials} of the 3 requests that had the user's cookie");

    ada.open(&format!("{own}/lab"))?;
    ensure!(is_open()? == true, "the notebook's own page cannot open that websocket either");
    ensure!(kernels()?.matches("\"id\"").count() == 1, "the script started a kernel");
    Ok(())
}

pub fn the_pod_sees_no_credentials(Visit { site, ada }: &Visit) -> Result<()> {
    let command = ["nc", "-ll", "-p", "8888", "-e", "/bin/sh", "-c", ECHO];
    site.create_notebook(
        PHYSICS,
        json!({"name": "echo"}),
        json!({"name": "echo", "image": image::FILE_SERVER, "command": command}),
    )?;
    site.kubectl(PHYSICS, "create rolebinding script --clusterrole=edit --serviceaccount=physics:default")?;
    let token = site.kubectl(PHYSICS, "create token default --audience=berth")?;
    let url = format!("{}/", site.notebook(PHYSICS, "echo"));
    ada.await_page(&url, "user-agent")?;
    ada.evaluate("document.cookie = 'theirs=1'", &[])?;
    for (credentials, authorization, kept) in [
        ("include", "token theirs".to_owned(), &["theirs=1", "token theirs"][..]),
        ("include", format!("Bearer {}", token.trim()), &["theirs=1"]),
        ("omit", format!("Bearer {}", token.trim()), &["user-agent"]),
    ] {
        let (_, head) =
            ada.fetch(&url, &json!({"credentials": credentials, "headers": {"Authorization": authorization}}))?;
        ensure!(kept.iter().all(|text| head.contains(text)), "the pod got {head}");
        ensure!(!head.contains("__Host-") && !head.contains("Bearer"), "the pod got {head}");
    }
    site.kubectl(PHYSICS, "delete notebook echo").map(drop)
}

pub fn revocation(Visit { site, ada }: &Visit) -> Result<()> {
    let notebook = site.notebook(BIOLOGY, "intro");
    Terminal::open(ada, &notebook)?.ends_after(|| site.kubectl(BIOLOGY, "delete rolebinding ada").map(drop))?;
    ada.await_page(&format!("{notebook}/lab"), REFUSED)
}

pub fn logout(Visit { site, ada }: &Visit) -> Result<()> {
    Terminal::open(ada, &site.notebook(PHYSICS, "intro"))?.ends_after(|| {
        ada.in_another_tab(|| {
            ada.open(&site.home())?;
            ada.click("header button")?;
            ada.await_text("h1", "You are logged out")?;
            ada.save_pictures("logged-out")
        })
    })?;
    // The provider still has its own session, and is told to ask again.
    ada.await_page(&format!("{}/api/status", site.notebook(PHYSICS, "intro")), "Sign-in")
}
