//! Reads the arguments and environment of the berth that is installed in the cluster.

use super::Launch;
use crate::cluster::client::Client;
use crate::install::NAME;
use crate::k8s::api_error::ApiError;
use crate::k8s::json::Json;
use crate::k8s::read;
use crate::k8s::resource::{DEPLOYMENT, VALIDATING_WEBHOOKS};
use crate::workspace::gated;

pub struct Installed {
    pub namespace: String,
    pub launch: Launch,
    pub gate: Option<Launch>,
}

/// Finds berth's Deployments. If no namespace is given, it is taken from the webhook configuration. A search by name
/// would be unsafe, because any tenant can name a Deployment `berth`.
pub async fn find(client: &Client, namespace: Option<&String>) -> Result<Option<Installed>, ApiError> {
    let namespace = match namespace {
        Some(namespace) => namespace.clone(),
        None => {
            let Some(configuration) = client.get(&VALIDATING_WEBHOOKS, "", NAME).await? else { return Ok(None) };
            configuration.json()["webhooks"][0]["clientConfig"]["service"]["namespace"].text().to_owned()
        }
    };
    if namespace.is_empty() {
        return Ok(None);
    }
    let Some(launch) = launch_of(client, &namespace, NAME, NAME).await? else { return Ok(None) };
    // Errors are ignored, so that a user who may not read the gate's Deployment still gets a plan from the operator's
    // settings.
    let gate = launch_of(client, &namespace, gated::NAME, "gate").await.ok().flatten();
    Ok(Some(Installed { namespace, launch, gate }))
}

async fn launch_of(
    client: &Client,
    namespace: &str,
    deployment: &str,
    container: &str,
) -> Result<Option<Launch>, ApiError> {
    let Some(deployment) = client.get(&DEPLOYMENT, namespace, deployment).await? else { return Ok(None) };
    let container = deployment.template()["spec"]["containers"].find("name", container);
    Ok(container.is_object().then(|| read::decode(container)))
}
