//! The webhook's limits, over TLS, against a berth on loopback.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpStream};
use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use rustix::net::{AddressFamily, SocketType};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};
use serde_json::{Value, json};

use super::{notebook, pod, try_create, without_preflight};
use crate::harness::eventually;

type Tls = StreamOwned<ClientConnection, TcpStream>;
const MIB: usize = 1 << 20;

#[allow(deprecated, reason = "ring has no post-quantum key exchange, and is the one provider that berth is built with")]
fn ring() -> Arc<rustls::crypto::CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

fn connect() -> TcpStream {
    connect_from([127, 0, 0, 1])
}

fn connect_from(source: [u8; 4]) -> TcpStream {
    let target: SocketAddr = without_preflight().berth().webhook_url().trim_start_matches("https://").parse().unwrap();
    let socket = rustix::net::socket(AddressFamily::INET, SocketType::STREAM, None).unwrap();
    rustix::net::bind(&socket, &SocketAddr::from((source, 0))).unwrap();
    rustix::net::connect(&socket, &target).unwrap();
    let stream = TcpStream::from(socket);
    stream.set_read_timeout(Some(Duration::from_secs(100))).unwrap();
    stream
}

#[test]
fn a_response_is_small_whatever_the_review_holds() {
    let world = without_preflight();
    let long = "x".repeat(MIB);
    for (uid, namespace, name) in [(&*long, "a", "a"), ("1", &*long, "a"), ("1", "a", &*long)] {
        let object = json!({"apiVersion": "kubeflow.org/v1", "kind": "Notebook", "metadata": {"name": name}});
        let review = json!({"request": {"uid": uid, "namespace": namespace, "object": object}}).to_string();
        let mut stream = begin(&format!("Connection: close\r\nContent-Length: {}", review.len()));
        stream.write_all(review.as_bytes()).unwrap();
        let mut response = Vec::new();
        // The server may close the connection without TLS's own goodbye.
        let _ = stream.read_to_end(&mut response);
        assert!((12..8 << 10).contains(&response.len()), "{} bytes", response.len());
    }
    assert!(world.berth().log().lines().all(|line| !line.contains(&long[..1000])));
}

/// Sends the head of a request, with `framing` as its last header.
fn begin(framing: &str) -> Tls {
    begin_on(connect(), framing)
}

fn begin_on(stream: TcpStream, framing: &str) -> Tls {
    let kind = "ValidatingWebhookConfiguration";
    let registered =
        without_preflight().api.get("admissionregistration.k8s.io/v1", kind, "", "berth").unwrap().unwrap();
    let bundle =
        BASE64_STANDARD.decode(registered["webhooks"][0]["clientConfig"]["caBundle"].as_str().unwrap()).unwrap();
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(CertificateDer::pem_slice_iter(&bundle).map(Result::unwrap));
    let config = ClientConfig::builder_with_provider(ring())
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_root_certificates(roots)
        .with_no_client_auth();
    let mut tls =
        StreamOwned::new(ClientConnection::new(Arc::new(config), "127.0.0.1".try_into().unwrap()).unwrap(), stream);
    let head = format!(
        "POST /validate-kubeflow-org-v1-notebook HTTP/1.1\r\nHost: berth\r\nConnection: close\r\n{framing}\r\n\r\n"
    );
    // A refusal may come, and the connection close, before all is sent.
    let _ = tls.write_all(head.as_bytes());
    tls
}

/// The status and the body. An error after them is the reset of a connection whose request was not read to its end.
fn answer(mut tls: Tls) -> (u16, String) {
    let mut bytes = Vec::new();
    let ending = tls.read_to_end(&mut bytes);
    let text = String::from_utf8(bytes).unwrap();
    let (head, body) = text.split_once("\r\n\r\n").unwrap_or_else(|| panic!("no answer: {ending:?}"));
    (head[9..12].parse().unwrap(), body.to_owned())
}

fn post(body: &str) -> (u16, String) {
    let mut tls = begin(&format!("Content-Length: {}", body.len()));
    tls.write_all(body.as_bytes()).unwrap();
    answer(tls)
}

fn review(spec: &str) -> String {
    format!(
        r#"{{"request": {{"uid": "u", "namespace": "a", "object": {{"metadata": {{"name": "lab"}}, "spec": {spec}}}}}}}"#
    )
}

#[test]
fn a_body_past_seven_mib_is_refused_however_it_is_framed() {
    let refusal = (413, "a review may have at most 7 MiB\n".to_owned());
    assert_eq!(answer(begin(&format!("Content-Length: {}", 7 * MIB + 1))), refusal);
    let mut chunked = begin("Transfer-Encoding: chunked");
    chunked.write_all(format!("{:x}\r\n{}", 7 * MIB + 1, " ".repeat(7 * MIB + 1)).as_bytes()).unwrap();
    assert_eq!(answer(chunked), refusal);
}

#[test]
fn an_object_near_the_size_that_etcd_takes_is_admitted() {
    let large = pod(json!({"env": [{"name": "BLOB", "value": "x".repeat(MIB)}]}), json!({}));
    try_create(&without_preflight().namespace(), "Notebook", "large", notebook(large)).assert_clean();
}

#[test]
fn deep_nesting_is_an_ordinary_denial() {
    for depth in [70, 100_000] {
        let (code, body) = post(&review(&format!(r#"{{"a": {}{}}}"#, "[".repeat(depth), "]".repeat(depth))));
        let response = serde_json::from_str::<Value>(&body).unwrap()["response"].take();
        assert_eq!(
            (code, &response["uid"], &response["status"]["details"]["causes"][0]["reason"]),
            (200, &json!("u"), &json!("too-complex"))
        );
    }
}

#[test]
fn what_is_no_review_is_a_bad_request() {
    for body in ["", "[]", "{\"request\": {\"uid\": \"u\", \"object\": null}}", "{\"request\": "] {
        let (code, text) = post(body);
        assert!(code == 400 && text.starts_with("not an AdmissionReview: "), "{body}: {code} {text}");
    }
}

#[test]
fn stalled_callers_are_dropped_and_keep_nobody_else_out() {
    let mut no_handshake = connect();
    // Together they announce more than all bodies in flight may have.
    let stalled: Vec<_> = (0..8).map(|_| begin(&format!("Content-Length: {}", 7 * MIB))).collect();
    assert_eq!(post(&(review("{}") + &" ".repeat(5 * MIB))).0, 200);
    for tls in stalled {
        assert_eq!(answer(tls), (408, "the body did not arrive within 10 s\n".to_owned()));
    }
    assert_eq!(no_handshake.read(&mut [0]).unwrap(), 0);
}

#[test]
fn a_tenants_pod_gets_no_answer_and_an_api_servers_tunnel_does() {
    let ask = |source| {
        let body = review("{}");
        let mut tls = begin_on(connect_from(source), &format!("Content-Length: {}", body.len()));
        let _ = tls.write_all(body.as_bytes());
        answer(tls)
    };
    let tunnel = (without_preflight().namespace_named("kube-system"), [127, 0, 0, 7]);
    let tenant = (without_preflight().namespace(), [127, 0, 0, 8]);
    for (ns, address) in [&tunnel, &tenant] {
        ns.create("Pod", "caller", json!({"spec": {"containers": [{"name": "a", "image": "a"}]}}));
        let status = json!({"phase": "Running", "podIPs": [{"ip": Ipv4Addr::from(*address)}]});
        ns.patch("Pod", "caller/status", json!({"status": status}));
    }
    let (_, refusal) = eventually("the refusal", || Some(ask(tenant.1)).filter(|(code, _)| *code == 403));
    assert!(refusal.contains("--webhook-trusted-namespaces"), "{refusal}");
    assert_eq!(ask(tunnel.1).0, 200);
}
