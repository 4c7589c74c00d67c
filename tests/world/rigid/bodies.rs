use glyphray::glam::{Affine3A, vec3};
use glyphray::world::Entity;
use glyphray::{Camera, Scene};

use super::*;

#[test]
fn a_body_falls_as_gravity_says_whichever_axis_is_up() {
    for (top, gravity) in [("", G), ("gravity = 1.62", 1.62), ("up = 'z'", G)] {
        let world = after(1.0, &format!("{top}\n[[sphere]]\nname = 'a'\nbody.velocity = [2, 0, 0]"));
        assert!(at(&world, "a").abs_diff_eq(vec3(2.0, -gravity / 2.0, 0.0), 0.03), "{}", at(&world, "a"));
    }
}

#[test]
fn every_shape_has_the_mass_of_its_volume_and_comes_to_rest_on_the_floor() {
    let wedge = "vertices = [[0,0,0],[1,0,0],[0,1,0],[0,0,1]]\nfaces = [[0,2,1],[0,1,3],[0,3,2],[1,2,3]]";
    let pi = std::f32::consts::PI;
    for (shape, keys, volume, height) in [
        ("box", "size = [2, 1, 1]", 2.0, 0.5),
        ("sphere", "", pi / 6.0, 0.5),
        ("sphere", "size = [2, 1, 2]", 4.0 * pi / 6.0, 0.5),
        ("pyramid", "", 1.0 / 3.0, 0.5),
        ("frustum", "top = 0.5", 7.0 / 12.0, 0.5),
        ("dome", "", pi / 8.0, 0.5),
        ("mesh", wedge, 1.0 / 6.0, 0.0),
        ("disc", "", 0.01 * pi / 4.0, 0.005),
        ("box", "size = [1, 0, 1]", 0.01, 0.005),
    ] {
        let world = after(6.0, &format!("{FLOOR}[[{shape}]]\nname = 'a'\nat = [0, 1, 0]\nbody.density = 1\n{keys}"));
        let mass = world.mass_of(world.find("a").unwrap()).unwrap();
        assert!((mass / (1000.0 * volume) - 1.0).abs() < 0.08, "{shape} {keys}: {mass} kg");
        assert!((at(&world, "a").y - height).abs() < 0.02, "{shape} {keys}: {}", at(&world, "a"));
        assert!(body(&world, "a").is_asleep, "{shape} {keys}");
    }
}

#[test]
fn convex_parts_keep_a_hollow_that_the_hull_closes() {
    // A trough: a U that is 3 wide and 2 high, with sides and a bottom 0.5 thick.
    let outline = [(-1.5, 0.0), (1.5, 0.0), (1.5, 2.0), (1.0, 2.0), (1.0, 0.5), (-1.0, 0.5), (-1.0, 2.0), (-1.5, 2.0)];
    let vertices: Vec<_> = [1.0, -1.0].iter().flat_map(|&z| outline.map(|(x, y)| [x, y, z])).collect();
    let mut faces: Vec<_> = (0..8).map(|i| vec![i, i + 8, (i + 1) % 8 + 8, (i + 1) % 8]).collect();
    faces.extend([(0..8).collect(), (8..16).rev().collect()]);
    for (collider, rest) in [("hull", 2.3), ("parts", 0.8)] {
        let level = format!(
            "{FLOOR}[[mesh]]\nvertices = {vertices:?}\nfaces = {faces:?}\nbody.collider = '{collider}'
             [[box]]\nname = 'a'\nsize = 0.6\nat = [0, 3, 0]\nbody = true"
        );
        assert_near(at(&after(2.0, &level), "a").y, rest, 0.12);
    }
}

#[test]
fn friction_stops_a_slide_where_coulomb_says_on_a_box_and_on_triangles() {
    let strips: Vec<_> = (-2..20).flat_map(|x| [[x as f32 / 2.0, 0.0, -3.0], [x as f32 / 2.0, 0.0, 3.0]]).collect();
    let faces: Vec<_> = (0..21).map(|i| [2 * i, 2 * i + 1, 2 * i + 3, 2 * i + 2]).collect();
    for floor in [FLOOR.to_owned(), format!("[[mesh]]\nvertices = {strips:?}\nfaces = {faces:?}\n")] {
        let keys = "{ friction = 0.15, velocity = [5, 0, 0] }";
        let world = after(3.0, &format!("{floor}[[box]]\nname = 'a'\nat = [0, 0.5, 0]\nbody = {keys}"));
        assert_near(at(&world, "a").x, 25.0 / (2.0 * (0.15_f32 * 0.6).sqrt() * G), 0.15);
    }
}

#[test]
fn a_ball_bounces_to_the_square_of_its_bounce_however_fast_it_is() {
    for (radius, height) in [(0.5, 2.0), (0.05, 8.0)] {
        let keys = format!("radius = {radius}\nat = [0, {}, 0]\nbody.bounce = 0.8", height + radius);
        let mut world = after((2.0 * height / G).sqrt() + 0.1, &format!("{FLOOR}[[sphere]]\nname = 'a'\n{keys}"));
        assert_near(range_over(&mut world, 1.2, |world| at(world, "a").y - radius).1, 0.64 * height, 0.05 * height);
    }
}

#[test]
fn a_hit_is_one_event_with_the_impulse_that_stopped_it_and_rest_is_none() {
    let mut world = world_of(&format!("{FLOOR}[[box]]\nname = 'a'\nat = [3, 2.5, 0]\nbody.mass = 10"));
    let events = run(&mut world, 3.0);
    let [WorldEvent::Contact { entity, other: None, point, normal, impulse, speed, .. }] = events[..] else {
        panic!("{events:?}")
    };
    assert_eq!(Some(entity), world.find("a"));
    assert!(normal.abs_diff_eq(Vec3::Y, 1e-3) && point.abs_diff_eq(vec3(3.0, 0.0, 0.0), 0.51), "{events:?}");
    assert_near(speed, (4.0 * G).sqrt(), 0.2);
    assert_near(impulse, 10.0 * speed, 5.0);
}

#[test]
fn two_bodies_that_meet_keep_their_momentum_and_have_one_event() {
    let mut world = world_of(
        "gravity = 0
         [[sphere]]\nname = 'a'\nbody = { mass = 1, bounce = 1, velocity = [4, 0, 0] }
         [[sphere]]\nname = 'b'\nat = [3, 0, 0]\nbody = { mass = 3, asleep = true }",
    );
    let events = run(&mut world, 1.0);
    assert!(matches!(events[..], [WorldEvent::Contact { other: Some(_), .. }]), "{events:?}");
    assert_near(body(&world, "a").velocity.x, -2.0, 0.1);
    assert_near(body(&world, "b").velocity.x, 2.0, 0.05);
}

#[test]
fn nothing_fast_goes_through_anything_thin() {
    let shot = "[[sphere]]\nname = 'a'\nradius = 0.05\nbody = { mass = 0.01, velocity = [300, 0, 0] }";
    let wall = "[[box]]\nname = 'b'\nsize = [0.02, 4, 4]\nat = [17.3, 0, 0]";
    for target in [
        wall.to_owned(),
        format!("{wall}\nbody = true"),
        format!("{wall}\nspin = 1"),
        format!("{wall}\nbody.velocity = [-100, 0, 0]"),
        "[[disc]]\nname = 'b'\nradius = 2\nrotate = [0, 0, 90]\nat = [17.3, 0, 0]".to_owned(),
    ] {
        let mut world = world_of(&format!("gravity = 0\n{shot}\n{target}"));
        assert!(range_over(&mut world, 0.3, |world| at(world, "a").x - at(world, "b").x).1 < 0.0, "{target}");
    }
}

#[test]
fn layers_choose_what_collides() {
    let world = after(
        2.0,
        &format!(
            "{FLOOR}[[box]]\nat = [0, 0.5, 0]\nbody.layer = 2
             [[box]]\nname = 'through'\nsize = 0.2\nat = [0.3, 2, 0]\nbody.collides_with = 1
             [[box]]\nname = 'on'\nsize = 0.2\nat = [-0.3, 2, 0]\nbody.collides_with = [1, 2]"
        ),
    );
    assert_near(at(&world, "through").y, 0.1, 0.02);
    assert_near(at(&world, "on").y, 1.1, 0.02);
}

#[test]
fn a_sleeper_stays_until_it_is_struck_or_its_support_goes() {
    let shelf = "[[box]]\nname = 'shelf'\nat = [5, 0.5, 0]\n[[box]]\nname = 'b'\nat = [5, 1.5, 0]\nbody = true";
    let mut world = after(2.0, &format!("{FLOOR}{shelf}\n[[box]]\nname = 'a'\nat = [0, 3, 0]\nbody.asleep = true"));
    assert!(at(&world, "a").y == 3.0 && body(&world, "b").is_asleep);
    world.apply_impulse(world.find("a").unwrap(), Vec3::X, vec3(0.0, 3.0, 0.0));
    world.remove(world.find("shelf").unwrap());
    run(&mut world, 2.0);
    ["a", "b"].into_iter().for_each(|name| assert_near(at(&world, name).y, 0.5, 0.02));
    assert_eq!(crate::ground_at(&world, 0.0, 0.0).map(f32::round), Some(1.0));
}

#[test]
fn an_impulse_off_centre_turns_a_body_by_its_inertia() {
    let mut world = world_of("[[box]]\nname = 'a'\nsize = [2, 1, 1]\nrotate = [0, 90, 0]\nbody.mass = 12");
    world.apply_impulse(world.find("a").unwrap(), Vec3::X * 6.0, Vec3::Z);
    assert!(body(&world, "a").velocity.abs_diff_eq(Vec3::X * 0.5, 1e-4));
    assert!(body(&world, "a").angular_velocity.abs_diff_eq(Vec3::Y * 6.0 / 5.0, 1e-3));
}

#[test]
fn what_moves_by_itself_carries_a_body_and_is_not_pushed() {
    let rider = "[[box]]\nname = 'a'\nsize = 0.5\nat = [0, 0.75, 0]\nbody = true";
    let raft = "[[box]]\nname = 'raft'\nsize = [4, 1, 4]";
    let world = after(2.0, &format!("{rider}\n{raft}\nbody = {{ kinematic = true, velocity = [1, 0, 0] }}"));
    assert!(at(&world, "raft").abs_diff_eq(Vec3::X * 2.0, 1e-3));
    assert!(at(&world, "a").abs_diff_eq(vec3(1.92, 0.75, 0.0), 0.05), "{}", at(&world, "a"));
    let world = after(2.0, &format!("{rider}\n[[box]]\nswing = {{ by = [0, 1, 0], period = 8 }}"));
    assert_near(at(&world, "a").y, 1.75, 0.02);
}

#[test]
fn what_starts_asleep_on_the_floor_stays_as_it_is_until_it_is_struck() {
    let tower = "[[box]]\nname = 'a'\nat = [0, 0.5, 0]\nbody.asleep = true\nrepeat = { count = 8, step = [0, 1, 0] }
                 [[box]]\nname = 'domino'\nsize = [0.008, 0.048, 0.024]\nat = [3, 0.024, 0]\nbody.asleep = true
                 [[box]]\nname = 'under'\nat = [6, 0.5, 0]\nbody.asleep = true\n[[box]]\nat = [6, 1.5, 0]\nbody = true";
    let mut world = world_of(&format!("{FLOOR}{tower}"));
    assert_eq!(range_over(&mut world, 1.0, |world| f32::from(body(world, "a#8").is_asleep)), (1.0, 1.0));
    assert_eq!([at(&world, "a#8"), at(&world, "domino")], [vec3(0.0, 7.5, 0.0), vec3(3.0, 0.024, 0.0)]);
    assert!(at(&world, "under").abs_diff_eq(vec3(6.0, 0.5, 0.0), 2e-3), "{}", at(&world, "under"));

    world.apply_impulse(world.find("a#8").unwrap(), Vec3::Z * 2000.0, Vec3::Y * 7.5);
    assert!(range_over(&mut world, 3.0, |world| at(world, "a").y).0 > 0.49);
    assert_near(at(&world, "a#8").y, 0.5, 0.25);
}

#[test]
fn one_that_is_put_to_sleep_under_one_that_moves_stays_on_the_floor() {
    let stack = "[[box]]\nname = 'a'\nat = [0, 0.5, 0]\nbody = true\nrepeat = { count = 2, step = [0, 1, 0] }";
    let mut world = after(0.3, &format!("{FLOOR}{stack}"));
    let [lower, upper] = ["a", "a#2"].map(|name| world.find(name).unwrap());
    world.rigid_body_mut(lower).unwrap().is_asleep = true;
    for _ in 0..60 {
        world.rigid_body_mut(upper).unwrap().angular_velocity = Vec3::Y * 2.0;
        world.step();
        assert_near(at(&world, "a").y, 0.5, 0.005);
    }
    assert!(!body(&world, "a").is_asleep);
}

#[test]
fn a_turntable_flings_nothing_at_any_angle() {
    let mut world = world_of("[[box]]\nsize = [6, 1, 6]\nspin = 60\n[[box]]\nname = 'a'\nat = [1, 1, 0]\nbody = true");
    assert_near(range_over(&mut world, 7.0, |world| body(world, "a").velocity.length()).1, 60_f32.to_radians(), 0.15);
}

#[test]
fn copies_and_kinds_are_bodies_each() {
    let world = after(
        1.5,
        "[map]\nfloor = 'floor'\nrows = ['cc']\nlegend.c = { class = 'crate', at = [0, 2, 0] }
         [kinds]\nfloor.box.size = [2, 1, 2]\ncrate = { box = {}, body.mass = 7 }
         [[entity]]\nclass = 'crate'\nname = 'slick'\nat = [2, 5, 1]\nbody.friction = 0
         [[sphere]]\nname = 'ball'\nat = [9, 0, 0]\nbody = true\nrepeat = { count = 3, step = [2, 0, 0] }",
    );
    assert_eq!(world.rigid_bodies().count(), 6);
    assert_eq!((body(&world, "slick").mass, body(&world, "slick").friction), (Some(7.0), 0.0));
    assert!(at(&world, "ball#3").x == 13.0 && at(&world, "ball#3").y < -10.0);
}

#[test]
fn a_scaled_child_falls_by_itself_and_a_plain_child_goes_with_its_body() {
    let mut world = world_of(&format!("{FLOOR}[[box]]\nname = 'a'\nat = [0, 3, 0]\nbody = true"));
    let [big, hat] = [vec3(5.0, 0.0, 0.0), Vec3::Y].map(|at| world.spawn(Entity::new("").with_prefab("crate").at(at)));
    world.get_mut(big).unwrap().transform *= Affine3A::from_scale(Vec3::splat(2.0));
    world.set_rigid_body(big, Some(RigidBody::default())).unwrap();
    [big, hat].into_iter().for_each(|id| world.set_parent(id, world.find("a")).unwrap());
    run(&mut world, 2.0);
    assert_near(world.mass_of(big).unwrap(), 4000.0, 1.0);
    assert_near(world.world_transform(big).unwrap().translation.y, 1.0, 0.02);
    assert_near(world.world_transform(hat).unwrap().translation.y, 1.5, 0.02);
}

#[test]
fn a_game_can_replace_the_solver() {
    let mut world = world_of("[[box]]\nname = 'a'\nbody.velocity = [0, 0, 60]");
    world.set_solver(|world| {
        for (id, velocity) in Vec::from_iter(world.rigid_bodies().map(|(id, body)| (id, body.velocity))) {
            let entity = world.get_mut(id).unwrap();
            entity.set_position(entity.position() + velocity / 60.0);
        }
    });
    run(&mut world, 1.0);
    assert_eq!(at(&world, "a"), Vec3::Z * 60.0);
    assert_eq!(crate::ground_at(&world, 0.0, 60.0), Some(0.5));
}

#[test]
fn a_frame_between_steps_shows_a_body_on_its_way() {
    let world = after(1.0, "gravity = 0\n[[box]]\nbody.velocity = [240, 0, 0]");
    let (mut renderer, camera) =
        (glyphray::Renderer::new().unwrap(), Camera::new(vec3(238.0, 0.0, 9.0), Vec3::X * 238.0));
    let mut is_seen_at = |time: f64| {
        let mut scene = Scene::new();
        world.add_to(&mut scene, camera, time);
        let size = glyphray::glam::UVec2::splat(65);
        renderer.pick(&scene, &glyphray::View::new(camera), size, 1.0, size / 2).unwrap().is_some()
    };
    assert!(is_seen_at(world.time() - 0.5 / 60.0) && !is_seen_at(world.time()));
}
