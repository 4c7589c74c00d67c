//! Baking: sweeps over a coarse lightmap for the bounces, and one over a fine lightmap for the shadows.

use std::sync::Arc;

use glam::UVec2;

use super::gatherer::{Gatherer, Source, Sweep};
use crate::render::build::{Scenery, Unwrapped};
use crate::render::device::{Commands, Gpu, RenderError};
use crate::render::shader::FrameParams;
use crate::render::shader::records::{LIGHTMAP_WIDTH, Texel};
use crate::render::store::ResourceCache;
use crate::render::trace::{Needs, Tracer};
use crate::scene::{Camera, Lighting, Lightmap, LightmapData, Scene, Texels, View};

/// How many times as fine as the coarsest spacing each resolution is, unless that would take more texels than these.
const COARSE: (f32, f32) = (2.5, 250_000.0);
const FINE: (f32, f32) = (8.0, 1_200_000.0);
const MOST_PROBES: u32 = 16_384;
/// The sweeps that only carry light onward, and the rays of each.
const EARLY_SWEEPS: u32 = 5;
const EARLY_RAYS: u32 = 16;
/// The sweeps after those are averaged. There are as many as come to about `ALL_RAYS`.
const RAYS: u32 = 64;
const ALL_RAYS: u64 = 40_000_000;
const LIGHT_SAMPLES: u32 = 4;
/// Progress is told after this many chunks.
const CHUNKS_A_STEP: usize = 512;

/// Bakes a scene's scenery, lights and sky.
pub(crate) fn bake(
    gpu: &mut Gpu,
    cache: &mut ResourceCache,
    tracer: &mut Tracer,
    scene: &Scene,
    progress: &mut dyn FnMut(f64),
) -> Result<Lightmap, RenderError> {
    let scenery = Scenery::of(scene);
    let usual = |(times, most_texels): (f32, f32)| (scenery.coarsest / times).max(scenery.spacing_for(most_texels));
    let spacings = scenery.chosen.map_or([COARSE, FINE].map(usual), |chosen| [chosen, chosen * COARSE.0 / FINE.0]);
    let [coarse, fine] = spacings.map(|spacing| scenery.unwrap(spacing, 4.0 * spacings[0], MOST_PROBES));

    let mut still =
        Scene { groups: scene.scenery().cloned().collect(), lights: scene.steady_lights().collect(), ..Scene::new() };
    still.environment = scene.environment.clone();
    still.environment.lighting = Lighting::Mixed;
    let center = scenery.region.center();
    let frame = FrameParams::new(&View::new(Camera::new(center, center - glam::Vec3::Z)), UVec2::ONE, 1.0);
    let mut commands = Commands::new(gpu);
    let baked =
        tracer.upload(&mut commands, cache, &still, &frame, Needs::LIGHTMAP | Needs::SCATTERING).and_then(|prepared| {
            sweep_both(
                &mut commands,
                &Source { scene_buffer: &cache.scene_buffer, prepared: &prepared },
                coarse,
                fine,
                progress,
            )
        });
    cache.scene_buffer.end_frame();
    baked
}

fn coarse_sweeps(texels: usize) -> Vec<Sweep> {
    let early = (0..EARLY_SWEEPS).map(|index| Sweep {
        first_ray: index * EARLY_RAYS,
        rays: EARLY_RAYS,
        blend: 1.0,
        light_samples: if index == 0 { LIGHT_SAMPLES } else { 0 },
        has_bounces: index > 0,
        copies: false,
    });
    // A power of two, since the lattice of directions is most even in such runs.
    let averaged = 1 << (ALL_RAYS / u64::from(RAYS) / texels as u64).clamp(1, 8).ilog2();
    let late = (0..averaged).map(|index| Sweep {
        first_ray: index * RAYS,
        rays: RAYS,
        blend: 1.0 / (index + 1) as f32,
        light_samples: 0,
        has_bounces: true,
        copies: false,
    });
    early.chain(late).collect()
}

fn sweep_both(
    commands: &mut Commands<'_>,
    source: &Source<'_>,
    coarse: Unwrapped,
    fine: Unwrapped,
    progress: &mut dyn FnMut(f64),
) -> Result<Lightmap, RenderError> {
    let [bounces, shadows] = [&coarse, &fine].map(|unwrapped| Gatherer::new(commands.gpu, unwrapped));
    let last =
        Sweep { first_ray: 0, rays: RAYS, blend: 1.0, light_samples: LIGHT_SAMPLES, has_bounces: true, copies: true };
    let early = coarse_sweeps(coarse.texel_count()).into_iter().map(|sweep| (&bounces, sweep));
    let sweeps: Vec<_> = early.chain([(&shadows, last)]).collect();
    let total: u64 = sweeps.iter().map(|(gatherer, sweep)| u64::from(gatherer.chunk_count) * sweep.cost()).sum();
    let mut done = 0;
    for (gatherer, sweep) in sweeps {
        gatherer.begin(commands, source);
        let chunks: Vec<_> = (0..gatherer.chunk_count).collect();
        for step in chunks.chunks(CHUNKS_A_STEP) {
            gatherer.gather(commands, source, &bounces.lightmap, sweep, step)?;
            done += step.len() as u64 * sweep.cost();
            progress(done as f64 / total as f64);
        }
        gatherer.filter(commands, sweep, &chunks);
    }
    let data = LightmapData { coarse: read(commands, &bounces, coarse)?, fine: read(commands, &shadows, fine)? };
    Ok(Lightmap(Arc::new(data)))
}

fn read(commands: &mut Commands<'_>, gatherer: &Gatherer, unwrapped: Unwrapped) -> Result<Texels, RenderError> {
    let (texels, stride) = (&gatherer.lightmap.texels, LIGHTMAP_WIDTH * size_of::<Texel>() as u32);
    let readback = commands.gpu.readback("lightmap", (stride * texels.size().y) as usize);
    commands.download_texture(texels, &readback, stride);
    let (submission, length) = (commands.submit(), unwrapped.texel_count() * size_of::<Texel>());
    let values = commands.gpu.read(&readback, &submission, |bytes| bytemuck::pod_collect_to_vec(&bytes[..length]))?;
    Ok(Texels { lattice: unwrapped.lattice, keys: unwrapped.keys, values })
}
