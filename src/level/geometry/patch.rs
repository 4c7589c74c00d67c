//! A Bezier patch, as Quake III has them: a grid of control points, of which each three by three make a biquadratic piece.

use glam::{DVec2, DVec3};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ControlPoint {
    pub position: DVec3,
    pub uv: DVec2,
}

#[derive(Clone, Debug)]
pub(crate) struct Patch {
    /// There is an odd number of them, from 3, and of the points in each.
    pub rows: Vec<Vec<ControlPoint>>,
}

impl Patch {
    pub const MOST_ACROSS: usize = 255;

    /// An error says what is wrong with the grid.
    pub fn new(rows: Vec<Vec<ControlPoint>>) -> Result<Self, String> {
        let (height, width) = (rows.len(), rows.first().map_or(0, Vec::len));
        if let Some(odd) = rows.iter().find(|row| row.len() != width) {
            return Err(format!("its first row has {width} points, and another has {}", odd.len()));
        }
        if ![height, width].iter().all(|count| count % 2 == 1 && (3..=Self::MOST_ACROSS).contains(count)) {
            let most = Self::MOST_ACROSS;
            return Err(format!(
                "it has {height} rows of {width} points, and each has to be an odd number from 3 to {most}"
            ));
        }
        let cells = rows.array_windows().flat_map(|[upper, lower]| upper.array_windows().zip(lower.array_windows()));
        let has_area = |([a, b], [c, d]): (&[ControlPoint; 2], &[ControlPoint; 2])| {
            let [one, other] = [d.position - a.position, c.position - b.position];
            one.cross(other).length() > 1e-9 * one.length() * other.length()
        };
        if cells.into_iter().any(has_area) { Ok(Self { rows }) } else { Err("it has no area".to_owned()) }
    }

    /// The control points of each piece.
    pub fn pieces(&self) -> impl Iterator<Item = [[ControlPoint; 3]; 3]> {
        let of_rows = |rows: &[Vec<ControlPoint>; 3]| {
            let piece = |column: usize| rows.each_ref().map(|row| [0, 1, 2].map(|next| row[column + next]));
            Vec::from_iter((0..rows[0].len() - 2).step_by(2).map(piece))
        };
        self.rows.array_windows().step_by(2).flat_map(of_rows)
    }

    /// Lays a texture along the rows and down the columns. It repeats every `tile` units of the longest, or else covers it once.
    pub fn wrap_texture(&mut self, tile: Option<f64>) {
        let (height, width) = (self.rows.len(), self.rows[0].len());
        let at = |row: usize, column: usize| self.rows[row][column].position;
        let across = coordinates(width, height, |along, line| at(line, along), tile);
        let down = coordinates(height, width, at, tile);
        for (row, &v) in self.rows.iter_mut().zip(&down) {
            row.iter_mut().zip(&across).for_each(|(point, &u)| point.uv = DVec2::new(u, v));
        }
    }
}

/// One for each of `count` control points along some `lines`.
fn coordinates(count: usize, lines: usize, at: impl Fn(usize, usize) -> DVec3, tile: Option<f64>) -> Vec<f64> {
    let mut all = vec![0.0];
    for first in (0..count - 2).step_by(2) {
        // A quadratic arc is about as long as two parts of its chord and one of its control polygon.
        let halves = |line: usize| {
            let [a, b, c] = [0, 1, 2].map(|next| at(first + next, line));
            let legs = DVec2::new(a.distance(b), b.distance(c));
            legs * (2.0 * a.distance(c) / legs.element_sum().max(f64::MIN_POSITIVE) + 1.0) / 3.0
        };
        let longest = (0..lines).step_by(2).map(halves).max_by(|a, b| a.element_sum().total_cmp(&b.element_sum()));
        let (start, longest) = (all[first], longest.unwrap_or_default());
        all.extend([start + longest.x, start + longest.element_sum()]);
    }
    let repeat = tile.unwrap_or(all[count - 1]).max(f64::MIN_POSITIVE);
    all.into_iter().map(|length| length / repeat).collect()
}
