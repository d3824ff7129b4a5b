//! Public exposure. No load balancer runs, so a test gives a Service its address.

use std::sync::MutexGuard;

use xtask::chart;
use xtask::testbed::{berth_command, run};

use super::*;
use crate::chart::{grants, printed};
use crate::harness::kubeflow::assert_has;
use crate::harness::{BINARY, Ruling, World, eventually, spare};

pub const ADDRESS_KEY: &str = "metallb.universe.tf/loadBalancerIPs";
const POLICY: &str = "crownlabs-allow-publicexposure-ingress-traffic-lab";

/// Gives berth the permissions that a pool calls for.
pub fn permit(world: &World) {
    let arguments = ["manifests", "rbac", "--register-webhooks", "--instance-public-pool=192.0.2.1"];
    world.cluster.apply(&run(berth_command(BINARY.as_ref()).args(arguments)).unwrap()).unwrap();
}

/// Each test has addresses of its own, and leaves no exposure for the next one's pool.
fn turn(flags: &[&str]) -> MutexGuard<'static, World> {
    let world = spare::lock(&[]);
    for instance in world.api.list("crownlabs.polito.it/v1alpha2", "Instance", "").unwrap() {
        if instance["spec"]["publicExposure"].is_object() {
            let [namespace, name] = ["namespace", "name"].map(|key| instance["metadata"][key].as_str().unwrap());
            world.api.delete("crownlabs.polito.it/v1alpha2", "Instance", namespace, name).unwrap();
        }
    }
    permit(&world);
    world.restart_with(flags);
    world
}

pub fn course(world: &World) -> Namespace<'_> {
    let ns = world.namespace();
    offer(&ns, "course", json!([persistent("web", "Standalone")]));
    ns.patch("Template", "course", json!({"spec": {"allowPublicExposure": true}}));
    ns
}

/// Each port has its name, its target and its number.
pub fn asking(ports: &[(&str, u16, u16)]) -> Value {
    let ports = ports.iter().map(|(name, target, port)| json!({"name": name, "targetPort": target, "port": port}));
    json!({"publicExposure": {"ports": ports.collect::<Value>()}})
}

#[track_caller]
fn has(ns: &Namespace, name: &str, address: &str, numbers: Value) -> Value {
    ns.wait("Service", &format!("{name}-pe"), |service| {
        service["metadata"]["annotations"][ADDRESS_KEY] == address && each(&service["spec"]["ports"], "port") == numbers
    })
}

#[track_caller]
fn exposure(ns: &Namespace, name: &str, phase: &str) -> Value {
    ns.wait("Instance", name, |it| it["status"]["publicExposure"]["phase"] == phase)["status"]["publicExposure"].take()
}

#[test]
fn ports_are_opened_keep_their_numbers_through_edits_and_close_with_a_stop() {
    let world = turn(&[
        "--public-exposure-ip-pool=192.0.2.1-192.0.2.2",
        "--public-exposure-common-annotations=metallb.universe.tf/allow-shared-ip=pe",
        "--public-exposure-common-labels=tier=public",
    ]);
    let ns = course(&world);
    start(&ns, "lab", "course", asking(&[("a", 1, 0), ("ssh", 22, 2222), ("b", 2, 0)]));
    let service = has(&ns, "lab", "192.0.2.1", json!([2222, 49152, 49153]));
    assert_eq!(service["metadata"]["labels"], json!({"crownlabs.polito.it/component": "pe", "tier": "public"}));
    assert_eq!(service["metadata"]["annotations"]["metallb.universe.tf/allow-shared-ip"], "pe");
    assert_eq!(
        (&service["spec"]["type"], each(&service["spec"]["ports"], "targetPort")),
        (&json!("LoadBalancer"), json!([22, 1, 2]))
    );
    let policy = ns.exists("NetworkPolicy", POLICY);
    assert_eq!(policy["spec"]["podSelector"]["matchLabels"], json!({"crownlabs.polito.it/instance": "lab"}));
    assert_eq!(each(&policy["spec"]["ingress"][0]["ports"], "port"), json!([22, 1, 2]));

    exposure(&ns, "lab", "Provisioning");
    ns.patch("Service", "lab-pe/status", json!({"status": {"loadBalancer": {"ingress": [{"ip": "192.0.2.1"}]}}}));
    let ready = exposure(&ns, "lab", "Ready");
    assert_eq!(ready["externalIP"], "192.0.2.1");
    assert_eq!(ready["ports"][1], json!({"name": "a", "port": 49152, "targetPort": 1, "protocol": "TCP"}));
    ns.assert_at_rest("Instance");

    for _ in 0..3 {
        for (ports, numbers) in
            [(&[("b", 2, 0)][..], json!([49153])), (&[("c", 3, 0), ("b", 2, 0)], json!([49152, 49153]))]
        {
            ns.patch("Instance", "lab", json!({"spec": asking(ports)}));
            has(&ns, "lab", "192.0.2.1", numbers);
        }
    }
    ns.wait("NetworkPolicy", POLICY, |policy| each(&policy["spec"]["ingress"][0]["ports"], "port") == json!([3, 2]));

    switch(&ns, "lab", false);
    ns.gone("Service", "lab-pe");
    ns.gone("NetworkPolicy", POLICY);
    ns.wait("Instance", "lab", |it| it["status"]["publicExposure"].is_null());
}

#[test]
fn a_full_pool_says_so_and_serves_the_instance_when_there_is_room() {
    let world = turn(&["--instance-public-pool=198.51.100.0/31"]);
    let [first, second, third] = [(); 3].map(|()| course(&world));
    for (ns, address) in [(&first, "198.51.100.0"), (&second, "198.51.100.1")] {
        start(ns, "lab", "course", asking(&[("web", 80, 443)]));
        has(ns, "lab", address, json!([443]));
    }
    start(&third, "lab", "course", asking(&[("a", 1, 0), ("old", 2, 0)]));
    has(&third, "lab", "198.51.100.0", json!([49152, 49153]));
    third.patch("Instance", "lab", json!({"spec": asking(&[("a", 1, 0), ("web", 80, 443)])}));
    assert_has(
        exposure(&third, "lab", "Error")["message"].as_str().unwrap(),
        "no address of the pool has room for the ports 443",
    );
    has(&third, "lab", "198.51.100.0", json!([49152]));
    phase(&third, "lab", "Starting");
    third.assert_at_rest("Instance");

    second.patch("Instance", "lab", json!({"spec": asking(&[("web", 80, 8443)])}));
    has(&third, "lab", "198.51.100.1", json!([443, 49152]));
    exposure(&third, "lab", "Provisioning");
}

#[test]
fn upstreams_exposures_are_adopted_as_they_are_and_of_two_with_one_port_the_younger_moves() {
    let world = turn(&[]);
    let all = [(); 3].map(|()| course(&world));
    let before = all.each_ref().map(|ns| {
        let uid = start(ns, "lab", "course", asking(&[("a", 1, 0)]))["metadata"]["uid"].take();
        let selector = ns.exists("Service", "lab-web")["spec"]["selector"].take();
        let selector = merged(selector, json!({"crownlabs.polito.it/environment": null}));
        let owner = json!({"apiVersion": "crownlabs.polito.it/v1alpha2", "kind": "Instance", "name": "lab", "uid": uid, "controller": true});
        let is_restored = ns.name == all[1].name;
        let metadata = json!({
            "labels": {"crownlabs.polito.it/component": "pe", "earlier": "label"},
            "annotations": {ADDRESS_KEY: "203.0.113.2"},
            "ownerReferences": (!is_restored).then_some([owner]),
        });
        let ports = json!([{"name": "a", "targetPort": 1, "port": if is_restored { 50001 } else { 50000 }}]);
        let spec = json!({"type": "LoadBalancer", "selector": selector, "ports": ports});
        let created = ns.create("Service", "lab-pe", json!({"metadata": metadata, "spec": spec}));
        let second = created["metadata"]["creationTimestamp"].as_str().unwrap().parse::<jiff::Timestamp>().unwrap();
        eventually("the next second", || jiff::Timestamp::now().as_second() > second.as_second());
        created
    });
    world.restart_with(&["--instance-public-pool=203.0.113.1,203.0.113.2", "--instance-public-labels=later=label"]);
    has(&all[2], "lab", "203.0.113.2", json!([49152]));
    for (ns, before) in all.iter().zip(&before).take(2) {
        ns.exists("NetworkPolicy", POLICY);
        let now = ns.wait("Service", "lab-pe", |service| service["metadata"]["labels"]["later"] == "label");
        assert_eq!((&now["metadata"]["uid"], &now["spec"]), (&before["metadata"]["uid"], &before["spec"]));
        assert_eq!(now["metadata"]["ownerReferences"][0]["name"], "lab");
    }
}

#[test]
fn a_template_that_does_not_allow_it_or_has_two_environments_opens_nothing_and_says_so() {
    let world = turn(&["--instance-public-pool=192.0.2.9"]);
    let (ns, wish) = (course(&world), asking(&[("a", 1, 0)]));
    start(&ns, "lab", "course", wish.clone());
    has(&ns, "lab", "192.0.2.9", json!([49152]));
    let another = instance(&ns, "another", "course", wish);

    let two = json!([persistent("web", "Standalone"), persistent("ide", "Standalone")]);
    ns.patch("Template", "course", json!({"spec": {"environmentList": two}}));
    ns.gone("Service", "lab-pe");
    ns.event("lab", "PublicExposureMultipleEnvironments");
    assert_has(&Ruling::on_creation(&ns, &another).0.warnings.concat(), "multiple environments");
    ns.patch("Template", "course", json!({"spec": {"allowPublicExposure": false}}));
    eventually("the warning", || {
        Ruling::on_creation(&ns, &another).0.warnings.concat().contains("allowPublicExposure: true")
    });
}

#[test]
fn ports_close_without_a_template_and_too_many_are_refused() {
    let world = turn(&["--instance-public-pool=192.0.2.10"]);
    let ns = course(&world);
    for name in ["lab", "other"] {
        start(&ns, name, "course", asking(&[("a", 1, 0)]));
        ns.wait("Instance", name, |it| it["status"]["publicExposure"]["ports"].is_array());
    }
    let many: Value = (1..=65).map(|number| json!({"name": format!("p{number}"), "targetPort": number})).collect();
    Ruling::on_edit(&ns, "Instance", "lab", json!({"spec": {"publicExposure": {"ports": many}}}))
        .denies(&[("spec.publicExposure.ports", "can have 64 public ports, and this asks for 65")]);

    ns.delete("Template", "course");
    ["lab", "other"].iter().for_each(|name| drop(ns.reason("Instance", name, "TemplateNotFound")));
    ns.patch("Instance", "lab", json!({"spec": {"publicExposure": null}}));
    switch(&ns, "other", false);
    for name in ["lab", "other"] {
        ns.gone("Service", &format!("{name}-pe"));
        ns.wait("Instance", name, |it| it["status"]["publicExposure"].is_null());
    }
}

#[test]
fn only_a_pool_gives_berth_the_right_to_write_network_policies() {
    let with_pool = chart::render(
        &json!({"kinds": {"submarine": false}, "settings": {"instance-public-pool": ["192.0.2.1", "192.0.2.7"]}}),
    )
    .unwrap();
    // Submarines have NetworkPolicies of their own.
    let rbac =
        ["manifests", "rbac", "--controllers=pvcviewer,notebook,viewer,instance", "--instance-public-pool=192.0.2.1"];
    assert_eq!(grants(&with_pool), grants(&printed(&rbac)));
    let without = grants(&printed(&rbac[..3]));
    let gained: Vec<_> = grants(&with_pool).difference(&without).cloned().collect();
    assert!(!gained.is_empty() && gained.iter().all(|grant| grant.contains("networkpolicies")), "{gained:#?}");
}
