//! The links, the member's card and the staff's page.

use super::super::browser::Tab;
use super::*;

#[test]
fn one_link_leads_through_the_login_and_start_to_a_long_address_and_starts_nothing_by_itself() {
    let class = Class::new(json!({}));
    let rest = format!("git-pull?repo=https%3A%2F%2Fexample.org%2Fa&x={}", "y".repeat(8000));
    let mut ada = class.student("ada@example.org");
    let page = ada.await_text(&class.link(&rest), "You get a server of your own here.");
    assert!(class.ns.list("UserServer").is_empty() && !page.body.contains("<fieldset"));
    let next = ada.press(&page.button("Start Statistics").unwrap()).location().to_owned();
    let server = class.server_at(&next);
    server.boot();
    assert_eq!(ada.await_status(&next, 200).at_the_pod()["target"], format!("/{rest}"));

    let of_jupyterhub = format!("{HOME}/hub/user-redirect/{rest}");
    assert_eq!(class.student("ada@example.org").open(&of_jupyterhub).at_the_pod()["target"], format!("/{rest}"));
    server.stop();
    assert_eq!(ada.await_status(&of_jupyterhub, 424).url, next);
    assert_eq!(server.object()["spec"]["running"], false);

    class.ns.create("Hub", "other", class.hub(json!({"title": "Algebra"})));
    let question = ada.await_text(&of_jupyterhub, "Where should this open?");
    assert_eq!(format!("{HOME}{}", question.link("Statistics")), class.link(&rest));
}

#[test]
fn staff_find_restart_and_stop_servers_and_each_owner_sees_who_did() {
    let class = Class::new(json!({"shared": [{"claim": "data", "path": "shared"}]}));
    let mut ada = class.student("ada@example.org");
    let mut cy = class.assistant();
    let servers = [class.run(&mut ada), class.run(&mut class.student("<b>bo@example.org"))];
    class.ns.patch("Hub", "stats", json!({"spec": {"images": [{"name": "python", "image": "jupyter/lab:2"}]}}));
    servers.iter().for_each(|server| drop(server.wait("UpdatePending", "True")));
    let own = class.run(&mut cy);
    let is_read_only = |server: &Server| server.pod()["spec"]["containers"][0]["volumeMounts"][1]["readOnly"] == true;
    assert_eq!([is_read_only(&servers[0]), is_read_only(&own)], [true, false]);

    let list = format!("{HOME}{}", cy.open(&format!("{HOME}/")).link("All servers"));
    let page = cy.await_text(&list, "3 of 3 are started.");
    assert_has(&page.text(), "&lt;b&gt;bo@example.org Running Outdated python · default");
    assert_eq!(cy.open(&format!("{list}?q=ADA&sort=used")).body.matches("<li ").count(), 1);

    let question = cy.open(&format!("{list}/restart"));
    cy.press(&question.button("Restart 2 outdated servers").unwrap());
    for server in &servers {
        class.ns.wait("Pod", &server.name, |pod| pod["spec"]["containers"][0]["image"] == "jupyter/lab:2");
    }
    assert!(is_read_only(&servers[0]), "a start by staff does not make the owner staff");
    ada.await_text(&servers[0].page(), "cy@example.org restarted it less than a minute ago.");
    assert_has(&class.site.gate.log(), r#""message":"restart","user":"cy@example.org","owner":"ada@example.org""#);

    let stop = cy.await_text(&format!("{list}/stop"), "Stop 3 servers?").button("Stop 3 servers").unwrap();
    assert_eq!(ada.press(&stop).verdict(), (403, "expired"));
    assert_eq!(cy.press(&stop).location(), list);
    assert!(class.ns.list("UserServer").iter().all(|server| server["spec"]["running"] == false));
}

#[test]
fn a_safe_start_moves_the_settings_off_the_home_for_one_run() {
    let class = Class::new(json!({}));
    let mut ada = class.student("ada@example.org");
    let server = class.run(&mut ada);
    let home_is = |path: &str| {
        class.ns.wait("Pod", &server.name, |pod| {
            pod["spec"]["containers"][0]["env"][0] == json!({"name": "HOME", "value": path})
        })
    };
    home_is("/home/jovyan");
    let page = ada.open(&server.page());
    let safe_start = ada.confirming(&page, "Safe start Statistics");
    ada.press(&safe_start);
    home_is("/run/berth");
    server.boot();
    assert_eq!(condition(&server.object(), "UpdatePending"), &Value::Null);
    ada.await_text(&server.page(), "This is a safe start");

    server.stop();
    class.ns.wait("UserServer", &server.name, |it| it["metadata"]["annotations"]["berth.dev/safe-start"].is_null());
    server.patch(json!({"running": true}));
    home_is("/home/jovyan");
}

#[test]
fn from_the_first_login_to_the_editor_is_one_click_and_the_form_remembers_the_choice() {
    let images = json!([
        {"name": "python", "title": "Python", "image": IMAGE},
        {"name": "code", "title": "VS Code", "image": "code:1", "server": "code-server", "port": 8081},
    ]);
    let sizes = json!([{"name": "small"}, {"name": "large", "resources": {"limits": {"cpu": 2, "memory": "8Gi"}}}]);
    let class = Class::new(json!({"images": images, "sizes": sizes, "contact": "https://help.example.org/"}));
    let cy = Tab::logged_in(class.site, &class.claims("cy@example.org", "cy", &["staff"]));
    cy.await_text("#hubs", "8Gi of memory").unwrap();
    cy.save_pictures("hub").unwrap();
    cy.click("[name=image][value=code]").unwrap();
    cy.click("[aria-label='Start Statistics']").unwrap();
    cy.await_text("h1", "Statistics is starting").unwrap();
    cy.await_text("footer a", "https://help.example.org/").unwrap();

    let server = class.server_at(
        eventually("a status", || class.ns.list("UserServer")[0]["status"]["url"].as_str().map(str::to_owned)).as_str(),
    );
    server.boot();
    cy.await_text("body", "\"cookie\":\"code-server-session=").unwrap();
    class.run(&mut class.student("ada@example.org"));
    server.stop();
    cy.await_page(&cy.home, "Stopped").unwrap();
    cy.text("[name=image][value=code]:checked").unwrap();
    cy.click("#hubs a[href^='/staff/']").unwrap();
    cy.await_text("main", "1 of 2 are started.").unwrap();
    cy.save_pictures("staff").unwrap();
}
