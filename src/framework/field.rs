//! The path of a field in a user's object, built from its parts.

use std::borrow::Cow;
use std::fmt;

use crate::k8s::pod_spec::Container;

/// A path such as `spec.containers[0].resources.limits[memory]`. A constant path converts from an array, such as
/// `["spec", "pvc"]`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct FieldPath(Vec<Segment>);

/// One step of a [`FieldPath`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Segment {
    /// A field of a struct.
    Field(Cow<'static, str>),
    /// An item of a list.
    Index(usize),
    /// An entry of a map, whose key the user chose.
    Key(String),
}

impl FieldPath {
    pub fn annotation(key: &str) -> Self {
        Self::from(["metadata", "annotations"]).key(key)
    }

    /// Reads a path in the API server's notation. berth's own paths are never read back from text.
    pub fn from_server(mut text: &str) -> Self {
        let mut segments = Vec::new();
        while !text.is_empty() {
            let (segment, rest) = match text.strip_prefix('[').and_then(|inner| inner.split_once(']')) {
                Some((inner, rest)) => {
                    (inner.parse().map_or_else(|_| Segment::Key(inner.to_owned()), Segment::Index), rest)
                }
                None => {
                    let name = text.strip_prefix('.').unwrap_or(text);
                    let end = name.match_indices(['.', '[']).map(|(at, _)| at).find(|at| *at > 0).unwrap_or(name.len());
                    (Segment::Field(name[..end].to_owned().into()), &name[end..])
                }
            };
            segments.push(segment);
            text = rest;
        }
        Self(segments)
    }

    pub fn field(&self, name: impl Into<Cow<'static, str>>) -> Self {
        self.join(&[Segment::Field(name.into())])
    }

    pub fn index(&self, index: usize) -> Self {
        self.join(&[Segment::Index(index)])
    }

    pub fn key(&self, key: &str) -> Self {
        self.join(&[Segment::Key(key.to_owned())])
    }

    /// Returns the path of one item of the list in the field `list`.
    pub fn item(&self, list: &'static str, index: usize) -> Self {
        self.join(&[Segment::Field(list.into()), Segment::Index(index)])
    }

    /// Returns the path of a container of the pod spec at this path.
    pub fn container(&self, container: Container) -> Self {
        self.item(container.list, container.index)
    }

    pub fn join(&self, rest: &[Segment]) -> Self {
        Self([&self.0, rest].concat())
    }

    pub fn segments(&self) -> &[Segment] {
        &self.0
    }

    pub fn strip_prefix(&self, prefix: &Self) -> Option<&[Segment]> {
        self.0.strip_prefix(prefix.segments())
    }

    /// Whether this path equals `outer` or lies inside it.
    pub fn is_within(&self, outer: &Self) -> bool {
        self.0.starts_with(&outer.0)
    }

    /// Whether this path starts with the top-level field `top`.
    pub fn is_under(&self, top: &str) -> bool {
        matches!(self.0.first(), Some(Segment::Field(name)) if name == top)
    }

    /// Returns the same path with 0 for every list index.
    pub fn without_indexes(&self) -> Self {
        self.0
            .iter()
            .map(|segment| if let Segment::Index(_) = segment { Segment::Index(0) } else { segment.clone() })
            .collect()
    }
}

impl<const N: usize> From<[&'static str; N]> for FieldPath {
    fn from(names: [&'static str; N]) -> Self {
        names.into_iter().map(|name| Segment::Field(name.into())).collect()
    }
}

impl From<&FieldPath> for FieldPath {
    fn from(path: &FieldPath) -> Self {
        path.clone()
    }
}

impl FromIterator<Segment> for FieldPath {
    fn from_iter<I: IntoIterator<Item = Segment>>(segments: I) -> Self {
        Self(segments.into_iter().collect())
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(position, segment)| match segment {
            Segment::Field(name) if position == 0 => formatter.write_str(name),
            Segment::Field(name) => write!(formatter, ".{name}"),
            Segment::Index(index) => write!(formatter, "[{index}]"),
            Segment::Key(key) => write!(formatter, "[{key}]"),
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_servers_path_equals_ours_and_a_key_may_have_dots() {
        let limit = FieldPath::from(["spec"]).item("containers", 0).field("limits").key("nvidia.com/gpu");
        assert_eq!(limit.to_string(), "spec.containers[0].limits[nvidia.com/gpu]");
        assert_eq!(FieldPath::from_server(&limit.to_string()), limit);
    }

    #[test]
    fn a_path_lies_within_whole_segments_only() {
        let labels = FieldPath::from(["metadata", "labels"]);
        assert!(labels.key("a").is_within(&labels));
        assert!(!labels.key("a.b").is_within(&labels.key("a")));
        assert_ne!(labels.key("gpu1").without_indexes(), labels.key("gpu2").without_indexes());
    }

    proptest! {
        #![proptest_config(crate::seeded(2048))]
        #[test]
        fn no_letter_of_any_text_is_lost(text in r"[a.\[\]é]{0,10}") {
            let letters = |text: &str| text.replace(['.', '[', ']'], "");
            prop_assert_eq!(letters(&FieldPath::from_server(&text).to_string()), letters(&text));
        }
    }
}
