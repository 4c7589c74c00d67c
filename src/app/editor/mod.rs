//! `glyphray edit`: levels and their pixel art. `docs/editor.md` is its manual.

mod art;
mod document;
mod drafts;
mod file;
mod layout;
mod level;
mod prompt;
mod properties;
mod saving;
mod source;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use glam::UVec2;

use self::art::ArtEditor;
use self::document::Document;
use self::layout::Layout;
use self::level::LevelEditor;
use self::prompt::Prompt;
use self::properties::Properties;
use self::saving::Keeper;
use crate::app::options::{Live, Options};
use crate::app::subject::live_samples;
use crate::app::walker::{self, Setting, Walker};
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

/// What follows from a key or an answer, besides what it has changed.
enum Next {
    Nothing,
    Say(String),
    Ask(Box<Prompt>),
    Quit,
}

/// An error is shown to the user, and means that nothing has changed.
type Outcome = Result<Next, String>;

struct Editor {
    document: Document,
    keeper: Keeper,
    level: LevelEditor,
    /// Each of these that there is takes the keys from those above it.
    art: Option<ArtEditor>,
    properties: Option<Properties>,
    prompt: Option<Prompt>,
    trial: Option<Walker>,
    /// With the seconds that it has left.
    note: Option<(String, Style, f32)>,
    screen: Screen,
    samples: u32,
    is_stale: bool,
}

pub fn run(file: &Path, options: &Options, live: &Live) -> crate::app::Result {
    let mut editor = Editor::open(file, drafts::stem_for(file))?;
    let mut renderer = options.renderer()?;
    editor.samples = live_samples(renderer.adapter());
    let play = options.for_play(live, format!("{} - glyphray", editor.keeper.file.name()));
    crate::app::session::play_out(editor, &mut renderer, &play)
}

impl Editor {
    /// `drafts` is the start of the names of the file's drafts.
    fn open(path: &Path, drafts: Option<PathBuf>) -> Result<Self, String> {
        let keeper = Keeper::open(path, drafts)?;
        let document = Document::open(keeper.file.text.clone(), path)?;
        let (level, screen) = (LevelEditor::new(&document, keeper.file.is_new()), Screen::of_pixels(1, 1));
        let (art, properties, prompt, trial, note) = Default::default();
        let mut editor =
            Self { document, keeper, level, art, properties, prompt, trial, note, screen, samples: 1, is_stale: true };
        let welcome = match editor.keeper.file.warnings.iter().chain(&editor.document.loaded().warnings).next() {
            Some(warning) => warning.clone(),
            None if editor.keeper.file.is_new() => {
                "A new level. n puts something at the dot, and a click moves the dot.".to_owned()
            }
            None => "Click a thing to pick it; drag to look round.".to_owned(),
        };
        if editor.fault().is_none() {
            editor.follow(Ok(Next::Say(welcome)));
        }
        editor.prompt = editor.keeper.offer_draft();
        Ok(editor)
    }

    fn layout(&self) -> Layout {
        Layout::new(self.screen)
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
        self.art.take_if(|art| !art.follow(&self.document));
        self.properties.take_if(|properties| !properties.follow(&self.document));
        false
    }

    fn is_in_level(&self) -> bool {
        self.art.is_none() && self.properties.is_none() && self.prompt.is_none() && self.trial.is_none()
    }

    fn take_all(&mut self, step: &mut Step<'_>) {
        for (index, &event) in step.events.iter().enumerate() {
            // Each part of a drag loads the level, so those that are overtaken are skipped.
            let is_overtaken = self.art.is_none()
                && level::is_drag(event)
                && step.events.get(index + 1).copied().is_some_and(level::is_drag);
            if is_overtaken
                || !matches!(event, Event::Key(..) | Event::Mouse { .. } | Event::Quit)
                || self.trial.is_some()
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
            self.level.let_go(&mut self.document);
            self.art.iter_mut().for_each(|art| art.let_go(&mut self.document));
        }
        if event == Event::Quit {
            return self.ask_to_quit();
        }
        if let Some(mut prompt) = self.prompt.take() {
            return match prompt.take(event, self.screen.cells) {
                Some(Answer::Given(answer)) => prompt.act(answer, self),
                Some(Answer::Cancelled) => Ok(self.keeper.leave_draft()),
                None => prompt.ask(),
            };
        }
        match (event, &mut self.properties) {
            (Event::Key(Key::Char('s'), held), _) if held.control => return self.save(Default::default()),
            (Event::Key(Key::Char(key @ ('z' | 'y')), held), _) if held.control => return self.retrace(key == 'z'),
            (Event::Key(Key::Char(_), held), None) if held.control || held.alt => return Ok(Next::Nothing),
            (_, Some(properties)) if !properties.is_left_by(event, layout) => {
                return properties.take(event, layout, &mut self.document);
            }
            (_, Some(_)) => self.properties = None,
            (Event::Key(Key::Char('q'), _), _) => return self.ask_to_quit(),
            (Event::Key(Key::Char('S'), _), _) => return self.ask_for_name(false),
            (Event::Key(Key::Char('?') | Key::Function(1), _), _) => return self.help(),
            (Event::Key(Key::Char(key @ ('u' | 'U')), _), _) => return self.retrace(key == 'u'),
            _ if self.art.is_some() => return self.take_for_art(event),
            _ => return self.take_for_level(event, step),
        }
        Ok(Next::Nothing)
    }

    fn retrace(&mut self, is_undo: bool) -> Outcome {
        let (what, offset) = if is_undo { self.document.undo() } else { self.document.redo() }?;
        self.level.select_at(&self.document, offset);
        Ok(Next::Say(format!("{}: {what}", if is_undo { "undone (U redoes)" } else { "done again" })))
    }

    fn help(&self) -> Outcome {
        let own = if self.art.is_some() { &art::KEYS[..] } else { &level::KEYS[..] };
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

    /// Hands the level to the walker, at the place that it is seen from.
    fn play(&mut self) -> Outcome {
        let setting = Setting { samples: self.samples, is_trial: true, ..Setting::default() };
        let walker =
            Walker::trying(self.document.path(), self.document.loaded().clone(), setting, self.level.flying_camera());
        self.trial = Some(walker.map_err(|error| self.without_path(&error.to_string()))?);
        Ok(Next::Nothing)
    }

    /// A message of the walker's. A console map's lines are not those of the level that is edited.
    fn without_path(&self, message: &str) -> String {
        let rest = message.strip_prefix(&format!("{}:", self.document.path().display()));
        rest.map_or(message, |rest| rest.split_once(' ').map_or(rest, |(_, cause)| cause)).to_owned()
    }

    /// The first thing that is wrong with the file, or that the walker would refuse.
    fn fault(&self) -> Option<String> {
        let of_walker =
            || walker::check(self.document.level(), self.document.path()).err().map(|error| self.without_path(&error));
        self.document
            .faults()
            .first()
            .map(|fault| format!("{fault} (ignored here, and kept in the file)"))
            .or_else(of_walker)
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
        self.trial.take_if(|_| step.events.contains(&Event::Quit));
        if let Some(walker) = &mut self.trial {
            walker.step(step);
            if self.trial.take_if(|walker| walker.has_left()).is_some() {
                step.input.release_all();
                self.is_stale = true;
            }
        } else {
            self.take_all(step);
        }
        self.note.iter_mut().for_each(|(.., left)| *left -= Step::SECONDS);
        self.is_stale |= self.note.take_if(|(.., left)| *left < 0.0).is_some();
        let is_ending = step.events.iter().any(|event| matches!(event, Event::Signal(_) | Event::Quit));
        if let Some(outcome) = self.keep_up(is_ending) {
            self.follow(outcome);
        }
    }

    fn may_quit(&self) -> bool {
        false
    }

    fn draw(&self, scene: &mut Scene, moment: &Moment) {
        match (&self.trial, &self.art) {
            (Some(walker), _) => walker.draw(scene, moment),
            (_, Some(art)) => art.draw(scene, &self.document, Layout::new(moment.screen)),
            _ => self.level.draw(scene, &self.document, Layout::new(moment.screen)),
        }
    }

    fn view(&self, moment: &Moment) -> View {
        match (&self.trial, &self.art) {
            (Some(walker), _) => walker.view(moment),
            (_, Some(_)) => View::flat(),
            _ => self.level.lens(&self.document, Layout::new(moment.screen)).view.with_samples(self.samples),
        }
    }

    fn end_frame(&mut self, grid: &mut Grid) {
        self.is_stale = false;
        if let Some(walker) = &mut self.trial {
            return walker.end_frame(grid);
        }
        let mut layout = Layout::new(self.screen);
        let mode = match &mut self.art {
            Some(art) => art.write(grid, &self.document, layout),
            None => self.level.write(grid, &self.document, layout),
        };
        let mark = if self.is_unsaved() {
            " (not saved)"
        } else if self.keeper.file.is_read_only {
            " (read-only)"
        } else {
            ""
        };
        layout.title.fill(grid, &[format!("{}{mark}   {mode}", self.keeper.file.name())], TITLE);
        self.key_bar().draw(grid, layout.keys);
        self.properties.iter().for_each(|properties| properties.draw(grid, layout));
        self.prompt.iter().for_each(|prompt| prompt.draw(grid));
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
        self.is_stale || self.trial.as_ref().map_or_else(moves, Walker::has_changed)
    }

    fn actions(&self) -> Actions {
        level::with_flying(walker::actions())
    }

    fn captures_mouse(&self) -> bool {
        self.trial.as_ref().is_some_and(Walker::captures_mouse)
    }

    fn load_level(&mut self, path: &Path) -> Result<Loaded, Refusal> {
        Ok(if path == self.document.path() { self.document.loaded().clone() } else { crate::formats::load(path)? })
    }

    fn enter_level(&mut self, path: &Path, loaded: Loaded) -> Result<(), Refusal> {
        self.trial.as_mut().map_or(Ok(()), |walker| walker.enter_level(path, loaded))
    }

    fn level_refused(&mut self, path: &Path, refusal: Refusal) {
        if let Some(walker) = &mut self.trial {
            walker.level_refused(path, refusal);
        }
    }
}

/// However it ends: by a panic too, or by a terminal that has gone.
impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.keeper.keep_draft(self.document.source().text());
    }
}
