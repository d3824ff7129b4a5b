//! A pod default that the API server starts to fill in on read is not drift, so nothing restarts.

use serde_json::{Value, json};

use super::{STOPPED, pvcviewer};
use crate::faults::{self, defaulting::Defaulting};
use crate::harness::kubeflow::*;
use crate::harness::{Namespace, PARENTS, eventually};
use crate::{instance, submarine};

/// An Instance's template is written once, so berth does not repair it.
const UNREPAIRED: &str = "course-web";

/// The kind and name of a workload.
type Workload = (&'static str, String);

/// Creates one object of each kind, and has berth edit each of their workloads.
fn workloads_that_berth_has_edited(ns: &Namespace) -> Vec<Workload> {
    let scaled = |kind, name, replicas: u8| ns.wait(kind, name, |workload| workload["spec"]["replicas"] == replicas);
    ns.create("Notebook", "lab", notebook(json!({})));
    scaled("StatefulSet", "lab", 1);
    ns.patch("Notebook", "lab", annotated(STOPPED, "now"));
    scaled("StatefulSet", "lab", 0);
    ns.patch("Notebook", "lab", annotated(STOPPED, Value::Null));
    scaled("StatefulSet", "lab", 1);
    ns.patch("Notebook", "lab", json!({"metadata": {"labels": {"team": "a"}}}));
    ns.wait("StatefulSet", "lab", |set| set["metadata"]["labels"]["team"] == "a");

    instance::launch(ns, "course", json!([instance::persistent("web", "Standalone")]));
    scaled("Deployment", UNREPAIRED, 1);
    instance::switch(ns, "course", false);
    scaled("Deployment", UNREPAIRED, 0);
    instance::switch(ns, "course", true);
    scaled("Deployment", UNREPAIRED, 1);

    ns.create("PVCViewer", "files", pvcviewer("browser:1"));
    ns.exists("Deployment", "pvcviewer-files");
    ns.patch("PVCViewer", "files", pvcviewer("browser:2"));
    ns.create("Viewer", "runs", tensorboard("/logs"));
    ns.exists("Deployment", "runs-deployment");
    ns.patch("Viewer", "runs", tensorboard("/other"));
    submarine::launch(ns, json!({}));
    submarine::edit(ns, json!({"common": {"image": {"pullSecrets": ["registry"]}}}));

    let mut workloads = vec![("StatefulSet", "lab".to_owned())];
    workloads.extend([UNREPAIRED, "pvcviewer-files", "runs-deployment"].map(|name| ("Deployment", name.to_owned())));
    workloads.extend(submarine::COMPONENTS.map(|part| (submarine::kind_of(part), format!("submarine-{part}"))));
    for (kind, name) in &workloads {
        ns.wait(kind, name, |workload| workload["metadata"]["generation"].as_u64() > Some(1));
    }
    ns.settle();
    workloads
}

/// berth meets the default first in watch events, and then in the lists that follow its restart.
#[track_caller]
fn assert_no_template_is_written(ns: &Namespace, defaulting: &Defaulting, workloads: &[Workload]) {
    for (kind, name) in workloads {
        ns.mark_ready(kind, name);
        eventually("berth to be shown the default", || defaulting.has_shown(&ns.name, name));
    }
    ns.settle();
    PARENTS.iter().for_each(|kind| ns.await_passes(kind));
    assert_eq!(defaulting.template_writes(&ns.name), [""; 0], "templates were written after watch events");
    ns.world.berth().restart().unwrap();
    ns.assert_all_at_rest(&PARENTS);
    assert_eq!(defaulting.template_writes(&ns.name), [""; 0], "templates were written after a restart");
}

#[track_caller]
fn assert_an_edit_is_still_repaired(ns: &Namespace, workloads: &[Workload]) {
    for (kind, name) in workloads.iter().filter(|(_, name)| name != UNREPAIRED) {
        ns.patch(kind, name, json!({"spec": {"template": {"spec": {"hostname": "tampered"}}}}));
        ns.wait(kind, name, |workload| pod_spec(workload)["hostname"].is_null());
    }
    ns.assert_all_at_rest(&PARENTS);
}

#[test]
fn a_new_default_for_a_known_field_restarts_nothing_that_berth_edited_last() {
    let (_turn, world, proxy) = faults::turn();
    let ns = world.namespace();
    let workloads = workloads_that_berth_has_edited(&ns);
    proxy.defaulting().begin(&ns.name, "enableServiceLinks", json!(true));
    assert_no_template_is_written(&ns, proxy.defaulting(), &workloads);
    assert_an_edit_is_still_repaired(&ns, &workloads);
}

#[test]
fn a_field_newer_than_berth_restarts_nothing_even_after_a_rollout_restart() {
    let (_turn, world, proxy) = faults::turn();
    let ns = world.namespace();
    let workloads = workloads_that_berth_has_edited(&ns);
    proxy.defaulting().begin(&ns.name, "futureSchedulingPolicy", json!("Balanced"));
    let restarted = ns.kubectl(&["rollout", "restart", "deployments,statefulsets"], "");
    assert!(restarted.succeeded, "{restarted:?}");
    assert_no_template_is_written(&ns, proxy.defaulting(), &workloads);
    assert_an_edit_is_still_repaired(&ns, &workloads);
}
