//! The questions of one view that only the API server can answer: about what is not cached, or cached only in outline.

use futures::StreamExt;
use parking_lot::Mutex;

use super::cache::Cache;
use super::client::Client;
use super::fair::{Permit, Semaphore};
use crate::framework::view::Unknown;
use crate::k8s::meta::Key;
use crate::k8s::names::{is_label, is_subdomain};
use crate::k8s::resource::Resource;
use crate::k8s::stored::Stored;

/// These bound the calls and the memory that one object can cause. What is past them stays unknown.
const MOST_QUESTIONS: usize = 64;
const MOST_BYTES: usize = 12 << 20;
const CONCURRENT_FETCHES: usize = 4;

pub type Answer = Result<Option<Stored>, Unknown>;

#[derive(Default)]
pub struct Fetches {
    questions: Mutex<Vec<Question>>,
    /// It is held from the first large object on, since all that is made from that is large too.
    room: Mutex<Option<Permit>>,
}

struct Question {
    resource: &'static Resource,
    key: Key,
    /// The version of the outline that it was asked for, if there was one.
    outline: Option<u64>,
    /// It is `None` until the question has been put.
    answer: Option<Answer>,
}

impl Question {
    fn stored(&self) -> Option<&Stored> {
        self.answer.as_ref()?.as_ref().ok()?.as_ref()
    }

    fn is_older_than(&self, outline: Option<u64>) -> bool {
        self.answer.is_some() && self.outline.max(self.stored().map(|stored| stored.version)) < outline
    }
}

impl Fetches {
    /// Returns the answer if it is there. Otherwise the question is noted for `put`.
    pub fn ask(&self, resource: &'static Resource, key: Key, outline: Option<u64>) -> Answer {
        if outline.is_none() && (!is_subdomain(&key.name) || (resource.namespaced && !is_label(&key.namespace))) {
            return Ok(None);
        }
        let mut questions = self.questions.lock();
        match questions.iter_mut().rfind(|question| question.resource == resource && question.key == key) {
            // Its text is given up. It stays in the list, so that an object that keeps changing uses up the questions.
            Some(outdated) if outdated.is_older_than(outline) => {
                (outdated.outline, outdated.answer) = (Some(0), Some(Ok(None)));
            }
            Some(Question { answer, .. }) => return answer.clone().unwrap_or(Err(Unknown(resource))),
            None => {}
        }
        if questions.len() < MOST_QUESTIONS {
            questions.push(Question { resource, key, outline, answer: None });
        }
        Err(Unknown(resource))
    }

    pub fn has_open_questions(&self) -> bool {
        self.questions.lock().iter().any(|question| question.answer.is_none())
    }

    /// Puts the open questions to the API server.
    pub async fn put(&self, client: &Client, cache: &Cache, rooms: &Semaphore) {
        let open: Vec<_> = {
            let questions = self.questions.lock();
            let open = questions.iter().enumerate().filter(|(_, question)| question.answer.is_none());
            open.map(|(index, it)| (index, it.resource, it.key.clone(), it.outline.is_some())).collect()
        };
        if let Some((_, _, key, _)) = open.iter().find(|(.., is_large)| *is_large)
            && self.room.lock().is_none()
        {
            let room = rooms.acquire(&key.namespace, 1).await;
            *self.room.lock() = Some(room);
        }
        let fetch = |(index, resource, key, _)| async move {
            let answer = self.fetch(client, cache, resource, key).await;
            let question: &mut Question = &mut self.questions.lock()[index];
            question.answer = Some(answer);
        };
        let fetches: Vec<_> = open.into_iter().map(fetch).collect();
        futures::stream::iter(fetches).buffer_unordered(CONCURRENT_FETCHES).count().await;
    }

    async fn fetch(&self, client: &Client, cache: &Cache, resource: &'static Resource, key: Key) -> Answer {
        let held: usize = self.questions.lock().iter().filter_map(Question::stored).map(|it| it.json.len()).sum();
        if held > MOST_BYTES {
            return Err(Unknown(resource));
        }
        match client.get_text(resource, &key.namespace, &key.name).await {
            Ok(Some(text)) => cache.trim(resource, &text).map(|trimmed| Some(trimmed.stored)).ok_or(Unknown(resource)),
            Ok(None) => Ok(None),
            Err(_) => Err(Unknown(resource)),
        }
    }

    /// Whether the API server failed to answer something.
    pub fn has_gaps(&self) -> bool {
        self.questions.lock().iter().any(|question| matches!(question.answer, Some(Err(_))))
    }
}
