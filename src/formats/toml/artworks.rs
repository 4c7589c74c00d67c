//! `[[sprite]]`, `[[flame]]` and `[[storm]]`: on the canvas where `at` has two numbers, and in the world with three.

use glam::{Vec2, Vec3};

use super::assets::Assets;
use super::fields::{Field, Result, Table};
use super::oversights::oversights;
use super::placing::{self, Placement, is_on_canvas, placements};
use super::{pictures, sheet};
use crate::level::{Artwork, Level, Sheet};
use crate::scene::{Art, Billboard, Color, Filter, Flame, Palette, Pose, Sprite, Stencil, Storm};

pub(super) const KINDS: [&str; 3] = ["sprite", "flame", "storm"];

const SOURCES: [&str; 7] = ["stencil", "figure", "text", "rectangle", "ellipse", "blur", "picture"];
const LOOKS: [&str; 10] = ["additive", "palette", "hue", "state", "tint", "opacity", "flip", "scale", "layer", "frame"];
const ONLY_IN_WORLD: [&str; 9] =
    ["pixel", "lit", "shadows", "lying", "facing", "radius", "blended", "intensity", "range"];
const USUAL_PIXEL_SIZE: f32 = 0.1;
const LONGEST_TEXT: usize = 10_000;
const MOST_STATES: usize = 8;
/// Each takes a pass through the file to find its line.
const MOST_WARNINGS: usize = 10;
const MOST_PARTS: usize = 1_000_000;

fn own_keys(kind: &str) -> Vec<&'static str> {
    match kind {
        "sprite" => {
            [&SOURCES[..], &["pose", "color", "phase"], &pictures::KEYS[1..], &LOOKS, &ONLY_IN_WORLD[..7]].concat()
        }
        "flame" => [&["strength", "size"], &pictures::KEYS[..], &LOOKS, &ONLY_IN_WORLD].concat(),
        _ => vec!["strike", "every", "gathering", "height", "push", "seed", "layers", "pixel"],
    }
}

/// Adds the artworks in the order of the file.
pub(super) fn add(top: &Table<'_>, level: &mut Level, assets: &mut Assets<'_>) -> Result<()> {
    let (mut parts, mut warnings) = (0, 0);
    for field in top.each_of(&KINDS)? {
        if let Some(turn) = field.open_table()?.fields().find(|field| ["rotate", "spin"].contains(&field.key)) {
            return Err(turn.error("pixel art does not turn; it can `flip`, and go round by `orbit`"));
        }
        let table = field.table(&[&placing::KEYS[..], &own_keys(field.key)].concat())?;
        let at = table.require("at", Ok)?;
        if !matches!(at.list().map(|numbers| numbers.len()), Ok(2 | 3)) {
            return Err(at.expected("[across, down] on the canvas, or [x, y, z] in the world"));
        }
        let pixel_size = match (is_on_canvas(&table), ONLY_IN_WORLD.iter().find_map(|key| table.field(key))) {
            (true, Some(key)) => return Err(key.error(format_args!("`{}` needs an `at` of three numbers", key.key))),
            (true, None) => None,
            _ if level.background.is_some() => {
                return Err(at.expected("two numbers: the canvas has a `background`, so the level is flat"));
            }
            _ => Some(
                table
                    .get("pixel", |field| field.number_that("from 1e-6 to 1e6", |size| (1e-6..=1e6).contains(&size)))?
                    .unwrap_or(USUAL_PIXEL_SIZE),
            ),
        };
        let gives_light =
            field.key == "flame" && pixel_size.is_some() && table.get("intensity", Field::number)? != Some(0.0);
        let copies = placements(&table, level, 1, usize::from(gives_light))?;
        let artworks = match field.key {
            "storm" => read_storms(&table, &copies, pixel_size)?,
            _ => read_sprites(&table, &level.sheet, &copies, pixel_size, assets)?,
        };
        if let Some(Artwork::Sprite(sprite) | Artwork::Billboard(Billboard { sprite, .. })) = artworks.first()
            && warnings < MOST_WARNINGS
        {
            for oversight in oversights(&table, sprite, &level.sheet) {
                assets.files.warn(oversight.headline());
                warnings += 1;
            }
        }
        parts += artworks.first().map_or(0, part_count) * copies.len();
        if parts > MOST_PARTS {
            return Err(field.error(format_args!("the level's pixel art is over the limit of {MOST_PARTS} parts")));
        }
        for (artwork, copy) in artworks.into_iter().zip(&copies) {
            level.add_artwork(artwork, &copy.motions);
        }
    }
    Ok(())
}

/// What an artwork counts as toward the limit. A storm's flash covers everything.
fn part_count(artwork: &Artwork) -> usize {
    match artwork {
        Artwork::Sprite(sprite) | Artwork::Billboard(Billboard { sprite, .. }) => match &sprite.art {
            Art::Pose(pose) => (0..pose.frame_count()).map(|frame| pose.parts(frame).len()).max().unwrap_or(0),
            _ => 1,
        },
        _ => 1000,
    }
}

fn read_storms(table: &Table<'_>, copies: &[Placement], pixel_size: Option<f32>) -> Result<Vec<Artwork>> {
    let seconds = |key, usual| {
        Ok(table.get(key, |field| field.number_that("from 0.5 to 1e6", |n| (0.5..=1e6).contains(&n)))?.unwrap_or(usual))
    };
    let (gathering, every) = (seconds("gathering", 3.0)?, seconds("every", 12.0)?);
    let strike = table.get("strike", Field::number)?.unwrap_or(gathering);
    let seed = table.get("seed", |field| field.count(0, i32::MAX as u32))?.unwrap_or(0);
    let height = table.get("height", |field| field.count(12, Stencil::MAX_SIDE))?;
    let push = table.get("push", Field::not_negative)?;
    let layers = table.get("layers", |field| field.pixels(i32::MIN, i32::MAX))?;
    let artwork = |(index, copy): (u32, &Placement)| {
        let mut storm = Storm::new((copy.phase * every - strike).into()).with_gathering(gathering);
        storm = height.into_iter().fold(storm.with_seed(seed + 1000 * index), Storm::with_height);
        storm = push.into_iter().fold(storm, Storm::with_push);
        storm = layers.into_iter().fold(storm, |storm, layers| storm.with_layers(layers.x, layers.y));
        Artwork::Storm { storm, every, target: copy.transform.translation.into(), pixel_size }
    };
    Ok((0..).zip(copies).map(artwork).collect())
}

fn read_sprites(
    table: &Table<'_>,
    sheet: &Sheet,
    copies: &[Placement],
    pixel_size: Option<f32>,
    assets: &mut Assets<'_>,
) -> Result<Vec<Artwork>> {
    let is_flame = table.whole.key == "flame";
    let palette = table.get("palette", |field| sheet::palette(&field, &sheet.palettes))?;
    let (sprite, pose) = match is_flame {
        true => (pictures::read(table, assets)?.map_or_else(|| read_flame(table), Ok)?, None),
        false => read_source(table, sheet, palette.as_ref(), assets)?,
    };
    let radius = table.get("radius", Field::not_negative)?;
    let sprite = if radius.is_some() { sprite.rounded() } else { sprite };
    let sprite = with_looks(palette.iter().fold(sprite, Sprite::with_palette), table, sheet)?;
    let phase = table.get("phase", Field::number)?.unwrap_or(0.0);
    let artwork = |copy: &Placement| {
        let mut sprite = sprite.clone().with_hue(sprite.hue + copy.hue);
        if let Some(pose) = pose.filter(|_| table.field("frame").is_none()) {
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

fn read_flame(table: &Table<'_>) -> Result<Sprite> {
    let mut flame = Flame::new(table.get("strength", Field::share)?.unwrap_or(1.0));
    if let Some(size) = table.field("size") {
        if table.field("strength").is_some() {
            return Err(size.error("give `size` or `strength`, not both"));
        }
        flame = flame.with_size(size.pixels(1, Stencil::MAX_SIDE as i32)?.as_uvec2());
    }
    // Here they are those of the pictures, which are missing.
    if table.field("picture").is_some() {
        return Ok(Sprite::flame(flame.with_frames(12, 0.06)));
    }
    let frames = table.get("frames", |field| field.count(1, 1000))?.unwrap_or(flame.frames);
    Ok(Sprite::flame(flame.with_frames(frames, table.get("frame_time", Field::positive)?.unwrap_or(flame.frame_time))))
}

/// What a `[[sprite]]` draws, and its pose if it is a figure.
fn read_source<'s>(
    table: &Table<'_>,
    sheet: &'s Sheet,
    palette: Option<&Palette>,
    assets: &mut Assets<'_>,
) -> Result<(Sprite, Option<&'s Pose>)> {
    let sources: Vec<_> = SOURCES.iter().filter_map(|key| table.field(key)).collect();
    let [source] = &sources[..] else {
        let at_fault = sources.get(1).unwrap_or(&table.whole);
        return Err(at_fault.error(
            "a sprite needs exactly one of `stencil`, `figure`, `text`, `rectangle`, `ellipse`, `blur` and `picture`",
        ));
    };
    let has_roles = matches!(source.key, "stencil" | "figure");
    let owners = [
        ("figure", &["pose", "phase", "frame"][..if source.key == "picture" { 2 } else { 3 }]),
        ("picture", &pictures::KEYS),
    ];
    for (owner, keys) in owners.into_iter().filter(|(owner, _)| *owner != source.key) {
        if let Some(key) = keys.iter().find_map(|key| table.field(key)) {
            return Err(key.error(format_args!("only a `{owner}` has a `{}`", key.key)));
        }
    }
    if let Some(color) =
        table.field("color").filter(|_| has_roles || source.key == "picture" || table.field("palette").is_some())
    {
        return Err(color.error("`color` is for text and shapes that have no `palette`"));
    }
    let color = table.get("color", Field::color)?.unwrap_or(Color::WHITE);
    let palette = || palette.ok_or_else(|| table.lacks("palette"));
    let size = || Ok(source.clone().pixels(1, Sprite::MAX_SIDE as i32)?.as_uvec2());
    Ok(match source.key {
        "stencil" => (Sprite::new(&sheet::stencil(source, &sheet.stencils)?, palette()?), None),
        "figure" => {
            let poses = source.lookup("figure", &sheet.figures)?;
            let only = poses.values().next().filter(|_| poses.len() == 1 && table.field("pose").is_none());
            let pose = only.map_or_else(|| table.require("pose", |field| field.lookup("pose", poses)), Ok)?;
            (Sprite::posed(pose, palette()?), Some(pose))
        }
        "text" if source.text()?.len() > LONGEST_TEXT => {
            return Err(source.error(format_args!("the text is over the limit of {LONGEST_TEXT} bytes")));
        }
        "text" => (Sprite::text(source.text()?, &sheet.font, color), None),
        "rectangle" => (Sprite::rectangle(size()?, color), None),
        "blur" => (Sprite::blur(source.clone().count(1, Sprite::MAX_SIDE)?, color), None),
        "picture" => {
            let stand_in = Sprite::pictures(&[assets.stand_in()], 1.0, Filter::Linear);
            (pictures::read(table, assets)?.unwrap_or(stand_in), None)
        }
        _ => (Sprite::ellipse(size()?, color), None),
    })
}

fn with_looks(mut sprite: Sprite, table: &Table<'_>, sheet: &Sheet) -> Result<Sprite> {
    let states = table
        .get("state", |field| if field.value.is_array() { field.list() } else { Ok(vec![field]) })?
        .unwrap_or_default();
    if let Some(surplus) = states.get(MOST_STATES) {
        return Err(surplus.error(format_args!("a sprite may have up to {MOST_STATES} states")));
    }
    for state in &states {
        sprite = sprite.with_state(sheet::state(state, &sheet.states)?, 1.0);
    }
    if let Some((color, amount)) = table.get("tint", sheet::read_tint)? {
        sprite = sprite.with_tint(color, amount);
    }
    sprite.id = table.id();
    sprite.is_additive = table.get("additive", Field::flag)?.unwrap_or(false);
    let flips = [("across", (true, false)), ("down", (false, true)), ("both", (true, true))];
    let (across, down) = table.get("flip", |field| field.choice(&flips))?.unwrap_or_default();
    let hue = table.get("hue", |field| field.number_that("from 0 to 1, in turns", |hue| (0.0..=1.0).contains(&hue)))?;
    sprite = table.get("frame", |field| field.count(0, i32::MAX as u32))?.into_iter().fold(sprite, Sprite::held_at);
    Ok(sprite
        .with_flip(across, down)
        .with_hue(hue.unwrap_or(0.0))
        .with_opacity(table.get("opacity", Field::share)?.unwrap_or(1.0))
        .with_scale(table.get("scale", |field| field.count(1, Sprite::MAX_SCALE))?.unwrap_or(1))
        .with_layer(table.get("layer", |field| field.integer_in(i32::MIN, i32::MAX))?.unwrap_or(0)))
}

fn in_world(sprite: Sprite, place: Vec3, pixel_size: f32, table: &Table<'_>) -> Result<Billboard> {
    let radius = table.get("radius", Field::not_negative)?;
    let pixel_size = radius.map_or(pixel_size, |radius| 2.0 * radius / sprite.size().max_element() as f32);
    let is_picture = matches!(sprite.art, Art::Pictures { .. });
    let mut billboard = Billboard::new(sprite, place, pixel_size);
    if is_picture && table.whole.key == "flame" {
        billboard = billboard.burning();
    }
    if let Some(radius) = radius {
        billboard = if is_picture { billboard.with_size(Vec2::splat(2.0 * radius)) } else { billboard }.centered();
    }
    billboard.is_blended |= table.get("blended", Field::flag)?.unwrap_or(false);
    if let Some(facing) = table.field("facing") {
        billboard = match facing.value.is_array() {
            true => billboard.facing(facing.direction()?),
            false if facing.choice(&[("upright", false), ("eye", true)])? => billboard.facing_eye(),
            false => billboard,
        };
    }
    billboard = table.get("lit", Field::flag)?.into_iter().fold(billboard, Billboard::with_lighting);
    billboard = table.get("shadows", Field::flag)?.into_iter().fold(billboard, Billboard::with_shadows);
    if table.get("lying", Field::flag)? == Some(true) {
        billboard = billboard.lying();
    }
    let Some(mut light) = billboard.light else { return Ok(billboard) };
    if let Some(intensity) = table.get("intensity", Field::not_negative)? {
        light.power = Color(light.power.0 / light.power.0.max_element().max(f32::MIN_POSITIVE) * intensity);
    }
    light.range = table.get("range", Field::positive)?.or(light.range);
    Ok(billboard.with_light(Some(light).filter(|light| light.power != Color::BLACK)))
}
