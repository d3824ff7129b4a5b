//! A control plane with berth on it, and a namespace for each test.

pub mod gateway;
pub mod helm;
mod history;
pub mod kubeflow;
pub mod mutator;
mod namespace;
mod passes;
pub mod policy;
pub mod replicas;
mod ruling;
pub mod spare;
pub mod stored;
mod transient;

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

pub use namespace::Namespace;
pub use ruling::Ruling;
use serde_json::Value;
pub use transient::Transient;
use xtask::testbed::{
    ADMIN, Api, BERTH, Berth, BerthOptions, ControlPlane, Controllers, Options, Probe, install, wait_for,
};
use xtask::workspace;

pub const BINARY: &str = env!("CARGO_BIN_EXE_berth");
/// The kinds that berth reconciles.
pub const PARENTS: [&str; 5] = ["PVCViewer", "Notebook", "Viewer", "Submarine", "Instance"];
/// Long enough for a busy machine. Nothing that passes waits this long.
const TIMEOUT: Duration = Duration::from_secs(120);

/// Another project's CRDs: the real file among the reference material, and our stand-in for it.
pub type ThirdParty = (&'static str, &'static str);
pub const ISTIO: ThirdParty = ("third-party/istio-virtualservices.yaml", "virtualservices.yaml");
pub const GATEWAY_API: ThirdParty = ("gateway-api/httproutes.yaml", "gateway-api.yaml");
pub const KUBEVIRT: [ThirdParty; 3] = [
    ("third-party/kubevirt-virtualmachines.yaml", "virtualmachines.yaml"),
    ("third-party/kubevirt-virtualmachineinstances.yaml", "virtualmachineinstances.yaml"),
    ("third-party/cdi-datavolumes.yaml", "datavolumes.yaml"),
];

pub struct Setup<'a> {
    pub flags: &'a [&'a str],
    pub crds: &'a [ThirdParty],
    /// Of kube-controller-manager. Without its service account controller, no pod can be created.
    pub controllers: Option<Controllers<'a>>,
    pub options: Options,
}

impl Default for Setup<'_> {
    fn default() -> Self {
        Self { flags: &[], crds: &[ISTIO], controllers: Some(Controllers::HOUSEKEEPING), options: Options::default() }
    }
}

pub struct World {
    berth: Mutex<Berth>,
    /// The address of berth's `/healthz`. It can be read while a test holds berth's lock.
    health_url: String,
    /// As the administrator.
    pub api: Api,
    pub cluster: ControlPlane,
}

impl World {
    /// berth at its defaults, with every optional CRD, and with no workload controllers: statuses are the test's to set.
    pub fn shared() -> &'static World {
        const CRDS: &[ThirdParty] = &[ISTIO, GATEWAY_API, KUBEVIRT[0], KUBEVIRT[1], KUBEVIRT[2]];
        static WORLD: LazyLock<World> = LazyLock::new(|| World::start(Setup { crds: CRDS, ..Setup::default() }));
        &WORLD
    }

    /// berth at its defaults, with all of kube-controller-manager: workloads get Pod objects, which never run.
    pub fn with_workload_controllers() -> &'static World {
        static WORLD: LazyLock<World> =
            LazyLock::new(|| World::start(Setup { controllers: Some(Controllers::ALL), ..Setup::default() }));
        &WORLD
    }

    /// A world of the test's own, for other settings or for restarting berth. It costs several seconds.
    pub fn start(setup: Setup) -> World {
        let cluster = ControlPlane::start(setup.options).unwrap();
        install(BINARY, &cluster).unwrap();
        setup.crds.iter().for_each(|crd| cluster.apply(&third_party(*crd)).unwrap());
        setup.controllers.into_iter().for_each(|controllers| cluster.start_controller_manager(controllers).unwrap());
        // Only the debug log tells of each pass. A variable outlasts a restart with other flags.
        let env = vec![("BERTH_LOG_LEVEL".to_owned(), "debug".to_owned())];
        let options = BerthOptions { env, ..BerthOptions::new(&cluster, BERTH, setup.flags) };
        let berth = Berth::start_with(BINARY, &cluster, options).unwrap();
        let health_url = format!("{}/healthz", berth.ops_url());
        World { berth: Mutex::new(berth), health_url, api: cluster.api(ADMIN), cluster }
    }

    pub fn berth(&self) -> MutexGuard<'_, Berth> {
        self.berth.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Stops berth and starts it again with these flags in place of the earlier ones.
    pub fn restart_with(&self, flags: &[&str]) {
        let mut berth = self.berth();
        berth.options.args = flags.iter().map(ToString::to_string).collect();
        berth.restart().unwrap();
    }

    /// The sum of the series whose line starts with `prefix`.
    pub fn metric(&self, prefix: &str) -> f64 {
        replicas::metric(&self.berth(), prefix)
    }
}

pub fn third_party((real, stand_in): ThirdParty) -> String {
    workspace::crds(&[real], stand_in).unwrap()
}

pub fn yaml(text: &str) -> Value {
    serde_saphyr::from_str(text).unwrap()
}

/// Polls until the probe gives `true`, `Some` or `Ok` of those.
#[track_caller]
pub fn eventually<T, P: Probe<T>>(what: &str, probe: impl FnMut() -> P) -> T {
    wait_for(what, TIMEOUT, probe).unwrap()
}

/// The condition of this type, or null.
pub fn condition<'a>(object: &'a Value, kind: &str) -> &'a Value {
    let mut conditions = object["status"]["conditions"].as_array().into_iter().flatten();
    conditions.find(|condition| condition["type"] == kind).unwrap_or(&Value::Null)
}
