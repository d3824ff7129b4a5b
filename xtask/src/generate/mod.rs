//! `cargo xtask generate`: the checked-in files that follow from the code. The binary gives the chart its data and the
//! manual its reference pages, and the chart gives the kustomize install.

mod chart_data;
mod kustomize;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::testbed::{berth_command, run};
use crate::{workspace, yaml};

/// Everything in these is generated, so any other file there is left over.
const FOLDERS: [&str; 4] = ["charts/berth/generated", "deploy", "webhook-config", "certs"];
const HEADER: &str = "# Written by `cargo xtask generate`. Do not edit.\n";

/// Contents by path from the root of the checkout.
#[derive(Default)]
struct Files(BTreeMap<PathBuf, String>);

impl Files {
    fn text(&mut self, path: &str, text: String) {
        self.0.insert(path.into(), text);
    }

    fn yaml(&mut self, path: &str, documents: &[Value]) -> Result<()> {
        self.text(path, format!("{HEADER}{}", yaml::print(documents)?));
        Ok(())
    }

    fn changed(&self) -> impl Iterator<Item = (&PathBuf, &String)> {
        self.0
            .iter()
            .filter(|(path, text)| fs::read_to_string(workspace::root().join(path)).ok().as_ref() != Some(text))
    }

    fn left_over(&self) -> Vec<PathBuf> {
        let present = FOLDERS.iter().flat_map(|folder| files_below(Path::new(folder)));
        present.filter(|path| !self.0.contains_key(path)).collect()
    }

    fn save(&self) -> Result<()> {
        for (path, text) in self.changed() {
            println!("Writing {}", path.display());
            let path = workspace::root().join(path);
            fs::create_dir_all(path.parent().context("a file has a folder")?)?;
            fs::write(&path, text).with_context(|| format!("writing {}", path.display()))?;
        }
        Ok(())
    }
}

/// Brings every generated file up to date with `binary`.
pub fn write(binary: &Path) -> Result<()> {
    let mut files = from_binary(binary)?;
    // Helm reads the chart from disk.
    files.save()?;
    kustomize::add(&mut files)?;
    files.save()?;
    for path in files.left_over() {
        println!("Removing {}", path.display());
        fs::remove_file(workspace::root().join(path))?;
    }
    Ok(())
}

/// The files that [`write`] would change or remove.
pub fn drifted(binary: &Path) -> Result<Vec<PathBuf>> {
    let mut files = from_binary(binary)?;
    kustomize::add(&mut files)?;
    Ok(files.changed().map(|(path, _)| path.clone()).chain(files.left_over()).collect())
}

fn from_binary(binary: &Path) -> Result<Files> {
    let mut files = Files::default();
    let reference = |page| run(berth_command(binary).args(["reference", page]));
    let settings = reference("settings")?;
    chart_data::add(&mut files, binary, &settings)?;
    files.text("docs/settings.md", settings);
    files.text("docs/findings.md", reference("findings")?);
    Ok(files)
}

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(workspace::root().join(folder)).into_iter().flatten().flatten();
    let paths = entries.map(|entry| (folder.join(entry.file_name()), entry.path().is_dir()));
    paths.flat_map(|(path, is_folder)| if is_folder { files_below(&path) } else { vec![path] }).collect()
}
