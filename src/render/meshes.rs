//! Building meshes on several threads, and storing them as their pieces come.

use std::ops::Range;
use std::sync::{Arc, Mutex, mpsc};

use super::RenderError;
use super::bvh::{Bvh, Leaves, Summary};
use super::gpu::Gpu;
use super::heap::Heap;
use super::kernel::Features;
use super::mesh_records::{MeshRecords, StoredSpace};
use super::pieces::{Piece, cut, texel_budget};
use super::rigging_records::{RiggingRecords, StoredRigging};

/// Each takes some 50 MB while it builds a piece.
const MOST_THREADS: usize = 3;
/// Fewer primitives than this are not worth a thread, nor a wait for their upload.
const MANY: usize = 1 << 14;
/// With more than this, memory counts for more than speed.
const VAST: usize = 1 << 21;

/// What an instance needs to know of its mesh.
#[derive(Clone)]
pub(super) struct StoredMesh {
    pub root: u32,
    pub stride: u32,
    /// The address of its material, if it has only one.
    pub material: Option<u32>,
    pub space: StoredSpace,
    pub summary: Summary,
    pub features: Features,
    pub rigging: Option<Arc<StoredRigging>>,
}

/// A mesh on its way to the heap.
pub(super) struct Upload<'a> {
    pub records: MeshRecords<'a>,
    /// The address of each of its materials.
    pub materials: Vec<u32>,
    /// Those of the materials.
    pub features: Features,
}

/// What has been stored of one.
#[derive(Default)]
pub(super) struct Partial {
    pub texels: Vec<Range<u32>>,
    /// Each with its number, its link and its summary.
    pieces: Vec<(usize, u32, Summary)>,
    has_details: bool,
    rigging: Option<Arc<StoredRigging>>,
}

/// Stores the meshes, and tells `progress` the share that is done. A mesh with nothing to hit comes back as None.
/// Whatever is allocated is noted in `stored`, even on failure.
pub(super) fn store(
    gpu: &mut Gpu,
    heap: &mut Heap,
    uploads: &[Upload<'_>],
    stored: &mut [Partial],
    progress: &mut dyn FnMut(f64),
) -> Result<Vec<Option<StoredMesh>>, RenderError> {
    let pieces_of =
        |(mesh, upload): (usize, &Upload<'_>)| cut(upload.records.mesh).into_iter().map(move |indices| (mesh, indices));
    let jobs: Vec<_> = uploads.iter().enumerate().flat_map(pieces_of).enumerate().collect();
    let total: usize = jobs.iter().map(|(_, (_, indices))| indices.len()).sum();
    let leaves = if total < VAST { Leaves::Quickest } else { Leaves::Fullest };
    // Growing later would hold the heap twice over.
    heap.reserve(
        gpu,
        jobs.iter().map(|(_, (mesh, indices))| texel_budget(&uploads[*mesh].records, indices.len(), leaves)).sum(),
    );

    let build = |(number, (mesh, indices)): (usize, (usize, Vec<u32>))| {
        (number, mesh, indices.len(), Piece::build(&uploads[mesh].records, &indices, leaves))
    };
    let (mut done, mut flushed) = (0, 0);
    let threads = if total < MANY { 1 } else { std::thread::available_parallelism().map_or(1, usize::from) };
    in_parallel(jobs, threads.min(MOST_THREADS), build, |(number, mesh, count, piece)| {
        if let Some(piece) = piece {
            stored[mesh].add(gpu, heap, &uploads[mesh], number, &piece)?;
        }
        done += count;
        if done - flushed >= MANY {
            flushed = done;
            gpu.flush()?;
            progress(done as f64 / total as f64);
        }
        Ok(())
    })?;
    stored.iter_mut().zip(uploads).map(|(stored, upload)| stored.finish(gpu, heap, upload)).collect()
}

impl Partial {
    fn allocate(&mut self, gpu: &mut Gpu, heap: &mut Heap, length: usize) -> Result<u32, RenderError> {
        let range = heap.allocate(gpu, length)?;
        self.texels.push(range.clone());
        Ok(range.start)
    }

    fn add(
        &mut self,
        gpu: &mut Gpu,
        heap: &mut Heap,
        upload: &Upload<'_>,
        number: usize,
        piece: &Piece,
    ) -> Result<(), RenderError> {
        let (records, mesh, full) = (&upload.records, upload.records.mesh, &piece.full);
        let rigging = mesh.rigging.as_ref().map(|rigging| RiggingRecords {
            mesh,
            rigging,
            solid: &full.primitives,
            bvh: &full.bvh,
        });
        let length = piece.texel_count(records);
        let address = self.allocate(gpu, heap, length + rigging.as_ref().map_or(0, RiggingRecords::texel_count))?;
        let write = |address, texels: &[_]| heap.write(gpu, address, texels);
        self.pieces.push((number, piece.pack(records, address, &upload.materials, write), piece.summary()));
        self.rigging =
            rigging.map(|rigging| Arc::new(rigging.pack(address..address + length as u32, records.stride, write)));
        self.has_details |= piece.has_details();
        Ok(())
    }

    /// Joins the pieces under one tree.
    fn finish(
        &mut self,
        gpu: &mut Gpu,
        heap: &mut Heap,
        upload: &Upload<'_>,
    ) -> Result<Option<StoredMesh>, RenderError> {
        // Whichever thread was first, the tree is the same.
        self.pieces.sort_by_key(|&(number, ..)| number);
        let below: Vec<_> = self.pieces.iter().map(|&(.., summary)| summary).collect();
        let Some((bvh, summary)) = Bvh::over(&below) else { return Ok(None) };
        let mut root = self.pieces[0].1;
        if self.pieces.len() > 1 {
            let address = self.allocate(gpu, heap, bvh.node_texels())?;
            let (link, nodes) = bvh.pack(address, |place, _| self.pieces[bvh.order[place as usize] as usize].1);
            heap.write(gpu, address, bytemuck::cast_slice(&nodes));
            root = link;
        }
        let mut features = upload.features | upload.records.features();
        features.set(Features::DETAILS, self.has_details);
        let (MeshRecords { stride, space, .. }, material) =
            (&upload.records, (upload.materials.len() == 1).then(|| upload.materials[0]));
        Ok(Some(StoredMesh {
            root,
            stride: *stride,
            material,
            space: *space,
            summary,
            features,
            rigging: self.rigging.take(),
        }))
    }
}

/// Hands `take` each result of `work` as it comes. A thread waits until its last has been taken, so they do not pile up.
fn in_parallel<T: Send, R: Send>(
    items: Vec<T>,
    threads: usize,
    work: impl Fn(T) -> R + Sync,
    take: impl FnMut(R) -> Result<(), RenderError>,
) -> Result<(), RenderError> {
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
