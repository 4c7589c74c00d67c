//! The manual's reference tables are written from the schema. `GLYPHRAY_UPDATE_DOCS=1` rewrites them.

use std::collections::BTreeSet;
use std::fs;

use super::types::{Fallback, Interval, Key, TableType, Type};
use super::{ENTITY, LEVEL};
use crate::formats::toml_writer;
use crate::level::rules::STOCK_BEHAVIOURS;

const PAGES: &[&str] = &[
    "docs/physics.md",
    "docs/liquids.md",
    "docs/shaders.md",
    "docs/levels.md",
    "docs/materials.md",
    "docs/kinds.md",
    "docs/pixel-art.md",
    "docs/console-maps.md",
    "docs/sound.md",
    "docs/interface.md",
    "docs/fluid.md",
    "docs/players.md",
    "docs/building.md",
    "docs/cloth.md",
];
/// A line such as `<!-- keys: swing; orbit -->` comes before the table of the keys that these declare.
const MARKER: [&str; 2] = ["<!-- keys: ", " -->"];
/// The help of the key that leads to each of these says all there is to say.
const SELF_EVIDENT: [&str; 6] = ["box faces", "turn", "screen camera", "kinds", "look", "part of a look"];

impl TableType {
    /// This table and all that it leads to, some of them more than once.
    pub fn with_descendants(&self) -> Vec<&Self> {
        fn tables_in(ty: &Type) -> Vec<&TableType> {
            match ty {
                Type::Table(table) => table.with_descendants(),
                Type::List { item, .. } => tables_in(item),
                Type::Either(alternatives) => alternatives.iter().flat_map(tables_in).collect(),
                _ => Vec::new(),
            }
        }
        let nested = self.keys.iter().chain(&self.other_keys).flat_map(|key| tables_in(&key.ty));
        [self].into_iter().chain(nested).chain(self.variants.iter().flat_map(Self::with_descendants)).collect()
    }
}

fn all_tables() -> Vec<&'static TableType> {
    LEVEL.table().unwrap().with_descendants()
}

fn describe(ty: &Type) -> String {
    const LARGE: i64 = i32::MAX as i64;
    match ty {
        Type::Any => "anything".to_owned(),
        Type::Flag => "boolean".to_owned(),
        Type::Number(Interval::ANY) => "number".to_owned(),
        Type::Number(interval) => interval.to_string(),
        Type::Integer { min, max } if min == max => min.to_string(),
        Type::Integer { min: ..0, max: LARGE.. } => "integer".to_owned(),
        Type::Integer { min, max: LARGE.. } => format!("integer from {min}"),
        Type::Integer { min, max } => format!("integer from {min} to {max}"),
        Type::Text => "text".to_owned(),
        Type::Name("sounds") => "sound".to_owned(),
        Type::Name("vars") => "variable".to_owned(),
        Type::Name("curve") => "curve".to_owned(),
        Type::Name("kinds") => "kind".to_owned(),
        Type::Name(_) | Type::Target => "name".to_owned(),
        Type::Expression => "expression".to_owned(),
        Type::Template => "template".to_owned(),
        Type::Point => "point".to_owned(),
        Type::Exit => "file".to_owned(),
        Type::Choice(words) => Vec::from_iter(words.iter().map(|word| format!("`\"{word}\"`"))).join(", "),
        Type::Color | Type::HexColor => "colour".to_owned(),
        Type::Direction => "direction".to_owned(),
        Type::List { item, min, max } => match (&**item, min == max) {
            (Type::Number(_), true) => format!("{min} numbers"),
            (Type::Number(_), false) => format!("{min} or {max} numbers"),
            (Type::Integer { .. }, true) => describe(item).replace("integer", &format!("{min} integers")),
            (Type::Point | Type::Template, _) => format!("list of {}s", describe(item)),
            _ => "list".to_owned(),
        },
        Type::Table(_) => "table".to_owned(),
        Type::Either(_) if ty.table().is_some_and(|table| table.name == "any action") => "actions".to_owned(),
        Type::Either(alternatives) => Vec::from_iter(alternatives.iter().map(describe)).join("; or "),
    }
}

fn default_of(key: &Key) -> String {
    match &key.fallback {
        Fallback::Required => "required".to_owned(),
        Fallback::Absent => String::new(),
        Fallback::Default(value) => format!("`{}`", toml_writer::value(value)),
        Fallback::Computed(how) => how.clone(),
    }
}

/// Each key that a section declares, with its default. Where a table that includes the key has another, that is added.
fn keys_of(section: &str) -> Vec<(&'static Key, String)> {
    let mut found: Vec<(&Key, String)> = Vec::new();
    for table in all_tables() {
        for key in table.keys.iter().chain(&table.other_keys).filter(|key| key.declared_in == section) {
            match found.iter_mut().find(|(known, _)| known.name == key.name) {
                Some((known, default)) if known.fallback != key.fallback => {
                    let exception = format!("; for a {} {}", table.name, default_of(key));
                    if !default.contains(&exception) {
                        *default += &exception;
                    }
                }
                Some(_) => {}
                None => found.push((key, default_of(key))),
            }
        }
    }
    assert!(!found.is_empty(), "no key is declared in `{section}`");
    found
}

fn reference_table(sections: &[&str]) -> String {
    let (heading, rule) = if sections.len() > 1 { ("| In ", "|---") } else { ("", "") };
    let mut text = format!("{heading}| Key | Value | Default | Meaning |\n{rule}|---|---|---|---|\n");
    for section in sections {
        for (index, (key, default)) in keys_of(section).into_iter().enumerate() {
            if sections.len() > 1 {
                text += &if index == 0 { format!("| {section} ") } else { "| ".to_owned() };
            }
            text += &row(&key.name, key, &default);
        }
    }
    text
}

fn row(name: &str, key: &Key, default: &str) -> String {
    format!("| `{name}` | {} | {default} | {} |\n", describe(&key.ty), key.help).replace("|  |", "| |")
}

fn sections_of(line: &str) -> Option<Vec<&str>> {
    Some(line.strip_prefix(MARKER[0])?.strip_suffix(MARKER[1])?.split("; ").collect())
}

#[test]
fn the_manuals_tables_are_those_of_the_schema() {
    for &path in PAGES {
        let (page, mut written) = (fs::read_to_string(path).unwrap().replace("\r\n", "\n"), String::new());
        let mut lines = page.lines().peekable();
        while let Some(line) = lines.next() {
            written += &format!("{line}\n");
            if let Some(sections) = sections_of(line) {
                while lines.next_if(|line| line.starts_with('|')).is_some() {}
                written += &reference_table(&sections);
            }
        }
        check_or_update(path, &page, &written);
    }
}

fn check_or_update(path: &str, page: &str, written: &str) {
    if std::env::var_os("GLYPHRAY_UPDATE_DOCS").is_some() {
        fs::write(path, written).unwrap();
    } else {
        assert!(page == written, "{path} is out of date: run this test with GLYPHRAY_UPDATE_DOCS=1");
    }
}

/// The keys of a table that a key leads to come after it, with its name and a dot before them.
fn rows_of(table: &TableType, prefix: &str) -> String {
    let of_key = |key: &Key| {
        let (name, inner) = (format!("{prefix}{}", key.name), key.ty.table().filter(|inner| inner.tag.is_none()));
        row(&name, key, &default_of(key)) + &inner.map(|inner| rows_of(inner, &format!("{name}."))).unwrap_or_default()
    };
    table.keys.iter().map(of_key).collect()
}

#[test]
fn the_manuals_behaviours_are_those_of_the_stock_scripts() {
    const START: &str = "<!-- The rest is written from the scripts' declarations. -->\n";
    let page = fs::read_to_string("docs/behaviours.md").unwrap().replace("\r\n", "\n");
    let mut written = page.split_once(START).unwrap().0.to_owned() + START;
    for behaviour in STOCK_BEHAVIOURS.iter() {
        let solid = if behaviour.is_solid { " It is solid, unless its kind says not." } else { "" };
        written += &format!("\n## `{}`\n\n{}{solid}\n\n", behaviour.name, behaviour.help);
        written += &format!("| Key | Value | Default | Meaning |\n|---|---|---|---|\n{}", rows_of(&behaviour.keys, ""));
    }
    check_or_update("docs/behaviours.md", &page, &written);
}

/// The classes and the actions that `docs/walker.md` describes.
fn variants() -> Vec<&'static TableType> {
    ENTITY.with_descendants().into_iter().flat_map(|table| &table.variants).collect()
}

#[test]
fn every_key_is_in_the_manual() {
    let pages = PAGES.iter().map(|path| fs::read_to_string(path).unwrap()).collect::<String>();
    let mut covered: BTreeSet<_> = pages.lines().filter_map(sections_of).flatten().chain(SELF_EVIDENT).collect();
    covered.extend(variants().into_iter().map(|variant| variant.name.as_str()).chain(["action"]));
    for key in all_tables().into_iter().flat_map(|table| &table.keys) {
        assert!(covered.contains(key.declared_in.as_str()), "no page has a table for `{}`", key.declared_in);
    }
}

/// A row there is a class or a verb, and then its keys, each with any default in brackets after it.
#[test]
fn the_walkers_page_has_the_keys_and_defaults_of_each_class_and_action() {
    let page = fs::read_to_string("docs/walker.md").unwrap();
    let rows: Vec<Vec<_>> =
        page.lines().filter(|line| line.starts_with("| `")).map(|row| row.split('|').collect()).collect();
    let every_key: BTreeSet<_> = variants().into_iter().flat_map(TableType::key_names).collect();
    for variant in variants() {
        let row = rows.iter().find(|row| row[1].contains(&format!("`{}`", variant.name)));
        let cell = row.unwrap_or_else(|| panic!("docs/walker.md has no row for `{}`", variant.name))[2];
        for name in cell.split('`').skip(1).step_by(2).filter(|name| every_key.contains(name)) {
            assert!(variant.declared(name).is_some(), "docs/walker.md gives `{}` a `{name}`", variant.name);
        }
        // Nothing can refer to a trigger, so its name is only a label.
        let is_label = |key: &Key| variant.name == "trigger" && key.name == "name";
        for key in variant.keys.iter().filter(|key| key.declared_in == variant.name && !is_label(key)) {
            let (_, rest) = cell
                .split_once(&format!("`{}`", key.name))
                .unwrap_or_else(|| panic!("docs/walker.md lacks the `{}` of `{}`", key.name, variant.name));
            if let Some(default) = key.default_value().map(toml_writer::value).filter(|default| default != "false") {
                let given = rest.split(['(', ')']).nth(1);
                assert_eq!(given, Some(default.as_str()), "the default `{}` of `{}`", key.name, variant.name);
            }
        }
    }
}
