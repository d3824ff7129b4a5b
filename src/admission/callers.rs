//! Keeps tenants' pods from calling the webhooks. A review says whatever its sender likes, and the answer would tell of
//! any namespace's quota, accounts and Templates.
//!
//! Few clusters give their API servers a client certificate for webhooks, so berth goes by the caller's address.

use std::net::IpAddr;

use crate::framework::view::View;
use crate::k8s::pod::address_tag;
use crate::k8s::resource::POD;
use crate::k8s::types::Named;

/// Returns why the caller gets no answer. An address that is no pod's gets one, since an API server's may be any.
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
