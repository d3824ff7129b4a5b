//! Does what a browser and a gateway would do together: it keeps cookies, follows a login, and asks the check.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use serde_json::json;
use ureq::Agent;
use ureq::http::Response;

use super::servers::Server;
use crate::stand_in::provider::{Provider, Signature};

const NAVIGATION: [(&str, &str); 2] = [("sec-fetch-mode", "navigate"), ("sec-fetch-dest", "document")];
/// What a page's script sends, which is most of a workspace's traffic.
const FETCH: [(&str, &str); 3] = [("accept", "*/*"), ("sec-fetch-mode", "cors"), ("sec-fetch-site", "same-origin")];
const MOST_REDIRECTS: usize = 10;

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
        let mut url = self.server.entrance(page)?;
        for _ in 0..MOST_REDIRECTS {
            if url.starts_with(&provider.issuer) {
                url = provider.authorise(&url, &claims, Signature::Good)?;
            }
            let response = self.get(&url, &NAVIGATION)?;
            self.keep_cookies(split(&url)?.0, &response)?;
            let next = response.headers().get("location").with_context(|| format!("{url} answered {response:?}"))?;
            url = next.to_str()?.to_owned();
            if url == page || url == split(page)?.1 {
                return Ok(());
            }
        }
        bail!("the redirects do not end, at {url}")
    }

    /// Returns the status with which the check answers a script's request for `url`.
    pub fn check(&self, url: &str) -> Result<u16> {
        Ok(self.get(url, &FETCH)?.status().as_u16())
    }

    fn get(&self, url: &str, headers: &[(&str, &str)]) -> Result<Response<String>> {
        let (host, target) = split(url)?;
        let mut request = self.agent.get(self.server.route(host, target)).header("host", host);
        let forwarded = [("x-forwarded-method", "GET"), ("x-forwarded-host", host), ("x-forwarded-uri", target)];
        for (name, value) in forwarded.iter().chain(headers) {
            request = request.header(*name, *value);
        }
        let own = self.cookies.iter().filter(|((of, _), _)| of == host);
        let cookies: Vec<_> = own.map(|((_, name), value)| format!("{name}={value}")).collect();
        if !cookies.is_empty() {
            request = request.header("cookie", cookies.join("; "));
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
pub fn split(url: &str) -> Result<(&str, &str)> {
    let parts = url.strip_prefix("https://").and_then(|rest| Some(rest.split_at(rest.find('/')?)));
    parts.with_context(|| format!("{url} is not behind the gateway"))
}
