//! A window: frames go to it without leaving the GPU, and its events become those that a terminal gives.

mod keys;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use glam::{DVec2, UVec2, Vec2};
use winit::dpi::LogicalSize;
use winit::error::OsError;
use winit::event::{DeviceEvent, KeyEvent, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, OwnedDisplayHandle};
use winit::keyboard::PhysicalKey;
use winit::window::{CursorGrabMode, Fullscreen};

use crate::input::{Button, Event, Key, Modifiers, Mouse};
use crate::render::{Layout, Presenter, RenderError, Renderer, Request, Shown};

/// How far a touchpad scrolls for one click of a wheel, in pixels.
const PIXELS_A_CLICK: f64 = 40.0;

pub(crate) struct Window {
    /// It is made for the first frame on each device.
    presenter: Option<Presenter>,
    handle: Arc<winit::window::Window>,
    display: OwnedDisplayHandle,
    title: String,
    pub layout: Layout,
    /// What each key was when it went down. It comes up as the same, whatever Shift did meanwhile.
    held_keys: HashMap<PhysicalKey, Key>,
    held_button: Option<Button>,
    modifiers: Modifiers,
    is_command_held: bool,
    pointer: Vec2,
    /// The parts of a click of the wheel, and of a pixel of motion, that are not yet reported.
    scrolled: f64,
    moved: DVec2,
    may_capture: bool,
    is_captured: bool,
}

impl Window {
    pub fn open(event_loop: &ActiveEventLoop, title: &str, size: UVec2, is_fullscreen: bool) -> Result<Self, OsError> {
        let title = title.replace(char::is_control, " ");
        let attributes = winit::window::Window::default_attributes()
            .with_title(&title)
            .with_inner_size(LogicalSize::new(size.x, size.y))
            .with_fullscreen(is_fullscreen.then_some(Fullscreen::Borderless(None)));
        Ok(Self {
            presenter: None,
            handle: Arc::new(event_loop.create_window(attributes)?),
            display: event_loop.owned_display_handle(),
            title,
            layout: Layout { size: UVec2::ONE, cell_size: UVec2::ONE, pixel_size: Vec2::ONE },
            held_keys: HashMap::new(),
            held_button: None,
            modifiers: Modifiers::default(),
            is_command_held: false,
            pointer: Vec2::ZERO,
            scrolled: 0.0,
            moved: DVec2::ZERO,
            may_capture: false,
            is_captured: false,
        })
    }

    /// In the display's own pixels, and how many of those there are to a point.
    pub fn size(&self) -> (UVec2, f32) {
        (<[u32; 2]>::from(self.handle.inner_size()).into(), self.handle.scale_factor() as f32)
    }

    /// The time from one refresh of the display to the next, where it is known.
    pub fn refresh_interval(&self) -> Option<Duration> {
        Duration::from_secs(1000).checked_div(self.handle.current_monitor()?.refresh_rate_millihertz()?)
    }

    /// A function that puts `notice` before the title, or takes it away. It does not keep the window open.
    pub fn notifier(&self, notice: &str) -> impl Fn(bool) + Send + Sync + use<> {
        let (handle, titles) = (Arc::downgrade(&self.handle), [self.title.clone(), format!("{notice} {}", self.title)]);
        move |is_shown| {
            if let Some(handle) = handle.upgrade() {
                handle.set_title(&titles[usize::from(is_shown)]);
            }
        }
    }

    /// See [`Presenter::show`]. The first frame may move the renderer to another adapter.
    pub fn show(
        &mut self,
        renderer: &mut Renderer,
        request: &Request<'_>,
        is_timed: bool,
    ) -> Result<Shown, RenderError> {
        let presenter = match &mut self.presenter {
            Some(presenter) => presenter,
            none => none.insert(Presenter::new(renderer, self.handle.clone(), self.display.clone())?),
        };
        presenter.show(renderer, self.layout, request, is_timed)
    }

    /// Lets go of all that belongs to the renderer's device.
    pub fn forget_device(&mut self) {
        self.presenter = None;
    }

    /// While this is allowed, a click captures the mouse.
    pub fn allow_capture(&mut self, may_capture: bool) {
        self.may_capture = may_capture;
        self.capture(self.is_captured && may_capture);
    }

    fn capture(&mut self, is_wanted: bool) {
        if is_wanted != self.is_captured {
            // Each system has only one of the two ways.
            let modes: &[_] =
                if is_wanted { &[CursorGrabMode::Locked, CursorGrabMode::Confined] } else { &[CursorGrabMode::None] };
            self.is_captured = modes.iter().any(|&mode| self.handle.set_cursor_grab(mode).is_ok()) && is_wanted;
            self.handle.set_cursor_visible(!self.is_captured);
        }
    }

    pub fn translate_device(&mut self, event: DeviceEvent) -> Option<Event> {
        let DeviceEvent::MouseMotion { delta } = event else { return None };
        self.moved += if self.is_captured { delta.into() } else { DVec2::ZERO };
        let whole = self.moved.trunc();
        self.moved -= whole;
        (whole != DVec2::ZERO).then_some(Event::MouseMoved(whole.as_ivec2()))
    }

    pub fn translate(&mut self, event: WindowEvent) -> Vec<Event> {
        let event = match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => Some(Event::Quit),
            WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. } => Some(Event::Redraw),
            WindowEvent::Focused(false) => {
                self.capture(false);
                self.held_keys.clear();
                self.held_button = None;
                Some(Event::FocusLost)
            }
            WindowEvent::ModifiersChanged(held) => {
                (self.modifiers, self.is_command_held) = (keys::modifiers(held.state()), held.state().super_key());
                None
            }
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => return self.key(&event),
            WindowEvent::CursorMoved { position, .. } => {
                self.pointer = DVec2::new(position.x, position.y).as_vec2();
                self.held_button.filter(|_| !self.is_captured).map(|button| self.mouse(Mouse::Drag(button)))
            }
            WindowEvent::MouseInput { state, button, .. } => keys::button(button).map(|button| {
                self.held_button = state.is_pressed().then_some(button);
                self.capture(self.is_captured || self.may_capture && state.is_pressed());
                self.mouse(if state.is_pressed() { Mouse::Press(button) } else { Mouse::Release(button) })
            }),
            WindowEvent::MouseWheel { delta, .. } => return self.scroll(delta),
            _ => None,
        };
        event.into_iter().collect()
    }

    fn key(&mut self, event: &KeyEvent) -> Vec<Event> {
        if !event.state.is_pressed() {
            return Vec::from_iter(self.held_keys.remove(&event.physical_key).map(Event::KeyUp));
        }
        let (notice, key) = match keys::key(&event.logical_key) {
            Some(Key::Char(typed)) => Event::typing(typed, keys::base(event.physical_key), self.modifiers),
            Some(key) => (None, key),
            None => return Vec::new(),
        };
        if key == Key::Function(11) || key == Key::Enter && self.modifiers.alt {
            if !event.repeat {
                self.handle.set_fullscreen(self.handle.fullscreen().is_none().then_some(Fullscreen::Borderless(None)));
            }
            return Vec::new();
        }
        let quits = match self.is_command_held {
            true => matches!(key, Key::Char('q' | 'w')),
            false => Event::Key(key, self.modifiers).is_quit_key(),
        };
        if quits {
            return vec![Event::Quit];
        }
        let key = *self.held_keys.entry(event.physical_key).or_insert(key);
        notice.into_iter().chain([Event::Key(key, self.modifiers)]).collect()
    }

    fn scroll(&mut self, delta: MouseScrollDelta) -> Vec<Event> {
        self.scrolled += match delta {
            MouseScrollDelta::LineDelta(_, clicks) => f64::from(clicks),
            MouseScrollDelta::PixelDelta(by) => by.y / PIXELS_A_CLICK,
        };
        let clicks = self.scrolled.trunc();
        self.scrolled -= clicks;
        vec![
            self.mouse(if clicks > 0.0 { Mouse::ScrollUp } else { Mouse::ScrollDown });
            (clicks.abs() as usize).min(100)
        ]
    }

    fn mouse(&self, action: Mouse) -> Event {
        let (cell, pixel) =
            (self.pointer.as_uvec2() / self.layout.cell_size, (self.pointer / self.layout.pixel_size).as_uvec2());
        Event::mouse(action, cell, pixel, self.modifiers)
    }
}
