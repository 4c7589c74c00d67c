//! The view from inside a liquid.

use glyphray::glam::Vec3;
use glyphray::scene::Liquid;
use glyphray::{Color, Material, Object, Shape};

use crate::{assert_near, darkness, facing_wall, pixels, plain_wall, srgb_byte};

#[test]
fn under_water_light_fades_by_the_distance_that_it_goes_through_the_liquid() {
    let left = [0.25, 0.5, 0.75];
    let clear =
        Material::new(Color::WHITE).with_transmission(1.0).with_attenuation(Color::linear(0.25, 0.5, 0.75), 1.0);
    // The eye is 1 from the wall, and the liquid reaches this far from the eye. The last one is behind the eye.
    for reach in [2.0_f32, 0.5, -0.5] {
        let mut pool = Object::new(Shape::Box).scaled(Vec3::splat(4.0)).translated(Vec3::Z * (3.0 - reach));
        pool.is_visible = false;
        let mut scene = darkness();
        scene.add(plain_wall(&Material::new(Color::WHITE).unlit()));
        scene.add(pool.with_material(&clear).filled_with(Liquid::default()));
        let wanted = left.map(|left: f64| srgb_byte(left.powf(reach.clamp(0.0, 1.0).into())));
        // Even in the dark, the liquid scatters a little light to the eye.
        assert_near(pixels(&scene, facing_wall(), 33, 33).pixel(16, 16), wanted, 3);
    }
}
