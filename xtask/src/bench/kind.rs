//! The five kinds, and what any controller must have produced before one of their objects counts as served.

use clap::ValueEnum;
use serde_json::{Value, json};

/// A kind of workload.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, ValueEnum)]
pub enum Kind {
    #[value(name = "pvcviewer")]
    PvcViewer,
    Notebook,
    Viewer,
    Submarine,
    Instance,
}

/// An `apiVersion` and a `kind`.
pub type Type = (&'static str, &'static str);

pub const STATEFUL_SET: Type = ("apps/v1", "StatefulSet");
const DEPLOYMENT: Type = ("apps/v1", "Deployment");
const SERVICE: Type = ("v1", "Service");
const CLAIM: Type = ("v1", "PersistentVolumeClaim");
const SECRET: Type = ("v1", "Secret");
const ACCOUNT: Type = ("v1", "ServiceAccount");
const ROLE: Type = ("rbac.authorization.k8s.io/v1", "Role");
const ROLE_BINDING: Type = ("rbac.authorization.k8s.io/v1", "RoleBinding");
const INGRESS: Type = ("networking.k8s.io/v1", "Ingress");
const VIRTUAL_SERVICE: Type = ("networking.istio.io/v1alpha3", "VirtualService");

impl Kind {
    pub const ALL: [Self; 5] = [Self::PvcViewer, Self::Notebook, Self::Viewer, Self::Submarine, Self::Instance];

    /// Its name on the command line.
    pub fn name(self) -> String {
        self.api_type().1.to_lowercase()
    }

    /// The type under which the kind's own clients submit it.
    pub fn api_type(self) -> Type {
        match self {
            Self::PvcViewer => ("kubeflow.org/v1alpha1", "PVCViewer"),
            Self::Notebook => ("kubeflow.org/v1beta1", "Notebook"),
            Self::Viewer => ("kubeflow.org/v1beta1", "Viewer"),
            Self::Submarine => ("submarine.apache.org/v1", "Submarine"),
            Self::Instance => ("crownlabs.polito.it/v1alpha2", "Instance"),
        }
    }

    /// How many children of each type berth and the Go controller both give one of the benchmark's objects.
    pub fn children(self) -> &'static [(Type, usize)] {
        match self {
            Self::PvcViewer => &[(DEPLOYMENT, 1), (SERVICE, 1), (VIRTUAL_SERVICE, 1)],
            Self::Notebook => &[(STATEFUL_SET, 1), (SERVICE, 1), (VIRTUAL_SERVICE, 1)],
            Self::Viewer => &[(DEPLOYMENT, 1), (SERVICE, 1)],
            Self::Submarine => &[
                (DEPLOYMENT, 5),
                (STATEFUL_SET, 1),
                (SERVICE, 5),
                (CLAIM, 4),
                (SECRET, 3),
                (ACCOUNT, 2),
                (ROLE, 2),
                (ROLE_BINDING, 2),
                (VIRTUAL_SERVICE, 1),
            ],
            Self::Instance => &[(DEPLOYMENT, 1), (SERVICE, 1), (CLAIM, 1), (INGRESS, 1)],
        }
    }

    /// A JSON pointer to a field that is present once a controller has written the status.
    pub fn status_field(self) -> &'static str {
        match self {
            Self::PvcViewer => "/status/url",
            Self::Notebook => "/status/readyReplicas",
            Self::Viewer => "/status/conditions",
            Self::Submarine => "/status/submarineState/state",
            Self::Instance => "/status/phase",
        }
    }

    /// The status of an object whose pod has yet to start, which is what the floor writes.
    pub fn starting_status(self) -> Value {
        let mut status = match self {
            Self::PvcViewer => json!({"ready": false, "url": "/pvcviewers/team-000/pvcviewer-00000/"}),
            Self::Notebook => json!({"readyReplicas": 0, "containerState": {}}),
            Self::Viewer => json!({}),
            Self::Submarine => json!({
                "availableServerReplicas": 0,
                "availableDatabaseReplicas": 0,
                "submarineState": {"state": "CREATING"},
            }),
            Self::Instance => json!({"phase": "Starting", "environments": [{"name": "editor", "phase": "Starting"}]}),
        };
        status["observedGeneration"] = json!(1);
        status["conditions"] = json!([{
            "type": "Ready",
            "status": "False",
            "reason": "Starting",
            "message": "waiting for the pod to be created",
            "lastTransitionTime": "2026-01-01T00:00:00Z",
        }]);
        status
    }
}
