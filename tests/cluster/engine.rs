//! What the engine does for any kind.

use serde_json::json;

use crate::harness::World;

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
