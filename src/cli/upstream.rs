//! Maps the upstream controllers' flags and environment variables onto berth's flags, so that they keep working. Only
//! settings that change behaviour have an alias. Generic names such as `NAMESPACE`, and settings of the process itself,
//! have none.

use std::ffi::OsString;

use anyhow::{Context, anyhow};
use clap::Command;
use clap::error::ContextKind;

use super::settings::variable;

/// How upstream reads a value.
#[derive(Clone, Copy, PartialEq)]
enum Syntax {
    /// The value is used unchanged. An empty value means berth's default.
    Same,
    /// The value `true` means on, and anything else means off.
    OnlyTrue,
    /// A Go boolean flag. Without a value it means true.
    Switch,
    /// A variable that, if it is exactly `true`, adds this item to a list.
    Adds(&'static str),
    Minutes,
    /// `key=value` pairs joined by `&`.
    Pairs,
    /// Anything but `openshift` is `kubernetes`.
    ClusterType,
}

/// An upstream setting, and the berth flag that it sets.
pub struct Alias {
    /// A variable in upper case, or a flag without its dashes.
    pub theirs: &'static str,
    pub ours: &'static str,
    syntax: Syntax,
}

const fn alias(theirs: &'static str, ours: &'static str, syntax: Syntax) -> Alias {
    Alias { theirs, ours, syntax }
}

use Syntax::{Adds, ClusterType, Minutes, OnlyTrue, Pairs, Same, Switch};

pub const ALIASES: &[Alias] = &[
    alias("ISTIO_GATEWAY", "gateway", Same),
    alias("CLUSTER_DOMAIN", "cluster-domain", Same),
    alias("DEFAULT_POD_SPEC_PATH", "pvcviewer-pod-spec", Same),
    alias("USE_ISTIO", "notebook-route", OnlyTrue),
    alias("ISTIO_HOST", "notebook-host", Same),
    alias("ADD_FSGROUP", "notebook-fs-group", OnlyTrue),
    alias("ENABLE_CULLING", "stop-idle", Adds("notebook")),
    alias("CULL_IDLE_TIME", "notebook-idle-time", Minutes),
    alias("IDLENESS_CHECK_PERIOD", "probe-period", Minutes),
    alias("MAX_NUM_VIEWERS", "viewer-max", Same),
    alias("max_num_viewers", "viewer-max", Same),
    alias("SUBMARINE_ISTIO_ENABLE", "submarine-route", Switch),
    alias("istioenable", "submarine-route", Switch),
    alias("SUBMARINE_ISTIO_SUBMARINE_GATEWAY", "submarine-gateway", Same),
    alias("submarineateway", "submarine-gateway", Same),
    alias("SUBMARINE_ISTIO_SELDON_ENABLE", "submarine-seldon-istio", Switch),
    alias("seldonistioenable", "submarine-seldon-istio", Switch),
    alias("SUBMARINE_ISTIO_SELDON_GATEWAY", "submarine-seldon-gateway", Same),
    alias("seldongateway", "submarine-seldon-gateway", Same),
    alias("SUBMARINE_CLUSTER_TYPE", "submarine-cluster-type", ClusterType),
    alias("clustertype", "submarine-cluster-type", ClusterType),
    alias("SUBMARINE_POD_SECURITY_POLICY_ENABLE", "submarine-anyuid", Switch),
    alias("createpsp", "submarine-anyuid", Switch),
    alias("namespace-whitelist", "instance-namespace-selector", Pairs),
    alias("website-base-url", "instance-host", Same),
    alias("instances-auth-url", "instance-auth-url", Same),
    alias("enable-auth", "instance-auth", Switch),
    alias("container-env-sidecars-tag", "instance-sidecars-tag", Same),
    alias("container-env-content-tools-img", "instance-content-tools-image", Same),
    alias("container-env-content-downloader-img", "instance-content-downloader-image", Same),
    alias("container-env-x-vnc-img", "instance-vnc-image", Same),
    alias("container-env-websockify-img", "instance-websockify-image", Same),
    alias("container-env-instmetrics-server-endpoint", "instance-metrics-endpoint", Same),
    alias("gateway-api-mode", "instance-gateway-api", Switch),
    alias("gateway-api-refs-values", "instance-gateway", Same),
    alias("webbastion-master-key-path", "instance-master-key", Same),
    alias("mirror-storage-class", "instance-mirror-storage-class", Same),
    alias("public-exposure-ip-pool", "instance-public-pool", Same),
    alias("public-exposure-common-annotations", "instance-public-annotations", Same),
    alias("public-exposure-common-labels", "instance-public-labels", Same),
    alias("public-exposure-loadbalancer-ips-key", "instance-public-address-key", Same),
    alias("direct-status-url", "instance-direct-status-url", Switch),
];

impl Alias {
    pub fn is_variable(&self) -> bool {
        self.theirs.starts_with(char::is_uppercase)
    }

    /// Returns berth's flag with the converted value, or `None` if the value means the default.
    fn flag(&self, value: &str) -> anyhow::Result<Option<OsString>> {
        let value = match (self.syntax, value) {
            (OnlyTrue, _) => (value == "true").to_string(),
            (Adds(item), "true") => item.to_owned(),
            (Adds(_), _) | (_, "") => return Ok(None),
            (Same, _) => value.to_owned(),
            (Switch, "1" | "t" | "T" | "true" | "TRUE" | "True") => "true".to_owned(),
            (Switch, "0" | "f" | "F" | "false" | "FALSE" | "False") => "false".to_owned(),
            (Switch, _) => return Err(anyhow!("{}: expected true or false, not {value:?}", self.theirs)),
            (Minutes, _) => format!(
                "{}m",
                value
                    .parse::<u32>()
                    .ok()
                    .with_context(|| format!("{}: expected whole minutes, not {value:?}", self.theirs))?
            ),
            (Pairs, _) => value.replace('&', ","),
            (ClusterType, _) => if value == "openshift" { value } else { "kubernetes" }.to_owned(),
        };
        Ok(Some(format!("--{}={value}", self.ours).into()))
    }
}

/// Rewrites the arguments `berth SUBCOMMAND ...`, turning upstream's flags and variables into berth's flags. A flag
/// overrides a `BERTH_*` variable, which overrides an upstream variable.
pub fn translate(
    arguments: Vec<OsString>,
    subcommand: &Command,
    environment: impl Fn(&str) -> Option<OsString>,
) -> anyhow::Result<Vec<OsString>> {
    let aliases =
        || ALIASES.iter().filter(|alias| subcommand.get_arguments().any(|arg| arg.get_long() == Some(alias.ours)));
    let mut given = arguments.into_iter();
    let mut translated: Vec<_> = given.by_ref().take(2).collect();
    for alias in aliases().filter(|alias| alias.is_variable() && environment(&variable(alias.ours)).is_none()) {
        if let Some(Ok(value)) = environment(alias.theirs).map(OsString::into_string)
            && let Some(flag) = alias.flag(&value)?
        {
            let alone = subcommand.clone().try_get_matches_from([OsString::from("berth"), flag.clone()]);
            let is_about_this_flag = |error: &clap::Error| {
                let named = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
                named.split([' ', '[', '=']).next() == Some(&format!("--{}", alias.ours))
            };
            if let Some(cause) = alone.err().filter(is_about_this_flag) {
                return Err(anyhow!(
                    "{}: {}",
                    alias.theirs,
                    cause.to_string().trim_start_matches("error: ").lines().next().unwrap_or_default()
                ));
            }
            translated.push(flag);
        }
    }
    while let Some(argument) = given.next() {
        let text = argument.to_string_lossy().into_owned();
        let (name, value) =
            text.split_once('=').map_or((text.as_str(), None), |(name, value)| (name, Some(value.to_owned())));
        match aliases()
            .find(|alias| !alias.is_variable() && name.starts_with('-') && alias.theirs == name.trim_start_matches('-'))
        {
            None => translated.push(argument),
            Some(alias) => {
                let next =
                    || if alias.syntax == Switch { Some("true".to_owned()) } else { given.next()?.into_string().ok() };
                translated.extend(alias.flag(&value.or_else(next).with_context(|| format!("{name} needs a value"))?)?);
            }
        }
    }
    Ok(translated)
}
