//! The gate under its own service account, beside berth. The pods' servers and the OpenID provider are stand-ins, which can
//! misbehave on request; the real node has real ones.

mod answers;
mod browser;
mod buttons;
mod causes;
mod chart;
mod connections;
mod destinations;
mod forwarding;
mod fuzz;
mod hubs;
mod lists;
mod login;
mod logout;
mod notice;
mod operator;
mod outages;
mod providers;
pub mod replica;
mod site;
mod stale;
mod strangers;
pub mod visitor;

use std::net::{Ipv4Addr, SocketAddr};

use serde_json::{Value, json};
use xtask::stand_in::pod;
use xtask::testbed::ADMIN;

use self::replica::Replica;
use self::site::{DOMAIN, HOME, Site};
use self::visitor::{Reply, Visitor};
use crate::faults::proxy::Proxy;
use crate::harness::kubeflow::{annotated, assert_has, merged, mounting, notebook, pod_of, running, tensorboard};
use crate::harness::{Transient, condition, eventually};

const STOPPED: &str = "kubeflow-resource-stopped";
const SESSION: &str = "__Host-berth-session";

/// A namespace with the running Notebook `lab`, and a user who has the edit role there.
struct Team {
    site: &'static Site,
    ns: Transient<'static>,
    user: String,
    /// The address of the Notebook's pod.
    address: Ipv4Addr,
}

/// Starts a stand-in for a pod's server, on the port of each kind.
fn new_server() -> Ipv4Addr {
    let address = pod::free_address().unwrap();
    // It serves until the tests end.
    std::mem::forget(pod::serve([8888, 8081, 6006, 6080].map(|port| SocketAddr::from((address, port)))).unwrap());
    address
}

fn running_at(address: Ipv4Addr) -> Value {
    merged(running(), json!({"podIP": address, "podIPs": [{"ip": address}]}))
}

impl Team {
    fn new() -> Self {
        Self::at(Site::shared())
    }

    fn at(site: &'static Site) -> Self {
        let ns = Transient(site.world.namespace());
        let team = Self { site, user: format!("ada@{}.example.org", ns.name), ns, address: new_server() };
        team.bind("edit", "User", &team.user);
        team.ns.create("Notebook", "lab", notebook(json!({})));
        team.make_ready("Notebook", "lab", ("StatefulSet", "lab"));
        team
    }

    fn make_ready(&self, kind: &str, name: &str, (workload_kind, workload): (&str, &str)) {
        let address = if workload == "lab" { self.address } else { new_server() };
        pod_of(&self.ns, workload_kind, workload, Some("node"), running_at(address));
        self.ns.mark_ready(workload_kind, workload);
        self.ns.wait(kind, name, |object| condition(object, "Ready")["status"] == "True");
    }

    fn is_stopped(&self) -> bool {
        self.ns.exists("Notebook", "lab")["metadata"]["annotations"][STOPPED].is_string()
    }

    fn stop(&self) {
        self.stop_with(annotated(STOPPED, "now"));
    }

    fn stop_with(&self, patch: Value) {
        self.ns.patch("Notebook", "lab", patch);
        self.ns.wait("StatefulSet", "lab", |set| set["spec"]["replicas"] == 0);
        self.remove_pod();
        self.ns.mark_ready("StatefulSet", "lab");
        self.ns.wait("Notebook", "lab", |notebook| notebook["status"]["readyReplicas"] == 0);
    }

    fn remove_pod(&self) {
        self.ns.kubectl(&["delete", "pod", "lab-0", "--force", "--ignore-not-found"], "");
    }

    /// Stands in for the kubelet of the Notebook's pod.
    fn report_pod(&self, status: Value) {
        self.ns.patch("Pod", "lab-0/status", json!({"status": status}));
    }

    /// Returns the URL of the Notebook's page on the login host.
    fn page(&self) -> String {
        format!("{HOME}/workspaces/{}/notebook/lab", self.ns.name)
    }

    fn add_viewers(&self) {
        let pod = merged(mounting("data"), json!({"containers": [{"name": "a", "image": "a"}]}));
        let networking = json!({"targetPort": 8081, "basePrefix": "/pvcviewers"});
        self.ns.create(
            "PVCViewer",
            "files",
            json!({"spec": {"pvc": "data", "podSpec": pod, "networking": networking}}),
        );
        self.ns.create("Viewer", "runs", tensorboard("/logs"));
        self.make_ready("PVCViewer", "files", ("Deployment", "pvcviewer-files"));
        self.make_ready("Viewer", "runs", ("Deployment", "runs-deployment"));
    }

    /// Binds a ClusterRole, and returns the binding's name.
    fn bind(&self, role: &str, kind: &str, subject: &str) -> String {
        self.bind_role(("ClusterRole", role), kind, subject)
    }

    /// Gives a user a Role of their own with these rules.
    fn grant(&self, user: &str, rules: Value) {
        self.ns.create("Role", user, json!({"rules": rules}));
        self.bind_role(("Role", user), "User", user);
    }

    fn bind_role(&self, (role_kind, role): (&str, &str), kind: &str, subject: &str) -> String {
        let name = format!("{role}-{subject}");
        let namespace = (kind == "ServiceAccount").then_some(&self.ns.name);
        let subjects = json!([{"kind": kind, "name": subject, "namespace": namespace}]);
        let role = json!({"apiGroup": "rbac.authorization.k8s.io", "kind": role_kind, "name": role});
        self.ns.create("RoleBinding", &name, json!({"roleRef": role, "subjects": subjects}));
        name
    }

    /// Starts a replica that has a Secret of its own in the team's namespace, and reaches the API server through a proxy.
    fn own_replica(&self, flags: &[&str]) -> (Replica, Proxy) {
        let cluster = &self.site.world.cluster;
        if self.ns.get("Secret", "berth-gate").is_none() {
            self.ns.create("Secret", "berth-gate", json!({}));
        }
        let proxy = Proxy::start(cluster, 0);
        let kubeconfig = cluster.kubeconfig_via(ADMIN, &proxy.url).unwrap();
        let own = ["--system-namespace", &self.ns.name, "--kubeconfig", kubeconfig.to_str().unwrap()];
        (self.site.replica(&[&own, flags].concat()), proxy)
    }

    /// Returns the team's user, who has logged in and opened the Notebook through this replica.
    fn member_at(&self, replica: &Replica) -> Visitor {
        let mut visitor = Visitor::at(replica, &self.site.provider, &self.user);
        visitor.await_status(&self.lab(""), 200);
        visitor
    }

    fn origin(&self) -> String {
        format!("https://{}.{DOMAIN}", self.ns.name)
    }

    /// Returns the URL of the Notebook, with `rest` after its prefix.
    fn lab(&self, rest: &str) -> String {
        format!("{}/notebook/{}/lab/{rest}", self.origin(), self.ns.name)
    }

    /// Returns the team's user, who has logged in and opened the Notebook.
    fn member(&self) -> Visitor {
        self.member_at(&self.site.gate)
    }
}
