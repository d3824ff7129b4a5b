//! What the pages say of each state, to somebody who has only a browser.

use super::browser::Tab;
use super::*;
use crate::harness::kubeflow::report;

fn stamp() -> String {
    jiff::Timestamp::now().strftime("%Y-%m-%dT%H:%M:%SZ").to_string()
}

/// Returns the status of a pod whose server has ended once, and is now in this state.
fn after_an_end(ended: Value, state: Value) -> Value {
    let is_ready = state["running"].is_object();
    let server = json!({"name": "server", "image": "lab:1", "imageID": "", "ready": is_ready, "restartCount": 1,
        "state": state, "lastState": {"terminated": merged(ended, json!({"finishedAt": stamp()}))}});
    let ready = json!({"type": "Ready", "status": if is_ready { "True" } else { "False" }});
    json!({"containerStatuses": [server], "conditions": [ready]})
}

fn unready(team: &Team) {
    team.ns.patch("StatefulSet", "lab/status", json!({"status": {"readyReplicas": 0, "availableReplicas": 0}}));
}

#[track_caller]
fn assert_says(team: &Team, url: &str, text: &str) -> String {
    let page = Visitor::new(team.site, &team.user).await_text(url, text);
    for word in ["kubectl", " role"] {
        assert!(!page.text().contains(word), "{}", page.text());
    }
    assert_has(&page.body, "For help, ask your administrator.");
    page.text()
}

#[test]
fn a_crash_shows_its_last_lines_as_text_and_the_status_still_names_the_command() {
    let team = Team::new();
    let policy =
        &team.ns.exists("StatefulSet", "lab")["spec"]["template"]["spec"]["containers"][0]["terminationMessagePolicy"];
    assert_eq!(policy, "FallbackToLogsOnError");
    let output = "\u{1b}[31m<b>OSError\u{1b}[0m: No space left on device\n";
    let ended = json!({"exitCode": 1, "reason": "Error", "message": output});
    team.report_pod(after_an_end(ended, json!({"waiting": {"reason": "CrashLoopBackOff"}})));
    unready(&team);
    assert_has(&team.ns.reason("Notebook", "lab", "Crashing"), "see kubectl logs");
    let text = assert_says(&team, &team.page(), "It crashes because its disk is full.");
    assert_has(&text, "Its last lines were: &lt;b&gt;OSError: No space left on device");

    let ada = Tab::of(&team);
    ada.open(&ada.local(&team.page())).unwrap();
    ada.await_text(".callout a[href='mailto:help@example.org']", "help@example.org").unwrap();
    ada.save_pictures("crash").unwrap();
}

#[test]
fn a_lack_of_memory_and_an_eviction_are_told_until_the_next_stop() {
    let team = Team::new();
    let interrupted = || condition(&team.ns.exists("Notebook", "lab"), "Interrupted").clone();
    team.report_pod(after_an_end(json!({"exitCode": 137, "reason": "OOMKilled"}), json!({"running": {}})));
    assert_says(&team, &team.page(), "lab Running It ran out of memory. That was less than a minute ago.");
    assert_says(&team, &format!("{HOME}/"), "It ran out of memory.");

    let evicted = json!({"type": "DisruptionTarget", "status": "True", "reason": "TerminationByKubelet",
        "message": "The node was low on resource: memory.", "lastTransitionTime": stamp()});
    team.report_pod(json!({"phase": "Failed", "reason": "Evicted", "conditions": [evicted]}));
    eventually("the eviction in the status", || interrupted()["reason"] == "Evicted");
    team.remove_pod();
    team.make_ready("Notebook", "lab", ("StatefulSet", "lab"));
    assert_says(&team, &team.page(), "lab Running It was evicted from its machine.");
    team.ns.assert_at_rest("Notebook");

    team.stop();
    assert_eq!(interrupted(), Value::Null);
}

#[test]
fn a_pod_without_a_node_is_told_what_can_help() {
    let team = Team::new();
    let node = json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": team.ns.name},
        "status": {"allocatable": {"memory": "16Gi"}}});
    team.site.world.api.create(&node).unwrap();
    let refusal = json!({"type": "PodScheduled", "status": "False", "reason": "Unschedulable",
        "message": "0/1 nodes are available: 1 Insufficient memory.", "lastTransitionTime": stamp()});
    for (name, memory, text) in [
        (
            "huge",
            "64Gi",
            "It asks for 64Gi of memory, and no machine has more than 16Gi of memory. It needs a smaller size",
        ),
        ("usual", "8Gi", "It asks for 8Gi of memory, and no machine has that much free. It starts by itself"),
    ] {
        let server = json!({"name": "server", "image": "lab:1", "resources": {"requests": {"memory": memory}}});
        team.ns.create("Notebook", name, notebook(json!({"containers": [server]})));
        pod_of(&team.ns, "StatefulSet", name, None, json!({"conditions": [refusal]}));
        assert_says(&team, &team.page().replace("/lab", &format!("/{name}")), text);
    }

    let order =
        report(&team.ns, "Pod", "usual-0", "TriggeredScaleUp", "pod triggered scale-up: [{pool 1->2 (max: 9)}]");
    team.ns.patch("Event", &order, json!({"type": "Normal", "lastTimestamp": stamp()}));
    assert_says(&team, &team.page().replace("/lab", "/usual"), "A new machine is on its way, which takes some minutes");
    assert!(!team.ns.reason("Notebook", "usual", "Starting").contains("ask for less"));
}

#[test]
fn a_pod_that_exceeds_the_whole_quota_is_not_told_to_stop_something_else() {
    let team = Team::new();
    team.ns.create("Notebook", "big", notebook(json!({})));
    team.ns.exists("StatefulSet", "big");
    let refusal = "create Pod big-0 in StatefulSet big failed error: pods \"big-0\" is forbidden: exceeded quota: team, \
        requested: limits.memory=8Gi, used: limits.memory=0, limited: limits.memory=4Gi";
    let hard = json!({"limits.memory": "4Gi"});
    team.ns.create("ResourceQuota", "team", json!({"spec": {"hard": hard}}));
    team.ns.patch("ResourceQuota", "team/status", json!({"status": {"hard": hard, "used": {"limits.memory": "0"}}}));
    report(&team.ns, "StatefulSet", "big", "FailedCreate", refusal);
    let text = "It asks for 8Gi of memory, and the whole quota is 4Gi of memory. Waiting will not help.";
    assert_says(&team, &team.page().replace("/lab", "/big"), text);
    assert!(!team.ns.reason("Notebook", "big", "QuotaExceeded").contains("stop something else"));
}

#[test]
fn the_sentences_around_a_stop_and_a_deletion_are_true() {
    let team = Team::new();
    let mut ada = team.member();
    team.ns.patch("Notebook", "lab", annotated("berth.dev/max-run-time", "8h"));
    team.stop();
    let text = assert_says(&team, &team.lab(""), "Each run ends after 8 hours, even if it is busy.");
    assert_has(&text, "lab is stopped Start it to go on.");

    let start = ada.step(&team.lab("")).button("Start lab").unwrap();
    ada.press(&start);
    assert_has(&ada.open(&team.page()).text(), "lab Starting Finding a machine");

    team.ns.patch("Notebook", "lab", json!({"metadata": {"finalizers": ["example.org/hold"]}}));
    team.ns.delete("Notebook", "lab");
    let text = assert_says(&team, &format!("{HOME}/"), "lab Being deleted");
    assert!(!text.contains("Open"), "{text}");
    team.ns.patch("Notebook", "lab", json!({"metadata": {"finalizers": null}}));
}

#[test]
fn an_old_pod_that_answers_is_let_through_and_one_that_has_died_gets_our_page() {
    let team = Team::new();
    team.add_viewers();
    team.ns.patch("Viewer", "runs", json!({"spec": {"tensorboardSpec": {"tensorflowImage": "absent:2.0"}}}));
    let template = team.ns.wait("Deployment", "runs-deployment", |it| it.to_string().contains("absent:2.0"));
    team.ns.create(
        "Pod",
        "runs-new",
        merged(template["spec"]["template"].clone(), json!({"spec": {"nodeName": "node"}})),
    );
    team.ns.wait("Viewer", "runs", |it| condition(it, "Ready")["status"] == "False");
    team.member().await_status(&format!("{}/tensorboard/runs/", team.origin()), 200);
    assert_says(&team, &format!("{HOME}/"), "runs Running");

    // The pod still counts as ready, and nothing listens at its address.
    team.remove_pod();
    pod_of(&team.ns, "StatefulSet", "lab", Some("node"), running_at(pod::free_address().unwrap()));
    assert_says(&team, &team.lab(""), "lab is starting");
    for dead_end in [format!("{}/", team.origin()), format!("{HOME}/absent"), format!("https://a.b.{DOMAIN}/")] {
        assert_says(&team, &dead_end, "Go to your workspaces");
    }
}
