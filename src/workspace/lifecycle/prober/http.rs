//! An HTTP client for servers that berth does not trust. The client follows no redirects, keeps no connections and
//! limits the size of a response. Its errors never quote the response.

use axum::body::Bytes;
use http::header::{AUTHORIZATION, CONNECTION, DATE, LOCATION};
use http::{HeaderValue, StatusCode};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use reqwest::redirect::Policy;
use reqwest::{Client, ClientBuilder};
use serde::de::DeserializeOwned;

use super::now;

/// A difference of up to this many seconds between a server's clock and berth's is ignored.
const CLOCK_TOLERANCE_SECONDS: i64 = 3;

pub struct Http {
    client: Client,
    max_response_kib: usize,
}

pub struct Reply {
    pub status: StatusCode,
    pub location: Option<String>,
    body: Bytes,
    /// How many seconds the server's clock is ahead of berth's.
    clock_offset: i64,
}

impl Http {
    /// Returns a client for plain HTTP, as used for users' servers. The client trusts no certificates.
    pub fn plain() -> anyhow::Result<Self> {
        Self::of(Client::builder().tls_certs_only([]))
    }

    /// Returns a client that trusts the system's certificate authorities.
    pub fn secure() -> anyhow::Result<Self> {
        Self::of(Client::builder().https_only(true))
    }

    fn of(builder: ClientBuilder) -> anyhow::Result<Self> {
        let client = builder.no_proxy().redirect(Policy::none()).pool_max_idle_per_host(0).build()?;
        Ok(Self { client, max_response_kib: 256 })
    }

    pub fn with_limit(self, kibibytes: usize) -> Self {
        Self { max_response_kib: kibibytes, ..self }
    }

    /// Sends a GET request. `what` names the request in error messages. The body is read only if the status is 200.
    pub async fn get(&self, what: &str, url: &str, authorization: Option<String>) -> Result<Reply, String> {
        let mut request = self.client.get(url).header(CONNECTION, "close");
        if let Some(text) = authorization {
            let mut value = HeaderValue::try_from(text).map_err(|_| "its token cannot be sent in a header")?;
            value.set_sensitive(true);
            request = request.header(AUTHORIZATION, value);
        }
        let request = request.build().map_err(|_| "its URL is malformed")?;
        let broken = || format!("the connection for {what} broke");
        let response = self.client.execute(request).await.map_err(|error| match error.is_connect() {
            true => format!("the server cannot be reached: {}", anyhow::Error::from(error).root_cause()),
            false => broken(),
        })?;
        let (head, body) = http::Response::from(response).into_parts();
        let date = head.headers.get(DATE).and_then(|date| jiff::fmt::rfc2822::parse(date.to_str().ok()?).ok());
        let clock_offset = date
            .map(|date| date.timestamp().as_second() - now())
            .filter(|clock_offset| clock_offset.abs() > CLOCK_TOLERANCE_SECONDS);
        let location = head.headers.get(LOCATION).and_then(|location| location.to_str().ok()).map(str::to_owned);
        let mut reply =
            Reply { status: head.status, location, body: Bytes::new(), clock_offset: clock_offset.unwrap_or_default() };
        if head.status == StatusCode::OK {
            let collected = Limited::new(body, self.max_response_kib << 10).collect().await;
            reply.body =
                collected.map(|body| body.to_bytes()).map_err(|error| match error.is::<LengthLimitError>() {
                    true => format!("{what} answered with more than {} KiB", self.max_response_kib),
                    false => broken(),
                })?;
        }
        Ok(reply)
    }
}

impl Reply {
    pub fn json<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_slice(&self.body).ok()
    }

    /// Whether the body begins as a JSON list or object does, whatever follows.
    pub fn looks_like_json(&self) -> bool {
        matches!(self.body.trim_ascii_start().first(), Some(b'[' | b'{'))
    }

    /// Converts a time from the server's clock to berth's, so that a server whose clock is behind does not look idle.
    pub fn local(&self, seconds: i64) -> i64 {
        seconds.saturating_sub(self.clock_offset)
    }
}
