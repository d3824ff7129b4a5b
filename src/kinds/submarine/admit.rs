//! What a Submarine must be to start, and which edits would lose data. No message quotes a key or a variable's value.

use std::collections::BTreeSet;

use super::api::SubmarineSpec;
use super::components::{self, Component};
use super::storage::{self, DEFAULT_MINIO_KEY, MINIO_SECRET, RETAIN, ROOT_PASSWORD};
use super::{Controller, SUBMARINE, addresses};
use crate::model::child::Tenure;
use crate::model::codes::{
    DUPLICATE, IGNORED_FIELD, IMMUTABLE, INVALID_NAME, INVALID_VALUE, MISSING_FIELD, MISSING_REFERENCE,
};
use crate::model::finding::{Finding, codes, quote};
use crate::model::json::Json;
use crate::model::names;
use crate::model::object::Object;
use crate::model::pod::{image, rules};
use crate::model::quantity::Quantity;
use crate::model::resource::SECRET;
use crate::model::view::Context;

codes! {
    SECOND = "submarine-second", Denies,
        "The namespace already has a Submarine, and the children's names are fixed.",
        "a second Submarine, even while the first is being deleted",
        "Use another namespace, or wait until the first has gone.";
    SHRINKS = "submarine-storage-shrinks", Denies,
        "A claim cannot shrink.",
        "storageSize: 5Gi, after 10Gi",
        "Keep at least the size that the claim has.";
    GROWS = "submarine-storage-grows", Warns,
        "A claim grows only if it is bound and its class allows expansion.",
        "storageSize: 20Gi, after 10Gi",
        "Set `allowVolumeExpansion` on `submarine-storageclass`.";
    TAKES_OVER_VOLUMES = "submarine-takes-over-volumes", Warns,
        "The Submarine picks up retained claims and does not retain them itself, so they go when it does.",
        "a Submarine created again without berth.dev/retain-volumes",
        "Set the annotation on the new Submarine too.";
    NEEDS_MINIO = "submarine-needs-minio", Denies,
        "The server and MLflow wait for MinIO, and experiments have its address built in.",
        "minio: {enabled: false}",
        "Set it to true.";
    MINIO_KEY = "submarine-minio-key", Blocks,
        "A MinIO key is too short, has whitespace or starts with `-`.",
        "secretKey: short",
        "Use at least 3 bytes for the access key and 8 for the secret key.";
    DEFAULT_KEYS = "submarine-default-keys", Warns,
        "MinIO has the publicly known default keys.",
        "a Submarine with no minio.secretKey",
        "Keep the gateway private, or set both keys at creation.";
    CUSTOM_KEYS = "submarine-custom-keys", Warns,
        "Some of Submarine's images have the default MinIO keys built in.",
        "secretKey: a-key-of-your-own",
        "In notebooks, set `AWS_ACCESS_KEY_ID` and `AWS_SECRET_ACCESS_KEY`. HDFS import does not work.";
    RESERVED_VARIABLE = "submarine-reserved-variable", Blocks,
        "`server.env` changes how the server identifies its Submarine, or its port.",
        "env: [{name: SUBMARINE_UID, value: x}]",
        "Remove the variable.";
    FOREIGN_GATEWAY = "submarine-foreign-gateway", Denies,
        "The route catches every path, so it may use only its own namespace's gateways and those that the operator allows. A stored Submarine gets no new route.",
        "gateways: [kubeflow/kubeflow-gateway]",
        "Leave `gateways` out, or have it listed in `--submarine-allowed-gateways`.";
    SHARED_HOST = "submarine-shared-host", Warns,
        "Another Submarine has the same host on the same gateway, and one of them gets all the traffic.",
        "two Submarines with no virtualservice.hosts",
        "Give each a host of its own.";
    NO_MIGRATION = "submarine-no-migration", Warns,
        "The edit changes what opens existing data, and nothing converts that data.",
        "version: 0.9.0, after 0.8.0",
        "Back the volumes up first.";
}

pub fn validate(controller: &Controller, submarine: &Object) -> Vec<Finding> {
    if submarine["spec"].is_blank() {
        return vec![
            MISSING_FIELD
                .at("spec", "the Submarine has no spec")
                .fix("It needs version, server, database, tensorboard, mlflow and minio"),
        ];
    }
    let spec = submarine.spec::<SubmarineSpec>();
    let components = components::all(controller, submarine, &spec);
    let mut findings = Vec::new();
    findings.extend(version_makes_tags(&spec, &components));
    findings.extend(has_a_server(&spec));
    findings.extend(says_what_is_enabled(&spec));
    findings.extend(images_can_be_pulled(&spec, &components));
    findings.extend(secrets_are_well_named(&spec));
    findings.extend(minio_accepts_its_keys(&spec));
    findings.extend(server_env_is_usable(submarine));
    findings.extend(addresses::are_usable(controller, submarine, &spec));
    let retain = rules::one_of(
        format!("metadata.annotations[{RETAIN}]"),
        submarine.annotation(RETAIN).unwrap_or_default(),
        &["true", "false"],
    );
    findings.extend(retain.map(Finding::sparing_stored));
    findings
}

/// The rules that an adopted spec may break and still run, and those about change.
pub fn admit(controller: &Controller, submarine: &Object, old: Option<&Object>, cx: Context) -> Vec<Finding> {
    let (spec, before) = (submarine.spec::<SubmarineSpec>(), old.map(Object::spec::<SubmarineSpec>));
    let is_new = |pointer: &str| old.is_none_or(|old| old.pointer(pointer) != submarine.pointer(pointer));
    let mut findings = Vec::new();
    if submarine["spec"].is_blank() {
        return findings;
    }
    let components = components::all(controller, submarine, &spec);
    for component in components.iter().filter(|component| is_new(&format!("/spec/{}/storageSize", component.key))) {
        findings.extend(storage_only_grows(submarine, component, old, cx));
    }
    if spec.minio.enabled == Some(false) && is_new("/spec/minio/enabled") {
        findings.push(
            NEEDS_MINIO
                .at("spec.minio.enabled", "the server and MLflow cannot start without MinIO")
                .fix("Set it to true"),
        );
    }
    if is_new("/spec/virtualservice") {
        findings.extend(addresses::has_its_host_to_itself(controller, submarine, &spec, cx));
    }
    if is_new("/spec/database/mysqlRootPasswordSecret") {
        findings.extend(root_secret_has_its_key(submarine, &spec, cx));
    }
    match before {
        Some(before) => {
            findings.extend(data_stays_readable(&spec, &before));
            if !minio_accepts_its_keys(&before).is_empty() && storage::keys(&spec) != storage::keys(&before) {
                findings.extend(keys_take_effect(submarine, &spec, cx));
            }
            findings.extend(own_root_secret_exists(submarine, &spec, &before, cx));
        }
        None => {
            findings.extend(is_alone(submarine, cx));
            findings.push(keys_take_effect(submarine, &spec, cx).unwrap_or_else(|| keys_have_a_cost(&spec)));
            findings.extend(retained_volumes_stay_so(submarine, &components, cx));
        }
    }
    findings
}

fn version_makes_tags(spec: &SubmarineSpec, components: &[Component]) -> Option<Finding> {
    let is_used = components.iter().any(|component| {
        component.image.0.is_empty() && component.is_enabled && !matches!(component.key, "tensorboard" | "minio")
    });
    let finding = match spec.version.as_str() {
        _ if !is_used => return None,
        "" => MISSING_FIELD.at("spec.version", "the default images need a version"),
        version if image::is_tag(&format!("database-{version}")) => return None,
        version => INVALID_VALUE.at(
            "spec.version",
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
    Some(code.at("spec.server.replicas", "the server needs at least one replica").fix("Set it to 1"))
}

fn says_what_is_enabled(spec: &SubmarineSpec) -> impl Iterator<Item = Finding> {
    let switches =
        [("tensorboard", spec.tensorboard.enabled), ("mlflow", spec.mlflow.enabled), ("minio", spec.minio.enabled)];
    switches.into_iter().filter(|(_, enabled)| enabled.is_none()).map(|(key, _)| {
        MISSING_FIELD.at(format!("spec.{key}.enabled"), "this is required").fix("Set it to true to run the component")
    })
}

fn images_can_be_pulled(spec: &SubmarineSpec, components: &[Component]) -> Vec<Finding> {
    let init = [("busybox", &spec.common.image.busybox), ("mc", &spec.common.image.mc)]
        .map(|(key, chosen)| (format!("spec.common.image.{key}"), chosen));
    let main = components.iter().map(|component| (component.field("image"), &component.image.0));
    main.chain(init).filter_map(|(field, chosen)| image::check(field, chosen)).collect()
}

fn secrets_are_well_named(spec: &SubmarineSpec) -> Vec<Finding> {
    let pull = spec
        .common
        .image
        .pull_secrets
        .iter()
        .enumerate()
        .map(|(index, name)| (format!("spec.common.image.pullSecrets[{index}]"), name.as_str()));
    let named = pull.chain([("spec.database.mysqlRootPasswordSecret".to_owned(), storage::root_secret(spec))]);
    // The name is not quoted, in case it is the password itself.
    let refuse = |(field, _)| {
        INVALID_NAME
            .at(field, "this must be the name of a Secret")
            .fix("Use lower-case letters, digits, dashes and dots")
    };
    named.filter(|(_, name)| !names::is_subdomain(name)).map(refuse).collect()
}

const KEY_FIELDS: [&str; 2] = ["spec.minio.accessKey", "spec.minio.secretKey"];

fn minio_accepts_its_keys(spec: &SubmarineSpec) -> Vec<Finding> {
    let judge = |((field, key), least): ((&str, &str), usize)| {
        if key.len() < least {
            Some(
                MINIO_KEY
                    .at(field, format!("MinIO does not start with a key of fewer than {least} bytes"))
                    .fix("Use a longer one"),
            )
        } else {
            let is_unsafe = key.starts_with('-') || key.contains(char::is_whitespace);
            is_unsafe.then(|| {
                MINIO_KEY
                    .at(field, "mc would misread a key that has whitespace or starts with \"-\"")
                    .fix("Use another one")
            })
        }
    };
    KEY_FIELDS.into_iter().zip(storage::keys(spec)).zip(storage::SHORTEST_KEYS).filter_map(judge).collect()
}

fn server_env_is_usable(submarine: &Object) -> Vec<Finding> {
    let (mut findings, mut seen) = (Vec::new(), BTreeSet::new());
    for (field, variable) in rules::indexed("spec.server", &submarine["spec"]["server"], "env") {
        findings.extend(rules::variable_has_one_source(&field, variable));
        let (field, name) = (field + ".name", variable["name"].text());
        let reserved = |why: &str| RESERVED_VARIABLE.at(&field, format!("{name} {why}")).fix("Remove it");
        findings.extend(match name {
            "SUBMARINE_UID" | "SUBMARINE_NAME" | "SUBMARINE_KIND" | "SUBMARINE_APIVERSION" => {
                Some(reserved("names the owner of experiments, which are deleted if it is wrong"))
            }
            "SUBMARINE_SERVER_PORT" if variable["value"] != "8080" => {
                Some(reserved("must be 8080, where the Service looks for the server"))
            }
            _ if name.is_empty() || seen.insert(name) => None,
            _ => Some(
                DUPLICATE.at(&field, format!("{} is set twice", quote(name))).fix("Keep one of them").sparing_stored(),
            ),
        });
    }
    findings
}

fn is_alone(submarine: &Object, cx: Context) -> Option<Finding> {
    let other =
        cx.view.keys(&SUBMARINE, submarine.namespace())?.into_iter().find(|key| &*key.name != submarine.name())?;
    let finding = SECOND.at(
        "metadata.namespace",
        format!("the namespace already has the Submarine {:?}, and two would need the same children", other.name),
    );
    Some(finding.fix("Use another namespace, or wait until that one has gone"))
}

fn storage_only_grows(submarine: &Object, component: &Component, old: Option<&Object>, cx: Context) -> Option<Finding> {
    let field = component.field("storageSize");
    let wanted = match storage::size(field.clone(), &component.volume.as_ref()?.size) {
        Ok(wanted) => wanted,
        Err(finding) => return Some(finding),
    };
    let written = old.and_then(|old| Quantity::of(&old["spec"][component.key]["storageSize"]));
    let has = storage::live_claim(submarine, component, cx).as_ref().and_then(storage::requested).or(written)?;
    match wanted.cmp(&has) {
        std::cmp::Ordering::Less if old.is_none() => {
            Some(IGNORED_FIELD.at(field, format!("the existing claim has {has}, and keeps that size")))
        }
        std::cmp::Ordering::Less => Some(
            SHRINKS
                .at(field, format!("the claim has {has}, and a volume cannot shrink"))
                .fix(format!("Write \"{has}\" or more")),
        ),
        std::cmp::Ordering::Equal => None,
        std::cmp::Ordering::Greater => Some(GROWS.at(
            field,
            format!("the claim grows from {has} only if it is bound and its storage class allows expansion"),
        )),
    }
}

fn retained_volumes_stay_so(submarine: &Object, components: &[Component], cx: Context) -> Option<Finding> {
    let picks_up = components.iter().any(|component| storage::live_claim(submarine, component, cx).is_some());
    (picks_up && storage::tenure(submarine) != Tenure::Retained).then(|| {
        TAKES_OVER_VOLUMES
            .at(
                format!("metadata.annotations[{RETAIN}]"),
                "this Submarine picks up retained claims, which will be deleted with it",
            )
            .fix("Set the annotation to \"true\" to keep them")
    })
}

fn keys_take_effect(submarine: &Object, spec: &SubmarineSpec, cx: Context) -> Option<Finding> {
    let stored = storage::inherited(submarine, cx.view.get(&SECRET, submarine.namespace(), MINIO_SECRET))?;
    let message = format!(
        "MinIO's volume needs the keys in the existing Secret {MINIO_SECRET:?}, so those are used and not these"
    );
    (stored["data"] != storage::minio_data(spec) && !storage::has_short_key(&stored))
        .then(|| IGNORED_FIELD.at("spec.minio", message))
}

fn keys_have_a_cost(spec: &SubmarineSpec) -> Finding {
    if storage::keys(spec) == [DEFAULT_MINIO_KEY; 2] {
        DEFAULT_KEYS
            .at("spec.minio", "MinIO has its publicly known default keys, and is reachable through the gateway")
            .fix("Keep the gateway private")
    } else {
        CUSTOM_KEYS
            .at("spec.minio", "with keys of your own, HDFS import does not work")
            .fix("Notebooks reach MinIO only if they set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY")
    }
}

fn data_stays_readable(spec: &SubmarineSpec, before: &SubmarineSpec) -> Vec<Finding> {
    // A key that berth refuses freezes the Submarine, so it must be possible to mend one.
    let was_usable = minio_accepts_its_keys(before).is_empty();
    let keys = KEY_FIELDS
        .into_iter()
        .zip(storage::keys(spec).into_iter().zip(storage::keys(before)))
        .filter(|(_, (new, old))| was_usable && new != old);
    let keys = keys.map(|(field, _)| {
        IMMUTABLE
            .at(field, "MinIO has encrypted its configuration with the old key, and would not start")
            .fix("Put the old key back")
    });
    let changes = [
        ("spec.version", spec.version != before.version, "nothing migrates the database's schema to another version"),
        (
            "spec.database.image",
            spec.database.image != before.database.image,
            "nothing migrates the database's volume to another image",
        ),
        (
            "spec.minio.image",
            spec.minio.image != before.minio.image,
            "MinIO from RELEASE.2022-10-29 on cannot open a volume of the default release",
        ),
        (
            "spec.database.mysqlRootPasswordSecret",
            storage::root_secret(spec) != storage::root_secret(before),
            "the database keeps the root password that it was created with",
        ),
    ];
    keys.chain(
        changes
            .into_iter()
            .filter(|(_, is_changed, _)| *is_changed)
            .map(|(field, _, message)| NO_MIGRATION.at(field, message)),
    )
    .collect()
}

/// A Secret that is missing altogether is reported with every other missing reference.
fn root_secret_has_its_key(submarine: &Object, spec: &SubmarineSpec, cx: Context) -> Option<Finding> {
    let name = Some(&spec.database.mysql_root_password_secret).filter(|name| !name.is_empty())?;
    let secret = cx.view.get(&SECRET, submarine.namespace(), name).found()?;
    ["data", "stringData"].iter().all(|map| secret[map].get(ROOT_PASSWORD).is_none()).then(|| {
        MISSING_REFERENCE
            .at("spec.database.mysqlRootPasswordSecret", format!("Secret {name:?} has no key {ROOT_PASSWORD}"))
            .fix("The database does not start until it has")
    })
}

/// No password is generated for a volume that has one, so going back to berth's Secret needs that to exist.
fn own_root_secret_exists(
    submarine: &Object,
    spec: &SubmarineSpec,
    before: &SubmarineSpec,
    cx: Context,
) -> Option<Finding> {
    let name = storage::root_secret(spec);
    let goes_back = spec.database.mysql_root_password_secret.is_empty() && name != storage::root_secret(before);
    (goes_back && cx.view.get(&SECRET, submarine.namespace(), name).is_absent()).then(|| {
        MISSING_REFERENCE
            .at(
                "spec.database.mysqlRootPasswordSecret",
                format!("Secret {name:?} does not exist, so the database will not start"),
            )
            .fix(format!("Create it with the present password as {ROOT_PASSWORD}"))
    })
}
