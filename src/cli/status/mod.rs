//! `berth status`: one table over all kinds. It needs only the right to list them.

mod watch;

use anyhow::Context;
use jiff::Timestamp;
use serde_json::json;

use super::table::Table;
use super::{Access, Format, note, plugin, print, print_json};
use crate::engine::summary::Summary;
use crate::framework::dynamic::Kinds;
use crate::k8s::api_error::ErrorKind;
use crate::k8s::meta::time;

const HEADING: [&str; 7] = ["NAMESPACE", "KIND", "NAME", "READY", "AGE", "URL", "WHY"];

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    access: Access,
    /// Show every namespace
    #[arg(short = 'A', long, conflicts_with = "namespace")]
    all_namespaces: bool,
    /// Go on, with a line for each change
    #[arg(short, long)]
    watch: bool,
    /// How to print the table
    #[arg(short, long, value_enum, default_value = "text")]
    output: Format,
}

pub async fn run(options: &Options, kinds: &Kinds) -> anyhow::Result<()> {
    let client = options.access.connect().await?;
    let namespace = if options.all_namespaces { "" } else { options.access.namespace(&client) };
    let mut rows = Vec::new();
    let mut listed = Vec::new();
    let mut forbidden = Vec::new();
    for kind in kinds.reconciled().iter().map(|kind| &**kind) {
        let resource = kind.info().resource;
        match client.scan(resource, namespace, "", |object| rows.push(Summary::of(kind, object))).await {
            Ok(()) => listed.push(kind),
            Err(error) if error.is_not_found() => {}
            Err(error) if error.kind == ErrorKind::Forbidden => forbidden.push(resource.plural),
            Err(error) => return Err(error).with_context(|| format!("cannot list {}", resource.plural)),
        }
    }
    anyhow::ensure!(forbidden.len() < kinds.reconciled().len(), "you may not list any of {}", forbidden.join(", "));
    rows.sort_by(|a, b| (&a.namespace, a.kind, &a.name).cmp(&(&b.namespace, b.kind, &b.name)));
    if rows.is_empty() && options.output == Format::Text {
        let plurals: Vec<_> = listed.iter().map(|kind| kind.info().resource.plural).collect();
        let what =
            if forbidden.is_empty() || plurals.is_empty() { "workloads".to_owned() } else { plurals.join(" or ") };
        let scope =
            if namespace.is_empty() { String::new() } else { format!(" in namespace {namespace}; try -A for all") };
        note(&format!("No {what}{scope}."));
    }
    if options.watch {
        return watch::run(&client, namespace, &listed, rows, options.output).await;
    }
    match options.output {
        Format::Json => print_json(&json!(rows)),
        Format::Text => print(&Table::new(HEADING).lines(rows.iter().map(cells).collect())),
    }
    Ok(())
}

fn cells(row: &Summary) -> [String; 7] {
    let seconds_until = |text: &str| time(text).map_or(0, |time| time.as_second() - Timestamp::now().as_second());
    let age = short_duration(row.created.as_deref().map_or(0, |created| -seconds_until(created)));
    let next_stop = row
        .next_stop
        .as_ref()
        .map(|stop| format!("it stops in {} ({})", short_duration(seconds_until(&stop.time)), stop.cause));
    let ready = row.ready.map_or("unknown", |is_ready| if is_ready { "yes" } else { "no" });
    let address_or_command = match (&row.address, &row.url) {
        (Some(address), _) => address.clone(),
        (None, Some(_)) => format!("{} open {}/{}", plugin::program(), row.kind.to_lowercase(), row.name),
        (None, None) => "-".to_owned(),
    };
    [&row.namespace, row.kind, &row.name, ready, &age, &address_or_command, &row.why(&next_stop.unwrap_or_default())]
        .map(str::to_owned)
}

/// Formats a duration in the largest unit that fits at least twice, like kubectl's ages: 90 minutes is `90m`, and 150
/// is `2h`.
fn short_duration(seconds: i64) -> String {
    let unit = [(86400, "d"), (3600, "h"), (60, "m")].into_iter().find(|(unit, _)| seconds >= 2 * unit);
    unit.map_or(format!("{}s", seconds.max(0)), |(unit, suffix)| format!("{}{suffix}", seconds / unit))
}
