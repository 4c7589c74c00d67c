use std::sync::{Arc, LazyLock};

use glam::{Affine3A, Quat, Vec2, Vec3};

use super::{
    Binding, Bounds, Cloth, Color, Deformation, Deformed, Description, Fluid, Liquid, Material, Mesh, Shader,
    Simulation, SimulationKey, SkeletonPose, Vista, Volume, WATER_COLOR, thickened, water,
};

/// Geometry in its own space. The built-in shapes span -0.5 to 0.5, so a scale is their size.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Shape {
    /// A cube.
    Box,
    /// A box whose top is a share of its base. A top of zero makes a pyramid.
    Frustum {
        /// The size of the top over that of the base, along X and Z.
        top: Vec2,
    },
    /// A ball.
    Sphere,
    /// A flat circle that faces up.
    Disc,
    /// Triangles.
    Mesh(Mesh),
}

impl Shape {
    /// Points that span it, and the normals of its faces that are not along an axis.
    fn outline(&self) -> (Vec<Vec3>, Vec<Vec3>) {
        const SPHERE_FACES: u8 = 120;
        let corners = Bounds { min: Vec3::splat(-0.5), max: Vec3::splat(0.5) }.corners();
        match self {
            Self::Box => (corners.to_vec(), Vec::new()),
            Self::Frustum { top } => {
                let taper = |corner: Vec3| if corner.y > 0.0 { corner * Vec3::new(top.x, 1.0, top.y) } else { corner };
                let lean = (1.0 - *top) / 2.0;
                let sides = [-1.0, 1.0].map(|side| [Vec3::new(side, lean.x, 0.0), Vec3::new(0.0, lean.y, side)]);
                (corners.map(taper).to_vec(), sides.concat())
            }
            Self::Sphere => {
                // A golden-angle spiral spreads them evenly.
                let normals = (0..SPHERE_FACES).map(f32::from).map(|index| {
                    let height = (2.0 * index + 1.0) / f32::from(SPHERE_FACES) - 1.0;
                    let round = Vec2::from_angle(index * 2.399_963) * (1.0 - height * height).sqrt();
                    Vec3::new(round.x, height, round.y)
                });
                (normals.clone().map(|normal| normal / 2.0).collect(), normals.collect())
            }
            Self::Disc => Default::default(),
            Self::Mesh(mesh) => {
                let points: Vec<_> = mesh.0.positions().collect();
                let middle = points.iter().sum::<Vec3>() / points.len() as f32;
                let outward =
                    |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a) * (b - a).cross(c - a).dot(a - middle).signum();
                (points, mesh.triangles().map(outward).collect())
            }
        }
    }
}

impl From<Mesh> for Shape {
    fn from(mesh: Mesh) -> Self {
        Self::Mesh(mesh)
    }
}

/// A shape with a place and a look.
///
/// ```
/// use glyphray::glam::{Quat, vec3};
/// use glyphray::{Object, Shape};
///
/// let plank = Object::new(Shape::Box)
///     .scaled(vec3(2.0, 0.1, 0.3))
///     .rotated(Quat::from_rotation_y(0.5))
///     .translated(vec3(0.0, 1.0, 0.0));
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Object {
    /// The geometry.
    pub shape: Shape,
    /// From the shape's space to the world.
    pub transform: Affine3A,
    /// The look of the whole object. Without it, a mesh has its own and a shape the default.
    pub material: Option<Material>,
    /// Whether the object blocks light.
    pub casts_shadows: bool,
    /// Whether the eye sees it. It may block light all the same.
    pub is_visible: bool,
    /// Whether things collide with it. This changes no picture.
    pub is_solid: bool,
    /// The portal, mirror or screen that it shows in place of its surface. Transforms of the object leave this as it is.
    pub vista: Option<Vista>,
    /// A number of your own, which a [pick](crate::Renderer::pick) gives back. In a TOML level, it is the offset in
    /// the text at which the object's table starts.
    pub id: u32,
    /// For the faces of a box: +X, -X, +Y, -Y, +Z and -Z.
    pub(crate) face_layouts: [FaceLayout; 6],
    /// What a level moves it by. In a scene, it plays no part.
    pub(crate) binding: Option<Arc<Binding>>,
    pub(crate) deformation: Option<Arc<Deformation>>,
    /// If it is cloth or fluid. Its shape is then how the cloth starts, or the fluid's box.
    pub(crate) simulation: Option<Arc<Simulation>>,
    /// The liquid that it is filled with, in the shape's space.
    pub(crate) filling: Option<Arc<Vec<Volume>>>,
}

/// It is not solid.
impl From<Cloth> for Object {
    fn from(cloth: Cloth) -> Self {
        Self::new(cloth.0.mesh.clone()).simulating(Description::Cloth(cloth))
    }
}

/// Its shape is the box, and its material is water. It is not solid.
impl From<Fluid> for Object {
    fn from(fluid: Fluid) -> Self {
        Self::new(Shape::Box).scaled(fluid.0.size).with_material(&fluid.water()).simulating(Description::Fluid(fluid))
    }
}

/// How a picture is turned on a face: its two axes swap first, and then each may run backward.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct FaceLayout {
    pub swaps: bool,
    pub flips: [bool; 2],
}

impl FaceLayout {
    /// The directions in which a picture runs rightward and downward on the outside of a box, as the shaders have it.
    pub fn usual_axes(normal: Vec3) -> [Vec3; 2] {
        if normal.y == 0.0 { [Vec3::new(normal.z, 0.0, -normal.x), Vec3::NEG_Y] } else { [Vec3::X * normal.y, Vec3::Z] }
    }

    /// The layout that makes a picture run along `wanted` instead of `usual`, if they lie in one plane.
    pub fn between(usual: [Vec3; 2], wanted: [Vec3; 2]) -> Option<Self> {
        let swaps = wanted[0].dot(usual[0]) == 0.0;
        let along = [0, 1].map(|axis| wanted[axis].dot(usual[axis ^ usize::from(swaps)]));
        (!along.contains(&0.0)).then_some(Self { swaps, flips: along.map(|along| along < 0.0) })
    }
}

impl Object {
    /// The shape at the origin.
    pub fn new(shape: impl Into<Shape>) -> Self {
        Self {
            shape: shape.into(),
            transform: Affine3A::IDENTITY,
            material: None,
            casts_shadows: true,
            is_visible: true,
            is_solid: true,
            vista: None,
            id: 0,
            face_layouts: Default::default(),
            binding: None,
            deformation: None,
            simulation: None,
            filling: None,
        }
    }

    /// Sets the material.
    #[must_use]
    pub fn with_material(self, material: &Material) -> Self {
        Self { material: Some(material.clone()), ..self }
    }

    /// Says whether the object blocks light. It does by default.
    #[must_use]
    pub fn with_shadows(self, casts_shadows: bool) -> Self {
        Self { casts_shadows, ..self }
    }

    /// Makes the object a mirror, a portal, a screen or a window.
    #[must_use]
    pub fn showing(self, vista: Vista) -> Self {
        Self { vista: Some(vista), ..self }
    }

    /// Makes the object a volume of liquid, which is not solid and casts no shadow. It looks like water, unless the object
    /// has a material. A mesh counts as convex, and a disc holds nothing. Later transforms turn the current.
    #[must_use]
    #[doc(alias("water", "buoyancy"))]
    pub fn filled_with(self, liquid: Liquid) -> Self {
        static WATER: LazyLock<Material> = LazyLock::new(|| water(WATER_COLOR));
        let liquid = liquid.clamped();
        let way = self.transform.inverse().transform_vector3(liquid.current).normalize_or_zero();
        let (points, normals) = self.shape.outline();
        let volume = Volume::around(&points, normals, Liquid { current: way * liquid.current.length(), ..liquid });
        Self {
            filling: Some(Arc::new(Vec::from_iter(volume))),
            material: self.material.or_else(|| Some(WATER.clone())),
            is_solid: false,
            casts_shadows: false,
            ..self
        }
    }

    /// Applies a transform after those so far.
    #[must_use]
    pub fn transformed(self, transform: Affine3A) -> Self {
        Self { transform: transform * self.transform, ..self }
    }

    /// Stretches the object away from the origin.
    #[must_use]
    pub fn scaled(self, scale: Vec3) -> Self {
        self.transformed(Affine3A::from_scale(scale))
    }

    /// Turns the object about the origin.
    #[must_use]
    pub fn rotated(self, rotation: Quat) -> Self {
        self.transformed(Affine3A::from_quat(rotation))
    }

    /// Moves the object.
    #[must_use]
    pub fn translated(self, offset: Vec3) -> Self {
        self.transformed(Affine3A::from_translation(offset))
    }

    /// If the object is a [portal](Vista::Portal) and a point that moves from `from` to `to` goes into it, the transform
    /// that takes the point, and whatever moves with it, out of the exit.
    pub fn passage(&self, from: Vec3, to: Vec3) -> Option<Affine3A> {
        let Some(Vista::Portal(exit)) = self.vista.filter(|_| self.is_visible) else { return None };
        let object_from_world = thickened(self.transform).inverse();
        let (start, way) = (object_from_world.transform_point3(from), object_from_world.transform_vector3(to - from));
        let half = if matches!(self.shape, Shape::Disc) { Vec3::new(0.5, 0.0, 0.5) } else { Vec3::splat(0.5) };
        let [one, other] = [-half, half].map(|face| (face - start) / way);
        let (enter, leave) = (one.min(other).max_element(), one.max(other).min_element());
        let is_within = !matches!(self.shape, Shape::Disc) || (start + way * enter).length() <= 0.5;
        let across = Affine3A::from_translation(way * (leave - enter));
        (enter > 0.0 && enter <= leave.min(1.0) && is_within).then(|| thickened(exit) * across * object_from_world)
    }

    /// The smallest box that holds the object. For a turned mesh, this visits every vertex; for one that an
    /// animation has deformed, it may be larger.
    pub fn bounds(&self) -> Option<Bounds> {
        if let Some(deformed) = self.deformed() {
            return deformed.bounds().map(|bounds| bounds.transformed(self.transform));
        }
        let rows = self.transform.matrix3.transpose();
        let rows = [rows.x_axis, rows.y_axis, rows.z_axis].map(Vec3::from);
        let placed = |point| self.transform.transform_point3(point);
        let round = |axes: Vec3| {
            let half = Vec3::from(rows.map(|row| (row * axes).length() / 2.0));
            let center = Vec3::from(self.transform.translation);
            Some(Bounds { min: center - half, max: center + half })
        };
        let tapered = |top: Vec2| {
            let corners = Bounds { min: Vec3::splat(-0.5), max: Vec3::splat(0.5) }.corners();
            let taper = |corner: Vec3| if corner.y > 0.0 { corner * Vec3::new(top.x, 1.0, top.y) } else { corner };
            Bounds::around(corners.map(taper).map(placed))
        };
        match &self.shape {
            Shape::Box => tapered(Vec2::ONE),
            Shape::Frustum { top } => tapered(*top),
            Shape::Sphere => round(Vec3::ONE),
            Shape::Disc => round(Vec3::new(1.0, 0.0, 1.0)),
            Shape::Mesh(mesh) if rows.iter().all(|row| row.cmpne(Vec3::ZERO).bitmask().count_ones() <= 1) => {
                Bounds::around(mesh.0.bounds?.corners().map(placed))
            }
            Shape::Mesh(mesh) => Bounds::around(mesh.0.positions().map(placed)),
        }
    }

    /// As [`Self::bounds`], in constant time, and so perhaps larger.
    pub(crate) fn rough_bounds(&self) -> Option<Bounds> {
        match &self.shape {
            Shape::Mesh(mesh) if self.deformation.is_none() => Some(mesh.0.bounds?.transformed(self.transform)),
            _ => self.bounds(),
        }
    }

    pub(crate) fn is_liquid(&self) -> bool {
        self.filling.is_some()
    }

    /// The convex pieces of its liquid, where the object is.
    pub(crate) fn volumes(&self) -> impl Iterator<Item = Volume> {
        self.filling.iter().flat_map(|pieces| pieces.iter()).filter_map(|piece| piece.transformed(self.transform))
    }

    /// Whether a point is in the box round one of those.
    pub(crate) fn may_hold(&self, point: Vec3) -> bool {
        let holds = |bounds: Bounds| bounds.min.cmple(point).all() && point.cmple(bounds.max).all();
        self.filling
            .iter()
            .flat_map(|pieces| pieces.iter())
            .any(|piece| holds(piece.bounds.transformed(self.transform)))
    }

    /// The object as its model's animation has it at `time`.
    pub(crate) fn posed(self, time: f64) -> Self {
        let Some(pose) = self.binding.as_ref().map(|binding| binding.playback.pose(time)) else { return self };
        self.posed_as(&pose)
    }

    /// The object as a pose of its model's rig has it.
    pub(crate) fn posed_as(mut self, pose: &SkeletonPose) -> Self {
        let Some(binding) = self.binding.take() else { return self };
        let (transform, deformation) = binding.pose(self.transform, pose);
        Self { transform, deformation: deformation.map(Arc::new), ..self }
    }

    /// Whether joints move its vertices. One that has been posed no longer knows.
    pub(crate) fn is_skinned(&self) -> bool {
        let Shape::Mesh(Mesh(mesh)) = &self.shape else { return false };
        self.binding.as_ref().is_some_and(|binding| binding.skin.is_some())
            && mesh.rigging.as_ref().is_some_and(|rigging| rigging.joint_count() > 0)
    }

    pub(crate) fn deformed(&self) -> Option<Deformed<'_>> {
        let Shape::Mesh(Mesh(mesh)) = &self.shape else { return None };
        Some(Deformed { mesh, rigging: mesh.rigging.as_ref()?, deformation: self.deformation.as_ref()? })
    }

    fn simulating(self, description: Description) -> Self {
        Self { simulation: Some(Arc::new(Simulation::new(description))), is_solid: false, ..self }
    }

    pub(crate) fn simulation_key(&self) -> Option<SimulationKey> {
        Some(self.simulation.as_ref()?.key(self.id))
    }

    #[cfg(feature = "collision")]
    pub(crate) fn cloth(&self) -> Option<&Cloth> {
        match &self.simulation.as_ref()?.description {
            Description::Cloth(cloth) => Some(cloth),
            Description::Fluid(_) => None,
        }
    }

    pub(crate) fn fluid(&self) -> Option<&Fluid> {
        match &self.simulation.as_ref()?.description {
            Description::Fluid(fluid) => Some(fluid),
            Description::Cloth(_) => None,
        }
    }

    /// Whether kernels make its surface anew in each frame.
    pub(crate) fn changes_shape(&self) -> bool {
        self.deformation.is_some() || self.simulation.is_some()
    }

    /// The materials of a mesh's triangles, unless one stands for the whole object.
    pub(crate) fn own_materials(&self) -> &[Material] {
        match &self.shape {
            Shape::Mesh(mesh) if self.whole_material().is_none() => &mesh.0.materials,
            _ => &[],
        }
    }

    pub(crate) fn blends(&self) -> bool {
        self.is_visible && self.own_materials().iter().any(|material| material.0.blends)
    }

    /// Whether its surface changes with time.
    pub(crate) fn has_animated_shader(&self) -> bool {
        let mut materials = self.whole_material().into_iter().chain(self.own_materials());
        self.is_visible
            && materials.any(|material| {
                material.0.shader.as_ref().is_some_and(Shader::is_animated)
                    || material.0.pbr.as_ref().is_some_and(|pbr| pbr.has_ripples)
            })
    }

    /// The material that stands for the whole object, unless a mesh's own do.
    pub(crate) fn whole_material(&self) -> Option<&Material> {
        static DEFAULT: LazyLock<Material> = LazyLock::new(Material::default);
        static CLEAR: LazyLock<Material> = LazyLock::new(|| Material::new(Color::WHITE));
        match self.shape {
            _ if self.vista.is_some() => self.material.as_ref().or(Some(&CLEAR)),
            Shape::Mesh(_) => self.material.as_ref(),
            _ => self.material.as_ref().or(Some(&DEFAULT)),
        }
    }
}

/// A static batch: objects that stand still. Their BVH is built and uploaded once, and clones share it.
///
/// They get the texels of a [`Lightmap`](super::Lightmap), and all else is lit by its probes.
#[derive(Clone, Debug)]
#[doc(alias = "static batch")]
pub struct Group(pub(crate) Arc<GroupData>);

#[derive(Debug)]
pub(crate) struct GroupData {
    pub objects: Vec<Object>,
    /// Those that change shape or are blended, and so need records of their own in each frame.
    pub apart: Vec<Object>,
    /// Whether it is there for good, and so is worth a lightmap's texels.
    pub is_scenery: bool,
    /// The indices of the objects that are filled with a liquid.
    pub liquids: Vec<usize>,
    /// And of those that show a vista.
    pub vistas: Vec<usize>,
}

impl Group {
    /// Of things that stand still only for now.
    pub(crate) fn passing(objects: Vec<Object>) -> Self {
        Self::new(objects, false)
    }

    fn new(objects: impl IntoIterator<Item = Object>, is_scenery: bool) -> Self {
        let (apart, objects): (_, Vec<_>) =
            objects.into_iter().partition(|object| object.changes_shape() || object.blends());
        let liquids = (0..objects.len()).filter(|&index| objects[index].is_liquid()).collect();
        let vistas = (0..objects.len()).filter(|&index| objects[index].vista.is_some()).collect();
        Self(Arc::new(GroupData { objects, apart, is_scenery, liquids, vistas }))
    }
}

impl FromIterator<Object> for Group {
    fn from_iter<I: IntoIterator<Item = Object>>(objects: I) -> Self {
        Self::new(objects, true)
    }
}
