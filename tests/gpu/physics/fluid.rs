//! A fluid's surface, against the box that it fills. The solver's tests are in `src/render/simulate/fluid/`.

use glyphray::glam::{UVec2, Vec3, uvec2, vec3};
use glyphray::scene::Fluid;
use glyphray::world::World;
use glyphray::{Camera, Color, Level, Light, Material, Object, Scene, Shape, View};

use crate::{assert_alike, pixels, renderer};

const SIZE: UVec2 = UVec2::splat(48);
const CELL: f32 = 0.1;

/// Still liquid, 0.6 deep, with a red post in it. Before the first step, it is drawn as a plain box.
fn pool(transmission: f32, steps: u32) -> (Scene, View) {
    let fluid = Fluid::builder(Vec3::ONE).with_cell(CELL).with_depth(0.6).build().unwrap();
    let clear = Material::new(Color::WHITE).with_roughness(0.0).with_ior(1.33).with_transmission(transmission);
    let mut post =
        Object::new(Shape::Box).scaled(vec3(0.2, 1.0, 0.2)).with_material(&Material::new(Color::hex(0xff0000)));
    post.is_solid = false;
    let mut level = Level::new();
    level.add_object(Object::from(fluid).with_material(&clear), &[]);
    level.add_object(post, &[]);
    level.add_object(Object::new(Shape::Box).scaled(vec3(9.0, 1.0, 9.0)).translated(Vec3::NEG_Y), &[]);
    level.add_light(Light::sun(vec3(1.0, 0.7, 0.0), Color::WHITE, 1.0), &[]);

    let (mut world, mut scene, camera) =
        (World::new(level), Scene::new(), Camera::new(vec3(-1.0, 1.8, 1.5), Vec3::ZERO));
    (0..steps).for_each(|_| world.step());
    world.add_to(&mut scene, camera, world.time());
    (scene, View::new(camera))
}

#[test]
fn still_liquid_refracts_and_casts_shadows_as_a_box_of_it_does() {
    // Under a half, glass casts a shadow.
    for transmission in [1.0, 0.4] {
        let [block, liquid] = [0, 4].map(|steps| pool(transmission, steps)).map(|(it, view)| pixels(&it, view, 48, 48));
        assert_alike(&block, &liquid, 12, 0.03);
    }
}

#[test]
fn a_pick_finds_the_surface_within_a_tenth_of_a_cell() {
    let [block, liquid] = [0, 4].map(|steps| {
        let (scene, view) = pool(1.0, steps);
        [uvec2(15, 22), uvec2(32, 20), uvec2(28, 34), uvec2(14, 33)]
            .map(|pixel| renderer().pick(&scene, &view, SIZE, 1.0, pixel).unwrap().unwrap())
    });
    assert!(block.iter().any(|pick| pick.normal.y > 0.9) && block.iter().any(|pick| pick.normal.z > 0.9));
    for (block, liquid) in block.iter().zip(liquid) {
        assert!(block.point.y > -0.49, "{block:?} is the floor");
        assert!(block.point.distance(liquid.point) < 0.1 * CELL, "{block:?} and {liquid:?}");
        assert!(block.normal.dot(liquid.normal) > 0.99, "{block:?} and {liquid:?}");
    }
}
