//! Loopback ports that stay free until they are used, and across a restart of their server.

use std::net::{Ipv4Addr, TcpListener};
use std::ops::Range;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram};
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, bail};

/// Below the range from which the kernel picks the ports of outgoing connections.
const PORTS: Range<u16> = 20_000..30_000;

/// A port that nothing listens on, and that no testbed hands out again while this process lives.
pub fn free_port() -> Result<u16> {
    // An abstract socket is a machine-wide lock that needs no file and ends with its process.
    static CLAIMS: Mutex<Vec<UnixDatagram>> = Mutex::new(Vec::new());
    let mut claims = CLAIMS.lock().unwrap_or_else(PoisonError::into_inner);
    for port in PORTS {
        let name = SocketAddr::from_abstract_name(format!("berth-testbed-port-{port}"))?;
        if let Ok(claim) = UnixDatagram::bind_addr(&name)
            && is_unused(port)
        {
            claims.push(claim);
            return Ok(port);
        }
    }
    bail!("no port in {PORTS:?} is free")
}

fn is_unused(port: u16) -> bool {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port)).is_ok()
}
