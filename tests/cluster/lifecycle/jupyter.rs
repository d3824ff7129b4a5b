//! Notebooks under the flags that culling has always had, against a real JupyterLab and against stand-in servers.

use std::process::Command;
use std::time::Duration;

use xtask::testbed::{Process, Scratch, berth_command};
use xtask::{http, tools, workspace};

use super::stand_in::StandIn;
use super::*;
use crate::harness::kubeflow::{Tuned, assert_has, mounting, tensorboard};
use crate::harness::{BINARY, eventually};

const LAST_ACTIVITY: &str = "notebooks.kubeflow.org/last-activity";

#[test]
fn a_real_jupyterlab_survives_a_busy_kernel_a_busy_terminal_and_saving_and_is_stopped_when_idle() {
    let (program, home) = (tools::JUPYTERLAB.path().unwrap(), Scratch::new().unwrap());
    let tuned = Tuned::shared();
    let ns = tuned.namespace();
    let spawn = |name: &str, arguments: &[&str]| {
        let mut command = Command::new(program.with_file_name(name));
        command.args(arguments).env_clear().env("HOME", home.path()).current_dir(home.path());
        command.env("PATH", format!("{}:/usr/bin:/bin", program.parent().unwrap().display()));
        Process::spawn(&mut command, &home.path().join(format!("{name}.log"))).unwrap()
    };
    let chatter = json!({"shell_command": ["/bin/sh", "-c", "for i in $(seq 1500); do echo $i; sleep 0.2; done"]});
    let server = json!({
        "ip": "127.0.0.1",
        "port": ns.name.parse::<u16>().unwrap(),
        "port_retries": 0,
        "base_url": format!("/notebook/{}/lab", ns.name),
        "allow_root": true,
        "disable_check_xsrf": true,
        "terminado_settings": chatter,
    });
    let config = home.write("lab.json", json!({"ServerApp": server, "IdentityProvider": {"token": ""}}).to_string());
    let mut lab = spawn("jupyter-lab", &["--no-browser", &format!("--config={}", config.unwrap().display())]);
    let (api, timeout) = (format!("http://127.0.0.1:{0}/notebook/{0}/lab/api", ns.name), Duration::from_secs(120));
    lab.wait_until("JupyterLab", timeout, || http::get(&api).map(drop)).unwrap();
    let agent = http::local_agent(&[], timeout);
    let post = |path: &str| {
        let mut response = agent.post(format!("{api}/{path}")).send("{}").unwrap();
        assert!(response.status().is_success(), "{path}: {}", response.status());
        serde_json::from_str(&response.body_mut().read_to_string().unwrap()).unwrap_or(Value::Null)
    };
    let kernel_is = |state: &str| http::get(&format!("{api}/kernels")).unwrap().contains(&format!("\"{state}\""));

    let kernel = post("kernels")["id"].as_str().unwrap().to_owned();
    home.write("job.py", "import time; time.sleep(300)").unwrap();
    let mut job = spawn("jupyter-run", &[&format!("--existing=kernel-{kernel}.json"), "job.py"]);
    job.wait_until("a busy kernel", timeout, || kernel_is("busy")).unwrap();
    start(&ns, "lab", annotated(IDLE_TIME, "5s"));
    runs_on(&ns, "lab", 7);

    let terminal = post("terminals")["name"].as_str().unwrap().to_owned();
    post(&format!("kernels/{kernel}/interrupt"));
    eventually("an idle kernel", || kernel_is("idle"));
    runs_on(&ns, "lab", 7);

    agent.delete(format!("{api}/terminals/{terminal}")).call().unwrap();
    let (file, goal) = (json!({"type": "file", "format": "text", "content": "a"}), Timestamp::now().as_second() + 8);
    let lab = ns.wait("Notebook", "lab", |lab| {
        assert!(agent.put(format!("{api}/contents/notes.txt")).send(file.to_string()).unwrap().status().is_success());
        is_stopped(lab) || last_activity(lab) > goal
    });
    assert!(!is_stopped(&lab), "saving a file did not count: {lab}");

    let unconnected = post("kernels")["id"].as_str().unwrap().to_owned();
    ns.wait("Notebook", "lab", is_stopped);
    assert!(kernel_is("starting"));
    assert_eq!(ns.event("lab", "Culled")["message"], "stopped after 5s without activity");
    assert_eq!(ns.event("lab", "StopSoon")["type"], "Warning");
    agent.delete(format!("{api}/kernels/{unconnected}")).call().unwrap();
    agent.delete(format!("{api}/kernels/{kernel}")).call().unwrap();
}

#[test]
fn an_idle_notebook_is_stopped_by_an_annotation_alone_and_counted_until_it_is_deleted() {
    let tuned = Tuned::shared();
    let ns = tuned.namespace();
    let _server = StandIn::idle(&ns);
    let body = notebook(json!({"volumes": [], "tolerations": []}));
    start(&ns, "lab", body.clone());
    says(&ns, "lab", "True", "unless it is used");
    limit(&ns, IDLE_TIME, "1s");
    let stopped = ns.wait("Notebook", "lab", |notebook| is_stopped(notebook) && last_activity(notebook) == 0);
    assert_eq!(stopped["spec"], body["spec"]);
    ns.wait("StatefulSet", "lab", |set| set["spec"]["replicas"] == 0);
    let metric = |name: &str| ns.world.metric(&format!("{name}{{namespace=\"{}\",name=\"lab\"}}", ns.name));
    assert_eq!(metric("notebook_culling_total"), 1.0);
    let when = seconds(&stopped["metadata"]["annotations"][STOPPED]);
    assert_eq!(metric("last_notebook_culling_timestamp_seconds"), when as f64);
    ns.delete("Notebook", "lab");
    eventually("the series to go", || metric("notebook_culling_total") == 0.0);
}

#[test]
fn the_namespace_sets_the_idle_time_and_a_notebook_can_only_shorten_it() {
    let tuned = Tuned::shared();
    let ns = tuned.namespace();
    let _server = StandIn::idle(&ns);
    start(&ns, "lab", json!({}));
    let created = seconds(&ns.exists("Pod", "lab-0")["metadata"]["creationTimestamp"]);
    let stops_after = |hours: i64| {
        ns.wait("Notebook", "lab", |lab| {
            seconds(&lab["status"]["nextStopTime"]) == last_activity(lab).max(created) + hours * 3600
        })
    };
    stops_after(1);
    limit(&ns, IDLE_TIME, "8h");
    stops_after(8);
    ns.patch("Notebook", "lab", annotated(IDLE_TIME, "2h"));
    stops_after(2);
    ns.patch("Notebook", "lab", annotated(IDLE_TIME, "100h"));
    stops_after(8);
    ns.patch("Notebook", "lab", annotated(IDLE_TIME, Value::Null));
    limit(&ns, IDLE_TIME, "never");
    says(&ns, "lab", "False", "not stopped in this namespace");
    limit(&ns, IDLE_TIME, "5 minutes");
    says(&ns, "lab", "Unknown", "\"5 minutes\"");
}

#[test]
fn old_activity_neither_stops_a_restarted_notebook_nor_moves_the_stored_time_back() {
    let tuned = Tuned::shared();
    let ns = tuned.namespace();
    let server = StandIn::idle(&ns);
    start(&ns, "lab", json!({}));
    says(&ns, "lab", "True", "unless it is used");
    ns.patch("Notebook", "lab", annotated(LAST_ACTIVITY, "2021-01-01T00:00:00Z"));
    server.await_probes("lab", 3);
    let created = seconds(&ns.exists("Pod", "lab-0")["metadata"]["creationTimestamp"]);
    let lab = ns.wait("Notebook", "lab", |lab| seconds(&lab["status"]["nextStopTime"]) == created + 3600);
    assert_eq!(lab["metadata"]["annotations"], json!({LAST_ACTIVITY: "2021-01-01T00:00:00Z"}));
}

#[test]
fn a_pod_that_never_becomes_ready_is_stopped_on_the_timer() {
    let tuned = Tuned::shared();
    let ns = tuned.namespace();
    ns.create("Notebook", "lab", merged(notebook(json!({})), annotated(IDLE_TIME, "2s")));
    pod_of(&ns, "StatefulSet", "lab", None, json!({"phase": "Pending"}));
    ns.wait("Notebook", "lab", is_stopped);
    assert_eq!(ns.event("lab", "Culled")["message"], "stopped after 2s without becoming ready");
}

#[test]
fn with_culling_on_nothing_is_written_at_rest_or_after_a_restart() {
    Tuned::alone(|tuned| {
        let ns = tuned.namespace();
        let server = StandIn::idle(&ns);
        start(&ns, "lab", json!({}));
        ns.create("Viewer", "runs", tensorboard("/logs"));
        let pod = merged(mounting("data"), json!({"containers": [{"name": "a", "image": "a"}]}));
        ns.create(
            "PVCViewer",
            "files",
            json!({"spec": {"pvc": "data", "podSpec": pod, "networking": {"targetPort": 81}}}),
        );
        says(&ns, "lab", "True", "unless it is used");
        ns.reason("Viewer", "runs", "Starting");
        ns.event("files", "ClaimNotFound");
        let before = ns.settle();
        server.await_probes("lab", 2);
        ns.world.berth().restart().unwrap();
        server.await_probes("lab", 2);
        ["Notebook", "Viewer", "PVCViewer"].iter().for_each(|kind| ns.assert_at_rest(kind));
        assert_eq!(ns.writes().split_off(before), []);
    });
}

#[test]
fn a_crash_loop_does_not_wind_the_timer_back() {
    let tuned = Tuned::shared();
    let ns = tuned.namespace();
    ns.create("Notebook", "lab", merged(notebook(json!({})), annotated(IDLE_TIME, "2s")));
    // A time that never passes stands for readiness that keeps changing.
    let unready = json!({"type": "Ready", "status": "False", "lastTransitionTime": "2100-01-01T00:00:00Z"});
    let server = json!({
        "name": "server", "image": "lab:1", "imageID": "", "ready": false, "restartCount": 9,
        "state": {"waiting": {"reason": "CrashLoopBackOff"}},
    });
    pod_of(&ns, "StatefulSet", "lab", None, json!({"conditions": [unready], "containerStatuses": [server]}));
    ns.wait("Notebook", "lab", is_stopped);
}

#[test]
fn a_misspelt_or_malformed_idle_time_is_refused_and_does_not_become_the_default() {
    for (name, value, text) in [
        ("BERTH_NOTEBOOK_IDEL_TIME", "5m", "Did you mean BERTH_NOTEBOOK_IDLE_TIME?"),
        ("BERTH_NOTEBOOK_IDLE_TIME", "5", "expected a duration"),
        ("CULL_IDLE_TIME", "five", "CULL_IDLE_TIME"),
    ] {
        let mut berth = berth_command(BINARY.as_ref());
        berth.arg("render").arg(workspace::root().join("examples/notebook.yaml")).env(name, value);
        let output = berth.output().unwrap();
        assert!(!output.status.success(), "{name}={value} was accepted");
        assert_has(&String::from_utf8_lossy(&output.stderr), text);
    }
}
