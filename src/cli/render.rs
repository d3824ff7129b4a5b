//! `berth render`: the children that objects would get in a cluster that held only the files given.

use std::io::stderr;
use std::process::ExitCode;

use serde_json::Value;

use super::diagnostic::{Diagnostic, exit_code};
use super::{print_documents, print_json};
use crate::framework::codes::MISSING_REFERENCE;
use crate::framework::dynamic::Kinds;
use crate::framework::finding::{Finding, Level};
use crate::offline::files::{Files, MissingObjects};
use crate::offline::{self, Input, source};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Yaml,
    Json,
}

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    input: Input,
    /// How to print the children
    #[arg(short, long, value_enum, default_value = "yaml")]
    output: Format,
}

pub fn run(options: &Options, kinds: &Kinds) -> anyhow::Result<ExitCode> {
    let sources = source::read(&options.input.paths, &options.input.namespace);
    let files = Files::of(kinds, &sources, MissingObjects::Absent);
    let mut diagnostics = Vec::new();
    let mut children = Vec::<Value>::new();
    for source in &sources {
        diagnostics.extend(Diagnostic::unreadable(source));
        for document in &source.documents {
            let object = document.object();
            let Some(kind) = offline::kind_of(kinds, &object) else {
                let typo = offline::misspelt_kind(kinds, &object);
                diagnostics.extend(Diagnostic::of(source, document, None, Vec::from_iter(typo)));
                continue;
            };
            let (object, mut errors) = offline::admit(kinds, kind, &object, &files);
            errors.retain(Finding::is_error);
            if errors.is_empty() {
                let (manifests, obstacles) = offline::children(kind, object, &files);
                children.extend(manifests);
                let unmet = |message| Finding {
                    level: Level::Blocks,
                    ..MISSING_REFERENCE.at(["spec"], message).fix("Give the file that has it too")
                };
                errors.extend(obstacles.into_iter().map(unmet));
            }
            diagnostics.extend(Diagnostic::of(source, document, Some(kind.info()), errors));
        }
    }
    diagnostics.iter().for_each(|diagnostic| eprint!("{}", diagnostic.show(&stderr())));
    if children.is_empty() && diagnostics.is_empty() {
        eprintln!("Nothing to render: no object in the input has children.");
    }
    match options.output {
        Format::Yaml => print_documents(children),
        Format::Json => print_json(&children.into()),
    }
    Ok(exit_code(&diagnostics))
}
