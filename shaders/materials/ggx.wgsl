// The GGX microfacet distribution, with Smith's height-correlated masking. `alpha` is the square of the roughness.
// Heitz, "Understanding the Masking-Shadowing Function in Microfacet-Based BRDFs".
#import shared/math

// No lobe is a delta: the smoothest is a quarter of a degree wide.
const MIN_ROUGHNESS = 0.045;

// The sine comes from a cross product, since 1 - cos² has no digits left where a smooth lobe is.
fn ggx_distribution(normal: vec3f, facet: vec3f, alpha: f32) -> f32 {
    let aside = cross(normal, facet);
    let along = dot(normal, facet);
    let spread = dot(aside, aside) / alpha + along * along * alpha;
    return select(0.0, 1.0 / max(PI * spread * spread, 1e-20), along > 0.0);
}

// The cosine times 1 + 2Λ.
fn smith_term(cosine: f32, alpha: f32) -> f32 {
    return sqrt(mix(cosine * cosine, 1.0, alpha * alpha));
}

// The BRDF of facets that are perfect mirrors.
fn ggx_brdf(normal: vec3f, facet: vec3f, cos_o: f32, cos_i: f32, alpha: f32) -> f32 {
    let masking = cos_i * smith_term(cos_o, alpha) + cos_o * smith_term(cos_i, alpha);
    return 0.5 * ggx_distribution(normal, facet, alpha) / max(masking, 1e-7);
}

// A facet that `wo` sees. Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical Caps".
fn sample_facet(normal: vec3f, wo: vec3f, alpha: f32, u: vec2f) -> vec3f {
    let basis = basis_of(normal);
    let stretch = vec3f(alpha, alpha, 1.0);
    let seen_from = normalize((wo * basis) * stretch);
    let z = 1.0 - u.x * (1.0 + seen_from.z);
    let on_cap = vec3f(in_disc(vec2f(saturate(1.0 - z * z), u.y)), z);
    let facet = (on_cap + seen_from) * stretch;
    return basis * normalize(vec3f(facet.xy, max(facet.z, 1e-6)));
}

// The density of `sample_facet`, over the cosine between the facet and `wo`.
fn projected_facet_pdf(normal: vec3f, wo: vec3f, facet: vec3f, alpha: f32) -> f32 {
    let cos_o = dot(normal, wo);
    return 2.0 * ggx_distribution(normal, facet, alpha) / (cos_o + smith_term(cos_o, alpha));
}

// The facet that reflects one direction into the other.
fn halfway_between(wo: vec3f, wi: vec3f) -> vec3f {
    let sum = wo + wi;
    return sum * inverseSqrt(max(dot(sum, sum), 1e-20));
}

// The density of the reflection of `wo` in a sampled facet.
fn reflection_pdf(normal: vec3f, wo: vec3f, facet: vec3f, alpha: f32) -> f32 {
    return 0.25 * projected_facet_pdf(normal, wo, facet, alpha);
}

// In Schlick's approximation, the reflectance is `mix(f0, f90, schlick_weight(cosine))`.
fn schlick_weight(cosine: f32) -> f32 {
    let rest = saturate(1.0 - cosine);
    return rest * rest * rest * rest * rest;
}

// A polynomial of degree 3 in each variable. A column has the coefficients of one power of `y`.
fn bicubic(coefficients: mat4x4f, x: f32, y: f32) -> f32 {
    return dot(vec4f(1.0, x, x * x, x * x * x), coefficients * vec4f(1.0, y, y * y, y * y * y));
}

// The lobe, integrated over all the directions that light comes from.
struct GgxAlbedo {
    // What is left after one bounce among perfect mirrors.
    energy: f32,
    // The mean of `schlick_weight` over that.
    grazing: f32,
}

// Least-squares fits to the integrals, for cosines from 0.01. Each is within 0.01.
fn ggx_albedo(cos_o: f32, roughness: f32) -> GgxAlbedo {
    const LOSS = mat4x4f(
        -0.2053, 3.1316, -6.1612, 3.3002,
        0.0482, -4.8026, 12.6658, -8.2333,
        9.9567, -18.2679, 4.5739, 4.3014,
        -3.4458, 2.5558, 7.6971, -7.0951,
    );
    const GRAZING = mat4x4f(
        0.9533, -0.0312, 0.9351, -0.5708,
        1.2465, -3.3878, -10.7868, 9.1087,
        -5.4499, 10.1671, 14.157, -14.7975,
        -1.2637, 11.093, -26.9197, 15.6014,
    );
    let alpha = roughness * roughness;
    let masked = alpha / (alpha + cos_o);
    return GgxAlbedo(
        1.0 - saturate(masked * bicubic(LOSS, masked, alpha)),
        saturate((schlick_weight(cos_o) + 0.1 * alpha) * bicubic(GRAZING, masked, roughness)),
    );
}

// The factor that gives back what further bounces among the facets would reflect.
// Turquin, "Practical Multiple Scattering Compensation for Microfacet Models".
fn energy_compensation(albedo: GgxAlbedo, f0: vec3f) -> vec3f {
    return 1.0 + f0 * (1.0 / albedo.energy - 1.0);
}

// The share of an even light that the lobe reflects.
fn reflected_share(albedo: GgxAlbedo, f0: vec3f, f90: vec3f) -> vec3f {
    return albedo.energy * mix(f0, f90, albedo.grazing);
}
