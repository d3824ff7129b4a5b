//! The flags that select a cluster and a namespace, as in kubectl.

use crate::cluster::client::Client;
use crate::cluster::kubeconfig::ClusterOptions;
use crate::k8s::names::namespace_setting;

#[derive(clap::Args)]
pub struct Access {
    /// The namespace [default: the kubeconfig's]
    #[arg(short, long, value_parser = namespace_or_none)]
    namespace: Option<String>,
    #[command(flatten)]
    cluster: ClusterOptions,
}

impl Access {
    pub async fn connect(&self) -> anyhow::Result<Client> {
        Client::connect(&self.cluster, Default::default()).await
    }

    /// Returns the namespace from the flag, or else the kubeconfig's. An empty flag counts as not given, as in kubectl.
    pub fn namespace<'a>(&'a self, client: &'a Client) -> &'a str {
        self.namespace.as_deref().filter(|name| !name.is_empty()).unwrap_or(client.kube.default_namespace())
    }
}

fn namespace_or_none(text: &str) -> Result<String, String> {
    if text.is_empty() { Ok(String::new()) } else { namespace_setting(text) }
}
