//! The rendered init script, against a real MinIO and `mc` on loopback.

use std::process::Command;
use std::time::Duration;

use serde_json::{Value, json};
use xtask::testbed::{Process, Scratch, free_port};
use xtask::tools::{MINIO, MINIO_CLIENT};

use super::{launch, pod_spec, secret};
use crate::harness::{Namespace, World};

const TIMEOUT: Duration = Duration::from_secs(120);

/// A command with nothing of the caller's environment, and the container's variables as the kubelet would give them.
fn command_for(ns: &Namespace, container: &Value, program: impl AsRef<std::ffi::OsStr>, scratch: &Scratch) -> Command {
    let mut command = Command::new(program);
    let path = format!("{}:/usr/bin:/bin", MINIO_CLIENT.path().unwrap().parent().unwrap().display());
    command.current_dir(scratch.path()).env_clear().env("PATH", path).env("HOME", scratch.path());
    command.envs([("MINIO_UPDATE", "off"), ("MC_UPDATE", "off"), ("MINIO_CALLHOME_ENABLE", "off")]);
    for variable in container["env"].as_array().unwrap() {
        let [name, key] = ["name", "key"].map(|member| variable["valueFrom"]["secretKeyRef"][member].as_str().unwrap());
        command.env(variable["name"].as_str().unwrap(), secret(ns, name, key));
    }
    command
}

#[test]
fn the_init_script_creates_each_bucket_and_can_run_again_whatever_the_keys_hold() {
    let (ns, scratch) = (World::shared().namespace(), Scratch::new().unwrap());
    launch(&ns, json!({"minio": {"accessKey": "a*b'c", "secretKey": "$(id)`id`\";&|>out"}}));
    let [address, console] = [(); 2].map(|()| format!("127.0.0.1:{}", free_port().unwrap()));
    let mut command = command_for(&ns, &pod_spec(&ns, "minio")["containers"][0], MINIO.path().unwrap(), &scratch);
    command.env("MINIO_BROWSER", "off").args(["server", "data", "--address", &address, "--console-address", &console]);
    let mut minio = Process::spawn(&mut command, &scratch.path().join("minio.log")).unwrap();
    minio.wait_until("MinIO to listen", TIMEOUT, || std::net::TcpStream::connect(&address).is_ok()).unwrap();

    for component in ["server", "mlflow", "server"] {
        let init = &pod_spec(&ns, component)["initContainers"][1];
        let mut words = init["command"].as_array().unwrap().iter().map(|word| word.as_str().unwrap());
        let mut command = command_for(&ns, init, words.next().unwrap(), &scratch);
        command.args(
            words.map(|word| word.replace("submarine-minio-service:9000", &address).replace("/tmp/.mc", "mc-config")),
        );
        let mut script = Process::spawn(&mut command, &scratch.path().join("script.log")).unwrap();
        assert!(script.wait(TIMEOUT).is_ok_and(|status| status.success()), "{}\n{}", script.log(), minio.log_tail());
    }
    let exists = |path| scratch.path().join(path).exists();
    assert_eq!(["data/submarine", "data/mlflow", "out"].map(exists), [true, true, false]);
}
