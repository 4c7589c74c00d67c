//! Light transport: the passes whose rays bounce.

mod bindings;
mod path_tracer;

pub(super) use path_tracer::PathTracer;
