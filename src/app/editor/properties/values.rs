//! Asking for a value, and setting it along with whatever has to change with it.

use super::schema::{self, SCHEMA};
use crate::app::editor::level::{forget_name, rename};
use crate::app::editor::prompt::Prompt;
use crate::app::editor::source::{Address, Node, Source, inline_table, plain, quote, typed};
use crate::app::editor::{Editor, Next, Outcome};
use crate::app::widgets::Row;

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

/// The kinds of table in which keys exclude each other, and those keys.
const RIVALS: [(&str, &str); 6] = [
    ("box pyramid frustum dome sphere disc mesh model", "color material"),
    ("sphere disc", "size radius"),
    ("flame", "size strength"),
    ("sprite", "stencil figure text rectangle ellipse blur picture"),
    ("texture", "file rows"),
    ("shows", "portal camera"),
];

/// Keys whose value may be a name, and the tables that have those names.
const NAME_KEYS: [(&str, &str); 6] = [
    ("material", "materials"),
    ("palette", "palettes"),
    ("like", "palettes"),
    ("state", "states"),
    ("stencil", "stencils"),
    ("figure", "figures"),
];

pub fn swatch(text: &str) -> Option<[u8; 3]> {
    let digits: Vec<_> =
        text.strip_prefix('#')?.chars().map(|digit| Some(digit.to_digit(16)? as u8)).collect::<Option<_>>()?;
    match digits.len() {
        3 => Some([0, 1, 2].map(|channel| digits[channel] * 17)),
        6 | 8 => Some([0, 2, 4].map(|channel| digits[channel] << 4 | digits[channel + 1])),
        _ => None,
    }
}

fn set(source: &mut Source, address: &Address, value: &str) -> Result<(), String> {
    let (table, key) = (address.parent(), address.last());
    let old_name = source.get(address).and_then(Node::as_text).filter(|_| key == "name").map(str::to_owned);
    source.set(address, value)?;
    let kind = table.0.iter().rev().find(|key| key.parse::<usize>().is_err()).map_or("", String::as_str);
    let has = |words: &str, word: &str| words.split(' ').any(|own| own == word);
    for (_, keys) in RIVALS.iter().filter(|(kinds, keys)| has(kinds, kind) && has(keys, key)) {
        keys.split(' ').filter(|rival| *rival != key).try_for_each(|rival| source.remove(&table.join(rival)))?;
    }
    if (kind, key) == ("actions", "do") {
        suit_verb(source, &table)?;
    }
    old_name.map_or(Ok(()), |old| rename(source, &old, value))
}

/// Gives an action the keys of its new verb, in place of the old one's.
fn suit_verb(source: &mut Source, action: &Address) -> Result<(), String> {
    let example = |source: &Source, key: &str| schema::examples(source, &action.join(key)).first();
    for key in source.names(action) {
        let is_text = source.get(&action.join(&key)).and_then(Node::as_text).is_some();
        if example(source, &key).is_none_or(|example| example.as_text().is_some() != is_text) {
            source.remove(&action.join(key))?;
        }
    }
    for key in ["to", "text"] {
        if let Some(example) = example(source, key).filter(|_| source.get(&action.join(key)).is_none()) {
            source.set(&action.join(key), &SCHEMA.inline(example))?;
        }
    }
    Ok(())
}

pub(super) fn remove(source: &mut Source, address: &Address) -> Result<(), String> {
    let name = source.get(address).and_then(Node::as_text).filter(|_| address.last() == "name").map(str::to_owned);
    source.remove(address)?;
    name.map_or(Ok(()), |name| forget_name(source, &name))
}

fn setter(address: &Address, value: String) -> impl Fn(&mut Editor) -> Outcome + use<> {
    let address = address.clone();
    move |editor| {
        let before = editor.fault();
        editor.document.edit(&format!("setting {}", address.last()), |source| set(source, &address, &value))?;
        Ok(editor.fault().filter(|fault| before.as_ref() != Some(fault)).map_or(Next::Nothing, Next::Say))
    }
}

/// The names that the level has for a key's value.
fn names(source: &Source, address: &Address) -> Vec<String> {
    let figure = source.get(&address.parent()).and_then(|table| table.text("figure")).unwrap_or_default();
    match NAME_KEYS.iter().find(|(key, _)| *key == address.last()) {
        Some((_, table)) => source.names(&Address::of(&[table])),
        None if address.last() == "pose" => source.names(&Address::of(&["figures", figure, "poses"])),
        None if ["target", "watch", "portal"].contains(&address.last()) => crate::app::editor::level::all_names(source),
        None => Vec::new(),
    }
}

pub(in crate::app::editor) fn ask_for_value(source: &Source, address: &Address) -> Outcome {
    let (old, examples) = (source.get(address), schema::examples(source, address));
    let is_color = |node: &Node| node.as_text().and_then(swatch).is_some();
    let help = schema::help(source, address)
        .unwrap_or("A number, numbers with spaces between, true, false, text, or any TOML value");
    let start = old
        .map(|old| plain(old, source))
        .or(examples.first().map(|example| plain(example, &SCHEMA)))
        .unwrap_or_default();
    let is_text =
        !examples.is_empty() && examples.iter().all(|example| example.as_text().is_some() && !is_color(example));
    let field = address.clone();
    let type_in = move || field_for(&field, help, &start, is_text);

    let mut choices: Vec<_> =
        names(source, address).into_iter().map(|name| (Row::new(&name, ""), quote(&name))).collect();
    if examples.iter().chain(old).any(is_color) {
        choices.extend(COLORS.map(|(name, hex)| (Row { swatch: swatch(hex), ..Row::new(name, hex) }, quote(hex))));
    }
    let offered = examples.iter().filter(|example| examples.len() > 1 && !is_color(example));
    choices.extend(offered.map(|example| (Row::new(plain(example, &SCHEMA), ""), SCHEMA.inline(example))));
    let is_material = address.last() == "material" && !examples.is_empty();
    if choices.is_empty() && !is_material {
        return type_in();
    }
    let mut prompt = Prompt::question(address.last(), help);
    if let Some(own) = old.filter(|old| choices.iter().all(|(_, value)| *value != source.inline(old))) {
        let (value, type_in) = (plain(own, source), type_in.clone());
        prompt.add(Row { swatch: swatch(&value), ..Row::new("change", value) }, move |_| type_in());
    }
    for (row, value) in choices {
        let is_current = old.is_some_and(|old| source.inline(old) == value);
        prompt.add(row, setter(address, value));
        is_current.then(|| prompt.start_at_last());
    }
    if is_material {
        add_new_materials(&mut prompt, source, address);
    }
    prompt.add(Row::new("type a value", ""), move |_| type_in());
    let address = address.clone();
    prompt.or_typed(move |editor, text| setter(&address, typed(text, is_text)?)(editor)).ask()
}

fn field_for(address: &Address, help: &str, start: &str, is_text: bool) -> Outcome {
    let (title, address) = (address.last(), address.clone());
    Prompt::field(title, help, start, move |editor, text| setter(&address, typed(text, is_text)?)(editor)).ask()
}

/// Each starts as the object looks now.
fn add_new_materials(prompt: &mut Prompt, source: &Source, address: &Address) {
    let old = source
        .get(address)
        .and_then(|old| old.as_text().map_or(Some(old), |name| source.get(&Address::of(&["materials", name]))));
    let color = source.get(&address.parent().join("color")).map_or(quote("#c8c8c8"), |color| source.inline(color));
    let entries = old.map_or(vec![("color".to_owned(), color)], |old| source.entries(old));
    prompt.add(Row::new("its own", "to give it a texture, a glow or a shine"), setter(address, inline_table(&entries)));
    let address = address.clone();
    prompt.add(Row::new("a new one", "with a name, for other objects to share"), move |_| {
        let (address, entries) = (address.clone(), entries.clone());
        let define = move |editor: &mut Editor, name: &str| {
            editor.document.edit("a new material", |source| {
                source.define(&Address::of(&["materials", name.trim()]), &entries)?;
                set(source, &address, &quote(name.trim()))
            })?;
            Ok(Next::Nothing)
        };
        Prompt::field("A new material", "Its name", "", define).ask()
    });
}

pub(super) fn ask_for_key(table: &Address) -> Outcome {
    let table = table.clone();
    let next = move |editor: &mut Editor, text: &str| {
        let keys = toml_edit::Key::parse(text.trim()).map(|keys| keys.iter().map(|key| key.get().to_owned()).collect());
        let keys = keys.unwrap_or_else(|_| vec![text.trim().to_owned()]);
        if text.trim().is_empty() {
            return Err("a key needs a name".to_owned());
        }
        ask_for_value(editor.document.source(), &keys.iter().fold(table.clone(), |address, key| address.join(key)))
    };
    Prompt::field("Another key", "Its name. An entity may have any; a dot leads into a table", "", next).ask()
}

pub(super) fn ask_for_item(source: &Source, list: &Address) -> Outcome {
    let examples =
        schema::examples(source, list).iter().flat_map(|example| &example.children).map(|item| SCHEMA.entries(item));
    let last = source.get(list).and_then(|list| list.children.last()).map(|last| source.entries(last));
    let mut prompt =
        Prompt::question(format!("Add to {}", list.last()), schema::help(source, list).unwrap_or_default());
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
