use glyphray::glam::{UVec2, Vec3, uvec2, vec3};
use glyphray::{Billboard, Color, Group, Material, Object, Pick, Scene, Shape, Sprite, Vista};

use crate::{darkness, facing_wall, pixels, plain_wall, renderer};

const SIZE: UVec2 = UVec2::splat(24);

fn pick(scene: &Scene, pixel: UVec2) -> Option<Pick> {
    renderer().pick(scene, &facing_wall(), SIZE, 1.0, pixel).unwrap()
}

/// It is drawn in a grey that is its id.
fn numbered(object: Object, id: u32) -> Object {
    let mut object = object.with_material(&Material::new(Color::hex(id * 0x010101)).unlit());
    object.id = id;
    object
}

#[test]
fn each_pixel_picks_what_it_shows() {
    let shapes = [Shape::Box, Shape::Sphere, plain_wall(&Material::default()).shape];
    let small = |index: usize| {
        let object = Object::new(shapes[index % 3].clone()).scaled(Vec3::splat(0.3));
        numbered(
            object.translated(vec3(index as f32 * 0.3 - 0.75, (index % 2) as f32 * 0.4 - 0.2, index as f32 * -0.03)),
            30 + 30 * index as u32,
        )
    };
    let (mut scene, mut sprite) = (darkness(), Sprite::rectangle(uvec2(4, 4), Color::hex(0xf0f0f0)));
    let groups: [Group; 2] = [0..2, 2..4].map(|indices| indices.map(small).collect());
    groups.iter().for_each(|group| scene.add_group(group));
    (4..6).for_each(|index| scene.add(small(index)));
    sprite.id = 0xf0;
    scene.add_billboard(Billboard::new(sprite, vec3(0.0, 0.5, 0.0), 0.1).with_lighting(false));

    let (picture, mut seen) = (pixels(&scene, facing_wall(), SIZE.x, SIZE.y), std::collections::BTreeSet::new());
    for pixel in (0..SIZE.y).flat_map(|y| (0..SIZE.x).map(move |x| uvec2(x, y))) {
        let id = pick(&scene, pixel).map_or(0, |pick| pick.id);
        assert!(id.abs_diff(picture.pixel(pixel.x, pixel.y)[0].into()) <= 1, "{pixel}: {id}");
        seen.insert(id);
    }
    assert_eq!(seen.len(), 8);
}

#[test]
fn a_pick_has_the_point_and_the_normal_and_stops_at_a_mirror() {
    let mut scene = darkness();
    scene.add(numbered(Object::new(Shape::Sphere), 9).showing(Vista::Mirror));
    let found = pick(&scene, uvec2(14, 9)).unwrap();
    assert!(found.id == 9 && found.point.x > 0.0 && found.point.y > 0.0, "{found:?}");
    assert!((found.point * 2.0).abs_diff_eq(found.normal, 1e-3), "{found:?}");
    assert_eq!((pick(&scene, SIZE), pick(&darkness(), SIZE / 2)), (None, None));
}
