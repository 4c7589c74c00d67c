// How a surface reflects direct light: Lambert's diffuse, and one specular lobe.
#import shading/gbuffer_input
#import shading/lights
#import shared/math

// The GGX distribution, scaled so that the roughest surface at strength 1 adds a quarter.
fn specular_lobe(samples: GBufferSamples, wi: Vectors) -> Floats {
    let wo = toward_eye(samples.position);
    let halfway = wi + wo;
    let along = dots(samples.normal, halfway);
    let cosine_squared = along * along / nonzero(dots(halfway, halfway));
    let alpha = samples.roughness * samples.roughness;
    let lobe = alpha / (cosine_squared * (alpha * alpha - 1.0) + 1.0);
    return samples.specular * 0.25 * lobe * lobe;
}

// The BRDF, in units in which a white matt surface has 1.
fn evaluate_brdf(samples: GBufferSamples, wi: Vectors) -> Vectors {
    let specular = specular_lobe(samples, wi);
    return Vectors(samples.albedo[0] + specular, samples.albedo[1] + specular, samples.albedo[2] + specular);
}

// The cosine term.
fn cosine_term(samples: GBufferSamples, wi: Vectors) -> Floats {
    let cosine = dots(samples.normal, wi);
    return select(max(cosine, Floats()), wrap_lighting(cosine), samples.is_billboard);
}
