//! Line segments, which are traced as thin tubes.

use std::sync::Arc;

use super::{Lines, Mesh};
use crate::scene::{Bounds, Vertex};

impl Lines {
    /// A tube has this many sides, and twice as many triangles.
    pub const SIDES: u32 = 4;

    /// Tubes that are about a pixel wide where all of them fill a terminal, or thinner if the lines are short.
    pub fn into_mesh(self) -> Mesh {
        let ends = || self.ends().filter(|ends| ends.iter().all(|end| end.is_finite()));
        let span = Bounds::around(ends().flatten()).map_or(0.0, |bounds| bounds.size().length());
        let mean_length = ends().map(|[from, to]| from.distance(to)).sum::<f32>() / self.pairs.len() as f32;
        Arc::new(self).tubes((mean_length / 10.0).max(span / 1500.0).min(span / 200.0))
    }

    pub fn tubes(self: &Arc<Self>, radius: f32) -> Mesh {
        let (source, mut builder) = (&self.source.0, Mesh::builder().standing_for(self.clone()));
        builder.set_material(&self.material);
        let mut sources = Vec::new();
        for (pair, [from, to]) in self.pairs.iter().zip(self.ends()) {
            let Some(along) = (to - from).as_dvec3().try_normalize().map(|along| along.as_vec3()) else { continue };
            let (across, over) = along.any_orthonormal_pair();
            let first = sources.len() as u32;
            for normal in [across, over, -across, -over] {
                // A tube goes a little past each end, which closes the corner where two meet.
                for (&index, outward) in pair.iter().zip([-along, along]) {
                    let vertex = source.vertices.get(index);
                    let position = vertex.position + (normal + outward / 2.0) * radius;
                    let color = if self.are_tinted { vertex.color } else { [u8::MAX; 4] };
                    builder.add_vertex(Vertex { position, normal, color, ..vertex });
                    sources.push(index as usize);
                }
            }
            for side in 0..Self::SIDES {
                let [this, next] = [side, (side + 1) % Self::SIDES].map(|side| first + 2 * side);
                builder.add_triangle([this, next, next + 1]);
                builder.add_triangle([this, next + 1, this + 1]);
            }
        }
        match source.rigging.as_ref().filter(|_| !sources.is_empty()) {
            Some(rigging) => {
                builder.build_rigged(picked(&rigging.influences, &sources), picked(&rigging.targets, &sources))
            }
            None => builder.build(),
        }
    }
}

fn picked<T: Copy>(lists: &[Vec<T>], indices: &[usize]) -> Vec<Vec<T>> {
    lists.iter().map(|list| indices.iter().map(|&index| list[index]).collect()).collect()
}
