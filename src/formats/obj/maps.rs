//! The texture maps of OBJ's materials.

use std::collections::HashMap;
use std::path::PathBuf;

use glam::{Affine2, Vec2};

use super::statements::Statement;
use crate::formats::io::files::Files;
use crate::formats::io::picture::{cutout_for_blending, has_alpha_channel};
use crate::scene::{Picture, Texture, Wrap};

pub(super) struct Map {
    path: PathBuf,
    scale: Vec2,
    offset: Vec2,
    wrap: Wrap,
}

impl Map {
    /// Options, then a file name that may hold spaces.
    pub fn parse(statement: &Statement<'_>, files: &mut Files) -> Option<Self> {
        let split = |text| str::split_once(text, char::is_whitespace).map(|(word, rest)| (word, rest.trim_start()));
        let (mut scale, mut offset, mut wrap) = (Vec2::ONE, Vec2::ZERO, Wrap::Repeat);
        let mut rest = statement.arguments;
        while let Some((option, after)) = split(rest).filter(|(word, _)| word.starts_with('-')) {
            let mut values = Vec::new();
            rest = after;
            while let Some((word, after)) =
                split(rest).filter(|(word, _)| values.is_empty() || word.parse::<f32>().is_ok())
            {
                values.push(word);
                rest = after;
            }
            let number = |index: usize| values.get(index)?.parse::<f32>().ok().filter(|number| number.is_finite());
            match option {
                "-s" => scale = Vec2::new(number(0).unwrap_or(1.0), number(1).unwrap_or(1.0)),
                "-o" => offset = Vec2::new(number(0).unwrap_or(0.0), number(1).unwrap_or(0.0)),
                "-clamp" if values == ["on"] => wrap = Wrap::Clamp,
                _ => {}
            }
        }
        let path = (!rest.is_empty()).then(|| files.folders.locate(statement.source.path, rest.trim_matches('"')))?;
        files.track(&path);
        Some(Self { path, scale, offset, wrap })
    }

    pub fn load(&self, files: &mut Files) -> Option<Texture> {
        let picture = files.read_picture(&self.path);
        let picture =
            picture.map_err(|error| files.warn(format_args!("{}; the texture is left out", error.headline()))).ok()?;
        // OBJ measures v from the bottom.
        let offset = Vec2::new(self.offset.x, 1.0 - self.scale.y - self.offset.y);
        let transform = Affine2::from_scale_angle_translation(self.scale, 0.0, offset);
        Some(Texture::new(picture).with_wrap(self.wrap, self.wrap).with_transform(transform))
    }
}

/// The picture of each pair of a colour map and a mask, and its cut-out threshold. Many materials may share an atlas.
#[derive(Default)]
pub(super) struct BaseTextures(HashMap<[Option<PathBuf>; 2], (Picture, Option<f32>)>);

impl BaseTextures {
    /// The colours with the mask for their alpha, and the threshold if there are holes.
    pub fn get(&mut self, maps: [Option<&Map>; 2], files: &mut Files) -> Option<(Texture, Option<f32>)> {
        let [colors, mask] = maps.map(|map| map?.load(files));
        let paths = maps.map(|map| Some(map?.path.clone()));
        let texture = colors.clone().or(mask.clone())?;
        let (picture, cutout) = self.0.entry(paths).or_insert_with_key(|paths| {
            let with_mask = mask.zip(paths[1].as_ref()).and_then(|(mask, path)| {
                let (colors, is_same_file) = (colors.as_ref().map(|colors| &colors.picture), paths[0] == paths[1]);
                let has_alpha = files.read(path).is_ok_and(|bytes| has_alpha_channel(&bytes));
                let is_opaque_grey = mask.picture.pixels().iter().all(|&[r, g, b, a]| a == 255 && r == g && g == b);
                // Blender names the colour map as the mask, and means its alpha.
                if is_same_file && (has_alpha || !is_opaque_grey) {
                    return None;
                }
                // Paint programs add an opaque alpha channel to masks that are drawn in grey.
                let made = files.make_picture(|| Ok(masked(colors, &mask.picture, has_alpha && !is_opaque_grey)));
                made.map_err(|cause| files.warn(format_args!("{}: {cause}; it is left out", path.display()))).ok()
            });
            let picture = with_mask.unwrap_or_else(|| texture.picture.clone());
            let cutout = cutout_for_blending(&picture);
            (picture, cutout)
        });
        Some((Texture { picture: picture.clone(), ..texture }, *cutout))
    }
}

/// The colours, or white, with the mask's alpha or else its luminance for their alpha.
fn masked(colors: Option<&Picture>, mask: &Picture, goes_by_alpha: bool) -> Picture {
    let (width, height) = (colors.unwrap_or(mask).width(), colors.unwrap_or(mask).height());
    Picture::from_fn(width, height, |x, y| {
        let [red, green, blue, _] = colors.map_or([255; 4], |colors| colors.pixel(x, y));
        let masking = mask.pixel(x * mask.width() / width, y * mask.height() / height);
        [red, green, blue, if goes_by_alpha { masking[3] } else { luma(masking) }]
    })
}

/// By Rec. 709's weights, in 256ths.
fn luma([red, green, blue, _]: [u8; 4]) -> u8 {
    ((54 * u32::from(red) + 183 * u32::from(green) + 19 * u32::from(blue)) >> 8) as u8
}
