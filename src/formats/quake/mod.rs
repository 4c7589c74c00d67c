//! Quake's `.map` files, in the Standard and Valve 220 layouts. `docs/brush-maps.md` describes what is made of them.

mod brush;
mod items;
mod lights;
mod parse;
mod rules;
mod textures;
mod to_level;
mod trains;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use glam::{Affine3A, Vec3};

use self::brush::{Solid, liquid_texture, pixel_gradients, presence_of, presence_of_patch, role_of_solid, solid_of};
use self::parse::MapEntity;
use self::rules::{Pool, ReadLevel};
use self::textures::{Role, Surface, Textures, harmful_liquid, is_sky, liquid_of, role_of};
use self::trains::Corners;
use super::io::error::LoadError;
use super::io::files::Files;
use super::io::source::Source;
use super::mesh::batch::{Batch, Presence};
use super::mesh::grid::{MOST_CURVED_TRIANGLES, TOO_MANY_CURVED};
use super::mesh::patches::triangle_count;
use crate::level::geometry::UvMap;
use crate::level::{Entity, Level, Named, Studio, Up, Value};
use crate::scene::{Bounds, Haze, Object};

/// With `read_rules`, the map is to be played, and its items and trains get behaviours. One that a level places has none.
pub(super) fn read(
    text: &str,
    path: &Path,
    files: &mut Files,
    read_rules: Option<ReadLevel>,
) -> Result<Level, LoadError> {
    let entities = parse::entities(Source { path, text })?;
    let kept = exported(&entities);
    let Reader { mut level, pools, files, .. } = Reader::read(&kept, path, files)?;
    if let Some(read_rules) = read_rules {
        let roles = rules::roles(&mut level, &kept, &pools);
        rules::add(&mut level, &roles, (read_rules, path, files))?;
    }
    Ok(level)
}

/// The text of a level for `to` that looks and plays as the map at `from` does.
pub(super) fn convert(from: &Path, to: &Path, files: &mut Files) -> Result<String, LoadError> {
    let text = files.read_input_text(from)?;
    let entities = parse::entities(Source { path: from, text: &text })?;
    let kept = exported(&entities);
    let Reader { mut level, textures, pools, shifts, files, .. } = Reader::read(&kept, from, files)?;
    let roles = rules::roles(&mut level, &kept, &pools);
    Ok(to_level::Writer { level: &level, textures, files, from, to }.write(&kept, &shifts, &roles))
}

/// Those that TrenchBroom would export.
fn exported<'a>(entities: &'a [MapEntity<'a>]) -> Vec<&'a MapEntity<'a>> {
    let omitted = omitted_layers(entities);
    let is_omitted = |entity: &MapEntity<'_>| {
        ["_tb_id", "_tb_layer", "_tb_group"].iter().any(|key| entity.text(key).is_some_and(|id| omitted.contains(id)))
    };
    entities.iter().filter(|entity| !is_omitted(entity)).collect()
}

/// The ids of the layers that TrenchBroom would not export, and of the groups in them.
fn omitted_layers<'a>(entities: &[MapEntity<'a>]) -> HashSet<&'a str> {
    let mut ids = HashSet::new();
    // A group is written after whatever holds it.
    for entity in entities {
        let is_inside =
            ["_tb_layer", "_tb_group"].iter().any(|key| entity.text(key).is_some_and(|id| ids.contains(id)));
        let is_omitted = is_inside || entity.text("_tb_layer_omit_from_export") == Some("1");
        if let Some(id) = entity.text("_tb_id").filter(|_| is_omitted) {
            ids.insert(id);
        }
    }
    ids
}

fn add_lights(level: &mut Level, world: &MapEntity<'_>, entities: &[&MapEntity<'_>]) {
    let place = |entity: &&MapEntity<'_>| Some(Vec3::from(entity.numbers(&["origin"])?));
    let places: HashMap<_, _> =
        entities.iter().filter_map(|entity| entity.text("targetname").zip(place(entity))).collect();
    let lamps = entities.iter().filter(|entity| entity.class().starts_with("light"));
    let own: Vec<_> = lamps.filter_map(|entity| lights::read(entity, &places)).chain(lights::sun(world)).collect();
    for &light in own.iter().chain(lights::fill().iter().filter(|_| !own.is_empty())) {
        level.add_light(light, &[]);
    }
    let mut faces = entities.iter().flat_map(|entity| &entity.brushes).flat_map(|brush| &brush.faces);
    (level.environment, level.studio) =
        (lights::environment(world, faces.any(|face| is_sky(face.texture))), Studio::Lights);
}

/// A liquid that harms and has a level top. The box round a fall of it would hold much that is dry.
fn pool_of(solid: &Solid<'_>) -> Option<Pool> {
    let class = harmful_liquid(solid.faces.iter().find(|face| face.plane.normal.z > 0.99)?.data.texture)?;
    Some(Pool { class, bounds: Bounds::around(solid.corners().map(|corner| corner.as_vec3()))? })
}

struct Reader<'a, 'f> {
    level: Level,
    textures: Textures<'a>,
    pools: Vec<Pool>,
    /// How far each entity's brushes have been moved.
    shifts: Vec<Vec3>,
    path: &'a Path,
    files: &'f mut Files,
}

impl<'a, 'f> Reader<'a, 'f> {
    fn read(entities: &[&'a MapEntity<'a>], path: &'a Path, files: &'f mut Files) -> Result<Self, LoadError> {
        let world = entities.iter().find(|entity| entity.class() == "worldspawn");
        let world =
            world.ok_or_else(|| LoadError::new(path, "the map has no entity whose `classname` is `worldspawn`"))?;
        let patches = entities.iter().flat_map(|entity| &entity.patches).flat_map(|it| &it.patch);
        if patches.map(triangle_count).sum::<usize>() > MOST_CURVED_TRIANGLES {
            return Err(LoadError::new(path, TOO_MANY_CURVED));
        }
        let (textures, corners) = (Textures::new(path, world, &mut files.folders), Corners::new(entities));
        let mut reader = Self { level: Level::new(), textures, pools: Vec::new(), shifts: Vec::new(), path, files };
        let scenery: Vec<_> = entities.iter().copied().filter(|entity| entity.is_part_of_world()).collect();
        for object in reader.objects_of(&scenery) {
            reader.level.add_object(object, &[]);
        }
        for entity in entities {
            reader.add_entity(entity, corners.track_of(entity).map(|track| track.start));
        }
        if reader.level.objects().len() == 0 {
            return Err(LoadError::new(path, "there are no brushes in this map"));
        }
        reader.textures.report(path, reader.files);
        add_lights(&mut reader.level, world, entities);
        reader.level.set_up(Up::Z);
        Ok(reader)
    }

    /// An entity with brushes of its own gets the key `model`, which is their name in the level. They are moved
    /// so that their least corner is at `start`, if there is one.
    fn add_entity(&mut self, entity: &'a MapEntity<'a>, start: Option<Vec3>) {
        let text = |value: &str| Value::Text(value.replace("\\\"", "\""));
        let keys = entity.keys.iter().filter(|(key, _)| *key != "classname");
        let mut properties: BTreeMap<_, _> = keys.map(|&(key, value)| (key.to_owned(), text(value))).collect();
        let has_own = !entity.is_part_of_world() && !entity.is_absent();
        let first = self.level.objects().len();
        let objects = if has_own { self.objects_of(&[entity]) } else { Vec::new() };
        let bounds = objects.iter().filter_map(Object::bounds).reduce(Bounds::union);
        let shift = start.zip(bounds).map_or(Vec3::ZERO, |(start, bounds)| start - bounds.min);
        for object in objects {
            self.level.add_object(object.transformed(Affine3A::from_translation(shift)), &[]);
        }
        let objects = first..self.level.objects().len();
        if let Some(bounds) =
            objects.clone().filter_map(|index| self.level.object(index)?.bounds()).reduce(Bounds::union)
        {
            let name = format!("*{}", self.level.names.len() + 1);
            self.level.names.insert(name.clone(), Named::new(objects, bounds.center()));
            properties.insert("model".to_owned(), Value::Text(name));
        }
        self.shifts.push(shift);
        self.level.entities.push(Entity { class: entity.class().to_owned(), properties, line: Some(entity.line) });
    }

    fn objects_of(&mut self, owners: &[&'a MapEntity<'a>]) -> Vec<Object> {
        let (mut batch, mut solids) = (Batch::default(), BTreeMap::<Presence, Vec<_>>::new());
        for (owner, brush) in owners.iter().flat_map(|&owner| owner.brushes.iter().map(move |brush| (owner, brush))) {
            let Ok(solid) = solid_of(brush) else {
                self.leave_out(brush.line, "this brush's faces do not enclose a space");
                continue;
            };
            let role = role_of_solid(&solid, owner);
            if role == Role::Liquid {
                self.pools.extend(pool_of(&solid).filter(|_| owner.is_part_of_world()));
                // A teleporter only looks like a liquid.
                if let Some((texture, liquid)) = liquid_texture(&solid).and_then(|it| Some((it, liquid_of(it)?))) {
                    let material = &self.textures.get(texture, self.files).material;
                    batch.add_liquid(&solid, liquid, Haze::of(material, textures::VISIBILITY));
                }
            }
            if let Some(presence) = presence_of(role, owner) {
                solids.entry(presence).or_default().push((solid, matches!(role, Role::Wall | Role::Liquid)));
            }
        }
        for (presence, solids) in solids.iter().rev() {
            batch.add_brushes(
                solids,
                *presence,
                |face| role_of(face.texture) != Role::Skip,
                |face| {
                    let Surface { material, picture } = self.textures.get(face.data.texture, self.files);
                    let map = picture.as_ref().map(|&(_, size)| {
                        let [across, down] = pixel_gradients(face);
                        UvMap { gradients: [across / size.x, down / size.y], offset: face.data.offset / size }
                    });
                    (material.clone(), map.unwrap_or_default())
                },
            );
        }
        for (owner, entry) in owners.iter().flat_map(|&owner| owner.patches.iter().map(move |patch| (owner, patch))) {
            match (&entry.patch, presence_of_patch(entry.texture, owner)) {
                (Err(cause), _) => self.leave_out(entry.line, &format!("this patch is degenerate: {cause}")),
                (Ok(patch), Some(presence)) => {
                    let surface = presence.is_visible.then(|| self.textures.get(entry.texture, self.files));
                    batch.add_patch(patch, presence, &surface.map(|it| it.material.clone()).unwrap_or_default());
                    self.level.patch_count += 1;
                }
                (Ok(_), None) => {}
            }
        }
        batch.finish()
    }

    fn leave_out(&mut self, line: usize, cause: &str) {
        self.files.warn(format_args!("{}:{line}: {cause}; it is left out", self.path.display()));
    }
}
