//! The shape of a wall of tabs, and where that puts each icon in the picture.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use glam::{UVec2, Vec2};

use crate::render::Tiling;

/// A wall of browser tabs to [play](crate::play) on: windows stacked so that each one's tab strip shows, and under the
/// last, a page. The tabs' icons and the page are all parts of one picture.
///
/// ```
/// let mut options = glyphray::PlayOptions::default();
/// options.tabs = Some(glyphray::Wall::new(4, 20).with_measurements("chrome=60,detail=16")?);
/// # Ok::<(), String>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[doc(alias = "tab wall")]
pub struct Wall {
    /// Tabs and windows.
    pub(crate) count: UVec2,
    /// In the order of `MEASUREMENTS`.
    measurements: [f32; 6],
    pub(crate) browser: Browser,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Browser {
    Usual,
    Given(PathBuf),
    None,
}

#[derive(Clone, Copy)]
pub(crate) enum Measurement {
    First,
    Pitch,
    Step,
    Chrome,
    Icon,
    Detail,
}

const MEASUREMENTS: [(&str, RangeInclusive<f32>); 6] = [
    ("first", 0.0..=1000.0),
    ("pitch", 16.0..=400.0),
    ("step", 16.0..=400.0),
    ("chrome", 0.0..=400.0),
    ("icon", 4.0..=32.0),
    ("detail", 4.0..=16.0),
];

/// On macOS, the window's own buttons come before the first tab.
const FIRST: f32 = if cfg!(target_os = "macos") { 92.0 } else { 48.0 };
/// The part of a page's width that its window's tabs do not share, and that of a window which is not page.
const NOT_FOR_TABS: f32 = 220.0;
const BORDERS: f32 = if cfg!(target_os = "macos") { 0.0 } else { 8.0 };
/// Chrome makes no window narrower than the first, and no tab wider than the second.
const NARROWEST_WINDOW: f32 = 520.0;
const WIDEST_TAB: f32 = 230.0;

impl Wall {
    /// The most windows.
    pub const MAX_WINDOWS: u32 = 16;
    /// The most tabs in a window.
    pub const MAX_TABS: u32 = 60;

    /// So many windows of so many tabs, within the limits. With none of either, it is a plain view in one page.
    pub fn new(windows: u32, tabs: u32) -> Self {
        let count = UVec2::new(tabs.min(Self::MAX_TABS), windows.min(Self::MAX_WINDOWS));
        let count = if count.min_element() == 0 { UVec2::ZERO } else { count };
        Self { count, measurements: [FIRST, 0.0, 40.0, 58.0, 16.0, 8.0], browser: Browser::Usual }
    }

    /// Changes the measurements that `text` has, as `name=number` with commas between. The wall displays in that form.
    ///
    /// | Name | In the screen's points |
    /// |---|---|
    /// | `first` | From the page's left edge to the first icon |
    /// | `pitch` | From one icon to the next. Without it, it follows the window's width |
    /// | `step` | From one window to the next |
    /// | `chrome` | From the last row of icons to the page |
    /// | `icon` | An icon's side |
    /// | `detail` | Not a length: the pixels along that side, from 4 to 16 |
    pub fn with_measurements(mut self, text: &str) -> Result<Self, String> {
        for setting in text.split(',').filter(|setting| !setting.trim().is_empty()) {
            let (name, number) = setting.split_once('=').unwrap_or((setting, ""));
            let index = MEASUREMENTS
                .iter()
                .position(|(known, _)| *known == name.trim())
                .ok_or_else(|| format!("{name:?} is not one of {}", MEASUREMENTS.map(|(known, _)| known).join(", ")))?;
            let range = &MEASUREMENTS[index].1;
            let number = number.trim().parse().ok().filter(|number| range.contains(number));
            self.measurements[index] =
                number.ok_or_else(|| format!("expected {name}=N, from {} to {}", range.start(), range.end()))?;
        }
        Ok(self)
    }

    /// Opens the tabs in this Chrome or Chromium, in place of the one that is found.
    #[must_use]
    pub fn with_browser(self, program: impl Into<PathBuf>) -> Self {
        Self { browser: Browser::Given(program.into()), ..self }
    }

    /// Opens no browser, and prints the tabs' URLs instead.
    #[must_use]
    pub fn without_browser(self) -> Self {
        Self { browser: Browser::None, ..self }
    }

    pub(crate) fn get(&self, measurement: Measurement) -> f32 {
        self.measurements[measurement as usize]
    }

    pub(crate) fn nudge(&mut self, measurement: Measurement, by: f32, page_width: f32) {
        let from = if let Measurement::Pitch = measurement { self.pitch(page_width) } else { self.get(measurement) };
        let range = &MEASUREMENTS[measurement as usize].1;
        self.measurements[measurement as usize] =
            (((from + by) * 100.0).round() / 100.0).clamp(*range.start(), *range.end());
    }

    fn pitch(&self, page_width: f32) -> f32 {
        match self.get(Measurement::Pitch) {
            0.0 => ((page_width - NOT_FOR_TABS) / self.count.x.max(1) as f32).clamp(16.0, WIDEST_TAB),
            given => given,
        }
    }

    /// The widest that fits on a screen, with every tab the same whole number of points.
    pub(crate) fn window_width(&self, screen_width: f32) -> f32 {
        let filled = BORDERS + NOT_FOR_TABS + self.pitch(screen_width - BORDERS).floor() * self.count.x as f32;
        if self.count == UVec2::ZERO { screen_width } else { filled.max(NARROWEST_WINDOW) }
    }

    /// From the top of the first row of icons to the page.
    fn height_above_page(&self) -> f32 {
        let Some(steps) = self.count.y.checked_sub(1) else { return 0.0 };
        steps as f32 * self.get(Measurement::Step) + self.get(Measurement::Icon) + self.get(Measurement::Chrome)
    }

    /// Fits a picture of at most so many pixels to the wall and its page, which is measured in points.
    pub(crate) fn lay_out(&self, page: Vec2, most_pixels: u32) -> WallLayout {
        let whole = page + Vec2::Y * self.height_above_page();
        let pixels_at = |scale: u32| (whole / scale as f32).ceil().as_uvec2();
        let scale =
            (1..).find(|&scale| pixels_at(scale).as_u64vec2().element_product() <= most_pixels.into()).unwrap_or(1);
        let tiling = Tiling {
            picture_size: pixels_at(scale),
            first: Vec2::X * self.get(Measurement::First) / scale as f32,
            pitch: Vec2::new(self.pitch(page.x), self.get(Measurement::Step)) / scale as f32,
            side: self.get(Measurement::Icon) / scale as f32,
            count: self.count,
            detail: self.get(Measurement::Detail) as u32,
        };
        WallLayout { tiling, scale, above_page: self.height_above_page() }
    }
}

/// The measurements, as [`Wall::with_measurements`] takes them.
impl fmt::Display for Wall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let given = MEASUREMENTS.iter().zip(self.measurements).filter(|((_, range), number)| range.contains(number));
        f.write_str(&given.map(|((name, _), number)| format!("{name}={number}")).collect::<Vec<_>>().join(","))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct WallLayout {
    pub tiling: Tiling,
    /// The points along a side of one of the picture's pixels.
    pub scale: u32,
    /// The points of the picture that lie above the page.
    pub above_page: f32,
}
