//! Does what a browser and a gateway would do together: it keeps cookies, follows a login, and sends requests.

use std::collections::BTreeMap;
use std::io::BufReader;
use std::net::TcpStream;

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;
use ureq::Agent;
use ureq::http::Response;

use super::servers::Server;
use crate::stand_in::pod;
use crate::stand_in::provider::{Provider, Signature};

const NAVIGATION: [(&str, &str); 2] = [("sec-fetch-mode", "navigate"), ("sec-fetch-dest", "document")];
/// What a page's script sends, which is most of a workspace's traffic.
const FETCH: [(&str, &str); 3] = [("accept", "*/*"), ("sec-fetch-mode", "cors"), ("sec-fetch-site", "same-origin")];
const MAX_REDIRECTS: usize = 10;

pub struct Visitor<'a> {
    agent: &'a Agent,
    server: &'a Server,
    /// By host and name.
    cookies: BTreeMap<(String, String), String>,
}

impl<'a> Visitor<'a> {
    /// Returns one with no cookies.
    pub fn new(agent: &'a Agent, server: &'a Server) -> Self {
        Self { agent, server, cookies: BTreeMap::new() }
    }

    /// Logs in as `user`, on the way to `page`.
    pub fn log_in(&mut self, provider: &Provider, user: &str, page: &str) -> Result<()> {
        let claims = json!({"sub": user, "email": user, "email_verified": true, "groups": ["staff", "research"]});
        let mut url = page.to_owned();
        for _ in 0..MAX_REDIRECTS {
            if url.starts_with(&provider.issuer) {
                url = provider.authorise(&url, &claims, Signature::Good)?;
            }
            let response = self.get(&url, &NAVIGATION)?;
            self.keep_cookies(split(&url)?.0, &response)?;
            let next = response.headers().get("location").with_context(|| format!("{url} answered {response:?}"))?;
            url = next.to_str()?.to_owned();
            if url == page {
                return Ok(());
            }
        }
        bail!("the redirects do not end, at {url}")
    }

    /// Sends a request as a page's script does.
    pub fn fetch(&self, url: &str) -> Result<Response<String>> {
        self.get(url, &FETCH)
    }

    pub fn open_websocket(&self, url: &str) -> Result<BufReader<TcpStream>> {
        let (host, target) = split(url)?;
        let headers = format!("Host: {host}\r\nOrigin: https://{host}\r\nCookie: {}\r\n", self.cookies_for(host));
        let request = format!("GET {target} HTTP/1.1\r\n{headers}{}\r\n", pod::WEBSOCKET);
        let mut socket = pod::send(&self.server.address, &request)?;
        let head = pod::read_head(&mut socket)?;
        ensure!(head.starts_with("http/1.1 101"), "a websocket to {url} got {head}");
        Ok(socket)
    }

    fn cookies_for(&self, host: &str) -> String {
        let own = self.cookies.iter().filter(|((of, _), _)| of == host);
        own.map(|((_, name), value)| format!("{name}={value}")).collect::<Vec<_>>().join("; ")
    }

    fn get(&self, url: &str, headers: &[(&str, &str)]) -> Result<Response<String>> {
        let (host, target) = split(url)?;
        let mut request = self.agent.get(format!("http://{}{target}", self.server.address)).header("host", host);
        for (name, value) in headers {
            request = request.header(*name, *value);
        }
        let cookies = self.cookies_for(host);
        if !cookies.is_empty() {
            request = request.header("cookie", cookies);
        }
        let (head, mut body) = request.call().with_context(|| format!("GET {url}"))?.into_parts();
        Ok(Response::from_parts(head, body.read_to_string()?))
    }

    fn keep_cookies(&mut self, host: &str, response: &Response<String>) -> Result<()> {
        for header in response.headers().get_all("set-cookie") {
            let pair = header.to_str()?.split(';').next().and_then(|pair| pair.split_once('='));
            let (name, value) = pair.context("a cookie has no value")?;
            let place = (host.to_owned(), name.to_owned());
            match value {
                "" => self.cookies.remove(&place),
                value => self.cookies.insert(place, value.to_owned()),
            };
        }
        Ok(())
    }
}

/// Returns a URL's host, and its path with the query.
fn split(url: &str) -> Result<(&str, &str)> {
    let parts = url.strip_prefix("https://").and_then(|rest| Some(rest.split_at(rest.find('/')?)));
    parts.with_context(|| format!("{url} is not behind the gateway"))
}
