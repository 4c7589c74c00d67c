//! Editing what a level places.

mod catalog;
mod changes;
mod eye;
mod guides;
mod handles;
mod keys;
mod lens;
mod links;
mod pointer;
mod things;

use glam::{DVec3, Vec2, Vec3};

use self::changes::Change;
use self::eye::Eye;
pub use self::eye::with_flying;
use self::handles::{Grid, Tool};
pub use self::keys::KEYS;
use self::lens::Lens;
pub use self::links::{all_names, forget_name, rename};
use self::pointer::Grasp;
pub use self::things::THING_KINDS;
use self::things::{Thing, Things};
use super::document::Document;
use super::layout::Layout;
use super::prompt::Prompt;
use super::source::{Address, fresh_name, quote};
use super::{Next, Outcome};
use crate::app::scroller::Scroller;
use crate::app::widgets::Row;
use crate::engine::Step;
use crate::input::{Event, Mouse};
use crate::level::Level;
use crate::scene::{Camera, Scene};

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
    /// Where the next new thing goes.
    mark: Option<Vec3>,
    time: f64,
    is_paused: bool,
    shows_outlines: bool,
}

pub fn is_drag(event: Event) -> bool {
    matches!(event, Event::Mouse { action: Mouse::Drag(_), .. })
}

impl LevelEditor {
    pub fn new(document: &Document, is_new: bool) -> Self {
        let (eye, things) = (Eye::new(document, is_new), Things::default());
        let (selection, linking, scroller, cut_level, grasp) = Default::default();
        let mark = is_new.then_some(Vec3::ZERO);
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
            shows_outlines: true,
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

    fn links_to(&self, thing: &Thing) -> impl Iterator<Item = &Thing> {
        self.things.all.iter().filter(|other| thing.name.as_ref().is_some_and(|name| other.links.contains(name)))
    }

    fn select(&mut self, document: &Document, address: Option<Address>) {
        self.follow(document);
        self.selection = address.filter(|address| self.things.at(address).is_some());
        self.cut(document);
    }

    /// Picks the thing that is written at an offset of the text.
    pub fn select_at(&mut self, document: &Document, offset: usize) {
        let count = self.things.all.len();
        self.follow(document);
        self.linking = None;
        // A key that was taken from the end of a table is just past it.
        let kept = self.selection.clone().filter(|_| count == self.things.all.len());
        self.select(document, self.things.written_at(offset).map(|thing| thing.address.clone()).or(kept));
    }

    /// Ends a drag where it is.
    pub fn let_go(&mut self, document: &mut Document) {
        if self.grasp.take().is_some() {
            document.settle(self.tool.name());
        }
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
        document.edit(self.tool.name(), |source| change.apply(source, thing))?;
        let is_sent = self.links_to(thing).any(|other| other.kind == "destination") && self.tool == Tool::Move;
        Ok(if is_sent {
            Next::Say("the > that a trigger sends it to stays where it is".to_owned())
        } else {
            Next::Nothing
        })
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
        let links = match self.links_to(&thing).filter(|other| other.kind != "destination").count() {
            0 => String::new(),
            count => format!(", and {count} link{} to it", if count == 1 { "" } else { "s" }),
        };
        document.edit(&format!("deleting {}", thing.label()), |source| {
            source.remove(&thing.address)?;
            thing.name.iter().try_for_each(|name| forget_name(source, name))
        })?;
        self.select(document, None);
        Ok(Next::Say(format!("deleted {}{links}; u brings it back", thing.label())))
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
            (_, None) => {
                let heart = self.things.heart(self.eye.height);
                self.eye.frame(level.up().to_world(heart.center()), heart.size().length() / 3.0);
            }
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
}
