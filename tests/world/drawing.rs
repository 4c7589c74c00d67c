use glyphray::glam::{Vec3, uvec2, vec3};
use glyphray::world::{Entity, Visibility, World};
use glyphray::{Camera, Picture, Renderer, Scene, View};

use crate::level;

const ROOM: &str = "ambient = { intensity = 0.1 }\n[[box]]\nat = [0, -0.5, 0]\nsize = [20, 1, 20]\n";

/// An object, a light, a sprite, a flame and smoke, all called `lamp`.
fn lamp_at(x: f32) -> String {
    format!(
        "[[sphere]]\nname = 'lamp'\nat = [{x}, 1, 0]\nradius = 0.5
        [[light]]\nname = 'lamp'\nat = [{x}, 3, 1]\nintensity = 9
        [[sprite]]\nname = 'lamp'\nat = [{x}, 0, 2]\npixel = 0.125\ntext = 'A'
        [[flame]]\nname = 'lamp'\nat = [{x}, 1.5, 0]\npixel = 0.0625
        [[smoke]]\nname = 'lamp'\nat = [{x}, 2, 0]\ncenter = [{x}, 0, 4]\nrise = [0, 2, 0]\nsize = 0.5\n"
    )
}

fn camera() -> Camera {
    Camera::new(vec3(0.1, 3.0, 9.0), Vec3::Y * 1.5)
}

fn scene_of(world: &World) -> Scene {
    let mut scene = Scene::new();
    world.add_to(&mut scene, camera(), 0.3);
    scene
}

/// The share of pixels in which a channel differs by more than 2.
fn difference(a: &Picture, b: &Picture) -> f32 {
    let differs = |(a, b): &(&[u8; 4], &[u8; 4])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 2);
    a.pixels().iter().zip(b.pixels()).filter(differs).count() as f32 / a.pixels().len() as f32
}

#[test]
fn an_entity_takes_every_kind_of_thing_along_and_can_be_copied_picked_hidden_and_removed() {
    let mut renderer = Renderer::new().unwrap();
    let mut world = World::new(level(&format!("{ROOM}{}", lamp_at(-2.0))));
    let lamp = world.find("lamp").unwrap();
    let copy = world.spawn(Entity::new("").with_prefab("lamp").at(Vec3::Y * 1.5));
    let pick = renderer.pick(&scene_of(&world), &View::new(camera()), uvec2(160, 90), 16.0 / 9.0, uvec2(80, 46));
    assert_eq!(world.owner_of(pick.unwrap().unwrap().id as usize), Some(copy));
    world.remove(copy);

    let mut render = |scene: &Scene| renderer.render_pixels(scene, &View::new(camera()), 160, 90).unwrap();
    let [left, right, none] = [lamp_at(-2.0), lamp_at(2.0), String::new()].map(|lamp| {
        let mut scene = Scene::new();
        level(&format!("{ROOM}{lamp}")).add_to(&mut scene, camera(), 0.3);
        render(&scene)
    });
    assert!(difference(&left, &right) > 0.2 && difference(&right, &none) > 0.2);
    assert_eq!(difference(&render(&scene_of(&world)), &left), 0.0);
    world.get_mut(lamp).unwrap().set_position(vec3(2.0, 1.0, 0.0));
    assert!(difference(&render(&scene_of(&world)), &right) < 0.002);
    world.get_mut(lamp).unwrap().visibility = Visibility::Hidden;
    assert_eq!(difference(&render(&scene_of(&world)), &none), 0.0);
    world.get_mut(lamp).unwrap().visibility = Visibility::Visible;
    world.remove(lamp);
    assert_eq!(difference(&render(&scene_of(&world)), &none), 0.0);
}
