//! `baked`, `mixed` and `dynamic` lighting, against the path tracer and known answers.

use glyphray::glam::{Quat, Vec3, vec3};
use glyphray::scene::Lighting::{self, Baked, Dynamic, Mixed, Traced};
use glyphray::{Camera, Color, Glyphs, Grid, GridFormat, Group, Light, Object, Picture, Scene, Shape, Sky, View};

use super::paths::{block, glowing, grey, room, stage};
use crate::{assert_alike, assert_near, pixels, renderer, srgb_byte};

/// Large texels keep the bakes short.
fn with_scenery(objects: impl IntoIterator<Item = Object>, texel_size: f32) -> Scene {
    let mut scene = stage();
    scene.environment.texel_size = Some(texel_size);
    scene.add_group(&objects.into_iter().collect::<Group>());
    scene
}

fn lit(scene: &mut Scene, lighting: Lighting, camera: Camera, samples: u32) -> Picture {
    scene.environment.lighting = lighting;
    pixels(scene, View::new(camera).with_samples(samples), 32, 24)
}

fn mean_difference(a: &Picture, b: &Picture) -> f32 {
    let (a, b) = (a.pixels().as_flattened(), b.pixels().as_flattened());
    a.iter().zip(b).map(|(a, b)| f32::from(a.abs_diff(*b))).sum::<f32>() / (0.75 * a.len() as f32)
}

#[test]
fn every_mode_draws_a_room_as_the_path_tracer_does_and_lights_what_moves() {
    let mut walls = room(Vec3::ZERO, vec3(3.0, 2.0, 3.0), &grey(0.6));
    walls[0].material = Some(glyphray::Material::new(Color::linear(0.7, 0.1, 0.1)));
    walls.push(block(vec3(0.0, 1.98, 0.5), vec3(0.8, 0.02, 0.8), &glowing(2.0)));
    walls.push(Object::new(Shape::Sphere).with_material(&grey(0.6)).translated(vec3(0.7, 0.5, -0.7)));
    let mut scene = with_scenery(walls, 0.2);
    scene.add_light(Light::point(vec3(-0.8, 1.0, 0.8), Color::WHITE, 0.2));
    let camera = Camera::new(vec3(0.0, 1.0, 1.4), vec3(0.0, 0.7, 0.0)).with_fov(70.0);
    let (mut with_ball, ball_camera) = (scene.clone(), Camera::new(camera.eye, vec3(-0.5, 1.0, -0.3)).with_fov(3.0));
    with_ball.add(
        Object::new(Shape::Sphere).with_material(&grey(0.6)).scaled(Vec3::splat(0.2)).translated(ball_camera.look_at),
    );

    let truths = [lit(&mut scene, Traced, camera, 512), lit(&mut with_ball, Traced, ball_camera, 256)];
    for lighting in [Baked, Mixed, Dynamic] {
        let of_room = mean_difference(&lit(&mut scene, lighting, camera, 16), &truths[0]);
        let of_ball = mean_difference(&lit(&mut with_ball, lighting, ball_camera, 16), &truths[1]);
        assert!(of_room < 2.0 && of_ball < 6.0, "{lighting:?} is {of_room} steps off, and {of_ball} by its probes");
    }
}

/// The texels are five times as wide as the wall is thick.
#[test]
fn no_light_leaks_through_a_thin_wall_at_any_angle() {
    for degrees in [0.0_f32, 20.0] {
        let mut walls = room(Vec3::ZERO, vec3(6.0, 3.0, 9.0), &grey(0.7));
        walls.push(
            block(Vec3::Y * 1.5, vec3(9.0, 3.1, 0.1), &grey(0.7)).rotated(Quat::from_rotation_y(degrees.to_radians())),
        );
        let mut scene = with_scenery(walls, 0.5);
        scene.add_light(Light::point(vec3(0.0, 1.5, -2.0), Color::WHITE, 5.0));
        let [from_dark, from_light] = [4.0, -4.0].map(|z| Camera::new(vec3(0.0, 1.5, z), Vec3::Y).with_fov(80.0));
        for lighting in [Baked, Mixed, Dynamic] {
            let brightest = |picture: Picture| picture.pixels().iter().map(|pixel| pixel[1]).max();
            let [dark, light] = [from_dark, from_light].map(|camera| brightest(lit(&mut scene, lighting, camera, 16)));
            assert!(dark <= Some(3) && light > Some(200), "{lighting:?} at {degrees} degrees: {dark:?} and {light:?}");
        }
    }
}

/// Under a sky that is all one colour, whatever is convex has an even light, so any seam is a step.
#[test]
fn there_are_no_seams_between_tiles_on_a_slope_or_round_a_ball() {
    let tiles = (0..25_u8).map(|tile| {
        block(vec3(f32::from(tile % 5) - 2.0, 0.0, f32::from(tile / 5) - 2.0), vec3(1.0, 0.2, 1.0), &grey(0.5))
    });
    let slope: Vec<_> =
        tiles.map(|tile| tile.rotated(Quat::from_rotation_x(0.75) * Quat::from_rotation_y(0.3))).collect();
    let ball = vec![Object::new(Shape::Sphere).with_material(&grey(0.5)).scaled(Vec3::splat(5.0))];
    for objects in [slope, ball] {
        let mut scene = with_scenery(objects, 0.5);
        scene.environment.sky = Sky::plain(Color::WHITE * 0.8);
        for lighting in [Baked, Dynamic] {
            let picture = lit(&mut scene, lighting, Camera::new(vec3(0.0, 4.0, 4.0), Vec3::ZERO).with_fov(24.0), 16);
            picture.pixels().iter().for_each(|&pixel| assert_near(pixel, [srgb_byte(0.4); 3], 1));
        }
    }
}

/// The pipe is closed enough to pass for a solid, and its texels are wider than its facets.
#[test]
fn the_inside_of_a_pipe_of_patches_is_lit_as_the_path_tracer_lights_it() {
    let ring = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0)];
    for way in [1, -1] {
        let rows = [-3, 0, 3].map(|z| ring.map(|(x, y)| [way * x, y, z]));
        let (folder, text) = (tempfile::tempdir().unwrap(), format!("format = 1\n[[patch]]\npoints = {rows:?}\n"));
        std::fs::write(folder.path().join("pipe.toml"), text).unwrap();
        let level = glyphray::load(folder.path().join("pipe.toml")).unwrap().level;
        let mut scene = with_scenery(level.objects().map(|pipe| pipe.clone().with_material(&grey(0.6))), 0.3);
        scene.add_light(Light::point(Vec3::ZERO, Color::WHITE, 0.3));
        let camera = Camera::new(vec3(-0.5, -0.5, 0.0), vec3(1.0, 1.0, 0.1)).with_fov(60.0);
        let truth = lit(&mut scene, Traced, camera, 512);
        for lighting in [Baked, Mixed] {
            let difference = mean_difference(&lit(&mut scene, lighting, camera, 16), &truth);
            assert!(difference < 4.0, "{lighting:?} is {difference} steps off");
        }
    }
}

/// Two rooms, with a lamp in the far one. The eye looks at a wall that only bounced light reaches.
fn two_rooms() -> (Scene, View) {
    let mut walls = room(Vec3::ZERO, vec3(3.0, 2.0, 6.0), &grey(0.6));
    walls.push(block(vec3(-0.75, 1.0, 0.0), vec3(1.5, 2.0, 0.1), &grey(0.6)));
    let mut scene = with_scenery(walls, 0.3);
    scene.environment.lighting = Dynamic;
    (scene, View::new(Camera::new(vec3(-0.7, 1.0, 2.0), vec3(-0.7, 1.0, 0.0)).with_fov(30.0)).with_samples(2))
}

fn next_grid(scene: &Scene, view: &View, renderer: &mut glyphray::Renderer) -> Grid {
    renderer.submit(scene, view, GridFormat::new(12, 6).with_glyphs(Glyphs::Half).with_thrift(0.0), None).unwrap();
    renderer.receive().unwrap().unwrap()
}

#[test]
fn dynamic_light_follows_a_door_and_a_lamp_within_thirty_frames_and_is_then_steady() {
    let (empty, view) = two_rooms();
    let arranged = |lamp: f32, door: f32| {
        let mut scene = empty.clone();
        scene.add_light(Light::point(vec3(lamp, 1.0, -2.0), Color::WHITE, 6.0));
        scene.add(block(vec3(door, 1.0, 0.06), vec3(1.6, 2.0, 0.1), &grey(0.6)));
        scene
    };
    let scenes = [arranged(-1.0, 0.75), arranged(-1.0, 2.4), arranged(1.0, 2.4), arranged(1.0, 0.75)];
    let middle = |grid: &Grid| match grid.cells()[3 * 12 + 6].bg {
        glyphray::CellColor::Rgb(_, green, _) => green,
        other => panic!("{other:?}"),
    };
    let renderer = &mut *renderer();
    let format = GridFormat::new(12, 6).with_glyphs(Glyphs::Half).with_thrift(0.0);
    let stills = scenes.each_ref().map(|scene| middle(&renderer.render(scene, &view, format).unwrap()));
    assert!(stills[0] < 8 && stills[1] > 40 && stills[2] > stills[1] + 10 && stills[3] < 8, "{stills:?}");
    for (scene, still) in scenes.iter().zip(stills).skip(1) {
        let grids: Vec<_> = (0..70).map(|_| next_grid(scene, &view, renderer)).collect();
        let after_a_second = middle(&grids[29]);
        let light = |byte: u8| (f32::from(byte) / 255.0).powf(2.2);
        assert!(
            (light(after_a_second) - light(still)).abs() < 0.15 * light(stills[2]),
            "{after_a_second} after 30 frames, and {still} at rest"
        );
        assert!(grids[64..].iter().all(|grid| *grid == grids[69]));
    }
}

#[test]
fn a_lightmap_that_is_given_is_used_in_place_of_the_lights() {
    let mut scene = with_scenery([block(Vec3::ZERO, vec3(4.0, 0.1, 4.0), &grey(0.5))], 1.0);
    let mut unlit = scene.clone();
    scene.add_light(Light::sun(Vec3::Y, Color::WHITE, 0.8));
    let mut shares = Vec::new();
    unlit.environment.lightmap = Some(renderer().bake(&scene, |share| shares.push(share)).unwrap());
    assert!(shares.is_sorted() && shares.last() == Some(&1.0), "{shares:?}");

    let camera = Camera::new(vec3(0.0, 3.0, 0.1), Vec3::ZERO);
    assert_alike(&lit(&mut unlit, Baked, camera, 16), &lit(&mut scene, Lighting::Direct, camera, 16), 1, 0.0);
    assert_near(lit(&mut unlit, Mixed, camera, 16).pixel(16, 12), [0; 3], 0);
}
