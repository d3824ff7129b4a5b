//! Finds and decodes input files as kubectl does: UTF-8 or UTF-16, with or without a byte-order mark.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::document::{self, Document, Unreadable};

/// The limit is far above the size of any real manifest, including CRD bundles.
const MAX_FILE_BYTES: u64 = 32 << 20;

/// One file, or standard input, with the objects in it.
pub struct Source {
    pub name: String,
    text: String,
    /// The offset of each line of the text.
    lines: Vec<u32>,
    pub documents: Vec<Document>,
    pub problems: Vec<Unreadable>,
    /// How many documents were skipped as not meant for Kubernetes. Documents are skipped only in files found by
    /// searching a folder, never in a file that the user named.
    pub foreign: usize,
}

impl Source {
    /// Returns a line of the text. Lines are numbered from 1.
    pub fn line(&self, number: usize) -> Option<&str> {
        let start = *self.lines.get(number.checked_sub(1)?)? as usize;
        let end = self.lines.get(number).map_or(self.text.len(), |next| *next as usize - 1);
        self.text.get(start..end)
    }
}

pub fn read(paths: &[PathBuf], namespace: &str) -> Vec<Source> {
    let mut files = Vec::new();
    for path in paths {
        let before = files.len();
        expand(path, &mut files);
        if files.len() == before {
            files.push((path.clone(), Some("the folder has no .yaml, .yml or .json file".to_owned())));
        }
    }
    let mut seen = std::collections::HashSet::new();
    files.retain(|(path, _)| seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())));
    let source = |(path, problem): (PathBuf, Option<String>)| {
        let name = if path == Path::new("-") { "<stdin>".to_owned() } else { path.display().to_string() };
        match problem.map_or_else(|| text(&path), Err) {
            Ok(text) => {
                let (documents, mut problems) = document::parse(&text, namespace);
                let foreign = problems.extract_if(.., |problem| problem.is_foreign && !paths.contains(&path)).count();
                let lines = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at as u32 + 1)).collect();
                Source { name, text, lines, documents, problems, foreign }
            }
            Err(message) => Source {
                name,
                text: String::new(),
                lines: Vec::new(),
                documents: Vec::new(),
                problems: vec![Unreadable::new(message, None)],
                foreign: 0,
            },
        }
    };
    files.into_iter().map(source).collect()
}

/// Adds `path` to `files` or, if it is a folder, the manifests below it. Skips hidden entries, and symlinks to folders,
/// which could form a cycle.
fn expand(path: &Path, files: &mut Vec<(PathBuf, Option<String>)>) {
    if !path.is_dir() {
        return files.push((path.to_owned(), None));
    }
    let mut entries: Vec<_> = match path.read_dir().and_then(Iterator::collect::<Result<Vec<_>, _>>) {
        Ok(entries) => entries
            .iter()
            .filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'))
            .map(|entry| entry.path())
            .collect(),
        Err(error) => return files.push((path.to_owned(), Some(error.to_string()))),
    };
    entries.sort();
    let is_manifest = |path: &Path| {
        path.extension()
            .is_some_and(|extension| ["yaml", "yml", "json"].iter().any(|known| extension.eq_ignore_ascii_case(known)))
    };
    entries
        .iter()
        .filter(|entry| if entry.is_dir() { !entry.is_symlink() } else { is_manifest(entry) })
        .for_each(|entry| expand(entry, files));
}

/// Returns the text of a file, or of standard input for `-`.
pub fn text(path: &Path) -> Result<String, String> {
    decode(&bytes(path)?)
}

fn bytes(path: &Path) -> Result<Vec<u8>, String> {
    let reader: Box<dyn Read> = if path == Path::new("-") {
        Box::new(std::io::stdin())
    } else {
        Box::new(std::fs::File::open(path).map_err(|error| error.to_string())?)
    };
    let mut bytes = Vec::new();
    reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
    if bytes.len() as u64 > MAX_FILE_BYTES { Err("the input is larger than 32 MiB".to_owned()) } else { Ok(bytes) }
}

pub(super) fn decode(bytes: &[u8]) -> Result<String, String> {
    let wide = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = rest.as_chunks();
        let text = char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<String, _>>().ok();
        text.filter(|_| odd.is_empty()).ok_or_else(|| "it starts as UTF-16 and does not go on as that".to_owned())
    };
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => wide(rest, u16::from_le_bytes)?,
        [0xfe, 0xff, rest @ ..] => wide(rest, u16::from_be_bytes)?,
        _ if bytes.contains(&0) => {
            return Err("it is not text, or is UTF-16 with no byte-order mark. Save it as UTF-8".to_owned());
        }
        _ => String::from_utf8(bytes.to_vec()).map_err(|error| {
            let line = bytes[..error.utf8_error().valid_up_to()].split(|byte| *byte == b'\n').count();
            format!("line {line} is not UTF-8. Save the file as UTF-8")
        })?,
    };
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}
