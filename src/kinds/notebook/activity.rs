//! The evidence for culling: where a Notebook's server is asked, and what its answer means.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{base_path, is_stopped, pod_of};
use crate::model::object::{Object, time};
use crate::model::pod;
use crate::model::resource::{Resource, SERVICE};
use crate::model::view::Context;

/// Each Notebook's latest `Probe`.
pub static ACTIVITY: Resource = Resource::local("Activity");

pub struct Probing {
    pub period: Duration,
    pub(super) url: String,
}

impl Probing {
    /// The base URL of the server's API and its pod's uid, if there is a server to ask.
    pub fn target(&self, notebook: &Object, cx: Context) -> Option<(String, String)> {
        let pod = pod_of(notebook, cx)?.filter(|pod| pod::is_ready(pod) && !is_stopped(notebook))?;
        // A Service of somebody else's could lead anywhere.
        cx.owned(notebook, &SERVICE, notebook.name()).filter(|service| service["spec"]["type"] != "ExternalName")?;
        let server = self.url.replace("{name}", notebook.name()).replace("{namespace}", notebook.namespace());
        Some((format!("{server}{}/api", base_path(notebook)), pod.uid().to_owned()))
    }
}

/// What one server said at one time.
#[derive(Serialize, Deserialize)]
pub struct Probe {
    pub pod: String,
    /// In seconds, from before the first request.
    pub at: i64,
    pub result: Result<Activity, String>,
}

#[derive(Serialize, Deserialize)]
pub struct Activity {
    pub(super) latest: Option<i64>,
    pub(super) sees_terminals: bool,
}

impl Activity {
    /// Takes Jupyter's two lists. There is none of terminals where that path alone is forbidden or absent.
    pub fn read(kernels: &[Value], terminals: Option<&[Value]>, at: i64) -> Result<Self, String> {
        let last_used = |entry: &Value| {
            time(&entry["last_activity"])
                .map(|time| time.as_second().min(at))
                .ok_or("it gave a last_activity that is not a time")
        };
        let kernels =
            kernels.iter().map(|kernel| if kernel["execution_state"] == "idle" { last_used(kernel) } else { Ok(at) });
        let times: Result<Vec<_>, _> = kernels.chain(terminals.into_iter().flatten().map(last_used)).collect();
        Ok(Self { latest: times?.into_iter().max(), sees_terminals: terminals.is_some() })
    }
}
