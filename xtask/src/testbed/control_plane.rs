//! etcd, kube-apiserver and kube-controller-manager, in a temporary folder.

use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::json;

use super::credentials::{ADMIN, Credentials, KUBERNETES};
use super::{Api, AuditEntry, Process, Scratch, Signal, audit, free_port, run, run_with_input, wait_for};
use crate::{digest, http, tools};

/// Generous, for a small machine that is compiling at the same time.
const START_TIMEOUT: Duration = Duration::from_secs(120);
const SERVICE_RANGE: &str = "10.96.0.0/16";
const KUBERNETES_SERVICE: &str = "10.96.0.1";

/// How to start a [`ControlPlane`].
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Start all of Kubernetes' controllers at once. Their garbage collector takes up to 30 seconds to notice a new CRD,
    /// so to test collection install the CRDs first and then call [`ControlPlane::start_controller_manager`].
    pub controller_manager: bool,
    /// Record `get`, `list` and `watch` in the audit log, beside the writes.
    pub audit_reads: bool,
    /// The API server's port, instead of a free one.
    pub port: Option<u16>,
    /// Listen on every interface and publish this address to pods. Only for a private network namespace.
    pub node_address: Option<Ipv4Addr>,
    /// Begin with a copy of what [`ControlPlane::save_etcd_data`] left here, instead of an empty cluster.
    pub etcd_data: Option<PathBuf>,
}

/// Which of Kubernetes' controllers run, by the names that `--controllers` takes.
#[derive(Clone, Copy, Debug)]
pub struct Controllers<'a>(pub &'a [&'a str]);

impl Controllers<'static> {
    /// All that a cluster has by default. Workloads get pods, which stay `Pending` without a node.
    pub const ALL: Self = Self(&["*"]);
    /// Garbage collection, default service accounts, namespace deletion, quota, role aggregation and the release of
    /// deleted claims. Nothing creates pods or writes the status of a workload, so a test can.
    pub const HOUSEKEEPING: Self = Self(&[
        "garbage-collector-controller",
        "serviceaccount-controller",
        "namespace-controller",
        "resourcequota-controller",
        "clusterrole-aggregation-controller",
        "persistentvolumeclaim-protection-controller",
        "persistentvolume-protection-controller",
    ]);
}

/// A running control plane. Threads can share it, in a `static` too.
///
/// Methods that take a user panic unless it is [`ADMIN`], [`BERTH`](super::BERTH), [`KUBERNETES`] or one of
/// [`SPARE_USERS`](super::SPARE_USERS).
#[derive(Debug)]
pub struct ControlPlane {
    // Fields drop in this order: each program before what it depends on, and the folder last.
    controller_manager: Mutex<Option<Process>>,
    apiserver: Mutex<Option<Process>>,
    etcd: Process,
    etcd_url: String,
    port: u16,
    options: Options,
    credentials: Credentials,
    kubectl: PathBuf,
    audit: Mutex<audit::Readings>,
    dir: Scratch,
}

impl ControlPlane {
    /// Starts one on free ports and waits until it is ready.
    pub fn start(options: Options) -> Result<Self> {
        let kubectl = tools::KUBECTL.path()?;
        let dir = Scratch::new()?;
        let address = options.node_address.unwrap_or(Ipv4Addr::LOCALHOST).to_string();
        let hosts = ["127.0.0.1", "localhost", "kubernetes.default.svc", KUBERNETES_SERVICE, &address];
        let credentials = Credentials::create(&dir, &hosts)?;
        dir.write("audit-policy.json", audit::policy(options.audit_reads).to_string())?;
        if let Some(data) = &options.etcd_data {
            copy_folder(data, &dir.path().join("etcd"))?;
        }
        let (etcd, etcd_url) = start_etcd(dir.path())?;
        let cluster = Self {
            controller_manager: Mutex::default(),
            apiserver: Mutex::default(),
            etcd,
            etcd_url,
            port: options.port.map_or_else(free_port, Ok)?,
            options,
            credentials,
            kubectl,
            audit: Mutex::default(),
            dir,
        };
        for user in cluster.credentials.users() {
            let kubeconfig = cluster.credentials.kubeconfig(user, &cluster.url(), &cluster.ca_file());
            std::fs::write(cluster.kubeconfig(user), kubeconfig.to_string())?;
        }
        cluster.start_apiserver()?;
        if cluster.options.controller_manager {
            cluster.start_controller_manager(Controllers::ALL)?;
        }
        Ok(cluster)
    }

    /// The API server's URL.
    pub fn url(&self) -> String {
        format!("https://127.0.0.1:{}", self.port)
    }

    /// The API server's port.
    pub fn port(&self) -> u16 {
        self.port
    }

    /// etcd's client URL, which is plain HTTP.
    pub fn etcd_url(&self) -> &str {
        &self.etcd_url
    }

    /// The temporary folder, which holds each program's log as `<program>.log`.
    pub fn dir(&self) -> &Path {
        self.dir.path()
    }

    /// The certificate that signed the API server's.
    pub fn ca_file(&self) -> PathBuf {
        self.dir().join("ca.crt")
    }

    /// The bearer token of `user`.
    pub fn token(&self, user: &str) -> &str {
        self.credentials.token(user)
    }

    /// A new client, with connections of its own, for `user`.
    pub fn api(&self, user: &str) -> Api {
        Api::new(&self.url(), &self.credentials.ca, self.token(user))
    }

    /// The kubeconfig file of `user`.
    pub fn kubeconfig(&self, user: &str) -> PathBuf {
        assert!(self.credentials.users().any(|known| known == user), "the testbed has no user {user}");
        self.dir().join(format!("{user}.kubeconfig"))
    }

    /// A kubeconfig file that takes `user` to `server`, such as a proxy in front of the API server.
    pub fn kubeconfig_via(&self, user: &str, server: &str) -> Result<PathBuf> {
        let name = format!("{user}-{}.kubeconfig", &digest::sha256(server.as_bytes())?[..8]);
        self.dir.write(&name, self.credentials.kubeconfig(user, server, &self.ca_file()).to_string())
    }

    /// kubectl as [`ADMIN`], untouched by the caller's own configuration and caches.
    pub fn kubectl(&self) -> Command {
        let mut kubectl = Command::new(&self.kubectl);
        kubectl.env("KUBECONFIG", self.kubeconfig(ADMIN)).env("KUBERC", "off");
        kubectl.env("KUBECACHEDIR", self.dir().join("kubectl-cache"));
        kubectl
    }

    /// Applies YAML or JSON documents server-side, and waits until the CRDs among them are served.
    pub fn apply(&self, manifests: &str) -> Result<()> {
        let apply = ["apply", "--server-side", "--force-conflicts", "--output=name", "--filename=-"];
        let applied = run_with_input(self.kubectl().args(apply), manifests)?;
        let api = self.api(ADMIN);
        for name in
            applied.lines().filter_map(|line| line.strip_prefix("customresourcedefinition.apiextensions.k8s.io/"))
        {
            wait_for(&format!("the CRD {name} to be served"), START_TIMEOUT, || is_served(&api, name))?;
        }
        Ok(())
    }

    /// What `user` has asked of the API server so far, in the order of the answers.
    pub fn audit(&self, user: &str) -> Result<Vec<AuditEntry>> {
        self.audit_where(user, |_| true)
    }

    /// The part of [`ControlPlane::audit`] for which `is_wanted` holds.
    pub fn audit_where(&self, user: &str, is_wanted: impl Fn(&AuditEntry) -> bool) -> Result<Vec<AuditEntry>> {
        let mut readings = lock(&self.audit);
        let entries = readings.of(&self.dir().join("audit.log"), user)?;
        Ok(entries.iter().filter(|entry| is_wanted(entry)).cloned().collect())
    }

    /// Shuts down and leaves all stored objects in the new folder `to`, for [`Options::etcd_data`].
    pub fn save_etcd_data(mut self, to: &Path) -> Result<()> {
        self.stop_etcd()?;
        copy_folder(&self.dir().join("etcd"), to)
    }

    /// Leaves all stored objects in the new folder `to`, after a restart of etcd and the API server.
    pub fn snapshot_etcd(&mut self, to: &Path) -> Result<()> {
        self.restart_etcd(|data| copy_folder(data, to))
    }

    /// Takes the cluster back to what [`ControlPlane::snapshot_etcd`] left in `from`, resource versions and all.
    pub fn restore_etcd(&mut self, from: &Path) -> Result<()> {
        self.restart_etcd(|data| copy_folder(from, std::fs::remove_dir_all(data).map(|()| data)?))
    }

    fn restart_etcd(&mut self, meanwhile: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        self.stop_etcd()?;
        meanwhile(&self.dir().join("etcd"))?;
        (self.etcd, self.etcd_url) = start_etcd(self.dir())?;
        self.start_apiserver()
    }

    fn stop_etcd(&mut self) -> Result<()> {
        self.stop_apiserver();
        // It does not sync, so only an orderly end leaves complete files.
        self.etcd.signal(Signal::TERM)?;
        self.etcd.wait(START_TIMEOUT).map(drop)
    }

    /// Kills the API server. Its data stays in etcd.
    pub fn stop_apiserver(&self) {
        *lock(&self.apiserver) = None;
    }

    /// Starts the API server on the same port, in place of any that runs, and waits until it is ready.
    pub fn start_apiserver(&self) -> Result<()> {
        let mut slot = lock(&self.apiserver);
        *slot = None;
        let mut command = tools::KUBE_APISERVER.command()?;
        command.current_dir(self.dir()).args([
            &format!("--etcd-servers={}", self.etcd_url),
            &format!("--secure-port={}", self.port),
            &format!("--service-cluster-ip-range={SERVICE_RANGE}"),
            "--tls-cert-file=apiserver.crt",
            "--tls-private-key-file=apiserver.key",
            "--service-account-key-file=service-accounts.pub",
            "--service-account-signing-key-file=service-accounts.key",
            "--service-account-issuer=https://kubernetes.default.svc",
            "--token-auth-file=tokens.csv",
            "--authorization-mode=RBAC",
            "--allow-privileged",
            "--feature-gates=CrossNamespaceVolumeDataSource=true",
            "--enable-admission-plugins=OwnerReferencesPermissionEnforcement",
            "--audit-policy-file=audit-policy.json",
            "--audit-log-path=audit.log",
            // In megabytes. A rotation would lose entries that a test is about to count.
            "--audit-log-maxsize=100000",
        ]);
        // An API server refuses to start with a gate that it does not know.
        if tools::KUBE_APISERVER.version()? >= tools::HOSTNAME_OVERRIDE {
            command.arg("--feature-gates=HostnameOverride=true");
        }
        match self.options.node_address {
            Some(address) => command.args([
                "--bind-address=0.0.0.0",
                "--kubelet-preferred-address-types=InternalIP",
                &format!("--advertise-address={address}"),
            ]),
            None => command.args([
                "--bind-address=127.0.0.1",
                "--advertise-address=127.0.0.1",
                "--endpoint-reconciler-type=none",
            ]),
        };
        let log = self.dir().join("kube-apiserver.log");
        let mut apiserver = Process::spawn(&mut command, &log)?;
        let api = self.api(ADMIN);
        apiserver.wait_until("the API server to be ready", START_TIMEOUT, || {
            api.request("GET", "/readyz", "", None)?.into_result()?;
            api.get("v1", "Namespace", "", "default")
        })?;
        *slot = Some(apiserver);
        Ok(())
    }

    /// Starts kube-controller-manager, in place of any that runs. Its garbage collector knows the CRDs installed so far,
    /// and is at work when this returns. Its controllers may make as many requests as the API server can take.
    pub fn start_controller_manager(&self, controllers: Controllers) -> Result<()> {
        self.start_controller_manager_with(controllers, &["--kube-api-qps=1000", "--kube-api-burst=2000"])
    }

    /// Does the same with Kubernetes' default limit of 20 requests a second.
    pub fn start_controller_manager_at_default_rate(&self, controllers: Controllers) -> Result<()> {
        self.start_controller_manager_with(controllers, &[])
    }

    fn start_controller_manager_with(&self, controllers: Controllers, flags: &[&str]) -> Result<()> {
        let mut slot = lock(&self.controller_manager);
        *slot = None;
        let mut command = tools::KUBE_CONTROLLER_MANAGER.command()?;
        command.current_dir(self.dir()).arg("--kubeconfig").arg(self.kubeconfig(KUBERNETES)).args([
            &format!("--controllers={}", controllers.0.join(",")),
            "--leader-elect=false",
            "--secure-port=0",
            "--root-ca-file=ca.crt",
            "--service-account-private-key-file=service-accounts.key",
            // The default is a system folder, which it would create.
            "--flex-volume-plugin-dir=volume-plugins",
        ]);
        let mut manager = Process::spawn(command.args(flags), &self.dir().join("kube-controller-manager.log"))?;
        let named = |name| controllers.0.contains(&name);
        if (named("*") || named("garbage-collector-controller")) && !named("-garbage-collector-controller") {
            self.await_garbage_collector(&mut manager)?;
        }
        *slot = Some(manager);
        Ok(())
    }

    /// The collector has no readiness signal, so it is given an orphan to collect.
    fn await_garbage_collector(&self, manager: &mut Process) -> Result<()> {
        let api = self.api(KUBERNETES);
        let owner = json!({"apiVersion": "v1", "kind": "ConfigMap", "name": "absent", "uid": "absent"});
        api.apply(&json!({
            "apiVersion": "v1",
            "kind": "ConfigMap",
            "metadata": {"namespace": "default", "name": "orphan", "ownerReferences": [owner]},
        }))?;
        manager.wait_until("the garbage collector to start", START_TIMEOUT, || {
            api.get("v1", "ConfigMap", "default", "orphan").map(|orphan| orphan.is_none())
        })
    }
}

fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    run(Command::new("cp").arg("-R").arg(from).arg(to)).map(drop)
}

fn start_etcd(dir: &Path) -> Result<(Process, String)> {
    let url = format!("http://127.0.0.1:{}", free_port()?);
    let peer_url = format!("http://127.0.0.1:{}", free_port()?);
    let mut command = tools::ETCD.command()?;
    command.current_dir(dir).args([
        "--data-dir=etcd",
        "--unsafe-no-fsync",
        "--logger=zap",
        // The default of 2 GiB is too little for the benchmark at ten times its size.
        "--quota-backend-bytes=8589934592",
        &format!("--listen-client-urls={url}"),
        &format!("--advertise-client-urls={url}"),
        &format!("--listen-peer-urls={peer_url}"),
        &format!("--initial-advertise-peer-urls={peer_url}"),
        &format!("--initial-cluster=default={peer_url}"),
    ]);
    if cfg!(target_arch = "aarch64") {
        // etcd 3.4 refuses to start on Arm without it.
        command.env("ETCD_UNSUPPORTED_ARCH", "arm64");
    }
    let mut etcd = Process::spawn(&mut command, &dir.join("etcd.log"))?;
    etcd.wait_until("etcd to be healthy", START_TIMEOUT, || http::get(&format!("{url}/health")).map(drop))?;
    Ok((etcd, url))
}

/// Discovery lists a CRD only once it is established, and is what clients go by.
fn is_served(api: &Api, name: &str) -> Result<()> {
    let crd = api.get("apiextensions.k8s.io/v1", "CustomResourceDefinition", "", name)?.unwrap_or_default();
    let spec = &crd["spec"];
    ensure!(spec.is_object(), "it does not exist");
    let [group, kind] = [&spec["group"], &spec["names"]["kind"]].map(|value| value.as_str().unwrap_or_default());
    for version in spec["versions"].as_array().into_iter().flatten().filter(|version| version["served"] == true) {
        api.path(&format!("{group}/{}", version["name"].as_str().unwrap_or_default()), kind, "", "")?;
    }
    Ok(())
}

fn lock<T>(slot: &Mutex<T>) -> MutexGuard<'_, T> {
    slot.lock().unwrap_or_else(PoisonError::into_inner)
}
