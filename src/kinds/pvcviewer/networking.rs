//! What a viewer's `networking` block means.

use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;

use super::api::Networking;

impl Networking {
    /// Whether the viewer is published. Without `enabled`, a block counts as on only if some field has a non-zero
    /// value, because upstream's webhook stores "off" as a block of zero values.
    pub(super) fn is_on(&self) -> bool {
        let has_text = [&self.base_prefix, &self.rewrite, &self.timeout].iter().any(|text| !text.is_empty());
        self.enabled.unwrap_or(has_text || self.port().is_some())
    }

    pub(super) fn port(&self) -> Option<&IntOrString> {
        self.target_port
            .as_ref()
            .filter(|port| **port != IntOrString::Int(0) && **port != IntOrString::String(String::new()))
    }

    pub(super) fn prefix(&self, namespace: &str, name: &str) -> String {
        format!("{}/{namespace}/{name}/", self.base_prefix)
    }
}
