//! A lesson in the example's Hub.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::Lesson;
use crate::e2e::gate::work::run_cell;
use crate::e2e::stage::TIMEOUT;
use crate::image;
use crate::testbed::{run, wait_for};

const START: &str = "[name=start] button";

pub fn first_login(Lesson { class, ada, .. }: &Lesson) -> Result<()> {
    ada.go_to(&class.link("lab"))?;
    ada.click("[name=size][value=medium]")?;
    ada.save_pictures("link")?;
    ada.click(START)?;
    ada.click(".jp-LauncherCard[data-category=Notebook]")?;
    run_cell(ada, "import os; os.environ['JUPYTERHUB_USER'].upper()", "ADA@EXAMPLE.ORG")?;
    // At the first save, JupyterLab offers to rename the notebook.
    ada.click(".jp-Dialog .jp-mod-accept")?;
    let limit = class.pod_of(ada)?.unwrap_or_default()["spec"]["containers"][0]["resources"]["limits"]["memory"].take();
    ensure!(limit == "4Gi", "the limit is {limit}");
    ensure!(ada.write("mine.txt", "Ada's own")? == 201, "the file was not saved");
    Ok(())
}

pub fn code_server(Lesson { class, bo, .. }: &Lesson) -> Result<()> {
    bo.go_to(&class.link(""))?;
    bo.click("[name=size][value=medium]")?;
    ensure!(!bo.text("main")?.contains("GPU"), "the form offers the GPU");
    bo.evaluate("document.querySelector('[name=size]:checked').value = 'gpu'", &[])?;
    bo.click(START)?;
    bo.await_text("h1", "That choice is not open to you")?;

    bo.open(&class.link(""))?;
    bo.click("[name=image][value=code]")?;
    bo.click(START)?;
    bo.await_text(".explorer-folders-view", "shared")
}

pub fn isolation(Lesson { class, ada, bo, .. }: &Lesson) -> Result<()> {
    let address = |person| anyhow::Ok(class.pod_of(person)?.unwrap_or_default()["status"]["podIP"].take());
    let ask = |from, url: String| class.shell(from, &format!("wget -S -O - '{url}' 2>&1; true"));
    let [of_ada, of_bo] = [address(ada)?, address(bo)?];
    let answer = ask(bo, format!("http://{}:8888/api/contents/mine.txt", of_ada.as_str().unwrap_or_default()))?;
    ensure!(answer.contains("403") && !answer.contains("own"), "Jupyter answers {answer}");
    let answer = ask(
        ada,
        format!("http://{}:8080/vscode-remote-resource?path=/etc/passwd", of_bo.as_str().unwrap_or_default()),
    )?;
    ensure!(answer.contains("401") && !answer.contains("jovyan"), "code-server answers {answer}");

    let url = class.server_of(ada)?["status"]["url"].take();
    let url = url.as_str().context("it has no URL")?;
    bo.open(url)?;
    bo.await_text("h1", "You do not have access")?;
    bo.open(&class.link(""))?;
    Ok(())
}

pub fn shared_folder(Lesson { class, ada, cy, .. }: &Lesson) -> Result<()> {
    class.start_jupyterlab(cy)?;
    ensure!(cy.write("shared/task.txt", "Read this")? == 201, "staff cannot write");
    ensure!(ada.read("shared/task.txt")? == "Read this", "a student cannot read");
    ensure!(ada.write("shared/task.txt", "Changed")? >= 400, "a student can write");
    Ok(())
}

pub fn staff(Lesson { class, ada, cy, .. }: &Lesson) -> Result<()> {
    // Staff have cookies for every server that they have opened, so a student's page could try to use those.
    let url = serde_json::from_value::<String>(class.server_of(ada)?["status"]["url"].take())?;
    cy.in_another_tab(|| {
        cy.open(&format!("{}/staff/stats101/stats101?q=ada", class.site.home()))?;
        cy.click("[aria-label='Open ada@example.org']")?;
        cy.await_text(".jp-DirListing", "mine.txt")
    })?;
    let read = cy.fetch(&format!("{url}files/mine.txt"), &json!({"credentials": "include"}));
    ensure!(read.is_err(), "another server's page read {read:?}");
    let _ = cy
        .fetch(&format!("{url}api/terminals"), &json!({"method": "POST", "mode": "no-cors", "credentials": "include"}));
    ensure!(ada.fetch("/api/terminals", &json!({}))?.1 == "[]", "another server's page opened a terminal");

    let before = class.pod_of(ada)?.unwrap_or_default()["metadata"]["uid"].take();
    let images = json!([
        {"name": "python", "title": "Python", "image": image::STOCK_JUPYTER},
        {"name": "code", "title": "VS Code", "image": image::STOCK_CODE_SERVER, "server": "code-server"},
    ]);
    class.edit(json!({"images": images}))?;
    class.site.wait(class.name, "UpdatePending", &format!("userserver/{}", class.name_of(ada)?))?;
    ensure!(class.pod_of(ada)?.unwrap_or_default()["metadata"]["uid"] == before, "the edit replaced the pod");
    run_cell(ada, "len(os.environ) > 0", "True")?;

    cy.await_page(&format!("{}/staff/stats101/stats101", class.site.home()), "Outdated")?;
    cy.save_pictures("staff")?;
    cy.click("a[href$='/stats101/restart']")?;
    cy.await_text("h1", "Restart 3 outdated servers?")?;
    cy.click("button.danger")?;
    wait_for("the new image", TIMEOUT, || {
        class.pod_of(ada).map(|pod| pod.unwrap_or_default()["spec"]["containers"][0]["image"] == image::STOCK_JUPYTER)
    })?;
    ada.await_page(&class.site.home(), "cy@example.org restarted it")?;
    ada.await_text("#hubs .state", "Running")?;
    ada.save_pictures("member")
}

pub fn file_survives(Lesson { class, ada, bo, cy }: &Lesson) -> Result<()> {
    [ada, bo, cy].into_iter().try_for_each(|person| class.stop(person))?;
    class.start_jupyterlab(ada)?;
    ensure!(ada.read("mine.txt")? == "Ada's own", "the file is gone");
    Ok(())
}

pub fn safe_start(Lesson { class, ada, .. }: &Lesson) -> Result<()> {
    const FILE: &str = ".jupyter/jupyter_server_config.py";
    class.shell(
        ada,
        &format!("mkdir -p .jupyter && echo 'import os; print(\"my settings\", flush=True); os._exit(1)' > {FILE}"),
    )?;
    class.stop(ada)?;
    class.start(ada, "lab")?;
    ada.await_text("pre", "my settings")?;
    ada.save_pictures("crash")?;
    ada.click("[aria-label^='Safe start']")?;
    ada.click("[name=safe-start] button")?;
    ada.await_text("#jp-MainMenu", "Kernel")?;
    let (status, _) = ada.fetch(&format!("/api/contents/{FILE}"), &json!({"method": "DELETE"}))?;
    ensure!(status == 204, "deleting the file got {status}");
    class.stop(ada)?;
    class.start_jupyterlab(ada)
}

pub fn full_home(Lesson { class, cy, .. }: &Lesson) -> Result<()> {
    let claim = serde_json::from_value::<String>(class.server_of(cy)?["spec"]["home"]["claim"].take())?;
    let volume = class.kubectl(&format!("get pvc {claim} --output=jsonpath={{.spec.volumeName}}"))?;
    let folder = class.kubectl(&format!("get pv {volume} --output=jsonpath={{.spec.hostPath.path}}"))?;
    // The node's volumes have no size, so a small file system takes this one's place. Only the sandbox sees that mount.
    run(Command::new("mount").args(["-t", "tmpfs", "-o", "size=1m,mode=777", "tmpfs", &folder]))?;
    std::fs::write(format!("{folder}/large.bin"), vec![1; 1 << 20])?;
    class.start_jupyterlab(cy)?;
    ensure!(cy.write("more.txt", "more")? >= 400, "the home is not full");
    class.shell(cy, "rm -f large.bin")?;
    ensure!(cy.write("more.txt", "more")? < 300, "the home is still full");
    class.stop(cy)?;
    run(Command::new("umount").args(["--lazy", &folder])).map(drop)
}

pub fn idle_stop(Lesson { class, ada, .. }: &Lesson) -> Result<()> {
    ada.open(&class.site.home())?;
    class.edit(json!({"idleTime": "5s"}))?;
    ada.await_page(&class.site.home(), "It was stopped because it was idle.")?;
    class.edit(json!({"idleTime": null}))?;
    wait_for("the run to be counted", TIMEOUT, || class.server_of(ada).map(|it| it["status"]["run"].is_null()))?;
    let seconds = class.server_of(ada)?["status"]["usage"][0]["seconds"].take();
    ensure!(seconds.as_i64() > Some(10), "it has run for {seconds} s");
    Ok(())
}
