// From the sites' estimates to the lightmap's texels. An invocation takes a site.
//
// Gathered light is smoothed by a tent filter over the four cells round a texel, which stops at walls and at creases.
#import lightmap/reach
#import shared/radiance
#import transport/sites

#binding var lightmap_texels: texture_storage_2d<rgba32uint, write>;

// A neighbour's light times its weight, and its weight.
fn weighted_neighbour(own: Estimate, index: u32, offset: vec2f) -> vec4f {
    let other = estimates[index];
    let agreement = saturate(8.0 * dot(unpack_normal(own.normal), unpack_normal(other.normal)) - 7.0);
    let visibility = texel_visibility(max(share_of_texel_reach(own.reach, offset), share_of_texel_reach(other.reach, -offset)));
    return vec4f(other.bounced, 1.0) * select(0.0, agreement * visibility, other.normal != 0u);
}

fn smoothed(site: Site, own: Estimate) -> vec3f {
    let at = projected(site.position, axis_at(site));
    var sum = vec4f(own.bounced, 1.0) * 1e-3;
    for (var cell = 0u; cell < 4u; cell++) {
        let low = vec2f(vec2u(cell & 1u, cell >> 1u)) - 1.0;
        // On a slope, the cell may be in another layer.
        let depth = at.z + dot(slopes_at(site), lattice_point(site) + low + 0.5 - at.xy);
        let rows = find_cell(vec3f(lattice_point(site) + low, floor(depth)), side_at(site));
        if rows.x != NO_CELL.x {
            sum += weighted_neighbour(own, rows.x, low) + weighted_neighbour(own, rows.x + 1u, low + vec2f(1.0, 0.0))
                + weighted_neighbour(own, rows.y, low + vec2f(0.0, 1.0)) + weighted_neighbour(own, rows.y + 1u, low + 1.0);
        }
    }
    return sum.rgb / sum.w;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    if !has_site(invocation) {
        return;
    }
    let site = site_of(invocation);
    if side_at(site) == 0u {
        return;
    }
    let own = estimates[site.texel];
    var bounced = own.bounced;
    if sweep.copies == 0u && side_at(site) != PROBE_SIDE {
        bounced = smoothed(site, own);
    }
    let texel = vec4u(pack_radiance(bounced + unpack_radiance(own.direct)), pack_radiance(bounced), own.reach);
    textureStore(lightmap_texels, lightmap_pixel(site.texel), texel);
}
