//! Light transport: the passes whose rays bounce.

mod bindings;
mod denoiser;
mod path_tracer;

pub(super) use path_tracer::PathTracer;
