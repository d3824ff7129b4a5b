//! Which cluster to talk to, chosen with kubectl's flags.

use std::path::PathBuf;

use anyhow::Context;
use kube::config::{KubeConfigOptions, Kubeconfig};

#[derive(Clone, Debug, clap::Args)]
pub struct ClusterOptions {
    /// The kubeconfig file [default: KUBECONFIG, then ~/.kube/config, then the pod's own account]
    #[arg(long, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
    /// The context of the kubeconfig [default: the current one]
    #[arg(long, value_name = "NAME")]
    context: Option<String>,
}

impl ClusterOptions {
    /// Loads the client's configuration. The pod's service account is a fallback only if neither flag is given, since
    /// the pod may run in a different cluster from the one that the flags name.
    pub(super) async fn config(&self) -> anyhow::Result<kube::Config> {
        // kubectl treats an empty `--context` as unset, and scripts rely on that.
        let context = self.context.clone().filter(|name| !name.is_empty());
        let file = match (&self.kubeconfig, &context) {
            (Some(path), _) => Kubeconfig::read_from(path),
            (None, Some(_)) => Kubeconfig::read(),
            (None, None) => {
                let inferred = kube::Config::infer().await;
                return inferred.context("no cluster to talk to: set KUBECONFIG, or run berth in a pod");
            }
        };
        // kube's error message already includes its cause, so the chain of sources is dropped.
        let file = file.map_err(|error| anyhow::anyhow!("{error}"))?;
        let known: Vec<_> = file.contexts.iter().map(|context| context.name.as_str()).collect();
        if let Some(name) = context.as_deref().filter(|name| !known.contains(name)) {
            anyhow::bail!("the kubeconfig has no context {name:?}. It has {known:?}");
        }
        let options = KubeConfigOptions { context, ..KubeConfigOptions::default() };
        kube::Config::from_custom_kubeconfig(file, &options).await.context("the kubeconfig cannot be used")
    }
}
