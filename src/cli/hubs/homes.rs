//! `berth homes`: each home with its owner and its last use, also after its UserServer has been deleted.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde_json::Value;

use super::{list, report};
use crate::k8s::meta::stamp;
use crate::k8s::types::Claim;
use crate::kinds::hub::api::UserServerSpec;
use crate::kinds::hub::{HUB_LABEL, HomeRecord, OWNER, UserServer};

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    report: report::Options,
    /// Only the homes of this Hub
    #[arg(long, value_name = "NAME")]
    hub: Option<String>,
}

#[derive(Default)]
struct Row {
    owner: String,
    /// It is empty if the UserServer has been deleted.
    server: String,
    last_used: String,
}

pub async fn run(options: &Options) -> anyhow::Result<()> {
    let client = options.report.access.connect().await?;
    let namespace = options.report.namespace(&client);
    // The key is the namespace, the Hub, the claim and the folder. A later source knows more than an earlier one.
    let mut rows = BTreeMap::new();
    let key = |namespace: &str, spec: &UserServerSpec| {
        [namespace, &spec.hub, &spec.home.claim, &spec.home.sub_path].map(str::to_owned)
    };
    for Claim { metadata, .. } in list(&client, namespace).await? {
        if let Some((hub, owner)) = metadata.label(HUB_LABEL).zip(metadata.annotation(OWNER)) {
            let row = Row { owner: owner.to_owned(), ..Row::default() };
            rows.insert([&metadata.namespace, hub, &metadata.name, ""].map(str::to_owned), row);
        }
    }
    for record in list::<HomeRecord>(&client, namespace).await? {
        let spec = record.spec();
        rows.insert(key(&record.metadata.namespace, &spec), Row { owner: spec.owner.name, ..Row::default() });
    }
    for server in list::<UserServer>(&client, namespace).await? {
        let last_used = if server.spec.running { stamp(Timestamp::now()) } else { server.status.last_used.clone() };
        let row = Row { owner: server.spec.owner.name.clone(), server: server.name().to_owned(), last_used };
        rows.insert(key(server.namespace(), &server.spec), row);
    }
    rows.retain(|[_, hub, ..], _| options.hub.as_ref().is_none_or(|wanted| wanted == hub));
    let mut rows: Vec<_> = rows
        .into_iter()
        .map(|([namespace, hub, claim, folder], row)| {
            [namespace, hub, row.owner, claim, folder, row.last_used, row.server]
        })
        .collect();
    rows.sort();
    let columns = ["namespace", "hub", "owner", "claim", "folder", "lastUsed", "server"];
    options.report.print(columns, rows.into_iter().map(|row| row.map(Value::from)).collect())
}
