//! berth against a real kube-apiserver, holding only its generated RBAC. There is no kubelet, so a test that needs a
//! pod or a workload to be ready sets that status itself.

mod harness;

mod engine;
mod faults;
