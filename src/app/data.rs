//! The user's data folder.

use std::path::{Path, PathBuf};

/// A name in `folder` that belongs to one file, so that two of one name do not share it. It has no extension.
pub fn path_for(folder: &str, file: &Path) -> Option<PathBuf> {
    // FNV-1a: the standard library's hash may change from one release to the next.
    let bytes = file.as_os_str().as_encoded_bytes();
    let hash = bytes.iter().fold(0x811c_9dc5_u32, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    let name = format!("{}-{hash:08x}", file.file_stem()?.to_string_lossy());
    Some(dirs::data_local_dir()?.join("glyphray").join(folder).join(name))
}
