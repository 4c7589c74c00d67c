//! A level as one player has it, whether it is simulated here or at a host.

use glam::UVec2;

use crate::app::options::Options;
use crate::app::viewed_level::view_of;
use crate::engine::{Screen, Step};
use crate::input::{Button, Control, Key};
use crate::scene::{Camera, Scene, View};
use crate::script::{ScriptedCamera, USE};
use crate::world::{EntityId, Players, World};

pub const FIRE: &str = "fire";

/// What the interface, the sound and the picture need of it.
#[derive(Clone, Copy)]
pub struct Played<'a> {
    pub world: &'a World,
    pub players: &'a Players,
    pub player: EntityId,
    pub may_fly: bool,
    /// That of the triggers.
    pub shake: f32,
    pub camera: ScriptedCamera,
}

impl Played<'_> {
    /// The keys of the level's view; and in a game or among rigid bodies, those that use and fire.
    pub fn default_actions(&self) -> Vec<(String, Control)> {
        let of_game = [(USE, 'e'.into()), (USE, Key::Enter.into()), (FIRE, 'x'.into()), (FIRE, Button::Right.into())];
        let has_hands = self.world.level().rules.is_some() || self.world.level().has_bodies();
        let all = self.players.actions().into_iter().chain(of_game.into_iter().filter(|_| has_hands));
        all.map(|(action, control)| (action.to_owned(), control)).collect()
    }

    /// What the player sees, a `share` of the way from the step before to the last.
    pub fn view(&self, share: f32, pixels: UVec2) -> View {
        let mut view = self.players.view(self.world, self.player, share, pixels);
        view.camera = view.camera.shaken(self.shake, self.world.time());
        self.camera.apply(self.world, view, pixels)
    }

    /// That of the [view](Self::view), which no screen changes.
    pub fn camera(&self, share: f32) -> Camera {
        self.view(share, UVec2::ONE).camera
    }

    /// The view, with the flags that change it.
    pub fn view_with(&self, share: f32, screen: Screen, options: &Options, samples: u32) -> View {
        let (own, level) = (self.view(share, screen.pixels), self.world.level());
        let mut view = view_of(level, with_own_fov(own.camera, options), options, screen, samples.max(1));
        if self.world.is_flat() && level.rules.is_some() {
            (view.scroll, view.zoom) = (own.scroll, own.zoom);
        }
        view
    }

    pub fn add_to(&self, scene: &mut Scene, share: f32, options: &Options) {
        let time = (self.world.time() - f64::from(Step::SECONDS * (1.0 - share))).max(0.0);
        self.world.add_to(scene, with_own_fov(self.camera(share), options), time);
    }
}

fn with_own_fov(camera: Camera, options: &Options) -> Camera {
    options.camera.fov.map_or(camera, |fov| camera.with_fov(fov as f32))
}
