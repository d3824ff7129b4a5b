use std::collections::HashSet;

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use super::api::{Home, Owner};
use super::*;
use crate::framework::fake::{NAMESPACE, merged};
use crate::k8s::object::Object;
use crate::kinds::fixture::Fixture;

fn object(kind: &str, name: &str, spec: Value) -> Value {
    let metadata = json!({"name": name, "namespace": NAMESPACE});
    json!({"apiVersion": "berth.dev/v1alpha1", "kind": kind, "metadata": metadata, "spec": spec})
}

fn hub(more: Value) -> Value {
    let spec = json!({"members": {"groups": ["class"]}, "images": [{"name": "python", "image": "jupyter/lab:1"}]});
    object("Hub", "stats", merged(spec, more))
}

fn server() -> Value {
    object(
        "UserServer",
        "ada",
        json!({"hub": "stats", "owner": {"name": "$(ada)", "id": "https://login#1"}, "running": true}),
    )
}

#[test]
fn a_first_start_gets_a_claim_and_a_confined_pod() {
    insta::assert_snapshot!(Fixture::new(&[], [hub(json!({}))]).render(server()));
}

#[test]
fn a_folder_is_made_by_its_user_and_shared_folders_are_read_only() {
    let more = json!({
        "images": [{"name": "code", "image": "codercom/code-server:4", "server": "code-server"}],
        "home": {"claim": "homes"},
        "shared": [{"claim": "homes", "subPath": "_shared", "path": "shared"}, {"claim": "data", "path": "/data"}],
        "podSpec": {"containers": [{"env": [{"name": "A", "value": "b"}]}], "securityContext": {"fsGroup": 7}},
    });
    insta::assert_snapshot!(Fixture::new(&[], [hub(more)]).render(server()));
}

#[test]
fn each_mistake_in_a_hub_is_named_at_the_field_that_its_author_wrote() {
    let image = |more| json!({"images": [merged(json!({"name": "a", "image": "a:1"}), more)]});
    let size = |more| json!({"sizes": [{"name": "first"}, merged(json!({"name": "a"}), more)]});
    for (more, expected) in [
        (json!({"members": null}), "spec.members: the Hub has no members"),
        (
            json!({"members": {"groups": ["class "]}}),
            r#"spec.members.groups[0]: "class " would match nobody. Write "class""#,
        ),
        (json!({"images": null}), "spec.images: the Hub has no image"),
        (image(json!({"image": "A B"})), "spec.images[0].image: "),
        (image(json!({"server": "codeserver"})), r#"Did you mean "code-server"?"#),
        (image(json!({"server": "other"})), "spec.images[0].port: berth does not know"),
        (image(json!({"port": 88888})), "spec.images[0].port: 88888 is not a port"),
        (
            image(json!({"env": [{"name": "JUPYTER_TOKEN"}]})),
            "spec.images[0].env[0].name: berth gives each pod a secret",
        ),
        (size(json!({"resources": {"limits": {"memory": "2 GB"}}})), "spec.sizes[1].resources.limits[memory]: "),
        (
            size(json!({"resources": {"requests": {"cpu": 2}, "limits": {"cpu": 1}}})),
            "spec.sizes[1].resources.requests[cpu]: ",
        ),
        (size(json!({"idleTime": "1 hour"})), "spec.sizes[1].idleTime: "),
        (size(json!({"name": "first"})), "spec.sizes[1].name: another size"),
        (json!({"home": {"size": 5}}), "spec.home.size: "),
        (json!({"home": {"claim": "a"}, "shared": [{"claim": "a", "path": "b"}]}), "every member could read them all"),
        (json!({"shared": [{"claim": "a", "path": "../b"}]}), "spec.shared[0].path: "),
        (json!({"shared": [{"claim": "a", "path": "b"}, {"claim": "c", "path": "b"}]}), "spec.shared[1].path: "),
        (json!({"egress": [{"too": []}]}), r#"spec.egress[0].too: there is no such field. Did you mean "to"?"#),
        (json!({"egress": [{"to": [{"ipBlock": {"cidr": "10.0.0.1"}}]}]}), "spec.egress[0].to[0].ipBlock.cidr: "),
        (json!({"podSpec": {"restartPolicy": "Never"}}), "spec.podSpec.restartPolicy: "),
    ] {
        let fixture = Fixture::new(&[], []);
        let object = Object::new(hub(more));
        let findings = fixture.kind_of(&object).parse(object).findings;
        let errors: Vec<_> = findings.iter().filter(|it| it.is_error()).map(ToString::to_string).collect();
        assert!(errors.len() == 1 && errors[0].contains(expected), "expected {expected}, and got {errors:?}");
    }
}

/// A user whose UserServer was deleted finds their files by these names, so no release may change them.
#[test]
fn the_derived_names_are_a_stored_format() {
    let owner = Owner::new("ada", &identity::id("https://login.example.org", "1"));
    let home = owner.derived_home("stats", "", 0);
    let names = [owner.server_name("stats", 0), home.claim.clone(), owner.derived_home("stats", "homes", 0).sub_path];
    insta::assert_snapshot!(format!("{}\n{}", names.join("\n"), identity::host("class", &names[0], &home)));
}

#[derive(Clone, Debug)]
enum Step {
    /// The user with this id, or with none as after an import, gets a server under this name.
    Create(&'static str, &'static str),
    Relink(usize, &'static str),
    Delete(usize),
    SwitchHomes,
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let ids = || select(vec!["a#1", "a#01", "a#1/", "a#", "b#1", "a#É", "a#é"]);
    let names = select(vec!["ada", "Ada", "a.da", "a-da", "a/da", "аda", "..", "a-2eda"]);
    let step = prop_oneof![
        4 => (prop_oneof![5 => ids(), 1 => Just("")], names).prop_map(|(id, name)| Step::Create(id, name)),
        1 => (0..8_usize, ids()).prop_map(|(index, id)| Step::Relink(index, id)),
        2 => (0..8_usize).prop_map(Step::Delete),
        1 => Just(Step::SwitchHomes),
    ];
    prop::collection::vec(step, 1..16)
}

#[test]
fn no_two_users_ever_get_one_home_or_one_host_and_each_gets_theirs_back() {
    proptest!(crate::seeded(100), |(steps in steps())| {
        let mut homes = json!({});
        let mut servers: Vec<Value> = Vec::new();
        // The claims and the records, which outlive their servers.
        let mut records = std::collections::BTreeMap::new();
        // Each home that has ever had an owner with an id, with the last of them.
        let mut owners: Vec<(Home, &str)> = Vec::new();
        let read = |server: &Value| Object::new(server.clone()).read::<UserServer>();
        for (number, step) in steps.into_iter().enumerate() {
            let cluster = |servers: &[Value], homes: &Value, records: &std::collections::BTreeMap<String, Value>| {
                Fixture::new(&[], [hub(json!({"home": homes}))].into_iter().chain(servers.to_vec()).chain(records.values().cloned()))
            };
            let has_one = |id: &str| !id.is_empty() && servers.iter().any(|it| read(it).spec.owner.id == id);
            match step {
                Step::Create(id, name) if !has_one(id) => {
                    let new = object("UserServer", &format!("s{number}"), json!({"hub": "stats", "owner": {"name": name, "id": id}, "running": true}));
                    let new = cluster(&servers, &homes, &records).mutate(&Object::new(new), None).into_json();
                    let home = read(&new).spec.home;
                    prop_assert!(owners.iter().all(|(old, owner)| *old != home || *owner == id), "{home} was another's");
                    let had_one = owners.iter().any(|(_, owner)| *owner == id);
                    prop_assert!(!had_one || owners.contains(&(home.clone(), id)), "{id} did not get a home back");
                    owners.extend(Some((home, id)).filter(|_| !id.is_empty()));
                    servers.push(new);
                }
                Step::Relink(index, id) if index < servers.len() && !has_one(id) => {
                    let home = read(&servers[index]).spec.home;
                    owners.retain(|(old, _)| *old != home);
                    owners.push((home, id));
                    crate::k8s::json::Json::set(&mut servers[index], &["spec", "owner", "id"], id);
                }
                Step::Delete(index) if index < servers.len() => drop(servers.remove(index)),
                // The homes of deleted servers are found again only if the Hub has stayed as it was.
                Step::SwitchHomes if owners.iter().all(|(home, _)| servers.iter().any(|it| read(it).spec.home == *home)) => {
                    homes = if homes == json!({}) { json!({"claim": "homes"}) } else { json!({}) };
                }
                _ => {}
            }
            let fixture = cluster(&servers, &homes, &records);
            let children = servers.iter().flat_map(|server| fixture.plan(server.clone()).children);
            for record in children.filter(|child| child.resource.kind != "Pod") {
                records.insert(record.name().to_owned(), record.preview(NAMESPACE));
            }
            let all: Vec<_> = servers.iter().map(read).collect();
            prop_assert_eq!(all.iter().map(|it| it.spec.home.to_string()).collect::<HashSet<_>>().len(), all.len());
            prop_assert_eq!(all.iter().map(UserServer::host).collect::<HashSet<_>>().len(), all.len());
        }
    });
}
