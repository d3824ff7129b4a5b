//! Keeps tenants' pods from calling the webhooks. A caller can put any namespace in a review, and the response would
//! reveal that namespace's quota, service accounts and Templates.
//!
//! Few clusters give their API servers a client certificate for webhooks, so berth identifies the caller by its IP
//! address.

use std::net::IpAddr;

use crate::framework::view::View;
use crate::k8s::pod::address_tag;
use crate::k8s::resource::POD;
use crate::k8s::types::Named;

/// Returns the reason to refuse a caller, if its address belongs to a pod outside the trusted namespaces. An address
/// that belongs to no pod is allowed, because an API server can have any address.
pub fn refusal(caller: IpAddr, trusted_namespaces: &[String], view: &dyn View) -> Option<String> {
    let pods = view.tagged_partial(&POD, "", &address_tag(caller)).ok()?;
    let namespaces: Vec<_> = pods.iter().map(|pod| pod.read::<Named>().metadata.namespace).collect();
    if namespaces.iter().any(|namespace| trusted_namespaces.contains(namespace)) {
        return None;
    }
    Some(format!(
        "berth answers only API servers, and this call came from a pod in the namespace {:?}. \
         If the API server calls through that pod, add its namespace to --webhook-trusted-namespaces\n",
        namespaces.first()?
    ))
}
