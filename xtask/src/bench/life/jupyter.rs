//! A stand-in for every Notebook's Jupyter server. Those with an even number have a busy kernel.

use std::collections::HashMap;
use std::net::TcpListener;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use axum::http::Response;
use jiff::Timestamp;
use serde_json::json;

use crate::stand_in::server::{respond, serve};

/// In a cluster each Notebook is a host of its own, so no contestant may gain by keeping a connection to this one.
const HEADERS: [(&str, &str); 2] = [("content-type", "application/json"), ("connection", "close")];

/// It goes by a request's path alone, so it can also be named as an HTTP proxy. It passes nothing on.
#[derive(Clone)]
pub struct Jupyter {
    pub url: String,
    started: Timestamp,
    asked: Arc<Mutex<Asked>>,
}

/// What the stand-in has been asked.
#[derive(Clone, Default)]
pub struct Asked {
    /// How often each Notebook, by its name, was asked for its kernels. Every culler's probe does that once.
    pub probes: HashMap<String, usize>,
    pub requests: usize,
}

impl Jupyter {
    pub fn start() -> Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0")?;
        let url = format!("http://{}", listener.local_addr()?);
        let jupyter = Self { url, started: Timestamp::now(), asked: Arc::default() };
        let serving = jupyter.clone();
        serve(listener, move |request| serving.answer(request.uri().path()))?;
        Ok(jupyter)
    }

    /// Returns what it has been asked since the last call.
    pub fn take(&self) -> Asked {
        std::mem::take(&mut self.asked.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn answer(&self, path: &str) -> Response<String> {
        let segments: Vec<_> = path.split('/').collect();
        let ["", "notebook", _, name, "api", topic] = segments[..] else { return respond(404, &HEADERS, "{}") };
        let is_busy = name.ends_with(['0', '2', '4', '6', '8']);
        let last_activity = format!("{:.6}", if is_busy { Timestamp::now() } else { self.started });
        let mut asked = self.asked.lock().unwrap_or_else(PoisonError::into_inner);
        asked.requests += 1;
        let body = match topic {
            "kernels" => {
                *asked.probes.entry(name.to_owned()).or_default() += 1;
                json!([{
                    "id": "00000000-0000-4000-8000-000000000000",
                    "name": "python3",
                    "last_activity": last_activity,
                    "execution_state": if is_busy { "busy" } else { "idle" },
                    "connections": 1,
                }])
            }
            "terminals" => json!([]),
            "status" => {
                let started = format!("{:.6}", self.started);
                json!({"started": started, "last_activity": last_activity, "connections": 1, "kernels": 1})
            }
            _ => return respond(404, &HEADERS, "{}"),
        };
        respond(200, &HEADERS, body)
    }
}
