//! A real OpenID provider: npm's `oidc-provider` with its login form for development, which takes any password.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use serde_json::json;

use super::{ADDRESS, GATEWAY_NAME, GATEWAY_NAMESPACE, Node, START_TIMEOUT};
use crate::testbed::{ADMIN, Process, free_port};
use crate::{http, tools};

const PACKAGE: &str = "oidc-provider@9.16.1";
const NAME: &str = "provider";
const PROGRAM: &str = "import Provider from 'oidc-provider'; const [issuer, settings, port] = process.argv.slice(1); \
    const claims = sub => ({sub, email: `${sub}@example.org`, email_verified: true, groups: [`team-of-${sub}`]}); \
    const findAccount = (_, accountId) => ({accountId, claims: () => claims(accountId)}); \
    new Provider(issuer, {...JSON.parse(settings), findAccount}).listen(port)";

/// It is behind the gateway, so that browsers and pods know it by one URL. The user `ada` has the address
/// `ada@example.org` and the group `team-of-ada`. It gives both only at UserInfo, as Authelia and Okta do.
#[derive(Debug)]
pub struct Provider {
    /// Its URL.
    pub issuer: String,
    _process: Process,
}

impl Provider {
    /// Its one client.
    pub const CLIENT: &str = "berth";
    /// That client's secret.
    pub const SECRET: &str = "only-for-the-testbed";

    /// Installs it in the cache, which needs the network, and returns its folder.
    pub fn fetch() -> Result<PathBuf> {
        tools::npm_package(PACKAGE)
    }

    /// Starts it for a client that is sent back to one of `redirect_uris`.
    pub fn start(node: &Node, redirect_uris: &[String]) -> Result<Self> {
        let (host, port) = (format!("{NAME}.localhost"), free_port()?);
        let issuer = format!("http://{host}:{}", node.gateway_port);
        let client = json!({"client_id": Self::CLIENT, "client_secret": Self::SECRET, "redirect_uris": redirect_uris});
        let mut command = Command::new(tools::NODE.environment()?.join("bin/node"));
        command.current_dir(Self::fetch()?).args(["--input-type=module", "--eval", PROGRAM, &issuer]);
        let scopes = json!({"openid": ["sub"], "email": ["email", "email_verified"], "profile": ["groups"]});
        command.args([json!({"clients": [client], "claims": scopes}).to_string(), port.to_string()]);
        let mut process = Process::spawn(&mut command, &node.cluster().dir().join("provider.log"))?;
        let keys = format!("http://127.0.0.1:{port}/jwks");
        process.wait_until("the provider to answer", START_TIMEOUT, || http::get(&keys).map(drop))?;

        let metadata =
            json!({"name": NAME, "namespace": GATEWAY_NAMESPACE, "labels": {"kubernetes.io/service-name": NAME}});
        let rules = json!([{"backendRefs": [{"name": NAME, "port": 80}]}]);
        let objects = [
            json!({"apiVersion": "v1", "kind": "Service", "metadata": metadata, "spec": {"ports": [{"name": "http", "port": 80}]}}),
            json!({
                "apiVersion": "discovery.k8s.io/v1",
                "kind": "EndpointSlice",
                "metadata": metadata,
                "addressType": "IPv4",
                "ports": [{"name": "http", "port": port}],
                "endpoints": [{"addresses": [ADDRESS], "conditions": {"ready": true}}],
            }),
            json!({
                "apiVersion": "gateway.networking.k8s.io/v1",
                "kind": "HTTPRoute",
                "metadata": metadata,
                "spec": {"parentRefs": [{"name": GATEWAY_NAME}], "hostnames": [host], "rules": rules},
            }),
        ];
        objects.iter().try_for_each(|object| node.cluster().api(ADMIN).apply(object).map(drop))?;
        Ok(Self { issuer, _process: process })
    }
}
