//! What admission says of a creation or an edit, tried as a dry run so that one namespace serves many cases.

use serde_json::Value;
use xtask::testbed::Response;

use super::Namespace;

#[derive(Debug)]
pub struct Ruling(pub Response);

impl Ruling {
    pub fn on_creation(ns: &Namespace, object: &Value) -> Self {
        Self::of(ns, object, "", "POST", "application/json", object)
    }

    /// Of a merge patch to a stored object.
    pub fn on_edit(ns: &Namespace, kind: &str, name: &str, patch: Value) -> Self {
        Self::of(ns, &ns.exists(kind, name), name, "PATCH", "application/merge-patch+json", &patch)
    }

    fn of(ns: &Namespace, object: &Value, name: &str, method: &str, content_type: &str, body: &Value) -> Self {
        let [version, kind] = ["apiVersion", "kind"].map(|key| object[key].as_str().unwrap());
        let path = ns.world.api.path(version, kind, &ns.name, name).unwrap() + "?dryRun=All";
        Self(ns.world.api.request(method, &path, content_type, Some(body)).unwrap())
    }

    /// Asserts that exactly these fields are refused, each with a message that holds its text.
    #[track_caller]
    pub fn denies(&self, expected: &[(&str, &str)]) -> &Self {
        let causes = self.0.body["details"]["causes"].as_array().cloned().unwrap_or_default();
        let is_given = |(field, text): &(&str, &str)| {
            causes.iter().any(|cause| cause["field"] == *field && cause["message"].as_str().unwrap().contains(text))
        };
        let is_as_expected = self.0.code == 422 && causes.len() == expected.len() && expected.iter().all(is_given);
        assert!(is_as_expected, "expected {expected:#?}, got {} with {causes:#?}", self.0);
        self
    }

    #[track_caller]
    pub fn admits(&self) -> &Self {
        assert!(self.0.code < 300, "refused: {}", self.0);
        self
    }

    /// Asserts that it is admitted, with this warning among others.
    #[track_caller]
    pub fn warns(&self, field: &str, text: &str) -> &Self {
        let is_it = |warning: &String| warning.starts_with(&format!("{field}: ")) && warning.contains(text);
        assert!(self.admits().0.warnings.iter().any(is_it), "no {field}: {text} in {:#?}", self.0.warnings);
        self
    }

    #[track_caller]
    pub fn is_silent_on(&self, field: &str) -> &Self {
        let warnings = &self.admits().0.warnings;
        assert!(!warnings.iter().any(|warning| warning.starts_with(field)), "{warnings:#?}");
        self
    }
}
