//! The start and the end of a term.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::Lesson;
use super::class::Class;
use super::migration::WITH_FOLDERS;
use crate::e2e::guide;
use crate::e2e::stage::TIMEOUT;
use crate::image;
use crate::testbed::wait_for;

pub fn spare_and_pre_pull(Lesson { class: Class { site, .. }, bo, .. }: &Lesson) -> Result<()> {
    const NAME: &str = "busy";
    let api = &site.stage.api;
    api.apply(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": NAME}}))?;
    let allocatable = site.kubectl(NAME, "get nodes --output=jsonpath={.items[0].status.allocatable.memory}")?;
    let most = format!("{}Ki", allocatable.trim_end_matches("Ki").parse::<u64>()? * 6 / 10);
    let sizes = json!([{"name": "most", "resources": {"requests": {"memory": most}}}]);
    let class = Class::create(site, NAME, &[bo.name], json!({"sizes": sizes, "spare": 1, "prePull": true}))?;
    let running = |role: &str| {
        let is_wanted =
            |pod: &Value| pod["metadata"]["labels"]["berth.dev/role"] == role && pod["status"]["phase"] == "Running";
        anyhow::Ok(api.list("v1", "Pod", NAME)?.into_iter().find(is_wanted))
    };
    wait_for("the placeholder", TIMEOUT, || running("spare"))?;

    class.start(bo, "lab")?;
    let pressed = Instant::now();
    wait_for("the server's node", TIMEOUT, || {
        class.pod_of(bo).map(|pod| pod.is_some_and(|pod| pod["spec"]["nodeName"].is_string()))
    })?;
    let waited = pressed.elapsed();
    ensure!(
        waited < Duration::from_secs(30) && running("spare")?.is_none(),
        "it waited {waited:?}, or the node is not full"
    );
    println!("    the server had the placeholder's place after {:.1} s", waited.as_secs_f64());
    bo.await_text("#jp-MainMenu", "Kernel")?;

    class.edit(json!({"images": [{"name": "python", "image": image::STOCK_CODE_SERVER, "server": "code-server"}]}))?;
    let has_new_image = |pod: &Value| pod["spec"]["containers"][0]["image"] == image::STOCK_CODE_SERVER;
    wait_for("the new image on the node", TIMEOUT, || running("pre-pull").map(|pod| pod.filter(has_new_image)))?;
    class.stop(bo)?;
    class.kubectl(&format!("delete hub {NAME}")).map(drop)
}

pub fn archive_and_remove(Lesson { class: Class { site, name }, .. }: &Lesson) -> Result<()> {
    for (namespace, file) in [(*name, "./mine.txt"), (WITH_FOLDERS, "./old.txt")] {
        let dir = guide::run(
            site.stage,
            "docs/term.md",
            "Archive and remove the homes",
            &[("NAMESPACE", namespace), ("HUB", namespace)],
        )?;
        let mut list = std::process::Command::new("sh");
        let files = crate::testbed::run(
            list.args(["-c", "for archive in archive/*.tar.gz; do tar -tzf $archive; done"]).current_dir(dir.path()),
        )?;
        ensure!(files.lines().any(|line| line == file), "the archives have {files}");
        ensure!(site.stage.api.list("berth.dev/v1alpha1", "UserServer", namespace)?.is_empty(), "a UserServer is left");
    }
    let claims = site.kubectl(name, "get pvc --output=name")?;
    ensure!(claims.trim() == "persistentvolumeclaim/data", "the claims are {claims}");
    let volume = site.kubectl(WITH_FOLDERS, "get pvc homes --output=jsonpath={.spec.volumeName}")?;
    let folder = site.kubectl(WITH_FOLDERS, &format!("get pv {volume} --output=jsonpath={{.spec.hostPath.path}}"))?;
    ensure!(std::fs::read_dir(folder).context("the homes' claim has gone")?.count() == 0, "a folder is left");
    Ok(())
}
