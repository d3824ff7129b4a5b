//! `cargo xtask dist`: the files of a release.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::testbed::{Scratch, berth_command, run};
use crate::{chart, digest, image, licences, tools, workspace, yaml};

/// The image's repository in the chart's values and in `deploy/`.
pub const DEFAULT_REPOSITORY: &str = "localhost/berth";
/// The kustomizations that are released as plain manifests, by the end of their file's name.
const MANIFESTS: [(&str, &str); 3] =
    [("crds", "deploy/crds"), ("install", "deploy"), ("install-cert-manager", "deploy/cert-manager")];

/// The files that an install needs.
pub struct Release {
    /// The image's name, with its tag.
    pub image_name: String,
    /// The image's archive.
    pub image: PathBuf,
    /// The packaged chart.
    pub chart: PathBuf,
    /// The program by itself.
    pub program: PathBuf,
}

/// Writes a release of `binary` into a folder. The image, the chart and the manifests all name `repository`.
pub fn write(binary: &Path, repository: &str, folder: &Path) -> Result<Release> {
    let version = version_of(binary)?;
    let platform = format!("{}-{}", std::env::consts::OS, std::env::consts::ARCH);
    let release = Release {
        image_name: format!("{repository}:{version}"),
        image: folder.join(format!("berth-{version}-image-{platform}.tar")),
        chart: folder.join(format!("berth-{version}.tgz")),
        program: folder.join(format!("berth-{version}-{platform}")),
    };
    fs::create_dir_all(folder).with_context(|| format!("creating {}", folder.display()))?;
    fs::copy(binary, &release.program)?;
    let licences = licences::text()?;
    let licences_file = folder.join(format!("berth-{version}-licences.txt"));
    fs::write(&licences_file, &licences)?;
    image::berth(&release.image_name, binary)?
        .file("/usr/share/doc/berth/licences.txt", &licences)
        .write(&release.image)?;
    package_chart(repository, folder)?;

    let mut files = vec![release.program.clone(), release.image.clone(), release.chart.clone(), licences_file];
    for (name, source) in MANIFESTS {
        let text = run(tools::KUBECTL.command()?.arg("kustomize").arg(workspace::root().join(source)))?;
        let file = folder.join(format!("berth-{version}-{name}.yaml"));
        fs::write(&file, text.replace(&format!("{DEFAULT_REPOSITORY}:"), &format!("{repository}:")))?;
        files.push(file);
    }
    fs::write(folder.join("SHA256SUMS"), files.iter().map(|file| checksum_line(file)).collect::<Result<String>>()?)?;
    Ok(release)
}

/// The chart names its image by its own `appVersion`, so that must be the program's version.
fn version_of(binary: &Path) -> Result<String> {
    let printed = run(berth_command(binary).arg("--version"))?;
    let version = printed.trim().trim_start_matches("berth ");
    let chart = yaml::documents(&fs::read_to_string(chart::dir().join("Chart.yaml"))?)?;
    let fits = chart.iter().all(|chart| chart["version"] == version && chart["appVersion"] == version);
    ensure!(fits, "the program is {version}, and Chart.yaml has another version");
    Ok(version.to_owned())
}

fn package_chart(repository: &str, folder: &Path) -> Result<()> {
    let scratch = Scratch::new()?;
    let copy = scratch.path().join("berth");
    run(Command::new("cp").arg("-R").arg(chart::dir()).arg(&copy))?;
    fs::copy(workspace::root().join("LICENSE"), copy.join("LICENSE"))?;
    let values = fs::read_to_string(copy.join("values.yaml"))?;
    fs::write(copy.join("values.yaml"), values.replace(DEFAULT_REPOSITORY, repository))?;
    run(tools::HELM.command()?.arg("package").arg(&copy).arg("--destination").arg(folder)).map(drop)
}

/// Returns a line as `sha256sum` writes and checks it.
fn checksum_line(file: &Path) -> Result<String> {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    Ok(format!("{}  {name}\n", digest::sha256(File::open(file)?)?))
}
