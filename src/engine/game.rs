//! The whole contract between the engine and a game, in both directions.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};

use glam::{UVec2, Vec2};

use crate::formats::Loaded;
use crate::grid::{Grid, GridFormat};
use crate::input::{Actions, Event, Input};
use crate::render::{Pick, Renderer};
use crate::scene::{Scene, View};

/// Why a game will not change its level. Any error converts to it, and so does a string.
pub type Refusal = Box<dyn Error + Send + Sync>;

/// What a game read from outside in one step, such as the user's options, by name.
pub(super) type Notes = BTreeMap<String, serde_json::Value>;

/// A game, as the [`Engine`](crate::Engine) sees it. The engine holds none of its objects; its page has an example.
pub trait Game {
    /// Advances by [`Step::SECONDS`].
    fn step(&mut self, step: &mut Step<'_>);

    /// Adds the game's things to a scene that is as new, but for its time.
    fn draw(&self, scene: &mut Scene, moment: &Moment);

    /// Says how the scene is seen.
    fn view(&self, moment: &Moment) -> View;

    /// Ends a frame. What is written in `overlay`, which starts blank, shows as real characters over the picture.
    fn end_frame(&mut self, overlay: &mut Grid) {
        let _ = overlay;
    }

    /// Whether a frame now could differ from the last. While none could, a live game renders nothing.
    fn has_changed(&self) -> bool {
        true
    }

    /// Picks the size, the glyphs and the colours, given those that suit the screen.
    fn format(&self, offered: GridFormat) -> GridFormat {
        offered
    }

    /// Names the keys and buttons that [`Step::input`] answers for. It is asked once, at the start.
    fn actions(&self) -> Actions {
        Actions::new()
    }

    /// Whether a click in a window should hide the mouse and keep it, for [looking round](Input::look).
    fn captures_mouse(&self) -> bool {
        false
    }

    /// Whether [`Event::Quit`] ends the game. One that says no can ask its user first, and should let a second one through.
    /// A signal always ends it.
    fn may_quit(&self) -> bool {
        true
    }

    /// The first thing that a [change of level](Step::change_level) asks: whether the game will leave for `path`.
    fn may_leave_for(&mut self, path: &Path) -> Result<(), Refusal> {
        let _ = path;
        Ok(())
    }

    /// The second: to read the level. By default, it is [loaded](crate::load) from the file.
    fn load_level(&mut self, path: &Path) -> Result<Loaded, Refusal> {
        Ok(crate::formats::load(path)?)
    }

    /// The last: to take the level in place of its own. A game that refuses should have changed nothing.
    fn enter_level(&mut self, path: &Path, loaded: Loaded) -> Result<(), Refusal> {
        let _ = (path, loaded);
        Err("this game has no levels".into())
    }

    /// Says that one of those three failed. The game goes on as it was.
    fn level_refused(&mut self, path: &Path, refusal: Refusal) {
        let _ = (path, refusal);
    }
}

/// So that a program can choose its game as it runs.
impl<G: Game + ?Sized> Game for Box<G> {
    fn step(&mut self, step: &mut Step<'_>) {
        (**self).step(step);
    }
    fn draw(&self, scene: &mut Scene, moment: &Moment) {
        (**self).draw(scene, moment);
    }
    fn view(&self, moment: &Moment) -> View {
        (**self).view(moment)
    }
    fn end_frame(&mut self, overlay: &mut Grid) {
        (**self).end_frame(overlay);
    }
    fn has_changed(&self) -> bool {
        (**self).has_changed()
    }
    fn format(&self, offered: GridFormat) -> GridFormat {
        (**self).format(offered)
    }
    fn actions(&self) -> Actions {
        (**self).actions()
    }
    fn captures_mouse(&self) -> bool {
        (**self).captures_mouse()
    }
    fn may_quit(&self) -> bool {
        (**self).may_quit()
    }
    fn may_leave_for(&mut self, path: &Path) -> Result<(), Refusal> {
        (**self).may_leave_for(path)
    }
    fn load_level(&mut self, path: &Path) -> Result<Loaded, Refusal> {
        (**self).load_level(path)
    }
    fn enter_level(&mut self, path: &Path, loaded: Loaded) -> Result<(), Refusal> {
        (**self).enter_level(path, loaded)
    }
    fn level_refused(&mut self, path: &Path, refusal: Refusal) {
        (**self).level_refused(path, refusal);
    }
}

/// What a game is shown on.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Screen {
    /// The size for flat sprites, at zoom 1.
    pub pixels: UVec2,
    /// The cells, unless the screen is of plain pixels.
    pub grid: Option<GridFormat>,
    /// The columns and rows of the overlay. A window of plain pixels has them too.
    pub cells: UVec2,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) icons: Option<Icons>,
}

/// The icons of a wall of tabs, in the screen's pixels. Above the page, only what lies under them is shown.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Icons {
    pub first: Vec2,
    pub pitch: Vec2,
    pub side: f32,
    pub count: UVec2,
    pub page_top: f32,
}

impl Screen {
    /// A screen of character cells.
    pub fn of_cells(format: GridFormat) -> Self {
        Self {
            pixels: format.pixels(),
            grid: Some(format),
            cells: UVec2::new(format.columns, format.rows),
            icons: None,
        }
    }

    /// A screen of square pixels, with no overlay.
    pub fn of_pixels(width: u32, height: u32) -> Self {
        Self { pixels: UVec2::new(width, height), grid: None, cells: UVec2::ZERO, icons: None }
    }

    /// Whether the player can see one of its [pixels](Self::pixels). On a wall of tabs, those between the icons are hidden.
    pub fn shows(&self, pixel: UVec2) -> bool {
        let middle = pixel.as_vec2() + 0.5;
        let is_in_icon_or_page = |icons: Icons| {
            let place = ((middle - icons.first) / icons.pitch).floor();
            let is_icon = place.cmpge(Vec2::ZERO) & place.cmplt(icons.count.as_vec2());
            middle.y >= icons.page_top
                || is_icon.all() && (middle - icons.first - place * icons.pitch).max_element() < icons.side
        };
        pixel.cmplt(self.pixels).all() && self.icons.is_none_or(is_in_icon_or_page)
    }

    /// The width over the height, as it is seen.
    pub fn aspect(&self) -> f32 {
        self.grid.map_or(self.pixels.x as f32 / self.pixels.y as f32, |format| format.aspect())
    }

    /// The width and the height of a pixel as it is seen, in heights of the screen.
    pub fn pixel_extent(&self) -> Vec2 {
        Vec2::new(self.aspect(), 1.0) / self.pixels.as_vec2()
    }
}

/// The update context: what a game is given for one step.
#[doc(alias = "update context")]
#[derive(Debug)]
#[non_exhaustive]
pub struct Step<'a> {
    /// What the user did since the step before.
    pub events: &'a [Event],
    /// What is held, by the names of the game's actions.
    pub input: &'a mut Input,
    /// What the game is shown on; in a replay, what it was shown on.
    pub screen: Screen,
    /// The seconds that the steps before this one come to.
    pub time: f64,
    /// Whether the events come from a [`Recording`](crate::Recording). A game should then leave the user's files alone.
    pub is_replay: bool,
    pub(super) renderer: Option<&'a mut Renderer>,
    pub(super) has_quit: bool,
    pub(super) levels: Vec<PathBuf>,
    pub(super) notes: Notes,
}

impl Step<'_> {
    pub(crate) const RATE: f64 = crate::world::STEP_RATE;

    /// The length of every step, whatever the frame rate: a 60th of a second.
    pub const SECONDS: f32 = crate::world::STEP_SECONDS;

    /// Asks for another level. Once the step is over, each that was asked for is offered to the game in turn:
    /// see [`Game::may_leave_for`].
    pub fn change_level(&mut self, path: impl Into<PathBuf>) {
        self.levels.push(path.into());
    }

    /// What is at one of the [screen's pixels](Screen::pixels), such as the mouse's: see [`Renderer::pick`].
    /// It finds nothing in an engine that is [ticked](crate::Engine::tick_with) without a renderer. A failure is left for
    /// the next frame to report.
    pub fn pick(&mut self, scene: &Scene, view: &View, pixel: UVec2) -> Option<Pick> {
        self.renderer.as_mut()?.pick(scene, view, self.screen.pixels, self.screen.aspect(), pixel).ok()?
    }

    /// Takes something from outside the game, such as a file's contents. A recording keeps what `read` gives, and a
    /// replay has that in its place: `read` is then not called.
    #[cfg(feature = "cli")]
    pub(crate) fn recorded<T>(&mut self, name: &str, read: impl FnOnce() -> Option<T>) -> Option<T>
    where
        T: serde::Serialize + serde::de::DeserializeOwned,
    {
        if self.is_replay {
            return T::deserialize(self.notes.get(name)?).ok();
        }
        let value = read()?;
        self.notes.insert(name.to_owned(), serde_json::to_value(&value).ok()?);
        Some(value)
    }

    /// A host gives one.
    #[cfg(feature = "cli")]
    pub(crate) fn renderer(&mut self) -> Option<&mut Renderer> {
        self.renderer.as_deref_mut()
    }

    /// Makes this step the last.
    pub fn quit(&mut self) {
        self.has_quit = true;
    }
}

/// The draw context: what a game is given to draw a frame.
#[doc(alias = "draw context")]
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Moment {
    /// What the frame is for.
    pub screen: Screen,
    /// The seconds since the last step ended. Carry things on by this much, and they move smoothly at any frame rate.
    pub since_step: f32,
}
