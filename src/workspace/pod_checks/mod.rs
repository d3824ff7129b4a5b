//! Finds the most common mistakes in a pod spec without a cluster, and suggests a fix for each. The rest of Kubernetes'
//! pod validation is not repeated here, because preflight asks the API server.

pub mod image;
pub mod references;
pub mod values;

use std::collections::BTreeSet;

use serde_json::Value;

use self::values::{names_are_usable, one_of, port_is_in_range, variable_is_usable};
use crate::framework::codes::{
    DUPLICATE, INVALID_NAME, MISSING_FIELD, REQUEST_OVER_LIMIT, RESTART_POLICY, TINY_MEMORY, UNKNOWN_VOLUME,
};
use crate::framework::field::FieldPath;
use crate::framework::finding::{Finding, quote};
use crate::k8s::json::Json;
use crate::k8s::names;
use crate::k8s::pod_spec::{Container, PodSpec};
use crate::k8s::quantity::Quantity;

/// Checks the pod spec that the user wrote at `field`.
pub fn check(field: impl Into<FieldPath>, spec: &PodSpec) -> Vec<Finding> {
    let field = field.into();
    let mut findings = Vec::new();
    findings.extend(has_a_container(&field, spec));
    findings.extend(restarts_always(&field, spec));
    let containers = spec.containers().map(|container| (field.container(container), container.name()));
    findings.extend(names_are_usable(containers, "container"));
    findings.extend(volumes_are_well_named(&field, spec));
    findings.extend(memory_has_its_unit(&field, &spec.json()["resources"]));
    let volumes = spec.volume_names().collect();
    for container in spec.containers() {
        let field = field.container(container);
        let json = container.json();
        findings.extend(has_an_image(&field, container));
        findings.extend(mounts_resolve(&field, container, &volumes));
        findings.extend(ports_have_numbers(&field, container));
        findings.extend(memory_has_its_unit(&field, &json["resources"]));
        findings.extend(requests_fit_limits(&field, &json["resources"]));
        findings.extend(
            container.env().enumerate().flat_map(|(index, variable)| variable_is_usable(&field, index, variable)),
        );
        findings.extend(one_of(
            field.field("imagePullPolicy"),
            json["imagePullPolicy"].text(),
            &["Always", "IfNotPresent", "Never"],
        ));
    }
    findings
}

fn has_a_container(field: &FieldPath, spec: &PodSpec) -> Option<Finding> {
    if spec.first_container().is_some() {
        return None;
    }
    let finding = MISSING_FIELD.at(field.field("containers"), "there is no container to run");
    Some(finding.fix("Add one, with a name and an image"))
}

fn restarts_always(field: &FieldPath, spec: &PodSpec) -> Vec<Finding> {
    let refuse = |name, problem: &str| {
        RESTART_POLICY
            .at(field.field(name), format!("this pod is always restarted, so {problem}"))
            .fix("Remove the field")
    };
    let mut findings = Vec::new();
    let policy = spec.json()["restartPolicy"].text();
    if !matches!(policy, "" | "Always") {
        findings.push(refuse("restartPolicy", &format!("{} is refused", quote(policy))));
    }
    if spec.json().get("activeDeadlineSeconds").is_some() {
        findings.push(refuse("activeDeadlineSeconds", "it takes no deadline"));
    }
    findings
}

/// Kubeflow's web app names each volume after its claim, so its users cannot follow advice to rename a volume.
fn volumes_are_well_named(field: &FieldPath, spec: &PodSpec) -> Vec<Finding> {
    let volumes = spec.json()["volumes"].items();
    let named = volumes.iter().enumerate().map(|(index, volume)| (field.item("volumes", index), volume["name"].text()));
    let mut findings = names_are_usable(named, "volume");
    for (index, claim) in spec.claims().filter(|(index, claim)| volumes[*index]["name"] == *claim) {
        let at = field.item("volumes", index).field("name");
        let Some(finding) = findings.iter_mut().find(|finding| finding.field == at) else { continue };
        if *finding.code == INVALID_NAME {
            finding.fix = Some(format!(
                "Name the volume and its mounts {:?}. In a web app, which names a volume after its claim, use a claim with \
                 such a name",
                names::repair(claim, "volume", 63)
            ));
        } else if spec.claims().any(|(earlier, same)| earlier < index && same == claim) {
            finding.fix = Some("Attach the claim only once".to_owned());
        }
    }
    findings
}

fn has_an_image(field: &FieldPath, container: Container) -> Option<Finding> {
    match container.image() {
        "" => Some(MISSING_FIELD.at(field.field("image"), "the container has no image").fix("Name the image to run")),
        named => image::check(field.field("image"), named),
    }
}

fn mounts_resolve(field: &FieldPath, container: Container, volumes: &BTreeSet<&str>) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut paths = BTreeSet::new();
    for (index, mount) in container.json()["volumeMounts"].items().iter().enumerate() {
        let field = |member| field.item("volumeMounts", index).field(member);
        let name = mount["name"].text();
        let path = mount["mountPath"].text();
        if name.is_empty() {
            findings.push(MISSING_FIELD.at(field("name"), "the mount names no volume").fix("Give the volume's name"));
        } else if !volumes.contains(name) {
            let finding = UNKNOWN_VOLUME.at(field("name"), format!("no volume is named {}", quote(name)));
            findings.push(finding.suggest(name, volumes.iter().copied().take(32), "Add it to the pod's volumes"));
        }
        if path.is_empty() {
            let finding = MISSING_FIELD.at(field("mountPath"), "the mount has no path");
            findings.push(finding.fix("Say where in the container the volume goes"));
        } else if !paths.insert(path) {
            let finding = DUPLICATE.at(field("mountPath"), format!("another volume is mounted at {}", quote(path)));
            findings.push(finding.fix("Choose another path"));
        }
    }
    findings
}

fn ports_have_numbers(field: &FieldPath, container: Container) -> Vec<Finding> {
    let check = |(index, port): (usize, &Value)| {
        let field = field.item("ports", index).field("containerPort");
        match port["containerPort"].as_i64() {
            Some(number) => port_is_in_range(field, number),
            None => Some(
                MISSING_FIELD.at(field, "the port has no number").fix("Give the one that the container listens on"),
            ),
        }
    };
    container.json()["ports"].items().iter().enumerate().filter_map(check).collect()
}

/// Warns of a memory limit below 1 MiB. `512m` and `4` are valid quantities, but no container can start within them.
fn memory_has_its_unit(field: &FieldPath, resources: &Value) -> Option<Finding> {
    let written = &resources["limits"]["memory"];
    let limit = Quantity::of(written).filter(|limit| Quantity::ZERO < *limit && *limit < Quantity::whole(1 << 20))?;
    let thousandths = written.text().strip_suffix('m');
    let message = match thousandths {
        Some(_) => format!("{written} is in thousandths of a byte"),
        None => format!("the limit is {limit} bytes"),
    };
    let fix = match thousandths.and_then(|number| number.parse::<u16>().ok()) {
        Some(number @ 16..) => format!("Did you mean \"{number}Mi\"?"),
        _ => "Give a unit, as in \"512Mi\" or \"4Gi\"".to_owned(),
    };
    let field = field.field("resources").field("limits").key("memory");
    Some(TINY_MEMORY.at(field, message + ", too little for any container").fix(fix))
}

fn requests_fit_limits(field: &FieldPath, resources: &Value) -> Vec<Finding> {
    let check = |(name, request): (&String, &Value)| {
        let request = Quantity::of(request)?.ceil_milli();
        let limit = Some(Quantity::of(&resources["limits"][name])?.ceil_milli()).filter(|limit| request > *limit)?;
        let field = field.field("resources").field("requests").key(name);
        let finding = REQUEST_OVER_LIMIT.at(field, format!("the request of {request} is above the limit of {limit}"));
        Some(finding.fix("Lower the request or raise the limit"))
    };
    resources["requests"].entries().filter_map(check).collect()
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
        insta::assert_snapshot!(
            check(["pod"], &PodSpec::new(&spec)).iter().map(|finding| format!("{finding}\n")).collect::<String>()
        );
    }

    #[test]
    fn a_memory_limit_without_its_unit_warns() {
        let advice = |memory: Value| {
            memory_has_its_unit(&["c"].into(), &json!({"limits": {"memory": memory}})).map(|finding| finding.advice())
        };
        assert_eq!(
            advice(json!("512m")).unwrap(),
            r#""512m" is in thousandths of a byte, too little for any container. Did you mean "512Mi"?"#
        );
        assert!(advice(json!(4)).unwrap().starts_with("the limit is 4 bytes"));
        assert_eq!([json!("1288490188800m"), json!(0), json!("64Mi")].map(advice), [None, None, None]);
        assert!(advice(json!("0.5m")).unwrap().ends_with(r#"Give a unit, as in "512Mi" or "4Gi""#));
        let pod = json!({"resources": {"limits": {"memory": 4}}, "containers": [{"name": "a", "image": "a"}]});
        assert_eq!(check(["pod"], &PodSpec::new(&pod))[0].field.to_string(), "pod.resources.limits[memory]");
    }

    #[test]
    fn advice_on_a_volume_that_is_named_after_its_claim_can_be_followed_in_a_web_app() {
        let fix = |claims: &[&str]| {
            let volume = |claim| json!({"name": claim, "persistentVolumeClaim": {"claimName": claim}});
            let pod = json!({"volumes": claims.iter().map(volume).collect::<Value>()});
            volumes_are_well_named(&["pod"].into(), &PodSpec::new(&pod)).remove(0).fix.unwrap()
        };
        assert!(fix(&["data.v2"]).ends_with("use a claim with such a name"));
        assert_eq!(fix(&["data", "data"]), "Attach the claim only once");
    }

    #[test]
    fn repeated_variables_are_accepted_as_in_a_pod() {
        let container = json!({"name": "a", "image": "a", "env": [{"name": "A"}, {"name": "A", "value": "1"}]});
        assert_eq!(check(["pod"], &PodSpec::owned(json!({"containers": [container]}))), []);
    }
}
