//! The window's loop, which winit drives.

use std::time::Instant;

use glam::{UVec2, Vec2};
use signal_hook::consts::SIGTERM;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use super::pacing::{FramePacer, MOST_SOFTWARE_PIXELS, SIGNAL_LATENCY};
use super::{PlayError, PlayOptions, Watchdog};
use crate::engine::{Engine, Game, Screen};
use crate::grid::{Glyphs, GridFormat};
use crate::input::{Event, Key};
use crate::output::{Signal, Signals, Stop, Window};
use crate::render::{Layout, Renderer};

const USUAL_SIZE: UVec2 = UVec2::new(960, 592);
/// At a scale factor of 1.
const CELL_HEIGHT: f32 = 16.0;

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
        let handle =
            Window::create(event_loop, title.as_deref().unwrap_or_default(), size, *is_fullscreen).map_err(failure)?;
        Ok(Window::new(handle, self.renderer)?)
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
        }
        self.engine.set_screen(screen);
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
        if !self.engine.has_quit() && (self.is_stale || self.engine.game().has_changed()) {
            let frame = self.engine.frame();
            self.is_stale = !window.show(
                self.renderer,
                frame.scene,
                &frame.view,
                frame.screen.pixels,
                frame.screen.grid,
                frame.overlay,
            )?;
        }
        Ok(())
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
