//! What the name of a texture means, and the picture or the colour that it gets.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glam::{DVec2, Vec3};

use super::parse::MapEntity;
use crate::formats::io::files::Files;
use crate::formats::io::folders::{Folders, extension};
use crate::formats::io::picture::{EXTENSIONS, cutout_for_blending};
use crate::scene::{Color, Filter, Liquid, Material, Texture};

/// How far one sees under water, in the map's units.
pub(super) const VISIBILITY: f32 = 400.0;

/// Where a folder of textures is looked for. Editors keep it beside the folder of maps.
const FOLDERS: [&str; 4] = ["textures", "../textures", "../../textures", "."];

/// Where a WAD is looked for by its name alone, since a map names it by a path on its author's machine.
const WAD_FOLDERS: [&str; 8] = [".", "..", "gfx", "../gfx", "wads", "../wads", "textures", "../textures"];
const MOST_WADS: usize = 64;

/// Colours for textures that are missing, by a part of their name.
const HINTS: [(&[&str], u32); 14] = [
    (&["lava"], 0xff6a1e),
    (&["slime"], 0x5f9a2c),
    (&["water"], 0x3d6f96),
    (&["tele"], 0x7a58c8),
    (&["black"], 0x1c1c20),
    (&["snow", "white"], 0xe4e8ec),
    (&["sun", "gold", "yellow", "light", "_lit"], 0xf0d494),
    (&["red", "blood"], 0xa85446),
    (&["blu"], 0x5876a8),
    (&["grass", "leaf", "lawn", "green", "moss"], 0x638a48),
    (&["wood", "plank", "crate", "door"], 0xa07848),
    (&["brick", "brk"], 0xb0917a),
    (&["rock", "stone", "stn"], 0x8f8b82),
    (&["met", "grey", "gray"], 0x949ca6),
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Wall,
    /// A wall with holes in it.
    Fence,
    /// Solid, and not drawn. On a wall it hides one face.
    Skip,
    /// Solid and not drawn, like those below for the whole of its brush.
    Clip,
    Liquid,
    Trigger,
    /// For a compiler only.
    Hint,
}

fn base_name(texture: &str) -> String {
    texture.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase()
}

pub(super) fn is_sky(texture: &str) -> bool {
    base_name(texture).starts_with("sky") || texture.starts_with("skies/")
}

pub(super) fn harmful_liquid(texture: &str) -> Option<&'static str> {
    ["lava", "slime"].into_iter().find(|liquid| base_name(texture).contains(liquid))
}

/// Its faces may be unseen all the same, as those of `*waterskip` are.
pub(super) fn is_liquid(texture: &str) -> bool {
    base_name(texture).starts_with(['*', '#', '!'])
}

pub(super) fn liquid_of(texture: &str) -> Option<Liquid> {
    let (density, drag) = match harmful_liquid(texture) {
        _ if base_name(texture).contains("tele") => return None,
        Some("lava") => (2.5, 4.0),
        Some(_) => (1.1, 2.0),
        None => (1.0, 1.0),
    };
    Some(Liquid { density, drag, ..Liquid::default() })
}

pub(super) fn role_of(texture: &str) -> Role {
    match base_name(texture).as_str() {
        "hint" | "hintskip" | "origin" | "areaportal" | "monsterclip" | "botclip" => Role::Hint,
        "trigger" | "aaatrigger" => Role::Trigger,
        "clip" | "playerclip" => Role::Clip,
        "nodraw" | "caulk" | "null" => Role::Skip,
        name if name.ends_with("skip") => Role::Skip,
        _ if is_liquid(texture) => Role::Liquid,
        name if name.starts_with('{') => Role::Fence,
        _ if is_sky(texture) => Role::Clip,
        _ => Role::Wall,
    }
}

#[derive(Clone)]
pub(super) struct Surface {
    pub material: Material,
    /// Its picture's file and size.
    pub picture: Option<(PathBuf, DVec2)>,
}

pub(super) struct Textures<'a> {
    folders: Vec<PathBuf>,
    wads: Vec<PathBuf>,
    water_opacity: f32,
    /// The pictures in each folder, by their names in lower case, with and without the extension.
    listings: HashMap<PathBuf, HashMap<String, PathBuf>>,
    surfaces: HashMap<&'a str, Surface>,
    missing: Vec<&'a str>,
}

impl<'a> Textures<'a> {
    pub fn new(map: &Path, world: &MapEntity<'_>, finder: &mut Folders) -> Self {
        let beside = map.parent().unwrap_or(Path::new(""));
        let mut folders: Vec<_> = FOLDERS.iter().filter_map(|name| finder.ignoring_case(beside, name)).collect();
        // The pictures of a WAD that was unpacked are in a folder of its name.
        let named =
            || world.text("wad").unwrap_or_default().split(';').filter(|wad| !wad.trim().is_empty()).take(MOST_WADS);
        let mut unpacked = Vec::new();
        for wad in named().map(|wad| base_name(wad).replace(".wad", "")) {
            unpacked.extend(folders.iter().filter_map(|folder| finder.ignoring_case(folder, &wad)));
        }
        folders.extend(unpacked);
        let water_opacity = world.number(&["_wateralpha", "wateralpha"]).unwrap_or(0.7).clamp(0.2, 1.0);
        let wads = find_wads(named(), map, finder);
        Self { folders, wads, water_opacity, listings: HashMap::new(), surfaces: HashMap::new(), missing: Vec::new() }
    }

    pub fn get(&mut self, name: &'a str, files: &mut Files) -> &Surface {
        if !self.surfaces.contains_key(name) {
            let surface = self.read(name, files);
            self.surfaces.insert(name, surface);
        }
        &self.surfaces[name]
    }

    fn read(&mut self, name: &'a str, files: &mut Files) -> Surface {
        let found = self.find(name, &mut files.folders).or_else(|| self.find_in_wads(name, files));
        if found.is_none() && name != "__TB_empty" {
            self.missing.push(name);
        }
        let picture = found.as_ref().and_then(|path| {
            let picture = files.read_picture(path);
            picture.map_err(|error| files.warn(format_args!("{}; the texture is left out", error.headline()))).ok()
        });
        let size = picture.as_ref().map(|picture| DVec2::new(picture.width().into(), picture.height().into()));
        let material = match picture {
            Some(picture) => {
                let cutout = cutout_for_blending(&picture);
                let material =
                    Material::new(Color::WHITE).with_texture(Texture::new(picture).with_filter(Filter::Nearest));
                if let Some(threshold) = cutout { material.with_cutout(threshold) } else { material }
            }
            None => Material::new(plain_color(name)),
        };
        let glows = ["lava", "tele"].iter().any(|hint| base_name(name).contains(hint));
        let material = match role_of(name) {
            Role::Liquid if glows => material.unlit(),
            Role::Liquid => material.with_opacity(self.water_opacity).blended(0.99),
            _ => material,
        };
        Surface { material, picture: found.zip(size) }
    }

    fn find(&mut self, name: &str, finder: &mut Folders) -> Option<PathBuf> {
        // A file's name cannot hold a star.
        let (subfolder, file) =
            (name.rsplit_once(['/', '\\']).map(|(start, _)| start.replace('\\', "/")), base_name(name));
        let spellings = [file.replace('*', "#"), file.replace('*', "star_").replace('+', "plus_"), file];
        self.folders.iter().find_map(|folder| {
            let folder =
                subfolder.iter().try_fold(folder.clone(), |folder, name| finder.ignoring_case(&folder, name))?;
            let listing = self.listings.entry(folder).or_insert_with_key(|folder| pictures_in(folder, finder));
            spellings.iter().find_map(|spelling| listing.get(spelling)).cloned()
        })
    }

    fn find_in_wads(&self, name: &str, files: &mut Files) -> Option<PathBuf> {
        let has_it = |path: &&PathBuf| match files.read_wad(path) {
            Ok(wad) => wad.has(&base_name(name)),
            Err(error) => {
                files.warn(format_args!("{}; its textures are left out", error.headline()));
                false
            }
        };
        self.wads.iter().find(has_it).map(|wad| wad.join(base_name(name)))
    }

    pub fn report(&self, map: &Path, files: &mut Files) {
        if let Some(first) = self.missing.first() {
            let (count, map) = (self.missing.len(), map.display());
            let others = if count > 1 { format!(" or {} more", count - 1) } else { String::new() };
            files.warn_of_each(
                format_args!(
                    "{map}: no picture in `textures/` or in a WAD for `{first}`{others}, so plain colours stand in"
                ),
                self.missing.iter().map(|name| format!("{map}: no picture in `textures/` or in a WAD for `{name}`")),
            );
        }
    }
}

/// Those that a map names. If one of them is not found, it may have been renamed, so the others beside the map follow.
fn find_wads<'a>(named: impl Iterator<Item = &'a str>, map: &Path, finder: &mut Folders) -> Vec<PathBuf> {
    let beside = map.parent().unwrap_or(Path::new(""));
    let find = |name: &str| {
        let by_path = Some(finder.locate(map, name.trim())).filter(|path| finder.system.exists(path));
        let file = base_name(name.trim());
        by_path
            .or_else(|| WAD_FOLDERS.iter().find_map(|folder| finder.ignoring_case(beside, &format!("{folder}/{file}"))))
    };
    // A folder of that name has the pictures, unpacked.
    let found: Vec<_> = named.map(find).map(|path| path.filter(|path| !path.is_dir())).collect();
    let mut others: Vec<_> = finder.system.list(beside).into_iter().map(|name| beside.join(name)).collect();
    others.retain(|path| extension(path) == "wad" && !path.is_dir() && found.contains(&None));
    others.sort();
    found.into_iter().flatten().chain(others.into_iter().take(MOST_WADS)).collect()
}

fn pictures_in(folder: &Path, finder: &Folders) -> HashMap<String, PathBuf> {
    let mut paths: Vec<_> = finder.system.list(folder).into_iter().map(|name| folder.join(name)).collect();
    paths.retain(|path| EXTENSIONS.contains(&extension(path).as_str()));
    let names = |path: &PathBuf| {
        [path.file_stem(), path.file_name()]
            .map(|name| (name.unwrap_or_default().to_string_lossy().to_lowercase(), path.clone()))
    };
    paths.iter().flat_map(names).collect()
}

/// Always the same for one name, and a little different for another.
fn plain_color(name: &str) -> Color {
    let name = base_name(name);
    let hash = name.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    let [tone, warmth, greenness, _] = (hash ^ hash >> 15).to_le_bytes().map(|byte| f32::from(byte) / 255.0 - 0.5);
    match HINTS.iter().find(|(parts, _)| parts.iter().any(|part| name.contains(part))) {
        Some(&(_, rgb)) => Color::hex(rgb) * (0.9 + 0.4 * tone),
        None => {
            let srgb = Vec3::splat(0.62 + 0.22 * tone) + Vec3::new(1.0, 0.1, -1.0) * (0.03 + 0.16 * warmth);
            Color::srgb(srgb.x, srgb.y + 0.05 * greenness, srgb.z)
        }
    }
}
