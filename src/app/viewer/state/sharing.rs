//! Taking a view away: as the flags that give it, or as a PNG.

use std::path::PathBuf;

use glam::{UVec2, Vec2};

use super::Viewer;
use crate::app::Result;
use crate::app::input::stem_of;
use crate::app::options::values::{SHOWS, Shown, UPS, name_of};
use crate::app::viewed_level::{name_of_node, subtree};
use crate::app::viewer::printout::Printout;
use crate::engine::{Screen, Step};
use crate::level::keys::printable;
use crate::level::schema::LIGHTINGS;
use crate::output::{AtomicFile, write_png};
use crate::render::Renderer;
use crate::scene::{Camera, Lighting, Scene};

/// The longer side of a picture that is saved, its samples, and those that a path tracer takes.
const SAVED_SIDE: f32 = 1600.0;
const SAVED_SAMPLES: [u32; 2] = [4, 32];

/// As one word for a shell.
fn quoted(text: &str) -> String {
    let (text, is_plain) =
        (printable(text), |character: char| character.is_alphanumeric() || "_-./+,:".contains(character));
    if text.chars().all(is_plain) { text } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

impl Viewer {
    pub fn printout(&self) -> Printout {
        self.printout.clone()
    }

    pub(super) fn print_flags(&mut self) {
        let flags =
            if self.viewed.is_flat() { Vec::new() } else { [self.camera_flags(), self.inspection_flags()].concat() };
        let flags =
            [flags, self.time_flags(), self.style.map(|_| self.style_flags()).unwrap_or_default()].concat().join(" ");
        self.printout
            .add(format!("glyphray render {} {flags}", quoted(&self.path.to_string_lossy())).trim_end().to_owned());
        self.say(format!("{flags} (printed when you quit)"));
    }

    fn camera_flags(&self) -> Vec<String> {
        let (camera, at) = (self.camera, |point| self.numbers(self.viewed.in_input(point)));
        let mut flags = vec![format!("--eye={} --look-at={} --fov={}", at(camera.eye), at(camera.look_at), camera.fov)];
        if let Some(height) = camera.orthographic {
            let zoom = Camera { orthographic: None, ..camera }.height_in_view() / height;
            flags.push(format!("--camera-orthographic --camera-zoom-factor={zoom:.4}"));
        }
        flags.extend(self.options.camera.up.map(|up| format!("--up={}", name_of(UPS, &up))));
        flags.extend((self.viewed.orbit != 0.0).then(|| "--orbit=0".to_owned()));
        flags
    }

    /// As `--section` takes it.
    pub(super) fn section(&self) -> Option<String> {
        let plane = self.viewed.settled(self.options.inspection.section?, self.viewed.camera);
        let side = if plane.cuts_positive? { '+' } else { '-' };
        Some(format!("{side}{}={}", ['x', 'y', 'z'][plane.axis], self.number(plane.at?)))
    }

    fn inspection_flags(&self) -> Vec<String> {
        let given = &self.options.inspection;
        let switches = [("--edges", given.edges), ("--grid", given.grid), ("--axis", given.axis)];
        let mut flags: Vec<_> =
            switches.into_iter().filter(|(_, is_on)| *is_on).map(|(flag, _)| flag.to_owned()).collect();
        flags.extend((given.show != Shown::Color).then(|| format!("--show={}", name_of(SHOWS, &given.show))));
        flags.extend(self.section().map(|section| format!("--section={section}")));
        flags.extend(self.options.lighting.map(|lighting| format!("--lighting={}", name_of(&LIGHTINGS, &lighting))));

        // A flag takes a node's descendants with it, so only the top of each hidden or isolated tree is named.
        let (level, hidden) = (&self.viewed.level, &self.viewed.parts.hidden);
        let is_top = |node: usize| {
            let parent = (0..node).rfind(|&above| level.nodes[above].depth < level.nodes[node].depth);
            parent.is_none_or(|parent| !subtree(level, parent).all(|below| hidden.contains(&below)))
        };
        let whole = |node: &usize| subtree(level, *node).all(|below| hidden.contains(&below));
        let tops: Vec<_> = hidden.iter().copied().filter(whole).filter(|&node| is_top(node)).collect();
        let isolated =
            (0..level.nodes.len()).find(|node| !hidden.contains(node)).filter(|&node| node > 0 || tops.len() > 1);
        let isolated = isolated.filter(|&node| {
            hidden.len() + subtree(level, node).len() == level.nodes.len()
                && !subtree(level, node).any(|below| hidden.contains(&below))
        });
        let named = |flag, node: usize| format!("--{flag}={}", quoted(&name_of_node(level, node)));
        match isolated {
            Some(node) => flags.push(named("isolate", node)),
            None => flags.extend(tops.into_iter().map(|node| named("hide", node))),
        }
        flags
    }

    fn time_flags(&self) -> Vec<String> {
        let time = self.viewed.period().map_or(self.time, |period| self.time.rem_euclid(period));
        let animation = self.options.inspection.animation.as_ref().map(|name| format!("--animation={}", quoted(name)));
        animation.into_iter().chain(self.viewed.is_animated().then(|| format!("--time={time:.3}"))).collect()
    }

    pub(super) fn save_picture(&mut self, step: &mut Step<'_>) {
        let (is_replay, Some(renderer)) = (step.is_replay, step.renderer()) else { return };
        if !is_replay {
            let note = match self.write_picture(renderer) {
                Ok(path) => format!("saved {}", printable(path.display())),
                Err(error) => format!("the picture was not saved: {error}"),
            };
            self.say(note);
        }
    }

    /// In the current folder, under the first name that is free.
    fn write_picture(&mut self, renderer: &mut Renderer) -> Result<PathBuf> {
        let aspect = self.screen.aspect();
        let UVec2 { x: width, y: height } =
            (Vec2::new(aspect, 1.0) / aspect.max(1.0) * SAVED_SIDE).round().as_uvec2().max(UVec2::ONE);
        let (screen, mut scene) = (Screen::of_pixels(width, height), Scene::new());
        self.viewed.suit(&self.options, screen, self.camera);
        self.viewed.add_to(&mut scene, self.camera, self.time);
        self.mark_picked(&mut scene, self.camera);
        let is_traced = scene.environment.lighting == Lighting::Traced;
        let mut view = self.viewed.view(self.camera, &self.options, screen, SAVED_SAMPLES[usize::from(is_traced)]);
        view.denoises |= is_traced;
        let picture = renderer.render_pixels(&scene, &view, width, height)?;

        let stem = stem_of(&self.path).replace(['<', '>'], "");
        let mut names = (1..).map(|number| PathBuf::from(format!("{stem}-{number}.png")));
        let path = names.find(|path| path.symlink_metadata().is_err()).unwrap_or_default();
        let mut file = AtomicFile::create(&path)?;
        write_png(&mut file, &picture)?;
        file.commit()?;
        Ok(path)
    }
}
