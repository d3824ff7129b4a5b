//! Nothing stays of a namespace that has gone.

use serde_json::json;

use crate::harness::kubeflow::notebook;
use crate::harness::{World, eventually};
use crate::instance::{launch, persistent, phase};

#[test]
fn no_metric_names_a_deleted_namespace() {
    let world = World::shared();
    let ns = world.namespace_named("short-lived");
    ns.create("Notebook", "lab", notebook(json!({})));
    ns.exists("StatefulSet", "lab");
    launch(&ns, "class", json!([persistent("web", "Standalone")]));
    ns.mark_ready("Deployment", "class-web");
    phase(&ns, "class", "Ready");
    let lines = || world.berth().metrics().unwrap().lines().filter(|line| line.contains(&ns.name)).count();
    eventually("its series", || lines() > 35);
    world.api.delete("v1", "Namespace", "", &ns.name).unwrap();
    eventually("its series to go", || lines() == 0);
}
