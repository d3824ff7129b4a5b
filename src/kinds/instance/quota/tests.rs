use serde_json::{Value, json};

use crate::framework::fake::{manifest, merged, owned_by};
use crate::k8s::resource::{DEPLOYMENT, Resource, SERVICE};
use crate::kinds::fixture::Fixture;
use crate::kinds::instance::INSTANCE;
use crate::kinds::instance::template::TEMPLATE;
use crate::kinds::instance::tenancy::{TENANT, WORKSPACE};

fn template(name: &str, cpu: u8) -> Value {
    let resources = json!({"cpu": cpu, "reservedCPUPercentage": 25, "memory": "1Gi"});
    let environment = json!({"name": "web", "environmentType": "Standalone", "image": "web:1", "resources": resources});
    let spec =
        json!({"environmentList": [environment], "workspace.crownlabs.polito.it/WorkspaceRef": {"name": "course"}});
    manifest(&TEMPLATE, name, json!({"spec": spec}))
}

/// Instances with the same creation time are ordered by name, so `a` counts as older than `me`, and `z` as younger.
fn instance(name: &str, template: &str) -> Value {
    let spec = json!({"template.crownlabs.polito.it/TemplateRef": {"name": template}, "tenant.crownlabs.polito.it/TenantRef": {"name": "student"}});
    manifest(&INSTANCE, name, json!({"metadata": {"creationTimestamp": "2030-01-01T00:00:00Z"}, "spec": spec}))
}

fn stopped(instance: Value) -> Value {
    merged(instance, json!({"spec": {"running": false}}))
}

fn child(resource: &Resource, of: &str, spec: Value) -> Value {
    let metadata = json!({"labels": {"crownlabs.polito.it/managed-by": "instance"}});
    owned_by(&INSTANCE, of, manifest(resource, &format!("{of}-web"), json!({"metadata": metadata, "spec": spec})))
}

fn service(of: &str) -> Value {
    child(&SERVICE, of, json!({}))
}

fn deployment_with_disk(of: &str, replicas: u8) -> Value {
    let volume = json!({"name": "persistent", "persistentVolumeClaim": {"claimName": "disk"}});
    child(&DEPLOYMENT, of, json!({"replicas": replicas, "template": {"spec": {"volumes": [volume]}}}))
}

/// Returns a Workspace with a quota of two cores, in which the Instance `me` wants one core.
fn course(others: Vec<Value>) -> Fixture {
    let workspace = manifest(&WORKSPACE, "course", json!({"spec": {"quota": {"cpu": 2}}}));
    let base = [
        workspace,
        manifest(&TENANT, "student", json!({})),
        template("one", 1),
        template("two", 2),
        template("three", 3),
    ];
    Fixture::new(&[], base.into_iter().chain([instance("me", "one")]).chain(others))
}

fn outcome(course: &Fixture) -> &'static str {
    let plan = course.plan(instance("me", "one"));
    match (plan.has_child(&SERVICE, "me-web"), plan.obstacles.is_empty(), plan.unknown()) {
        (true, true, None) if plan.pool.is_some() => "starts",
        (true, true, None) => "runs on",
        (false, false, None) => "queues",
        (false, true, Some(_)) if plan.unwanted.is_empty() && plan.children.is_empty() => "waits",
        _ => panic!("{plan:#?}"),
    }
}

#[test]
fn those_that_have_started_keep_their_places_and_the_oldest_that_fit_get_the_rest() {
    for (others, expected) in [
        (vec![], "starts"),
        (vec![instance("a", "one")], "starts"),
        (vec![instance("a", "two")], "queues"),
        (vec![instance("z", "two")], "starts"),
        (vec![instance("a", "three")], "starts"),
        (vec![instance("z", "two"), service("z")], "queues"),
        (vec![instance("z", "two"), deployment_with_disk("z", 1)], "queues"),
        (vec![instance("z", "two"), child(&SERVICE, "z", json!({"type": "LoadBalancer"}))], "queues"),
        (vec![instance("z", "two"), merged(service("z"), json!({"metadata": {"labels": null}}))], "starts"),
        (vec![stopped(instance("a", "two")), service("a")], "queues"),
        (vec![stopped(instance("a", "two")), deployment_with_disk("a", 0)], "starts"),
        (vec![stopped(instance("a", "two")), child(&DEPLOYMENT, "a", json!({"replicas": 1}))], "queues"),
        (vec![stopped(instance("a", "two")), child(&DEPLOYMENT, "a", json!({"replicas": 0}))], "starts"),
        (vec![instance("a", "two"), child(&DEPLOYMENT, "me", json!({"replicas": 1}))], "runs on"),
        (vec![instance("a", "two"), service("a"), service("me")], "runs on"),
    ] {
        assert_eq!(outcome(&course(others.clone())), expected, "beside {others:#?}");
    }
}

#[test]
fn no_place_is_lost_or_taken_while_the_count_cannot_be_read() {
    for (others, refused) in [
        (vec![instance("a", "two"), service("me")], &SERVICE),
        (vec![instance("z", "two"), service("z")], &SERVICE),
        (vec![instance("z", "two"), deployment_with_disk("z", 1)], &DEPLOYMENT),
        (vec![instance("a", "two")], &INSTANCE),
        (vec![instance("a", "two")], &WORKSPACE),
    ] {
        let mut course = course(others);
        course.cluster.refuse(refused);
        assert_eq!(outcome(&course), "waits", "without {}", refused.plural);
    }
}

#[test]
fn a_stop_switches_off_what_can_be_read_and_says_what_cannot() {
    let mut course = course(vec![service("me"), deployment_with_disk("me", 1)]);
    course.cluster.refuse(&SERVICE);
    course.cluster.refuse(&TEMPLATE);
    let plan = course.plan(stopped(instance("me", "one")));
    assert!(plan.unknown().is_some());
    assert!(matches!(&plan.children[..], [only] if only.is(&DEPLOYMENT, "me-web") && only.is_stopped()), "{plan:#?}");
}
