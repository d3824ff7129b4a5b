//! nginx with the manual's own configuration, in front of the gate's Service.

use std::fs;
use std::net::{Ipv4Addr, TcpStream};

use anyhow::{Context, Result};

use super::{DOMAIN, Node, START_TIMEOUT, certificate};
use crate::testbed::{ADMIN, Process, SYSTEM_NAMESPACE};
use crate::tools;

const EXAMPLE: &str = include_str!("../../../examples/team/nginx.conf");

/// It runs until it is dropped.
#[derive(Debug)]
pub struct Nginx {
    _process: Process,
}

impl Nginx {
    /// Where it listens, with TLS, inside the sandbox.
    pub const PORT: u16 = 8443;

    /// Starts it. The gate's Service must exist.
    pub fn start(node: &Node) -> Result<Self> {
        let (dir, pair) = (node.cluster().dir(), certificate()?);
        fs::write(dir.join("tls.crt"), pair.certificate)?;
        fs::write(dir.join("tls.key"), pair.key)?;
        let service =
            node.cluster().api(ADMIN).get("v1", "Service", SYSTEM_NAMESPACE, "berth-gate")?.unwrap_or_default();
        let gate = service["spec"]["clusterIP"].as_str().context("the gate has no Service")?;
        let site = EXAMPLE
            .replace("listen 443", &format!("listen 127.0.0.1:{}", Self::PORT))
            .replace("notebooks.example.org", DOMAIN)
            .replace("/etc/nginx/tls", &dir.display().to_string())
            .replace("berth-gate.berth-system.svc", gate);
        let process =
            format!("user root; daemon off; master_process off; error_log stderr; pid {}/nginx.pid;", dir.display());
        let file = dir.join("nginx.conf");
        fs::write(&file, format!("{process}\nevents {{}}\nhttp {{\naccess_log off;\n{site}}}\n"))?;

        let mut process = Process::spawn(tools::NGINX.command()?.arg("-c").arg(file), &dir.join("nginx.log"))?;
        process.wait_until("nginx to listen", START_TIMEOUT, || {
            Ok(TcpStream::connect((Ipv4Addr::LOCALHOST, Self::PORT)).is_ok())
        })?;
        Ok(Self { _process: process })
    }
}
