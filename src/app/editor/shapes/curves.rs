//! Adding points to a curve, and taking them out.

use glam::DVec3;

use super::cage::{Cage, Shape};
use super::points::rounded;
use crate::app::editor::source::{KeyPath, Source};
use crate::formats::toml_writer::{list, numbers};
use crate::level::geometry::Spline;

impl Cage {
    fn spline(&self) -> Result<(bool, bool, usize), String> {
        let Shape::Curve { spline, curve, is_lathe } = &self.shape else {
            return Err("only a curve has points to add".to_owned());
        };
        Ok((*spline == Spline::Bezier, curve.is_closed, if *is_lathe { 2 } else { 3 }))
    }

    /// Halves the segment after a point; or after the last, goes on as far again. Returns where the new point is in the level.
    pub fn add_point(&self, source: &mut Source, key_path: &KeyPath, after: usize) -> Result<DVec3, String> {
        let ((is_bezier, is_closed, length), count, points) =
            (self.spline()?, self.points.len(), key_path.join("points"));
        let (at, after) = (|index: usize| self.points[index % count], if is_bezier { after / 3 * 3 } else { after });
        let text = |point: DVec3| numbers(rounded(point, 4))[..length].to_vec();
        let (index, new) = match (is_bezier, after + 1 == count && !is_closed) {
            (false, true) => (count, vec![2.0 * at(after) - at(after - 1)]),
            (false, false) => (after + 1, vec![at(after).midpoint(at(after + 1))]),
            (true, true) => {
                (count, [1.0, 2.0, 3.0].map(|times| at(after) + (at(after) - at(after - 1)) * times).to_vec())
            }
            (true, false) => {
                // De Casteljau's construction leaves the shape as it is.
                let [a, b, c] = [0, 1, 2].map(|next| at(after + next).midpoint(at(after + next + 1)));
                source.set_numbers(&points, &[(vec![after + 1], text(a)), (vec![after + 2], text(c))])?;
                (after + 2, vec![a.midpoint(b), a.midpoint(b).midpoint(b.midpoint(c)), b.midpoint(c)])
            }
        };
        (index..).zip(&new).try_for_each(|(index, &point)| source.add_item(&points, &list(text(point)), index))?;
        Ok(self.place.transform_point3(new[if index == count && !is_closed { new.len() - 1 } else { new.len() / 2 }]))
    }

    /// On a Bezier curve, an anchor goes with its handles.
    pub fn remove_points(&self, source: &mut Source, key_path: &KeyPath, indices: &[usize]) -> Result<(), String> {
        let ((is_bezier, is_closed, _), count) = (self.spline()?, self.points.len());
        let of_index = |&index: &usize| match (index + 1) / 3 * 3 % count {
            _ if !is_bezier => vec![index],
            0 if is_closed => vec![0, 1, count - 1],
            0 => vec![0, 1, 2],
            last if last + 1 == count => vec![last - 2, last - 1, last],
            anchor => vec![anchor - 1, anchor, anchor + 1],
        };
        let gone = std::collections::BTreeSet::from_iter(indices.iter().flat_map(of_index));
        let points = key_path.join("points");
        gone.iter().rev().try_for_each(|index| source.remove(&points.join(index)))?;
        // A closed curve that has lost its first anchor now starts with a handle, which belongs at its end.
        if let Some(handle) =
            source.get(&points.join(0)).filter(|_| is_bezier && is_closed && gone.contains(&0)).map(|it| it.inline())
        {
            source.remove(&points.join(0)).and_then(|()| source.add_item(&points, &handle, usize::MAX))?;
        }
        Ok(())
    }
}
