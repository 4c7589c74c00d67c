//! What a cloth is made of, and how it starts.

use std::f32::consts::TAU;
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::{Affine3A, UVec2, Vec2, Vec3, uvec2, vec2};

use crate::scene::{Bounds, Mesh, Vertex};

/// A rectangular sheet that hangs, flaps and drapes. Clones are cheap.
///
/// Make an [`Object`](crate::Object) of it, and put that in a [`World`](crate::world::World)'s level or in a prefab.
/// It starts upright, centred on the object's origin and facing +Z. A texture covers it once.
///
/// ```
/// use glyphray::glam::{Vec2, Vec3, vec2};
/// use glyphray::scene::{Cloth, Pin, Wind};
/// use glyphray::world::World;
/// use glyphray::{Camera, Level, Object, Renderer, Scene};
///
/// let flag = Cloth::builder(vec2(1.5, 1.0)).with_pin(Pin::between(Vec2::ZERO, Vec2::Y)).build()?;
/// let mut level = Level::new();
/// level.add_object(Object::from(flag).translated(Vec3::Y * 3.0), &[]);
/// level.wind = Wind::new(Vec3::X * 6.0);
///
/// let (mut world, mut scene) = (World::new(level), Scene::new());
/// world.step();
/// world.add_to(&mut scene, Camera::new(Vec3::Z * 5.0, Vec3::ZERO), world.time());
/// Renderer::new()?.simulate(&scene)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Cloth(pub(crate) Arc<ClothData>);

#[derive(Debug)]
pub(crate) struct ClothData {
    pub settings: ClothBuilder,
    /// As it starts. Its vertices are the points, row by row from the top left.
    pub mesh: Mesh,
}

impl Cloth {
    /// The most points along a side.
    pub const MAX_POINTS: u32 = 512;
    /// The most pins. One can hold a whole edge.
    pub const MAX_PINS: usize = 16;

    /// Starts a sheet of this width and height, with 32 points along its longer side and no pins.
    pub fn builder(size: Vec2) -> ClothBuilder {
        ClothBuilder {
            size,
            points: points_along(size, 32),
            pins: Vec::new(),
            gather: 1.0,
            weight: 0.2,
            stretch: 0.0,
            bend: 0.05,
            friction: 0.5,
            collides_with_itself: true,
            range: 8.0,
        }
    }
}

/// The points across and down that make cells about square, with `most` along the longer side.
pub(crate) fn points_along(size: Vec2, most: u32) -> UVec2 {
    (size / size.max_element() * (most - 1) as f32).round().as_uvec2().max(UVec2::ONE) + 1
}

/// Holds some of a [`Cloth`]'s points. A place on a cloth runs from (0, 0) at its top left to (1, 1) at its bottom right.
#[derive(Clone, Debug, PartialEq)]
pub struct Pin {
    corners: [Vec2; 2],
    pub(crate) follows: Option<String>,
}

impl Pin {
    /// Holds the point that is nearest to a place. It goes wherever the cloth's object or entity does.
    pub fn at(place: Vec2) -> Self {
        Self::between(place, place)
    }

    /// Holds the line or the rectangle of points between two places.
    pub fn between(one: Vec2, other: Vec2) -> Self {
        Self { corners: [one, other], follows: None }
    }

    /// Makes it move with the entity of this name instead, and let go when that is removed.
    #[must_use]
    pub fn following(self, name: &str) -> Self {
        Self { follows: Some(name.to_owned()), ..self }
    }

    /// `transform` is from where the cloth starts, in its own space, to where the pin has it.
    pub(crate) fn held(&self, points: UVec2, transform: Affine3A) -> HeldPin {
        let [one, other] = self.corners.map(|place| (place * (points - 1).as_vec2()).round().as_uvec2());
        HeldPin { first: one.min(other), last: one.max(other), transform }
    }
}

/// A pin when a step ends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HeldPin {
    /// The columns and rows of its corners.
    pub first: UVec2,
    pub last: UVec2,
    pub transform: Affine3A,
}

/// A [`Cloth`] under construction.
#[derive(Clone, Debug)]
#[must_use]
pub struct ClothBuilder {
    pub(crate) size: Vec2,
    pub(crate) points: UVec2,
    pub(crate) pins: Vec<Pin>,
    gather: f32,
    pub(crate) weight: f32,
    pub(crate) stretch: f32,
    pub(crate) bend: f32,
    pub(crate) friction: f32,
    pub(crate) collides_with_itself: bool,
    pub(crate) range: f32,
}

impl ClothBuilder {
    /// Sets the points across and down, each from 2 to [`Cloth::MAX_POINTS`].
    pub fn with_points(self, columns: u32, rows: u32) -> Self {
        Self { points: uvec2(columns, rows), ..self }
    }

    /// Adds a pin.
    pub fn with_pin(mut self, pin: Pin) -> Self {
        self.pins.push(pin);
        self
    }

    /// Starts it in pleats, as a curtain, at this share of its width: from 0.2 to the default of 1.
    pub fn with_gather(self, gather: f32) -> Self {
        Self { gather, ..self }
    }

    /// Sets the kilograms in a square metre, from 0.01 to 100, and so how much the air moves it. The default is 0.2.
    pub fn with_weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// Sets the share by which a metre that hangs below stretches it: from the default of 0 to 1.
    pub fn with_stretch(self, stretch: f32) -> Self {
        Self { stretch, ..self }
    }

    /// Sets its bending length, in metres from 0 to 1, which is about the size of its folds. The default is 0.05,
    /// and it counts as at least the distance between points.
    pub fn with_bend(self, bend: f32) -> Self {
        Self { bend, ..self }
    }

    /// Sets its coefficient of friction against solids, from 0 to 10. The default is 0.5.
    pub fn with_friction(self, friction: f32) -> Self {
        Self { friction, ..self }
    }

    /// Says whether it collides with itself. It does by default.
    pub fn with_self_collision(self, collides_with_itself: bool) -> Self {
        Self { collides_with_itself, ..self }
    }

    /// Sets the metres that it can fall or be blown once no pin holds it, from 0 to 100. The default is 8.
    pub fn with_range(self, range: f32) -> Self {
        Self { range, ..self }
    }

    /// Finishes the cloth. It fails if a setting is out of its range.
    pub fn build(self) -> Result<Cloth, ClothError> {
        self.check()?;
        let (UVec2 { x: columns, y: rows }, mut mesh) = (self.points, Mesh::builder());
        let profile = pleats(self.size.x, columns, self.gather);
        for row in 0..rows {
            for (column, &(at, along)) in (0..).zip(&profile) {
                let uv = uvec2(column, row).as_vec2() / (self.points - 1).as_vec2();
                let position = Vec3::new(at.x, (0.5 - uv.y) * self.size.y, at.y);
                mesh.add_vertex(Vertex::new(position).with_normal(Vec3::new(-along.y, 0.0, along.x)).with_uv(uv));
            }
        }
        for (row, column) in (0..rows - 1).flat_map(|row| (0..columns - 1).map(move |column| (row, column))) {
            let first = row * columns + column;
            let mut corners = [first, first + columns, first + columns + 1, first + 1];
            // The diagonals alternate, so that folds look the same both ways.
            corners.rotate_left((row + column) as usize % 2);
            mesh.add_triangle([corners[0], corners[1], corners[2]]);
            mesh.add_triangle([corners[0], corners[2], corners[3]]);
        }
        Ok(Cloth(Arc::new(ClothData { settings: self, mesh: mesh.build_deformable() })))
    }

    fn check(&self) -> Result<(), ClothError> {
        let within = |name: &str, value: f32, range: RangeInclusive<f32>| match range.contains(&value) {
            true => Ok(()),
            false => {
                Err(ClothError(format!("a cloth's {name} is {value}, and may be {} to {}", range.start(), range.end())))
            }
        };
        for axis in 0..2 {
            within(["width", "height"][axis], self.size[axis], 1e-3..=1e6)?;
            within("count of points along a side", self.points[axis] as f32, 2.0..=Cloth::MAX_POINTS as f32)?;
        }
        within("count of pins", self.pins.len() as f32, 0.0..=Cloth::MAX_PINS as f32)?;
        for share in self.pins.iter().flat_map(|pin| pin.corners).flat_map(|place| place.to_array()) {
            within("pin's place", share, 0.0..=1.0)?;
        }
        within("gather", self.gather, 0.2..=1.0)?;
        within("weight", self.weight, 0.01..=100.0)?;
        within("stretch", self.stretch, 0.0..=1.0)?;
        within("bend", self.bend, 0.0..=1.0)?;
        within("friction", self.friction, 0.0..=10.0)?;
        within("range", self.range, 0.0..=100.0)
    }
}

/// Each column's place and direction, seen from above: a sine-generated curve, which is the shape of a buckled strip.
fn pleats(width: f32, columns: u32, gather: f32) -> Vec<(Vec2, Vec2)> {
    const COLUMNS_IN_A_PLEAT: f32 = 10.0;
    let (edges, step) = ((columns - 1) as f32, width / (columns - 1) as f32);
    let count = (edges / COLUMNS_IN_A_PLEAT).round().max(1.0);
    let direction = |steepest: f32, column: f32| Vec2::from_angle(steepest * (TAU * count * column / edges).cos());
    let edges_at = |steepest: f32| (1..columns).map(move |column| direction(steepest, column as f32 - 0.5));

    // The steeper its pleats, the narrower it is.
    let (mut steepest, mut change) = (0.0, 1.2);
    for _ in 0..if gather < 1.0 { 20 } else { 0 } {
        if edges_at(steepest + change).sum::<Vec2>().x >= gather * edges {
            steepest += change;
        }
        change /= 2.0;
    }
    let mut at = -edges_at(steepest).sum::<Vec2>() * step / 2.0;
    let mut profile = vec![(at, direction(steepest, 0.0))];
    for (column, edge) in (1..).zip(edges_at(steepest)) {
        at += edge * step;
        profile.push((at, direction(steepest, column as f32)));
    }
    profile
}

impl ClothData {
    /// As it starts, in its own space.
    pub fn bounds(&self) -> Bounds {
        self.mesh.0.bounds.expect("a cloth has triangles")
    }

    /// The width and the height of a cell, once the cloth has a transform.
    pub fn spacing(&self, transform: Affine3A) -> Vec2 {
        let ClothBuilder { size, points, .. } = self.settings;
        size * vec2(transform.x_axis.length(), transform.y_axis.length()) / (points - 1).as_vec2()
    }

    /// How many times as far from a pin as it is at rest a point may get, in a cloth whose diagonal is so many metres.
    pub fn slack(&self, diagonal: f32) -> f32 {
        1.005 + 2.0 * self.settings.stretch * diagonal
    }
}

/// Why a [`Cloth`] could not be built.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClothError(String);

impl fmt::Display for ClothError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ClothError {}
