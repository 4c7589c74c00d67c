//! Building a vast mesh in the background, while frames show a preview in its place.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread::JoinHandle;

use super::meshes::{StoredChunks, VAST, in_parallel, thread_count};
use super::resource_cache::ResourceCache;
use crate::render::build::{Chunk, Leaves, MeshRecords, NodeFormat, preview_of, split_into_chunks, texel_budget};
use crate::render::device::{Gpu, RenderError};
use crate::scene::{Mesh, Scene};

pub(super) struct Previewed {
    mesh: Mesh,
    /// Its records stay for as long as this does.
    _preview: Mesh,
    /// Each with its number.
    chunks: Receiver<(usize, Chunk)>,
    /// Set when a chunk has been sent, and at the end.
    has_news: Arc<AtomicBool>,
    thread: JoinHandle<()>,
    stored: StoredChunks,
}

impl Previewed {
    fn start(mesh: Mesh, preview: Mesh, format: NodeFormat) -> Self {
        let ((sender, chunks), has_news) = (mpsc::sync_channel(1), Arc::new(AtomicBool::new(false)));
        let (own_mesh, news) = (mesh.clone(), has_news.clone());
        let thread = std::thread::spawn(move || {
            let tell = || news.store(true, Ordering::Release);
            if let Some(records) = MeshRecords::new(&own_mesh.0, format) {
                let jobs = split_into_chunks(&own_mesh.0).into_iter().enumerate().collect();
                let build =
                    |(number, indices): (_, Vec<_>)| Some((number, Chunk::build(&records, &indices, Leaves::Fullest)?));
                let send =
                    |built: Option<_>| built.map_or(Ok(()), |built| sender.send(built).map(|()| tell()).map_err(drop));
                // It fails only once the renderer is gone.
                let _ = in_parallel(jobs, thread_count(), build, send);
            }
            drop(sender);
            tell();
        });
        Self { mesh, _preview: preview, chunks, has_news, thread, stored: StoredChunks::default() }
    }
}

impl ResourceCache {
    /// Starts building each of a scene's new meshes that would take seconds, and stores a preview of it.
    pub fn preview_vast_meshes(&mut self, gpu: &mut Gpu, scene: &Scene) -> Result<(), RenderError> {
        for mesh in self.new_meshes_of(scene) {
            if mesh.0.primitive_count() >= VAST && mesh.0.rigging.is_none() {
                let preview = preview_of(mesh);
                let stored = self.mesh(gpu, &preview)?;
                self.meshes.insert(&mesh.0, None, stored);
                self.previewed.push(Previewed::start(mesh.clone(), preview, self.scene_buffer.node_format));
            }
        }
        Ok(())
    }

    /// Whether the work in the background is waiting for a frame.
    pub fn has_chunks_to_store(&self) -> bool {
        self.previewed.iter().any(|previewed| previewed.has_news.load(Ordering::Acquire))
    }

    /// Stores the chunks that have been built, or `waits` for them all. A mesh that is then whole replaces its preview.
    pub fn store_built_chunks(&mut self, gpu: &mut Gpu, waits: bool) -> Result<(), RenderError> {
        for mut previewed in std::mem::take(&mut self.previewed) {
            if !self.store_chunks_of(gpu, &mut previewed, waits)? {
                self.previewed.push(previewed);
                continue;
            }
            let Previewed { mesh, thread, mut stored, .. } = previewed;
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
    fn store_chunks_of(&mut self, gpu: &mut Gpu, previewed: &mut Previewed, waits: bool) -> Result<bool, RenderError> {
        let Previewed { mesh, chunks, has_news, stored, .. } = previewed;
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
