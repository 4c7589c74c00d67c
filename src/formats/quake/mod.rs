//! Quake's `.map` files, in the Standard and Valve 220 layouts. `docs/brush-maps.md` describes what is made of them.

mod brush;
mod items;
mod lights;
mod parse;
mod rules;
mod textures;
mod trains;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use glam::{Affine3A, DVec3, Vec3};

use self::brush::{Overlaps, Side};
use self::parse::{MapBrush, MapEntity};
use self::rules::{Pool, ReadLevel};
use self::textures::{Role, Textures, harmful_liquid, is_liquid, is_sky, liquid_of, role_of};
use self::trains::Corners;
use super::io::error::LoadError;
use super::io::files::Files;
use super::io::source::Source;
use crate::level::{Entity, Level, Named, Studio, Up, Value};
use crate::scene::{Bounds, Haze, MeshBuilder, Object, Vertex, Volume};

/// How far one sees under water, in the map's units.
const VISIBILITY: f32 = 400.0;

/// With `read_rules`, the map is to be played, and its items and trains get behaviours. One that a level places has none.
pub(super) fn read(
    text: &str,
    path: &Path,
    files: &mut Files,
    read_rules: Option<ReadLevel>,
) -> Result<Level, LoadError> {
    let entities = parse::entities(Source { path, text })?;
    let world = entities.iter().find(|entity| entity.class() == "worldspawn");
    let world = world.ok_or_else(|| LoadError::new(path, "the map has no entity whose `classname` is `worldspawn`"))?;
    let omitted = omitted_layers(&entities);
    let is_omitted = |entity: &MapEntity<'_>| {
        ["_tb_id", "_tb_layer", "_tb_group"].iter().any(|key| entity.text(key).is_some_and(|id| omitted.contains(id)))
    };
    let kept: Vec<_> = entities.iter().filter(|entity| !is_omitted(entity)).collect();

    let (textures, corners) = (Textures::new(path, world, &mut files.folders), Corners::new(&kept));
    let mut reader = Reader { level: Level::new(), textures, pools: Vec::new(), path, files };
    let brushes = kept.iter().filter(|entity| is_part_of_world(entity)).flat_map(|entity| &entity.brushes);
    for object in reader.objects_of(brushes, world) {
        reader.level.add_object(object, &[]);
    }
    for entity in &kept {
        reader.add_entity(entity, corners.track_of(entity).map(|track| track.start));
    }
    let Reader { mut level, textures, pools, files, .. } = reader;
    if level.objects().len() == 0 {
        return Err(LoadError::new(path, "there are no brushes in this map"));
    }
    textures.report(path, files);
    if let patches @ 1.. = kept.iter().map(|entity| entity.patches).sum::<usize>() {
        files.warn(format_args!("{}: curved patches are left out, and it has {patches}", path.display()));
    }
    add_lights(&mut level, world, &kept);
    level.set_up(Up::Z);
    if let Some(read_rules) = read_rules {
        let present: Vec<_> = kept.iter().map(|&entity| Some(entity).filter(|entity| !is_absent(entity))).collect();
        rules::add(&mut level, &present, &corners, &pools, (read_rules, path, files))?;
    }
    Ok(level)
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

fn is_part_of_world(entity: &MapEntity<'_>) -> bool {
    ["worldspawn", "func_group", "func_detail", "func_detail_wall", "func_detail_fence"].contains(&entity.class())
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

/// Whether its `spawnflags` keep it out of a game for one player, at the normal skill.
fn is_absent(entity: &MapEntity<'_>) -> bool {
    const NOT_IN_NORMAL: u32 = 512;
    entity.number(&["spawnflags"]).is_some_and(|flags| flags as u32 & NOT_IN_NORMAL != 0)
}

/// A liquid that harms and has a level top. The box round a fall of it would hold much that is dry.
fn pool_of(sides: &[Side<'_>]) -> Option<Pool> {
    let class = harmful_liquid(sides.iter().find(|side| side.plane.normal.z > 0.99)?.face.texture)?;
    let bounds = Bounds::around(sides.iter().flat_map(|side| &side.polygon).map(|corner| corner.as_vec3()))?;
    Some(Pool { class, bounds })
}

/// How a mesh takes part in a level: whether it is visible, solid, and casts shadows.
type Part = [bool; 3];

struct Reader<'a> {
    level: Level,
    textures: Textures<'a>,
    pools: Vec<Pool>,
    path: &'a Path,
    files: &'a mut Files,
}

impl<'a> Reader<'a> {
    /// An entity with brushes of its own gets the key `model`, which is their name in the level. They are moved
    /// so that their least corner is at `start`, if there is one.
    fn add_entity(&mut self, entity: &'a MapEntity<'a>, start: Option<Vec3>) {
        let text = |value: &str| Value::Text(value.replace("\\\"", "\""));
        let keys = entity.keys.iter().filter(|(key, _)| *key != "classname");
        let mut properties: BTreeMap<_, _> = keys.map(|&(key, value)| (key.to_owned(), text(value))).collect();
        let first = self.level.objects().len();
        if !is_part_of_world(entity) && !is_absent(entity) {
            let objects = self.objects_of(entity.brushes.iter(), entity);
            let bounds = || objects.iter().filter_map(Object::bounds).reduce(Bounds::union);
            let shift = start.and_then(|start| Some(start - bounds()?.min)).unwrap_or_default();
            for object in objects {
                self.level.add_object(object.transformed(Affine3A::from_translation(shift)), &[]);
            }
        }
        let objects = first..self.level.objects().len();
        if let Some(bounds) =
            objects.clone().filter_map(|index| self.level.object(index)?.bounds()).reduce(Bounds::union)
        {
            let name = format!("*{}", self.level.names.len() + 1);
            self.level.names.insert(name.clone(), Named::new(objects, bounds.center()));
            properties.insert("model".to_owned(), Value::Text(name));
        }
        self.level.entities.push(Entity { class: entity.class().to_owned(), properties, line: Some(entity.line) });
    }

    fn objects_of(&mut self, brushes: impl Iterator<Item = &'a MapBrush<'a>>, owner: &MapEntity<'_>) -> Vec<Object> {
        let (mut walls, mut liquids, mut clips, mut triggers) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for brush in brushes {
            let Some(sides) = brush::sides(brush) else {
                let (path, line) = (self.path.display(), brush.line);
                self.files
                    .warn(format_args!("{path}:{line}: this brush's faces do not enclose a space; it is left out"));
                continue;
            };
            let is_wet = sides.iter().any(|side| is_liquid(side.face.texture));
            let roles = sides.iter().map(|side| role_of(side.face.texture)).chain(is_wet.then_some(Role::Liquid));
            match roles.max().unwrap_or(Role::Wall) {
                Role::Hint => {}
                role if role == Role::Trigger || owner.class().starts_with("trigger") => triggers.push((sides, false)),
                Role::Liquid => liquids.push((sides, true)),
                Role::Clip => clips.push((sides, false)),
                role => walls.push((sides, role == Role::Wall)),
            }
        }
        if is_part_of_world(owner) {
            self.pools.extend(liquids.iter().filter_map(|(sides, _)| pool_of(sides)));
        }
        let filling: Vec<_> = liquids.iter().filter_map(|(sides, _)| self.volume_of(sides)).collect();
        let is_solid = !owner.class().contains("illusionary");
        let kinds = [
            (walls, [true, is_solid, true]),
            (liquids, [true, false, false]),
            (clips, [false, is_solid, false]),
            (triggers, [false; 3]),
        ];

        let mut parts: BTreeMap<Part, MeshBuilder> = BTreeMap::new();
        for (brushes, part) in &kinds {
            let overlaps = Overlaps::new(brushes);
            for (index, side) in
                brushes.iter().enumerate().flat_map(|(index, (sides, _))| sides.iter().map(move |side| (index, side)))
            {
                let part = if role_of(side.face.texture) == Role::Skip { [false, part[1], false] } else { *part };
                for polygon in overlaps.visible(index, side) {
                    self.add_polygon(parts.entry(part).or_default(), side, &polygon, part[0]);
                }
            }
        }
        let object = |([is_visible, is_solid, casts_shadows], builder): (Part, MeshBuilder)| Object {
            is_visible,
            is_solid,
            casts_shadows,
            ..Object::new(builder.build())
        };
        let mut objects: Vec<_> = parts.into_iter().map(object).collect();
        if let Some(surface) = objects.iter_mut().rfind(|it| !it.is_solid && !it.casts_shadows && !filling.is_empty()) {
            surface.filling = Some(Arc::new(filling));
        }
        objects
    }

    /// What there is to swim in of a brush of liquid. A teleporter only looks like one.
    fn volume_of(&mut self, sides: &[Side<'a>]) -> Option<Volume> {
        let wet = sides.iter().filter(|side| is_liquid(side.face.texture));
        let texture = wet.max_by_key(|side| role_of(side.face.texture))?.face.texture;
        let corners: Vec<_> = sides.iter().flat_map(|side| &side.polygon).map(|corner| corner.as_vec3()).collect();
        let normals = sides.iter().map(|side| side.plane.normal.as_vec3());
        let volume = Volume::around(&corners, normals, liquid_of(texture)?)?;
        Some(Volume { haze: Some(Haze::of(&self.textures.get(texture, self.files).material, VISIBILITY)), ..volume })
    }

    fn add_polygon(&mut self, builder: &mut MeshBuilder, side: &Side<'a>, polygon: &[DVec3], is_visible: bool) {
        let surface = is_visible.then(|| self.textures.get(side.face.texture, self.files));
        if let Some(surface) = surface {
            builder.set_material(&surface.material);
        }
        let vertex = |&corner: &DVec3| {
            let uv =
                surface.and_then(|surface| surface.size).map(|size| side.pixel_at(corner) / size).unwrap_or_default();
            builder.add_vertex(Vertex::new(corner.as_vec3()).with_uv(uv.as_vec2()))
        };
        let corners: Vec<_> = polygon.iter().map(vertex).collect();
        corners.windows(2).skip(1).for_each(|edge| builder.add_triangle([corners[0], edge[0], edge[1]]));
    }
}
