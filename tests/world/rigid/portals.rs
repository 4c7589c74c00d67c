use glyphray::glam::UVec2;
use glyphray::{Camera, Renderer, Scene, View};

use super::*;

/// One that lies on the floor at the origin, and leads to one on a wall that faces +X from 20.
const PORTALS: &str = "
    [[disc]]\nname = 'in'\nradius = 1.5\nat = [0, 0.01, 0]\nshows.portal = 'out'
    [[disc]]\nname = 'out'\nradius = 1.5\nat = [20.01, 30, 0]\nrotate = [0, 0, -90]\nshows.portal = 'in'
    [[box]]\nsize = [1, 10, 10]\nat = [19.5, 30, 0]\n";

#[test]
fn a_body_falls_through_a_portal_on_the_floor_and_flies_out_of_a_wall_with_its_speed() {
    for (shape, size, height) in [("box", 1.0, 5.0), ("sphere", 1.0, 0.6), ("sphere", 0.1, 60.0)] {
        let dropped = format!("[[{shape}]]\nname = 'a'\nsize = {size}\nat = [0, {height}, 0]\nbody = true");
        let world = after((2.0 * height / G).sqrt() + 0.5, &format!("{FLOOR}{PORTALS}{dropped}"));
        let speed = (2.0 * G * height).sqrt();
        assert_near(body(&world, "a").velocity.x, speed, 0.4);
        assert_near(at(&world, "a").x, 20.0 + speed / 2.0, 0.3 + speed / 30.0);
    }
}

#[test]
fn a_body_on_its_way_through_is_seen_at_both_ends() {
    let ball =
        "[[sphere]]\nname = 'a'\nradius = 0.5\nat = [0, 0.81, 0]\nbody = { velocity = [0, -1, 0], gravity_scale = 0 }";
    let (mut world, mut renderer) = (world_of(&format!("{FLOOR}{PORTALS}{ball}")), Renderer::new().unwrap());
    let mut first_seen = |world: &World, eye: Vec3, toward: Vec3| {
        let (camera, mut scene) = (Camera::new(eye, eye + toward), Scene::new());
        world.add_to(&mut scene, camera, world.time());
        renderer.pick(&scene, &View::new(camera), UVec2::ONE, 1.0, UVec2::ZERO).unwrap().unwrap().point
    };
    // Its tip is 0.2 out of the wall before its centre crosses, and its back 0.2 out of the floor after.
    run(&mut world, 0.5);
    assert_near(first_seen(&world, Vec3::new(25.0, 30.0, 0.0), Vec3::NEG_X).x, 20.21, 0.02);
    run(&mut world, 0.6);
    assert!(at(&world, "a").x > 20.0);
    assert_near(first_seen(&world, Vec3::Y * 5.0, Vec3::new(0.0, -1.0, 1e-3)).y, 0.21, 0.02);
}

#[test]
fn a_body_beside_a_portal_stays_on_the_floor() {
    let world = after(2.0, &format!("{FLOOR}{PORTALS}[[box]]\nname = 'a'\nat = [1.7, 2, 0]\nbody = true"));
    assert!(at(&world, "a").abs_diff_eq(Vec3::new(1.7, 0.5, 0.0), 0.02));
}

#[test]
fn bodies_that_are_joined_go_through_together() {
    let pair = "[[box]]\nname = 'a'\nsize = 0.5\nat = [0, 5, 0]\nbody = true\nrepeat = { count = 2, step = [0, 1, 0] }
                [[joint]]\ntype = 'ball'\nbody = 'a'\nto = 'a#2'\nat = [0, 5.5, 0]";
    let mut world = world_of(&format!("{FLOOR}{PORTALS}{pair}"));
    assert!(range_over(&mut world, 1.5, |world| at(world, "a").distance(at(world, "a#2"))).1 < 1.05);
    assert!(at(&world, "a#2").x > 23.0, "{}", at(&world, "a#2"));
}
