//! ZIP archives, as folders whose files are inflated when they are read.

use std::io::{Cursor, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use zip::ZipArchive;

use super::error::LoadError;
use super::file_system::{Member, Mounted};
use super::files::LARGEST_FILE;
use super::gzip::GREATEST_RATIO;

const MOST_FILES: usize = 200_000;
/// Of all the files that are read from one archive. Many may share one stream.
const MOST_BYTES: u64 = 4 << 30;

struct Entry {
    archive: ZipArchive<Cursor<Arc<[u8]>>>,
    index: usize,
    size: u64,
    packed_size: u64,
    /// What all the archive's entries have given so far.
    inflated: Arc<AtomicU64>,
}

impl Member for Entry {
    fn size(&self) -> u64 {
        self.size
    }

    fn read(&self) -> Result<Vec<u8>, String> {
        if self.size > LARGEST_FILE {
            return Err("the file is over the limit of 2 GiB".to_owned());
        }
        if self.size > GREATEST_RATIO.saturating_mul(self.packed_size) {
            return Err(format!("it is damaged: {} bytes cannot unpack to {}", self.packed_size, self.size));
        }
        if self.inflated.fetch_add(self.size, Ordering::Relaxed) + self.size > MOST_BYTES {
            return Err("with it, the archive's files are over the limit of 4 GiB".to_owned());
        }
        let (mut archive, mut bytes) = (self.archive.clone(), Vec::new());
        let file = archive.by_index(self.index).map_err(|error| format!("it cannot be unpacked: {error}"))?;
        match file.take(self.size + 1).read_to_end(&mut bytes) {
            Ok(length) if length as u64 == self.size => Ok(bytes),
            Ok(_) => Err(format!("it is damaged: it does not unpack to the {} bytes that it should", self.size)),
            Err(error) => Err(format!("it is damaged: {error}")),
        }
    }
}

/// The archive as a folder at its own `path`.
pub(in crate::formats) fn open(bytes: Vec<u8>, path: &Path) -> Result<Mounted, LoadError> {
    let damaged = |_| LoadError::new(path, "the ZIP archive is damaged or cut short: its list of files cannot be read");
    let mut archive = ZipArchive::new(Cursor::new(Arc::<[u8]>::from(bytes))).map_err(damaged)?;
    if archive.len() > MOST_FILES {
        return Err(LoadError::new(path, "the archive is over the limit of 200,000 files"));
    }
    let (shared, inflated) = (archive.clone(), Arc::default());
    let mut mounted = Mounted { root: path.to_owned(), kind: "archive", files: Default::default() };
    for index in 0..archive.len() {
        let file = archive.by_index_raw(index).map_err(damaged)?;
        let name = file.name().map_err(damaged)?.replace('\\', "/");
        let (size, packed_size) = (file.size(), file.compressed_size());
        if !name.ends_with('/') {
            let entry = Entry { archive: shared.clone(), index, size, packed_size, inflated: Arc::clone(&inflated) };
            mounted.files.insert(name.trim_start_matches("./").trim_start_matches('/').to_owned(), Box::new(entry));
        }
    }
    Ok(mounted)
}
