//! How an environment is reached: its Service, its route and the Instance's URL.

use serde_json::json;

use super::Instance;
use super::api::{EnvironmentStatus, InstanceStatus};
use super::container::SIDECARS;
use super::environment::{EnvironmentType, GUI_PORT};
use super::identity::ENVIRONMENT_LABEL;
use super::instance_env::InstanceEnv;
use crate::framework::child::Child;
use crate::framework::description::{MainServer, Part};
use crate::framework::view::Unknown;
use crate::k8s::resource::SERVICE;
use crate::k8s::serving_pod::{self, Container};
use crate::workspace::exposure::{Endpoint, Rewrite, Route, Timeout, Url};

pub fn service(env: &InstanceEnv) -> Child {
    let has_metrics = env.is_desktop() || !(env.spec.is_machine() || env.spec.has_gui());
    let ports =
        [("ssh", 22, env.spec.is_machine()), ("gui", GUI_PORT, env.spec.has_gui()), ("metrics", 9090, has_metrics)];
    let ports = ports.into_iter().filter(|(.., is_open)| *is_open);
    let ports: Vec<_> = ports
        .map(|(name, port, _)| json!({"name": name, "port": port, "targetPort": port, "protocol": "TCP"}))
        .collect();
    let mut labels = env.labels();
    if env.spec.kind() == Some(EnvironmentType::Container) {
        labels.insert("crownlabs.polito.it/metrics-enabled".to_owned(), "true".to_owned());
    }
    let spec = json!({"type": "ClusterIP", "clusterIP": (!env.is_2023).then_some("None"), "selector": env.selector(), "ports": ports});
    Child::new(&SERVICE, json!({"metadata": {"name": env.name, "labels": labels}, "spec": spec}))
}

/// Whether the environment is behind the gate. An environment for guests (`Exam` or `Exercise`) is not, if the
/// administrator has allowed unauthenticated modes.
pub fn is_gated(env: &InstanceEnv) -> bool {
    let exposure = &env.resolved.kind.exposure;
    exposure.gate().is_some() && !(env.spec.guest_mode().is_some() && exposure.login.admits_guests())
}

pub fn route(env: &InstanceEnv) -> Route {
    let settings = env.settings();
    let endpoint = Endpoint {
        prefix: env.base_path(),
        rewrite: rewrite(env),
        headers: None,
        timeout: Timeout::Seconds(3600),
        host: env.name.clone(),
        port: GUI_PORT,
        port_name: "gui",
        ..Endpoint::default()
    };
    let is_for_guests = env.spec.guest_mode().is_some();
    // A Gateway may leave the guests' hosts unauthenticated. So an HTTPRoute names a guest host only if unauthenticated
    // modes are allowed.
    let names_its_host = !settings.gateway_api || (is_for_guests && settings.unauthenticated_modes);
    // A route for any host could also match the gate's hosts. In that case the route must name its host.
    let must_name_it = !is_for_guests
        && env.resolved.kind.exposure.overlaps_gate_hosts(settings.gateway.as_slice(), std::iter::empty());
    let host = if names_its_host || must_name_it { env.host() } else { "*".to_owned() };
    Route {
        labels: json!(env.labels()),
        tls_secret: Some("crownlabs-ingress-secret"),
        is_for_guests,
        root: format!("/instance/{}/", env.resolved.path_id),
        part: env.spec.name.clone(),
        ..Route::new(env.route_name(), vec![host], settings.gateway.iter().cloned().collect(), vec![endpoint])
    }
}

/// Strips the Instance's path prefix if the virtual machine or the application expects paths without it.
fn rewrite(env: &InstanceEnv) -> Rewrite {
    let is_machine = env.spec.is_machine();
    let is_stripped = if is_machine { !env.is_2023 } else { env.spec.rewrite_url && !env.is_desktop() };
    if is_stripped { Rewrite::Strip { matches_bare_prefix: !is_machine } } else { Rewrite::None }
}

/// Returns the path at which the environment's own server listens, after the route's rewrite.
pub fn served_path(env: &InstanceEnv) -> String {
    if matches!(rewrite(env), Rewrite::None) { env.base_path() } else { "/".to_owned() }
}

/// Returns the environments that have a route while the Instance runs.
pub fn published<'a>(all: &'a [InstanceEnv]) -> impl Iterator<Item = &'a InstanceEnv<'a>> {
    all.iter().filter(|env| env.spec.has_gui() && !env.is_shadowed)
}

/// Returns the server of the first environment that has a route. Only the status is read, because a user may not be
/// allowed to read the Template.
pub fn main_server(status: &InstanceStatus) -> MainServer {
    let routed = status.environments.iter().find(|environment| environment.exposition_accepted);
    let name = routed.or(status.environments.first()).map(|environment| environment.name.clone()).unwrap_or_default();
    let path = match status.url.find("/instance/").map(|start| &status.url[start..]) {
        Some(root) if root.matches('/').count() == 3 => format!("{root}{name}/"),
        Some(whole) => whole.to_owned(),
        None => "/".to_owned(),
    };
    MainServer { container: name, workload: None, port: Some("gui"), path }
}

/// Derives the endpoints from the status alone, because the gate is not allowed to read the Template.
pub fn of_status(instance: &Instance) -> Vec<Endpoint> {
    let root = format!("/instance/{}/", instance.published_path_id());
    let endpoint = |prefix: String, part: Option<&EnvironmentStatus>| Endpoint {
        prefix,
        target_port: GUI_PORT.into(),
        part: Some(part.map(|environment| environment.name.clone()).unwrap_or_default()),
        ..Endpoint::default()
    };
    let environments = &instance.status.environments;
    let mut endpoints: Vec<_> =
        environments.iter().map(|it| endpoint(format!("{root}{}/", it.name), Some(it))).collect();
    // Two cases need one more endpoint. An Instance from 2023 has a path that is not its environment's name, and an
    // Instance with no status has only its root path.
    let opened = instance.status.url.find(&root).map_or(root.as_str(), |start| &instance.status.url[start..]);
    if endpoints.is_empty() || (opened != root && endpoints.iter().all(|it| it.prefix != opened)) {
        endpoints.push(endpoint(opened.to_owned(), environments.first()));
    }
    endpoints
}

/// Returns a pod's environment, and whether its server expects the path prefix to be stripped. This recovers from the
/// pod what [`rewrite`] decided when the workload was created.
pub fn part_of(pod: &serving_pod::Pod) -> Part {
    let name = pod.metadata.label(ENVIRONMENT_LABEL);
    let is_machine = pod.metadata.label("kubevirt.io") == Some("virt-launcher");
    // A pod from 2023 does not name its environment.
    let is_server =
        |container: &&Container| name.map_or(!SIDECARS.contains(&&*container.name), |name| name == container.name);
    let server = pod.spec.containers.iter().find(is_server);
    let is_at_root = if is_machine { name.is_some() } else { server.is_some_and(Container::is_probed_at_root) };
    Part { name: name.map(str::to_owned), is_at_root, credential: None }
}

/// Returns the URL that CrownLabs' dashboard opens.
pub fn url(all: &[InstanceEnv]) -> Result<Option<String>, Unknown> {
    let Some(env) = published(all).next() else { return Ok(None) };
    if let Some(gate) = env.resolved.kind.exposure.gate().filter(|_| is_gated(env)) {
        return Ok(Some(format!("{}{}/", gate.domain.origin(env.resolved.instance.namespace()), env.base_path())));
    }
    let is_direct = env.is_2023 || (env.settings().direct_status_url && all.len() == 1);
    if is_direct && !env.is_running() {
        return Ok(None);
    }
    let instance = &env.resolved.instance.metadata;
    let is_whole_path = is_direct && !(env.is_2023 && env.spec.is_machine());
    let path = if is_whole_path { env.base_path() } else { format!("/instance/{}", env.resolved.path_id) } + "/";
    let host = env
        .resolved
        .kind
        .exposure
        .ingress_host(&env.route_name(), instance, env.resolved.cx)?
        .unwrap_or_else(|| env.host());
    Ok(Some(Url { host: Some(&host), is_https: true, path: &path }.to_string()))
}
