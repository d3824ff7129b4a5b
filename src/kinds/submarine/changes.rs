//! The rules that run only when a Submarine is created or edited, and that may read the cluster. Some are rules that an
//! adopted spec may break and still run. The others guard against edits that would lose data. No message quotes a MinIO
//! key.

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
    let spec = &submarine.spec;
    let before = old.map(|old| &old.spec);
    let components = components::all(kind, submarine);
    let old_components = old.map(|old| components::all(kind, old));
    for (index, component) in components.iter().enumerate() {
        let old_volume = old_components.as_ref().and_then(|old| old[index].volume.as_ref());
        checks.attempt(storage_only_grows(submarine, component, old_volume.map(|volume| volume.size.as_str()), cx));
    }
    if spec.minio.enabled == Some(false) && before.is_none_or(|before| before.minio.enabled != Some(false)) {
        let finding = NEEDS_MINIO.at(["spec", "minio", "enabled"], "the server and MLflow cannot start without MinIO");
        checks.add([finding.fix("Set it to true")]);
    }
    if before.is_none_or(|before| before.virtualservice != spec.virtualservice) {
        checks.add(addresses::hosts_can_match_requests(kind, submarine));
        checks.attempt(addresses::host_is_not_shared(kind, submarine, cx));
    }
    if before
        .is_none_or(|before| before.database.mysql_root_password_secret != spec.database.mysql_root_password_secret)
    {
        checks.attempt(root_secret_has_its_key(submarine, cx));
    }
    match before {
        Some(before) => {
            checks.add(keys_are_unchanged(spec, before));
            checks.add(data_stays_readable(spec, before));
            if !minio_accepts_its_keys(before).is_empty() && keys(spec) != keys(before) {
                checks.attempt(keys_take_effect(submarine, cx));
            }
            checks.attempt(default_root_secret_exists(submarine, before, cx));
        }
        None => {
            checks.attempt(is_only_one_in_namespace(submarine, cx));
            checks.attempt(
                keys_take_effect(submarine, cx).map(|ignored| [ignored.unwrap_or_else(|| key_choice_warning(spec))]),
            );
            checks.attempt(retained_volumes_stay_retained(submarine, &components, cx));
        }
    }
    checks
}

fn is_only_one_in_namespace(submarine: &Submarine, cx: Context) -> Result<Option<Finding>, Unknown> {
    let other = cx.view.keys(&SUBMARINE, submarine.namespace())?.into_iter().find(|key| &*key.name != submarine.name());
    Ok(other.map(|other| {
        let message =
            format!("the namespace already has the Submarine {:?}, and two would need the same children", other.name);
        SECOND.at(["metadata", "namespace"], message).fix("Use another namespace, or wait until that one has gone")
    }))
}

/// `old_size` is the size in the spec before this update. It is `None` when the Submarine is being created.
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
    let Some(current_size) = requested.or_else(|| Quantity::parse(old_size?.trim())) else { return Ok(None) };
    Ok(match wanted.cmp(&current_size) {
        Ordering::Less if old_size.is_none() => {
            Some(IGNORED_FIELD.at(field, format!("the existing claim has {current_size}, and keeps that size")))
        }
        Ordering::Less => Some(
            SHRINKS
                .at(field, format!("the claim has {current_size}, and a volume cannot shrink"))
                .fix(format!("Write \"{current_size}\" or more")),
        ),
        Ordering::Equal => None,
        Ordering::Greater => Some(GROWS.at(
            field,
            format!("the claim grows from {current_size} only if it is bound and its storage class allows expansion"),
        )),
    })
}

fn retained_volumes_stay_retained(
    submarine: &Submarine,
    components: &[Component],
    cx: Context,
) -> Result<Option<Finding>, Unknown> {
    if storage::retains(submarine) {
        return Ok(None);
    }
    for component in components {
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

/// Returns the warning about the drawback of the chosen MinIO keys. Default keys and custom keys each have one.
fn key_choice_warning(spec: &SubmarineSpec) -> Finding {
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

fn keys_are_unchanged(spec: &SubmarineSpec, before: &SubmarineSpec) -> Vec<Finding> {
    // An invalid key freezes the Submarine's plan, so the user must be allowed to correct it.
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

/// Warns if the root password Secret lacks its key. A Secret that does not exist is reported by the general check for
/// missing references.
fn root_secret_has_its_key(submarine: &Submarine, cx: Context) -> Result<Option<Finding>, Unknown> {
    let name = &submarine.spec.database.mysql_root_password_secret;
    if name.is_empty() || cx.get::<Secret>(submarine.namespace(), name)?.is_none_or(|secret| secret.has(ROOT_PASSWORD))
    {
        return Ok(None);
    }
    let finding = MISSING_REFERENCE.at(ROOT_SECRET, format!("Secret {name:?} has no key {ROOT_PASSWORD}"));
    Ok(Some(finding.fix("The database does not start until it has")))
}

/// Checks that berth's default Secret exists when an edit switches back to it. berth generates no password for a
/// database volume that already has one.
fn default_root_secret_exists(
    submarine: &Submarine,
    before: &SubmarineSpec,
    cx: Context,
) -> Result<Option<Finding>, Unknown> {
    let name = root_secret(&submarine.spec);
    let returns_to_default =
        submarine.spec.database.mysql_root_password_secret.is_empty() && name != root_secret(before);
    if !returns_to_default || cx.exists(&SECRET, submarine.namespace(), name)? {
        return Ok(None);
    }
    let finding =
        MISSING_REFERENCE.at(ROOT_SECRET, format!("Secret {name:?} does not exist, so the database will not start"));
    Ok(Some(finding.fix(format!("Create it with the present password as {ROOT_PASSWORD}"))))
}
