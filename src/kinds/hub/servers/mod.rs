//! The kind UserServer. berth creates its pod itself at a start, and deletes it at a stop. A workload's controller in
//! between would limit how fast a class can start.

mod admit;
mod home;
mod metrics;
mod plan;
mod status;

use std::sync::LazyLock;
use std::time::Duration;

pub use self::admit::is_plain_folder;
pub use self::home::HomeRecord;
use super::api::{self, Image, Size, UserServerSpec, UserServerStatus};
use super::pod::{Launch, SERVER};
use super::{
    ANY_CASE, Choice, HUB, HUB_LABEL, Hub, Hubs, LAST_HELP, SAFE_START, Settings, USER_SERVER, UserServer, VERSIONS,
    identity, program,
};
use crate::framework::cause::{Cause, Reason};
use crate::framework::config::Config;
use crate::framework::crd;
use crate::framework::description::{Description, MainServer, Part, Presentation};
use crate::framework::endpoint::Endpoint;
use crate::framework::finding::Finding;
use crate::framework::info::{GateRights, KindInfo, Marks, Roles, StopSwitch, Webhook};
use crate::framework::kind::{Checks, Kind};
use crate::framework::outcome::{Outcome, Report};
use crate::framework::parse::parse;
use crate::framework::plan::Plan;
use crate::framework::shape::Shape;
use crate::framework::usage::{Policy, RunningPod, Server, TimeLimit, Usage};
use crate::framework::view::{Context, Unknown};
use crate::k8s::object::Object;
use crate::k8s::pod::Pod;
use crate::k8s::resource::{CLAIM, NETWORK_POLICY, POD};
use crate::kinds::Shared;
use crate::workspace::gated::Gated;
use crate::workspace::lifecycle::{RunState, parse_time_limit};

/// The label with the UserServer's name, on its pod.
const SERVER_LABEL: &str = "berth.dev/user-server";
/// The label with the number of the server's port, which the Hub may have changed since.
const PORT_LABEL: &str = "berth.dev/port";
/// The label with a fingerprint of what the Hub said when the pod was made.
const REVISION_LABEL: &str = "berth.dev/revision";
const DEFAULT_IDLE_TIME: Duration = Duration::from_hours(1);

const VALIDATING: Webhook = Webhook { name: "userserver.berth.dev", path: "/validate-berth-dev-v1alpha1-userserver" };
const MUTATING: Webhook = Webhook { name: "userserver.berth.dev", path: "/mutate-berth-dev-v1alpha1-userserver" };

static INFO: KindInfo = KindInfo {
    crds: || {
        let owner = ("Owner", ".spec.owner.name", false);
        let choices = [("Image", ".spec.image", false), ("Size", ".spec.size", false)];
        let columns = [
            owner,
            choices[0],
            choices[1],
            crd::READY,
            crd::REASON,
            ("URL", ".status.url", true),
            crd::STOPS,
            crd::MESSAGE,
        ];
        vec![crd::of::<api::UserServer>(VERSIONS, &columns)]
    },
    codes: admit::ALL,
    mutating_webhook: Some(MUTATING),
    own_annotations: &[SAFE_START, LAST_HELP, ANY_CASE, home::ASSIGNED],
    stop_switch: Some(StopSwitch::SpecField("running")),
    children: &[&POD, &CLAIM, &home::RECORD],
    reads: &[&HUB, &NETWORK_POLICY],
    workload_of: |labels| labels.get(SERVER_LABEL).map(String::as_str),
    pod_selector: SERVER_LABEL,
    part_of: |pod| Part { credential: program::credential(pod), ..Part::default() },
    // A restore brings the pod back without its owner.
    parent_of_orphan: |resource, orphan| {
        orphan.metadata.label(SERVER_LABEL).filter(|name| *resource == POD && *name == orphan.name())
    },
    user_roles: Roles::AdminOnly,
    needs_gate: true,
    gate_rights: GateRights {
        fields: &["image", "size", "staff", "owner"],
        annotations: &[SAFE_START, LAST_HELP],
        creates_with: Some(Marks { annotation: home::ASSIGNED, label: HUB_LABEL }),
        rule: Some((
            "oldObject.spec.?owner.?id.orValue('') == '' || oldObject.spec.?owner.?id == object.spec.?owner.?id",
            "the gate may not give a server to another user",
        )),
    },
    ..KindInfo::new("userserver", &USER_SERVER, VERSIONS, &SHAPE, VALIDATING)
};

static SHAPE: LazyLock<Shape> = LazyLock::new(|| crd::shape(&(INFO.crds)()[0]));

/// The UserServer kind, with its settings.
pub struct UserServers {
    shared: Shared,
    /// It is `None` in a command that does not know the gate's settings.
    gate: Option<Gated>,
    hubs: Hubs,
    config: Config,
}

impl UserServers {
    pub fn new(settings: Settings, shared: &Shared) -> anyhow::Result<Self> {
        let policy = Policy { stops_idle: true, idle_time: DEFAULT_IDLE_TIME, ..shared.policy(&INFO) };
        let config =
            Config { policy: Some(policy), metrics: Some(Box::new(metrics::Metrics::default())), ..Config::default() };
        Ok(Self { shared: shared.clone(), gate: shared.gated(&INFO), hubs: Hubs::new(settings, shared)?, config })
    }

    /// Returns the server's Hub, or why no pod can be made from that.
    fn valid_hub(&self, server: &UserServer, cx: Context) -> Result<Result<Hub, Cause>, Unknown> {
        let name = &server.spec.hub;
        let Some(object) = server.stored_hub(cx)? else {
            return Ok(Err(Reason::OfKind("HubNotFound").because(format!("Hub {name:?} does not exist"))));
        };
        let parsed = parse(&self.hubs, object);
        let fault = parsed.blocking().next().map(|fault| format!("Hub {name:?} is not valid: {fault}"));
        Ok(fault.map_or(Ok(parsed.parent), |fault| Err(Reason::OfKind("HubInvalid").because(fault))))
    }
}

impl Kind for UserServers {
    type Spec = UserServerSpec;
    type Status = UserServerStatus;

    const INFO: &'static KindInfo = &INFO;

    fn config(&self) -> &Config {
        &self.config
    }

    fn mutate(&self, object: &mut Object, old: Option<&Object>, cx: Context) -> Vec<Finding> {
        home::fill_in(object, old, cx)
    }

    fn validate(&self, server: &UserServer) -> Vec<Finding> {
        admit::validate(server)
    }

    fn validate_change(&self, server: &UserServer, old: Option<&UserServer>, cx: Context) -> Checks {
        admit::validate_change(server, old, cx)
    }

    fn describe<'a>(&self, server: &'a UserServer) -> Description<'a> {
        Description {
            is_stopped: !server.spec.running,
            conditions: &server.status.conditions,
            observed_generation: server.status.observed_generation,
            pods: [(SERVER_LABEL.to_owned(), server.name().to_owned())].into(),
            url: Some("/".to_owned()),
            own_host: Some(server.host()),
            endpoints: vec![Endpoint { prefix: "/".to_owned(), target_port: SERVER.into(), ..Endpoint::default() }],
            route: None,
            main_server: MainServer { container: SERVER.to_owned(), path: "/".to_owned(), ..MainServer::default() },
            presentation: Presentation {
                program: "Server",
                title: &server.spec.hub,
                owner: &server.spec.owner.name,
                pod_spec: None,
            },
        }
    }

    fn plan(&self, server: &UserServer, cx: Context) -> Result<Plan, Unknown> {
        Ok(plan::of(self, server, cx))
    }

    fn status(&self, server: &UserServer, outcome: &Outcome, cx: Context) -> Result<Report<UserServerStatus>, Unknown> {
        status::report(self, server, outcome, cx)
    }

    fn usage(&self, server: &UserServer, cx: Context) -> Result<Usage<'static>, Unknown> {
        let running_pods = server.pod(cx)?.filter(Pod::is_live).map(running_pod).into_iter().collect();
        let hub = match self.valid_hub(server, cx)? {
            Ok(hub) => hub,
            Err(cause) => {
                let exemption = server.spec.running.then_some(cause.message);
                return Ok(Usage { running_pods, exemption, ..Usage::default() });
            }
        };
        let size = Size::resolved(&hub.spec, &server.spec.size);
        let limit = |of_size: Option<&String>, of_hub: &String| -> Option<TimeLimit> {
            of_size.into_iter().chain([of_hub]).find_map(|text| parse_time_limit(text).ok())
        };
        Ok(Usage {
            running_pods,
            idle_time: limit(size.map(|size| &size.idle_time), &hub.spec.idle_time),
            max_run_time: limit(size.map(|size| &size.max_run_time), &hub.spec.max_run_time),
            ..Usage::default()
        })
    }
}

fn running_pod(pod: Pod) -> RunningPod {
    let server = pod.status.pod_ip.parse().ok().zip(port_of(&pod)).map(|(address, port)| Server {
        address: Some(address),
        port,
        container: SERVER.to_owned(),
        path: "/".to_owned(),
        ..Server::default()
    });
    RunningPod { pod, containers: vec![SERVER.to_owned()], server, is_remote_desktop: false }
}

fn port_of(pod: &Pod) -> Option<u16> {
    pod.metadata.label(PORT_LABEL)?.parse().ok()
}

impl UserServer {
    /// Returns the first label of the server's host.
    pub fn host(&self) -> String {
        identity::host(self.namespace(), self.name(), &self.spec.home)
    }

    fn run_state(&self) -> RunState<'_> {
        RunState::with_spec_field(&INFO, &self.metadata, Some(self.spec.running))
    }

    fn pod(&self, cx: Context) -> Result<Option<Pod>, Unknown> {
        cx.owned(&self.metadata, self.name())
    }

    /// Reads the Hub so that an edit of its spec wakes its thousands of servers, and a change of its status does not.
    fn stored_hub(&self, cx: Context) -> Result<Option<Object>, Unknown> {
        cx.view.follow(&HUB, self.namespace());
        let quiet = cx.view.quiet();
        let stored = quiet.as_deref().unwrap_or(cx.view).reference(&HUB, self.namespace(), &self.spec.hub)?;
        Ok(stored.map(|stored| stored.object()))
    }

    /// Returns what the server would run if it started now. That fails if its choice is gone, and the Hub has none that
    /// everybody may have.
    fn launch<'a>(&'a self, hub: &'a Hub) -> Result<Launch<'a>, Cause> {
        let spec = &self.spec;
        let gone = |field: &str| {
            Reason::OfKind("ChoiceGone")
                .because(format!("the Hub no longer has its {field}, and has none for everybody"))
        };
        Ok(Launch {
            hub: &hub.spec,
            image: Image::resolved(&hub.spec, &spec.image).ok_or_else(|| gone(Image::FIELD))?,
            size: Size::resolved(&hub.spec, &spec.size).ok_or_else(|| gone(Size::FIELD))?,
            home: &spec.home,
            user: &spec.owner.name,
            is_staff: spec.staff,
            is_safe: self.annotation(SAFE_START).is_some(),
        })
    }
}
