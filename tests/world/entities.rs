use glyphray::glam::{Affine3A, Vec3, ivec2, uvec2, vec3};
use glyphray::world::{Entity, EntityId, Visibility, World, WorldEvent};
use glyphray::{Artwork, Camera, Color, Level, Scene, Sprite, Value};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{ground_at, level, world_of};

fn a_crate(at: Vec3) -> Entity {
    Entity::new("thing").with_prefab("crate").at(at)
}

#[test]
fn an_id_finds_nothing_once_its_entity_is_removed_even_if_its_slot_is_used_again() {
    let mut world = world_of("");
    let old = world.spawn(Entity::new("old"));
    world.set_name(old, Some("one"));
    assert!(world.remove(old) && !world.remove(old));
    let new = world.spawn(Entity::new("new"));
    assert!(new != old && world.get(old).is_none() && world.get_mut(old).is_none() && world.find("one").is_none());
    world.set_name(old, Some("ghost"));
    world.teleport(old, Affine3A::from_translation(Vec3::X));
    world.add_player(old);
    assert!(world.set_parent(new, Some(old)).is_err() && world.players().is_empty());
    assert_eq!((world.name(new), world.get(new)), (None, Some(&Entity::new("new"))));
    assert_eq!(EntityId::from_value(&new.into()), Some(new));
}

#[test]
fn a_levels_names_and_entities_become_entities_in_the_worlds_coordinates() {
    let world = World::new(level(
        "up = 'z'
        box = [{ name = 'door', at = [1, 2, 3] }, { at = [9, 0, 0] }]
        entity = [{ class = 'gate', name = 'door', locked = true }, { class = 'nest', name = 'home', at = [0, 5, 1] }]",
    ));
    let get = |name| world.get(world.find(name).unwrap()).unwrap();
    assert_eq!(world.entities().count(), 2);
    assert_eq!((get("door").class.as_str(), get("door").position()), ("gate", vec3(1.0, 3.0, -2.0)));
    assert_eq!(get("door").properties["locked"], Value::Bool(true));
    assert_eq!((get("home").position(), &get("home").prefab), (vec3(0.0, 1.0, -5.0), &None));
    let owner = |x, z| world.owner_of(world.solids().ray(vec3(x, 9.0, z), Vec3::NEG_Y * 20.0).unwrap().id);
    assert_eq!((owner(1.0, -2.0), owner(9.0, 0.0)), (world.find("door"), None));
}

#[test]
fn children_move_and_go_with_their_parent() {
    let mut world = world_of("");
    let [cart, load, lid] = [Vec3::ZERO, vec3(3.0, 0.0, 0.0), Vec3::Y].map(|at| world.spawn(a_crate(at)));
    world.set_parent(lid, Some(load)).unwrap();
    world.set_parent(load, Some(cart)).unwrap();
    world.step();
    assert_eq!(ground_at(&world, 3.0, 0.0), Some(1.5));

    world.get_mut(cart).unwrap().transform = Affine3A::from_rotation_y(90_f32.to_radians());
    world.step();
    assert_eq!((ground_at(&world, 3.0, 0.0), ground_at(&world, 0.0, -3.0)), (None, Some(1.5)));
    world.get_mut(load).unwrap().is_solid = false;
    world.step();
    assert_eq!((ground_at(&world, 0.0, -3.0), ground_at(&world, 0.0, 0.0)), (None, Some(0.5)));

    world.remove(load);
    world.step();
    assert_eq!(world.events(), [load, lid].map(WorldEvent::Removed));
    assert_eq!((world.children(cart).count(), world.entities().count()), (0, 1));
}

#[test]
fn a_cycle_of_parents_and_too_deep_a_chain_are_refused() {
    let mut world = world_of("");
    let chain: Vec<_> = (0..258).map(|_| world.spawn(Entity::new("link").at(Vec3::X))).collect();
    chain[1..].windows(2).for_each(|pair| world.set_parent(pair[1], Some(pair[0])).unwrap());
    assert_eq!(world.world_transform(chain[257]).unwrap().translation.x, 257.0);
    let before = world.snapshot();
    for (parent, cause) in [(chain[1], "own ancestor"), (chain[9], "own ancestor"), (chain[0], "at most 256")] {
        assert!(world.set_parent(chain[1], Some(parent)).unwrap_err().to_string().contains(cause));
    }
    assert_eq!(world.snapshot(), before);
}

#[test]
fn events_are_published_by_the_next_step_and_dropped_by_the_one_after() {
    let mut world = world_of("[[box]]\nname = 'door'");
    let id = world.spawn(Entity::new("bell"));
    let ring = WorldEvent::Message { name: "ring".to_owned(), entity: Some(id), value: 3.into() };
    world.send(ring.clone());
    assert_eq!(world.events(), []);
    world.step();
    assert_eq!(world.events(), [WorldEvent::Spawned(id), ring]);
    world.step();
    assert_eq!(world.events(), []);
}

#[test]
fn a_solid_carries_only_in_the_step_in_which_it_moved_and_never_when_it_is_teleported_or_new() {
    let mut world = world_of("");
    let raft = world.spawn(a_crate(Vec3::ZERO));
    let carried = |world: &mut World, x| {
        world.step();
        let solid = world.solids().ray(vec3(x, 9.0, 0.0), Vec3::NEG_Y * 20.0).unwrap().id;
        world.solids().carried(solid, Vec3::Y).x
    };
    assert_eq!(carried(&mut world, 0.0), 0.0);
    world.get_mut(raft).unwrap().set_position(Vec3::X * 2.0);
    assert_eq!([(); 2].map(|()| carried(&mut world, 2.0)), [2.0, 0.0]);
    world.teleport(raft, Affine3A::from_translation(Vec3::X * 7.0));
    assert_eq!(carried(&mut world, 7.0), 0.0);
    world.remove(raft);
    world.spawn(a_crate(Vec3::X * 9.0));
    assert_eq!(carried(&mut world, 9.0), 0.0);
}

#[test]
fn a_prefab_keeps_its_motion_and_may_come_after_its_entity() {
    let mut world = world_of("");
    world.spawn(Entity::new("lift").with_prefab("lift").at(vec3(5.0, 10.0, 0.0)));
    world.step();
    assert_eq!(ground_at(&world, 5.0, 0.0), None);
    let mut lift = Level::new();
    let swing = glyphray::Motion::Swing { by: Vec3::Y, period: 4.0, phase: 0.0 };
    lift.add_object(glyphray::Object::new(glyphray::Shape::Box), &[swing]);
    world.add_prefab("lift", lift);
    (1..60).for_each(|_| world.step());
    assert_eq!(ground_at(&world, 5.0, 0.0), Some(11.5));
}

#[test]
fn a_flat_sprite_follows_its_entity_and_hides_with_its_parent() {
    let (mut world, mut dot) = (World::new(Level::new()), Level::new());
    dot.add_artwork(Artwork::Sprite(Sprite::rectangle(uvec2(2, 2), Color::WHITE).at(ivec2(1, 1))), &[]);
    world.add_prefab("dot", dot);
    let parent = world.spawn(Entity::new("").at(vec3(10.0, 0.0, 0.0)));
    let child = world.spawn(Entity::new("").with_prefab("dot").at(vec3(0.0, 5.0, 0.0)));
    world.set_parent(child, Some(parent)).unwrap();
    let drawn = |world: &World| {
        let mut scene = Scene::new();
        world.add_to(&mut scene, Camera::new(Vec3::Z, Vec3::ZERO), 0.0);
        scene.sprites().map(|sprite| (sprite.corner(), world.owner_of(sprite.id as usize))).collect::<Vec<_>>()
    };
    assert_eq!(drawn(&world), [(ivec2(11, 6), Some(child))]);
    world.get_mut(parent).unwrap().visibility = Visibility::Hidden;
    assert_eq!(drawn(&world), []);
}

/// One of a few changes, to the entity that `pick` picks.
pub fn change(world: &mut World, (kind, pick, other, x): (u8, usize, usize, i8)) {
    let ids: Vec<_> = world.entities().map(|(id, _)| id).collect();
    let [id, other] = [pick, other].map(|pick| ids.get(pick % ids.len().max(1)).copied());
    let at = vec3(f32::from(x % 8) * 2.0, f32::from(x / 8), 0.0);
    match (kind % 8, id) {
        (0 | 1, _) | (_, None) => _ = world.spawn(a_crate(at)),
        (2, Some(id)) => _ = world.remove(id),
        (3, Some(id)) => world.get_mut(id).unwrap().set_position(at),
        (4, Some(id)) => _ = world.set_parent(id, other.filter(|_| x % 4 != 0)),
        (5, Some(id)) => world.get_mut(id).unwrap().is_solid ^= true,
        (6, Some(id)) => world.set_name(id, ["a", "b"].get(x as usize % 3).copied()),
        _ => world.step(),
    }
}

pub fn changes() -> impl Strategy<Value = Vec<(u8, usize, usize, i8)>> {
    prop::collection::vec(any::<(u8, usize, usize, i8)>(), 0..80)
}

pub fn seeded() -> Config {
    Config { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// The ground along X, against the tops of the entities, each of which is a unit cube.
#[track_caller]
pub fn assert_solids_match(world: &World) {
    let is_solid =
        |id| std::iter::successors(Some(id), |&id| world.parent(id)).all(|id| world.get(id).unwrap().is_solid);
    let solid = world.entities().filter(|&(id, _)| is_solid(id));
    let places: Vec<_> = solid.map(|(id, _)| world.world_transform(id).unwrap().translation).collect();
    for x in (-20..20).map(|step| 2.0 * step as f32) {
        let top = places.iter().filter(|at| at.x == x && at.y.abs() < 99.0).map(|at| at.y + 0.5).reduce(f32::max);
        assert_eq!(ground_at(world, x, 0.0), top, "at {x}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn after_any_changes_the_solids_the_names_and_the_family_tree_agree_with_the_entities(changes in changes()) {
        let mut world = world_of("box = [{ name = 'a', at = [2, 0, 0] }, { name = 'b', at = [4, 0, 0] }]");
        changes.into_iter().for_each(|it| change(&mut world, it));
        world.step();
        assert_solids_match(&world);
        let ids = || world.entities().map(|(id, _)| id);
        prop_assert_eq!(world.find("a"), ids().find(|&id| world.name(id) == Some("a")));
        for parent in ids() {
            prop_assert!(world.children(parent).eq(ids().filter(|&id| world.parent(id) == Some(parent))));
        }
    }
}

#[test]
fn hundreds_of_solids_that_wander_far_are_found_where_they_are() {
    let mut world = world_of("");
    let ids: Vec<_> = (0..400).map(|row| world.spawn(a_crate(Vec3::Z * 2.0 * row as f32))).collect();
    for x in (0..40).map(|step| 0.7 * step as f32) {
        for (&id, way) in ids.iter().zip([1.0, -1.0].into_iter().cycle()) {
            world.get_mut(id).unwrap().transform.translation.x = way * x;
        }
        world.step();
        let grounds = [(x + 0.45, 796.0), (x + 0.55, 796.0), (-x - 0.45, 798.0)].map(|(x, z)| ground_at(&world, x, z));
        assert_eq!(grounds, [Some(0.5), None, Some(0.5)]);
    }
}
