//! Reads a response of the API server piece by piece, so that memory holds one object and never a whole list.

use axum::body::Bytes;
use http_body_util::BodyExt;
use http_body_util::combinators::UnsyncBoxBody;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::k8s::api_error::ApiError;

type Body = UnsyncBoxBody<Bytes, kube::Error>;

/// If a large object has grown the buffer past this size, the buffer is shrunk again afterwards.
const MAX_IDLE_BUFFER_BYTES: usize = 64 << 10;

pub struct ResponseReader {
    body: Body,
    buffer: Vec<u8>,
    /// Where the unread part of the buffer starts.
    start: usize,
    /// The length of the last value. The items of a list have similar sizes, so this predicts how much to read before
    /// parsing the next.
    last_length: usize,
}

impl ResponseReader {
    pub fn new(body: Body) -> Self {
        Self { body, buffer: Vec::new(), start: 0, last_length: 0 }
    }

    fn unread(&self) -> &[u8] {
        &self.buffer[self.start..]
    }

    /// Appends the body's next frame to the buffer. Returns `false` at the end of the body.
    async fn fill(&mut self) -> Result<bool, ApiError> {
        self.buffer.drain(..std::mem::take(&mut self.start));
        if self.buffer.capacity() > MAX_IDLE_BUFFER_BYTES.max(4 * self.buffer.len()) {
            self.buffer.shrink_to_fit();
        }
        let Some(frame) = self.body.frame().await else { return Ok(false) };
        let frame = frame.map_err(|error| ApiError::of_transport(&error))?;
        self.buffer.extend_from_slice(&frame.into_data().unwrap_or_default());
        Ok(true)
    }

    /// Returns the next whole line, or `None` at the end.
    pub async fn line(&mut self) -> Result<Option<&[u8]>, ApiError> {
        let mut searched = 0;
        loop {
            if let Some(rest) = memchr::memchr(b'\n', &self.unread()[searched..]) {
                let line = self.start..self.start + searched + rest;
                self.start = line.end + 1;
                return Ok(Some(&self.buffer[line]));
            }
            searched = self.unread().len();
            if !self.fill().await? {
                return Ok(None);
            }
        }
    }

    /// Skips white space, and then consumes the next byte if it is `punctuation`. Returns whether it was.
    pub async fn accept(&mut self, punctuation: u8) -> Result<bool, ApiError> {
        loop {
            self.start = self.buffer.len() - self.unread().trim_ascii_start().len();
            if let Some(&next) = self.unread().first() {
                self.start += usize::from(next == punctuation);
                return Ok(next == punctuation);
            }
            if !self.fill().await? {
                return Err(ApiError::no_response("the API server's answer broke off"));
            }
        }
    }

    /// Consumes the next JSON value. If the value is incomplete, it is parsed again only when the unread text has
    /// doubled, which keeps the total work linear.
    pub async fn value(&mut self) -> Result<Box<RawValue>, ApiError> {
        while self.unread().len() < self.last_length + self.last_length / 4 && self.fill().await? {}
        loop {
            self.start = self.buffer.len() - self.unread().trim_ascii_start().len();
            let error = match Box::<RawValue>::deserialize(&mut serde_json::Deserializer::from_slice(self.unread())) {
                Ok(value) => {
                    self.last_length = value.get().len();
                    self.start += self.last_length;
                    return Ok(value);
                }
                Err(error) => error,
            };
            // Any parse error may only mean that the value is incomplete. For example, a number that is cut after its
            // sign is reported as invalid.
            let parsed_length = self.unread().len();
            while self.unread().len() <= 2 * parsed_length && self.fill().await? {}
            if self.unread().len() == parsed_length {
                return Err(ApiError::no_response(error));
            }
        }
    }

    /// Reads to the end, so that the connection can be used again.
    pub async fn finish(&mut self) -> Result<(), ApiError> {
        while self.fill().await? {
            self.buffer.clear();
        }
        Ok(())
    }
}
