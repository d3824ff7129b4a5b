//! Loopback ports that stay free until they are used, and across a restart of their server.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpStream};
use std::ops::Range;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};

/// Below the range from which the kernel picks the ports of outgoing connections.
const PORTS: Range<u16> = 20_000..30_000;

/// A port that nothing listens on, and that no testbed hands out again while this process lives.
pub fn free_port() -> Result<u16> {
    PORTS.into_iter().find(|&port| claim_port(port)).with_context(|| format!("no port in {PORTS:?} is free"))
}

/// Keeps `port` from [`free_port`], and says whether it was free.
pub(crate) fn claim_port(port: u16) -> bool {
    // An abstract socket is a machine-wide lock that needs no file and ends with its process.
    static CLAIMS: Mutex<Vec<UnixDatagram>> = Mutex::new(Vec::new());
    let name = SocketAddr::from_abstract_name(format!("berth-testbed-port-{port}"));
    let Ok(claim) = name.and_then(|name| UnixDatagram::bind_addr(&name)) else { return false };
    CLAIMS.lock().unwrap_or_else(PoisonError::into_inner).push(claim);
    is_unused(port)
}

/// A listener would not do as the test: a child that another thread is spawning would hold it open for a moment.
fn is_unused(port: u16) -> bool {
    TcpStream::connect((Ipv4Addr::LOCALHOST, port)).is_err_and(|error| error.kind() == ErrorKind::ConnectionRefused)
}
