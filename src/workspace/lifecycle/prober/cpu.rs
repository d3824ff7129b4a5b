//! CPU use as an activity signal, read with one list request to the metrics API. The signal can only prevent a stop. It
//! protects a long job that prints nothing.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value;
use tracing::warn;

use super::signals::ActivitySignal;
use crate::framework::task::ClusterAccess;
use crate::framework::usage::RunningPod;
use crate::k8s::api_error::ErrorKind;
use crate::k8s::meta::{Identity, Key, time};
use crate::k8s::object::Object;
use crate::k8s::pod::Pod;
use crate::k8s::quantity::Quantity;
use crate::k8s::read::read_types;
use crate::k8s::resource::POD_METRICS;

/// An older sample is ignored.
const MAX_SAMPLE_AGE_SECONDS: i64 = 180;
const TURNED_OFF: &str = "CPU use does not count, since the administrator has turned that off";
const ABSENT: &str = "the cluster has no metrics API, so a job that prints nothing would look idle";
const FORBIDDEN: &str = "berth may not read the metrics API, so a job that prints nothing would look idle";
const NO_RESPONSE: &str = "the metrics API did not answer";

read_types! {
    /// A PodMetrics.
    pub struct Sample {
        pub metadata: Identity,
        pub timestamp: String,
        pub containers: Vec<ContainerSample>,
    }

    pub struct ContainerSample {
        pub name: String,
        pub usage: BTreeMap<String, Value>,
    }
}

/// The CPU use at or above which a workspace counts as busy.
#[derive(Clone, Copy, Debug)]
pub enum Threshold {
    At(Quantity),
    Off,
}

/// The result of reading the metrics API in one probe cycle.
pub enum Cpu {
    Samples {
        samples: HashMap<Key, Sample>,
        busy: Quantity,
    },
    /// The administrator has set `--busy-cpu=off`.
    Off,
    /// The request failed, for this reason.
    Failed(&'static str),
}

impl Default for Cpu {
    fn default() -> Self {
        Self::Failed(NO_RESPONSE)
    }
}

pub fn setting(text: &str) -> Result<Threshold, &'static str> {
    // YAML reads a bare `off` among the chart's values as false.
    if text == "off" || text == "false" {
        return Ok(Threshold::Off);
    }
    let amount = Quantity::parse(text).filter(|cpu| *cpu > Quantity::ZERO);
    amount.map(Threshold::At).ok_or("expected an amount of CPU such as 100m or 0.5, or off")
}

pub async fn read(threshold: Threshold, namespace: &str, cluster: &dyn ClusterAccess) -> Cpu {
    let Threshold::At(busy) = threshold else { return Cpu::Off };
    let mut samples = HashMap::new();
    let mut keep_ours = |object: Object| {
        // Keep only the samples of berth's own pods, which are the only pods whose containers the cache holds. If the
        // cache cannot be read, keep the sample.
        let pod = cluster.read(|cx| cx.get::<Pod>(object.namespace(), object.name()));
        if pod.map_or(true, |pod| pod.is_some_and(|pod| !pod.spec.containers.is_empty())) {
            let sample = Sample { metadata: Identity::default(), ..object.read() };
            samples.insert(Key::new(object.namespace(), object.name()), sample);
        }
    };
    let Err(error) = cluster.scan(&POD_METRICS, namespace, "", &mut keep_ours).await else {
        return Cpu::Samples { samples, busy };
    };
    let why = match error.kind {
        ErrorKind::NotFound | ErrorKind::NotServed => ABSENT,
        ErrorKind::Forbidden => FORBIDDEN,
        _ => NO_RESPONSE,
    };
    warn!(%error, "{why}. Nothing is stopped as idle until the metrics API answers, or --busy-cpu is off");
    Cpu::Failed(why)
}

impl Cpu {
    pub fn of(&self, running: &RunningPod, at: i64) -> Result<ActivitySignal, String> {
        let (sample, busy) = match self {
            Self::Samples { samples, busy } => (samples.get(&running.pod.metadata.key()), *busy),
            Self::Off => return Ok(ActivitySignal { unseen: vec![TURNED_OFF], ..ActivitySignal::default() }),
            Self::Failed(why) => return Err((*why).to_owned()),
        };
        let is_recent =
            |sample: &&Sample| time(&sample.timestamp).is_some_and(|it| at - it.as_second() <= MAX_SAMPLE_AGE_SECONDS);
        let own = sample.filter(is_recent).into_iter().flat_map(|sample| &sample.containers);
        let own = own.filter(|container| running.containers.contains(&container.name));
        let amounts: Option<Vec<_>> = own.map(|container| Quantity::of(container.usage.get("cpu")?)).collect();
        let amounts =
            amounts.filter(|amounts| !amounts.is_empty()).ok_or("the metrics API has no recent figure for its pod")?;
        Ok(ActivitySignal {
            last_use: (amounts.into_iter().sum::<Quantity>() >= busy).then_some(at),
            ..ActivitySignal::default()
        })
    }
}
