//! What a level's text can say, given its scripts, its shaders and the files that it includes.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::level::rules::SourceFile;
use crate::level::schema::{LEVEL, Type};
use crate::level::{Level, Up, Value};

#[derive(Debug, Default)]
pub struct Vocabulary {
    /// Only for a level with rules or shaders. With it, the scripts and the shaders that it was made from.
    keys: Option<(Arc<Type>, Vec<Arc<SourceFile>>)>,
    /// The entries of each table of definitions, whichever file they are in.
    entries: BTreeMap<&'static str, Vec<String>>,
    pub up: Up,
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
        let definitions = [
            ("stencils", names(&sheet.stencils)),
            ("figures", names(&sheet.figures)),
            ("palettes", names(&sheet.palettes)),
            ("states", names(&sheet.states)),
            ("shaders", names(&level.shaders)),
            ("materials", names(&level.materials)),
            ("curve", names(&level.curves)),
        ];
        let mut vocabulary = Self { entries: definitions.into(), up: level.up(), ..Self::default() };
        if level.rules.is_some() || !level.shaders.is_empty() {
            let scripts = level.rules.iter().flat_map(|rules| rules.behaviours.values()).map(|it| it.source.clone());
            let sources: Vec<_> = scripts.chain(level.shaders.values().map(|it| it.source.clone())).collect();
            let kept = earlier.keys.as_ref().filter(|(_, known)| *known == sources).map(|(keys, _)| keys.clone());
            vocabulary.keys = Some((kept.unwrap_or_else(|| Arc::new(level.keys().into())), sources));
        }
        let Some(rules) = &level.rules else { return vocabulary };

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
