//! What each key does in a level, and the help that says so.

use glam::{Affine3A, Vec2, Vec3};

use super::LevelEditor;
use super::camera::Plan;
use super::gizmo::Tool;
use crate::app::editor::document::{Document, Feedback};
use crate::app::editor::layout::Layout;
use crate::input::Key;

pub const KEYS: [(&str, &str); 24] = [
    ("click", "pick a thing, and put the dot there"),
    ("drag", "look round; on a lettered handle, use the tool"),
    ("w a s d, wheel", "fly"),
    ("space c", "fly up, down; in a flat-on view, cut away less, more"),
    ("i j k l", "look round"),
    ("1 2 3 4", "the flying view; from the top, the front, the side"),
    ("f", "bring the picked thing, or everything, into view"),
    ("tab, o", "pick the next thing; pick from a list"),
    ("esc", "pick nothing; stop a drag"),
    ("n", "put a new thing at the dot"),
    ("m r z", "the tool: move, rotate, resize"),
    ("arrows", "use the tool; with nothing picked, look round"),
    ("pgup pgdn, + -", "use the tool upward and downward"),
    ("g, [ ]", "the grid on and off; finer, coarser"),
    ("enter", "edit its keys; with nothing picked, the level's"),
    ("y", "copy it"),
    ("x, del", "delete it"),
    ("t", "link a trigger to a target, or make two boxes portals"),
    ("p", "play from here, and come back"),
    ("h", "hide and show the outlines and the links"),
    (".", "stop and start what moves"),
    ("b", "draw pixel art; paint the picked map"),
    ("* ^ ~ P T >", "a light, a flame, smoke, the player, a trigger, its goal"),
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
        let own = match self.selected() {
            _ if self.linking.is_some() => {
                return [vec![("tab", "next"), ("o", "list"), ("enter", "this one"), ("esc", "no link")], flying]
                    .concat();
            }
            Some(thing) => {
                let others =
                    Tool::ALL.into_iter().filter(|tool| *tool != self.tool).map(|tool| (tool.key(), tool.name()));
                let link = (thing.kind == "trigger").then_some(("t", "link"));
                let art = thing.art(document.source()).map(|_| ("b", "draw it"));
                let art = art.or((thing.table_kind() == "map").then_some(("b", "paint it")));
                let first = [("arrows + -", self.tool.name())]
                    .into_iter()
                    .chain(others)
                    .chain([("enter", "edit")])
                    .chain(link)
                    .chain(art);
                first.chain([("y", "copy"), ("x", "delete"), ("n", "new"), ("esc", "unpick")]).collect()
            }
            None => [vec![("n", "new"), ("tab", "pick"), ("b", "pixel art"), ("enter", "settings")], flying.clone()]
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
        [vec![("?", "help")], own, rest.to_vec(), if self.selection.is_some() { flying } else { Vec::new() }].concat()
    }

    pub fn press(&mut self, key: Key, is_shifted: bool, document: &mut Document, layout: Layout) -> Feedback {
        match key {
            Key::Escape if self.drag.take().is_some() => document.cancel(),
            Key::Escape => self.selection = self.linking.take(),
            Key::Left => return self.nudge(Vec3::NEG_X, document, layout),
            Key::Right => return self.nudge(Vec3::X, document, layout),
            Key::Up => return self.nudge(Vec3::Y, document, layout),
            Key::Down => return self.nudge(Vec3::NEG_Y, document, layout),
            Key::PageUp | Key::Char('+' | '=') => return self.nudge(Vec3::Z, document, layout),
            Key::PageDown | Key::Char('-' | '_') => return self.nudge(Vec3::NEG_Z, document, layout),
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
                let focus = self.selected().filter(|thing| !thing.is_flat && thing.at.is_some());
                let focus = focus.map(|thing| {
                    thing.frame.unwrap_or(Affine3A::from_translation(thing.center()) * Affine3A::from_scale(Vec3::ZERO))
                });
                let plan = [None, Some(Plan::Top), Some(Plan::Front), Some(Plan::Side)][key as usize - '1' as usize];
                self.eye.switch(plan, document.level().up(), self.things.core_bounds(self.eye.height), focus, layout);
                self.cut(document);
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
            Key::Char('y') if self.linking.is_none() => return self.duplicate(document, layout),
            Key::Char('x') | Key::Delete if self.linking.is_none() => return self.delete(document),
            Key::Char('t') => return self.start_link(),
            _ => {}
        }
        Ok(None)
    }
}
