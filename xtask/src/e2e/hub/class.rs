//! A Hub on the real node, and its members.

use std::ops::Deref;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::browser::Browser;
use crate::e2e::gate::log_in;
use crate::e2e::gate::site::Site;
use crate::e2e::stage::TIMEOUT;
use crate::node::Node;
use crate::testbed::{run, wait_for};
use crate::{image, workspace};

pub const EXAMPLE: &str = "examples/hub/hub.yaml";
/// The images that the example and the guides name. There is no registry here, so the testbed's own stand in for them.
const ALIASES: [(&str, &str); 3] = [
    (image::STOCK_JUPYTER, "quay.io/jupyter/scipy-notebook:2025-12-31"),
    (image::STOCK_CODE_SERVER, "docker.io/codercom/code-server:4.103.2"),
    (image::FILE_SERVER, "docker.io/library/busybox:1.37"),
];

pub fn prepare() -> Result<()> {
    image::stock_jupyter()?.cached()?;
    image::stock_code_server()?.cached().map(drop)
}

pub fn load_images(node: &Node) -> Result<()> {
    for stock in [image::stock_jupyter()?, image::stock_code_server()?] {
        node.load(&stock.cached()?)?;
    }
    ALIASES.iter().try_for_each(|(name, alias)| node.tag(name, alias))
}

/// A Hub that has its namespace's name.
pub struct Class<'a> {
    pub site: &'a Site<'a>,
    pub name: &'static str,
}

impl<'a> Class<'a> {
    pub fn from_the_example(site: &'a Site<'a>) -> Result<Self> {
        let node = &site.stage.node;
        load_images(node)?;
        run(node.cluster().kubectl().args(["apply", "-f", EXAMPLE]).current_dir(workspace::root()))?;
        let class = Self { site, name: "stats101" };
        site.wait(class.name, "Ready", "hub/stats101")?;
        Ok(class)
    }

    /// Creates a Hub for these users in a namespace that exists, with `more` in its spec.
    pub fn create(site: &'a Site<'a>, name: &'static str, users: &[&str], mut more: Value) -> Result<Self> {
        more["members"] = json!({"users": users.iter().map(|user| format!("{user}@example.org")).collect::<Value>()});
        more["images"] = json!([{"name": "python", "image": image::STOCK_JUPYTER}]);
        let metadata = json!({"name": name, "namespace": name});
        site.stage
            .api
            .create(&json!({"apiVersion": "berth.dev/v1alpha1", "kind": "Hub", "metadata": metadata, "spec": more}))?;
        site.wait(name, "Ready", &format!("hub/{name}"))?;
        Ok(Self { site, name })
    }

    pub fn link(&self, rest: &str) -> String {
        format!("{}/hub/{}/{}/{rest}", self.site.home(), self.name, self.name)
    }

    pub fn kubectl(&self, line: &str) -> Result<String> {
        self.site.kubectl(self.name, line)
    }

    pub fn edit(&self, spec: Value) -> Result<()> {
        self.site
            .stage
            .api
            .merge_patch("berth.dev/v1alpha1", "Hub", self.name, self.name, &json!({"spec": spec}))
            .map(drop)
    }

    pub fn server_of(&self, person: &Person) -> Result<Value> {
        let servers = self.site.stage.api.list("berth.dev/v1alpha1", "UserServer", self.name)?;
        let mut own =
            servers.into_iter().filter(|it| it["spec"]["owner"]["name"] == format!("{}@example.org", person.name));
        own.next().with_context(|| format!("{} has no server", person.name))
    }

    /// Returns the name of the person's UserServer, which is also that of its pod.
    pub fn name_of(&self, person: &Person) -> Result<String> {
        Ok(serde_json::from_value(self.server_of(person)?["metadata"]["name"].take())?)
    }

    pub fn pod_of(&self, person: &Person) -> Result<Option<Value>> {
        self.site.stage.api.get("v1", "Pod", self.name, &self.name_of(person)?)
    }

    /// Runs a shell command where the person's own terminal would.
    pub fn shell(&self, person: &Person, script: &str) -> Result<String> {
        let mut kubectl = self.site.stage.node.cluster().kubectl();
        run(kubectl.args(["exec", "-n", self.name, &self.name_of(person)?, "-c", "server", "--", "sh", "-c", script]))
    }

    /// Follows the Hub's link, and presses Start.
    pub fn start(&self, person: &Person, rest: &str) -> Result<()> {
        person.go_to(&self.link(rest))?;
        person.click("[name=start] button")
    }

    pub fn start_jupyterlab(&self, person: &Person) -> Result<()> {
        self.start(person, "lab")?;
        person.await_text("#jp-MainMenu", "Kernel")
    }

    /// Stops the person's server from its page.
    pub fn stop(&self, person: &Person) -> Result<()> {
        person.open(&format!(
            "{}/workspaces/{}/userserver/{}/stop",
            self.site.home(),
            self.name,
            self.name_of(person)?
        ))?;
        person.click("button.danger")?;
        wait_for("the pod to go", TIMEOUT, || self.pod_of(person).map(|pod| pod.is_none()))
    }
}

/// A user with a browser of their own.
pub struct Person {
    pub name: &'static str,
    browser: Browser,
}

impl Deref for Person {
    type Target = Browser;

    fn deref(&self) -> &Browser {
        &self.browser
    }
}

impl Person {
    pub fn new(name: &'static str) -> Result<Self> {
        Ok(Self { name, browser: Browser::start()? })
    }

    /// Opens a URL, and logs in if the provider asks.
    pub fn go_to(&self, url: &str) -> Result<()> {
        self.open(url)?;
        if self.url()?.contains("/interaction/") {
            log_in(self, self.name)?;
        }
        Ok(())
    }

    /// Returns a text file of the Jupyter whose page is open.
    pub fn read(&self, file: &str) -> Result<String> {
        Ok(self.fetch(&format!("/files/{file}"), &json!({}))?.1)
    }

    pub fn write(&self, file: &str, text: &str) -> Result<u16> {
        let body = json!({"type": "file", "format": "text", "content": text}).to_string();
        Ok(self.fetch(&format!("/api/contents/{file}"), &json!({"method": "PUT", "body": body}))?.0)
    }
}
