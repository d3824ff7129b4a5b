//! The API server's audit log, which says exactly what each user asked of it.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::Tail;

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

/// The entries that have been read so far, by user. Tests poll the log, so each line is parsed only once.
#[derive(Debug, Default)]
pub(super) struct Readings(HashMap<String, (Tail, Vec<AuditEntry>)>);

impl Readings {
    /// Catches up with `log`, and returns all that `user` has asked.
    pub fn of(&mut self, log: &Path, user: &str) -> Result<&[AuditEntry]> {
        let (tail, entries) = match self.0.entry(user.to_owned()) {
            Entry::Occupied(reading) => reading.into_mut(),
            Entry::Vacant(place) => place.insert((Tail::from_start(log)?, Vec::new())),
        };
        let mention = format!(r#""username":"{user}""#);
        for line in tail.new_lines()?.iter().filter(|line| line.contains(&mention)) {
            // An API server that was killed may have left half a line.
            let Ok(event) = serde_json::from_str::<Value>(line) else { continue };
            if event["user"]["username"] == user {
                entries
                    .push(AuditEntry::from_event(&event).with_context(|| format!("reading the audit event {line}"))?);
            }
        }
        Ok(entries)
    }
}
