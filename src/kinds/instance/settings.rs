//! The settings of the Instance kind.

use std::path::PathBuf;

use clap::ArgAction::Set;
use kube::core::Selector;
use tracing::warn;

use super::environment::GUEST_MODES;
use crate::k8s::image::{is_tag, tag};
use crate::k8s::names::namespace_setting;
use crate::k8s::selector;
use crate::kinds::Shared;
use crate::workspace::exposure::{Backend, Exposure, Guests, Login, settings};
use crate::workspace::pod_checks::image;

/// CrownLabs tags its images with a release or a commit, and never with `latest`. v0.15.0 is the last release that has
/// the desktop's two images, and `content-tools` is in no release yet.
const PINNED_TAGS: [(&str, &str); 4] = [
    ("crownlabs/content-tools", "e62be9e8a8712d64664527c9195790fa3884613d"),
    ("crownlabs/content-downloader", "v0.15.0"),
    ("crownlabs/tigervnc", "v0.15.0"),
    ("crownlabs/websockify", "v0.15.0"),
];

#[derive(Clone, Debug, clap::Args)]
#[group(id = "instance")]
pub struct Settings {
    /// A label selector for the namespaces whose Instances are served [default: all namespaces]
    #[arg(long = "instance-namespace-selector", value_name = "SELECTOR", value_parser = selector::parse)]
    pub namespace_selector: Option<Selector>,
    /// The host of Instances' routes and URLs
    #[arg(long = "instance-host", default_value = "crownlabs.polito.it", value_name = "HOST", value_parser = settings::host)]
    pub host: String,
    /// Have ingress-nginx authenticate each request
    #[arg(long = "instance-auth", action = Set, default_value = "true")]
    auth: bool,
    /// The base URL of the authenticating proxy
    #[arg(long = "instance-auth-url", value_name = "URL")]
    auth_url: Option<String>,
    /// Let a Template's Exam and Exercise modes drop authentication
    #[arg(long = "instance-unauthenticated-modes", action = Set, default_value = "false")]
    pub unauthenticated_modes: bool,
    /// Publish by HTTPRoute and not by Ingress
    #[arg(long = "instance-gateway-api", action = Set, default_value = "false")]
    pub gateway_api: bool,
    /// The Gateway of those HTTPRoutes
    #[arg(long = "instance-gateway", id = "instance-gateway", value_name = "NAMESPACE/NAME", value_parser = settings::gateway)]
    pub gateway: Option<String>,
    /// Make status.url lead straight to an only environment, as 2023 clients expect
    #[arg(long = "instance-direct-status-url", action = Set, default_value = "false")]
    pub direct_status_url: bool,
    /// Namespaces beside a Template's own from which it may clone a disk or mount a SharedVolume
    #[arg(long = "instance-source-namespaces", value_delimiter = ',', value_name = "NAMESPACES", value_parser = namespace_setting)]
    pub source_namespaces: Vec<String>,
    /// The storage class that mirrors a SharedVolume into a tenant's namespace
    #[arg(long = "instance-mirror-storage-class", default_value = "pvc-mirror", value_name = "CLASS")]
    pub mirror_storage_class: String,
    /// A public key that every virtual machine accepts, read at start
    #[arg(long = "instance-master-key", value_name = "FILE")]
    master_key: Option<PathBuf>,
    /// The tag for those of the four images below that have none [default: a pinned one for CrownLabs' own images, otherwise latest]
    #[arg(long = "instance-sidecars-tag", value_name = "TAG")]
    sidecars_tag: Option<String>,
    /// The image that downloads an environment's content
    #[arg(long = "instance-content-tools-image", default_value = "crownlabs/content-tools", value_name = "IMAGE", value_parser = image::setting)]
    pub content_tools_image: String,
    /// The 2023 downloader, to use in its place
    #[arg(long = "instance-content-downloader-image", value_name = "IMAGE", value_parser = image::setting)]
    pub content_downloader_image: Option<String>,
    /// The X server of a desktop container
    #[arg(long = "instance-vnc-image", default_value = "crownlabs/tigervnc", value_name = "IMAGE", value_parser = image::setting)]
    pub vnc_image: String,
    /// The web proxy of a desktop container
    #[arg(long = "instance-websockify-image", default_value = "crownlabs/websockify", value_name = "IMAGE", value_parser = image::setting)]
    pub websockify_image: String,
    /// Where that proxy gets its usage figures
    #[arg(long = "instance-metrics-endpoint", default_value = "instmetrics:9090", value_name = "HOST:PORT")]
    pub metrics_endpoint: String,
    #[command(flatten)]
    pub public: super::public::Settings,
}

impl Settings {
    pub fn check(&self) -> anyhow::Result<()> {
        anyhow::ensure!(
            !self.gateway_api || self.gateway.is_some(),
            "--instance-gateway-api needs --instance-gateway NAMESPACE/NAME"
        );
        if let Some(tag) = &self.sidecars_tag {
            anyhow::ensure!(is_tag(tag), "--instance-sidecars-tag: {tag:?} is not an image tag");
        }
        if self.auth && self.auth_url.is_none() && !self.gateway_api {
            warn!(
                "--instance-auth is on and --instance-auth-url is not set, so Instances' Ingresses will let nobody in"
            );
        }
        Ok(())
    }

    /// Returns how Instances are published. A route keeps the host and paths that it was created with, because the
    /// workload behind it does too.
    pub fn exposure(&self, shared: &Shared) -> Exposure {
        let guests = Guests {
            subdomains: &GUEST_MODES,
            login_host: self.host.clone(),
            are_admitted: self.unauthenticated_modes,
        };
        // An Ingress with authentication but no auth URL lets nobody in. In Gateway API mode that must not lock an
        // existing Ingress that is only waiting to be replaced by its HTTPRoute.
        let guards_ingresses = self.auth && (self.auth_url.is_some() || !self.gateway_api);
        let auth_url = guards_ingresses.then(|| self.auth_url.clone().unwrap_or_default());
        let gateway = self.gateway.clone().unwrap_or_default();
        let mut exposure = shared.exposure(&super::INFO, true);
        if let Some((gated, (namespace, _))) = exposure.gated.as_mut().zip(gateway.split_once('/'))
            && self.unauthenticated_modes
        {
            // Guests bypass the gate and arrive through a route, so the gateway's namespace must be able to reach their
            // pods.
            gated.trusted_namespaces.push(namespace.to_owned());
        }
        Exposure {
            backend: Some(if self.gateway_api { Backend::GatewayApi } else { Backend::Ingress }),
            backends: [Backend::Ingress, Backend::GatewayApi],
            login: Login { auth_url, guests: Some(guests), ..shared.login() },
            gateway,
            host: self.host.clone(),
            is_written_once: true,
            ..exposure
        }
    }

    /// Reads the file of `--instance-master-key`. Virtual machines work without that key, so a failure is only logged.
    pub fn read_master_key(&self) -> Option<String> {
        let path = self.master_key.as_ref()?;
        let key = std::fs::read_to_string(path)
            .inspect_err(|error| warn!(%error, path = %path.display(), "--instance-master-key cannot be read"));
        key.ok().map(|key| key.trim().to_owned()).filter(|key| !key.is_empty())
    }

    pub fn sidecar(&self, image: &str) -> String {
        if tag(image).is_some() || image.contains('@') {
            return image.to_owned();
        }
        let pinned = PINNED_TAGS.iter().find(|(name, _)| *name == image).map(|(_, tag)| *tag);
        format!("{image}:{}", self.sidecars_tag.as_deref().or(pinned).unwrap_or("latest"))
    }
}
