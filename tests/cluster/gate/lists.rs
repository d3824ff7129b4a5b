//! Which workspaces the home page lists.

use super::*;
use crate::harness::Namespace;

/// Returns namespaces that each have the stopped Notebook `work`, and bind the user's name or a group to a ClusterRole.
fn namespaces(count: usize, role: &str, (kind, name): (&str, &str)) -> Vec<Transient<'static>> {
    let create = |_| {
        let ns = Transient(Site::shared().world.namespace());
        bind(&ns, role, (kind, name));
        ns.create("Notebook", "work", merged(notebook(json!({})), annotated(STOPPED, "now")));
        ns
    };
    (0..count).map(create).collect()
}

fn bind(ns: &Namespace, role: &str, (kind, name): (&str, &str)) {
    let role = json!({"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": role});
    ns.create("RoleBinding", "class", json!({"roleRef": role, "subjects": [{"kind": kind, "name": name}]}));
}

fn rows(page: &Reply) -> usize {
    page.body.matches("<li ").count()
}

#[test]
fn a_teacher_reaches_every_student_by_pages_search_and_filter_and_her_own_is_first() {
    let team = Team::new();
    let students = namespaces(40, "edit", ("User", &team.user));
    for number in 0..15 {
        students[0].create("Notebook", &format!("more-{number}"), notebook(json!({})));
    }
    team.ns.patch("Notebook", "lab", annotated("notebooks.kubeflow.org/creator", &*team.user));
    let mut teacher = team.member();
    let first = teacher.await_text(&format!("{HOME}/"), "Search lab Running");
    let first = teacher.await_text(&first.url, "1 to 50 of 56");
    let second = teacher.open(&format!("{HOME}{}", first.link("Next")));
    assert_eq!((rows(&first), rows(&second)), (50, 6));
    for student in &students {
        assert_has(&(first.text() + &second.text()), &format!("Notebook in {} ", student.name));
    }

    let found = teacher.open(&format!("{HOME}/?q=+MORE-14+{}", students[0].name));
    assert_eq!((rows(&found), found.labelled_link("Open more-14").is_some()), (1, true));
    assert_eq!(rows(&teacher.open(&format!("{HOME}/?state=stopped"))), 40);
    assert_eq!(rows(&teacher.open(&format!("{HOME}/?state=running&page=7"))), 1);
    let nothing = teacher.open(&format!("{HOME}/?q=%22%3E%3Cb%3E"));
    assert!(nothing.text().contains("Nothing matches.") && !nothing.body.contains("<b>"));
}

#[test]
fn bindings_that_open_nothing_do_not_hide_a_users_own_workspace() {
    let team = Team::new();
    let group = format!("everybody-{}", team.ns.name);
    let _others =
        [namespaces(40, "view", ("User", &team.user)), namespaces(16, "system:basic-user", ("Group", &group))];
    let mut ada = Visitor::new(team.site, &team.user);
    ada.claims["groups"] = json!([group]);
    assert_eq!(rows(&ada.await_text(&format!("{HOME}/"), "lab Running")), 1);
}

#[test]
fn a_workspaces_page_is_returned_to_after_a_login_and_tells_a_stranger_nothing() {
    let team = Team::new();
    let page = Visitor::new(team.site, &team.user).await_text(&team.page(), "lab Running");
    assert_eq!(page.url, team.page());
    assert_has(&page.text(), "Image lab:1");

    let mut stranger = Visitor::new(team.site, "bo@example.org");
    for url in [team.page(), format!("{}/stop", team.page()), format!("{}-absent", team.page())] {
        assert_eq!(stranger.open(&url).verdict(), (403, "not-allowed"), "{url}");
    }
    let question = team.member().open(&format!("{}/stop?back=@elsewhere.test", team.page()));
    assert_eq!(question.link("Cancel"), team.page());
}
