//! Bodies in liquids, against Archimedes.

use glyphray::glam::vec3;

use super::*;

/// Its surface is at 0.
const LAKE: &str = "[[box]]\nname = 'lake'\nsize = [60, 10, 60]\nat = [0, -5, 0]\nliquid = true\n";

fn submerged(world: &World, name: &str) -> f32 {
    world.submerged(world.find(name).unwrap())
}

fn thing(table: &str, keys: &str, density: f32) -> String {
    format!("[[{table}]]\nname = 'a'\n{keys}\nbody.density = {density}\n")
}

/// Until it sleeps.
#[track_caller]
fn settled(level: &str) -> World {
    let mut world = world_of(level);
    for _ in 0..40 {
        run(&mut world, 1.0);
        if body(&world, "a").is_asleep {
            return world;
        }
    }
    panic!("it is still moving: {:?}", body(&world, "a"));
}

#[test]
fn a_box_of_density_six_tenths_floats_six_tenths_under() {
    let world = settled(&(thing("box", "size = [2, 1, 2]\nat = [0, 2, 0]\nrotate = [10, 20, 5]", 0.6) + LAKE));
    assert_near(at(&world, "a").y, 0.5 - 0.6, 0.005);
    assert_near(submerged(&world, "a"), 0.6, 0.005);
    // A cube of that density floats tilted.
    assert_near(submerged(&settled(&(thing("box", "at = [0, 1, 0]", 0.6) + LAKE)), "a"), 0.6, 0.005);
}

#[test]
fn a_plank_that_starts_on_end_lies_flat() {
    let world = settled(&(thing("box", "size = [0.1, 2, 0.4]\nat = [0, 0.5, 0]", 0.5) + LAKE));
    let thin_side = world.world_transform(world.find("a").unwrap()).unwrap().x_axis;
    assert!(thin_side.y.abs() > 0.999, "{thin_side}");
    assert_near(at(&world, "a").y, 0.0, 0.003);
}

#[test]
fn a_ball_and_a_hull_displace_their_weight_and_a_dense_body_sinks() {
    // A cap of half the radius is 5/32 of a ball.
    assert_near(at(&settled(&(thing("sphere", "radius = 1", 5.0 / 32.0) + LAKE)), "a").y, 0.5, 0.015);
    assert_near(submerged(&settled(&(thing("pyramid", "size = [2, 1, 2]", 0.3) + LAKE)), "a"), 0.3, 0.005);
    let brine = LAKE.replace("liquid = true", "liquid.density = 2");
    assert_near(submerged(&settled(&(thing("box", "size = [2, 0.5, 2]", 1.5) + &brine)), "a"), 0.75, 0.005);
    let bed = "[[box]]\nsize = [9, 1, 9]\nat = [0, -4.5, 0]\n";
    assert_near(at(&settled(&(thing("box", "", 2.0) + LAKE + bed)), "a").y, -3.5, 0.02);
}

#[test]
fn the_lightest_bodies_come_to_rest_even_from_the_depths_or_in_treacle() {
    let treacle = LAKE.replace("liquid = true", "liquid = { density = 100, drag = 1000 }");
    for (table, keys, liquid) in [
        ("box", "at = [0, -4, 0]\nrotate = [20, 0, 30]", LAKE),
        ("box", "size = [1, 0.01, 1]\nat = [0, 2, 0]", LAKE),
        ("sphere", "radius = 0.05\nat = [0, -1, 0]", LAKE),
        ("box", "at = [0, 0.6, 0]", &treacle),
    ] {
        let mut world = world_of(&(thing(table, keys, 0.001) + liquid));
        assert!(range_over(&mut world, 8.0, |world| at(world, "a").y).1 < 2.1, "{keys}");
        let (least, most) = range_over(&mut world, 1.0, |world| at(world, "a").y);
        assert!(least > -0.02 && most - least < 0.005, "{keys}: from {least} to {most}");
    }
}

#[test]
fn a_light_raft_bears_a_heavy_load() {
    let load = "[[box]]\nsize = 0.5\nat = [0, 0.5, 0]\nbody.mass = 960\n";
    let world = settled(&(thing("box", "size = [2.5, 0.5, 3.2]", 0.01) + LAKE + load));
    assert_near(submerged(&world, "a"), 0.25, 0.005);
}

#[test]
fn a_current_carries_what_floats() {
    let river = LAKE.replace("liquid = true", "liquid.current = [2, 0, -1]");
    let world = after(6.0, &(thing("box", "size = [1, 0.4, 1]", 0.5) + &river));
    assert!(body(&world, "a").velocity.abs_diff_eq(vec3(2.0, 0.0, -1.0), 0.02));
}

#[test]
fn liquids_that_touch_or_overlap_count_once() {
    let cells =
        "[[box]]\nsize = [0.5, 4, 9]\nat = [-4.1, -2, 0]\nliquid = true\nrepeat = { count = 16, step = [0.5, 0, 0] }
                 [[box]]\nsize = [1, 1.5, 1]\nat = [0.3, -1, 0.2]\nrotate = [0, 30, 0]\nliquid = true\n";
    for more in ["", LAKE] {
        assert_near(at(&settled(&(thing("box", "size = [2, 1, 2]", 0.6) + cells + more)), "a").y, -0.1, 0.005);
    }
}

#[test]
fn a_sleeper_wakes_when_the_level_moves_or_the_liquid_goes() {
    let mut world = settled(&(thing("box", "size = [2, 1, 2]", 0.5) + LAKE));
    let lake = world.find("lake").unwrap();
    world.get_mut(lake).unwrap().set_position(vec3(0.0, -4.0, 0.0));
    run(&mut world, 10.0);
    assert_near(at(&world, "a").y, 1.0, 0.01);
    assert!(body(&world, "a").is_asleep);
    world.remove(lake);
    run(&mut world, 1.0);
    assert_near(body(&world, "a").velocity.y, -G, 0.3);
}

#[test]
fn a_body_makes_one_splash_and_a_restored_one_goes_on_exactly() {
    let mut world = world_of(&(thing("box", "size = [1, 0.5, 1]\nat = [3, 2.25, 0]", 0.8) + LAKE));
    let (saved, events) = (world.snapshot(), run(&mut world, 3.0));
    let [WorldEvent::Splash { entity, liquid, point, speed, .. }] = events[..] else { panic!("{events:?}") };
    assert_eq!((Some(entity), liquid), (world.find("a"), world.find("lake")));
    assert!(point.abs_diff_eq(vec3(3.0, 0.0, 0.0), 0.1));
    assert_near(speed, (4.0 * G).sqrt(), 0.2);

    let end = world.snapshot();
    world.restore(&saved).unwrap();
    run(&mut world, 0.8);
    let afloat = world.snapshot();
    run(&mut world, 1.0);
    world.restore(&afloat).unwrap();
    run(&mut world, 2.2);
    assert!(world.snapshot() == end);
}

#[test]
fn the_part_that_is_under_has_the_volume_that_geometry_gives() {
    let share = |keys: &str, liquid: &str| submerged(&world_of(&format!("[[box]]\nname = 'a'\n{keys}\n{liquid}")), "a");
    // On an edge, what is under is a prism whose section is the square of its depth.
    assert_near(
        share(&format!("rotate = [0, 0, 45]\nat = [0, {}, 0]\nbody = true", 0.5_f32.sqrt() - 0.5), LAKE),
        0.25,
        1e-4,
    );
    for body in ["body = true", ""] {
        assert_near(share(&format!("at = [30.25, 0, 30]\n{body}"), LAKE), 0.25 * 0.5 * 0.5, 1e-4);
        assert_near(share(&format!("size = 2\n{body}"), "[[pyramid]]\nliquid = true"), 1.0 / 3.0 / 8.0, 1e-4);
        assert_near(
            share(&format!("size = 2\n{body}"), "[[sphere]]\nliquid = true"),
            std::f32::consts::FRAC_PI_6 / 8.0,
            0.003,
        );
    }
}

#[test]
fn the_later_liquid_wins_and_a_current_follows_the_levels_axes_and_its_copies() {
    let stream =
        "[[box]]\nat = [5, 0, 0]\nrotate = [0, 0, 20]\nliquid.current = [1, 0, 0]\nrepeat = { count = 2, turn = 90 }";
    let world = world_of(&format!("up = 'z'\n[[box]]\nsize = 30\nliquid = true\n{stream}"));
    let current = |at| world.liquid_at(at).map(|liquid| (liquid.current * 1e4).round() / 1e4);
    let found = [Vec3::X * 5.0, Vec3::NEG_Z * 5.0, Vec3::ZERO, Vec3::Y * 16.0, Vec3::NAN].map(current);
    assert_eq!(found, [Some(Vec3::X), Some(Vec3::NEG_Z), Some(Vec3::ZERO), None, None]);
}

#[test]
fn a_liquid_that_cannot_be_is_refused() {
    for (table, cause) in [
        ("[[box]]\nliquid.density = 0", "from 0.001 to 100"),
        ("[[box]]\nliquid.drag = nan", "drag"),
        ("[[box]]\nliquid.current = [1e9, 0, 0]", "a speed of up to"),
        ("[[box]]\nliquid = true\nbody = true", "a liquid cannot have `body`"),
        ("[[box]]\nliquid = true\nsolid = true", "cannot be `solid`"),
        ("[[box]]\nliquid = true\nsize = [1, 0, 1]", "flat"),
        ("[[disc]]\nliquid = true", "flat"),
    ] {
        let error = glyphray::parse_level(&format!("format = 1\n{table}"), "a.toml").unwrap_err().to_string();
        assert!(error.contains("a.toml:") && error.contains(cause), "{error}");
    }
}

#[test]
fn no_face_is_left_between_the_cells_of_a_pool_and_they_have_no_floor() {
    let level = crate::level(
        "map = { rows = ['ww', 'w.'], floor = 'tile', legend.w = 'pool' }
         kinds.tile.box = { size = [2, 1, 2] }
         kinds.pool.box = { at = [0, -1, 0], size = 2, liquid = true }",
    );
    let area = |object: &glyphray::Object| match &object.shape {
        glyphray::Shape::Mesh(mesh) => {
            let placed = mesh.triangles().map(|corners| corners.map(|it| object.transform.transform_point3(it)));
            placed.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
        }
        _ => 0.0,
    };
    // Three tops, three bottoms and eight sides. The cells overlap a little.
    assert_near(level.objects().map(area).sum(), 14.0 * 4.0, 0.5);
    assert_eq!(level.objects().filter(|object| object.is_solid).count(), 1);
}
