//! Files that gzip has compressed.

use std::io::Read;

use flate2::read::MultiGzDecoder;

use super::files::LARGEST_FILE;

pub(in crate::formats) const SIGNATURE: &[u8] = b"\x1f\x8b\x08";
/// No deflate stream grows more than this.
pub(super) const GREATEST_RATIO: u64 = 1032;
const TOO_LARGE: &str = "unpacked, the file is over the limit of 2 GiB";

pub(in crate::formats) fn unpack(bytes: &[u8]) -> Result<Vec<u8>, String> {
    // In a file that is cut short, the last four bytes are not its size.
    let declared = bytes.last_chunk().map_or(0, |size| u32::from_le_bytes(*size)).into();
    if (LARGEST_FILE + 1..GREATEST_RATIO * bytes.len() as u64).contains(&declared) {
        return Err(format!("{TOO_LARGE}, or else it is cut short"));
    }
    let mut unpacked = Vec::new();
    match MultiGzDecoder::new(bytes).take(LARGEST_FILE + 1).read_to_end(&mut unpacked).map(|length| length as u64) {
        Ok(0) => Err("unpacked, the file is empty".to_owned()),
        Ok(1..=LARGEST_FILE) => Ok(unpacked),
        Ok(_) => Err(TOO_LARGE.to_owned()),
        Err(error) => Err(format!("its gzip data is damaged or cut short, {} bytes in: {error}", unpacked.len())),
    }
}
