//! `[[brush]]`, `[[room]]` and `[[patch]]`. Those that stand still and have one name, or none, are batched.

use std::collections::BTreeMap;

use glam::{DAffine3, DVec3};

use super::liquids;
use crate::formats::mesh::batch::{Batch, Presence, snapped};
use crate::formats::mesh::patches::triangle_count;
use crate::formats::toml::assets::Assets;
use crate::formats::toml::document::{Field, Result, Table};
use crate::formats::toml::materials::Materials;
use crate::level::geometry::{Alignment, Brush, Face, Plane, RoomPart, UvMap};
use crate::level::keys::{Node, face_table, read_alignment, read_brush, read_patch, read_room};
use crate::level::{Sheet, Up};
use crate::scene::{Haze, Material, Object, Pbr, WATER_COLOR, water};

pub(super) const KINDS: [&str; 3] = ["brush", "room", "patch"];

/// The material and the texture coordinates of a face that is drawn.
type Surface = Option<(Material, UvMap)>;

pub(super) fn can_be_batched(table: Table<'_>) -> bool {
    // Only a brush is sure to be convex. Anything else holds its liquid in its hull.
    let has_hull = table.kind() != "brush" && table.field("liquid").is_some_and(|it| it.node.as_flag() != Some(false));
    KINDS.contains(&table.kind())
        && !has_hull
        && table.any_of(&["spin", "swing", "orbit", "repeat", "body", "shows"]).is_none()
}

/// What the tables are read with.
pub(super) struct Context<'a, 'c, 'f> {
    pub up: Up,
    pub materials: &'c mut Materials<'a>,
    pub sheet: &'c Sheet,
    pub assets: &'c mut Assets<'f>,
}

impl<'a> Context<'a, '_, '_> {
    /// That which a field names, if it does; or else `usual`.
    fn material(&mut self, field: Option<Field<'a>>, usual: &Material) -> Result<Material> {
        field.map_or(Ok(usual.clone()), |field| self.materials.get(field, self.sheet, self.assets))
    }
}

#[derive(Default)]
pub(super) struct Brushwork {
    /// Each with whether it hides what is inside it. Only those of one presence hide each other.
    brushes: BTreeMap<Presence, Vec<(Brush<Surface>, bool)>>,
    batch: Batch,
    pub patch_count: usize,
}

impl Brushwork {
    /// A table as it is in its own space, where the keys of an object have yet to be applied to it.
    pub fn of_one<'a>(
        table: Table<'a>,
        material: Option<&Material>,
        context: &mut Context<'a, '_, '_>,
    ) -> Result<Self> {
        let (mut this, material) = (Self::default(), material.cloned().unwrap_or_default());
        this.add_as(table, DAffine3::IDENTITY, Presence::WALL, &material, context).map(|()| this)
    }

    /// Adds a table at its place.
    pub fn add<'a>(
        &mut self,
        table: Table<'a>,
        place: DAffine3,
        material: Option<Material>,
        context: &mut Context<'a, '_, '_>,
    ) -> Result<()> {
        let (liquid, is_visible) = (liquids::of(table)?, table.value("visible")?);
        let presence = Presence {
            is_visible,
            is_solid: table.get("solid")?.unwrap_or(liquid.is_none()),
            casts_shadows: table.get("shadows")?.unwrap_or(is_visible) && liquid.is_none(),
        };
        let material = match liquid {
            Some(_) if !table.has("material") => water(table.get("color")?.unwrap_or(WATER_COLOR)),
            _ => material.unwrap_or_default(),
        };
        let count = self.brushes.get(&presence).map_or(0, Vec::len);
        self.add_as(table, place, presence, &material, context)?;
        if let Some(((liquid, visibility), (brush, _))) =
            liquid.zip(self.brushes.get(&presence).and_then(|all| all.get(count)))
        {
            self.batch.add_liquid(brush, liquid, Haze::of(&material, visibility.unwrap_or(Haze::VISIBILITY)));
        }
        Ok(())
    }

    fn add_as<'a>(
        &mut self,
        table: Table<'a>,
        place: DAffine3,
        presence: Presence,
        material: &Material,
        context: &mut Context<'a, '_, '_>,
    ) -> Result<()> {
        let outcome = match table.kind() {
            "patch" => self.add_patch(table, place, presence, material, context)?,
            _ => brushes_of(table, place, material, context)?.map(|brushes| {
                // The faces between two liquids go, though they are clear.
                let is_fluid = !presence.is_solid && !presence.casts_shadows;
                let hides = |face: &Face<Surface>| is_fluid || face.data.as_ref().is_some_and(|it| is_opaque(&it.0));
                self.brushes.entry(presence).or_default().extend(brushes.into_iter().map(|brush| {
                    let hides = presence.is_visible && brush.faces.iter().all(hides);
                    (snapped(brush.transformed(place)), hides)
                }));
            }),
        };
        if let Err(cause) = outcome {
            context.assets.warn(|| table.whole.error(format_args!("this {} is left out: {cause}", table.kind())));
        }
        Ok(())
    }

    fn add_patch<'a>(
        &mut self,
        table: Table<'a>,
        place: DAffine3,
        presence: Presence,
        material: &Material,
        context: &mut Context<'a, '_, '_>,
    ) -> Result<std::result::Result<(), String>> {
        let mut patch = match read_patch(table)? {
            Ok(patch) => patch,
            Err(cause) => return Ok(Err(cause)),
        };
        patch.rows.iter_mut().flatten().for_each(|point| point.position = place.transform_point3(point.position));
        if !table.has("uvs") {
            patch.wrap_texture(material.0.tile_size.map(f64::from));
        }
        context.assets.count_curved(table.whole, triangle_count(&patch))?;
        self.batch.add_patch(&patch, presence, material);
        self.patch_count += 1;
        Ok(Ok(()))
    }

    pub fn finish(mut self) -> Vec<Object> {
        for (&presence, brushes) in &self.brushes {
            self.batch.add_brushes(brushes, presence, Option::is_some, |face| face.data.clone().unwrap_or_default());
        }
        self.batch.finish()
    }
}

fn is_opaque(material: &Material) -> bool {
    material.0.cutout.is_none() && material.0.pbr.as_ref().is_none_or(|pbr: &Pbr| pbr.transmission == 0.0)
}

/// They are in the table's own space, but have the texture coordinates for their `place`.
fn brushes_of<'a>(
    table: Table<'a>,
    place: DAffine3,
    material: &Material,
    context: &mut Context<'a, '_, '_>,
) -> Result<std::result::Result<Vec<Brush<Surface>>, String>> {
    let (up, at): (_, DVec3) = (context.up, table.get("at")?.unwrap_or_default());
    let surface = |plane: Plane, material: Material, alignment: Alignment| {
        let tile = material.0.tile_size.map_or(1.0, f64::from);
        Some((material, alignment.map(plane.normal, up, tile, at).transformed(place)))
    };
    if table.kind() == "room" {
        let [floor, ceiling] = ["floor", "ceiling"]
            .map(|key| context.material(table.field(key).filter(|it| it.node.as_flag().is_none()), material));
        let (floor, ceiling) = (floor?, ceiling?);
        let of_part = |plane, part| match part {
            RoomPart::Wall => surface(plane, material.clone(), Alignment::default()),
            RoomPart::Floor => surface(plane, floor.clone(), Alignment::default()),
            RoomPart::Ceiling => surface(plane, ceiling.clone(), Alignment::default()),
        };
        let room = read_room(table, up)?;
        for (field, _) in table.each("doorways")?.into_iter().zip(&room.doorways).filter(|it| !room.is_cut_by(it.1)) {
            context
                .assets
                .warn(|| field.error("this doorway misses its wall: `at` counts from the middle of the wall's foot"));
        }
        let brushes = room.brushes().map_err(|_| "a part of it is too thin".to_owned());
        return Ok(brushes.map(|all| all.into_iter().map(|brush| brush.map(of_part)).collect()));
    }
    let mut faces = Vec::new();
    for face in table.each("faces")? {
        let face = face_table(face)?;
        let look = (context.material(face.field("material"), material)?, read_alignment(face)?);
        faces.push(face.value::<bool>("visible")?.then_some(look));
    }
    let of_face = |plane, index: usize| faces[index].clone().and_then(|(material, it)| surface(plane, material, it));
    Ok(read_brush(table)?.map(|brush| vec![brush.map(of_face)]))
}
