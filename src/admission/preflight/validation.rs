//! Translates the causes of a validation error, and separates those in the user's template from those in something that
//! a webhook injected.

use kube::core::response::StatusCause;

use super::translator::{ErrorTranslator, injected_warning, pod_spec};
use super::wording::plain;
use crate::framework::codes::{LIMIT_RANGE, POD_REFUSED};
use crate::framework::field::FieldPath;
use crate::framework::finding::Finding;
use crate::k8s::api_error::ApiError;
use crate::k8s::json::Json;
use crate::k8s::pod_spec::Container;
use crate::k8s::quantity::Quantity;

/// Whether a cause says that a mounted volume is not found. Kubernetes says so for every mount of a volume that has any
/// other error. A volume that is really missing is reported by berth's own rule.
fn is_mount_not_found(cause: &StatusCause) -> bool {
    cause.reason == "FieldValueNotFound" && cause.field.contains(".volumeMounts[")
}

fn distinct_causes(error: &ApiError) -> Vec<&StatusCause> {
    let mut causes: Vec<_> = error.causes.iter().collect();
    // One value often breaks several rules, and the first says enough.
    causes.dedup_by_key(|cause| (cause.field.clone(), cause.message.split(": ").take(2).collect::<String>()));
    causes
}

impl ErrorTranslator<'_> {
    /// Reports every cause as an error in the user's template. `prefix` is the path of the template within the object
    /// that was dry-run, such as `template.`.
    pub fn invalid_template(&self, error: &ApiError, prefix: &str) -> Vec<Finding> {
        let finding = |cause: &StatusCause| {
            let path = cause.field.strip_prefix(prefix).filter(|path| !path.is_empty())?;
            Some(self.refused(&self.exact_path(path, &cause.message), cause))
        };
        distinct_causes(error).into_iter().filter(|cause| !is_mount_not_found(cause)).filter_map(finding).collect()
    }

    /// Translates the validation error of a Pod whose template is valid. The indexes in its paths include injected
    /// containers and volumes, so the user's fields are found by their values instead.
    pub fn invalid_pod(&self, error: &ApiError) -> Vec<Finding> {
        let mut causes = distinct_causes(error);
        if !causes.iter().all(|cause| is_mount_not_found(cause)) {
            causes.retain(|cause| !is_mount_not_found(cause));
        }
        let mut findings = Vec::new();
        for cause in causes {
            let mut own = self.over_default_limit(cause);
            own.extend(self.breaks_a_rule_for_pods(cause).map(|path| self.refused(&path, cause)));
            if own.is_empty() {
                own.push(injected_warning(&format!(
                    "what Kubernetes refuses: {}: {}",
                    cause.field,
                    plain(&cause.message).0
                )));
            }
            findings.extend(own);
        }
        findings
    }

    fn refused(&self, path: &FieldPath, cause: &StatusCause) -> Finding {
        let (message, fix) = plain(&cause.message);
        let finding = match self.locate(path) {
            Some(field) => POD_REFUSED.at(field, message),
            None => POD_REFUSED.at(self.field(path), format!("in the pod made from this, {path}: {message}")),
        };
        Finding { fix, ..finding }
    }

    /// Completes a path from the API server, which omits `metadata` before a template's labels and annotations, and
    /// omits the index in some errors about a volume mount.
    fn exact_path(&self, path: &str, message: &str) -> FieldPath {
        if matches!(path, "labels" | "annotations") {
            return FieldPath::from(["metadata"]).field(path.to_owned());
        }
        let indexed = || {
            let (at, member) = path.split_once(".volumeMounts.")?;
            let at = FieldPath::from_server(at);
            let spec = self.workload.pod_spec();
            let container = spec.containers().find(|container| at == pod_spec().container(*container))?;
            let mounts = container.json()["volumeMounts"].items();
            let index = mounts.iter().position(|mount| message.contains(&mount[member].to_string()))?;
            Some(at.item("volumeMounts", index).field(member.to_owned()))
        };
        indexed().unwrap_or_else(|| FieldPath::from_server(path))
    }

    /// Kubernetes applies a few rules and defaults to Pods but not to templates. If the cause is such a rule, returns
    /// the path in the template that breaks it.
    fn breaks_a_rule_for_pods(&self, cause: &StatusCause) -> Option<FieldPath> {
        let spec = self.workload.pod_spec();
        let path = FieldPath::from_server(&cause.field);
        if cause.field.ends_with(".image") && cause.message.contains("whitespace") {
            let is_quoted = |container: &Container| cause.message.contains(&container.json()["image"].to_string());
            return Some(pod_spec().container(spec.containers().find(is_quoted)?).field("image"));
        }
        if cause.field.ends_with(".hostPort") && spec.json()["hostNetwork"] == true {
            return self.repeated_port(&cause.message);
        }
        let has = |member: &str| !spec.json()[member].is_blank();
        let is_in = |member: &'static str| has(member) && path.is_within(&pod_spec().field(member));
        let is_own = (is_in("nodeName") && has("schedulingGates") && cause.message.contains("schedulingGates"))
            // Pod-level resources must cover the containers' requests, which in a Pod default to their limits.
            || is_in("resources")
            // In a Pod, `matchLabelKeys` and `mismatchLabelKeys` merge the pod's labels into its selectors.
            || ((is_in("affinity") || is_in("topologySpreadConstraints")) && cause.message.contains("LabelKeys"));
        is_own.then_some(path)
    }

    /// Returns the path of the second use of a duplicate port. With `hostNetwork`, every container port is also a host
    /// port and must be unique. The message ends with the port, as in `/8080"`.
    fn repeated_port(&self, message: &str) -> Option<FieldPath> {
        let spec = self.workload.pod_spec();
        let mut paths = Vec::new();
        for container in spec.containers() {
            for (index, port) in container.json()["ports"].items().iter().enumerate() {
                if message.ends_with(&format!("/{}\"", port["containerPort"])) {
                    paths.push(pod_spec().container(container).item("ports", index).field("hostPort"));
                }
            }
        }
        paths.into_iter().nth(1)
    }

    /// Explains a request that exceeds a limit which the user never wrote. A LimitRange or a webhook can fill in a
    /// missing limit before validation.
    fn over_default_limit(&self, cause: &StatusCause) -> Vec<Finding> {
        let read = || {
            let (value, bound) = cause.message.split_once("must be less than or equal to ")?;
            Some((Quantity::parse(value.split('"').nth(1)?)?, bound.split_once(" limit of ")?))
        };
        let Some((request, (resource, limit))) = read() else { return Vec::new() };
        let is_match = |container: &Container| {
            let resources = &container.json()["resources"];
            cause.field.starts_with(&format!("spec.{}[", container.list))
                && resources["limits"][resource].is_null()
                && Quantity::of(&resources["requests"][resource]).map(Quantity::ceil_milli) == Some(request)
        };
        let finding = |container| {
            let path = pod_spec().container(container).field("resources").field("requests").key(resource);
            let message = format!(
                "the request of {request} is above the limit of {limit} that the namespace's LimitRange or a webhook fills in"
            );
            let fix = format!("Set a {resource} limit of at least {request}, or request less");
            LIMIT_RANGE.at(self.field(&path), message).fix(self.fix_if_editable(&fix))
        };
        self.workload.pod_spec().containers().filter(is_match).map(finding).collect()
    }
}
