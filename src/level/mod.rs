//! A level as data: what a file holds, before a game changes it.
//!
//! Every kind of file [loads](crate::formats) as a [`Level`], and a program can build one too.
//!
//! | A level has | As |
//! |---|---|
//! | Shapes, meshes and lights | [`Object`]s and [`Light`]s, each with its [`Motion`]s |
//! | Pixel art | [`Artwork`]s that are placed, and a [`Sheet`] of those that are only defined |
//! | What only a game understands | [`Entity`]s with free-form [`Value`]s, which refer to [`Named`] things |
//! | A model's animations | [`Animation`]s; a [`RigBuilder`] makes a level that has them |
//!
//! [`Level::add_to`] puts it in a [`Scene`] as it is at any moment. [`json_schema`] describes the keys of its TOML form.

mod animation;
mod artwork;
mod baking;
mod copies;
mod entity;
pub(crate) mod framing;
pub(crate) mod geometry;
pub(crate) mod keys;
mod liquids;
mod motion;
mod named;
mod nodes;
mod parts;
mod playing;
mod recenter;
mod rig_builder;
pub(crate) mod rigid;
pub(crate) mod rules;
pub(crate) mod schema;
mod shaders;
mod sheet;
mod simulated;
pub(crate) mod sound;
mod studio;
pub(crate) mod triggers;
mod up;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use glam::{UVec2, Vec3};

pub use animation::Animation;
pub use artwork::Artwork;
pub use entity::{Entity, Value};
pub use motion::Motion;
pub use named::Named;
pub use rig_builder::RigBuilder;
pub use rigid::{Collider, Joint, JointKind, Motor, RigidBody};
pub use rules::json_schema;
pub use sheet::Sheet;
pub use studio::Studio;
pub use up::Up;

pub(crate) use animation::{AnimationPlayer, name_or_number};
pub(crate) use nodes::{ModelNode, NodePart};
pub(crate) use parts::Parts;
pub(crate) use recenter::{FAR, distant_center};
pub(crate) use shaders::DeclaredShader;
#[cfg(feature = "cli")]
pub(crate) use studio::BACKDROP;

use crate::scene::{
    Bounds, Camera, Color, Environment, Group, Light, Material, Object, Picture, Scene, Shape, Vista, Wind,
};

/// Above this many triangles, copies included, bounds are not worth a visit to every vertex.
const MOST_VISITED: u64 = 100_000_000;

/// Objects, lights, pixel art and entities, in the coordinates of the file that they came from.
///
/// [Load](crate::load) one, or build one for a [format of your own](crate::formats::Format):
///
/// ```
/// use glyphray::glam::Vec3;
/// use glyphray::{Level, Motion, Object, Scene, Shape, Studio};
///
/// let mut level = Level::new();
/// level.add_object(Object::new(Shape::Box), &[Motion::Turn { center: Vec3::ZERO, axis: Vec3::Y, speed: 90.0 }]);
/// level.studio = Studio::LightsAndFloor;
///
/// let (mut scene, camera) = (Scene::new(), level.framing(16.0 / 9.0));
/// level.add_to(&mut scene, camera, 0.5);
/// assert!(level.is_animated());
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Level {
    /// The sky, the ambient light, the fog and the exposure.
    pub environment: Environment,
    /// Where to look from at first. Without it, the level is framed whole.
    pub camera: Option<Camera>,
    /// Degrees a second by which a viewer should carry the eye round the look-at point.
    pub orbit: f32,
    /// What [`Level::add_to`] adds to show off a level that has no lights.
    pub studio: Studio,
    /// Things that mean something only to a game.
    pub entities: Vec<Entity>,
    /// The things that entities can refer to, by name.
    pub names: BTreeMap<String, Named>,
    /// The pixel art that the level defines, whether or not it places it.
    pub sheet: Sheet,
    /// If there is one, the level is flat: see [`Scene::background`].
    pub background: Option<Color>,
    /// If there are any, the level is [a picture](Scene::picture): these play in a loop, each for so many seconds.
    pub frames: Vec<(Picture, f32)>,
    /// The size of the canvas that a viewer should [fit](crate::View::fitting) to the picture.
    pub canvas: Option<UVec2>,
    /// What blows its cloth, until a [world](crate::world::World::set_wind) changes it.
    pub wind: Wind,
    /// How much faster bodies, cloth and fluid fall in each second, unless that is as on Earth.
    pub(crate) gravity: Option<f32>,
    /// How many of its named things and its entities start as rigid bodies.
    pub(crate) body_count: usize,
    pub(crate) joints: Vec<rigid::PlacedJoint>,
    pub(crate) curves: BTreeMap<String, Arc<geometry::Curve>>,
    pub(crate) flight: Option<geometry::Flight>,
    /// How many Bezier patches its meshes were made from.
    pub(crate) patch_count: usize,
    /// Those of `[materials]`.
    pub(crate) materials: BTreeMap<String, Material>,
    pub(crate) animator: AnimationPlayer,
    /// The tree of the model that it was read from, depth first.
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "they are for the viewer and for `info`"))]
    pub(crate) nodes: Vec<ModelNode>,
    pub(crate) rules: Option<Arc<rules::Rules>>,
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "they are for the schema and the editor"))]
    pub(crate) shaders: BTreeMap<String, Arc<DeclaredShader>>,
    /// Of each kind in the rules.
    pub(crate) looks: BTreeMap<String, Look>,
    /// The looks of the entities that are of kinds, where they start. A world draws the entities instead.
    pub(crate) placed_looks: Option<Arc<Level>>,
    up: Up,
    artworks: Vec<(Artwork, Vec<Motion>)>,
    /// How many of those are billboards with a light.
    carried_lights: usize,
    objects: Vec<(Object, Vec<Motion>)>,
    /// Whether one of those came with a shader that reads the time.
    has_animated_shader: bool,
    /// What each of the first objects' places has lost to rounding.
    rounding_errors: Vec<Vec3>,
    /// The indices of the objects that have motions, bindings or simulations, or that have been changed.
    moving: BTreeSet<usize>,
    lights: Vec<(Light, Vec<Motion>)>,
    in_world: OnceLock<InWorld>,
}

/// The objects, lights and pixel art of a kind. Its origin is the middle of its base, and it faces -Z, or on the canvas +X.
#[derive(Clone, Debug, Default)]
pub(crate) struct Look {
    pub at_rest: Arc<Level>,
    /// The same in each pose of its figures, and with each animation of its models, by lower-case name.
    pub poses: BTreeMap<String, Arc<Level>>,
}

/// What is worked out once from the objects.
#[derive(Clone, Debug)]
struct InWorld {
    still: Group,
    bounds: Option<Bounds>,
    floor: OnceLock<Object>,
}

impl Level {
    /// An empty level with Y up.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an object that makes `motions` in that order, and returns its index, which never changes.
    pub fn add_object(&mut self, mut object: Object, motions: &[Motion]) -> usize {
        self.in_world.take();
        if let Some(simulation) = &mut object.simulation {
            Arc::make_mut(simulation).index = self.objects.len();
        }
        if !motions.is_empty() || object.binding.is_some() || object.simulation.is_some() {
            self.moving.insert(self.objects.len());
        }
        self.has_animated_shader |= object.has_animated_shader();
        self.objects.push((object, motions.to_vec()));
        self.objects.len() - 1
    }

    /// Adds a light that makes `motions` in that order, and returns its index, which never changes.
    pub fn add_light(&mut self, light: Light, motions: &[Motion]) -> usize {
        self.lights.push((light, motions.to_vec()));
        self.lights.len() - 1
    }

    /// Adds pixel art that makes `motions` in that order, and returns its index, which never changes.
    pub fn add_artwork(&mut self, artwork: Artwork, motions: &[Motion]) -> usize {
        self.in_world.take();
        self.carried_lights += usize::from(artwork.gives_light());
        self.artworks.push((artwork, motions.to_vec()));
        self.artworks.len() - 1
    }

    /// Adds a node that shows the objects from `first_object` to the last.
    pub(crate) fn add_node(&mut self, name: Option<&str>, index: usize, depth: usize, first_object: usize) {
        self.nodes.push(ModelNode::new(name, index, depth, first_object..self.objects.len()));
    }

    /// Removes every light, and those that billboards carry.
    pub fn clear_lights(&mut self) {
        self.lights.clear();
        if let Some(looks) = &mut self.placed_looks {
            Arc::make_mut(looks).clear_lights();
        }
        for named in self.names.values_mut() {
            named.lights.clear();
        }
        self.animator.lights.clear();
        self.carried_lights = 0;
        for (artwork, _) in &mut self.artworks {
            if let Artwork::Billboard(billboard) = artwork {
                billboard.light = None;
            }
        }
    }

    /// The pixel art, before it moves.
    pub fn artworks(&self) -> impl ExactSizeIterator<Item = &Artwork> {
        self.artworks.iter().map(|(artwork, _)| artwork)
    }

    pub(crate) fn artwork(&self, index: usize) -> Option<&Artwork> {
        self.artworks.get(index).map(|(artwork, _)| artwork)
    }

    /// The objects, before they move.
    pub fn objects(&self) -> impl ExactSizeIterator<Item = &Object> {
        self.objects.iter().map(|(object, _)| object)
    }

    /// One of the objects, before it moves.
    pub fn object(&self, index: usize) -> Option<&Object> {
        self.objects.get(index).map(|(object, _)| object)
    }

    /// An object, to move, hide or change in any way. The first time that one is asked for, the BVH of those that
    /// stand still is built again without it.
    ///
    /// # Panics
    /// If there is no object with this index.
    pub fn object_mut(&mut self, index: usize) -> &mut Object {
        let (object, _) = &mut self.objects[index];
        if self.moving.insert(index) {
            self.in_world.take();
        }
        object
    }

    /// As [`Self::object_mut`], for an object that is to go on standing still.
    #[cfg(feature = "cli")]
    pub(crate) fn edit_object(&mut self, index: usize) -> &mut Object {
        self.in_world.take();
        &mut self.objects[index].0
    }

    #[cfg(feature = "cli")]
    pub(crate) fn motions_of(&self, index: usize) -> &[Motion] {
        &self.objects[index].1
    }

    /// An object as it is `time` seconds in, in the world's coordinates.
    ///
    /// # Panics
    /// If there is no object with this index.
    pub fn object_at(&self, index: usize, time: f64) -> Object {
        self.object_posed(index, time, time)
    }

    /// With its model's animation at a time of its own.
    fn object_posed(&self, index: usize, time: f64, pose_time: f64) -> Object {
        let ((object, motions), world_from_level) = (&self.objects[index], self.up.world_from_level());
        let mut object =
            object.clone().posed(pose_time).transformed(world_from_level * motion::transform_at(motions, time));
        object.vista = object.vista.map(|vista| vista.transformed(world_from_level));
        if !motion::is_there_at(motions, time) {
            (object.is_visible, object.casts_shadows, object.is_solid) = (false, false, false);
        }
        object
    }

    /// The indices of the objects that have motions or animations, or that have been [changed](Self::object_mut).
    pub fn moving_objects(&self) -> impl Iterator<Item = usize> {
        self.moving.iter().copied()
    }

    /// The lights, before they move.
    pub fn lights(&self) -> impl ExactSizeIterator<Item = &Light> {
        self.lights.iter().map(|(light, _)| light)
    }

    /// Takes away the faces between the liquids of its scenery that touch.
    pub(crate) fn join_liquids(&mut self) {
        let is_named = |index: &usize| self.names.values().any(|named| named.objects.contains(index));
        let liquids = self.objects.iter_mut().enumerate().filter(|(_, (object, _))| object.is_liquid());
        let still = liquids.filter(|(index, _)| !self.moving.contains(index) && !is_named(index));
        liquids::join(still.map(|(_, (object, _))| object).collect(), self.up.world_from_level());
        self.in_world.take();
    }

    /// The axis that points up.
    pub fn up(&self) -> Up {
        self.up
    }

    /// Says which axis points up.
    pub fn set_up(&mut self, up: Up) {
        self.in_world.take();
        if let Some(looks) = self.placed_looks.as_mut().filter(|looks| looks.up != up) {
            Arc::make_mut(looks).set_up(up);
        }
        self.up = up;
    }

    /// The triangles of every mesh, counted once for each object that shows it.
    pub fn triangle_count(&self) -> u64 {
        let count = |object: &Object| if let Shape::Mesh(mesh) = &object.shape { mesh.0.faces().len() } else { 0 };
        self.objects().map(|object| count(object) as u64).sum()
    }

    /// The points of every point cloud, counted in the same way.
    pub fn point_count(&self) -> u64 {
        let count = |object: &Object| if let Shape::Mesh(mesh) = &object.shape { mesh.0.radii.len() } else { 0 };
        self.objects().map(|object| count(object) as u64).sum()
    }

    /// The smallest box that holds the objects before they move, those of placed kinds too, in the level's own coordinates.
    /// Past 100 million triangles and points, it may be larger.
    pub fn bounds(&self) -> Option<Bounds> {
        let is_vast = self.triangle_count() + self.point_count() > MOST_VISITED;
        let own = self.objects().filter_map(if is_vast { Object::rough_bounds } else { Object::bounds });
        own.chain(self.placed_looks.as_deref().and_then(Self::bounds)).reduce(Bounds::union)
    }

    /// Whether anything changes with time.
    pub fn is_animated(&self) -> bool {
        self.frames.len() > 1
            || self.has_animated_shader
            || self.moving.iter().any(|&index| self.objects[index].0.has_animated_shader())
            || self.moving.iter().any(|&index| sample_times(&self.objects[index]).nth(1).is_some())
            || self.animator.playback.as_ref().is_some_and(|playback| playback.seconds > 0.0)
            || self.lights.iter().any(|(_, motions)| !motions.is_empty())
            || self.artworks.iter().any(|(artwork, motions)| artwork.is_animated() || !motions.is_empty())
            || self.placed_looks.as_deref().is_some_and(Self::is_animated)
    }

    /// The level's own camera, or else one that shows all of it, in the world's coordinates.
    /// `aspect` is the picture's width over its height.
    pub fn framing(&self, aspect: f32) -> Camera {
        match self.camera {
            Some(own) => Camera { eye: self.up.to_world(own.eye), look_at: self.up.to_world(own.look_at), ..own },
            None => self.framing_whole(aspect, Camera::DEFAULT_FOV),
        }
    }

    /// A camera in the world's coordinates that shows all of the level, with `fov` degrees of view.
    pub fn framing_whole(&self, aspect: f32, fov: f32) -> Camera {
        framing::frame(&self.outline(), aspect, fov, 1, None)
    }

    /// As [`Self::framing_whole`], but all of the level stays in view while the camera is [orbited](Camera::orbited).
    pub fn framing_all_round(&self, aspect: f32, fov: f32) -> Camera {
        framing::frame(&self.outline(), aspect, fov, 36, None)
    }

    /// Points in the world that a view of the level has to take in. Moving objects count wherever they get to.
    pub(crate) fn outline(&self) -> Vec<Vec3> {
        let proxy_boxes: Vec<_> = self.proxy_boxes().collect();
        let objects = self.with_placed_looks().flat_map(|level| &level.objects);
        let seen = objects.filter(|(object, _)| object.is_visible && object.vista != Some(Vista::Sky));
        let mut poses: Vec<_> =
            seen.chain(&proxy_boxes).flat_map(|entry| sample_times(entry).map(move |time| (time, entry))).collect();
        // A rig is posed once for each run of the same time.
        poses.sort_by(|a, b| a.0.total_cmp(&b.0));
        framing::outline(poses.into_iter().map(|(time, (object, motions))| {
            object.clone().posed(time).transformed(self.up.world_from_level() * motion::transform_at(motions, time))
        }))
    }

    /// Adds the level as it is `time` seconds in, and sets the environment, the background and the time.
    /// The [`Studio`] is arranged for `camera`, which is in the world's coordinates.
    pub fn add_to(&self, scene: &mut Scene, camera: Camera, time: f64) {
        self.add_as_part_to(scene, camera, time, None);
    }

    fn with_placed_looks(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(self.placed_looks.as_deref())
    }

    /// As [`Self::add_to`], for a level that is a part of a larger one with these bounds, in the world's coordinates.
    pub(crate) fn add_as_part_to(&self, scene: &mut Scene, camera: Camera, time: f64, whole: Option<Bounds>) {
        self.add_surroundings_within(scene, camera, time, whole);
        self.with_placed_looks().for_each(|level| level.add_contents_to(scene, time));
        self.add_joints_to(scene);
    }

    fn add_contents_to(&self, scene: &mut Scene, time: f64) {
        scene.add_group(&self.in_world().still);
        for (artwork, motions) in self.artworks.iter().filter(|(_, motions)| motion::is_there_at(motions, time)) {
            artwork.add_to(scene, motion::transform_at(motions, time), self.up.world_from_level());
        }
        for &index in &self.moving {
            scene.add(self.object_at(index, time));
        }
        for light in (0..self.lights.len()).filter_map(|index| self.light_at(index, time)) {
            scene.add_light(light);
        }
    }

    /// Sets all that the level says of a scene as a whole, and adds its studio.
    pub(crate) fn add_surroundings_to(&self, scene: &mut Scene, camera: Camera, time: f64) {
        self.add_surroundings_within(scene, camera, time, None);
    }

    fn add_surroundings_within(&self, scene: &mut Scene, camera: Camera, time: f64, whole: Option<Bounds>) {
        scene.environment = self.environment.clone();
        (scene.background, scene.time) = (self.background, time);
        scene.picture = self.frame_at(time).cloned();
        if self.with_placed_looks().all(|level| level.lights.is_empty() && level.carried_lights == 0)
            && self.studio != Studio::Off
        {
            let in_world = self.in_world();
            if let Some(bounds) = in_world.bounds.into_iter().chain(whole).reduce(Bounds::union) {
                self.studio.add_to(scene, camera, bounds, &in_world.floor);
            }
        } else {
            self.studio.add_reflections_to(&mut scene.environment, camera);
        }
    }

    fn light_at(&self, index: usize, time: f64) -> Option<Light> {
        let (light, motions) = &self.lights[index];
        let world_from_rest = self.up.world_from_level() * motion::transform_at(motions, time);
        motion::is_there_at(motions, time)
            .then(|| light.transformed(world_from_rest * self.animator.light_motion(index, time)))
    }

    fn frame_at(&self, time: f64) -> Option<&Picture> {
        // A time at which a frame ends shows the next, however it was rounded.
        let mut left = (time + 1e-5).rem_euclid(self.frames.iter().map(|&(_, seconds)| f64::from(seconds)).sum());
        let is_reached = |(_, seconds): &&(Picture, f32)| {
            left -= f64::from(*seconds);
            left < 0.0
        };
        self.frames.iter().find(is_reached).or(self.frames.last()).map(|(picture, _)| picture)
    }

    /// The top of its text, with the keys of its own scripts and shaders.
    #[cfg(feature = "cli")]
    pub(crate) fn keys(&self) -> schema::TableType {
        let behaviours = self.rules.iter().flat_map(|rules| rules.behaviours.values()).map(|own| &**own);
        schema::with_shaders(rules::level_keys(behaviours), self.shaders.values().map(|it| it.keys.clone()).collect())
    }

    pub(crate) fn carried_lights(&self) -> usize {
        self.carried_lights
    }

    fn proxy_boxes(&self) -> impl Iterator<Item = (Object, Vec<Motion>)> {
        let up = self.up.axis();
        let artworks = self.with_placed_looks().flat_map(|level| &level.artworks);
        artworks.filter_map(move |(artwork, motions)| Some((artwork.proxy_box(up)?, motions.clone())))
    }

    fn in_world(&self) -> &InWorld {
        self.in_world.get_or_init(|| {
            let world_from_level = self.up.world_from_level();
            let still = (0..self.objects.len()).filter(|index| !self.moving.contains(index));
            let art_bounds = self.proxy_boxes().filter_map(|(object, _)| object.bounds());
            let at_rest = art_bounds.chain(self.bounds()).reduce(Bounds::union);
            InWorld {
                still: still.map(|index| self.object_at(index, 0.0)).collect(),
                bounds: match self.point_count() > 0 || self.objects().any(|object| object.binding.is_some()) {
                    true => Bounds::around(self.outline()),
                    false => at_rest.map(|bounds| bounds.transformed(world_from_level)),
                },
                floor: OnceLock::new(),
            }
        })
    }
}

/// Times at which an object has been everywhere that it goes.
fn sample_times((object, motions): &(Object, Vec<Motion>)) -> impl Iterator<Item = f64> + use<> {
    let seconds = object.binding.as_ref().map_or(0.0, |binding| f64::from(binding.playback.seconds));
    let has_motions = !motions.is_empty();
    // Uneven steps keep out of step with any period.
    let time = move |step: f64| if has_motions { step.powf(1.3) * 0.23 } else { seconds * step / 48.0 };
    (0..if has_motions || seconds > 0.0 { 48 } else { 1 }).map(move |step| time(step.into()))
}
