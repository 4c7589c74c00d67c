//! `[map]`: rows of characters, each of which places kinds in a cell.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{IVec2, UVec2, Vec3, vec3};

use super::context::Context;
use super::entities::{Placer, Template, is_walkers};
use super::looks::{self, Anchor, Looks};
use super::setup::standing_box;
use crate::formats::io::error::LoadError;
use crate::formats::toml::document::{Field, Result, Table};
use crate::level::Value;
use crate::level::keys::{quoted, suggestion};
use crate::level::rules::{Setup, TextMap};
use crate::level::triggers::PLAYER;
use crate::scene::{Bounds, Object};

/// Of all a level's maps together.
const MOST_CELLS: usize = 1 << 20;
const MOST_IN_A_CELL: usize = 16;
const USUAL_CELL: f32 = 2.0;
const USUAL_FLAT_CELL: f32 = 8.0;

/// One thing that a character places.
struct Piece {
    template: Template,
    /// From the cell's origin.
    offset: Vec3,
    /// Nothing can tell it from scenery, so that is what it becomes.
    is_scenery: bool,
}

struct Grid<'a> {
    rows: Vec<(Field<'a>, Vec<char>)>,
    legend: HashMap<char, Vec<Piece>>,
    map: TextMap,
    is_flat: bool,
}

pub(super) fn add_all<'a>(
    fields: &[Field<'a>],
    placer: &mut Placer<'a, '_>,
    looks: &mut Looks<'a, '_>,
    context: &mut Context<'_, '_>,
) -> Result<()> {
    let mut cells = 0;
    for &field in fields {
        let table = field.table()?;
        let grid = Grid::read(table, &mut cells, placer, context)?;
        let floor = table.get_with("floor", |name| read_floor(name, &grid, placer, looks, context))?;
        let mut map = grid.map.clone();
        // On the canvas, what comes later is in front.
        if let Some(floor) = &floor {
            let pools = grid.legend.iter().filter(|(_, pieces)| pieces.iter().any(Piece::is_pool));
            let open: Vec<_> = pools.map(|(&character, _)| character).chain([' ']).collect();
            for (place, _) in grid.cells().filter(|(_, character)| !open.contains(character)) {
                grid.place(floor, place, field, &mut map, placer, context)?;
            }
        }
        for (place, character) in grid.cells() {
            for piece in grid.pieces(place, character)? {
                grid.place(piece, place, field, &mut map, placer, context)?;
            }
        }
        context.rules.maps.push(map);
    }
    Ok(())
}

/// Its objects hang below the cell, so that all else stands on them.
fn read_floor<'a>(
    name: Field<'a>,
    grid: &Grid<'_>,
    placer: &mut Placer<'a, '_>,
    looks: &mut Looks<'a, '_>,
    context: &mut Context<'_, '_>,
) -> Result<Piece> {
    let tables = name.lookup("kind", &placer.kinds)?.tables.clone();
    let mut piece = Piece::new(placer.of_kind(name, context)?, Vec3::ZERO, &grid.map, grid.is_flat);
    if piece.is_scenery && !grid.is_flat {
        piece.template.look = Some(looks.read(&tables, Anchor::Hanging, context.assets)?.0.at_rest);
    }
    Ok(piece)
}

impl Piece {
    fn new(mut template: Template, offset: Vec3, map: &TextMap, is_flat: bool) -> Self {
        let (entity, has_look) = (&template.entity, template.look.as_ref().is_some_and(|look| !look.is_empty()));
        let is_plain = entity.class != PLAYER && entity.properties.is_empty();
        let Some(setup) = &mut template.setup else { return Self { template, offset, is_scenery: false } };
        if setup.body.is_none() && entity.class != PLAYER && (setup.is_solid || !setup.behaviours.is_empty()) {
            Arc::make_mut(setup).body = Some(standing_box(Vec3::splat(map.cell), is_flat));
        }
        let is_scenery = is_plain
            && setup.behaviours.is_empty()
            && setup.rigid_body.is_none()
            && setup.ragdoll.is_none()
            && (has_look || setup.is_solid);
        Self { template, offset, is_scenery }
    }

    /// Whether it has a liquid that is mostly under the floor, which would cover it.
    fn is_pool(&self) -> bool {
        self.template.look.as_ref().is_some_and(|look| {
            let mut volumes = look.objects().flat_map(Object::volumes);
            volumes.any(|volume| look.up().to_world(volume.bounds.center()).y + self.offset.y < 0.0)
        })
    }
}

impl<'a> Grid<'a> {
    fn read(
        table: Table<'a>,
        cells: &mut usize,
        placer: &mut Placer<'a, '_>,
        context: &mut Context<'_, '_>,
    ) -> Result<Self> {
        let (is_flat, rows) = (context.level.background.is_some(), table.require("rows")?);
        let lengths =
            rows.list()?.into_iter().map(|row| Ok(row.text()?.chars().count())).collect::<Result<Vec<_>>>()?;
        let (columns, row_count) = (lengths.iter().copied().max().unwrap_or(0), lengths.len());
        *cells += columns.max(1) * row_count.max(1);
        if *cells > MOST_CELLS {
            return Err(rows.error(format_args!("the level's maps are over the limit of {MOST_CELLS} cells")));
        }
        let map = TextMap {
            corner: table.get_with("at", |at| context.point(at))?.unwrap_or_default(),
            cell: table.get("cell")?.unwrap_or(if is_flat { USUAL_FLAT_CELL } else { USUAL_CELL }),
            size: UVec2::new(columns as u32, row_count as u32),
            flat_solids: Vec::new(),
        };
        let mut legend = HashMap::new();
        for field in table.named("legend")? {
            let not_one =
                |_| field.error(format_args!("a legend's key is one character, and {} is not", quoted(field.key)));
            let items = field.one_or_many()?;
            if let Some(surplus) = items.get(MOST_IN_A_CELL) {
                return Err(surplus.error(format_args!("a character may place up to {MOST_IN_A_CELL} things")));
            }
            let pieces = items.into_iter().map(|item| read_piece(item, &map, placer, context));
            legend.insert(field.key.parse().map_err(not_one)?, pieces.collect::<Result<_>>()?);
        }
        let rows = rows.list()?.into_iter().map(|row| Ok((row, row.text()?.chars().collect())));
        Ok(Self { rows: rows.collect::<Result<_>>()?, legend, map, is_flat })
    }

    /// Each column and row, with its character. A short row is as if it went on with spaces.
    fn cells(&self) -> impl Iterator<Item = (IVec2, char)> {
        let places =
            (0..self.map.size.y).flat_map(|row| (0..self.map.size.x).map(move |column| UVec2::new(column, row)));
        places.map(|place| (place.as_ivec2(), self.character(place.as_ivec2()).unwrap_or(' ')))
    }

    fn character(&self, place: IVec2) -> Option<char> {
        self.rows.get(usize::try_from(place.y).ok()?)?.1.get(usize::try_from(place.x).ok()?).copied()
    }

    fn pieces(&self, place: IVec2, character: char) -> Result<&[Piece]> {
        match self.legend.get(&character) {
            Some(pieces) => Ok(pieces),
            None if matches!(character, ' ' | '.') => Ok(&[]),
            None => Err(self.not_in_legend(place, character)),
        }
    }

    fn not_in_legend(&self, place: IVec2, character: char) -> LoadError {
        let mut known: Vec<_> = self.legend.keys().chain(&['.']).map(char::to_string).collect();
        known.sort();
        let advice = suggestion(&character.to_string(), known.iter().map(String::as_str));
        let (row, characters) = &self.rows[place.y as usize];
        let start = characters[..place.x as usize].iter().map(|before| before.len_utf8()).sum();
        let cause = format!("{} is not in the `legend`; {advice}", quoted(&character.to_string()));
        row.node.error_within(start..start + character.len_utf8(), cause)
    }

    /// The middle of a cell's floor. On the canvas that is its bottom edge, in whole pixels as a sprite's place is.
    fn origin(&self, place: IVec2) -> Vec3 {
        let (cell, corner) = (self.map.cell, place.as_vec2() * self.map.cell);
        self.map.corner
            + match self.is_flat {
                true => vec3(corner.x + (cell / 2.0).floor(), corner.y + cell, 0.0),
                false => vec3(corner.x + cell / 2.0, 0.0, corner.y + cell / 2.0),
            }
    }

    fn place(
        &self,
        piece: &Piece,
        place: IVec2,
        field: Field<'_>,
        map: &mut TextMap,
        placer: &mut Placer<'_, '_>,
        context: &mut Context<'_, '_>,
    ) -> Result<()> {
        let (at, Template { setup, look, weight, .. }) = (self.origin(place) + piece.offset, &piece.template);
        if let Some(setup) = setup.as_deref().filter(|_| piece.is_scenery) {
            placer.weight.add(*weight, field)?;
            if let Some(look) = look {
                looks::place(context.level, look, setup, at, self.is_flat, field.id());
            }
            let body =
                setup.body.filter(|_| setup.is_solid).map(|body| Bounds { min: body.min + at, max: body.max + at });
            match body {
                Some(body) if self.is_flat => map.flat_solids.push((body, setup.is_one_way)),
                Some(body) if !look.as_deref().is_some_and(looks::blocks) => {
                    placer.weight.add(looks::Weight::OBJECT, field)?;
                    let blocker = looks::blocker(body, context.level);
                    context.level.add_object(blocker, &[]);
                }
                _ => {}
            }
            return Ok(());
        }

        let mut template = piece.template.clone();
        let index = (!context.rules.maps.is_empty()).then_some(context.rules.maps.len() as i32);
        let cell = place.to_array().into_iter().chain(index).map(|number| Value::Integer(number.into()));
        template.entity.properties.insert("cell".to_owned(), Value::List(cell.collect()));
        if let Some(setup) = template.setup.as_mut().filter(|setup| setup.toward.is_none() && !self.is_flat)
            && template.entity.class == PLAYER
        {
            *setup = Arc::new(Setup { toward: Some(self.longest_view(place)), ..Setup::clone(setup) });
        }
        placer.add(&template, Some(at), field, context)
    }

    /// The way in which the most cells lie open, so that a player does not start facing a wall.
    fn longest_view(&self, from: IVec2) -> Vec3 {
        let is_open = |place: &IVec2| {
            let blocks = |piece: &Piece| piece.template.setup.as_ref().is_some_and(|setup| setup.is_solid);
            self.character(*place)
                .is_some_and(|it| it != ' ' && !self.legend.get(&it).is_some_and(|all| all.iter().any(blocks)))
        };
        let reach = |way: &IVec2| (1..=64).map(|steps| from + *way * steps).take_while(is_open).count();
        let way = [IVec2::NEG_X, IVec2::Y, IVec2::X, IVec2::NEG_Y].into_iter().max_by_key(reach).unwrap_or_default();
        vec3(way.x as f32, 0.0, way.y as f32)
    }
}

fn read_piece<'a>(
    field: Field<'a>,
    map: &TextMap,
    placer: &mut Placer<'a, '_>,
    context: &mut Context<'_, '_>,
) -> Result<Piece> {
    let is_flat = context.level.background.is_some();
    if field.is_text() {
        return Ok(Piece::new(placer.of_kind(field, context)?, Vec3::ZERO, map, is_flat));
    }
    if !field.is_table() {
        return Err(field.expected("a kind's name, a table with a `class`, or a list of those"));
    }
    let table = field.unchecked_table()?;
    if let Some(class) = table.field("class")
        && class.text().is_ok_and(is_walkers)
    {
        return Err(class.error("this class is not for maps: give any other the behaviour `trigger`"));
    }
    let mut template = placer.read(table, context)?;
    template.entity.properties.remove("at");
    let offset = table.get_with("at", |at| context.point(at))?.unwrap_or_default();
    Ok(Piece::new(template, offset, map, is_flat))
}
