//! Light transport: the passes whose rays bounce.

mod baker;
mod bindings;
mod denoiser;
mod gatherer;
mod lightmapper;
mod path_tracer;
mod radiance_cache;

pub(super) use baker::bake;
pub(super) use lightmapper::Lightmapper;
pub(super) use path_tracer::PathTracer;
