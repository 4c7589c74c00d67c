//! The measures of all a level's meshes, each counted once for every object that shows it.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DMat3, Vec3};

use super::topology::Topology;
use crate::level::Level;
use crate::scene::{Mesh, Shape};

#[derive(Default)]
pub(super) struct Geometry {
    pub vertices: u64,
    pub lines: u64,
    pub area: f64,
    /// None unless every mesh is closed.
    pub volume: Option<f64>,
    pub open_edges: u64,
    pub nonmanifold_edges: u64,
    pub shells: u64,
    pub flipped_triangles: u64,
}

fn area_of(mesh: &Mesh, matrix: DMat3) -> f64 {
    let side = |from: Vec3, to: Vec3| matrix * (to.as_dvec3() - from.as_dvec3());
    let triangles = mesh.0.faces().iter().map(|&corners| mesh.0.positions_of(corners));
    triangles.map(|[a, b, c]| side(a, b).cross(side(a, c)).length() / 2.0).filter(|area| area.is_finite()).sum()
}

impl Geometry {
    pub fn of(level: &Level) -> Self {
        let (mut this, mut topologies, mut areas, mut volume) = (Self::default(), HashMap::new(), HashMap::new(), 0.0);
        for object in level.objects() {
            let Shape::Mesh(mesh) = &object.shape else { continue };
            let (address, matrix) = (Arc::as_ptr(&mesh.0), object.transform.matrix3.as_dmat3());
            let topology = topologies.entry(address).or_insert_with(|| Topology::of(&mesh.0));
            this.vertices += topology.vertices + mesh.0.radii.len() as u64;
            this.lines += mesh.0.lines.as_ref().map_or(0, |lines| lines.pairs.len() as u64);
            this.open_edges += topology.open_edges.len() as u64;
            this.nonmanifold_edges += topology.nonmanifold_edges.len() as u64;
            this.shells += topology.shells;
            this.flipped_triangles += if topology.volume < 0.0 && topology.open_edges.is_empty() {
                mesh.0.faces().len() as u64 - topology.flipped_triangles
            } else {
                topology.flipped_triangles
            };
            volume += (topology.volume * matrix.determinant()).abs();

            // Copies that differ only by a turn and a scale are measured once.
            let (metric, scale) = (matrix.transpose() * matrix, matrix.x_axis.length_squared());
            let stretch = metric.to_cols_array().map(|entry| (entry / scale * 1e5).round() as i64);
            this.area += match scale > 0.0 {
                true => scale * *areas.entry((address, stretch)).or_insert_with(|| area_of(mesh, matrix) / scale),
                false => area_of(mesh, matrix),
            };
        }
        this.volume = (this.open_edges == 0 && this.shells > 0 && volume.is_finite()).then_some(volume);
        this
    }
}
