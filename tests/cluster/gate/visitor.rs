//! Does what a browser would do, with no gateway in between, and so sees each answer of the gate's as it is.

use std::collections::BTreeMap;
use std::io::BufReader;
use std::net::TcpStream;
use std::time::Duration;

use http::{HeaderMap, HeaderName, HeaderValue};
use serde_json::{Value, json};
use xtask::http::local_agent;
use xtask::stand_in::provider::{Provider, Signature};

use super::replica::Replica;
use super::{Site, eventually};

const NAVIGATION: [(&str, &str); 2] = [("sec-fetch-mode", "navigate"), ("sec-fetch-dest", "document")];

#[derive(Clone)]
pub struct Visitor {
    pub provider: Provider,
    /// The replica that it reaches.
    pub gate: String,
    /// What the provider says of it.
    pub claims: Value,
    pub signature: Signature,
    /// A host whose cookies it refuses.
    pub blocked_host: Option<String>,
    /// Each is kept by its host and its name.
    pub cookies: BTreeMap<(String, String), String>,
}

pub struct Reply {
    pub url: String,
    pub status: u16,
    pub headers: HeaderMap,
    pub body: String,
}

impl std::fmt::Debug for Reply {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let body = if self.body.contains("<main") { self.text() } else { self.body.clone() };
        write!(out, "{:.300} answers {} with {:?}: {body}", self.url, self.status, self.headers)
    }
}

impl Reply {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(|value| value.to_str().unwrap())
    }

    /// Returns the status, and the gate's name for the cause.
    pub fn verdict(&self) -> (u16, &str) {
        (self.status, self.header("berth-refusal").unwrap_or_default())
    }

    #[track_caller]
    pub fn location(&self) -> &str {
        self.header("location").unwrap_or_else(|| panic!("it is no redirect: {self:#?}"))
    }

    /// Returns what the stand-in for a pod says it has got.
    #[track_caller]
    pub fn at_the_pod(&self) -> Value {
        serde_json::from_str(&self.body).ok().filter(|_| self.status == 200).unwrap_or_else(|| panic!("{self:#?}"))
    }

    /// Returns where the link with this text leads.
    #[track_caller]
    pub fn link(&self, text: &str) -> String {
        let Some((before, _)) = self.body.split_once(&format!("\">{text}</a>")) else { panic!("{self:#?}") };
        before.rsplit('"').next().unwrap().replace("&amp;", "&")
    }

    /// Returns the words of the page's main part.
    pub fn text(&self) -> String {
        let main = self.body.split("<main").nth(1).and_then(|rest| rest.split("</main>").next());
        let pieces = main.unwrap_or(&self.body).split('<').filter_map(|piece| Some(piece.split_once('>')?.1));
        pieces.collect::<Vec<_>>().join(" ").split_whitespace().collect::<Vec<_>>().join(" ").replace(" .", ".")
    }

    /// Returns where the link with this label leads.
    pub fn labelled_link(&self, label: &str) -> Option<String> {
        let before = self.body.split_once(&format!("\" aria-label=\"{label}\">"))?.0;
        Some(before.rsplit('"').next()?.replace("&amp;", "&"))
    }

    /// Returns the form of the button with this label.
    pub fn button(&self, label: &str) -> Option<Button> {
        let mut forms = self.body.split("<form method=\"post\" action=\"").skip(1);
        let form =
            forms.find(|form| form.split("</form>").next().unwrap().contains(&format!("aria-label=\"{label}\"")))?;
        let url = format!("https://{}{}", split(&self.url).0, form.split('"').next()?.replace("&amp;", "&"));
        Some(Button { url, token: form.split("value=\"").nth(1)?.split('"').next()?.to_owned() })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Button {
    pub url: String,
    pub token: String,
}

fn send(method: &str, url: &str, headers: HeaderMap, body: &str) -> anyhow::Result<http::Response<String>> {
    let mut request = http::Request::builder().method(method).uri(url).body(body)?;
    *request.headers_mut() = headers;
    let (head, mut body) = local_agent(&[], Duration::from_secs(60)).run(request)?.into_parts();
    Ok(http::Response::from_parts(head, body.read_to_string()?))
}

fn split(url: &str) -> (&str, &str) {
    let rest = url.strip_prefix("https://").unwrap_or_else(|| panic!("{url} is not one of the gate's"));
    rest.split_at(rest.find('/').unwrap())
}

impl Visitor {
    pub(super) fn new(site: &Site, email: &str) -> Self {
        Self::at(&site.gate, &site.provider, email)
    }

    pub fn at(gate: &Replica, provider: &Provider, email: &str) -> Self {
        Self {
            provider: provider.clone(),
            gate: gate.url.clone(),
            claims: json!({"email": email, "email_verified": true}),
            signature: Signature::Good,
            blocked_host: None,
            cookies: BTreeMap::new(),
        }
    }

    /// Returns the place of one of the cookies of this URL's host.
    pub fn slot(url: &str, name: &str) -> (String, String) {
        (split(url).0.to_owned(), name.to_owned())
    }

    fn jar(&self, host: &str) -> String {
        let own = self.cookies.iter().filter(|((of, _), _)| of == host);
        own.map(|((_, name), value)| format!("{name}={value}")).collect::<Vec<_>>().join("; ")
    }

    /// Sends the head of a request as it is written here, and leaves the connection to the test.
    pub fn connect(&self, method: &str, url: &str, headers: &str) -> BufReader<TcpStream> {
        let (host, target) = split(url);
        let head = format!("{method} {target} HTTP/1.1\r\nHost: {host}\r\nCookie: {}\r\n{headers}\r\n", self.jar(host));
        xtask::stand_in::pod::send(self.gate.trim_start_matches("http://"), &head).unwrap()
    }

    /// Makes one request, with the cookies that it has for the host.
    pub fn request(&mut self, method: &str, url: &str, headers: &[(&str, &str)]) -> Reply {
        self.request_with(method, url, headers, "")
    }

    fn request_with(&mut self, method: &str, url: &str, headers: &[(&str, &str)], body: &str) -> Reply {
        let (host, path) = split(url);
        let jar = self.jar(host);
        let all = [("host", host)]
            .into_iter()
            .chain(headers.iter().copied())
            .chain((!jar.is_empty()).then_some(("cookie", &*jar)));
        let all = all.map(|(name, value)| (HeaderName::try_from(name).unwrap(), HeaderValue::try_from(value).unwrap()));
        let (head, body) = send(method, &format!("{}{path}", self.gate), all.collect(), body).unwrap().into_parts();
        for header in head.headers.get_all("set-cookie") {
            let cookie = cookie::Cookie::parse(header.to_str().unwrap()).unwrap();
            assert!(header.len() <= 4096, "a browser would drop a cookie of {} bytes", header.len());
            assert!(
                cookie.name().starts_with("__Host-")
                    && cookie.secure() == Some(true)
                    && cookie.http_only() == Some(true)
            );
            assert_eq!((cookie.path(), cookie.domain()), (Some("/"), None));
            match cookie.max_age().is_some_and(|age| age.is_zero()) || self.blocked_host.as_deref() == Some(host) {
                true => self.cookies.remove(&Self::slot(url, cookie.name())),
                false => self.cookies.insert(Self::slot(url, cookie.name()), cookie.value().to_owned()),
            };
        }
        Reply { url: url.to_owned(), status: head.status.as_u16(), headers: head.headers, body }
    }

    /// Asks as a page's script does.
    pub fn fetch(&mut self, url: &str) -> Reply {
        self.request("GET", url, &[("sec-fetch-mode", "cors"), ("sec-fetch-site", "same-origin")])
    }

    /// Goes to the URL, and follows no redirect.
    pub fn step(&mut self, url: &str) -> Reply {
        self.request("GET", url, &NAVIGATION)
    }

    /// Follows redirects from the URL, logging in on the way. It stops before one that has `stop` in it.
    pub fn follow_until(&mut self, url: &str, stop: &str) -> Result<String, Reply> {
        let mut url = url.to_owned();
        // Chromium gives up after as many.
        for _ in 0..20 {
            if url.starts_with(&self.provider.issuer) {
                url = self.provider.authorise(&url, &self.claims, self.signature).unwrap();
            } else {
                let reply = self.step(&url);
                let Some(next) = reply.header("location") else { return Err(reply) };
                url = next.to_owned();
            }
            if url.contains(stop) {
                return Ok(url);
            }
        }
        panic!("the redirects do not end, at {url}");
    }

    pub fn open(&mut self, url: &str) -> Reply {
        self.follow_until(url, "\0").unwrap_err()
    }

    /// Opens the URL until the gate has seen what the test has just changed.
    #[track_caller]
    pub fn await_page(&mut self, url: &str, holds: impl Fn(&Reply) -> bool) -> Reply {
        eventually(url, || match self.open(url) {
            reply if holds(&reply) => Ok(Some(reply)),
            reply => Err(anyhow::anyhow!("it answers {:?}: {}", reply.verdict(), reply.text())),
        })
    }

    #[track_caller]
    pub fn await_text(&mut self, url: &str, text: &str) -> Reply {
        self.await_page(url, |reply| reply.text().contains(text))
    }

    /// Follows a page's link to a question, and returns the button with the same label that says yes.
    #[track_caller]
    pub fn confirming(&mut self, page: &Reply, label: &str) -> Button {
        let url = page.labelled_link(label).unwrap_or_else(|| panic!("no {label} in {}", page.text()));
        self.open(&url).button(label).unwrap()
    }

    #[track_caller]
    pub fn await_status(&mut self, url: &str, status: u16) -> Reply {
        self.await_page(url, |reply| reply.status == status)
    }

    /// Posts a form from a page of the URL's own host.
    pub fn post(&mut self, url: &str) -> Reply {
        self.press(&Button { url: url.to_owned(), token: String::new() })
    }

    pub fn press(&mut self, button: &Button) -> Reply {
        self.submit(button, "")
    }

    /// Presses a button whose form has these further fields, each after an ampersand.
    pub fn submit(&mut self, button: &Button, fields: &str) -> Reply {
        let origin = format!("https://{}", split(&button.url).0);
        let form = ("content-type", "application/x-www-form-urlencoded");
        let headers = [NAVIGATION[0], NAVIGATION[1], ("origin", &origin), ("sec-fetch-site", "same-origin"), form];
        let token = percent_encoding::utf8_percent_encode(&button.token, percent_encoding::NON_ALPHANUMERIC);
        self.request_with("POST", &button.url, &headers, &format!("token={token}{fields}"))
    }
}
