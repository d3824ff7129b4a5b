//! Reads Helm values files, and derives the arguments and environment that the chart would give berth.

use std::path::PathBuf;

use anyhow::{Context, anyhow, bail, ensure};
use serde_json::{Value, json};

use super::Launch;
use crate::cli::settings::HUBS;
use crate::framework::finding::nearest;
use crate::k8s::json::Json;
use crate::k8s::{read, yaml};
use crate::kinds;
use crate::offline::{source, syntax};

/// The top-level keys that are checked for typos and for their type.
const CHECKED_KEYS: [&str; 3] = ["kinds", "settings", "env"];

pub fn read(paths: &[PathBuf]) -> anyhow::Result<Value> {
    let mut values = json!({});
    for path in paths {
        let text = source::text(path).map_err(|error| anyhow!(error));
        text.and_then(|text| add(&mut values, &text)).with_context(|| path.display().to_string())?;
    }
    Ok(values)
}

/// Merges each YAML document of a file into `values`, as Helm does.
fn add(values: &mut Value, text: &str) -> anyhow::Result<()> {
    let documents = yaml::documents(text).map_err(|error| {
        let line = error.location().map_or(0, |location| location.line() as usize);
        let (message, fix) = syntax::explain(&error.to_string(), text, line);
        anyhow!("line {line}: {message}{}", fix.map(|fix| format!(". {fix}")).unwrap_or_default())
    })?;
    for document in documents.into_iter().map(|node| node.value.into_value()).filter(|document| !document.is_null()) {
        ensure!(
            document.is_object() && document.get("apiVersion").is_none(),
            "this is not a file of the chart's values"
        );
        for (key, value) in document.entries() {
            match nearest(key.trim(), CHECKED_KEYS) {
                Some(meant) if meant != key => bail!("the chart has no value {key:?}. Did you mean {meant:?}?"),
                Some("env") => ensure!(value.is_array() || value.is_null(), "env must be a list"),
                Some(_) => ensure!(value.is_object() || value.is_null(), "{key} must be a map"),
                None => {}
            }
        }
        json_patch::merge(values, &document);
    }
    Ok(())
}

/// Returns how the chart would start the operator.
pub fn of(values: &Value) -> anyhow::Result<Launch> {
    let names: Vec<_> = kinds::ALL.iter().filter(|kind| !kind.info.needs_gate).map(|kind| kind.info.name).collect();
    for (name, is_on) in values["kinds"].entries() {
        ensure!(names.contains(&name.as_str()), "kinds has {name:?}, which is none of {}", names.join(", "));
        ensure!(is_on.is_boolean(), "kinds.{name} must be true or false");
    }
    let mut on: Vec<_> = names.into_iter().filter(|name| values["kinds"][name] != false).collect();
    if of_the_gate(values).is_some() {
        on.push(HUBS);
    }
    ensure!(!on.is_empty(), "switch on at least one of `kinds`");
    let mut args = vec!["run".to_owned(), format!("--controllers={}", on.join(","))];
    args.extend(flags(&values["settings"]));
    args.extend(gate_arguments(values, &on));
    Ok(Launch { args, env: read::decode(&values["env"]), ..Launch::default() })
}

/// Returns the gate's arguments and environment, if the values enable the gate.
pub fn of_the_gate(values: &Value) -> Option<Launch> {
    let gate = Some(&values["gate"]).filter(|gate| !gate["domain"].text().trim().is_empty())?;
    Some(Launch { args: flags(&gate["settings"]).collect(), env: read::decode(&gate["env"]), ..Launch::default() })
}

fn flags(settings: &Value) -> impl Iterator<Item = String> {
    settings.entries().filter_map(|(flag, value)| Some(format!("--{flag}={}", setting(value)?)))
}

/// Returns the flags that the chart derives from its value `gate`.
fn gate_arguments(values: &Value, on: &[&str]) -> Vec<String> {
    let gate = &values["gate"];
    let domain = gate["domain"].text().trim().trim_end_matches('/').to_lowercase();
    if domain.is_empty() {
        return Vec::new();
    }
    let mut gated: Vec<_> = gate["kinds"].items().iter().map(Json::text).collect();
    if gated.is_empty() {
        gated = vec!["notebook", "pvcviewer", "viewer"];
    }
    gated.retain(|kind| on.contains(kind));
    vec![format!("--gate-domain={domain}"), format!("--gate-kinds={}", gated.join(","))]
}

/// Formats a value as the chart's template `berth.setting` does.
fn setting(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Array(items) if items.first()?.is_string() => {
            Some(items.iter().map(Json::text).collect::<Vec<_>>().join(","))
        }
        other => Some(other.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn arguments(files: &[&str]) -> String {
        let mut values = json!({});
        let launch = files.iter().try_for_each(|text| add(&mut values, text)).and_then(|()| of(&values));
        launch.map_or_else(|error| error.to_string(), |launch| launch.args[1..].join(" "))
    }

    #[test]
    fn values_become_the_charts_arguments_and_a_typo_is_named() {
        const ALL: &str = "--controllers=pvcviewer,notebook,viewer,submarine,instance";
        let first = "kinds: {viewer: no, instance: false}\nsettings: {a: 1, b: [x, z], c: [], d: [{e: 1}], f: gone}";
        for (files, expected) in [
            (&["# nothing\n"][..], ALL),
            (&["replicas: 1\nsettings:\n"], ALL),
            (
                &[first, "kinds: {instance: true}\n---\nsettings: {a: true, f: null}"],
                r#"--controllers=pvcviewer,notebook,submarine,instance --a=true --b=x,z --d=[{"e":1}]"#,
            ),
            (
                &["kinds: {viewer: no, submarine: no, instance: no}\ngate: {domain: Labs.example.org}"],
                "--controllers=pvcviewer,notebook,hub --gate-domain=labs.example.org --gate-kinds=notebook,pvcviewer",
            ),
            (&["Setings: {}"], r#"the chart has no value "Setings". Did you mean "settings"?"#),
            (&["settings: [routing]"], "settings must be a map"),
            (&["kinds: {viewer: 'false'}"], "kinds.viewer must be true or false"),
            (&["apiVersion: v1"], "this is not a file of the chart's values"),
            (&["settings:\n\ta: 1"], "line 2: YAML cannot be indented with tabs. Use spaces"),
        ] {
            assert_eq!(arguments(files), expected);
        }
    }
}
