//! What is drawn with a model to measure it by: the section plane, the grid and the axes.

use glam::{DVec3, UVec2, Vec2, Vec3};

use super::ViewedLevel;
use crate::app::options::values::SectionPlane;
use crate::engine::Screen;
use crate::grid::{CellColor, Grid};
use crate::scene::{Bounds, Camera, Color, GroundGrid, Section, Stroke};

const AXIS_COLORS: [u32; 3] = [0xf04848, 0x40c050, 0x5088ff];
/// In heights of the picture.
const AXIS_LENGTH: f32 = 0.085;
const LETTER_HEIGHT: f32 = 0.024;
/// Each stroke of X, Y and Z, in a box from -1 to 1.
const LETTERS: [&[[f32; 4]]; 3] = [
    &[[-1.0, -1.0, 1.0, 1.0], [1.0, -1.0, -1.0, 1.0]],
    &[[-1.0, -1.0, 0.0, 0.0], [1.0, -1.0, 0.0, 0.0], [0.0, 0.0, 0.0, 1.0]],
    &[[-1.0, -1.0, 1.0, -1.0], [1.0, -1.0, -1.0, 1.0], [-1.0, 1.0, 1.0, 1.0]],
];

impl ViewedLevel {
    /// A point of the world, in the input's coordinates.
    pub fn in_input(&self, point: Vec3) -> DVec3 {
        self.level.up().to_level(point).as_dvec3() + self.origin
    }

    /// The least and the greatest coordinate of the input along one of its axes.
    pub fn range_along(&self, axis: usize) -> [f64; 2] {
        let ends = [self.bounds().min, self.bounds().max].map(|corner| self.in_input(corner)[axis]);
        [ends[0].min(ends[1]), ends[0].max(ends[1])]
    }

    /// Round all that is ever seen of it, in the world.
    pub fn bounds(&self) -> Bounds {
        *self
            .bounds
            .get_or_init(|| Bounds::around(self.level.outline()).unwrap_or(Bounds { min: Vec3::ZERO, max: Vec3::ONE }))
    }

    /// With nothing left unsaid.
    pub fn settled(&self, plane: SectionPlane, camera: Camera) -> SectionPlane {
        let [least, most] = self.range_along(plane.axis);
        let toward_eye = self.level.up().to_level(camera.eye - camera.look_at)[plane.axis];
        SectionPlane {
            at: plane.at.or(Some(least.midpoint(most))),
            cuts_positive: plane.cuts_positive.or(Some(toward_eye >= 0.0)),
            ..plane
        }
    }

    pub(super) fn section(&self, plane: SectionPlane) -> Section {
        let SectionPlane { axis, cuts_positive, at } = self.settled(plane, self.camera);
        let along = self.level.up().to_world(Vec3::AXES[axis]);
        let point = along * (at.unwrap_or_default() - self.origin[axis]) as f32;
        Section { point, normal: if cuts_positive == Some(true) { along } else { -along } }
    }

    /// A power of ten that puts from 4 to 40 squares across the model.
    pub fn grid_spacing(&self) -> f32 {
        10_f32.powf((self.bounds().size().length().max(1e-20) / 4.0).log10().floor())
    }

    /// It is under the model, and its lines are at round numbers of the input.
    pub(super) fn grid(&self) -> GroundGrid {
        let (bounds, spacing) = (self.bounds(), self.grid_spacing());
        let (span, heavy) = (bounds.size().length(), 10.0 * f64::from(spacing));
        let crossing = self
            .level
            .up()
            .to_world(((self.in_input(bounds.center()) / heavy).round() * heavy - self.origin).as_vec3());
        GroundGrid {
            center: bounds.center().with_y(bounds.min.y - 1e-3 * span),
            radius: 1.2 * span,
            spacing,
            crossing: Vec2::new(crossing.x, crossing.z),
        }
    }

    /// Where the axes meet in the picture, and for each its colour and its way from there, from back to front.
    fn axes(&self, camera: Camera, screen: Screen) -> (Vec2, [(usize, Vec2); 3]) {
        let ([right, up, ahead], margin) = (camera.axes(), AXIS_LENGTH + 3.0 * LETTER_HEIGHT);
        let mut axes = [0, 1, 2].map(|axis| (axis, self.level.up().to_world(Vec3::AXES[axis])));
        axes.sort_by(|a, b| b.1.dot(ahead).total_cmp(&a.1.dot(ahead)));
        let corner = Vec2::new(screen.aspect() / 2.0 - margin, margin - 0.5);
        (corner, axes.map(|(axis, way)| (axis, Vec2::new(way.dot(right), -way.dot(up)))))
    }

    /// The axes, at the top right. On a screen that has cells, their letters are [text](Self::label_axes).
    pub(super) fn axis_strokes(&self, camera: Camera, screen: Screen) -> Vec<Stroke> {
        let ((corner, axes), mut strokes) = (self.axes(camera, screen), Vec::new());
        for (axis, way) in axes {
            let stroke = |ends| Stroke { ends, width: 0.005, color: Color::hex(AXIS_COLORS[axis]) };
            strokes.push(stroke([corner, corner + way * AXIS_LENGTH]));
            let middle = corner + way * (AXIS_LENGTH + LETTER_HEIGHT);
            let at = |x: f32, y: f32| middle + Vec2::new(0.75 * x, y) * LETTER_HEIGHT / 2.0;
            let letter = LETTERS[axis].iter().filter(|_| screen.grid.is_none());
            strokes.extend(letter.map(|&[x, y, to_x, to_y]| stroke([at(x, y), at(to_x, to_y)])));
        }
        strokes
    }

    pub fn label_axes(&self, grid: &mut Grid, camera: Camera, screen: Screen) {
        let (corner, axes) = self.axes(camera, screen);
        for (axis, way) in axes.into_iter().filter(|_| screen.grid.is_some()) {
            let share = (corner + way * (AXIS_LENGTH + LETTER_HEIGHT)) / Vec2::new(screen.aspect(), 1.0) + 0.5;
            let ([_, red, green, blue], UVec2 { x, y }) =
                (AXIS_COLORS[axis].to_be_bytes(), (share * screen.cells.as_vec2()).as_uvec2());
            let ground = if self.has_terminal_ground { CellColor::Default } else { CellColor::Indexed(234) };
            grid.write(x, y, ["X", "Y", "Z"][axis], CellColor::Rgb(red, green, blue), ground);
        }
    }
}
