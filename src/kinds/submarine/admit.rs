//! The validation rules for a Submarine, and their finding codes. No message quotes a MinIO key or a variable's value.

use std::collections::BTreeSet;

use super::api::SubmarineSpec;
use super::components::{self, Component};
use super::storage::RETAIN;
use super::{Submarine, Submarines, addresses, credentials};
use crate::framework::codes::{DUPLICATE, INVALID_NAME, INVALID_VALUE, MISSING_FIELD};
use crate::framework::field::FieldPath;
use crate::framework::finding::{Finding, codes, quote};
use crate::k8s::image::is_tag;
use crate::k8s::names;
use crate::k8s::pod_spec::EnvVar;
use crate::workspace::pod_checks::{image, values};

codes! {
    SECOND = "submarine-second", Denies,
        "The namespace already has a Submarine, and the children's names are fixed.",
        "a second Submarine, even while the first is being deleted",
        "";
    SHRINKS = "submarine-storage-shrinks", Denies,
        "A claim cannot shrink.",
        "storageSize: 5Gi, after 10Gi",
        "";
    GROWS = "submarine-storage-grows", Warns,
        "A claim grows only if it is bound and its class allows expansion.",
        "storageSize: 20Gi, after 10Gi",
        "Set `allowVolumeExpansion` on `submarine-storageclass`.";
    TAKES_OVER_VOLUMES = "submarine-takes-over-volumes", Warns,
        "The Submarine picks up retained claims and is set not to retain them itself, so they go when it does.",
        "a Submarine created again with berth.dev/retain-volumes: \"false\"",
        "";
    NEEDS_MINIO = "submarine-needs-minio", Denies,
        "The server and MLflow wait for MinIO, and experiments have its address built in.",
        "minio: {enabled: false}",
        "";
    MINIO_KEY = "submarine-minio-key", Blocks,
        "A MinIO key is too short, has whitespace or starts with `-`.",
        "secretKey: short",
        "";
    DEFAULT_KEYS = "submarine-default-keys", Warns,
        "MinIO has the publicly known default key, so it gets no route and a NetworkPolicy keeps other namespaces out.",
        "a Submarine with no minio.secretKey",
        "To reach it through the gateway, set both keys at creation.";
    CUSTOM_KEYS = "submarine-custom-keys", Warns,
        "Some of Submarine's images have the default MinIO keys built in.",
        "secretKey: a-key-of-your-own",
        "In notebooks, set `AWS_ACCESS_KEY_ID` and `AWS_SECRET_ACCESS_KEY`. HDFS import does not work.";
    RESERVED_VARIABLE = "submarine-reserved-variable", Blocks,
        "`server.env` changes how the server identifies its Submarine, or its port.",
        "env: [{name: SUBMARINE_UID, value: x}]",
        "";
    FOREIGN_GATEWAY = "submarine-foreign-gateway", Denies,
        "The route catches every path, so it may use only its own namespace's gateways and `--submarine-allowed-gateways`. A stored Submarine gets no new route.",
        "gateways: [kubeflow/kubeflow-gateway]",
        "";
    SHARED_HOST = "submarine-shared-host", Warns,
        "Another Submarine has the same host on the same gateway, and one of them gets all the traffic.",
        "two Submarines with no virtualservice.hosts",
        "";
    NO_MIGRATION = "submarine-no-migration", Warns,
        "The edit changes what opens existing data, and nothing converts that data.",
        "version: 0.9.0, after 0.8.0",
        "Back the volumes up first.";
}

pub const VERSION: [&str; 2] = ["spec", "version"];
pub const ROOT_SECRET: [&str; 3] = ["spec", "database", "mysqlRootPasswordSecret"];
pub const KEY_FIELDS: [[&str; 3]; 2] = [["spec", "minio", "accessKey"], ["spec", "minio", "secretKey"]];
const IMAGES: [&str; 3] = ["spec", "common", "image"];

pub fn validate(kind: &Submarines, submarine: &Submarine) -> Vec<Finding> {
    if submarine.lacks_spec {
        let finding = MISSING_FIELD.at(["spec"], "the Submarine has no spec");
        return vec![finding.fix("It needs version, server, database, tensorboard, mlflow and minio")];
    }
    let spec = &submarine.spec;
    let components = components::all(kind, submarine);
    let mut findings = Vec::new();
    findings.extend(version_makes_tags(spec, &components));
    findings.extend(has_a_server(spec));
    findings.extend(says_what_is_enabled(spec));
    findings.extend(images_can_be_pulled(spec, &components));
    findings.extend(secrets_are_well_named(spec));
    findings.extend(minio_accepts_its_keys(spec));
    findings.extend(server_env_is_usable(spec));
    findings.extend(addresses::are_usable(kind, submarine));
    findings.extend(retention_is_a_boolean(submarine));
    findings
}

fn version_makes_tags(spec: &SubmarineSpec, components: &[Component]) -> Option<Finding> {
    let is_used = components.iter().any(|component| component.is_enabled && component.follows_version());
    let finding = match spec.version.as_str() {
        _ if !is_used => return None,
        "" => MISSING_FIELD.at(VERSION, "the default images need a version"),
        version if is_tag(&format!("database-{version}")) => return None,
        version => INVALID_VALUE.at(
            VERSION,
            format!(
                "{} becomes part of image tags, which take at most 119 letters, digits, \"_\", \".\" and \"-\"",
                quote(version)
            ),
        ),
    };
    Some(finding.fix("Write a release, such as \"0.8.0\""))
}

fn has_a_server(spec: &SubmarineSpec) -> Option<Finding> {
    let code = match spec.server.replicas {
        Some(1..) => return None,
        Some(_) => &INVALID_VALUE,
        None => &MISSING_FIELD,
    };
    Some(code.at(["spec", "server", "replicas"], "the server needs at least one replica").fix("Set it to 1"))
}

fn says_what_is_enabled(spec: &SubmarineSpec) -> impl Iterator<Item = Finding> {
    let switches =
        [("tensorboard", spec.tensorboard.enabled), ("mlflow", spec.mlflow.enabled), ("minio", spec.minio.enabled)];
    switches.into_iter().filter(|(_, enabled)| enabled.is_none()).map(|(key, _)| {
        MISSING_FIELD.at(["spec", key, "enabled"], "this is required").fix("Set it to true to run the component")
    })
}

fn images_can_be_pulled(spec: &SubmarineSpec, components: &[Component]) -> Vec<Finding> {
    let init = [("busybox", &spec.common.image.busybox), ("mc", &spec.common.image.mc)]
        .map(|(key, chosen)| (FieldPath::from(IMAGES).field(key), chosen));
    let main = components.iter().map(|component| (component.field("image"), &component.chosen_image));
    main.chain(init).filter_map(|(field, chosen)| image::check(field, chosen)).collect()
}

fn secrets_are_well_named(spec: &SubmarineSpec) -> Vec<Finding> {
    let pull = spec
        .common
        .image
        .pull_secrets
        .iter()
        .enumerate()
        .map(|(index, name)| (FieldPath::from(IMAGES).item("pullSecrets", index), name.as_str()));
    let named = pull.chain([(ROOT_SECRET.into(), credentials::root_secret(spec))]);
    // The message does not quote the name, in case the user wrote the password itself there.
    let refuse = |(field, _)| {
        INVALID_NAME
            .at(field, "this must be the name of a Secret")
            .fix("Use lower-case letters, digits, dashes and dots")
    };
    named.filter(|(_, name)| !names::is_subdomain(name)).map(refuse).collect()
}

pub fn minio_accepts_its_keys(spec: &SubmarineSpec) -> Vec<Finding> {
    let check = |((field, key), min_bytes): (([&'static str; 3], &str), usize)| {
        if key.len() < min_bytes {
            Some(
                MINIO_KEY
                    .at(field, format!("MinIO does not start with a key of fewer than {min_bytes} bytes"))
                    .fix("Use a longer one"),
            )
        } else if key.starts_with('-') || key.contains(char::is_whitespace) {
            Some(
                MINIO_KEY
                    .at(field, "mc would misread a key that has whitespace or starts with \"-\"")
                    .fix("Use another one"),
            )
        } else {
            None
        }
    };
    KEY_FIELDS.into_iter().zip(credentials::keys(spec)).zip(credentials::MIN_KEY_BYTES).filter_map(check).collect()
}

fn server_env_is_usable(spec: &SubmarineSpec) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut seen = BTreeSet::new();
    let server = FieldPath::from(["spec", "server"]);
    for (index, variable) in spec.server.env.iter().map(EnvVar).enumerate() {
        findings.extend(values::variable_is_usable(&server, index, variable));
        let field = server.item("env", index).field("name");
        let name = variable.name();
        let reserved = |why: &str| RESERVED_VARIABLE.at(&field, format!("{name} {why}")).fix("Remove it");
        findings.extend(match name {
            "SUBMARINE_UID" | "SUBMARINE_NAME" | "SUBMARINE_KIND" | "SUBMARINE_APIVERSION" => {
                Some(reserved("names the owner of experiments, which are deleted if it is wrong"))
            }
            "SUBMARINE_SERVER_PORT" if variable.value() != "8080" => {
                Some(reserved("must be 8080, where the Service looks for the server"))
            }
            _ if name.is_empty() || seen.insert(name) => None,
            _ => Some(
                DUPLICATE.at(&field, format!("{} is set twice", quote(name))).fix("Keep one of them").non_blocking(),
            ),
        });
    }
    findings
}

fn retention_is_a_boolean(submarine: &Submarine) -> Option<Finding> {
    values::one_of(FieldPath::annotation(RETAIN), submarine.annotation(RETAIN)?, &["true", "false"])
        .map(Finding::non_blocking)
}
