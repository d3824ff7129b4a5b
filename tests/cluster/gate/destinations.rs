//! No request reaches another workspace's pod.

use super::*;

/// Returns the address of the pod that a request reached, or nothing if it reached none.
fn reached(reply: Reply) -> Option<Ipv4Addr> {
    (reply.status == 200)
        .then(|| reply.at_the_pod()["server"].as_str().unwrap().parse::<std::net::SocketAddrV4>().unwrap())
        .map(|it| *it.ip())
}

#[test]
fn not_by_a_path_or_a_header() {
    let (team, other) = (Team::new(), Team::new());
    team.ns.create("Notebook", "second", notebook(json!({})));
    team.make_ready("Notebook", "second", ("StatefulSet", "second"));
    other.member();
    let mut ada = team.member();
    let (own, theirs) = (&team.ns.name, &other.ns.name);
    for path in [
        format!("/notebook/{own}/lab/../second/"),
        format!("/notebook/{own}/lab/%2e%2E/second/"),
        format!("/notebook/{own}/lab/..%2f..%2f{theirs}/lab/"),
    ] {
        assert_eq!(reached(ada.fetch(&format!("{}{path}", team.origin()))), Some(team.address), "{path}");
    }
    for path in
        [format!("/notebook/{theirs}/lab/"), format!("/notebook/{own}/l%61b/"), format!("//notebook/{own}/lab/")]
    {
        assert_eq!(ada.fetch(&format!("{}{path}", team.origin())).verdict(), (404, "not-found"), "{path}");
    }

    let their_host = format!("{theirs}.{DOMAIN}");
    let their_path = format!("/notebook/{theirs}/lab/");
    let claims =
        [("x-forwarded-host", &*their_host), ("x-forwarded-uri", &their_path), ("x-original-url", &their_path)];
    assert_eq!(reached(ada.request("GET", &team.lab(""), &claims)), Some(team.address));
    let two_hosts = pod::read_head(&mut ada.connect("GET", &team.lab(""), &format!("Host: {their_host}\r\n"))).unwrap();
    assert_has(&two_hosts, " 400 ");
    let absolute = format!("GET http://{their_host}{their_path} HTTP/1.1\r\nHost: {own}.{DOMAIN}\r\n\r\n");
    assert_has(&pod::read_head(&mut pod::send(&ada.gate["http://".len()..], &absolute).unwrap()).unwrap(), " 400 ");
    for host in ["example.org".to_owned(), format!("x.{own}.{DOMAIN}")] {
        assert_eq!(ada.fetch(&format!("https://{host}/notebook/{own}/lab/")).verdict(), (400, "malformed"));
    }
}

#[test]
fn not_by_an_edited_service_or_a_look_alike_in_another_namespace() {
    let (team, other) = (Team::new(), Team::new());
    let mut ada = team.member();
    // The other team's pod has the very same name and labels.
    other.member();
    let elsewhere = json!({"type": "ExternalName", "externalName": format!("lab.{}.svc.cluster.local", other.ns.name)});
    team.ns.patch("Service", "lab", json!({"spec": elsewhere}));
    assert_eq!(reached(ada.fetch(&team.lab(""))), Some(team.address));

    assert!(team.ns.kubectl(&["delete", "pod", "lab-0", "--force"], "").succeeded);
    eventually("the gate to miss the pod", || {
        let pod = reached(ada.fetch(&team.lab("")));
        assert_ne!(pod, Some(other.address));
        pod.is_none()
    });
}

/// The stand-in at the address stays up, and so does the gate's connection to it, as if the next pod had taken both over.
#[test]
fn not_by_a_kept_connection_to_a_pod_that_is_leaving() {
    let team = Team::new();
    let mut ada = team.member();
    team.ns.delete("Pod", "lab-0");
    assert!(team.ns.exists("Pod", "lab-0")["metadata"]["deletionTimestamp"].is_string());
    ada.await_status(&team.lab(""), 424);

    team.ns.kubectl(&["delete", "pod", "lab-0", "--force"], "");
    let next = new_server();
    pod_of(&team.ns, "StatefulSet", "lab", Some("node"), running_at(next));
    assert_eq!(reached(ada.await_status(&team.lab(""), 200)), Some(next));
}

/// The first pod's status goes on naming the address, as it does when its node is lost.
pub fn not_by_an_address_that_has_gone_to_another_pod_while_the_operator_is_down(site: &'static Site) {
    let (team, other) = (Team::at(site), Team::at(site));
    let (mut ada, mut bo) = (team.member(), other.member());
    site.world.berth().stop().unwrap();
    let later = jiff::Timestamp::now() + std::time::Duration::from_secs(1);
    let networked =
        json!({"type": "PodReadyToStartContainers", "status": "True", "lastTransitionTime": later.to_string()});
    other.ns.patch(
        "Pod",
        "lab-0/status",
        json!({"status": merged(running_at(team.address), json!({"conditions": [networked]}))}),
    );
    eventually("the other pod to be reached at the address", || {
        reached(bo.fetch(&other.lab(""))) == Some(team.address)
    });
    assert_eq!(ada.fetch(&team.lab("")).verdict(), (424, "not-ready"));

    let fresh = site.replica(&[]);
    ada.gate = fresh.url.clone();
    assert_eq!(ada.fetch(&team.lab("")).verdict(), (424, "not-ready"));
    site.world.berth().restart().unwrap();
}
