//! What the lifecycle policy needs to know of an Instance.

use super::environment::GUI_PORT;
use super::instance_env::InstanceEnv;
use super::resolved::Resolved;
use super::workload::LiveWorkload;
use super::{INFO, Instance, Instances, endpoints};
use crate::framework::description::MainServer;
use crate::framework::usage::{RunningPod, Usage};
use crate::framework::view::{Context, Unknown};
use crate::k8s::pod::Pod;
use crate::k8s::pod_spec::PodSpec;
use crate::workspace::{lifecycle, pods};

pub fn of(kind: &Instances, instance: &Instance, cx: Context) -> Result<Usage<'static>, Unknown> {
    let mut usage = Usage::default();
    let pods = pods::named(&INFO, instance.namespace(), instance.name(), cx)?;
    let Ok(resolved) = Resolved::of(kind, instance, cx)? else {
        let exemption = LiveWorkload::has_one_without_a_disk(&instance.metadata, cx)?
            .then(|| "one of its environments has no disk, and would lose its files".to_owned());
        return Ok(Usage {
            exemption,
            running_pods: lifecycle::running_pods(pods, &PodSpec::default(), None),
            ..usage
        });
    };
    for env in resolved.environments()? {
        if !env.is_persistent() {
            usage.exemption =
                Some(format!("its environment {:?} has no disk, and would lose its files", env.spec.name));
        }
        let remote = |pod: RunningPod| RunningPod { is_remote_desktop: pod.server.is_none(), ..pod };
        usage.running_pods.extend(running_pods(&env, &pods)?.into_iter().map(remote));
    }
    usage.idle_time = lifecycle::parse_time_limit(&resolved.template.spec.cleanup.stop_after_inactivity).ok();
    Ok(usage)
}

/// Returns the environment's running pods. A machine or a desktop gets no server to probe for activity, because it is
/// used through VNC or SSH, which no web server of its own can see.
fn running_pods(env: &InstanceEnv, pods: &[Pod]) -> Result<Vec<RunningPod>, Unknown> {
    let pods = pods.iter().filter(|pod| env.has_pod(pod)).cloned();
    let Some(LiveWorkload::Deployment(live)) = &env.live else {
        return Ok(lifecycle::running_pods(pods, &PodSpec::default(), None));
    };
    let main_server =
        MainServer { container: env.spec.name.clone(), path: endpoints::served_path(env), ..MainServer::default() };
    let server =
        lifecycle::server(&env.resolved.instance.metadata, (&env.name, GUI_PORT), main_server, env.resolved.cx)?;
    Ok(lifecycle::running_pods(pods, live.pod_spec(), server.filter(|_| env.spec.has_gui() && !env.is_desktop())))
}
