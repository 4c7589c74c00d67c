//! The user's data folder.

use std::path::{Path, PathBuf};

pub fn folder() -> Option<PathBuf> {
    Some(dirs::data_local_dir()?.join("glyphray"))
}

/// The [name for](name_for) a file, in one of the data folder's folders.
pub fn path_for(within: &str, file: &Path) -> Option<PathBuf> {
    Some(folder()?.join(within).join(name_for(file)?))
}

/// A name that belongs to one file, so that two of one name do not share it. It has no extension.
pub fn name_for(file: &Path) -> Option<String> {
    // FNV-1a: the standard library's hash may change from one release to the next.
    let bytes = file.as_os_str().as_encoded_bytes();
    let hash = bytes.iter().fold(0x811c_9dc5_u32, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    Some(format!("{}-{hash:08x}", file.file_stem()?.to_string_lossy()))
}
