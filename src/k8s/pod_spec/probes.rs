//! Which container of a pod spec serves a port, and how its readiness is probed.

use serde_json::Value;

use super::{Container, PodSpec};
use crate::k8s::json::Json;

impl PodSpec<'_> {
    pub fn container(&self, name: &str) -> Option<Container<'_>> {
        self.containers().find(|container| container.name() == name)
    }

    /// Returns the container behind a Service's `targetPort`, with the port's number. A port number that no container
    /// declares is assumed to belong to the first container.
    pub fn server(&self, target: &Value) -> Option<(Container<'_>, i64)> {
        let sidecars = self.listed("initContainers").filter(|init| init.json["restartPolicy"] == "Always");
        let key = if target.is_string() { "name" } else { "containerPort" };
        let declared = self.listed("containers").chain(sidecars).find_map(|container| {
            let port = container.json["ports"].items().iter().find(|port| port[key] == *target)?;
            Some((container, port["containerPort"].as_i64()?))
        });
        declared.or_else(|| self.first_container().zip(target.as_i64()))
    }

    pub fn set_readiness_probe(&mut self, list: &str, index: usize, probe: Value) {
        if let Some(container) = self.0.to_mut().pointer_mut(&format!("/{list}/{index}")) {
            container.set(&["readinessProbe"], probe);
        }
    }
}

impl<'a> Container<'a> {
    pub fn readiness_probe(self) -> Option<&'a Value> {
        Some(&self.json["readinessProbe"]).filter(|probe| !probe.is_blank())
    }

    /// Returns the port number of the container's readiness probe, if that is a TCP probe.
    pub fn probed_port(self) -> Option<i64> {
        let port = &self.readiness_probe()?["tcpSocket"]["port"];
        port.as_i64().or_else(|| self.json["ports"].find("name", port.as_str()?)["containerPort"].as_i64())
    }

    /// Returns the `initialDelaySeconds` of the readiness probe.
    pub fn readiness_delay(self) -> i32 {
        let seconds = self.json["readinessProbe"]["initialDelaySeconds"].as_i64();
        seconds.and_then(|seconds| seconds.try_into().ok()).unwrap_or_default()
    }

    /// Returns the paths of the HTTP readiness and liveness probes, which repeat for as long as the container runs.
    pub fn probed_paths(self) -> impl Iterator<Item = &'a str> {
        let requests = ["readinessProbe", "livenessProbe"].map(|probe| &self.json()[probe]["httpGet"]);
        requests.into_iter().filter(|request| request.is_object()).map(|request| request["path"].text())
    }
}
