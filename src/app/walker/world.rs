//! One level in play.

use std::path::{Path, PathBuf};

use glam::{Affine3A, Vec3};

use super::player::{Player, direction_of};
use super::progress::{Cues, Progress};
use crate::app::options::Options;
use crate::app::subject::Subject;
use crate::input::Input;
use crate::level::Level;
use crate::level::triggers::TriggerSet;
use crate::physics::Solids;
use crate::scene::{Camera, Vista};

/// A player who is this many of their heights under the level has fallen out of it.
const ABYSS: f32 = 12.0;

pub struct World {
    pub path: PathBuf,
    pub subject: Subject,
    pub script: TriggerSet,
    pub progress: Progress,
    pub player: Player,
    /// The player a step ago.
    earlier: Player,
    solids: Solids,
    /// For each target, where the level has its objects.
    at_rest: Vec<Vec<Affine3A>>,
    portals: Vec<usize>,
    lowest: f32,
}

impl World {
    pub fn new(path: &Path, level: Level, options: &Options) -> Result<Self, String> {
        let mut subject = Subject::new(level, options, 1.0);
        let (script, level) = (TriggerSet::read(&subject.level, path)?, &mut subject.level);
        let at_rest = script
            .targets
            .iter()
            .map(|(_, named)| named.objects.clone().map(|index| level.object_mut(index).transform).collect());
        let at_rest = at_rest.collect();
        let portals = level.objects().enumerate().filter(|(_, object)| matches!(object.vista, Some(Vista::Portal(_))));
        let player = Player::new(level.up().to_world(script.start.eye), level.up().to_world(script.start.toward));
        let bottom = level.bounds().map_or(0.0, |bounds| level.up().to_world(bounds.min).y);
        let mut world = Self {
            path: path.to_owned(),
            progress: Progress::new(&script),
            player,
            earlier: player,
            solids: Solids::of_level(level, 0.0),
            at_rest,
            portals: portals.map(|(index, _)| index).collect(),
            lowest: bottom.min(player.eye.y) - ABYSS * script.start.height,
            script,
            subject,
        };
        world.respawn();
        Ok(world)
    }

    fn respawn(&mut self) {
        self.put_player(self.script.start.eye, self.script.start.toward);
    }

    /// In the level's coordinates.
    fn put_player(&mut self, eye: Vec3, toward: Vec3) {
        let (up, is_flying) = (self.subject.level.up(), self.player.is_flying);
        self.player = Player::new(up.to_world(eye), up.to_world(toward));
        self.player.is_flying = is_flying;
        self.player.stand_up(&self.script.start, &self.solids);
        self.earlier = self.player;
    }

    /// Puts the player at a camera, looking level. With nothing to land on they fly, and it returns true.
    pub fn drop_player(&mut self, camera: Camera) -> bool {
        let (up, ahead) = (self.subject.level.up(), camera.axes()[2]);
        let is_flying = self.solids.ray(camera.eye, Vec3::Y * (self.lowest - camera.eye.y).min(-1.0)).is_none();
        self.player.is_flying = is_flying;
        self.put_player(up.to_level(camera.eye), up.to_level(if is_flying { ahead } else { ahead.with_y(0.0) }));
        is_flying
    }

    /// Goes on from another moment. The progress has to [fit](Progress::fits).
    pub fn resume(&mut self, player: Player, progress: Progress) {
        (self.player, self.earlier, self.progress) = (player, player, progress);
        self.place_targets();
    }

    fn place_targets(&mut self) {
        for (((_, named), state), at_rest) in self.script.targets.iter().zip(&self.progress.targets).zip(&self.at_rest)
        {
            for (index, &rest) in named.objects.clone().zip(at_rest) {
                let object = self.subject.level.object_mut(index);
                object.transform = Affine3A::from_translation(state.at - named.at) * rest;
                object.is_visible &= !state.is_hidden;
            }
        }
        self.solids.follow(&self.subject.level, self.progress.time);
    }

    /// Also says whether a frame now would differ from one before the step.
    pub fn step(&mut self, input: &Input) -> (Cues, bool) {
        let targets = self.progress.targets.clone();
        let was_settled = self.earlier == self.player && self.progress.shake(&self.script) == 0.0;
        let fade = self.progress.fade(&self.script);
        let cues = self.progress.step(&self.script, self.subject.level.up().to_level(self.player.eye));
        self.place_targets();

        let is_left_behind = |ground: &usize| {
            cues.teleported.iter().any(|&target| self.script.targets[target].1.objects.contains(ground))
        };
        let feet = self.player.eye - Vec3::Y * self.script.start.height;
        let carried =
            self.player.ground.filter(|ground| !is_left_behind(ground)).map(|ground| self.solids.carried(ground, feet));
        self.earlier = self.player;
        self.player.step(input, &self.script.start, &self.solids, carried.unwrap_or_default());

        let passage = |&index: &usize| {
            self.subject.level.object_at(index, self.progress.time).passage(self.earlier.eye, self.player.eye)
        };
        if let Some(passage) = self.portals.iter().find_map(passage) {
            self.player.pass(passage);
            self.player.stand_up(&self.script.start, &self.solids);
            self.earlier = self.player;
        }
        cues.sent.into_iter().for_each(|(eye, toward)| self.put_player(eye, toward));
        if !self.player.is_sound() || !self.player.is_flying && self.player.eye.y < self.lowest {
            self.respawn();
        }
        let is_still =
            was_settled && cues.sent.is_none() && self.earlier == self.player && targets == self.progress.targets;
        (cues, !is_still || fade != self.progress.fade(&self.script) || self.subject.is_animated())
    }

    /// The camera, a `share` of the way from the step before to the last.
    pub fn camera(&self, share: f32) -> Camera {
        let eye = self.earlier.viewpoint().lerp(self.player.viewpoint(), share);
        let ahead = direction_of(self.earlier.gaze).lerp(direction_of(self.player.gaze), share);
        // Far ahead, so that rounding does not turn the view when the eye is far from the origin.
        let camera = Camera::new(eye, eye + ahead * (self.script.start.height * 8.0).max(eye.length() / 16.0));
        camera.with_fov(self.script.start.fov).shaken(self.progress.shake(&self.script), self.progress.time)
    }
}
