//! Finds the loader and the shared libraries of this machine that a program needs in an image.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// Parts of glibc that programs load at run time, or that older programs link by name.
const GLIBC_PARTS: [&str; 8] = [
    "libdl.so.2",
    "libm.so.6",
    "libnss_dns.so.2",
    "libnss_files.so.2",
    "libpthread.so.0",
    "libresolv.so.2",
    "librt.so.1",
    "libutil.so.1",
];

/// What `program` links, which is nothing if it is static.
pub(super) fn needed_by(program: &Path) -> Result<Vec<PathBuf>> {
    ensure!(program.is_file(), "there is no program at {}", program.display());
    let mut ldd = Command::new("ldd");
    // In the image only the loader's default folders are searched.
    ldd.arg(program).env_remove("LD_LIBRARY_PATH").env("LC_ALL", "C");
    let listing = String::from_utf8(ldd.output().context("cannot run ldd")?.stdout)?;
    ensure!(!listing.contains("not found"), "{} lacks a library:\n{listing}", program.display());
    Ok(listing.split_whitespace().filter(|word| word.starts_with('/')).map(PathBuf::from).collect())
}

/// The loader and all of the C library.
pub(super) fn c_library() -> Result<Vec<PathBuf>> {
    let mut paths = needed_by(Path::new("/bin/sh"))?;
    let libc = paths.iter().find(|path| path.ends_with("libc.so.6")).context("conda environments need glibc")?.clone();
    paths.extend(GLIBC_PARTS.iter().map(|name| libc.with_file_name(name)).filter(|path| path.exists()));
    Ok(paths)
}
