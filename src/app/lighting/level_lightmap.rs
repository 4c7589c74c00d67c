//! The lightmap of the level that is being shown, from its file or from a bake.

use std::path::Path;

use super::bake::Bake;
use crate::app::Result;
use crate::app::messages::report;
use crate::app::options::Options;
use crate::app::widgets::{PLAIN, panel};
use crate::engine::Step;
use crate::grid::Grid;
use crate::level::Level;
use crate::render::Renderer;
use crate::scene::{Lighting, Lightmap, Scene, Show};

/// A bake holds up a live game, so a notice shows first: for enough frames to get through a host's queue, and for long
/// enough to go on to another mode instead.
const NOTICE_FRAMES: u32 = 3;
const NOTICE_SECONDS: f32 = 1.0;

#[derive(Default)]
pub enum LevelLightmap {
    /// None is needed, or the renderer has to bake its own.
    #[default]
    None,
    Ready(Lightmap),
    Wanted(Box<Wanted>),
}

pub struct Wanted {
    bake: Bake,
    reason: String,
    warning: Option<String>,
    /// For which the notice has shown.
    frames: u32,
    seconds: f32,
}

pub fn takes_lightmap(lighting: Lighting) -> bool {
    matches!(lighting, Lighting::Baked | Lighting::Mixed)
}

/// Lights a scene that is being edited with no bake.
pub fn preview(scene: &mut Scene) {
    if takes_lightmap(scene.environment.lighting) {
        scene.environment.lighting = Lighting::Dynamic;
    }
}

/// A warning, if the level is `baked` and has lights that a bake does not see.
pub fn lights_left_out(level: &Level) -> Option<String> {
    let baked = (level.environment.lighting == Lighting::Baked).then(|| level.scene_to_bake().lights.len())?;
    let left_out = level.lights().len().checked_sub(baked).filter(|&count| count > 0)?;
    Some(format!("`baked` leaves out the lights that have a name or a motion ({left_out} here); `mixed` shows them"))
}

impl LevelLightmap {
    /// Looks for one, if the level's lighting takes it. The level has had the `options` applied.
    pub fn of(level: &Level, path: Option<&Path>, options: &Options) -> Self {
        let is_lit = level.background.is_none()
            && level.frames.is_empty()
            && options.inspection.debug_view() == Show::Color
            && !options.inspection.are_inspecting();
        if !is_lit || !takes_lightmap(level.environment.lighting) {
            return Self::None;
        }
        // What these flags change must not take the place of the level's own lightmap.
        let is_as_in_file = options.light.is_empty() && options.hdri.is_none() && options.camera.up.is_none();
        let bake = Bake::of(level, path.filter(|_| is_as_in_file));
        match bake.find() {
            Ok(lightmap) => Self::Ready(lightmap),
            Err(reason) => Self::Wanted(Box::new(Wanted {
                bake,
                reason,
                warning: lights_left_out(level),
                frames: 0,
                seconds: 0.0,
            })),
        }
    }

    /// Whether it has yet to be baked, and so frames have to go on.
    pub fn is_wanted(&self) -> bool {
        matches!(self, Self::Wanted(_))
    }

    /// Bakes it if it is wanted, and reports on standard error.
    pub fn bake_now(&mut self, renderer: &mut Renderer) -> Result {
        let Self::Wanted(wanted) = self else { return Ok(()) };
        report("note", format_args!("{}, so it is baked now", wanted.reason));
        wanted.warning.iter().for_each(|warning| report("warning", warning));
        let lightmap = wanted.bake.run(renderer, true)?;
        match wanted.bake.save(&lightmap) {
            Ok(file) => report("note", format_args!("saved {}", file.display())),
            Err(error) => report("warning", error),
        }
        *self = Self::Ready(lightmap);
        Ok(())
    }

    /// Bakes it once the notice has been seen, or at once if nobody is there to see it. Then it gives a line for the screen.
    pub fn step(&mut self, step: &mut Step<'_>, is_live: bool) -> Option<String> {
        let Self::Wanted(wanted) = self else { return None };
        wanted.seconds += Step::SECONDS;
        let is_due = wanted.frames >= NOTICE_FRAMES && wanted.seconds >= NOTICE_SECONDS;
        // After a failure, the next frame tries by itself, and reports it.
        match step.renderer() {
            None => *self = Self::None,
            Some(renderer) if !is_live => self.bake_now(renderer).unwrap_or_else(|_| *self = Self::None),
            Some(_) if !is_due => {}
            Some(renderer) => {
                let baked = wanted.bake.run(renderer, false).ok();
                let saved = baked.as_ref().map(|lightmap| wanted.bake.save(lightmap));
                *self = baked.map_or(Self::None, Self::Ready);
                return Some(saved?.map_or_else(|error| error, |file| format!("saved {}", file.display())));
            }
        }
        None
    }

    /// Until it is baked, the light is direct.
    pub fn add_to(&self, scene: &mut Scene) {
        match self {
            Self::None => {}
            Self::Ready(lightmap) => scene.environment.lightmap = Some(lightmap.clone()),
            Self::Wanted(_) => scene.environment.lighting = Lighting::Direct,
        }
    }

    pub fn draw_notice(&mut self, overlay: &mut Grid) {
        if let Self::Wanted(wanted) = self {
            wanted.frames += 1;
            let lines =
                [&crate::app::messages::printable(&wanted.reason), "Baking the light. This may take a minute or more."];
            panel(overlay, &lines, PLAIN, |columns, rows| (columns / 2, rows / 2));
        }
    }
}
