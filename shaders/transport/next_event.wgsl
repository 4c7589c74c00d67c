// Next-event estimation: the light that comes straight to a vertex of a path.
//
// Every light, one emitter and the environment each offer a sample. One of those is kept, in proportion to what it would
// add, so a vertex has a single shadow ray however many lights there are.
#expect EMITTERS: bool
#import shading/bsdf
#import transport/incident
#import transport/sampler

// Weighted reservoir sampling. One number makes every choice, so the choices stay stratified.
struct Reservoir {
    kept: IncidentLight,
    kept_weight: f32,
    total_weight: f32,
    u: f32,
}

// `normal` is 0 for a surface that takes light from both sides.
fn offer(reservoir: ptr<function, Reservoir>, light: IncidentLight, normal: vec3f) {
    let weight = luma(light.weight) * select(dot(normal, light.wi), 1.0, all(normal == vec3f()));
    if weight > 0.0 {
        (*reservoir).total_weight += weight;
        let chance = weight / (*reservoir).total_weight;
        if (*reservoir).u < chance {
            (*reservoir).kept = light;
            (*reservoir).kept_weight = weight;
            (*reservoir).u /= chance;
        } else {
            (*reservoir).u = ((*reservoir).u - chance) / (1.0 - chance);
        }
        (*reservoir).u = min((*reservoir).u, 0.9999999);
    }
}

// `u.xy` picks a point on a source, `u.z` an emitter, and `u.w` among the sources.
fn choose_light(position: vec3f, normal: vec3f, u: vec4f) -> IncidentLight {
    var reservoir = Reservoir(IncidentLight(), 0.0, 0.0, u.w);
    for (var address = transport.first_light; address < transport.end_of_lights; address += LIGHT_TEXELS) {
        if is_in_range(address, position) {
            offer(&reservoir, from_light(address, position, u.xy), normal);
        }
    }
#if EMITTERS
    offer(&reservoir, from_emitter(position, u.xyz), normal);
#endif
    if SAMPLES_ENVIRONMENT {
        offer(&reservoir, from_environment(u.xy), normal);
    }
    reservoir.kept.weight *= reservoir.total_weight / max(reservoir.kept_weight, 1e-30);
    return reservoir.kept;
}

// The light that a point sends toward the last vertex, of that which reaches it directly. `is_diffused` says that an
// earlier vertex has had the light that comes through glass from lights.
fn next_event(invocation: Invocation, point: SurfacePoint, bsdf: Bsdf, is_diffused: bool, u: vec4f) -> vec3f {
    let is_billboard = point.instance.kind == BILLBOARD;
    let light = choose_light(point.position, select(point.normal, vec3f(), is_billboard || bsdf.transmission > 0.0), u);
    var scattered = evaluate_bsdf(bsdf, light.wi);
    if light.pdf > 0.0 {
        scattered *= power_heuristic(light.pdf, bsdf_pdf(bsdf, light.wi));
    } else if is_billboard {
        scattered = point.surface.albedo * (wrap_lighting(dot(point.normal, light.wi)) / PI);
    } else if is_diffused && (dot(point.normal, light.wi) < 0.0 || (bsdf.transmission > 0.0 && !point.is_front)) {
        scattered = vec3f();
    }
    var radiance = scattered * light.weight;
    if light.casts_shadows && any(radiance > vec3f()) {
        let side = select(point.face_normal, -point.face_normal, dot(point.normal, light.wi) < 0.0);
        let lift = point.clearance + point.terminator_offset * grazing(dot(side, light.wi));
        radiance *= f32(arrives(invocation, light, point.position + side * lift, side, f32(pcg_output(alpha_seed) >> 24u) / 256.0));
    }
    return radiance;
}
