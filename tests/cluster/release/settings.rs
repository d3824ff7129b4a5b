//! Every variable that a release read, and every name of upstream's that it understood, still reaches its setting.

use serde_json::Value;
use xtask::testbed::berth_command;

use crate::harness::BINARY;

/// Each variable has a value that is not its default.
const VARIABLES: &[(&str, &str)] = &[
    ("BERTH_WEBHOOK_ADDR", "127.0.0.1:0"),
    ("BERTH_OPS_ADDR", "127.0.0.1:0"),
    ("BERTH_LEASE_DURATION", "17s"),
    ("BERTH_SHUTDOWN_DELAY", "1s"),
    ("BERTH_WEBHOOK_URL", "https://127.0.0.1:1"),
    ("BERTH_WEBHOOK_SERVICE", "hooks"),
    ("BERTH_CERT_DIR", "/dev/null"),
    ("BERTH_CLIENT_CA", "/dev/null"),
    ("BERTH_CA_VALIDITY", "30d"),
    ("BERTH_CA_OVERLAP", "7m"),
    ("BERTH_PREFLIGHT", "false"),
    ("BERTH_PREFLIGHT_TIMEOUT", "2s"),
    ("BERTH_CONCURRENCY", "7"),
    ("BERTH_SLOW_PASS", "7s"),
    ("BERTH_LOG_LEVEL", "debug"),
    ("BERTH_LOG_FORMAT", "json"),
    ("BERTH_CONTROLLERS", "notebook,viewer"),
    ("BERTH_SYSTEM_NAMESPACE", "operators"),
    ("BERTH_ROUTING", "gateway-api"),
    ("BERTH_GATEWAY", "edge/main"),
    ("BERTH_ROUTE_FILTER", r#"{"type":"ExtensionRef"}"#),
    ("BERTH_CLUSTER_DOMAIN", "cluster.example"),
    ("BERTH_PVCVIEWER_IMAGE", "files:1"),
    ("BERTH_PVCVIEWER_POD_SPEC", "/dev/null"),
    ("BERTH_PVCVIEWER_DEFAULT_NETWORKING", "false"),
    ("BERTH_PVCVIEWER_BASE_PREFIXES", "/a/b,/c/d"),
    ("BERTH_NOTEBOOK_ROUTE", "false"),
    ("BERTH_NOTEBOOK_HOST", "labs.example"),
    ("BERTH_NOTEBOOK_FS_GROUP", "false"),
    ("BERTH_NOTEBOOK_ENABLE_LAB", "true"),
    ("BERTH_NOTEBOOK_IDLE_TIME", "7h"),
    ("BERTH_VIEWER_MAX", "7"),
    ("BERTH_VIEWER_NAMESPACE", "boards"),
    ("BERTH_VIEWER_IMAGE", "board:1"),
    ("BERTH_SUBMARINE_ROUTE", "false"),
    ("BERTH_SUBMARINE_GATEWAY", "edge/submarine"),
    ("BERTH_SUBMARINE_ALLOWED_GATEWAYS", "edge/a,edge/b"),
    ("BERTH_SUBMARINE_SELDON_GATEWAY", "edge/seldon"),
    ("BERTH_SUBMARINE_SELDON_ISTIO", "false"),
    ("BERTH_SUBMARINE_CLUSTER_TYPE", "openshift"),
    ("BERTH_SUBMARINE_ANYUID", "false"),
    ("BERTH_SUBMARINE_REPOSITORY", "mirror.example/submarine"),
    ("BERTH_SUBMARINE_TENSORBOARD_IMAGE", "board:2"),
    ("BERTH_SUBMARINE_MINIO_IMAGE", "minio:1"),
    ("BERTH_SUBMARINE_MC_IMAGE", "mc:1"),
    ("BERTH_SUBMARINE_BUSYBOX_IMAGE", "busybox:1"),
    ("BERTH_INSTANCE_NAMESPACE_SELECTOR", "a=1,b=2"),
    ("BERTH_INSTANCE_HOST", "courses.example"),
    ("BERTH_INSTANCE_AUTH", "false"),
    ("BERTH_INSTANCE_AUTH_URL", "https://login.example"),
    ("BERTH_INSTANCE_UNAUTHENTICATED_MODES", "true"),
    ("BERTH_INSTANCE_GATEWAY_API", "true"),
    ("BERTH_INSTANCE_GATEWAY", "edge/courses"),
    ("BERTH_INSTANCE_DIRECT_STATUS_URL", "true"),
    ("BERTH_INSTANCE_SOURCE_NAMESPACES", "a,b"),
    ("BERTH_INSTANCE_MIRROR_STORAGE_CLASS", "mirror"),
    ("BERTH_INSTANCE_MASTER_KEY", "/dev/null"),
    ("BERTH_INSTANCE_SIDECARS_TAG", "v1"),
    ("BERTH_INSTANCE_CONTENT_TOOLS_IMAGE", "tools:1"),
    ("BERTH_INSTANCE_CONTENT_DOWNLOADER_IMAGE", "downloader:1"),
    ("BERTH_INSTANCE_VNC_IMAGE", "vnc:1"),
    ("BERTH_INSTANCE_WEBSOCKIFY_IMAGE", "websockify:1"),
    ("BERTH_INSTANCE_METRICS_ENDPOINT", "metrics:1"),
    ("BERTH_INSTANCE_PUBLIC_POOL", "192.0.2.1"),
    ("BERTH_INSTANCE_PUBLIC_ANNOTATIONS", "a=1"),
    ("BERTH_INSTANCE_PUBLIC_LABELS", "b=2"),
    ("BERTH_INSTANCE_PUBLIC_ADDRESS_KEY", "example.org/address"),
    ("BERTH_KUBECONFIG", "/dev/null"),
    ("BERTH_CONTEXT", "other"),
    ("BERTH_ROUTE_TIMEOUTS", "false"),
    ("BERTH_READINESS_PROBE", "false"),
    ("BERTH_STOP_IDLE", "notebook,viewer"),
    ("BERTH_IDLE_TIME", "7h"),
    ("BERTH_ACCELERATOR_IDLE_TIME", "1h"),
    ("BERTH_MAX_RUN_TIME", "70h"),
    ("BERTH_MAX_KEEP", "1d"),
    ("BERTH_STOP_WARNING", "7m"),
    ("BERTH_PROBE_PERIOD", "7m"),
    ("BERTH_PROBE_URL", "http://127.0.0.1:1/{name}"),
    ("BERTH_BUSY_CPU", "700m"),
    ("BERTH_BUSY_QUERY", "up"),
    ("BERTH_PROMETHEUS_URL", "http://127.0.0.1:1"),
    ("BERTH_PROMETHEUS_TOKEN_FILE", "/dev/null"),
    ("BERTH_GATE_KINDS", "notebook"),
    ("BERTH_GATE_URL", "http://127.0.0.1:1"),
    ("BERTH_GATE_TEST_PERIOD", "7s"),
    ("BERTH_GATE_NETWORK_POLICY", "false"),
    ("BERTH_GATE_TRUSTED_NAMESPACES", "a,b"),
];

/// Both `berth run` and `berth gate` read these.
const SHARED_GATE_VARIABLES: &[(&str, &str)] =
    &[("BERTH_GATE_DOMAIN", "nb.example.org"), ("BERTH_GATE_REQUEST_PERIOD", "7m")];

const GATE_VARIABLES: &[(&str, &str)] = &[
    ("BERTH_GATE_ADDR", "127.0.0.1:0"),
    ("BERTH_GATE_SESSION_TIME", "7h"),
    ("BERTH_GATE_KEY_ROTATION", "1d"),
    ("BERTH_OIDC_ISSUER_URL", "http://127.0.0.1:1"),
    ("BERTH_OIDC_CLIENT_ID", "client"),
    ("BERTH_OIDC_CLIENT_SECRET_FILE", "/dev/null"),
    ("BERTH_OIDC_CA_FILE", "/dev/null"),
    ("BERTH_OIDC_SCOPES", "email,groups"),
    ("BERTH_OIDC_USERNAME_CLAIM", "sub"),
    ("BERTH_OIDC_USERNAME_PREFIX", "user:"),
    ("BERTH_OIDC_GROUPS_CLAIM", "roles"),
    ("BERTH_OIDC_GROUPS_PREFIX", "group:"),
];

/// Each row has upstream's name, a value, and the setting that the two stand for.
const UPSTREAM_VARIABLES: &[(&str, &str, &str)] = &[
    ("ISTIO_GATEWAY", "edge/main", "--gateway=edge/main"),
    ("CLUSTER_DOMAIN", "cluster.example", "--cluster-domain=cluster.example"),
    ("DEFAULT_POD_SPEC_PATH", "/dev/null", "--pvcviewer-pod-spec=/dev/null"),
    ("USE_ISTIO", "false", "--notebook-route=false"),
    ("ISTIO_HOST", "labs.example", "--notebook-host=labs.example"),
    ("ADD_FSGROUP", "false", "--notebook-fs-group=false"),
    ("ENABLE_CULLING", "true", "--stop-idle=notebook"),
    ("CULL_IDLE_TIME", "7", "--notebook-idle-time=7m"),
    ("IDLENESS_CHECK_PERIOD", "7", "--probe-period=7m"),
    ("MAX_NUM_VIEWERS", "7", "--viewer-max=7"),
    ("SUBMARINE_ISTIO_ENABLE", "false", "--submarine-route=false"),
    ("SUBMARINE_ISTIO_SUBMARINE_GATEWAY", "edge/submarine", "--submarine-gateway=edge/submarine"),
    ("SUBMARINE_ISTIO_SELDON_ENABLE", "false", "--submarine-seldon-istio=false"),
    ("SUBMARINE_ISTIO_SELDON_GATEWAY", "edge/seldon", "--submarine-seldon-gateway=edge/seldon"),
    ("SUBMARINE_CLUSTER_TYPE", "openshift", "--submarine-cluster-type=openshift"),
    ("SUBMARINE_POD_SECURITY_POLICY_ENABLE", "false", "--submarine-anyuid=false"),
];

const UPSTREAM_FLAGS: &[(&str, &str, &str)] = &[
    ("--max_num_viewers", "7", "--viewer-max=7"),
    ("--istioenable", "false", "--submarine-route=false"),
    ("--submarineateway", "edge/submarine", "--submarine-gateway=edge/submarine"),
    ("--seldonistioenable", "false", "--submarine-seldon-istio=false"),
    ("--seldongateway", "edge/seldon", "--submarine-seldon-gateway=edge/seldon"),
    ("--clustertype", "openshift", "--submarine-cluster-type=openshift"),
    ("--createpsp", "false", "--submarine-anyuid=false"),
    ("--namespace-whitelist", "a=1&b=2", "--instance-namespace-selector=a=1,b=2"),
    ("--website-base-url", "courses.example", "--instance-host=courses.example"),
    ("--instances-auth-url", "https://login.example", "--instance-auth-url=https://login.example"),
    ("--enable-auth", "false", "--instance-auth=false"),
    ("--container-env-sidecars-tag", "v1", "--instance-sidecars-tag=v1"),
    ("--container-env-content-tools-img", "tools:1", "--instance-content-tools-image=tools:1"),
    ("--container-env-content-downloader-img", "downloader:1", "--instance-content-downloader-image=downloader:1"),
    ("--container-env-x-vnc-img", "vnc:1", "--instance-vnc-image=vnc:1"),
    ("--container-env-websockify-img", "websockify:1", "--instance-websockify-image=websockify:1"),
    ("--container-env-instmetrics-server-endpoint", "metrics:1", "--instance-metrics-endpoint=metrics:1"),
    ("--gateway-api-mode", "true", "--instance-gateway-api=true"),
    ("--gateway-api-refs-values", "edge/courses", "--instance-gateway=edge/courses"),
    ("--webbastion-master-key-path", "/dev/null", "--instance-master-key=/dev/null"),
    ("--mirror-storage-class", "mirror", "--instance-mirror-storage-class=mirror"),
    ("--direct-status-url", "true", "--instance-direct-status-url=true"),
    ("--public-exposure-ip-pool", "192.0.2.1", "--instance-public-pool=192.0.2.1"),
    ("--public-exposure-common-annotations", "a=1", "--instance-public-annotations=a=1"),
    ("--public-exposure-common-labels", "b=2", "--instance-public-labels=b=2"),
    ("--public-exposure-loadbalancer-ips-key", "example.org/ip", "--instance-public-address-key=example.org/ip"),
];

/// Starts `berth run` or `berth gate`, which logs its settings before it finds that there is no cluster, and asserts that `expected` are
/// among them.
#[track_caller]
fn assert_runs_with<'a>(
    process: &str,
    variables: impl IntoIterator<Item = (&'a str, &'a str)>,
    flags: impl IntoIterator<Item = String>,
    expected: impl IntoIterator<Item = String>,
) {
    let mut command = berth_command(BINARY.as_ref());
    command
        .env("KUBECONFIG", "/dev/null")
        .envs([("BERTH_WEBHOOK_ADDR", "127.0.0.1:0"), ("BERTH_OPS_ADDR", "127.0.0.1:0")]);
    let output = command.envs(variables).arg(process).args(flags).output().unwrap();
    let log = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    let mut entries = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let Some(settings) = entries.find_map(|entry| entry["settings"].as_str().map(str::to_owned)) else {
        panic!("berth did not start: {log}");
    };
    let lost: Vec<_> = expected.into_iter().filter(|setting| !settings.split(' ').any(|it| it == setting)).collect();
    assert!(lost.is_empty(), "{lost:?} are not among {settings}");
}

#[test]
fn every_variable_still_sets_its_flag() {
    let flag = |name: &str| name.trim_start_matches("BERTH_").to_lowercase().replace('_', "-");
    for (process, own) in [("run", VARIABLES), ("gate", GATE_VARIABLES)] {
        let variables = [own, SHARED_GATE_VARIABLES].concat();
        let expected = variables.iter().map(|(name, value)| format!("--{}={value}", flag(name)));
        assert_runs_with(process, variables.iter().copied(), [], expected);
    }
}

#[test]
fn upstreams_variables_are_still_understood() {
    let variables = UPSTREAM_VARIABLES.iter().map(|(name, value, _)| (*name, *value));
    assert_runs_with("run", variables, [], UPSTREAM_VARIABLES.iter().map(|(.., setting)| setting.to_string()));
}

#[test]
fn upstreams_flags_are_still_understood() {
    let flags = UPSTREAM_FLAGS.iter().map(|(name, value, _)| format!("{name}={value}"));
    assert_runs_with("run", [], flags, UPSTREAM_FLAGS.iter().map(|(.., setting)| setting.to_string()));
}
