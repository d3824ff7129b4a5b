//! Downloads a pinned micromamba from conda-forge to the path given as the only argument. `xtask::tools` builds and runs
//! this on a machine that has none.

use std::env;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use rattler_conda_types::{Channel, ChannelConfig, Subdir};
use ureq::tls::Certificate;
use xtask::{digest, http};

const ARCHIVE: &str = "micromamba-2.9.0-0.tar.bz2";

fn main() -> Result<()> {
    let destination = PathBuf::from(env::args_os().nth(1).context("usage: fetch-micromamba DESTINATION")?);
    let (platform, pinned) = match (env::consts::OS, env::consts::ARCH) {
        ("linux", "x86_64") => (Subdir::Linux64, "8761c382127e6363bd9e0a2451aa3ef90d071a79133f736e2f759a3bf13040dd"),
        ("linux", "aarch64") => {
            (Subdir::LinuxAarch64, "e705ffeed90ce0659eb546e4b1e1028c9eaf0bc9cc854867b19ac5ce0ba5852f")
        }
        (os, arch) => bail!("no micromamba is pinned for {os} on {arch}"),
    };
    let channel = Channel::from_name("conda-forge", &ChannelConfig::default_with_root_dir(PathBuf::new()));
    let url = channel.platform_url(platform).join(ARCHIVE)?;
    eprintln!("Downloading {url}");
    let archive = download(url.as_str()).with_context(|| format!("downloading {url}"))?;
    let actual = digest::sha256(archive.as_slice())?;
    ensure!(actual == pinned, "{ARCHIVE} has the SHA-256 {actual}, not the pinned {pinned}");
    extract(&archive, &destination).with_context(|| format!("extracting {}", destination.display()))
}

fn download(url: &str) -> Result<Vec<u8>> {
    let system = rustls_native_certs::load_native_certs();
    ensure!(!system.certs.is_empty(), "found no trusted certificates; set SSL_CERT_FILE ({:?})", system.errors);
    let roots: Vec<_> = system.certs.iter().map(|der| Certificate::from_der(der).to_owned()).collect();
    let config = ureq::Agent::config_builder()
        .tls_config(http::trusting(&roots))
        .timeout_global(Some(Duration::from_secs(600)))
        .build();
    let mut bytes = Vec::new();
    config.new_agent().get(url).call()?.into_body().into_reader().read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn extract(archive: &[u8], destination: &Path) -> Result<()> {
    for entry in tar::Archive::new(bzip2::read::MultiBzDecoder::new(archive)).entries()? {
        let mut entry = entry?;
        if entry.path()? == Path::new("bin/micromamba") {
            // Renamed into place, so that an interrupted run leaves nothing that passes for the program.
            let partial = destination.with_extension("partial");
            entry.unpack(&partial)?;
            return Ok(std::fs::rename(partial, destination)?);
        }
    }
    bail!("{ARCHIVE} holds no bin/micromamba")
}
