//! Decodes only the wanted parts of a JSON text. What a mask drops is skipped without being allocated.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use super::json::Json;
use super::meta::LAST_APPLIED;

/// The member that marks an object of which only the metadata and the status could be decoded.
pub const UNDECODABLE: &str = "berth.dev/undecodable";

/// Keeps an object's metadata, except for `managedFields` and kubectl's last-applied annotation. Only tools read those
/// two, and they are often most of the text.
pub const METADATA: Mask =
    Mask::Members(&[("managedFields", Mask::Skip), ("annotations", Mask::Members(&[(LAST_APPLIED, Mask::Skip)]))]);

/// Estimated memory in a parsed `Value` tree: for each JSON object, and for each other value.
const OBJECT_BYTES: usize = 640;
const VALUE_BYTES: usize = 128;

/// Which members of an object to keep. On a list, a mask applies to each item.
#[derive(Clone, Copy, Debug)]
pub enum Mask {
    Keep,
    Skip,
    /// Keeps every member, with the listed ones under their own masks.
    Members(&'static [(&'static str, Mask)]),
}

impl Mask {
    fn decode(self, json: &[u8]) -> serde_json::Result<Value> {
        self.deserialize(&mut serde_json::Deserializer::from_slice(json))
    }

    /// Decodes an object. If the object nests too deeply or would take too much memory as a tree, the result holds only
    /// its metadata, the member [`UNDECODABLE`], and its status if that is within the same limits.
    pub fn decode_or_salvage(self, json: &[u8]) -> serde_json::Result<Value> {
        #[derive(Deserialize)]
        struct Parts<'a> {
            #[serde(borrow)]
            metadata: &'a RawValue,
            #[serde(borrow)]
            status: Option<&'a RawValue>,
        }
        let try_decode = |mask: Mask, json: &[u8]| if fits_memory_budget(json) { mask.decode(json).ok() } else { None };
        if let Some(whole) = try_decode(self, json) {
            return Ok(whole);
        }
        let Parts { metadata, status } = serde_json::from_slice(json)?;
        let mut salvaged = json!({"metadata": METADATA.decode(metadata.get().as_bytes())?, UNDECODABLE: true});
        if let Some(status) = status.and_then(|status| try_decode(Mask::Keep, status.get().as_bytes())) {
            salvaged.set(&["status"], status);
        }
        Ok(salvaged)
    }

    fn member(self, key: &str) -> Mask {
        match self {
            Mask::Members(members) => {
                members.iter().find(|(name, _)| *name == key).map_or(Mask::Keep, |(_, mask)| *mask)
            }
            whole => whole,
        }
    }
}

/// Returns a rough upper bound on the bytes that the text takes as a parsed tree. The length of the text is no guide,
/// since eight bytes of text can become an object of 600 bytes in memory.
pub fn weight(json: &[u8]) -> usize {
    let count = |byte| memchr::memchr_iter(byte, json).count();
    json.len() + OBJECT_BYTES * count(b'{') + VALUE_BYTES * (count(b'[') + count(b','))
}

/// Whether the text is small enough to parse into a tree. Unlike [`weight`], this does not count brackets and commas
/// inside strings.
pub fn fits_memory_budget(json: &[u8]) -> bool {
    const MAX_TREE_BYTES: usize = 32 << 20;
    if json.len() * OBJECT_BYTES <= MAX_TREE_BYTES || weight(json) <= MAX_TREE_BYTES {
        return true;
    }
    let mut cost = 0;
    let mut is_quoted = false;
    let mut is_escaped = false;
    for byte in json {
        match byte {
            _ if std::mem::take(&mut is_escaped) => {}
            b'\\' => is_escaped = true,
            b'"' => is_quoted = !is_quoted,
            b'{' if !is_quoted => cost += OBJECT_BYTES,
            b'[' | b',' if !is_quoted => cost += VALUE_BYTES,
            _ => {}
        }
    }
    cost <= MAX_TREE_BYTES
}

impl<'de> DeserializeSeed<'de> for Mask {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        match self {
            Mask::Keep => Value::deserialize(deserializer),
            _ => deserializer.deserialize_any(self),
        }
    }
}

#[derive(Deserialize)]
struct MemberName<'a>(#[serde(borrow)] Cow<'a, str>);

macro_rules! keep_scalars {
    ($($visit:ident($type:ty)),*) => {$(
        fn $visit<E>(self, value: $type) -> Result<Value, E> {
            Ok(value.into())
        }
    )*};
}

impl<'de> Visitor<'de> for Mask {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("JSON")
    }

    keep_scalars!(visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| list.next_element_seed(self).transpose()).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Value, A::Error> {
        let mut kept = Map::new();
        while let Some(MemberName(key)) = object.next_key()? {
            match self.member(&key) {
                Mask::Skip => object.next_value::<IgnoredAny>().map(|_| ())?,
                mask => drop(kept.insert(key.into_owned(), object.next_value_seed(mask)?)),
            }
        }
        Ok(Value::Object(kept))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::Mask::{Keep, Members, Skip};

    #[test]
    fn a_flood_of_small_objects_is_not_decoded_but_a_long_text_is() {
        let decode = |spec: &str| {
            Keep.decode_or_salvage(format!(r#"{{"metadata": {{"name": "a"}}, "spec": {spec}}}"#).as_bytes()).unwrap()
        };
        let flood = format!("[{}1]", r#"{"a":1},"#.repeat(100_000));
        assert_eq!(decode(&flood), json!({"metadata": {"name": "a"}, super::UNDECODABLE: true}));
        assert_eq!(decode(&json!(flood).to_string())["spec"], flood);
    }

    #[test]
    fn drops_what_is_listed_and_tolerates_other_types() {
        const BIG: super::Mask = Members(&[("big", Skip)]);
        let mask = Members(&[("list", BIG), ("meta", BIG), ("odd", BIG)]);
        let text = json!({"list": [{"name": "a", "big": 1}], "meta": {"big": [1], "uid": "u"}, "odd": 3, "big": {}});
        assert_eq!(
            mask.decode(text.to_string().as_bytes()).unwrap(),
            json!({"list": [{"name": "a"}], "meta": {"uid": "u"}, "odd": 3, "big": {}})
        );
    }
}
