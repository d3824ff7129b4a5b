//! The install with cert-manager, whose part a stand-in plays: it fills the Secret that the chart's Certificate names, and
//! injects its CA where the chart's annotation asks for it.

use std::thread;

use anyhow::{Context, Result, anyhow, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::stage::{Stage, TIMEOUT};
use super::traffic::{stopped_notebook, without_a_failed_call};
use crate::certificates::{Authority, Pair, served, trusted_bundle};
use crate::testbed::{Api, SYSTEM_NAMESPACE, wait_for};
use crate::workspace;

const ADMISSION: &str = "admissionregistration.k8s.io/v1";

pub struct StandIn {
    api: Api,
    ca: Authority,
    /// The name of the Certificate to inject from.
    certificate: String,
}

impl StandIn {
    /// Waits for the chart's objects, and does for them what cert-manager would.
    fn serve_install(api: Api) -> Result<Self> {
        let mut stand_in = Self { api, ca: Authority::new("cert-manager stand-in")?, certificate: String::new() };
        for kind in ["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"] {
            let mut configuration = wait_for(kind, TIMEOUT, || stand_in.api.get(ADMISSION, kind, "", "berth"))?;
            let source = configuration["metadata"]["annotations"]["cert-manager.io/inject-ca-from"].as_str();
            let name = source.and_then(|source| source.strip_prefix(&format!("{SYSTEM_NAMESPACE}/")));
            stand_in.certificate = name.with_context(|| format!("the {kind} asks for no CA"))?.to_owned();
            for webhook in configuration["webhooks"].as_array_mut().into_iter().flatten() {
                webhook["clientConfig"]["caBundle"] = BASE64_STANDARD.encode(stand_in.ca.pem()).into();
            }
            stand_in.api.replace(&configuration)?;
        }
        stand_in.issue()?;
        Ok(stand_in)
    }

    fn issue(&self) -> Result<Pair> {
        let certificate = wait_for("the Certificate", TIMEOUT, || {
            self.api.get("cert-manager.io/v1", "Certificate", SYSTEM_NAMESPACE, &self.certificate)
        })?;
        let names = certificate["spec"]["dnsNames"].as_array().into_iter().flatten();
        let pair = self.ca.issue(&names.filter_map(Value::as_str).collect::<Vec<_>>(), 2100)?;
        let encode = |text: &str| BASE64_STANDARD.encode(text);
        self.api.apply(&json!({
            "apiVersion": "v1",
            "kind": "Secret",
            "type": "kubernetes.io/tls",
            "metadata": {"namespace": SYSTEM_NAMESPACE, "name": certificate["spec"]["secretName"]},
            "data": {"tls.crt": encode(&pair.certificate), "tls.key": encode(&pair.key), "ca.crt": encode(&self.ca.pem())},
        }))?;
        Ok(pair)
    }
}

pub fn install(stage: &Stage) -> Result<()> {
    let real = ["third-party/cert-manager-certificates.yaml", "third-party/cert-manager-issuers.yaml"];
    stage.node.cluster().apply(&workspace::crds(&real, "cert-manager.yaml")?)?;
    let api = stage.api.clone();
    let stand_in = thread::spawn(|| StandIn::serve_install(api));
    stage.install(&["--set=certManager.enabled=true"])?;
    stage.api.create(&stopped_notebook("first", 0))?;
    let stand_in = stand_in.join().map_err(|_| anyhow!("the stand-in panicked"))??;
    ensure!(trusted_bundle(&stage.api)? == stand_in.ca.pem(), "the injected caBundle was replaced");
    stage.cert_manager.get_or_init(|| stand_in);
    Ok(())
}

pub fn renewal(stage: &Stage) -> Result<()> {
    let (stand_in, replicas) = (stage.cert_manager.get().context("there is no stand-in")?, stage.replicas()?);
    without_a_failed_call(stage, || {
        let (renewed, bundle) = (stand_in.issue()?.der()?, trusted_bundle(&stage.api)?);
        replicas.iter().try_for_each(|replica| {
            wait_for("the renewed certificate", TIMEOUT, || {
                served(replica.webhook, &bundle, None).map(|der| der == renewed)
            })
        })
    })?;
    ensure!(stage.replicas()? == replicas, "a replica restarted");
    Ok(())
}
