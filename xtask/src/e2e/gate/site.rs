//! The gate on the real node, with a provider and two teams of one user each.

use std::cell::Cell;

use anyhow::Result;
use serde_json::{Value, json};

use crate::e2e::stage::{Stage, TIMEOUT};
use crate::node::{DOMAIN, Nginx, Provider};
use crate::testbed::{SYSTEM_NAMESPACE, run};
use crate::yaml;

/// Each has a user and a namespace.
pub const TEAMS: [(&str, &str); 2] = [("ada", "physics"), ("bo", "biology")];
/// Kubeflow's images take requests from any origin, and so does this, so that only the gate stands in their way.
const OPEN_JUPYTER: &str = r#"cd && exec jupyter lab --no-browser --ip=0.0.0.0 --ServerApp.base_url="$NB_PREFIX" \
--IdentityProvider.token= --ServerApp.allow_origin='*' --ServerApp.allow_credentials=True --ServerApp.disable_check_xsrf=True \
--LabApp.news_url=None --LabApp.extension_manager=readonly --LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"#;

/// What a browser talks to.
#[derive(Clone, Copy, PartialEq)]
pub enum Front {
    /// Traefik without TLS, which alone can be reached from outside the sandbox.
    Plain,
    Traefik,
    Nginx,
}

impl Front {
    fn origin(self, stage: &Stage, prefix: &str) -> String {
        match self {
            Self::Plain => stage.node.gateway_url().replace("127.0.0.1", &format!("{prefix}{DOMAIN}")),
            Self::Traefik => format!("https://{prefix}{DOMAIN}"),
            Self::Nginx => format!("https://{prefix}{DOMAIN}:{}", Nginx::PORT),
        }
    }
}

pub struct Site<'a> {
    pub stage: &'a Stage,
    front: Cell<Front>,
    provider: Provider,
}

impl<'a> Site<'a> {
    /// Installs or upgrades the chart with the gate on.
    pub fn without_teams(stage: &'a Stage, front: Front) -> Result<Self> {
        let callbacks = [front, Front::Nginx].map(|front| format!("{}/callback", front.origin(stage, "")));
        let site = Self { provider: Provider::start(&stage.node, &callbacks)?, front: front.into(), stage };
        let metadata = json!({"name": "berth-oidc", "namespace": SYSTEM_NAMESPACE});
        let data = json!({"client-secret": Provider::SECRET});
        stage.api.apply(&json!({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "stringData": data}))?;
        site.install(&[])?;
        Ok(site)
    }

    /// The first team gets one workspace of each kind, and the second a Notebook.
    pub fn start(stage: &'a Stage, front: Front) -> Result<Self> {
        let site = Self::without_teams(stage, front)?;
        for ((user, namespace), count) in TEAMS.into_iter().zip([usize::MAX, 2]) {
            stage.api.apply(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}}))?;
            site.kubectl(namespace, &format!("create rolebinding {user} --clusterrole=edit --group=team-of-{user}"))?;
            site.kubectl(namespace, "create role instances --verb=patch --resource=instances.crownlabs.polito.it")?;
            site.kubectl(
                namespace,
                &format!("create rolebinding instances --role=instances --user={user}@example.org"),
            )?;
            let text = include_str!("../workloads.yaml").replace("namespace: demo", &format!("namespace: {namespace}"));
            let mut objects = yaml::documents(&text)?;
            objects[0]["spec"]["template"]["spec"]["containers"][0]["command"] = json!(["/bin/sh", "-c", OPEN_JUPYTER]);
            objects.iter().take(count).try_for_each(|object| stage.api.apply(object).map(drop))?;
        }
        for (_, namespace) in TEAMS {
            for condition in ["Protected=False", "Routed", "Ready"] {
                site.wait(namespace, condition, "notebook/intro")?;
            }
        }
        Ok(site)
    }

    pub fn install(&self, args: &[&str]) -> Result<()> {
        let gate = json!({
            "domain": self.home(),
            "kinds": ["notebook", "pvcviewer", "viewer", "instance"],
            "clientSecret": "berth-oidc",
            "route": if self.front.get() == Front::Nginx { "none" } else { "httproute" },
            // This node has no network plugin that enforces them.
            "allowUnenforcedNetworkPolicies": true,
            "settings": {
                "oidc-issuer-url": self.provider.issuer,
                "oidc-client-id": Provider::CLIENT,
            },
        });
        let values = [&*format!("--set-json=gate={gate}"), "--set=settings.gateway-has-login=false"];
        self.stage.install(&[&values, args].concat())
    }

    /// Upgrades the chart for the address of another front.
    pub fn move_behind(&self, front: Front) -> Result<()> {
        self.front.set(front);
        self.install(&[])
    }

    pub fn home(&self) -> String {
        self.front.get().origin(self.stage, "")
    }

    pub fn origin(&self, namespace: &str) -> String {
        self.front.get().origin(self.stage, &format!("{namespace}."))
    }

    /// Returns the URL of a Notebook, with no slash at the end.
    pub fn notebook(&self, namespace: &str, name: &str) -> String {
        format!("{}/notebook/{namespace}/{name}", self.origin(namespace))
    }

    /// Runs kubectl as the administrator, with the words of `line`.
    pub fn kubectl(&self, namespace: &str, line: &str) -> Result<String> {
        run(self.stage.node.cluster().kubectl().args(line.split(' ')).args(["--namespace", namespace]))
    }

    pub fn wait(&self, namespace: &str, condition: &str, object: &str) -> Result<()> {
        self.kubectl(namespace, &format!("wait --for=condition={condition} --timeout={}s {object}", TIMEOUT.as_secs()))
            .map(drop)
    }

    pub fn create_notebook(&self, namespace: &str, metadata: Value, container: Value) -> Result<()> {
        let spec = json!({"template": {"spec": {"containers": [container]}}});
        let mut notebook =
            json!({"apiVersion": "kubeflow.org/v1", "kind": "Notebook", "metadata": metadata, "spec": spec});
        notebook["metadata"]["namespace"] = namespace.into();
        self.stage.api.create(&notebook).map(drop)
    }
}
