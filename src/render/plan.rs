//! Planning a frame: from what the caller asked for to the parameters of its picture and its grid.

use glam::{UVec2, Vec2};

use super::cells::{GridLayout, Typeface};
use super::device::{RenderError, checked_size};
use super::shader::{Background, CellSampling, CellSource, FrameParams, Ink, Paper};
use crate::grid::{Colors, Glyphs, GridFormat};
use crate::scene::{Lighting, Scene, Show, View};

pub(super) const MAX_PIXELS: u32 = 8192;
/// A picture in more cells than this is sampled as coarsely as a traced one, to spare memory.
const MOST_FINEST_CELLS: u32 = 1 << 16;

pub(super) fn checked_pixels(size: UVec2) -> Result<UVec2, RenderError> {
    checked_size("pixels", size, UVec2::splat(MAX_PIXELS))
}

/// A frame of plain pixels, which is `aspect` times as wide as it is high.
pub(super) fn plan_view(view: &View, size: UVec2, aspect: f32) -> Result<FrameParams, RenderError> {
    match fault_of(view, aspect) {
        Some(fault) => Err(RenderError::Invalid(fault)),
        None => Ok(FrameParams::new(view, size, aspect)),
    }
}

/// Why a view cannot be rendered, if it cannot.
fn fault_of(view: &View, aspect: f32) -> Option<String> {
    let camera = view.camera;
    if !(camera.eye - camera.look_at + camera.roll).is_finite() {
        Some("the camera is not at a finite place".to_owned())
    } else if !(camera.fov > 0.0 && camera.fov < 180.0) {
        Some(format!("a field of view of {} degrees is not between 0 and 180", camera.fov))
    } else if let Some(height) = camera.orthographic.filter(|height| !(1e-18..=1e18).contains(height)) {
        Some(format!("an orthographic height of {height} is not between 1e-18 and 1e18"))
    } else if !(aspect > 0.0 && aspect.is_finite()) {
        Some("a cell's aspect must be a positive number".to_owned())
    } else if !(1..=View::MAX_SAMPLES).contains(&view.samples) {
        Some(format!("{} samples is not between 1 and {}", view.samples, View::MAX_SAMPLES))
    } else if view.zoom == 0 {
        Some("a zoom must be 1 or more".to_owned())
    } else {
        None
    }
}

/// A frame of square pixels.
pub(super) fn plan_pixels(view: &View, size: UVec2) -> Result<FrameParams, RenderError> {
    plan_view(view, checked_pixels(size)?, size.x as f32 / size.y as f32)
}

/// The same, for a scene on some paper.
pub(super) fn plan_picture(scene: &Scene, view: &View, size: UVec2, paper: Paper) -> Result<FrameParams, RenderError> {
    Ok(FrameParams { background: background_of(scene, paper), ..plan_pixels(view, size)? })
}

fn background_of(scene: &Scene, paper: Paper) -> Option<Background> {
    paper.background.or(scene.environment.backdrop.filter(|_| scene.is_traced()).map(Background::Color))
}

/// The picture that a grid is made from, and how.
pub(super) fn plan_cells(
    scene: &Scene,
    view: &View,
    mut format: GridFormat,
    typeface: &Typeface,
    paper: Paper,
) -> Result<(FrameParams, GridLayout), RenderError> {
    let most = UVec2::new(GridFormat::MAX_COLUMNS, GridFormat::MAX_ROWS);
    let cells = checked_size("cells", UVec2::new(format.columns, format.rows), most)?;
    let plain = plan_view(view, cells, format.aspect())?;
    check_format(format, typeface)?;

    let content = Content::of(scene, view, format.glyphs);
    let plain =
        FrameParams { background: background_of(scene, paper), is_console: content == Content::Console, ..plain };
    let ink = choose_ink(content, scene, view, &plain, format, paper);
    let (sampling, samples) = choose_sampling(content, format.glyphs, cells, plain.samples);
    let full_size = cells * sampling.pixels();
    let frame = FrameParams {
        size: full_size,
        samples,
        // A canvas pixel is half a cell.
        pixels_per_canvas: plain.pixels_per_canvas * sampling.pixels().as_vec2() / Vec2::new(1.0, 2.0),
        is_colorless: format.colors == Colors::None,
        is_for_cells: true,
        has_outlines: content == Content::Lit && has_few_tones(format) && ink.is_none_or(|ink| !ink.is_guided),
        ink,
        ..plain
    };
    let frame = reduced(frame, scene, view);

    // These two have an exact answer, which is worth its bytes.
    if matches!(content, Content::Flat | Content::Console) {
        format.thrift = 0.0;
    }
    let is_covered = matches!(frame.background, Some(Background::Color(_)));
    let source = match ink {
        Some(ink) => CellSource::Ink { has_line_glyphs: ink.has_line_glyphs && format.glyphs == Glyphs::Ascii },
        None if content == Content::Picture => CellSource::Picture { has_alpha: !is_covered },
        None => CellSource::Scene { has_alpha: !is_covered && frame.has_clear_sky(scene) },
    };
    let layout = GridLayout {
        format,
        sampling: sampling.with_custom(&typeface.characters),
        picture_scale: frame.size.as_vec2() / full_size.as_vec2(),
        source,
        paper: match frame.background {
            Some(Background::Color(color)) => Some(color.to_srgb8()),
            None if ink.is_none() || content != Content::Picture && !frame.has_clear_sky(scene) => Some([0; 3]),
            _ => None,
        },
    };
    Ok((frame, layout))
}

fn check_format(format: GridFormat, typeface: &Typeface) -> Result<(), RenderError> {
    if !(0.0..=1e6).contains(&format.thrift) {
        return Err(RenderError::Invalid(format!("a thrift of {} is not between 0 and 1000000", format.thrift)));
    }
    if format.glyphs == Glyphs::Custom && typeface.characters.is_empty() {
        return Err(RenderError::Invalid("no custom glyphs have been set".to_owned()));
    }
    Ok(())
}

/// What a frame shows, as far as it matters to the cells.
#[derive(Clone, Copy, PartialEq)]
enum Content {
    /// A picture that the scene holds.
    Picture,
    /// Only sprites on a background.
    Flat,
    /// A 3D scene, as a debug view.
    Debug,
    /// A 3D scene, in the console look.
    Console,
    /// A 3D scene, lit in the usual way.
    Lit,
}

impl Content {
    fn of(scene: &Scene, view: &View, glyphs: Glyphs) -> Self {
        if scene.picture.is_some() {
            Self::Picture
        } else if !scene.is_traced() {
            Self::Flat
        } else if view.show != Show::Color {
            Self::Debug
        } else if glyphs == Glyphs::Ramp && scene.environment.has_console_ramp {
            Self::Console
        } else {
            Self::Lit
        }
    }
}

/// Glyphs that have few tones are ink on a plain ground, unless a likeness in two colours a cell is wanted.
fn choose_ink(
    content: Content,
    scene: &Scene,
    view: &View,
    frame: &FrameParams,
    format: GridFormat,
    paper: Paper,
) -> Option<Ink> {
    let is_colorless = format.colors == Colors::None;
    let wants_drawing = match format.glyphs {
        Glyphs::Ascii => view.drawing.is_some() || paper.takes_line_art,
        // A few characters need their two colours, unless a background is asked for.
        Glyphs::Custom if !is_colorless && paper.background.is_none() => false,
        _ => view.drawing.is_some(),
    };
    let is_drawing = wants_drawing && content == Content::Lit;
    let has_own_ground = !is_colorless && matches!(format.glyphs, Glyphs::Ascii | Glyphs::Custom);
    let (is_wanted, is_on_light) = match frame.background {
        Some(Background::Color(color)) if !is_colorless => (!has_own_ground, color.0.element_sum() > 0.75),
        None if !is_colorless => (false, paper.is_light && frame.has_clear_sky(scene)),
        background => (background.is_some() || paper.is_light, paper.is_light),
    };
    let may_be = (is_colorless || format.glyphs.is_sparse()) && content != Content::Console;
    let is_guided = is_drawing && frame.lighting(scene) != Lighting::Traced;
    (may_be && (is_wanted || is_drawing)).then_some(Ink {
        is_on_light,
        is_guided,
        has_line_glyphs: is_guided && matches!(format.glyphs, Glyphs::Ascii | Glyphs::Braille),
        is_lettering: view.drawing == Some(crate::scene::Drawing::Lettering),
    })
}

/// The pixels of a cell, and the samples of each of those.
fn choose_sampling(content: Content, glyphs: Glyphs, cells: UVec2, samples: u32) -> (CellSampling, u32) {
    match (content, glyphs) {
        (Content::Picture, _) if cells.element_product() <= MOST_FINEST_CELLS => (CellSampling::finest(glyphs), 1),
        // Half blocks show flat art exactly, and every set of blocks has them.
        (Content::Flat, Glyphs::Quadrants | Glyphs::Blocks | Glyphs::Sextants | Glyphs::Octants) => {
            CellSampling::new(Glyphs::Half, 1)
        }
        (Content::Console, _) => (CellSampling::CONSOLE, 1),
        _ => CellSampling::new(glyphs, samples),
    }
}

/// Dynamic resolution. Each halving of the rays takes rows, and then columns. Sprites keep all their pixels.
pub(super) fn reduced(frame: FrameParams, scene: &Scene, view: &View) -> FrameParams {
    let size = (frame.size >> UVec2::new(view.coarseness / 2, view.coarseness.div_ceil(2))).max(UVec2::ONE);
    if !scene.is_traced() || frame.show != Show::Color || frame.is_console {
        frame
    } else if scene.sprites.is_empty() && scene.interface.is_empty() {
        FrameParams { size, ..frame }
    } else {
        FrameParams { traced_size: Some(size), ..frame }
    }
}

/// Whether two things of like brightness would run together without an outline.
fn has_few_tones(format: GridFormat) -> bool {
    format.colors == Colors::None || matches!(format.glyphs, Glyphs::Ascii | Glyphs::Custom | Glyphs::Braille)
}
