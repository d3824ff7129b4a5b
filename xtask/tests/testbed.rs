//! The testbed keeps its own promises, so that a failing test of berth means berth.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use anyhow::Result;
use serde_json::json;
use xtask::testbed::*;

const SOON: Duration = Duration::from_secs(20);

#[test]
fn the_control_plane_authorizes_audits_collects_and_restarts() -> Result<()> {
    let cluster = ControlPlane::start(Options { audit_reads: true, ..Options::default() })?;
    cluster.start_controller_manager(Controllers::HOUSEKEEPING)?;
    let api = cluster.api(ADMIN);
    wait_for("the default account", SOON, || api.get("v1", "ServiceAccount", "default", "default"))?;

    let map =
        json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"namespace": "default", "name": "a"}, "x": 1});
    assert_eq!(cluster.api(BERTH).try_create(&map)?.code, 403);
    assert_eq!(api.try_create(&map)?.warnings, [r#"unknown field "x""#]);
    assert_eq!(api.create(&map).unwrap_err().downcast::<Response>()?.code, 409);
    let refused = wait_for("the audit entry", SOON, || cluster.audit(BERTH).map(|mut entries| entries.pop()))?;
    assert!(refused.is_write());
    assert_eq!((refused.resource.as_str(), refused.code), ("configmaps", 403));
    assert!(cluster.audit(KUBERNETES)?.iter().any(|entry| entry.verb == "watch"));

    cluster.stop_apiserver();
    assert!(api.list("v1", "ConfigMap", "default").is_err());
    cluster.start_apiserver()?;
    assert_eq!(run(cluster.kubectl().args(["get", "configmap", "a", "--output=name"]))?, "configmap/a\n");
    api.delete("v1", "ConfigMap", "default", "a")?;
    assert_eq!(api.get("v1", "ConfigMap", "default", "a")?, None);
    Ok(())
}

#[test]
fn a_program_that_exits_early_fails_the_wait_with_its_log() -> Result<()> {
    let dir = Scratch::new()?;
    let mut process = Process::spawn(Command::new("sh").args(["-c", "echo no good; exit 3"]), &dir.path().join("log"))?;
    let error = process.wait_until("nothing", SOON, || false).unwrap_err().to_string();
    assert!(error.contains("exit status: 3") && error.contains("no good"), "{error}");
    Ok(())
}

#[test]
fn nothing_outlives_a_killed_parent() -> Result<()> {
    const AS_PARENT: &str = "XTASK_TEST_AS_PARENT";
    if env::var_os(AS_PARENT).is_some() {
        let dir = Scratch::new()?;
        let log = dir.path().join("log");
        let child = thread::spawn(move || Process::spawn(Command::new("sleep").arg("60"), &log)).join().unwrap()?;
        eprintln!("{} {}", child.pid(), dir.path().display());
        thread::sleep(SOON);
        return Ok(());
    }
    let mut parent = Command::new(env::current_exe()?)
        .args(["--exact", "nothing_outlives_a_killed_parent", "--nocapture"])
        .env(AS_PARENT, "1")
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()?;
    let line = BufReader::new(parent.stderr.take().unwrap()).lines().next().unwrap()?;
    let (pid, dir) = line.split_once(' ').unwrap();
    // A zombie, which nothing in a container may reap, has no command line.
    let runs = || fs::read(format!("/proc/{pid}/cmdline")).is_ok_and(|line| !line.is_empty());
    wait_for("the child to run", SOON, runs)?;
    parent.kill()?;
    parent.wait()?;
    wait_for("the child and the folder to go", SOON, || !runs() && !Path::new(dir).exists())
}
