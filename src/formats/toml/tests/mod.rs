//! The loader and the trigger reader, against the schema.

mod cloth;
mod game;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use toml::Value;

use crate::formats::toml_writer as writer;
use crate::formats::{load_embedded, parse_level};
use crate::level::Level;
use crate::level::schema::{Fallback, Key, LARGEST, LEVEL, TableType, Type};
use crate::level::triggers::TriggerSet;
use crate::scene::Picture;

fn parse(toml: &str) -> Value {
    toml::from_str::<Value>(&format!("value = {toml}")).unwrap()["value"].clone()
}

fn load(level: &Value) -> Option<(Level, TriggerSet)> {
    static PNG: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let mut bytes = Vec::new();
        crate::output::write_png(&mut bytes, &Picture::new(1, 1, vec![[255; 4]])).unwrap();
        bytes
    });
    let text = toml::to_string(level).unwrap();
    let wav = b"RIFF&\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0@\x1f\0\0\x80>\0\0\x02\0\x10\0data\x02\0\0\0\0\0";
    let files = [
        ("a.toml", text.as_bytes()),
        ("0.wav", wav),
        ("0.png", &PNG),
        ("sky.hdr", b"#?RADIANCE\n\n-Y 1 +X 1\n\x80\x80\x80\x81"),
        ("font.bdf", b"STARTFONT\nFONTBOUNDINGBOX 1 1 0 0\nSTARTCHAR\nENCODING 65\nBITMAP\n80\nENDCHAR\nENDFONT"),
        ("font.ttf", dejavu::sans_mono::regular()),
        ("art.toml", b"\n"),
        ("ghost.luau", b"return {}"),
        ("0.obj", b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3"),
    ];
    let level = load_embedded("a.toml", &files).ok()?.level;
    let triggers = TriggerSet::read(&level, Path::new("a.toml")).ok()?;
    Some((level, triggers))
}

/// All that a level loads as, but for the entities as they are written, and for ids, which are places in the text.
fn fingerprint(level: &Value) -> Option<String> {
    let (mut level, triggers) = load(level)?;
    level.entities.clear();
    if let Some(rules) = &mut level.rules {
        Arc::make_mut(rules).snippets.clear();
    }
    let text = format!("{level:?}{triggers:?}");
    Some(text.split(" id: ").map(|part| part.trim_start_matches(char::is_numeric)).collect())
}

/// One table of a sample level.
struct Sample {
    level: &'static Value,
    /// The keys and the indices that lead to it.
    path: Vec<String>,
    table: &'static toml::Table,
    ty: &'static TableType,
}

impl Sample {
    fn all() -> Vec<Self> {
        // A sky is a gradient, has faces or is a file, but only one of those.
        static LEVELS: LazyLock<[Value; 4]> = LazyLock::new(|| {
            let player = "[[entity]]\nclass = 'player'\nat = [0, 0, 0]";
            let faces = format!("format = 1\nsky = {{ back = {{ color = '#000' }} }}\n[missing]\n{player}\n[canvas]");
            let flight =
                "camera.path = 'path'\ncurve = { name = 'path', type = 'smooth', points = [[0, 0, 0], [1, 0, 0]] }";
            let file = format!("format = 1\nsky.file = 'sky.hdr'\n{flight}\n{player}");
            [concat!(include_str!("every_table.toml"), "[sky]"), &faces, &file, include_str!("every_game_table.toml")]
                .map(|text| toml::from_str(text).unwrap())
        });
        let mut samples = Vec::new();
        for level in &*LEVELS {
            assert!(load(level).is_some(), "{:?}", parse_level(&toml::to_string(level).unwrap(), "a.toml").err());
            Self::collect(level, level, Vec::new(), &LEVEL, &mut samples);
        }
        samples
    }

    fn collect(
        level: &'static Value,
        value: &'static Value,
        path: Vec<String>,
        ty: &'static Type,
        all: &mut Vec<Self>,
    ) {
        let then = |step: String| [&path[..], &[step]].concat();
        if let (Value::Array(items), Some(item)) = (value, ty.item(true)) {
            for (index, value) in items.iter().enumerate() {
                Self::collect(level, value, then(index.to_string()), item, all);
            }
        }
        if let (Value::Table(table), Some(ty)) = (value, ty.table()) {
            let ty = ty.tag.as_ref().and_then(|tag| ty.variant(table[tag].as_str()?)).unwrap_or(ty);
            for (name, value) in table {
                Self::collect(level, value, then(name.clone()), &ty.key(name).unwrap().ty, all);
            }
            all.push(Self { level, path, table, ty });
        }
    }

    /// The level, with keys of this table set or removed.
    fn with(&self, changes: &[(&Key, Option<Value>)]) -> Value {
        let mut level = self.level.clone();
        let mut value = &mut level;
        for step in &self.path {
            value =
                if value.is_array() { &mut value[step.parse::<usize>().unwrap()] } else { &mut value[step.as_str()] };
        }
        let table = value.as_table_mut().unwrap();
        for (key, new) in changes {
            match new {
                Some(new) => table.insert(key.name.clone(), new.clone()),
                None => table.remove(&key.name),
            };
        }
        level
    }

    fn loads_with(&self, key: &Key, value: Value) -> bool {
        load(&self.with(&[(key, Some(value))])).is_some()
    }

    /// The key's value here, or else those that the schema gives for it.
    fn values_for(&self, key: &Key) -> Vec<Value> {
        let given = key.default_value().map(writer::value).into_iter().chain(key.suggestions());
        self.table.get(&key.name).map_or_else(|| given.map(|toml| parse(&toml)).collect(), |own| vec![own.clone()])
    }
}

/// Asserts that `holds` for each key that is `wanted`, of each kind of table, in at least one sample.
#[track_caller]
fn assert_somewhere(wanted: impl Fn(&TableType, &Key) -> bool, holds: impl Fn(&Sample, &Key) -> bool) {
    // Only the converter reads `console`, and every action is of one of the variants.
    let tables = LEVEL.table().unwrap().with_descendants().into_iter().filter(|table| !table.name.ends_with("action"));
    let keys = tables.flat_map(|table| table.keys.iter().map(move |key| (table, key)));
    let keys = keys.filter(|(table, key)| !key.declared_in.starts_with("console") && wanted(table, key));
    let mut left: BTreeSet<_> = keys.map(|(table, key)| (&table.name, &key.name)).collect();
    for sample in Sample::all() {
        for key in &sample.ty.keys {
            if left.contains(&(&sample.ty.name, &key.name)) && holds(&sample, key) {
                left.remove(&(&sample.ty.name, &key.name));
            }
        }
    }
    assert!(left.is_empty(), "it does not hold for {left:?}");
}

/// The loader can read no key that the schema lacks, since it refuses those first. This is the reverse.
#[test]
fn every_key_takes_a_value_of_its_type_and_refuses_one_of_another() {
    // A trigger's name is only a label.
    let is_read = |table: &TableType, key: &Key| {
        !key.ty.alternatives().iter().any(|ty| matches!(ty, Type::Any))
            && (table.name != "trigger" || key.name != "name")
    };
    assert_somewhere(is_read, |sample, key| {
        let takes_flags = key.ty.alternatives().iter().any(|ty| matches!(ty, Type::Flag | Type::Expression));
        let wrong = if takes_flags { Value::Array(vec![1.5.into()]) } else { Value::Boolean(true) };
        sample.values_for(key).into_iter().any(|value| sample.loads_with(key, value)) && !sample.loads_with(key, wrong)
    });
}

#[test]
fn every_word_of_a_choice_loads() {
    let words = |key: &Key| match key.ty.alternatives() {
        // No level suits every view: some are for flat ones. No wall is across the axis that points up.
        [Type::Choice(words), ..] if !["do", "view", "wall"].contains(&key.name.as_str()) => words.clone(),
        _ => Vec::new(),
    };
    assert_somewhere(
        |_, key| !words(key).is_empty(),
        |sample, key| words(key).into_iter().all(|word| sample.loads_with(key, word.into())),
    );
}

#[test]
fn giving_a_key_its_default_changes_nothing() {
    assert_somewhere(
        |_, key| key.default_value().is_some(),
        |sample, key| {
            let default = key.default_value().map(|default| parse(&writer::value(default)));
            let Some(with_default) = fingerprint(&sample.with(&[(key, default)])) else { return false };
            let is_same = Some(with_default) == fingerprint(&sample.with(&[(key, None)]));
            assert!(is_same, "the `{}` of {:?}", key.name, sample.path);
            true
        },
    );
}

#[test]
fn a_required_key_cannot_be_left_out() {
    assert_somewhere(
        |_, key| key.fallback == Fallback::Required,
        |sample, key| load(&sample.with(&[(key, None)])).is_none(),
    );
}

#[test]
fn a_number_outside_its_range_is_refused() {
    let outside = |key: &Key| match key.ty.alternatives() {
        [Type::Number(range), ..] if range.max <= LARGEST => {
            vec![Value::Float(range.min - range.min.abs() - 1.0), Value::Float(2.0 * range.max)]
        }
        [Type::Integer { min, max }] => {
            [min.checked_sub(1), max.checked_add(1)].into_iter().flatten().map(Value::Integer).collect()
        }
        _ => Vec::new(),
    };
    assert_somewhere(
        |_, key| !outside(key).is_empty(),
        |sample, key| {
            sample.values_for(key).into_iter().any(|value| sample.loads_with(key, value))
                && !outside(key).into_iter().any(|value| sample.loads_with(key, value))
        },
    );
}

#[test]
fn keys_that_exclude_each_other_are_refused_together() {
    // A flame that has pictures reads neither its `size` nor its `strength`.
    for sample in Sample::all().into_iter().filter(|it| it.ty.name != "flame" || !it.table.contains_key("picture")) {
        for pair in sample.ty.exclusive.iter().flat_map(|set| set.windows(2)) {
            let keys = pair.iter().map(|name| sample.ty.declared(name).unwrap());
            let changes: Vec<_> = keys.map(|key| (key, sample.values_for(key).pop())).collect();
            assert!(load(&sample.with(&changes)).is_none(), "{pair:?} in {:?}", sample.path);
        }
    }
}

#[test]
fn a_name_has_every_copy_of_its_lights_and_art() {
    let text = "format = 1
        box = [{ name = 'lamp' }]
        light = [{ at = [0, 0, 0] }, { name = 'lamp', at = [0, 0, 0], bulb = 1, halo = 1, repeat.count = 2 }]
        sun = [{ name = 'lamp', toward = [0, 1, 0] }]
        sprite = [{ at = [0, 0], blur = 1 }, { name = 'lamp', at = [0, 0], blur = 1 }]
        storm = [{ name = 'lamp', at = [0, 0] }]
        smoke = [{ name = 'lamp', at = [0, 0, 0], repeat.count = 2 }]";
    let mut level = parse_level(text, "a.toml").unwrap().level;
    let lamp = level.names["lamp"].clone();
    assert_eq!((lamp.objects, lamp.bulbs), (0..1, vec![1, 2]));
    assert_eq!((lamp.lights, lamp.artworks), (vec![1, 2, 3], vec![0, 1, 3, 4, 5, 6]));
    level.clear_lights();
    assert!(level.names["lamp"].lights.is_empty());
}
