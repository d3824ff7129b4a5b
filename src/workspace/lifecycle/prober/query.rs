//! The administrator's Prometheus query for busy pods (`--busy-query`), which can cover GPUs, SSH or anything else. The
//! query can only prevent a stop. While it fails, nothing is stopped as idle.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use serde::de::IgnoredAny;
use tracing::warn;

use super::http::Http;
use super::{ProbeMode, Settings};
use crate::k8s::meta::Key;

const TIMEOUT: Duration = Duration::from_secs(20);
const MAX_RESPONSE_KIB: usize = 8 << 10;

pub type BusyPods = HashSet<Key>;

pub struct Query {
    http: Http,
    url: String,
    token_file: Option<PathBuf>,
}

#[derive(Deserialize)]
struct Response {
    data: Data,
    #[serde(default)]
    warnings: Vec<String>,
}

#[derive(Deserialize)]
struct Data {
    /// Only an instant vector fits this type.
    result: Vec<Series>,
}

#[derive(Deserialize)]
struct Series {
    metric: Labels,
    #[serde(rename = "value")]
    _value: IgnoredAny,
}

/// A series may have many more labels, which are skipped without being stored.
#[derive(Deserialize)]
struct Labels {
    namespace: Option<Box<str>>,
    pod: Option<Box<str>>,
    exported_namespace: Option<Box<str>>,
    exported_pod: Option<Box<str>>,
}

pub fn url_setting(text: &str) -> Result<String, &'static str> {
    let url = text.parse::<http::Uri>().ok().filter(|url| matches!(url.scheme_str(), Some("http" | "https")));
    match url.filter(|url| url.query().is_none()).and_then(|url| url.authority().cloned()) {
        None => Err("expected an http or https URL with no query"),
        // Settings are logged, so the URL must not contain a credential.
        Some(authority) if authority.as_str().contains('@') => Err("use --prometheus-token-file for a credential"),
        Some(_) => Ok(text.trim_end_matches('/').to_owned()),
    }
}

impl Query {
    pub fn new(settings: &Settings) -> anyhow::Result<Option<Self>> {
        let (Some(query), Some(base)) = (&settings.busy_query, &settings.prometheus_url) else { return Ok(None) };
        let http = match base.starts_with("https") {
            true => Http::secure()
                .context("--prometheus-url needs a certificate authority; name a file in SSL_CERT_FILE")?,
            false => Http::plain()?,
        };
        let url = format!("{base}/api/v1/query?query={}", utf8_percent_encode(query, NON_ALPHANUMERIC));
        Ok(Some(Self {
            http: http.with_limit(MAX_RESPONSE_KIB),
            url,
            token_file: settings.prometheus_token_file.clone(),
        }))
    }

    pub async fn busy_pods(&self, mode: ProbeMode) -> Result<BusyPods, String> {
        let result = tokio::time::timeout(TIMEOUT, self.fetch()).await;
        result.unwrap_or_else(|_| Err("it did not answer within 20 s".to_owned())).map_err(|error| {
            if mode == ProbeMode::Command {
                return format!("--busy-query failed: {error}");
            }
            warn!(error, "--busy-query failed, so nothing is stopped as idle");
            "the administrator's query for busy pods failed; berth's log says why".to_owned()
        })
    }

    async fn fetch(&self) -> Result<BusyPods, String> {
        let token = self.token_file.as_ref().map(std::fs::read_to_string).transpose();
        let token = token.map_err(|error| format!("--prometheus-token-file cannot be read: {error}"))?;
        let reply = self.http.get("Prometheus", &self.url, token.map(|it| format!("Bearer {}", it.trim()))).await?;
        if reply.status != http::StatusCode::OK {
            return Err(format!("Prometheus answered {}; try the query there", reply.status));
        }
        pods_in(reply.json().ok_or("the answer is not an instant vector")?)
    }
}

fn pods_in(Response { data: Data { result: all }, warnings }: Response) -> Result<BusyPods, String> {
    if let Some(warning) = warnings.first() {
        return Err(format!("the answer may be partial: {warning}"));
    }
    let mut busy = BusyPods::new();
    for Series { metric, .. } in all {
        // In a GPU exporter's series, `pod` is the exporter's own pod and `exported_pod` is the pod that uses the GPU.
        let labels = [(metric.namespace, metric.pod), (metric.exported_namespace, metric.exported_pod)];
        let pods = labels.map(|(namespace, pod)| Some(Key { namespace: namespace?, name: pod? }));
        if pods == [None, None] {
            return Err("a series lacks the labels namespace and pod".to_owned());
        }
        busy.extend(pods.into_iter().flatten());
    }
    Ok(busy)
}
