//! Emitters: the surfaces that glow evenly, as a list for kernels to sample.

use std::f32::consts::PI;
use std::ops::Range;

use glam::{Mat3, Vec2, Vec3};

use crate::render::shader::records::Emitter;
use crate::scene::{Material, MeshData, Object, Shape};

/// The list is made anew for each frame. A mesh that glows in more triangles than this is easy to hit by chance.
const MOST_TRIANGLES: usize = 4096;

fn glows(material: &Material) -> bool {
    material.0.emission.0.max_element() > 0.0 || material.has_glowing_shader()
}

/// The runs of a mesh's triangles that glow, each with its material.
fn glowing_runs<'a>(object: &'a Object, mesh: &'a MeshData) -> impl Iterator<Item = (Range<usize>, &'a Material)> {
    let runs = mesh.runs().map(|(run, own)| (run, object.whole_material().unwrap_or(own)));
    runs.filter(|(_, material)| glows(material))
}

/// Whether an object glows, and can be in the list with all of it that does.
pub(crate) fn is_sampled_emitter(object: &Object) -> bool {
    let mut glowing =
        object.whole_material().into_iter().chain(object.own_materials()).filter(|it| glows(it)).peekable();
    if glowing.peek().is_none() || !glowing.all(Material::has_even_emission) {
        return false;
    }
    let is_even = match &object.shape {
        Shape::Box | Shape::Disc => true,
        Shape::Frustum { top } => *top == Vec2::ONE,
        Shape::Sphere => {
            let axes = Mat3::from(object.transform.matrix3);
            let size = axes.x_axis.length_squared();
            (axes.transpose() * axes).abs_diff_eq(Mat3::IDENTITY * size, 1e-3 * size)
        }
        Shape::Mesh(mesh) => {
            let count: usize = glowing_runs(object, &mesh.0).map(|(run, _)| run.len()).sum();
            (1..=MOST_TRIANGLES).contains(&count)
        }
    };
    is_even && !object.changes_shape() && object.is_visible && object.vista.is_none()
}

#[derive(Default)]
pub(crate) struct Emitters {
    pub records: Vec<Emitter>,
    /// The area that can be sampled from one point, times its luma.
    pub power: f32,
}

impl Emitters {
    pub fn new<'a>(objects: impl Iterator<Item = &'a Object>, eye: Vec3) -> Self {
        let mut emitters = Self::default();
        for object in objects.filter(|object| is_sampled_emitter(object)) {
            emitters.add_object(object, eye);
        }
        for record in &mut emitters.records {
            record.cumulative_power /= emitters.power;
        }
        emitters
    }

    fn add_object(&mut self, object: &Object, eye: Vec3) {
        let (axes, center) = (Mat3::from(object.transform.matrix3), Vec3::from(object.transform.translation) - eye);
        let Mat3 { x_axis: x, y_axis: y, z_axis: z } = axes;
        match (&object.shape, object.whole_material()) {
            (Shape::Mesh(mesh), _) => {
                let kind = if mesh.0.is_single_sided { Emitter::ONE_SIDED_TRIANGLE } else { Emitter::TRIANGLE };
                for (run, material) in glowing_runs(object, &mesh.0) {
                    for &corners in &mesh.0.triangles[run] {
                        let [a, b, c] = mesh.0.positions_of(corners).map(|corner| axes * corner);
                        // A mirrored object keeps its front.
                        let [b, c] = if axes.determinant() < 0.0 { [c, b] } else { [b, c] };
                        self.add(kind, center + a, [b - a, c - a, Vec3::ZERO], 0.5, material);
                    }
                }
            }
            (Shape::Disc, Some(material)) => self.add(Emitter::DISC, center, [x, z, Vec3::ZERO], PI / 4.0, material),
            (Shape::Sphere, Some(material)) => self.add(Emitter::SPHERE, center, [x, y, z], PI / 2.0, material),
            (_, Some(material)) => {
                for axes in [[x, y, z], [y, z, x], [z, x, y]] {
                    self.add(Emitter::SLAB, center, axes, 1.0, material);
                }
            }
            (_, None) => {}
        }
    }

    /// `share` is its area over that of the parallelogram of its first two axes.
    fn add(&mut self, kind: u32, origin: Vec3, [x_axis, y_axis, z_axis]: [Vec3; 3], share: f32, material: &Material) {
        let radiance = material.0.emission.0.max(Vec3::ZERO);
        let power = share * x_axis.cross(y_axis).length() * radiance.dot(Vec3::new(0.2126, 0.7152, 0.0722));
        if power > 0.0 && (self.power + power).is_finite() && origin.is_finite() {
            self.power += power;
            let record = Emitter { origin, x_axis, kind, y_axis, z_axis, radiance, ..Default::default() };
            self.records.push(Emitter { cumulative_power: self.power, ..record });
        }
    }
}
