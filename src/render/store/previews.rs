//! Showing a preview in place of a vast mesh, until that has been built in the background.

use std::sync::atomic::Ordering;
use std::sync::mpsc::TryRecvError;

use super::background_build::BackgroundBuild;
use super::meshes::VAST;
use super::resource_cache::ResourceCache;
use crate::render::build::{Leaves, preview_of, texel_budget};
use crate::render::device::{Gpu, RenderError};
use crate::scene::Scene;

/// Making room for the chunks may take a second or two, so the preview gets to the screen first.
const FRAMES_BEFORE_CHUNKS: u32 = 4;

impl ResourceCache {
    /// Starts building each of a scene's new meshes that would take seconds, and stores a preview of it.
    pub fn preview_vast_meshes(&mut self, gpu: &mut Gpu, scene: &Scene) -> Result<(), RenderError> {
        for mesh in self.new_meshes_of(scene) {
            if mesh.0.primitive_count() >= VAST && mesh.0.rigging.is_none() {
                let preview = preview_of(mesh);
                let stored = self.mesh(gpu, &preview)?;
                self.meshes.insert(&mesh.0, None, stored);
                self.builds.push(BackgroundBuild::start(mesh.clone(), preview, self.scene_buffer.node_format));
            }
        }
        Ok(())
    }

    /// Whether the work in the background is waiting for a frame.
    pub fn has_chunks_to_store(&self) -> bool {
        self.builds.iter().any(|build| build.has_news.load(Ordering::Acquire))
    }

    /// Stores the chunks that have been built, or `waits` for them all. A mesh that is then whole replaces its preview.
    pub fn store_built_chunks(&mut self, gpu: &mut Gpu, waits: bool) -> Result<(), RenderError> {
        for mut build in std::mem::take(&mut self.builds) {
            build.frames += 1;
            if !waits && build.frames <= FRAMES_BEFORE_CHUNKS || !self.store_chunks_of(gpu, &mut build, waits)? {
                self.builds.push(build);
                continue;
            }
            let BackgroundBuild { mesh, thread, mut stored, .. } = build;
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            let Some(upload) = self.upload_of(gpu, &mesh)? else { continue };
            let whole = stored.finish(gpu, &mut self.scene_buffer, &upload)?;
            self.meshes.insert(&mesh.0, stored.texels, whole);
            // These may refer to the preview.
            self.groups.clear(&mut self.scene_buffer);
            self.impostors.clear(&mut self.scene_buffer);
        }
        Ok(())
    }

    /// Says whether there are no more to come.
    fn store_chunks_of(
        &mut self,
        gpu: &mut Gpu,
        build: &mut BackgroundBuild,
        waits: bool,
    ) -> Result<bool, RenderError> {
        let BackgroundBuild { mesh, chunks, has_news, stored, .. } = build;
        let chunks = chunks.get_mut().expect("it is never locked");
        has_news.store(false, Ordering::Release);
        loop {
            let (number, chunk) = match if waits { chunks.recv().map_err(Into::into) } else { chunks.try_recv() } {
                Ok(built) => built,
                Err(error) => return Ok(error == TryRecvError::Disconnected),
            };
            let upload = self.upload_of(gpu, mesh)?.expect("it has a chunk");
            if stored.texels.is_empty() {
                self.scene_buffer
                    .reserve(gpu, texel_budget(&upload.records, mesh.0.primitive_count(), Leaves::Fullest));
            }
            stored.add(gpu, &mut self.scene_buffer, &upload, number, &chunk)?;
            gpu.flush()?;
        }
    }
}
