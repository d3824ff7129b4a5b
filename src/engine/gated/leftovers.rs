//! Deletes what release 0.2.0 wrote so that the gateway would ask the gate: a canary route and a Traefik Middleware in
//! each namespace, and the routes that had no other purpose. The passes delete the workspaces' other routes.

use std::collections::HashSet;
use std::time::Duration;

use tracing::{info, warn};

use crate::cluster::backoff::Backoff;
use crate::cluster::client::Client;
use crate::k8s::api_error::ApiError;
use crate::k8s::json::Json;
use crate::k8s::meta::Identity;
use crate::k8s::object::Object;
use crate::k8s::resource::{HTTP_ROUTE, Resource, VIRTUAL_SERVICE, Watch};
use crate::workspace::gated::{LABEL, MIDDLEWARE, NAME};

const RETRY: Backoff = Backoff { first: Duration::from_secs(1), longest: Duration::from_secs(600) };

/// Returns once nothing is left.
pub async fn remove(client: &Client) {
    for failures in 1.. {
        match remove_unused(client).await {
            Ok(0) => return,
            Ok(middlewares) => {
                info!(middlewares, "some routes still call the gate's Middleware, which stays until they have gone")
            }
            Err(error) => {
                warn!(%error, "cannot delete the routes and Middlewares that an earlier release wrote for the gate")
            }
        }
        tokio::time::sleep(RETRY.delay(failures)).await;
    }
}

/// Deletes what it can, and returns how many Middlewares must stay because a route still refers to them. If its
/// Middleware were missing, a gateway might serve that route without a login.
async fn remove_unused(client: &Client) -> Result<usize, ApiError> {
    for resource in [&HTTP_ROUTE, &VIRTUAL_SERVICE] {
        for route in labelled(client, resource).await? {
            client.delete(resource, route.reference(), None).await?;
        }
    }
    let middlewares = labelled(client, &MIDDLEWARE).await?;
    if middlewares.is_empty() {
        return Ok(0);
    }
    let mut callers = HashSet::new();
    let note_caller = |route: Object| {
        let mut filters = route.spec()["rules"].items().iter().flat_map(|rule| rule["filters"].items());
        if filters.any(|filter| filter["extensionRef"]["name"] == NAME) {
            callers.insert(route.namespace().to_owned());
        }
    };
    scan(client, &HTTP_ROUTE, note_caller).await?;
    let (needed, unused): (Vec<_>, Vec<_>) = middlewares.iter().partition(|it| callers.contains(&it.namespace));
    for middleware in unused {
        client.delete(&MIDDLEWARE, middleware.reference(), None).await?;
    }
    Ok(needed.len())
}

async fn labelled(client: &Client, resource: &Resource) -> Result<Vec<Identity>, ApiError> {
    let mut found = Vec::new();
    let selection = Resource { watch: Watch::Labelled(LABEL), ..*resource };
    scan(client, &selection, |object| found.push(object.metadata().bare())).await?;
    Ok(found)
}

/// Visits the resource's objects in all namespaces. A resource whose CRD is not installed has none.
async fn scan(client: &Client, resource: &Resource, visit: impl FnMut(Object)) -> Result<(), ApiError> {
    client.scan(resource, "", "", visit).await.or_else(|error| if error.is_not_found() { Ok(()) } else { Err(error) })
}
