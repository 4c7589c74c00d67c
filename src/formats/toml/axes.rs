//! `uv`: the directions in which a picture runs, rightward and downward, on a face of a box or of the sky.

use glam::Vec3;

use super::document::{Field, Result};
use crate::level::Up;
use crate::level::schema::AXES;
use crate::scene::{FaceLayout, Picture};

/// Two of the level's axes, as a change from the `usual` two in the world.
pub(super) fn read_layout(field: Field<'_>, usual: [Vec3; 2], up: Up) -> Result<FaceLayout> {
    let wrong = || field.expected("two axes that lie in the face, such as [\"+x\", \"-z\"]");
    let [right, down] = <[_; 2]>::try_from(field.list()?).map_err(|_| wrong())?;
    let wanted = [right.choice(&AXES)?, down.choice(&AXES)?].map(|axis| up.to_world(axis));
    FaceLayout::between(usual, wanted).ok_or_else(wrong)
}

/// A box's `uv`, whose keys are the axes that its faces look along.
pub(super) fn read_box_layouts(field: Field<'_>, up: Up) -> Result<[FaceLayout; 6]> {
    let table = field.table_of("face")?;
    let mut layouts = [FaceLayout::default(); 6];
    for (layout, (_, normal)) in layouts.iter_mut().zip(AXES) {
        let named = AXES.iter().find(|(_, axis)| up.to_world(*axis) == normal).and_then(|(name, _)| table.field(name));
        if let Some(field) = named {
            *layout = read_layout(field, FaceLayout::usual_axes(normal), up)?;
        }
    }
    Ok(layouts)
}

/// The picture that looks, laid the usual way, as this one would with `layout`.
pub(super) fn laid_out(picture: &Picture, layout: FaceLayout) -> Picture {
    let size = [picture.width(), picture.height()];
    let [width, height] = if layout.swaps { [size[1], size[0]] } else { size };
    Picture::from_fn(width, height, |x, y| {
        let place = if layout.swaps { [y, x] } else { [x, y] };
        let [x, y] = [0, 1].map(|axis| if layout.flips[axis] { size[axis] - 1 - place[axis] } else { place[axis] });
        picture.pixel(x, y)
    })
}
