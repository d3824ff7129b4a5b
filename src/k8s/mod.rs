//! Kubernetes' own vocabulary: names, quantities, metadata, pod specs, and the parts of its objects that berth reads.
//! Nothing here talks to a cluster or knows about berth's own kinds.

pub mod api_error;
pub mod backend_key;
pub mod condition;
pub mod details;
pub mod diff;
pub mod duration;
pub mod event;
pub mod image;
pub mod json;
mod lenient;
pub mod managers;
pub mod mask;
pub mod meta;
pub mod names;
pub mod object;
pub mod orphan;
pub mod partial;
pub mod pod;
pub mod pod_resources;
pub mod pod_spec;
pub mod quantity;
pub mod quota;
pub mod rbac;
pub mod read;
pub mod readable;
pub mod resource;
pub mod selector;
pub mod serving_pod;
pub mod stored;
pub mod types;
pub mod workload;
pub mod yaml;
