//! The questions of one view that only the API server can answer: about what is not cached, or cached only in outline.

use futures::StreamExt;
use parking_lot::Mutex;

use super::cache::Cache;
use super::client::Client;
use crate::framework::fair::{Permit, Semaphore};
use crate::framework::view::Unknown;
use crate::k8s::meta::Key;
use crate::k8s::names::{is_label, is_subdomain};
use crate::k8s::outline;
use crate::k8s::resource::Resource;
use crate::k8s::stored::Stored;

const CONCURRENT_FETCHES: usize = 4;

/// Bounds the calls and the memory that one object can cause. What is past it stays unknown.
#[derive(Clone, Copy)]
pub struct Allowance {
    questions: usize,
    bytes: usize,
}

pub const BY_NAME: Allowance = Allowance { questions: 64, bytes: 12 << 20 };
/// Anybody in a namespace can make objects that have a tag. They must leave enough for the workload that is to be stopped.
pub const BY_TAG: Allowance = Allowance { questions: 32, bytes: 4 << 20 };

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
    is_large: bool,
    allowance: Allowance,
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
    pub fn ask(&self, resource: &'static Resource, key: Key, outline: Option<u64>, allowance: Allowance) -> Answer {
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
        if questions.len() < allowance.questions {
            questions.push(Question { resource, key, outline, is_large: outline.is_some(), allowance, answer: None });
        }
        Err(Unknown(resource))
    }

    pub fn has_open_questions(&self) -> bool {
        self.questions.lock().iter().any(|question| question.answer.is_none())
    }

    /// Puts the open questions to the API server.
    pub async fn put(&self, client: &Client, cache: &Cache, rooms: &Semaphore) {
        let (mut open, mut large_in) = (Vec::new(), None);
        for (index, question) in self.questions.lock().iter().enumerate().filter(|(_, it)| it.answer.is_none()) {
            open.push(self.settle(index, client, cache));
            if question.is_large {
                large_in = Some(question.key.namespace.clone());
            }
        }
        if let Some(namespace) = large_in.filter(|_| self.room.lock().is_none()) {
            let room = rooms.acquire(&namespace, 1).await;
            *self.room.lock() = Some(room);
        }
        futures::stream::iter(open).buffer_unordered(CONCURRENT_FETCHES).count().await;
    }

    /// An answer that turns out to be large is dropped if there is no room yet, and its question stays open.
    async fn settle(&self, index: usize, client: &Client, cache: &Cache) {
        let answer = self.fetch(index, client, cache).await;
        let question = &mut self.questions.lock()[index];
        question.is_large |= matches!(&answer, Ok(Some(stored)) if outline::is_large(&stored.json));
        if !question.is_large || self.room.lock().is_some() {
            question.answer = Some(answer);
        }
    }

    async fn fetch(&self, index: usize, client: &Client, cache: &Cache) -> Answer {
        let (resource, key) = {
            let questions = self.questions.lock();
            let held: usize = questions.iter().filter_map(Question::stored).map(|stored| stored.json.len()).sum();
            let Question { resource, key, allowance, .. } = &questions[index];
            if held > allowance.bytes {
                return Err(Unknown(resource));
            }
            (*resource, key.clone())
        };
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
