/// How light gets to the surfaces. Outside [`Direct`](Self::Direct) it bounces, and the sky and emissive surfaces give it too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[doc(alias = "global illumination")]
pub enum Lighting {
    /// Straight from the lights, with shadows.
    #[default]
    Direct,
    /// From a lightmap alone, with no shadow rays.
    Baked,
    /// Bounces from a lightmap, with direct light and shadows traced in each frame.
    Mixed,
    /// As [`Mixed`](Self::Mixed) with no bake: the bounces follow the lights and whatever moves.
    Dynamic,
    /// An unbiased path tracer. It is noisy until a view has many [samples](super::View::samples).
    #[doc(alias = "path tracing")]
    Traced,
}
