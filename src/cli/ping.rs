//! `berth ping`: waits until the API server reaches the webhooks, which a ready pod alone does not prove.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use serde_json::json;

use super::{Access, print};
use crate::cluster::client::Client;
use crate::framework::dynamic::Kinds;
use crate::k8s::api_error::ErrorKind;
use crate::k8s::duration;
use crate::k8s::object::Object;
use crate::k8s::resource::Resource;
use crate::workspace::gated::{NetworkTest, Protection};

/// One success is not enough, because a cluster can have several API servers, each with several connections to the
/// webhook.
const MIN_CONSECUTIVE_SUCCESSES: u32 = 5;
const WEBHOOK_RESPONDS: &str = "admission answers";
const MAX_TIMES_OPEN: u32 = 15;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    access: Access,
    /// How long to keep trying
    #[arg(long, default_value = "2m", value_name = "DURATION", value_parser = duration::setting)]
    timeout: Duration,

    /// Also fail unless the cluster enforces NetworkPolicies. Only a pod can test that, against the gate at this URL
    #[arg(long, value_name = "URL")]
    test_network: Option<String>,

    /// The gate's port that a NetworkPolicy closes
    #[arg(long, default_value = "4181", value_name = "PORT")]
    gate_test_port: u16,
}

pub async fn run(options: &Options, kinds: &Kinds) -> anyhow::Result<ExitCode> {
    let client = options.access.connect().await?;
    let namespace = options.access.namespace(&client);
    let started = Instant::now();
    for resource in kinds.admitted().iter().map(|kind| kind.info().resource) {
        let mut successes = 0;
        let mut verdict = "";
        while successes < MIN_CONSECUTIVE_SUCCESSES {
            match call_webhook(&client, resource, namespace).await {
                Ok(result) => {
                    successes += 1;
                    verdict = result;
                }
                Err(why) if started.elapsed() > options.timeout => {
                    eprintln!("error: no answer for {}: {why}", resource.kind);
                    return Ok(ExitCode::FAILURE);
                }
                Err(_) => {
                    successes = 0;
                    tokio::time::sleep(Duration::from_millis(250)).await;
                }
            }
        }
        print(&format!("{}: {verdict}\n", resource.kind));
    }
    match &options.test_network {
        Some(url) => Ok(test_network(&NetworkTest::new(url, options.gate_test_port)?, started + options.timeout).await),
        None => Ok(ExitCode::SUCCESS),
    }
}

/// Tests whether NetworkPolicies are enforced. A network plugin takes a moment to apply a policy to a new pod, so the
/// test fails only after the port was open `MAX_TIMES_OPEN` times, or at the deadline.
async fn test_network(test: &NetworkTest, deadline: Instant) -> ExitCode {
    let mut times_open = 0;
    loop {
        let found = test.run().await;
        if found == Protection::Enforced {
            print(&format!("Network: {}\n", found.message()));
            return ExitCode::SUCCESS;
        }
        times_open += u32::from(found == Protection::NotEnforced);
        if times_open == MAX_TIMES_OPEN || Instant::now() > deadline {
            eprintln!(
                "error: {}. Use a network plugin that enforces them, or accept the risk with the chart's value gate.allowUnenforcedNetworkPolicies",
                found.message()
            );
            return ExitCode::FAILURE;
        }
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
}

/// Dry-runs an object with an empty spec, and returns the result to print. A working webhook denies that object, or
/// warns if berth does not serve the namespace.
async fn call_webhook(client: &Client, resource: &Resource, namespace: &str) -> Result<&'static str, String> {
    let metadata = json!({"generateName": "berth-ping-", "namespace": namespace});
    let reply = client
        .dry_run(
            resource,
            &Object::new(
                json!({"apiVersion": resource.api_version(), "kind": resource.kind, "metadata": metadata, "spec": {}}),
            ),
        )
        .await;
    match reply.body {
        Err(error) if error.kind == ErrorKind::DeniedByWebhook => Ok(WEBHOOK_RESPONDS),
        Err(error) if error.is_invalid() => {
            Ok("not checked, since the installed CRD refuses the test object by itself")
        }
        Err(error) => Err(error.message),
        Ok(_) if reply.warnings.iter().any(|warning| warning.contains("berth")) => Ok(WEBHOOK_RESPONDS),
        Ok(_) => Err("the API server does not call berth's webhook; is its configuration installed?".to_owned()),
    }
}
