//! Ray tracing: one frame's uploads, and the passes that deform, trace and light a scene.

mod deformer;
mod lights;
mod picker;
mod prepared_scene;
#[cfg(test)]
mod tests;
mod tracer;
mod view;

pub use picker::Pick;
pub(super) use tracer::Tracer;
