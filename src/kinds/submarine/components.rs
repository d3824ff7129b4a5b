//! The six components of a Submarine, each described by a [`Component`].

use serde_json::{Value, json};

use super::access::{SERVER, STORAGE};
use super::credentials::{
    ACCESS_KEY, MINIO_SECRET, ROOT_PASSWORD, SECRET_KEY, SERVER_SECRET, SIGNING_KEY, root_secret, sets_signing_key,
};
use super::{SUBMARINE, Submarine, Submarines};
use crate::framework::field::FieldPath;
use crate::framework::view::{Context, Unknown};
use crate::k8s::pod_spec::{EnvVar, PodSpec};
use crate::k8s::workload::{Workload, WorkloadKind};

const JDBC_URL: &str = "jdbc:mysql://submarine-database:3306/submarine?useUnicode=true&characterEncoding=UTF-8&autoReconnect=true\
    &allowMultiQueries=true&failOverReadOnly=false&zeroDateTimeBehavior=convertToNull&useSSL=false&serverTimezone=UTC&useTimezone=true\
    &useLegacyDatetimeCode=true";

/// Identifies one of the six components.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Database,
    Server,
    Tensorboard,
    Mlflow,
    Minio,
    Agent,
}

impl Role {
    /// Returns the name of the component's field in the spec.
    pub fn key(self) -> &'static str {
        match self {
            Self::Database => "database",
            Self::Server => "server",
            Self::Tensorboard => "tensorboard",
            Self::Mlflow => "mlflow",
            Self::Minio => "minio",
            Self::Agent => "agent",
        }
    }

    pub fn claim(self) -> String {
        format!("submarine-{}-pvc", self.key())
    }

    pub fn workload_kind(self) -> WorkloadKind {
        if self == Self::Database { WorkloadKind::StatefulSet } else { WorkloadKind::Deployment }
    }
}

/// The settings in which one component's workload, Service and claim differ from those of the other components.
pub struct Component {
    pub role: Role,
    pub is_enabled: bool,
    pub replicas: i32,
    pub account: &'static str,
    /// The user's choice of image, which may be empty.
    pub chosen_image: String,
    default_image: String,
    /// The main container, without its image, port and volume mount.
    pub container: Value,
    pub port: u16,
    pub service: Option<Service>,
    pub volume: Option<Volume>,
    /// The MinIO bucket that the component's init containers create, once the database accepts connections.
    pub bucket: Option<&'static str>,
    pub disables_sidecar: bool,
    /// The spec fields, other than the image, that only this component depends on. A change to them rolls out its pods.
    pub inputs: Value,
}

/// The Service in front of a component.
pub struct Service {
    pub name: &'static str,
    pub port: u16,
    /// The path prefix that is routed to this Service. An empty prefix matches every path that no other Service has.
    /// `None` means that the Service has no route.
    pub route: Option<&'static str>,
}

/// The claim that a component keeps its data on.
pub struct Volume {
    pub path: &'static str,
    pub size: String,
    /// Whether the claim is needed even when the component is disabled.
    pub is_always_needed: bool,
}

impl Component {
    /// Returns the name of the component's workload.
    pub fn name(&self) -> String {
        format!("submarine-{}", self.role.key())
    }

    pub fn field(&self, member: &'static str) -> FieldPath {
        ["spec", self.role.key(), member].into()
    }

    pub fn image(&self) -> &str {
        if self.chosen_image.is_empty() { &self.default_image } else { &self.chosen_image }
    }

    /// Whether the component's image is tagged with the Submarine's version.
    pub fn follows_version(&self) -> bool {
        self.chosen_image.is_empty() && !matches!(self.role, Role::Tensorboard | Role::Minio)
    }

    pub fn live(&self, submarine: &Submarine, cx: Context) -> Result<Option<Workload>, Unknown> {
        cx.workload(self.role.workload_kind(), &submarine.metadata, &self.name())
    }
}

fn from_secret(name: &str, secret: &str, key: &str) -> Value {
    json!({"name": name, "valueFrom": {"secretKeyRef": {"name": secret, "key": key}}})
}

pub fn minio_keys() -> [Value; 2] {
    [ACCESS_KEY, SECRET_KEY].map(|key| from_secret(key, MINIO_SECRET, key))
}

fn plain(name: &str, value: &str) -> Value {
    json!({"name": name, "value": value})
}

/// Returns the components in the order of their creation.
pub fn all(kind: &Submarines, submarine: &Submarine) -> [Component; 6] {
    let settings = &kind.settings;
    let spec = &submarine.spec;
    let listens = |port: u16| json!({"tcpSocket": {"port": port}});
    let volume = |path, size: &str| Some(Volume { path, size: size.to_owned(), is_always_needed: false });
    let base = |role: Role, image: &str, port| Component {
        role,
        is_enabled: true,
        replicas: 1,
        account: STORAGE,
        chosen_image: image.to_owned(),
        default_image: format!("{}:{}-{}", settings.submarine_repository, role.key(), spec.version),
        container: Value::Null,
        port,
        service: None,
        volume: None,
        bucket: None,
        disables_sidecar: false,
        inputs: Value::Null,
    };
    [
        Component {
            container: json!({
                "name": "submarine-database",
                "env": [from_secret(ROOT_PASSWORD, root_secret(spec), ROOT_PASSWORD)],
                "readinessProbe": listens(3306),
            }),
            service: Some(Service { name: "submarine-database", port: 3306, route: None }),
            volume: volume("/var/lib/mysql", &spec.database.storage_size),
            disables_sidecar: true,
            inputs: json!(root_secret(spec)),
            ..base(Role::Database, &spec.database.image, 3306)
        },
        Component {
            replicas: spec.server.replicas.unwrap_or(1),
            account: SERVER,
            container: json!({"name": "submarine-server", "env": server_env(kind, submarine), "readinessProbe": listens(8080)}),
            service: Some(Service { name: "submarine-server", port: 8080, route: Some("") }),
            bucket: Some("submarine"),
            inputs: PodSpec::owned(json!({"env": spec.server.env})).canonical(),
            ..base(Role::Server, &spec.server.image, 8080)
        },
        Component {
            is_enabled: spec.tensorboard.enabled != Some(false),
            default_image: settings.submarine_tensorboard_image.clone(),
            container: json!({
                "name": "submarine-tensorboard-container",
                "command": ["tensorboard", "--logdir=/logs", "--path_prefix=/tensorboard"],
                "readinessProbe": {"tcpSocket": {"port": 6006}, "periodSeconds": 10},
            }),
            service: Some(Service { name: "submarine-tensorboard-service", port: 8080, route: Some("/tensorboard") }),
            // Every experiment's pod mounts this claim, even when TensorBoard is disabled.
            volume: Some(Volume { path: "/logs", size: spec.tensorboard.storage_size.clone(), is_always_needed: true }),
            ..base(Role::Tensorboard, &spec.tensorboard.image, 6006)
        },
        Component {
            is_enabled: spec.mlflow.enabled != Some(false),
            container: json!({
                "name": "submarine-mlflow-container",
                "env": [from_secret("AWS_ACCESS_KEY_ID", MINIO_SECRET, ACCESS_KEY), from_secret("AWS_SECRET_ACCESS_KEY", MINIO_SECRET, SECRET_KEY)],
                "readinessProbe": {"tcpSocket": {"port": 5000}, "initialDelaySeconds": 60, "periodSeconds": 10},
            }),
            service: Some(Service { name: "submarine-mlflow-service", port: 5000, route: Some("/mlflow") }),
            volume: volume("/logs", &spec.mlflow.storage_size),
            bucket: Some("mlflow"),
            ..base(Role::Mlflow, &spec.mlflow.image, 5000)
        },
        Component {
            default_image: settings.submarine_minio_image.clone(),
            container: json!({"name": "submarine-minio-container", "args": ["server", "/data"], "env": minio_keys(), "readinessProbe": listens(9000)}),
            service: Some(Service { name: "submarine-minio-service", port: 9000, route: Some("/minio") }),
            volume: volume("/data", &spec.minio.storage_size),
            disables_sidecar: true,
            ..base(Role::Minio, &spec.minio.image, 9000)
        },
        Component {
            account: SERVER,
            container: json!({
                "name": "submarine-server",
                "env": [plain("JDBC_URL", JDBC_URL), plain("SUBMARINE_UID", &submarine.metadata.uid)],
                "livenessProbe": {"httpGet": {"path": "/health", "port": 8080}, "initialDelaySeconds": 10, "periodSeconds": 10, "failureThreshold": 3},
            }),
            ..base(Role::Agent, &spec.agent.image, 8080)
        },
    ]
}

/// Returns the built-in variables that the user has not replaced, then the user's.
fn server_env(kind: &Submarines, submarine: &Submarine) -> Vec<Value> {
    let own = &submarine.spec.server.env;
    let mut env = vec![
        // The first two variables override the `tcp://` values that Kubernetes injects for the Service
        // `submarine-server`.
        plain("SUBMARINE_SERVER_PORT", "8080"),
        plain("SUBMARINE_SERVER_PORT_8080_TCP", "8080"),
        plain("K8S_APISERVER_URL", "kubernetes.default.svc"),
        from_secret("SUBMARINE_S3_ACCESS_KEY_ID", MINIO_SECRET, ACCESS_KEY),
        from_secret("SUBMARINE_S3_SECRET_ACCESS_KEY", MINIO_SECRET, SECRET_KEY),
        plain("SUBMARINE_SERVER_DNS_NAME", &format!("submarine-server.{}", submarine.namespace())),
        plain("ENV_NAMESPACE", submarine.namespace()),
        plain("SUBMARINE_APIVERSION", &SUBMARINE.api_version()),
        plain("SUBMARINE_KIND", SUBMARINE.kind),
        plain("SUBMARINE_NAME", submarine.name()),
        plain("SUBMARINE_UID", &submarine.metadata.uid),
        plain("SUBMARINE_ISTIO_SELDON_GATEWAY", &kind.seldon_gateway),
        plain("SUBMARINE_ISTIO_SUBMARINE_GATEWAY", &kind.gateway),
    ];
    if !sets_signing_key(&submarine.spec) {
        env.push(from_secret(SIGNING_KEY, SERVER_SECRET, SIGNING_KEY));
    }
    env.retain(|built_in| own.iter().all(|own| EnvVar(own).name() != EnvVar(built_in).name()));
    env.extend(own.iter().cloned());
    env
}
