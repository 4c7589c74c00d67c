//! Threads that build the chunks of one vast mesh, and hand them over as frames come to take them.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use super::meshes::{StoredChunks, in_parallel, thread_count};
use crate::render::build::{Chunk, Leaves, MeshRecords, NodeFormat, split_into_chunks};
use crate::scene::Mesh;

pub(super) struct BackgroundBuild {
    pub mesh: Mesh,
    /// Its records stay for as long as this does.
    _preview: Mesh,
    /// Each with its number. The mutex only keeps a renderer `Sync`.
    pub chunks: Mutex<Receiver<(usize, Chunk)>>,
    /// Set when a chunk has been sent, and at the end.
    pub has_news: Arc<AtomicBool>,
    pub thread: JoinHandle<()>,
    pub stored: StoredChunks,
    /// The frames that have shown its preview.
    pub frames: u32,
}

impl BackgroundBuild {
    pub fn start(mesh: Mesh, preview: Mesh, format: NodeFormat) -> Self {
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
        Self {
            mesh,
            _preview: preview,
            chunks: Mutex::new(chunks),
            has_news,
            thread,
            stored: StoredChunks::default(),
            frames: 0,
        }
    }
}
