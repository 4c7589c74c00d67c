//! The JSON Schema, under a validator for just the keywords that it uses.

use std::sync::LazyLock;

use serde_json::Value;

use crate::Folder;

static SCHEMA: LazyLock<Value> = LazyLock::new(|| serde_json::from_str(&glyphray::level::json_schema()).unwrap());

fn has_type(value: &Value, name: &Value) -> bool {
    match name.as_str().unwrap() {
        "boolean" => value.is_boolean(),
        "integer" => value.is_i64(),
        "number" => value.is_number(),
        "string" => value.is_string(),
        "array" => value.is_array(),
        _ => value.is_object(),
    }
}

/// The one `pattern` that there is.
fn is_hex_color(text: &str) -> bool {
    let digits = text.strip_prefix('#').unwrap_or_default();
    [3, 4, 6, 8].contains(&digits.len()) && digits.chars().all(|digit| digit.is_ascii_hexdigit())
}

fn is_valid(value: &Value, schema: &Value) -> bool {
    let Some(rules) = schema.as_object() else { return schema == true };
    let list = |rule: &Value| rule.as_array().cloned().unwrap_or_else(|| vec![rule.clone()]);
    let mut entries = value.as_object().into_iter().flatten();
    let (number, length) = (value.as_f64(), value.as_array().map(|items| items.len() as f64));
    let entries_hold = entries.all(|(key, entry)| {
        let rule = schema["properties"].get(key).or(schema.get("additionalProperties"));
        rule.is_none_or(|rule| is_valid(entry, rule))
            && schema["dependencies"].get(key).is_none_or(|rule| is_valid(value, rule))
    });
    entries_hold
        && rules.iter().all(|(keyword, rule)| match keyword.as_str() {
            "$ref" => is_valid(value, SCHEMA.pointer(&rule.as_str().unwrap()[1..]).unwrap()),
            "type" => list(rule).iter().any(|name| has_type(value, name)),
            "allOf" => list(rule).iter().all(|rule| is_valid(value, rule)),
            "anyOf" => list(rule).iter().any(|rule| is_valid(value, rule)),
            "if" => !is_valid(value, rule) || is_valid(value, &schema["then"]),
            "enum" | "const" => list(rule).contains(value),
            "pattern" => value.as_str().is_none_or(is_hex_color),
            "minimum" => number.is_none() || number >= rule.as_f64(),
            "maximum" => number <= rule.as_f64(),
            "exclusiveMinimum" => number.is_none() || number > rule.as_f64(),
            "exclusiveMaximum" => number < rule.as_f64(),
            "minItems" => length.is_none() || length >= rule.as_f64(),
            "maxItems" => length <= rule.as_f64(),
            "items" => value.as_array().into_iter().flatten().all(|item| is_valid(item, rule)),
            "required" => !value.is_object() || list(rule).iter().all(|key| value.get(key.as_str().unwrap()).is_some()),
            "properties" | "additionalProperties" | "dependencies" | "then" => true,
            "$schema" | "$comment" | "title" | "description" | "default" | "examples" | "definitions" => true,
            other => panic!("the validator lacks `{other}`"),
        })
}

fn accepts(level: &str) -> bool {
    is_valid(&toml::from_str(level).unwrap(), &SCHEMA)
}

#[test]
fn it_accepts_our_scenes_and_a_converted_map() {
    let paths = ["scenes", "scenes/lighthouse"].into_iter().flat_map(|folder| std::fs::read_dir(folder).unwrap());
    for path in paths.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_some_and(|it| it == "toml"))
    {
        assert!(accepts(&std::fs::read_to_string(&path).unwrap()), "{}", path.display());
    }
    assert!(accepts(include_str!("../../src/formats/toml/tests/every_table.toml")));
    assert!(accepts(include_str!("../../src/formats/toml/tests/every_game_table.toml")) && accepts(crate::game::GAME));
    assert!(accepts("format = 1\n[[entity]]\nclass = 'chest'\nat = 'attic'\nholds = [{ gold = 5 }]\ndoor = 'red'"));

    let folder = Folder::new();
    let map = folder.write("a.bsp", crate::console::EVERYTHING);
    assert!(accepts(&glyphray::convert(&map, map.with_extension("toml")).unwrap().text));
}

#[test]
fn it_refuses_misspelt_keys_and_wrong_values() {
    for body in [
        "[[lihgt]]",
        "[kinds.a]\npickup = { ad = 'coins' }",
        "[[trigger]]\nactions = [{ do = 'wait' }]",
        "[map]\nrows = ['a']\nlegend.a = { class = 'a', door.on = 'kick' }",
        "[[box]]\nsise = 1",
        "[box]\nsize = -1",
        "[[box]]\nsize = [1, 2]",
        "[[box]]\ncolor = '#12'",
        "[[box]]\ncolor = '#123'\nmaterial = 'stone'",
        "[[box]]\nmaterial.texture = { file = 'a.png', wrap = 'round' }",
        "[[light]]\nintensity = 2",
        "[[sprite]]\nat = [0, 0]\nblur = 1.5",
        "[palettes.a]\nb = { saturation = 1, lightnes = 1 }",
        "[[entity]]\nclass = 'trigger'\nat = [0, 0, 0]\nonse = true",
        "[[entity]]\nclass = 'trigger'\nat = [0, 0, 0]\nactions = [{ do = 'open' }]",
        "[[entity]]\nclass = 'trigger'\nat = [0, 0, 0]\nactions = [{ do = 'say', text = 1 }]",
    ] {
        assert!(!accepts(&format!("format = 1\n{body}")), "{body}");
    }
    assert!(!accepts("format = 2") && !accepts(""));
}

#[test]
fn every_key_has_a_description_and_accepts_its_own_default_and_examples() {
    let tables = SCHEMA["definitions"].as_object().unwrap().values().chain([&*SCHEMA]);
    for (name, key) in tables.flat_map(|table| table["properties"].as_object().unwrap()) {
        assert!(key["description"].is_string(), "{name}");
        for value in key["examples"].as_array().into_iter().flatten().chain(key.get("default")) {
            assert!(is_valid(value, key), "{name} = {value}");
        }
    }
}
