//! The commands, flags, defaults, webhooks and finding codes of a release are all still there. More may be added.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::Value;
use xtask::testbed::{berth_command, run};
use xtask::yaml;

use super::recording::{self, text};
use crate::harness::BINARY;

/// Maps each subject to what is true of it: for example, a flag to the commands that take it.
type Section = BTreeMap<String, BTreeSet<String>>;

/// The defaults of a release that were wrong or have moved, each with the one that replaces it.
/// A replacement does all that the old one did.
const CORRECTED_DEFAULTS: [(&str, &str); 6] = [
    // An image is pinned, and by a tag that its makers publish.
    (
        "--pvcviewer-image defaults to filebrowser/filebrowser:latest",
        "--pvcviewer-image defaults to filebrowser/filebrowser:v2.63.23",
    ),
    (
        "--submarine-minio-image defaults to quay.io/minio/minio:RELEASE.2021-02-14T04-01-33Z",
        "--submarine-minio-image defaults to quay.io/minio/minio:RELEASE.2021-08-25T00-41-18Z",
    ),
    ("--instance-sidecars-tag defaults to latest", "--instance-sidecars-tag VALUE"),
    // With these berth was never ready in a pod that has only IPv6. `[::]` still takes every IPv4 connection.
    ("--webhook-addr defaults to 0.0.0.0:9443", "--webhook-addr defaults to [::]:9443"),
    ("--ops-addr defaults to 0.0.0.0:8080", "--ops-addr defaults to [::]:8080"),
    // Unless it is given, Notebooks take this from the flag of all kinds.
    ("--notebook-idle-time defaults to 24h", "--idle-time defaults to 24h"),
];

/// The changelog has the step for each of these.
const REMOVED_FLAGS: [&str; 6] = [
    "--gate-gateway-url",
    "--gate-gateway-ca-file",
    "--gate-middleware",
    "--notebook-culling",
    "--notebook-probe-period",
    "--notebook-probe-url",
];

pub fn of(binary: &Path) -> BTreeMap<&'static str, Section> {
    BTreeMap::from([
        ("commands", commands(binary)),
        ("webhooks", webhooks(binary)),
        ("resources", resources(binary)),
        ("findings", findings(binary)),
    ])
}

fn output(binary: &Path, arguments: &[&str]) -> String {
    run(berth_command(binary).args(arguments)).unwrap()
}

fn note(section: &mut Section, subject: &str, fact: &str) {
    section.entry(subject.to_owned()).or_default().insert(fact.to_owned());
}

/// Reads the help of each command. The subjects are its flags, their defaults and their possible values.
fn commands(binary: &Path) -> Section {
    let mut section = Section::new();
    let help = output(binary, &["-h"]);
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    for command in listed.filter_map(|line| line.split_whitespace().next()).filter(|command| *command != "help") {
        note(&mut section, "berth", command);
        for entry in entries(&output(binary, &[command, "-h"])) {
            subjects(&entry).iter().for_each(|subject| note(&mut section, subject, command));
        }
    }
    for entry in entries(&help) {
        subjects(&entry).iter().for_each(|subject| note(&mut section, subject, "berth"));
    }
    section
}

/// Returns the help of each flag and argument, as one line.
fn entries(help: &str) -> Vec<String> {
    let mut entries: Vec<String> = Vec::new();
    for line in help.lines().filter(|line| line.starts_with("  ")) {
        // A description that has a line of its own is indented further than any flag.
        if !line.starts_with("        ") {
            entries.push(String::new());
        }
        entries.last_mut().unwrap().push_str(line);
    }
    entries.retain(|entry| entry.trim_start().starts_with(['-', '<', '[']));
    entries
}

fn subjects(entry: &str) -> Vec<String> {
    let usage = entry.trim_start().split("  ").next().unwrap();
    let flags: Vec<_> =
        usage.split([' ', ',', '[']).filter(|word| word.starts_with('-')).map(ToOwned::to_owned).collect();
    let name = flags.last().map_or("argument", String::as_str);
    let value = match usage {
        _ if usage.contains("[=") => "[=VALUE]",
        _ if usage.ends_with("...") => " VALUE...",
        _ if usage.contains('<') => " VALUE",
        _ => "",
    };
    // An IPv6 address has brackets of its own, so a remark ends only at a bracket that ends a word.
    let spaced = format!("{entry} ");
    let remark = |label: &str| Some(spaced.split_once(label)?.1.split_once("] ")?.0);
    let mut subjects = vec![format!("{name}{value}")];
    // What takes several values still takes one.
    subjects.extend(value.strip_suffix("...").map(|one| format!("{name}{one}")));
    subjects.extend(flags.iter().filter(|flag| *flag != name).map(|short| format!("{name} is also {short}")));
    // A default of several words is a description, which may be reworded.
    let default = remark("[default: ").filter(|default| !default.contains(' '));
    // A list may grow, so each of its items is a subject.
    let defaults = default.into_iter().flat_map(|default| default.split(','));
    subjects.extend(defaults.map(|default| format!("{name} defaults to {default}")));
    let choices = remark("[possible values: ").into_iter().flat_map(|choices| choices.split(", "));
    subjects.extend(choices.map(|choice| format!("{name} may be {choice}")));
    subjects
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn webhooks(binary: &Path) -> Section {
    let mut section = Section::new();
    for configuration in yaml::documents(&output(binary, &["manifests", "webhooks"])).unwrap() {
        for webhook in items(&configuration["webhooks"]) {
            let service = &webhook["clientConfig"]["service"];
            let facts = [
                format!("in {} {}", text(&configuration, "/kind"), text(&configuration, "/metadata/name")),
                format!("at {}:{}{}", text(service, "/name"), service["port"], text(service, "/path")),
            ];
            facts.iter().for_each(|fact| note(&mut section, text(webhook, "/name"), fact));
        }
    }
    section
}

/// Reads the names under which users reach each custom resource.
fn resources(binary: &Path) -> Section {
    let mut section = Section::new();
    for crd in yaml::documents(&output(binary, &["crds"])).unwrap() {
        let names = &crd["spec"]["names"];
        let served = items(&crd["spec"]["versions"]).filter(|version| version["served"] == true);
        let versions = served.map(|version| &version["name"]);
        for fact in
            versions.chain([&names["kind"]]).chain(items(&names["shortNames"])).chain(items(&names["categories"]))
        {
            note(&mut section, text(&crd, "/metadata/name"), text(fact, ""));
        }
    }
    section
}

fn findings(binary: &Path) -> Section {
    let mut section = Section::new();
    for row in output(binary, &["reference", "findings"]).lines().filter_map(|line| line.strip_prefix("| `")) {
        note(&mut section, "codes", row.split('`').next().unwrap());
    }
    section
}

#[track_caller]
fn assert_kept(name: &str, current: Section) {
    for release in recording::releases() {
        let recorded = recording::read(&release.join("interface.yaml")).remove(0);
        let recorded: Section = serde_json::from_value(recorded[name].clone()).unwrap();
        assert!(!recorded.is_empty(), "{} has no {name}", release.display());
        let mut lost = Vec::new();
        for (subject, facts) in
            recorded.into_iter().filter(|(subject, _)| !REMOVED_FLAGS.iter().any(|flag| subject.starts_with(flag)))
        {
            let correction = CORRECTED_DEFAULTS.iter().find(|(wrong, _)| *wrong == subject);
            let subject = correction.map_or(subject.as_str(), |(_, right)| right);
            let is_lost = |fact: &&String| current.get(subject).is_none_or(|now| !now.contains(*fact));
            lost.extend(facts.iter().filter(is_lost).map(|fact| format!("{subject}: {fact}")));
        }
        assert!(lost.is_empty(), "{} had these {name}: {lost:#?}", release.display());
    }
}

#[test]
fn every_command_keeps_its_flags_with_their_defaults_and_values() {
    assert_kept("commands", commands(BINARY.as_ref()));
}

#[test]
fn every_webhook_keeps_its_name_and_path() {
    assert_kept("webhooks", webhooks(BINARY.as_ref()));
}

#[test]
fn every_resource_keeps_its_names_and_versions() {
    assert_kept("resources", resources(BINARY.as_ref()));
}

#[test]
fn every_finding_keeps_its_code() {
    assert_kept("findings", findings(BINARY.as_ref()));
}
