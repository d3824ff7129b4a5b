//! A Submarine's Secrets and claims. None is ever deleted or shrunk, and credentials that may be in use never change.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::SUBMARINE;
use super::adoption::{Hold, disagreement};
use super::api::SubmarineSpec;
use super::components::Component;
use crate::model::child::{Child, Plan, RETAINED, Tenure};
use crate::model::codes::{INVALID_VALUE, MISSING_FIELD};
use crate::model::condition::{Cause, Condition};
use crate::model::finding::Finding;
use crate::model::json::{Json, at};
use crate::model::object::Object;
use crate::model::outcome::INVALID_SPEC;
use crate::model::quantity::{self, Quantity};
use crate::model::resource::{CLAIM, SECRET};
use crate::model::view::{Context, Lookup};

/// `"true"` keeps the claims, and the Secrets that unlock them, when the Submarine is deleted.
pub const RETAIN: &str = "berth.dev/retain-volumes";
const DATABASE_SECRET: &str = "submarine-database-secret";
pub const MINIO_SECRET: &str = "submarine-minio-secret";
pub const SERVER_SECRET: &str = "submarine-server-secret";
pub const ROOT_PASSWORD: &str = "MYSQL_ROOT_PASSWORD";
pub const ACCESS_KEY: &str = "MINIO_ACCESS_KEY";
pub const SECRET_KEY: &str = "MINIO_SECRET_KEY";
pub const SIGNING_KEY: &str = "SUBMARINE_AUTH_DEFAULT_SECRET";
/// Built into several of Submarine's images, so it cannot be generated.
pub const DEFAULT_MINIO_KEY: &str = "submarine_minio";
/// In bytes, of the access key and the secret key.
pub const SHORTEST_KEYS: [usize; 2] = [3, 8];
const SIZE: &[&str] = &["spec", "resources", "requests", "storage"];

pub fn root_secret(spec: &SubmarineSpec) -> &str {
    if spec.database.mysql_root_password_secret.is_empty() {
        DATABASE_SECRET
    } else {
        &spec.database.mysql_root_password_secret
    }
}

pub fn brings_signing_key(spec: &SubmarineSpec) -> bool {
    spec.server.env.iter().any(|variable| matches!(variable["name"].text(), SIGNING_KEY | "SUBMARINE_AUTH_SECRET"))
}

/// The access key and the secret key in effect.
pub fn keys(spec: &SubmarineSpec) -> [&str; 2] {
    [&spec.minio.access_key, &spec.minio.secret_key].map(|key| if key.is_empty() { DEFAULT_MINIO_KEY } else { key })
}

pub fn minio_data(spec: &SubmarineSpec) -> Value {
    let [access, secret] = keys(spec).map(|key| BASE64_STANDARD.encode(key));
    json!({ACCESS_KEY: access, SECRET_KEY: secret})
}

/// MinIO has never started with such a Secret, so nothing is encrypted with its keys.
pub fn has_short_key(secret: &Object) -> bool {
    let is_short = |(key, least)| secret.secret_text(key).is_some_and(|text| text.len() < least);
    [ACCESS_KEY, SECRET_KEY].into_iter().zip(SHORTEST_KEYS).any(is_short)
}

/// The Submarine's own, or one that an earlier Submarine left for it.
pub fn inherited(submarine: &Object, live: Lookup) -> Option<Object> {
    live.found().filter(|live| live.is_controlled_by(submarine) || live.annotation(RETAINED) == Some(SUBMARINE.kind))
}

pub fn tenure(submarine: &Object) -> Tenure {
    if submarine.annotation(RETAIN) == Some("true") { Tenure::Retained } else { Tenure::Inherited }
}

/// Lets a user wait until the annotation has taken effect, since a deletion before that still takes the volumes along.
pub fn retention<'a>(
    submarine: &Object,
    components: impl Iterator<Item = &'a Component>,
    cx: Context,
) -> Option<Condition> {
    (tenure(submarine) == Tenure::Retained).then(|| {
        let secrets = [DATABASE_SECRET, MINIO_SECRET].map(|name| (&SECRET, name.to_owned()));
        let claims =
            components.filter(|component| component.volume.is_some()).map(|component| (&CLAIM, component.claim()));
        let tied =
            claims.chain(secrets).find(|(resource, name)| match cx.view.get(resource, submarine.namespace(), name) {
                Lookup::Found(live) => live.is_controlled_by(submarine),
                answer => !answer.is_absent(),
            });
        let cause = tied.map(|(resource, name)| {
            Cause::waiting(
                "StillOwned",
                format!("{} {name:?} would still be deleted with the Submarine", resource.kind),
            )
        });
        Condition::unless("VolumesRetained", cause.as_ref(), "Retained")
    })
}

pub fn secrets(submarine: &Object, spec: &SubmarineSpec, cx: Context, plan: &mut Plan) {
    let secret = |name: &str, data: Value| {
        Child::new(&SECRET, json!({"metadata": {"name": name}, "type": "Opaque", "data": data}))
    };
    let live = |resource, name| cx.view.get(resource, submarine.namespace(), name);

    // The database reads its password once, on an empty volume, so one generated later would be false.
    let volume = live(&CLAIM, "submarine-database-pvc");
    let (is_volume_known, is_initialised) = (volume != Lookup::Unknown, inherited(submarine, volume).is_some());
    let (is_needed, root) = (root_secret(spec) == DATABASE_SECRET, live(&SECRET, DATABASE_SECRET));
    if is_needed && is_initialised && root.is_absent() {
        let message = format!(
            "Secret {DATABASE_SECRET:?} is missing, and the database's volume already has a root password. Create the Secret with the key {ROOT_PASSWORD}"
        );
        plan.obstacles.push((String::new(), Cause::trouble("SecretNotFound", message)));
        plan.revisit = Some(cx.now + std::time::Duration::from_secs(15));
    }
    let is_users = (is_initialised || !spec.database.mysql_root_password_secret.is_empty())
        && matches!(root, Lookup::Found(_))
        && inherited(submarine, root).is_none();
    plan.children.extend((!is_users).then(|| Child {
        generated: Some(ROOT_PASSWORD),
        create: is_needed && is_volume_known && !is_initialised,
        ..secret(DATABASE_SECRET, Value::Null).with_tenure(tenure(submarine))
    }));

    let stored = live(&SECRET, MINIO_SECRET);
    let (is_known, mut stored) = (stored != Lookup::Unknown, inherited(submarine, stored));
    let mut minio = secret(MINIO_SECRET, minio_data(spec)).with_tenure(tenure(submarine));
    if stored.take_if(|stored| has_short_key(stored)).is_some() {
        minio = minio.managing(&[&["data", ACCESS_KEY], &["data", SECRET_KEY]]);
    }
    plan.children.push(minio);
    let keys = stored.map_or_else(|| minio_data(spec), |stored| stored["data"].clone());
    let encode = |text: &str| BASE64_STANDARD.encode(text);
    let serve = secret(
        "submarine-serve-secret",
        json!({
            "RCLONE_CONFIG_S3_TYPE": encode("s3"),
            "RCLONE_CONFIG_S3_PROVIDER": encode("minio"),
            "RCLONE_CONFIG_S3_ENV_AUTH": encode("false"),
            "RCLONE_CONFIG_S3_ENDPOINT": encode("http://submarine-minio-service:9000"),
            "RCLONE_CONFIG_S3_ACCESS_KEY_ID": keys[ACCESS_KEY],
            "RCLONE_CONFIG_S3_SECRET_ACCESS_KEY": keys[SECRET_KEY],
        }),
    );
    plan.children.push(if is_known { serve.managing(&[&["data"]]) } else { serve });
    plan.children.push(Child {
        generated: Some(SIGNING_KEY),
        create: !brings_signing_key(spec),
        ..secret(SERVER_SECRET, Value::Null)
    });
}

pub fn size(field: String, text: &str) -> Result<Quantity, Finding> {
    match Quantity::parse(text) {
        Some(size) if size > Quantity::ZERO => Ok(size),
        Some(_) => Err(INVALID_VALUE.at(field, "the size must be above zero").fix("Write one such as \"10Gi\"")),
        None if text.is_empty() => {
            Err(MISSING_FIELD.at(field, "the claim needs a size").fix("Write one such as \"10Gi\""))
        }
        None => Err(quantity::malformed(field, text)),
    }
}

pub fn requested(claim: &Object) -> Option<Quantity> {
    Quantity::of(at(claim, SIZE))
}

pub fn live_claim(submarine: &Object, component: &Component, cx: Context) -> Option<Object> {
    inherited(submarine, cx.view.get(&CLAIM, submarine.namespace(), &component.claim()))
}

pub fn claim(submarine: &Object, component: &Component, cx: Context, plan: &mut Plan) {
    let Some(volume) = &component.volume else { return };
    let live = live_claim(submarine, component, cx);
    let hold = Hold::of(live.as_ref(), &volume.size, submarine);
    let manifest = json!({
        "metadata": {"name": component.claim()},
        "spec": {"accessModes": ["ReadWriteOnce"], "storageClassName": "submarine-storageclass", "resources": {"requests": {"storage": volume.size}}},
    });
    let mut claim = Child::new(&CLAIM, manifest).with_tenure(tenure(submarine));
    hold.mark(&mut claim);
    claim.create = component.is_enabled || volume.is_always_needed;
    let mut must_grow = false;
    match size(component.field("storageSize"), &volume.size) {
        Ok(wanted) => must_grow = !hold.is_held() && live.as_ref().and_then(requested).is_some_and(|has| has < wanted),
        Err(finding) if claim.create && !hold.is_held() => {
            plan.obstacles.push((String::new(), Cause::trouble(INVALID_SPEC, finding.to_string())));
            claim.create = false;
        }
        Err(_) => {}
    }
    // A write of its own, so that a refused expansion cannot keep the claim from being retained.
    let expansion = must_grow.then(|| claim.clone().managing(&[SIZE]));
    plan.children.extend([claim].into_iter().chain(expansion));
}

/// A held size that the claim does not have.
pub fn held_size(submarine: &Object, component: &Component, cx: Context) -> Option<String> {
    let (volume, live) = (component.volume.as_ref()?, live_claim(submarine, component, cx)?);
    let has = requested(&live).filter(|has| Some(*has) != Quantity::parse(&volume.size))?;
    Hold::of(Some(&live), &volume.size, submarine)
        .is_held()
        .then(|| disagreement(&component.field("storageSize"), &format!("the claim has {has}")))
}
