//! Finds the token with which a Jupyter server was started. The token comes from the live pod and not from the parent's
//! spec, so berth sends a server only a secret that the server already has.

use serde_json::Value;

use crate::framework::task::ClusterAccess;
use crate::k8s::json::Json;
use crate::k8s::meta::Identity;
use crate::k8s::pod_spec::PodSpec;
use crate::k8s::resource::{POD, SECRET};
use crate::k8s::types::Secret;

const VARIABLE: &str = "JUPYTER_TOKEN";

pub async fn of(pod: &Identity, container: &str, cluster: &dyn ClusterAccess) -> Result<Option<String>, String> {
    let live = cluster.get(&POD, &pod.namespace, &pod.name).await.map_err(|_| "berth cannot read its pod")?;
    let live = live.filter(|live| live.uid() == pod.uid).ok_or("its pod has gone")?;
    let spec = PodSpec::new(live.spec());
    let Some(container) = spec.container(container) else { return Ok(None) };
    let entry = async |reference: &Value, key: &str| {
        let secret = cluster.get(&SECRET, &pod.namespace, reference["name"].text()).await;
        let secret = secret.map_err(|_| "berth cannot read a Secret that may have its token")?;
        Ok::<_, String>(secret.and_then(|secret| secret.read::<Secret>().text(key)))
    };
    // As in the kubelet, `env` wins over `envFrom`, and a later entry over an earlier one.
    let mut token = None;
    if let Some(variable) = container.env().filter(|variable| variable.name() == VARIABLE).last() {
        token = match &variable.0["valueFrom"]["secretKeyRef"] {
            Value::Null => Some(variable.value().to_owned()),
            reference => entry(reference, reference["key"].text()).await?,
        };
    }
    for source in container.json()["envFrom"].items().iter().rev().filter(|source| source["secretRef"].is_object()) {
        if let (None, Some(key)) = (&token, VARIABLE.strip_prefix(source["prefix"].text())) {
            token = entry(&source["secretRef"], key).await?;
        }
    }
    Ok(token.filter(|token| !token.is_empty()))
}
