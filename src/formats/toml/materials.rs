//! `[materials.NAME]`, and their textures.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use glam::Affine2;

use super::assets::Assets;
use super::document::{Field, Result, Table};
use super::shaders::{self, Shaders};
use super::sheet::{self, stencils};
use super::tops::Tops;
use crate::level::Sheet;
use crate::level::keys::quoted;
use crate::level::schema::{FILTERS, MAPS, WRAPS};
use crate::scene::{Color, Filter, Material, Pbr, Picture, Texture};

pub(super) struct Materials<'a> {
    pub shaders: Shaders,
    pub named: BTreeMap<String, Material>,
    /// Those written in place, by their folder and their text, so that copies share one.
    in_place: HashMap<(&'a Path, &'a str), Material>,
}

impl<'a> Materials<'a> {
    pub fn read(tops: &Tops<'a>, sheet: &Sheet, assets: &mut Assets<'_>) -> Result<Self> {
        let shaders = shaders::read_all(tops, assets)?;
        let read = |field: Field<'a>| Ok((field.key.to_owned(), read_material(field, &shaders, sheet, assets)?));
        let named = tops.named("materials")?.into_iter().map(read).collect::<Result<_>>()?;
        Ok(Self { shaders, named, in_place: HashMap::new() })
    }

    /// Those that a level has already.
    #[cfg(feature = "cli")]
    pub fn of(level: &crate::level::Level) -> Self {
        Self { shaders: level.shaders.clone(), named: level.materials.clone(), in_place: HashMap::new() }
    }

    /// An object's material: a name, or a table in place.
    pub fn get(&mut self, field: Field<'a>, sheet: &Sheet, assets: &mut Assets<'_>) -> Result<Material> {
        let text = field.node.raw_text();
        if !field.is_table() {
            return field.lookup("material", &self.named).cloned();
        }
        if !text.starts_with('{') {
            return read_material(field, &self.shaders, sheet, assets);
        }
        Ok(match self.in_place.entry((field.node.referrer(), text)) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(entry) => entry.insert(read_material(field, &self.shaders, sheet, assets)?).clone(),
        })
    }
}

fn read_material(field: Field<'_>, shaders: &Shaders, sheet: &Sheet, assets: &mut Assets<'_>) -> Result<Material> {
    let (table, shader) = shaders::read_for_material(field, shaders, |field| read_texture(field, sheet, assets))?;
    let color: Color = table.value("color")?;
    let texture = table.get_with("texture", |field| read_texture(field, sheet, assets))?;
    let mut material = Material::new(color).with_highlight(table.value("highlight")?, table.value("roughness")?);

    match (table.get::<Color>("emission")?, table.get::<f32>("glow")?) {
        (Some(emission), glow) => material = material.with_emission(emission * glow.unwrap_or(1.0)),
        // The surface shines in its own colours.
        (None, Some(glow)) => {
            material = material.with_emission(color * glow);
            if let Some(texture) = &texture {
                material = material.with_emission_texture(texture.clone());
            }
        }
        (None, None) => {}
    }
    material = with_pbr(material, table, |field| read_texture(field, sheet, assets))?;
    if table.value("unlit")? {
        material = material.unlit().with_relief(table.value("relief")?);
    } else if let Some(relief) = table.field("relief") {
        return Err(relief.error("`relief` is for an `unlit` material"));
    }
    if let Some(size) = table.get("tile")? {
        material = material.with_tile_size(size);
    }

    let has_holes = |texture: &Texture| texture.picture.pixels().iter().any(|pixel| pixel[3] < 128);
    let cutout = table.get("cutout")?.or_else(|| texture.as_ref().is_some_and(has_holes).then_some(0.5));
    if let Some(threshold) = cutout.filter(|&threshold| threshold > 0.0) {
        material = material.with_cutout(threshold);
    }
    if let opacity @ ..1.0 = table.value("opacity")? {
        material = material.with_opacity(opacity).blended(0.99);
    }
    if let Some(texture) = texture {
        material = material.with_texture(texture);
    }
    Ok(shader.into_iter().fold(material, Material::with_shader))
}

/// Makes the material physically based, if its keys ask for anything that a classic one lacks.
fn with_pbr(
    mut material: Material,
    table: Table<'_>,
    mut read_texture: impl FnMut(Field<'_>) -> Result<Texture>,
) -> Result<Material> {
    let mut pbr = Pbr {
        metallic: table.get("metallic")?.unwrap_or(0.0),
        ior: table.value("ior")?,
        specular: table.value("specular")?,
        specular_color: table.value("specular_color")?,
        transmission: table.value("transmission")?,
        is_thin: table.value("thin")?,
        attenuation_color: table.value("attenuation_color")?,
        attenuation_distance: table.value("attenuation_distance")?,
        clearcoat: table.value("clearcoat")?,
        clearcoat_roughness: table.value("clearcoat_roughness")?,
        sheen: table.value("sheen")?,
        sheen_roughness: table.value("sheen_roughness")?,
        ..Pbr::default()
    };
    let is_layered = pbr.transmission > 0.0 || pbr.clearcoat > 0.0 || pbr.sheen != Color::BLACK;
    let is_plastic = (pbr.ior, pbr.specular, pbr.specular_color) == (Pbr::default().ior, 1.0, Color::WHITE);
    if table.any_of(&["metallic", "maps"]).is_none() && is_plastic && !is_layered {
        return Ok(material);
    }
    if let Some(highlight) = table.field("highlight").filter(|_| material.0.highlight > 0.0) {
        return Err(
            highlight.error("this material is physically based, so it takes `specular` in place of `highlight`")
        );
    }
    if let Some(maps) = table.get_with("maps", Field::table)? {
        (pbr.normal_scale, pbr.occlusion_strength) = (maps.value("normal_scale")?, maps.value("occlusion_strength")?);
        for (name, map, _) in MAPS {
            pbr.maps.extend(maps.get_with(name, &mut read_texture)?.map(|texture| (map, texture)));
        }
        if let Some(texture) = maps.get_with("emission", &mut read_texture)? {
            material = material.with_emission_texture(texture);
        }
    }
    Ok(material.with_pbr(|own| *own = pbr))
}

fn read_texture(field: Field<'_>, sheet: &Sheet, assets: &mut Assets<'_>) -> Result<Texture> {
    if field.is_text() {
        return assets.picture(field).map(Texture::new);
    }
    let table = field.table()?;
    let (picture, default_filter) = match (table.field("file"), table.field("rows"), table.field("stencil")) {
        (Some(file), None, None) => (assets.picture(file)?, Filter::Linear),
        (None, Some(_), None) if !table.require("palette")?.is_text() => (read_drawn(table)?, Filter::Nearest),
        (None, Some(stencil), None) | (None, None, Some(stencil)) => {
            let drawing = stencils::read(stencil, &sheet.stencils)?;
            let (palette, hue) = (sheet::palette(table.require("palette")?, &sheet.palettes)?, table.value("hue")?);
            let picture = assets.files.make_picture(|| Ok(palette.picture_of(&drawing, hue)));
            (picture.map_err(|cause| stencil.error(cause))?, Filter::Nearest)
        }
        _ => return Err(field.error("a texture needs either `file` or `rows` or `stencil`")),
    };
    let (filter, wrap) = (read_filter(table, default_filter)?, table.choice("wrap", &WRAPS)?);
    let transform = Affine2::from_scale_angle_translation(table.value("repeat")?, 0.0, table.value("offset")?);
    Ok(Texture::new(picture).with_filter(filter).with_wrap(wrap, wrap).with_transform(transform))
}

pub(super) fn read_filter(table: Table<'_>, default: Filter) -> Result<Filter> {
    table.field("filter").map_or(Ok(default), |field| field.choice(&FILTERS))
}

/// A table of `rows` and a `palette`.
pub(super) fn read_drawn(table: Table<'_>) -> Result<Picture> {
    draw(table.require("rows")?, &read_palette(table.require("palette")?)?)
}

fn read_palette(field: Field<'_>) -> Result<HashMap<char, [u8; 4]>> {
    let entry = |field: Field<'_>| match field.key.parse() {
        Ok(character) => Ok((character, field.rgba()?)),
        Err(_) => {
            Err(field.error(format_args!("a palette's keys are single characters, and {} is not", quoted(field.key))))
        }
    };
    field.table()?.fields().map(entry).collect()
}

/// A picture with a pixel for each character. `.` and space are clear, unless the palette has them.
fn draw(rows: Field<'_>, palette: &HashMap<char, [u8; 4]>) -> Result<Picture> {
    let (lines, mut pixels, mut width) = (rows.list()?, Vec::new(), None);
    for line in &lines {
        let length = line.text()?.chars().count();
        let first = *width.get_or_insert(length);
        if length != first {
            return Err(line.error(format_args!("this row has {length} characters, and the first has {first}")));
        }
        for character in line.text()?.chars() {
            let pixel = palette.get(&character).copied().or(matches!(character, '.' | ' ').then_some([0; 4]));
            pixels.push(pixel.ok_or_else(|| line.error(format_args!("`{character}` is not in the palette")))?);
        }
    }
    let width =
        width.filter(|&width| width > 0).ok_or_else(|| rows.expected("at least one row of at least one character"))?;
    Ok(Picture::new(width as u32, lines.len() as u32, pixels))
}
