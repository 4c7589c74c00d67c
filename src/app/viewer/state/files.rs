//! Another version of the file, or another file of a list.

use std::path::PathBuf;

use super::{Viewer, scroller_for};
use crate::app::sources;
use crate::app::viewed_level::ViewedLevel;
use crate::app::viewer::list::List;
use crate::app::watch::{Reloads, watch};
use crate::formats::Loaded;
use crate::scene::{Bounds, Camera};

impl Viewer {
    /// The files that Page Up and Page Down go through. The one that is shown is among them.
    pub fn set_list(&mut self, paths: &[PathBuf]) {
        let index = paths.iter().position(|path| Some(path) == self.input.as_ref()).unwrap_or(0);
        self.list = List::new(paths, index);
        if paths.len() > 1 {
            self.shows_status = true;
            self.say("Page Down and Page Up go through the files; ? for help; q to quit");
        }
    }

    /// Says whether there are other files to go to.
    pub(super) fn turn_page(&mut self, is_backward: bool) -> bool {
        let count = self.list.len();
        if count > 1 {
            self.list.index = (self.list.index + if is_backward { count - 1 } else { 1 }) % count;
            self.list.start_reading();
        }
        count > 1
    }

    /// Shows whatever has been read since the last step.
    pub(super) fn take_files(&mut self) {
        match self.reloads.as_ref().and_then(Reloads::newest) {
            Some(Ok(loaded)) => self.reload(loaded),
            Some(Err(error)) => {
                (self.error, self.is_stale) = (Some(format!("{error}\nThis is the last version that loaded.")), true)
            }
            None => {}
        }
        match self.list.take(!self.is_live) {
            Some(Ok(loaded)) => self.open(loaded),
            Some(Err(error)) => {
                (self.error, self.reloads, self.is_stale) =
                    (Some(format!("{error}\nThis is still {}.", self.name())), None, true);
            }
            None => {}
        }
    }

    fn reload(&mut self, loaded: Loaded) {
        let note = loaded.warnings.first().map_or("reloaded".to_owned(), |warning| format!("reloaded; {warning}"));
        let (newer, hidden) = (self.view_of(loaded), self.hidden_names());
        let shift = newer.shift_from(&self.viewed);
        (self.camera.eye, self.camera.look_at) = (self.camera.eye + shift, self.camera.look_at + shift);
        self.replace(newer);
        let nodes = self.viewed.level.nodes.iter().enumerate();
        self.viewed.parts.hidden =
            nodes.filter(|(_, node)| hidden.contains(&node.name)).map(|(index, _)| index).collect();
        self.say(note);
    }

    fn open(&mut self, loaded: Loaded) {
        let path = self.list.paths[self.list.index].clone();
        sources::add(&loaded.files);
        self.reloads = (self.is_live && path.is_file())
            .then(|| watch(path.clone(), loaded.files.clone(), self.options.hdri.clone()));
        (self.input, self.path, self.time) = (Some(path.clone()), path, self.options.time);
        self.note = None;
        if let Some(warning) = loaded.warnings.first() {
            self.say(format!("warning: {warning}"));
        }
        let other = self.view_of(loaded);
        let ([from, to], shift) = ([self.viewed.bounds(), other.bounds()], other.shift_from(&self.viewed));
        if is_alike(Bounds { min: from.min + shift, max: from.max + shift }, to) {
            (self.camera.eye, self.camera.look_at) = (self.camera.eye + shift, self.camera.look_at + shift);
        } else {
            self.camera = carried(self.camera, from, to);
            self.options.inspection.section.iter_mut().for_each(|plane| plane.at = None);
        }
        self.replace(other);
    }

    fn view_of(&self, loaded: Loaded) -> ViewedLevel {
        let mut viewed = ViewedLevel::new(loaded.level, &self.options, self.screen.aspect());
        viewed.start(&self.path, &self.options, self.screen.aspect());
        viewed
    }

    fn replace(&mut self, other: ViewedLevel) {
        let is_same_canvas =
            (other.level.canvas, other.is_flat()) == (self.viewed.level.canvas, self.scroller.is_some());
        if other.simulation.is_some() {
            self.time = 0.0;
        }
        self.follow_subject(|viewed, _| *viewed = other);
        self.find_lightmap();
        self.is_turning = self.viewed.orbit != 0.0 && !self.is_steered;
        (self.error, self.selected, self.picked, self.poke, self.is_stale) = (None, None, Vec::new(), None, true);
        if !is_same_canvas {
            self.scroller = scroller_for(&self.viewed, self.screen);
        }
    }
}

/// Whether two models may be versions of one, which have to be seen from the very same place.
fn is_alike(a: Bounds, b: Bounds) -> bool {
    a.min.distance(b.min) + a.max.distance(b.max) <= 0.25 * a.size().length()
}

/// The camera that sees one box as this sees another.
fn carried(camera: Camera, from: Bounds, to: Bounds) -> Camera {
    let scale = Some(to.size().length() / from.size().length()).filter(|scale| scale.is_normal()).unwrap_or(1.0);
    let [eye, look_at] = [camera.eye, camera.look_at].map(|point| to.center() + (point - from.center()) * scale);
    Camera { eye, look_at, orthographic: camera.orthographic.map(|height| height * scale), ..camera }
}
