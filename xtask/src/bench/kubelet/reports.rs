//! The statuses and events with which a scheduler and a kubelet report on a healthy pod of one container.

use std::net::Ipv4Addr;

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::bench::objects::key;

const NODE: &str = "node-000";

pub struct Reports<'a> {
    pod: &'a Value,
    address: Ipv4Addr,
    container: &'a str,
    image: &'a str,
    now: String,
}

impl<'a> Reports<'a> {
    pub fn about(pod: &'a Value, address: Ipv4Addr) -> Self {
        let field = |name| pod["spec"]["containers"][0][name].as_str().unwrap_or_default();
        Self { pod, address, container: field("name"), image: field("image"), now: format!("{:.0}", Timestamp::now()) }
    }

    pub fn binding(&self) -> Value {
        let metadata = json!({"name": self.pod["metadata"]["name"]});
        json!({"apiVersion": "v1", "kind": "Binding", "metadata": metadata, "target": {"kind": "Node", "name": NODE}})
    }

    pub fn scheduled(&self) -> Value {
        let (namespace, name) = key(self.pod);
        let mut event = self.event("Scheduled", &format!("Successfully assigned {namespace}/{name} to {NODE}"));
        event["involvedObject"]["fieldPath"] = Value::Null;
        event["source"] = json!({"component": "default-scheduler"});
        event
    }

    pub fn pulling(&self) -> Value {
        self.event("Pulling", &format!("Pulling image {:?}", self.image))
    }

    pub fn started(&self) -> [Value; 3] {
        [
            self.event("Pulled", &format!("Successfully pulled image {:?} in 1s (1s including waiting)", self.image)),
            self.event("Created", &format!("Created container: {}", self.container)),
            self.event("Started", &format!("Started container {}", self.container)),
        ]
    }

    pub fn killing(&self) -> Value {
        self.event("Killing", &format!("Stopping container {}", self.container))
    }

    pub fn creating(&self) -> Value {
        self.status("Pending", json!({"waiting": {"reason": "ContainerCreating"}}), false)
    }

    pub fn running(&self, is_ready: bool) -> Value {
        self.status("Running", json!({"running": {"startedAt": self.running_since()}}), is_ready)
    }

    pub fn ended(&self) -> Value {
        let end =
            json!({"exitCode": 0, "reason": "Completed", "startedAt": self.running_since(), "finishedAt": self.now});
        self.status("Succeeded", json!({"terminated": end}), false)
    }

    fn running_since(&self) -> &str {
        self.pod["status"]["containerStatuses"][0]["state"]["running"]["startedAt"].as_str().unwrap_or(&self.now)
    }

    /// Returns a merge patch for the pod's status.
    fn status(&self, phase: &str, state: Value, is_ready: bool) -> Value {
        let runs = phase == "Running";
        let readiness = |name| {
            let mut condition = self.condition(name, is_ready);
            if phase == "Succeeded" {
                condition["reason"] = json!("PodCompleted");
            } else if !is_ready {
                condition["reason"] = json!("ContainersNotReady");
                condition["message"] = json!(format!("containers with unready status: [{}]", self.container));
            }
            condition
        };
        let mut container = json!({
            "name": self.container,
            "image": self.image,
            "imageID": "",
            "state": state,
            "ready": is_ready,
            "started": runs,
            "restartCount": 0,
        });
        if phase != "Pending" {
            container["imageID"] = json!(format!("{}@sha256:{:064x}", self.image, 1));
            container["containerID"] = json!(format!("containerd://{:064x}", 1));
        }
        json!({"status": {
            "phase": phase,
            "hostIP": "192.0.2.1",
            "podIP": runs.then_some(self.address),
            "podIPs": runs.then_some(json!([{"ip": self.address}])),
            "startTime": self.pod["status"]["startTime"].as_str().unwrap_or(&self.now),
            "conditions": [
                self.condition("PodReadyToStartContainers", runs),
                self.condition("Initialized", true),
                readiness("Ready"),
                readiness("ContainersReady"),
                self.condition("PodScheduled", true),
            ],
            "containerStatuses": [container],
        }})
    }

    /// A condition that has not changed keeps its time.
    fn condition(&self, name: &str, holds: bool) -> Value {
        let status = if holds { "True" } else { "False" };
        let mut earlier = self.pod["status"]["conditions"].as_array().into_iter().flatten();
        let same = earlier.find(|condition| condition["type"] == name && condition["status"] == status);
        let since = same.and_then(|condition| condition["lastTransitionTime"].as_str()).unwrap_or(&self.now);
        json!({"type": name, "status": status, "lastTransitionTime": since})
    }

    fn event(&self, reason: &str, message: &str) -> Value {
        let (namespace, name) = key(self.pod);
        json!({
            "apiVersion": "v1",
            "kind": "Event",
            "metadata": {"namespace": namespace, "generateName": format!("{name}.{}", reason.to_lowercase())},
            "involvedObject": {
                "apiVersion": "v1",
                "kind": "Pod",
                "namespace": namespace,
                "name": name,
                "uid": self.pod["metadata"]["uid"],
                "fieldPath": format!("spec.containers{{{}}}", self.container),
            },
            "type": "Normal",
            "reason": reason,
            "message": message,
            "source": {"component": "kubelet", "host": NODE},
            "count": 1,
            "firstTimestamp": self.now,
            "lastTimestamp": self.now,
        })
    }
}
