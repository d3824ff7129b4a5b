//! The validation rules for a Notebook, and their finding codes.

use std::path::Path;

use super::{CREATOR, HEADERS, Notebook, REWRITE, WORKING_DIR, render};
use crate::framework::codes::MISSING_FIELD;
use crate::framework::field::FieldPath;
use crate::framework::finding::{Finding, codes, quote};
use crate::k8s::pod_spec::{EnvVar, PodSpec};
use crate::workspace::exposure::{Backend, check_rewrite, headers};
use crate::workspace::lifecycle;
use crate::workspace::naming::NameRule;
use crate::workspace::pod_checks;
use crate::workspace::restore::is_restored;

codes! {
    BAD_HEADERS = "notebook-headers", Denies,
        "The headers annotation is not a JSON object of header names and text values that a route can carry.",
        "notebooks.kubeflow.org/http-headers-request-set: \"X-Root: /\"",
        "Write it as `'{\"X-Root\": \"/\"}'`.";
    FILES_NOT_KEPT = "notebook-files-not-kept", Warns,
        "No volume is mounted at the server's working folder, so what is saved there is lost when the pod ends.",
        "a Notebook with no volumeMounts",
        "Mount a claim there, or set `workingDir` to a folder that has one. An `emptyDir` there says that the loss is meant.";
    BASE_URL = "notebook-base-url", Warns,
        "One of Jupyter's own images is not told its path, so it would be ready and its address would give 404.",
        "image: quay.io/jupyter/base-notebook, with no NOTEBOOK_ARGS",
        "Set the variable `NOTEBOOK_ARGS` to `--ServerApp.base_url=$(NB_PREFIX)`.";
}

pub const POD_SPEC: [&str; 3] = ["spec", "template", "spec"];

pub const MAX_NAME_BYTES: usize = 52;
pub const NAME: NameRule = NameRule {
    limit: MAX_NAME_BYTES,
    limit_reason: "Kubernetes adds 11 to label the pod",
    needs_letter: true,
    forbids_dots: true,
    prefix: "nb",
};

pub fn validate(notebook: &Notebook, backend: Option<Backend>) -> Vec<Finding> {
    let mut findings = Vec::new();
    findings.extend(name_fits_its_children(notebook));
    findings.extend(pod_can_run(&notebook.pod_spec()));
    findings.extend(files_are_kept(&notebook.pod_spec()));
    findings.extend(jupyter_knows_its_path(&notebook.pod_spec()));
    findings.extend(headers_can_be_set(notebook, backend));
    findings.extend(
        notebook.annotation(REWRITE).and_then(|rewrite| check_rewrite(FieldPath::annotation(REWRITE), rewrite)),
    );
    findings.extend(lifecycle::admit::validate(&notebook.metadata));
    findings
}

/// A name of 53 to 63 characters is too long for a StatefulSet, but fits the other children. A stored or restored
/// Notebook with such a name may already have a StatefulSet under a generated name, so berth still reconciles it.
fn name_fits_its_children(notebook: &Notebook) -> Option<Finding> {
    let finding = NAME.check(&notebook.metadata)?;
    let fits_other_children = NameRule { limit: 63, ..NAME }.check(&notebook.metadata).is_none();
    Some(match fits_other_children {
        true if is_restored(&notebook.metadata) => finding.warning(),
        true => finding.non_blocking(),
        false => finding,
    })
}

fn pod_can_run(pod_spec: &PodSpec) -> Vec<Finding> {
    if pod_spec.is_blank() {
        return vec![
            MISSING_FIELD
                .at(POD_SPEC, "there is no pod spec")
                .fix("Add one with a container that has a name and an image"),
        ];
    }
    pod_checks::check(POD_SPEC, pod_spec)
}

fn files_are_kept(pod_spec: &PodSpec) -> Option<Finding> {
    let server = pod_spec.first_container()?;
    let folder = server.working_dir().unwrap_or(WORKING_DIR);
    // The container runtime takes a relative path to start at the root.
    let absolute = |path: &str| Path::new("/").join(path);
    if server.mount_paths().any(|mount| absolute(folder).starts_with(absolute(mount))) {
        return None;
    }
    let message = format!(
        "no volume is mounted at the working folder {}, so files saved there are lost when the Notebook stops or restarts",
        quote(folder)
    );
    let finding = FILES_NOT_KEPT.at(FieldPath::from(POD_SPEC).container(server).field("volumeMounts"), message);
    Some(finding.fix("Mount a PersistentVolumeClaim there, or set workingDir to a folder that has one"))
}

/// Kubeflow's images serve under `NB_PREFIX`. The images of Jupyter's Docker Stacks ignore it, and serve under `/`.
fn jupyter_knows_its_path(pod_spec: &PodSpec) -> Option<Finding> {
    let server = pod_spec.first_container()?;
    let is_jupyter_image =
        ["quay.io/jupyter/", "docker.io/jupyter/", "jupyter/"].iter().any(|start| server.image().starts_with(start));
    let mut settings = server.command_line().chain(server.env().map(EnvVar::value));
    let has_base_url = settings.any(|text| text.contains("base_url") || text.contains(render::PREFIX_VARIABLE));
    let has_hidden_arguments = server.has_env_from()
        || server.env().any(|variable| variable.name() == "NOTEBOOK_ARGS" && variable.sources().is_some());
    if !is_jupyter_image || has_base_url || has_hidden_arguments {
        return None;
    }
    let finding = BASE_URL.at(
        FieldPath::from(POD_SPEC).container(server).field("env"),
        "Jupyter's own images serve at \"/\" unless they are told their path, so the Notebook's address will give 404",
    );
    Some(finding.fix(r#"Add {name: NOTEBOOK_ARGS, value: "--ServerApp.base_url=$(NB_PREFIX)"}"#))
}

/// Returns a note to add to a denial, if the web app may have left new claims behind.
///
/// The web app first dry-runs a Notebook without its volumes. It then creates the new claims, and only then the whole
/// Notebook. If that last request is denied, the claims remain.
pub fn claims_left_behind(notebook: &Notebook) -> Option<&'static str> {
    notebook.annotation(CREATOR).and(notebook.pod_spec().claims().next()).map(|_| {
        "Any new volumes that the web app made for this Notebook remain. Before you try again, delete them under Volumes, \
         or attach them as existing ones"
    })
}

fn headers_can_be_set(notebook: &Notebook, backend: Option<Backend>) -> Option<Finding> {
    let at = |message: String| BAD_HEADERS.at(FieldPath::annotation(HEADERS), message);
    let Ok(headers) = render::headers(notebook) else {
        return Some(
            at("this must be a JSON object with text values".to_owned())
                .fix(r#"Write it like '{"X-Root-Path": "/notebook/"}'"#),
        );
    };
    headers::problem(&headers, backend).map(|(message, fix)| at(message).fix(fix))
}
