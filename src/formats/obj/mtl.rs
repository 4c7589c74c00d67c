//! OBJ's material libraries. A fault in one costs a warning, never the model.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use glam::{DVec3, Vec3};

use super::maps::{BaseTextures, Map};
use super::statements::{Fault, Statement};
use crate::formats::io::files::Files;
use crate::formats::io::folders::Folders;
use crate::formats::io::source::{Mistakes, Source};
use crate::formats::io::text::{decode, encoding_of};
use crate::formats::kind::without_gz;
use crate::level::keys::quoted;
use crate::scene::{Color, Material};

/// A material for each name that is `used`.
pub(super) fn read_libraries<'a>(
    libraries: &[&str],
    used: impl Iterator<Item = &'a str>,
    (obj_path, obj_encoding): (&Path, &'static Encoding),
    files: &mut Files,
) -> HashMap<&'a str, Material> {
    let mut paths: Vec<_> =
        libraries.iter().flat_map(|names| library_paths(names, obj_path, &mut files.folders)).collect();
    let mut seen = HashSet::new();
    paths.retain(|path| seen.insert(path.clone()));
    let beside = without_gz(obj_path).with_extension("mtl");
    if libraries.is_empty() && files.folders.system.is_file(&beside) {
        paths.push(beside);
    }
    let (mut definitions, mut encodings, mut are_all_read) = (HashMap::new(), Vec::new(), !paths.is_empty());
    for path in paths {
        match files.read(&path) {
            Ok(bytes) => {
                read_library(Source { path: &path, text: &decode(&bytes) }, &mut definitions, files);
                encodings.push(encoding_of(&bytes));
            }
            Err(error) => {
                files.warn(format_args!("{}; its materials will be plain", error.headline()));
                are_all_read = false;
            }
        }
    }

    // The guesses at two files' encodings may differ, so the same bytes are the same name too.
    let find = |name: &str| {
        let same_bytes =
            |encoding: &&'static Encoding| definitions.get(&*encoding.decode(&obj_encoding.encode(name).0).0);
        definitions.get(name).or_else(|| encodings.iter().find_map(same_bytes))
    };
    let (mut materials, mut base_textures) = (HashMap::new(), BaseTextures::default());
    for name in used {
        materials.entry(name).or_insert_with(|| match find(name) {
            Some(definition) => definition.to_material(&mut base_textures, files).named(name),
            None => {
                if are_all_read {
                    files.warn(format_args!(
                        "{}: no library defines {}; it will be plain",
                        obj_path.display(),
                        quoted(name)
                    ));
                }
                Material::default().named(name)
            }
        });
    }
    materials
}

/// `mtllib` takes several names, yet a name may hold spaces; and a renamed model's is often stale.
fn library_paths(names: &str, obj_path: &Path, folders: &mut Folders) -> Vec<PathBuf> {
    let whole = folders.locate(obj_path, names.trim_matches('"'));
    let several = names.split_whitespace().map(|name| folders.locate(obj_path, name)).collect();
    let readings = [vec![whole.clone()], several, vec![obj_path.with_extension("mtl")]];
    readings.into_iter().find(|paths| paths.iter().any(|path| folders.system.is_file(path))).unwrap_or(vec![whole])
}

fn read_library(source: Source<'_>, definitions: &mut HashMap<String, Definition>, files: &mut Files) {
    let (mut current, mut mistakes) = (None, Mistakes::default());
    for statement in source.statements() {
        if statement.keyword.eq_ignore_ascii_case("newmtl") {
            current = Some(definitions.entry(statement.arguments.to_owned()).or_default());
        } else if let Some(Err((word, cause))) = current.as_mut().map(|definition| definition.take(&statement, files)) {
            mistakes.add(word, cause);
        }
    }
    mistakes.report(source, files);
}

#[derive(Default)]
struct Definition {
    diffuse: Option<Vec3>,
    specular: Vec3,
    shininess: f32,
    emission: Option<Vec3>,
    dissolve: Option<f32>,
    transparency: Option<f32>,
    diffuse_map: Option<Map>,
    emission_map: Option<Map>,
    alpha_map: Option<Map>,
}

impl Definition {
    fn take<'a>(&mut self, statement: &Statement<'a>, files: &mut Files) -> Result<(), Fault<'a>> {
        let color = || {
            let (rgb, count) = statement.numbers(1)?;
            Ok(if count < 3 { DVec3::splat(rgb[0]) } else { DVec3::from(rgb) }.as_vec3())
        };
        let number = || statement.numbers(1).map(|([number], _)| number as f32);
        match statement.keyword.to_lowercase().as_str() {
            "kd" => self.diffuse = Some(color()?),
            "ks" => self.specular = color()?,
            "ke" => self.emission = Some(color()?),
            "ns" => self.shininess = number()?,
            "d" => {
                let arguments = statement.arguments.trim_start_matches("-halo");
                self.dissolve = Some(Statement { arguments, ..*statement }.numbers::<1>(1)?.0[0] as f32);
            }
            "tr" => self.transparency = Some(number()?),
            "map_kd" => self.diffuse_map = Map::parse(statement, files),
            "map_ke" => self.emission_map = Map::parse(statement, files),
            "map_d" => self.alpha_map = Map::parse(statement, files),
            // These are not drawn, but their files are the model's too.
            "bump" | "disp" | "decal" | "norm" | "refl" => drop(Map::parse(statement, files)),
            other if other.starts_with("map_") => drop(Map::parse(statement, files)),
            _ => {}
        }
        Ok(())
    }

    /// Exporters disagree on which end of `d` and `Tr` is clear, and none means a surface that cannot be seen.
    fn opacity(&self) -> f32 {
        let opacity = self.dissolve.or(self.transparency.map(|transparency| 1.0 - transparency));
        opacity.filter(|&opacity| opacity > 0.0).unwrap_or(1.0)
    }

    /// A mirror or a metal has all its colour in `Ks`, and would be black with nothing to reflect.
    /// Blender gives black paint the same `Kd`, with a `Ks` of one half.
    fn plain_color(&self) -> Vec3 {
        match self.diffuse {
            Some(Vec3::ZERO) if self.shininess >= 100.0 && self.specular != Vec3::splat(0.5) => self.specular * 0.6,
            Some(diffuse) => diffuse,
            None => Vec3::splat(0.7),
        }
    }

    fn to_material(&self, base_textures: &mut BaseTextures, files: &mut Files) -> Material {
        let has_colors = self.diffuse_map.as_ref().and_then(|map| map.load(files)).is_some();
        // Exporters write black for a colour that a picture replaces.
        let tint = |color: Option<Vec3>| color.filter(|&color| color != Vec3::ZERO).unwrap_or(Vec3::ONE);
        let color = if has_colors { tint(self.diffuse) } else { self.plain_color() };
        let roughness = (2.0 / (self.shininess.max(0.0) + 2.0)).powf(0.25);
        let mut material = Material::new(Color(color)).with_highlight(self.specular.max_element() * 0.1, roughness);

        if let Some((texture, cutout)) = base_textures.get([self.diffuse_map.as_ref(), self.alpha_map.as_ref()], files)
        {
            material = material.with_texture(texture);
            if let Some(threshold) = cutout {
                material = material.with_cutout(threshold);
            }
        }
        if self.opacity() < Material::NEARLY_OPAQUE {
            material = material.with_opacity(self.opacity()).blended(Material::NEARLY_OPAQUE);
        }
        match self.emission_map.as_ref().and_then(|map| map.load(files)) {
            Some(texture) => material.with_emission(Color(tint(self.emission))).with_emission_texture(texture),
            None => material.with_emission(Color(self.emission.unwrap_or_default())),
        }
    }
}
