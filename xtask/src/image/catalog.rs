//! berth's own image, and the workloads that the real node runs. None runs as root, and none is tagged `latest`, which
//! the kubelet would try to pull.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use super::Image;
use crate::testbed::run;
use crate::tools;

/// The default name of [`berth`].
pub const BERTH: &str = "localhost/berth:dev";
/// The name of [`pause`].
pub const PAUSE: &str = "localhost/pause:testbed";
/// The name of [`file_server`].
pub const FILE_SERVER: &str = "localhost/file-server:testbed";
/// The name of [`standalone`].
pub const STANDALONE: &str = "localhost/standalone:testbed";
/// The name of [`jupyterlab`].
pub const JUPYTERLAB: &str = "localhost/jupyterlab:testbed";
/// The name of [`code_server`].
pub const CODE_SERVER: &str = "localhost/code-server:testbed";
/// The name of [`stock_jupyter`].
pub const STOCK_JUPYTER: &str = "localhost/stock-jupyter:testbed";
/// The name of [`stock_code_server`].
pub const STOCK_CODE_SERVER: &str = "localhost/stock-code-server:testbed";
/// The name of [`tensorboard`].
pub const TENSORBOARD: &str = "localhost/tensorboard:testbed";

/// `binary`, the libraries it links and this machine's certificate authorities, with no shell. It runs `berth run` as user 65532.
pub fn berth(name: &str, binary: &Path) -> Result<Image> {
    let path = "/usr/local/bin/berth";
    let bundle = "/etc/ssl/certs/ca-certificates.crt";
    let authorities =
        std::fs::read_to_string(bundle).with_context(|| format!("reading {bundle}, of the package ca-certificates"))?;
    Ok(Image::new(name, 65532)
        .file(bundle, &authorities)
        .program(path, binary)?
        .env("PATH", "/usr/local/bin")
        .entrypoint(&[path])
        .command(&["run"]))
}

/// Holds a pod's namespaces open.
pub fn pause() -> Result<Image> {
    Ok(busybox(PAUSE)?.entrypoint(&["/bin/sleep", "2147483647"]))
}

/// A stand-in for File Browser 2.63.23, which only serves files. With other `args` it is a plain busybox.
///
/// It takes its settings as the real image does. That always loads a file with port 80, the root `/srv` and an empty
/// base URL, which `FB_PORT`, `FB_ROOT` and `FB_BASE_URL` override. The working folder and `FB_BASEURL` have no effect.
pub fn file_server() -> Result<Image> {
    let serve = r#"base="/tmp/www/${FB_BASE_URL#/}"; base="${base%/}"
mkdir -p "${base%/*}" && ln -sfn "${FB_ROOT:-/srv}" "$base" || exit
trap exit TERM; httpd -f -p "${FB_PORT:-80}" -h /tmp/www & wait $!"#;
    Ok(busybox(FILE_SERVER)?.writable("/srv").command(&["/bin/sh", "-c", serve]))
}

/// One page, at the port and below the path that a CrownLabs `Standalone` environment is told. Another is at the root,
/// where only a rewritten request gets.
pub fn standalone() -> Result<Image> {
    let serve = r#"root="/tmp/www/$CROWNLABS_BASE_PATH"
mkdir -p "$root" && echo "This is a Standalone environment." > "$root/index.html" || exit
echo "This is the root." > /tmp/www/index.html
trap exit TERM; httpd -f -p "$CROWNLABS_LISTEN_PORT" -h /tmp/www & wait $!"#;
    Ok(busybox(STANDALONE)?.command(&["/bin/sh", "-c", serve]))
}

/// JupyterLab as Kubeflow's images run it: on port 8888, below `NB_PREFIX`, in `/home/jovyan`. It has no login
/// unless `JUPYTER_TOKEN` is set.
pub fn jupyterlab() -> Result<Image> {
    let serve = r#"cd && exec jupyter lab --no-browser --ip=0.0.0.0 --port=8888 --ServerApp.base_url="${NB_PREFIX:-/}" \
--IdentityProvider.token="$JUPYTER_TOKEN" --LabApp.news_url=None --LabApp.extension_manager=readonly \
--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"#;
    Ok(busybox(JUPYTERLAB)?.environment(&tools::JUPYTERLAB.environment()?)?.command(&["/bin/sh", "-c", serve]))
}

/// code-server as Kubeflow's image runs it: on port 8888, in `/home/jovyan`, with no login. It knows no base path, so its
/// route must rewrite the path to `/`.
pub fn code_server() -> Result<Image> {
    Ok(with_code_server(CODE_SERVER, &[])?.command(&[
        "--bind-addr=0.0.0.0:8888",
        "--auth=none",
        "--disable-telemetry",
        "--disable-update-check",
        "--disable-workspace-trust",
        "/home/jovyan",
    ]))
}

/// code-server as `codercom/code-server` runs it. That image's entry point has arguments of its own, and no command.
pub fn stock_code_server() -> Result<Image> {
    Ok(with_code_server(STOCK_CODE_SERVER, &["--bind-addr", "0.0.0.0:8080", "."])?.writable("/home/coder"))
}

fn with_code_server(name: &str, args: &[&str]) -> Result<Image> {
    let prefix = tools::CODE_SERVER.environment()?;
    // The package's own launcher needs bash.
    let entry = prefix.join("share/code-server/out/node/entry.js").display().to_string();
    let image = busybox(name)?.environment(&prefix)?.env("EXTENSIONS_GALLERY", "{}");
    Ok(image.entrypoint(&[&["node", &entry], args].concat()))
}

/// JupyterLab as `quay.io/jupyter`'s images run it: the entry point runs its arguments, and the configuration listens on
/// all addresses and deletes files for good. Unlike those, it asks no site for news.
pub fn stock_jupyter() -> Result<Image> {
    let config = serde_json::json!({
        "ServerApp": {"ip": "0.0.0.0", "open_browser": false},
        "FileContentsManager": {"delete_to_trash": false},
        "LabApp": {"news_url": null, "extension_manager": "readonly", "check_for_updates_class": "jupyterlab.NeverCheckForUpdate"},
    });
    let image = busybox(STOCK_JUPYTER)?.environment(&tools::STOCK_JUPYTER.environment()?)?;
    let image = image.file("/etc/jupyter/jupyter_server_config.json", &config.to_string());
    Ok(image.entrypoint(&["/bin/sh", "-c", r#"exec "$@""#, "start.sh"]).command(&["jupyter", "lab"]))
}

/// Has `tensorboard` on its `PATH` and no entry point, which is what a Viewer expects.
pub fn tensorboard() -> Result<Image> {
    let image = busybox(TENSORBOARD)?.environment(&tools::TENSORBOARD.environment()?)?;
    Ok(image.command(&["tensorboard", "--logdir=/tmp", "--bind_all"]))
}

/// A shell, its usual commands and the user `jovyan`: the base for a workload of a test's own.
pub fn busybox(name: &str) -> Result<Image> {
    let busybox = tools::on_path("busybox").context("busybox is not on PATH; Debian has it in busybox-static")?;
    let image = Image::new(name, 1000)
        .program("/bin/busybox", &busybox)?
        .file("/etc/passwd", "root:x:0:0::/:/bin/sh\njovyan:x:1000:1000::/home/jovyan:/bin/sh\n")
        .file("/etc/group", "root:x:0:\njovyan:x:1000:\n")
        .writable("/home/jovyan")
        .writable("/tmp");
    let applets = run(Command::new(&busybox).arg("--list"))?;
    let applets = applets.lines().filter(|applet| *applet != "busybox");
    Ok(applets.fold(image, |image, applet| image.link(&format!("/bin/{applet}"), "busybox")))
}
