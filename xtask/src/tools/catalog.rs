//! Every program that the testbed can provide, with its pinned version.

use super::{Suitable, Tool};

/// The first Kubernetes with `hostnameOverride`, which the tests use as a pod field that is newer than berth.
pub const HOSTNAME_OVERRIDE: (u32, u32) = (1, 34);
/// A copy on `PATH` must be able to run every check.
const KUBERNETES: (u32, u32) = HOSTNAME_OVERRIDE;
const SERVER: &[&str] = &["kubernetes-server=1.34.3"];
const OLDEST_SERVER: &[&str] = &["kubernetes-server=1.30.3"];

impl Tool {
    const fn new(program: &'static str, packages: &'static [&'static str]) -> Self {
        Self { program, packages, oldest_packages: None, on_path: None }
    }

    const fn back_to(self, packages: &'static [&'static str]) -> Self {
        Self { oldest_packages: Some(packages), ..self }
    }

    const fn or_on_path(self, version_args: &'static [&'static str], oldest: (u32, u32)) -> Self {
        Self { on_path: Some(Suitable { version_args, oldest }), ..self }
    }
}

/// The API server's store.
pub const ETCD: Tool = Tool::new("etcd", &["etcd=3.4.16"]).or_on_path(&["--version"], (3, 4));
/// The API server.
pub const KUBE_APISERVER: Tool =
    Tool::new("kube-apiserver", SERVER).back_to(OLDEST_SERVER).or_on_path(&["--version"], KUBERNETES);
/// Kubernetes' own controllers.
pub const KUBE_CONTROLLER_MANAGER: Tool =
    Tool::new("kube-controller-manager", SERVER).back_to(OLDEST_SERVER).or_on_path(&["--version"], KUBERNETES);
/// The scheduler.
pub const KUBE_SCHEDULER: Tool = Tool::new("kube-scheduler", SERVER).or_on_path(&["--version"], KUBERNETES);
/// The node agent.
pub const KUBELET: Tool = Tool::new("kubelet", SERVER).or_on_path(&["--version"], KUBERNETES);
/// Routes Services on a node.
pub const KUBE_PROXY: Tool = Tool::new("kube-proxy", SERVER).or_on_path(&["--version"], KUBERNETES);
/// The Kubernetes client.
pub const KUBECTL: Tool = Tool::new("kubectl", &["kubernetes-client=1.34.3"])
    .back_to(&["kubernetes-client=1.30.3"])
    .or_on_path(&["version", "--client"], KUBERNETES);
/// Installs the chart.
pub const HELM: Tool = Tool::new("helm", &["kubernetes-helm=4.2.0"])
    .back_to(&["kubernetes-helm=3.19.0"])
    .or_on_path(&["version", "--short"], (4, 0));
/// Renders the plain manifests.
pub const KUSTOMIZE: Tool = Tool::new("kustomize", &["kustomize=5.8.1"]).or_on_path(&["version"], (5, 0));
/// A Gateway API gateway.
pub const TRAEFIK: Tool = Tool::new("traefik", &["traefik=3.7.1"]).or_on_path(&["version"], (3, 7));
/// A reverse proxy that knows nothing of Kubernetes.
pub const NGINX: Tool = Tool::new("nginx", &["nginx=1.31.1"]);
/// Cluster DNS.
pub const COREDNS: Tool = Tool::new("coredns", &["coredns=1.8.4"]).or_on_path(&["-version"], (1, 8));
/// Checks workflow files.
pub const ACTIONLINT: Tool = Tool::new("actionlint", &["actionlint=1.7.12"]).or_on_path(&["-version"], (1, 7));
/// Scrapes metrics and answers PromQL.
pub const PROMETHEUS: Tool = Tool::new("prometheus", &["prometheus=2.34.0"]).or_on_path(&["--version"], (2, 34));
/// An S3 server.
pub const MINIO: Tool = Tool::new("minio", &["minio-server=2025.01.20.14.49.07"]);
/// MinIO's client. The `mc` on `PATH` is usually Midnight Commander.
pub const MINIO_CLIENT: Tool = Tool::new("mc", &["minio-client=2025.08.13.08.35.41"]);
/// JupyterLab with a Python kernel.
pub const JUPYTERLAB: Tool = Tool::new("jupyter-lab", &["jupyterlab=4", "python=3.12"]);
/// JupyterLab with what a course's image adds: JupyterHub's single-user server, and nbgitpuller.
pub const STOCK_JUPYTER: Tool =
    Tool::new("jupyter", &["jupyterlab=4", "jupyterhub-singleuser=5", "nbgitpuller=1.2", "git", "python=3.12"]);
/// JupyterHub's proxy, as an npm package.
pub const JUPYTERHUB_PROXY: &str = "configurable-http-proxy@5.2.0";
/// VS Code, served to a browser.
pub const CODE_SERVER: Tool = Tool::new("code-server", &["code-server=4.114.0"]);
/// TensorBoard, which still imports `pkg_resources` from setuptools.
pub const TENSORBOARD: Tool = Tool::new("tensorboard", &["tensorboard=2.20", "python=3.12", "setuptools<80"]);
/// Runs the OpenID provider, and JupyterHub's proxy in the benchmark.
pub const NODE: Tool = Tool::new("node", &["nodejs=22"]);
/// Installs all the others.
pub(super) const MICROMAMBA: Tool = Tool::new("micromamba", &[]).or_on_path(&["--version"], (2, 0));
/// Checks the licences of the dependencies.
pub const CARGO_DENY: Tool = Tool::new("cargo-deny", &["cargo-deny=0.19.0"]);
