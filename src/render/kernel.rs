//! The kernels, and the WGSL of each variant.
//!
//! A variant is its stage's file, the shared files that `#import` lines name, and constants that leave
//! out what a scene does not use. A software adapter pays even for branches that are never taken.

use std::fmt::Display;

use super::glyph_table::Lattice;
use crate::grid::{Colors, Glyphs};
use crate::scene::Show;

macro_rules! shaders {
    ($folder:literal: $($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../shaders/", $folder, $name, ".wgsl")))),*]
    };
}

const STAGES: &[(&str, &str)] = shaders!("":
    "skin" "assemble" "refit" "trace" "light" "console" "mask" "inspect" "outline" "resample" "blit" "compose" "fade"
    "fit" "quantize" "allot" "paint" "present" "cut"
);
const SHARED: &[(&str, &str)] = shaders!("shared/":
    "art/billboard" "art/colors" "art/draw" "art/flame" "art/mark" "art/picture" "art/shapes" "art/storm"
    "atlas" "beam" "bend" "cell" "choice" "color" "cutout" "details" "dither" "geometry" "glyphs" "grade" "grid" "hash" "heap" "intersect" "invocation" "loop_limit" "nearby"
    "normal" "packet" "palette" "path" "receiver" "sample" "search" "shadow" "site" "sky" "surface" "texture" "translucency"
    "traverse" "view" "vista" "words"
);

bitflags::bitflags! {
    /// What a scene uses. Each is a WGSL constant of the same name.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub(super) struct Features: u32 {
        const MESHES = 1;
        const FRUSTA = 1 << 1;
        const SPHERES = 1 << 2;
        const DISCS = 1 << 3;
        const CUTOUTS = 1 << 4;
        const TEXTURES = 1 << 5;
        const EMISSION_TEXTURES = 1 << 6;
        const SMOOTH = 1 << 7;
        const VERTEX_COLORS = 1 << 8;
        const SKY_PICTURES = 1 << 9;
        const STARS = 1 << 10;
        const FOG = 1 << 11;
        const BILLBOARDS = 1 << 12;
        const PICTURES = 1 << 13;
        const BLENDS = 1 << 14;
        const VISTAS = 1 << 15;
        const FACE_LAYOUTS = 1 << 16;
        const RELIEF = 1 << 17;
        const CONSOLE = 1 << 18;
        const POINTS = 1 << 19;
        const TRANSLUCENCY = 1 << 20;
        const SUNS = 1 << 21;
        const LAMPS = 1 << 22;
        const DETAILS = 1 << 23;
        const SINGLE_SIDED = 1 << 24;
        const CLEAR_SKY = 1 << 25;
    }
}

/// What the kernels that trace rays need to know of a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Traversal {
    features: Features,
    stack_size: u32,
}

impl Traversal {
    pub fn new(features: Features, stack_depth: u32) -> Self {
        // Each tree's NONE, and the slot that `push_if` may write in vain. Coarse steps spare recompiles.
        Self { features, stack_size: (stack_depth + 3).next_multiple_of(64) }
    }

    /// Without what only shading needs, so that more scenes share a kernel.
    pub fn for_shadows(self) -> Self {
        let shapes = Features::MESHES | Features::FRUSTA | Features::SPHERES | Features::DISCS | Features::BILLBOARDS;
        let meshes = Features::POINTS | Features::DETAILS | Features::SINGLE_SIDED;
        let lighting = Features::SUNS | Features::LAMPS | Features::CLEAR_SKY;
        let mut features = self.features & (shapes | meshes | Features::PICTURES | lighting);
        if self.features.contains(Features::CUTOUTS) {
            let alphas = Features::FACE_LAYOUTS | Features::VERTEX_COLORS;
            features |= Features::CUTOUTS | Features::TEXTURES | (self.features & alphas);
        }
        Self { features, ..self }
    }

    fn constants(self) -> String {
        let features =
            Features::all().iter_names().map(|(name, feature)| constant(name, self.features.contains(feature)));
        features.chain([number("STACK_SIZE", self.stack_size)]).collect()
    }
}

/// What the kernels that make cells need to know of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Style {
    pub lattice: Lattice,
    pub colors: Colors,
    pub has_alpha: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kernel {
    Skin,
    Assemble,
    Refit,
    Trace(Traversal),
    Light {
        traversal: Traversal,
        batched: bool,
        averages: bool,
    },
    Console(Traversal),
    Mask(Traversal),
    Inspect(Show),
    Blit {
        has_pictures: bool,
    },
    Compose {
        over_world: bool,
        is_zoom_even: bool,
    },
    Fade {
        is_console: bool,
    },
    Outline {
        is_colorless: bool,
    },
    Resample,
    Fit(Style),
    Quantize(Style),
    Allot,
    Paint,
    #[cfg(any(feature = "tabs", test))]
    Cut,
    #[cfg(any(feature = "window", test))]
    Present {
        is_srgb: bool,
    },
}

impl Kernel {
    pub fn stage(self) -> &'static str {
        match self {
            Self::Skin => "skin",
            Self::Assemble => "assemble",
            Self::Refit => "refit",
            Self::Trace(_) => "trace",
            Self::Light { .. } => "light",
            Self::Console(_) => "console",
            Self::Mask(_) => "mask",
            Self::Fade { .. } => "fade",
            Self::Inspect(_) => "inspect",
            Self::Blit { .. } => "blit",
            Self::Compose { .. } => "compose",
            Self::Outline { .. } => "outline",
            Self::Resample => "resample",
            Self::Fit(_) => "fit",
            Self::Quantize(_) => "quantize",
            Self::Allot => "allot",
            Self::Paint => "paint",
            #[cfg(any(feature = "tabs", test))]
            Self::Cut => "cut",
            #[cfg(any(feature = "window", test))]
            Self::Present { .. } => "present",
        }
    }

    /// Whether it imports `loop_limit.wgsl`.
    pub fn checks_loop_limit(self) -> bool {
        matches!(self, Self::Trace(_) | Self::Light { .. } | Self::Console(_) | Self::Mask(_) | Self::Blit { .. })
    }

    pub fn source(self, has_loop_limit: bool) -> String {
        let mut source = self.constants() + &constant("LOOP_LIMIT", has_loop_limit);
        append(file(STAGES, self.stage()), &mut Vec::new(), &mut source);
        source
    }

    fn constants(self) -> String {
        match self {
            Self::Trace(traversal) | Self::Console(traversal) | Self::Mask(traversal) => traversal.constants(),
            Self::Light { traversal, batched, averages } => {
                traversal.constants() + &constant("BATCHED", batched) + &constant("AVERAGES", averages)
            }
            Self::Inspect(Show::Depth) => constant("SHOW", "DEPTH"),
            Self::Inspect(Show::Normals) => constant("SHOW", "NORMALS"),
            Self::Inspect(_) => constant("SHOW", "COST"),
            Self::Outline { is_colorless } => constant("LINE_LIGHT", if is_colorless { 0.85 } else { 0.3 }),
            Self::Fit(style) | Self::Quantize(style) => style_constants(style),
            Self::Compose { over_world, is_zoom_even } => {
                constant("OVER_WORLD", over_world) + &constant("IS_ZOOM_EVEN", is_zoom_even)
            }
            Self::Blit { has_pictures } => constant("PICTURES", has_pictures),
            Self::Fade { is_console } => constant("CONSOLE", is_console),
            Self::Skin | Self::Assemble | Self::Refit | Self::Resample | Self::Allot | Self::Paint => String::new(),
            #[cfg(any(feature = "tabs", test))]
            Self::Cut => String::new(),
            #[cfg(any(feature = "window", test))]
            Self::Present { is_srgb } => constant("SRGB_SURFACE", is_srgb),
        }
    }
}

fn constant(name: &str, value: impl Display) -> String {
    format!("const {name} = {value};\n")
}

fn number(name: &str, value: u32) -> String {
    constant(name, format_args!("{value}u"))
}

fn style_constants(Style { lattice, colors, has_alpha }: Style) -> String {
    let style = match lattice.glyphs {
        _ if lattice == Lattice::CONSOLE => "LEVELS",
        Glyphs::Ramp => "RAMP",
        Glyphs::Braille => "DOTS",
        _ => "SHAPES",
    };
    let colors = match colors {
        Colors::True => "TRUE_COLOR",
        Colors::Ansi256 => "ANSI_256",
        Colors::Ansi16 => "ANSI_16",
        Colors::None => "NO_COLOR",
    };
    let (pixels, parts) = (lattice.pixels(), lattice.glyphs.parts());
    [
        constant("STYLE", style),
        constant("COLORS", colors),
        number("PIXELS_X", pixels.x),
        number("PIXELS_Y", pixels.y),
        number("PARTS_X", parts.0),
        number("PARTS_Y", parts.1),
        number("FIRST_EXTRA", lattice.first_extra()),
        number("EXTRAS", lattice.extra_count()),
        constant("HAS_ALPHA", has_alpha),
        constant(
            "PATTERN_BYTES",
            if matches!(lattice.glyphs, Glyphs::Sextants | Glyphs::Octants) { "3.8" } else { "3.0" },
        ),
        constant("EXTRA_BYTES", if matches!(lattice.glyphs, Glyphs::Ramp | Glyphs::Ascii) { "1.0" } else { "3.0" }),
    ]
    .concat()
}

fn file(folder: &[(&str, &'static str)], name: &str) -> &'static str {
    folder.iter().find(|(known, _)| *known == name).unwrap_or_else(|| panic!("there is no {name}.wgsl")).1
}

/// Appends a file, and each file that it imports the first time that it is named.
///
/// Lines between `#if NAME` and `#endif` are kept only if that constant is true. So is the body of an `if` that starts with a
/// feature: lavapipe would inline all that it holds before finding it dead, which can double the compile time.
fn append(text: &'static str, imported: &mut Vec<&'static str>, source: &mut String) {
    let (mut is_skipping, mut dead_beyond) = (false, usize::MAX);
    for line in text.lines() {
        match line.split_once(' ').unwrap_or((line, "")) {
            ("#if", name) => is_skipping = !source.contains(&constant(name, true)),
            ("#endif", _) => is_skipping = false,
            _ if is_skipping => {}
            ("#import", name) if imported.contains(&name) => {}
            ("#import", name) => {
                imported.push(name);
                append(file(SHARED, name), imported, source);
            }
            _ if line.trim().is_empty() || indent_of(line) > dead_beyond => {}
            _ => {
                let is_dead = feature_tested_by(line).is_some_and(|name| source.contains(&constant(name, false)));
                dead_beyond = if is_dead { indent_of(line) } else { usize::MAX };
                source.extend([line, "\n"]);
            }
        }
    }
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// The feature that the block which a line opens cannot run without.
fn feature_tested_by(line: &str) -> Option<&str> {
    let condition = line.trim_start().trim_start_matches("} else ").strip_prefix("if ")?;
    let (name, rest) = condition.split_once(' ')?;
    (Features::from_name(name).is_some() && (rest == "{" || rest.starts_with("&& "))).then_some(name)
}
