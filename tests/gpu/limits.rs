//! Scenes and sizes at the edges of what works.

use glyphray::glam::{Quat, Vec3, vec3};
use glyphray::{Camera, Color, GridFormat, Light, Material, Object, Picture, RenderError, Shape, Texture, View};

use crate::reference::mesh_of;
use crate::{assert_alike, assert_near, darkness, facing_wall, pixels, plain_wall, poster, renderer, srgb_byte};

#[test]
fn an_empty_scene_is_its_sky() {
    assert_eq!(pixels(&darkness(), facing_wall(), 3, 5).pixels(), [[0, 0, 0, 255]; 15]);
}

/// lavapipe 22 ends an invocation's loops after 65,535 iterations. In one dispatch, these shadow rays would
/// take twice that, and the later lights would be lost.
#[test]
fn work_beyond_lavapipes_loop_limit_is_all_done() {
    let mut scene = darkness();
    scene.add(plain_wall(&Material::new(Color::WHITE)));
    // Slivers whose boxes every shadow ray meets, but which none hits.
    let sliver = |z: f32| {
        [vec3(-9.0, -9.0, z), vec3(9.0, -9.0, z), vec3(9.0, -8.0, z)].map(|corner| corner + Vec3::Y * corner.x)
    };
    let slivers: Vec<_> = (0..1000).map(|index| sliver(2.0 + index as f32 * 1e-3)).collect();
    scene.add(Object::new(mesh_of(&slivers)));
    for _ in 0..64 {
        scene.add_light(Light::point(Vec3::Z * 8.0, Color::WHITE, 0.5));
    }
    assert_near(pixels(&scene, facing_wall(), 1, 1).pixel(0, 0), [srgb_byte(0.5); 3], 1);
}

#[test]
fn many_lights_through_a_thicket_add_up_to_one_strong_one() {
    let mut random = crate::Random(1);
    let mut thicket = darkness();
    thicket.add(Object::new(Shape::Disc).scaled(Vec3::splat(1e4)));
    let pole = Object::new(Shape::Box).scaled(vec3(0.02, 3.0, 0.02));
    for _ in 0..6000 {
        let lean = Quat::from_scaled_axis(random.vector());
        thicket.add(pole.clone().rotated(lean).translated(random.vector() * vec3(20.0, 0.0, 20.0) + Vec3::Y));
    }
    let [one, many] = [1, 64].map(|count| {
        let mut scene = thicket.clone();
        (0..count)
            .for_each(|_| scene.add_light(Light::point(vec3(19.0, 2.0, 19.0), Color::WHITE, 1280.0 / count as f32)));
        pixels(&scene, View::new(Camera::new(vec3(0.0, 6.0, 12.0), Vec3::ZERO)), 24, 16)
    });
    assert!(one.pixels().iter().any(|pixel| pixel[0] > 50));
    assert_alike(&one, &many, 1, 0.0);
}

#[test]
fn a_picture_of_several_tiles_has_no_joins() {
    let ramp = Picture::from_fn(701, 701, |x, y| [(x / 3) as u8, (y / 3) as u8, 0, 255]);
    for samples in [1, 2] {
        assert_alike(
            &pixels(&poster(Texture::new(ramp.clone())), facing_wall().with_samples(samples), 701, 701),
            &ramp,
            2,
            0.006,
        );
    }
}

#[test]
fn what_is_in_the_scene_buffer_survives_its_growth() {
    let mut renderer = crate::new_renderer();
    let small = poster(Texture::new(Picture::from_fn(1, 1, |_, _| [10, 200, 30, 255])));
    let large = poster(Texture::new(Picture::from_fn(1024, 1024, |_, _| [200, 10, 30, 255])));
    for (scene, wanted) in [(&small, [10, 200, 30]), (&large, [200, 10, 30]), (&small, [10, 200, 30])] {
        assert_near(renderer.render_pixels(scene, &facing_wall(), 1, 1).unwrap().pixel(0, 0), wanted, 1);
    }
}

#[test]
fn impossible_requests_are_refused_and_the_renderer_goes_on() {
    let (mut renderer, scene, view) = (renderer(), darkness(), facing_wall());
    let refusals = [
        renderer.render(&scene, &view, GridFormat::new(0, 5)).err(),
        renderer.render(&scene, &view, GridFormat::new(5, 100_000)).err(),
        renderer.render_pixels(&scene, &view, 8193, 1).err(),
        renderer.render_pixels(&scene, &view.with_samples(0), 1, 1).err(),
        renderer.render_pixels(&scene, &View::new(view.camera.with_fov(180.0)), 1, 1).err(),
        renderer.render_pixels(&scene, &View::new(Camera::new(Vec3::NAN, Vec3::ZERO)), 1, 1).err(),
        renderer.paint(&glyphray::Grid::new(0, 0), 8, 16).err(),
    ];
    assert!(refusals.iter().all(|refusal| matches!(refusal, Some(RenderError::Invalid(_)))), "{refusals:?}");
    assert_eq!(renderer.render(&scene, &view, GridFormat::new(1, 1)).unwrap().to_string(), " \n");
}
