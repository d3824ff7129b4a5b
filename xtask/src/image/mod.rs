//! Container images without Docker: one layer of this machine's files, in an archive that `docker load` and
//! `ctr images import` take.

mod catalog;
mod layer;
mod libraries;

use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Seek, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::json;
use tempfile::NamedTempFile;

pub use catalog::*;
use layer::{Entry, Layer};

use crate::{digest, tools};

/// The recipe for an image. Nothing is copied until it is written.
#[derive(Clone, Debug)]
pub struct Image {
    name: String,
    layer: Layer,
    user: u32,
    entrypoint: Vec<String>,
    command: Vec<String>,
    env: Vec<String>,
}

impl Image {
    /// An empty image, with a `name` such as `localhost/example:1`, that runs as the user and group `user`.
    pub fn new(name: &str, user: u32) -> Self {
        let (entrypoint, command, env) = Default::default();
        Self { name: name.to_owned(), layer: Layer::default(), user, entrypoint, command, env }
    }

    /// The name by which a pod refers to it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Adds the program `source` at `path`, with the loader and the shared libraries that it needs.
    pub fn program(mut self, path: &str, source: &Path) -> Result<Self> {
        self.layer.add(path, Entry::Copy(source.to_owned()));
        Ok(self.host_files(libraries::needed_by(source)?))
    }

    /// Adds a conda environment at its own path, which its scripts name, with the C library that it expects.
    pub fn environment(mut self, prefix: &Path) -> Result<Self> {
        self.layer.add(prefix, Entry::Tree(prefix.to_owned()));
        Ok(self.host_files(libraries::c_library()?).env("PATH", &format!("{}/bin:/bin", prefix.display())))
    }

    /// Adds a file that holds `text`.
    pub fn file(mut self, path: &str, text: &str) -> Self {
        self.layer.add(path, Entry::Text(text.to_owned()));
        self
    }

    /// Adds a folder in which any user may write.
    pub fn writable(mut self, path: &str) -> Self {
        self.layer.add(path, Entry::Folder { mode: 0o777 });
        self
    }

    /// Adds a symbolic link.
    pub fn link(mut self, path: &str, target: &str) -> Self {
        self.layer.add(path, Entry::Link(target.into()));
        self
    }

    /// Sets an environment variable.
    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.env.push(format!("{name}={value}"));
        self
    }

    /// Sets what a container's `command` replaces.
    pub fn entrypoint(self, words: &[&str]) -> Self {
        Self { entrypoint: words.iter().map(ToString::to_string).collect(), ..self }
    }

    /// Sets what a container's `args` replace.
    pub fn command(self, words: &[&str]) -> Self {
        Self { command: words.iter().map(ToString::to_string).collect(), ..self }
    }

    /// Writes the archive to `path`. The same files give the same bytes.
    pub fn write(&self, path: &Path) -> Result<()> {
        let write = || -> Result<()> {
            let dir = std::path::absolute(path)?.parent().context("it is not a file")?.to_owned();
            let mut layer = tempfile::tempfile_in(&dir)?;
            self.layer.write(BufWriter::new(&layer))?;
            let partial = NamedTempFile::new_in(&dir)?;
            self.archive(&mut layer, BufWriter::new(partial.as_file()))?;
            partial.persist(path)?.set_permissions(Permissions::from_mode(0o644))?;
            Ok(())
        };
        write().with_context(|| format!("writing the image {} to {}", self.name, path.display()))
    }

    /// The archive in the user's cache, written anew only if the recipe or a source has changed.
    pub fn cached(&self) -> Result<PathBuf> {
        let mut recipe = format!("{self:?}");
        for source in self.layer.sources() {
            let metadata = fs::metadata(source).with_context(|| format!("reading {}", source.display()))?;
            recipe += &format!(" {} {}.{}", metadata.len(), metadata.mtime(), metadata.mtime_nsec());
        }
        let dir = tools::cache_dir()?.join("images").join(self.name.replace(['/', ':'], "-"));
        let path = dir.join(format!("{}.tar", digest::sha256(recipe.as_bytes())?));
        if !path.exists() {
            let _ = writeln!(io::stderr(), "Building the image {}", self.name);
            fs::create_dir_all(&dir)?;
            self.write(&path)?;
        }
        Ok(path)
    }

    fn host_files(mut self, paths: Vec<PathBuf>) -> Self {
        for path in paths {
            self.layer.add(&path, Entry::Copy(path.clone()));
        }
        self
    }

    fn archive(&self, layer: &mut File, out: impl Write) -> Result<()> {
        layer.rewind()?;
        let config = json!({
            "os": "linux",
            "architecture": if cfg!(target_arch = "aarch64") { "arm64" } else { "amd64" },
            "config": {
                "User": format!("{0}:{0}", self.user),
                "Entrypoint": self.entrypoint,
                "Cmd": self.command,
                "Env": self.env,
            },
            "rootfs": {"type": "layers", "diff_ids": [format!("sha256:{}", digest::sha256(&*layer)?)]},
        });
        let manifest = json!([{"Config": "config.json", "RepoTags": [self.name], "Layers": ["layer.tar"]}]);
        let mut archive = tar::Builder::new(out);
        for (name, text) in [("manifest.json", manifest.to_string()), ("config.json", config.to_string())] {
            archive.append_data(&mut layer::file_header(text.len() as u64), name, text.as_bytes())?;
        }
        layer.rewind()?;
        archive.append_data(&mut layer::file_header(layer.metadata()?.len()), "layer.tar", layer)?;
        Ok(archive.into_inner()?.flush()?)
    }
}
