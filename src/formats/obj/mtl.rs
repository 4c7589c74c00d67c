//! OBJ's material libraries. A fault in one costs a warning, never the model.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glam::{Affine2, Vec2, Vec3};

use super::statements::Statement;
use crate::formats::LoadError;
use crate::formats::error::quoted;
use crate::formats::files::{Files, locate};
use crate::formats::picture::cutout_for_blending;
use crate::formats::source::Source;
use crate::scene::{Color, Material, Picture, Texture, Wrap};

/// A material for each name that is `used`.
pub(super) fn read_libraries<'a>(
    libraries: &[&str],
    used: impl Iterator<Item = &'a str>,
    obj_path: &Path,
    files: &mut Files,
) -> HashMap<&'a str, Material> {
    let mut paths: Vec<_> = libraries.iter().flat_map(|names| library_paths(names, obj_path)).collect();
    paths.dedup();
    paths.extend(Some(obj_path.with_extension("mtl")).filter(|beside| libraries.is_empty() && beside.is_file()));
    let (mut definitions, mut are_all_read) = (HashMap::new(), !paths.is_empty());
    for path in paths {
        match files.read_text(&path) {
            Ok(text) => read_library(Source { path: &path, text: &text }, &mut definitions, files),
            Err(error) => {
                files.warn(format_args!("{}; its materials will be plain", error.headline()));
                are_all_read = false;
            }
        }
    }

    let mut materials = HashMap::new();
    for name in used {
        materials.entry(name).or_insert_with(|| match definitions.get(name) {
            Some(definition) => definition.to_material(files),
            None => {
                if are_all_read {
                    files.warn(format_args!(
                        "{}: no library defines {}; it will be plain",
                        obj_path.display(),
                        quoted(name)
                    ));
                }
                Material::default()
            }
        });
    }
    materials
}

/// `mtllib` takes several names, yet a name may hold spaces; and a renamed model's is often stale.
fn library_paths(names: &str, obj_path: &Path) -> Vec<PathBuf> {
    let whole = locate(obj_path, names.trim_matches('"'));
    let several = names.split_whitespace().map(|name| locate(obj_path, name)).collect();
    let readings = [vec![whole.clone()], several, vec![obj_path.with_extension("mtl")]];
    readings.into_iter().find(|paths| paths.iter().any(|path| path.is_file())).unwrap_or(vec![whole])
}

fn read_library(source: Source<'_>, definitions: &mut HashMap<String, Definition>, files: &mut Files) {
    let mut current = None;
    for statement in source.statements() {
        if statement.keyword.eq_ignore_ascii_case("newmtl") {
            current = Some(definitions.entry(statement.arguments.to_owned()).or_default());
        } else if let Some(Err(error)) = current.as_mut().map(|definition| definition.take(&statement)) {
            files.warn(format_args!("{}; the line is left out", error.headline()));
        }
    }
}

#[derive(Default)]
struct Definition {
    diffuse: Option<Vec3>,
    specular: Vec3,
    shininess: f32,
    emission: Option<Vec3>,
    diffuse_map: Option<Map>,
    emission_map: Option<Map>,
    alpha_map: Option<Map>,
}

impl Definition {
    fn take(&mut self, statement: &Statement<'_>) -> Result<(), LoadError> {
        let color =
            || statement.numbers(1).map(|(rgb, count)| if count < 3 { Vec3::splat(rgb[0]) } else { Vec3::from(rgb) });
        match statement.keyword.to_lowercase().as_str() {
            "kd" => self.diffuse = Some(color()?),
            "ks" => self.specular = color()?,
            "ke" => self.emission = Some(color()?),
            "ns" => self.shininess = statement.numbers::<1>(1)?.0[0],
            "map_kd" => self.diffuse_map = Map::parse(statement),
            "map_ke" => self.emission_map = Map::parse(statement),
            "map_d" => self.alpha_map = Map::parse(statement),
            _ => {}
        }
        Ok(())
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

    fn to_material(&self, files: &mut Files) -> Material {
        let [mut texture, emission_texture, mask] =
            [&self.diffuse_map, &self.emission_map, &self.alpha_map].map(|map| map.as_ref()?.load(files));
        // Exporters write black for a colour that a picture replaces.
        let tint = |color: Option<Vec3>| color.filter(|&color| color != Vec3::ZERO).unwrap_or(Vec3::ONE);
        let color = if texture.is_some() { tint(self.diffuse) } else { self.plain_color() };
        let roughness = (2.0 / (self.shininess.max(0.0) + 2.0)).powf(0.25);
        let mut material = Material::new(Color(color)).with_highlight(self.specular.max_element() * 0.1, roughness);

        if let Some(mask) = mask {
            let picture = masked(texture.as_ref().map(|texture| &texture.picture), &mask.picture);
            texture = Some(Texture { picture, ..texture.unwrap_or(mask) });
        }
        if let Some(texture) = texture {
            if let Some(threshold) = cutout_for_blending(&texture.picture) {
                material = material.with_cutout(threshold);
            }
            material = material.with_texture(texture);
        }
        match emission_texture {
            Some(texture) => material.with_emission(Color(tint(self.emission))).with_emission_texture(texture),
            None => material.with_emission(Color(self.emission.unwrap_or_default())),
        }
    }
}

/// The colours, or white, with the mask's alpha; or with its grey, if it has no alpha.
fn masked(colors: Option<&Picture>, mask: &Picture) -> Picture {
    let channel = if mask.pixels().iter().any(|pixel| pixel[3] < 255) { 3 } else { 1 };
    let (width, height) = (colors.unwrap_or(mask).width(), colors.unwrap_or(mask).height());
    Picture::from_fn(width, height, |x, y| {
        let [red, green, blue, _] = colors.map_or([255; 4], |colors| colors.pixel(x, y));
        [red, green, blue, mask.pixel(x * mask.width() / width, y * mask.height() / height)[channel]]
    })
}

struct Map {
    path: PathBuf,
    scale: Vec2,
    offset: Vec2,
    wrap: Wrap,
}

impl Map {
    /// Options, then a file name that may hold spaces.
    fn parse(statement: &Statement<'_>) -> Option<Self> {
        let split = |text| str::split_once(text, char::is_whitespace).map(|(word, rest)| (word, rest.trim_start()));
        let (mut scale, mut offset, mut wrap) = (Vec2::ONE, Vec2::ZERO, Wrap::Repeat);
        let mut rest = statement.arguments;
        while let Some((option, after)) = split(rest).filter(|(word, _)| word.starts_with('-')) {
            let mut values = Vec::new();
            rest = after;
            while let Some((word, after)) =
                split(rest).filter(|(word, _)| values.is_empty() || word.parse::<f32>().is_ok())
            {
                values.push(word);
                rest = after;
            }
            let number = |index: usize| values.get(index)?.parse::<f32>().ok().filter(|number| number.is_finite());
            match option {
                "-s" => scale = Vec2::new(number(0).unwrap_or(1.0), number(1).unwrap_or(1.0)),
                "-o" => offset = Vec2::new(number(0).unwrap_or(0.0), number(1).unwrap_or(0.0)),
                "-clamp" if values == ["on"] => wrap = Wrap::Clamp,
                _ => {}
            }
        }
        (!rest.is_empty()).then(|| Self {
            path: locate(statement.source.path, rest.trim_matches('"')),
            scale,
            offset,
            wrap,
        })
    }

    fn load(&self, files: &mut Files) -> Option<Texture> {
        let picture = files.read_picture(&self.path);
        let picture =
            picture.map_err(|error| files.warn(format_args!("{}; the texture is left out", error.headline()))).ok()?;
        // OBJ measures v from the bottom.
        let offset = Vec2::new(self.offset.x, 1.0 - self.scale.y - self.offset.y);
        let transform = Affine2::from_scale_angle_translation(self.scale, 0.0, offset);
        Some(Texture::new(picture).with_wrap(self.wrap, self.wrap).with_transform(transform))
    }
}
