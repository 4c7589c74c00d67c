//! Shapes, and meshes written in place.

use glam::{Affine3A, Quat, Vec2, Vec3};

use super::assets::Assets;
use super::axes::read_box_layouts;
use super::fields::{Field, Result, Table};
use super::materials::Materials;
use super::models;
use super::placing::{self, check_reach, placements};
use super::vistas::Vistas;
use crate::formats::dome::dome;
use crate::formats::error::quoted;
use crate::formats::polygon::{MOST_CORNERS, triangulate};
use crate::formats::positions::Positions;
use crate::level::{FAR, Level, Motion, Named, Up};
use crate::scene::{Bounds, Color, Material, Mesh, Object, Shape, Vertex};

pub(super) const KINDS: [&str; 8] = ["box", "pyramid", "frustum", "dome", "sphere", "disc", "mesh", "model"];

const KEYS: [&str; 8] = ["name", "rotate", "material", "color", "shadows", "visible", "solid", "shows"];

/// One of the objects that a table stands for, and the frame of a flip-book that it belongs to.
pub(super) type Part = (Object, Option<Motion>);

fn own_keys(kind: &str) -> &'static [&'static str] {
    match kind {
        "box" => &["size", "uv"],
        "frustum" => &["size", "top"],
        "dome" => &["size", "within"],
        "sphere" | "disc" => &["size", "radius"],
        "mesh" => &["scale", "vertices", "faces", "normals", "uvs", "colors"],
        "model" => &["scale", "file", "frames", "frame_time", "upright", "centered", "unlit", "animation"],
        _ => &["size"],
    }
}

/// Adds the objects in the order of the file.
pub(super) fn add(top: &Table<'_>, level: &mut Level, assets: &mut Assets<'_>) -> Result<()> {
    let (mut materials, mut vistas) = (Materials::read(top, assets)?, Vistas::new(top)?);
    for field in top.each_of(&KINDS)? {
        let table = field.table(&[&placing::KEYS[..], own_keys(field.key), &KEYS].concat())?;
        let (at, posed) = (table.get("at", Field::vector)?.unwrap_or_default(), pose(&table)?);
        let mut parts = match field.key {
            "model" => models::parts(&table, posed, level.up(), assets)?,
            "mesh" => vec![(read_mesh(&table)?.transformed(posed), None)],
            _ => vec![(read_shape(&table, posed, at, level.up())?, None)],
        };
        let material = match (table.field("material"), table.field("color")) {
            (Some(_), Some(color)) => return Err(color.error("`color` is short for a material: give one or the other")),
            (Some(material), None) => Some(materials.get(&material, assets)?),
            (None, color) => color.map(Field::color).transpose()?.map(Material::new),
        };
        for (object, _) in &mut parts {
            object.id = table.id();
            object.material = material.clone().or(object.material.take());
            vistas.read(&table, object)?;
            object.is_visible &= table.get("visible", Field::flag)?.unwrap_or(true);
            object.casts_shadows =
                table.get("shadows", Field::flag)?.unwrap_or(object.is_visible && object.casts_shadows);
            object.is_solid = table.get("solid", Field::flag)?.unwrap_or(object.is_solid);
        }

        let first = level.objects().len();
        let is_far = at.abs().max_element() > FAR;
        let exact_at = is_far.then(|| table.require("at", |field| field.exact_vector())).transpose()?;
        for placement in placements(&table, level, parts.len(), 0)? {
            for (object, frame) in &parts {
                let motions = [&placement.motions[..], frame.as_slice()].concat();
                let placed = object.clone().transformed(placement.transform);
                if let Some(bounds) = placed.rough_bounds() {
                    check_reach(&table, bounds.min.abs().max(bounds.max.abs()))?;
                }
                let index = level.add_object(placed, &motions);
                if let Some(exact_at) = exact_at {
                    let within = object.transform.translation.as_dvec3() + (exact_at - at.as_dvec3());
                    level.place_exactly(index, placement.transform.as_daffine3().transform_point3(within));
                }
                vistas.await_exit(&table, index)?;
            }
        }
        if let Some(name) = table.field("name") {
            let named = Named::new(first..level.objects().len(), at);
            if level.names.insert(name.text()?.to_owned(), named).is_some() {
                return Err(name.error(format_args!("another object is called {} already", quoted(name.text()?))));
            }
        }
    }
    vistas.join_portals(level)
}

/// Stands a Y-up object up in a level.
pub(super) fn upright(object: Object, up: Up) -> Object {
    object.transformed(up.world_from_level().inverse())
}

/// Sizes, then turns.
fn pose(table: &Table<'_>) -> Result<Affine3A> {
    let per_axis = |key, read| table.get(key, |field| field.per_axis(read).map(Vec3::from));
    let radius = table.get("radius", Field::positive)?.map(|radius| Vec3::splat(2.0 * radius));
    if let (Some(_), Some(size)) = (radius, table.field("size")) {
        return Err(size.error("give `size` or `radius`, not both"));
    }
    let scale = radius.or(per_axis("size", Field::not_negative)?).or(per_axis("scale", Field::number)?);
    let turn = |so_far, (axis, degrees): (usize, f64)| {
        Quat::from_axis_angle(Vec3::AXES[axis], degrees.to_radians() as f32) * so_far
    };
    let rotation = read_turns(table)?.into_iter().fold(Quat::IDENTITY, turn);
    Ok(Affine3A::from_scale_rotation_translation(scale.unwrap_or(Vec3::ONE), rotation, Vec3::ZERO))
}

/// `rotate`, as axes and degrees in order: three numbers for X, Y and Z, or a list such as `[{ z = 90 }, { x = 10 }]`.
pub(in crate::formats) fn read_turns(table: &Table<'_>) -> Result<Vec<(usize, f64)>> {
    let Some(field) = table.field("rotate") else { return Ok(Vec::new()) };
    let items = field.list().unwrap_or_default();
    if !items.first().is_some_and(|item| item.value.is_table()) {
        let turns = field.exact_vector()?.to_array().into_iter().enumerate();
        return Ok(turns.filter(|&(_, degrees)| degrees != 0.0).collect());
    }
    let read = |item: &Field<'_>| {
        let turns = item.table_of("axis", &["x", "y", "z"])?.fields().collect::<Vec<_>>();
        let [turn] = &turns[..] else { return Err(item.error("each turn has one axis, such as `{ y = 90 }`")) };
        Ok((usize::from(turn.key.as_bytes()[0] - b'x'), turn.exact()?))
    };
    items.iter().map(read).collect()
}

fn read_shape(table: &Table<'_>, posed: Affine3A, at: Vec3, up: Up) -> Result<Object> {
    let mut object = upright(Object::new(Shape::Box), up).transformed(posed);
    object.shape = match table.whole.key {
        "pyramid" => Shape::Frustum { top: Vec2::ZERO },
        "frustum" => Shape::Frustum { top: table.require("top", |field| field.per_axis(Field::not_negative))?.into() },
        "sphere" => Shape::Sphere,
        "disc" => Shape::Disc,
        "dome" => {
            let shape_from_level = (Affine3A::from_translation(at) * object.transform).inverse();
            dome(table.get("within", read_bounds)?.map(|within| within.transformed(shape_from_level))).into()
        }
        _ => Shape::Box,
    };
    object.face_layouts = table.get("uv", |field| read_box_layouts(&field, up))?.unwrap_or_default();
    Ok(object)
}

fn read_bounds(field: Field<'_>) -> Result<Bounds> {
    let corners = field.list()?.into_iter().map(Field::vector).collect::<Result<Vec<_>>>()?;
    Bounds::around(corners.iter().copied())
        .filter(|_| corners.len() == 2)
        .ok_or_else(|| field.expected("two opposite corners of a box"))
}

fn read_mesh(table: &Table<'_>) -> Result<Object> {
    let mut positions = Positions::default();
    for vertex in table.require("vertices", |field| field.list())? {
        positions.push(vertex.exact_vector()?);
    }
    let (positions, origin) = positions.finish();
    let mut vertices: Vec<_> = positions.iter().copied().map(Vertex::new).collect();
    let mut apply = |key, change: fn(Vertex, Field<'_>) -> Result<Vertex>| {
        table.get(key, |field| {
            let items = field.list()?;
            if items.len() != vertices.len() {
                return Err(field.error(format_args!(
                    "there are {} vertices, but {} {key}",
                    vertices.len(),
                    items.len()
                )));
            }
            vertices
                .iter_mut()
                .zip(items)
                .try_for_each(|(vertex, item)| change(*vertex, item).map(|changed| *vertex = changed))
        })
    };
    apply("normals", |vertex, item| Ok(vertex.with_normal(item.direction()?)))?;
    apply("uvs", |vertex, item| Ok(vertex.with_uv(item.pair()?)))?;
    let has_colors = apply("colors", |vertex, item| Ok(vertex.with_color(item.color()?)))?.is_some();

    let mut builder = Mesh::builder();
    if has_colors {
        builder.set_material(&Material::new(Color::WHITE));
    }
    for vertex in vertices {
        builder.add_vertex(vertex);
    }
    let read_index = |item: &Field<'_>| {
        let index = usize::try_from(item.integer()?).ok().filter(|&index| index < positions.len());
        index.ok_or_else(|| {
            item.error(format_args!("there is no such vertex: the mesh has {}, counted from 0", positions.len()))
        })
    };
    for face in table.require("faces", |field| field.list())? {
        let indices = face.list()?.iter().map(read_index).collect::<Result<Vec<_>>>()?;
        if !(3..=MOST_CORNERS).contains(&indices.len()) {
            return Err(face.error(format_args!("a face needs from 3 to {MOST_CORNERS} corners")));
        }
        let corners: Vec<_> = indices.iter().map(|&index| positions[index]).collect();
        triangulate(&corners, |triangle| builder.add_triangle(triangle.map(|corner| indices[corner] as u32)));
    }
    Ok(Object::new(builder.build()).translated(origin))
}
