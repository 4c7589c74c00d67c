//! `[materials.NAME]`, and their textures.

use std::collections::{BTreeMap, HashMap};

use glam::{Affine2, Vec2};

use super::assets::Assets;
use super::fields::{Field, Result, Table};
use crate::formats::error::quoted;
use crate::scene::{Color, Filter, Material, Picture, Texture, Wrap};

const MATERIAL_KEYS: [&str; 10] =
    ["color", "texture", "tile", "highlight", "roughness", "emission", "glow", "unlit", "relief", "cutout"];
const TEXTURE_KEYS: [&str; 7] = ["file", "rows", "palette", "filter", "wrap", "repeat", "offset"];

pub(super) struct Materials<'a> {
    named: BTreeMap<&'a str, Material>,
    /// Those written in place, by their text, so that copies share one.
    in_place: HashMap<&'a str, Material>,
}

impl<'a> Materials<'a> {
    pub fn read(top: &Table<'a>, assets: &mut Assets<'_>) -> Result<Self> {
        let named = top.named("materials")?.into_iter().map(|field| Ok((field.key, read_material(&field, assets)?)));
        Ok(Self { named: named.collect::<Result<_>>()?, in_place: HashMap::new() })
    }

    /// An object's material: a name, or a table in place.
    pub fn get(&mut self, field: &Field<'a>, assets: &mut Assets<'_>) -> Result<Material> {
        let text = &field.source.text[field.span.clone()];
        if !field.value.is_table() {
            return field.lookup("material", &self.named).cloned();
        }
        if !text.starts_with('{') {
            return read_material(field, assets);
        }
        if !self.in_place.contains_key(text) {
            self.in_place.insert(text, read_material(field, assets)?);
        }
        Ok(self.in_place[text].clone())
    }
}

fn read_material(field: &Field<'_>, assets: &mut Assets<'_>) -> Result<Material> {
    let table = field.table(&MATERIAL_KEYS)?;
    let color = table.get("color", Field::color)?.unwrap_or(Color::WHITE);
    let texture = table.get("texture", |field| read_texture(&field, assets))?;
    let (highlight, roughness) = (table.get("highlight", Field::share)?, table.get("roughness", Field::share)?);
    let mut material = Material::new(color).with_highlight(highlight.unwrap_or(0.0), roughness.unwrap_or(0.4));

    // With no `emission`, `glow` makes the surface shine in its own colours.
    match (table.get("emission", Field::color)?, table.get("glow", Field::not_negative)?) {
        (Some(emission), glow) => material = material.with_emission(emission * glow.unwrap_or(1.0)),
        (None, Some(glow)) => {
            material =
                texture.iter().cloned().fold(material.with_emission(color * glow), Material::with_emission_texture)
        }
        (None, None) => {}
    }
    if table.get("unlit", Field::flag)? == Some(true) {
        material = material.unlit().with_relief(table.get("relief", Field::share)?.unwrap_or(0.0));
    } else if let Some(relief) = table.field("relief") {
        return Err(relief.error("`relief` is for an `unlit` material"));
    }
    material = table.get("tile", Field::positive)?.into_iter().fold(material, Material::with_tile_size);

    let has_holes = || texture.iter().flat_map(|texture| texture.picture.pixels()).any(|pixel| pixel[3] < 128);
    let cutout =
        table.get("cutout", Field::share)?.or_else(|| has_holes().then_some(0.5)).filter(|&threshold| threshold > 0.0);
    Ok(texture.into_iter().fold(cutout.into_iter().fold(material, Material::with_cutout), Material::with_texture))
}

fn read_texture(field: &Field<'_>, assets: &mut Assets<'_>) -> Result<Texture> {
    if field.value.is_str() {
        return assets.picture(field).map(Texture::new);
    }
    let table = field.table(&TEXTURE_KEYS)?;
    let (picture, usual_filter) = match (table.field("file"), table.field("rows")) {
        (Some(file), None) => (assets.picture(&file)?, Filter::Linear),
        (None, Some(_)) => (read_drawn(&table)?, Filter::Nearest),
        _ => return Err(field.error("a texture needs either `file` or `rows`")),
    };
    let filter = table.get("filter", read_filter)?;
    let wraps = [("repeat", Wrap::Repeat), ("clamp", Wrap::Clamp), ("mirror", Wrap::Mirror)];
    let wrap = table.get("wrap", |field| field.choice(&wraps))?.unwrap_or_default();
    let repeat = table.get("repeat", |field| field.per_axis(Field::number))?.map_or(Vec2::ONE, Vec2::from);
    let transform =
        Affine2::from_scale_angle_translation(repeat, 0.0, table.get("offset", Field::pair)?.unwrap_or_default());
    Ok(Texture::new(picture)
        .with_filter(filter.unwrap_or(usual_filter))
        .with_wrap(wrap, wrap)
        .with_transform(transform))
}

pub(super) fn read_filter(field: Field<'_>) -> Result<Filter> {
    field.choice(&[("linear", Filter::Linear), ("nearest", Filter::Nearest)])
}

/// A table of `rows` and a `palette`.
pub(super) fn read_drawn(table: &Table<'_>) -> Result<Picture> {
    draw(&table.require("rows", Ok)?, &table.require("palette", read_palette)?)
}

fn read_palette(field: Field<'_>) -> Result<HashMap<char, [u8; 4]>> {
    let entry = |field: Field<'_>| match field.key.parse() {
        Ok(character) => Ok((character, field.rgba()?)),
        Err(_) => {
            Err(field.error(format_args!("a palette's keys are single characters, and {} is not", quoted(field.key))))
        }
    };
    field.open_table()?.fields().map(entry).collect()
}

/// A picture with a pixel for each character. `.` and space are clear, unless the palette has them.
fn draw(rows: &Field<'_>, palette: &HashMap<char, [u8; 4]>) -> Result<Picture> {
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
