//! Collision queries against known answers, and the character controller against what a player would notice.

use glyphray::glam::{Quat, Vec2, Vec3, vec3};
use glyphray::{Body, Mesh, Object, Shape, Solids, Vertex};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn block(size: Vec3, at: Vec3) -> Object {
    Object::new(Shape::Box).scaled(size).translated(at)
}

fn solids(objects: impl IntoIterator<Item = Object>) -> Solids {
    let mut solids = Solids::new();
    objects.into_iter().enumerate().for_each(|(id, object)| solids.set(id, &object));
    solids
}

fn floor() -> Object {
    block(vec3(100.0, 1.0, 100.0), Vec3::NEG_Y * 0.5)
}

fn square() -> Mesh {
    let mut builder = Mesh::builder();
    let [a, b, c, d] = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]
        .map(|(x, z)| builder.add_vertex(Vertex::new(vec3(x, 0.0, z))));
    builder.add_triangle([a, b, c]);
    builder.add_triangle([a, c, d]);
    builder.build()
}

/// A person who goes at `velocity` for some seconds, under gravity.
fn walked(solids: &Solids, from: Vec3, velocity: Vec3, seconds: f32) -> Vec3 {
    let (mut body, mut fall) = (Body::new(from, 1.8, 0.3), 0.0);
    for _ in 0..(seconds * 60.0) as u32 {
        fall += 16.0 / 60.0;
        fall *= f32::from(solids.walk(&mut body, (velocity - Vec3::Y * fall) / 60.0).ground.is_none());
    }
    body.feet
}

#[test]
fn the_chapels_stair_leads_to_its_gallery() {
    let chapel = glyphray::load(concat!(env!("CARGO_MANIFEST_DIR"), "/scenes/chapel.toml")).unwrap().level;
    let solids = solids(chapel.objects().cloned());
    let mut feet = vec3(0.0, 0.0, 5.0);
    for (x, z) in [(0.0, -5.4), (1.7, -4.5), (2.5, -3.7), (3.1, -2.2), (3.2, 0.5), (0.0, 0.5)] {
        let way = vec3(x - feet.x, 0.0, z - feet.z);
        feet = walked(&solids, feet, 2.0 * way.normalize(), way.length() / 2.0);
    }
    assert!(feet.abs_diff_eq(vec3(0.0, 3.3, 0.5), 0.1), "{feet}");
}

#[test]
fn a_ray_meets_each_shape_where_it_is_drawn() {
    let frustum = Shape::Frustum { top: Vec2::ZERO };
    for (shape, height) in
        [(Shape::Box, 2.0), (frustum, 0.0), (Shape::Sphere, 3_f32.sqrt()), (Shape::Disc, 0.0), (square().into(), 0.0)]
    {
        for scale in [Vec3::splat(4.0), vec3(4.0, 4.0, -7.0)] {
            let solids = solids([Object::new(shape.clone())
                .scaled(scale)
                .rotated(Quat::from_rotation_y(3.0))
                .translated(Vec3::X * 9.0)]);
            let above = Vec3::X * 9.0 + Quat::from_rotation_y(3.0) * vec3(1.0, 10.0, 0.0);
            let hit = solids.ray(above, Vec3::NEG_Y * 20.0).unwrap();
            assert!((hit.point.y - height).abs() < 0.02 && hit.normal.y > 0.0, "{shape:?}: {hit:?}");
            assert_eq!(solids.ray(above, Vec3::NEG_Y * 7.0), None);
        }
    }
}

#[test]
fn sweeps_and_overlaps_follow_what_is_set_and_removed() {
    let (mut solids, ball) = (solids([block(Vec3::ONE, Vec3::X * 5.0)]), Body::new(Vec3::NEG_Y * 0.25, 0.0, 0.25));
    let hit = solids.sweep(&ball, Vec3::X * 9.0).unwrap();
    assert!(
        (hit.distance - 4.25).abs() < 1e-3
            && hit.normal.abs_diff_eq(Vec3::NEG_X, 1e-3)
            && (hit.point.x - 4.5).abs() < 1e-3,
        "{hit:?}"
    );
    assert!(solids.overlaps(&ball).is_empty());

    solids.set(0, &block(Vec3::ONE, Vec3::X * 0.7));
    solids.set(4, &block(Vec3::splat(3.0), Vec3::ZERO));
    assert_eq!((solids.overlaps(&ball), solids.carried(0, Vec3::ZERO)), (vec![0, 4], Vec3::X * -4.3));
    let mut ghost = block(Vec3::ONE, Vec3::ZERO);
    ghost.is_solid = false;
    solids.set(0, &ghost);
    solids.remove(4);
    assert!(solids.overlaps(&ball).is_empty() && solids.sweep(&ball, Vec3::X * 9.0).is_none());
}

#[test]
fn a_body_slides_along_a_wall_and_stops_in_a_corner() {
    let solids =
        solids([floor(), block(vec3(99.0, 9.0, 1.0), Vec3::Z * -2.5), block(vec3(1.0, 9.0, 99.0), Vec3::X * 9.5)]);
    for (seconds, wanted) in [(2.0, vec3(6.0, 0.0, -1.7)), (5.0, vec3(8.7, 0.0, -1.7))] {
        let feet = walked(&solids, Vec3::ZERO, vec3(3.0, 0.0, -3.0), seconds);
        assert!(feet.abs_diff_eq(wanted, 0.1), "{feet}");
    }
}

#[test]
fn a_body_climbs_stairs_at_any_pace_but_not_a_ledge() {
    for (rise, speed) in [(0.1, 4.0), (0.25, 0.6), (0.25, 4.0), (0.5, 1.0), (0.5, 7.0), (0.6, 4.0), (0.6, 0.6)] {
        let steps = (1..=5)
            .map(|step| block(vec3(40.0, rise, 9.0), vec3(20.5 + 0.5 * step as f32, rise * (step as f32 - 0.5), 0.0)));
        let solids = solids(steps.chain([floor()]));
        let feet = walked(&solids, Vec3::ZERO, Vec3::X * speed, 9.0 / speed);
        assert!((feet.y - if rise < 0.54 { 5.0 * rise } else { 0.0 }).abs() < 0.03, "{rise} at {speed}: {feet}");
        assert!(walked(&solids, feet, Vec3::NEG_X * speed, 9.0 / speed).y < 0.03);
    }
}

#[test]
fn a_body_rests_on_a_gentle_slope_and_slides_off_a_steep_one() {
    for (degrees, is_gentle) in [(15.0_f32, true), (45.0, true), (60.0, false)] {
        let ramp = block(vec3(60.0, 1.0, 60.0), Vec3::NEG_Y * 0.5).rotated(Quat::from_rotation_z(degrees.to_radians()));
        let solids = solids([floor(), ramp]);
        let climbed = walked(&solids, Vec3::NEG_X, Vec3::X * 4.0, 2.0);
        assert_eq!(climbed.x > 2.0, is_gentle, "{degrees}: {climbed}");
        let dropped = walked(&solids, vec3(2.0, 2.0 * degrees.to_radians().tan() + 0.4, 0.0), Vec3::ZERO, 3.0);
        assert_eq!(dropped.x > 1.9, is_gentle, "{degrees}: {dropped}");
    }
}

#[test]
fn a_moving_wall_pushes_a_body_along() {
    let (mut solids, mut body) = (solids([floor()]), Body::new(Vec3::ZERO, 1.8, 0.3));
    for step in 0..=120 {
        solids.set(1, &block(vec3(1.0, 4.0, 4.0), vec3(step as f32 / 20.0 - 1.0, 2.0, 0.0)));
        solids.walk(&mut body, Vec3::NEG_Y * 0.01);
    }
    assert!(body.feet.abs_diff_eq(Vec3::X * 5.8, 0.1), "{}", body.feet);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_stride_goes_through_a_floor_however_thin_wide_or_far(
        thickness in prop::sample::select(vec![0.0, 2.5e-6, 0.1, 5.0]),
        width in prop::sample::select(vec![400.0, 10_000.0]),
        is_mesh: bool,
        offset in (-500_f32..500.0, -100_f32..100.0),
        clutter in prop::collection::vec((-3_f32..3.0, -3_f32..3.0, 0_f32..3.0, 0.1_f32..3.0), 0..8),
        strides in prop::collection::vec((-1_f32..1.0, -1_f32..1.0, -30_f32..1.0, 1..20_u32), 1..20),
    ) {
        let origin = vec3(offset.0, offset.1, -offset.0);
        let ground = match is_mesh {
            true => Object::new(square()).scaled(Vec3::splat(width)),
            false => block(vec3(width, thickness, width), Vec3::NEG_Y * thickness / 2.0),
        };
        let clutter = clutter.iter().map(|&(x, z, y, size)| {
            block(Vec3::splat(size), Vec3::ZERO).rotated(Quat::from_rotation_x(x * y)).translated(vec3(x, y, z))
        });
        let solids = solids(clutter.chain([ground]).map(|object| object.translated(origin)));
        let mut body = Body::new(origin + Vec3::Y * 7.0, 1.8, 0.3);
        for (x, z, y, times) in strides {
            for _ in 0..times {
                solids.walk(&mut body, vec3(x / 2.0, y, z / 2.0));
                prop_assert!(body.feet.y - origin.y > -0.1, "{}", body.feet - origin);
            }
        }
    }

    #[test]
    fn a_wide_floor_or_one_of_many_tiles_leaves_a_walk_true_to_two_parts_in_a_hundred(width in 30_f32..2000.0, angle in 0_f32..6.3, is_tiled: bool) {
        let tile = |index: i32| block(vec3(2.0, 0.1, 2.0), vec3((index % 15 - 7) as f32 * 2.0, -0.05, (index / 15 - 7) as f32 * 2.0));
        let solids = if is_tiled { solids((0..225).map(tile)) } else { solids([block(vec3(width, 0.1, width), Vec3::NEG_Y * 0.05)]) };
        let velocity = Quat::from_rotation_y(angle) * Vec3::X * 4.0;
        let feet = walked(&solids, Vec3::ZERO, velocity, 3.0);
        prop_assert!(feet.abs_diff_eq(3.0 * velocity, 0.24), "{feet} and not {}", 3.0 * velocity);
    }
}
