//! The noise functions, against plain Rust. Slopes are checked against differences.

use glyphray::glam::{DMat3, DVec3, IVec3, dvec3, ivec3};

use super::{probe, wall_of};
use crate::{assert_near, srgb_byte};

const SIZE: u32 = 12;

/// pcg3d.
fn hash(cube: IVec3) -> DVec3 {
    let stir = |v: IVec3| v.wrapping_add(ivec3(v.y, v.z, v.x).wrapping_mul(ivec3(v.z, v.x, v.y)));
    let once = stir(cube.wrapping_mul(IVec3::splat(1_664_525)).wrapping_add(IVec3::splat(1_013_904_223))).as_uvec3();
    (stir((once ^ (once >> 16_u32)).as_ivec3()).as_uvec3() >> 8_u32).as_dvec3() / f64::from(1 << 24)
}

/// `term` takes a corner's random numbers, and the point's offset from it.
fn on_lattice(point: DVec3, term: impl Fn(DVec3, DVec3) -> f64) -> f64 {
    let corners = (0..8).map(|index| point.floor() + ivec3(index & 1, index >> 1 & 1, index >> 2).as_dvec3());
    let of_corner = |corner: DVec3| {
        let weight = (1.0 - (point - corner).abs()).map(|t| t.powi(3) * (6.0 * t * t - 15.0 * t + 10.0));
        weight.element_product() * term(hash(corner.as_ivec3()) * 2.0 - 1.0, point - corner)
    };
    corners.map(of_corner).sum()
}

fn with_slope(point: DVec3, noise: impl Fn(DVec3) -> f64) -> DVec3 {
    let slope = |axis: DVec3| (noise(point + axis * 1e-5) - noise(point - axis * 1e-5)) / 2e-5;
    dvec3(noise(point), 0.2 * slope(DVec3::X), 0.2 * slope(DVec3::Y)) * 0.5 + 0.5
}

#[track_caller]
fn assert_shows(shown: i32, wanted: impl Fn(DVec3) -> DVec3) {
    let (gain, shift) = (2.5, dvec3(0.1, -7.0, 0.3));
    let picture = wall_of(&probe(shown, [("gain", (gain as f32).into()), ("shift", shift.as_vec3().into())]), SIZE);
    for (x, y) in (0..SIZE * SIZE).map(|index| (index % SIZE, index / SIZE)) {
        let [across, down] = [x, y].map(|pixel| (f64::from(pixel) + 0.5) * 2.0 / f64::from(SIZE) - 1.0);
        let color = wanted(dvec3(across, -down, 0.0) * gain + shift).clamp(DVec3::ZERO, DVec3::ONE);
        assert_near(picture.pixel(x, y), color.to_array().map(srgb_byte), 2);
    }
}

#[test]
fn value_noise_and_its_slope_agree_with_the_reference() {
    assert_shows(6, |point| with_slope(point, |at| on_lattice(at, |random, _| random.x)));
}

#[test]
fn an_octave_and_a_half_of_gradient_noise_agree_with_the_reference() {
    let turn = DMat3::from_cols_array(&[0.0, 0.8, 0.6, -0.8, 0.36, -0.48, -0.6, -0.48, 0.64]);
    let gradient = |at| 1.5 * on_lattice(at, DVec3::dot);
    assert_shows(7, |point| with_slope(point, |at| 0.75 * (gradient(at) + 0.25 * gradient(turn * at * 2.0 + 0.37))));
}

#[test]
fn cellular_noise_finds_the_two_nearest_seeds() {
    assert_shows(8, |point| {
        let cubes = (0..27).map(|index| point.floor().as_ivec3() + ivec3(index % 3, index / 3 % 3, index / 9) - 1);
        let mut offsets: Vec<_> = cubes.map(|cube| cube.as_dvec3() + hash(cube) - point).collect();
        offsets.sort_by(|a, b| a.length().total_cmp(&b.length()));
        dvec3(offsets[0].length(), offsets[1].length(), offsets[0].x + 1.0) * 0.5
    });
}
