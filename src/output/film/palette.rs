//! One palette for all the frames of a film.
//!
//! Colours are counted exactly. The usual quantizers put them in bins eight steps wide, which bands a dark scene.

use glam::Vec3;

/// One index is kept for pixels that have not changed.
const MOST_COLORS: usize = 255;
/// The eye is most sensitive to green.
const CHANNEL_WEIGHTS: Vec3 = Vec3::new(0.8, 1.0, 0.6);
const REFINEMENTS: usize = 2;

/// A word for each of the 16 million colours: first how often it was seen, and later its index. Only the pages of those
/// that are seen take memory.
pub(super) struct Histogram(Vec<u32>);

#[derive(Clone, Copy)]
struct Bin {
    key: usize,
    color: Vec3,
    weight: f32,
}

fn key([red, green, blue]: [u8; 3]) -> usize {
    u32::from_be_bytes([0, red, green, blue]) as usize
}

impl Histogram {
    pub fn new() -> Self {
        Self(vec![0; 1 << 24])
    }

    pub fn count(&mut self, color: [u8; 3]) {
        self.0[key(color)] = self.0[key(color)].saturating_add(1);
    }

    /// Up to 255 colours, which are those that were seen if there are no more.
    pub fn into_palette(mut self) -> Palette {
        let seen = |(key, &count): (usize, &u32)| {
            let [_, rgb @ ..] = (key as u32).to_be_bytes().map(f32::from);
            // A wide sky must not take every colour from a small bright thing.
            Bin { key, color: Vec3::from(rgb) * CHANNEL_WEIGHTS, weight: (count as f32).powf(0.7) }
        };
        let mut seen: Vec<_> = self.0.iter().enumerate().filter(|(_, count)| **count > 0).map(seen).collect();
        let mut centers = cut(&mut seen);
        for round in 0..=REFINEMENTS {
            let mut sums = vec![(Vec3::ZERO, 0.0); centers.len()];
            for Bin { key, color, weight } in seen.iter().copied() {
                let distances = centers.iter().map(|center| center.distance_squared(color).to_bits());
                let nearest = distances.enumerate().min_by_key(|&(_, distance)| distance).map_or(0, |(index, _)| index);
                sums[nearest] = (sums[nearest].0 + (color - centers[nearest]) * weight, sums[nearest].1 + weight);
                self.0[key] = nearest as u32;
            }
            for (center, (offset, weight)) in centers.iter_mut().zip(sums).filter(|_| round < REFINEMENTS) {
                *center += offset / weight.max(1.0);
            }
        }
        let colors = centers.iter().map(|&center| (center / CHANNEL_WEIGHTS).round().as_u8vec3().to_array()).collect();
        Palette { colors, indices: self.0 }
    }
}

/// The mean of some colours, and their squared error along each axis.
fn spread(colors: &[Bin]) -> (Vec3, Vec3) {
    let sum = |value: &dyn Fn(Vec3) -> Vec3| {
        colors.iter().map(|seen| value(seen.color).as_dvec3() * f64::from(seen.weight)).sum::<glam::DVec3>()
    };
    let mean = (sum(&|color| color) / sum(&|_| Vec3::ONE)).as_vec3();
    (mean, sum(&|color| (color - mean) * (color - mean)).as_vec3())
}

/// Cuts the set with the most error at its mean, again and again, and gives the means.
fn cut(colors: &mut [Bin]) -> Vec<Vec3> {
    let mut sets = vec![(spread(colors), colors)];
    while sets.len() < MOST_COLORS {
        let errors = sets.iter().enumerate().filter(|(_, (_, set))| set.len() > 1);
        let Some((worst, _)) = errors.max_by_key(|(_, ((_, error), _))| error.max_element().to_bits()) else { break };
        let ((mean, error), set) = sets.swap_remove(worst);
        let axis = error.max_position();
        set.sort_unstable_by(|a, b| a.color[axis].total_cmp(&b.color[axis]));
        let middle = set.partition_point(|seen| seen.color[axis] <= mean[axis]).clamp(1, set.len() - 1);
        let (lower, upper) = set.split_at_mut(middle);
        sets.extend([(spread(lower), lower), (spread(upper), upper)]);
    }
    sets.into_iter().map(|((mean, _), _)| mean).collect()
}

pub(super) struct Palette {
    pub colors: Vec<[u8; 3]>,
    indices: Vec<u32>,
}

impl Palette {
    /// For a colour that was counted.
    pub fn index_of(&self, color: [u8; 3]) -> u8 {
        self.indices[key(color)] as u8
    }

    /// The index after the last colour.
    pub fn clear(&self) -> u8 {
        self.colors.len() as u8
    }

    /// The colours, and black for the clear one.
    pub fn bytes(&self) -> Vec<u8> {
        [self.colors.as_flattened(), &[0; 3]].concat()
    }
}
