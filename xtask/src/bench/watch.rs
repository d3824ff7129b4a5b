//! Follows the objects of one type on a thread of its own.

use std::sync::mpsc::Sender;
use std::thread;

use anyhow::Result;
use serde_json::Value;

use super::kind::Type;
use super::stage::START_TIMEOUT;
use crate::testbed::{Api, wait_for};

/// Asks for whole objects.
pub const WHOLE: &str = "application/json";
/// Asks for their metadata alone.
pub const METADATA: &str = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1";
/// Asking for the latest state instead stalls for three seconds where etcd is too old to report its progress.
const ANY_VERSION: &str = "0";

/// Sends what `read` makes of each watch event. It ends when nobody listens, or with an error when the API server does.
pub fn follow<T: Send + 'static>(
    api: &Api,
    (api_version, kind): Type,
    form: &'static str,
    sender: Sender<Result<T>>,
    read: impl Fn(Value) -> Option<T> + Send + 'static,
) -> Result<()> {
    let (api, path) = (api.clone(), api.path(api_version, kind, "", "")?);
    // The API server refuses a watch until it has filled its cache for the type.
    wait_for("a watch to be accepted", START_TIMEOUT, || api.watch(&path, ANY_VERSION, METADATA).map(drop))?;
    thread::spawn(move || {
        let forward = || -> Result<()> {
            let mut version = ANY_VERSION.to_owned();
            loop {
                for event in api.watch(&path, &version, form)? {
                    let event = event?;
                    // An error event has no version, so the next watch starts from the present state.
                    version = event["object"]["metadata"]["resourceVersion"].as_str().unwrap_or(ANY_VERSION).to_owned();
                    if read(event).is_some_and(|item| sender.send(Ok(item)).is_err()) {
                        return Ok(());
                    }
                }
            }
        };
        if let Err(error) = forward() {
            let _ = sender.send(Err(error));
        }
    });
    Ok(())
}
