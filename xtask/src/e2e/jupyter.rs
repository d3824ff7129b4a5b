//! What a browser does to run a cell: start a kernel, and talk to it over the websocket.

use std::net::TcpStream;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::{Value, json};
use tungstenite::Message;

use super::stage::PATIENCE;
use crate::http;

/// Runs `code` in a new kernel of the server at `host` and `path`, and returns what it printed.
pub fn execute(host: &str, path: &str, code: &str) -> Result<String> {
    let kernel = start_kernel(&format!("http://{host}{path}"))?;
    let stream = TcpStream::connect(host)?;
    stream.set_read_timeout(Some(PATIENCE))?;
    let (mut socket, _) = tungstenite::client(format!("ws://{host}{path}/api/kernels/{kernel}/channels"), stream)
        .map_err(|error| anyhow!("opening the websocket: {error}"))?;
    let request = json!({
        "channel": "shell",
        "header": {"msg_id": "cell", "msg_type": "execute_request", "session": "e2e", "username": "", "version": "5.3"},
        "parent_header": {},
        "metadata": {},
        "content": {"code": code, "silent": false},
    });
    socket.send(Message::text(request.to_string()))?;

    let mut printed = String::new();
    loop {
        let Message::Text(text) = socket.read().context("reading the websocket")? else { continue };
        let message: Value = serde_json::from_str(&text)?;
        let content = &message["content"];
        match message["header"]["msg_type"].as_str().filter(|_| message["parent_header"]["msg_id"] == "cell") {
            Some("stream") => printed += content["text"].as_str().unwrap_or_default(),
            Some("error") => bail!("the cell raised {}: {}", content["ename"], content["evalue"]),
            Some("status") if content["execution_state"] == "idle" => return Ok(printed),
            _ => {}
        }
    }
}

fn start_kernel(base: &str) -> Result<String> {
    let agent = http::local_agent(&[], PATIENCE);
    let page = agent.get(format!("{base}/lab")).call()?;
    let mut cookies = page.headers().get_all("Set-Cookie").iter().filter_map(|cookie| cookie.to_str().ok());
    let token =
        cookies.find_map(|cookie| cookie.strip_prefix("_xsrf=")?.split(';').next()).context("no XSRF cookie")?;
    let request = agent.post(format!("{base}/api/kernels")).header("Cookie", format!("_xsrf={token}"));
    let mut response = request.header("X-XSRFToken", token).send("{}")?;
    let body = response.body_mut().read_to_string()?;
    ensure!(response.status() == 201, "starting a kernel: {}: {body}", response.status());
    Ok(serde_json::from_str::<Value>(&body)?["id"].as_str().context("the kernel has no id")?.to_owned())
}
