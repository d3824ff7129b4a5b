//! What a new or edited Submarine must be, given what exists: the rules that an adopted spec may break and still run,
//! and those about edits that would lose data. No message quotes a key.

use std::cmp::Ordering;

use super::admit::{
    CUSTOM_KEYS, DEFAULT_KEYS, GROWS, KEY_FIELDS, NEEDS_MINIO, NO_MIGRATION, ROOT_SECRET, SECOND, SHRINKS,
    TAKES_OVER_VOLUMES, VERSION, minio_accepts_its_keys,
};
use super::api::SubmarineSpec;
use super::components::{self, Component};
use super::credentials::{self, DEFAULT_MINIO_KEY, MINIO_SECRET, ROOT_PASSWORD, keys, root_secret};
use super::storage::{self, RETAIN};
use super::{SUBMARINE, Submarine, Submarines, addresses};
use crate::framework::codes::{IGNORED_FIELD, IMMUTABLE, MISSING_REFERENCE};
use crate::framework::field::FieldPath;
use crate::framework::finding::Finding;
use crate::framework::kind::Checks;
use crate::framework::view::{Context, Unknown};
use crate::k8s::quantity::Quantity;
use crate::k8s::resource::SECRET;
use crate::k8s::types::Secret;

const MINIO: [&str; 2] = ["spec", "minio"];

pub fn validate(kind: &Submarines, submarine: &Submarine, old: Option<&Submarine>, cx: Context) -> Checks {
    let mut checks = Checks::default();
    if submarine.lacks_spec {
        return checks;
    }
    let (spec, before) = (&submarine.spec, old.map(|old| &old.spec));
    let (components, old_components) = (components::all(kind, submarine), old.map(|old| components::all(kind, old)));
    for (index, component) in components.iter().enumerate() {
        let old_volume = old_components.as_ref().and_then(|old| old[index].volume.as_ref());
        checks.attempt(storage_only_grows(submarine, component, old_volume.map(|volume| volume.size.as_str()), cx));
    }
    if spec.minio.enabled == Some(false) && before.is_none_or(|before| before.minio.enabled != Some(false)) {
        let finding = NEEDS_MINIO.at(["spec", "minio", "enabled"], "the server and MLflow cannot start without MinIO");
        checks.add([finding.fix("Set it to true")]);
    }
    if before.is_none_or(|before| before.virtualservice != spec.virtualservice) {
        checks.add(addresses::hosts_can_be_asked_for(kind, submarine));
        checks.attempt(addresses::has_its_host_to_itself(kind, submarine, cx));
    }
    if before
        .is_none_or(|before| before.database.mysql_root_password_secret != spec.database.mysql_root_password_secret)
    {
        checks.attempt(root_secret_has_its_key(submarine, cx));
    }
    match before {
        Some(before) => {
            checks.add(keys_stay(spec, before));
            checks.add(data_stays_readable(spec, before));
            if !minio_accepts_its_keys(before).is_empty() && keys(spec) != keys(before) {
                checks.attempt(keys_take_effect(submarine, cx));
            }
            checks.attempt(own_root_secret_exists(submarine, before, cx));
        }
        None => {
            checks.attempt(is_alone(submarine, cx));
            checks.attempt(
                keys_take_effect(submarine, cx).map(|ignored| [ignored.unwrap_or_else(|| keys_have_a_cost(spec))]),
            );
            checks.attempt(retained_volumes_stay_so(submarine, &components, cx));
        }
    }
    checks
}

fn is_alone(submarine: &Submarine, cx: Context) -> Result<Option<Finding>, Unknown> {
    let other = cx.view.keys(&SUBMARINE, submarine.namespace())?.into_iter().find(|key| &*key.name != submarine.name());
    Ok(other.map(|other| {
        let message =
            format!("the namespace already has the Submarine {:?}, and two would need the same children", other.name);
        SECOND.at(["metadata", "namespace"], message).fix("Use another namespace, or wait until that one has gone")
    }))
}

/// `old_size` is the size that the spec had before this edit, if it is one.
fn storage_only_grows(
    submarine: &Submarine,
    component: &Component,
    old_size: Option<&str>,
    cx: Context,
) -> Result<Option<Finding>, Unknown> {
    let Some(volume) = component.volume.as_ref().filter(|volume| old_size != Some(&volume.size)) else {
        return Ok(None);
    };
    let field = component.field("storageSize");
    let wanted = match storage::size(field.clone(), &volume.size) {
        Ok(wanted) => wanted,
        Err(finding) => return Ok(Some(finding)),
    };
    let requested = storage::live_claim(submarine, component.role, cx)?.and_then(|claim| claim.requested_size());
    let Some(has) = requested.or_else(|| Quantity::parse(old_size?.trim())) else { return Ok(None) };
    Ok(match wanted.cmp(&has) {
        Ordering::Less if old_size.is_none() => {
            Some(IGNORED_FIELD.at(field, format!("the existing claim has {has}, and keeps that size")))
        }
        Ordering::Less => Some(
            SHRINKS
                .at(field, format!("the claim has {has}, and a volume cannot shrink"))
                .fix(format!("Write \"{has}\" or more")),
        ),
        Ordering::Equal => None,
        Ordering::Greater => Some(GROWS.at(
            field,
            format!("the claim grows from {has} only if it is bound and its storage class allows expansion"),
        )),
    })
}

fn retained_volumes_stay_so(
    submarine: &Submarine,
    components: &[Component],
    cx: Context,
) -> Result<Option<Finding>, Unknown> {
    for component in components.iter().filter(|_| !storage::retains(submarine)) {
        if storage::live_claim(submarine, component.role, cx)?.is_some() {
            let message = "this Submarine picks up retained claims, which will be deleted with it";
            return Ok(Some(
                TAKES_OVER_VOLUMES.at(FieldPath::annotation(RETAIN), message).fix("Remove the annotation to keep them"),
            ));
        }
    }
    Ok(None)
}

fn keys_take_effect(submarine: &Submarine, cx: Context) -> Result<Option<Finding>, Unknown> {
    let overrides =
        |live: &Secret| live.data != credentials::minio_data(&submarine.spec) && !credentials::has_short_key(live);
    Ok(credentials::live_minio_secret(submarine, cx)?.filter(overrides).map(|_| {
        let message = format!(
            "MinIO's volume needs the keys in the existing Secret {MINIO_SECRET:?}, so those are used and not these"
        );
        IGNORED_FIELD.at(MINIO, message)
    }))
}

fn keys_have_a_cost(spec: &SubmarineSpec) -> Finding {
    if keys(spec)[1] == DEFAULT_MINIO_KEY {
        DEFAULT_KEYS
            .at(
                MINIO,
                "MinIO has its publicly known default key, so it gets no route and only this namespace reaches it",
            )
            .fix("To reach it through the gateway, set minio.secretKey when you create the Submarine")
    } else {
        CUSTOM_KEYS
            .at(MINIO, "with keys of your own, HDFS import does not work")
            .fix("Notebooks reach MinIO only if they set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY")
    }
}

fn keys_stay(spec: &SubmarineSpec, before: &SubmarineSpec) -> Vec<Finding> {
    // A key that berth refuses freezes the Submarine, so it must be possible to mend one.
    if !minio_accepts_its_keys(before).is_empty() {
        return Vec::new();
    }
    let refuse = |(field, _)| {
        IMMUTABLE
            .at(field, "MinIO has encrypted its configuration with the old key, and would not start")
            .fix("Put the old key back")
    };
    KEY_FIELDS
        .into_iter()
        .zip(keys(spec).into_iter().zip(keys(before)))
        .filter(|(_, (new, old))| new != old)
        .map(refuse)
        .collect()
}

fn data_stays_readable(spec: &SubmarineSpec, before: &SubmarineSpec) -> Vec<Finding> {
    let mut findings = Vec::new();
    if spec.version != before.version {
        findings.push(NO_MIGRATION.at(VERSION, "nothing migrates the database's schema to another version"));
    }
    if spec.database.image != before.database.image {
        findings.push(
            NO_MIGRATION.at(["spec", "database", "image"], "nothing migrates the database's volume to another image"),
        );
    }
    if spec.minio.image != before.minio.image {
        let message = "MinIO from RELEASE.2022-10-29 on cannot open a volume of the default release";
        findings.push(NO_MIGRATION.at(["spec", "minio", "image"], message));
    }
    if root_secret(spec) != root_secret(before) {
        findings.push(NO_MIGRATION.at(ROOT_SECRET, "the database keeps the root password that it was created with"));
    }
    findings
}

/// A Secret that is missing altogether is reported with every other missing reference.
fn root_secret_has_its_key(submarine: &Submarine, cx: Context) -> Result<Option<Finding>, Unknown> {
    let name = &submarine.spec.database.mysql_root_password_secret;
    if name.is_empty() || cx.get::<Secret>(submarine.namespace(), name)?.is_none_or(|secret| secret.has(ROOT_PASSWORD))
    {
        return Ok(None);
    }
    let finding = MISSING_REFERENCE.at(ROOT_SECRET, format!("Secret {name:?} has no key {ROOT_PASSWORD}"));
    Ok(Some(finding.fix("The database does not start until it has")))
}

/// No password is generated for a volume that has one, so going back to berth's Secret needs that to exist.
fn own_root_secret_exists(
    submarine: &Submarine,
    before: &SubmarineSpec,
    cx: Context,
) -> Result<Option<Finding>, Unknown> {
    let name = root_secret(&submarine.spec);
    let goes_back = submarine.spec.database.mysql_root_password_secret.is_empty() && name != root_secret(before);
    if !goes_back || cx.exists(&SECRET, submarine.namespace(), name)? {
        return Ok(None);
    }
    let finding =
        MISSING_REFERENCE.at(ROOT_SECRET, format!("Secret {name:?} does not exist, so the database will not start"));
    Ok(Some(finding.fix(format!("Create it with the present password as {ROOT_PASSWORD}"))))
}
