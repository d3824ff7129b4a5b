//! Decides which orphans a Submarine may adopt. The children that berth or upstream created must be told apart from
//! unrelated objects that have the same names.

use super::access::{OBSERVER, SERVER, STORAGE};
use super::adoption::HELD;
use super::components::Role;
use super::credentials::{ACCESS_KEY, DATABASE_SECRET, MINIO_SECRET, ROOT_PASSWORD, SERVE_SECRET, SERVER_SECRET};
use super::storage::CLASS;
use super::{Submarine, isolation, render};
use crate::framework::child::RETAINED;
use crate::framework::view::{Context, Unknown};
use crate::k8s::orphan::Orphan;
use crate::k8s::resource::{
    CLAIM, DEPLOYMENT, MANAGED_LABEL, NETWORK_POLICY, ROLE, ROLE_BINDING, Resource, SECRET, SERVICE, SERVICE_ACCOUNT,
};

const COMPONENTS: [&str; 6] = ["database", "server", "tensorboard", "mlflow", "minio", "agent"];

/// Whether the object looks like a child of some Submarine.
pub fn is_a_child(resource: &Resource, orphan: &Orphan) -> bool {
    let name = orphan.name();
    if resource.is_route() {
        name == render::ROUTE && orphan.backends().any(|backend| backend == SERVER)
    } else if *resource == CLAIM {
        let is_marked = orphan.metadata.annotation(HELD).is_some() || orphan.spec.storage_class_name == CLASS;
        is_marked && name.strip_suffix("-pvc").is_some_and(is_component)
    } else if *resource == SECRET {
        is_own_secret(orphan)
    } else if *resource == ROLE {
        is_own_role(orphan)
    } else if *resource == ROLE_BINDING {
        let binds_accounts = orphan.subjects.iter().all(|subject| subject.kind == SERVICE_ACCOUNT.kind);
        let role = &orphan.role_ref;
        [SERVER, OBSERVER, STORAGE].contains(&name) && role.kind == ROLE.kind && role.name == name && binds_accounts
    } else if *resource == SERVICE_ACCOUNT {
        name == SERVER || (name == STORAGE && orphan.metadata.label(MANAGED_LABEL).is_some())
    } else if *resource == NETWORK_POLICY {
        isolation::is_own_policy(orphan)
    } else {
        let workload = if *resource == SERVICE { name.strip_suffix("-service").unwrap_or(name) } else { name };
        is_component(workload) && orphan.selects("app") == Some(workload)
    }
}

/// Whether this Submarine may adopt the orphan.
pub fn recognises(submarine: &Submarine, resource: &Resource, orphan: &Orphan, cx: Context) -> Result<bool, Unknown> {
    let is_root_password =
        *resource == SECRET && orphan.name() == DATABASE_SECRET && orphan.data.contains_key(ROOT_PASSWORD);
    Ok((is_a_child(resource, orphan) || (is_root_password && database_claim_is_orphaned(submarine, cx)?))
        && (*resource != SERVICE_ACCOUNT || has_later_child(submarine.namespace(), cx)?)
        && render::owns_namespace(submarine, cx)?)
}

/// Whether a Secret with the default root password name can be taken for upstream's. Upstream does not label that
/// Secret, so it looks like one that a user created. It counts as upstream's if the spec names no Secret, and the
/// database's claim is also an orphan and not a retained claim.
fn database_claim_is_orphaned(submarine: &Submarine, cx: Context) -> Result<bool, Unknown> {
    let claim =
        cx.view.get(&CLAIM, submarine.namespace(), &Role::Database.claim())?.map(|claim| claim.read::<Orphan>());
    let is_orphaned = |claim: Orphan| {
        is_a_child(&CLAIM, &claim)
            && claim.metadata.controller().is_none()
            && claim.metadata.annotation(RETAINED).is_none()
    };
    Ok(submarine.spec.database.mysql_root_password_secret.is_empty() && claim.is_some_and(is_orphaned))
}

/// Whether the namespace has the server's Deployment or MinIO's Secret from a Submarine.
///
/// A service account can be recognised only by its name, and it may have any permissions. So it is adopted only if one
/// of these children, which are created after it, also exists. Forging such a child takes as much access as running a
/// pod with that account.
fn has_later_child(namespace: &str, cx: Context) -> Result<bool, Unknown> {
    for (resource, name) in [(&DEPLOYMENT, SERVER), (&SECRET, MINIO_SECRET)] {
        if cx.view.get(resource, namespace, name)?.is_some_and(|live| is_a_child(resource, &live.read())) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn is_component(name: &str) -> bool {
    name.strip_prefix("submarine-").is_some_and(|key| COMPONENTS.contains(&key))
}

/// Whether the Secret looks like a Submarine's. A user may supply a root password in a Secret with the name that berth
/// uses, so that Secret counts only if it has berth's label.
fn is_own_secret(secret: &Orphan) -> bool {
    let is_labelled = secret.metadata.label(MANAGED_LABEL).is_some();
    match secret.name() {
        DATABASE_SECRET => is_labelled && secret.data.contains_key(ROOT_PASSWORD),
        SERVER_SECRET => is_labelled,
        MINIO_SECRET => secret.data.contains_key(ACCESS_KEY),
        SERVE_SECRET => secret.data.keys().any(|key| key.starts_with("RCLONE_CONFIG_S3_")),
        _ => false,
    }
}

fn is_own_role(role: &Orphan) -> bool {
    let grants = |resource: &str| role.rules.iter().flat_map(|rule| &rule.resources).any(|listed| listed == resource);
    match role.name() {
        SERVER | OBSERVER => grants("tfjobs") && grants("pytorchjobs"),
        STORAGE => role.rules.iter().any(|rule| rule.resource_names == ["anyuid"]) || grants("podsecuritypolicies"),
        _ => false,
    }
}
