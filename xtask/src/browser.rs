//! Headless Chromium, driven over WebDriver on loopback. It resolves no name but `localhost` and those below it.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::testbed::{Process, Scratch, free_port, wait_for};
use crate::{http, tools};

/// In what [`Browser::type_in`] types, this holds the Control key down for the rest.
pub const CONTROL: char = '\u{e009}';
/// This does the same with the Shift key.
pub const SHIFT: char = '\u{e008}';

/// Long enough for a busy machine to load a heavy page.
const TIMEOUT: Duration = Duration::from_secs(120);
/// The key under which WebDriver gives an element's id.
const ELEMENT: &str = "element-6066-11e4-a52e-4f735466cecf";
const FLAGS: [&str; 11] = [
    "--headless",
    "--window-size=1280,800",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-quic",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost, EXCLUDE *.localhost",
];

/// One tab with a new profile. Dropping it ends the browser. Elements are named by CSS selectors, and waited for.
#[derive(Debug)]
pub struct Browser {
    session: String,
    _driver: Process,
    _home: Scratch,
}

/// Fails, saying what to install, unless a browser can run here.
pub fn check() -> Result<()> {
    program("chromium").and(program("chromedriver")).map(drop)
}

impl Browser {
    /// Starts one on an empty page.
    pub fn start() -> Result<Self> {
        let (home, port) = (Scratch::new()?, free_port()?);
        let mut command = Command::new(program("chromedriver")?);
        command.arg(format!("--port={port}")).env("HOME", home.path()).env("TMPDIR", home.path());
        let mut driver = Process::spawn(&mut command, &home.path().join("chromedriver.log"))?;
        let url = format!("http://127.0.0.1:{port}");
        driver.wait_until("chromedriver to answer", TIMEOUT, || http::get(&format!("{url}/status")).map(drop))?;

        let mut flags = FLAGS.to_vec();
        if rustix::process::geteuid().is_root() {
            // Chromium refuses to start as root without it.
            flags.push("--no-sandbox");
        }
        let options = json!({
            "goog:chromeOptions": {"binary": program("chromium")?, "args": flags},
            // The testbed's certificates are from an authority of its own.
            "acceptInsecureCerts": true,
            "timeouts": {"script": TIMEOUT.as_millis()},
        });
        let session = post(&format!("{url}/session"), &json!({"capabilities": {"alwaysMatch": options}}))?;
        let id = session["sessionId"].as_str().context("chromedriver gave no session")?;
        Ok(Self { session: format!("{url}/session/{id}"), _driver: driver, _home: home })
    }

    /// Goes to `url`, and waits for the page to load.
    pub fn open(&self, url: &str) -> Result<()> {
        post(&format!("{}/url", self.session), &json!({"url": url})).map(drop)
    }

    /// Does `work` in a new tab, and comes back to this one, which has run on meanwhile.
    pub fn in_another_tab(&self, work: impl FnOnce() -> Result<()>) -> Result<()> {
        let window = format!("{}/window", self.session);
        let here: Value = serde_json::from_str(&http::get(&window)?)?;
        post(&window, &post(&format!("{window}/new"), &json!({}))?)?;
        work()?;
        post(&window, &json!({"handle": here["value"]})).map(drop)
    }

    /// The text that an element shows.
    pub fn text(&self, selector: &str) -> Result<String> {
        let answer: Value = serde_json::from_str(&http::get(&format!("{}/text", self.element(selector)?))?)?;
        Ok(answer["value"].as_str().with_context(|| format!("{selector} has no text"))?.to_owned())
    }

    /// Gives an element the focus, and presses `keys`.
    pub fn type_in(&self, selector: &str, keys: &str) -> Result<()> {
        post(&format!("{}/value", self.element(selector)?), &json!({"text": keys})).map(drop)
    }

    /// Clicks an element.
    pub fn click(&self, selector: &str) -> Result<()> {
        wait_for(&format!("a click on {selector}"), TIMEOUT, || {
            post(&format!("{}/click", self.element(selector)?), &json!({})).map(drop)
        })
    }

    /// Clicks twice at the place where an element is now, whatever is there by the second click.
    pub fn double_click(&self, selector: &str, gap: Duration) -> Result<()> {
        self.element(selector)?;
        let place = "const element = document.querySelector(arguments[0]); element.scrollIntoView({block: 'nearest'});
            const box = element.getBoundingClientRect(); return [box.x + box.width / 2, box.y + box.height / 2]";
        let place = self.evaluate(place, &[selector.into()])?;
        // A busy machine stretches the gap, so the page's animations are slowed down to match.
        self.devtools("Animation.enable", json!({}))?;
        self.devtools("Animation.setPlaybackRate", json!({"playbackRate": 0.1}))?;
        for pause in [gap, Duration::ZERO] {
            for kind in ["mousePressed", "mouseReleased"] {
                let event = json!({"type": kind, "x": place[0], "y": place[1], "button": "left", "clickCount": 1});
                self.devtools("Input.dispatchMouseEvent", event)?;
            }
            std::thread::sleep(pause);
        }
        self.devtools("Animation.setPlaybackRate", json!({"playbackRate": 1})).map(drop)
    }

    /// Returns the address of the page.
    pub fn url(&self) -> Result<String> {
        Ok(serde_json::from_value(self.evaluate("return location.href", &[])?)?)
    }

    /// Waits for the gate's notice to show `text`, and returns all that it says.
    pub fn await_notice(&self, text: &str) -> Result<String> {
        let read = "return document.querySelector('berth-notice')?.shadowRoot.firstChild.innerText ?? ''";
        wait_for(&format!("{text:?} in the notice"), TIMEOUT, || {
            let shown: String = serde_json::from_value(self.evaluate(read, &[])?)?;
            ensure!(shown.contains(text), "it says {shown:?}");
            Ok(Some(shown))
        })
    }

    /// Sends a command of Chrome's DevTools protocol.
    pub fn devtools(&self, command: &str, parameters: Value) -> Result<Value> {
        post(&format!("{}/goog/cdp/execute", self.session), &json!({"cmd": command, "params": parameters}))
    }

    /// Waits for an element to show `text`, also on a page that is yet to come.
    pub fn await_text(&self, selector: &str, text: &str) -> Result<()> {
        wait_for(&format!("{text:?} in {selector}"), TIMEOUT, || self.text(selector).map(|shown| shown.contains(text)))
    }

    /// Goes to `url` until its page shows `text`.
    pub fn await_page(&self, url: &str, text: &str) -> Result<()> {
        wait_for(&format!("{text:?} at {url}"), TIMEOUT, || {
            self.open(url)?;
            self.text("body").map(|shown| shown.contains(text))
        })
    }

    /// Runs the body of a function in the page, and waits for what it returns or promises.
    pub fn evaluate(&self, script: &str, arguments: &[Value]) -> Result<Value> {
        post(&format!("{}/execute/sync", self.session), &json!({"script": script, "args": arguments}))
    }

    /// Has the page call `fetch`, and returns the status and the body.
    pub fn fetch(&self, url: &str, options: &Value) -> Result<(u16, String)> {
        let script = "return fetch(...arguments).then(async answer => [answer.status, await answer.text()])";
        Ok(serde_json::from_value(self.evaluate(script, &[url.into(), options.clone()])?)?)
    }

    /// If `XTASK_PICTURES` names a folder, saves the page there: on a desk in the light, and on a phone in the dark.
    pub fn save_pictures(&self, name: &str) -> Result<()> {
        let Some(folder) = std::env::var_os("XTASK_PICTURES") else { return Ok(()) };
        let devtools = |command, parameters| self.devtools(command, parameters);
        for (scheme, width, height) in [("dark", 375, 667), ("light", 1000, 680)] {
            devtools(
                "Emulation.setEmulatedMedia",
                json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]}),
            )?;
            let screen = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < height});
            devtools("Emulation.setDeviceMetricsOverride", screen)?;
            let picture =
                STANDARD.decode(devtools("Page.captureScreenshot", json!({}))?["data"].as_str().unwrap_or_default())?;
            std::fs::write(PathBuf::from(&folder).join(format!("{name}-{scheme}.png")), picture)?;
        }
        devtools("Emulation.clearDeviceMetricsOverride", json!({})).map(drop)
    }

    /// Returns the URL under which WebDriver has the first element that matches.
    fn element(&self, selector: &str) -> Result<String> {
        let (url, query) = (format!("{}/element", self.session), json!({"using": "css selector", "value": selector}));
        let found: Value =
            wait_for(&format!("{selector} to be on the page"), TIMEOUT, || post(&url, &query).map(Some))?;
        Ok(format!("{url}/{}", found[ELEMENT].as_str().context("the element has no id")?))
    }
}

fn program(name: &str) -> Result<PathBuf> {
    tools::on_path(name)
        .with_context(|| format!("{name} is not on PATH. On Debian: apt-get install chromium chromium-driver"))
}

fn post(url: &str, body: &Value) -> Result<Value> {
    let request = http::local_agent(&[], TIMEOUT).post(url).content_type("application/json");
    let mut response = request.send(body.to_string()).with_context(|| format!("POST {url}"))?;
    let mut answer: Value = serde_json::from_str(&response.body_mut().read_to_string()?)?;
    ensure!(response.status() == 200, "the browser says {}", answer["value"]["message"]);
    Ok(answer["value"].take())
}
