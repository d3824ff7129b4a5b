//! Does what a browser and a gateway would do together: it keeps cookies, follows a login, and sends requests.

use std::collections::BTreeMap;
use std::io::BufReader;
use std::net::TcpStream;

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;
use ureq::Agent;
use ureq::http::{Request, Response};

use crate::stand_in::pod;
use crate::stand_in::provider::{Provider, Signature};

const NAVIGATION: [(&str, &str); 2] = [("sec-fetch-mode", "navigate"), ("sec-fetch-dest", "document")];
/// What a page's script sends, which is most of a workspace's traffic.
const FETCH: [(&str, &str); 3] = [("accept", "*/*"), ("sec-fetch-mode", "cors"), ("sec-fetch-site", "same-origin")];
const MAX_REDIRECTS: usize = 10;

#[derive(Clone)]
pub struct Visitor<'a> {
    agent: &'a Agent,
    /// Where the gateway sends every request.
    address: &'a str,
    /// By host and name.
    cookies: BTreeMap<(String, String), String>,
}

impl<'a> Visitor<'a> {
    /// Returns one with no cookies.
    pub fn new(agent: &'a Agent, address: &'a str) -> Self {
        Self { agent, address, cookies: BTreeMap::new() }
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

    /// Follows a link. Returns the URL at which the redirects end, and the page there.
    pub fn open(&mut self, url: &str) -> Result<(String, Response<String>)> {
        let response = self.get(url, &NAVIGATION)?;
        self.follow(url, response)
    }

    /// Posts a form. Returns the same as [`Self::open`].
    pub fn submit(&mut self, url: &str, fields: &[(&str, &str)]) -> Result<(String, Response<String>)> {
        let origin = format!("https://{}", split(url)?.0);
        let form = [("origin", origin.as_str()), ("content-type", "application/x-www-form-urlencoded")];
        let body = form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
        let response = self.send("POST", url, &[NAVIGATION, form].concat(), &body)?;
        self.follow(url, response)
    }

    fn follow(&mut self, url: &str, mut response: Response<String>) -> Result<(String, Response<String>)> {
        let mut url = url.to_owned();
        for _ in 0..MAX_REDIRECTS {
            let host = split(&url)?.0;
            self.keep_cookies(host, &response)?;
            let Some(next) = response.headers().get("location") else { return Ok((url, response)) };
            let next = next.to_str()?;
            url = if next.starts_with('/') { format!("https://{host}{next}") } else { next.to_owned() };
            response = self.get(&url, &NAVIGATION)?;
        }
        bail!("the redirects do not end, at {url}")
    }

    /// Sends a request as a page's script does.
    pub fn fetch(&self, url: &str) -> Result<Response<String>> {
        self.get(url, &FETCH)
    }

    /// Follows a start as the script of the gate's waiting `page` does, until the server at `url` answers.
    pub fn await_server(&self, url: &str, mut page: Response<String>) -> Result<()> {
        let (host, _) = split(url)?;
        while page.body().contains("data-follow") {
            let path = between(page.body(), "data-follow=\"", "\"")?.replace("&amp;", "&");
            page = self.fetch(&format!("https://{host}{path}"))?;
        }
        ensure!(page.status().is_success(), "{url} answers {page:?}");
        Ok(())
    }

    pub fn open_websocket(&self, url: &str) -> Result<BufReader<TcpStream>> {
        let (host, target) = split(url)?;
        let headers = format!("Host: {host}\r\nOrigin: https://{host}\r\nCookie: {}\r\n", self.cookies_for(host));
        let request = format!("GET {target} HTTP/1.1\r\n{headers}{}\r\n", pod::WEBSOCKET);
        let mut socket = pod::send(self.address, &request)?;
        let head = pod::read_head(&mut socket)?;
        ensure!(head.starts_with("http/1.1 101"), "a websocket to {url} got {head}");
        Ok(socket)
    }

    fn cookies_for(&self, host: &str) -> String {
        let own = self.cookies.iter().filter(|((of, _), _)| of == host);
        own.map(|((_, name), value)| format!("{name}={value}")).collect::<Vec<_>>().join("; ")
    }

    /// Like a browser, this tries once more if the server has just closed the kept connection.
    fn get(&self, url: &str, headers: &[(&str, &str)]) -> Result<Response<String>> {
        match self.send("GET", url, headers, "") {
            Err(error) if matches!(error.downcast_ref(), Some(ureq::Error::Io(_))) => {
                self.send("GET", url, headers, "")
            }
            answer => answer,
        }
    }

    fn send(&self, method: &str, url: &str, headers: &[(&str, &str)], body: &str) -> Result<Response<String>> {
        let (host, target) = split(url)?;
        let mut request = Request::builder().method(method).uri(format!("http://{}{target}", self.address));
        request = request.header("host", host);
        for (name, value) in headers {
            request = request.header(*name, *value);
        }
        let cookies = self.cookies_for(host);
        if !cookies.is_empty() {
            request = request.header("cookie", cookies);
        }
        let response = match body {
            "" => self.agent.run(request.body(())?),
            body => self.agent.run(request.body(body)?),
        };
        let (head, mut body) = response.with_context(|| format!("{method} {url}"))?.into_parts();
        Ok(Response::from_parts(head, body.read_to_string()?))
    }

    fn keep_cookies(&mut self, host: &str, response: &Response<String>) -> Result<()> {
        for header in response.headers().get_all("set-cookie") {
            let pair = header.to_str()?.split(';').next().and_then(|pair| pair.split_once('='));
            let (name, value) = pair.context("a cookie has no value")?;
            let place = (host.to_owned(), name.to_owned());
            match value {
                "" | "\"\"" => self.cookies.remove(&place),
                value => self.cookies.insert(place, value.to_owned()),
            };
        }
        Ok(())
    }
}

/// Returns what a page has between the first `start` and the next `end`.
pub fn between<'a>(page: &'a str, start: &str, end: &str) -> Result<&'a str> {
    let found = page.split_once(start).and_then(|(_, rest)| rest.split_once(end));
    Ok(found.with_context(|| format!("there is no {start} in {page}"))?.0)
}

/// Returns a URL's host, and its path with the query.
fn split(url: &str) -> Result<(&str, &str)> {
    let parts = url.strip_prefix("https://").and_then(|rest| Some(rest.split_at(rest.find('/')?)));
    parts.with_context(|| format!("{url} is not behind the gateway"))
}
