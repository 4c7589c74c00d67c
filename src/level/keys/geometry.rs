//! The keys of brushes, rooms, patches and curves, for the loader and the editor.
//!
//! The outer error is a mistake in the keys. The inner one says why they make no shape, and is only a warning.

use glam::{DVec2, DVec3};

use super::{Field, FromField, Node, Table};
use crate::level::Up;
use crate::level::geometry::{Alignment, Brush, ControlPoint, Curve, Doorway, LARGEST, Patch, Plane, Room};
use crate::level::schema::{AXES, SPLINES};

fn within_reach<'a, N: Node<'a>>(field: Field<'a, N>, largest: f64) -> Result<(), N::Error> {
    if largest <= LARGEST { Ok(()) } else { Err(field.error(format_args!("this may be up to {LARGEST} either way"))) }
}

fn read_point<'a, N: Node<'a>>(field: Field<'a, N>) -> Result<DVec3, N::Error> {
    let point: DVec3 = field.read()?;
    within_reach(field, point.abs().max_element()).map(|()| point)
}

fn read_plane<'a, N: Node<'a>>(field: Field<'a, N>) -> Result<Option<Plane>, N::Error> {
    let numbers = field.items().into_iter().flatten().map(Field::read).collect::<Result<Vec<f64>, _>>()?;
    let [x, y, z, distance] = numbers[..] else {
        return Err(field.expected("four numbers: an outward normal and a distance, such as [0, 1, 0, 2]"));
    };
    let plane = Plane::new(DVec3::new(x, y, z), distance);
    within_reach(field, plane.map_or(0.0, |plane| plane.distance.abs() / 2.0)).map(|()| plane)
}

pub(crate) fn face_table<'a, N: Node<'a>>(face: Field<'a, N>) -> Result<Table<'a, N>, N::Error> {
    if face.is_list() { Err(face.expected("tables, such as [{ plane = [0, 1, 0, 2] }]")) } else { face.table() }
}

/// Each face has its index in the list. One whose normal is 0 is passed over, as in a map.
pub(crate) fn read_brush<'a, N: Node<'a>>(table: Table<'a, N>) -> Result<Result<Brush<usize>, String>, N::Error> {
    let (field, mut planes) = (table.require("faces")?, Vec::new());
    if field.item_count() > Some(Brush::MOST_FACES) {
        return Err(field.error(format_args!("a brush may have up to {} faces", Brush::MOST_FACES)));
    }
    for (index, face) in field.list()?.into_iter().enumerate() {
        planes.extend(read_plane(face_table(face)?.require("plane")?)?.map(|plane| (plane, index)));
    }
    let has_no_normal = field.item_count() > Some(planes.len());
    let with_reason = |cause| {
        if has_no_normal {
            format!("{cause}, as a `plane` whose normal is 0 is passed over")
        } else {
            format!("{cause}")
        }
    };
    Ok(Brush::new(&planes).map_err(with_reason))
}

pub(crate) fn read_alignment<'a, N: Node<'a>>(face: Table<'a, N>) -> Result<Alignment, N::Error> {
    let axes = face.get_with("axes", |field| match field.list()?[..] {
        [right, down] => Ok([right.read()?, down.read()?]),
        _ => Err(field.expected("two directions, such as [[1, 0, 0], [0, -1, 0]]")),
    })?;
    let scale: DVec2 = face.value("scale")?;
    if scale.abs().min_element() < 1e-9 {
        return Err(face.require("scale")?.expected("other than 0"));
    }
    Ok(Alignment { axes, rotation: face.value("rotate")?, scale, offset: face.get("offset")? })
}

pub(crate) fn read_room<'a, N: Node<'a>>(table: Table<'a, N>, up: Up) -> Result<Room, N::Error> {
    let upward = up.axis().abs().max_position();
    let walls: Vec<_> = AXES.into_iter().filter(|(_, axis)| axis[upward] == 0.0).collect();
    let doorway = |field: Field<'a, N>| {
        let table = field.table()?;
        Ok(Doorway {
            wall: table.choice("wall", &walls)?.as_dvec3(),
            at: table.value("at")?,
            size: table.value::<glam::Vec2>("size").and(table.value("size"))?,
            is_arched: table.value("arched")?,
        })
    };
    let doorways = table.each("doorways")?;
    if let Some(surplus) = doorways.get(Room::MOST_DOORWAYS) {
        return Err(surplus.error(format_args!("a room may have up to {} doorways", Room::MOST_DOORWAYS)));
    }
    let has = |key| table.field(key).is_none_or(|field| field.node.as_flag() != Some(false));
    Ok(Room {
        size: table.value::<glam::Vec3>("size").and(table.value("size"))?,
        upward,
        thickness: table.value::<f32>("thickness").and(table.value("thickness"))?,
        has_floor: has("floor"),
        has_ceiling: has("ceiling"),
        doorways: doorways.into_iter().map(doorway).collect::<Result<_, _>>()?,
    })
}

fn read_rows<'a, N: Node<'a>, T>(
    field: Field<'a, N>,
    read: impl Fn(Field<'a, N>) -> Result<T, N::Error>,
) -> Result<Vec<Vec<T>>, N::Error> {
    field.list()?.into_iter().map(|row| row.list()?.into_iter().map(&read).collect()).collect()
}

pub(crate) fn read_patch<'a, N: Node<'a>>(table: Table<'a, N>) -> Result<Result<Patch, String>, N::Error> {
    let point = |field| Ok(ControlPoint { position: read_point(field)?, uv: DVec2::ZERO });
    let mut rows = read_rows(table.require("points")?, point)?;
    if let Some(field) = table.field("uvs") {
        let uvs = read_rows(field, DVec2::from_field)?;
        if !uvs.iter().map(Vec::len).eq(rows.iter().map(Vec::len)) {
            return Err(field.expected("in rows as the `points` are, with a pair for each"));
        }
        rows.iter_mut().flatten().zip(uvs.into_iter().flatten()).for_each(|(point, uv)| point.uv = uv);
    }
    Ok(Patch::new(rows))
}

/// A lathe's points are a radius and a height, which become X and Y. `place` then moves each point.
pub(crate) fn read_curve<'a, N: Node<'a>>(
    table: Table<'a, N>,
    place: impl Fn(DVec3) -> DVec3,
) -> Result<Curve, N::Error> {
    let field = table.require("points")?;
    let read = |item: Field<'a, N>| match table.kind() {
        "lathe" if item.item_count() != Some(2) => {
            Err(item.expected("pairs of a radius and a height, such as [[0.5, 0], [0.2, 1]]"))
        }
        "lathe" => item.read().map(|point: DVec2| point.extend(0.0)),
        _ => read_point(item),
    };
    let points = field.list()?.into_iter().map(|item| read(item).map(&place)).collect::<Result<_, _>>()?;
    Curve::new(points, table.choice("type", &SPLINES)?, table.value("closed")?).map_err(|cause| field.error(cause))
}
