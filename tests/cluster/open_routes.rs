//! Settings that would publish a shell with no login are refused, and the chart, `berth run` and `berth plan` agree.

use serde_json::{Value, json};
use xtask::chart;
use xtask::testbed::{ADMIN, Scratch, berth_command};

use crate::chart::arguments;
use crate::harness::kubeflow::{assert_has, merged};
use crate::harness::{BINARY, World};

/// Returns the kinds that a refusal names, or nothing if `text` is no such refusal.
fn open_kinds(text: &str) -> &str {
    let named = text.split_once("would publish ").and_then(|(_, rest)| rest.split_once(" with no login"));
    named.map_or("", |(kinds, _)| kinds)
}

/// Returns what `berth run` prints with these values. It ends by itself, since there is no cluster.
fn output_of_run(values: &Value) -> String {
    // The chart renders its flags only for values that it takes.
    let vouched = merged(values.clone(), json!({"settings": {"gateway-has-login": true}}));
    let rendered = chart::render(&vouched).unwrap();
    let flags = arguments(&rendered).into_iter().filter(|flag| !flag.starts_with("--gateway-has-login"));
    let mut command = berth_command(BINARY.as_ref());
    command.args(flags).args(["--webhook-addr=127.0.0.1:0", "--ops-addr=127.0.0.1:0"]);
    command.env("BERTH_GATEWAY_HAS_LOGIN", (values["settings"]["gateway-has-login"] == true).to_string());
    let output = command.env("KUBECONFIG", "/dev/null").output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[test]
fn the_chart_and_the_program_refuse_the_same_settings() {
    let api = |more: Value| merged(json!({"settings": {"routing": "gateway-api"}}), more);
    let filter = |kind: &str| json!({"settings": {"route-filter": json!({"type": kind}).to_string()}});
    let instances = json!({"settings": {"instance-gateway-api": true, "instance-gateway": "edge/main"}});
    let gate = json!({"gate": {"domain": "nb.example.org"}});
    let foreign = json!({"settings": {"gateway": "edge/main"}});
    for (values, open) in [
        (json!({}), ""),
        (api(json!({})), "PVCViewers, Notebooks, Submarines"),
        (api(json!({"kinds": {"pvcviewer": false}, "settings": {"submarine-route": false}})), "Notebooks"),
        (api(filter("RequestHeaderModifier")), "PVCViewers, Notebooks, Submarines"),
        (api(merged(filter("ExtensionRef"), instances.clone())), ""),
        (api(json!({"settings": {"gateway-has-login": true}})), ""),
        (api(gate.clone()), ""),
        (api(merged(gate.clone(), instances.clone())), "Instances"),
        (foreign.clone(), "PVCViewers, Notebooks"),
        (merged(foreign.clone(), gate), ""),
        (merged(foreign, json!({"settings": {"routing": "none"}})), ""),
        (instances, "Instances"),
    ] {
        let refusal = chart::render(&values).err().map(|error| format!("{error:#}")).unwrap_or_default();
        assert_eq!((open_kinds(&refusal), refusal.is_empty()), (open, open.is_empty()), "{values}: {refusal}");
        let output = output_of_run(&values);
        assert_has(&output, "\"settings\"");
        assert_eq!(open_kinds(&output), open, "{values}: {output}");
    }
}

#[test]
fn a_plan_says_that_berth_would_not_start_and_doubts_unverified_addresses() {
    let scratch = Scratch::new().unwrap();
    let plan = |values: Value| {
        let file = scratch.write("values.yaml", values.to_string()).unwrap();
        let mut command = berth_command(BINARY.as_ref());
        command.args(["plan", "--namespace=default", "--values"]).arg(file);
        let output = command.env("KUBECONFIG", World::shared().cluster.kubeconfig(ADMIN)).output().unwrap();
        (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    };
    let (code, text) = plan(json!({"settings": {"routing": "gateway-api"}}));
    assert_has(&text, "berth would refuse to start: these settings would publish PVCViewers, Notebooks, Submarines");
    assert_has(&text, "--gateway-has-login");
    assert_eq!(code, Some(1));

    for trusts in [false, true] {
        let settings = json!({"oidc-issuer-url": "https://login.example.org", "oidc-trust-email": trusts});
        let (_, text) = plan(json!({"gate": {"domain": "nb.example.org", "settings": settings}}));
        assert_has(&text, "Nothing was written");
        assert_eq!(text.contains("email_verified"), !trusts, "{text}");
    }
}
