//! Seeded nonsense in the gate's cookies, tickets, forms, hosts and paths. `GATE_FUZZ_SEED` varies it.

use std::io::{BufRead, Write};

use fastrand::Rng;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use xtask::stand_in::provider::parameters;
use xtask::testbed::SYSTEM_NAMESPACE;

use super::login::{keys, seal, unseal};
use super::*;

const REQUESTS: usize = 3000;
const PIECES: [&[u8]; 16] = [
    b"/",
    b"..",
    b"%",
    b"%00",
    b"%ff",
    b"%0d%0a",
    b"\xff",
    "é".as_bytes(),
    b"=",
    b";",
    b"&",
    b"?",
    b"@",
    b":",
    b"\\",
    b"\"",
];

fn damage(text: &str, random: &mut Rng) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..random.usize(1..4) {
        let at = random.usize(..=bytes.len());
        let piece = PIECES[random.usize(..PIECES.len())];
        match random.u8(..8) {
            0 => bytes.truncate(at),
            1 => drop(bytes.splice(at..at, piece.repeat(random.usize(..4000)))),
            2 => drop(bytes.drain(..at)),
            _ => drop(bytes.splice(at..at, piece.iter().copied())),
        }
    }
    bytes
}

/// Replaces one value somewhere in the JSON.
fn damage_json(value: &mut Value, random: &mut Rng) {
    let mut children: Vec<_> = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(members) => members.values_mut().collect(),
        _ => Vec::new(),
    };
    if !children.is_empty() && random.u8(..10) > 0 {
        return damage_json(children.swap_remove(random.usize(..children.len())), random);
    }
    let text = String::from_utf8_lossy(&damage(value.as_str().unwrap_or_default(), random)).into_owned();
    let odd = [json!(null), json!(i64::MAX), json!(i64::MIN), json!(253_402_207_200_000_i64), json!(255), json!([])];
    *value = if value.is_string() { text.into() } else { odd[random.usize(..odd.len())].clone() };
}

#[test]
fn no_cookie_ticket_form_host_or_path_makes_the_gate_panic() {
    let team = Team::new();
    let replica = team.site.replica(&[]);
    let keys = keys(team.site, SYSTEM_NAMESPACE);
    let origin = team.origin();
    let mut ada = team.member_at(&replica);
    let step = |stop: &str| {
        let mut newcomer = Visitor::at(&replica, &team.site.provider, &team.user);
        (newcomer.follow_until(&team.lab(&"long/".repeat(200)), stop).unwrap(), newcomer)
    };
    let home = ada.await_page(&format!("{HOME}/"), |page| page.labelled_link("Stop lab").is_some());
    let button = ada.confirming(&home, "Stop lab");
    // Each is a request that works, with the purpose of the sealed value in its query or its form.
    let mut seeds = vec![(button.url, ada.clone(), Some(("order", button.token)))];
    for (stop, purpose, parameter) in [("/login?to=", "return", "to"), ("/.berth/login?", "ticket", "ticket")] {
        let (url, visitor) = step(stop);
        seeds.push((url.clone(), visitor, Some((purpose, parameters(&url)[parameter].clone()))));
    }
    let (callback, visitor) = step("/callback?");
    seeds.push((callback, visitor, None));
    seeds.extend(
        [team.lab("a/b?c"), format!("{HOME}/"), format!("{origin}/.berth/act/a?b")].map(|url| (url, ada.clone(), None)),
    );

    let mut random = Rng::with_seed(std::env::var("GATE_FUZZ_SEED").map_or(1, |seed| seed.parse().unwrap()));
    let mut statuses = std::collections::BTreeSet::new();
    for _ in 0..REQUESTS {
        let (url, visitor, sealed) = &seeds[random.usize(..seeds.len())];
        let (host, path) = url.strip_prefix("https://").map(|rest| rest.split_at(rest.find('/').unwrap())).unwrap();
        // Sealing with the real key lets the nonsense reach the code behind the decryption.
        let reseal = |purpose: &str, sealed: &str, random: &mut Rng| {
            let name = format!("{purpose} https://{host}");
            let mut content = unseal(&keys, &name, sealed).unwrap();
            damage_json(&mut content, random);
            seal(&keys[0], &name, &content)
        };
        let mut jar = Vec::new();
        for ((_, name), value) in visitor.cookies.iter().filter(|((of, _), _)| of == host) {
            let value =
                if name == SESSION && random.u8(..4) == 0 { &reseal("session", value, &mut random) } else { value };
            jar.push(format!("{name}={value}"));
        }
        let mut parts = [host.to_owned(), path.to_owned(), jar.join("; "), String::new()];
        if let Some((purpose, value)) = sealed {
            let value = utf8_percent_encode(&reseal(purpose, value, &mut random), NON_ALPHANUMERIC).to_string();
            match path.split_once('=') {
                Some((start, _)) => parts[1] = format!("{start}={value}"),
                None => parts[3] = format!("token={value}"),
            }
        }
        let damaged = random.usize(..6);
        let [host, path, jar, form] = [0, 1, 2, 3].map(|index| {
            if index == damaged { damage(&parts[index], &mut random) } else { parts[index].clone().into() }
        });
        let method: &[u8] = if url.contains("/.berth/act") { b"POST " } else { b"GET " };
        let rest = format!(
            "\r\nSec-Fetch-Mode: navigate\r\nContent-Type: application/x-www-form-urlencoded\r\nContent-Length: {}\r\n\r\n",
            form.len()
        );
        let request =
            [method, &path, b" HTTP/1.1\r\nHost: ", &host, b"\r\nCookie: ", &jar, rest.as_bytes(), &form].concat();

        let mut socket = pod::send(replica.url.trim_start_matches("http://"), "").unwrap();
        let mut status = String::new();
        // The gate may refuse a request and close the connection before it has read all of it.
        let _ = socket.get_mut().write_all(&request).and_then(|()| socket.read_line(&mut status));
        statuses.extend(status.split(' ').nth(1).map(str::to_owned));
    }
    let log = replica.log();
    assert!(!log.contains("panicked"), "{:.2000}", &log[log.find("panicked").unwrap_or_default()..]);
    assert!(["200", "303", "400", "403", "404"].iter().all(|status| statuses.contains(*status)), "{statuses:?}");
    assert!(!statuses.contains("500"), "{statuses:?}");
}
