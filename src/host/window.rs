//! The window's loop, which winit drives.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{UVec2, Vec2};
use signal_hook::consts::SIGTERM;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use super::dynamic_resolution::{DynamicResolution, GRID_COARSENESS};
use super::pacing::{COMPILING, FramePacer, MOST_SOFTWARE_PIXELS, SIGNAL_LATENCY};
use super::recovery::Recovery;
use super::refiner::Refiner;
use super::{PlayError, PlayOptions, Watchdog};
use crate::engine::{Engine, Game, Screen};
use crate::grid::{Glyphs, GridFormat};
use crate::input::{Event, Key};
use crate::output::{Signal, Signals, Stop, Window};
use crate::render::{Layout, RenderError, Renderer, Request, Shown};

const USUAL_SIZE: UVec2 = UVec2::new(960, 592);
/// At a scale factor of 1.
const CELL_HEIGHT: f32 = 16.0;
/// The most view rays in a frame, until frames have been timed.
const FIRST_RAYS: f32 = 4.2e6;
const FIRST_SOFTWARE_RAYS: f32 = 6e5;
/// Dynamic resolution leaves at least this many plain pixels: 240 x 135 of a 4K screen's.
const FEWEST_PIXELS: u32 = 32_000;
/// Timing a frame empties the GPU's queue, so it is done no more often than this.
const TIMING_INTERVAL: Duration = Duration::from_millis(60);
/// A software adapter has few pixels to begin with. It keeps them as long as a frame takes no more than this.
const SOFTWARE_FRAME_TIME: Duration = Duration::from_millis(50);

struct WindowLoop<'a, G> {
    engine: &'a mut Engine<G>,
    renderer: &'a mut Renderer,
    watchdog: &'a Watchdog,
    options: &'a PlayOptions,
    window: Option<Window>,
    signals: Signals,
    pacer: FramePacer,
    events: Vec<Event>,
    shows_glyphs: bool,
    is_stale: bool,
    resolution: DynamicResolution,
    refiner: Refiner,
    /// The display shows no frame sooner than this after the last.
    refresh_interval: Duration,
    next_timing: Instant,
    /// When the frame that shows was made, unless it is as good as it can be.
    unrefined_since: Option<Instant>,
    recovery: Recovery,
    ending: Result<Option<i32>, PlayError>,
}

/// Returns the signal that ended the game, if one did.
pub(super) fn play<G: Game>(
    engine: &mut Engine<G>,
    renderer: &mut Renderer,
    watchdog: &Watchdog,
    options: &PlayOptions,
) -> Result<Option<i32>, PlayError> {
    let mut builder = EventLoop::builder();
    // The default menu's Cmd-Q ends the program at once, with no word to the game.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    // A test is not on the main thread.
    #[cfg(all(test, target_os = "linux"))]
    winit::platform::x11::EventLoopBuilderExtX11::with_any_thread(&mut builder, true);
    let event_loop = builder.build().map_err(failure)?;
    let mut host = WindowLoop {
        engine,
        renderer,
        watchdog,
        options,
        window: None,
        signals: Signals::catch()?,
        pacer: FramePacer::new(options, 60.0),
        events: vec![Event::ReleasesAreReported],
        shows_glyphs: options.glyphs.is_some(),
        is_stale: true,
        resolution: DynamicResolution::default(),
        refiner: Refiner::new(options),
        refresh_interval: Duration::ZERO,
        next_timing: Instant::now(),
        unrefined_since: None,
        recovery: Recovery::default(),
        ending: Ok(None),
    };
    event_loop.run_app(&mut host).map_err(failure)?;
    host.ending
}

/// winit's errors begin with the place in its own source.
fn failure(error: impl ToString) -> PlayError {
    let text = error.to_string();
    PlayError::Window(
        text.split_once(": ").filter(|_| text.starts_with("os error at")).map_or(&*text, |(_, cause)| cause).to_owned(),
    )
}

impl<G: Game> WindowLoop<'_, G> {
    fn cell_size(&self, scale_factor: f32) -> UVec2 {
        let size = Vec2::new(self.options.cell_aspect.unwrap_or(0.5), 1.0) * CELL_HEIGHT * scale_factor;
        size.round().as_uvec2().clamp(UVec2::ONE, UVec2::splat(256))
    }

    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<Window, PlayError> {
        let PlayOptions { window: title, pixels, cells, is_fullscreen, .. } = self.options;
        let size = pixels.or(cells.map(|cells| cells * self.cell_size(1.0))).unwrap_or(USUAL_SIZE);
        let window =
            Window::open(event_loop, title.as_deref().unwrap_or_default(), size, *is_fullscreen).map_err(failure)?;
        self.renderer.replace_compile_listener(Some(Arc::new(window.notifier(COMPILING))));
        Ok(window)
    }

    /// Fits the screen to the window.
    fn arrange(&mut self) {
        let Some((size, scale_factor)) = self.window.as_ref().map(Window::size) else { return };
        let (size, cell_size) = (size.max(UVec2::ONE), self.cell_size(scale_factor));
        let cells = (size / cell_size).clamp(UVec2::ONE, UVec2::new(GridFormat::MAX_COLUMNS, GridFormat::MAX_ROWS));
        let is_spared = self.renderer.adapter().is_software && self.options.pixels.is_none();
        let pixels_at = |scale: u32| (size + scale - 1) / scale;
        let fits = |pixels: UVec2| {
            pixels.max_element() <= Renderer::MAX_PIXELS
                && (!is_spared || pixels.element_product() <= MOST_SOFTWARE_PIXELS)
        };
        let scale = (1..).find(|&scale| fits(pixels_at(scale))).unwrap_or(1);

        let (screen, pixel_size) = if self.shows_glyphs {
            let format = self.options.format(GridFormat::new(cells.x, cells.y).with_glyphs(Glyphs::Octants));
            let cell_aspect = cell_size.x as f32 / cell_size.y as f32;
            (Screen::of_cells(GridFormat { cell_aspect, ..format }), cell_size.as_vec2() / Vec2::new(1.0, 2.0))
        } else {
            (Screen { pixels: pixels_at(scale), grid: None, cells, icons: None }, Vec2::splat(scale as f32))
        };
        if let Some(window) = &mut self.window {
            window.layout = Layout { size, cell_size, pixel_size };
            self.refresh_interval = window.refresh_interval().unwrap_or_default();
        }
        self.engine.set_screen(screen);
        self.refiner.forget();
        self.events.push(Event::Redraw);
        self.is_stale = true;
    }

    fn frame(&mut self) -> Result<(), PlayError> {
        // On X11, a resize event can be lost as the window leaves the full screen.
        if self.window.as_ref().is_some_and(|window| window.size().0.max(UVec2::ONE) != window.layout.size) {
            self.arrange();
        }
        let Some(window) = &mut self.window else { return Ok(()) };
        self.watchdog.tick(self.engine, self.renderer, self.events.drain(..), self.pacer.tick());
        window.allow_capture(self.engine.game().captures_mouse());
        self.is_stale |= self.engine.game().has_changed();
        let has_rested =
            self.unrefined_since.is_some_and(|since| since.elapsed() >= self.resolution.rest(self.pacer.interval));
        if self.engine.has_quit() || !self.is_stale && !has_rested && !self.refiner.is_converging(self.renderer) {
            return Ok(());
        }
        let was_software = self.renderer.adapter().is_software;
        self.draw().or_else(|error| self.recover(error))?;
        if self.renderer.adapter().is_software != was_software {
            self.arrange();
        }
        Ok(())
    }

    /// Draws the game: as well as time allows if it is stale, and else as well as it can be.
    fn draw(&mut self) -> Result<(), RenderError> {
        let Some(window) = &mut self.window else { return Ok(()) };
        let (frame, start) = (self.engine.frame(), Instant::now());
        let Screen { pixels, grid: format, .. } = frame.screen;
        let adapts = !self.options.keeps_samples && frame.scene.is_traced();
        let refines = self.refiner.continues(&frame, self.is_stale);
        let is_in_motion = adapts && !refines && (self.is_stale || self.refiner.is_converging(self.renderer));
        let affordable = if self.renderer.adapter().is_software { FIRST_SOFTWARE_RAYS } else { FIRST_RAYS };
        self.resolution.assume_load(pixels.element_product() as f32 * frame.view.samples as f32 / affordable);
        let view = match format {
            _ if !adapts => frame.view,
            _ if !is_in_motion => self.resolution.at_rest(frame.view),
            Some(_) => self.resolution.in_motion(frame.view, GRID_COARSENESS),
            None => self.resolution.in_motion(frame.view, (pixels.element_product() / FEWEST_PIXELS).max(1).ilog2()),
        };
        let view = match refines {
            true => self.refiner.refine(self.renderer, &frame, self.is_stale)?,
            false => Some(self.refiner.restart(&frame, view, self.is_stale)),
        };
        let Some(view) = view else { return Ok(()) };
        let request = Request { scene: frame.scene, view, pixels, format, overlay: frame.overlay };
        match window.show(self.renderer, &request, is_in_motion && start >= self.next_timing)? {
            Shown::Not => {
                // A hidden window may have traced nothing.
                self.refiner.forget();
                self.is_stale |= refines;
                return Ok(());
            }
            Shown::Untimed => {}
            Shown::In(time) => {
                let least = if self.renderer.adapter().is_software { SOFTWARE_FRAME_TIME } else { Duration::ZERO };
                self.resolution.note(time, self.pacer.interval.max(self.refresh_interval).max(least));
                self.next_timing = start + TIMING_INTERVAL;
            }
        }
        let unfinished_since = self.unrefined_since.filter(|_| self.refiner.is_unfinished());
        (self.is_stale, self.unrefined_since) = (false, is_in_motion.then(Instant::now).or(unfinished_since));
        Ok(())
    }

    fn recover(&mut self, error: RenderError) -> Result<(), RenderError> {
        self.window.iter_mut().for_each(Window::forget_device);
        self.refiner.forget();
        self.is_stale = true;
        self.recovery.recover(self.renderer, error)
    }
}

impl<G: Game> ApplicationHandler for WindowLoop<'_, G> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match self.open(event_loop) {
            Ok(window) => self.window = Some(window),
            Err(error) => self.ending = Err(error),
        }
        self.arrange();
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.is_stale |= event == WindowEvent::RedrawRequested;
        if let (WindowEvent::Moved(_), Some(window)) = (&event, &self.window) {
            self.refresh_interval = window.refresh_interval().unwrap_or_default();
        }
        for event in self.window.as_mut().map(|window| window.translate(event)).unwrap_or_default() {
            match event {
                Event::Key(Key::Function(10), _) => {
                    self.shows_glyphs ^= true;
                    self.arrange();
                }
                Event::Redraw => self.arrange(),
                event => self.events.push(event),
            }
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let Some(event) = self.window.as_mut().and_then(|window| window.translate_device(event)) {
            self.events.push(event);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        match self.signals.take() {
            Some(Signal::End(number)) if self.ending.is_ok() => {
                self.events.push(Event::Signal(number));
                self.ending = Ok(Some(number));
            }
            Some(Signal::Suspend) => drop(self.signals.stop(Stop::Process)),
            _ => {}
        }
        let due = if self.events.is_empty() && !self.is_stale { self.pacer.due } else { self.pacer.due_for_key() };
        if self.ending.is_ok()
            && Instant::now() >= due
            && let Err(error) = self.frame()
        {
            self.ending = Err(error);
        }
        if self.engine.has_quit() || self.ending.is_err() {
            event_loop.exit();
        }
        event_loop.set_control_flow(ControlFlow::WaitUntil(self.pacer.due.min(Instant::now() + SIGNAL_LATENCY)));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // Quitting from the Dock, or logging out of macOS, ends the program as soon as this returns.
        if !self.engine.has_quit() && self.ending.is_ok() {
            self.watchdog.tick(self.engine, self.renderer, [Event::Signal(SIGTERM)], self.pacer.clock);
            self.ending = self.watchdog.recorder.finish().map(|()| None);
        }
        // A surface has to go before its display does.
        self.window = None;
    }
}
