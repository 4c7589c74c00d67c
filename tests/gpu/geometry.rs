//! What rays hit.

use glyphray::glam::{Quat, Vec3, vec3};
use glyphray::{Camera, Color, Group, Light, Material, Object, Shape, Show, View};

use crate::reference::{Twins, mesh_of};
use crate::{assert_alike, darkness, facing_wall, pixels, plain_wall};

const EYE: Vec3 = vec3(3.0, 4.0, 7.0);
const LAMP: Vec3 = vec3(-3.0, 5.0, 2.0);

fn shadows(camera: Camera) -> View {
    View::new(camera).with_show(Show::Shadows)
}

/// The kernels' shadow mask may differ from the reference's in `share` of the pixels.
#[track_caller]
fn check_shadows(seed: u64, scale: f32, offset: Vec3, share: f64) {
    let twins = Twins::jumble(seed, scale, offset);
    let (camera, lamp) = (Camera::new(EYE * scale + offset, offset), LAMP * scale + offset);
    let mut scene = twins.scene();
    scene.add_light(Light::point(lamp, Color::WHITE, 1.0));
    let wanted = twins.picture(camera, 121, 75, |hit| {
        let (toward, distance) = (lamp.as_dvec3() - hit.point).normalize_and_length();
        [if twins.sees(hit, toward, distance) { 255 } else { 128 }; 3]
    });
    assert!([0, 128, 255].iter().all(|grey| wanted.pixels().iter().filter(|pixel| pixel[0] == *grey).count() > 500));
    assert_alike(&pixels(&scene, shadows(camera), 121, 75), &wanted, 0, share);
}

#[test]
fn hits_and_shadows_agree_with_the_reference() {
    (1..4).for_each(|seed| check_shadows(seed, 1.0, Vec3::ZERO, 0.0005));
}

#[test]
fn a_scene_is_the_same_at_any_scale() {
    for scale in [1e-6, 1e-3, 1e3, 1e6] {
        check_shadows(1, scale, Vec3::ZERO, 0.0005);
    }
}

#[test]
fn a_scene_is_the_same_far_from_the_origin() {
    check_shadows(2, 1.0, vec3(3e4, -1e4, 2e4), 0.002);
}

#[test]
fn a_suns_shadows_agree_with_the_reference() {
    let (twins, camera) = (Twins::jumble(4, 1.0, Vec3::ZERO), Camera::new(EYE, Vec3::ZERO));
    for toward in [Vec3::Y, vec3(-1.0, 0.4, 0.3).normalize()] {
        let mut scene = twins.scene();
        scene.add_light(Light::sun(toward, Color::WHITE, 1.0));
        let wanted = twins
            .picture(camera, 96, 60, |hit| [if twins.sees(hit, toward.as_dvec3(), f64::MAX) { 255 } else { 128 }; 3]);
        assert_alike(&pixels(&scene, shadows(camera), 96, 60), &wanted, 0, 0.001);
    }
}

#[test]
fn normals_agree_with_the_reference() {
    let (twins, camera) = (Twins::jumble(5, 1.0, Vec3::ZERO), Camera::new(EYE, Vec3::ZERO));
    let wanted = twins
        .picture(camera, 96, 60, |hit| ((hit.normal * 0.5 + 0.5) * 255.0).round().to_array().map(|byte| byte as u8));
    assert_alike(&pixels(&twins.scene(), View::new(camera).with_show(Show::Normals), 96, 60), &wanted, 1, 0.0005);
}

#[test]
fn groups_show_what_their_objects_would() {
    let (twins, view) =
        (Twins::jumble(6, 1.0, Vec3::ZERO), View::new(Camera::new(EYE, Vec3::ZERO)).with_show(Show::Normals));
    let mut scene = darkness();
    for objects in [&twins.objects[..7], &twins.objects[7..8], &[]] {
        scene.add_group(&objects.iter().cloned().collect::<Group>());
    }
    twins.objects[8..].iter().for_each(|object| scene.add(object.clone()));
    assert_eq!(pixels(&scene, view, 64, 40), pixels(&twins.scene(), view, 64, 40));
}

/// A cube from -1 to 1, each face cut into `cuts` x `cuts` squares.
fn tessellated_cube(cuts: u32) -> Vec<[Vec3; 3]> {
    let squares = (0..6 * cuts * cuts).map(|index| {
        let (face, row, column) = (index / (cuts * cuts), index / cuts % cuts, index % cuts);
        [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(across, down)| {
            let mut corner =
                [(column + across) as f32 / cuts as f32, (row + down) as f32 / cuts as f32, (face % 2) as f32];
            corner.rotate_left(face as usize / 2);
            Vec3::from(corner) * 2.0 - 1.0
        })
    });
    squares.flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect()
}

#[test]
fn a_closed_room_lets_no_ray_out_and_no_light_in() {
    // From the middle, with these sizes, view rays pass exactly through edges and vertices.
    for (scale, turn) in [(1.0, 0.0), (1e-6, 0.0), (1e6, 0.7)] {
        let scaled: Vec<_> =
            tessellated_cube(32).into_iter().map(|corners| corners.map(|corner| corner * scale)).collect();
        let room = Object::new(mesh_of(&scaled)).rotated(Quat::from_rotation_y(turn));
        for (lamp, grey) in [(Vec3::ZERO, 255), (Vec3::Y * 3.0, 128)] {
            let mut scene = darkness();
            scene.add(room.clone());
            scene.add_light(Light::point(lamp * scale, Color::WHITE, 1.0));
            let picture = pixels(&scene, shadows(Camera::new(Vec3::ZERO, Vec3::NEG_Z).with_fov(90.0)), 48, 16);
            assert!(picture.pixels().iter().all(|pixel| pixel[0] == grey), "scale {scale}, lamp at {lamp}");
        }
    }
}

#[test]
fn a_huge_floor_has_no_acne_and_keeps_a_small_things_shadow() {
    let floors =
        [Object::new(Shape::Disc), Object::new(Shape::Box).scaled(vec3(1.0, 1e-5, 1.0)).translated(Vec3::Y * -5e-6)];
    for floor in floors {
        let mut scene = darkness();
        scene.add(floor.scaled(Vec3::splat(1e4)));
        scene.add(Object::new(Shape::Disc).scaled(Vec3::splat(0.02)).translated(vec3(-0.03, 0.003, 0.0)));
        scene.add_light(Light::sun(vec3(-10.0, 1.0, 0.0), Color::WHITE, 1.0));
        let picture = pixels(&scene, shadows(Camera::new(Vec3::Y * 0.1, Vec3::ZERO).with_fov(90.0)), 100, 100);
        let dark = picture.pixels().iter().filter(|pixel| pixel[0] != 255).count();
        assert_eq!(picture.pixel(50, 50)[0], 128);
        assert!((70..90).contains(&dark), "a disc of radius 5 pixels shades {dark}");
    }
}

#[test]
fn axis_rays_degenerate_triangles_and_a_light_on_a_surface_leave_no_specks() {
    let mut scene = darkness();
    scene.environment.ambient_above = Color::WHITE * 0.2;
    scene.environment.ambient_below = Color::WHITE * 0.2;
    scene.add(Object::new(Shape::Box).scaled(vec3(4.0, 4.0, 1.0)).translated(Vec3::Z * -0.5));
    scene.add(Object::new(mesh_of(&[
        [Vec3::ZERO; 3],
        [Vec3::ZERO, Vec3::X, Vec3::X * 2.0],
        [Vec3::NAN, Vec3::X, Vec3::Y],
    ])));
    scene.add(Object::new(Shape::Sphere).scaled(Vec3::ZERO));
    scene.add(Object::new(Shape::Sphere).translated(Vec3::NAN));
    for lamp in [Vec3::ZERO, Vec3::Z, Vec3::NAN] {
        scene.add_light(Light::point(lamp, Color::WHITE, 0.1));
    }
    assert!(pixels(&scene, facing_wall(), 33, 33).pixels().iter().all(|pixel| pixel[0] > 100));
}

#[test]
fn a_thing_that_casts_no_shadow_is_still_seen() {
    let mut scene = darkness();
    scene.add(plain_wall(&Material::default()));
    scene.add(Object::new(Shape::Sphere).scaled(Vec3::splat(0.4)).translated(Vec3::Z * 0.3).with_shadows(false));
    scene.add_light(Light::sun(vec3(2.0, 0.0, 1.0), Color::WHITE, 1.0));
    let picture = pixels(&scene, facing_wall().with_show(Show::Shadows), 40, 40);
    assert_eq!([picture.pixel(8, 20)[0], picture.pixel(15, 20)[0]], [255, 128]);
}

#[test]
fn depth_darkens_with_distance_and_cost_brightens_with_triangles() {
    let mut scene = darkness();
    scene.add(Object::new(mesh_of(&tessellated_cube(24))));
    let view = View::new(Camera::new(vec3(3.0, 0.0, 3.0), Vec3::ZERO));
    let [depth, cost] = [Show::Depth, Show::Cost].map(|show| pixels(&scene, view.with_show(show), 64, 32));
    assert!(depth.pixel(32, 16)[0] > depth.pixel(40, 16)[0] && depth.pixel(40, 16)[0] > 0);
    assert_eq!([depth.pixel(0, 0), cost.pixel(0, 0)], [[0, 0, 0, 255]; 2]);
    // A packet visits more than any one of its rays does.
    if crate::renderer().kernels() == glyphray::Kernels::Cpu {
        assert!(cost.pixel(32, 16)[0] > 100);
    }
    let mut coarse = darkness();
    coarse.add(Object::new(mesh_of(&tessellated_cube(3))));
    let coarse_cost = pixels(&coarse, view.with_show(Show::Cost), 64, 32);
    let red = |picture: &glyphray::Picture| picture.pixels().iter().map(|pixel| u32::from(pixel[0])).sum::<u32>();
    assert!(red(&cost) > red(&coarse_cost) && red(&coarse_cost) > 0);
}
