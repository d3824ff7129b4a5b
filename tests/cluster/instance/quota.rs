//! A Workspace's quota, at admission and in the reconciler.

use super::*;
use crate::harness::{Ruling, World, eventually, spare};

fn limit(ns: &Namespace, quota: Value) {
    cluster_wide(ns, "Workspace", &ns.name, json!({"spec": {"quota": quota}}));
}

fn twenty(ns: &Namespace) -> Vec<Value> {
    offer(ns, "course", json!([persistent("web", "Standalone")]));
    limit(ns, json!({"instances": 5}));
    (10..30).map(|number| instance(ns, &format!("lab{number}"), "course", json!({}))).collect()
}

/// Waits until every Instance has a phase, and returns how many wait for quota.
fn queued(ns: &Namespace) -> usize {
    eventually("every Instance's phase", || ns.list("Instance").iter().all(|it| it["status"]["phase"].is_string()));
    ns.assert_at_rest("Instance");
    ns.list("Instance").iter().filter(|it| it["status"]["phase"] == "ResourceQuotaExceeded").count()
}

#[test]
fn of_twenty_created_at_once_under_a_quota_of_five_exactly_five_run() {
    let ns = World::shared().namespace();
    let instances = twenty(&ns);
    let responses: Vec<_> = std::thread::scope(|scope| {
        let attempts: Vec<_> =
            instances.iter().map(|it| scope.spawn(|| ns.world.api.try_create(it).unwrap())).collect();
        attempts.into_iter().map(|attempt| attempt.join().unwrap()).collect()
    });
    let (admitted, denied): (Vec<_>, Vec<_>) = responses.into_iter().partition(|response| response.code == 201);
    for response in denied {
        Ruling(response).denies(&[("spec.running", "quota exceeded: Instances (")]);
    }
    assert_eq!((queued(&ns), ns.list("Deployment").len()), (admitted.len() - 5, 5));
}

#[test]
fn without_the_webhook_the_five_oldest_run_and_the_next_takes_a_freed_place() {
    let world = spare::lock(&[]);
    let ns = world.namespace();
    spare::store_unjudged(&world, &twenty(&ns));
    assert_eq!(queued(&ns), 15);
    assert_eq!(names(&ns, "Deployment"), json!(["lab10-web", "lab11-web", "lab12-web", "lab13-web", "lab14-web"]));
    assert!(ns.reason("Instance", "lab15", "QuotaExceeded").starts_with("quota exceeded: Instances (6 > 5)"));
    assert!(ns.list("Instance").iter().all(|it| it["spec"]["prettyName"].is_string()));

    switch(&ns, "lab10", false);
    phase(&ns, "lab15", "Starting");
    ns.delete("Instance", "lab11");
    phase(&ns, "lab16", "Starting");
    ns.gone("Service", "lab11-web");
    limit(&ns, json!({"instances": 1}));
    assert_eq!((queued(&ns), ns.list("Service").len()), (13, 5), "those that have started keep their place");
    limit(&ns, json!({"instances": 6}));
    phase(&ns, "lab17", "Starting");
    assert_eq!(queued(&ns), 12);
}

#[test]
fn one_stop_in_a_full_class_does_not_wake_the_others() {
    let ns = World::shared().namespace();
    let class = twenty(&ns);
    limit(&ns, json!({"instances": class.len()}));
    for instance in &class {
        eventually("a place", || ns.world.api.create(instance).map(drop));
    }
    eventually("every Instance to start", || ns.list("Deployment").len() == class.len());
    assert_eq!(queued(&ns), 0);

    let mut log = ns.world.berth().tail().unwrap();
    switch(&ns, "lab10", false);
    phase(&ns, "lab10", "Off");
    ns.settle();
    let passes = ns.new_passes("Instance", &mut log).unwrap();
    let (own, others): (Vec<_>, Vec<_>) = passes.iter().partition(|pass| pass["object"] == "lab10");
    assert!(!own.is_empty(), "berth logged no pass of the stopped Instance");
    // A pass from before the stop may finish late.
    assert!(others.len() < class.len() / 2, "{others:#?}");
}

#[test]
fn a_stopped_instance_without_a_disk_keeps_its_place_until_it_is_deleted() {
    let ns = World::shared().namespace();
    offer(&ns, "course", json!([web()]));
    limit(&ns, json!({"instances": 2}));
    for name in ["first", "second"] {
        start(&ns, name, "course", json!({}));
        ns.exists("Deployment", &format!("{name}-web"));
    }
    switch(&ns, "first", false);
    ns.gone("Service", "first-web");
    let third = instance(&ns, "third", "course", json!({}));
    Ruling::on_creation(&ns, &third).denies(&[("spec.running", r#"Delete Instance "first", which has no disk"#)]);

    limit(&ns, json!({"instances": 1}));
    switch(&ns, "first", true);
    ns.exists("Service", "first-web");
    limit(&ns, json!({"instances": 2}));
    ns.delete("Instance", "first");
    eventually("the place to be free", || ns.world.api.create(&third).map(drop));
    ns.exists("Deployment", "third-web");
}

#[test]
fn a_running_disk_keeps_its_place_when_its_service_is_deleted() {
    let ns = World::shared().namespace();
    offer(&ns, "course", json!([persistent("web", "Standalone")]));
    for name in ["first", "second"] {
        start(&ns, name, "course", json!({}));
        phase(&ns, name, "Starting");
    }
    limit(&ns, json!({"instances": 1}));
    let third = instance(&ns, "third", "course", json!({}));
    eventually("the quota to count", || Ruling::on_creation(&ns, &third).0.code == 422);
    let uid = ns.exists("Service", "second-web")["metadata"]["uid"].take();
    ns.delete("Service", "second-web");
    ns.wait("Service", "second-web", |service| service["metadata"]["uid"] != uid);
    assert_eq!(queued(&ns), 0);
}

#[test]
fn a_denial_gives_the_figures_and_a_stopped_instance_costs_nothing() {
    let ns = World::shared().namespace();
    let resources = json!({"cpu": "3000m", "otherResources": {"example.com/gpu": 1}});
    offer(&ns, "small", json!([web()]));
    offer(&ns, "large", json!([web(), environment("gpu", VM, json!({"resources": resources}))]));
    limit(&ns, json!({"instances": 1, "cpu": "6", "memory": "5G", "disk": "10Gi"}));
    start(&ns, "first", "small", json!({}));
    start(&ns, "second", "large", json!({"running": false}));
    phase(&ns, "first", "Starting");
    ns.patch("Instance", "first", json!({"metadata": {"labels": {"crownlabs.polito.it/workspace": "elsewhere"}}}));
    let starting = || Ruling::on_edit(&ns, "Instance", "second", json!({"spec": {"running": true}}));
    starting().denies(&[
        ("spec.running", "quota exceeded: Instances (2 > 1)"),
        ("spec.running", "quota exceeded: CPU (7 > 6)"),
        ("spec.running", "quota exceeded: Memory (6G > 5G)"),
        ("spec.running", "quota exceeded: Disk (12Gi > 10Gi)"),
        ("spec.running", "quota exceeded: example.com/gpu (1 > 0)"),
    ]);
    Ruling::on_edit(&ns, "Instance", "first", json!({"spec": {"prettyName": "Mine"}})).admits();

    limit(&ns, json!({"instances": 2, "cpu": 5, "memory": 0, "otherResources": {"example.com/gpu": 1}}));
    ns.wait("Instance", "first", |it| it["metadata"]["labels"]["crownlabs.polito.it/workspace"] == ns.name);
    ns.delete("Template", "small");
    ns.reason("Instance", "first", "TemplateNotFound");
    starting().warns("spec.running", r#"Instance "first" has gone"#);
}

#[test]
fn a_personal_template_counts_against_the_tenants_own_quota_and_no_workspace_means_none() {
    let ns = World::shared().namespace();
    offer(&ns, "course", json!([web()]));
    let creation = |template| Ruling::on_creation(&ns, &instance(&ns, "lab", template, json!({})));
    creation("course").warns(TEMPLATE_FIELD, "does not exist, so no quota applies");

    let personal = json!({"spec": {"workspace.crownlabs.polito.it/WorkspaceRef": {"name": "personal"}}});
    ns.world.api.create(&merged(template(&ns, "own", json!([web()])), personal)).unwrap();
    creation("own").denies(&[(TENANT_FIELD, "has no personal Workspace")]);
    cluster_wide(&ns, "Tenant", &ns.name, json!({"spec": {"personalWorkspace": {"cpu": 1}}}));
    eventually("the Tenant's quota to count", || creation("own").0.to_string().contains("CPU (2 > 1)"));
}
