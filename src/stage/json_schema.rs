//! A format's description as a JSON Schema, with which TOML editors complete and check keys.

use serde_json::{Map, Value as Json, json};

use crate::source::{Field, Kind, Literal, Presence};

/// The schema, in draft 7, of a file that has these keys.
pub fn json_schema(title: &str, fields: &[Field]) -> String {
    let mut schema =
        table(fields, if Field::take_arithmetic(fields) { Numerals::OrArithmetic } else { Numerals::Plain });
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = title.into();
    schema.to_string()
}

/// How a format's numbers may be written.
#[derive(Clone, Copy)]
enum Numerals {
    Plain,
    OrArithmetic,
}

impl Numerals {
    fn types(self, plain: &str) -> Json {
        match self {
            Self::Plain => json!(plain),
            Self::OrArithmetic => json!([plain, "string"]),
        }
    }
}

fn table(fields: &[Field], numerals: Numerals) -> Json {
    let properties: Map<_, _> = fields.iter().map(|field| (field.key.into(), property(field, numerals))).collect();
    let required = fields.iter().filter(|field| field.presence == Presence::Required).map(|field| field.key);
    let required: Vec<_> = required.collect();
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

fn property(field: &Field, numerals: Numerals) -> Json {
    let mut schema = of(&field.kind, numerals);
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

fn of(kind: &Kind, numerals: Numerals) -> Json {
    let number = |min: f64, max: f64| json!({ "type": numerals.types("number"), "minimum": min, "maximum": max });
    let several =
        |count: usize, item: Json| json!({ "type": "array", "items": item, "minItems": count, "maxItems": count });
    match kind {
        Kind::Number { min, max, .. } => number(*min, *max),
        Kind::Whole { min, max } => json!({ "type": numerals.types("integer"), "minimum": min, "maximum": max }),
        Kind::Flag => json!({ "type": "boolean" }),
        Kind::Text | Kind::Object | Kind::Name => json!({ "type": "string" }),
        Kind::Colour => json!({ "type": "string", "pattern": "^#[0-9a-fA-F]{6}$" }),
        Kind::Choice(words) => json!({ "enum": words }),
        Kind::Vector { max, .. } => several(3, number(-max, *max)),
        Kind::Direction => several(3, json!({ "type": numerals.types("number") })),
        Kind::Pair { min, max } => several(2, number(*min, *max)),
        Kind::List(item) => json!({ "type": "array", "items": of(item, numerals) }),
        Kind::Table(fields) => table(fields, numerals),
        Kind::Names(item) => json!({ "type": "object", "additionalProperties": of(item, numerals) }),
        Kind::Either(kinds) => json!({ "anyOf": kinds.iter().map(|kind| of(kind, numerals)).collect::<Vec<_>>() }),
        Kind::Free => json!({ "type": "object" }),
    }
}
