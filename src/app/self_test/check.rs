//! One check: a scene, its right answer, and how far a picture may be from that.

use std::fmt;

use glam::{UVec2, Vec2, Vec3};

use crate::grid::{Glyphs, Grid, GridFormat, Mosaic};
use crate::render::{RenderError, Renderer};
use crate::scene::{Camera, Color, Picture, Scene, View};

/// The eye is on the Z axis, and sees the *wall*: the square from -1 to 1 of the plane z = 0.
pub(super) const EYE: Vec3 = Vec3::new(0.0, 0.0, 4.0);
/// A pixel is wrong if a channel is off by more than this many steps of 255.
pub(super) const STEPS: u8 = 2;
/// A check fails if more than one pixel in so many is wrong.
pub(super) const ONE_IN: usize = 1000;
/// An edge that comes this near a pixel's centre may fall on either side. In pixels.
const EDGE: f32 = 0.02;
const OCTANTS: UVec2 = UVec2::new(2, 4);

pub(super) struct Check {
    pub scene: Scene,
    /// The picture is seen as a square, whatever this is.
    pub size: UVec2,
    pub samples: u32,
    /// Whether the pixels are the octants of cells.
    pub is_of_cells: bool,
    /// The colour that is seen toward a point of the wall.
    pub answer: Box<dyn Fn(Vec2) -> Color>,
}

/// How far a picture is from the answer.
pub(super) struct Difference {
    wrong: usize,
    pixels: usize,
    /// In steps of 255.
    largest: u8,
}

/// The point of the wall at a place in a picture, which is given from 0 to 1 from its top left.
pub(super) fn wall_from_picture(place: Vec2) -> Vec2 {
    (2.0 * place - 1.0) * Vec2::new(1.0, -1.0)
}

/// Which of so many columns and rows of the picture has a point of the wall.
pub(super) fn part_at(point: Vec2, parts: UVec2) -> UVec2 {
    ((point * Vec2::new(1.0, -1.0) + 1.0) / 2.0 * parts.as_vec2()).as_uvec2().min(parts - 1)
}

impl Check {
    pub fn new(scene: Scene, answer: impl Fn(Vec2) -> Color + 'static) -> Self {
        Self { scene, size: UVec2::splat(96), samples: 1, is_of_cells: false, answer: Box::new(answer) }
    }

    pub fn draw(&self, renderer: &mut Renderer) -> Result<Picture, RenderError> {
        let camera = Camera::new(EYE, Vec3::ZERO).with_fov(2.0 * EYE.z.recip().atan().to_degrees());
        let view = View::new(camera).with_samples(self.samples);
        if !self.is_of_cells {
            return renderer.render_pixels(&self.scene, &view, self.size.x, self.size.y);
        }
        let cells = self.size / OCTANTS;
        let mut format = GridFormat::new(cells.x, cells.y).with_glyphs(Glyphs::Octants).with_thrift(0.0);
        format.cell_aspect = cells.y as f32 / cells.x as f32;
        Ok(octants_of(&renderer.render(&self.scene, &view, format)?))
    }

    pub fn compare(&self, picture: &Picture) -> Difference {
        let mut difference = Difference { wrong: 0, pixels: picture.pixels().len(), largest: 0 };
        for (index, pixel) in (0..).zip(picture.pixels()) {
            let centre = UVec2::new(index % self.size.x, index / self.size.x).as_vec2() + 0.5;
            let error_at = |offset: Vec2| {
                let [red, green, blue] =
                    (self.answer)(wall_from_picture((centre + offset) / self.size.as_vec2())).to_srgb8();
                [red, green, blue, 255].into_iter().zip(*pixel).map(|(a, b)| a.abs_diff(b)).fold(0, u8::max)
            };
            let mut error = error_at(Vec2::ZERO);
            if error > STEPS {
                let corners = [[-EDGE, -EDGE], [EDGE, -EDGE], [-EDGE, EDGE], [EDGE, EDGE]];
                error = corners.map(Vec2::from).map(error_at).into_iter().fold(error, u8::min);
            }
            difference.wrong += usize::from(error > STEPS);
            difference.largest = difference.largest.max(error);
        }
        difference
    }
}

/// What a terminal shows of a grid of blocks. Any other glyph comes out clear, which no answer is.
fn octants_of(grid: &Grid) -> Picture {
    Picture::from_fn(grid.columns() * OCTANTS.x, grid.rows() * OCTANTS.y, |x, y| {
        let cell = grid[(x / OCTANTS.x, y / OCTANTS.y)];
        let is_inked =
            Mosaic::of(cell.glyph).map(|mosaic| mosaic.covers((x % OCTANTS.x, y % OCTANTS.y), OCTANTS.into()));
        let color = is_inked.and_then(|is_inked| if is_inked { cell.fg } else { cell.bg }.to_rgb());
        color.map_or([0; 4], |[red, green, blue]| [red, green, blue, 255])
    })
}

impl Difference {
    pub fn is_tolerable(&self) -> bool {
        self.wrong * ONE_IN <= self.pixels
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {} pixels wrong, largest error {}", self.wrong, self.pixels, self.largest)
    }
}
