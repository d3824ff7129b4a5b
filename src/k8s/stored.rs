//! The form in which the cache holds an object. Objects are trimmed on the way in, so that memory use depends on the
//! number of berth's objects rather than on the size of the cluster.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::meta::{Identity, Key, Labels, ObjectMeta};
use super::object::Object;
use super::orphan::{self, Orphan, ParentOfOrphan};
use super::partial;
use super::read::{self, Read};
use super::resource::{HTTP_ROUTE, Resource};
use super::types::Named;
use super::{backend_key, mask};

/// The bytes that one object's tags may take. A tag counts as at least 64 bytes, so up to 256 fit, which is more than
/// any real pod has claims or Service ports.
const MAX_TAG_BYTES: usize = 16 << 10;

/// An object as compact JSON text, which takes a tenth of the memory of a parsed tree. A clone shares the text.
#[derive(Clone, Debug, PartialEq)]
pub struct Stored {
    /// The JSON omits the resource version. So if only a trimmed field has changed, the old and the new text are equal.
    pub json: Arc<str>,
    /// Resource versions are decimal numbers that grow within one resource.
    pub version: u64,
}

impl Stored {
    pub fn new(value: &impl Serialize, version: u64) -> Self {
        Self { json: serde_json::to_string(value).unwrap_or_default().into(), version }
    }

    pub fn read<T: DeserializeOwned + Default>(&self) -> T {
        serde_json::from_str(&self.json).unwrap_or_else(|_| read::decode(&self.tree()))
    }

    pub fn object(&self) -> Object {
        let mut object = Object::new(self.tree());
        object.set(&["metadata", "resourceVersion"], self.version.to_string());
        object
    }

    /// Whether this is the partial form of a large object.
    pub fn is_partial(&self) -> bool {
        partial::is_partial(&self.json)
    }

    fn tree(&self) -> Value {
        serde_json::from_str(&self.json).unwrap_or_default()
    }
}

/// A kind's function for recognising its pods. The function returns the name of the workload that a pod with these
/// labels belongs to, or `None` if the pod is not of that kind.
pub type WorkloadOf = fn(&Labels) -> Option<&str>;

/// A resource that berth reconciles, with its child resources and the functions that recognise its pods and orphans.
#[derive(Clone)]
pub struct Family {
    pub parent: &'static Resource,
    pub children: Vec<&'static Resource>,
    pub workload_of: WorkloadOf,
    pub parent_of_orphan: ParentOfOrphan,
}

/// The resources that berth reconciles. The cache keeps little more than the name of an object that belongs to none of
/// them.
#[derive(Clone, Default)]
pub struct Parents(pub Vec<Family>);

impl Parents {
    /// Returns a tag for each parent that an object without an owner may have been made for.
    fn orphan_tags(&self, resource: &Resource, read: impl FnOnce() -> Orphan) -> Vec<String> {
        let families = || self.0.iter().filter(|family| family.children.contains(&resource));
        let Some(orphan) = families().next().map(|_| read()) else { return Vec::new() };
        let tag = |family: &Family| Some(orphan::tag(family.parent, (family.parent_of_orphan)(resource, &orphan)?));
        families().filter_map(tag).collect()
    }
}

/// An object that is ready to go into a store.
pub struct Trimmed {
    pub key: Key,
    pub stored: Stored,
    /// The index keys by which a view finds the object, or `None` if the object should not be cached.
    pub tags: Option<Vec<String>>,
    /// A hash that changes when the object is replaced, has its spec edited or starts to terminate.
    pub revision: u64,
}

impl Trimmed {
    fn new<A>(metadata: &ObjectMeta<A>, content: &impl Serialize, tags: Option<Vec<String>>) -> Self {
        let mut hasher = DefaultHasher::new();
        (&metadata.uid, metadata.generation, metadata.is_terminating()).hash(&mut hasher);
        let version = metadata.resource_version.parse().unwrap_or_default();
        Self { key: metadata.key(), stored: Stored::new(content, version), tags, revision: hasher.finish() }
    }

    /// Limits the size of the entry: a large object is replaced by its partial form, and tags beyond [`MAX_TAG_BYTES`]
    /// are dropped.
    pub fn bounded(mut self) -> Self {
        if let Some(partial_json) = partial::of(&self.stored.json) {
            self.stored.json = partial_json.into();
        }
        if let Some(tags) = &mut self.tags {
            let mut budget = MAX_TAG_BYTES;
            tags.retain(|tag| budget.checked_sub(tag.len().max(64)).map(|left| budget = left).is_some());
        }
        self
    }

    /// If the object has no controller, adds the tags by which its former parent can find it.
    fn with_orphan_tags<A>(mut self, metadata: &ObjectMeta<A>, resource: &Resource, parents: &Parents) -> Self {
        if let Some(tags) = self.tags.as_mut().filter(|_| metadata.controller().is_none()) {
            tags.extend(parents.orphan_tags(resource, || self.stored.read()));
        }
        self
    }
}

/// A struct that says how the objects of its resource are found in the cache.
pub trait Index: Read {
    /// Returns the object's tags, or `None` if the object should not be cached. An implementation may also clear fields
    /// that need not be cached.
    fn index(&mut self, _parents: &Parents) -> Option<Vec<String>> {
        Some(Vec::new())
    }
}

/// How much the cache keeps of a resource's objects.
#[derive(Clone, Copy, Debug)]
pub struct Trim {
    text: fn(&[u8], &Resource, &Parents) -> Option<Trimmed>,
    object: fn(Object, &Resource, &Parents) -> Trimmed,
}

impl Resource {
    /// Trims an object straight from the API server's JSON text. Returns `None` only if the text is not an object.
    pub fn trim_text(&self, json: &[u8], parents: &Parents) -> Option<Trimmed> {
        (self.trim.text)(json, self, parents)
    }

    pub fn trim_object(&self, object: Object, parents: &Parents) -> Trimmed {
        (self.trim.object)(object, self, parents)
    }
}

impl Trim {
    /// Keeps all of every object.
    pub const WHOLE: Self = Self::whole::<Named>();

    /// Keeps the whole of berth's own children, tagged with their controller's uid, and the whole of children that have
    /// lost their owner. For any other object, keeps only enough to name it in a conflict. Every HTTPRoute is also
    /// tagged with its back ends.
    pub const CHILDREN: Self = Self {
        text: |json, resource, parents| Some(child(Object::decode(json).ok()?, resource, parents)),
        object: child,
    };

    /// Keeps all of every object, under the tags that `T` gives it.
    pub const fn whole<T: Index>() -> Self {
        Self {
            text: |json, resource, parents| Some(whole::<T>(Object::decode(json).ok()?, resource, parents)),
            object: whole::<T>,
        }
    }

    /// Keeps exactly the fields of `T`, so the cache has every field that a reader of `T` can use.
    pub const fn narrow<T: Index + Serialize>() -> Self {
        Self {
            text: |json, resource, parents| Some(narrow(decode_text::<T>(json)?, resource, parents)),
            object: |object, resource, parents| narrow(object.read::<T>(), resource, parents),
        }
    }
}

fn decode_text<T: Read>(json: &[u8]) -> Option<T> {
    if mask::fits_memory_budget(json)
        && let Ok(well_formed) = serde_json::from_slice(json)
    {
        return Some(well_formed);
    }
    Some(Object::decode(json).ok()?.read())
}

fn narrow<T: Index + Serialize>(mut object: T, resource: &Resource, parents: &Parents) -> Trimmed {
    let tags = object.index(parents);
    Trimmed::new(object.metadata(), &object, tags).with_orphan_tags(object.metadata(), resource, parents)
}

fn whole<T: Index>(mut object: Object, resource: &Resource, parents: &Parents) -> Trimmed {
    let mut read = object.read::<T>();
    let tags = read.index(parents);
    object.unset(&["metadata", "resourceVersion"]);
    Trimmed::new(read.metadata(), object.json(), tags).with_orphan_tags(read.metadata(), resource, parents)
}

fn child(mut object: Object, resource: &Resource, parents: &Parents) -> Trimmed {
    let Named { metadata } = object.read();
    let mut tags = match metadata.controller() {
        Some(owner) if parents.0.iter().any(|family| family.parent.is_owner(owner)) => vec![owner.uid.clone()],
        Some(_) => Vec::new(),
        None => parents.orphan_tags(resource, || object.read()),
    };
    let is_ours = !tags.is_empty();
    if *resource == HTTP_ROUTE {
        tags.extend(backend_key::all_of(&object));
    }
    if !is_ours {
        let owner_references = metadata.controller().into_iter().cloned().collect();
        let named = Named { metadata: Identity { owner_references, ..metadata.bare() } };
        if tags.is_empty() {
            return Trimmed::new(&named.metadata, &named, Some(tags));
        }
        // The tags are included in the text, because a store notices changed tags only if the text has changed too.
        let text = json!({"metadata": named.metadata, "tags": tags});
        return Trimmed::new(&named.metadata, &text, Some(tags));
    }
    object.unset(&["metadata", "resourceVersion"]);
    Trimmed::new(&metadata, object.json(), Some(tags))
}
