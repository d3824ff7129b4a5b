//! `berth usage`: the hours of users' servers, by month.

use std::collections::BTreeMap;

use clap::ValueEnum;
use jiff::Timestamp;
use serde_json::Value;

use super::{list, report};
use crate::kinds::hub::UserServer;
use crate::kinds::hub::api::MonthlyUse;

#[derive(Clone, Copy, ValueEnum)]
enum By {
    User,
    Hub,
    Size,
}

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    report: report::Options,
    /// What each row is for
    #[arg(long, value_enum, default_value = "user")]
    by: By,
    /// Only this month, in UTC [default: all of the last 13]
    #[arg(long, value_name = "YYYY-MM", value_parser = month)]
    month: Option<String>,
}

fn month(text: &str) -> Result<String, &'static str> {
    let first: jiff::civil::Date =
        format!("{}-01", text.trim()).parse().map_err(|_| "expected a month such as 2030-01")?;
    Ok(first.strftime("%Y-%m").to_string())
}

pub async fn run(options: &Options) -> anyhow::Result<()> {
    let client = options.report.access.connect().await?;
    let now = Timestamp::now();
    // The key is the month, the row's name, and what tells two users of one name apart.
    let mut sums = BTreeMap::<_, [f64; 4]>::new();
    for server in list::<UserServer>(&client, options.report.namespace(&client)).await? {
        for used in server.status.usage_until(now) {
            if options.month.as_ref().is_some_and(|month| *month != used.month) {
                continue;
            }
            let (name, id) = match options.by {
                By::User => (server.spec.owner.name.clone(), server.spec.owner.id.clone()),
                By::Hub => (format!("{}/{}", server.namespace(), server.spec.hub), String::new()),
                By::Size => (format!("{}/{}/{}", server.namespace(), server.spec.hub, used.size), String::new()),
            };
            let added = hours(&used);
            sums.entry((used.month, name, id)).or_default().iter_mut().zip(added).for_each(|(sum, more)| *sum += more);
        }
    }
    let row = |((month, name, _), hours): ((String, String, String), [f64; 4])| {
        let [hours, cpu, memory, accelerators] = hours.map(|hours| Value::from((hours * 1e4).round() / 1e4));
        [month.into(), name.into(), hours, cpu, memory, accelerators]
    };
    let name = match options.by {
        By::User => "user",
        By::Hub => "hub",
        By::Size => "size",
    };
    let columns = ["month", name, "hours", "cpuHours", "memoryGibHours", "acceleratorHours"];
    options.report.print(columns, sums.into_iter().map(row).collect())
}

/// Returns the hours of running, of one CPU, of 1Gi of memory and of one accelerator.
fn hours(used: &MonthlyUse) -> [f64; 4] {
    let in_units = [
        (used.seconds, 1.0),
        (used.milli_cpu_seconds, 1000.0),
        (used.mebibyte_seconds, 1024.0),
        (used.accelerator_seconds, 1.0),
    ];
    in_units.map(|(seconds, per_unit)| seconds as f64 / per_unit / 3600.0)
}
