//! Hubs, from a member's first Start. berth creates the pods itself, and the tests stand in for the kubelet.

mod access;
mod commands;
mod identity;
mod pages;
mod pods;

use super::*;

const IMAGE: &str = "jupyter/lab:1";

/// A namespace with the Hub `stats`, whose members and staff are each one group.
struct Class {
    site: &'static Site,
    ns: Transient<'static>,
}

impl Class {
    fn new(more: Value) -> Self {
        let site = Site::shared();
        let class = Self { site, ns: Transient(site.world.namespace()) };
        class.ns.create("Hub", "stats", class.hub(more));
        class.ns.wait("Hub", "stats", |hub| {
            condition(hub, "Ready")["status"] == "True" && condition(hub, "Protected")["status"] == "False"
        });
        class
    }

    fn hub(&self, more: Value) -> Value {
        let spec = json!({
            "title": "Statistics",
            "members": {"groups": [self.group("students")]},
            "staff": {"groups": [self.group("staff")]},
            "images": [{"name": "python", "image": IMAGE}],
        });
        json!({"spec": merged(spec, more)})
    }

    fn group(&self, name: &str) -> String {
        format!("{name}-{}", self.ns.name)
    }

    fn claims(&self, name: &str, sub: &str, groups: &[&str]) -> Value {
        let groups: Vec<_> = groups.iter().map(|group| self.group(group)).collect();
        json!({"email": name, "email_verified": true, "sub": sub, "groups": groups})
    }

    fn person(&self, name: &str, sub: &str, groups: &[&str]) -> Visitor {
        let mut visitor = Visitor::new(self.site, name);
        visitor.claims = self.claims(name, sub, groups);
        visitor
    }

    fn student(&self, name: &str) -> Visitor {
        self.person(name, name, &["students"])
    }

    fn assistant(&self) -> Visitor {
        self.person("cy@example.org", "cy", &["staff"])
    }

    fn link(&self, rest: &str) -> String {
        format!("{HOME}/hub/{}/stats/{rest}", self.ns.name)
    }

    fn start_button(&self, visitor: &mut Visitor) -> visitor::Button {
        let page = visitor.await_page(&self.link(""), |page| page.button("Start Statistics").is_some());
        page.button("Start Statistics").unwrap()
    }

    /// Presses Start, and returns the user's server.
    fn start(&self, visitor: &mut Visitor) -> Server<'_> {
        let button = self.start_button(visitor);
        let url = visitor.press(&button).location().to_owned();
        self.server_at(&url)
    }

    /// Presses Start, and has the pod run.
    fn run(&self, visitor: &mut Visitor) -> Server<'_> {
        let server = self.start(visitor);
        server.boot();
        visitor.await_status(&server.url, 200);
        server
    }

    fn server_at(&self, url: &str) -> Server<'_> {
        let is_there = |server: &Value| server["status"]["url"].as_str().is_some_and(|own| url.starts_with(own));
        let server = eventually("the server's status", || self.ns.list("UserServer").into_iter().find(is_there));
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        Server { class: self, name: text(&server["metadata"]["name"]), url: text(&server["status"]["url"]) }
    }
}

struct Server<'a> {
    class: &'a Class,
    name: String,
    url: String,
}

impl Server<'_> {
    fn object(&self) -> Value {
        self.class.ns.exists("UserServer", &self.name)
    }

    fn home(&self) -> Value {
        self.object()["spec"]["home"].clone()
    }

    fn pod(&self) -> Value {
        self.class.ns.exists("Pod", &self.name)
    }

    fn page(&self) -> String {
        format!("{HOME}/workspaces/{}/userserver/{}", self.class.ns.name, self.name)
    }

    fn patch(&self, spec: Value) {
        self.class.ns.patch("UserServer", &self.name, json!({"spec": spec}));
    }

    fn wait(&self, kind: &str, status: &str) -> Value {
        let server = self.class.ns.wait("UserServer", &self.name, |it| condition(it, kind)["status"] == status);
        condition(&server, kind).clone()
    }

    /// Stands in for the kubelet. The pod gets no node, so that its deletion needs none.
    fn boot(&self) {
        self.pod();
        self.class.ns.patch("Pod", &format!("{}/status", self.name), json!({"status": running_at(new_server())}));
        self.wait("Ready", "True");
    }

    fn stop(&self) {
        self.patch(json!({"running": false}));
        self.class.ns.gone("Pod", &self.name);
        self.class.ns.reason("UserServer", &self.name, "Stopped");
    }
}
