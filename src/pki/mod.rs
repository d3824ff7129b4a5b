//! The webhook's certificate: from mounted files, or from a CA of berth's own that all replicas share.

mod authority;
mod mounted;
mod publish;
mod resolver;
mod rotation;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use futures::future::BoxFuture;
use futures::{FutureExt, StreamExt};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::server::WebPkiClientVerifier;
use tokio_rustls::TlsAcceptor;
use tracing::warn;

use self::mounted::Mounted;
use self::publish::Publisher;
use self::resolver::Resolver;
use self::rotation::OwnCa;
use crate::cluster::backoff::jitter;
use crate::cluster::client::Client;
use crate::cluster::list::Selection;
use crate::cluster::transport::provider;
use crate::cluster::watch::updates;
use crate::framework::dynamic::Kinds;
use crate::framework::metrics::{Labels, register};
use crate::install::{CA_SECRET, NAME, WEBHOOK_SERVICE};
use crate::k8s::api_error::ApiError;
use crate::k8s::duration;
use crate::k8s::resource::{MUTATING_WEBHOOKS, SECRET, VALIDATING_WEBHOOKS};

/// How often the mounted files and the expiry times are checked.
const POLL_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Clone, Debug, clap::Args)]
#[group(id = "pki")]
pub struct Settings {
    /// Outside a cluster: berth registers its own webhook configurations at this base URL
    #[arg(long, value_name = "URL", value_parser = url_setting)]
    webhook_url: Option<http::Uri>,
    /// The Service in front of the webhook, for which berth's own CA issues the certificate
    #[arg(long, default_value = WEBHOOK_SERVICE, value_name = "NAME")]
    webhook_service: String,
    /// Serve tls.crt and tls.key from this folder, as cert-manager writes them. Without it berth runs its own CA
    #[arg(long, value_name = "FOLDER")]
    cert_dir: Option<PathBuf>,
    /// Admit only callers with a client certificate that this CA has signed
    #[arg(long, value_name = "FILE")]
    client_ca: Option<PathBuf>,
    /// How long berth's own CA is valid. It is replaced after two thirds of that
    #[arg(long, default_value = "3650d", value_name = "DURATION", value_parser = duration::setting)]
    ca_validity: Duration,
    /// How long a new CA is trusted before it signs, and the old one after
    #[arg(long, default_value = "10m", value_name = "DURATION", value_parser = duration::setting)]
    ca_overlap: Duration,
}

fn url_setting(text: &str) -> Result<http::Uri, String> {
    let url = text.parse::<http::Uri>().ok().filter(|url| url.scheme_str() == Some("https") && url.query().is_none());
    url.ok_or_else(|| "expected an https URL, such as https://127.0.0.1:9443".to_owned())
}

/// The gauge of when each certificate expires.
#[derive(Clone)]
struct Expiry(Family<Labels<1>, Gauge>);

impl Expiry {
    fn set(&self, certificate: &'static str, expires: jiff::Timestamp) {
        self.0.get_or_create(&[("certificate", certificate)]).set(expires.as_second());
    }
}

enum Source {
    Mounted(Mounted),
    Own(Box<OwnCa>),
}

/// Returns the webhook's TLS acceptor, and the task that keeps its certificate current and trusted. The task calls
/// `report` with `Ok` while all is well, and otherwise with the reason.
pub fn start(
    settings: &Settings,
    namespace: &str,
    kinds: &Kinds,
    client: &Client,
    registry: &mut Registry,
    report: impl Fn(Result<(), String>) + Send + 'static,
) -> anyhow::Result<(TlsAcceptor, BoxFuture<'static, ()>)> {
    let help = "When the serving certificate, or berth's own CA, expires";
    let expiry = Expiry(register(registry, "certificate_expiry_timestamp_seconds", help, Family::default()));
    let resolver = Arc::new(Resolver::new(expiry.clone()));
    let mut watched = vec![(&MUTATING_WEBHOOKS, "", NAME), (&VALIDATING_WEBHOOKS, "", NAME)];
    let mut source = match &settings.cert_dir {
        Some(folder) => Source::Mounted(Mounted::new(folder.clone(), resolver.clone(), settings.webhook_url.is_some())),
        None => {
            watched.push((&SECRET, namespace, CA_SECRET));
            Source::Own(Box::new(OwnCa::new(settings, namespace, client.clone(), resolver.clone(), expiry)))
        }
    };
    let watches = watched.into_iter().map(|(resource, namespace, name)| {
        let named = Selection::new(resource, namespace, &format!("metadata.name={name}"));
        updates(client, resource, Selection { labels: None, ..named }).boxed()
    });
    let mut changes = futures::stream::select_all(watches).ready_chunks(16);
    let mut publisher = Publisher::new(client.clone(), kinds.clone(), settings.webhook_url.as_ref());

    let maintain = async move {
        let mut is_stale = true;
        let mut last_error = String::new();
        loop {
            let result = match &mut source {
                Source::Mounted(files) => files.maintain(&mut publisher, is_stale).await,
                Source::Own(ca) => ca.maintain(&mut publisher, is_stale).await,
            };
            // Every replica reacts to the same change, so all but one get a conflict. A conflict is retried and not
            // reported.
            if result.as_ref().is_err_and(|error| error.downcast_ref().is_some_and(ApiError::is_conflict)) {
                is_stale = true;
                tokio::time::sleep(jitter(POLL_INTERVAL / 10)).await;
                continue;
            }
            let error = result.err().map(|error| format!("{error:#}")).unwrap_or_default();
            if error.is_empty() {
                report(Ok(()));
            } else if error != last_error {
                warn!(error, "the webhook's certificate is not in order; the last good one, if any, stays in use");
                report(Err(error.clone()));
            }
            last_error = error;
            is_stale = tokio::time::timeout(POLL_INTERVAL, changes.next()).await.is_ok() || !last_error.is_empty();
        }
    };
    Ok((acceptor(settings, resolver)?, maintain.boxed()))
}

fn acceptor(settings: &Settings, resolver: Arc<Resolver>) -> anyhow::Result<TlsAcceptor> {
    // Disable P-384. As a server, rustls picks it whenever it is offered, which costs a second round trip. Every client
    // supports P-256.
    let mut cryptography = provider();
    cryptography.kx_groups.retain(|group| group.name() != rustls::NamedGroup::secp384r1);
    let builder =
        rustls::ServerConfig::builder_with_provider(cryptography.into()).with_safe_default_protocol_versions()?;
    let builder = match &settings.client_ca {
        None => builder.with_no_client_auth(),
        Some(path) => {
            let verifier = || {
                let mut roots = rustls::RootCertStore::empty();
                for certificate in CertificateDer::pem_file_iter(path)? {
                    roots.add(certificate?)?;
                }
                anyhow::Ok(WebPkiClientVerifier::builder_with_provider(Arc::new(roots), provider().into()).build()?)
            };
            builder.with_client_cert_verifier(
                verifier().with_context(|| format!("--client-ca {} holds no usable CA certificate", path.display()))?,
            )
        }
    };
    Ok(Arc::new(builder.with_cert_resolver(resolver)).into())
}
