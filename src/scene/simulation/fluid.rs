//! What a fluid is: its box, what fills that at first, and its sources and drains.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::{Affine3A, UVec3, Vec3};

use crate::scene::{Bounds, Color, Material};

/// A liquid that pours, splashes and comes to rest, within a box that it cannot leave. Clones are cheap.
///
/// Make an [`Object`](crate::Object) of it, and put that in a [`World`](crate::world::World)'s level or in a prefab.
/// The box is centred on the object's origin, and places are measured from there. The material is water until you set one.
///
/// ```
/// use glyphray::glam::{Vec3, vec3};
/// use glyphray::scene::{Fluid, FluidSource};
/// use glyphray::world::World;
/// use glyphray::{Camera, Level, Object, Renderer, Scene};
///
/// let tap = FluidSource::new(Vec3::Y * 0.4, 0.1, Vec3::NEG_Y);
/// let tank = Fluid::builder(vec3(2.0, 1.0, 1.0)).with_depth(0.3).with_source(tap).build()?;
/// let mut level = Level::new();
/// level.add_object(Object::from(tank).translated(Vec3::Y * 0.5), &[]);
///
/// let (mut world, mut scene) = (World::new(level), Scene::new());
/// world.step();
/// world.add_to(&mut scene, Camera::new(Vec3::Z * 5.0, Vec3::ZERO), world.time());
/// Renderer::new()?.simulate(&scene)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Fluid(pub(crate) Arc<FluidData>);

#[derive(Debug)]
pub(crate) struct FluidData {
    pub size: Vec3,
    /// Along each side of the box.
    pub cells: UVec3,
    /// It is within the box, and has a volume.
    pub fill: Option<Bounds>,
    pub viscosity: f32,
    /// The share of the box that sources can fill.
    pub capacity: f32,
    pub sources: Vec<FluidSource>,
    pub drains: Vec<FluidDrain>,
}

impl Fluid {
    /// The most cells in the box. A cell that is full has eight particles.
    pub const MAX_CELLS: u32 = 1 << 18;
    /// The most cells along one side.
    pub const MAX_CELLS_ALONG: u32 = 256;
    /// The most sources, and the most drains.
    pub const MAX_OUTLETS: usize = 16;

    const USUAL_CELLS: f32 = 4096.0;

    /// Starts an empty box of this size, in about 4,096 cells.
    pub fn builder(size: Vec3) -> FluidBuilder {
        FluidBuilder { size, cell: None, fill: None, viscosity: 0.0, capacity: 1.0, sources: vec![], drains: vec![] }
    }

    /// What it looks like unless its object has another material.
    pub(crate) fn water(&self) -> Material {
        // Glass mirrors only the sky outside `traced`, so a little colour of its own keeps a thin stream in sight.
        let clear = Material::new(Color::hex(0xb4e1f5)).with_transmission(0.85).with_ior(1.33).with_roughness(0.0);
        clear.with_attenuation(Color::hex(0x78c8e6), self.0.size.min_element())
    }
}

/// A round nozzle that pours a [`Fluid`]: its area times its speed, each second.
#[derive(Clone, Debug, PartialEq)]
pub struct FluidSource {
    pub(crate) at: Vec3,
    pub(crate) radius: f32,
    pub(crate) velocity: Vec3,
    follows: Option<String>,
}

impl FluidSource {
    /// A source that is always on, and goes wherever the fluid's box does.
    pub fn new(at: Vec3, radius: f32, velocity: Vec3) -> Self {
        Self { at, radius, velocity, follows: None }
    }

    /// Measures it from the entity of this name instead. It then moves and turns with that, and is off while that is
    /// hidden or gone.
    #[must_use]
    pub fn following(self, name: &str) -> Self {
        Self { follows: Some(name.to_owned()), ..self }
    }
}

/// A box that removes all of a [`Fluid`] that enters it.
#[derive(Clone, Debug, PartialEq)]
pub struct FluidDrain {
    pub(crate) at: Vec3,
    pub(crate) size: Vec3,
    follows: Option<String>,
}

impl FluidDrain {
    /// A drain with this centre that is always open, and goes wherever the fluid's box does.
    pub fn new(at: Vec3, size: Vec3) -> Self {
        Self { at, size, follows: None }
    }

    /// Measures it from the entity of this name instead. It then moves and turns with that, and is shut while that is
    /// hidden or gone.
    #[must_use]
    pub fn following(self, name: &str) -> Self {
        Self { follows: Some(name.to_owned()), ..self }
    }
}

/// A [`Fluid`] under construction.
#[derive(Clone, Debug)]
#[must_use]
pub struct FluidBuilder {
    size: Vec3,
    cell: Option<f32>,
    fill: Option<Bounds>,
    viscosity: f32,
    capacity: f32,
    sources: Vec<FluidSource>,
    drains: Vec<FluidDrain>,
}

impl FluidBuilder {
    /// Sets the side of a cell, which is the finest detail that it has. Half the side costs eight to sixteen times as much.
    pub fn with_cell(self, cell: f32) -> Self {
        Self { cell: Some(cell), ..self }
    }

    /// Fills the box to this depth at first.
    pub fn with_depth(self, depth: f32) -> Self {
        let size = self.size.with_y(depth);
        let at = (size - self.size) / 2.0;
        self.with_fill(at, size)
    }

    /// Fills a block with this centre and size instead, as far as that is in the box.
    pub fn with_fill(self, at: Vec3, size: Vec3) -> Self {
        Self { fill: Some(Bounds { min: at - size / 2.0, max: at + size / 2.0 }), ..self }
    }

    /// Sets its kinematic viscosity, in square metres a second: from the default of 0, for water, to 1.
    pub fn with_viscosity(self, viscosity: f32) -> Self {
        Self { viscosity, ..self }
    }

    /// Sets the share of the box that sources can fill before they stop, from 0 to the default of 1. Less is quicker.
    pub fn with_capacity(self, capacity: f32) -> Self {
        Self { capacity, ..self }
    }

    /// Adds a source.
    pub fn with_source(mut self, source: FluidSource) -> Self {
        self.sources.push(source);
        self
    }

    /// Adds a drain.
    pub fn with_drain(mut self, drain: FluidDrain) -> Self {
        self.drains.push(drain);
        self
    }

    /// Finishes the fluid. It fails if a setting is out of its range, or if there would be too many cells.
    pub fn build(self) -> Result<Fluid, FluidError> {
        self.check()?;
        let cells = self.cells()?;
        let Self { size, fill, viscosity, capacity, sources, drains, .. } = self;
        let fill = fill.map(|fill| Bounds { min: fill.min.max(-size / 2.0), max: fill.max.min(size / 2.0) });
        let fill = fill.filter(|fill| fill.size().min_element() > 0.0);
        Ok(Fluid(Arc::new(FluidData { size, cells, fill, viscosity, capacity, sources, drains })))
    }

    fn check(&self) -> Result<(), FluidError> {
        const SIZE: RangeInclusive<f32> = 1e-3..=1e6;
        const PLACE: RangeInclusive<f32> = -1e9..=1e9;
        let within = |name: &str, values: &[f32], range: RangeInclusive<f32>| {
            let Some(value) = values.iter().find(|value| !range.contains(value)) else { return Ok(()) };
            Err(FluidError(format!("a fluid's {name} is {value}, and may be {} to {}", range.start(), range.end())))
        };
        within("size", self.size.as_ref(), SIZE)?;
        within("cell", self.cell.as_slice(), 1e-5..=1e6)?;
        if let Some(fill) = self.fill {
            within("fill's size", fill.size().as_ref(), 0.0..=1e9)?;
        }
        within("viscosity", &[self.viscosity], 0.0..=1.0)?;
        within("capacity", &[self.capacity], 0.0..=1.0)?;
        within("count of sources", &[self.sources.len() as f32], 0.0..=Fluid::MAX_OUTLETS as f32)?;
        within("count of drains", &[self.drains.len() as f32], 0.0..=Fluid::MAX_OUTLETS as f32)?;
        for source in &self.sources {
            within("source's place", source.at.as_ref(), PLACE)?;
            within("source's radius", &[source.radius], 1e-5..=1e6)?;
            within("source's speed", &[source.velocity.length()], SIZE)?;
        }
        for drain in &self.drains {
            within("drain's place", drain.at.as_ref(), PLACE)?;
            within("drain's size", drain.size.as_ref(), SIZE)?;
        }
        Ok(())
    }

    fn cells(&self) -> Result<UVec3, FluidError> {
        let [longest, shortest] = [self.size.max_element(), self.size.min_element()];
        let usual = (self.size.element_product() / Fluid::USUAL_CELLS).cbrt().min(shortest / 2.0);
        let cell = self.cell.unwrap_or(usual.max(longest / Fluid::MAX_CELLS_ALONG as f32));
        let cells = (self.size / cell).round();
        let cause = if cells.min_element() < 2.0 && self.cell.is_none() {
            let most = Fluid::MAX_CELLS_ALONG / 2;
            return Err(FluidError(format!("a fluid's box may be up to {most} times as long as it is thin")));
        } else if cells.min_element() < 2.0 {
            "needs at least 2 each way".to_owned()
        } else if cells.max_element() > Fluid::MAX_CELLS_ALONG as f32 {
            format!("may have {} each way", Fluid::MAX_CELLS_ALONG)
        } else if cells.element_product() > Fluid::MAX_CELLS as f32 {
            format!("may have {} in all", Fluid::MAX_CELLS)
        } else {
            return Ok(cells.as_uvec3());
        };
        Err(FluidError(format!(
            "a fluid's box is {} x {} x {} cells of {cell}, and {cause}",
            cells.x, cells.y, cells.z
        )))
    }
}

impl FluidData {
    /// For each source and then each drain, the entity that it follows.
    pub fn followed(&self) -> impl Iterator<Item = Option<&str>> {
        let sources = self.sources.iter().map(|source| source.follows.as_deref());
        sources.chain(self.drains.iter().map(|drain| drain.follows.as_deref()))
    }

    /// From the space that its places are in to that of its object's shape, which spans -0.5 to 0.5.
    pub fn shape_from_own(&self) -> Affine3A {
        Affine3A::from_scale(self.size.recip())
    }
}

/// Why a [`Fluid`] could not be built.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FluidError(String);

impl fmt::Display for FluidError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for FluidError {}
