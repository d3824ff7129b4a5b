//! What members, staff, strangers and the gate's own account may do.

use xtask::testbed::SYSTEM_NAMESPACE;

use super::super::replica::token;
use super::*;

fn sizes(class: &Class) -> Value {
    json!([{"name": "small"}, {"name": "large"}, {"name": "gpu", "groups": [class.group("lab")]}])
}

#[test]
fn only_its_owner_and_staff_get_into_a_server_and_the_pod_gets_its_secret() {
    let class = Class::new(json!({}));
    let mut ada = class.student("ada@example.org");
    let server = class.run(&mut ada);
    let secret = server.pod()["spec"]["containers"][0]["env"].as_array().unwrap().last().unwrap()["value"].clone();
    let seen = ada.fetch(&format!("{}api/x?y=1", server.url)).at_the_pod();
    assert_eq!(
        (&seen["target"], &seen["headers"]["authorization"]),
        (&json!("/api/x?y=1"), &json!(format!("token {}", secret.as_str().unwrap())))
    );

    for mut other in [class.student("bo@example.org"), class.person("eve@example.org", "eve", &[])] {
        for url in [server.url.clone(), server.page(), format!("{HOME}/staff/{}/stats", class.ns.name)] {
            assert_eq!(other.open(&url).verdict(), (403, "not-allowed"), "{url}");
        }
    }
    assert_eq!(class.person("eve@example.org", "eve", &[]).open(&class.link("")).verdict(), (403, "not-allowed"));

    assert_eq!(class.assistant().open(&server.url).status, 200);
    ada.await_text(&server.page(), "cy@example.org opened it less than a minute ago.");
    assert_has(&class.site.gate.log(), r#""message":"open","user":"cy@example.org","owner":"ada@example.org""#);

    class.ns.patch("Hub", "stats", json!({"spec": {"members": {"groups": ["others"]}}}));
    ada.await_status(&server.url, 403);
}

#[test]
fn the_role_admin_covers_hubs_and_edit_does_not() {
    let class = Class::new(json!({}));
    let server = class.run(&mut class.student("ada@example.org"));
    for (role, status, answer) in [("admin", 200, "yes"), ("edit", 403, "no")] {
        let user = format!("{role}@example.org");
        class.ns.kubectl(&["create", "rolebinding", role, "--clusterrole", role, "--user", &user], "");
        class.person(&user, role, &[]).await_status(&server.url, status);
        for resource in ["hubs", "userservers"] {
            assert_eq!(
                class.ns.kubectl(&["auth", "can-i", "create", resource, "--as", &user], "").stdout.trim(),
                answer
            );
        }
    }
}

#[test]
fn a_forged_form_gets_no_choice_that_the_users_groups_forbid_and_each_start_checks_again() {
    let class = Class::new(json!({}));
    class.ns.patch("Hub", "stats", json!({"spec": {"sizes": sizes(&class)}}));
    let mut ada = class.student("ada@example.org");
    let page = ada.await_text(&class.link(""), "large");
    assert!(!page.body.contains("value=\"gpu\""));
    let button = page.button("Start Statistics").unwrap();
    for forged in ["&size=gpu", "&size=absent", "&image=evil%2Fimage%3A1"] {
        assert_eq!(ada.submit(&button, forged).verdict(), (403, "not-offered"), "{forged}");
    }
    assert!(class.ns.list("UserServer").is_empty());
    assert_eq!(class.student("bo@example.org").press(&button).status, 303, "a stranger is only sent to the login");

    let mut in_the_lab = class.person("ada@example.org", "ada@example.org", &["students", "lab"]);
    let button = class.start_button(&mut in_the_lab);
    let server = class.server_at(in_the_lab.submit(&button, "&size=gpu&staff=true").location());
    assert_eq!(
        (&server.pod()["metadata"]["labels"]["berth.dev/size"], &server.object()["spec"]["staff"]),
        (&json!("gpu"), &json!(false))
    );
    server.stop();
    assert_has(&in_the_lab.await_status(&server.url, 424).body, "value=\"gpu\" checked");
    ada.await_text(&server.url, "The size “gpu” is no longer offered to you.");
    assert_eq!(class.start(&mut ada).object()["spec"]["size"], "small");
}

#[test]
fn a_pod_with_the_same_labels_and_a_namespace_named_as_the_host_get_no_request() {
    let class = Class::new(json!({}));
    let mut ada = class.student("ada@example.org");
    let server = class.start(&mut ada);
    let pod = server.pod();
    class.ns.create("Pod", "twin", json!({"metadata": {"labels": pod["metadata"]["labels"]}, "spec": pod["spec"]}));
    class.ns.patch("Pod", "twin/status", json!({"status": running_at(new_server())}));

    let label = server.url.trim_start_matches("https://").split('.').next().unwrap();
    let squatter = Transient(class.site.world.namespace_named(label));
    squatter.create("Notebook", "lab", notebook(json!({})));
    let replica = class.site.replica(&[]);
    ada.gate = replica.url.clone();
    for url in [server.url.clone(), format!("{}notebook/{label}/lab/", server.url)] {
        assert_has(&ada.open(&url).text(), "Statistics is starting");
    }
}

#[test]
fn the_gates_account_cannot_choose_an_image_a_pod_field_or_another_users_home() {
    let class = Class::new(json!({}));
    let server = class.start(&mut class.student("ada@example.org"));
    let world = &class.site.world;
    let api = world.api.with_token(&token(&world.cluster, SYSTEM_NAMESPACE, "berth-gate", None));
    let create = |more: Value| {
        let body =
            merged(json!({"spec": {"hub": "stats", "owner": {"name": "bo", "id": "x#bo"}, "running": true}}), more);
        api.try_create(&class.ns.object("UserServer", "bo", body)).unwrap()
    };
    let forged_mark = annotated("berth.dev/home-assigned", "true");
    for home in [server.home(), json!({"claim": "database"})] {
        assert!(create(merged(json!({"spec": {"home": home}}), forged_mark.clone())).code >= 400, "{home}");
    }
    assert_has(&create(json!({"spec": {"home": {"claim": "database"}}})).to_string(), "the gate may not choose");
    assert_has(&create(annotated("berth.dev/any-case", "true")).to_string(), "the gate may set only");
    create(json!({"spec": {"image": "evil/image:1", "podSpec": {"hostPID": true}}}));
    let pod = class.ns.exists("Pod", "bo");
    assert!(pod["spec"]["containers"][0]["image"] == IMAGE && pod["spec"]["hostPID"].is_null());

    let patch =
        |path: &str, patch: Value| api.request("PATCH", path, "application/merge-patch+json", Some(&patch)).unwrap();
    for spec in [
        json!({"home": {"claim": "database"}}),
        json!({"hub": "other"}),
        json!({"owner": {"id": "x#eve"}}),
        json!({"owner": null}),
    ] {
        assert_has(
            &patch(&class.ns.path("UserServer", &server.name), json!({"spec": spec})).to_string(),
            "the gate may not",
        );
    }
    assert_eq!(patch(&class.ns.path("Hub", "stats"), json!({"spec": {"title": "x"}})).code, 403);
}
