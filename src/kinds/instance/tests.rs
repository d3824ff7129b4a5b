use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use crate::kinds::scene::Scene;
use crate::model::json::Json;
use crate::model::yaml;

fn object(kind: &str, name: &str, spec: Value) -> Value {
    json!({"apiVersion": "crownlabs.polito.it/v1alpha2", "kind": kind, "metadata": {"name": name}, "spec": spec})
}

fn instance() -> Value {
    let spec = json!({"template.crownlabs.polito.it/TemplateRef": {"name": "course"}, "tenant.crownlabs.polito.it/TenantRef": {"name": "student.1"}});
    object("Instance", "lab.1", spec)
}

fn scene(flags: &[&str], mut environment: Value, key: &str) -> Scene {
    environment.set(&["resources"], json!({"cpu": 2, "reservedCPUPercentage": 25, "memory": "2G", "disk": "4Gi", "otherResources": {"example.com/gpu": 1}}));
    let template =
        object("Template", "course", json!({"environmentList": [environment], "nodeSelector": {"pool": "labs"}}));
    Scene::new(
        flags,
        [
            template,
            object("Tenant", "student.1", json!({"publicKeys": [key]})),
            object("SharedVolume", "data.sets", json!({})),
        ],
    )
}

#[test]
fn a_persistent_machine_gets_its_disk_mounts_and_ingress() {
    let mounts = json!([{"sharedVolume": {"name": "data.sets"}, "mountPath": "/mnt/data", "readOnly": true}]);
    let environment = json!({"name": "vm", "environmentType": "VirtualMachine", "image": "os:1", "persistent": true, "sharedVolumeMounts": mounts});
    insta::assert_snapshot!(
        scene(&["--instance-auth-url=https://auth.example"], environment, "ssh-ed25519 AAAA").render(instance())
    );
}

#[test]
fn a_2023_container_gets_a_desktop() {
    let options = json!({"sourceArchiveURL": "https://files.example/a.zip", "enforceWorkdir": true});
    let environment = json!({"name": "ide", "environmentType": "Container", "image": "ide:1", "mode": "Exam", "containerStartupOptions": options});
    insta::assert_snapshot!(scene(&["--instance-unauthenticated-modes"], environment, "").render(instance()));
}

#[test]
fn a_standalone_gets_an_http_route_in_gateway_mode() {
    let environment = json!({"name": "web", "environmentType": "Standalone", "image": "web:1", "persistent": true, "rewriteURL": true});
    insta::assert_snapshot!(
        scene(&["--instance-gateway-api", "--instance-gateway=infra/main"], environment, "").render(instance())
    );
}

#[test]
fn a_key_stays_text_in_the_cloud_config() {
    let key = "ssh-rsa AAAA\nruncmd: [reboot]\n# a: b";
    let children = scene(&[], json!({"name": "vm", "environmentType": "VirtualMachine", "image": "os:1"}), key)
        .children(instance());
    let userdata =
        BASE64_STANDARD.decode(Value::from(children).find("kind", "Secret")["data"]["userdata"].text()).unwrap();
    let config = yaml::parse(&userdata).unwrap();
    assert_eq!((&config["ssh_authorized_keys"], config.get("runcmd")), (&json!([key]), None));
}
