//! Schema fragments that the API types share.
//!
//! berth's schemas give only types and field names. The API server checks the schema before it calls the validating
//! webhook, so a `required` or an `enum` would reject an object before the webhook could give its more helpful message.

use schemars::{Schema, SchemaGenerator, json_schema};

/// Describes an object that the API server stores as it is. A pod spec's real schema is too big for client-side apply,
/// refuses `cpu: 0.5`, and would prune fields newer than berth.
pub fn opaque(_: &mut SchemaGenerator) -> Schema {
    json_schema!({"type": "object", "x-kubernetes-preserve-unknown-fields": true})
}

pub fn opaque_list(generator: &mut SchemaGenerator) -> Schema {
    json_schema!({"type": "array", "items": opaque(generator)})
}

/// Allows any value, so that a quantity can be a string or any number. The webhook validates it.
pub fn quantity(_: &mut SchemaGenerator) -> Schema {
    json_schema!({"x-kubernetes-preserve-unknown-fields": true})
}

pub fn quantities(generator: &mut SchemaGenerator) -> Schema {
    json_schema!({"type": "object", "additionalProperties": quantity(generator)})
}

pub fn int_or_string(_: &mut SchemaGenerator) -> Schema {
    json_schema!({"x-kubernetes-int-or-string": true})
}

/// Declares structs of the API. Every field is optional on the wire, and more may be added in a later release. Leaving
/// out zero values also keeps Rust's defaults out of the schema.
macro_rules! api_types {
    ($($(#[$attribute:meta])* pub struct $name:ident { $($(#[$field_attribute:meta])* pub $field:ident: $type:ty,)* })*) => {$(
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        $(#[$attribute])*
        #[serde(default, rename_all = "camelCase")]
        #[non_exhaustive]
        pub struct $name {$(
            $(#[$field_attribute])*
            #[serde(skip_serializing_if = "crate::k8s::read::is_default")]
            pub $field: $type,
        )*}
    )*};
}
pub(crate) use api_types;
