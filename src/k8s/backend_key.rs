//! The key under which a gateway may store the back end of an HTTPRoute.
//!
//! Before 3.7.6, Traefik joins a Service's namespace, name and port with dashes, and keeps one back end for each such
//! key. So Service `x` in namespace `physics-lab` and Service `lab-x` in namespace `physics` share a back end, and
//! either may get the other's requests.

use super::json::Json;
use super::object::Object;

/// Returns the key of a Service's port. The cache tags each route to that port with this key.
pub fn of(namespace: &str, service: &str, port: u64) -> String {
    let joined = format!("{namespace}-{service}");
    let words: Vec<_> = joined.split('-').filter(|word| !word.is_empty()).collect();
    format!("backend/{}:{port}", words.join("-"))
}

/// Returns the key of each back end of an HTTPRoute.
pub fn all_of(route: &Object) -> Vec<String> {
    let backends = route.spec()["rules"].items().iter().flat_map(|rule| rule["backendRefs"].items());
    backends
        .filter_map(|backend| {
            let namespace = backend["namespace"].as_str().unwrap_or(route.namespace());
            Some(of(namespace, backend["name"].as_str()?, backend["port"].as_u64()?))
        })
        .collect()
}
