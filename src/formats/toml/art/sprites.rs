//! `[[sprite]]` and `[[flame]]`.

use glam::{Vec2, Vec3};

use super::pictures;
use crate::formats::toml::assets::Assets;
use crate::formats::toml::definitions::Definitions;
use crate::formats::toml::document::{Field, Result, Table};
use crate::formats::toml::placement::Placement;
use crate::formats::toml::sheet::{self, stencils};
use crate::level::schema::{FACINGS, FLIPS, MOST_STATES, SPRITE_SOURCES};
use crate::level::{Artwork, Sheet};
use crate::scene::{Art, Billboard, Color, Facing, Filter, Flame, Palette, Pose, Sprite};

const LONGEST_TEXT: usize = 10_000;
const MOST_FLAME_FRAMES: i64 = 1000;

/// An artwork for each of the `copies`. With a `pixel_size`, they are in the world.
pub(super) fn read(
    table: Table<'_>,
    definitions: &mut Definitions<'_>,
    copies: &[Placement],
    pixel_size: Option<f32>,
    assets: &mut Assets<'_>,
) -> Result<Vec<Artwork>> {
    let is_flame = table.kind() == "flame";
    let palette = table.get_with("palette", |field| sheet::palette(field, &definitions.sheet.palettes))?;
    let (mut sprite, pose) = match is_flame {
        true => (pictures::read(table, assets)?.map_or_else(|| read_flame(table), Ok)?, None),
        false => read_source(table, definitions, palette.as_ref(), assets)?,
    };
    if table.get::<f32>("radius")?.is_some() {
        sprite = sprite.rounded();
    }
    if let Some(palette) = &palette {
        sprite = sprite.with_palette(palette);
    }
    let sprite = with_appearance(sprite, table, &definitions.sheet)?;
    let phase: f32 = if is_flame { 0.0 } else { table.value("phase")? };
    let artwork = |copy: &Placement| {
        let mut sprite = sprite.clone().with_hue(sprite.hue + copy.hue);
        if let Some(pose) = pose.as_ref().filter(|_| !table.has("frame")) {
            sprite = sprite.started_at((-(phase + copy.phase) * pose.frame_time() * pose.frame_count() as f32).into());
        }
        let place = Vec3::from(copy.transform.translation);
        let on_canvas = place.truncate().round().as_ivec2();
        Ok(match pixel_size {
            Some(pixel_size) => Artwork::Billboard(in_world(sprite, place, pixel_size, table)?),
            None if is_flame => Artwork::Sprite(sprite.standing_at(on_canvas)),
            None => Artwork::Sprite(sprite.at(on_canvas)),
        })
    };
    copies.iter().map(artwork).collect()
}

fn read_flame(table: Table<'_>) -> Result<Sprite> {
    let mut flame = Flame::new(table.value("strength")?);
    if let Some(size) = table.field("size") {
        if table.has("strength") {
            return Err(size.error("give `size` or `strength`, not both"));
        }
        flame = flame.with_size(size.read()?);
    }
    // Its pictures are missing, and `frames` and `frame_time` were meant for them.
    if table.has("picture") {
        return Ok(Sprite::flame(flame.with_frames(12, 0.06)));
    }
    let frames = table.get_with("frames", |field| field.integer_in(1, MOST_FLAME_FRAMES))?;
    let frames = frames.map_or(flame.frames, |frames| frames as u32);
    Ok(Sprite::flame(flame.with_frames(frames, table.get("frame_time")?.unwrap_or(flame.frame_time))))
}

/// The one key that says what a `[[sprite]]` draws. Keys that belong to another are refused.
fn source_key(table: Table<'_>) -> Result<Field<'_>> {
    let sources: Vec<_> = SPRITE_SOURCES.iter().filter_map(|key| table.field(key)).collect();
    let [source] = sources[..] else {
        return Err(sources.get(1).unwrap_or(&table.whole).error(
            "a sprite needs exactly one of `stencil`, `figure`, `text`, `rectangle`, `ellipse`, `blur` and `picture`",
        ));
    };
    let of_figure: &[_] = if source.key == "picture" { &["pose", "phase"] } else { &["pose", "phase", "frame"] };
    for (owner, keys) in [("figure", of_figure), ("picture", &["frames", "frame_time", "filter", "clear"])] {
        if let Some(field) = table.any_of(keys).filter(|_| owner != source.key) {
            return Err(field.error(format_args!("only a `{owner}` has a `{}`", field.key)));
        }
    }
    let has_own_colors = matches!(source.key, "stencil" | "figure" | "picture") || table.has("palette");
    match table.field("color") {
        Some(color) if has_own_colors => Err(color.error("`color` is for text and shapes that have no `palette`")),
        _ => Ok(source),
    }
}

/// What a `[[sprite]]` draws, and its pose if it is a figure.
fn read_source(
    table: Table<'_>,
    definitions: &mut Definitions<'_>,
    palette: Option<&Palette>,
    assets: &mut Assets<'_>,
) -> Result<(Sprite, Option<Pose>)> {
    let Definitions { sheet, first_poses, posing, .. } = definitions;
    let (source, color) = (source_key(table)?, table.value("color")?);
    let palette = || palette.ok_or_else(|| table.missing("palette"));
    let sprite = match source.key {
        "stencil" => Sprite::new(&stencils::read(source, &sheet.stencils)?, palette()?),
        "figure" => {
            let poses = source.lookup("figure", &sheet.figures)?;
            let own = table.get_with("pose", |name| name.lookup("pose", poses))?;
            let posed =
                posing.as_mut().and_then(|posing| posing.choose(poses.keys().map(String::as_str), own.is_some()));
            let first = poses.get(first_poses[source.text()?]).filter(|_| poses.len() == 1 || posing.is_some());
            let pose = posed.and_then(|index| poses.values().nth(index)).or(own).or(first);
            let pose = pose.ok_or_else(|| table.missing("pose"))?;
            return Ok((Sprite::posed(pose, palette()?), Some(pose.clone())));
        }
        "text" if source.text()?.len() > LONGEST_TEXT => {
            return Err(source.error(format_args!("the text is over the limit of {LONGEST_TEXT} bytes")));
        }
        "text" => Sprite::text(source.text()?, &sheet.font, color),
        "rectangle" => Sprite::rectangle(source.read()?, color),
        "ellipse" => Sprite::ellipse(source.read()?, color),
        "blur" => Sprite::blur(source.read()?, color),
        _ => pictures::read(table, assets)?
            .unwrap_or_else(|| Sprite::pictures(&[assets.placeholder()], 1.0, Filter::Linear)),
    };
    Ok((sprite, None))
}

fn with_appearance(mut sprite: Sprite, table: Table<'_>, sheet: &Sheet) -> Result<Sprite> {
    let states = match table.field("state") {
        Some(list) if list.is_list() => list.list()?,
        lone => Vec::from_iter(lone),
    };
    if let Some(surplus) = states.get(MOST_STATES) {
        return Err(surplus.error(format_args!("a sprite may have up to {MOST_STATES} states")));
    }
    for state in states {
        sprite = sprite.with_state(sheet::state(state, &sheet.states)?, 1.0);
    }
    if let Some(tint) = table.table("tint")? {
        sprite = sprite.with_tint(tint.value("color")?, tint.value("amount")?);
    }
    if let Some(flip) = table.field("flip") {
        let (across, down) = flip.choice(&FLIPS)?;
        sprite = sprite.with_flip(across, down);
    }
    if let Some(frame) = table.get("frame")? {
        sprite = sprite.held_at(frame);
    }
    sprite.id = table.id();
    sprite.is_additive = table.value("additive")?;
    Ok(sprite
        .with_hue(table.value("hue")?)
        .with_opacity(table.value("opacity")?)
        .with_scale(table.value("scale")?)
        .with_layer(table.value("layer")?))
}

fn in_world(sprite: Sprite, place: Vec3, pixel_size: f32, table: Table<'_>) -> Result<Billboard> {
    let radius: Option<f32> = table.get("radius")?;
    let pixel_size = radius.map_or(pixel_size, |radius| 2.0 * radius / sprite.size().max_element() as f32);
    let is_picture = matches!(sprite.art, Art::Pictures { .. });
    let mut billboard = Billboard::new(sprite, place, pixel_size);
    if is_picture && table.kind() == "flame" {
        billboard = billboard.burning();
    }
    if let Some(radius) = radius {
        billboard = if is_picture { billboard.with_size(Vec2::splat(2.0 * radius)) } else { billboard }.centered();
    }
    billboard.is_blended |= table.value::<bool>("blended")?;
    billboard.facing = match table.field("facing") {
        Some(normal) if normal.is_list() => Facing::Fixed(normal.read()?),
        _ => table.choice("facing", &FACINGS)?,
    };
    billboard = billboard.with_lighting(table.value("lit")?).with_shadows(table.value("shadows")?);
    if table.value("lying")? {
        billboard = billboard.lying();
    }
    let Some(mut light) = billboard.light else { return Ok(billboard) };
    if let Some(intensity) = table.get::<f32>("intensity")? {
        light.power = Color(light.power.0 / light.power.0.max_element().max(f32::MIN_POSITIVE) * intensity);
    }
    light.range = table.get("range")?.or(light.range);
    Ok(billboard.with_light(Some(light).filter(|light| light.power != Color::BLACK)))
}
