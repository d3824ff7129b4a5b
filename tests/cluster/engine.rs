//! What the engine does for any kind.

use serde_json::json;

use crate::harness::{World, eventually};

#[test]
fn a_new_notebook_costs_its_children_and_one_status() {
    let ns = World::shared().namespace();
    ns.create(
        "Notebook",
        "lab",
        json!({"spec": {"template": {"spec": {"containers": [{"name": "lab", "image": "lab:1"}]}}}}),
    );
    ns.exists("VirtualService", &format!("notebook-{}-lab", ns.name));
    ns.assert_at_rest("Notebook");
    let writes: Vec<_> = ns.writes().iter().map(|write| format!("{} {}", write.verb, write.resource)).collect();
    assert_eq!(writes, ["create statefulsets", "create services", "create virtualservices", "patch notebooks"]);
}

#[test]
fn a_template_that_a_policy_refuses_does_not_keep_a_notebook_from_stopping() {
    let ns = World::shared().namespace();
    let notebook =
        |image: &str| json!({"spec": {"template": {"spec": {"containers": [{"name": "lab", "image": image}]}}}});
    ns.create("Notebook", "lab", notebook("lab:1"));
    ns.exists("StatefulSet", "lab");
    let admission = |kind: &str, spec| json!({"apiVersion": "admissionregistration.k8s.io/v1", "kind": kind, "metadata": {"name": ns.name}, "spec": spec});
    let rule =
        json!({"apiGroups": ["apps"], "apiVersions": ["v1"], "operations": ["UPDATE"], "resources": ["statefulsets"]});
    let policy = json!({
        "matchConstraints": {"resourceRules": [rule], "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": ns.name}}},
        "validations": [{"expression": "object.spec.template.spec.containers[0].image == 'lab:1'", "message": "only lab:1"}],
    });
    ns.world.api.create(&admission("ValidatingAdmissionPolicy", policy)).unwrap();
    ns.world
        .api
        .create(&admission(
            "ValidatingAdmissionPolicyBinding",
            json!({"policyName": ns.name, "validationActions": ["Deny"]}),
        ))
        .unwrap();
    let edit = ["set", "image", "statefulset/lab", "lab=lab:2", "--dry-run=server"];
    eventually("the policy to be in force", || ns.kubectl(&edit, "").stderr.contains("only lab:1"));

    ns.patch("Notebook", "lab", notebook("lab:2"));
    assert!(ns.reason("Notebook", "lab", "WriteFailed").contains("only lab:1"));
    ns.patch("Notebook", "lab", json!({"metadata": {"annotations": {"kubeflow-resource-stopped": "now"}}}));
    ns.wait("StatefulSet", "lab", |set| set["spec"]["replicas"] == 0);
}

#[test]
fn a_spec_of_thousands_of_values_is_refused_before_it_is_judged() {
    let ns = World::shared().namespace();
    let spec = json!({"spec": {"template": {"spec": {"containers": vec![json!({"name": "a"}); 6000]}}}});
    let response = ns.world.api.try_create(&ns.object("Notebook", "lab", spec)).unwrap();
    let causes = response.body["details"]["causes"].as_array().unwrap();
    assert_eq!((causes.len(), &causes[0]["field"]), (1, &json!("spec")));
    assert!(causes[0]["message"].as_str().unwrap().contains("more than 10000 values"));
}
