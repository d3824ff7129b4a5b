//! Upstream ignores `enabled`, `storageSize` and changes to `minio.image`, so a spec that berth takes over may disagree
//! with what runs. Such a field is held: berth acts on it only once it changes, or the user asks for a refresh.

use crate::model::child::{Child, REFRESH};
use crate::model::json::{Json, fingerprint};
use crate::model::object::Object;

/// On each child that such a field governs. A child without it is one that berth sees for the first time. This is a
/// stored format: `no`, or fingerprints of the field and of the refresh annotation as they were at that time.
const HELD: &str = "berth.dev/held";
const RELEASED: &str = "no";

pub struct Hold(String);

impl Hold {
    /// Of the field whose value is now `value`.
    pub fn of(live: Option<&Object>, value: &str, submarine: &Object) -> Self {
        let (value, refresh) =
            (fingerprint(value.into()), submarine.annotation(REFRESH).map(|text| fingerprint(text.into())));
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

    pub fn mark(&self, child: &mut Child) {
        child.manifest.set(&["metadata", "annotations", HELD], self.0.as_str());
    }
}

/// What to tell the user about a held field that disagrees with the cluster.
pub fn disagreement(field: &str, fact: &str) -> String {
    format!(
        "{field} is not in effect: {fact}. berth acts on it when it next changes, or when the annotation {REFRESH} gets a new value"
    )
}
