//! Seeded fuzzing of the whole admission path, with corrupted review bodies and randomly edited examples of every kind.

use std::path::Path;
use std::sync::LazyLock;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};

use super::files::{Files, MissingObjects};
use super::source;
use crate::admission::{review, wire};
use crate::k8s::json::{Json, depth};
use crate::k8s::object::Object;
use crate::k8s::resource::POD;
use crate::kinds::fixture::Fixture;

static EXAMPLES: LazyLock<Vec<Object>> = LazyLock::new(|| {
    let sources = source::read(&[Path::new(env!("CARGO_MANIFEST_DIR")).join("examples")], "demo");
    sources.into_iter().flat_map(|source| source.documents).map(|document| document.object()).collect()
});

static JUNK: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let deep = (0..70).fold(json!(1), |inner, _| json!({"a": inner}));
    let texts = [
        "",
        " ",
        "/",
        "é\u{0}\n",
        "-1",
        "9E",
        "1e999",
        "a.b/c",
        "*",
        "$(A)",
        "Container",
        "VirtualMachine",
        "CloudVM",
        "LocalVM",
    ];
    let others = json!([null, true, false, 0, -1, 0.5, 1e300, i64::MAX, i64::MIN, u64::MAX, 4_294_967_295_u32, [], {}, [null], [[]], [{}], {"": null}]);
    let long = ["a".repeat(300), "é".repeat(130)].map(Value::from);
    others.items().iter().cloned().chain(texts.map(Value::from)).chain(long).chain([deep]).collect()
});

/// Fields that the rules read and the examples leave out.
const KEYS: &str = "affinity nodeAffinity annotations labels generateName env valueFrom ports initContainers securityContext \
    networking targetPort rewrite enabled podSpec virtualservice hosts gateways common image accessKey running nodeSelector \
    publicExposure sharedVolumeMounts containerStartupOptions otherResources disk mode personalWorkspace status";

/// One random edit: which value to edit, which operation to apply, which junk value to use, and which other value or
/// key to use.
type Edit = (Index, u8, Index, Index);

fn pointers(value: &Value, at: String, all: &mut Vec<String>) {
    let members = value.entries().map(|(key, member)| (key.replace('~', "~0").replace('/', "~1"), member));
    let items = value.items().iter().enumerate().map(|(index, item)| (index.to_string(), item));
    members.chain(items).for_each(|(step, inner)| pointers(inner, format!("{at}/{step}"), all));
    all.push(at);
}

/// Applies the edits to a copy of the object. `apiVersion` and `kind` are preserved and `metadata` stays an object,
/// since the API server sends nothing without them.
fn mangle(object: &Object, edits: &[Edit]) -> Object {
    let mut mangled = object.json().clone();
    let keys = KEYS.split_whitespace().collect::<Vec<_>>();
    for (target, how, junk, other) in edits {
        let mut all = Vec::new();
        pointers(&mangled, String::new(), &mut all);
        let junk = junk.get(&JUNK).clone();
        let copy = mangled.pointer(other.get(&all).as_str()).cloned().unwrap();
        match (how % 5, mangled.pointer_mut(target.get(&all).as_str()).unwrap()) {
            (0 | 1, Value::Object(members)) => {
                members.insert((*other.get(&keys)).to_owned(), if how % 5 == 0 { junk } else { copy });
            }
            (0, Value::Array(items)) => items.extend(items.clone()),
            (1, value) => *value = copy,
            (_, value) => *value = junk,
        }
        if !mangled["metadata"].is_object() {
            return object.clone();
        }
    }
    ["apiVersion", "kind"].iter().for_each(|key| mangled.set(&[key], object.json()[key].clone()));
    Object::new(mangled)
}

/// Returns what the API server would make of `object`, given the response to a review that mutated it.
fn patched_by_review(object: &Object, mutated: &Object) -> Object {
    let body = json!({"request": {"uid": "u", "object": object.json()}}).to_string();
    let review =
        wire::Envelope::new(body.as_bytes()).and_then(wire::Envelope::open).unwrap().respond(&POD, &[], Some(mutated));
    let mut patched = object.clone();
    if let Some(patch) = review["response"]["patch"].as_str() {
        let patch: json_patch::Patch = serde_json::from_slice(&BASE64_STANDARD.decode(patch).unwrap()).unwrap();
        json_patch::patch(patched.json_mut(), &patch).unwrap();
    }
    patched
}

thread_local! {
    static FIXTURES: [Fixture; 2] = [Fixture::new(&[], []), Fixture::new(&["--routing=gateway-api"], [])];
}

fn admit_and_render(fixture: &Fixture, which: Index, edits: [&[Edit]; 3]) {
    let ours: Vec<_> = EXAMPLES.iter().filter(|object| super::kind_of(&fixture.kinds, object).is_some()).collect();
    let example = *which.get(&ours);
    let kind = fixture.kind_of(example);
    let object = mangle(example, edits[0]);
    let old = mangle(example, edits[1]);
    // The objects that the example refers to are mangled too, since a stored Template or claim has not passed any of
    // berth's webhooks.
    let others: Vec<_> = EXAMPLES.iter().map(|other| mangle(other, edits[2])).collect();
    let files = Files::new(&fixture.kinds, &others, MissingObjects::Absent);
    for old in [None, Some(&old)] {
        let (mutated, _) = review::mutate(kind, &object, old, files.context());
        // A more deeply nested review is not decoded in full, and so is never mutated.
        if depth(object.json()) < 100 {
            assert_eq!(patched_by_review(&object, &mutated), mutated);
        }
        let findings = review::review(
            &fixture.kinds,
            &kind.parse(mutated),
            old.map(|old| kind.parse(old.clone())).as_ref(),
            files.context(),
        )
        .findings;
        assert!(
            findings.iter().all(|finding| !finding.field.segments().is_empty() && !finding.message.is_empty()),
            "{findings:#?}"
        );
    }
    // The reconciler plans a stored object whatever is wrong with it.
    super::children(kind, super::admit(&fixture.kinds, kind, &object, &files).0, &files);
}

proptest! {
    #![proptest_config(crate::seeded(1024))]

    #[test]
    fn no_mangled_object_makes_admission_or_rendering_panic(
        fixture in 0..2usize,
        which: Index,
        new in prop::collection::vec(any::<Edit>(), 1..6),
        old in prop::collection::vec(any::<Edit>(), 0..3),
        others in prop::collection::vec(any::<Edit>(), 0..2),
    ) {
        FIXTURES.with(|fixtures| admit_and_render(&fixtures[fixture], which, [&new, &old, &others]));
    }

    #[test]
    fn a_damaged_review_is_refused_or_answered_with_its_uid(
        which: Index,
        damage in prop::collection::vec((any::<Index>(), 0..8usize, r#"(["{}\[\]:,\\é]|null|1e999|\\ud800){0,3}"#), 0..3),
    ) {
        let object = which.get(&EXAMPLES).json();
        let mut body = json!({"request": {"uid": "u", "namespace": "a", "object": object, "oldObject": object}}).to_string().into_bytes();
        for (target, length, insert) in &damage {
            let start = target.index(body.len());
            body.splice(start..body.len().min(start + length), insert.bytes());
        }
        match wire::Envelope::new(&body).and_then(wire::Envelope::open) {
            Ok(review) => prop_assert!(review.respond(&POD, &[], None)["response"]["uid"].is_string()),
            Err(why) => prop_assert!(!damage.is_empty(), "{why}"),
        }
    }
}

#[test]
fn every_kind_has_an_example_to_mangle() {
    for kind in Fixture::new(&[], []).kinds.admitted() {
        let resource = kind.info().resource;
        assert!(EXAMPLES.iter().any(|example| example.kind() == resource.kind), "no example of {}", resource.kind);
    }
}
