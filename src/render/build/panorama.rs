//! A panorama's records, as `sky/panorama.wgsl` reads them: a quadtree for sampling it, blurred copies and mipmaps.

use std::f32::consts::{PI, TAU};
use std::iter::successors;
use std::ops::Range;

use glam::{UVec2, Vec3A};

use crate::render::shader::records::{BLURRED_COPIES, Mip, NARROWEST_HALVING, QUADTREE_DEPTH, Texel};
use crate::scene::HdrPicture;

const WIDEST: u32 = 4096;
/// A pixel of each is about as wide as half its lobe.
const BLURRED_WIDTHS: [usize; BLURRED_COPIES as usize] = [256, 128, 64, 64, 32, 32, 32, 32];
/// The share of its peak at which a lobe is cut off.
const FAINTEST_WEIGHT: f32 = 1e-4;
/// Far brighter than the sun, and far from any overflow.
const BRIGHTEST: f32 = 1e9;

pub(crate) struct PanoramaRecords {
    quadtree: Vec<Texel>,
    /// The blurred copies, and then the halvings.
    mips: Vec<Map>,
}

impl PanoramaRecords {
    pub fn new(picture: &HdrPicture) -> Self {
        let width = picture.width().clamp(BLURRED_WIDTHS[0] as u32, WIDEST).next_power_of_two() as usize;
        let size = [picture.width(), picture.height()].map(|side| side as usize);
        let tamed = |light: f32| if light > 0.0 { light.min(BRIGHTEST) } else { 0.0 };
        let full = Map::resized(size, |index| picture.pixels()[index].map(tamed).into(), width);
        let halved = |map: &Map| Map::resized(map.size(), |index| map.pixels[index], map.width / 2);
        let halvings: Vec<_> =
            successors(Some(full), |last| (last.width > NARROWEST_HALVING as usize).then(|| halved(last))).collect();
        let blurred = (1..).zip(BLURRED_WIDTHS).map(|(step, narrower)| {
            halvings[(width / narrower).ilog2() as usize].blurred(step as f32 / BLURRED_COPIES as f32)
        });
        let (quadtree, mut mips) = (quadtree(&halvings[0]), Vec::from_iter(blurred));
        mips.extend(halvings);
        Self { quadtree, mips }
    }

    pub fn texel_count(&self) -> usize {
        self.quadtree.len() + self.mips.iter().map(|map| 1 + map.pixels.len() / 4).sum::<usize>()
    }

    pub fn pack(self, address: u32) -> Vec<Texel> {
        let (first_mip, mut texels) = (self.quadtree.len(), self.quadtree);
        texels.resize(first_mip + self.mips.len(), Texel::default());
        for (index, map) in self.mips.iter().enumerate() {
            let size = UVec2::from(map.size().map(|side| side as u32));
            texels[first_mip + index] = bytemuck::cast(Mip { size, pixels: address + texels.len() as u32, padding: 0 });
            texels.extend(map.pixels.as_chunks().0.iter().map(|four| four.map(pack_rgbe)));
        }
        texels
    }
}

/// Three bytes, times the float whose exponent is the fourth.
fn pack_rgbe(light: Vec3A) -> u32 {
    let exponent = ((light.max_element() * (256.0 / 255.0)).max(1e-20).to_bits() >> 23) - 7;
    let bytes = (light / f32::from_bits(exponent << 23) + 0.5).as_uvec3();
    bytes.x | bytes.y << 8 | bytes.z << 16 | exponent << 24
}

/// An equirectangular picture that is twice as wide as it is high.
struct Map {
    width: usize,
    pixels: Vec<Vec3A>,
}

impl Map {
    fn size(&self) -> [usize; 2] {
        [self.width, self.width / 2]
    }

    fn resized(size: [usize; 2], pixel: impl Fn(usize) -> Vec3A, width: usize) -> Self {
        let spans = |count: usize| (0..count).map(move |at| at as f32 / count as f32..(at + 1) as f32 / count as f32);
        Self { width, pixels: averaged(size, pixel, spans(width), spans(width / 2)) }
    }

    /// As a mirror of this roughness shows it from straight ahead. Karis, "Real Shading in Unreal Engine 4".
    fn blurred(&self, roughness: f32) -> Self {
        let ([width, height], alpha_squared) = (self.size(), roughness.powi(4));
        let lobe = |cosine: f32| {
            let ggx = alpha_squared / ((1.0 + cosine) / 2.0 * (alpha_squared - 1.0) + 1.0);
            ggx * ggx * cosine - FAINTEST_WEIGHT
        };
        let turns: Vec<_> = (0..width).map(|columns| (TAU * columns as f32 / width as f32).cos()).collect();
        let mut pixels = vec![Vec3A::ZERO; self.pixels.len()];
        for (y, sums) in pixels.chunks_mut(width).enumerate() {
            // The pixels of a row have the same weights, but shifted.
            let (mut total, (sine, cosine)) = (0.0, polar_angle(y, height).sin_cos());
            for (other, row) in self.pixels.chunks(width).enumerate() {
                let (other_sine, other_cosine) = polar_angle(other, height).sin_cos();
                let weight = |turn: &f32| lobe(cosine * other_cosine + sine * other_sine * turn) * other_sine;
                for (shift, weight) in turns.iter().map(weight).enumerate().filter(|&(_, weight)| weight > 0.0) {
                    let (left, right) = sums.split_at_mut(width - shift);
                    left.iter_mut().zip(&row[shift..]).for_each(|(sum, pixel)| *sum += pixel * weight);
                    right.iter_mut().zip(row).for_each(|(sum, pixel)| *sum += pixel * weight);
                    total += weight;
                }
            }
            sums.iter_mut().for_each(|sum| *sum /= total);
        }
        Self { width, pixels }
    }
}

fn polar_angle(row: usize, height: usize) -> f32 {
    PI * (row as f32 + 0.5) / height as f32
}

/// The mean by solid angle over each of a grid of cells, whose sides are spans of the picture from 0 to 1.
fn averaged(
    [width, height]: [usize; 2],
    pixel: impl Fn(usize) -> Vec3A,
    columns: impl Iterator<Item = Range<f32>>,
    rows: impl Iterator<Item = Range<f32>>,
) -> Vec<Vec3A> {
    let columns: Vec<_> = columns.map(|span| weights(span, width, |_| 1.0)).collect();
    let mut cells = Vec::new();
    for rows in rows.map(|span| weights(span, height, |row| polar_angle(row, height).sin())) {
        let of_column = |x: usize| rows.iter().map(|&(y, weight)| pixel(y * width + x) * weight).sum::<Vec3A>();
        let row: Vec<_> = (0..width).map(of_column).collect();
        cells.extend(columns.iter().map(|columns| columns.iter().map(|&(x, weight)| row[x] * weight).sum::<Vec3A>()));
    }
    cells
}

/// Which of `count` pixels a span covers, and their shares of it. It may go round past either end.
fn weights(span: Range<f32>, count: usize, area: impl Fn(usize) -> f32) -> Vec<(usize, f32)> {
    let [start, end] = [span.start, span.end].map(|share| share * count as f32);
    let weigh = |at: isize| {
        let index = at.rem_euclid(count as isize) as usize;
        (index, (end.min(at as f32 + 1.0) - start.max(at as f32)) * area(index))
    };
    let weights: Vec<_> = (start.floor() as isize..end.ceil() as isize).map(weigh).collect();
    let total: f32 = weights.iter().map(|(_, weight)| weight).sum();
    weights.into_iter().map(|(index, weight)| (index, weight / total)).collect()
}

/// From the root down. A leaf counts the light half a pixel beyond it too, since filtering spreads a sun that far.
fn quadtree(map: &Map) -> Vec<Texel> {
    let (side, margin) = (1_usize << QUADTREE_DEPTH, 1.0 / map.width as f32);
    let [longitude, latitude]: [&dyn Fn(usize) -> f32; 2] =
        [&|at| at as f32 / side as f32, &|at| (1.0 - 2.0 * at as f32 / side as f32).acos() / PI];
    let columns = (0..side).map(|x| longitude(x) - margin / 2.0..longitude(x + 1) + margin / 2.0);
    let rows = (0..side).map(|y| (latitude(y) - margin).max(0.0)..(latitude(y + 1) + margin).min(1.0));
    let leaves = averaged(map.size(), |index| map.pixels[index], columns, rows);

    // No leaf has a share of nothing, even in a black picture.
    let total: f64 = leaves.iter().map(|light| f64::from(light.element_sum())).sum();
    let least = (1e-3 * total / leaves.len() as f64).max(1e-20);
    let share = |light: &Vec3A| (f64::from(light.element_sum()) + least) / (total + least * leaves.len() as f64);
    let mut shares: Vec<_> = leaves.iter().map(|light| share(light) as f32).collect();
    let mut levels = Vec::new();
    for side in (0..QUADTREE_DEPTH).rev().map(|level| 1_usize << level) {
        let quarters = |node: usize| {
            let first = node / side * 4 * side + node % side * 2;
            [0, 1, 2 * side, 2 * side + 1].map(|offset| shares[first + offset])
        };
        let nodes: Vec<_> = (0..side * side).map(quarters).collect();
        shares = nodes.iter().map(|quarters| quarters.iter().sum()).collect();
        levels.push(nodes);
    }
    levels.into_iter().rev().flatten().map(|quarters| quarters.map(f32::to_bits)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::shader::records::QUADTREE_TEXELS;

    /// Over the sphere, of the first channel.
    fn mean(map: &Map) -> f32 {
        Map::resized(map.size(), |index| map.pixels[index], 2).pixels.iter().sum::<Vec3A>().x / 2.0
    }

    #[test]
    fn every_copy_keeps_the_power_of_a_sun_wherever_it_is() {
        for (row, tolerance) in [(50, 0.02), (20, 0.02), (0, 0.25)] {
            let pixels = (0..300 * 100).map(|index| [if index == row * 300 { 1e5 } else { 0.0 }; 3]).collect();
            let records = PanoramaRecords::new(&HdrPicture::new(300, 100, pixels));
            let wanted = 1e5 * polar_angle(row, 100).sin() * (PI / 100.0) * (TAU / 300.0) / (4.0 * PI);
            assert_eq!(records.quadtree.len(), QUADTREE_TEXELS as usize);
            for (index, map) in records.mips.iter().enumerate() {
                assert!((mean(map) / wanted - 1.0).abs() < tolerance, "{row}, {index}: {} for {wanted}", mean(map));
            }
        }
    }

    #[test]
    fn a_picture_that_is_black_or_not_finite_can_still_be_sampled() {
        for light in [0.0, -1.0, f32::NAN, f32::INFINITY] {
            let root = PanoramaRecords::new(&HdrPicture::new(1, 1, vec![[light; 3]])).quadtree[0];
            assert!(root.iter().all(|&share| (f32::from_bits(share) - 0.25).abs() < 1e-4), "{light}");
        }
    }
}
