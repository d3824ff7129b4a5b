//! A list, and then a watch from its version, as one endless stream. kube's watcher does the same with whole pages.

use std::time::Duration;

use futures::Stream;
use kube::api::WatchParams;
use kube::core::Status;
use kube::runtime::watcher::Event;
use serde::Deserialize;
use serde_json::value::RawValue;
use tokio::time::{Instant, timeout_at};

use super::client::Client;
use super::list::{List, Selection};
use super::response_reader::ResponseReader;
use crate::k8s::api_error::{ApiError, ErrorKind};

/// kube asks the API server to end a watch after 290 s.
const MAX_WATCH_TIME: Duration = Duration::from_secs(300);
const MIN_WATCH_TIME: Duration = Duration::from_secs(1);
/// An error after a watch has been open this long is not a failure, since load balancers cut long-lived connections.
const ESTABLISHED_AFTER: Duration = Duration::from_secs(30);

/// An object as the API server sent it.
#[derive(Clone, Default)]
pub struct Text {
    pub json: Box<RawValue>,
    /// The resourceVersion of a watch event. An object from a list has none here.
    pub version: Option<u64>,
}

impl Text {
    pub fn bytes(&self) -> &[u8] {
        self.json.get().as_bytes()
    }
}

/// Returns the events of the selection. After an error the stream retries as soon as it is polled, so the caller must
/// back off.
pub fn events(client: Client, selection: Selection) -> impl Stream<Item = Result<Event<Text>, ApiError>> + Send {
    let list_watch = ListWatch { client, selection, version: String::new(), stage: Stage::Unlisted };
    futures::stream::unfold(list_watch, |mut list_watch| async move { Some((list_watch.next().await, list_watch)) })
}

struct ListWatch {
    client: Client,
    selection: Selection,
    /// The version that the next watch starts from.
    version: String,
    stage: Stage,
}

enum Stage {
    Unlisted,
    Listing(Box<List>),
    Listed,
    Watching { reader: ResponseReader, since: Instant },
}

/// One line of a watch.
#[derive(Deserialize)]
struct Line {
    #[serde(rename = "type")]
    kind: LineKind,
    object: Box<RawValue>,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum LineKind {
    Added,
    Modified,
    Deleted,
    Bookmark,
    Error,
}

impl ListWatch {
    async fn next(&mut self) -> Result<Event<Text>, ApiError> {
        loop {
            match self.step().await {
                Ok(None) => {}
                Ok(Some(event)) => return Ok(event),
                Err(error) => {
                    let can_resume = error.kind != ErrorKind::Expired && !matches!(self.stage, Stage::Listing(_));
                    self.stage = if can_resume { Stage::Listed } else { Stage::Unlisted };
                    return Err(error);
                }
            }
        }
    }

    async fn step(&mut self) -> Result<Option<Event<Text>>, ApiError> {
        match &mut self.stage {
            Stage::Unlisted => {
                self.stage = Stage::Listing(List::new(self.selection.clone()).into());
                Ok(Some(Event::Init))
            }
            Stage::Listing(list) => {
                if let Some(json) = list.next(&self.client).await? {
                    return Ok(Some(Event::InitApply(Text { json, version: None })));
                }
                self.version = list.version().ok_or_else(|| ApiError::no_response("the list has no version"))?;
                self.stage = Stage::Listed;
                Ok(Some(Event::InitDone))
            }
            Stage::Listed => {
                let since = Instant::now();
                let Selection { collection, labels, fields, is_metadata_only, .. } = self.selection.clone();
                let params = WatchParams { label_selector: labels, field_selector: fields, ..WatchParams::default() };
                let request = match is_metadata_only {
                    true => collection.watch_metadata(&params, &self.version),
                    false => collection.watch(&params, &self.version),
                };
                if let Ok(opened) = timeout_at(since + MAX_WATCH_TIME, self.client.open(request)).await {
                    self.stage = Stage::Watching { reader: opened?, since };
                }
                Ok(None)
            }
            Stage::Watching { reader, since } => {
                match timeout_at(*since + MAX_WATCH_TIME, reader.line()).await {
                    Ok(Ok(Some(line))) => {
                        let line = serde_json::from_slice(line).map_err(ApiError::no_response)?;
                        return self.handle_line(line);
                    }
                    Ok(Err(error)) if since.elapsed() < ESTABLISHED_AFTER => return Err(error),
                    Ok(Ok(None)) if since.elapsed() < MIN_WATCH_TIME => {
                        return Err(ApiError::no_response("the watch was closed as soon as it began"));
                    }
                    _ => self.stage = Stage::Listed,
                }
                Ok(None)
            }
        }
    }

    fn handle_line(&mut self, Line { kind, object }: Line) -> Result<Option<Event<Text>>, ApiError> {
        if let LineKind::Error = kind {
            let status: Status = serde_json::from_str(object.get()).map_err(ApiError::no_response)?;
            return Err(status.into());
        }
        self.version = version_of(&object).map_err(ApiError::no_response)?;
        if self.selection.is_custom {
            self.client.restores.note(&self.version);
        }
        let object = Text { json: object, version: self.version.parse().ok() };
        Ok(match kind {
            LineKind::Added | LineKind::Modified => Some(Event::Apply(object)),
            LineKind::Deleted => Some(Event::Delete(object)),
            LineKind::Bookmark | LineKind::Error => None,
        })
    }
}

fn version_of(object: &RawValue) -> serde_json::Result<String> {
    #[derive(Deserialize)]
    struct Head {
        metadata: Version,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Version {
        resource_version: String,
    }
    serde_json::from_str(object.get()).map(|head: Head| head.metadata.resource_version)
}
