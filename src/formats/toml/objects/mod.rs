//! Shapes, meshes, models and brushes.

mod brushwork;
mod cloth;
mod fluid;
mod followed;
mod liquids;
mod mesh;
mod models;
mod sweeps;
mod text;
mod vistas;

use std::collections::HashMap;

use glam::{Affine3A, DAffine3, DVec3, Quat, Vec2, Vec3};

pub(super) use self::followed::check_followed;

use self::brushwork::{Brushwork, Context};
use self::models::{Part, upright};
use self::vistas::Vistas;
use super::assets::Assets;
use super::axes::read_box_layouts;
use super::definitions::Definitions;
use super::document::{Field, Result, Table};
use super::names::name_objects;
use super::placement::{check_reach, exact_place, placements, read_turns};
use super::rigid::{body_of, check_skin, name_bodies, read_ragdoll};
use crate::formats::mesh::dome::dome;
use crate::level::{FAR, Level, Named, RigidBody, Up};
use crate::scene::{Bounds, Material, Object, Shape, SimulationStep};

pub(super) fn add<'a>(
    fields: &[Field<'a>],
    level: &mut Level,
    definitions: &mut Definitions<'a>,
    assets: &mut Assets<'_>,
) -> Result<()> {
    let Definitions { sheet, materials, sky_camera, posing, .. } = definitions;
    let mut vistas = Vistas::new(*sky_camera);
    // Each with the first of its tables, and found by its name.
    let (mut batches, mut batch_of) = (Vec::<(Table<'a>, Brushwork)>::new(), HashMap::new());
    for field in fields {
        let table = field.table()?;
        let (at, transform) = (table.get("at")?.unwrap_or_default(), scale_and_rotation(table)?);
        let mut material = match (table.field("material"), table.field("color")) {
            (Some(_), Some(color)) => return Err(color.error("`color` is short for a material: give one or the other")),
            (Some(material), None) => Some(materials.get(material, sheet, assets)?),
            (None, Some(color)) => Some(Material::new(color.read()?)),
            (None, None) => None,
        };
        let up = level.up();
        table.get::<&str>("group")?;
        if brushwork::can_be_batched(table) {
            let index = *batch_of.entry(table.get::<&str>("name")?).or_insert(batches.len());
            batches.extend((index == batches.len()).then(|| (table, Brushwork::default())));
            let scale = if table.kind() == "patch" { table.value("scale")? } else { DVec3::ONE };
            let place = exact_place(table)? * DAffine3::from_scale(scale);
            batches[index].1.add(table, place, material, &mut Context { up, materials, sheet, assets })?;
            continue;
        }
        let mut patch_count = 0;
        let whole = |object: Object| vec![(object.transformed(transform), None)];
        let mut parts = match table.kind() {
            "model" => models::parts(table, transform, up, posing.as_mut(), assets)?,
            "mesh" => whole(mesh::read(table)?),
            "text3d" => whole(upright(text::read(table, assets)?, up)),
            "sweep" => whole(sweeps::read_sweep(table, material.as_ref(), up, assets)?),
            "lathe" => whole(upright(sweeps::read_lathe(table, material.as_ref(), assets)?, up)),
            "cloth" => whole(upright(cloth::read(table)?, up)),
            "fluid" => whole(upright(fluid::read(table, up)?, up)),
            kind if brushwork::KINDS.contains(&kind) => {
                let own = Brushwork::of_one(table, material.as_ref(), &mut Context { up, materials, sheet, assets })?;
                // Its faces have their materials now.
                material.take_if(|_| table.any_of(&["shows", "liquid"]).is_none());
                patch_count = own.patch_count;
                own.finish().into_iter().flat_map(whole).collect()
            }
            _ => vec![(read_shape(table, transform, at, up)?, None)],
        };
        for (object, _) in &mut parts {
            object.id = table.id();
            material.iter().try_for_each(|material| set_material(object, material, table))?;
            if object.simulation.is_none() {
                vistas.read(table, object)?;
                liquids::read(table, object)?;
                object.is_solid = table.get("solid")?.unwrap_or(object.is_solid);
            }
            object.is_visible &= table.value::<bool>("visible")?;
            object.casts_shadows = table.get("shadows")?.unwrap_or(object.is_visible && object.casts_shadows);
        }

        let first = level.objects().len();
        let places = add_copies(table, &parts, at, level)?;
        let added = first..level.objects().len();
        level.patch_count += patch_count * places.len();
        if parts.iter().all(|(object, _)| object.simulation.is_none()) {
            vistas.note_portals(table, added.clone())?;
        } else if level.simulated_count() > SimulationStep::MOST_AT_ONCE {
            let most = SimulationStep::MOST_AT_ONCE;
            return Err(table
                .whole
                .error(format_args!("a level may have {most} cloths and fluids, and this makes more")));
        }
        let copies = added.clone().step_by(parts.len().max(1)).zip(places);
        let ragdoll = table.field("ragdoll").map(read_ragdoll).transpose()?.flatten();
        if ragdoll.is_some() {
            check_skin(parts.iter().map(|(object, _)| object), table.require("ragdoll")?)?;
        }
        let copies = copies.map(|(it, at)| Named { ragdoll, ..Named::new(it..it + parts.len(), at) });
        match body_of(table)?.or(ragdoll.map(|_| RigidBody::of_flesh())) {
            Some(body) => name_bodies(table, level, body, copies)?,
            None => name_objects(table, level, added, at)?,
        }
    }
    batches.into_iter().try_for_each(|(first, brushwork)| add_batch(first, brushwork, level))?;
    vistas.join_portals(level)
}

/// Only a mesh's own materials can be blended.
fn set_material(object: &mut Object, material: &Material, table: Table<'_>) -> Result<()> {
    match &mut object.shape {
        _ if !material.0.blends => object.material = Some(material.clone()),
        Shape::Mesh(mesh) if object.simulation.is_none() => {
            (*mesh, object.material) = (mesh.with_materials(|_| material.clone()), None);
        }
        _ => {
            let cause = format!("a {} cannot have an `opacity`: give its material `transmission`", table.kind());
            return Err(table.require("material")?.error(cause));
        }
    }
    Ok(())
}

/// `first` is the first of its tables.
fn add_batch(first: Table<'_>, brushwork: Brushwork, level: &mut Level) -> Result<()> {
    level.patch_count += brushwork.patch_count;
    let start = level.objects().len();
    for object in brushwork.finish() {
        object.rough_bounds().iter().try_for_each(|it| check_reach(first, it.min.abs().max(it.max.abs())))?;
        level.add_object(Object { id: first.id(), ..object }, &[]);
    }
    let added = start..level.objects().len();
    name_objects(first, level, added, first.get("at")?.unwrap_or_default())
}

/// Returns their places.
fn add_copies(table: Table<'_>, parts: &[Part], at: Vec3, level: &mut Level) -> Result<Vec<Vec3>> {
    let exact_at: Option<DVec3> = if at.abs().max_element() > FAR { table.get("at")? } else { None };
    let copies = placements(table, level, parts.len(), 0)?;
    for placement in &copies {
        for (object, frame) in parts {
            let motions = [&placement.motions[..], frame.as_slice()].concat();
            let placed = object.clone().transformed(placement.transform);
            if let Some(bounds) = placed.rough_bounds() {
                check_reach(table, bounds.min.abs().max(bounds.max.abs()))?;
            }
            let index = level.add_object(placed, &motions);
            if let Some(exact_at) = exact_at {
                let within = object.transform.translation.as_dvec3() + (exact_at - at.as_dvec3());
                level.place_exactly(index, placement.transform.as_daffine3().transform_point3(within));
            }
        }
    }
    Ok(copies.iter().map(|copy| copy.transform.translation.into()).collect())
}

fn scale_and_rotation(table: Table<'_>) -> Result<Affine3A> {
    let scale = match (table.kind(), table.field("size")) {
        ("cloth" | "fluid" | "brush" | "room", _) => Vec3::ONE,
        ("mesh" | "model" | "text3d" | "patch" | "sweep" | "lathe", _) => table.value("scale")?,
        (_, Some(size)) if table.has("radius") => return Err(size.error("give `size` or `radius`, not both")),
        ("sphere" | "disc", None) => Vec3::splat(2.0 * table.value::<f32>("radius")?),
        _ => table.value("size")?,
    };
    let mut rotation = Quat::IDENTITY;
    for (axis, degrees) in read_turns(table)? {
        rotation = Quat::from_axis_angle(Vec3::AXES[axis], degrees.to_radians() as f32) * rotation;
    }
    Ok(Affine3A::from_scale_rotation_translation(scale, rotation, Vec3::ZERO))
}

fn read_shape(table: Table<'_>, transform: Affine3A, at: Vec3, up: Up) -> Result<Object> {
    let mut object = upright(Object::new(Shape::Box), up).transformed(transform);
    object.shape = match table.kind() {
        "pyramid" => Shape::Frustum { top: Vec2::ZERO },
        "frustum" => Shape::Frustum { top: table.value("top")? },
        "sphere" => Shape::Sphere,
        "disc" => Shape::Disc,
        "dome" => {
            let shape_from_level = (Affine3A::from_translation(at) * object.transform).inverse();
            dome(table.get_with("within", read_bounds)?.map(|within| within.transformed(shape_from_level))).into()
        }
        _ => Shape::Box,
    };
    if let Some(uv) = table.field("uv") {
        object.face_layouts = read_box_layouts(uv, up)?;
    }
    Ok(object)
}

fn read_bounds(field: Field<'_>) -> Result<Bounds> {
    let corners = field.list()?.into_iter().map(Field::read).collect::<Result<Vec<Vec3>>>()?;
    Bounds::around(corners.iter().copied())
        .filter(|_| corners.len() == 2)
        .ok_or_else(|| field.expected("two opposite corners of a box"))
}
