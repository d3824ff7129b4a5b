//! The validation rules for a PVCViewer, and their finding codes.

use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;

use super::api::Networking;
use super::{PvcViewer, Settings};
use crate::framework::codes::{INVALID_NAME, INVALID_VALUE, MISSING_FIELD};
use crate::framework::finding::{Finding, codes, quote};
use crate::k8s::pod_spec::{Container, PodSpec};
use crate::k8s::{duration, names};
use crate::workspace::exposure::check_rewrite;
use crate::workspace::naming::NameRule;
use crate::workspace::pod_checks::{self, values};

codes! {
    CLAIM_UNUSED = "pvcviewer-claim-unused", Blocks,
        "No volume of the pod spec refers to `spec.pvc`.",
        "pvc: data, with podSpec.volumes: []",
        "Add a volume with that `claimName`, or leave `podSpec` out.";
    BASE_PREFIX = "pvcviewer-base-prefix", Denies,
        "`basePrefix` is not one path segment of the viewer's own, so its route could lie inside another tenant's path. A stored viewer gets no new route.",
        "basePrefix: /notebook",
        "Use `/pvcviewers`, or have the value listed in `--pvcviewer-base-prefixes`.";
    DEFAULTS_UNREADABLE = "pvcviewer-defaults-unreadable", Denies,
        "The file that `--pvcviewer-pod-spec` names cannot be read.",
        "a viewer with no podSpec, after the file was deleted",
        "Mend the file, or write a `podSpec`.";
    PUBLISHED = "pvcviewer-published", Warns,
        "Networking was filled in, so the viewer can be reached at the path given.",
        "a viewer with no networking block",
        "Nothing, or set `networking.enabled: false`.";
    NOT_PUBLISHED = "pvcviewer-not-published", Warns,
        "The viewer gets no Service or route, which may not be what was meant.",
        "an update that removes the networking block",
        "Set `networking.targetPort`, or `networking.enabled: false` to say that it is meant.";
}

/// The first segments of the other kinds' routes.
const RESERVED: [&str; 5] = ["notebook", "tensorboard", "instance", "mlflow", "minio"];

const PVC: [&str; 2] = ["spec", "pvc"];
pub const POD_SPEC: [&str; 2] = ["spec", "podSpec"];

pub fn validate(settings: &Settings, viewer: &PvcViewer) -> Vec<Finding> {
    let claim = &viewer.spec.pvc;
    let pod_spec = viewer.pod_spec();
    let mut findings = Vec::new();
    findings.extend(name_fits_its_children(viewer));
    findings.extend(names_a_claim(claim));
    findings.extend(pod_can_run(claim, &pod_spec));
    if let Some(networking) = viewer.networking() {
        findings.extend(prefix_is_the_viewers_own(settings, viewer, networking));
        findings.extend(port_can_be_reached(networking, &pod_spec));
        findings.extend(check_rewrite(["spec", "networking", "rewrite"], &networking.rewrite));
        findings.extend(timeout_is_a_duration(&networking.timeout));
    }
    findings
}

fn name_fits_its_children(viewer: &PvcViewer) -> Option<Finding> {
    let name = NameRule {
        limit: 53,
        limit_reason: "\"pvcviewer-\" and the name become a label",
        needs_letter: false,
        forbids_dots: viewer.networking().is_some(),
        prefix: "v",
    };
    let finding = name.check(&viewer.metadata)?;
    if viewer.name() != viewer.spec.pvc {
        return Some(finding);
    }
    let suggestion = finding.fix.clone().unwrap_or_default();
    Some(finding.fix(format!(
        "{suggestion}. The Volumes web app names a viewer after its claim, so it cannot open this one; use kubectl"
    )))
}

fn pod_can_run(claim: &str, pod_spec: &PodSpec) -> Vec<Finding> {
    if !pod_spec.is_blank() {
        uses_the_claim(claim, pod_spec).into_iter().chain(pod_checks::check(POD_SPEC, pod_spec)).collect()
    } else if !names::is_subdomain(claim) {
        // The webhook fills in no pod spec without a valid claim name, and `names_a_claim` already reports that error.
        Vec::new()
    } else {
        let finding = MISSING_FIELD.at(POD_SPEC, "PodSpec must be specified");
        vec![finding.fix("Edit the viewer's spec, and a file browser is filled in")]
    }
}

fn names_a_claim(claim: &str) -> Option<Finding> {
    if claim.is_empty() {
        return Some(
            MISSING_FIELD.at(PVC, "PVC name must be specified").fix("Name a PersistentVolumeClaim in this namespace"),
        );
    }
    if names::is_subdomain(claim) {
        return None;
    }
    let finding = INVALID_NAME.at(PVC, format!("no claim can be named {}", quote(claim)));
    let corrected = claim.trim().to_lowercase().replace('_', "-");
    Some(match names::is_subdomain(&corrected) {
        true => finding.fix(format!("Did you mean {corrected:?}?")),
        false => finding.fix("Give only the name of a PersistentVolumeClaim in this namespace"),
    })
}

fn uses_the_claim(claim: &str, pod_spec: &PodSpec) -> Option<Finding> {
    if claim.is_empty() || pod_spec.claims().any(|(_, used)| used == claim) {
        return None;
    }
    Some(CLAIM_UNUSED.at(PVC, format!("PVC {claim} must be used in the podSpec")).fix(format!(
        "Add a volume with persistentVolumeClaim.claimName {claim:?}, or leave podSpec out to get a file browser"
    )))
}

pub fn prefix_is_the_viewers_own(settings: &Settings, viewer: &PvcViewer, networking: &Networking) -> Option<Finding> {
    let base = &networking.base_prefix;
    // The webhook fills in an empty `basePrefix`, so only a stored viewer can have one. The path of such a viewer
    // starts with its namespace.
    let first = if base.is_empty() { Some(viewer.namespace()) } else { base.strip_prefix('/') };
    let problem = match first.filter(|first| !first.is_empty() && names::is_label_value(first)) {
        _ if settings.pvcviewer_base_prefixes.contains(base) => return None,
        None if base.is_empty() => return None,
        None => "must be one path segment, with a slash before it and none after",
        Some(first) if RESERVED.contains(&first.to_lowercase().as_str()) => {
            "would put the route among those of another kind"
        }
        Some(_) => return None,
    };
    Some(
        BASE_PREFIX
            .at(["spec", "networking", "basePrefix"], format!("{} {problem}", quote(base)))
            .fix("Try \"/pvcviewers\""),
    )
}

fn port_can_be_reached(networking: &Networking, pod_spec: &PodSpec) -> Option<Finding> {
    const FIELD: [&str; 3] = ["spec", "networking", "targetPort"];
    match networking.port()? {
        IntOrString::Int(number) => values::port_is_in_range(FIELD, (*number).into()),
        IntOrString::String(number) if number.parse::<u16>().is_ok() => Some(
            INVALID_VALUE
                .at(FIELD, format!("{number:?} in quotes is the name of a port, not its number"))
                .fix("Remove the quotes"),
        ),
        IntOrString::String(name) => {
            let declared: Vec<_> = pod_spec.containers().flat_map(Container::port_names).collect();
            if declared.contains(&name.as_str()) && names::is_port_name(name) {
                return None;
            }
            let finding = INVALID_VALUE.at(FIELD, format!("no container has a port named {}", quote(name)));
            Some(finding.suggest(name, declared, "Use the port's number").non_blocking())
        }
    }
}

fn timeout_is_a_duration(timeout: &str) -> Option<Finding> {
    const MAX_TIMEOUT_HOURS: u64 = 99_999;
    let is_usable = |parsed: std::time::Duration| {
        parsed.as_millis() >= 1 && parsed.as_secs() / 3600 <= MAX_TIMEOUT_HOURS && !timeout.contains('d')
    };
    if timeout.is_empty() || duration::parse(timeout).is_some_and(is_usable) {
        return None;
    }
    // Suggest seconds only for a bare number below 1000. A larger number may be meant as milliseconds.
    let suggestion = match timeout.parse::<u16>() {
        Ok(seconds @ 1..1000) => format!("Try \"{seconds}s\""),
        _ => "Write one such as \"30s\"".to_owned(),
    };
    Some(
        INVALID_VALUE
            .at(
                ["spec", "networking", "timeout"],
                format!("{} is not a duration of at least 1ms, in h, m, s or ms", quote(timeout)),
            )
            .fix(format!("{suggestion}, or leave it out for no limit"))
            .non_blocking(),
    )
}
