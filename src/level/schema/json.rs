//! The schema as JSON Schema, draft 7.

use serde_json::{Map, Value as Json, json};

use super::types::{Fallback, Interval, Key, TableType, Type, list_of, vector};
use crate::level::Value;

const HEX_COLOR: &str = "^#([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})$";

/// `level` is the top table of one.
pub(crate) fn to_json_schema(level: &TableType) -> String {
    let mut writer = Writer::default();
    let mut schema = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "glyphray level",
        "type": "object",
    });
    merge(&mut schema, writer.table_rules(level));
    schema["definitions"] = writer.definitions.into();
    format!("{schema:#}\n")
}

#[derive(Default)]
struct Writer {
    /// The rules of each kind of table. They say nothing of `type`, so that they can sit beside the rules for a list.
    definitions: Map<String, Json>,
}

impl Writer {
    fn key(&mut self, key: &Key) -> Json {
        let mut schema = self.ty(&key.ty);
        schema["description"] = match &key.fallback {
            Fallback::Computed(how) => format!("{}. Default: {how}.", key.help),
            _ => format!("{}.", key.help),
        }
        .into();
        if let Some(default) = key.default_value() {
            schema["default"] = to_json(default);
        }
        if !key.examples.is_empty() {
            schema["examples"] = key.suggestions().map(|example| from_toml(&example)).collect();
        }
        schema
    }

    fn ty(&mut self, ty: &Type) -> Json {
        match ty {
            Type::Any => json!({}),
            Type::Flag => json!({ "type": "boolean" }),
            Type::Number(interval) => number(*interval),
            Type::Integer { min, max: i64::MAX } => json!({ "type": "integer", "minimum": min }),
            Type::Integer { min, max } => json!({ "type": "integer", "minimum": min, "maximum": max }),
            Type::Text | Type::Template | Type::Target | Type::Exit => json!({ "type": "string" }),
            Type::Name(table) => json!({ "type": "string", "$comment": format!("a name from [{table}]") }),
            Type::Choice(words) => json!({ "type": "string", "enum": words }),
            Type::HexColor => json!({ "type": "string", "pattern": HEX_COLOR }),
            Type::Color => json!({
                "type": ["string", "array"],
                "pattern": HEX_COLOR,
                "items": number(Interval::FRACTION),
                "minItems": 3,
                "maxItems": 3,
            }),
            Type::Expression => json!({ "type": ["string", "number", "boolean"] }),
            Type::Point => self.ty(&list_of(2, 3, Interval::ANY)),
            Type::Direction => self.ty(&vector()),
            Type::List { item, min, max } => {
                let mut schema = json!({ "type": "array", "items": self.ty(item) });
                if *min > 0 {
                    schema["minItems"] = json!(min);
                }
                if *max < usize::MAX {
                    schema["maxItems"] = json!(max);
                }
                schema
            }
            // Draft 7 ignores the siblings of a `$ref`, such as a description.
            Type::Table(table) => json!({ "type": "object", "allOf": [self.reference(table)] }),
            Type::Either(alternatives) => union(alternatives.iter().map(|ty| self.ty(ty)).collect()),
        }
    }

    /// Defines a table, unless the same is defined already. A second kind of table of one name gets a number.
    fn reference(&mut self, table: &TableType) -> Json {
        let (rules, stem) = (self.table_rules(table), table.name.replace(' ', "_"));
        let mut names = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}_{number}")));
        let name = names.find(|name| self.definitions.get(name).is_none_or(|known| *known == rules));
        let name = name.expect("the numbers do not end");
        let reference = json!({ "$ref": format!("#/definitions/{name}") });
        self.definitions.insert(name, rules);
        reference
    }

    fn table_rules(&mut self, table: &TableType) -> Json {
        let properties: Map<_, _> = table.keys.iter().map(|key| (key.name.clone(), self.key(key))).collect();
        let mut rules = json!({ "properties": properties });
        let required = table.keys.iter().filter(|key| key.fallback == Fallback::Required);
        let required: Vec<_> = required.map(|key| &key.name).collect();
        if !required.is_empty() {
            rules["required"] = json!(required);
        }
        for set in &table.exclusive {
            for name in set {
                let others: Map<_, _> =
                    set.iter().filter(|other| *other != name).map(|other| (other.clone(), json!(false))).collect();
                rules["dependencies"][name] = json!({ "properties": others });
            }
        }
        match (&table.tag, &table.other_keys) {
            (Some(tag), _) => merge(&mut rules, self.variant_rules(table, tag)),
            (None, Some(other)) => rules["additionalProperties"] = self.key(other),
            (None, None) => rules["additionalProperties"] = json!(false),
        }
        rules
    }

    /// `if` does the checking, as its errors name the key at fault. Taplo completes keys only through `anyOf`, so the
    /// variants are also listed there, after a schema that always holds.
    fn variant_rules(&mut self, table: &TableType, tag: &str) -> Json {
        let (mut checks, mut completions) = (Vec::new(), vec![json!({})]);
        for variant in &table.variants {
            let reference = self.reference(variant);
            let is_variant =
                json!({ "type": "object", "properties": { tag: { "const": variant.name } }, "required": [tag] });
            checks.push(json!({ "if": is_variant, "then": reference }));
            completions.push(reference);
        }
        // A material with no shader has only the keys that all have.
        if table.other_keys.is_none() && table.declared(tag).is_some_and(|key| key.fallback == Fallback::Absent) {
            let plain =
                self.reference(&TableType { tag: None, name: format!("plain {}", table.name), ..table.clone() });
            checks.push(json!({ "if": { "properties": { tag: false } }, "then": plain }));
        }
        json!({ "allOf": checks, "anyOf": completions })
    }
}

fn number(interval: Interval) -> Json {
    let min = if interval.includes_min { "minimum" } else { "exclusiveMinimum" };
    let max = if interval.includes_max { "maximum" } else { "exclusiveMaximum" };
    json!({ "type": "number", min: interval.min, max: interval.max })
}

/// One schema with the rules of all, if each is for another JSON type. An error then names the very value at fault,
/// where `anyOf` could only say that nothing matched.
fn union(alternatives: Vec<Json>) -> Json {
    let types_of = |schema: &Json| schema["type"].as_array().cloned().unwrap_or_else(|| vec![schema["type"].clone()]);
    let types: Vec<_> = alternatives.iter().flat_map(types_of).collect();
    let overlap = types.iter().enumerate().any(|(index, ty)| types[..index].contains(ty));
    if overlap || alternatives.iter().any(|schema| schema.get("enum").is_some() || schema.get("type").is_none()) {
        return json!({ "anyOf": alternatives });
    }
    let mut merged = json!({});
    for schema in alternatives {
        merge(&mut merged, schema);
    }
    merged["type"] = types.into();
    merged
}

fn merge(schema: &mut Json, more: Json) {
    if let (Json::Object(schema), Json::Object(more)) = (schema, more) {
        schema.extend(more);
    }
}

fn from_toml(value: &str) -> Json {
    let mut table: Json = toml::from_str(&format!("value = {value}")).expect("the schema's examples are tested");
    table["value"].take()
}

fn to_json(value: &Value) -> Json {
    match value {
        Value::Bool(flag) => json!(flag),
        Value::Integer(number) => json!(number),
        Value::Float(number) => json!(number),
        Value::Text(text) => json!(text),
        Value::List(items) => items.iter().map(to_json).collect(),
        Value::Table(entries) => entries.iter().map(|(key, value)| (key.clone(), to_json(value))).collect(),
    }
}
