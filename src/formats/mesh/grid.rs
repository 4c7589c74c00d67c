//! Rows of vertices, joined by triangles.

use crate::scene::{MeshBuilder, Vertex};

/// Of all the patches, sweeps and lathes in a file.
pub(in crate::formats) const MOST_CURVED_TRIANGLES: usize = 10_000_000;
pub(in crate::formats) const TOO_MANY_CURVED: &str = "the curved surfaces are over the limit of 10 million triangles";

/// The front is the side from which rows run rightward and follow each other downward. Where two corners of a triangle are
/// at one place, as at a pole or a crease, it is left out.
pub(super) fn add_grid(
    builder: &mut MeshBuilder,
    [height, width]: [usize; 2],
    vertex: impl Fn(usize, usize) -> Vertex,
) {
    let mut upper: Vec<(glam::Vec3, u32)> = Vec::new();
    for row in 0..height {
        let vertices = (0..width).map(|column| vertex(row, column));
        let lower: Vec<_> = vertices.map(|vertex| (vertex.position, builder.add_vertex(vertex))).collect();
        for (&[a, b], &[c, d]) in upper.array_windows().zip(lower.array_windows()) {
            for [a, b, c] in [[a, c, d], [a, d, b]] {
                if a.0 != b.0 && b.0 != c.0 && c.0 != a.0 {
                    builder.add_triangle([a.1, b.1, c.1]);
                }
            }
        }
        upper = lower;
    }
}
