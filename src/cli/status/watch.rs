//! `berth status --watch`: a line for each row that changes.

use std::collections::BTreeMap;

use anyhow::Context;
use futures::StreamExt;
use serde_json::json;

use super::{HEADING, cells};
use crate::cli::table::Table;
use crate::cli::{Format, note, write};
use crate::cluster::client::Client;
use crate::cluster::streams::Change;
use crate::engine::summary::Summary;
use crate::framework::dynamic::AnyKind;
use crate::k8s::api_error::ErrorKind;

/// Prints the rows and then each change, until the process is killed or the output pipe is closed.
pub async fn run(
    client: &Client,
    namespace: &str,
    kinds: &[&dyn AnyKind],
    mut rows: Vec<Summary>,
    format: Format,
) -> anyhow::Result<()> {
    let follow = |kind| client.follow(AnyKind::info(kind).resource, namespace).map(move |change| (kind, change));
    let mut changes = futures::stream::select_all(kinds.iter().copied().map(follow).map(Box::pin));
    let mut printed =
        PrintedRows(rows.iter().map(|row| (key(row), Line { row: row.clone(), is_listed: true })).collect());
    let mut table = Table::new(HEADING);
    let mut is_disconnected = false;
    loop {
        let text = match format {
            Format::Json => rows.drain(..).map(|row| format!("{}\n", json!(row))).collect(),
            Format::Text => table.lines(rows.drain(..).map(|row| cells(&row)).collect()),
        };
        if !write(text.as_bytes()) {
            return Ok(());
        }
        let Some((kind, change)) = changes.next().await else { return Ok(()) };
        match change {
            Ok(change) => {
                is_disconnected &= matches!(change, Change::ListBegins);
                rows = printed.apply(kind, change);
            }
            Err(error) if error.kind == ErrorKind::Forbidden => {
                return Err(error).with_context(|| format!("cannot watch {}", kind.info().resource.plural));
            }
            // An expired watch just lists again, which needs no message. A lost connection is reported only once.
            Err(error) if error.kind == ErrorKind::Expired || is_disconnected => {}
            Err(error) => {
                is_disconnected = true;
                note(&format!("The watch was cut off, and is being tried again: {error}"));
            }
        }
    }
}

type Key = (&'static str, String, String);

fn key(row: &Summary) -> Key {
    (row.kind, row.namespace.clone(), row.name.clone())
}

/// The last line that was printed for each object.
struct PrintedRows(BTreeMap<Key, Line>);

struct Line {
    row: Summary,
    /// Whether the object has been seen since the latest list began. An object that was deleted while the watch was
    /// down is detected only by its absence from that list.
    is_listed: bool,
}

impl PrintedRows {
    /// Records a change, and returns the rows to print for it.
    fn apply(&mut self, kind: &dyn AnyKind, change: Change) -> Vec<Summary> {
        let is_of_kind = |line: &Line| line.row.kind == kind.info().resource.kind;
        match change {
            Change::ListBegins => {
                self.0.values_mut().filter(|line| is_of_kind(line)).for_each(|line| line.is_listed = false);
                Vec::new()
            }
            Change::ListEnds => {
                let gone = self.0.extract_if(.., |_, line| is_of_kind(line) && !line.is_listed);
                gone.map(|(_, line)| deleted(line.row)).collect()
            }
            Change::Seen(object) => {
                let row = Summary::of(kind, object);
                let before = self.0.insert(key(&row), Line { row: row.clone(), is_listed: true });
                if before.is_some_and(|before| before.row == row) { Vec::new() } else { vec![row] }
            }
            Change::Deleted(object) => {
                self.0.remove(&key(&Summary::of(kind, object))).map(|line| deleted(line.row)).into_iter().collect()
            }
        }
    }
}

fn deleted(row: Summary) -> Summary {
    let reason = "Deleted".to_owned();
    let message = "it was deleted".to_owned();
    Summary {
        ready: Some(false),
        reason,
        message,
        update_pending: false,
        url: None,
        address: None,
        next_stop: None,
        unjudged: None,
        ..row
    }
}
