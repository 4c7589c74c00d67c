//! Turns the geometry of a file into meshes: triangulation, normals, point clouds, far coordinates, brushes and curved surfaces.

mod assembly;
pub(super) mod batch;
pub(super) mod dome;
pub(super) mod faces;
pub(super) mod grid;
pub(super) mod lettering;
mod normals;
mod overlaps;
pub(super) mod patches;
pub(super) mod points;
pub(super) mod polygon;
pub(super) mod positions;
pub(super) mod single;
pub(super) mod sweeps;
