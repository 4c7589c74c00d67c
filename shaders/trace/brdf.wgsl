// How a surface reflects direct light: Lambert's diffuse, and a classic highlight or the BSDF's other lobes.
#expect PBR, PACKETS, FORWARD: bool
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

#if PBR
#import materials/gloss_texel
#if !FORWARD
#input gbuffer_gloss: rgba32uint
#endif

// The texel is fetched for each light, so that it takes no registers during traversal.
fn gloss_at(pixel: vec2u, normal: vec3f, wi: vec3f) -> vec3f {
    return PI * evaluate_gloss(widened(unpack_gloss(read_gbuffer_gloss(pixel))), normal, wi);
}

fn gloss_lobes(samples: GBufferSamples, wi: Vectors) -> Vectors {
#if PACKETS
    let normals = transpose(samples.normal);
    let directions = transpose(wi);
    return gather(
        gloss_at(lane_pixel(samples.pixel, 0u), normals[0], directions[0]),
        gloss_at(lane_pixel(samples.pixel, 1u), normals[1], directions[1]),
        gloss_at(lane_pixel(samples.pixel, 2u), normals[2], directions[2]),
        gloss_at(lane_pixel(samples.pixel, 3u), normals[3], directions[3]),
    );
#else
    return gloss_at(samples.pixel, samples.normal, wi);
#endif
}
#endif

// The BRDF, in units in which a white matt surface has 1.
fn evaluate_brdf(samples: GBufferSamples, wi: Vectors) -> Vectors {
    let specular = specular_lobe(samples, wi);
    var brdf = Vectors(samples.albedo[0] + specular, samples.albedo[1] + specular, samples.albedo[2] + specular);
#if PBR
    brdf += gloss_lobes(samples, wi);
#endif
    return brdf;
}

// The cosine term.
fn cosine_term(samples: GBufferSamples, wi: Vectors) -> Floats {
    let cosine = dots(samples.normal, wi);
    return select(max(cosine, Floats()), wrap_lighting(cosine), samples.is_billboard);
}
