//! A stand-in for the gateway, as berth's canary and the gate's own test reach it.

use std::collections::HashMap;
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use xtask::stand_in::server::{respond, serve};

use super::visitor::send;

/// How it treats one namespace's host.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Habit {
    #[default]
    AsksTheGate,
    DropsTheFilter,
    /// It shows the gate every header but this one.
    Hides(&'static str),
    AsksOnlyWithoutAPort,
    /// It cannot reach the gate.
    Fails,
    /// It asks the gate, and does not know of the pod yet.
    HasNoEndpoint,
}

#[derive(Default)]
struct Hosts {
    habits: HashMap<String, Habit>,
    requests: HashMap<String, usize>,
}

pub struct Gateway {
    pub url: String,
    hosts: Arc<Mutex<Hosts>>,
}

impl Gateway {
    pub fn start(gate_url: String) -> Self {
        let (listener, hosts) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<Mutex<Hosts>>::default());
        let gateway = Self { url: format!("http://{}", listener.local_addr().unwrap()), hosts: hosts.clone() };
        serve(listener, move |request| {
            let host = request.headers()["host"].to_str().unwrap().to_lowercase();
            let namespace = host.split('.').next().unwrap();
            let habit = {
                let mut hosts = hosts.lock().unwrap();
                *hosts.requests.entry(namespace.to_owned()).or_default() += 1;
                hosts.habits.get(namespace).copied().unwrap_or_default()
            };
            let mut headers = request.headers().clone();
            if let Habit::Hides(name) = habit {
                headers.remove(name);
            }
            if habit != Habit::DropsTheFilter && !(habit == Habit::AsksOnlyWithoutAPort && host.contains(':')) {
                match send("GET", &format!("{gate_url}/check/envoy{}", request.uri()), headers) {
                    Ok(answer) if habit != Habit::Fails && answer.status() != 200 => return answer,
                    Ok(_) if habit != Habit::Fails => {}
                    _ => return respond(500, &[], ""),
                }
            }
            match request.uri().path() {
                "/.berth/canary" => respond(302, &[("location", "http://open.invalid/.berth/canary")], ""),
                _ => respond(if habit == Habit::HasNoEndpoint { 503 } else { 200 }, &[], ""),
            }
        })
        .unwrap();
        gateway
    }

    pub fn adopt(&self, namespace: &str, habit: Habit) {
        self.hosts.lock().unwrap().habits.insert(namespace.to_owned(), habit);
    }

    pub fn requests(&self, namespace: &str) -> usize {
        self.hosts.lock().unwrap().requests.get(namespace).copied().unwrap_or_default()
    }
}
