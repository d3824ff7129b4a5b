//! The gate: the only way from outside the cluster to a workspace. It has three parts.
//!
//! `proxy` decides who a caller is and whether they may use the workspace, and forwards the request to its pod. `login`
//! has OpenID Connect, the sessions, and the keys that encrypt them. `pages` is an axum application with all that
//! a user sees of the gate.
//!
//! Start at `router`, which gives each request to one of the three. `cluster` has what they know of Kubernetes,
//! and `hubs` adds the rights and the pages that only Hubs have.

mod cluster;
mod hubs;
mod limits;
mod login;
mod metrics;
mod pages;
mod proxy;
mod refusal;
mod request_head;
mod router;
mod settings;

use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use futures::future::BoxFuture;
use prometheus_client::registry::Registry;

use self::cluster::{Access, Bindings, Changes, Directory, KeyStore, LastRequests, Pods};
use self::hubs::{HUB, Hubs};
use self::limits::{ConcurrencyLimit, LogLimit, RateLimit, TtlCache};
use self::login::Provider;
use self::metrics::Metrics;
use self::proxy::Tunnels;
pub use self::router::{Router, is_from_a_pod, ping_router};
pub use self::settings::Settings;
use crate::cluster::client::Client;
use crate::cluster::etcd_restore;
use crate::framework::dynamic::AnyKind;
use crate::framework::fair::Semaphore;
use crate::k8s::resource::ROLE_BINDING;
use crate::workspace::gated::{self, Domain};

/// The state that all requests share.
pub struct Gate {
    domain: Domain,
    /// Whom users are to ask for help. It may be empty.
    contact: String,
    adds_notice: bool,
    session_time: Duration,
    client: Client,
    provider: Option<Provider>,
    key_store: KeyStore,
    access: Access,
    directory: Directory,
    pods: Arc<Pods>,
    changes: Arc<Changes>,
    hubs: Hubs,
    /// The kind Hub, if it is served.
    hub_kind: Option<Arc<dyn AnyKind>>,
    /// Who has lately opened whose server in a Hub.
    visits: TtlCache<()>,
    bindings: Bindings,
    requests: LastRequests,
    /// The tickets that this replica has redeemed.
    redeemed_tickets: TtlCache<()>,
    /// The logins whose code this replica has sent to the provider.
    finished_logins: TtlCache<()>,
    login_log_limit: LogLimit,
    button_presses: RateLimit,
    /// Every write that a user asks for takes one of these.
    write_permits: Semaphore,
    open_requests: Arc<ConcurrencyLimit>,
    tunnels: Tunnels,
    metrics: Metrics,
}

/// Tells the process whether a part of the gate is ready, or what it waits for.
pub type ReadinessReport = Box<dyn Fn(Result<(), String>) + Send + Sync>;

impl Gate {
    /// `namespace` is that of the gate's Secret.
    pub fn new(
        settings: &Settings,
        shared: &gated::Settings,
        kinds: Vec<Arc<dyn AnyKind>>,
        namespace: String,
        client: Client,
        registry: &mut Registry,
    ) -> anyhow::Result<Arc<Self>> {
        let Some(domain) = shared.gate_domain.clone() else {
            anyhow::bail!("the gate needs --gate-domain, with the value that berth run has");
        };
        let changes = Arc::<Changes>::default();
        let (mut hub_kinds, kinds): (Vec<_>, _) = kinds.into_iter().partition(|kind| *kind.info().resource == HUB);
        Ok(Arc::new(Self {
            contact: settings.gate_contact.clone().unwrap_or_default(),
            adds_notice: settings.gate_notice,
            session_time: settings.gate_session_time,
            provider: Provider::new(&settings.oidc, &domain)?,
            key_store: KeyStore::new(client.clone(), namespace, settings),
            access: Access::new(client.clone()),
            directory: Directory::new(kinds, changes.clone()),
            pods: Arc::new(Pods::new(changes.clone())),
            changes,
            hubs: Hubs::default(),
            hub_kind: hub_kinds.pop(),
            visits: TtlCache::default(),
            bindings: Bindings::default(),
            requests: LastRequests::new(shared.gate_request_period),
            redeemed_tickets: TtlCache::default(),
            finished_logins: TtlCache::default(),
            login_log_limit: LogLimit::default(),
            button_presses: RateLimit::per_second(limits::BUTTON_PRESSES),
            write_permits: Semaphore::new(limits::WRITES_AT_ONCE),
            open_requests: ConcurrencyLimit::new(limits::OPEN_REQUESTS),
            tunnels: Tunnels::default(),
            metrics: Metrics::new(registry),
            client,
            domain,
        }))
    }

    /// Returns the gate's background tasks. None of them ever ends.
    pub fn tasks(self: &Arc<Self>, report: impl Fn(String) -> ReadinessReport) -> Vec<BoxFuture<'static, ()>> {
        let keys = report("keys".to_owned());
        let gate = self.clone();
        let mut tasks = vec![async move { gate.key_store.run(keys).await }.boxed()];
        let gate = self.clone();
        tasks.push(async move { gate.requests.run(&gate.client, &gate.directory).await }.boxed());
        let gate = self.clone();
        tasks.push(async move { etcd_restore::detect(&gate.client, &ROLE_BINDING).await }.boxed());
        // A watch that fails after the first list leaves the replica ready, and shows in a metric.
        let report = |name: String| self.metrics.with_watch_gauge(&name, report(name.clone()));
        for kind in self.directory.kinds() {
            let plural = kind.info().resource.plural;
            let listed = report(plural.to_owned());
            let gate = self.clone();
            let of = kind.clone();
            tasks.push(async move { gate.directory.follow(&gate.client, &*of, listed).await }.boxed());
            let listed = report(format!("pods of {plural}"));
            let gate = self.clone();
            let of = kind.info();
            tasks.push(async move { gate.pods.follow(&gate.client, of, listed).await }.boxed());
        }
        if let Some(kind) = self.hub_kind.clone() {
            let listed = report(HUB.plural.to_owned());
            let gate = self.clone();
            tasks.push(async move { gate.hubs.follow(&gate.client, &*kind, listed).await }.boxed());
        }
        for resource in Bindings::RESOURCES {
            let listed = report(resource.plural.to_owned());
            let gate = self.clone();
            tasks.push(async move { gate.bindings.follow(&gate.client, resource, listed).await }.boxed());
        }
        tasks
    }

    /// Ends this replica's websockets so that their clients lose nothing, and returns once all have ended.
    pub async fn close_websockets(&self) {
        self.tunnels.close().await;
    }
}
