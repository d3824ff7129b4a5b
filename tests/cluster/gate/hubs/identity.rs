//! Whose a server and a home are.

use std::collections::HashSet;

use super::*;
use crate::harness::kubeflow::{assert_refused, claim};

#[test]
fn a_renamed_user_keeps_their_server_and_a_new_user_of_the_old_name_does_not_get_it() {
    let class = Class::new(json!({}));
    let server = class.run(&mut class.person("ada@example.org", "1", &["students"]));
    server.stop();

    let renamed = class.start(&mut class.person("lovelace@example.org", "1", &["students"]));
    assert_eq!((&renamed.name, &renamed.url), (&server.name, &server.url));
    assert_eq!(server.object()["spec"]["owner"]["name"], "lovelace@example.org");

    server.patch(json!({"owner": {"name": "ada@example.org"}}));
    let mut namesake = class.person("ada@example.org", "2", &["students"]);
    let other = class.start(&mut namesake);
    assert!(other.url != server.url && other.home() != server.home());
    assert_eq!(namesake.open(&server.url).verdict(), (403, "not-allowed"));
}

#[test]
fn names_that_fold_into_each_other_get_folders_of_their_own() {
    let class = Class::new(json!({"home": {"claim": "homes"}}));
    let long = "a".repeat(200);
    let names = [
        "a.b@x.org",
        "a-b@x.org",
        "A.B@x.org",
        "a/b@x.org",
        "а.b@x.org",
        "../b@x.org",
        &format!("{long}1@x.org"),
        &format!("{long}2@x.org"),
    ];
    let servers = names.map(|name| class.start(&mut class.student(name)));
    let folders: HashSet<_> = servers.iter().map(|server| server.home()["subPath"].to_string()).collect();
    assert_eq!((folders.len(), servers.iter().map(|it| &it.url).collect::<HashSet<_>>().len()), (8, 8));
    assert_eq!(servers[0].pod()["spec"]["containers"][0]["volumeMounts"][0]["subPath"], servers[0].home()["subPath"]);
}

#[test]
fn two_replicas_and_a_double_click_make_one_server() {
    let class = Class::new(json!({}));
    let replica = class.site.replica(&[]);
    let mut ada = class.student("ada@example.org");
    let button = class.start_button(&mut ada);
    let places: HashSet<_> = std::thread::scope(|scope| {
        let presses = [&class.site.gate, &replica, &class.site.gate, &replica].map(|gate| {
            let mut tab = Visitor { gate: gate.url.clone(), ..ada.clone() };
            let button = &button;
            scope.spawn(move || tab.press(button).location().to_owned())
        });
        presses.into_iter().map(|press| press.join().unwrap()).collect()
    });
    assert_eq!((places.len(), class.ns.list("UserServer").len()), (1, 1));

    let spec = json!({"hub": "stats", "owner": class.ns.list("UserServer")[0]["spec"]["owner"]});
    assert_refused(&class.ns, "UserServer", "second", json!({"spec": spec}), "spec.owner", "in this Hub already");
}

#[test]
fn a_deleted_servers_owner_gets_the_same_home_back_even_after_the_hub_has_changed_to_folders() {
    let class = Class::new(json!({"home": {"size": "5Gi"}}));
    let mut ada = class.student("ada@example.org");
    let server = class.run(&mut ada);
    let home = server.home();
    let claim = class.ns.exists("PersistentVolumeClaim", home["claim"].as_str().unwrap());
    assert!(
        claim["metadata"]["ownerReferences"].is_null() && claim["spec"]["resources"]["requests"]["storage"] == "5Gi"
    );
    server.stop();
    class.ns.delete("UserServer", &server.name);
    class.ns.patch("Hub", "stats", json!({"spec": {"home": {"size": null, "claim": "homes"}}}));
    ada.await_text(&class.link(""), "You get a server of your own here.");
    assert_eq!(class.start(&mut ada).home(), home);
    assert_eq!(class.ns.list("PersistentVolumeClaim")[0]["metadata"]["uid"], claim["metadata"]["uid"]);
}

#[test]
fn an_imported_server_is_bound_at_the_first_login_and_its_home_outlives_it() {
    let class = Class::new(json!({}));
    claim(&class.ns, "claim-ada", &["ReadWriteOnce"]);
    let spec = json!({"hub": "stats", "owner": {"name": "ada@example.org"}, "home": {"claim": "claim-ada"}});
    class.ns.create("UserServer", "imported", json!({"spec": spec}));
    class.assistant().await_text(&format!("{HOME}/staff/{}/stats", class.ns.name), "ada@example.org");
    let mut ada = class.person("ada@example.org", "1", &["students"]);
    ada.follow_until(&format!("{HOME}/?q=1"), "/?q=1").unwrap();
    let id = format!("{}#1", class.site.provider.issuer);
    assert_eq!(class.ns.exists("UserServer", "imported")["spec"]["owner"]["id"], id);
    assert_ne!(class.start(&mut class.person("ada@example.org", "2", &["students"])).name, "imported");

    eventually("the home's record", || class.ns.list("ConfigMap").iter().any(|it| it["data"]["ownerId"] == id));
    class.ns.delete("UserServer", "imported");
    ada.await_text(&class.link(""), "You get a server of your own here.");
    assert_eq!(class.start(&mut ada).home(), json!({"claim": "claim-ada"}));
}

#[test]
fn a_relinked_server_is_its_new_owners_alone() {
    let class = Class::new(json!({}));
    let mut ada = class.student("ada@example.org");
    let server = class.run(&mut ada);
    server.patch(json!({"owner": {"id": format!("{}#new", class.site.provider.issuer)}}));
    class.person("ada@example.org", "new", &["students"]).await_status(&server.url, 200);
    ada.await_status(&server.url, 403);
    assert_ne!(class.start(&mut ada).home(), server.home());
}

#[test]
fn no_home_can_be_changed_taken_or_put_around_another() {
    let class = Class::new(
        json!({"home": {"claim": "homes"}, "shared": [{"claim": "homes", "subPath": "all", "path": "shared"}]}),
    );
    let server = class.start(&mut class.student("ada@example.org"));
    let folder = server.home()["subPath"].as_str().unwrap().to_owned();
    for (sub_path, text) in [
        (folder.clone(), "is the home of"),
        (format!("{folder}/inner"), "is the home of"),
        (String::new(), "is the home of"),
        ("all/bo".to_owned(), "shares with all members"),
    ] {
        let spec = json!({"hub": "stats", "owner": {"name": "bo"}, "home": {"claim": "homes", "subPath": sub_path}});
        assert_refused(&class.ns, "UserServer", "bo", json!({"spec": spec}), "spec.home", text);
    }
    let moved = class.ns.kubectl(
        &["patch", "userserver", &server.name, "--type=merge", "-p", r#"{"spec":{"home":{"subPath":"x"}}}"#],
        "",
    );
    assert_has(&moved.stderr, "cannot be changed");
}

/// A backup tool restores each object without its uid, its status and its owners.
#[test]
fn a_restored_server_has_its_host_its_home_and_its_pod() {
    let class = Class::new(json!({}));
    let mut ada = class.student("ada@example.org");
    let server = class.run(&mut ada);
    let backup = [("Pod", server.pod()), ("UserServer", server.object())];
    class.ns.delete("UserServer", &server.name);
    class.ns.delete("Hub", "stats");
    class.ns.kubectl(&["delete", "pod", &server.name, "--ignore-not-found"], "");

    let restored = backup.map(|(kind, object)| {
        let labels = merged(object["metadata"]["labels"].clone(), json!({"velero.io/restore-name": "one"}));
        let metadata = json!({"labels": labels, "annotations": object["metadata"]["annotations"]});
        class.ns.create(kind, &server.name, json!({"metadata": metadata, "spec": object["spec"]}))
    });
    class.ns.create("Hub", "stats", class.hub(json!({})));
    let pod = class.ns.wait("Pod", &server.name, |pod| {
        pod["metadata"]["ownerReferences"][0]["uid"] == restored[1]["metadata"]["uid"]
    });
    assert_eq!(pod["metadata"]["uid"], restored[0]["metadata"]["uid"]);
    server.boot();
    ada.await_status(&server.url, 200);
    class.ns.wait("Hub", "stats", |hub| condition(hub, "Ready")["status"] == "True");
    assert_eq!(class.ns.list("PersistentVolumeClaim").len(), 1);
}
