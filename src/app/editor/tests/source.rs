use proptest::prelude::*;
use toml::{Table, Value};

use super::{ODD_LEVEL, seeded};
use crate::app::editor::source::{KeyPath, Node, Source, Text, typed};

fn key_paths(node: &Node, key_path: &KeyPath, all: &mut Vec<KeyPath>) {
    for child in &node.children {
        all.push(key_path.join(&child.key));
        key_paths(child, &key_path.join(&child.key), all);
    }
}

fn at<'a>(value: &'a mut Value, key_path: &KeyPath) -> &'a mut Value {
    key_path.0.iter().fold(value, |value, key| {
        if value.is_array() { &mut value[key.parse::<usize>().unwrap()] } else { &mut value[key] }
    })
}

/// A table or a list that was only implied goes with the last thing in it.
fn without_empties(value: Value) -> Option<Value> {
    match value {
        Value::Table(table) => {
            Some(Table::from_iter(table.into_iter().filter_map(|(key, value)| Some((key, without_empties(value)?)))))
                .filter(|table| !table.is_empty())
                .map(Value::Table)
        }
        Value::Array(items) => Some(Vec::from_iter(items.into_iter().filter_map(without_empties)))
            .filter(|items| !items.is_empty())
            .map(Value::Array),
        other => Some(other),
    }
}

fn model_of(source: &Source) -> Value {
    Value::Table(source.text().parse().unwrap())
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn splices_do_to_the_text_what_they_do_to_a_plain_tree(is_crlf: bool, edits in prop::collection::vec((0..5_u8, any::<prop::sample::Index>()), 1..12)) {
        let mut source = Source::parse(if is_crlf { ODD_LEVEL.replace('\n', "\r\n") } else { ODD_LEVEL.to_owned() }).unwrap();
        for (count, (kind, which)) in edits.into_iter().enumerate() {
            let (mut all, mut model, key) = (Vec::new(), model_of(&source), format!("new {count}"));
            key_paths(&Text::parse(source.text()).unwrap().root, &KeyPath::default(), &mut all);
            let (key_path, table) = (which.get(&all), Value::Table(Table::from_iter([("x".to_owned(), Value::Integer(7))])));
            let (node, is_item) = (source.get(key_path).unwrap().clone(), at(&mut model, &key_path.parent()).is_array());
            match kind {
                0 if !(is_item && node.is_table()) => {
                    source.set(key_path, "7").unwrap();
                    *at(&mut model, key_path) = Value::Integer(7);
                }
                1 | 2 if node.is_table() => {
                    source.set(&if kind == 1 { key_path.join(&key) } else { key_path.join(&key).join("x") }, "7").unwrap();
                    at(&mut model, key_path).as_table_mut().unwrap().insert(key, if kind == 1 { Value::Integer(7) } else { table });
                }
                3 if node.is_list() || node.is_table() && !is_item => {
                    source.push(key_path, &vec![("x".to_owned(), "7".to_owned())]).unwrap();
                    let old = at(&mut model, key_path);
                    *old = Value::Array([old.as_array().cloned().unwrap_or(vec![old.clone()]), vec![table]].concat());
                }
                _ => {
                    source.remove(key_path).unwrap();
                    match at(&mut model, &key_path.parent()) {
                        Value::Array(items) => _ = items.remove(key_path.last().parse().unwrap()),
                        parent => _ = parent.as_table_mut().unwrap().remove(key_path.last()),
                    }
                }
            }
            prop_assert_eq!(without_empties(model_of(&source)), without_empties(model), "{}", source.text());
            prop_assert!(source.text().contains("# The floor."));
            prop_assert_eq!(source.text().matches("\r\n").count(), if is_crlf { source.text().matches('\n').count() } else { 0 });
        }
    }
}

#[test]
fn what_is_typed_needs_no_brackets_or_quotes() {
    for (text, wanted) in [
        ("1 2.5, -3", "[1, 2.5, -3]"),
        ("[1]", "[1]"),
        (".5", "0.5"),
        ("true", "true"),
        ("red key", "\"red key\""),
        ("nan", "\"nan\""),
    ] {
        assert_eq!(typed(text, false).unwrap(), wanted);
    }
    assert_eq!(typed("12", true).unwrap(), "\"12\"");
    assert!(typed("{ a = ", false).is_err() && typed("\"a\"\nb = 1", false).is_err());
}
