//! The API server's audit log, which says exactly what each user asked of it.

use std::fs;
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, Result};
use serde_json::{Value, json};

const WRITES: [&str; 5] = ["create", "update", "patch", "delete", "deletecollection"];

/// One request for a resource. What does not apply to it is empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AuditEntry {
    /// `create`, `patch`, `list` and so on.
    pub verb: String,
    /// The plural, such as `deployments`.
    pub resource: String,
    /// Such as `status`.
    pub subresource: String,
    /// The object's namespace.
    pub namespace: String,
    /// The object's name.
    pub name: String,
    /// The HTTP status of the answer.
    pub code: u16,
    /// Whether the request had `dryRun` set.
    pub dry_run: bool,
    /// When the request arrived.
    pub time: SystemTime,
}

impl AuditEntry {
    /// Whether the request tried to change something, with or without success.
    pub fn is_write(&self) -> bool {
        !self.dry_run && WRITES.contains(&self.verb.as_str())
    }

    fn from_event(event: &Value) -> Result<Self> {
        let text = |pointer| event.pointer(pointer).and_then(Value::as_str).unwrap_or_default().to_owned();
        Ok(Self {
            verb: text("/verb"),
            resource: text("/objectRef/resource"),
            subresource: text("/objectRef/subresource"),
            namespace: text("/objectRef/namespace"),
            name: text("/objectRef/name"),
            code: event["responseStatus"]["code"].as_u64().unwrap_or_default().try_into()?,
            dry_run: text("/requestURI").contains("dryRun="),
            time: text("/requestReceivedTimestamp").parse::<jiff::Timestamp>()?.into(),
        })
    }
}

pub(super) fn policy(reads: bool) -> Value {
    let mut rules = vec![
        json!({"level": "None", "users": ["system:apiserver"]}),
        json!({"level": "None", "nonResourceURLs": ["*"]}),
        json!({"level": "Metadata", "verbs": WRITES}),
    ];
    if reads {
        rules.push(json!({"level": "Metadata", "verbs": ["get", "list"]}));
        // A watch counts when it opens, since it may never complete.
        rules.push(json!({"level": "Metadata", "verbs": ["watch"], "omitStages": ["ResponseComplete"]}));
    }
    json!({"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "omitStages": ["RequestReceived"], "rules": rules})
}

pub(super) fn read(log: &Path, user: &str) -> Result<Vec<AuditEntry>> {
    let log = fs::read(log).with_context(|| format!("reading {}", log.display()))?;
    let mention = format!(r#""username":"{user}""#);
    String::from_utf8_lossy(&log)
        .lines()
        .filter(|line| line.contains(&mention))
        // The last line may be half written.
        .filter_map(|line| serde_json::from_str::<Value>(line).ok())
        .filter(|event| event["user"]["username"] == user)
        .map(|event| AuditEntry::from_event(&event).with_context(|| format!("reading the audit event {event}")))
        .collect()
}
