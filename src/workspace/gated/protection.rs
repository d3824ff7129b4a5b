//! Tests whether the cluster enforces NetworkPolicies. Some network plugins ignore them.
//!
//! The gate listens on a second port, which the chart's own NetworkPolicy closes. If berth gets a response from that
//! port, policies are not enforced, and any pod can reach any workspace too.

use std::time::Duration;

use reqwest::{Client, Url};
use serde::{Deserialize, Serialize};

use super::{NAME, PING};
use crate::framework::view::{Context, Unknown};
use crate::k8s::condition::Condition;
use crate::k8s::meta::Key;
use crate::k8s::resource::PROTECTION;

pub const PROTECTED: &str = "Protected";
const REQUEST_TIMEOUT: Duration = Duration::from_secs(2);
/// How many times the closed port is tried. A NetworkPolicy never blocks traffic from a node to its own pods. So an
/// operator on the host network needs several attempts to reach a replica of the gate on another node.
const MAX_ATTEMPTS: usize = 6;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Default)]
pub enum Protection {
    Enforced,
    #[default]
    NotEnforced,
    /// The gate did not respond on its open port either. Holds the error.
    Unclear(String),
}

impl Protection {
    /// The key under which the leader keeps its result in the cache.
    pub fn key() -> Key {
        Key::new("", "cluster")
    }

    /// Returns `None` until the leader has a result.
    pub fn of(cx: Context) -> Result<Option<Self>, Unknown> {
        Ok(cx.view.get(&PROTECTION, "", &Self::key().name)?.map(|stored| stored.read()))
    }

    /// Returns the result as it is spelled in metrics.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Enforced => "enforced",
            Self::NotEnforced => "not-enforced",
            Self::Unclear(_) => "unclear",
        }
    }

    pub fn message(&self) -> String {
        match self {
            Self::Enforced => {
                "the cluster enforces NetworkPolicies, so other namespaces cannot go round the gate".to_owned()
            }
            Self::NotEnforced => {
                "the cluster does not enforce NetworkPolicies, so any pod can reach a workspace without a login"
                    .to_owned()
            }
            Self::Unclear(why) => {
                format!(
                    "berth cannot tell whether the cluster enforces NetworkPolicies, since the gate does not answer: {why}"
                )
            }
        }
    }

    pub fn condition(&self) -> Condition {
        match self {
            Self::Enforced => Condition::new(PROTECTED, true, "Tested", &self.message()),
            Self::NotEnforced => Condition::new(PROTECTED, false, "NotEnforced", &self.message()),
            Self::Unclear(_) => Condition::unknown(PROTECTED, "NoAnswer", &self.message()),
        }
    }
}

/// Calls the gate's open port and its closed port. Create this after the Kubernetes client, which installs the
/// process's TLS crypto provider.
pub struct NetworkTest {
    client: Client,
    open: Url,
    closed: Url,
}

impl NetworkTest {
    pub fn new(gate_url: &str, closed_port: u16) -> anyhow::Result<Self> {
        let open = Url::parse(gate_url)?.join(PING)?;
        let mut closed = open.clone();
        closed.set_port(Some(closed_port)).map_err(|()| anyhow::anyhow!("{gate_url} has no host"))?;
        let client = Client::builder().no_proxy().timeout(REQUEST_TIMEOUT).pool_max_idle_per_host(0).build()?;
        Ok(Self { client, open, closed })
    }

    pub async fn run(&self) -> Protection {
        self.compare().await.unwrap_or_else(Protection::Unclear)
    }

    /// A failure on the closed port proves enforcement only if the open port responds both before and after it.
    async fn compare(&self) -> Result<Protection, String> {
        self.ping(&self.open).await?;
        for _ in 0..MAX_ATTEMPTS {
            if self.ping(&self.closed).await.is_err() {
                return self.ping(&self.open).await.map(|()| Protection::Enforced);
            }
        }
        Ok(Protection::NotEnforced)
    }

    /// Succeeds only if the response is the gate's own, because a service mesh's sidecar accepts any connection.
    async fn ping(&self, url: &Url) -> Result<(), String> {
        let response = async { self.client.get(url.clone()).send().await?.text().await };
        let text = response.await.map_err(|error| anyhow::Error::from(error.without_url()).root_cause().to_string())?;
        if text == NAME { Ok(()) } else { Err("something else answers in its place".to_owned()) }
    }
}
