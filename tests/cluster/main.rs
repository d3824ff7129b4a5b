//! berth against a real kube-apiserver, holding only its generated RBAC. There is no kubelet, so a test that needs a
//! pod or a workload to be ready sets that status itself.

mod harness;

mod admission;
mod certificates;
mod chart;
mod chart_install;
mod chart_kubeflow;
mod chart_managed;
mod cli;
mod definitions;
mod engine;
mod faults;
mod gate;
mod https_proxy;
mod instance;
mod ip_families;
mod lifecycle;
mod notebook;
mod open_routes;
mod process;
mod pvcviewer;
mod release;
mod routing;
mod structure;
mod submarine;
mod takeover;
mod tenants;
mod viewer;
mod workspace;
