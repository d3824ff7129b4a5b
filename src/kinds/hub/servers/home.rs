//! Gives each user a home, once, and sees that no home is ever two users'.
//!
//! A home is derived from its owner's id, so the owner gets it back after their UserServer has been deleted. Any other
//! home, such as an imported or a relinked one, has a *record* for that: a ConfigMap that outlives the UserServer.

use serde_json::json;

use super::SERVER_LABEL;
use crate::framework::child::{Child, DeletionPolicy};
use crate::framework::codes::MISSING_FIELD;
use crate::framework::finding::Finding;
use crate::framework::plan::Plan;
use crate::framework::view::{Context, Unknown};
use crate::k8s::meta::Identity;
use crate::k8s::names::is_label;
use crate::k8s::object::Object;
use crate::k8s::read::{read_types, readable};
use crate::k8s::resource::{CLAIM, Resource, Watch};
use crate::k8s::stored::{Index, Parents, Trim};
use crate::kinds::hub::api::{Home, HubSpec, Owner, UserServerSpec};
use crate::kinds::hub::identity::digest;
use crate::kinds::hub::{HUB_LABEL, Hub, OWNER, UserServer};

/// The mutating webhook puts this annotation on a new UserServer exactly if it has chosen the home itself. The gate may
/// create no UserServer without it.
pub const ASSIGNED: &str = "berth.dev/home-assigned";
const RECORD_LABEL: &str = "berth.dev/home-record";
/// How many of a user's derived homes can have gone to others by relinking.
const MAX_ATTEMPTS: usize = 16;

pub static RECORD: Resource = Resource::built_in("", "v1", "ConfigMap", "configmaps")
    .watching(Watch::Labelled(RECORD_LABEL))
    .keeping(Trim::whole::<HomeRecord>());

read_types! {
    /// Says whose a home is.
    pub struct HomeRecord {
        pub metadata: Identity,
        pub data: RecordData,
    }

    pub struct RecordData {
        pub hub: String,
        pub owner_name: String,
        pub owner_id: String,
        pub claim: String,
        pub sub_path: String,
    }
}

readable!(HomeRecord, RECORD);

impl HomeRecord {
    /// Returns the fields that it shares with a UserServer.
    pub fn spec(&self) -> UserServerSpec {
        let data = &self.data;
        UserServerSpec {
            hub: data.hub.clone(),
            owner: Owner::new(&data.owner_name, &data.owner_id),
            home: Home::new(&data.claim, &data.sub_path),
            ..UserServerSpec::default()
        }
    }
}

impl Index for HomeRecord {
    fn index(&mut self, _: &Parents) -> Option<Vec<String>> {
        Some(if self.metadata.label(RECORD_LABEL).is_some() { tags(&self.spec()) } else { Vec::new() })
    }
}

impl Index for UserServer {
    fn index(&mut self, _: &Parents) -> Option<Vec<String>> {
        Some(tags(&self.spec))
    }
}

pub fn owner_tag(spec: &UserServerSpec) -> String {
    format!("owner/{}/{}", spec.hub, spec.owner.digest(0))
}

fn home_tag(claim: &str, folder: &str) -> String {
    format!("home/{claim}/{folder}")
}

fn inside_tag(claim: &str, folder: &str) -> String {
    format!("inside/{claim}/{folder}")
}

/// Returns the folders that hold this one. The empty path is the whole claim.
fn outer_folders(folder: &str) -> impl Iterator<Item = &str> {
    let whole_claim = (!folder.is_empty()).then_some("");
    whole_claim.into_iter().chain(folder.match_indices('/').map(|(slash, _)| &folder[..slash]))
}

fn tags(spec: &UserServerSpec) -> Vec<String> {
    let Home { claim, sub_path } = &spec.home;
    let inside = outer_folders(sub_path).map(|outer| inside_tag(claim, outer));
    [owner_tag(spec), home_tag(claim, sub_path)].into_iter().chain(inside).collect()
}

/// Returns the tags of all homes that are this one, hold it, or lie within it.
fn overlapping_tags(Home { claim, sub_path }: &Home) -> Vec<String> {
    let outer = outer_folders(sub_path).map(|outer| home_tag(claim, outer));
    [home_tag(claim, sub_path), inside_tag(claim, sub_path)].into_iter().chain(outer).collect()
}

/// One user may have the same home in two Hubs. Until both have an id, only the name can tell that.
fn is_same_user(one: &UserServerSpec, other: &UserServerSpec) -> bool {
    if one.owner.id.is_empty() || other.owner.id.is_empty() {
        return one.hub != other.hub && one.owner.name == other.owner.name;
    }
    one.owner.id == other.owner.id
}

/// Returns another user's server whose home overlaps this server's. Of several, it returns the oldest.
pub fn rival(server: &UserServer, cx: Context) -> Result<Option<UserServer>, Unknown> {
    let mut others = Vec::new();
    for tag in overlapping_tags(&server.spec.home) {
        others.extend(cx.tagged::<UserServer>(server.namespace(), &tag)?);
    }
    others.retain(|other| other.name() != server.name() && !is_same_user(&other.spec, &server.spec));
    Ok(others.into_iter().min_by_key(|other| other.metadata.creation_order()))
}

/// Fills in the home of a UserServer that has none.
pub fn fill_in(object: &mut Object, old: Option<&Object>, cx: Context) -> Vec<Finding> {
    let server: UserServer = object.read();
    let stored = old.map(|old| old.read::<UserServer>().spec.home).filter(|home| !home.claim.is_empty());
    if old.is_none() {
        object.unset(&["metadata", "annotations", ASSIGNED]);
    }
    if is_label(&server.spec.hub) {
        // The label lets `kubectl get` and `berth stop` select a Hub's servers.
        object.set(&["metadata", "labels", HUB_LABEL], server.spec.hub.as_str());
    }
    if server.spec.home != Home::default() || server.spec.hub.is_empty() {
        return Vec::new();
    }
    // An update that leaves the home out, as `kubectl replace` can, keeps it.
    match stored.map_or_else(|| choose(server, cx), |home| Ok(Some(home))) {
        Ok(Some(home)) => {
            object.set(&["spec", "home"], json!(home));
            if old.is_none() {
                object.set(&["metadata", "annotations", ASSIGNED], "true");
            }
            Vec::new()
        }
        // Validation then reports that the home is missing.
        Ok(None) => Vec::new(),
        Err(unknown) => {
            vec![MISSING_FIELD.at(["spec", "home"], format!("no home can be chosen, since {unknown}")).fix("Try again")]
        }
    }
}

/// Returns the home that the owner had before, or else a new one. Returns `None` if the Hub does not exist.
fn choose(mut server: UserServer, cx: Context) -> Result<Option<Home>, Unknown> {
    let Some(hub) = server.stored_hub(cx)?.map(|hub| hub.read::<Hub>()) else { return Ok(None) };
    let namespace = &server.namespace().to_owned();
    let derived = |claim, attempt| server.spec.owner.derived_home(hub.name(), claim, attempt);
    let mut records = cx.tagged::<HomeRecord>(namespace, &owner_tag(&server.spec))?;
    records.sort_by_key(|record| std::cmp::Reverse(record.metadata.creation_order()));
    let mut candidates: Vec<_> = records.iter().map(|record| record.spec().home).collect();
    // The user may have a claim from before the Hub changed to folders.
    if cx.exists(&CLAIM, namespace, &derived("", 0).claim)? {
        candidates.push(derived("", 0));
    }
    candidates.extend((0..MAX_ATTEMPTS).map(|attempt| derived(&hub.spec.home.claim, attempt)));
    for home in candidates {
        let recorded = cx.tagged::<HomeRecord>(namespace, &home_tag(&home.claim, &home.sub_path))?;
        server.spec.home = home;
        if recorded.iter().all(|record| is_same_user(&record.spec(), &server.spec)) && rival(&server, cx)?.is_none() {
            return Ok(Some(server.spec.home));
        }
    }
    Ok(None)
}

/// Plans the record of a home that could not be derived again.
pub fn plan_record(server: &UserServer, cx: Context, plan: &mut Plan) -> Result<(), Unknown> {
    let UserServerSpec { hub, owner, home, .. } = &server.spec;
    let Some(homes) = server.stored_hub(cx)?.map(|hub| hub.read::<Hub>().spec.home) else { return Ok(()) };
    let is_derived = ["", &homes.claim].iter().any(|claim| owner.derived_home(hub, claim, 0) == *home);
    let recorded = cx.tagged::<HomeRecord>(server.namespace(), &home_tag(&home.claim, &home.sub_path))?;
    if owner.id.is_empty() || (is_derived && recorded.iter().all(|record| record.data.hub != *hub)) {
        return Ok(());
    }
    let data = RecordData {
        hub: hub.clone(),
        owner_name: owner.name.clone(),
        owner_id: owner.id.clone(),
        claim: home.claim.clone(),
        sub_path: home.sub_path.clone(),
    };
    let name = format!("{hub}-home-{}", digest(&[&home.claim, &home.sub_path], 16));
    let manifest = json!({"metadata": {"name": name, "labels": {RECORD_LABEL: "true", SERVER_LABEL: server.name()}}, "data": data});
    let record = Child::new(&RECORD, manifest).managing(&[&["data"]]).with_policy(DeletionPolicy::Retain);
    plan.children.push(Child { part: "record".to_owned(), ..record });
    Ok(())
}

/// Returns the claim to make, if the home is a claim of berth's own. A missing claim of any other name is reported, since
/// an empty one in its place would hide that files are missing.
pub fn claim(server: &UserServer, hub: &HubSpec) -> Option<Child> {
    let UserServerSpec { hub: hub_name, owner, home, .. } = &server.spec;
    if !home.sub_path.is_empty() || !home.claim.starts_with(&format!("{hub_name}-home-")) {
        return None;
    }
    let manifest = json!({
        "metadata": {"name": home.claim, "labels": {HUB_LABEL: hub_name}, "annotations": {OWNER: owner.name}},
        "spec": {
            "accessModes": ["ReadWriteOnce"],
            "resources": {"requests": {"storage": hub.home.size.clone().unwrap_or("10Gi".into())}},
            "storageClassName": Some(&hub.home.storage_class).filter(|class| !class.is_empty()),
        },
    });
    Some(Child::new(&CLAIM, manifest).with_policy(DeletionPolicy::Retain))
}
