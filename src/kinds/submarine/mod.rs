//! Apache Submarine: six workloads with their storage, credentials and RBAC. The children's names are fixed, because
//! Submarine's images have them built in.

mod access;
mod addresses;
mod admit;
mod adoption;
pub mod api;
mod changes;
mod components;
mod credentials;
mod isolation;
mod orphans;
mod render;
mod status;
mod storage;
mod workloads;

use std::sync::LazyLock;

use self::api::{SubmarineSpec, SubmarineStatus};
use super::Shared;
use crate::framework::config::Config;
use crate::framework::crd;
use crate::framework::description::{Description, MainServer};
use crate::framework::finding::Finding;
use crate::framework::info::{KindInfo, Webhook};
use crate::framework::kind::{Checks, Kind, Parent};
use crate::framework::outcome::{Outcome, Report};
use crate::framework::plan::Plan;
use crate::framework::shape::Shape;
use crate::framework::view::{Context, Unknown};
use crate::k8s::orphan::Orphan;

use crate::k8s::read::readable;
use crate::k8s::resource::{
    CLAIM, DEPLOYMENT, HTTP_ROUTE, NETWORK_POLICY, POD, ROLE, ROLE_BINDING, Resource, SECRET, SERVICE, SERVICE_ACCOUNT,
    STATEFUL_SET, VIRTUAL_SERVICE,
};
use crate::workspace::exposure::{Backend, Exposure, Url, settings};
use crate::workspace::pod_checks::image;

type Submarine = Parent<SubmarineSpec, SubmarineStatus>;
readable!(Submarine, SUBMARINE);

static SUBMARINE: Resource = Resource::custom("submarine.apache.org", "v1", "Submarine", "submarines");
const WEBHOOK: Webhook = Webhook { name: "submarine.berth.dev", path: "/validate-submarine-apache-org-v1-submarine" };

static INFO: KindInfo = KindInfo {
    crds: || {
        let columns = [
            ("State", ".status.submarineState.state", false),
            crd::REASON,
            crd::URL,
            ("Version", ".spec.version", true),
            crd::MESSAGE,
        ];
        vec![crd::of::<api::Submarine>(INFO.versions, &columns)]
    },
    codes: admit::ALL,
    validated_annotations: &[storage::RETAIN],
    secret_fields: &[&["spec", "minio", "accessKey"], &["spec", "minio", "secretKey"], &["spec", "server", "env"]],
    denies_taken_names: false,
    children: &[
        &ROLE,
        &ROLE_BINDING,
        &SERVICE_ACCOUNT,
        &SECRET,
        &CLAIM,
        &NETWORK_POLICY,
        &STATEFUL_SET,
        &DEPLOYMENT,
        &SERVICE,
        &VIRTUAL_SERVICE,
        &HTTP_ROUTE,
    ],
    deletes: &[&POD],
    workload_of: |labels| labels.get("app").map(String::as_str).filter(|app| app.starts_with("submarine-")),
    parent_of_orphan: |resource, orphan| orphans::is_a_child(resource, orphan).then_some(""),
    is_one_per_namespace: true,
    event_source: "submarine-controller",
    upstream_lease: Some("5d52732c.submarine.apache.org"),
    ..KindInfo::new("submarine", &SUBMARINE, &["v1"], &SHAPE, WEBHOOK)
};

static SHAPE: LazyLock<Shape> = LazyLock::new(|| {
    crd::shape(&(INFO.crds)()[0])
        .with(&["spec", "server", "env"], Shape::pod_template(&["spec", "containers", "[]", "env"]))
});

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum ClusterType {
    Kubernetes,
    Openshift,
}

#[derive(Clone, Debug, clap::Args)]
#[group(id = "submarine")]
pub struct Settings {
    /// Give each Submarine a route
    #[arg(long, action = clap::ArgAction::Set, default_value = "true")]
    submarine_route: bool,
    /// The gateway of a Submarine that names none [default: submarine-gateway in the system namespace]
    #[arg(long, value_name = "NAMESPACE/NAME", value_parser = settings::gateway)]
    submarine_gateway: Option<String>,
    /// Other gateways outside its own namespace that a Submarine may use
    #[arg(long, value_delimiter = ',', value_name = "GATEWAYS", value_parser = settings::gateway)]
    submarine_allowed_gateways: Vec<String>,
    /// The gateway on which the server publishes models [default: seldon-gateway in the system namespace]
    #[arg(long, value_name = "NAMESPACE/NAME", value_parser = settings::gateway)]
    submarine_seldon_gateway: Option<String>,
    /// On OpenShift, run init containers as Istio's proxy user, so that their traffic skips the sidecar
    #[arg(long, action = clap::ArgAction::Set, default_value = "true")]
    submarine_seldon_istio: bool,
    /// The distribution of Kubernetes
    #[arg(long, value_enum, default_value = "kubernetes", value_name = "TYPE")]
    submarine_cluster_type: ClusterType,
    /// On OpenShift, grant the anyuid constraint, which Submarine's images need since they start as root
    #[arg(long, action = clap::ArgAction::Set, default_value = "true")]
    submarine_anyuid: bool,
    /// The repository of the server, database, MLflow and agent images
    #[arg(long, default_value = "apache/submarine", value_name = "REPOSITORY", value_parser = image::setting)]
    submarine_repository: String,
    /// The default TensorBoard image
    #[arg(long, default_value = "tensorflow/tensorflow:1.11.0", value_name = "IMAGE", value_parser = image::setting)]
    submarine_tensorboard_image: String,
    /// The default MinIO image. Releases from 2022-10-29 on cannot open this one's volume
    #[arg(long, default_value = "quay.io/minio/minio:RELEASE.2021-08-25T00-41-18Z", value_name = "IMAGE", value_parser = image::setting)]
    submarine_minio_image: String,
    /// The default image that creates the buckets
    #[arg(long, default_value = "quay.io/minio/mc:RELEASE.2025-04-16T18-13-26Z", value_name = "IMAGE", value_parser = image::setting)]
    submarine_mc_image: String,
    /// The default image that waits for the database
    #[arg(long, default_value = "busybox:1.28", value_name = "IMAGE", value_parser = image::setting)]
    submarine_busybox_image: String,
}

impl Settings {
    fn is_openshift(&self) -> bool {
        self.submarine_cluster_type == ClusterType::Openshift
    }
}

/// The Submarine kind, with its settings.
pub struct Submarines {
    settings: Settings,
    exposure: Exposure,
    config: Config,
    /// The gateway of a Submarine that names none.
    gateway: String,
    seldon_gateway: String,
}

impl Submarines {
    pub fn new(settings: Settings, shared: &Shared) -> anyhow::Result<Self> {
        let gateway =
            |chosen: &Option<String>, name| chosen.clone().unwrap_or_else(|| format!("{}/{name}", shared.namespace()));
        let exposure = shared.exposure(&INFO, settings.submarine_route);
        let config = Config {
            // A Submarine cannot be behind the gate. Under Istio, or when the gate is in use, a Submarine has a
            // separate gateway, which exists only if the administrator created it for that purpose. So its routes count
            // as open only under Gateway API with no gate and no login.
            has_open_routes: exposure.backend == Some(Backend::GatewayApi)
                && exposure.gated.is_none()
                && !exposure.has_login(),
            // The API server lets berth create a Role only if it holds all that the Role grants.
            extra_permissions: [access::server_rules(&settings), access::observer_rules()].concat(),
            ..Config::default()
        };
        Ok(Self {
            exposure,
            config,
            gateway: gateway(&settings.submarine_gateway, "submarine-gateway"),
            seldon_gateway: gateway(&settings.submarine_seldon_gateway, "seldon-gateway"),
            settings,
        })
    }

    fn address(&self, submarine: &Submarine) -> Option<String> {
        let host = submarine.spec.virtualservice.hosts.first().map(String::as_str);
        self.exposure.backend.map(|_| Url { host, is_https: false, path: "/" }.to_string())
    }
}

impl Kind for Submarines {
    type Spec = SubmarineSpec;
    type Status = SubmarineStatus;

    const INFO: &'static KindInfo = &INFO;

    fn config(&self) -> &Config {
        &self.config
    }

    fn validate(&self, submarine: &Submarine) -> Vec<Finding> {
        admit::validate(self, submarine)
    }

    fn validate_change(&self, submarine: &Submarine, old: Option<&Submarine>, cx: Context) -> Checks {
        changes::validate(self, submarine, old, cx)
    }

    fn plan(&self, submarine: &Submarine, cx: Context) -> Result<Plan, Unknown> {
        Ok(render::plan(self, submarine, cx))
    }

    fn recognises(
        &self,
        submarine: &Submarine,
        resource: &Resource,
        orphan: &Orphan,
        cx: Context,
    ) -> Result<bool, Unknown> {
        orphans::recognises(submarine, resource, orphan, cx)
    }

    fn status(
        &self,
        submarine: &Submarine,
        outcome: &Outcome,
        cx: Context,
    ) -> Result<Report<SubmarineStatus>, Unknown> {
        status::report(self, submarine, outcome, cx)
    }

    fn describe<'a>(&self, submarine: &'a Submarine) -> Description<'a> {
        // The agent's container has the same name as the server's, so the description must also name the workload.
        const SERVER: &str = "submarine-server";
        Description {
            conditions: &submarine.status.conditions,
            observed_generation: submarine.status.observed_generation,
            url: self.address(submarine),
            main_server: MainServer {
                container: SERVER.to_owned(),
                workload: Some(SERVER),
                path: "/".to_owned(),
                port: None,
            },
            ..Description::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::kinds::fixture::Fixture;

    fn submarine() -> Value {
        let stored = json!({"enabled": true, "storageSize": "10Gi"});
        let env = json!([{"name": "K8S_APISERVER_URL", "value": "api.example"}, {"name": "MINE", "value": "1"}]);
        json!({"apiVersion": "submarine.apache.org/v1", "kind": "Submarine", "metadata": {"name": "platform"}, "spec": {
            "version": "0.8.0",
            "server": {"replicas": 2, "env": env},
            "database": {"storageSize": "1Gi"},
            "tensorboard": stored, "mlflow": stored, "minio": stored,
            "common": {"image": {"pullSecrets": ["registry"]}},
        }})
    }

    #[test]
    fn one_object_brings_up_the_whole_platform() {
        insta::assert_snapshot!(Fixture::new(&["--system-namespace=submarine"], []).render(submarine()));
    }

    #[test]
    fn under_gateway_api_the_route_means_the_same() {
        let fixture = Fixture::new(&["--system-namespace=submarine", "--routing=gateway-api"], []);
        insta::assert_snapshot!(fixture.render_only("HTTPRoute", submarine()));
    }

    #[test]
    fn only_openshift_gets_anyuid_and_the_proxys_user() {
        let mentions = |flags, text| Fixture::new(flags, []).render(submarine()).matches(text).count();
        let openshift: &[&str] = &["--submarine-cluster-type=openshift"];
        let plain: &[&str] = &[];
        assert_eq!([mentions(openshift, "- anyuid"), mentions(openshift, "runAsUser: 1337")], [2, 4]);
        assert_eq!([mentions(plain, "anyuid"), mentions(plain, "securityContext")], [0, 0]);
    }
}
