//! The lightmap that a frame is lit by: one that was given, one that is baked for it, or the radiance cache.

use std::sync::{Arc, Weak};

use super::baker::bake;
use super::gatherer::Source;
use super::radiance_cache::RadianceCache;
use crate::render::device::{Commands, Gpu, RenderError};
use crate::render::shader::FrameParams;
use crate::render::store::{ResourceCache, SceneBuffer, StoredLightmap};
use crate::render::trace::{Needs, PreparedScene, Tracer};
use crate::scene::{GroupData, Lighting, Lightmap, Scene};

#[derive(Default)]
pub(crate) struct Lightmapper {
    /// What `own_bake` and `radiance` were made for.
    scenery: Vec<Weak<GroupData>>,
    texel_size: Option<u32>,
    own_bake: Option<Lightmap>,
    radiance: Option<RadianceCache>,
    /// The baked one that is on the GPU, and the mode that it is there for.
    stored: Option<(Lightmap, Lighting, StoredLightmap)>,
}

impl Lightmapper {
    /// Makes ready what a frame's lighting takes, which may mean a bake, and says what its upload has to include.
    pub fn prepare(
        &mut self,
        gpu: &mut Gpu,
        cache: &mut ResourceCache,
        tracer: &mut Tracer,
        scene: &Scene,
        lighting: Lighting,
    ) -> Result<Needs, RenderError> {
        if matches!(lighting, Lighting::Direct | Lighting::Traced) {
            (self.radiance, self.stored) = (None, None);
            return Ok(if lighting == Lighting::Traced { Needs::SCATTERING } else { Needs::empty() });
        }
        let texel_size = scene.environment.texel_size.map(f32::to_bits);
        if std::mem::replace(&mut self.texel_size, texel_size) != texel_size
            || !self.scenery.iter().map(Weak::as_ptr).eq(scene.scenery().map(|group| Arc::as_ptr(&group.0)))
        {
            self.scenery = scene.scenery().map(|group| Arc::downgrade(&group.0)).collect();
            (self.own_bake, self.radiance) = (None, None);
        }
        if lighting == Lighting::Dynamic {
            self.stored = None;
            self.radiance.take_if(|radiance| radiance.is_outgrown_by(scene));
            let radiance = self.radiance.get_or_insert_with(|| RadianceCache::new(gpu, scene));
            radiance.watch(scene);
            return Ok(if radiance.is_settled() { Needs::LIGHTMAP } else { Needs::LIGHTMAP | Needs::SCATTERING });
        }
        self.radiance = None;
        let lightmap = match scene.environment.lightmap.as_ref().or(self.own_bake.as_ref()) {
            Some(lightmap) => lightmap.clone(),
            None => self.own_bake.insert(bake(gpu, cache, tracer, scene, &mut |_| ())?).clone(),
        };
        self.stored.take_if(|(held, mode, _)| !Arc::ptr_eq(&held.0, &lightmap.0) || *mode != lighting);
        self.stored.get_or_insert_with(|| {
            let stored = StoredLightmap::new(
                gpu,
                if lighting == Lighting::Baked { &lightmap.0.fine } else { &lightmap.0.coarse },
            );
            (lightmap, lighting, stored)
        });
        Ok(Needs::LIGHTMAP)
    }

    /// Records what the radiance cache has to do in this frame, and gives the lightmap, if the frame has one.
    pub fn update(
        &mut self,
        commands: &mut Commands<'_>,
        scene_buffer: &SceneBuffer,
        prepared: &PreparedScene,
        frame: &FrameParams,
    ) -> Result<Option<&StoredLightmap>, RenderError> {
        let Some(radiance) = &mut self.radiance else { return Ok(self.stored.as_ref().map(|(.., stored)| stored)) };
        if !radiance.is_settled() {
            radiance.update(commands, &Source { scene_buffer, prepared }, frame.stands_alone)?;
        }
        Ok(Some(radiance.lightmap()))
    }

    pub fn is_settled(&self) -> bool {
        self.radiance.as_ref().is_none_or(RadianceCache::is_settled)
    }
}
