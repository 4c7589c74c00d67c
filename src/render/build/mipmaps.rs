//! A picture's mipmaps, and their records: a `Mip` for each level, then the pixels of each.

use glam::{UVec2, Vec4};

use crate::render::shader::records::{Mip, Texel};
use crate::scene::{Picture, linear_from_srgb, srgb_from_linear};

/// Larger pictures are halved until they fit.
const LARGEST_SIDE: u32 = 2048;

/// What a picture's bytes stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    /// A colour, and its coverage.
    Srgb,
    /// Four numbers, such as those of a normal.
    Linear,
}

pub(crate) struct Mipmaps(Vec<Picture>);

impl Mipmaps {
    pub fn new(picture: &Picture, encoding: Encoding) -> Self {
        let curves = Curves::new();
        let halve = |picture: &Picture| match encoding {
            Encoding::Srgb => curves.halve(picture),
            Encoding::Linear => halve_linear(picture),
        };
        let longest = |picture: &Picture| picture.width().max(picture.height());
        let halvings = std::iter::successors(Some(picture.clone()), |last| (longest(last) > 1).then(|| halve(last)));
        Self(halvings.skip_while(|mip| longest(mip) > LARGEST_SIDE).collect())
    }

    pub fn size(&self) -> UVec2 {
        UVec2::new(self.0[0].width(), self.0[0].height())
    }

    pub fn texel_count(&self) -> usize {
        self.0.iter().map(|mip| 1 + mip.pixels().len().div_ceil(4)).sum()
    }

    pub fn pack(&self, address: u32) -> Vec<Texel> {
        let mut texels = vec![Texel::default(); self.0.len()];
        for (level, mip) in self.0.iter().enumerate() {
            let size = UVec2::new(mip.width(), mip.height());
            texels[level] = bytemuck::cast(Mip { size, pixels: address + texels.len() as u32, padding: 0 });
            let texel =
                |four: &[[u8; 4]]| std::array::from_fn(|i| four.get(i).map_or(0, |pixel| u32::from_le_bytes(*pixel)));
            texels.extend(mip.pixels().chunks(4).map::<Texel, _>(texel));
        }
        texels
    }
}

/// sRGB's curve both ways, as tables. The way back is indexed by the square root of the light.
struct Curves {
    linear: [f32; 256],
    srgb: [u8; 1024],
}

impl Curves {
    fn new() -> Self {
        Self {
            linear: std::array::from_fn(|byte| linear_from_srgb(byte as f32 / 255.0)),
            srgb: std::array::from_fn(|root| (srgb_from_linear((root as f32 / 1023.0).powi(2)) * 255.0).round() as u8),
        }
    }

    /// Averages in linear light. Clear pixels count for little, or their colour would bleed out.
    fn halve(&self, picture: &Picture) -> Picture {
        let decode = |pixel: [u8; 4]| {
            let [red, green, blue, alpha] = pixel.map(usize::from);
            Vec4::new(self.linear[red], self.linear[green], self.linear[blue], 1.0) * (alpha + 1) as f32
        };
        halve(picture, decode, |sum, count| {
            let byte = |light: f32| self.srgb[((light / sum.w).sqrt() * 1023.0 + 0.5) as usize];
            [byte(sum.x), byte(sum.y), byte(sum.z), (sum.w / count - 0.5) as u8]
        })
    }
}

fn halve_linear(picture: &Picture) -> Picture {
    let decode = |pixel: [u8; 4]| Vec4::from(pixel.map(f32::from));
    halve(picture, decode, |sum, count| (sum / count + 0.5).to_array().map(|mean| mean as u8))
}

/// `encode` is given the sum of the decoded pixels that become one, and their count.
fn halve(picture: &Picture, decode: impl Fn([u8; 4]) -> Vec4, encode: impl Fn(Vec4, f32) -> [u8; 4]) -> Picture {
    let (width, height) = ((picture.width() / 2).max(1), (picture.height() / 2).max(1));
    let span = |at: u32, half: u32, whole: u32| 2 * at..if at + 1 == half { whole } else { 2 * at + 2 };
    Picture::from_fn(width, height, |x, y| {
        let (mut sum, mut count) = (Vec4::ZERO, 0.0);
        for row in span(y, height, picture.height()) {
            for column in span(x, width, picture.width()) {
                sum += decode(picture.pixel(column, row));
                count += 1.0;
            }
        }
        encode(sum, count)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn black_and_white_average_in_linear_light_down_to_one_pixel() {
        let stripes = Picture::from_fn(6, 3, |x, _| if x % 2 == 0 { [0, 0, 0, 255] } else { [255; 4] });
        let mips = Mipmaps::new(&stripes, Encoding::Srgb).0;
        assert_eq!(mips.iter().map(|mip| (mip.width(), mip.height())).collect::<Vec<_>>(), [(6, 3), (3, 1), (1, 1)]);
        assert!(matches!(mips[2].pixels(), [[187 | 188, _, _, 255]]), "{:?}", mips[2].pixels());
    }

    #[test]
    fn numbers_average_as_they_are_whatever_their_alpha() {
        let pair = Picture::new(2, 1, vec![[0, 100, 255, 0], [255, 200, 255, 100]]);
        assert_eq!(Mipmaps::new(&pair, Encoding::Linear).0[1].pixels(), [[128, 150, 255, 50]]);
    }

    #[test]
    fn a_huge_picture_starts_at_the_first_halving_that_fits() {
        assert_eq!(Mipmaps::new(&Picture::from_fn(5000, 4, |_, _| [9; 4]), Encoding::Srgb).size(), UVec2::new(1250, 1));
    }
}
