// Plates of crust that creep over molten rock.

/* keys
plate = { default = 0.4, min = 0.001, help = "The width of a plate of crust" }
molten = { default = 0.2, min = 0, max = 1, help = "How much has melted" }
heat = { default = 2, min = 0, help = "How bright the hottest rock is" }
flow = { default = [0.02, 0, 0.04], help = "How far the crust creeps in a second" }
*/

// From a dull red, through orange, to yellow.
fn glow_at(temperature: f32) -> vec3f {
    return pow(vec3f(max(temperature, 1e-4)), vec3f(2.5, 4.0, 7.0)) * vec3f(1.0, 0.33, 0.01);
}

fn shade(point: Point, keys: Keys, base: Surface) -> Surface {
    let at = (point.position - keys.flow * point.time) / keys.plate;
    let rubble = fbm(3.0 * at, clamp(log2(keys.plate / point.width) - 2.0, 1.0, 4.0));
    let currents = gradient_noise(0.5 * at + vec3f(0.0, 0.08 * point.time, 0.0));

    // The cracks are the borders of cells, bent by the currents and widest where those are hot.
    let plates = cellular_noise(at + 0.12 * currents.slope + 0.06 * rubble.value);
    let gap = max(keys.molten * (0.5 + 0.8 * currents.value), 0.02) + min(point.width / keys.plate, 0.04);
    let from_crack = (plates.second - plates.nearest) / gap;
    let crust = smoothstep(0.3, 1.0, from_crack);
    let temperature = exp(-0.8 * from_crack * from_crack - 0.2 * from_crack) * (0.9 + 0.25 * rubble.value + 0.2 * currents.value);

    var surface = base;
    surface.color = base.color * crust * (0.7 + 0.5 * plates.random.x + 0.5 * rubble.value);
    surface.roughness = 0.75;
    surface.normal = bumped(point.normal, crust * (0.3 * rubble.slope + 0.5 * plates.offset));
    surface.emission = keys.heat * glow_at(saturate(temperature));
    return surface;
}
