//! Finds the events about an object.

use crate::framework::view::{Context, Unknown};
use crate::k8s::event::{PodEvent, Topic};
use crate::k8s::meta::ObjectMeta;
use crate::k8s::resource::{PROGRESS, WARNING};

/// Returns the object's events of these topics, latest first. The topics must be all normal ones, or all warnings.
pub fn about<A>(object: &ObjectMeta<A>, topics: &[Topic], cx: Context) -> Result<Vec<PodEvent>, Unknown> {
    let resource = if topics.iter().all(|topic| topic.is_normal()) { &PROGRESS } else { &WARNING };
    let stored = cx.view.tagged_partial(resource, &object.namespace, &object.uid)?;
    let mut events: Vec<PodEvent> = stored.iter().map(|stored| stored.read()).collect();
    events.retain(|event| event.topic().is_some_and(|topic| topics.contains(&topic)));
    events.sort_by(|a, b| (&b.last_timestamp, &b.metadata.name).cmp(&(&a.last_timestamp, &a.metadata.name)));
    Ok(events)
}

pub fn latest<A>(object: &ObjectMeta<A>, topic: Topic, cx: Context) -> Result<Option<PodEvent>, Unknown> {
    Ok(about(object, &[topic], cx)?.into_iter().next())
}

/// Removes the container runtime's `rpc error` wrapper from a message. Also removes container and sandbox IDs, which
/// would make the message differ at every attempt.
pub fn clean_message(message: &str) -> String {
    let is_id = |word: &&str| word.len() == 64 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    let ids = message.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(is_id);
    let text = ids.fold(message.to_owned(), |text, id| text.replace(&format!(" {id:?}"), "").replace(id, "..."));
    let unwrapped = text.split_once("rpc error: code = ").and_then(|(before, rest)| {
        let (_, description) = rest.split_once(" desc = ")?;
        Some(format!("{before}{description}"))
    });
    unwrapped.unwrap_or(text).trim_end_matches([' ', '\n', '.', ':']).to_owned()
}
