//! The rules of docs/architecture.md that the compiler does not hold the source to.

use std::path::Path;

/// A folder imports only from those before it.
const LAYERS: [&str; 13] = [
    "k8s",
    "framework",
    "workspace",
    "kinds",
    "cluster",
    "install",
    "engine",
    "admission",
    "offline",
    "pki",
    "gate",
    "runtime",
    "cli",
];

/// A Rust file, under its path within `src/`.
struct Source {
    path: String,
    text: String,
}

impl Source {
    fn layer(&self) -> &str {
        self.path.split('/').next().unwrap()
    }

    /// Returns the lines that are neither tests nor comments.
    fn product_lines(&self) -> impl Iterator<Item = &str> {
        let is_test = ["tests.rs", "fuzz.rs", "fixture.rs", "fake.rs"].iter().any(|name| self.path.ends_with(name));
        let product = if is_test { "" } else { self.text.split("#[cfg(test)]\nmod tests {").next().unwrap() };
        product.lines().filter(|line| !line.trim_start().starts_with("//"))
    }
}

fn sources() -> Vec<Source> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut folders, mut sources) = (vec![root.clone()], Vec::new());
    while let Some(folder) = folders.pop() {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else if folder != root && path.extension().is_some_and(|extension| extension == "rs") {
                let text = std::fs::read_to_string(&path).unwrap();
                sources.push(Source { path: path.strip_prefix(&root).unwrap().display().to_string(), text });
            }
        }
    }
    assert!(LAYERS.iter().all(|layer| sources.iter().any(|source| source.layer() == *layer)), "a layer has no files");
    sources
}

#[track_caller]
fn assert_none(rule: &str, breaches: Vec<String>) {
    assert!(breaches.is_empty(), "{rule}:\n{}", breaches.join("\n"));
}

#[test]
fn imports_run_one_way() {
    let mut breaches = Vec::new();
    for source in sources() {
        let place =
            LAYERS.iter().position(|layer| *layer == source.layer()).expect("a new folder needs a place in LAYERS");
        let later =
            LAYERS[place + 1..].iter().flat_map(|layer| [format!("crate::{layer}"), format!("super::{layer}::")]);
        // A group or a re-export at the crate's root would hide the folder.
        let forbidden = later.chain(["crate::{".to_owned(), "crate::api".to_owned()]);
        breaches
            .extend(forbidden.filter(|path| source.text.contains(path)).map(|path| format!("{}: {path}", source.path)));
    }
    assert_none("a folder imports only from those before it", breaches);
}

#[test]
fn shared_code_names_no_kind_and_no_kubevirt_field() {
    const WORDS: [&str; 9] = [
        "notebook",
        "viewer",
        "submarine",
        "instance",
        "crownlabs",
        "kubevirt",
        "virtualmachine",
        "runstrategy",
        "datavolume",
    ];
    // The commands wire the kinds in, the finding codes have examples for the manual, and Hubs have pages of their own.
    let is_shared = |source: &Source| {
        !["kinds", "cli"].contains(&source.layer())
            && source.path != "framework/codes.rs"
            && !source.path.starts_with("gate/hubs/")
    };
    let mut breaches = Vec::new();
    for source in sources().into_iter().filter(is_shared) {
        let lines = source.product_lines().filter(|line| {
            line.contains("crate::kinds") || WORDS.iter().any(|word| line.to_lowercase().contains(word))
        });
        breaches.extend(lines.map(|line| format!("{}: {}", source.path, line.trim())));
    }
    assert_none("what is particular to a kind belongs in its folder", breaches);
}

#[test]
fn the_kinds_read_no_field_by_a_string_key() {
    let is_index = |before: &str| before.ends_with(|last: char| last.is_alphanumeric() || "_)]?".contains(last));
    let reads_by_key = |line: &&str| line.match_indices("[\"").any(|(at, _)| is_index(&line[..at]));
    let mut breaches = Vec::new();
    // Defaulting works on the object as the user sent it, whose values may have any type.
    for source in
        sources().into_iter().filter(|source| source.layer() == "kinds" && source.path != "kinds/pvcviewer/defaults.rs")
    {
        breaches.extend(
            source.product_lines().filter(reads_by_key).map(|line| format!("{}: {}", source.path, line.trim())),
        );
    }
    assert_none("a kind reads through structs, in which a misspelt field does not compile", breaches);
}
