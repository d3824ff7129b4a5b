//! Decodes AdmissionReview requests and encodes the responses. Every response is built from its request, because the
//! API server treats a response without the request's uid as a failure.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::framework::finding::{Finding, shorten};
use crate::k8s::json::Json;
use crate::k8s::mask::Mask::{self, Members, Skip};
use crate::k8s::object::Object;
use crate::k8s::resource::Resource;

/// Skips `managedFields` when decoding. No rule reads them, and they are often most of the object.
const OBJECT: Mask = Members(&[("metadata", Members(&[("managedFields", Skip)]))]);
/// No valid name is longer. The API server checks an object's name only after the mutating webhooks.
pub const MAX_NAME_BYTES: usize = 253;
const MAX_CAUSES: usize = 50;
const MAX_WARNINGS: usize = 20;

/// The parts of a review that berth uses. kube's own type is not used because it fails on an object that it cannot
/// decode, and such an object must still get a denial.
#[derive(Debug)]
pub struct Request {
    uid: String,
    pub object: Object,
    /// The stored object, if the request is an update.
    pub old: Option<Object>,
}

/// A review whose objects are not decoded yet, so that it takes little memory while it waits in the queue.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Envelope<'a> {
    uid: String,
    pub namespace: Option<String>,
    #[serde(borrow)]
    object: &'a RawValue,
    #[serde(borrow)]
    old_object: Option<&'a RawValue>,
}

impl<'a> Envelope<'a> {
    pub fn new(body: &'a [u8]) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Review<'a> {
            #[serde(borrow)]
            request: Envelope<'a>,
        }
        let Review { request } = serde_json::from_slice(body).map_err(|error| error.to_string())?;
        // The response and the log repeat both.
        if request.uid.len().max(request.namespace.as_ref().map_or(0, String::len)) > MAX_NAME_BYTES {
            return Err(format!("its uid or its namespace has more than {MAX_NAME_BYTES} bytes"));
        }
        Ok(request)
    }

    pub fn open(self) -> Result<Request, String> {
        let decode = |raw: &RawValue| match OBJECT.decode_or_salvage(raw.get().as_bytes()) {
            Ok(mut object) if object["metadata"].is_object() => {
                if let Some(namespace) = &self.namespace {
                    object.set(&["metadata", "namespace"], namespace.as_str());
                }
                Ok(Object::new(object))
            }
            Ok(_) => Err("the request holds no object with metadata".to_owned()),
            Err(error) => Err(error.to_string()),
        };
        Ok(Request { object: decode(self.object)?, old: self.old_object.map(decode).transpose()?, uid: self.uid })
    }
}

impl Request {
    /// Moves the new and the old object out of the request. Only the name and namespace stay, which is all that a
    /// response without a patch needs.
    pub fn take_objects(&mut self) -> (Object, Option<Object>) {
        let name = json!({"metadata": {"name": self.object.name(), "namespace": self.object.namespace()}});
        (std::mem::replace(&mut self.object, Object::new(name)), self.old.take())
    }

    /// Denies if any finding is an error. Otherwise admits, with the patch that leads to `mutated`.
    pub fn respond(&self, resource: &Resource, findings: &[Finding], mutated: Option<&Object>) -> Value {
        let (errors, warnings): (Vec<_>, Vec<_>) = findings.iter().partition(|finding| finding.is_error());
        let mut response = json!({"uid": self.uid, "allowed": errors.is_empty()});
        if !warnings.is_empty() {
            // The API server drops a warning that holds a control character.
            let mut texts: Vec<_> = warnings
                .iter()
                .take(MAX_WARNINGS)
                .map(|warning| shorten(&warning.to_string().replace(char::is_control, " "), 1024))
                .collect();
            if warnings.len() > MAX_WARNINGS {
                texts.push(format!("there are more warnings than the {MAX_WARNINGS} shown"));
            }
            response.set(&["warnings"], texts);
        }
        if !errors.is_empty() {
            response.set(&["status"], self.denial(resource, &errors));
        } else if let Some(patch) = mutated.map(|mutated| json_patch::diff(self.object.json(), mutated.json()))
            && !patch.is_empty()
        {
            response.set(&["patchType"], "JSONPatch");
            response.set(&["patch"], BASE64_STANDARD.encode(serde_json::to_vec(&patch).unwrap_or_default()));
        }
        review_of(response)
    }

    /// Returns a denial with code 429 and a retry delay. kubectl and other clients then retry by themselves.
    pub fn too_many_requests(&self) -> Value {
        let message = format!(
            "berth has too many or too large objects of namespace {:?} to check at once; try again, or send fewer at a time",
            shorten(self.object.namespace(), MAX_NAME_BYTES)
        );
        let status = json!({
            "status": "Failure", "code": 429, "reason": "TooManyRequests", "message": message,
            "details": {"retryAfterSeconds": 1},
        });
        review_of(json!({"uid": self.uid, "allowed": false, "status": status}))
    }

    /// Builds the Status of a denial. The errors go in both the causes and the message, because kubectl prints only the
    /// causes and other clients print only the message.
    fn denial(&self, resource: &Resource, errors: &[&Finding]) -> Value {
        let name = shorten(self.object.name(), MAX_NAME_BYTES);
        let shown = &errors[..errors.len().min(MAX_CAUSES)];
        let mut causes: Vec<_> = shown
            .iter()
            .map(|error| json!({"reason": error.code.id, "field": shorten(&error.field.to_string(), 512), "message": shorten(&error.advice(), 1024)}))
            .collect();
        if errors.len() > shown.len() {
            causes.push(
                json!({"field": "spec", "message": format!("there are more errors than the {MAX_CAUSES} shown")}),
            );
        }
        let lines: Vec<_> =
            causes.iter().map(|cause| format!("{}: {}", cause["field"].text(), cause["message"].text())).collect();
        json!({
            "status": "Failure",
            "code": 422,
            "reason": "Invalid",
            "message": format!("{} {:?} is invalid: {}", resource.kind, name, lines.join("; ")),
            "details": {"group": resource.group, "kind": resource.kind, "name": name, "causes": causes},
        })
    }
}

fn review_of(response: Value) -> Value {
    let mut review = json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview"});
    review.set(&["response"], response);
    review
}
