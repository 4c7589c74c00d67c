//! Quake's WAD2 files of textures. One of them is named as if the WAD were a folder: `base.wad/brick`.
//!
//! quake-util has a parser too, but it makes room for whatever size a file declares.

use std::collections::HashMap;

use quake_util::{Palette, QUAKE_PALETTE};

use crate::scene::Picture;

/// Of an entry in the directory.
const ENTRY_BYTES: usize = 32;
const TEXTURE: u8 = b'D';
/// In a texture whose name starts with `{`, this colour is a hole.
const CLEAR: u8 = 255;
const LARGEST_SIDE: usize = 16_384;

pub(in crate::formats) struct Wad {
    bytes: Vec<u8>,
    /// Where each texture starts, by its name in lower case.
    starts: HashMap<String, usize>,
    palette: Palette,
}

fn number_at(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}

fn palette_in(bytes: &[u8]) -> Option<Palette> {
    bytes.as_chunks().0.first_chunk().copied()
}

impl Wad {
    /// Its colours are those of its own `palette` entry; or else of `palette_file`; or else Quake's.
    pub fn parse(bytes: Vec<u8>, palette_file: Option<Vec<u8>>) -> Result<Self, String> {
        match bytes.first_chunk() {
            Some(b"WAD2") => {}
            Some(b"WAD3") => return Err("this is Half-Life's WAD3, and only Quake's WAD2 is read".to_owned()),
            _ => return Err("byte 0: this is not a WAD2 file".to_owned()),
        }
        let directory =
            || bytes.get(number_at(&bytes, 8)?..)?.as_chunks::<ENTRY_BYTES>().0.get(..number_at(&bytes, 4)?);
        let (mut starts, mut own) = (HashMap::new(), None);
        for entry in directory().ok_or("byte 4: the file is cut short: its directory is past its end")? {
            let name = String::from_utf8_lossy(entry[16..].split(|&byte| byte == 0).next().unwrap_or_default());
            let start = number_at(entry, 0).unwrap_or(0);
            if entry[12] == TEXTURE {
                starts.entry(name.to_lowercase()).or_insert(start);
            } else if name.eq_ignore_ascii_case("palette") {
                own = bytes.get(start..).and_then(palette_in);
            }
        }
        let palette = own.or(palette_file.as_deref().and_then(palette_in)).unwrap_or(QUAKE_PALETTE);
        Ok(Self { bytes, starts, palette })
    }

    pub fn has(&self, name: &str) -> bool {
        self.starts.contains_key(&name.to_lowercase())
    }

    /// The largest of a texture's four sizes.
    pub fn picture(&self, name: &str) -> Result<Picture, String> {
        let start = *self.starts.get(&name.to_lowercase()).ok_or("the WAD has no such texture")?;
        let read = || {
            let lump = self.bytes.get(start..)?;
            let [width, height] = [16, 20].map(|at| number_at(lump, at).filter(|it| (1..=LARGEST_SIDE).contains(it)));
            let indices = lump.get(number_at(lump, 24)?..)?.get(..width? * height?)?;
            let pixel = |&index: &u8| {
                let [red, green, blue] = self.palette[usize::from(index)];
                if index == CLEAR && name.starts_with('{') { [0; 4] } else { [red, green, blue, 255] }
            };
            Some(Picture::new(width? as u32, height? as u32, indices.iter().map(pixel).collect::<Vec<_>>()))
        };
        read().ok_or_else(|| format!("byte {start}: this texture is damaged or cut short"))
    }
}
