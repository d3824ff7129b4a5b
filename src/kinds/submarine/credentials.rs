//! A Submarine's Secrets. berth never deletes one, and never changes credentials that may be in use.

use std::collections::BTreeMap;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::Submarine;
use super::api::SubmarineSpec;
use super::components::Role;
use super::storage::{deletion_policy, is_owned_or_retained, live_claim};
use crate::framework::cause::Reason;
use crate::framework::child::Child;
use crate::framework::plan::Plan;
use crate::framework::view::{Context, Unknown};
use crate::k8s::pod_spec::EnvVar;
use crate::k8s::resource::SECRET;
use crate::k8s::types::Secret;

pub const DATABASE_SECRET: &str = "submarine-database-secret";
pub const MINIO_SECRET: &str = "submarine-minio-secret";
pub const SERVER_SECRET: &str = "submarine-server-secret";
pub const SERVE_SECRET: &str = "submarine-serve-secret";
pub const ROOT_PASSWORD: &str = "MYSQL_ROOT_PASSWORD";
pub const ACCESS_KEY: &str = "MINIO_ACCESS_KEY";
pub const SECRET_KEY: &str = "MINIO_SECRET_KEY";
pub const SIGNING_KEY: &str = "SUBMARINE_AUTH_DEFAULT_SECRET";
/// The default for both MinIO keys. Several of Submarine's images have it built in, so berth cannot generate a random
/// one.
pub const DEFAULT_MINIO_KEY: &str = "submarine_minio";
/// The minimum lengths that MinIO accepts for the access key and for the secret key, in that order.
pub const MIN_KEY_BYTES: [usize; 2] = [3, 8];

pub fn root_secret(spec: &SubmarineSpec) -> &str {
    let chosen = &spec.database.mysql_root_password_secret;
    if chosen.is_empty() { DATABASE_SECRET } else { chosen }
}

pub fn sets_signing_key(spec: &SubmarineSpec) -> bool {
    spec.server.env.iter().any(|variable| matches!(EnvVar(variable).name(), SIGNING_KEY | "SUBMARINE_AUTH_SECRET"))
}

/// Returns the access key and the secret key that the spec asks for.
pub fn keys(spec: &SubmarineSpec) -> [&str; 2] {
    [&spec.minio.access_key, &spec.minio.secret_key].map(|key| if key.is_empty() { DEFAULT_MINIO_KEY } else { key })
}

pub fn minio_data(spec: &SubmarineSpec) -> BTreeMap<String, String> {
    let names = [ACCESS_KEY, SECRET_KEY].map(str::to_owned);
    names.into_iter().zip(keys(spec).map(|key| BASE64_STANDARD.encode(key))).collect()
}

/// Whether the Secret has a key that is too short for MinIO. MinIO can never have started with such a Secret, so
/// nothing is encrypted with its keys and they are safe to replace.
pub fn has_short_key(secret: &Secret) -> bool {
    let is_short = |(key, min_bytes)| secret.text(key).is_some_and(|text| text.len() < min_bytes);
    [ACCESS_KEY, SECRET_KEY].into_iter().zip(MIN_KEY_BYTES).any(is_short)
}

/// Returns MinIO's Secret, if it is the Submarine's own or an earlier one left it.
pub fn live_minio_secret(submarine: &Submarine, cx: Context) -> Result<Option<Secret>, Unknown> {
    Ok(cx
        .get::<Secret>(submarine.namespace(), MINIO_SECRET)?
        .filter(|live| is_owned_or_retained(submarine, &live.metadata)))
}

/// Whether MinIO's secret key is the publicly known default. A usable key in the existing Secret takes precedence over
/// the spec.
pub fn has_public_keys(submarine: &Submarine, cx: Context) -> Result<bool, Unknown> {
    let stored = live_minio_secret(submarine, cx)?.filter(|live| !has_short_key(live));
    Ok(match stored.and_then(|live| live.text(SECRET_KEY)) {
        Some(key) => key == DEFAULT_MINIO_KEY,
        None => keys(&submarine.spec)[1] == DEFAULT_MINIO_KEY,
    })
}

pub fn plan(submarine: &Submarine, cx: Context, plan: &mut Plan) -> Result<(), Unknown> {
    // Read MinIO's Secret here but apply `?` only later. If neither Secret is cached, the engine then fetches this one
    // and the database's together.
    let minio = live_minio_secret(submarine, cx);
    root_password(submarine, cx, plan)?;
    plan.children.extend(minio_secrets(submarine, minio?));
    let create = !sets_signing_key(&submarine.spec);
    plan.children.push(Child {
        generated: Some(SIGNING_KEY),
        create,
        ..secret(SERVER_SECRET, Value::Null).with_state()
    });
    Ok(())
}

fn secret(name: &str, data: Value) -> Child {
    Child::new(&SECRET, json!({"metadata": {"name": name}, "type": "Opaque", "data": data}))
}

/// Plans the Secret with the database's root password. The database reads the password only once, when it initialises
/// an empty volume. A password generated later would be wrong, so none is generated once the claim exists.
fn root_password(submarine: &Submarine, cx: Context, plan: &mut Plan) -> Result<(), Unknown> {
    let live: Option<Secret> = cx.get(submarine.namespace(), DATABASE_SECRET)?;
    let is_initialised = live_claim(submarine, Role::Database, cx)?.is_some();
    let is_needed = root_secret(&submarine.spec) == DATABASE_SECRET;
    if is_needed && is_initialised && live.is_none() {
        plan.block(Reason::OfKind("SecretNotFound").because(format!(
            "Secret {DATABASE_SECRET:?} is missing, and the database's volume already has a root password. Create the Secret with the key {ROOT_PASSWORD}"
        )));
        plan.revisit_at(cx.now + Duration::from_secs(15));
    }
    let may_be_user_supplied = is_initialised || !submarine.spec.database.mysql_root_password_secret.is_empty();
    if !(may_be_user_supplied && live.is_some_and(|live| !is_owned_or_retained(submarine, &live.metadata))) {
        let own = secret(DATABASE_SECRET, Value::Null).with_state().with_policy(deletion_policy(submarine));
        plan.children.push(Child { generated: Some(ROOT_PASSWORD), create: is_needed && !is_initialised, ..own });
    }
    Ok(())
}

/// Returns MinIO's Secret, and the Secret that served models use to connect to MinIO.
fn minio_secrets(submarine: &Submarine, live: Option<Secret>) -> [Child; 2] {
    let wanted = minio_data(&submarine.spec);
    let minio = secret(MINIO_SECRET, json!(wanted)).with_state().with_policy(deletion_policy(submarine));
    let (minio, keys) = match live {
        Some(live) if has_short_key(&live) => (minio.managing(&[&["data", ACCESS_KEY], &["data", SECRET_KEY]]), wanted),
        Some(live) => (minio, live.data),
        None => (minio, wanted),
    };
    let encode = |text: &str| BASE64_STANDARD.encode(text);
    let serve = json!({
        "RCLONE_CONFIG_S3_TYPE": encode("s3"),
        "RCLONE_CONFIG_S3_PROVIDER": encode("minio"),
        "RCLONE_CONFIG_S3_ENV_AUTH": encode("false"),
        "RCLONE_CONFIG_S3_ENDPOINT": encode("http://submarine-minio-service:9000"),
        "RCLONE_CONFIG_S3_ACCESS_KEY_ID": keys.get(ACCESS_KEY),
        "RCLONE_CONFIG_S3_SECRET_ACCESS_KEY": keys.get(SECRET_KEY),
    });
    [minio, secret(SERVE_SECRET, serve).managing(&[&["data"]])]
}
