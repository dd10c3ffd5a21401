//! A format's description as a JSON Schema, with which TOML editors complete and check keys.

use serde_json::{Map, Value as Json, json};

use crate::source::{Field, Kind, Literal, Presence};

/// The schema, in draft 7, of a file that has these keys.
pub fn json_schema(title: &str, fields: &[Field]) -> String {
    let mut schema = table(fields);
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = title.into();
    schema.to_string()
}

fn table(fields: &[Field]) -> Json {
    let properties: Map<_, _> = fields.iter().map(|field| (field.key.into(), property(field))).collect();
    let required = fields.iter().filter(|field| field.presence == Presence::Required).map(|field| field.key);
    let required: Vec<_> = required.collect();
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

fn property(field: &Field) -> Json {
    let mut schema = of(&field.kind);
    schema["description"] = match field.kind.unit() {
        "" => field.help.into(),
        unit => format!("{} ({unit})", field.help).into(),
    };
    if let Presence::Default(default) = field.presence {
        schema["default"] = match default {
            Literal::Number(number) => json!(number),
            Literal::Flag(flag) => json!(flag),
            Literal::Text(text) => json!(text),
            Literal::Vector(vector) => json!(vector),
        };
    }
    schema
}

fn of(kind: &Kind) -> Json {
    let number = |min: f64, max: f64| json!({ "type": "number", "minimum": min, "maximum": max });
    let several =
        |count: usize, item: Json| json!({ "type": "array", "items": item, "minItems": count, "maxItems": count });
    match kind {
        Kind::Number { min, max, .. } => number(*min, *max),
        Kind::Whole { min, max } => json!({ "type": "integer", "minimum": min, "maximum": max }),
        Kind::Flag => json!({ "type": "boolean" }),
        Kind::Text | Kind::Object | Kind::Name => json!({ "type": "string" }),
        Kind::Colour => json!({ "type": "string", "pattern": "^#[0-9a-fA-F]{6}$" }),
        Kind::Choice(words) => json!({ "enum": words }),
        Kind::Vector { max, .. } => several(3, number(-max, *max)),
        Kind::Direction => several(3, json!({ "type": "number" })),
        Kind::Pair { min, max } => several(2, number(*min, *max)),
        Kind::List(item) => json!({ "type": "array", "items": of(item) }),
        Kind::Table(fields) => table(fields),
        Kind::Names(item) => json!({ "type": "object", "additionalProperties": of(item) }),
        Kind::Either(kinds) => json!({ "anyOf": kinds.iter().map(of).collect::<Vec<_>>() }),
        Kind::Free => json!({ "type": "object" }),
    }
}
