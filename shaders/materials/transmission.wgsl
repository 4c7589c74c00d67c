// The lobe of the BSDF that lets light through. Walter and others, "Microfacet Models for Refraction through Rough Surfaces".
//
// It is defined by how it is sampled: a visible facet reflects or refracts the ray, and a ray that is left on the wrong
// side of the surface is mirrored to the right one. So it is its own density, and loses no light at any roughness.
// Radiance is not scaled by the square of the index, which cancels once a ray has gone in and out.
#import materials/ggx
#import materials/surface

struct Boundary {
    // The index of refraction beyond, over that on the side of `wo`.
    eta: f32,
    alpha: f32,
    // A thin wall's lobe is that of a reflection, mirrored to the far side.
    is_solid: bool,
}

fn boundary_of(surface: Surface, is_front: bool) -> Boundary {
    // Refraction at an index of 1 would be a delta lobe.
    let ior = max(surface.ior, 1.002);
    let alpha = surface.roughness * surface.roughness * select(saturate(2.0 * surface.ior - 2.0), 1.0, surface.is_solid);
    return Boundary(select(1.0 / ior, ior, is_front), max(alpha, MIN_ROUGHNESS * MIN_ROUGHNESS), surface.is_solid);
}

fn is_seen_from_inside(boundary: Boundary) -> bool {
    return boundary.is_solid && boundary.eta < 1.0;
}

// Fresnel's equations, for unpolarised light. It is 1 past the critical angle.
fn dielectric_reflectance(cosine: f32, eta: f32) -> f32 {
    let beyond = sqrt(max(1.0 - (1.0 - cosine * cosine) / (eta * eta), 0.0));
    let near = vec2f(cosine, eta * cosine) + 1e-10;
    let far = vec2f(eta * beyond, beyond);
    let amplitudes = (near - far) / (near + far);
    return 0.5 * dot(amplitudes, amplitudes);
}

// The chance that a facet reflects. From outside, that is left to the specular lobe.
fn reflection_chance(boundary: Boundary, cosine: f32) -> f32 {
    return select(f32(!boundary.is_solid), dielectric_reflectance(saturate(cosine), boundary.eta), is_seen_from_inside(boundary));
}

// The direction, or its mirror image: whichever is on the side of the normal.
fn folded(direction: vec3f, normal: vec3f) -> vec3f {
    return direction - normal * (2.0 * min(dot(direction, normal), 0.0));
}

// Where a facet sends a ray. It reflects if `choice`, from 0 to 1, is below the chance of that.
fn scatter_at_facet(boundary: Boundary, normal: vec3f, wo: vec3f, facet: vec3f, choice: f32) -> vec3f {
    let reflects = choice < reflection_chance(boundary, dot(wo, facet));
    let direction = select(refract(-wo, facet, 1.0 / boundary.eta), reflect(-wo, facet), reflects);
    return folded(direction, select(-normal, normal, reflects && boundary.is_solid));
}

fn reflected_density(boundary: Boundary, normal: vec3f, wo: vec3f, wi: vec3f) -> f32 {
    let facet = halfway_between(wo, wi);
    return reflection_chance(boundary, dot(wo, facet)) * reflection_pdf(normal, wo, facet, boundary.alpha);
}

fn refracted_density(boundary: Boundary, normal: vec3f, wo: vec3f, wi: vec3f) -> f32 {
    let sum = wo + boundary.eta * wi;
    let facet = normalize(sum) * select(1.0, -1.0, boundary.eta > 1.0);
    let cos_o = saturate(dot(wo, facet));
    let jacobian = boundary.eta * boundary.eta * saturate(-dot(wi, facet)) / dot(sum, sum);
    return (1.0 - reflection_chance(boundary, cos_o)) * projected_facet_pdf(normal, wo, facet, boundary.alpha) * cos_o * jacobian;
}

// The density of `scatter_at_facet` for a sampled facet, by solid angle. It is also the lobe times the cosine.
fn transmission_density(boundary: Boundary, normal: vec3f, wo: vec3f, wi: vec3f) -> f32 {
    let mirrored = reflect(wi, normal);
    let crosses = dot(wi, normal) < 0.0;
    if crosses != boundary.is_solid {
        return reflected_density(boundary, normal, wo, wi) + reflected_density(boundary, normal, wo, mirrored);
    }
    if crosses {
        return refracted_density(boundary, normal, wo, wi) + refracted_density(boundary, normal, wo, mirrored);
    }
    return 0.0;
}
