//! From a real JupyterHub to a Hub, by the commands of the guide.

use anyhow::{Result, ensure};
use serde_json::json;

use super::Lesson;
use super::class::{Class, Person};
use crate::e2e::gate::site::Site;
use crate::e2e::guide;
use crate::jupyterhub::{JupyterHub, Settings, TOKEN};
use crate::testbed::ADMIN;
use crate::{image, node};

const GUIDE: &str = "docs/from-jupyterhub.md";
/// The names with which they log in to berth. JupyterHub has them in lower case.
const USERS: [&str; 2] = ["Ada.L", "9_o--x"];
pub const WITH_CLAIMS: &str = "old-claims";
pub const WITH_FOLDERS: &str = "old-folders";

pub fn create_namespace(site: &Site, name: &str) -> Result<()> {
    site.stage.api.apply(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})).map(drop)
}

pub fn start_jupyterhub(site: &Site, namespace: &str, shared_claim: Option<&str>) -> Result<JupyterHub> {
    JupyterHub::start(&Settings {
        kubeconfig: &site.stage.node.cluster().kubeconfig(ADMIN),
        address: &node::ADDRESS.to_string(),
        namespace,
        image: image::STOCK_JUPYTER,
        port: 8888,
        shared_claim,
    })
}

/// Has each user save a file in JupyterHub.
fn use_jupyterhub(old: &JupyterHub) -> Result<()> {
    for user in USERS.map(str::to_lowercase) {
        old.spawn(&user)?;
        let file = json!({"type": "file", "format": "text", "content": format!("of {user}")}).to_string();
        let saved = old.call("PUT", &format!("/user/{user}/api/contents/old.txt"), &file)?;
        ensure!(saved.status() == 201, "JupyterHub's server answers {saved:?}");
        old.stop(&user)?;
    }
    Ok(())
}

/// Has each user find that file in berth, and one of them take a new file back to JupyterHub.
fn use_berth(class: &Class, old: &JupyterHub) -> Result<()> {
    for name in USERS {
        let person = Person::new(name)?;
        class.start_jupyterlab(&person)?;
        let text = person.read("old.txt")?;
        ensure!(text == format!("of {}", name.to_lowercase()), "{name} finds {text}");
        person.write("new.txt", "from berth")?;
        class.stop(&person)?;
    }
    let user = USERS[0].to_lowercase();
    old.spawn(&user)?;
    let text = old.call("GET", &format!("/user/{user}/api/contents/new.txt"), "")?.into_body();
    ensure!(text.contains("from berth"), "back in JupyterHub the file is {text}");
    old.stop(&user)
}

pub fn claims(Lesson { class: Class { site, .. }, .. }: &Lesson) -> Result<()> {
    create_namespace(site, WITH_CLAIMS)?;
    let old = start_jupyterhub(site, WITH_CLAIMS, None)?;
    use_jupyterhub(&old)?;

    let class = Class::create(site, WITH_CLAIMS, &USERS, json!({}))?;
    guide::run(site.stage, GUIDE, "If each user has a claim", &[("NAMESPACE", WITH_CLAIMS)])?;
    use_berth(&class, &old)?;
    let claims = site.stage.api.list("v1", "PersistentVolumeClaim", WITH_CLAIMS)?;
    ensure!(claims.len() == USERS.len(), "there are {} claims", claims.len());
    Ok(())
}

pub fn folders(Lesson { class: Class { site, .. }, bo, .. }: &Lesson) -> Result<()> {
    create_namespace(site, WITH_FOLDERS)?;
    let spec = json!({"accessModes": ["ReadWriteMany"], "resources": {"requests": {"storage": "1Gi"}}});
    let metadata = json!({"name": "homes", "namespace": WITH_FOLDERS});
    site.stage
        .api
        .create(&json!({"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": metadata, "spec": spec}))?;
    let old = start_jupyterhub(site, WITH_FOLDERS, Some("homes"))?;
    use_jupyterhub(&old)?;

    let class = Class::create(site, WITH_FOLDERS, &[USERS[0], USERS[1], bo.name], json!({"home": {"claim": "homes"}}))?;
    let variables = [("NAMESPACE", WITH_FOLDERS), ("CLAIM", "homes"), ("JUPYTERHUB", &old.url), ("TOKEN", TOKEN)];
    guide::run(site.stage, GUIDE, "If the homes are folders on one claim", &variables)?;
    use_berth(&class, &old)?;

    class.start_jupyterlab(bo)?;
    ensure!(
        bo.write("mine.txt", "Bo's own")? == 201 && !bo.read("old.txt")?.contains("of "),
        "the folder is not Bo's own"
    );
    ensure!(class.shell(bo, "stat -c %u .")?.trim() == "1000", "the folder belongs to another user");
    class.stop(bo)?;
    class.start_jupyterlab(bo)?;
    ensure!(bo.read("mine.txt")? == "Bo's own", "the file is gone");
    Ok(())
}

pub fn nbgitpuller(Lesson { class, ada, cy, .. }: &Lesson) -> Result<()> {
    let cell = json!({"cell_type": "markdown", "metadata": {}, "source": "The first assignment"});
    let notebook = json!({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4});
    class.start_jupyterlab(cy)?;
    let git = "git -c user.name=Cy -c user.email=cy@example.org";
    class.shell(cy, &format!("git init -q -b main shared/course && cd shared/course && echo '{notebook}' > one.ipynb && git add . && {git} commit -qm One"))?;

    let query =
        "repo=file%3A%2F%2F%2Fhome%2Fjovyan%2Fshared%2Fcourse&branch=main&urlpath=lab%2Ftree%2Fcourse%2Fone.ipynb";
    ada.open(&format!("{}/hub/user-redirect/git-pull?{query}", class.site.home()))?;
    ada.click("[name=start] button")?;
    ada.await_text("#jp-main-dock-panel", "The first assignment")
}
