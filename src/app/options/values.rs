//! Parsers for the values of flags.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use glam::{DVec3, UVec2};

use crate::grid::{Colors, Glyphs};
use crate::level::Up;
use crate::output::{Graphics, Wall};
use crate::render::{Background, Kernels};
use crate::scene::{Color, Show};

pub const GLYPHS: &[(&str, Glyphs)] = &[
    ("ramp", Glyphs::Ramp),
    ("ascii", Glyphs::Ascii),
    ("half", Glyphs::Half),
    ("quadrants", Glyphs::Quadrants),
    ("blocks", Glyphs::Blocks),
    ("sextants", Glyphs::Sextants),
    ("octants", Glyphs::Octants),
    ("braille", Glyphs::Braille),
];
pub const COLORS: &[(&str, Colors)] =
    &[("true", Colors::True), ("256", Colors::Ansi256), ("16", Colors::Ansi16), ("none", Colors::None)];
pub const SHOWS: &[(&str, Shown)] = &[
    ("color", Shown::Color),
    ("backfaces", Shown::Backfaces),
    ("boundaries", Shown::Boundaries),
    ("uv", Shown::Uv),
    ("materials", Shown::Materials),
    ("depth", Shown::Debug(Show::Depth)),
    ("normals", Shown::Debug(Show::Normals)),
    ("cost", Shown::Debug(Show::Cost)),
    ("shadows", Shown::Debug(Show::Shadows)),
];
pub const GRAPHICS: &[(&str, Graphics)] =
    &[("auto", Graphics::Auto), ("cells", Graphics::Cells), ("kitty", Graphics::Kitty), ("sixel", Graphics::Sixel)];
/// Each with whether it is light.
pub const THEMES: &[(&str, bool)] = &[("dark", false), ("light", true)];
/// Each with its azimuth and its elevation.
pub const VIEWS: &[(&str, [f32; 2])] = &[
    ("front", [0.0, 0.0]),
    ("back", [180.0, 0.0]),
    ("right", [90.0, 0.0]),
    ("left", [-90.0, 0.0]),
    ("top", [0.0, 90.0]),
    ("bottom", [0.0, -90.0]),
    ("iso", [45.0, 35.264_39]),
];
/// None leaves the choice to the adapter.
pub type KernelChoice = Option<Kernels>;
pub const KERNELS: &[(&str, KernelChoice)] =
    &[("auto", None), ("gpu", Some(Kernels::Gpu)), ("cpu", Some(Kernels::Cpu))];
pub const UPS: &[(&str, Up)] = &[
    ("x", Up::X),
    ("y", Up::Y),
    ("z", Up::Z),
    ("-x", Up::NegativeX),
    ("-y", Up::NegativeY),
    ("-z", Up::NegativeZ),
    ("left-handed-z", Up::LeftHandedZ),
];

/// What `--show` asks for.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Shown {
    #[default]
    Color,
    Backfaces,
    Boundaries,
    Uv,
    Materials,
    Debug(Show),
}

/// A plane across one of the input's axes.
#[derive(Clone, Copy, PartialEq)]
pub struct SectionPlane {
    pub axis: usize,
    /// Whether what is cut away is on its positive side. Without it, that is the eye's side.
    pub cuts_positive: Option<bool>,
    /// Without it, the plane goes through the middle.
    pub at: Option<f64>,
}

#[derive(Clone)]
pub enum GlyphSet {
    Named(Glyphs),
    Own(String),
}

pub fn name_of<T: PartialEq>(table: &[(&'static str, T)], value: &T) -> &'static str {
    table.iter().find(|(_, known)| known == value).map_or("custom", |(name, _)| name)
}

pub fn one_of<T: Copy + Send + Sync>(table: &'static [(&str, T)]) -> impl TypedValueParser<Value = T> {
    let value_of =
        move |word: String| table.iter().find(|(name, _)| name.eq_ignore_ascii_case(&word)).expect("clap checked it").1;
    PossibleValuesParser::new(table.iter().map(|(name, _)| *name)).map(value_of)
}

/// A word that is not a set's name is a slip, and not a set of its letters.
pub fn glyph_set(text: &str) -> Result<GlyphSet, String> {
    match GLYPHS.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)) {
        Some(&(_, glyphs)) => Ok(GlyphSet::Named(glyphs)),
        None if text.chars().all(|character| character.is_ascii_alphabetic()) => {
            let names: Vec<_> = GLYPHS.iter().map(|(name, _)| *name).collect();
            Err(format!("expected one of {}; or for these very letters, ':{text}'", names.join(", ")))
        }
        None => Ok(GlyphSet::Own(text.strip_prefix(':').unwrap_or(text).to_owned())),
    }
}

/// In bytes a second. With no unit it is in bits, as the speed of a link usually is.
pub fn bandwidth(text: &str) -> Result<f64, &'static str> {
    let (number, unit) = text
        .split_at(text.find(|character: char| !character.is_ascii_digit() && character != '.').unwrap_or(text.len()));
    let unit = unit.trim().trim_end_matches("/s").trim_end_matches("ps");
    let power =
        unit.chars().next().and_then(|prefix| "kmg".find(prefix.to_ascii_lowercase())).map_or(0, |place| place + 1);
    let bits = match &unit[power.min(1)..] {
        "B" | "byte" | "bytes" => Some(8.0),
        "" | "b" | "bit" | "bits" => Some(1.0),
        _ => None,
    };
    let rate =
        number.parse::<f64>().ok().zip(bits).map(|(number, bits)| number * bits * 1000_f64.powi(power as i32) / 8.0);
    rate.filter(|rate| (1000.0..=1e11).contains(rate))
        .ok_or("expected a rate of at least 8kbit a second, such as 1Mbit or 200kB")
}

pub fn number(least: f64, most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        text.parse()
            .ok()
            .filter(|number| (least..=most).contains(number))
            .ok_or(format!("expected a number from {least} to {most}"))
    }
}

pub fn size(most: UVec2) -> impl Fn(&str) -> Result<UVec2, String> + Clone {
    move |text| {
        let size = text.split_once(['x', 'X']).and_then(|(x, y)| Some(UVec2::new(x.parse().ok()?, y.parse().ok()?)));
        size.filter(|size| size.min_element() > 0 && size.cmple(most).all())
            .ok_or(format!("expected a size from 1x1 to {}x{}", most.x, most.y))
    }
}

pub fn wall(text: &str) -> Result<Wall, String> {
    let counts =
        text.split_once(['x', 'X']).and_then(|(windows, tabs)| Some((windows.parse().ok()?, tabs.parse().ok()?)));
    match counts {
        Some((0, 0)) => Ok(Wall::new(0, 0)),
        Some((windows @ 1..=Wall::MAX_WINDOWS, tabs @ 1..=Wall::MAX_TABS)) => Ok(Wall::new(windows, tabs)),
        _ => Err(format!(
            "expected windows and tabs, from 1x1 to {}x{}, or 0x0 for one page; the game or file goes before --tabs",
            Wall::MAX_WINDOWS,
            Wall::MAX_TABS
        )),
    }
}

pub fn measurements(text: &str) -> Result<String, String> {
    Wall::new(0, 0).with_measurements(text).map(|_| text.to_owned())
}

pub fn point(text: &str) -> Result<DVec3, &'static str> {
    let numbers: Option<Vec<f64>> =
        text.split(',').map(|word| word.trim().parse().ok().filter(|number: &f64| number.abs() <= 1e18)).collect();
    numbers
        .and_then(|numbers| numbers.try_into().ok())
        .map(DVec3::from_array)
        .ok_or("expected three numbers within ±1e18, such as 0,1.5,-4")
}

pub fn cell_aspect(text: &str) -> Result<f32, &'static str> {
    let (width, height) = text.split_once([':', 'x', '/']).unwrap_or((text, "1"));
    let aspect = width.parse::<f32>().and_then(|width| Ok(width / height.parse::<f32>()?));
    aspect
        .ok()
        .filter(|aspect| (0.1..=4.0).contains(aspect))
        .ok_or("expected a ratio from 0.1 to 4, such as 0.5 or 1:2")
}

/// It takes `+Z` too.
pub fn up(text: &str) -> Result<Up, &'static str> {
    let found = UPS.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim_start_matches('+')));
    found.map(|&(_, up)| up).ok_or("expected one of x, y, z, -x, -y, -z, left-handed-z")
}

pub fn section(text: &str) -> Result<SectionPlane, &'static str> {
    let (axis, at) = text.split_once('=').map_or((text, None), |(axis, at)| (axis, Some(at)));
    let plane = || {
        let at = at.map(|at| at.trim().parse().ok().filter(|at: &f64| at.abs() <= 1e18).ok_or(())).transpose().ok()?;
        let cuts_positive = axis.starts_with(['+', '-']).then(|| axis.starts_with('+'));
        let axis =
            ["x", "y", "z"].iter().position(|name| name.eq_ignore_ascii_case(axis.trim_start_matches(['+', '-'])))?;
        Some(SectionPlane { axis, cuts_positive, at })
    };
    plane().ok_or("expected an axis, and perhaps the side to cut away and a place, such as x, z=12.5 or -y=0")
}

pub fn color(text: &str) -> Result<Color, &'static str> {
    match csscolorparser::parse(text).map(|color| color.to_rgba8()) {
        Ok([red, green, blue, u8::MAX]) => Ok(Color::hex(u32::from_be_bytes([0, red, green, blue]))),
        _ => Err("expected an opaque colour as CSS has it, such as white or '#0d1117'"),
    }
}

pub fn background(text: &str) -> Result<Background, &'static str> {
    match text.to_lowercase().as_str() {
        "terminal" => Ok(Background::Terminal),
        "transparent" => Ok(Background::Transparent),
        _ => color(text)
            .map(Background::Color)
            .map_err(|_| "expected terminal, transparent, or a colour such as white or '#0d1117'"),
    }
}
