//! The two families of kernels, which have to pass the same tests and draw the same pictures.

use std::process::Command;

use glyphray::{Kernels, Scene, Show, View};

use crate::{KERNELS, assert_alike, new_renderer, renderer};

/// This program runs again, less this file's tests.
#[test]
fn every_test_passes_with_the_other_family_too() {
    let other = if renderer().kernels() == Kernels::Cpu { "gpu" } else { "cpu" };
    let mut tests = Command::new(std::env::current_exe().unwrap());
    let output = tests.args(["--skip", "families::"]).env(KERNELS, other).output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && !report.contains(" 0 passed"), "with {KERNELS}={other}:\n{report}");
}

/// They differ by rounding, where a ray grazes an edge.
#[test]
fn the_families_draw_the_built_in_scenes_alike() {
    let mut renderers = [Kernels::Cpu, Kernels::Gpu].map(|kernels| new_renderer().with_kernels(kernels));
    assert_eq!(renderers.each_ref().map(|renderer| renderer.kernels()), [Kernels::Cpu, Kernels::Gpu]);
    for (name, show) in [
        ("showcase", Show::Shadows),
        ("showcase", Show::Color),
        ("lights", Show::Color),
        ("gallery", Show::Color),
        ("storm", Show::Color),
        ("lighthouse/harbour", Show::Color),
        ("lighthouse/tower", Show::Color),
    ] {
        let level = glyphray::load(format!("scenes/{name}.toml")).unwrap().level;
        let (mut scene, camera) = (Scene::new(), level.framing(1.6));
        level.add_to(&mut scene, camera, 1.5);
        let view = View::new(camera).with_show(show);
        let [packets, single] =
            renderers.each_mut().map(|renderer| renderer.render_pixels(&scene, &view, 160, 100).unwrap());
        println!("{name}");
        assert!(packets.pixels().iter().any(|pixel| *pixel != packets.pixel(0, 0)));
        assert_alike(&packets, &single, 1, 0.002);
    }
}
