//! A server's pod, through edits of the Hub and mishaps.

use super::*;
use crate::harness::kubeflow::assert_refused;

fn uid(pod: Value) -> Value {
    pod["metadata"]["uid"].clone()
}

#[test]
fn a_server_runs_under_the_restricted_level_and_admission_tries_a_hubs_pods() {
    let class = Class::new(json!({"home": {"claim": "homes"}}));
    class.ns.kubectl(&["label", "namespace", &class.ns.name, "pod-security.kubernetes.io/enforce=restricted"], "");
    let root = class.hub(json!({"podSpec": {"securityContext": {"runAsUser": 0}}}));
    eventually("the level to be enforced", || {
        class
            .site
            .world
            .api
            .try_create(&class.ns.object("Hub", &format!("root-{}", fastrand::u32(..)), root.clone()))
            .unwrap()
            .code
            == 422
    });
    let sizes = json!([{"name": "small"}, {"name": "gpu", "tolerations": [{"operator": "Exists", "value": "a"}]}]);
    assert_refused(
        &class.ns,
        "Hub",
        "other",
        class.hub(json!({"sizes": sizes})),
        "spec.sizes[1].tolerations[0].operator",
        "",
    );

    let pod = class.start(&mut class.student("ada@example.org")).pod();
    assert_eq!(
        (&pod["spec"]["automountServiceAccountToken"], &pod["spec"]["initContainers"][0]["name"]),
        (&json!(false), &json!("make-home"))
    );
    assert_eq!(pod["metadata"]["annotations"]["cluster-autoscaler.kubernetes.io/safe-to-evict"], "false");
    for kind in ["StatefulSet", "Service", "HTTPRoute"] {
        assert!(class.ns.list(kind).is_empty(), "{kind}");
    }
}

#[test]
fn an_edit_of_the_hub_restarts_nothing_and_reaches_the_next_start() {
    let egress = json!([{"to": [{"ipBlock": {"cidr": "10.1.0.0/16"}}], "ports": [{"port": 5432}]}]);
    // The first reading of a server's activity would be a write, at a time that the test cannot know.
    let class = Class::new(json!({"egress": egress, "idleTime": "never"}));
    let mut ada = class.student("ada@example.org");
    let server = class.run(&mut ada);
    let before = uid(server.pod());
    class.ns.assert_all_at_rest(&["Hub", "UserServer"]);

    class.ns.patch("Hub", "stats", json!({"spec": {"images": [{"name": "newer", "image": "jupyter/lab:2"}]}}));
    server.wait("UpdatePending", "True");
    assert_has(server.wait("ChoiceGone", "True")["message"].as_str().unwrap(), "so a start uses \"newer\"");
    ada.await_text(&server.page(), "The image “python” is no longer offered");
    assert_eq!(uid(server.pod()), before);

    // Several starts in a minute are not taken for a fight with another controller.
    for _ in 0..6 {
        server.stop();
        server.patch(json!({"running": true}));
        assert_eq!(server.pod()["spec"]["containers"][0]["image"], "jupyter/lab:2");
    }
    assert!(class.ns.list("Event").iter().all(|event| event["reason"] != "Contested"));
}

#[test]
fn a_deleted_or_invalid_hub_stops_nobody_and_leaves_the_pods_isolated() {
    let class = Class::new(json!({}));
    let mut ada = class.student("ada@example.org");
    let server = class.run(&mut ada);
    let later = class.run(&mut class.student("bo@example.org"));
    later.stop();
    let before = (uid(server.pod()), class.ns.exists("NetworkPolicy", "berth-hub-stats"));
    assert!(before.1["metadata"]["ownerReferences"].is_null());
    assert_eq!(before.1["spec"]["ingress"][0]["from"].as_array().unwrap().len(), 2);

    // A Hub that is being deleted skips the webhooks, so this is how an invalid one can be stored.
    class.ns.patch("Hub", "stats", json!({"metadata": {"finalizers": ["example.org/hold"]}}));
    class.ns.delete("Hub", "stats");
    class.ns.patch("Hub", "stats", json!({"spec": {"idleTime": "soon", "egress": [{"to": "nowhere"}]}}));
    later.patch(json!({"running": true}));
    assert_has(&class.ns.reason("UserServer", &later.name, "HubInvalid"), "spec.");
    class.ns.patch("Hub", "stats", json!({"metadata": {"finalizers": null}}));
    class.ns.reason("UserServer", &later.name, "HubNotFound");
    assert_has(server.wait("IdleStop", "False")["message"].as_str().unwrap(), "does not exist");
    class.ns.settle();
    assert_eq!((uid(server.pod()), class.ns.exists("NetworkPolicy", "berth-hub-stats")), before);
    assert_eq!(ada.fetch(&server.url).status, 200);

    class.ns.create("Hub", "stats", class.hub(json!({})));
    later.pod();
    class.ns.wait("Hub", "stats", |hub| condition(hub, "Ready")["status"] == "True");
}

#[test]
fn a_lost_or_evicted_pod_is_replaced_its_user_is_told_and_its_hours_are_kept() {
    let class = Class::new(json!({}));
    let mut ada = class.student("ada@example.org");
    let server = class.start(&mut ada);
    let schedule = || {
        let binding = json!({"metadata": {"name": server.name}, "target": {"kind": "Node", "name": "node"}});
        let path = format!("{}/binding", class.ns.path("Pod", &server.name));
        let pod = uid(server.pod());
        class.site.world.api.request("POST", &path, "application/json", Some(&binding)).unwrap().into_result().unwrap();

        server.boot();
        class.ns.wait("UserServer", &server.name, |it| {
            it["status"]["run"]["pod"] == pod && it["status"]["run"]["hasStarted"] == true
        });
        pod
    };
    let replaced = |old: Value| class.ns.wait("Pod", &server.name, |pod| pod["metadata"]["uid"] != old);

    let first = schedule();
    class.ns.kubectl(&["delete", "pod", &server.name, "--force"], "");
    replaced(first);
    assert_eq!(server.wait("Interrupted", "True")["reason"], "PodFailed");

    let second = schedule();
    let since = server.object()["status"]["run"]["since"].as_str().unwrap().parse::<jiff::Timestamp>().unwrap();
    eventually("the run to have lasted", || jiff::Timestamp::now().duration_since(since).as_secs() >= 2);
    let now = jiff::Timestamp::now().strftime("%FT%TZ").to_string();
    let evicted = json!({"type": "DisruptionTarget", "status": "True", "reason": "TerminationByKubelet", "lastTransitionTime": now});
    let status = json!({"phase": "Failed", "reason": "Evicted", "conditions": [evicted]});
    class.ns.patch("Pod", &format!("{}/status", server.name), json!({"status": status}));
    replaced(second);
    server.boot();
    ada.await_text(&server.page(), "Running It was evicted from its machine.");
    let used = server.object()["status"]["usage"][0].clone();
    assert!(used["seconds"].as_i64() >= Some(2) && used["size"] == "default", "{used}");
    let hub = format!("hub=\"{}/stats\"", class.ns.name);
    assert_eq!(class.site.world.metric(&format!("berth_hub_start_seconds_count{{{hub}}}")), 2.0);
    assert_eq!(class.site.world.metric(&format!("berth_hub_servers{{{hub},state=\"running\"}}")), 1.0);

    let exposed = class.site.world.berth().metrics().unwrap();
    for file in ["docs/runbook.md", "charts/berth/monitoring/dashboard.json"] {
        let text = std::fs::read_to_string(xtask::workspace::root().join(file)).unwrap();
        let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let names: Vec<_> = words.filter(|word| word.starts_with("berth_hub_")).collect();
        assert!(names.len() >= 3, "{file} has only {names:?}");
        names.iter().for_each(|name| assert_has(&exposed, &format!("\n{name}")));
    }
}

#[test]
fn a_full_quota_is_told_and_the_server_starts_when_there_is_room() {
    let class = Class::new(json!({}));
    class.ns.create("ResourceQuota", "class", json!({"spec": {"hard": {"requests.memory": "1Gi"}}}));
    class.ns.wait("ResourceQuota", "class", |quota| quota["status"]["used"].is_object());
    let large = json!({"name": "main", "image": "job", "resources": {"requests": {"memory": "1Gi"}}});
    class.ns.create("Pod", "job", json!({"spec": {"containers": [large]}}));
    class.ns.wait("ResourceQuota", "class", |quota| quota["status"]["used"]["requests.memory"] == "1Gi");
    let mut ada = class.student("ada@example.org");
    let server = class.start(&mut ada);
    ada.await_text(&server.url, "It asks for 512Mi of memory, and too little is left of the quota of 1Gi of memory.");
    class.ns.delete("Pod", "job");
    server.boot();
}

#[test]
fn a_sizes_maximum_run_time_replaces_the_hubs() {
    let sizes = json!([{"name": "short", "maxRunTime": "6s"}]);
    let class = Class::new(json!({"maxRunTime": "8h", "idleTime": "never", "sizes": sizes}));
    let server = class.run(&mut class.student("ada@example.org"));
    assert_has(&class.ns.reason("UserServer", &server.name, "Stopped"), "at its maximum run time");
    class.ns.gone("Pod", &server.name);
}

#[test]
fn spare_pods_and_pre_pulling_follow_the_hub() {
    let sizes = json!([{"name": "a", "nodeSelector": {"pool": "a"}}, {"name": "b", "nodeSelector": {"pool": "b"}}]);
    let class = Class::new(json!({"prePull": true, "spare": 2, "sizes": sizes}));
    let spare = class.ns.exists("Deployment", "stats-spare");
    assert_eq!(
        (&spare["spec"]["replicas"], &spare["spec"]["template"]["spec"]["nodeSelector"]["pool"]),
        (&json!(2), &json!("a"))
    );
    assert_eq!(spare["spec"]["template"]["spec"]["containers"][0]["resources"]["requests"]["memory"], "512Mi");
    let pullers = class.ns.exists("DaemonSet", "stats-pre-pull")["spec"]["template"]["spec"].clone();
    assert_eq!(pullers["containers"][0]["resources"]["requests"], json!({"cpu": "0", "memory": "0"}));
    assert_eq!(pullers["affinity"].to_string().matches("\"pool\"").count(), 2);

    let images = json!([{"name": "a", "image": "a:2"}, {"name": "b", "image": "b:2"}]);
    class.ns.patch("Hub", "stats", json!({"spec": {"images": images, "spare": 0}}));
    class
        .ns
        .wait("DaemonSet", "stats-pre-pull", |set| set["spec"]["template"]["spec"]["containers"][1]["image"] == "b:2");
    class.ns.gone("Deployment", "stats-spare");
    class.ns.assert_at_rest("Hub");
}
