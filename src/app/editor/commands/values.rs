//! Asking for a value, and setting it along with whatever has to change with it.

use crate::app::editor::names::rename;
use crate::app::editor::properties::{Line, swatch};
use crate::app::editor::schema::{self, Examples};
use crate::app::editor::source::{KeyPath, Node, Source, plain, typed};
use crate::app::editor::state::{Editor, Next, Outcome, Prompt};
use crate::app::widgets::Row;
use crate::formats::toml_writer::{inline_table, quote};
use crate::level::schema::Fallback;

const COLORS: [(&str, &str); 14] = [
    ("white", "#ffffff"),
    ("grey", "#9098a0"),
    ("black", "#14141c"),
    ("red", "#d83c34"),
    ("orange", "#f08c30"),
    ("yellow", "#f8dc50"),
    ("cream", "#fff0d0"),
    ("green", "#50a848"),
    ("teal", "#30b0a8"),
    ("sky", "#80c0f8"),
    ("blue", "#3860d0"),
    ("purple", "#9050c8"),
    ("pink", "#f890b8"),
    ("brown", "#8a5a38"),
];

fn set(source: &mut Source, key_path: &KeyPath, value: &str) -> Result<(), String> {
    let (table, key) = (key_path.parent(), key_path.last());
    let old_name = source.get(key_path).and_then(Node::as_text).filter(|_| key == "name").map(str::to_owned);
    // A behaviour that is `true` needs a table to hold a key.
    if source.get(&table.parent()).and_then(|owner| owner.flag(table.last())).is_some() {
        source.set(&table, "{}")?;
    }
    source.set(key_path, value)?;
    let ty = schema::table_at(source, &table);
    let sets = ty.iter().flat_map(|ty| &ty.exclusive).filter(|set| set.iter().any(|own| own == key));
    let rivals: Vec<_> = sets.flatten().filter(|rival| *rival != key).map(|rival| table.join(rival)).collect();
    let is_verb = key == "do" && ty.is_some_and(|ty| ty.declared("do").is_some());
    rivals.iter().try_for_each(|rival| source.remove(rival))?;
    if is_verb {
        match_keys_to_verb(source, &table)?;
    }
    old_name.map_or(Ok(()), |old| rename(source, &old, value))
}

/// Gives an action the keys of its new verb, in place of the old one's.
fn match_keys_to_verb(source: &mut Source, action: &KeyPath) -> Result<(), String> {
    if schema::key_at(source, &action.join("when")).is_some() {
        return start_action(source, action);
    }
    for key in source.names(action) {
        let (key_path, examples) = (action.join(&key), Examples::at(source, &action.join(&key)));
        let is_text = source.get(&key_path).and_then(Node::as_text).is_some();
        if examples.all().first().is_none_or(|example| example.as_text().is_some() != is_text) {
            source.remove(&key_path)?;
        }
    }
    for key_path in ["to", "text"].map(|key| action.join(key)) {
        let examples = Examples::at(source, &key_path);
        if let Some(example) = examples.all().first().filter(|_| source.get(&key_path).is_none()) {
            source.set(&key_path, &example.inline())?;
        }
    }
    Ok(())
}

/// A game's action does not load without the keys that it requires, or with names that stand for nothing.
fn start_action(source: &mut Source, action: &KeyPath) -> Result<(), String> {
    for key in source.names(action).iter().map(|key| action.join(key)) {
        if !["do", "when", "target"].contains(&key.last()) || schema::key_at(source, &key).is_none() {
            source.remove(&key)?;
        }
    }
    let keys = schema::table_at(source, action).into_iter().flat_map(|ty| &ty.keys);
    let needed = keys.filter(|key| key.fallback == Fallback::Required && key.name != "do" || key.name == "by");
    let first_value = |key_path: KeyPath| {
        let (examples, is_place) = (Examples::at(source, &key_path), key_path.last() == "to");
        let name = schema::names_for(source, &key_path).first().filter(|_| !is_place).map(|name| quote(name));
        Some((key_path, name.or_else(|| examples.all().first().map(|example| example.inline()))?))
    };
    let values: Vec<_> = needed.filter_map(|key| first_value(action.join(&key.name))).collect();
    values.iter().try_for_each(|(key_path, value)| source.set(key_path, value))
}

fn setter(key_path: &KeyPath, value: String) -> impl Fn(&mut Editor) -> Outcome + use<> {
    let key_path = key_path.clone();
    move |editor| {
        let before = editor.fault();
        editor.document.edit(&format!("setting {}", key_path.last()), |source| set(source, &key_path, &value))?;
        Ok(editor.fault().filter(|fault| before.as_ref() != Some(fault)).map_or(Next::Nothing, Next::Say))
    }
}

/// The question that a row of the panel leads to.
pub fn ask_for(source: &Source, line: &Line) -> Outcome {
    match line {
        Line::Value(key_path) => ask_for_value(source, key_path),
        Line::NewKey(table) => ask_for_key(table),
        Line::NewItem(list) => ask_for_item(source, list),
    }
}

pub(super) fn ask_for_value(source: &Source, key_path: &KeyPath) -> Outcome {
    let (old, parsed) = (source.get(key_path), Examples::at(source, key_path));
    let examples = parsed.all();
    let is_color = |node: &Node| node.as_text().and_then(swatch).is_some();
    let help = schema::help(source, key_path)
        .unwrap_or_else(|| "A number, numbers with spaces between, true, false, text, or any TOML value".to_owned());
    let start = old.or(examples.first()).map(plain).unwrap_or_default();
    let is_text =
        !examples.is_empty() && examples.iter().all(|example| example.as_text().is_some() && !is_color(example));
    let (field, hint) = (key_path.clone(), help.clone());
    let type_in = move || field_for(&field, &hint, &start, is_text);

    let mut choices: Vec<_> =
        schema::names_for(source, key_path).into_iter().map(|name| (Row::new(&name, ""), quote(&name))).collect();
    if examples.iter().chain(old).any(is_color) {
        choices.extend(COLORS.map(|(name, hex)| (Row { swatch: swatch(hex), ..Row::new(name, hex) }, quote(hex))));
    }
    let offered = examples.iter().filter(|example| examples.len() > 1 && !is_color(example));
    choices.extend(offered.map(|example| (Row::new(plain(example), ""), example.inline())));
    let is_material = key_path.last() == "material" && !examples.is_empty();
    if choices.is_empty() && !is_material {
        return type_in();
    }
    let mut prompt = Prompt::question(key_path.last(), help);
    if let Some(own) = old.filter(|old| choices.iter().all(|(_, value)| *value != old.inline())) {
        let (value, type_in) = (plain(own), type_in.clone());
        prompt.add(Row { swatch: swatch(&value), ..Row::new("change", value) }, move |_| type_in());
    }
    for (row, value) in choices {
        let is_current = old.is_some_and(|old| old.inline() == value);
        prompt.add(row, setter(key_path, value));
        if is_current {
            prompt.start_at_last();
        }
    }
    if is_material {
        add_new_materials(&mut prompt, source, key_path);
    }
    prompt.add(Row::new("type a value", ""), move |_| type_in());
    let key_path = key_path.clone();
    prompt.or_typed(move |editor, text| setter(&key_path, typed(text, is_text)?)(editor)).ask()
}

fn field_for(key_path: &KeyPath, help: &str, start: &str, is_text: bool) -> Outcome {
    let (title, key_path) = (key_path.last(), key_path.clone());
    Prompt::field(title, help, start, move |editor, text| setter(&key_path, typed(text, is_text)?)(editor)).ask()
}

/// Each starts as the object looks now.
fn add_new_materials(prompt: &mut Prompt, source: &Source, key_path: &KeyPath) {
    let old = source
        .get(key_path)
        .and_then(|old| old.as_text().map_or(Some(old), |name| source.get(&KeyPath::of(&["materials", name]))));
    let color = source.get(&key_path.parent().join("color")).map_or(quote("#c8c8c8"), |color| color.inline());
    let entries = old.map_or(vec![("color".to_owned(), color)], |old| old.entries());
    prompt
        .add(Row::new("its own", "to give it a texture, a glow or a shine"), setter(key_path, inline_table(&entries)));
    let key_path = key_path.clone();
    prompt.add(Row::new("a new one", "with a name, for other objects to share"), move |_| {
        let (key_path, entries) = (key_path.clone(), entries.clone());
        let define = move |editor: &mut Editor, name: &str| {
            editor.document.edit("a new material", |source| {
                source.define(&KeyPath::of(&["materials", name.trim()]), &entries)?;
                set(source, &key_path, &quote(name.trim()))
            })?;
            Ok(Next::Nothing)
        };
        Prompt::field("A new material", "Its name", "", define).ask()
    });
}

fn ask_for_key(table: &KeyPath) -> Outcome {
    let table = table.clone();
    let next = move |editor: &mut Editor, text: &str| {
        let keys = toml_edit::Key::parse(text.trim()).map(|keys| keys.iter().map(|key| key.get().to_owned()).collect());
        let keys = keys.unwrap_or_else(|_| vec![text.trim().to_owned()]);
        if text.trim().is_empty() {
            return Err("a key needs a name".to_owned());
        }
        ask_for_value(editor.document.source(), &keys.iter().fold(table.clone(), |key_path, key| key_path.join(key)))
    };
    Prompt::field("Another key", "Its name. An entity may have any; a dot leads into a table", "", next).ask()
}

fn ask_for_item(source: &Source, list: &KeyPath) -> Outcome {
    let parsed = Examples::at(source, list);
    let examples = parsed.all().iter().flat_map(|example| &example.children).map(|item| item.entries());
    let last = source.get(list).and_then(|list| list.children.last()).map(|last| last.entries());
    let help = match list.last() {
        "actions" => "To move, hide, shake or fade something, leave the panel and press t".to_owned(),
        _ => schema::help(source, list).unwrap_or_default(),
    };
    let mut prompt = Prompt::question(format!("Add to {}", list.last()), help);
    for entries in examples.filter(|entries| !entries.is_empty()).chain([last.unwrap_or_default()]) {
        let list = list.clone();
        prompt.add(Row::new(inline_table(&entries), ""), move |editor| {
            editor
                .document
                .edit(&format!("adding to {}", list.last()), |source| source.push(&list, &entries))
                .map(|_| Next::Nothing)
        });
    }
    prompt.ask()
}
