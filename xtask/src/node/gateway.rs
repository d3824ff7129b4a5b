//! Traefik as a Gateway API gateway that takes HTTPRoutes from every namespace. Inside the sandbox it also speaks TLS.

use anyhow::{Result, ensure};
use serde_json::json;

use super::{START_TIMEOUT, certificate};
use crate::testbed::{ADMIN, ControlPlane, KUBERNETES, Process};
use crate::{tools, workspace};

/// The namespace of the Gateway. With its name, this is berth's default for `--gateway`.
pub const GATEWAY_NAMESPACE: &str = "kubeflow";
/// The name of the Gateway.
pub const GATEWAY_NAME: &str = "kubeflow-gateway";
const API_VERSION: &str = "gateway.networking.k8s.io/v1";
const CRDS: [&str; 7] = [
    "gateway-api/backendtlspolicies.yaml",
    "gateway-api/gatewayclasses.yaml",
    "gateway-api/gateways.yaml",
    "gateway-api/grpcroutes.yaml",
    "gateway-api/httproutes.yaml",
    "gateway-api/referencegrants.yaml",
    "gateway-api/tlsroutes.yaml",
];

const TLS_PORT: u16 = 443;

pub(super) fn start(cluster: &ControlPlane, port: u16) -> Result<Process> {
    cluster.apply(&workspace::crds(&CRDS, "gateway-api.yaml")?)?;

    let api = cluster.api(ADMIN);
    api.apply(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": GATEWAY_NAMESPACE}}))?;
    let pair = certificate()?;
    api.apply(&json!({
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {"namespace": GATEWAY_NAMESPACE, "name": "tls"},
        "type": "kubernetes.io/tls",
        "stringData": {"tls.crt": pair.certificate, "tls.key": pair.key},
    }))?;
    api.apply(&json!({
        "apiVersion": API_VERSION,
        "kind": "GatewayClass",
        "metadata": {"name": "traefik"},
        "spec": {"controllerName": "traefik.io/gateway-controller"},
    }))?;
    api.apply(&json!({
        "apiVersion": API_VERSION,
        "kind": "Gateway",
        "metadata": {"namespace": GATEWAY_NAMESPACE, "name": GATEWAY_NAME},
        "spec": {
            "gatewayClassName": "traefik",
            "listeners": [
                {"name": "web", "protocol": "HTTP", "port": port, "allowedRoutes": {"namespaces": {"from": "All"}}},
                {
                    "name": "tls",
                    "protocol": "HTTPS",
                    "port": TLS_PORT,
                    // Traefik needs these defaults, which the stand-in for the CRD does not fill in.
                    "tls": {"mode": "Terminate", "certificateRefs": [{"group": "", "kind": "Secret", "name": "tls"}]},
                    "allowedRoutes": {"namespaces": {"from": "All"}},
                },
            ],
        },
    }))?;

    let mut command = tools::TRAEFIK.command()?;
    command.env("KUBECONFIG", cluster.kubeconfig(KUBERNETES)).args([
        &format!("--entrypoints.web.address=:{port}"),
        &format!("--entrypoints.tls.address=:{TLS_PORT}"),
        "--providers.kubernetesgateway",
        "--providers.providersthrottleduration=100ms",
        "--global.checknewversion=false",
        "--global.sendanonymoususage=false",
        "--log.level=INFO",
        "--log.nocolor",
    ]);
    // With these set, Traefik would take itself for a pod of some other cluster.
    command.env_remove("KUBERNETES_SERVICE_HOST").env_remove("KUBERNETES_SERVICE_PORT");
    let mut traefik = Process::spawn(&mut command, &cluster.dir().join("traefik.log"))?;
    traefik.wait_until("the Gateway to be programmed", START_TIMEOUT, || {
        let gateway = api.get(API_VERSION, "Gateway", GATEWAY_NAMESPACE, GATEWAY_NAME)?.unwrap_or_default();
        let mut conditions = gateway["status"]["conditions"].as_array().into_iter().flatten();
        let programmed = conditions.any(|condition| condition["type"] == "Programmed" && condition["status"] == "True");
        ensure!(programmed, "its status is {}", gateway["status"]);
        Ok(())
    })?;
    Ok(traefik)
}
