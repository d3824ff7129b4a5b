//! The gate gets over a passing error of the API server, and over a restore of etcd.

use xtask::testbed::Scratch;

use super::*;
use crate::faults::proxy::{Refusal, Weather};

#[test]
fn one_failed_access_review_fails_no_request() {
    let team = Team::new();
    let (first, _proxy) = team.own_replica(&[]);
    let mut ada = team.member_at(&first);
    for status in [429, 503] {
        // A new replica has no review in its cache.
        let (replica, proxy) = team.own_replica(&[]);
        ada.gate = replica.url.clone();
        proxy.refuse(Some(Refusal { path: "/subjectaccessreviews", status, times: 1 }));
        assert_eq!(ada.request("PUT", &team.lab("api/contents/a.ipynb"), &[]).verdict(), (200, ""));
        assert_eq!(proxy.failed(), 1);
    }
}

#[test]
fn after_a_hidden_restore_of_etcd_the_gate_finds_new_workspaces_and_forgets_lost_ones() {
    let mut site = Site::over(Site::istio(), "notebook", &[]);
    let ns = site.world.namespace_named("team");
    let role = json!({"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "edit"});
    ns.create(
        "RoleBinding",
        "ada",
        json!({"roleRef": role, "subjects": [{"kind": "User", "name": "ada@example.org"}]}),
    );
    let scratch = Scratch::new().unwrap();
    let snapshot = scratch.path().join("etcd");
    site.world.cluster.snapshot_etcd(&snapshot).unwrap();

    let proxy = Proxy::start(&site.world.cluster, 0);
    let kubeconfig = site.world.cluster.kubeconfig_via(ADMIN, &proxy.url).unwrap();
    let replica = site.replica(&["--kubeconfig", kubeconfig.to_str().unwrap()]);
    let mut ada = Visitor::at(&replica, &site.provider, "ada@example.org");
    let mut await_verdict = |name: &str, code: &str| {
        ada.await_page(&format!("https://team.{DOMAIN}/notebook/team/{name}/"), |page| page.verdict().1 == code);
    };
    let create = |site: &Site, name| {
        let object = site.world.namespace_named("team").object("Notebook", name, notebook(json!({})));
        eventually("admission", || site.world.api.create(&object).map(drop));
    };
    // After the restore the cluster must not catch up with the versions that the gate has seen.
    let ns = site.world.namespace_named("team");
    for number in 0..400 {
        ns.create("ConfigMap", &format!("filler-{number}"), json!({}));
    }
    create(&site, "lost");
    await_verdict("lost", "not-ready");

    proxy.set(Weather::Frozen);
    site.world.cluster.restore_etcd(&snapshot).unwrap();
    create(&site, "new");
    proxy.set(Weather::Clear);
    await_verdict("new", "not-ready");
    await_verdict("lost", "not-found");

    let failing = || {
        let metrics = xtask::http::get(&format!("{}/metrics", replica.ops_url)).unwrap();
        metrics.contains("berth_watch_failing{resource=\"notebooks\"} 1")
    };
    proxy.set(Weather::NoWatches);
    eventually("the metric to show a failing watch", failing);
}
