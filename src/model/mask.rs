//! Decodes only the wanted parts of a JSON text. What a mask drops is skipped without being allocated.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::json::Json;
use super::resource::METADATA;

pub const UNDECODABLE: &str = "berth.dev/undecodable";
const SALVAGE: Mask = Mask::Only(&[("metadata", METADATA), ("status", Mask::Keep)]);

/// Which members of an object to keep. On a list, a mask applies to each item.
#[derive(Clone, Copy, Debug)]
pub enum Mask {
    Keep,
    Skip,
    /// Keeps the listed members and no others.
    Only(&'static [(&'static str, Mask)]),
    /// Keeps every member, with the listed ones under their own masks.
    Except(&'static [(&'static str, Mask)]),
}

impl Mask {
    pub fn decode(self, json: &[u8]) -> serde_json::Result<Value> {
        self.deserialize(&mut serde_json::Deserializer::from_slice(json))
    }

    /// Of a text that nests too deeply to decode, gives the metadata, the status and a member named `UNDECODABLE`.
    pub fn decode_or_salvage(self, json: &[u8]) -> serde_json::Result<Value> {
        self.decode(json).or_else(|_| {
            let mut salvaged = SALVAGE.decode(json)?;
            salvaged.set(&[UNDECODABLE], true);
            Ok(salvaged)
        })
    }

    fn member(self, key: &str) -> Mask {
        let listed = |members: &[(&str, Mask)]| members.iter().find(|(name, _)| *name == key).map(|(_, mask)| *mask);
        match self {
            Mask::Only(members) => listed(members).unwrap_or(Mask::Skip),
            Mask::Except(members) => listed(members).unwrap_or(Mask::Keep),
            whole => whole,
        }
    }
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

    use super::Mask::{Except, Keep, Only, Skip};

    #[test]
    fn keeps_what_is_listed_and_tolerates_other_types() {
        let mask = Only(&[("list", Only(&[("name", Keep)])), ("meta", Except(&[("big", Skip)])), ("odd", Only(&[]))]);
        let text = json!({"list": [{"name": "a", "x": 1}], "meta": {"big": [1], "uid": "u"}, "odd": 3, "rest": {}});
        assert_eq!(
            mask.decode(text.to_string().as_bytes()).unwrap(),
            json!({"list": [{"name": "a"}], "meta": {"uid": "u"}, "odd": 3})
        );
    }
}
