//! Turns the geometry of a file into meshes: triangulation, normals, point clouds, and far coordinates.

mod assembly;
pub(super) mod dome;
pub(super) mod faces;
pub(super) mod lettering;
mod normals;
pub(super) mod points;
pub(super) mod polygon;
pub(super) mod positions;
pub(super) mod single;
