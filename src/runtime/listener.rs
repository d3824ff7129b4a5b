//! Opens a port. The IPv6 wildcard stands for both families, and every other address for itself alone.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};

use socket2::SockRef;
use tokio::net::{TcpListener, TcpSocket};
use tracing::info;

const BACKLOG: u32 = 1024;

pub fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    bind_with(address, TcpSocket::new_v6)
}

/// A kernel that is built without IPv6 refuses an IPv6 socket. A kernel that only has IPv6 switched off gives a socket
/// that accepts IPv4.
fn bind_with(address: SocketAddr, new_v6: fn() -> io::Result<TcpSocket>) -> io::Result<TcpListener> {
    let socket = match address {
        SocketAddr::V4(_) => TcpSocket::new_v4()?,
        _ if address.ip() != Ipv6Addr::UNSPECIFIED => new_v6()?,
        _ => match new_v6() {
            Ok(socket) => {
                // The host's own default, net.ipv6.bindv6only, may be to refuse IPv4.
                SockRef::from(&socket).set_only_v6(false)?;
                socket
            }
            Err(error) => {
                info!(%error, port = address.port(), "this host has no IPv6; listening on IPv4 alone");
                return bind_with((Ipv4Addr::UNSPECIFIED, address.port()).into(), new_v6);
            }
        },
    };
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unsupported() -> io::Result<TcpSocket> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn only_v6() -> io::Result<TcpSocket> {
        let socket = TcpSocket::new_v6()?;
        SockRef::from(&socket).set_only_v6(true)?;
        Ok(socket)
    }

    #[tokio::test]
    async fn the_wildcard_takes_ipv4_whatever_the_host_does_about_ipv6() {
        for new_v6 in [TcpSocket::new_v6, only_v6, unsupported] {
            let listener = bind_with("[::]:0".parse().unwrap(), new_v6).unwrap();
            std::net::TcpStream::connect((Ipv4Addr::LOCALHOST, listener.local_addr().unwrap().port())).unwrap();
        }
    }

    #[tokio::test]
    async fn any_other_address_keeps_its_family() {
        assert!(bind("0.0.0.0:0".parse().unwrap()).unwrap().local_addr().unwrap().is_ipv4());
        assert!(bind_with("[::1]:0".parse().unwrap(), unsupported).is_err());
    }
}
