//! Flags, `BERTH_*` variables, upstream's names for them, and completions.

use std::process::Command;

use serde_json::Value;
use xtask::testbed::run_with_input;

use super::{NOTEBOOK, berth, berth_with};

/// What `berth run` says before it finds that there is no cluster.
fn start(variables: &[(&str, &str)], flags: &[&str]) -> (i32, String) {
    let ran =
        berth_with(variables, &[&["run", "--webhook-addr=127.0.0.1:0", "--ops-addr=127.0.0.1:0"], flags].concat(), "");
    (ran.code, ran.stdout + &ran.stderr)
}

#[test]
fn a_bad_value_or_an_unknown_variable_stops_start_up_by_name() {
    let mistakes = [
        ("BERTH_NOTEBOOK_IDLE_TIM", "5m"),
        ("BERTH_NONSENSE", "1"),
        ("BERTH_NOTEBOOK_IDLE_TIME", "5"),
        ("BERTH_ROUTING", "nginx"),
        ("BERTH_PREFLIGHT", "no"),
        ("BERTH_PREFLIGHT_TIMEOUT", "10s"),
        ("BERTH_CONTROLLERS", "notebook,viewers"),
        ("CULL_IDLE_TIME", "5m"),
        ("MAX_NUM_VIEWERS", "many"),
    ];
    let said = mistakes.map(|(name, value)| {
        let (code, said) = start(&[(name, value)], &[]);
        assert!(code == 2 && said.starts_with(&format!("error: {name}")), "{name}: {code} {said}");
        said
    });
    insta::assert_snapshot!(said.concat());
    let (code, said) = start(&[], &["--viewer-max=-1"]);
    assert!(code == 2 && said.contains("--viewer-max"), "{said}");
}

#[test]
fn service_links_pass_and_the_effective_settings_are_logged_once() {
    let variables = [
        ("BERTH_PORT", "tcp://10.96.0.9:443"),
        ("BERTH_SERVICE_HOST", "10.96.0.9"),
        ("BERTH_WEBHOOK_SERVICE_HOST", "10.96.0.9"),
        ("BERTH_WEBHOOK_SERVICE_PORT_HTTPS", "443"),
        ("BERTH_METRICS_PORT_8080_TCP_ADDR", "10.96.0.9"),
        ("BERTH_VIEWER_MAX", "7"),
        ("CULL_IDLE_TIME", "5"),
        ("ENABLE_CULLING", "true"),
    ];
    let (code, said) = start(&variables, &["--namespace-whitelist", "a=1&b=2", "-istioenable=false"]);
    assert!(code == 1 && said.contains("no cluster to talk to"), "{said}");
    for setting in [
        "--viewer-max=7 ",
        "--notebook-idle-time=5m ",
        "--stop-idle=notebook ",
        "--instance-namespace-selector=a=1,b=2 ",
        "--submarine-route=false ",
    ] {
        assert_eq!(said.matches(setting).count(), 1, "{setting} in {said}");
    }
}

#[test]
fn a_flag_beats_its_variable_which_beats_upstreams() {
    let gateway = |variables, flags: &[&str]| {
        let ran = berth_with(variables, &[&["render", "-ojson", "-"], flags].concat(), NOTEBOOK);
        serde_json::from_str::<Value>(&ran.stdout).expect(&ran.stderr)[2]["spec"]["gateways"][0].take()
    };
    let both = [("ISTIO_GATEWAY", "up/stream"), ("BERTH_GATEWAY", "vari/able")];
    assert_eq!(gateway(&[("ISTIO_GATEWAY", "")][..], &[]), "kubeflow/kubeflow-gateway");
    assert_eq!(gateway(&both[..1], &[]), "up/stream");
    assert_eq!(gateway(&both[..1], &["--gateway=fl/ag"]), "fl/ag");
    assert_eq!(gateway(&both, &[]), "vari/able");
    assert_eq!(gateway(&both, &["--gateway=fl/ag"]), "fl/ag");
}

#[test]
fn bash_completes_commands_and_flags() {
    let script = berth(&["completions", "bash"], "").stdout;
    let complete = |words: &str, previous: &str, word: &str| {
        let ask = format!(
            "COMP_WORDS=({words} {word}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _berth berth {word} {previous}"
        );
        run_with_input(&mut Command::new("bash"), &format!("{script}\n{ask}; echo \"${{COMPREPLY[@]}}\"")).unwrap()
    };
    assert_eq!(complete("berth", "berth", "ch"), "check\n");
    assert_eq!(complete("berth run", "run", "--viewer-ma"), "--viewer-max\n");
    for shell in ["zsh", "fish", "powershell", "elvish"] {
        assert!(berth(&["completions", shell], "").stdout.contains("viewer-max"), "{shell}");
    }
}
