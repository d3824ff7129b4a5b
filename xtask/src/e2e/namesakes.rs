//! `x` in `optics-lab` and `lab-x` in `optics`, whose back ends Traefik 3.7.1 would file under one key.

use anyhow::{Result, ensure};
use serde_json::json;

use super::stage::Stage;
use crate::{http, image};

const NOTEBOOKS: [(&str, &str); 2] = [("optics-lab", "x"), ("optics", "lab-x")];

pub fn stay_apart(stage: &Stage) -> Result<()> {
    let path = |(namespace, name): (&str, &str)| format!("/notebook/{namespace}/{name}/");
    for (namespace, name) in NOTEBOOKS {
        // The server says at both paths whose it is, so a request that goes astray shows.
        let serve = format!(
            "for path in {}; do mkdir -p /tmp/www$path; echo of {namespace}. > /tmp/www${{path}}index.html; done
            trap exit TERM; httpd -f -p 8888 -h /tmp/www & wait $!",
            NOTEBOOKS.map(path).join(" ")
        );
        let server = json!({"name": "server", "image": image::FILE_SERVER, "command": ["sh", "-c", serve]});
        stage.api.apply(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}}))?;
        stage.api.create(&json!({
            "apiVersion": "kubeflow.org/v1",
            "kind": "Notebook",
            "metadata": {"namespace": namespace, "name": name},
            "spec": {"template": {"spec": {"containers": [server]}}},
        }))?;
        stage.expect_page(&path((namespace, name)), &format!("of {namespace}."))?;
    }
    for (namespace, name) in NOTEBOOKS.into_iter().cycle().take(80) {
        let answer = http::get(&format!("{}{}", stage.node.gateway_url(), path((namespace, name))))?;
        ensure!(answer == format!("of {namespace}.\n"), "a request for {namespace} reached the server {answer}");
    }
    NOTEBOOKS.iter().try_for_each(|(namespace, name)| stage.api.delete("kubeflow.org/v1", "Notebook", namespace, name))
}
