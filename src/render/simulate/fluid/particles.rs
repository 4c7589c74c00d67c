//! A fluid's particles as it starts, and the record of which slots they take.

use glam::{UVec3, Vec3, uvec3};

use crate::render::shader::records::{BLOCK_SLOTS, FluidParticle};
use crate::scene::FluidData;

const IN_A_CELL: f32 = 8.0;

pub(super) struct Start {
    pub particles: Vec<FluidParticle>,
    /// How many fill a cell. It is near eight, and makes the volume of the first ones exact.
    pub per_cell: f32,
    /// The slots that it may ever need.
    pub capacity: u32,
}

impl Start {
    pub fn new(fluid: &FluidData) -> Self {
        let (cells, mut particles, mut per_cell) = (fluid.cells.as_vec3(), Vec::new(), IN_A_CELL);
        if let Some(fill) = fluid.fill {
            let (corner, size) = ((fill.min / fluid.size + 0.5) * cells, fill.size() / fluid.size * cells);
            let counts = (2.0 * size).round().as_uvec3();
            let place = |index: UVec3| corner + (index.as_vec3() + 0.5) / counts.as_vec3() * size;
            let row = |y, z| (0..counts.x).map(move |x| uvec3(x, y, z));
            let indices = (0..counts.y).flat_map(|y| (0..counts.z).flat_map(move |z| row(y, z)));
            particles.extend(indices.map(|index| FluidParticle { position: place(index), state: FluidParticle::LIVE }));
            if !particles.is_empty() {
                per_cell = (particles.len() as f32 / size.element_product()).clamp(6.0, 10.0);
            }
            stir(&mut particles);
        }
        let poured = if fluid.sources.is_empty() { 0.0 } else { fluid.capacity * cells.element_product() * per_cell };
        Self { capacity: (poured as u32).max(particles.len() as u32), particles, per_cell }
    }

    /// As `particles.wgsl` lays it out.
    pub fn taken(&self) -> Vec<u32> {
        let taken_of = |first: u32, count: u32| (self.particles.len() as u32).saturating_sub(first).min(count);
        let block = |first: u32| {
            let bits =
                (first..first + BLOCK_SLOTS).step_by(32).map(|first| ((1_u64 << taken_of(first, 32)) - 1) as u32);
            bits.chain([taken_of(first, BLOCK_SLOTS)])
        };
        (0..self.capacity.max(1)).step_by(BLOCK_SLOTS as usize).flat_map(block).collect()
    }
}

/// Moves each a little, or a lattice would flow in rows for good.
fn stir(particles: &mut [FluidParticle]) {
    for (index, particle) in (0_u32..).zip(particles) {
        let turns = [0xd1b5_4a32_u32, 0xabc9_8388, 0x8cb9_2ba7].map(|step| index.wrapping_mul(step) as i32 as f32);
        particle.position += Vec3::from(turns) * (0.04 / i32::MAX as f32);
    }
}
