//! The keys and clicks that look into how a model is made.

use glam::{UVec2, Vec2};

use super::{Viewer, after};
use crate::app::options::values::{SHOWS, SectionPlane, Shown, name_of};
use crate::app::viewed_level::subtree;
use crate::app::viewer::pointer::{Picked, project};
use crate::engine::Step;
use crate::input::{Key, Modifiers};
use crate::render::Pick;
use crate::scene::{Camera, Color, Scene, Stroke};

/// The presses that take a section plane from one end of the model to the other.
const SECTION_STEPS: f64 = 50.0;
/// In heights of the picture.
const CROSS: f32 = 0.018;
const MARK_COLOR: u32 = 0x20e0ff;

impl Viewer {
    pub(super) fn inspect(&mut self, key: Key, held: Modifiers) {
        let flags = &mut self.options.inspection;
        match key {
            Key::Char('v') => self.show(after(SHOWS, self.options.inspection.show)),
            Key::Char('V') => {
                self.show(after(&Vec::from_iter(SHOWS.iter().copied().rev()), self.options.inspection.show))
            }
            Key::Char('e') => flags.edges ^= true,
            Key::Char('G') => flags.grid ^= true,
            Key::Char('x') => flags.axis ^= true,
            Key::Char(key @ ('X' | '<' | '>' | 'F')) => self.change_section(key),
            Key::Tab => self.select_next(held.shift),
            Key::Char(key @ ('H' | 'I' | 'u')) => self.hide(key),
            _ => return,
        }
        self.find_lightmap();
    }

    fn show(&mut self, shown: Shown) {
        self.options.inspection.show = shown;
        self.suit();
        let meaning = match shown {
            Shown::Backfaces => ": the backs of faces are red".to_owned(),
            Shown::Boundaries if self.viewed.parts.marked_edges() == 0 => ": it has none".to_owned(),
            Shown::Boundaries => {
                format!(": {} edges are open (red), or have over two faces (yellow)", self.viewed.parts.marked_edges())
            }
            _ => String::new(),
        };
        self.say(format!("--show {}{meaning}", name_of(SHOWS, &shown)));
    }

    fn change_section(&mut self, key: char) {
        let plane = self.options.inspection.section.map(|plane| self.viewed.settled(plane, self.viewed.camera));
        let across =
            |axis| Some(self.viewed.settled(SectionPlane { axis, cuts_positive: None, at: None }, self.camera));
        self.options.inspection.section = match (key, plane) {
            (_, None) => across(0),
            ('X', Some(SectionPlane { axis: 2, .. })) => None,
            ('X', Some(plane)) => across(plane.axis + 1),
            ('F', Some(plane)) => {
                Some(SectionPlane { cuts_positive: plane.cuts_positive.map(|is_so| !is_so), ..plane })
            }
            (_, Some(plane)) => {
                let [least, most] = self.viewed.range_along(plane.axis);
                let stride = (most - least) / SECTION_STEPS * if key == '>' { 1.0 } else { -1.0 };
                Some(SectionPlane { at: plane.at.map(|at| (at + stride).clamp(least, most)), ..plane })
            }
        };
        self.say(self.section().map_or("no section".to_owned(), |section| {
            format!("section {section}; < > move it, F flips it, X turns it")
        }));
    }

    pub(super) fn surface_at(&self, pixel: UVec2, step: &mut Step<'_>) -> Option<Pick> {
        let mut scene = Scene::new();
        self.viewed.add_to(&mut scene, self.camera, self.time);
        // The studio's floor has no id.
        step.pick(&scene, &self.viewed.view(self.camera, &self.options, self.screen, 1), pixel)
            .filter(|pick| pick.id != 0)
    }

    /// A second point gives a distance, and a third starts again. A click on nothing forgets them.
    pub(super) fn pick(&mut self, pixel: UVec2, step: &mut Step<'_>) {
        let pick = self.surface_at(pixel, step);
        if pick.is_none() || self.picked.len() == 2 {
            (self.selected, self.picked) = (None, Vec::new());
        }
        if let Some(Pick { id, point, .. }) = pick {
            let (node, name) = self.viewed.parts.identify(&self.viewed.level, id, point, self.time);
            self.picked.push(Picked { point, name });
            (self.selected, self.note) = (node, None);
        }
    }

    /// A cross on each point, and a line between two.
    pub(super) fn mark_picked(&self, scene: &mut Scene, camera: Camera) {
        let places: Vec<_> = self.picked.iter().filter_map(|picked| project(camera, picked.point)).collect();
        let crosses = places.iter().flat_map(|&at| [Vec2::X, Vec2::Y].map(|way| [at - way * CROSS, at + way * CROSS]));
        let lines = crosses.chain(places.array_windows().copied());
        scene.strokes.extend(lines.map(|ends| Stroke { ends, width: 0.004, color: Color::hex(MARK_COLOR) }));
    }

    /// Goes through the nodes that have something to show.
    fn select_next(&mut self, is_backward: bool) {
        let (level, count) = (&self.viewed.level, self.viewed.level.nodes.len());
        let start = self.selected.unwrap_or(if is_backward { 0 } else { count.saturating_sub(1) });
        let mut others = (1..=count).map(|steps| (start + if is_backward { count - steps } else { steps }) % count);
        self.selected =
            others.find(|&node| level.nodes[subtree(level, node)].iter().any(|below| !below.parts.is_empty()));
        (self.picked, self.note) = (Vec::new(), None);
        if self.selected.is_none() {
            self.say("it has no nodes");
        }
    }

    fn hide(&mut self, key: char) {
        let (level, hidden) = (&self.viewed.level, &mut self.viewed.parts.hidden);
        match (key, self.selected.map(|node| subtree(level, node))) {
            ('u', _) => hidden.clear(),
            (_, None) if level.nodes.is_empty() => return self.say("it has no nodes"),
            (_, None) => return self.say("first click a node, or choose one with Tab"),
            ('H', Some(nodes)) if hidden.contains(&nodes.start) => hidden.retain(|node| !nodes.contains(node)),
            ('H', Some(nodes)) => hidden.extend(nodes),
            (_, Some(nodes)) => *hidden = (0..level.nodes.len()).filter(|node| !nodes.contains(node)).collect(),
        }
        self.picked.clear();
        let note = if self.viewed.parts.hidden.is_empty() {
            "all of it shows"
        } else {
            "u shows all again; f fits what is left"
        };
        self.say(note);
    }

    pub(super) fn hidden_names(&self) -> Vec<String> {
        self.viewed.parts.hidden.iter().map(|&node| self.viewed.level.nodes[node].name.clone()).collect()
    }
}
