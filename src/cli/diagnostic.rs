//! Prints a finding with its file, line and source text, like a compiler error.

use std::io::IsTerminal;

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use serde::Serialize;

use crate::framework::field::Segment;
use crate::framework::finding::{Finding, shorten};
use crate::framework::info::KindInfo;
use crate::offline::source::Source;
use crate::offline::{Document, Position, syntax};

/// A finding and its position in a file. The fields are those of `berth check --output json`.
#[derive(Serialize)]
pub struct Diagnostic<'a> {
    file: &'a str,
    line: Option<usize>,
    column: Option<usize>,
    severity: &'static str,
    code: &'static str,
    kind: Option<&'a str>,
    namespace: Option<&'a str>,
    name: Option<&'a str>,
    field: Option<String>,
    message: String,
    fix: Option<String>,
    #[serde(skip)]
    source_line: Option<&'a str>,
}

/// Longer source lines are not shown. Such a line is usually a whole JSON file, which would be scanned again for each
/// finding.
const MAX_LINE_BYTES: usize = 8 << 10;
const UNREADABLE: &str = "unreadable";

impl<'a> Diagnostic<'a> {
    fn at(source: &'a Source, position: Option<Position>, message: String) -> Self {
        Self {
            file: &source.name,
            line: position.map(|position| position.line),
            column: position.map(|position| position.column),
            severity: "error",
            code: UNREADABLE,
            kind: None,
            namespace: None,
            name: None,
            field: None,
            message,
            fix: None,
            source_line: position
                .and_then(|position| source.line(position.line))
                .filter(|line| line.len() <= MAX_LINE_BYTES),
        }
    }

    pub fn unreadable(source: &'a Source) -> impl Iterator<Item = Self> {
        source.problems.iter().map(|problem| Self {
            fix: problem.fix.map(str::to_owned),
            ..Self::at(source, problem.position, problem.message.clone())
        })
    }

    /// Returns a diagnostic for each finding, ordered by position in the file. `kind` is `None` if the object is not of
    /// one of berth's kinds.
    pub fn of(
        source: &'a Source,
        document: &'a Document,
        kind: Option<&'static KindInfo>,
        mut findings: Vec<Finding>,
    ) -> impl Iterator<Item = Self> + use<'a> {
        findings.sort_by_key(|finding| document.position(&finding.field));
        let secret_lines: Vec<_> = kind
            .into_iter()
            .flat_map(|kind| kind.secret_fields)
            .map(|field| document.position(&field.iter().map(|name| Segment::Field((*name).into())).collect()).line)
            .collect();
        findings.into_iter().map(move |finding| {
            let position = document.position(&finding.field);
            let plain = Self::at(source, Some(position), finding.message.clone());
            Self {
                severity: if finding.is_error() { "error" } else { "warning" },
                code: finding.code.id,
                kind: Some(kind.map_or(&*document.kind, |kind| kind.resource.kind)),
                namespace: Some(&document.namespace),
                name: Some(&*document.name).filter(|name| !name.is_empty()),
                field: Some(finding.field.to_string()),
                fix: plain
                    .source_line
                    .filter(|_| finding.is_error())
                    .and_then(syntax::non_ascii_space_fix)
                    .map(str::to_owned)
                    .or(finding.fix),
                source_line: plain.source_line.filter(|_| !secret_lines.contains(&position.line)),
                ..plain
            }
        })
    }

    pub fn is_error(&self) -> bool {
        self.severity == "error"
    }

    pub fn is_unreadable(&self) -> bool {
        self.code == UNREADABLE
    }

    pub fn show(&self, destination: &impl IsTerminal) -> String {
        let level = if self.is_error() { Level::ERROR } else { Level::WARNING };
        let title = level.primary_title(&self.message).id(self.code);
        let line = self.line.unwrap_or(1);
        let column = self.column.unwrap_or(1);
        let subject = self
            .kind
            .zip(self.field.as_ref())
            .map(|(kind, field)| format!("{kind} {}: {}", self.name.unwrap_or("(unnamed)"), shorten(field, 200)));
        let group = match self.source_line.filter(|text| !text.trim().is_empty()) {
            Some(text) => {
                let start = text.char_indices().nth(column - 1).map_or(text.len(), |(index, _)| index);
                let end =
                    text[start..].find([',', '}']).map_or(text.trim_end().len(), |length| start + length).max(start);
                title.element(
                    Snippet::source(text)
                        .line_start(line)
                        .path(self.file)
                        .annotation(AnnotationKind::Primary.span(start..end)),
                )
            }
            None if self.line.is_some() => title.element(Origin::path(self.file).line(line).char_column(column)),
            None => title.element(Origin::path(self.file)),
        };
        let group = group.elements(subject.map(|subject| Level::NOTE.with_name("in").message(subject)));
        let group = group.elements(self.fix.as_ref().map(|fix| Level::HELP.with_name("fix").message(fix)));
        let is_styled = destination.is_terminal() && std::env::var_os("NO_COLOR").is_none();
        format!("{}\n\n", if is_styled { Renderer::styled() } else { Renderer::plain() }.render(&[group]))
    }
}

/// Returns 2 if anything could not be read, else 1 if there is an error.
pub fn exit_code(diagnostics: &[Diagnostic]) -> std::process::ExitCode {
    let worst = diagnostics
        .iter()
        .map(|diagnostic| u8::from(diagnostic.is_error()) + u8::from(diagnostic.is_unreadable()))
        .max();
    worst.unwrap_or(0).into()
}
