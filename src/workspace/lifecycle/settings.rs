//! The flags of the lifecycle policy.

use std::time::Duration;

use super::{LAST_ACTIVITY, prober};
use crate::framework::usage::Policy;
use crate::k8s::duration;

#[derive(Clone, Debug, clap::Args)]
#[group(id = "lifecycle")]
pub struct Settings {
    /// How long a workspace may be idle, unless its namespace says otherwise
    #[arg(long, default_value = "24h", value_name = "DURATION", value_parser = duration::setting)]
    idle_time: Duration,
    /// The idle time of a pod with an extended resource or a resource claim [default: as for any other]
    #[arg(long, value_name = "DURATION", value_parser = duration::setting)]
    accelerator_idle_time: Option<Duration>,
    /// How long a workspace may run, even if it is busy [default: no limit]
    #[arg(long, value_name = "DURATION", value_parser = duration::setting)]
    max_run_time: Option<Duration>,
    /// How far ahead a user may put off an idle stop
    #[arg(long, default_value = "7d", value_name = "DURATION", value_parser = duration::setting)]
    max_keep: Duration,
    /// How long before a stop it is announced
    #[arg(long, default_value = "30m", value_name = "DURATION", value_parser = duration::setting)]
    stop_warning: Duration,
    /// How often activity is read
    #[arg(long, default_value = "1m", value_name = "DURATION", value_parser = duration::setting)]
    probe_period: Duration,
    /// Where a server is asked about its activity, with its Service's {name}, {namespace}, {domain} and {port} filled in
    #[arg(long, default_value = "http://{name}.{namespace}.svc.{domain}:{port}", value_name = "URL", value_parser = url_setting)]
    probe_url: String,
    #[command(flatten)]
    pub signals: prober::Settings,
}

impl Settings {
    pub fn policy(&self, stops_idle: bool, domain: &str, request_period: Duration) -> Policy {
        Policy {
            request_period,
            stops_idle,
            idle_time: self.idle_time,
            accelerator_idle_time: self.accelerator_idle_time,
            max_run_time: self.max_run_time,
            max_keep: self.max_keep,
            warning: self.stop_warning,
            probe_period: self.probe_period,
            probe_url: self.probe_url.replace("{domain}", domain),
            activity_annotations: &[LAST_ACTIVITY],
        }
    }
}

/// Parses the URL template at which servers are probed.
pub fn url_setting(text: &str) -> Result<String, String> {
    let placeholders = ["{name}", "{namespace}", "{domain}", "{port}"];
    let example = placeholders.iter().fold(text.to_owned(), |url, placeholder| url.replace(placeholder, "1"));
    let is_usable =
        example.parse::<http::Uri>().is_ok_and(|url| url.scheme_str() == Some("http")) && !example.contains('{');
    if is_usable { Ok(text.trim_end_matches('/').to_owned()) } else { Err("expected an http URL".to_owned()) }
}
