//! A fluid's keys and settings. Its solver is tested in `src/render/simulate/fluid/`.

use glyphray::glam::{Vec3, vec3};
use glyphray::scene::{Fluid, FluidDrain, FluidSource};

fn load(text: &str) -> Result<glyphray::Level, String> {
    let loaded = glyphray::load_embedded("a.toml", &[("a.toml", format!("format = 1\n{text}").as_bytes())]);
    loaded.map(|loaded| loaded.level).map_err(|error| error.to_string())
}

#[test]
fn a_fluid_is_its_box_whichever_axis_is_up() {
    for up in ["y", "z"] {
        let level = load(&format!("up = '{up}'\n[[fluid]]\nat = [1, 0, 0]\nsize = [1, 2, 3]")).unwrap();
        let object = level.objects().next().unwrap();
        assert!(level.is_simulated() && !object.is_solid);
        assert!(object.bounds().unwrap().max.abs_diff_eq(vec3(1.5, 1.0, 1.5), 1e-5), "{up}");
    }
}

#[test]
fn a_bad_key_is_an_error_with_its_line_and_cause() {
    let many = format!("sources = [{}]", "{ velocity = [0, 1, 0] }, ".repeat(17));
    for (keys, place, cause) in [
        ("cell = 0.01", "a.toml:2", "100 x 100 x 100 cells of 0.01, and may have 262144 in all"),
        ("cell = 0.001", "a.toml:2", "may have 256 each way"),
        ("cell = 2", "a.toml:2", "needs at least 2 each way"),
        ("size = [1, 0, 1]", "a.toml:3", "size"),
        ("viscosity = -1", "a.toml:3", "viscosity"),
        ("fill = nan", "a.toml:3", "fill"),
        ("sources = [{ velocity = [0, 0, 0] }]", "a.toml:3", "no speed"),
        ("drains = [{ size = 1, follows = 'plug' }]", "a.toml:3", "nothing is called"),
        (&many, "a.toml:2", "count of sources is 17"),
    ] {
        let error = load(&format!("[[fluid]]\n{keys}")).unwrap_err();
        assert!(error.contains(place) && error.contains(cause), "{keys}: {error}");
    }
}

#[test]
fn a_bad_setting_is_an_error_that_names_it() {
    let usual = || Fluid::builder(Vec3::ONE);
    for (fluid, name) in [
        (Fluid::builder(Vec3::NAN), "size"),
        (usual().with_cell(0.0), "cell"),
        (usual().with_depth(-1.0), "fill"),
        (usual().with_fill(Vec3::NAN, Vec3::ONE), "fill"),
        (usual().with_viscosity(f32::INFINITY), "viscosity"),
        (usual().with_capacity(2.0), "capacity"),
        (usual().with_source(FluidSource::new(Vec3::ZERO, -1.0, Vec3::Y)), "source's radius"),
        (usual().with_drain(FluidDrain::new(Vec3::NAN, Vec3::ONE)), "drain's place"),
    ] {
        let error = fluid.build().unwrap_err().to_string();
        assert!(error.contains(name), "{error}");
    }
}
