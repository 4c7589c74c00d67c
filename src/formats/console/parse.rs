//! Reading records, in every layout that maps have had.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use glam::{DVec2, DVec3};

use super::cursor::{Cursor, Result};
use super::record::{ACTIONS, Cuboid, Kind, Link, Record, Turn, place_key};
use crate::formats::io::files::Files;

const MOST_RECORDS: usize = 500_000;

struct Parser<'a> {
    cursor: Cursor<'a>,
    /// The first trigger at each centre.
    triggers: HashMap<[u32; 3], usize>,
    /// Where the links are that name no trigger.
    strays: Vec<usize>,
}

/// The records, and where each is in the text.
pub(super) fn records(text: &str, path: &Path, files: &mut Files) -> Result<(Vec<Record>, Vec<Range<usize>>)> {
    let mut parser = Parser { cursor: Cursor::new(text, path), triggers: HashMap::new(), strays: Vec::new() };
    let (mut records, mut spans) = (Vec::new(), Vec::new());
    while !parser.cursor.take('|') {
        let at = parser.cursor.at;
        if at == text.len() {
            return Err(parser.cursor.error(at..at, "the map ends without its last `|`; it may have been cut short"));
        }
        if records.len() == MOST_RECORDS {
            return Err(parser
                .cursor
                .error(at..at, format_args!("the map is over the limit of {MOST_RECORDS} records")));
        }
        if let Some(record) = parser.record()? {
            if matches!(record.kind, Kind::Trigger { .. }) {
                parser.triggers.entry(place_key(record.center)).or_insert(records.len());
            }
            records.push(record);
            spans.push(at..at + text[at..parser.cursor.at].trim_end().len());
        }
    }
    if let [first, others @ ..] = &parser.strays[..] {
        let others = if others.is_empty() { String::new() } else { format!(", as are {} more", others.len()) };
        let cause = format_args!("no earlier trigger has the centre that this link names, so it is dropped{others}");
        files.warn(parser.cursor.error(*first..*first, cause).headline());
    }
    Ok((records, spans))
}

type Reader<'a> = fn(&mut Parser<'a>) -> Result<Record>;

impl<'a> Parser<'a> {
    /// The next record, unless it is one to skip.
    fn record(&mut self) -> Result<Option<Record>> {
        let number = self.cursor.type_number()?;
        // Triangles were put in at number 4, and older maps number what follows one lower.
        let (is_first_braced, is_second_braced) =
            (self.cursor.peek() == Some('{'), self.cursor.is_second_field_braced());
        let (name, read): (_, Reader<'a>) = match number {
            0 => ("box", Self::cuboid),
            1 => ("pyramid", Self::pyramid),
            2 => ("light", Self::light),
            3 => ("player", |parser| parser.only_position(Kind::Player)),
            4 | 5 if is_second_braced && !is_first_braced => ("model", Self::model),
            6 | 7 if is_first_braced => ("fire", Self::fire),
            5 | 6 => ("skybox", Self::skybox),
            8 if is_first_braced => ("smoke emitter", Self::particles),
            7 | 8 => ("sprite", Self::sprite),
            9 => ("smoke emitter", Self::particles),
            12 => ("clip wall", Self::clip_wall),
            13 => ("trigger", Self::trigger),
            14 => ("area portal", |parser| {
                parser.volume().map(|(size, center)| Record::new(Kind::AreaPortal { size }, center))
            }),
            15 => ("shake", Self::shake),
            16 => ("sky camera", |parser| parser.only_position(Kind::SkyCamera)),
            17 => ("volume skybox", Self::volume_skybox),
            18 => ("fade", |parser| parser.only_position(Kind::Fade).and_then(|fade| parser.with_links(fade))),
            4 | 10 | 11 => return Err(self.cursor.refuse(format_args!("a map never holds a record of type {number}"))),
            _ => return Err(self.cursor.refuse(format_args!("unknown type {number}; the types are 0 to 18"))),
        };
        self.cursor.record = name;
        let record = read(self)?;
        if !self.cursor.is_at_record_end() {
            let at = self.cursor.at;
            return Err(self
                .cursor
                .error(at..at + 1, format_args!("this {name} has all its fields; expected the next record or `|`")));
        }
        Ok(Some(record).filter(|record| !matches!(record.kind, Kind::Pyramid { color: 0, .. })))
    }

    fn size(&mut self) -> Result<DVec3> {
        Ok(DVec3::from(self.cursor.numbers("the size")?).abs())
    }

    fn turn(&mut self) -> Result<Option<Turn>> {
        let [about_z, about_x, about_y, angle] = self.cursor.numbers("the turn")?;
        let flagged = [(about_z, 2), (about_x, 0), (about_y, 1)].into_iter().find(|&(flag, _)| flag != 0.0);
        Ok(flagged.map(|(_, axis)| Turn { axis, angle }))
    }

    fn color(&mut self) -> Result<usize> {
        self.cursor.index("the colour", 1..=15)
    }

    fn texture(&mut self) -> Result<Option<String>> {
        Ok(Some(self.cursor.name()?).filter(|name| name != "NULL"))
    }

    /// A range, which says nothing new, and the centre after it.
    fn center_after_range(&mut self) -> Result<DVec3> {
        self.cursor.range()?;
        self.cursor.vector("the centre")
    }

    fn volume(&mut self) -> Result<(DVec3, DVec3)> {
        Ok((self.size()?, self.center_after_range()?))
    }

    fn only_position(&mut self, kind: Kind) -> Result<Record> {
        Ok(Record::new(kind, self.cursor.vector("the position")?))
    }

    /// The fields that `read` takes, unless the record ends first.
    fn optional<T>(&mut self, read: impl FnOnce(&mut Cursor<'a>) -> Result<T>) -> Result<Option<T>> {
        (!self.cursor.is_at_record_end()).then(|| read(&mut self.cursor)).transpose()
    }

    fn with_probe(&mut self, record: Record) -> Result<Record> {
        Ok(Record { probe: self.optional(|cursor| cursor.vector("the probe"))?.unwrap_or(record.probe), ..record })
    }

    fn with_links(&mut self, mut record: Record) -> Result<Record> {
        if self.cursor.is_at_record_end() {
            return Ok(record);
        }
        self.cursor.expect('{')?;
        while !self.cursor.take('}') {
            let at = self.cursor.at;
            let (center, link) = self.cursor.braced("a link", read_link)?;
            match self.triggers.get(&place_key(center)) {
                Some(&trigger) => record.links.push(Link { trigger, ..link }),
                None => self.strays.push(at),
            }
        }
        self.cursor.expect('|').map(|()| record)
    }

    /// The end of what can be moved. With no probe, it is from before anything could be unlit.
    fn with_probe_and_links(&mut self, kind: Kind, center: DVec3) -> Result<Record> {
        let record = self.with_probe(Record::new(kind, center).lit())?;
        self.with_links(record)
    }

    fn cuboid(&mut self) -> Result<Record> {
        let (size, turn, color) = (self.size()?, self.turn()?, self.color()?);
        self.cursor.range()?;
        let (is_dome, owner) = (self.cursor.flag("the dome flag")?, self.cursor.range()?);
        let (center, texture) = (self.cursor.vector("the centre")?, self.texture()?);
        let repeat = self.optional(|cursor| cursor.numbers("the repeats"))?.map_or(DVec2::ONE, DVec2::from);
        let is_solid = self.optional(|cursor| cursor.flag("the solid flag"))?.unwrap_or(true);
        let dome = is_dome.then_some(owner);
        self.with_probe_and_links(Kind::Box(Cuboid { size, turn, color, dome, texture, repeat, is_solid }), center)
    }

    fn pyramid(&mut self) -> Result<Record> {
        let (size, top) = (self.size()?, DVec2::from(self.cursor.numbers("the top")?).abs());
        // The editor once saved a flat pyramid of colour 0 after each light.
        let color = self.cursor.index("the colour", usize::from(size.z != 0.0)..=15)?;
        let center = self.cursor.vector("the centre")?;
        self.with_probe_and_links(Kind::Pyramid { size, top, color }, center)
    }

    fn light(&mut self) -> Result<Record> {
        let power = self.cursor.number("the power")?;
        if power < 0.0 {
            return Err(self.cursor.refuse("a light's power should be 0 or more"));
        }
        let position = self.cursor.vector("the position")?;
        Ok(Record::new(Kind::Light { power, tint: self.cursor.index("the tint", 0..=3)? }, position))
    }

    fn model(&mut self) -> Result<Record> {
        let (name, center) = (self.cursor.name()?, self.cursor.vector("the centre")?);
        let [reference, grow] =
            if self.cursor.peek() == Some('{') { [0.0; 2] } else { self.cursor.numbers("the scale")? };
        let turns = self.cursor.braced("the turns", |cursor| {
            let mut turns = Vec::new();
            // The letters are the editor's keys.
            while let Some(axis) = ['z', 'x', 'c'].into_iter().position(|key| cursor.take(key)) {
                turns.push(Turn { axis, angle: cursor.number("an angle")? });
            }
            Ok(turns)
        })?;
        self.with_probe_and_links(Kind::Model { name, reference, grow, turns }, center)
    }

    fn skybox(&mut self) -> Result<Record> {
        let (_, color, center, texture) = (self.size()?, self.color()?, self.center_after_range()?, self.texture()?);
        Ok(Record::new(Kind::Skybox { color, texture, side: self.cursor.index("the side", 0..=5)? }, center))
    }

    fn fire(&mut self) -> Result<Record> {
        let fire = self.only_position(Kind::Fire)?;
        self.with_probe(fire)
    }

    fn sprite(&mut self) -> Result<Record> {
        let (radius, center) = (self.cursor.number("the radius")?.abs(), self.cursor.vector("the centre")?);
        let texture = self.cursor.name()?;
        let facing = self.optional(|cursor| Ok((cursor.vector("the normal")?, cursor.flag("the facing flag")?)))?;
        let (normal, is_facing) = facing.unwrap_or((DVec3::X, true));
        let is_additive =
            self.cursor.peek() != Some('{') && self.optional(|cursor| cursor.flag("the additive flag"))? == Some(true);
        self.with_probe(Record::new(Kind::Sprite { radius, texture, normal, is_facing, is_additive }, center))
    }

    fn particles(&mut self) -> Result<Record> {
        let (origin, second) = (self.cursor.vector("the origin")?, self.cursor.vector("the offset")?);
        let (radius, palette) =
            (self.cursor.number("the radius")?.abs(), self.optional(|cursor| cursor.index("the palette", 0..=3))?);
        // Before there were palettes, the goal was a place.
        let offset = if palette.is_some() { second } else { second - origin };
        Ok(Record::new(Kind::Particles { offset, radius, palette: palette.unwrap_or(0) }, origin))
    }

    fn clip_wall(&mut self) -> Result<Record> {
        let (size, center) = self.volume()?;
        self.with_links(Record::new(Kind::ClipWall { size }, center))
    }

    fn trigger(&mut self) -> Result<Record> {
        let (size, center) = self.volume()?;
        let watch = self.optional(|cursor| cursor.vector("what it watches"))?.unwrap_or_default();
        let is_once = self.optional(|cursor| cursor.flag("the flag"))?.unwrap_or(false);
        Ok(Record::new(Kind::Trigger { size, watch, is_once }, center))
    }

    fn shake(&mut self) -> Result<Record> {
        let amplitude = self.cursor.number("the amplitude")?.abs();
        let shake = self.only_position(Kind::Shake { amplitude })?;
        self.with_links(shake)
    }

    fn volume_skybox(&mut self) -> Result<Record> {
        let (size, turn) = (self.size()?, self.turn()?);
        Ok(Record::new(Kind::VolumeSkybox { size, turn }, self.center_after_range()?))
    }
}

/// The centre of a link's trigger, and the rest of it.
fn read_link(cursor: &mut Cursor<'_>) -> Result<(DVec3, Link)> {
    let (center, action) =
        (cursor.numbers("the trigger's centre")?, cursor.index("the action", 0..=ACTIONS.len() - 1)?);
    let goal = if action <= Link::TELEPORT { cursor.numbers("the goal")?.into() } else { DVec3::ZERO };
    let speed = if action == Link::MOVE && cursor.peek() != Some('}') { cursor.number("the speed")? } else { 1.0 };
    Ok((center.into(), Link { trigger: 0, action, goal, speed }))
}
