//! A level with one fluid, which is stepped and read back.

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use bytemuck::Pod;
use glam::{UVec3, Vec3, uvec3};

use crate::render::device::{Commands, Gpu};
use crate::render::shader::records::FluidParticle;
use crate::render::simulate::{FluidSolver, Simulator, Solver};
use crate::scene::{Camera, Object, Scene};
use crate::world::World;

/// The tests share one, so that the kernels compile once.
fn gpu() -> MutexGuard<'static, Gpu> {
    static GPU: LazyLock<Mutex<Gpu>> = LazyLock::new(|| Mutex::new(Gpu::new(None).unwrap()));
    GPU.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct Tank {
    pub world: World,
    simulator: Simulator,
    scene: Scene,
}

impl Tank {
    pub fn new(text: &str) -> Self {
        let text = format!("format = 1\n{text}");
        let level = crate::load_embedded("a.toml", &[("a.toml", text.as_bytes())]).unwrap().level;
        Self { world: World::new(level), simulator: Simulator::default(), scene: Scene::new() }
    }

    pub fn step(&mut self, count: u32) -> &mut Self {
        let mut gpu = gpu();
        for _ in 0..count {
            self.world.step();
            self.scene.clear();
            self.world.add_to(&mut self.scene, Camera::new(Vec3::Z, Vec3::ZERO), self.world.time());
            let mut commands = Commands::new(&mut gpu);
            self.simulator.advance(&mut commands, &self.scene).unwrap();
            commands.submit();
        }
        gpu.flush().unwrap();
        self
    }

    fn object(&self) -> &Object {
        self.scene.objects.iter().find(|object| object.fluid().is_some()).unwrap()
    }

    pub fn solver(&self) -> &FluidSolver {
        let Some(Solver::Fluid(solver)) = self.simulator.solver_of(self.object()) else { panic!("it has no steps") };
        solver
    }

    /// Every slot, in cells.
    pub fn slots(&self) -> Vec<FluidParticle> {
        read(|_| &self.solver().buffers.particles)
    }

    /// In the world.
    pub fn particles(&self) -> Vec<Vec3> {
        let world_from_cells = self.solver().grid.cells_from_world(self.object().transform).unwrap().inverse();
        let live = self.slots().into_iter().filter(|particle| particle.state == FluidParticle::LIVE);
        live.map(|particle| world_from_cells.transform_point3(particle.position)).collect()
    }

    /// The root of the mean squared speed in one more step.
    pub fn speed(&mut self) -> f32 {
        let (before, after) = (self.particles(), self.step(1).particles());
        let squares = before.iter().zip(&after).map(|(before, after)| before.distance_squared(*after));
        60.0 * (squares.sum::<f32>() / before.len() as f32).sqrt()
    }

    pub fn voxels(&self) -> Vec<[[u16; 2]; 4]> {
        read(|commands| self.solver().voxels(commands).unwrap())
    }

    /// How deep the liquid that is drawn is in each column of voxels, by rows along X.
    pub fn depths(&self) -> Vec<f32> {
        let (voxels, UVec3 { x: across, y: up, z: deep }) = (self.voxels(), self.solver().surface.size);
        let wet_share = |place: UVec3| {
            let edges = voxels[(place.x + across * (place.z + deep * place.y)) as usize];
            let level = |end: usize| edges.iter().map(|edge| f32::from(edge[end])).sum::<f32>() / (4.0 * 65535.0) - 0.5;
            let (lower, upper) = (level(0), level(1));
            (lower.max(0.0) + upper.max(0.0)) / (lower.abs() + upper.abs()).max(1e-9)
        };
        let height = self.object().transform.y_axis.length() / up as f32;
        let depth = |column: u32| (0..up).map(|y| wet_share(uvec3(column % across, y, column / across))).sum::<f32>();
        (0..across * deep).map(|column| depth(column) * height).collect()
    }

    /// What the surface that is drawn encloses.
    pub fn volume(&self) -> f32 {
        let (depths, transform) = (self.depths(), self.object().transform);
        depths.iter().sum::<f32>() / depths.len() as f32 * transform.x_axis.length() * transform.z_axis.length()
    }
}

fn read<'a, T: Pod>(source: impl FnOnce(&mut Commands<'_>) -> &'a wgpu::Buffer) -> Vec<T> {
    let mut gpu = gpu();
    let mut commands = Commands::new(&mut gpu);
    let source = source(&mut commands);
    let readback = commands.gpu.readback("fluid", source.size() as usize);
    commands.download(source, &readback);
    let submission = commands.submit();
    gpu.read(&readback, &submission, bytemuck::pod_collect_to_vec).unwrap()
}

pub fn mean(points: &[Vec3]) -> Vec3 {
    points.iter().sum::<Vec3>() / points.len() as f32
}
