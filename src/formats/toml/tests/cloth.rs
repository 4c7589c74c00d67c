//! `[[cloth]]` and its builder.

use glam::{Vec2, Vec3, vec2, vec3};

use crate::scene::{Cloth, Pin};
use crate::{Level, parse_level};

fn load(text: &str) -> Result<Level, String> {
    parse_level(&format!("format = 1\n{text}"), "a.toml").map(|loaded| loaded.level).map_err(|error| error.to_string())
}

#[test]
fn a_cloth_starts_upright_at_its_size_and_is_not_solid() {
    for (up, size) in [("y", vec3(2.0, 1.0, 0.0)), ("z", vec3(2.0, 0.0, 1.0))] {
        let level = load(&format!("up = '{up}'\n[[cloth]]\nsize = [2, 1]\npoints = 9")).unwrap();
        assert!(level.is_simulated() && !level.object(0).unwrap().is_solid);
        assert!(level.bounds().unwrap().size().abs_diff_eq(size, 1e-5));
        assert_eq!(level.triangle_count(), 2 * 8 * 4);
    }
    assert!(load("[kinds.banner]\ncloth = {}").unwrap().is_simulated());
}

#[test]
fn pleats_narrow_it_and_keep_its_area() {
    let level = load("[[cloth]]\nsize = [2, 1]\npoints = [41, 3]\ngather = 0.6").unwrap();
    let crate::Shape::Mesh(mesh) = &level.object(0).unwrap().shape else { panic!("it is a mesh") };
    let area: f32 = mesh.triangles().map(|[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).length() / 2.0).sum();
    assert!((area - 2.0).abs() < 1e-4 && (level.bounds().unwrap().size().x - 1.2).abs() < 1e-3);
}

#[test]
fn a_fault_names_its_place_and_its_cause() {
    let many_pins = format!("pins = [{}]", ["'top'"; 17].join(", "));
    for (keys, place, cause) in [
        ("weight = 0", "a.toml:3:", "0.01"),
        ("size = [1, nan]", "a.toml:3:", "number"),
        ("points = [2, 513]", "a.toml:3:", "512"),
        ("pins = ['tpo']", "a.toml:3:", "top"),
        ("pins = [{ at = [0, 2] }]", "a.toml:3:", "from 0 to 1"),
        ("pins = [{ at = 'top', follows = 'nobody' }]", "a.toml:3:", "nothing is called"),
        ("solid = true", "a.toml:3:", "solid"),
        (&many_pins, "a.toml:", "16"),
        ("repeat.count = 65", "a.toml:2:", "64"),
    ] {
        let error = load(&format!("[[cloth]]\n{keys}")).unwrap_err();
        assert!(error.contains(place) && error.contains(cause), "{keys}: {error}");
    }
}

#[test]
fn the_builder_refuses_what_is_out_of_range() {
    let plain = || Cloth::builder(Vec2::ONE);
    for (builder, cause) in [
        (Cloth::builder(vec2(f32::NAN, 1.0)), "width is NaN"),
        (Cloth::builder(Vec2::ZERO), "width is 0"),
        (plain().with_points(1, 9), "points along a side is 1"),
        (plain().with_weight(-1.0), "weight is -1"),
        (plain().with_pin(Pin::at(Vec2::INFINITY)), "place is inf"),
    ] {
        let error = builder.build().unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
