//! The annotation in which berth records a workload's pod template and the user's fields that it was rendered from. By
//! comparing fingerprints, a later pass can tell whether the user, someone else or berth itself has changed the
//! template.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::child::{Child, REFRESH};
use crate::k8s::json::{Json, fingerprint};
use crate::k8s::meta::ObjectMeta;
use crate::k8s::object::Object;
use crate::k8s::pod_spec::canonical;

/// The key of the annotation. It is set on the workload's own metadata and never on the pod template, where a change
/// would restart the pods.
pub const RECORD: &str = "berth.dev/template";
const VERSION: u32 = 1;
/// `kubectl rollout restart` leaves its mark under this prefix.
const KUBECTL_PREFIX: &str = "kubectl.kubernetes.io/";

/// What the template was when berth last wrote or adopted it. This is a stored format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    v: u32,
    /// A fingerprint of the user's fields that the template depends on (`Rollout::inputs`).
    pub inputs: String,
    /// A fingerprint of the user's refresh annotation.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub refresh: String,
    /// A fingerprint of the template as berth rendered it.
    pub rendered: String,
    /// A fingerprint of the template as the API server stored it, if that differs from `rendered`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stored: Option<String>,
    /// If another controller wrote the template, the workload's generation when berth first saw it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adopted: Option<i64>,
    /// The workload's generation after berth last wrote the record. Omitted for generation 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub generation: Option<i64>,
    /// The keys of the template's labels that berth set and so may remove. `annotations` is the same for annotations.
    /// Keys that others added are kept.
    pub labels: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub annotations: Vec<String>,
    /// The keys of the labels on the workload itself that berth set and so may remove.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub own: Vec<String>,
    /// The fields that berth has restored at the cost of a restart. berth restores each field only once.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub repaired: Vec<String>,
}

impl Record {
    /// Parses the annotation's value. A record of another version counts as no record, so that berth adopts the
    /// template and does not restart the pods.
    pub fn read(annotation: Option<&str>) -> Option<Self> {
        serde_json::from_str(annotation?).ok().filter(|record: &Self| record.v == VERSION)
    }

    pub fn write(&self, workload: &mut Object) {
        workload.set(&["metadata", "annotations", RECORD], serde_json::to_string(self).unwrap_or_default());
    }

    /// Returns the record that the child gets if berth writes this template now.
    pub fn of(template: &Value, child: &Child, parent: &ObjectMeta) -> Self {
        let keys = |map: &Value| {
            let mut keys: Vec<_> =
                map.entries().map(|(key, _)| key.clone()).filter(|key| !key.starts_with(KUBECTL_PREFIX)).collect();
            keys.sort();
            keys
        };
        let mut record = Self {
            v: VERSION,
            inputs: fingerprint(child.rollout.as_ref().map(|rollout| rollout.inputs.clone()).unwrap_or_default()),
            refresh: parent.annotation(REFRESH).map(|value| fingerprint(value.into())).unwrap_or_default(),
            labels: keys(&template["metadata"]["labels"]),
            annotations: keys(&template["metadata"]["annotations"]),
            own: keys(&child.manifest.json()["metadata"]["labels"]),
            ..Self::default()
        };
        record.rendered = record.fingerprint(template);
        record
    }

    /// Returns the fingerprint of a template's spec, and of those of its labels and annotations that are berth's.
    pub fn fingerprint(&self, template: &Value) -> String {
        let ours = |map: &str, keys: &[String]| -> Map<_, _> {
            keys.iter().map(|key| (key.clone(), template["metadata"][map][key].clone())).collect()
        };
        let labels = ours("labels", &self.labels);
        let annotations = ours("annotations", &self.annotations);
        fingerprint(Value::Array(vec![labels.into(), annotations.into(), canonical::spec(&template["spec"])]))
    }

    /// Returns the fingerprint that the live template has if nobody has changed it.
    pub fn expected(&self) -> &str {
        self.stored.as_deref().unwrap_or(&self.rendered)
    }

    /// Records `live` as the fingerprint of the rendered template after the API server has stored it.
    pub fn accept(&mut self, live: String) {
        self.stored = Some(live).filter(|stored| *stored != self.rendered);
    }

    /// Whether nobody else has edited the workload's spec since berth wrote the record. Every edit raises the
    /// generation, but a default that the API server fills in on read does not.
    pub fn is_current(&self, generation: i64) -> bool {
        generation <= 1 || self.generation == Some(generation)
    }
}
