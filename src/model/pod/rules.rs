//! The commonest slips in a pod spec, found without a cluster and with a fix. The rest of Kubernetes' pod validation is
//! not repeated here: preflight asks the API server.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{containers, image};
use crate::model::codes::{
    DUPLICATE, INVALID_NAME, INVALID_VALUE, MISSING_FIELD, REQUEST_OVER_LIMIT, RESTART_POLICY, TINY_MEMORY,
    UNKNOWN_VOLUME,
};
use crate::model::finding::{Finding, quote};
use crate::model::json::Json;
use crate::model::names;
use crate::model::quantity::Quantity;

/// Judges the pod spec that the user wrote at `field`.
pub fn check(field: &str, spec: &Value) -> Vec<Finding> {
    let mut findings = Vec::new();
    findings.extend(has_a_container(field, spec));
    findings.extend(runs_for_ever(field, spec));
    findings.extend(names_are_usable(
        containers(spec).map(|(path, container)| (format!("{field}.{path}"), container)),
        "container",
    ));
    findings.extend(names_are_usable(indexed(field, spec, "volumes"), "volume"));
    let volumes = spec["volumes"].items().iter().map(|volume| volume["name"].text()).collect();
    for (path, container) in containers(spec) {
        let field = format!("{field}.{path}");
        findings.extend(has_an_image(&field, container));
        findings.extend(mounts_resolve(&field, container, &volumes));
        findings.extend(indexed(&field, container, "ports").filter_map(|(field, port)| has_a_number(&field, port)));
        findings.extend(memory_has_its_unit(&field, &container["resources"]));
        findings.extend(requests_fit_limits(&field, &container["resources"]));
        findings.extend(
            indexed(&field, container, "env").flat_map(|(field, variable)| variable_has_one_source(&field, variable)),
        );
        findings.extend(one_of(
            format!("{field}.imagePullPolicy"),
            container["imagePullPolicy"].text(),
            &["Always", "IfNotPresent", "Never"],
        ));
    }
    findings
}

/// The items of a list member, each with its field path.
pub fn indexed<'a>(field: &'a str, parent: &'a Value, list: &'a str) -> impl Iterator<Item = (String, &'a Value)> {
    parent[list].items().iter().enumerate().map(move |(index, item)| (format!("{field}.{list}[{index}]"), item))
}

/// An empty value passes: whether one is needed is another rule.
pub fn one_of(field: impl Into<String>, value: &str, allowed: &[&str]) -> Option<Finding> {
    (!value.is_empty() && !allowed.contains(&value)).then(|| {
        let finding = INVALID_VALUE.at(field, format!("{} is not one of {}", quote(value), allowed.join(", ")));
        finding.suggest(value, allowed.iter().copied(), "Use one of these")
    })
}

pub fn port_is_in_range(field: impl Into<String>, port: i64) -> Option<Finding> {
    (!(1..=65535).contains(&port))
        .then(|| INVALID_VALUE.at(field, format!("{port} is not a port")).fix("Use a number from 1 to 65535"))
}

fn has_a_number(field: &str, port: &Value) -> Option<Finding> {
    let field = format!("{field}.containerPort");
    match port["containerPort"].as_i64() {
        Some(number) => port_is_in_range(field, number),
        None => {
            Some(MISSING_FIELD.at(field, "the port has no number").fix("Give the one that the container listens on"))
        }
    }
}

/// `512m` and `4` are valid amounts of memory, and no container starts within them.
fn memory_has_its_unit(field: &str, resources: &Value) -> Option<Finding> {
    let written = &resources["limits"]["memory"];
    let limit = Quantity::of(written).filter(|limit| Quantity::ZERO < *limit && *limit < Quantity::whole(1 << 20))?;
    let (message, fix) = match written.text().strip_suffix('m') {
        Some(number) => (format!("{written} is in thousandths of a byte"), format!("Did you mean \"{number}Mi\"?")),
        None => (format!("the limit is {limit} bytes"), "Give a unit, as in \"512Mi\" or \"4Gi\"".to_owned()),
    };
    Some(
        TINY_MEMORY
            .at(format!("{field}.resources.limits[memory]"), message + ", too little for any container")
            .fix(fix),
    )
}

fn has_a_container(field: &str, spec: &Value) -> Option<Finding> {
    let finding = || {
        MISSING_FIELD
            .at(format!("{field}.containers"), "there is no container to run")
            .fix("Add one, with a name and an image")
    };
    spec["containers"].items().is_empty().then(finding)
}

fn runs_for_ever(field: &str, spec: &Value) -> Vec<Finding> {
    let policy = spec["restartPolicy"].text();
    let restart = (!matches!(policy, "" | "Always"))
        .then(|| ("restartPolicy", format!("this pod is always restarted, so {} is refused", quote(policy))));
    let deadline = spec
        .get("activeDeadlineSeconds")
        .map(|_| ("activeDeadlineSeconds", "this pod is always restarted, so it takes no deadline".to_owned()));
    let problems = restart.into_iter().chain(deadline);
    problems
        .map(|(name, message)| RESTART_POLICY.at(format!("{field}.{name}"), message).fix("Remove the field"))
        .collect()
}

/// Each item has a name that is a DNS label and that no other has.
pub fn names_are_usable<'a>(items: impl Iterator<Item = (String, &'a Value)>, what: &str) -> Vec<Finding> {
    let mut seen = BTreeSet::new();
    let judge = |(field, item): (String, &'a Value)| {
        let (field, name) = (field + ".name", item["name"].text());
        if name.is_empty() {
            Some(MISSING_FIELD.at(field, format!("the {what} has no name")).fix("Give it one"))
        } else if !names::is_label(name) {
            let message = format!("{} must be at most 63 lower-case letters, digits and inner dashes", quote(name));
            Some(INVALID_NAME.at(field, message).fix(format!("Try {:?}", names::repair(name, what, 63))))
        } else {
            (!seen.insert(name))
                .then(|| DUPLICATE.at(field, format!("another {what} is named {name:?}")).fix("Rename one of them"))
        }
    };
    items.filter_map(judge).collect()
}

fn has_an_image(field: &str, container: &Value) -> Option<Finding> {
    match container["image"].text() {
        "" => {
            Some(MISSING_FIELD.at(format!("{field}.image"), "the container has no image").fix("Name the image to run"))
        }
        named => image::check(format!("{field}.image"), named),
    }
}

fn mounts_resolve(field: &str, container: &Value, volumes: &BTreeSet<&str>) -> Vec<Finding> {
    let (mut findings, mut paths) = (Vec::new(), BTreeSet::new());
    for (field, mount) in indexed(field, container, "volumeMounts") {
        let (name, path) = (mount["name"].text(), mount["mountPath"].text());
        if name.is_empty() {
            findings.push(
                MISSING_FIELD.at(format!("{field}.name"), "the mount names no volume").fix("Give the volume's name"),
            );
        } else if !volumes.contains(name) {
            let finding = UNKNOWN_VOLUME.at(format!("{field}.name"), format!("no volume is named {}", quote(name)));
            findings.push(finding.suggest(name, volumes.iter().copied().take(32), "Add it to the pod's volumes"));
        }
        let field = field + ".mountPath";
        if path.is_empty() {
            findings.push(
                MISSING_FIELD.at(field, "the mount has no path").fix("Say where in the container the volume goes"),
            );
        } else if !paths.insert(path) {
            findings.push(
                DUPLICATE.at(field, format!("another volume is mounted at {}", quote(path))).fix("Choose another path"),
            );
        }
    }
    findings
}

fn requests_fit_limits(field: &str, resources: &Value) -> Vec<Finding> {
    let over = |(name, request): (&String, &Value)| {
        let (request, limit) =
            (Quantity::of(request)?.ceil_milli(), Quantity::of(&resources["limits"][name])?.ceil_milli());
        (request > limit).then(|| {
            REQUEST_OVER_LIMIT
                .at(
                    format!("{field}.resources.requests[{name}]"),
                    format!("the request of {request} is above the limit of {limit}"),
                )
                .fix("Lower the request or raise the limit")
        })
    };
    resources["requests"].entries().filter_map(over).collect()
}

/// Never quotes the variable's value, which may be a credential.
pub fn variable_has_one_source(field: &str, variable: &Value) -> Vec<Finding> {
    let mut findings = Vec::new();
    let name = variable["name"].text();
    if name.is_empty() || !name.bytes().all(|byte| (b' '..=b'~').contains(&byte) && byte != b'=') {
        let finding = INVALID_NAME
            .at(format!("{field}.name"), "a variable needs a name of printable ASCII characters other than \"=\"");
        findings.push(finding.fix("Write the name under name and the value under value"));
    }
    if let Some(sources) = variable["valueFrom"].as_object() {
        let at = |message| INVALID_VALUE.at(format!("{field}.valueFrom"), message);
        if !variable["value"].is_blank() {
            findings.push(at("the variable has both value and valueFrom").fix("Keep one of them"));
        } else if sources.len() != 1 {
            findings.push(
                at("valueFrom takes exactly one source").fix("Give one, such as secretKeyRef or configMapKeyRef"),
            );
        }
    }
    findings
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_slip_is_reported_at_once_with_its_fix() {
        let spec = json!({
            "restartPolicy": "Never",
            "volumes": [{"name": "data"}, {"name": "data"}],
            "containers": [{
                "name": "My_Lab",
                "image": " lab",
                "imagePullPolicy": "always",
                "ports": [{"containerPort": 88888}],
                "env": [{"name": "A", "value": "secret", "valueFrom": {"fieldRef": {}}}],
                "resources": {"requests": {"cpu": 2}, "limits": {"cpu": "500m"}},
                "volumeMounts": [{"name": "dat", "mountPath": "/d"}, {"name": "data", "mountPath": "/d"}],
            }],
        });
        insta::assert_snapshot!(check("pod", &spec).iter().map(|finding| format!("{finding}\n")).collect::<String>());
    }

    #[test]
    fn a_memory_limit_without_its_unit_warns() {
        let advice = |memory: Value| {
            memory_has_its_unit("c", &json!({"limits": {"memory": memory}})).map(|finding| finding.advice())
        };
        assert_eq!(
            advice(json!("512m")).unwrap(),
            r#""512m" is in thousandths of a byte, too little for any container. Did you mean "512Mi"?"#
        );
        assert!(advice(json!(4)).unwrap().starts_with("the limit is 4 bytes"));
        assert_eq!([json!("1288490188800m"), json!(0), json!("64Mi")].map(advice), [None, None, None]);
    }

    #[test]
    fn repeated_variables_are_accepted_as_in_a_pod() {
        let container = json!({"name": "a", "image": "a", "env": [{"name": "A"}, {"name": "A", "value": "1"}]});
        assert_eq!(check("pod", &json!({"containers": [container]})), []);
    }
}
