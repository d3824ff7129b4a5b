//! Connections that stay open: websockets, large bodies, and callers who are slow or greedy.

use std::io::{self, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use xtask::testbed::Signal;

use super::replica::Replica;
use super::*;

#[track_caller]
fn websocket(visitor: &Visitor, url: &str) -> BufReader<TcpStream> {
    let mut socket = visitor.connect("GET", url, pod::WEBSOCKET);
    assert_has(&pod::read_head(&mut socket).unwrap(), " 101 ");
    assert!(echoes(&mut socket));
    socket
}

fn echoes(socket: &mut BufReader<TcpStream>) -> bool {
    socket.get_mut().write_all(b"ping").is_ok() && socket.read_exact(&mut [0; 4]).is_ok()
}

/// Waits until the gate has closed the connection, and fails if the read times out first.
#[track_caller]
fn await_end(connection: &mut BufReader<TcpStream>) {
    if let Err(error) = io::copy(connection, &mut io::sink()) {
        assert_eq!(error.kind(), io::ErrorKind::ConnectionReset);
    }
}

/// Returns the member of a team, at a replica that no other test uses.
fn alone(team: &Team) -> (Visitor, Replica) {
    let (mut ada, replica) = (team.member(), team.site.replica(&[]));
    ada.gate = replica.url.clone();
    (ada, replica)
}

fn peak_mib(replica: &Replica) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", replica.process().pid())).unwrap();
    status.split("VmHWM:").nth(1).unwrap().split_whitespace().next().unwrap().parse::<u64>().unwrap() >> 10
}

#[test]
fn a_logout_and_a_lost_role_end_open_connections_within_30_s_and_no_others() {
    let [leaving, demoted, staying] = [(); 3].map(|()| Team::new());
    let (mut ada, bo) = (leaving.member(), demoted.member());
    let mut ended = [
        websocket(&ada, &leaving.lab("terminal")),
        websocket(&bo, &demoted.lab("terminal")),
        bo.connect("GET", &demoted.lab("hang"), "Connection: close\r\n"),
        bo.connect("GET", &demoted.lab("download?9999999"), ""),
    ];
    let mut kept = websocket(&staying.member(), &staying.lab("terminal"));

    ada.post(&format!("{HOME}/logout"));
    demoted.ns.delete("RoleBinding", &format!("edit-{}", demoted.user));
    let since = Instant::now();
    ended.iter_mut().for_each(await_end);
    assert!(since.elapsed() < Duration::from_secs(30), "it took {:?}", since.elapsed());
    assert!(echoes(&mut kept));
}

#[test]
fn a_replica_that_leaves_finishes_its_requests_and_then_ends_its_websockets() {
    let team = Team::new();
    let (ada, replica) = alone(&team);
    let mut upload = ada.connect("POST", &team.lab("upload"), "Content-Length: 4\r\nExpect: 100-continue\r\n");
    assert_has(&pod::read_head(&mut upload).unwrap(), " 100 ");
    let mut socket = websocket(&ada, &team.lab("terminal"));

    replica.process().signal(Signal::TERM).unwrap();
    await_end(&mut socket);
    upload.get_mut().write_all(b"last").unwrap();
    assert_has(&pod::read_head(&mut upload).unwrap(), " 200 ");
    assert!(replica.process().wait(Duration::from_secs(60)).unwrap().success());
}

#[test]
fn a_slow_pod_a_client_that_never_reads_and_a_thousand_connections_delay_nobody_else() {
    let (greedy, other) = (Team::new(), Team::new());
    let (mut ada, replica) = alone(&greedy);
    let mut bo = other.member();
    bo.gate = replica.url.clone();

    let path = |number: usize| if number.is_multiple_of(20) { "download?9999999" } else { "hang" };
    let held: Vec<_> = (0..1000).map(|number| ada.connect("GET", &greedy.lab(path(number)), "")).collect();
    let address = &replica.url["http://".len()..];
    let silent: Vec<_> = (0..1500).map(|_| pod::send(address, "GET / HTTP/1.1\r\nHo").unwrap()).collect();
    assert_eq!(ada.fetch(&greedy.lab("")).verdict(), (429, "too-many"));
    assert_eq!(bo.fetch(&other.lab("")).status, 200);
    assert_eq!(bo.step(&format!("{HOME}/")).status, 200);
    websocket(&bo, &other.lab("terminal"));

    drop((held, silent));
    ada.await_status(&greedy.lab(""), 200);
}

#[test]
fn two_gib_each_way_cost_the_gate_a_few_mib() {
    const SIZE: u64 = 2 << 30;
    let team = Team::new();
    let (mut ada, replica) = alone(&team);
    ada.await_status(&team.lab(""), 200);
    let before = peak_mib(&replica);

    let mut upload =
        ada.connect("PUT", &team.lab("upload"), &format!("Content-Length: {SIZE}\r\nConnection: close\r\n"));
    let mebibyte = vec![0; 1 << 20];
    (0..SIZE >> 20).for_each(|_| upload.get_mut().write_all(&mebibyte).unwrap());
    assert!(io::read_to_string(upload).unwrap().ends_with(&format!("\r\n{SIZE}")));

    let download = ada.connect("GET", &team.lab("download?2048"), "Connection: close\r\n").into_inner();
    assert!(io::copy(&mut BufReader::with_capacity(1 << 20, download), &mut io::sink()).unwrap() > SIZE);
    let growth = peak_mib(&replica) - before;
    assert!(growth < 8, "the gate grew by {growth} MiB");
}
