//! One level in play: a world, the stock rules, and the one player.

use std::path::{Path, PathBuf};

use glam::Vec3;

use crate::app::options::Options;
use crate::app::viewed_level::ViewedLevel;
use crate::engine::Step;
use crate::level::Level;
use crate::scene::{Camera, Fade};
use crate::world::{Command, EntityId, Snapshot, Triggers, Walker, World, WorldError};

pub struct ActiveLevel {
    pub path: PathBuf,
    pub world: World,
    pub player: EntityId,
    walker: Walker,
    triggers: Triggers,
}

impl ActiveLevel {
    /// The player is new, or else comes `from` another level. Either way they are at the start, on foot.
    pub fn new(path: &Path, level: Level, options: &Options, from: Option<&Snapshot>) -> Result<Self, WorldError> {
        let level = ViewedLevel::new(level, options, 1.0).level;
        let (walker, triggers) = (Walker::of_level(&level, path)?, Triggers::of_level(&level, path)?);
        let mut world = World::new(level);
        let carried = from.map(|snapshot| world.carry_over(snapshot)).transpose()?.unwrap_or_default();
        let player = carried.first().copied().unwrap_or_else(|| walker.spawn(&mut world));
        world.walkers.remove(&player);
        walker.respawn(&mut world, player);
        Ok(Self { path: path.to_owned(), world, player, walker, triggers })
    }

    /// Goes on from a save of this level.
    pub fn restore(&mut self, save: &Snapshot) -> Result<(), String> {
        let misfit = format!("the saved game does not fit {}, which has changed since", self.path.display());
        self.world.restore(save).map_err(|cause| format!("{misfit}: {cause}"))?;
        self.player = self.world.players().first().copied().filter(|_| self.triggers.fit(&self.world)).ok_or(misfit)?;
        Ok(())
    }

    /// Takes over the time and the player from an earlier version of the level.
    pub fn resume(&mut self, earlier: &Self) -> Result<(), WorldError> {
        self.world.remove(self.player);
        self.player = self.world.carry_over(&earlier.world.snapshot())?[0];
        self.world.set_time(earlier.world.time());
        Ok(())
    }

    /// Puts the player at a camera, looking level. With nothing to land on they fly, and it returns true.
    pub fn drop_player(&mut self, camera: Camera) -> bool {
        let down = Vec3::Y * (self.walker.kill_height() - camera.eye.y).min(-1.0);
        let (is_flying, ahead) = (self.world.solids().ray(camera.eye, down).is_none(), camera.axes()[2]);
        self.world.walkers.entry(self.player).or_default().is_flying = is_flying;
        self.walker.put(&mut self.world, self.player, camera.eye, if is_flying { ahead } else { ahead.with_y(0.0) });
        is_flying
    }

    pub fn is_flying(&self) -> bool {
        self.walker.is_flying(&self.world, self.player)
    }

    pub fn fade(&self) -> Option<Fade> {
        self.triggers.fade(&self.world)
    }

    /// Says whether a frame now would differ from one before the step.
    pub fn step(&mut self, step: &Step<'_>) -> bool {
        let look = |this: &Self| (this.camera(0.0), this.camera(1.0), this.fade());
        let before = look(self);
        self.triggers.step(&mut self.world);
        let has_moved = self.world.has_changes();
        self.world.step();
        self.walker.step(&mut self.world, self.player, Command::from_input(step.input));
        has_moved || look(self) != before || self.world.level().is_animated()
    }

    /// The camera, a `share` of the way from the step before to the last.
    pub fn camera(&self, share: f32) -> Camera {
        self.walker.camera(&self.world, self.player, share).shaken(self.triggers.shake(&self.world), self.world.time())
    }
}
