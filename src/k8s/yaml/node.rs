//! A YAML document as a tree that records the position of each key and value in the text.

use std::fmt;
use std::ops::Range;

use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;
use serde_saphyr::Spanned;

use super::scalar;

/// A key or a value with its position in the text. This type takes half the memory of the parser's `Spanned`, which
/// matters because a document can have millions of nodes.
pub struct Located<T> {
    pub value: T,
    /// For an alias, the line and column are those of the alias and not of its anchor.
    pub line: u32,
    pub column: u32,
    /// The byte range of the value's definition. For an alias, this is the anchored value.
    span: Range<u32>,
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Located<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Spanned { value, referenced, defined, .. } = Spanned::deserialize(deserializer)?;
        let narrow = |number: Option<u64>| number.and_then(|number| u32::try_from(number).ok()).unwrap_or_default();
        let start = narrow(defined.span().byte_offset());
        let length = narrow(defined.span().byte_len());
        let line = narrow(Some(referenced.line()));
        let column = narrow(Some(referenced.column()));
        Ok(Self { value, line, column, span: start..start.saturating_add(length) })
    }
}

pub enum Node {
    Scalar(Value),
    List(Box<[Located<Node>]>),
    Map(Box<[(Located<String>, Located<Node>)]>),
}

impl Node {
    pub fn into_value(self) -> Value {
        match self {
            Self::Scalar(value) => value,
            Self::List(items) => items.into_iter().map(|item| item.value.into_value()).collect(),
            Self::Map(members) => {
                members.into_iter().map(|(key, member)| (key.value, member.value.into_value())).collect()
            }
        }
    }
}

/// Gives each unquoted word the value that kubectl would give it. The parser has no option for that, so each word is
/// read again from the source text.
pub(super) fn resolve_words(node: &mut Located<Node>, text: &str) {
    match &mut node.value {
        Node::Scalar(value) => {
            let word = word_at(&node.span, text).filter(|word| value.as_str().is_none_or(|read| read == *word));
            if let Some(word) = word {
                *value = scalar::resolve(word);
            }
        }
        Node::List(items) => items.iter_mut().for_each(|item| resolve_words(item, text)),
        Node::Map(members) => {
            for (key, member) in members {
                let word = word_at(&key.span, text).filter(|word| key.value == *word);
                if let Some(value @ (Value::Bool(_) | Value::Number(_))) = word.map(scalar::resolve) {
                    key.value = value.to_string();
                }
                resolve_words(member, text);
            }
        }
    }
}

/// Returns the text of a scalar, if it is one short word that has no quotes and no tag, and is not a block.
fn word_at<'a>(span: &Range<u32>, text: &'a str) -> Option<&'a str> {
    let start = span.start as usize;
    let word = text.get(start..span.end as usize).filter(|word| (1..=80).contains(&word.len()))?;
    if !word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.+-".contains(&byte)) {
        return None;
    }
    let lead = &text[text.floor_char_boundary(start.saturating_sub(100))..start];
    let before = lead.split_whitespace().rev().find(|token| !token.starts_with('&')).unwrap_or_default();
    let is_marked = before.trim_start_matches(['[', '{']).starts_with(['!', '|', '>']);
    (!is_marked).then_some(word)
}

impl Serialize for Node {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Scalar(value) => value.serialize(serializer),
            Self::List(items) => serializer.collect_seq(items.iter().map(|item| &item.value)),
            Self::Map(members) => {
                serializer.collect_map(members.iter().map(|(key, member)| (&key.value, &member.value)))
            }
        }
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NodeVisitor)
    }
}

struct NodeVisitor;

macro_rules! scalars {
    ($($visit:ident($type:ty)),*) => {$(
        fn $visit<E>(self, value: $type) -> Result<Node, E> {
            Ok(Node::Scalar(value.into()))
        }
    )*};
}

impl<'de> Visitor<'de> for NodeVisitor {
    type Value = Node;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a value that JSON can hold")
    }

    scalars!(visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_str(&str));

    fn visit_f64<E>(self, value: f64) -> Result<Node, E> {
        Ok(Node::Scalar(scalar::float(value)))
    }

    fn visit_unit<E>(self) -> Result<Node, E> {
        Ok(Node::Scalar(Value::Null))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Node, A::Error> {
        std::iter::from_fn(|| list.next_element().transpose()).collect::<Result<_, _>>().map(Node::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Node, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Node::Map)
    }
}
