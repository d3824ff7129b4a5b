//! The login, its tickets and its cookies, and all that must not pass for those.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use cookie::{Cookie, CookieJar, Key};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use xtask::stand_in::provider::{ACCESS_TOKEN, SECRET, Signature, parameters};
use xtask::testbed::{SYSTEM_NAMESPACE, free_port};

use super::replica::token;
use super::*;

const TICKET: &str = "ticket";

pub fn keys(site: &Site, namespace: &str) -> Vec<Key> {
    let secret = site.world.api.get("v1", "Secret", namespace, "berth-gate").unwrap().unwrap();
    let keys = secret["data"].as_object().unwrap().iter().filter(|(name, _)| name.starts_with("key."));
    keys.map(|(_, key)| Key::from(&STANDARD.decode(key.as_str().unwrap()).unwrap())).collect()
}

/// Opens what the gate has sealed, with the keys from its Secret. It holds the time of its expiry and the value.
pub fn unseal(keys: &[Key], name: &str, sealed: &str) -> Option<Value> {
    let cookie = Cookie::new(name.to_owned(), sealed.to_owned());
    let opened = keys.iter().find_map(|key| CookieJar::new().private(key).decrypt(cookie.clone()))?;
    serde_json::from_str(opened.value()).ok()
}

pub fn seal(key: &Key, name: &str, content: &Value) -> String {
    let mut jar = CookieJar::new();
    jar.private_mut(key).add((name.to_owned(), content.to_string()));
    jar.get(name).unwrap().value().to_owned()
}

pub fn with_ticket(url: &str, ticket: &str) -> String {
    format!(
        "{}/.berth/login?{TICKET}={}",
        reqwest::Url::parse(url).unwrap().origin().ascii_serialization(),
        utf8_percent_encode(ticket, NON_ALPHANUMERIC)
    )
}

#[test]
fn a_login_ends_at_the_address_that_was_asked_for_and_leaves_no_token_anywhere() {
    let (team, other) = (Team::new(), Team::new());
    other.bind("edit", "User", &team.user);
    team.member();
    let (mut ada, url) = (Visitor::new(team.site, &team.user), team.lab("lab/tree/a%20b.ipynb?x=1&y=%2F"));
    let page = ada.open(&url);
    assert_eq!((page.status, &page.url), (200, &url));
    assert_eq!(ada.cookies.keys().map(|(_, name)| name).collect::<Vec<_>>(), [SESSION; 2]);

    let cookie = ada.cookies[&Visitor::slot(&url, SESSION)].clone();
    let content = unseal(&keys(team.site, SYSTEM_NAMESPACE), &format!("session {}", team.origin()), &cookie).unwrap();
    assert_eq!(
        content[1].as_object().unwrap().keys().collect::<Vec<_>>(),
        ["began", "issuer", "last_logout", "subject", "user"]
    );
    assert_eq!([&content[1]["issuer"], &content[1]["subject"]], [&team.site.provider.issuer, "1"]);
    assert_eq!(content[1]["user"], json!({"name": team.user, "groups": ["system:authenticated"]}));
    let log = team.site.gate.log();
    assert_has(&log, &format!(r#""message":"login","user":"{}""#, team.user));
    assert!([&*cookie, ACCESS_TOKEN, SECRET, "eyJ", "code-", "ticket="].iter().all(|secret| !log.contains(secret)));

    let second = ada.follow_until(&other.lab(""), &team.site.provider.issuer);
    assert!(second.is_err(), "a second host needs no second visit to the provider");
}

#[test]
fn a_ticket_works_once_for_a_minute_in_one_browser_on_one_host() {
    let (team, other) = (Team::new(), Team::new());
    let (keys, name, url) = (keys(team.site, SYSTEM_NAMESPACE), format!("ticket {}", team.origin()), team.lab(""));
    let mut ada = Visitor::new(team.site, &team.user);
    let ticket = parameters(&ada.follow_until(&url, TICKET).unwrap())[TICKET].clone();
    let content = unseal(&keys, &name, &ticket).unwrap();
    let life = content[0].as_i64().unwrap() - jiff::Timestamp::now().as_millisecond();
    assert!((1..=60_000).contains(&life), "{life}");
    let opens = |visitor: &Visitor, url: &str, ticket: &str| {
        let mut visitor = visitor.clone();
        assert_ne!(visitor.step(&with_ticket(url, ticket)).status, 200, "a ticket must not reach a pod");
        visitor.cookies.contains_key(&Visitor::slot(url, SESSION))
    };

    let (mut thief, nonce) = (Visitor::new(team.site, ""), "__Host-berth-nonce");
    assert!(!opens(&thief, &url, &ticket), "without the nonce");
    thief.step(&url);
    assert!(!opens(&thief, &url, &ticket), "with another nonce");
    thief.cookies.insert(Visitor::slot(&other.lab(""), nonce), ada.cookies[&Visitor::slot(&url, nonce)].clone());
    assert!(!opens(&thief, &other.lab(""), &ticket), "on another host");
    assert!(!opens(&ada, &url, &seal(&Key::generate(), &name, &content)), "forged");
    assert!(!opens(&ada, &url, &seal(&keys[0], &name, &json!([1, content[1]]))), "expired");

    assert!(opens(&ada, &url, &seal(&keys[0], &name, &content)));
    assert!(!opens(&ada, &url, &ticket), "replayed");
}

#[test]
fn a_cookie_opens_one_host_until_it_expires() {
    let (team, other) = (Team::new(), Team::new());
    other.bind("edit", "User", &team.user);
    let (keys, name, url) = (keys(team.site, SYSTEM_NAMESPACE), format!("session {}", team.origin()), team.lab(""));
    let mut ada = team.member();
    ada.await_status(&other.lab(""), 200);
    let cookie_of = |url: &str| ada.cookies[&Visitor::slot(url, SESSION)].clone();
    let content = unseal(&keys, &name, &cookie_of(&url)).unwrap();
    let old = json!([content[0], merged(content[1].clone(), json!({"began": 1}))]);
    for (what, cookie, status) in [
        ("its own", seal(&keys[0], &name, &content), 200),
        ("another host's", cookie_of(&other.lab("")), 401),
        ("the login host's", cookie_of(&format!("{HOME}/")), 401),
        ("forged", seal(&Key::generate(), &name, &content), 401),
        ("cut short", cookie_of(&url)[4..].to_owned(), 401),
        ("plain", STANDARD.encode(content.to_string()), 401),
        ("expired", seal(&keys[0], &name, &json!([1, content[1]])), 401),
        ("older than a session lasts", seal(&keys[0], &name, &old), 401),
    ] {
        let mut visitor = Visitor::new(team.site, "");
        visitor.cookies.insert(Visitor::slot(&url, SESSION), cookie);
        assert_eq!(visitor.fetch(&url).status, status, "{what}");
    }
}

#[test]
fn a_bad_id_token_logs_nobody_in() {
    let site = Site::shared();
    for (claims, signature, cause) in [
        (json!({}), Signature::OfAStranger, "ID token is not valid"),
        (json!({}), Signature::Absent, "ID token is not valid"),
        (json!({"iss": "https://elsewhere.example.org"}), Signature::Good, "Invalid issuer"),
        (json!({"aud": "another-client"}), Signature::Good, "Invalid audiences"),
        (json!({"exp": 1}), Signature::Good, "Expired"),
        (json!({"nonce": "another"}), Signature::Good, "Invalid nonce"),
        (json!({"nonce": null}), Signature::Good, "Invalid nonce"),
        (json!({"email_verified": false}), Signature::Good, "has not verified the address"),
        (json!({"email_verified": null}), Signature::Good, "does not say whether the address"),
        (json!({"email": null}), Signature::Good, "has no claim &quot;email&quot;"),
        (json!({"email": "system:kube-controller-manager"}), Signature::Good, "reserved"),
    ] {
        let mut visitor = Visitor::new(site, "ada@example.org");
        visitor.claims.as_object_mut().unwrap().extend(claims.as_object().unwrap().clone());
        visitor.signature = signature;
        let page = visitor.open(&format!("{HOME}/"));
        assert_eq!(page.verdict(), (403, "login-failed"), "{cause}");
        assert_has(&page.body, cause);
        assert!(visitor.cookies.keys().all(|(_, name)| name != SESSION));
    }
}

#[test]
fn a_callback_works_once_and_only_in_the_browser_that_began_the_login() {
    let (site, home) = (Site::shared(), format!("{HOME}/"));
    let mut ada = Visitor::new(site, "ada@example.org");
    let callbacks = [(); 2].map(|()| ada.follow_until(&home, "/callback?code").unwrap());
    let mut victim = Visitor::new(site, "bo@example.org");
    victim.follow_until(&home, "/callback?code").unwrap();
    assert!(victim.step(&callbacks[0]).location().starts_with(&site.provider.issuer));
    assert!(victim.cookies.keys().all(|(_, name)| name != SESSION));

    let mut copy = ada.clone();
    callbacks.iter().for_each(|callback| assert_eq!(ada.step(callback).location(), home, "tabs log in side by side"));
    assert!(copy.step(&callbacks[0]).location().starts_with(&site.provider.issuer));
    assert!(copy.cookies.keys().all(|(_, name)| name != SESSION));
}

#[test]
fn no_link_makes_the_gate_send_a_browser_to_another_site() {
    let team = Team::new();
    let mut ada = team.member();
    for to in ["https://evil.example", "//evil.example", "%2F%5Cevil.example"] {
        assert_eq!(ada.step(&format!("{HOME}/login?to={to}")).location(), format!("{HOME}/"));
    }
    for path in ["//evil.example/", "/%5Cevil.example", "/@evil.example", "/?to=//evil.example"] {
        let mut fresh = Visitor::new(team.site, &team.user);
        for visitor in [&mut ada, &mut fresh] {
            let end = visitor.open(&format!("{}{path}", team.origin())).url;
            assert_eq!(reqwest::Url::parse(&end).unwrap().origin().ascii_serialization(), team.origin());
        }
    }
}

#[test]
fn a_thousand_groups_and_a_long_address_break_no_cookie() {
    let team = Team::new();
    let groups: Vec<_> = (0..1000).map(|number| format!("{}-department-{number}", team.ns.name)).collect();
    team.bind("edit", "Group", &groups[999]);
    eventually("the last group to let its member in", || {
        let mut bo = Visitor::new(team.site, &format!("{}@example.org", "b".repeat(240)));
        bo.claims["groups"] = json!(groups);
        let long = team.lab(&"x".repeat(1400));
        let page = bo.open(&long);
        (page.status, page.url) == (200, long)
    });
}

#[test]
fn a_logout_ends_the_sessions_of_every_host_on_every_replica() {
    let (team, home) = (Team::new(), format!("{HOME}/"));
    let (mut ada, replica) = (team.member(), team.site.replica(&[]));
    let mut elsewhere = ada.clone();
    elsewhere.gate = replica.url.clone();
    assert_eq!(elsewhere.fetch(&team.lab("")).status, 200);

    assert_eq!(ada.post(&format!("{HOME}/logout")).location(), home);
    assert_has(&ada.step(&home).body, "You are logged out");
    assert_eq!(ada.fetch(&team.lab("")).status, 401);
    eventually("the other replica to know", || elsewhere.fetch(&team.lab("")).status == 401);

    let at_the_provider = ada.follow_until(&team.lab(""), &team.site.provider.issuer).unwrap();
    assert_eq!(parameters(&at_the_provider)["prompt"], "login");
    assert_eq!(ada.open(&at_the_provider).status, 200);
}

#[test]
fn a_session_outlives_a_rotation_and_ends_with_all_keys() {
    let team = Team::new();
    let (site, namespace, url) = (team.site, &team.ns.name, team.lab(""));
    team.ns.create("Secret", "berth-gate", json!({}));
    let admin = site.world.cluster.kubeconfig(ADMIN);
    let flags = ["--system-namespace", namespace, "--kubeconfig", admin.to_str().unwrap(), "--gate-key-rotation=1s"];
    let replicas = [(); 2].map(|()| site.replica(&flags));
    let mut ada = Visitor::new(site, &team.user);
    ada.gate = replicas[0].url.clone();
    ada.await_status(&url, 200);
    let first = keys(site, namespace).remove(0);

    let mut later = eventually("a login to be sealed with a newer key", || {
        let mut later = Visitor::new(site, &team.user);
        later.gate = replicas[1].url.clone();
        assert_eq!(later.open(&url).status, 200);
        let cookie = later.cookies[&Visitor::slot(&url, SESSION)].clone();
        unseal(std::slice::from_ref(&first), &format!("session {}", team.origin()), &cookie).is_none().then_some(later)
    });
    std::mem::swap(&mut ada.gate, &mut later.gate);
    assert_eq!([ada.fetch(&url).status, later.fetch(&url).status], [200; 2]);

    team.ns.patch("Secret", "berth-gate", json!({"data": null}));
    eventually("the sessions to end", || [ada.fetch(&url).status, later.fetch(&url).status] == [401; 2]);
    ada.await_status(&url, 200);
}

#[test]
fn while_the_provider_is_down_a_login_says_so_and_sessions_and_tokens_go_on() {
    let team = Team::new();
    team.bind("edit", "ServiceAccount", "default");
    let mut ada = team.member();
    let replica = team.site.replica(&[&format!("--oidc-issuer-url=http://127.0.0.1:{}", free_port().unwrap())]);
    let mut newcomer = Visitor::new(team.site, &team.user);
    (ada.gate, newcomer.gate) = (replica.url.clone(), replica.url.clone());

    let page = newcomer.open(&team.lab(""));
    assert_eq!(page.verdict(), (424, "provider-down"));
    assert_has(&page.body, "<h1>The login is not available</h1>");
    assert_has(&replica.log(), "Connection refused");
    assert_eq!(ada.fetch(&team.lab("")).status, 200);
    let bearer = format!("Bearer {}", token(&team.site.world.cluster, &team.ns.name, "default", Some("berth")));
    assert_eq!(newcomer.request("GET", &team.lab(""), &[("authorization", &bearer)]).status, 200);
}
