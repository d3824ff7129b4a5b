//! The annotation in which berth notes what a workload's pod template was, and what the user had asked for then.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::child::{Child, REFRESH};
use super::json::{Json, fingerprint};
use super::object::Object;
use super::pod::canonical;

/// On the workload's own metadata, never on its template.
pub const RECORD: &str = "berth.dev/template";
const VERSION: u32 = 1;
/// `kubectl rollout restart` leaves its mark under this prefix.
const KUBECTL: &str = "kubectl.kubernetes.io/";

/// What the template was when berth last wrote or adopted it. This is a stored format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    v: u32,
    /// Fingerprints of the user's fields, and of their refresh annotation.
    pub inputs: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub refresh: String,
    /// A fingerprint of the template as berth rendered it.
    pub rendered: String,
    /// A fingerprint of the template as the server held it, where that differs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stored: Option<String>,
    /// If another controller wrote the template, the workload's generation when berth first saw it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adopted: Option<i64>,
    /// The template's labels and annotations that are berth's to remove. Others' are kept.
    pub labels: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub annotations: Vec<String>,
    /// The workload's own labels that are berth's to remove.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub own: Vec<String>,
}

impl Record {
    /// One of another version reads as none, so that the template is adopted and not restarted.
    pub fn read(workload: &Value) -> Option<Self> {
        serde_json::from_str(workload["metadata"]["annotations"][RECORD].as_str()?)
            .ok()
            .filter(|record: &Self| record.v == VERSION)
    }

    pub fn write(&self, workload: &mut Value) {
        workload.set(&["metadata", "annotations", RECORD], serde_json::to_string(self).unwrap_or_default());
    }

    pub fn of(template: &Value, child: &Child, parent: &Object) -> Self {
        let keys = |map: &Value| {
            let mut keys: Vec<_> =
                map.entries().map(|(key, _)| key.clone()).filter(|key| !key.starts_with(KUBECTL)).collect();
            keys.sort();
            keys
        };
        let mut record = Self {
            v: VERSION,
            inputs: fingerprint(child.rollout.as_ref().map(|rollout| rollout.inputs.clone()).unwrap_or_default()),
            refresh: parent.annotation(REFRESH).map(|value| fingerprint(value.into())).unwrap_or_default(),
            labels: keys(&template["metadata"]["labels"]),
            annotations: keys(&template["metadata"]["annotations"]),
            own: keys(child.manifest.labels()),
            ..Self::default()
        };
        record.rendered = record.fingerprint(template);
        record
    }

    /// Covers the spec, and the labels and annotations that are berth's.
    pub fn fingerprint(&self, template: &Value) -> String {
        let ours = |map: &str, keys: &[String]| -> Map<_, _> {
            keys.iter().map(|key| (key.clone(), template["metadata"][map][key].clone())).collect()
        };
        let (labels, annotations) = (ours("labels", &self.labels), ours("annotations", &self.annotations));
        fingerprint(Value::Array(vec![labels.into(), annotations.into(), canonical::spec(&template["spec"])]))
    }

    pub fn expected(&self) -> &str {
        self.stored.as_deref().unwrap_or(&self.rendered)
    }

    pub fn observe(&mut self, template: &Value) {
        self.stored = Some(self.fingerprint(template)).filter(|stored| *stored != self.rendered);
    }
}
