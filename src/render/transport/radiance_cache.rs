//! The radiance cache of `dynamic` lighting: a coarse lightmap that is swept again, a part in each frame, after any change.
//!
//! A site sends the same rays in every sweep. So it has no noise from frame to frame, and changes only where the light has.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use foldhash::fast::FixedState;
use glam::Vec3;

use super::gatherer::{Gatherer, Source, Sweep};
use crate::render::build::Scenery;
use crate::render::device::{Commands, Gpu, RenderError};
use crate::render::store::StoredLightmap;
use crate::render::trace::light_record;
use crate::scene::{Bounds, Scene, Shape, Sky};

const SWEEP: Sweep = Sweep { first_ray: 0, rays: 32, blend: 1.0, light_samples: 2, has_bounces: true, copies: false };
/// The sweeps that a chunk gets after a change. Each adds a bounce.
const SWEEPS: u8 = 8;
/// The chunks that a frame updates, on a software adapter and on a GPU.
const CHUNKS_A_FRAME: [usize; 2] = [12, 512];
/// A first frame waits for this many sweeps of this many chunks, the nearest.
const SWEEPS_AT_FIRST: u8 = 4;
const CHUNKS_AT_FIRST: usize = 128;
const MOST_TEXELS: f32 = 100_000.0;
const MOST_PROBES: u32 = 4096;

struct Chunk {
    place: Vec3,
    sweeps_left: u8,
    /// The frames since its last sweep.
    age: f32,
}

pub(super) struct RadianceCache {
    gatherer: Gatherer,
    region: Bounds,
    chunks: Vec<Chunk>,
    /// That of the scene that was last seen, if one has been.
    state: Option<u64>,
    is_dark: bool,
}

impl RadianceCache {
    pub fn new(gpu: &mut Gpu, scene: &Scene) -> Self {
        let scenery = Scenery::of(scene);
        let spacing = scenery.chosen.unwrap_or(scenery.coarsest).max(scenery.spacing_for(MOST_TEXELS));
        let unwrapped = scenery.unwrap(spacing, 3.0 * spacing, MOST_PROBES);
        Self {
            gatherer: Gatherer::new(gpu, &unwrapped),
            region: scenery.region,
            chunks: unwrapped.chunk_places().map(|place| Chunk { place, sweeps_left: 0, age: 0.0 }).collect(),
            state: None,
            is_dark: true,
        }
    }

    pub fn lightmap(&self) -> &StoredLightmap {
        &self.gatherer.lightmap
    }

    /// Whether a scene that has no scenery has left the probes behind.
    pub fn is_outgrown_by(&self, scene: &Scene) -> bool {
        let has_scenery = scene.scenery().any(|group| !group.0.objects.is_empty());
        !has_scenery && self.region.union(Scenery::of(scene).region).size().length() > 1.5 * self.region.size().length()
    }

    /// Notes whether the light may have changed.
    pub fn watch(&mut self, scene: &Scene) {
        let state = Some(state_of(scene));
        if std::mem::replace(&mut self.state, state) != state {
            self.chunks.iter_mut().for_each(|chunk| chunk.sweeps_left = SWEEPS);
        }
    }

    pub fn is_settled(&self) -> bool {
        self.chunks.iter().all(|chunk| chunk.sweeps_left == 0)
    }

    /// Records one frame's share of the sweeps; or all of them, from darkness, for a frame that `stands_alone`.
    pub fn update(
        &mut self,
        commands: &mut Commands<'_>,
        source: &Source<'_>,
        stands_alone: bool,
    ) -> Result<(), RenderError> {
        let (eye, per_frame) =
            (source.prepared.view.eye, CHUNKS_A_FRAME[usize::from(!commands.gpu.adapter.is_software)]);
        let starts_dark = std::mem::take(&mut self.is_dark) || stands_alone;
        if stands_alone {
            self.chunks.iter_mut().for_each(|chunk| chunk.sweeps_left = SWEEPS);
        }
        let (most, sweeps) = match (stands_alone, starts_dark) {
            (true, _) => (usize::MAX, SWEEPS),
            (false, true) => (CHUNKS_AT_FIRST.max(per_frame), SWEEPS_AT_FIRST),
            (false, false) => (per_frame, 1),
        };
        let chosen = self.most_urgent(eye, most);
        self.gatherer.begin(commands, source);
        for index in 0..sweeps {
            let sweep = Sweep { has_bounces: !starts_dark || index > 0, ..SWEEP };
            self.gatherer.gather(commands, source, &self.gatherer.lightmap, sweep, &chosen)?;
            self.gatherer.filter(commands, sweep, &chosen);
        }
        self.chunks.iter_mut().for_each(|chunk| chunk.age += 1.0);
        // Where some are still dark, the rest have yet to get their light.
        let done = if chosen.len() == self.chunks.len() { sweeps } else { 1 };
        for &index in &chosen {
            let chunk = &mut self.chunks[index as usize];
            (chunk.sweeps_left, chunk.age) = (chunk.sweeps_left.saturating_sub(done), 0.0);
        }
        Ok(())
    }

    /// Those that have waited longest for how large they look.
    fn most_urgent(&self, eye: Vec3, most: usize) -> Vec<u32> {
        let near = 16.0 * self.gatherer.lightmap.lattice.spacing;
        let urgency = |index: &u32| {
            let chunk = &self.chunks[*index as usize];
            (chunk.age + 1.0) / (chunk.place.distance(eye) / near).max(1.0).powi(3)
        };
        let mut waiting: Vec<_> =
            (0..).zip(&self.chunks).filter(|(_, chunk)| chunk.sweeps_left > 0).map(|(index, _)| index).collect();
        if waiting.len() > most {
            waiting.select_nth_unstable_by(most, |a, b| urgency(b).total_cmp(&urgency(a)));
            waiting.truncate(most);
        }
        waiting
    }
}

/// A hash of all that the light depends on, but the scenery.
fn state_of(scene: &Scene) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    let mut floats = Vec::new();
    for light in scene.steady_lights() {
        bytemuck::bytes_of(&light_record(&light, Vec3::ZERO, 1.0)).hash(&mut hasher);
    }
    scene.groups.iter().for_each(|group| Arc::as_ptr(&group.0).hash(&mut hasher));
    for object in &scene.objects {
        let mesh = if let Shape::Mesh(mesh) = &object.shape { Some(Arc::as_ptr(&mesh.0)) } else { None };
        let material = object.material.as_ref().map(|material| Arc::as_ptr(&material.0));
        (std::mem::discriminant(&object.shape), mesh, material, object.is_visible, object.casts_shadows)
            .hash(&mut hasher);
        object.deformation.as_ref().map(|_| scene.time.to_bits()).hash(&mut hasher);
        floats.extend(object.transform.to_cols_array());
    }
    scene.steps.iter().for_each(|step| (Arc::as_ptr(&step.run), step.number).hash(&mut hasher));
    match &scene.environment.sky {
        Sky::Gradient { zenith, horizon, ground } => {
            floats.extend([zenith, horizon, ground].iter().flat_map(|color| color.0.to_array()))
        }
        Sky::Pictures(pictures) => pictures.iter().for_each(|picture| Arc::as_ptr(&picture.0).hash(&mut hasher)),
        Sky::Panorama { picture, intensity, rotation } => {
            Arc::as_ptr(&picture.0).hash(&mut hasher);
            floats.extend([intensity, rotation]);
        }
    }
    floats.extend(scene.environment.soft_boxes.iter().flat_map(|boxes| boxes.right.extend(boxes.intensity).to_array()));
    hasher.write(bytemuck::cast_slice(&floats));
    hasher.finish()
}
