//! The guides for a team and for a class, followed from a cluster that has never seen berth to a running cell.

use anyhow::{Result, ensure};

use super::gate::work::run_cell;
use super::guide::Reader;
use super::hub::class::{self, Person};
use super::stage::Stage;
use crate::certificates::Authority;
use crate::dist::DEFAULT_REPOSITORY;
use crate::image;
use crate::node::{DOMAIN, Provider};
use crate::testbed::{SYSTEM_NAMESPACE, run};

const TEAM: &str = "docs/without-kubeflow.md";
const CLASS: &str = "docs/class.md";

pub fn follow_the_guides(stage: &Stage) -> Result<()> {
    let provider = Provider::start(&stage.node, &[format!("https://{DOMAIN}/callback")])?;
    let replacements = [
        ("notebooks.example.org", DOMAIN),
        ("https://login.example.org", &provider.issuer),
        ("port: 8443", "port: 443"),
        (r#""oidc:stats101""#, r#""oidc:team-of-bo""#),
        // This node has no network plugin that enforces them.
        ("  clientSecret:", "  allowUnenforcedNetworkPolicies: true\n  clientSecret:"),
        // Traefik needs these defaults, which the stand-in for the Gateway's CRD does not fill in.
        ("certificateRefs: [{", "mode: Terminate\n        certificateRefs: [{group: '', kind: Secret, "),
    ];
    let reader = Reader::new(stage, &replacements)?;
    prepare(stage, &reader)?;
    set_up_a_team(&reader)?;
    set_up_a_class(&reader)
}

/// Provides what the guides take for granted, and takes away the namespace that they create themselves.
fn prepare(stage: &Stage, reader: &Reader) -> Result<()> {
    let cluster = stage.node.cluster();
    run(cluster.kubectl().args(["delete", "namespace", SYSTEM_NAMESPACE]))?;
    run(cluster.kubectl().args(["create", "namespace", "traefik"]))?;
    let authority = Authority::new("university")?;
    let pair = authority.issue(&[DOMAIN, &format!("*.{DOMAIN}")], 2100)?;
    // The node's own listener for TLS has a certificate for the same names, so it must go.
    run(cluster
        .kubectl()
        .args(["patch", "gateway", "-n", "kubeflow", "kubeflow-gateway", "--type=json"])
        .args(["--patch", r#"[{"op": "remove", "path": "/spec/listeners/1"}]"#]))?;
    reader.dir.write("ca.crt", authority.pem())?;
    reader.dir.write("tls.crt", pair.certificate)?;
    reader.dir.write("tls.key", pair.key)?;
    reader.dir.write("client-secret", Provider::SECRET)?;
    class::load_images(&stage.node)?;
    stage.node.tag(image::JUPYTERLAB, "ghcr.io/kubeflow/kubeflow/notebook-servers/jupyter:v1.11.0")
}

fn set_up_a_team(reader: &Reader) -> Result<()> {
    let variables = [("REPOSITORY", DEFAULT_REPOSITORY), ("CURL_CA_BUNDLE", "ca.crt")];
    let follow = |heading| reader.run(TEAM, heading, &variables);
    for heading in ["2. Set up Traefik", "3. Register the gate with your provider", "4. Install berth", "5. Add a team"]
    {
        follow(heading)?;
    }
    let ada = Person::new("ada")?;
    ada.go_to(&format!("https://{DOMAIN}/"))?;
    ada.click("a[href$='/notebook/physics/lab/']")?;
    ada.click(".jp-LauncherCard[data-category=Notebook]")?;
    run_cell(&ada, "6 * 7", "42")?;

    follow("6. Limit the images")?;
    follow("7. Add and remove a second user")?;
    let answer = follow("8. Let a script in")?;
    ensure!(answer.contains("Untitled.ipynb"), "the script does not get Ada's files: {answer}");
    Ok(())
}

fn set_up_a_class(reader: &Reader) -> Result<()> {
    reader.run(CLASS, "Create the Hub", &[])?;
    let link = reader.compare(CLASS, "Post the link")?;
    let bo = Person::new("bo")?;
    bo.go_to(link.trim())?;
    bo.click("[name=start] button")?;
    bo.click(".jp-LauncherCard[data-category=Notebook]")?;
    run_cell(&bo, "6 * 7", "42")?;
    let listed = reader.run(CLASS, "Help a student", &[])?;
    ensure!(listed.contains("UserServer"), "berth status lists no server: {listed}");
    Ok(())
}
