//! One Hub with many members.

pub mod lecture;
pub mod term;

use anyhow::Result;
use serde_json::{Value, json};

use super::classroom::{Berths, Cluster};
use super::objects;
use super::stage::{START_TIMEOUT, Setup};
use crate::testbed::{ADMIN, wait_for};

const API: &str = "berth.dev/v1alpha1";
const HUB: &str = "course";
const IMAGE: &str = "jupyter/lab:1";
const ASSISTANT: &str = "assistant@example.com";

fn namespace() -> String {
    objects::namespace(0)
}

fn member(index: usize) -> String {
    format!("student-{index:05}@example.com")
}

fn user_server(index: usize, is_running: bool) -> Value {
    json!({
        "apiVersion": API,
        "kind": "UserServer",
        "metadata": {"name": format!("server-{index:05}"), "namespace": namespace()},
        "spec": {"hub": HUB, "owner": {"name": member(index), "id": index.to_string()}, "running": is_running},
    })
}

/// Starts berth, with one Hub of which everybody is a member.
fn start_with_a_hub(setup: &Setup, cluster: &Cluster) -> Result<Berths> {
    let berths = Berths::start(setup, cluster)?;
    let hub = json!({
        "apiVersion": API,
        "kind": "Hub",
        "metadata": {"name": HUB, "namespace": namespace()},
        "spec": {
            "members": {"groups": ["system:authenticated"]},
            "staff": {"users": [ASSISTANT]},
            "images": [{"name": "python", "image": IMAGE, "port": cluster.port}],
        },
    });
    wait_for("the Hub to be admitted", START_TIMEOUT, || cluster.plane.api(ADMIN).create(&hub).map(drop))?;
    Ok(berths)
}
