// Water that the wind ripples. Its material gives it a colour, an `ior` of 1.33 and any `transmission`.

/* keys
wavelength = { default = 0.7, min = 0.001, help = "The length of the longest ripples" }
steepness = { default = 0.06, min = 0, max = 1, help = "0 is a mirror" }
flow = { default = [0.12, 0, 0.05], help = "How far the ripples drift in a second" }
*/

fn shade(point: Point, keys: Keys, base: Surface) -> Surface {
    // Noise has three dimensions, and level water needs two. The third is time, so ripples rise and fall as they drift.
    let drifted = (point.position - keys.flow * point.time) / keys.wavelength;
    let at = vec3f(drifted.x, 0.35 * point.time, 1.6 * drifted.z);
    // Ripples that are finer than a pixel would sparkle, so they turn into roughness.
    let octaves = clamp(log2(keys.wavelength / point.width) - 2.0, 0.0, 3.0);
    let slope = fbm(at, octaves).slope * vec3f(1.0, 0.0, 1.6);

    var surface = base;
    surface.normal = bumped(point.normal, slope * keys.steepness * saturate(point.normal.y));
    surface.roughness = mix(0.2, 0.04, octaves / 3.0);
    return surface;
}
