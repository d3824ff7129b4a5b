//! berth answers over IPv6 as over IPv4. `cargo test` cannot take a family away, so the fallback has a unit test.

use std::io::Write;
use std::net::TcpListener;

use xtask::http;
use xtask::testbed::{berth_command, free_port, run};

use crate::harness::replicas::SharedCluster;
use crate::harness::{BINARY, eventually};

/// Returns the flag's default address, with a free port in place of its own.
fn default_address(flag: &str) -> (String, u16) {
    let reference = run(berth_command(BINARY.as_ref()).args(["reference", "settings"])).unwrap();
    let row = reference.lines().find_map(|line| line.strip_prefix(&format!("| `{flag}` | `"))).unwrap();
    let (host, _) = row.split('`').next().unwrap().rsplit_once(':').unwrap();
    let port = free_port().unwrap();
    (format!("{flag}={host}:{port}"), port)
}

#[test]
fn by_default_admission_and_health_answer_in_both_families() {
    if TcpListener::bind("[::1]:0").is_err() {
        // The test runner captures `eprintln!`.
        return std::io::stderr().write_all(b"SKIPPED: serving over IPv6 (this host has no ::1)\n").unwrap();
    }
    for host in ["[::1]", "127.0.0.1"] {
        let turn = SharedCluster::take();
        let (webhook_addr, webhook_port) = default_address("--webhook-addr");
        let (ops_addr, ops_port) = default_address("--ops-addr");
        let _replica = turn.spawn(&[&webhook_addr, &ops_addr, &format!("--webhook-url=https://{host}:{webhook_port}")]);
        eventually("readiness", || http::get(&format!("http://{host}:{ops_port}/readyz")).is_ok());
        eventually("admission", || turn.admission_answers());
    }
}
