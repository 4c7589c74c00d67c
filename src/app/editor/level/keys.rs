//! What each key does in a level, and the help that says so.

use glam::{Vec2, Vec3};

use super::LevelEditor;
use super::camera::Plan;
use super::gizmo::Tool;
use crate::app::editor::document::{Document, Feedback};
use crate::app::editor::layout::Layout;
use crate::app::editor::shapes::{ElementKind, Retexture};
use crate::input::Key;

pub const KEYS: [(&str, &str); 32] = [
    ("/", "every command, to search"),
    ("click", "pick a thing, and put the dot there; with ctrl, pick one more"),
    ("drag", "look round; on a lettered handle, use the tool"),
    ("w a s d, wheel", "fly"),
    ("space c", "fly up, down; in a flat-on view, cut away less, more"),
    ("i j k l", "look round"),
    ("1 2 3 4", "the flying view; from the top, the front, the side"),
    ("f", "bring the picked thing, or everything, into view"),
    ("tab, o", "pick the next thing; pick from a list"),
    ("v, V", "keep it picked, and pick more; pick by a frame"),
    ("esc", "pick nothing; stop a drag"),
    ("n, 0", "put a new thing at the dot; move the dot"),
    ("N, R", "draw a brush; a room"),
    ("m r z", "the tool: move, rotate, resize"),
    ("arrows", "use the tool, with shift by four steps; with nothing picked, look round"),
    (":", "type where it goes, or where the dot does"),
    ("pgup pgdn, + -", "use the tool upward and downward"),
    ("g, [ ]", "the grid on and off; finer, coarser"),
    ("enter", "edit its keys; with nothing picked, the level's"),
    ("e, E", "pick its faces, edges or points; extrude a face"),
    ("X, H, O", "clip it; hollow it; cut it out of what it overlaps"),
    ("M, T", "paint a material; align a texture"),
    ("y, Y, P", "put a copy beside it; copy it; paste at the dot"),
    ("x, del", "delete it"),
    ("G", "group, or ungroup"),
    ("t", "link a trigger to a target, a box to a portal, or a thing to a curve"),
    ("F", "add this view to the fly-through"),
    ("p, B", "play from here, and come back; bake the light"),
    ("h, .", "hide and show the outlines; stop and start what moves"),
    ("b", "draw pixel art; paint the picked map"),
    ("* ^ ~ P T > /", "a light, a flame, smoke, the player, a trigger, its goal, a curve"),
    ("# O W C ? .", "a clip wall, a portal, a window, a camera, an entity, the dot"),
];

impl LevelEditor {
    pub fn keys(&self, document: &Document) -> Vec<(&'static str, &'static str)> {
        if self.painter.is_some() {
            return super::painting::BAR.to_vec();
        }
        let flying = if self.scroller.is_some() {
            vec![("wasd", "scroll")]
        } else if self.eye.plan.is_some() {
            vec![("wasd", "slide"), ("1 2 3 4", "views")]
        } else {
            vec![("wasd", "fly"), ("1 2 3 4", "views")]
        };
        let tools = || {
            let others = Tool::ALL.into_iter().filter(|tool| *tool != self.tool).map(|tool| (tool.key(), tool.name()));
            [("arrows + -", self.tool.name())].into_iter().chain(others)
        };
        let own = match self.selected() {
            _ if self.sketch.is_some() => {
                return [
                    vec![
                        ("arrows + -", "move the dot"),
                        (":", "type it"),
                        ("enter", "here"),
                        ("esc", "stop"),
                        ("[ ]", "grid"),
                    ],
                    flying,
                ]
                .concat();
            }
            Some(thing) if let Some(reshaping) = &self.reshaping => {
                let more: &[_] = match reshaping.kind {
                    _ if reshaping.aligns => &[("F", "fit"), ("0", "reset"), ("T", "done")],
                    ElementKind::Face if thing.is_brush_or_box() => &[("E", "extrude"), ("M", "paint"), ("T", "align")],
                    ElementKind::Face => &[("E", "extrude"), ("x", "delete")],
                    ElementKind::Point | ElementKind::Doorway if thing.table_kind() != "patch" => {
                        &[("y", "add"), ("x", "delete")]
                    }
                    _ => &[],
                };
                let picking = [("tab", "next"), ("v", "more"), ("e", "other parts")];
                tools().chain(picking).chain(more.iter().copied()).chain([("esc", "all of it")]).collect()
            }
            _ if self.linking.is_some() => {
                return [vec![("tab", "next"), ("o", "list"), ("enter", "this one"), ("esc", "no link")], flying]
                    .concat();
            }
            Some(thing) => {
                let link = (thing.kind == "trigger").then_some(("t", "link"));
                let art = thing.art(document.source()).map(|_| ("b", "draw it"));
                let art = art.or((thing.table_kind() == "map").then_some(("b", "paint it")));
                let has_parts = thing.is_brush_or_box()
                    || ["mesh", "room", "patch", "curve", "sweep", "lathe"].contains(&thing.table_kind());
                let many = (self.picked.len() > 1).then_some(("G", "group"));
                let first = tools()
                    .chain([("enter", "edit")])
                    .chain(link)
                    .chain(art)
                    .chain(has_parts.then_some(("e", "reshape")));
                first.chain(many).chain([("y", "copy"), ("x", "delete"), ("n", "new"), ("esc", "unpick")]).collect()
            }
            None => [
                vec![("n", "new"), ("N", "draw"), ("tab", "pick"), ("b", "pixel art"), ("enter", "settings")],
                flying.clone(),
            ]
            .concat(),
        };
        let rest = [
            ("p", "play"),
            ("u", "undo"),
            ("ctrl-s", "save"),
            ("q", "quit"),
            ("g", "grid"),
            ("f", "frame"),
            ("o", "list"),
        ];
        [
            vec![("?", "help"), ("/", "commands")],
            own,
            rest.to_vec(),
            if self.selection.is_some() { flying } else { Vec::new() },
        ]
        .concat()
    }

    /// Any key ends a fly-through that is being watched. Returns whether it has.
    pub fn stop_watching(&mut self) -> bool {
        self.watched.take().is_some()
    }

    /// The keys that mean something else while a texture is aligned.
    pub fn press_to_align(&mut self, key: Key, document: &mut Document) -> Option<Feedback> {
        let change = match key {
            Key::Char('F') => Retexture::Fit,
            Key::Char('0') => Retexture::Reset,
            _ => return None,
        };
        self.reshaping.as_ref().is_some_and(|it| it.aligns).then(|| self.retexture(document, change))
    }

    pub fn press(&mut self, key: Key, is_shifted: bool, document: &mut Document, layout: Layout) -> Feedback {
        let way = match key {
            Key::Left => Some(Vec3::NEG_X),
            Key::Right => Some(Vec3::X),
            Key::Up => Some(Vec3::Y),
            Key::Down => Some(Vec3::NEG_Y),
            Key::PageUp | Key::Char('+' | '=') => Some(Vec3::Z),
            Key::PageDown | Key::Char('-' | '_') => Some(Vec3::NEG_Z),
            _ => None,
        };
        let (is_reshaping, is_busy) = (self.reshaping.is_some(), self.linking.is_some() || self.sketch.is_some());
        match key {
            // A plus is typed with Shift.
            _ if let Some(way) = way.map(|way| if is_shifted && way.z == 0.0 { 4.0 * way } else { way }) => {
                match self.sketch {
                    Some(_) => self.move_cursor(way, document.level().up()),
                    None => return self.nudge(way, document, layout),
                }
            }
            Key::Escape if self.sketch.take().is_some() => self.drag = None,
            Key::Escape if self.drag.take().is_some() => document.cancel(),
            Key::Escape if is_reshaping => self.pick(self.selection.clone()),
            Key::Escape => {
                let linking = self.linking.take();
                self.select(document, linking);
            }
            Key::Tab if is_reshaping => self.pick_next_element(document, is_shifted),
            Key::Tab => {
                let (count, now) = (
                    self.things.all.len().max(1),
                    self.selection.as_ref().and_then(|key_path| self.things.index_of(key_path)),
                );
                let next = if is_shifted { now.unwrap_or(0) + count - 1 } else { now.map_or(0, |now| now + 1) };
                self.go_to(document, next % count, layout);
            }
            Key::Char(key @ ('w' | 'a' | 's' | 'd')) => {
                let way = [Vec2::NEG_Y, Vec2::NEG_X, Vec2::Y, Vec2::X]["wasd".find(key).unwrap_or(0)];
                if let Some(scroller) = &mut self.scroller {
                    scroller.slide(way * 8.0, layout.screen.pixels);
                }
            }
            Key::Char(key @ '1'..='4') => {
                let focus = self.subject(document).map(|it| it.proxy).filter(|it| !it.is_flat && it.at.is_some());
                let plan = [None, Some(Plan::Top), Some(Plan::Front), Some(Plan::Side)][key as usize - '1' as usize];
                self.switch_view(plan, focus.map(|thing| thing.bounds()), document, layout);
            }
            Key::Char('m') => self.tool = Tool::Move,
            Key::Char('r') => self.tool = Tool::Rotate,
            Key::Char('z') => self.tool = Tool::Resize,
            Key::Char('g') => self.grid.is_on ^= true,
            Key::Char('[') => self.grid = self.grid.scaled(0.5),
            Key::Char(']') => self.grid = self.grid.scaled(2.0),
            Key::Char('h') => self.shows_outlines ^= true,
            Key::Char('.') => self.is_paused ^= true,
            Key::Char('f') | Key::Home => self.frame(document),
            _ if is_busy => {}
            Key::Char('v') => return self.hold(),
            Key::Char('y') if is_reshaping => return self.add_element(document),
            Key::Char('y') => return self.duplicate(document, layout),
            Key::Char('x') | Key::Delete if is_reshaping => return self.delete_elements(document),
            Key::Char('x') | Key::Delete => return self.delete(document),
            Key::Char('t') => return self.start_link(),
            _ => {}
        }
        Ok(None)
    }
}
