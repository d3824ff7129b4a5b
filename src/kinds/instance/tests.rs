use serde_json::{Value, json};

use super::INSTANCE;
use super::identity::MANAGED_BY;
use super::kubevirt::{MACHINE, VMI};
use super::mounts::new_virtiofs_tag;
use crate::framework::fake::{NAMESPACE, manifest, owned_by, placed};
use crate::framework::finding::{Finding, Level};
use crate::k8s::json::Json;
use crate::k8s::resource::INGRESS;
use crate::k8s::types::Secret;
use crate::k8s::{read, yaml};
use crate::kinds::fixture::Fixture;

fn object(kind: &str, name: &str, spec: Value) -> Value {
    json!({"apiVersion": "crownlabs.polito.it/v1alpha2", "kind": kind, "metadata": {"name": name}, "spec": spec})
}

fn instance() -> Value {
    let spec = json!({"template.crownlabs.polito.it/TemplateRef": {"name": "course"}, "tenant.crownlabs.polito.it/TenantRef": {"name": "student.1"}});
    object("Instance", "lab.1", spec)
}

fn fixture(flags: &[&str], mut environment: Value, key: &str) -> Fixture {
    environment.set(&["resources"], json!({"cpu": 2, "reservedCPUPercentage": 25, "memory": "2G", "disk": "4Gi", "otherResources": {"example.com/gpu": 1}}));
    let template =
        object("Template", "course", json!({"environmentList": [environment], "nodeSelector": {"pool": "labs"}}));
    Fixture::new(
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
        fixture(&["--instance-auth-url=https://auth.example"], environment, "ssh-ed25519 AAAA").render(instance())
    );
}

#[test]
fn a_2023_container_gets_a_desktop() {
    let options = json!({"sourceArchiveURL": "https://files.example/a.zip", "enforceWorkdir": true});
    let environment = json!({"name": "ide", "environmentType": "Container", "image": "ide:1", "mode": "Exam", "containerStartupOptions": options});
    insta::assert_snapshot!(fixture(&["--instance-unauthenticated-modes=true"], environment, "").render(instance()));
}

#[test]
fn a_standalone_gets_an_http_route_in_gateway_mode() {
    let environment = json!({"name": "web", "environmentType": "Standalone", "image": "web:1", "persistent": true, "rewriteURL": true});
    insta::assert_snapshot!(
        fixture(&["--instance-gateway-api=true", "--instance-gateway=infra/main"], environment, "").render(instance())
    );
}

#[test]
fn a_key_stays_text_in_the_cloud_config() {
    let key = "ssh-rsa AAAA\nruncmd: [reboot]\n# a: b";
    let children = fixture(&[], json!({"name": "vm", "environmentType": "VirtualMachine", "image": "os:1"}), key)
        .children(instance());
    let secret: Secret = read::decode(Value::from(children).find("kind", "Secret"));
    let config = yaml::parse(secret.text("userdata").unwrap().as_bytes()).unwrap();
    assert_eq!((config.get("ssh_authorized_keys"), config.get("runcmd")), (Some(&json!([key])), None));
}

#[test]
fn an_open_ingress_is_not_locked_while_it_waits_for_its_http_route() {
    let mut fixture = Fixture::new(&["--instance-gateway-api=true", "--instance-gateway=edge/public"], []);
    fixture.cluster.put(owned_by(
        &INSTANCE,
        "lab",
        manifest(&INGRESS, "lab-web", json!({"metadata": {"labels": {MANAGED_BY: "instance"}}})),
    ));
    let plan = fixture.plan(manifest(
        &INSTANCE,
        "lab",
        json!({"spec": {
            "template.crownlabs.polito.it/TemplateRef": {"name": "gone"},
            "tenant.crownlabs.polito.it/TenantRef": {"name": "ada"},
        }}),
    ));
    assert!(plan.safeguards.is_empty(), "{:?}", plan.safeguards);
}

const LONG_DRIVE: &str = "maria-fernanda-rodriguez-drive-mirror";
const SHORT_TAG: &str = "maria-fernanda-rodriguez-dr-6f1d0f7a";

/// Returns the children of the Instance `lab`, whose Tenant's drive is `LONG_DRIVE`.
fn children_with_a_long_drive(is_persistent: bool, live: Option<Value>) -> Value {
    let tenant = "maria.fernanda.rodriguez";
    let environment =
        json!({"name": "vm", "environmentType": "VirtualMachine", "image": "os:1", "persistent": is_persistent});
    let mut fixture = fixture(&[], environment, "");
    fixture.cluster.put(object("Tenant", tenant, json!({})));
    if let Some(live) = live {
        fixture.cluster.put(owned_by(&INSTANCE, "lab", live));
    }
    let spec = json!({"template.crownlabs.polito.it/TemplateRef": {"name": "course"}, "tenant.crownlabs.polito.it/TenantRef": {"name": tenant}});
    let plan = fixture.plan(manifest(&INSTANCE, "lab", json!({"spec": spec})));
    plan.children.iter().map(|child| child.preview(NAMESPACE)).collect()
}

fn cloud_config(children: &Value) -> Value {
    let secret: Secret = read::decode(children.find("kind", "Secret"));
    yaml::parse(secret.text("userdata").unwrap().as_bytes()).unwrap()
}

#[test]
fn a_new_machine_mounts_a_long_claim_by_a_short_tag() {
    let children = children_with_a_long_drive(false, None);
    let spec = &children.find("kind", "VirtualMachineInstance")["spec"];
    assert_eq!(spec["domain"]["devices"]["filesystems"][0]["name"], SHORT_TAG);
    assert_eq!(spec["volumes"].find("name", SHORT_TAG)["persistentVolumeClaim"]["claimName"], LONG_DRIVE);
    assert_eq!(cloud_config(&children)["mounts"][0][0], SHORT_TAG);
}

#[test]
fn an_existing_machine_keeps_its_tags() {
    for tag in [LONG_DRIVE, SHORT_TAG, "renamed"] {
        let spec = json!({"volumes": [{"name": tag, "persistentVolumeClaim": {"claimName": LONG_DRIVE}}]});
        let vmi = manifest(&VMI, "lab-vm", json!({"spec": spec}));
        let machine = manifest(&MACHINE, "lab-vm", json!({"spec": {"template": {"spec": spec}}}));
        for (is_persistent, live) in [(false, vmi), (true, machine)] {
            let children = children_with_a_long_drive(is_persistent, Some(live));
            assert_eq!(cloud_config(&children)["mounts"][0][0], tag);
        }
    }
}

#[test]
fn only_a_tag_that_is_too_long_is_shortened() {
    let fitting = "a".repeat(36);
    assert_eq!(new_virtiofs_tag(&fitting), fitting);
    let [first, second] = ["x", "y"].map(|end| new_virtiofs_tag(&format!("{fitting}{end}")));
    assert_eq!((first.len(), second.len()), (36, 36));
    assert_ne!(first, second);
}

#[test]
fn a_disk_is_imported_from_a_url_that_cdi_can_read() {
    let digest = format!("os@sha256:{}", "ab".repeat(32));
    let cases = [
        ("ubuntu:22.04", "docker.io/library/"),
        (digest.as_str(), "docker.io/library/"),
        ("os", ""),
        ("os:1", ""),
        ("team/os:v1", ""),
        ("registry.example:5000/os:v1", ""),
    ];
    for (image, prefix) in cases {
        let environment =
            json!({"name": "vm", "environmentType": "VirtualMachine", "image": image, "persistent": true});
        let children = Value::from(fixture(&[], environment, "").children(instance()));
        let source = &children.find("kind", "DataVolume")["spec"]["source"];
        assert_eq!(source["registry"]["url"].text(), format!("docker://{prefix}{image}"));
    }
}

fn findings_of_a_machine(kind: &str, image: &str, sizes: Value) -> Vec<Finding> {
    let mut resources = json!({"cpu": 1, "reservedCPUPercentage": 25, "memory": "2Gi", "disk": "4Gi"});
    json_patch::merge(&mut resources, &sizes);
    let environment =
        json!({"name": "vm", "environmentType": kind, "image": image, "persistent": true, "resources": resources});
    let template = placed(object("Template", "course", json!({"environmentList": [environment]})));
    let fixture = Fixture::new(&[], []);
    let parsed = fixture.kind_of(&template).parse(template);
    parsed.findings
}

fn assert_denied_but_spared_if_stored(findings: &[Finding], field: &str, message: &str) {
    assert_eq!(findings.len(), 1, "{findings:?}");
    assert_eq!(findings[0].field.to_string(), format!("spec.environmentList[0].{field}"));
    assert_eq!((findings[0].message.as_str(), findings[0].level), (message, Level::Denies));
}

#[test]
fn a_machine_with_a_size_that_lacks_its_unit_is_denied() {
    let findings = |sizes: Value| findings_of_a_machine("VirtualMachine", "os:1", sizes);
    let message = "this is less than 1Mi, with which no machine starts";
    assert_denied_but_spared_if_stored(&findings(json!({"memory": 512})), "resources.memory", message);
    assert_denied_but_spared_if_stored(&findings(json!({"disk": 10})), "resources.disk", message);
    assert!(findings(json!({"disk": "1Mi"})).is_empty());
}

#[test]
fn a_url_that_cdi_cannot_read_is_denied() {
    let findings = |url: &str| findings_of_a_machine("CloudVM", url, json!({}));
    for (url, message) in [
        ("https://files.example:x/a", "the URL has a port that is not a number, so CDI refuses it"),
        ("https://files.example/100%.img", "the URL has a \"%\" that starts no escape, so CDI refuses it"),
    ] {
        assert_denied_but_spared_if_stored(&findings(url), "image", message);
    }
    for url in ["https://ada:secret@files.example:8443/a%20b.img?c=%", "http://[2001:db8::1]/a.img"] {
        assert!(findings(url).is_empty(), "{url}");
    }
}

#[test]
fn a_reference_that_is_mended_is_checked_as_at_creation() {
    let environment = json!({"name": "web", "environmentType": "Standalone", "image": "web:1"});
    let mut fixture = fixture(&[], environment, "");
    fixture.cluster.put(crate::framework::fake::merged(instance(), json!({"metadata": {"name": "lab-1"}})));
    let stored = placed(object("Instance", "lab.1", json!({})));
    let fixed = fixture.parse(instance());
    let stored = fixture.kind_of(&stored).parse(stored.clone()).parent;
    let findings = fixed.validate_change(Some(&*stored), fixture.cluster.context()).findings;
    assert!(
        findings.iter().any(|finding| finding.message.contains(r#"like those of Instance "lab-1""#)),
        "{findings:?}"
    );
}
