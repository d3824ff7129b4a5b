//! `berth check`: admission without a cluster.

use std::collections::BTreeSet;
use std::io::stdout;
use std::process::ExitCode;

use serde_json::json;

use super::diagnostic::{Diagnostic, exit_code};
use super::{Format, counted, print, print_json};
use crate::framework::dynamic::Kinds;
use crate::offline::files::{Files, MissingObjects};
use crate::offline::{self, Input, source};

const CLUSTER_ONLY: &str =
    "the rest of Kubernetes' pod validation, Pod Security, LimitRanges, quotas, and names in use";

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    input: Input,
    /// How to print the findings
    #[arg(short, long, value_enum, default_value = "text")]
    output: Format,
    /// Fail also on a warning, and if there is nothing to check
    #[arg(long)]
    strict: bool,
}

pub fn run(options: &Options, kinds: &Kinds) -> anyhow::Result<ExitCode> {
    let sources = source::read(&options.input.paths, &options.input.namespace);
    let files = Files::of(kinds, &sources, MissingObjects::Unknown);
    let mut diagnostics = Vec::new();
    let mut checked = 0;
    let mut skipped = 0;
    let mut other_kinds = BTreeSet::new();
    for source in &sources {
        skipped += source.foreign;
        if source.foreign > 0 {
            other_kinds.insert("not Kubernetes");
        }
        diagnostics.extend(Diagnostic::unreadable(source));
        for document in &source.documents {
            let object = document.object();
            let Some(kind) = offline::kind_of(kinds, &object) else {
                if let Some(typo) = offline::misspelt_kind(kinds, &object) {
                    diagnostics.extend(Diagnostic::of(source, document, None, vec![typo]));
                } else {
                    skipped += 1;
                    other_kinds.insert(&*document.kind);
                }
                continue;
            };
            checked += 1;
            diagnostics.extend(Diagnostic::of(
                source,
                document,
                Some(kind.info()),
                offline::admit(kinds, kind, &object, &files).1,
            ));
        }
    }
    let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
    let warnings = diagnostics.len() - errors;
    let unresolved = files.unresolved();
    let fails_strictly = options.strict && errors == 0 && (warnings > 0 || checked == 0);
    let outcome = if fails_strictly { ExitCode::FAILURE } else { exit_code(&diagnostics) };
    if options.output == Format::Json {
        print_json(
            &json!({"checked": checked, "skipped": skipped, "errors": errors, "warnings": warnings, "findings": diagnostics, "unresolved": unresolved}),
        );
        return Ok(outcome);
    }
    diagnostics.iter().for_each(|diagnostic| print(&diagnostic.show(&stdout())));
    let others = if skipped > 0 {
        format!(" Skipped {skipped} of other kinds: {}.", Vec::from_iter(other_kinds).join(", "))
    } else {
        String::new()
    };
    print(&format!(
        "Checked {}: {}, {}.{others}\n",
        counted(checked, "object"),
        counted(errors, "error"),
        counted(warnings, "warning")
    ));
    if checked > 0 {
        print(&format!("Only a cluster can check {CLUSTER_ONLY}.\n"));
    }
    if !unresolved.is_empty() {
        print(&format!("Referred to but not among the files: {}.\n", unresolved.join(", ")));
    }
    if fails_strictly {
        print(&format!("--strict fails {}.\n", if checked == 0 { "when nothing was checked" } else { "on a warning" }));
    }
    Ok(outcome)
}
