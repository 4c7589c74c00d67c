//! `glyphray check`: the faults of a level and of all that it leads to.

use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

use crate::app::lighting::{Bake, lights_left_out, takes_lightmap};
use crate::app::messages::report;
use crate::app::options::Options;
use crate::app::simulation::{Simulation, steps_to};
use crate::app::viewed_level::ViewedLevel;
use crate::app::{Result, games, loading, walker};
use crate::formats::{self, Loaded, simplified};
use crate::level::keys::printable;
use crate::level::schema::to_json_schema;
use crate::level::triggers::{exits, has_start, idle_actions};
use crate::level::{Entity, Level};
use crate::script::{self, Scripts};
use crate::world::World;

const MOST_LEVELS: usize = 1000;

#[derive(Debug, Default)]
pub struct Findings {
    /// Each once, though several levels may include the file that has it.
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
    pub levels: Vec<PathBuf>,
    /// The lightmaps that no longer serve their levels.
    pub stale_lightmaps: Vec<PathBuf>,
    /// The levels that take a lightmap, and have none.
    pub unbaked: Vec<PathBuf>,
    /// Every file that was read or looked for.
    pub files: BTreeSet<PathBuf>,
    known: BTreeSet<String>,
}

/// Checks a level, its includes, scripts and sounds, and then each level that an exit leads to.
/// Loading stops at a level's first error, so its exits are then not followed.
pub fn check(first: &Path) -> Findings {
    let mut findings = Findings::default();
    let (mut waiting, mut seen) = (VecDeque::from([first.to_owned()]), BTreeSet::from([simplified(first)]));
    while let Some(path) = waiting.pop_front() {
        if findings.levels.len() == MOST_LEVELS {
            findings.add_error(format!("{}: the game is over the limit of {MOST_LEVELS} levels", path.display()));
            break;
        }
        let is_first = findings.levels.is_empty();
        findings.levels.push(path.clone());
        match if is_first { loading::read(Some(&path)) } else { formats::load(&path).map_err(Into::into) } {
            Ok(loaded) => {
                let next = findings.add_level(loaded, &path, is_first).into_iter();
                waiting.extend(next.filter(|next| formats::check_file(next).is_ok() && seen.insert(simplified(next))));
            }
            Err(error) => findings.add_error(error.to_string()),
        }
    }
    findings
}

/// The levels of a game that has no errors, from the first.
pub fn levels_from(first: &Path) -> Result<Vec<PathBuf>> {
    let Findings { errors, levels, .. } = check(first);
    errors.into_iter().next().map_or(Ok(levels), |error| Err(error.into()))
}

impl Findings {
    /// Returns where its exits lead.
    fn add_level(&mut self, loaded: Loaded, path: &Path, is_first: bool) -> Vec<PathBuf> {
        let Loaded { level, all_warnings, files, .. } = loaded;
        self.files.extend(files);
        for warning in all_warnings.into_iter().chain(walker::misspelt_classes(&level, path)).chain(lints(&level, path))
        {
            self.add_warning(warning);
        }
        if let Err(error) = walker::check(&level, path) {
            self.add_error(error);
        }
        self.check_lightmap(&level, path);
        let is_played = !is_first || level.rules.as_ref().is_some_and(|rules| rules.title.is_some());
        if is_played && !has_start(&level) {
            self.add_error(format!("{}: the level has no player to start from", path.display()));
        }
        let mut next: Vec<_> = exits(&level, path).into_iter().map(|(_, next)| next).collect();
        if let Some(rules) = &level.rules {
            next.extend(rules.exits.iter().map(|name| path.with_file_name(name)));
            let errors = script::check(rules);
            errors.iter().for_each(|error| self.add_error(error.to_string()));
            if errors.is_empty() {
                self.run_scripts(level, path);
            }
        }
        next
    }

    fn check_lightmap(&mut self, level: &Level, path: &Path) {
        let file = Bake::file_beside(path);
        let bake = || Bake::of(&ViewedLevel::new(level.clone(), &Options::default(), 1.0).level, Some(path));
        if !formats::has_file(&file) {
            self.unbaked.extend(takes_lightmap(level.environment.lighting).then(|| path.to_owned()));
        } else if let Some(fault) = bake().fault() {
            self.add_warning(format!("{fault}; `glyphray bake` makes a fresh one"));
            self.stale_lightmaps.push(file);
        }
        if let Some(warning) = lights_left_out(level) {
            self.add_warning(format!("{}: {warning}", path.display()));
        }
    }

    /// A fault in play is only a warning, since a script may count on an earlier level, or on a program's functions.
    fn run_scripts(&mut self, level: Level, path: &Path) {
        let errors = Scripts::try_loading(&mut World::new(level.clone()), path);
        let faults = match errors.is_empty() {
            true if has_start(&level) => walker::faults_in_first_second(level, path),
            true if level.is_simulated() => {
                let mut simulation = Simulation::new(level.into(), path, Options::default().seed);
                (0..steps_to(1.0)).for_each(|_| simulation.step());
                simulation.take_errors()
            }
            _ => Vec::new(),
        };
        faults.into_iter().for_each(|fault| self.add_warning(fault));
        errors.into_iter().for_each(|error| self.add_error(error));
    }

    fn add_warning(&mut self, warning: String) {
        if self.known.insert(warning.clone()) {
            self.warnings.push(warning);
        }
    }

    fn add_error(&mut self, error: String) {
        if self.known.insert(error.clone()) {
            self.errors.push(error);
        }
    }

    /// Prints each on standard error.
    pub fn report(&self) {
        self.warnings.iter().for_each(|warning| report("warning", warning));
        self.errors.iter().for_each(|error| report("error", error));
    }

    pub fn summary(&self) -> String {
        let count = |count, noun| match count {
            0 => format!("no {noun}s"),
            1 => format!("1 {noun}"),
            _ => format!("{count} {noun}s"),
        };
        let counts = [count(self.levels.len(), "level"), count(self.errors.len(), "error")];
        format!("checked {}: {}, {}", counts[0], counts[1], count(self.warnings.len(), "warning"))
    }
}

/// Warnings about the walker's triggers. The loader gives those about a game's.
pub fn lints(level: &Level, path: &Path) -> Vec<String> {
    let missing = exits(level, path).into_iter().filter_map(|(entity, next)| {
        Some((entity, format!("this exit leads nowhere: {}", formats::check_file(&next).err()?)))
    });
    let placed = |(entity, cause): (&Entity, String)| {
        let line = entity.line.map(|line| format!(":{line}")).unwrap_or_default();
        printable(format_args!("{}{line}: {cause}", path.display()))
    };
    missing.chain(idle_actions(level)).map(placed).collect()
}

/// The JSON Schema of levels, with the keys of this one's own scripts and shaders.
pub fn schema_of(input: &Path) -> Result<String> {
    Ok(schema_for(&if games::is_named_by(input) { Level::new() } else { loading::read(Some(input))?.level }))
}

pub fn schema_for(level: &Level) -> String {
    to_json_schema(&level.keys())
}
