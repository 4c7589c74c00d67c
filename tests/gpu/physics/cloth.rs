//! Cloth that has moved is traced where it is.

use glyphray::glam::{Vec3, uvec2, vec3};
use glyphray::world::World;
use glyphray::{Camera, Scene, View};

use crate::{assert_alike, pixels, renderer};

/// A mirror on the left, a sun, and a floor.
const ROOM: &str = "format = 1
    ambient.intensity = 0.2
    sun = { toward = [1, 2, 1] }
    materials.check.texture = { rows = ['ab', 'ba'], palette = { a = '#f00', b = '#00f' } }
    box = [{ size = [9, 1, 9], at = [0, -0.5, 0] }, { size = [0.1, 4, 6], at = [-2, 2, 0], shows = 'mirror' }]\n";

fn view() -> View {
    View::new(Camera::new(vec3(2.5, 2.0, 4.0), vec3(-1.0, 1.0, 0.0)))
}

fn world_with(more: &str) -> World {
    World::new(glyphray::parse_level(&format!("{ROOM}{more}"), "a.toml").unwrap().level)
}

fn scene_of(world: &World) -> Scene {
    let mut scene = Scene::new();
    world.add_to(&mut scene, view().camera, world.time());
    scene
}

/// All its points are pinned, and its entity carries it up by 1. So the kernels have to make a known shape.
fn lifted(turn: u32) -> World {
    let pins = "pins = [{ at = [0, 0], to = [1, 1] }]";
    let mut world = world_with(&format!(
        "[[cloth]]\nname = 'it'\npoints = 21\ngather = 0.8\nat = [0, 0.5, 0]\nrotate = [0, {turn}, 0]\nmaterial = 'check'\n{pins}"
    ));
    world.step();
    world.get_mut(world.find("it").unwrap()).unwrap().set_position(Vec3::Y * 1.5);
    world.step();
    world
}

#[test]
fn it_has_the_texture_the_shadow_and_the_reflection_of_a_mesh_in_its_place_on_both_sides() {
    for turn in [0, 180] {
        let mut world = lifted(turn);
        let simulated = pixels(&scene_of(&world), view(), 160, 120);
        // A world that has been restored shows its cloth as a plain mesh until the next step.
        world.restore(&world.snapshot()).unwrap();
        assert_alike(&simulated, &pixels(&scene_of(&world), view(), 160, 120), 12, 0.004);
    }
}

#[test]
fn a_pick_finds_it_where_it_has_fallen_to() {
    let mut world =
        world_with("[[cloth]]\nname = 'it'\npoints = 5\nat = [0, 0.5, 0]\nrotate = [-90, 0, 0]\nweight = 9");
    let (mut renderer, above) = (renderer(), View::new(Camera::new(vec3(0.0, 3.0, 0.01), Vec3::ZERO)));
    for _ in 0..10 {
        (0..4).for_each(|_| world.step());
        renderer.simulate(&scene_of(&world)).unwrap();
    }
    let pick = renderer.pick(&scene_of(&world), &above, uvec2(9, 9), 1.0, uvec2(4, 4)).unwrap().unwrap();
    assert_eq!(world.owner_of(pick.id as usize), world.find("it"));
    assert!((pick.point.y - 0.1).abs() < 1e-3, "{pick:?}");
}
