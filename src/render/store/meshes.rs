//! Building meshes on several threads, and storing them as their chunks come.

use std::ops::Range;
use std::sync::{Arc, Mutex, mpsc};

use super::scene_buffer::SceneBuffer;
use crate::render::build::{
    Bvh, Chunk, Leaves, MeshRecords, RiggingRecords, StoredRigging, StoredSpace, TreeSummary, split_into_chunks,
    texel_budget,
};
use crate::render::device::{Gpu, RenderError};
use crate::render::shader::Features;

/// Each takes some 50 MB while it builds a chunk.
const MOST_THREADS: usize = 3;
/// Fewer primitives than this are not worth a thread, nor a wait for their upload.
const MANY: usize = 1 << 14;
/// With more than this, memory counts for more than speed.
pub(super) const VAST: usize = 1 << 21;

/// What an instance needs to know of its mesh.
#[derive(Clone)]
pub(crate) struct StoredMesh {
    pub root: u32,
    pub stride: u32,
    /// The address of its material, if it has only one.
    pub material: Option<u32>,
    pub space: StoredSpace,
    pub summary: TreeSummary,
    pub features: Features,
    pub rigging: Option<Arc<StoredRigging>>,
}

/// A mesh on its way to the scene buffer.
pub(super) struct MeshUpload<'a> {
    pub records: MeshRecords<'a>,
    /// The address of each of its materials.
    pub materials: Vec<u32>,
    /// Those of the materials.
    pub features: Features,
}

/// What has been stored of a mesh so far.
#[derive(Default)]
pub(super) struct StoredChunks {
    pub texels: Vec<Range<u32>>,
    /// Each with its number, its node reference and its summary.
    chunks: Vec<(usize, u32, TreeSummary)>,
    has_lods: bool,
    rigging: Option<Arc<StoredRigging>>,
}

/// Stores the meshes, and tells `progress` the share that is done. A mesh with nothing to hit comes back as None.
/// Whatever is allocated is noted in `stored`, even on failure.
pub(super) fn store(
    gpu: &mut Gpu,
    scene_buffer: &mut SceneBuffer,
    uploads: &[MeshUpload<'_>],
    stored: &mut [StoredChunks],
    progress: &mut dyn FnMut(f64),
) -> Result<Vec<Option<StoredMesh>>, RenderError> {
    let chunks_of = |(mesh, upload): (usize, &MeshUpload<'_>)| {
        split_into_chunks(upload.records.mesh).into_iter().map(move |indices| (mesh, indices))
    };
    let jobs: Vec<_> = uploads.iter().enumerate().flat_map(chunks_of).enumerate().collect();
    let total: usize = jobs.iter().map(|(_, (_, indices))| indices.len()).sum();
    let leaves = if total < VAST { Leaves::Quickest } else { Leaves::Fullest };
    // Growing later would hold the scene buffer twice over.
    scene_buffer.reserve(
        gpu,
        jobs.iter().map(|(_, (mesh, indices))| texel_budget(&uploads[*mesh].records, indices.len(), leaves)).sum(),
    );

    let build = |(number, (mesh, indices)): (usize, (usize, Vec<u32>))| {
        (number, mesh, indices.len(), Chunk::build(&uploads[mesh].records, &indices, leaves))
    };
    let (mut done, mut flushed) = (0, 0);
    in_parallel(jobs, if total < MANY { 1 } else { thread_count() }, build, |(number, mesh, count, chunk)| {
        if let Some(chunk) = chunk {
            stored[mesh].add(gpu, scene_buffer, &uploads[mesh], number, &chunk)?;
        }
        done += count;
        if done - flushed >= MANY {
            flushed = done;
            gpu.flush()?;
            progress(done as f64 / total as f64);
        }
        Ok::<_, RenderError>(())
    })?;
    stored.iter_mut().zip(uploads).map(|(stored, upload)| stored.finish(gpu, scene_buffer, upload)).collect()
}

impl StoredChunks {
    fn allocate(&mut self, gpu: &mut Gpu, scene_buffer: &mut SceneBuffer, length: usize) -> Result<u32, RenderError> {
        let range = scene_buffer.allocate(gpu, length)?;
        self.texels.push(range.clone());
        Ok(range.start)
    }

    pub fn add(
        &mut self,
        gpu: &mut Gpu,
        scene_buffer: &mut SceneBuffer,
        upload: &MeshUpload<'_>,
        number: usize,
        chunk: &Chunk,
    ) -> Result<(), RenderError> {
        let (records, mesh, full) = (&upload.records, upload.records.mesh, &chunk.full);
        let rigging = mesh.rigging.as_ref().map(|rigging| RiggingRecords {
            mesh,
            rigging,
            triangles: &full.primitives,
            bvh: &full.bvh,
        });
        let length = chunk.texel_count(records);
        let address =
            self.allocate(gpu, scene_buffer, length + rigging.as_ref().map_or(0, RiggingRecords::texel_count))?;
        let write = |address, texels: &[_]| scene_buffer.write(gpu, address, texels);
        self.chunks.push((number, chunk.pack(records, address, &upload.materials, write), chunk.summary()));
        self.rigging =
            rigging.map(|rigging| Arc::new(rigging.pack(address..address + length as u32, records.stride, write)));
        self.has_lods |= chunk.has_lods();
        Ok(())
    }

    /// Joins the chunks under one tree.
    pub fn finish(
        &mut self,
        gpu: &mut Gpu,
        scene_buffer: &mut SceneBuffer,
        upload: &MeshUpload<'_>,
    ) -> Result<Option<StoredMesh>, RenderError> {
        // Whichever thread was first, the tree is the same.
        self.chunks.sort_by_key(|&(number, ..)| number);
        let below: Vec<_> = self.chunks.iter().map(|&(.., summary)| summary).collect();
        let Some((bvh, summary)) = Bvh::over(&below, scene_buffer.node_format) else { return Ok(None) };
        let mut root = self.chunks[0].1;
        if self.chunks.len() > 1 {
            let address = self.allocate(gpu, scene_buffer, bvh.node_texels())?;
            let (node_ref, nodes) = bvh.pack(address, |place, _| self.chunks[bvh.order[place as usize] as usize].1);
            scene_buffer.write(gpu, address, &nodes);
            root = node_ref;
        }
        let mut features = upload.features | upload.records.features();
        features.set(Features::LODS, self.has_lods);
        let MeshRecords { stride, space, .. } = upload.records;
        let material = if let [only] = upload.materials[..] { Some(only) } else { None };
        Ok(Some(StoredMesh { root, stride, material, space, summary, features, rigging: self.rigging.take() }))
    }
}

pub(super) fn thread_count() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS)
}

/// Hands `take` each result of `work` as it comes. A thread waits until its last has been taken, so they do not pile up.
pub(super) fn in_parallel<T: Send, R: Send, E>(
    items: Vec<T>,
    threads: usize,
    work: impl Fn(T) -> R + Sync,
    take: impl FnMut(R) -> Result<(), E>,
) -> Result<(), E> {
    if threads.min(items.len()) <= 1 {
        return items.into_iter().map(work).try_for_each(take);
    }
    let items = Mutex::new(items.into_iter());
    let next = || items.lock().ok()?.next();
    std::thread::scope(|scope| {
        let (sender, results) = mpsc::sync_channel(0);
        for sender in std::iter::repeat_n(sender, threads) {
            let work = &work;
            scope.spawn(move || std::iter::from_fn(next).try_for_each(|item| sender.send(work(item)).ok()));
        }
        results.into_iter().try_for_each(take)
    })
}
