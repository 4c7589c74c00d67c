//! The loop for a browser. The game's clock runs only once the wall is ready, and while its page takes frames.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use glam::{UVec2, Vec2};

use super::pacing::{FramePacer, MOST_SOFTWARE_PIXELS, SIGNAL_LATENCY};
use super::recovery::Recovery;
use super::refiner::Refiner;
use super::{PlayError, PlayOptions, Watchdog, calibration};
use crate::engine::{Engine, Game, Icons, Screen};
use crate::input::{Event, Key};
use crate::output::{CELL, FrameState, Measurement, PageMessage, Signal, Signals, Stop, Tabs, Wall, WallLayout};
use crate::render::{RenderError, Renderer, TileDownsampler, Tiling};
use crate::scene::View;

/// Every pixel crosses a socket, 60 times a second.
const MOST_PIXELS: u32 = 600_000;
/// In points.
const LARGEST_PAGE: f32 = 8000.0;

/// What follows from the size of the page.
struct Arrangement {
    page: Vec2,
    layout: WallLayout,
    cells: UVec2,
    downsampler: TileDownsampler,
}

struct TabsLoop<'a, G> {
    engine: &'a mut Engine<G>,
    renderer: &'a mut Renderer,
    watchdog: &'a Watchdog,
    tabs: Tabs,
    wall: Wall,
    arrangement: Option<Arrangement>,
    pacer: FramePacer,
    recovery: Recovery,
    refiner: Refiner,
    events: Vec<Event>,
    has_started: bool,
    is_calibrating: bool,
    is_stale: bool,
}

/// Returns the signal that ended the game, if one did.
pub(super) fn play<G: Game>(
    engine: &mut Engine<G>,
    renderer: &mut Renderer,
    watchdog: &Watchdog,
    options: &PlayOptions,
    wall: Wall,
) -> Result<Option<i32>, PlayError> {
    let (mut signals, mut ending) = (Signals::catch()?, None);
    let mut host = TabsLoop {
        engine,
        renderer,
        watchdog,
        tabs: Tabs::open(&wall).map_err(PlayError::Browser)?,
        wall: wall.clone(),
        arrangement: None,
        pacer: FramePacer::new(options, 60.0),
        recovery: Recovery::default(),
        refiner: Refiner::new(options),
        events: vec![Event::ReleasesAreReported],
        has_started: false,
        is_calibrating: false,
        is_stale: true,
    };
    while !host.engine.has_quit() {
        match signals.take() {
            Some(Signal::End(number)) => ending = Some(number),
            Some(Signal::Suspend) => drop(signals.stop(Stop::Process)),
            _ => {}
        }
        let wait =
            host.due().map_or(SIGNAL_LATENCY, |due| due.saturating_duration_since(Instant::now()).min(SIGNAL_LATENCY));
        if let Some(message) = host.tabs.receive(wait).map_err(PlayError::Browser)? {
            host.take(message);
        }
        if let Some(number) = ending {
            host.take(PageMessage::Event(Event::Signal(number)));
        }
        if host.due().is_some_and(|due| due <= Instant::now() + Duration::from_millis(1)) {
            host.frame().or_else(|error| host.recover(error))?;
        }
    }
    if host.wall != wall {
        let _ = writeln!(io::stderr(), "\nTo line the tabs up like that again: --measurements {}", host.wall);
    }
    Ok(ending)
}

fn icons_of(layout: &WallLayout) -> Option<Icons> {
    let Tiling { first, pitch, side, count, .. } = layout.tiling;
    // Chrome draws a cross over the icon of each window's selected tab, which is its first.
    let (first, count) = (first + Vec2::X * pitch.x, count.with_x(count.x.checked_sub(1)?));
    Some(Icons { first, pitch, side, count, page_top: layout.above_page / layout.scale as f32 })
}

impl<G: Game> TabsLoop<'_, G> {
    fn is_running(&self) -> bool {
        self.has_started && !self.is_calibrating
    }

    /// When the next frame is, if there is a page to take it.
    fn due(&self) -> Option<Instant> {
        let is_wanted = self.arrangement.is_some() && self.tabs.is_ready() && (self.is_running() || self.is_stale);
        is_wanted
            .then(|| if self.events.is_empty() && !self.is_stale { self.pacer.due } else { self.pacer.due_for_key() })
    }

    fn take(&mut self, message: PageMessage) {
        let was_running = self.is_running();
        match message {
            PageMessage::Size(page) => self.arrange(page.clamp(Vec2::ONE, Vec2::splat(LARGEST_PAGE))),
            PageMessage::Shown => {}
            PageMessage::Event(event @ (Event::Quit | Event::Signal(_))) => {
                self.watchdog.tick(self.engine, self.renderer, [event], self.pacer.clock)
            }
            PageMessage::Event(Event::Key(Key::Function(2), _)) if self.wall.count != UVec2::ZERO => {
                self.is_calibrating ^= true
            }
            PageMessage::Event(Event::Key(key, _)) if self.is_calibrating => self.calibrate(key),
            PageMessage::Start | PageMessage::Event(Event::Key(Key::Enter, _)) if !self.has_started => {
                self.has_started = true
            }
            PageMessage::Event(event) if was_running => self.events.push(event),
            _ => {}
        }
        if self.is_running() != was_running {
            self.events.push(Event::FocusLost);
            self.pacer.last_tick = Instant::now();
        }
        self.is_stale |=
            self.is_running() != was_running || self.is_calibrating && !matches!(message, PageMessage::Shown);
    }

    fn calibrate(&mut self, key: Key) {
        self.is_calibrating = key != Key::Escape;
        if let Some(((measurement, by), page)) =
            calibration::nudge_for(key).zip(self.arrangement.as_ref().map(|old| old.page))
        {
            self.wall.nudge(measurement, by, page.x);
            if let Measurement::Step = measurement {
                self.tabs.restack(self.wall.get(measurement));
            }
            self.arrange(page);
        }
    }

    /// Every tile is sent again after this, which a page that has just been loaded counts on.
    fn arrange(&mut self, page: Vec2) {
        let layout = self
            .wall
            .lay_out(page, if self.renderer.adapter().is_software { MOST_SOFTWARE_PIXELS } else { MOST_PIXELS });
        let cells = (page / CELL).as_uvec2().max(UVec2::ONE);
        self.engine.set_screen(Screen {
            pixels: layout.tiling.picture_size,
            grid: None,
            cells,
            icons: icons_of(&layout),
        });
        self.arrangement =
            Some(Arrangement { page, layout, cells, downsampler: TileDownsampler::new(self.renderer, layout.tiling) });
        self.events.push(Event::Redraw);
        self.is_stale = true;
    }

    fn recover(&mut self, error: RenderError) -> Result<(), RenderError> {
        let page = self.arrangement.take().map(|old| old.page);
        self.recovery.recover(self.renderer, error)?;
        page.into_iter().for_each(|page| self.arrange(page));
        Ok(())
    }

    fn frame(&mut self) -> Result<(), RenderError> {
        let now = if self.is_running() { self.pacer.tick() } else { self.pacer.clock };
        self.watchdog.tick(self.engine, self.renderer, self.events.drain(..), now);
        if self.is_stale {
            self.refiner.forget();
        }
        let has_changed = std::mem::take(&mut self.is_stale) || self.engine.game().has_changed();
        let is_wanted = has_changed || self.refiner.is_unfinished() || self.refiner.is_converging(self.renderer);
        let Some(Arrangement { layout, cells, downsampler, .. }) = self.arrangement.as_mut().filter(|_| is_wanted)
        else {
            return Ok(());
        };

        let (captures_mouse, has_started) =
            (self.engine.game().captures_mouse(), self.has_started || self.is_calibrating);
        let card = self.is_calibrating.then(|| (calibration::pattern(layout), calibration::help(&self.wall, *cells)));
        let frame = self.engine.frame();
        let (scene, view, overlay) = match &card {
            Some((pattern, help)) => (pattern, View::flat(), help),
            None if self.refiner.continues(&frame, has_changed) => {
                let Some(view) = self.refiner.refine(self.renderer, &frame, has_changed)? else { return Ok(()) };
                (frame.scene, view, frame.overlay)
            }
            None => (frame.scene, self.refiner.restart(&frame, frame.view, has_changed), frame.overlay),
        };
        let (picture, tiles) = downsampler.render(self.renderer, scene, &view)?;
        self.tabs.show(layout, &picture, &tiles, FrameState { overlay, has_started, captures_mouse });
        Ok(())
    }
}
