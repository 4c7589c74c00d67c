//! A rough copy of a vast mesh, which is quick enough to make and build for a first picture.

use glam::Vec3;

use crate::scene::{Mesh, Triangle};

/// The cells along the mesh's longest side. The first vertex in each stands for them all.
const CELLS: usize = 160;

pub(crate) fn preview_of(mesh: &Mesh) -> Mesh {
    let data = &mesh.0;
    let Some(bounds) = data.bounds else { return mesh.clone() };
    let cell = bounds.size().max_element() / (CELLS - 1) as f32;
    // One more than the index of each cell's vertex. Pages that stay zero cost nothing.
    let mut firsts = vec![0; CELLS.pow(3)];
    let first_in_cell = |(index, position): (u32, &Vec3)| {
        let [x, y, z] = ((position - bounds.min) / cell).to_array().map(|along| (along as usize).min(CELLS - 1));
        let first = &mut firsts[(x * CELLS + y) * CELLS + z];
        if *first == 0 && position.is_finite() {
            *first = index + 1;
        }
        first.checked_sub(1).unwrap_or(index)
    };
    let kept: Vec<u32> = (0..).zip(&data.vertices.positions).map(first_in_cell).collect();

    if data.is_cloud() {
        let points = (0..).zip(&kept).zip(&data.radii).filter(|&((index, &kept), _)| index == kept);
        let (vertices, radii) = points.map(|((index, _), radius)| (data.vertices.get(index), radius.max(cell))).unzip();
        return Mesh::of_points(vertices, radii, data.materials[0].clone());
    }
    let merged = |(index, corners): (u32, &[u32; 3])| {
        let corners @ [a, b, c] = corners.map(|corner| kept[corner as usize]);
        (a != b && b != c && c != a).then(|| Triangle { corners, ..data.primitive(index) })
    };
    mesh.with_only(&(0..).zip(&data.triangles).filter_map(merged).collect::<Vec<_>>())
}
