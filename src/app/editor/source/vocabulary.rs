//! What a level's text can say, given its scripts and the files that it includes.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::level::rules::{SourceFile, level_keys};
use crate::level::schema::{LEVEL, Type};
use crate::level::{Level, Value};

#[derive(Debug, Default)]
pub struct Vocabulary {
    /// Only a level with rules has behaviours. With it, the scripts that it was made from.
    keys: Option<(Arc<Type>, Vec<Arc<SourceFile>>)>,
    /// The entries of each table of definitions, whichever file they are in.
    entries: BTreeMap<&'static str, Vec<String>>,
    /// Of things and of entities.
    pub names: Vec<String>,
    /// The names of each kind's behaviours.
    pub behaviours: BTreeMap<String, Vec<String>>,
}

impl Vocabulary {
    /// It shares what it can with that of an `earlier` version.
    pub fn of(level: &Level, earlier: &Self) -> Self {
        fn names<T>(table: &BTreeMap<String, T>) -> Vec<String> {
            table.keys().cloned().collect()
        }
        let sheet = &level.sheet;
        let art = [
            ("stencils", names(&sheet.stencils)),
            ("figures", names(&sheet.figures)),
            ("palettes", names(&sheet.palettes)),
            ("states", names(&sheet.states)),
        ];
        let mut vocabulary = Self { entries: art.into(), ..Self::default() };
        let Some(rules) = &level.rules else { return vocabulary };

        let scripts: Vec<_> = rules.behaviours.values().map(|behaviour| behaviour.source.clone()).collect();
        let fresh = || Arc::new(level_keys(rules.behaviours.values().map(|behaviour| &**behaviour)).into());
        let kept = earlier.keys.as_ref().filter(|(_, known)| *known == scripts).map(|(keys, _)| keys.clone());
        vocabulary.keys = Some((kept.unwrap_or_else(fresh), scripts));
        vocabulary.entries.extend([
            ("kinds", names(&rules.kinds)),
            ("vars", names(&rules.variables)),
            ("sounds", names(&rules.sounds)),
            ("screens", names(&rules.interface.screens)),
        ]);
        let of_entities = level.entities.iter().filter_map(|it| it.properties.get("name").and_then(Value::as_text));
        vocabulary.names = of_entities.map(str::to_owned).chain(names(&level.names)).collect();
        for (name, kind) in &rules.kinds {
            vocabulary.behaviours.insert(name.clone(), kind.behaviours.iter().map(|it| it.behaviour.clone()).collect());
        }
        vocabulary
    }

    /// The type of the top of the file.
    pub fn keys(&self) -> &Type {
        self.keys.as_ref().map_or(&LEVEL, |(keys, _)| keys)
    }

    pub fn entries(&self, table: &str) -> &[String] {
        self.entries.get(table).map_or(&[], Vec::as_slice)
    }
}
