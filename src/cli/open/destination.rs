//! The pod and port that an object's Service would send a request to.

use std::fmt;

use anyhow::Context;
use kube::api::Portforwarder;
use serde_json::Value;

use crate::cli::target::{Pod, Target};
use crate::framework::description::MainServer;
use crate::framework::info::KindInfo;
use crate::k8s::api_error::ApiError;
use crate::k8s::meta::{Identity, Labels};
use crate::k8s::object::Object;
use crate::k8s::read::read_types;
use crate::k8s::resource::SERVICE;

read_types! {
    pub struct Service {
        pub metadata: Identity,
        pub spec: Spec,
    }

    pub struct Spec {
        pub selector: Labels,
        pub ports: Vec<Port>,
    }

    pub struct Port {
        pub name: String,
        /// A number, or the name of a container's port.
        pub target_port: Value,
    }
}

#[derive(Clone)]
pub struct Destination {
    pod: String,
    pub port: u16,
    pub path: String,
}

impl Destination {
    /// Returns `None` while the server's pod is not running.
    pub async fn find(target: &Target<'_>) -> anyhow::Result<Option<Self>> {
        let pods = target.pods().await?;
        let Some(pod) = pods.iter().find(|pod| target.is_server_pod(pod) && pod.is_running()) else { return Ok(None) };
        let mut services = Vec::new();
        let keep = |object: Object| services.push(object.read::<Service>());
        target.client.scan(&SERVICE, &pod.metadata.namespace, "", keep).await.context("cannot list services")?;
        services.retain(|service| service.metadata.is_controlled_by(&target.metadata));
        let port = port_of(pod, &services, &target.main_server)
            .with_context(|| format!("pod {} declares no port for a browser", pod.metadata.name))?;
        Ok(Some(Self {
            pod: pod.metadata.name.clone(),
            port,
            path: path_of(target.kind.info(), pod, &target.main_server).to_owned(),
        }))
    }

    pub async fn connect(&self, target: &Target<'_>) -> Result<Portforwarder, ApiError> {
        target.client.forward(&target.metadata.namespace, &self.pod, self.port).await
    }
}

impl fmt::Display for Destination {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "port {} of pod {}", self.port, self.pod)
    }
}

/// Returns the target port of the Service that selects the pod. Without such a Service, returns the server container's
/// first port.
fn port_of(pod: &Pod, services: &[Service], main_server: &MainServer) -> Option<u16> {
    let selects =
        |service: &&Service| service.spec.selector.iter().all(|(key, value)| pod.metadata.label(key) == Some(value));
    let Some(service) = services.iter().find(selects) else {
        let server = pod.spec.containers.iter().find(|container| container.name == main_server.container)?;
        return Some(server.ports.first()?.container_port);
    };
    let port = service.spec.ports.iter().find(|port| main_server.port.is_none_or(|name| port.name == name))?;

    match &port.target_port {
        Value::String(name) => Some(pod.ports().find(|port| port.name == *name)?.container_port),
        number => number.as_u64()?.try_into().ok(),
    }
}

fn path_of<'a>(kind: &KindInfo, pod: &Pod, main_server: &'a MainServer) -> &'a str {
    if (kind.part_of)(pod).is_at_root { "/" } else { &main_server.path }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::framework::fake::merged;
    use crate::k8s::json::Json;
    use crate::k8s::read::decode;
    use crate::kinds::fixture::Fixture;

    #[test]
    fn an_instance_is_opened_at_the_root_if_its_route_strips_the_path() {
        let object = |kind: &str, name: &str, spec: Value| {
            let metadata = json!({"name": name, "namespace": "team", "uid": "1"});
            json!({"apiVersion": "crownlabs.polito.it/v1alpha2", "kind": kind, "metadata": metadata, "spec": spec})
        };
        let references = json!({
            "template.crownlabs.polito.it/TemplateRef": {"name": "course"},
            "tenant.crownlabs.polito.it/TenantRef": {"name": "ada"},
        });
        let status = json!({"status": {"url": "https://labs.example/instance/1/", "environments": [{"name": "web"}]}});
        let instance = merged(object("Instance", "lab", references), status);
        for (changes, expected) in [
            (json!({}), "/instance/1/web/"),
            (json!({"rewriteURL": true}), "/"),
            (json!({"rewriteURL": true, "environmentType": "Container", "mode": "Standard"}), "/instance/1/web/"),
        ] {
            let resources = json!({"cpu": 1, "reservedCPUPercentage": 25, "memory": "1G"});
            let web = json!({"name": "web", "environmentType": "Standalone", "image": "web:1", "resources": resources});
            let template = object("Template", "course", json!({"environmentList": [merged(web, changes.clone())]}));
            let tenant = merged(object("Tenant", "ada", json!({})), json!({"metadata": {"namespace": null}}));
            for flags in [&[][..], &["--stop-idle=instance"]] {
                let fixture = Fixture::new(flags, [template.clone(), tenant.clone()]);
                let children = Value::from(fixture.children(instance.clone()));
                let pod = decode(&children.find("kind", "Deployment")["spec"]["template"]);
                let parent = fixture.parse(instance.clone());
                assert_eq!(path_of(parent.kind().info(), &pod, &parent.describe().main_server), expected, "{changes}");
            }
        }
    }

    #[test]
    fn the_port_is_the_one_that_the_pods_service_sends_to() {
        let ports = json!([{"containerPort": 1}, {"name": "web", "containerPort": 2}]);
        let pod =
            json!({"metadata": {"labels": {"app": "a"}}, "spec": {"containers": [{"name": "lab", "ports": ports}]}});
        let service = |app: &str, ports: Value| json!({"spec": {"selector": {"app": app}, "ports": ports}});
        let several = json!([{"name": "ssh", "targetPort": 22}, {"name": "gui", "targetPort": 6080}]);
        for (services, name, expected) in [
            (json!([]), None, Some(1)),
            (json!([service("b", several.clone()), service("a", json!([{"targetPort": 3}]))]), None, Some(3)),
            (json!([service("a", json!([{"targetPort": "web"}]))]), None, Some(2)),
            (json!([service("a", several)]), Some("gui"), Some(6080)),
            (json!([service("a", json!([{"name": "metrics", "targetPort": 9090}]))]), Some("gui"), None),
        ] {
            let main_server = MainServer { container: "lab".to_owned(), port: name, ..MainServer::default() };
            assert_eq!(port_of(&decode(&pod), &decode::<Vec<_>>(&services), &main_server), expected, "{services}");
        }
    }
}
