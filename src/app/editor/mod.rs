//! `glyphray edit`: levels and their pixel art. `docs/editor.md` is its manual.
//!
//! In layers, from the bottom: `source`, `shapes` and `document` hold the text; `level`, `art` and `properties` each show and edit
//! a side of it; `state` holds those; `commands` asks questions and acts on all of them; and this file routes events.

mod art;
mod commands;
mod document;
mod drafts;
mod file;
mod layout;
mod level;
mod names;
mod prompt;
mod properties;
mod schema;
mod shapes;
mod source;
mod state;
mod storage;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use glam::UVec2;

use self::document::Document;
use self::layout::Layout;
use self::level::LevelEditor;
use self::properties::Properties;
use self::state::{Editor, Next, Outcome, Prompt};
use self::storage::Storage;
use crate::app::options::{Live, Options};
use crate::app::session::live_samples;
use crate::app::walker::WalkerGame;
use crate::app::widgets::{ACCENT, ALARM, Answer, KeyBar, Row, Style, TITLE, wrap};
use crate::engine::{Game, Moment, Refusal, Screen, Step};
use crate::formats::Loaded;
use crate::grid::Grid;
use crate::input::{Actions, Event, Key};
use crate::scene::{Scene, View};

const NOTE_SECONDS: f32 = 6.0;
const KEYS: [(&str, &str); 5] = [
    ("u U", "undo, redo"),
    ("ctrl-s", "save"),
    ("S", "save under another name"),
    ("q", "quit"),
    ("?", "these keys; those at the bottom can be clicked"),
];

pub fn run(file: &Path, options: &Options, live: &Live) -> crate::app::Result {
    let mut editor = Editor::open(file, drafts::stem_for(file))?;
    let mut renderer = options.renderer()?;
    editor.samples = live_samples(renderer.adapter());
    let play = options.for_play(live, format!("{} - glyphray", editor.storage.file.name()));
    crate::app::session::play_out(editor, &mut renderer, &play)
}

/// The editor as a game that keeps no drafts, for a benchmark.
pub fn open(file: &Path) -> crate::app::Result<impl Game + use<>> {
    Ok(Editor::open(file, None)?)
}

impl Editor {
    /// `drafts` is the start of the names of the file's drafts.
    fn open(path: &Path, drafts: Option<PathBuf>) -> Result<Self, String> {
        let storage = Storage::open(path, drafts)?;
        let mut document = Document::open(storage.file.text.clone(), path)?;
        let whole = document.whole()?;
        let (level, screen) =
            (LevelEditor::new(&document, &whole.level, storage.file.is_new()), Screen::of_pixels(1, 1));
        let (art, properties, prompt, playtest, baked, note) = Default::default();
        let mut editor = Self {
            document,
            storage,
            level,
            art,
            properties,
            prompt,
            playtest,
            baked,
            note,
            screen,
            samples: 1,
            is_stale: true,
        };
        let welcome = match editor.storage.file.warnings.iter().chain(&whole.warnings).next() {
            Some(warning) => warning.clone(),
            None if editor.storage.file.is_new() => {
                "A new level. n puts something at the dot, and a click moves the dot.".to_owned()
            }
            None => "Click a thing to pick it; drag to look round.".to_owned(),
        };
        if editor.fault().is_none() {
            editor.follow(Ok(Next::Say(welcome)));
        }
        editor.prompt = editor.offer_draft();
        Ok(editor)
    }

    /// Acts on an outcome, and returns whether to quit.
    fn follow(&mut self, outcome: Outcome) -> bool {
        self.is_stale = true;
        match outcome {
            Ok(Next::Nothing) => {}
            Ok(Next::Say(text)) => self.note = Some((text, ACCENT, NOTE_SECONDS)),
            Ok(Next::Ask(prompt)) => self.prompt = Some(*prompt),
            Ok(Next::Quit) => return true,
            Err(text) => self.note = Some((text, ALARM, 2.0 * NOTE_SECONDS)),
        }
        self.level.follow(&self.document);
        self.baked.take_if(|baked| baked.revision != self.document.revision);
        self.art.take_if(|art| !art.follow(&self.document));
        self.properties.take_if(|properties| !properties.follow(&self.document));
        false
    }

    fn is_in_level(&self) -> bool {
        self.art.is_none() && self.properties.is_none() && self.prompt.is_none() && self.playtest.is_none()
    }

    fn take_all(&mut self, step: &mut Step<'_>) {
        for (index, &event) in step.events.iter().enumerate() {
            // Each part of a drag is an edit, so those that are overtaken are skipped.
            let is_overtaken = self.art.is_none()
                && level::is_drag(event)
                && step.events.get(index + 1).copied().is_some_and(level::is_drag);
            if is_overtaken
                || !matches!(event, Event::Key(..) | Event::Mouse { .. } | Event::Quit)
                || self.playtest.is_some()
            {
                continue;
            }
            self.note.take_if(|_| matches!(event, Event::Key(..)));
            let (was_in_level, outcome) = (self.is_in_level(), self.take(event, step));
            if self.follow(outcome) {
                return step.quit();
            }
            // A letter that was typed, or pressed with Ctrl, must not fly the eye.
            if !was_in_level || !self.is_in_level() || matches!(event, Event::Key(_, held) if held.control) {
                step.input.release_all();
            }
        }
        if self.is_in_level() {
            self.is_stale |= self.level.step(step, &self.document);
        }
    }

    fn take(&mut self, event: Event, step: &mut Step<'_>) -> Outcome {
        let (layout, takes_text) = (self.layout(), self.prompt.is_some() || self.properties.is_some());
        let event = if takes_text { event } else { step.input.by_base_layout(event) };
        let event = self.key_bar().take(event, layout.keys).unwrap_or(event);
        // Arrows and space draw a line, and Escape takes a drag back.
        let is_for_art =
            |key| self.art.is_some() && matches!(key, Key::Left | Key::Right | Key::Up | Key::Down | Key::Char(' '));
        if !matches!(event, Event::Mouse { .. } | Event::Key(Key::Escape | Key::Shift, _))
            && !matches!(event, Event::Key(key, _) if is_for_art(key))
        {
            self.level.end_drag(&mut self.document);
            if let Some(art) = &mut self.art {
                art.end_drag(&mut self.document);
            }
        }
        if event == Event::Quit {
            return self.ask_to_quit();
        }
        if let Some(mut prompt) = self.prompt.take() {
            return match prompt.take(event, self.screen.cells) {
                Some(Answer::Given(answer)) => prompt.act(answer, self),
                Some(Answer::Cancelled) => self.postpone(),
                None => prompt.ask(),
            };
        }
        match (event, &mut self.properties) {
            (Event::Key(Key::Char('s'), held), _) if held.control => return self.save(Default::default()),
            (Event::Key(Key::Char(key @ ('z' | 'y')), held), _) if held.control => {
                return self.undo_or_redo(key == 'z');
            }
            (Event::Key(Key::Char(_), held), None) if held.control || held.alt => return Ok(Next::Nothing),
            (_, Some(properties)) if !properties.is_left_by(event, layout) => {
                if let Some(line) = properties.take(event, layout, &mut self.document)? {
                    return commands::ask_for(self.document.source(), &line);
                }
            }
            (_, Some(_)) => self.properties = None,
            (Event::Key(Key::Char('q'), _), _) => return self.ask_to_quit(),
            (Event::Key(Key::Char('S'), _), _) => return self.ask_for_name(false),
            (Event::Key(Key::Char('?') | Key::Function(1), _), _) => return self.help(),
            (Event::Key(Key::Char(key @ ('u' | 'U')), _), _) => return self.undo_or_redo(key == 'u'),
            _ if self.art.is_some() => return self.take_for_art(event),
            _ => return self.take_for_level(event, step),
        }
        Ok(Next::Nothing)
    }

    fn undo_or_redo(&mut self, is_undo: bool) -> Outcome {
        let (what, changed) = self.document.undo_or_redo(is_undo)?;
        self.level.pick_changed(&self.document, changed);
        Ok(Next::Say(format!("{}: {what}", if is_undo { "undone (U redoes)" } else { "done again" })))
    }

    fn help(&self) -> Outcome {
        let own = match (&self.art, &self.level.painter) {
            (Some(_), _) => &art::KEYS[..],
            (_, Some(_)) => &level::PAINTER_KEYS,
            _ => &level::KEYS,
        };
        let mut prompt = Prompt::menu("Keys");
        for &(keys, does) in own.iter().chain(&KEYS) {
            prompt.add(Row::new(keys, does), |_| Ok(Next::Nothing));
        }
        prompt.ask()
    }

    fn key_bar(&self) -> KeyBar {
        KeyBar(match (&self.prompt, &self.properties, &self.art) {
            (Some(prompt), ..) => prompt.keys(),
            (_, Some(_), _) => properties::KEYS.to_vec(),
            (.., Some(art)) => art.keys(),
            _ => self.level.keys(&self.document),
        })
    }

    /// The line above the keys.
    fn status(&self) -> Option<(String, Style)> {
        let hint =
            self.properties.as_ref().map(Properties::hint).or_else(|| self.level.hint().filter(|_| self.art.is_none()));
        let note = self.note.clone().map(|(text, style, _)| (text, style));
        note.or(hint.map(|hint| (hint, ACCENT))).or_else(|| self.fault().map(|fault| (fault, ALARM)))
    }
}

impl Game for Editor {
    fn step(&mut self, step: &mut Step<'_>) {
        self.is_stale |= std::mem::replace(&mut self.screen, step.screen) != step.screen;
        if self.playtest.take_if(|_| step.events.contains(&Event::Quit)).is_some() {
            step.input.set_actions(self.actions());
        }
        if let Some(walker) = &mut self.playtest {
            walker.step(step);
            if self.playtest.take_if(|walker| walker.has_left()).is_some() {
                step.input.set_actions(self.actions());
                step.input.release_all();
                self.is_stale = true;
            }
        } else {
            self.take_all(step);
        }
        if let Some(baked) = self.baked.as_mut().filter(|baked| baked.lightmap.is_wanted()) {
            let said =
                baked.lightmap.step(step, true).map(|said| format!("baked, and shown until the next change; {said}"));
            self.follow(Ok(said.into()));
        }
        if let Some((.., left)) = &mut self.note {
            *left -= Step::SECONDS;
        }
        self.is_stale |= self.note.take_if(|(.., left)| *left < 0.0).is_some();
        let is_ending = step.events.iter().any(|event| matches!(event, Event::Signal(_) | Event::Quit));
        if let Some(outcome) = self.poll_file(is_ending) {
            self.follow(outcome);
        }
    }

    fn may_quit(&self) -> bool {
        false
    }

    fn draw(&self, scene: &mut Scene, moment: &Moment) {
        match (&self.playtest, &self.art) {
            (Some(walker), _) => walker.draw(scene, moment),
            (_, Some(art)) => art.draw(scene, &self.document, Layout::new(moment.screen)),
            _ => {
                let layout = Layout::new(moment.screen);
                let camera = self.level.projection(&self.document, layout).view.camera;
                match &self.baked {
                    Some(baked) => {
                        baked.level.add_to(scene, camera, self.level.time());
                        baked.lightmap.add_to(scene);
                    }
                    None => self.level.add_level(scene, &self.document, camera),
                }
                self.level.draw(scene, &self.document, layout);
            }
        }
    }

    fn view(&self, moment: &Moment) -> View {
        match (&self.playtest, &self.art) {
            (Some(walker), _) => walker.view(moment),
            (_, Some(_)) => View::flat(),
            _ => self.level.projection(&self.document, Layout::new(moment.screen)).view.with_samples(self.samples),
        }
    }

    fn end_frame(&mut self, grid: &mut Grid) {
        self.is_stale = false;
        if let Some(walker) = &mut self.playtest {
            return walker.end_frame(grid);
        }
        let mut layout = Layout::new(self.screen);
        let mode = match &mut self.art {
            Some(art) => art.write(grid, &self.document, layout),
            None => self.level.write(grid, &self.document, layout),
        };
        let mark = if self.is_unsaved() {
            " (not saved)"
        } else if self.storage.file.is_read_only {
            " (read-only)"
        } else {
            ""
        };
        layout.title.fill(grid, &[format!("{}{mark}   {mode}", self.storage.file.name())], TITLE);
        self.key_bar().draw(grid, layout.keys);
        if let Some(properties) = &self.properties {
            properties.draw(grid, layout);
        }
        self.baked.iter_mut().for_each(|baked| baked.lightmap.draw_notice(grid));
        if let Some(prompt) = &self.prompt {
            prompt.draw(grid);
        }
        if let Some((text, style)) = self.status().filter(|_| self.prompt.is_none()) {
            let lines = wrap(&text, layout.keys.text_width());
            layout.view.size = UVec2::new(layout.keys.size.x, layout.view.size.y + 1);
            layout.view.cut_bottom(lines.len().min(4) as u32).fill(grid, &lines, style);
        }
    }

    fn has_changed(&self) -> bool {
        let moves = || {
            self.art
                .as_ref()
                .map_or_else(|| self.level.is_animated(&self.document), |art| art.is_animated(&self.document))
        };
        self.is_stale || self.playtest.as_ref().map_or_else(moves, WalkerGame::has_changed)
    }

    fn actions(&self) -> Actions {
        level::with_flying(crate::world::Command::actions())
    }

    fn captures_mouse(&self) -> bool {
        self.playtest.as_ref().is_some_and(WalkerGame::captures_mouse)
    }

    fn load_level(&mut self, path: &Path) -> Result<Loaded, Refusal> {
        Ok(if path == self.document.path() { self.document.whole()? } else { crate::formats::load(path)? })
    }

    fn enter_level(&mut self, path: &Path, loaded: Loaded) -> Result<(), Refusal> {
        self.playtest.as_mut().map_or(Ok(()), |walker| walker.enter_level(path, loaded))
    }

    fn level_refused(&mut self, path: &Path, refusal: Refusal) {
        if let Some(walker) = &mut self.playtest {
            walker.level_refused(path, refusal);
        }
    }
}
