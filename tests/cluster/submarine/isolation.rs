//! Whatever has publicly known credentials is out of other namespaces' reach. Nothing here enforces a NetworkPolicy, so
//! the tests read them.

use serde_json::json;

use super::{ROUTE, kind_of, launch, names};
use crate::harness::{Namespace, World};

fn routes_to_minio(ns: &Namespace) -> bool {
    ns.exists("VirtualService", ROUTE)["spec"].to_string().contains("minio")
}

#[test]
fn with_the_default_keys_only_its_own_namespace_reaches_the_database_and_minio() {
    let ns = World::shared().namespace();
    launch(&ns, json!({}));
    assert!(!routes_to_minio(&ns));
    for component in ["database", "minio"] {
        let workload = ns.exists(kind_of(component), &format!("submarine-{component}"));
        let app = &workload["spec"]["template"]["metadata"]["labels"]["app"];
        assert_eq!(
            ns.exists("NetworkPolicy", &format!("submarine-{component}-isolation"))["spec"],
            json!({"podSelector": {"matchLabels": {"app": app}}, "policyTypes": ["Ingress"], "ingress": [{"from": [{"podSelector": {}}]}]})
        );
    }
}

#[test]
fn with_a_key_of_its_own_minio_gets_its_route() {
    let ns = World::shared().namespace();
    launch(&ns, json!({"minio": {"secretKey": "a-key-of-our-own"}}));
    assert!(routes_to_minio(&ns));
    assert_eq!(names(&ns, "NetworkPolicy"), ["submarine-database-isolation"]);
}
