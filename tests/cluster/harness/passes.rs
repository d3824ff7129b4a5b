//! Makes berth look at objects again, and learns from its log when it has.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use xtask::testbed::Tail;

use super::{Namespace, eventually};

const FINISHED: &str = "finished a pass";

impl Namespace<'_> {
    /// Touches every object of `kind`, and waits until berth has finished a pass that began by reading the touched one.
    #[track_caller]
    pub fn await_passes(&self, kind: &str) {
        let mut log = self.world.berth().tail().unwrap();
        let mut awaited: BTreeMap<_, _> = self.list(kind).iter().map(|object| self.touch(kind, object)).collect();
        assert!(!awaited.is_empty(), "there is no {kind} to pass over");
        eventually(&format!("a pass over each {kind}"), || {
            for pass in self.new_passes(kind, &mut log)? {
                awaited.retain(|name, version| pass["object"] != *name || pass["version"].as_u64() < Some(*version));
            }
            ensure!(awaited.is_empty(), "berth has not logged {FINISHED:?} for these versions: {awaited:?}");
            Ok(())
        });
    }

    /// Returns the entries of `log` for the passes over `kind` that have finished here since it was last read.
    pub fn new_passes(&self, kind: &str, log: &mut Tail) -> Result<Vec<Value>> {
        let lines = log.new_lines()?;
        // The first line may have lost its start, but then it is older than the tail.
        let passes = lines.iter().filter(|line| line.contains(FINISHED));
        let passes = passes.filter_map(|line| serde_json::from_str::<Value>(line).ok());
        Ok(passes.filter(|pass| pass["kind"] == kind && pass["namespace"] == self.name).collect())
    }

    /// Returns the object's name and its new resource version.
    fn touch(&self, kind: &str, object: &Value) -> (String, u64) {
        let name = object["metadata"]["name"].as_str().unwrap();
        // No child copies an annotation with this prefix.
        let touch = json!({"metadata": {"annotations": {"berth.dev/nudge": object["metadata"]["resourceVersion"]}}});
        (name.to_owned(), version(&self.patch(kind, name, touch)))
    }
}

pub(super) fn version(object: &Value) -> u64 {
    object["metadata"]["resourceVersion"].as_str().unwrap().parse().unwrap()
}
