//! Apache Submarine: six workloads with their storage, credentials and RBAC, under names that the images have built in.

mod access;
mod addresses;
mod admit;
mod adoption;
pub mod api;
mod components;
mod render;
mod status;
mod storage;

use std::sync::LazyLock;

use serde_json::Value;

use self::api::Submarine;
use super::{About, Configure, Hooks, Kind, Rules, Site, definition};
use crate::model::child::Plan;
use crate::model::finding::Finding;
use crate::model::object::Object;
use crate::model::outcome::{Outcome, Report};
use crate::model::pod::image;
use crate::model::resource::{
    CLAIM, DEPLOYMENT, HTTP_ROUTE, POD, ROLE, ROLE_BINDING, Resource, SECRET, SERVICE, SERVICE_ACCOUNT, STATEFUL_SET,
    VIRTUAL_SERVICE,
};
use crate::model::route::{Mode, Routing, gateway_setting};
use crate::model::shape::Shape;
use crate::model::view::Context;

static SUBMARINE: Resource = Resource::custom("submarine.apache.org", "v1", "Submarine", "submarines");

static ABOUT: About = About {
    name: "submarine",
    resource: &SUBMARINE,
    hooks: &HOOKS,
    children: &[
        &ROLE,
        &ROLE_BINDING,
        &SERVICE_ACCOUNT,
        &SECRET,
        &CLAIM,
        &STATEFUL_SET,
        &DEPLOYMENT,
        &SERVICE,
        &VIRTUAL_SERVICE,
        &HTTP_ROUTE,
    ],
    // No Secret or claim is ever deleted. Where owner references are enforced, changing one to retain a volume needs the verb.
    prunes: &[&DEPLOYMENT, &SERVICE, &VIRTUAL_SERVICE, &HTTP_ROUTE, &ROLE, &ROLE_BINDING, &SECRET, &CLAIM, &POD],
    reads: &[],
    workload_of: |labels| labels["app"].as_str().filter(|app| app.starts_with("submarine-")),
    event_source: "submarine-controller",
    upstream_lease: Some("5d52732c.submarine.apache.org"),
    is_for_kubeflow_users: false,
    denies_taken_names: false,
    codes: admit::ALL,
    crds: || {
        let columns =
            [("State", ".status.submarineState.state", false), ("Version", ".spec.version", true), definition::MESSAGE];
        vec![definition::crd::<Submarine>(HOOKS.versions, &columns)]
    },
};

static HOOKS: Hooks = Hooks {
    annotations: &[storage::RETAIN],
    secret_fields: &["spec.minio.accessKey", "spec.minio.secretKey", "spec.server.env"],
    ..Hooks::validating(
        &SUBMARINE,
        &["v1"],
        &SHAPE,
        ("submarine.berth.dev", "/validate-submarine-apache-org-v1-submarine"),
    )
};

static SHAPE: LazyLock<Shape> = LazyLock::new(|| {
    definition::shape(&(ABOUT.crds)()[0])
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
    #[arg(long, value_name = "NAMESPACE/NAME", value_parser = gateway_setting)]
    submarine_gateway: Option<String>,
    /// Other gateways outside its own namespace that a Submarine may use
    #[arg(long, value_delimiter = ',', value_name = "GATEWAYS", value_parser = gateway_setting)]
    submarine_allowed_gateways: Vec<String>,
    /// The gateway on which the server publishes models [default: seldon-gateway in the system namespace]
    #[arg(long, value_name = "NAMESPACE/NAME", value_parser = gateway_setting)]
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
    #[arg(long, default_value = "quay.io/minio/minio:RELEASE.2021-02-14T04-01-33Z", value_name = "IMAGE", value_parser = image::setting)]
    submarine_minio_image: String,
    /// The default image that creates the buckets
    #[arg(long, default_value = "quay.io/minio/mc:RELEASE.2025-04-16T18-13-26Z", value_name = "IMAGE", value_parser = image::setting)]
    submarine_mc_image: String,
    /// The default image that waits for the database
    #[arg(long, default_value = "busybox:1.28", value_name = "IMAGE", value_parser = image::setting)]
    submarine_busybox_image: String,
}

pub struct Controller {
    settings: Settings,
    /// With Submarine's own default gateway.
    routing: Routing,
    seldon_gateway: String,
}

impl Configure for Controller {
    type Settings = Settings;
    const ABOUT: &'static About = &ABOUT;

    fn new(settings: Settings, site: &Site) -> anyhow::Result<Self> {
        let gateway =
            |chosen: &Option<String>, name| chosen.clone().unwrap_or_else(|| format!("{}/{name}", site.namespace()));
        let routing = Routing {
            gateway: gateway(&settings.submarine_gateway, "submarine-gateway"),
            ..site.routing.only_if(settings.submarine_route)
        };
        Ok(Self { seldon_gateway: gateway(&settings.submarine_seldon_gateway, "seldon-gateway"), settings, routing })
    }
}

impl Settings {
    fn is_openshift(&self) -> bool {
        self.submarine_cluster_type == ClusterType::Openshift
    }
}

impl Rules for Controller {
    fn validate(&self, submarine: &Object) -> Vec<Finding> {
        admit::validate(self, submarine)
    }

    fn admit(&self, submarine: &Object, old: Option<&Object>, cx: Context) -> Vec<Finding> {
        admit::admit(self, submarine, old, cx)
    }
}

impl Kind for Controller {
    fn plan(&self, submarine: &Object, cx: Context) -> Plan {
        render::plan(self, submarine, cx)
    }

    fn report(&self, submarine: &Object, outcome: &Outcome, cx: Context) -> Report {
        status::report(self, submarine, outcome, cx)
    }

    fn url(&self, submarine: &Object) -> Option<String> {
        let host = submarine["spec"]["virtualservice"]["hosts"][0].as_str().filter(|host| *host != "*");
        (self.routing.mode != Mode::None).then(|| format!("{}/", host.unwrap_or_default()))
    }

    /// The API server lets berth create a Role only if it holds all that the Role grants.
    fn extra_permissions(&self) -> Vec<Value> {
        [access::server_rules(&self.settings), access::observer_rules()].concat()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::kinds::scene::Scene;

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
        insta::assert_snapshot!(Scene::new(&["--system-namespace=submarine"], []).render(submarine()));
    }

    #[test]
    fn under_gateway_api_the_route_means_the_same() {
        let scene = Scene::new(&["--system-namespace=submarine", "--routing=gateway-api"], []);
        insta::assert_snapshot!(scene.render_only("HTTPRoute", submarine()));
    }

    #[test]
    fn only_openshift_gets_anyuid_and_the_proxys_user() {
        let mentions = |flags, text| Scene::new(flags, []).render(submarine()).matches(text).count();
        let (openshift, plain): (&[&str], &[&str]) = (&["--submarine-cluster-type=openshift"], &[]);
        assert_eq!([mentions(openshift, "- anyuid"), mentions(openshift, "runAsUser: 1337")], [2, 4]);
        assert_eq!([mentions(plain, "anyuid"), mentions(plain, "securityContext")], [0, 0]);
    }
}
