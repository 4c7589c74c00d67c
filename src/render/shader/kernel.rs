//! The kernels, and the constants of each variant.

use super::cell_sampling::CellSampling;
use super::constants::Constants;
use super::constants::Value::{Bool, Case, F32, U32};
use super::features::Traversal;
use super::files::FILES;
use super::preprocess::{Source, preprocess};
use super::target::{Kernels, Target};
use crate::grid::{Colors, Glyphs};
use crate::scene::Show;

/// What the kernels that make cells need to know of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct CellStyle {
    pub sampling: CellSampling,
    pub colors: Colors,
    pub source: CellSource,
}

/// What cells are made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum CellSource {
    Scene {
        has_alpha: bool,
    },
    /// One that the scene holds.
    Picture {
        has_alpha: bool,
    },
    Ink {
        has_line_glyphs: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ClothKernel {
    Prepare,
    Neighbors,
    Constrain,
    Advance,
    Drape,
}

impl ClothKernel {
    pub const ALL: [Self; 5] = [Self::Prepare, Self::Neighbors, Self::Constrain, Self::Advance, Self::Drape];

    fn file(self) -> &'static str {
        match self {
            Self::Prepare => "simulate/cloth/prepare",
            Self::Neighbors => "simulate/cloth/neighbors",
            Self::Constrain => "simulate/cloth/constrain",
            Self::Advance => "simulate/cloth/advance",
            Self::Drape => "simulate/cloth/drape",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FluidKernel {
    Solids,
    Cut,
    Weigh,
    Diffuse,
    Divergence,
    Relax,
    Project,
    Extrapolate,
    Emit,
    Advect,
    Room,
    Splat,
    Blur,
    Pack,
}

impl FluidKernel {
    pub const ALL: [Self; 14] = [
        Self::Solids,
        Self::Cut,
        Self::Weigh,
        Self::Diffuse,
        Self::Divergence,
        Self::Relax,
        Self::Project,
        Self::Extrapolate,
        Self::Emit,
        Self::Advect,
        Self::Room,
        Self::Splat,
        Self::Blur,
        Self::Pack,
    ];

    fn file(self) -> &'static str {
        match self {
            Self::Solids => "simulate/fluid/solids",
            Self::Cut => "simulate/fluid/cut",
            Self::Weigh => "simulate/fluid/weigh",
            Self::Diffuse => "simulate/fluid/diffuse",
            Self::Divergence => "simulate/fluid/divergence",
            Self::Relax => "simulate/fluid/relax",
            Self::Project => "simulate/fluid/project",
            Self::Extrapolate => "simulate/fluid/extrapolate",
            Self::Emit => "simulate/fluid/emit",
            Self::Advect => "simulate/fluid/advect",
            Self::Room => "simulate/surface/room",
            Self::Splat => "simulate/surface/splat",
            Self::Blur => "simulate/surface/blur",
            Self::Pack => "simulate/surface/pack",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(not(feature = "terminal"), allow(dead_code, reason = "palettes are for sixels"))]
pub(crate) enum PaletteKernel {
    Assign,
    Update,
    Candidates,
    Dither,
}

impl PaletteKernel {
    #[cfg(any(feature = "terminal", test))]
    pub const ALL: [Self; 4] = [Self::Assign, Self::Update, Self::Candidates, Self::Dither];

    fn file(self) -> &'static str {
        match self {
            Self::Assign => "palette/assign",
            Self::Update => "palette/update",
            Self::Candidates => "palette/candidates",
            Self::Dither => "palette/dither",
        }
    }
}

/// One variant of a kernel. Each is compiled once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kernel {
    Cloth(ClothKernel),
    Fluid(FluidKernel),
    Skin,
    Assemble,
    Refit,
    Trace(Traversal),
    /// `Trace` and the resolve in one, for a frame that has no lights.
    Resolving {
        traversal: Traversal,
        averages: bool,
    },
    /// `Trace` and `Light` in one, for packets and one batch of lights.
    Forward {
        traversal: Traversal,
        averages: bool,
    },
    Light {
        traversal: Traversal,
        batched: bool,
        averages: bool,
    },
    Console(Traversal),
    Mask(Traversal),
    Inspect(Show),
    PathTrace(Traversal),
    Gather(Traversal),
    Impostor(Traversal),
    Filter,
    Develop {
        has_clear_sky: bool,
    },
    Outline {
        is_colorless: bool,
    },
    Guides,
    Ink {
        is_guided: bool,
    },
    Backdrop,
    Strokes,
    #[cfg_attr(not(feature = "terminal"), allow(dead_code, reason = "palettes are for sixels"))]
    Palette(PaletteKernel),
    Blit {
        has_pictures: bool,
        /// Rings, lines, flames and storms. lavapipe 22 would work them all out for every primitive.
        has_formulas: bool,
        has_atlas: bool,
    },
    Compose {
        over_traced: bool,
        is_zoom_even: bool,
    },
    Demodulate,
    Atrous,
    Resample,
    Fade {
        is_console: bool,
    },
    #[cfg(any(feature = "tabs", test))]
    Downsample,
    Fit(CellStyle),
    Quantize(CellStyle),
    RateControl,
    Paint,
    #[cfg(any(feature = "window", test))]
    Present {
        is_srgb: bool,
    },
}

impl Kernel {
    /// The file in `shaders/` that has its entry point.
    pub(super) fn file(self, kernels: Kernels) -> &'static str {
        let by_family = |single, packets| match kernels {
            Kernels::Gpu => single,
            Kernels::Cpu => packets,
        };
        match self {
            Self::Cloth(kernel) => kernel.file(),
            Self::Fluid(kernel) => kernel.file(),
            Self::Skin => "deform/skin",
            Self::Assemble => "deform/assemble",
            Self::Refit => "deform/refit",
            Self::Trace(_) | Self::Resolving { .. } => by_family("trace/single/trace", "trace/packets/trace"),
            Self::Forward { .. } => "trace/packets/forward",
            Self::Light { .. } => by_family("trace/single/light", "trace/packets/light"),
            Self::Console(_) => by_family("trace/single/console", "trace/packets/console"),
            Self::Mask(_) => by_family("trace/single/mask", "trace/packets/mask"),
            Self::Inspect(_) => "shading/inspect",
            Self::PathTrace(_) => "transport/path_trace",
            Self::Gather(_) => "transport/gather",
            Self::Impostor(_) => "trace/single/impostor",
            Self::Filter => "transport/filter",
            Self::Develop { .. } => "transport/develop",
            Self::Outline { .. } => "shading/outline",
            Self::Guides => "drawing/guides",
            Self::Ink { .. } => "drawing/ink",
            Self::Backdrop => "post/backdrop",
            Self::Strokes => "post/strokes",
            Self::Palette(kernel) => kernel.file(),
            Self::Blit { .. } => "sprites/blit",
            Self::Compose { .. } => "sprites/compose",
            Self::Demodulate => "denoise/demodulate",
            Self::Atrous => "denoise/atrous",
            Self::Resample => "post/resample",
            Self::Fade { .. } => "post/fade",
            #[cfg(any(feature = "tabs", test))]
            Self::Downsample => "post/downsample",
            Self::Fit(_) => "cells/fit",
            Self::Quantize(_) => "cells/quantize",
            Self::RateControl => "cells/rate_control",
            Self::Paint => "cells/paint",
            #[cfg(any(feature = "window", test))]
            Self::Present { .. } => "cells/present",
        }
    }

    /// The name of its pass, in a profile and in a GPU debugger.
    pub fn name(self) -> &'static str {
        match self {
            // Scripts read this name from `glyphray bench`.
            Self::RateControl => "allot",
            // The families' files have the same names.
            _ => self.file(Kernels::Gpu).rsplit('/').next().unwrap_or_default(),
        }
    }

    /// Whether its rays go every way. Packets are of no use to those, so it has one ray a thread in both families.
    fn scatters(self) -> bool {
        matches!(self, Self::PathTrace(_) | Self::Gather(_) | Self::Impostor(_))
    }

    /// Whether it may stop early and resume in another dispatch: see `loop_budget.wgsl`.
    pub fn runs_in_rounds(self, has_loop_limit: bool) -> bool {
        has_loop_limit && matches!(self, Self::Light { batched: true, .. })
    }

    /// # Panics
    ///
    /// If a file has a faulty directive. The files are built in, and a test assembles the variants.
    pub fn source(self, target: Target) -> Source {
        preprocess(self.file(target.kernels), FILES, &self.constants(target)).unwrap_or_else(|error| panic!("{error}"))
    }

    pub(super) fn constants(self, target: Target) -> Constants {
        let rays = |traversal: Traversal, are_shadow_rays| {
            [traversal.constants(), vec![("SHADOW_RAYS", Bool(are_shadow_rays))]].concat()
        };
        let own = match self {
            Self::Trace(traversal)
            | Self::PathTrace(traversal)
            | Self::Gather(traversal)
            | Self::Impostor(traversal) => rays(traversal, false),
            Self::Resolving { traversal, averages } | Self::Forward { traversal, averages } => {
                [rays(traversal, false), vec![("BATCHED", Bool(false)), ("AVERAGES", Bool(averages))]].concat()
            }
            Self::Develop { has_clear_sky } => vec![("CLEAR_SKY", Bool(has_clear_sky))],
            Self::Light { traversal, batched, averages } => {
                [rays(traversal, true), vec![("BATCHED", Bool(batched)), ("AVERAGES", Bool(averages))]].concat()
            }
            Self::Console(traversal) | Self::Mask(traversal) => rays(traversal, true),
            Self::Inspect(Show::Depth) => vec![("SHOW", Case("DEPTH"))],
            Self::Inspect(Show::Normals) => vec![("SHOW", Case("NORMALS"))],
            Self::Inspect(_) => vec![("SHOW", Case("COST"))],
            Self::Outline { is_colorless } => vec![("LINE_CONTRAST", F32(if is_colorless { 0.85 } else { 0.3 }))],
            Self::Ink { is_guided } => vec![("IS_GUIDED", Bool(is_guided))],
            Self::Guides | Self::Backdrop | Self::Strokes | Self::Palette(_) => Vec::new(),
            Self::Blit { has_pictures, has_atlas, .. } => {
                vec![("PICTURES", Bool(has_pictures)), ("ATLAS", Bool(has_atlas))]
            }
            Self::Compose { over_traced, is_zoom_even } => {
                vec![("OVER_TRACED", Bool(over_traced)), ("IS_ZOOM_EVEN", Bool(is_zoom_even))]
            }
            Self::Fade { is_console } => vec![("CONSOLE", Bool(is_console))],
            Self::Fit(style) | Self::Quantize(style) => style.constants(),
            #[cfg(any(feature = "window", test))]
            Self::Present { is_srgb } => vec![("SRGB_SURFACE", Bool(is_srgb))],
            #[cfg(any(feature = "tabs", test))]
            Self::Downsample => Vec::new(),
            Self::Cloth(_) | Self::Fluid(_) => Vec::new(),
            Self::Filter | Self::Demodulate | Self::Atrous => Vec::new(),
            Self::Skin | Self::Assemble | Self::Refit | Self::Resample | Self::RateControl | Self::Paint => Vec::new(),
        };
        let scheduling = vec![
            ("RESOLVES", Bool(matches!(self, Self::Resolving { .. }))),
            ("FORWARD", Bool(matches!(self, Self::Forward { .. }))),
            ("FORMULAS", Bool(!matches!(self, Self::Blit { has_formulas: false, .. }))),
            ("SCATTERS", Bool(self.scatters())),
            ("PACKETS", Bool(target.kernels == Kernels::Cpu && !self.scatters())),
            ("ROUNDS", Bool(self.runs_in_rounds(target.has_loop_limit))),
        ];
        [own, target.constants(), scheduling].concat()
    }
}

impl CellStyle {
    fn constants(self) -> Constants {
        let Self { sampling, colors, source } = self;
        let has_alpha =
            matches!(source, CellSource::Scene { has_alpha: true } | CellSource::Picture { has_alpha: true });
        let has_shades = colors == Colors::Ansi256 && matches!(source, CellSource::Scene { .. });
        let style = match sampling.glyphs {
            _ if sampling == CellSampling::CONSOLE => "INDEXED",
            Glyphs::Ramp => "RAMP",
            Glyphs::Braille => "DOTS",
            Glyphs::Ascii if source == CellSource::Ink { has_line_glyphs: true } => "LINE_ART",
            _ => "SHAPES",
        };
        let colors = match colors {
            Colors::True => "TRUE_COLOR",
            Colors::Ansi256 => "ANSI_256",
            Colors::Ansi16 => "ANSI_16",
            Colors::None => "NO_COLOR",
        };
        // The mean length of a glyph in UTF-8.
        let pattern_bytes = if matches!(sampling.glyphs, Glyphs::Sextants | Glyphs::Octants) { 3.8 } else { 3.0 };
        let extra_bytes = if matches!(sampling.glyphs, Glyphs::Ramp | Glyphs::Ascii) { 1.0 } else { 3.0 };
        let (pixels, parts) = (sampling.pixels(), sampling.glyphs.parts());
        vec![
            ("STYLE", Case(style)),
            ("COLORS", Case(colors)),
            ("PIXELS_X", U32(pixels.x)),
            ("PIXELS_Y", U32(pixels.y)),
            ("PARTS_X", U32(parts.0)),
            ("PARTS_Y", U32(parts.1)),
            ("FIRST_EXTRA", U32(sampling.first_extra())),
            ("EXTRAS", U32(sampling.extra_count())),
            ("HAS_ALPHA", Bool(has_alpha)),
            ("FIRST_SHADE", U32(sampling.first_shade().filter(|_| has_shades).unwrap_or(0))),
            ("IS_PICTURE", Bool(matches!(source, CellSource::Picture { .. }))),
            ("IS_INKED", Bool(matches!(source, CellSource::Ink { .. }))),
            ("PATTERN_BYTES", F32(pattern_bytes)),
            ("EXTRA_BYTES", F32(extra_bytes)),
        ]
    }
}
