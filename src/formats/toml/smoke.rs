//! `[[smoke]]`.

use super::assets::Assets;
use super::fields::{Field, Result, Table};
use super::pictures;
use super::placing::{self, placements};
use crate::level::{Artwork, Level};
use crate::scene::Smoke;

const KEYS: [&str; 9] = ["rise", "spread", "count", "size", "color", "wait", "speed", "center", "seed"];
const MOST_IN_AN_EMITTER: u32 = 10_000;
/// Each takes some 600 bytes in every frame.
const MOST_IN_A_LEVEL: u32 = 1_000_000;

pub(super) fn add(top: &Table<'_>, level: &mut Level, assets: &mut Assets<'_>) -> Result<()> {
    let (mut particles, mut emitters) = (0, 0);
    for field in top.each("smoke")? {
        let table = field.table(&[&placing::KEYS[..], &KEYS, &pictures::KEYS].concat())?;
        let at = table.require("at", Field::vector)?;
        let rise = table.get("rise", Field::vector)?.unwrap_or(3.0 * level.up().axis());
        let (wait, speed) = (table.get("wait", Field::not_negative)?, table.get("speed", Field::positive)?);
        let mut smoke = Smoke::new(at, rise, table.get("spread", Field::not_negative)?.unwrap_or(1.0))
            .with_timing(wait.unwrap_or(5.0), speed.unwrap_or(0.5))
            .about(table.get("center", Field::vector)?.unwrap_or_default());
        smoke =
            table.get("count", |field| field.count(1, MOST_IN_AN_EMITTER))?.into_iter().fold(smoke, Smoke::with_count);
        smoke = table.get("size", Field::positive)?.into_iter().fold(smoke, Smoke::with_size);
        smoke = table.get("color", Field::color)?.into_iter().fold(smoke, Smoke::with_color);
        smoke = pictures::read(&table, assets)?
            .into_iter()
            .fold(smoke, |smoke, sprite| smoke.with_sprite(sprite.rounded()));
        let seed = table.get("seed", |field| field.count(0, i32::MAX as u32))?;

        for (index, copy) in (0..).zip(placements(&table, level, 1, 0)?) {
            (particles, emitters) = (particles + smoke.count, emitters + 1);
            if particles > MOST_IN_A_LEVEL {
                return Err(field.error(format_args!("the level is over the limit of {MOST_IN_A_LEVEL} particles")));
            }
            let mut smoke = smoke.clone().with_seed(seed.map_or(emitters, |seed| seed + index));
            (smoke.origin, smoke.rise) = (copy.transform.translation.into(), copy.transform.transform_vector3(rise));
            level.add_artwork(Artwork::Smoke(smoke), &copy.motions);
        }
    }
    Ok(())
}
