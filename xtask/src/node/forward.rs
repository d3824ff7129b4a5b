//! Carries loopback connections into the sandbox over Unix sockets, which cross network namespaces and give it no way
//! out.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::thread;

use anyhow::{Context, Result};

/// The outer half. It serves until this process ends.
pub(super) fn port_to_socket(port: u16, socket: PathBuf) -> Result<()> {
    let listener =
        TcpListener::bind((Ipv4Addr::LOCALHOST, port)).with_context(|| format!("listening on port {port}"))?;
    thread::spawn(move || {
        for tcp in listener.incoming().flatten() {
            if let Ok(unix) = UnixStream::connect(&socket) {
                join(tcp, unix);
            }
        }
    });
    Ok(())
}

/// The inner half. It serves until this process ends.
pub(super) fn socket_to_port(socket: &Path, port: u16) -> Result<()> {
    let listener = UnixListener::bind(socket).with_context(|| format!("listening on {}", socket.display()))?;
    thread::spawn(move || {
        for unix in listener.incoming().flatten() {
            if let Ok(tcp) = TcpStream::connect((Ipv4Addr::LOCALHOST, port)) {
                join(tcp, unix);
            }
        }
    });
    Ok(())
}

fn join(tcp: TcpStream, unix: UnixStream) {
    let _ = tcp.set_nodelay(true);
    thread::spawn(move || {
        thread::scope(|scope| {
            scope.spawn(|| pump(&tcp, &unix, || unix.shutdown(Shutdown::Write)));
            pump(&unix, &tcp, || tcp.shutdown(Shutdown::Write));
        });
    });
}

/// A broken connection is passed on as a closed one.
fn pump(mut from: impl Read, mut to: impl Write, close: impl FnOnce() -> io::Result<()>) {
    let _ = io::copy(&mut from, &mut to);
    let _ = close();
}
