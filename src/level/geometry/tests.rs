use glam::{DVec3, dvec3};
use proptest::prelude::*;

use super::*;

fn volume<T>(brush: &Brush<T>) -> f64 {
    let of_face =
        |face: &Face<T>| face.polygon.array_windows().map(|[b, c]| face.polygon[0].dot(b.cross(*c)) / 6.0).sum::<f64>();
    brush.faces.iter().map(of_face).sum()
}

fn point() -> impl Strategy<Value = DVec3> {
    [-4..=4, -4..=4, -4..=4].prop_map(|point: [i32; 3]| DVec3::from(point.map(f64::from)) / 2.0)
}

/// A cube with some corners cut off.
fn brush() -> impl Strategy<Value = Brush<()>> {
    (point(), prop::collection::vec(point(), 0..4)).prop_map(|(at, normals)| {
        let cube = Brush::between(at - 1.5, at + 1.5, ()).unwrap();
        let planes = normals.into_iter().filter_map(|normal| Plane::new(normal, normal.dot(at) + normal.length()));
        planes.fold(cube, |brush, plane| brush.clipped(plane, ()).unwrap())
    })
}

#[test]
fn planes_that_enclose_nothing_or_no_end_are_no_brush() {
    let planes = Brush::between(DVec3::ZERO, DVec3::ONE, ()).unwrap().planes();
    assert_eq!(Brush::new(&planes[1..]).err(), Some(Invalid::Open));
    assert_eq!(Brush::between(DVec3::ZERO, dvec3(1.0, 0.0, 1.0), ()).err(), Some(Invalid::Empty));
    assert_eq!(Brush::new(&[&planes[..], &planes[..]].concat()).unwrap().faces.len(), 6);
}

#[test]
fn a_smooth_curve_through_points_on_a_circle_is_that_circle() {
    let on_circle = |degrees: f64| dvec3(degrees.to_radians().cos(), 0.0, degrees.to_radians().sin()) * 3.0;
    for (degrees, is_closed, turn) in
        [(vec![0.0, 70.0, 180.0, 250.0], true, 360.0), (vec![0.0, 30.0, 100.0], false, 100.0_f64)]
    {
        let curve = Curve::new(degrees.into_iter().map(on_circle).collect(), Spline::Smooth, is_closed).unwrap();
        assert!((curve.length() / (3.0 * turn.to_radians()) - 1.0).abs() < 1e-3, "{}", curve.length());
        assert!(curve.stations(0.05).iter().all(|station| (station.point.length() - 3.0).abs() < 5e-3));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn what_is_left_and_what_is_taken_make_the_whole(whole in brush(), other in brush()) {
        let left: f64 = whole.without(&other, |_| ()).map_or(volume(&whole), |pieces| pieces.iter().map(volume).sum());
        let taken = Brush::new(&[whole.planes(), other.planes()].concat()).map_or(0.0, |both| volume(&both));
        prop_assert!((left + taken - volume(&whole)).abs() < 1e-3, "{left} + {taken}");
    }

    #[test]
    #[cfg(feature = "cli")]
    fn a_moved_vertex_gives_the_hull_or_is_refused(brush in brush(), which: prop::sample::Index, by in point()) {
        let mut places = brush.vertices().0;
        let count = places.len();
        prop_assert!((volume(&brush.reshaped(&places).unwrap()) - volume(&brush)).abs() < 1e-5);
        places[which.index(count)] += by;
        if let Ok(hull) = brush.reshaped(&places) {
            prop_assert!(hull.faces.iter().all(|face| !face.plane.is_below_any(&places, 1e-4)));
            prop_assert!(hull.corners().all(|corner| places.iter().any(|place| place.distance(corner) < 1e-3)));
        }
    }

    #[test]
    fn a_curve_is_followed_at_an_even_speed(points in prop::collection::vec(point(), 7), is_smooth: bool) {
        let curve = Curve::new(points, if is_smooth { Spline::Smooth } else { Spline::Bezier }, false).unwrap();
        let step = curve.length() / 1000.0;
        let places: Vec<_> = (0..=1000).map(|index| curve.at(step * f64::from(index)).point).collect();
        let strides = || places.array_windows().map(|[from, to]| from.distance(*to) / step);
        // A stride is shorter only round a cusp.
        prop_assert!(strides().all(|stride| stride < 1.05) && strides().filter(|&stride| stride < 0.99).count() < 10);
    }
}
