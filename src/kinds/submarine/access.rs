//! A Submarine's service accounts, Roles and bindings.

use serde_json::json;

use super::Settings;
use crate::framework::child::{Child, DeletionPolicy};
use crate::framework::plan::Plan;
use crate::k8s::rbac::{PolicyRule, READ, WRITE};
use crate::k8s::resource::{MANAGED_LABEL, ROLE, ROLE_BINDING, SERVICE_ACCOUNT};

pub const SERVER: &str = "submarine-server";
pub const OBSERVER: &str = "submarine-observer";
pub const STORAGE: &str = "submarine-storage";
const CORE: [&str; 6] = ["pods", "pods/log", "services", "persistentvolumeclaims", "events", "configmaps"];

fn kubeflow(subresources: &[&str]) -> Vec<String> {
    let kinds = ["tfjobs", "pytorchjobs", "xgboostjobs", "notebooks"];
    kinds.iter().flat_map(|kind| subresources.iter().map(move |subresource| format!("{kind}{subresource}"))).collect()
}

/// Returns the rule that grants OpenShift's `anyuid` security context constraint. Other clusters get no such rule,
/// because their counterpart, PodSecurityPolicy, no longer exists.
fn anyuid(settings: &Settings) -> Option<PolicyRule> {
    (settings.is_openshift() && settings.submarine_anyuid)
        .then(|| PolicyRule::new("security.openshift.io", &["securitycontextconstraints"], &["use"]).named("anyuid"))
}

/// Returns the rules of the server's Role. They list each verb instead of `*`, because berth could grant `*` only by
/// holding `*` itself.
pub fn server_rules(settings: &Settings) -> Vec<PolicyRule> {
    let rules = [
        PolicyRule::new("submarine.apache.org", &["submarines/finalizers"], &["update"]),
        PolicyRule::new("kubeflow.org", &kubeflow(&["", "/status", "/finalizers"]), WRITE),
        PolicyRule::new("traefik.containo.us", &["ingressroutes", "middlewares"], WRITE),
        PolicyRule::new("machinelearning.seldon.io", &["seldondeployments"], WRITE),
        PolicyRule::new("networking.istio.io", &["virtualservices"], WRITE),
        PolicyRule::new("", &CORE, WRITE),
        PolicyRule::new("apps", &["deployments", "deployments/status"], WRITE),
    ];
    rules.into_iter().chain(anyuid(settings)).collect()
}

pub fn observer_rules() -> Vec<PolicyRule> {
    vec![PolicyRule::new("kubeflow.org", &kubeflow(&["", "/status"]), READ), PolicyRule::new("", &CORE, READ)]
}

/// Plans the service accounts, Roles and bindings. The server's Role is the first child to be created, so if a
/// namespace has two Submarines, the one that owns this Role wins. See `render::owns_namespace`.
pub fn plan(settings: &Settings, plan: &mut Plan) {
    // berth also uses a service account `submarine-storage` that somebody else created. The label tells berth's own
    // account from such a one.
    let storage = json!({"metadata": {"name": STORAGE, "labels": {MANAGED_LABEL: "true"}}});
    plan.children.extend(grant(SERVER, SERVER, server_rules(settings)));
    plan.children.push(Child::new(&SERVICE_ACCOUNT, json!({"metadata": {"name": SERVER}})));
    plan.children.push(Child::new(&SERVICE_ACCOUNT, storage).with_policy(DeletionPolicy::DeleteOrShare));
    match anyuid(settings) {
        Some(anyuid) => plan.children.extend(grant(STORAGE, STORAGE, vec![anyuid])),
        None if settings.is_openshift() => {
            plan.unwanted.extend([(&ROLE_BINDING, STORAGE.to_owned()), (&ROLE, STORAGE.to_owned())])
        }
        None => {}
    }
    plan.children.extend(grant(OBSERVER, "default", observer_rules()));
}

fn grant(role: &str, account: &str, rules: Vec<PolicyRule>) -> [Child; 2] {
    let binding = json!({
        "metadata": {"name": role},
        "roleRef": {"apiGroup": ROLE.group, "kind": ROLE.kind, "name": role},
        "subjects": [{"kind": "ServiceAccount", "name": account}],
    });
    [
        Child::new(&ROLE, json!({"metadata": {"name": role}, "rules": rules})).managing(&[&["rules"]]),
        Child::new(&ROLE_BINDING, binding).managing(&[&["subjects"]]),
    ]
}
