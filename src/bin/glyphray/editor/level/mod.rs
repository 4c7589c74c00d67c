//! Editing what a level places: its state, and what each key does.

mod catalog;
mod changes;
mod eye;
mod guides;
mod handles;
mod lens;
mod links;
mod pointer;
mod things;

use glyphray::glam::{DVec3, Vec2, Vec3};
use glyphray::{Camera, Event, Key, Level, Mouse, Scene, Step};

pub use self::eye::with_flying;
pub use self::links::{all_names, forget_name, rename};
pub use self::things::THING_KINDS;

use self::changes::Change;
use self::eye::{Eye, Plan};
use self::handles::{Grid, Tool};
use self::lens::Lens;
use self::pointer::Grasp;
use self::things::{Thing, Things};
use super::document::Document;
use super::layout::Layout;
use super::prompt::Prompt;
use super::properties::Properties;
use super::source::{Address, fresh_name, quote};
use super::{Editor, Next, Outcome};
use crate::scroller::Scroller;
use crate::widgets::Row;

pub const KEYS: [(&str, &str); 21] = [
    ("click", "pick a thing, and mark the place for the next new one"),
    ("drag", "look round; on a lettered handle, use the tool"),
    ("w a s d, wheel", "fly"),
    ("space c", "fly up, down; in a flat-on view, cut away less, more"),
    ("i j k l", "look round"),
    ("1 2 3 4", "the flying view; from the top, the front, the side"),
    ("f", "bring the picked thing, or everything, into view"),
    ("tab, o", "pick the next thing; pick from a list"),
    ("esc", "pick nothing; stop a drag"),
    ("n", "put a new thing at the mark"),
    ("m r z", "the tool: move, rotate, resize"),
    ("arrows", "use the tool; with nothing picked, look round"),
    ("pgup pgdn, + -", "use the tool upward and downward"),
    ("g, [ ]", "the grid on and off; finer, coarser"),
    ("enter", "edit its keys; with nothing picked, the level's"),
    ("y", "copy it"),
    ("x, del", "delete it"),
    ("t", "link a trigger to a target, or make two boxes portals"),
    ("p", "play from here, and come back"),
    (".", "stop and start what moves"),
    ("b", "draw pixel art"),
];

pub struct LevelEditor {
    things: Things,
    revision: u64,
    selection: Option<Address>,
    /// The trigger or the portal whose other end is being picked.
    linking: Option<Address>,
    eye: Eye,
    /// Takes the place of the eye in a flat level.
    scroller: Option<Scroller>,
    /// The level with what a plan cuts away hidden, and how many things those are.
    cut_level: Option<(Level, usize)>,
    tool: Tool,
    grid: Grid,
    grasp: Option<Grasp>,
    /// Where the last click was, and the way that the surface faces there.
    mark: Option<[Vec3; 2]>,
    time: f64,
    is_paused: bool,
}

pub fn is_drag(event: Event) -> bool {
    matches!(event, Event::Mouse { action: Mouse::Drag(_), .. })
}

impl LevelEditor {
    pub fn new(document: &Document, is_new: bool) -> Self {
        let (eye, things) = (Eye::new(document, is_new), Things::default());
        let (selection, linking, scroller, cut_level, grasp) = Default::default();
        let mark = is_new.then_some([Vec3::ZERO, document.level().up().to_level(Vec3::Y)]);
        let (tool, grid) = (Tool::Move, Grid::for_player(eye.height));
        let mut editor = Self {
            things,
            revision: 0,
            selection,
            linking,
            eye,
            scroller,
            cut_level,
            tool,
            grid,
            grasp,
            mark,
            time: 0.0,
            is_paused: false,
        };
        editor.follow(document);
        editor
    }

    /// Catches up with the document.
    pub fn follow(&mut self, document: &Document) {
        if std::mem::replace(&mut self.revision, document.revision) != document.revision {
            let level = document.level();
            self.things = Things::of(document);
            self.selection.take_if(|address| self.things.at(address).is_none());
            let canvas = level.background.map(|_| Scroller::new(level.canvas.unwrap_or(Scroller::USUAL_CANVAS)));
            self.scroller =
                canvas.map(|fresh| self.scroller.take().filter(|old| old.size == fresh.size).unwrap_or(fresh));
            self.cut(document);
        }
    }

    fn cut(&mut self, document: &Document) {
        let level = document.level();
        let is_cut = |thing: &&Thing| {
            thing.frame.is_some_and(|frame| self.eye.cuts(level.up(), frame))
                && Some(&thing.address) != self.selection.as_ref()
        };
        let cut: Vec<_> = self.things.all.iter().filter(|thing| !thing.objects.is_empty()).filter(is_cut).collect();
        self.cut_level = (!cut.is_empty()).then(|| {
            let mut level = level.clone();
            cut.iter().flat_map(|thing| &thing.objects).for_each(|&index| level.object_mut(index).is_visible = false);
            (level, cut.len())
        });
    }

    fn selected(&self) -> Option<&Thing> {
        self.things.at(self.selection.as_ref()?)
    }

    fn select(&mut self, document: &Document, address: Option<Address>) {
        self.follow(document);
        self.selection = address.filter(|address| self.things.at(address).is_some());
        self.cut(document);
    }

    /// Picks the thing that is written at an offset of the text.
    pub fn select_at(&mut self, document: &Document, offset: usize) {
        self.follow(document);
        (self.linking, self.grasp) = (None, None);
        self.select(document, self.things.written_at(offset).map(|thing| thing.address.clone()));
    }

    pub fn lens(&self, document: &Document, layout: Layout) -> Lens {
        Lens::new(self.eye.camera(layout), document.level(), self.scroller.as_ref(), layout)
    }

    pub fn flying_camera(&self) -> Camera {
        self.eye.flying_camera()
    }

    /// Returns whether the view has changed.
    pub fn step(&mut self, step: &Step<'_>, document: &Document) -> bool {
        self.time += if self.is_paused { 0.0 } else { f64::from(Step::SECONDS) };
        let (before, cut) = (self.eye, self.eye.cut);
        if self.grasp.is_none() && self.scroller.is_none() {
            self.eye.fly(step.input);
        }
        if cut != self.eye.cut {
            self.cut(document);
        }
        before != self.eye
    }

    pub fn is_animated(&self, document: &Document) -> bool {
        !self.is_paused && document.level().is_animated()
    }

    /// The level alone, without the guides.
    fn add_level(&self, scene: &mut Scene, document: &Document, lens: &Lens) {
        let level = self.cut_level.as_ref().map_or(document.level(), |(level, _)| level);
        level.add_to(scene, lens.view.camera, self.time);
        // A plan is seen from afar.
        scene.environment.fog.take_if(|_| self.eye.plan.is_some());
    }

    pub fn hint(&self) -> Option<String> {
        let from = self.things.at(self.linking.as_ref()?)?;
        Some(format!("Link the {} to what? Click it, or pick it with tab or o and press enter.", from.kind))
    }

    pub fn keys(&self, document: &Document) -> Vec<(&'static str, &'static str)> {
        let flying = if self.scroller.is_some() {
            vec![("wasd", "scroll")]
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
                let first = [("arrows + -", self.tool.name())]
                    .into_iter()
                    .chain(others)
                    .chain([("enter", "edit")])
                    .chain(link)
                    .chain(art);
                first.chain([("y", "copy"), ("x", "delete"), ("n", "new"), ("esc", "unpick")]).collect()
            }
            None => [
                vec![("n", "new"), ("tab", "pick"), ("b", "pixel art"), ("enter", "settings"), ("drag", "look")],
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
        [vec![("?", "help")], own, rest.to_vec(), if self.selection.is_some() { flying } else { Vec::new() }].concat()
    }

    /// Uses the tool by one step: rightward, away, or upward.
    fn nudge(&mut self, way: Vec3, document: &mut Document, layout: Layout) -> Outcome {
        let lens = self.lens(document, layout);
        let Some(thing) = self.selected() else {
            match &mut self.scroller {
                Some(scroller) if way.z == 0.0 => scroller.slide(Vec2::new(way.x, -way.y) * 8.0, layout.screen.pixels),
                Some(scroller) => scroller.zoom(way.z as i32),
                None if way.z == 0.0 => {
                    self.eye.drag(Vec2::new(way.x, -way.y) * if self.eye.plan.is_some() { -0.08 } else { 0.08 })
                }
                None => self.eye.zoom(way.z),
            }
            return Ok(Next::Nothing);
        };
        let change = self.tool.nudge(thing, way, self.eye.steering(lens.up), &lens, self.grid);
        document.edit(self.tool.name(), |source| change.apply(source, thing)).map(|()| Next::Nothing)
    }

    fn duplicate(&mut self, document: &mut Document, layout: Layout) -> Outcome {
        let thing = self.selected().ok_or("pick something to copy")?;
        if thing.kind == "camera" {
            return Err("a level has one camera".to_owned());
        }
        let right = if thing.is_flat { DVec3::X } else { self.eye.steering(self.lens(document, layout).up)[0] };
        let (step, width) = (if thing.is_flat { 1.0 } else { self.grid.size }, thing.extent_along(right));
        let copy = document.edit("copy", |source| {
            let (names, mut entries) =
                (all_names(source), source.get(&thing.address).map(|table| source.entries(table)).unwrap_or_default());
            if let Some(((_, value), name)) = entries.iter_mut().find(|(key, _)| key == "name").zip(thing.name.as_ref())
            {
                *value = quote(&fresh_name(name, |name| names.iter().any(|taken| taken == name)));
            }
            let is_lone = source.get(&thing.address.parent()).is_none_or(|parent| !parent.is_list());
            let address =
                source.push(&if is_lone { thing.address.clone() } else { thing.address.parent() }, &entries)?;
            let beside = Change::Shift(right * step * (width / step - 1e-3).ceil().max(1.0));
            thing.at.map_or(Ok(()), |_| beside.apply(source, &Thing { address: address.clone(), ..thing.clone() }))?;
            Ok(address)
        })?;
        self.select(document, Some(copy));
        Ok(Next::Say("copied; the copy is picked".to_owned()))
    }

    fn delete(&mut self, document: &mut Document) -> Outcome {
        let thing = self.selected().ok_or("pick something to delete")?.clone();
        document.edit(&format!("deleting {}", thing.label()), |source| {
            source.remove(&thing.address)?;
            thing.name.iter().try_for_each(|name| forget_name(source, name))
        })?;
        self.select(document, None);
        Ok(Next::Say(format!("deleted {}; u brings it back", thing.label())))
    }

    /// Picks a thing, and turns to it if it is out of sight.
    fn go_to(&mut self, document: &Document, index: usize, layout: Layout) {
        self.select(document, self.things.all.get(index).map(|thing| thing.address.clone()));
        let lens = self.lens(document, layout);
        if self.selected().is_some_and(|thing| thing.at.is_some() && lens.cell_of(thing).is_none()) {
            self.frame(document);
        }
    }

    fn frame(&mut self, document: &Document) {
        let (level, thing) = (document.level(), self.selected().filter(|thing| thing.at.is_some()).cloned());
        match (&mut self.scroller, thing) {
            (Some(scroller), Some(thing)) => scroller.center = thing.center().truncate(),
            (_, Some(thing)) if thing.is_flat => {}
            (_, Some(thing)) => self.eye.frame(level.up().to_world(thing.center()), thing.radius()),
            (_, None) => level
                .bounds()
                .into_iter()
                .for_each(|all| self.eye.frame(level.up().to_world(all.center()), all.size().length() / 2.0)),
        }
    }

    fn list(&self) -> Outcome {
        let mut prompt = Prompt::menu("Pick");
        for (index, thing) in self.things.all.iter().enumerate() {
            prompt.add(Row::new(thing.label(), thing.whereabouts()), move |editor| {
                editor.level.go_to(&editor.document, index, editor.layout());
                editor.level.finish_link(&mut editor.document)
            });
            (self.selection.as_ref() == Some(&thing.address)).then(|| prompt.start_at_last());
        }
        prompt.ask()
    }

    fn press(&mut self, key: Key, is_shifted: bool, document: &mut Document, layout: Layout) -> Outcome {
        match key {
            Key::Escape if self.grasp.take().is_some() => document.cancel(),
            _ if self.grasp.is_some() && !matches!(key, Key::Shift) => {
                self.grasp = None;
                document.settle(self.tool.name());
                return self.press(key, is_shifted, document, layout);
            }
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
                    self.selection.as_ref().and_then(|address| self.things.index_of(address)),
                );
                let next = if is_shifted { now.unwrap_or(0) + count - 1 } else { now.map_or(0, |now| now + 1) };
                self.go_to(document, next % count, layout);
            }
            Key::Char(key @ ('w' | 'a' | 's' | 'd')) => {
                let way = [Vec2::NEG_Y, Vec2::NEG_X, Vec2::Y, Vec2::X]["wasd".find(key).unwrap_or(0)];
                self.scroller.iter_mut().for_each(|scroller| scroller.slide(way * 8.0, layout.screen.pixels));
            }
            Key::Char(key @ '1'..='4') => {
                let focus = self.selected().filter(|thing| !thing.is_flat && thing.at.is_some()).map(Thing::center);
                let plan = [None, Some(Plan::Top), Some(Plan::Front), Some(Plan::Side)][key as usize - '1' as usize];
                self.eye.switch(plan, document.level(), focus, layout);
                self.cut(document);
            }
            Key::Char('m') => self.tool = Tool::Move,
            Key::Char('r') => self.tool = Tool::Rotate,
            Key::Char('z') => self.tool = Tool::Resize,
            Key::Char('g') => self.grid.is_on ^= true,
            Key::Char('[') => self.grid = self.grid.scaled(0.5),
            Key::Char(']') => self.grid = self.grid.scaled(2.0),
            Key::Char('.') => self.is_paused ^= true,
            Key::Char('f') | Key::Home => self.frame(document),
            Key::Char('o') => return self.list(),
            Key::Char('y') if self.linking.is_none() => return self.duplicate(document, layout),
            Key::Char('x') | Key::Delete if self.linking.is_none() => return self.delete(document),
            Key::Char('t') => return self.start_link(),
            _ => {}
        }
        Ok(Next::Nothing)
    }
}

impl Editor {
    pub(super) fn take_for_level(&mut self, event: Event, step: &mut Step<'_>) -> Outcome {
        let layout = self.layout();
        let row = layout.side.click(event).map(|click| click.y as usize);
        match event {
            Event::Key(Key::Enter, _) if self.level.linking.is_some() => self.level.finish_link(&mut self.document),
            _ if row.is_some() || matches!(event, Event::Key(Key::Enter, _)) => {
                let (address, title) = self.level.inspected();
                let rows = super::properties::summary(self.document.source(), &address).rows;
                let key = row.and_then(|row| rows.get(row.checked_sub(1)?)).map(|row| row.label.as_str());
                self.properties = Some(Properties::new(&self.document, address, &title, key));
                Ok(Next::Nothing)
            }
            Event::Key(Key::Char('p'), _) => self.play(),
            Event::Key(Key::Char('n'), _) => {
                self.level.find_mark(&self.document, step, layout);
                catalog::ask(&self.document)
            }
            Event::Key(Key::Char('b'), _) => {
                self.level.find_mark(&self.document, step, layout);
                match self.level.selected().and_then(|thing| thing.art(self.document.source())) {
                    Some(subject) => self.open_art(subject),
                    None => self.list_art(),
                }
            }
            Event::Key(key, held) => self.level.press(key, held.shift, &mut self.document, layout),
            Event::Mouse { action, column, row, pixel, .. } => {
                self.level.point(action, (column, row).into(), pixel, &mut self.document, step)
            }
            _ => Ok(Next::Nothing),
        }
    }
}
