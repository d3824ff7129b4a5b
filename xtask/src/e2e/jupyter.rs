//! What a browser does to run a cell or a command: start a kernel or a terminal, and talk to it over the websocket.

use std::net::TcpStream;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::{Value, json};
use tungstenite::{Message, WebSocket};

use super::stage::TIMEOUT;
use crate::http;

/// Runs `code` in a new kernel of the server at `host` and `path`, and returns what it printed.
pub fn execute(host: &str, path: &str, code: &str) -> Result<String> {
    let mut socket = start_cell(host, path, code)?;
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

/// Like [`execute`], but returns the kernel's websocket without waiting for the cell.
pub fn start_cell(host: &str, path: &str, code: &str) -> Result<WebSocket<TcpStream>> {
    let kernel = create(host, path, "kernels", "id")?;
    let mut socket = connect(host, &format!("{path}/api/kernels/{kernel}/channels"))?;
    let request = json!({
        "channel": "shell",
        "header": {"msg_id": "cell", "msg_type": "execute_request", "session": "e2e", "username": "", "version": "5.3"},
        "parent_header": {},
        "metadata": {},
        "content": {"code": code, "silent": false},
    });
    socket.send(Message::text(request.to_string()))?;
    Ok(socket)
}

/// Opens a terminal, and returns its name.
pub fn open_terminal(host: &str, path: &str) -> Result<String> {
    create(host, path, "terminals", "name")
}

/// Connects to a terminal, types `keys`, and leaves once it has shown `answer`.
pub fn type_in_terminal(host: &str, path: &str, terminal: &str, keys: &str, answer: &str) -> Result<()> {
    let mut socket = connect(host, &format!("{path}/terminals/websocket/{terminal}"))?;
    socket.send(Message::text(json!(["stdin", keys]).to_string()))?;
    let mut shown = String::new();
    while !shown.contains(answer) {
        let message = socket.read().with_context(|| format!("waiting for {answer:?} after {shown:?}"))?;
        let Message::Text(text) = message else { continue };
        shown += serde_json::from_str::<Value>(&text)?[1].as_str().unwrap_or_default();
    }
    Ok(socket.close(None)?)
}

fn connect(host: &str, path: &str) -> Result<WebSocket<TcpStream>> {
    let stream = TcpStream::connect(host)?;
    stream.set_read_timeout(Some(TIMEOUT))?;
    let (socket, _) = tungstenite::client(format!("ws://{host}{path}"), stream)
        .map_err(|error| anyhow!("opening the websocket: {error}"))?;
    Ok(socket)
}

/// Adds one to the server's `collection`, and returns the field `key` that names it.
fn create(host: &str, path: &str, collection: &str, key: &str) -> Result<String> {
    let base = format!("http://{host}{path}");
    let agent = http::local_agent(&[], TIMEOUT);
    let page = agent.get(format!("{base}/lab")).call()?;
    let mut cookies = page.headers().get_all("Set-Cookie").iter().filter_map(|cookie| cookie.to_str().ok());
    let token =
        cookies.find_map(|cookie| cookie.strip_prefix("_xsrf=")?.split(';').next()).context("no XSRF cookie")?;
    let request = agent.post(format!("{base}/api/{collection}")).header("Cookie", format!("_xsrf={token}"));
    let mut response = request.header("X-XSRFToken", token).send("{}")?;
    let body = response.body_mut().read_to_string()?;
    ensure!(response.status().is_success(), "adding to {collection}: {}: {body}", response.status());
    Ok(serde_json::from_str::<Value>(&body)?[key].as_str().with_context(|| format!("{body} has no {key}"))?.to_owned())
}
