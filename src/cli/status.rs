//! `berth status`: one table over all kinds. It needs only the right to list them.

use anyhow::Context;
use jiff::Timestamp;
use serde_json::{Value, json};

use super::{Format, print, print_json, table};
use crate::cluster::client::Client;
use crate::kinds::{Kind, Kinds};
use crate::model::condition::READY;
use crate::model::json::Json;
use crate::model::object::Object;

#[derive(clap::Args)]
pub struct Options {
    /// The namespace to show [default: the kubeconfig's]
    #[arg(short, long)]
    namespace: Option<String>,
    /// Show every namespace
    #[arg(short = 'A', long, conflicts_with = "namespace")]
    all_namespaces: bool,
    /// How to print the table
    #[arg(short, long, value_enum, default_value = "text")]
    output: Format,
}

pub async fn run(options: &Options, kinds: &Kinds) -> anyhow::Result<()> {
    let client = Client::connect(Default::default()).await?;
    let namespace = if options.all_namespaces {
        ""
    } else {
        options.namespace.as_deref().unwrap_or(client.kube.default_namespace())
    };
    let (mut rows, mut forbidden) = (Vec::new(), Vec::new());
    for kind in kinds.iter() {
        let resource = kind.about().resource;
        match client.scan(resource, namespace, "", |object| rows.push(row(kind, &object))).await {
            Err(error) if error.is_not_found() => {}
            Err(error) if error.code == 403 => forbidden.push(resource.plural),
            result => result.with_context(|| format!("cannot list {}", resource.plural))?,
        }
    }
    anyhow::ensure!(forbidden.len() < kinds.0.len(), "you may not list any of {}", forbidden.join(", "));
    if !forbidden.is_empty() {
        eprintln!("Not shown, since you may not list them: {}.", forbidden.join(", "));
    }
    rows.sort_by_cached_key(|row| ["namespace", "kind", "name"].map(|key| row[key].text().to_owned()));
    if options.output == Format::Json {
        print_json(&rows.into());
    } else if rows.is_empty() {
        eprintln!(
            "No workloads{}.",
            if namespace.is_empty() { String::new() } else { format!(" in namespace {namespace}; try -A for all") }
        );
    } else {
        let heading = ["NAMESPACE", "KIND", "NAME", "READY", "AGE", "URL", "WHY"].map(str::to_owned);
        print(&table::align(&[heading].into_iter().chain(rows.iter().map(cells)).collect::<Vec<_>>()));
    }
    Ok(())
}

fn row(kind: &dyn Kind, object: &Object) -> Value {
    let ready = object.condition(READY);
    let is_stale = object["status"]["observedGeneration"].as_i64().is_some_and(|seen| seen < object.generation());
    let (is_ready, reason, message) = match ready["status"].text() {
        _ if object.is_terminating() => (Some(false), "Terminating", "it is being deleted"),
        "" => (None, "", "berth has not reported on it, or the installed CRD keeps no conditions"),
        _ if is_stale => (None, "", "berth has not seen the latest edit yet"),
        status => (Some(status == "True"), ready["reason"].text(), ready["message"].text()),
    };
    let route = object.condition("Routed");
    json!({
        "namespace": object.namespace(),
        "kind": kind.about().resource.kind,
        "name": object.name(),
        "ready": is_ready,
        "reason": reason,
        "message": if message.is_empty() && route["status"] == "False" { route["message"].text() } else { message },
        "updatePending": object.condition("UpdatePending")["status"] == "True",
        "url": kind.url(object),
        "created": object["metadata"]["creationTimestamp"],
    })
}

fn cells(row: &Value) -> [String; 7] {
    let age = crate::model::object::time(&row["created"])
        .map_or(0, |created| Timestamp::now().as_second() - created.as_second());
    let age = [(86400, "d"), (3600, "h"), (60, "m")]
        .iter()
        .find(|(unit, _)| age >= 2 * unit)
        .map_or(format!("{}s", age.max(0)), |(unit, suffix)| format!("{}{suffix}", age / unit));
    let ready = row["ready"].as_bool().map_or("unknown", |is_ready| if is_ready { "yes" } else { "no" });
    let notes =
        [row["message"].text(), if row["updatePending"] == true { "an update waits for the next restart" } else { "" }];
    let why = notes.into_iter().filter(|note| !note.is_empty()).collect::<Vec<_>>().join("; ");
    [
        row["namespace"].text(),
        row["kind"].text(),
        row["name"].text(),
        ready,
        &age,
        row["url"].as_str().unwrap_or("-"),
        &why,
    ]
    .map(str::to_owned)
}
