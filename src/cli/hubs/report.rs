//! Prints the rows of a report as a table, as JSON or as CSV.

use clap::ValueEnum;
use serde_json::Value;

use crate::cli::table::Table;
use crate::cli::{Access, note, print, print_json, write};
use crate::cluster::client::Client;

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Csv,
}

#[derive(clap::Args)]
#[group(id = "report")]
pub struct Options {
    #[command(flatten)]
    pub access: Access,
    /// Cover every namespace
    #[arg(short = 'A', long, conflicts_with = "namespace")]
    all_namespaces: bool,
    /// How to print the report
    #[arg(short, long, value_enum, default_value = "text")]
    output: Format,
}

impl Options {
    /// The result is empty for all namespaces.
    pub fn namespace<'a>(&'a self, client: &'a Client) -> &'a str {
        if self.all_namespaces { "" } else { self.access.namespace(client) }
    }

    /// `columns` are in camel case, as JSON and CSV have them. Each cell is a text or a number.
    pub fn print<const N: usize>(&self, columns: [&str; N], rows: Vec<[Value; N]>) -> anyhow::Result<()> {
        match self.output {
            Format::Text if rows.is_empty() => note("There is nothing to report. Name a namespace with -n, or try -A."),
            Format::Text => {
                let heading = columns.map(capitals);
                let rows = rows.into_iter().map(|row| row.map(for_a_table)).collect();
                print(&Table::new(heading.each_ref().map(String::as_str)).lines(rows));
            }
            Format::Json => {
                print_json(&rows.into_iter().map(|row| columns.into_iter().zip(row).collect::<Value>()).collect())
            }
            Format::Csv => {
                // Without a byte-order mark, Excel misreads every name that is not ASCII.
                let mut csv = csv::Writer::from_writer(Vec::from("\u{feff}"));
                csv.write_record(columns)?;
                rows.into_iter().try_for_each(|row| csv.write_record(row.map(for_a_spreadsheet)))?;
                write(&csv.into_inner()?);
            }
        }
        Ok(())
    }
}

/// Turns `cpuHours` into `CPU-HOURS`.
fn capitals(column: &str) -> String {
    let dash_before = |letter: char| letter.is_uppercase().then_some('-');
    column.chars().flat_map(|letter| dash_before(letter).into_iter().chain(letter.to_uppercase())).collect()
}

fn for_a_table(cell: Value) -> String {
    match cell {
        Value::String(text) if text.is_empty() => "-".to_owned(),
        Value::String(text) => text,
        number => format!("{:.2}", number.as_f64().unwrap_or_default()),
    }
}

/// A spreadsheet would run a text such as `=1+1` as a formula, and would turn one such as `00123` into a number. An
/// apostrophe before it keeps it a text.
fn for_a_spreadsheet(cell: Value) -> String {
    let Value::String(text) = cell else { return cell.to_string() };
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    if is_formula || text.parse::<f64>().is_ok_and(f64::is_finite) { format!("'{text}") } else { text }
}
