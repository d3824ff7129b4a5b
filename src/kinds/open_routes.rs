//! Refuses settings under which berth would publish shells and file browsers with no login.
//!
//! The chart makes the same check in `templates/logins.yaml`, so that an upgrade fails before it changes anything.

use anyhow::bail;

use super::Shared;
use crate::framework::dynamic::Kinds;
use crate::workspace::exposure::Backend;

const INSTANCE: &str = "instance";

/// Fails if any kind would be published with no login. The message names those kinds, and every fix that would work for
/// them.
pub fn refuse(kinds: &Kinds, shared: &Shared) -> anyhow::Result<()> {
    let open: Vec<_> =
        kinds.reconciled().iter().filter(|kind| kind.config().has_open_routes).map(|kind| kind.info()).collect();
    if open.is_empty() {
        return Ok(());
    }
    let has_instances = open.iter().any(|info| info.name == INSTANCE);
    let has_others = open.iter().any(|info| info.name != INSTANCE);
    let gate = match shared.gate.settings.gate_domain {
        Some(_) => "add them to --gate-kinds",
        None => "turn the gate on with --gate-domain",
    };
    let filter = match shared.backend() {
        Some(Backend::Istio) if has_others => "--routing=gateway-api with a --route-filter",
        _ => "a --route-filter",
    };
    let no_routes = match (has_others, has_instances) {
        (true, true) => "--routing=none and --instance-gateway-api=false",
        (true, false) => "--routing=none",
        (false, _) => "--instance-gateway-api=false",
    };
    let names: Vec<_> = open.iter().map(|info| format!("{}s", info.resource.kind)).collect();
    bail!(
        "these settings would publish {} with no login, so anybody who reaches the gateway could use them. \
         Either {gate}, or set {filter} of the type ExtensionRef or ExternalAuth, or set {no_routes}. \
         If the gateway asks for a login by itself, say so with --gateway-has-login",
        names.join(", ")
    )
}

#[cfg(test)]
mod tests {
    use crate::kinds::fixture::Fixture;

    #[test]
    fn a_kind_is_open_unless_something_that_can_be_a_login_stands_before_it() {
        const API: &str = "--routing=gateway-api";
        const GATE: &str = "--gate-domain=nb.example.org";
        const LOGIN: &str = r#"--route-filter={"type":"ExtensionRef"}"#;
        const INSTANCES: &str = "--instance-gateway-api=true --instance-gateway=edge/main";
        for (flags, open) in [
            (vec![], ""),
            (vec!["--routing=none", "--gateway=edge/main"], ""),
            (vec![API], "pvcviewer notebook submarine"),
            (vec![API, "--notebook-route=false", "--submarine-route=false"], "pvcviewer"),
            (vec![API, r#"--route-filter={"type":"RequestHeaderModifier"}"#], "pvcviewer notebook submarine"),
            (vec![API, LOGIN, INSTANCES], ""),
            (vec![API, "--gateway-has-login=true", INSTANCES], ""),
            (vec![API, GATE], ""),
            (vec![API, GATE, INSTANCES], "instance"),
            (vec![API, GATE, "--gate-kinds=viewer"], ""),
            (vec![API, GATE, "--gate-kinds=viewer", "--notebook-host=labs.example.org"], "notebook"),
            (vec!["--gateway=edge/main"], "pvcviewer notebook"),
            (vec!["--gateway=edge/main", LOGIN], "pvcviewer notebook"),
            (vec!["--gateway=edge/main", GATE], ""),
            (vec!["--routing=none", INSTANCES], "instance"),
        ] {
            let words: Vec<_> = flags.iter().flat_map(|flag| flag.split(' ')).collect();
            let kinds = Fixture::new(&words, []).kinds;
            let found = kinds.reconciled().iter().filter(|kind| kind.config().has_open_routes);
            assert_eq!(found.map(|kind| kind.info().name).collect::<Vec<_>>().join(" "), open, "{flags:?}");
        }
    }
}
