//! Snapshots, and their file: one line of JSON.

mod format1;
mod json;
mod rigid;
mod state;

use std::borrow::Cow;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

#[cfg(feature = "cli")]
pub(super) use self::{json::VisibilityName, rigid::JointState};

use self::state::{Fit, State};
use super::World;
use super::entity::EntityId;
use super::error::WorldError;
use crate::level::triggers::TriggerSet;

const FORMAT: u64 = 2;
const LARGEST: u64 = 256 << 20;

/// All that has changed in a [`World`] since its level began: a saved game, what goes on to the next level, or the
/// result of a test.
///
/// It holds the time, the properties, the entities under their ids, the players, the events and the state of the stock
/// rules. It holds no assets: the level and the prefabs are the world's.
#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {
    /// The level that it is of, so that a game knows which to load. It is empty until the game sets it.
    pub level: PathBuf,
    contents: Contents,
    #[cfg(feature = "collision")]
    warm_start: super::physics_state::dynamics::WarmStart,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
enum Contents {
    Current(Box<State>),
    Format1(Box<format1::Save>),
}

/// What every format has. The rest of the file's keys are its contents.
#[derive(Deserialize)]
struct Heading {
    glyphray_save: Option<u64>,
    #[serde(default)]
    level: PathBuf,
}

impl Snapshot {
    /// Writes the file. Give it an [`AtomicFile`](crate::AtomicFile), so that a failure costs no earlier save.
    pub fn write(&self, mut writer: impl Write) -> io::Result<()> {
        #[derive(Serialize)]
        struct Whole<'a> {
            glyphray_save: u64,
            level: &'a Path,
            #[serde(flatten)]
            contents: &'a Contents,
        }
        let glyphray_save = if matches!(self.contents, Contents::Current(_)) { FORMAT } else { 1 };
        let text = serde_json::to_string(&Whole { glyphray_save, level: &self.level, contents: &self.contents })?;
        // A save that could not be loaded must not replace one that can.
        Self::parse(text.as_bytes())
            .map_err(|cause| io::Error::other(format!("it could not be read back: {cause}")))?;
        writeln!(writer, "{text}")
    }

    /// Reads a file of at most 256 MiB, which this or any earlier release wrote.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, WorldError> {
        let path = path.as_ref();
        let fault = |cause: &dyn Display| WorldError::new(format!("{}: {cause}", path.display()));
        if !path.metadata().map_err(|error| fault(&error))?.is_file() {
            return Err(fault(&"this is not an ordinary file"));
        }
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(LARGEST + 1).read_to_end(&mut bytes))
            .map_err(|error| fault(&error))?;
        Self::parse(&bytes).map_err(|cause| fault(&cause))
    }

    pub(crate) fn parse(bytes: &[u8]) -> Result<Self, Box<dyn std::error::Error>> {
        if bytes.len() as u64 > LARGEST {
            return Err("the save is over the limit of 256 MiB".into());
        }
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let Heading { glyphray_save, level } = serde_json::from_str(&text)?;
        let contents = match glyphray_save {
            Some(FORMAT) => Contents::Current(serde_json::from_str(&text)?),
            Some(1) => Contents::Format1(serde_json::from_str(&text)?),
            Some(other) => {
                return Err(format!("this glyphray reads saves of formats 1 and {FORMAT}, not {other}").into());
            }
            None => return Err("this is not a saved game".into()),
        };
        Ok(Self {
            level,
            contents,
            #[cfg(feature = "collision")]
            warm_start: Default::default(),
        })
    }

    fn state_for(&self, world: &World, fit: Fit) -> Result<Cow<'_, State>, WorldError> {
        match &self.contents {
            Contents::Current(state) => Ok(Cow::Borrowed(state)),
            Contents::Format1(save) => save.migrate(World::new(world.level().clone()), fit).map(Cow::Owned),
        }
    }
}

impl World {
    /// The world as it is now.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            level: PathBuf::new(),
            contents: Contents::Current(Box::new(State::of(self))),
            #[cfg(feature = "collision")]
            warm_start: self.warm_start(),
        }
    }

    /// Goes back to a snapshot of this level, with the same ids. If it fails, nothing has changed.
    ///
    /// The level may have been edited since. Entities that the game had not changed are as the level now has them, and
    /// new ones are added. It fails if one that the game had changed is no longer in the level.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), WorldError> {
        self.restore_as(snapshot, Fit::Exact)
    }

    fn restore_as(&mut self, snapshot: &Snapshot, fit: Fit) -> Result<(), WorldError> {
        snapshot.state_for(self, fit)?.restore(self, fit)?;
        #[cfg(feature = "collision")]
        self.resume_from(&snapshot.warm_start);
        Ok(())
    }

    /// As [`Self::restore`], but what no longer fits the level is dropped, and the level's new variables are added.
    /// It fails only for a save that is damaged.
    pub(crate) fn restore_leniently(&mut self, snapshot: &Snapshot) -> Result<(), WorldError> {
        self.restore_as(snapshot, Fit::Lenient)?;
        let level = self.level().clone();
        for (name, value) in level.rules.iter().flat_map(|rules| &rules.variables) {
            self.properties.entry(name.clone()).or_insert_with(|| value.clone());
        }
        let set = TriggerSet::read(&level, &snapshot.level).ok();
        self.triggers = self.triggers.take().zip(set).map(|(states, set)| states.fitted_to(&set));
        Ok(())
    }

    /// Brings the players from a snapshot of another level, with their descendants and the world's
    /// [properties](Self::properties), and returns their ids here. They are where they were, so respawn them.
    ///
    /// Every id is new, and one that a property holds is left as it was. It fails only for a save of format 1 that is
    /// not of this level.
    pub fn carry_over(&mut self, snapshot: &Snapshot) -> Result<Vec<EntityId>, WorldError> {
        Ok(snapshot.state_for(self, Fit::Exact)?.carry_over(self))
    }
}
