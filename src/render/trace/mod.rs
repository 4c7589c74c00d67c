//! Ray tracing: one frame's uploads, and the passes that deform, trace and light a scene.

#[cfg(test)]
mod bsdf_tests;
mod deformer;
mod fluids;
mod guides;
mod lights;
mod lod_tolerance;
mod picker;
mod prepared_scene;
#[cfg(test)]
mod tests;
mod tracer;
mod transport_scene;
mod underwater;
mod view;

pub(super) use guides::Guides;
pub(super) use lights::light_record;
pub use picker::Pick;
pub(super) use prepared_scene::{Needs, PreparedScene};
pub(super) use tracer::Tracer;
pub(super) use transport_scene::TransportScene;
