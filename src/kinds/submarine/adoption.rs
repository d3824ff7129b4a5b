//! Keeps the adoption of a Submarine from changing what runs.
//!
//! Upstream ignores `enabled`, `storageSize` and changes to `minio.image`, so the spec of an adopted Submarine may
//! disagree with what runs. berth therefore *holds* those fields: it acts on one only after the user changes it or asks
//! for a refresh. For example, a TensorBoard that upstream ran despite `enabled: false` keeps running.

use super::Submarine;
use crate::framework::child::{Child, REFRESH};
use crate::framework::field::FieldPath;
use crate::k8s::json::fingerprint;
use crate::k8s::meta::ObjectMeta;

/// The annotation on each child that such a field governs. If a child lacks it, berth is seeing that child for the
/// first time.
///
/// The value is a stored format. `no` means that the field is not held. `<field>/<refresh>` gives the fingerprints of
/// the field and of the refresh annotation as they were when berth first saw the child.
pub const HELD: &str = "berth.dev/held";
const RELEASED: &str = "no";

/// Whether one field is held, in the form in which the annotation stores it.
pub struct Hold(String);

impl Hold {
    /// Returns the hold on a field, given its current value and the child that it governs.
    pub fn of(live: Option<&ObjectMeta>, value: &str, submarine: &Submarine) -> Self {
        let value = fingerprint(value.into());
        let refresh = submarine.annotation(REFRESH).map(|text| fingerprint(text.into()));
        let still_holds = |mark: &&str| {
            mark.split_once('/')
                .is_some_and(|(was, refreshed)| was == value && refresh.as_ref().is_none_or(|now| now == refreshed))
        };
        Self(match live.map(|live| live.annotation(HELD)) {
            None => RELEASED.to_owned(),
            Some(None) => format!("{value}/{}", refresh.unwrap_or_default()),
            Some(mark) => mark.filter(still_holds).unwrap_or(RELEASED).to_owned(),
        })
    }

    pub fn is_held(&self) -> bool {
        self.0 != RELEASED
    }

    pub fn mark(&self, child: Child) -> Child {
        child.annotated(HELD, &self.0)
    }
}

/// Returns the message which says that a held field disagrees with the cluster.
pub fn not_in_effect_message(field: &FieldPath, fact: &str) -> String {
    format!(
        "{field} is not in effect: {fact}. berth acts on it when it next changes, or when the annotation {REFRESH} gets a new value"
    )
}
