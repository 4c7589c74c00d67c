// Solid wood, with its grain along the object's X axis. The pattern moves with the object.

/* keys
early = { default = "#c8935a", help = "The pale wood of spring" }
late = { default = "#6e3f1d", help = "The dark wood of autumn" }
rings = { default = 14, min = 0, help = "How many there are in a unit" }
heart = { default = [0, -0.3, 0.1], help = "A point on the middle of the trunk, from the object's" }
*/

fn shade(point: Point, keys: Keys, base: Surface) -> Surface {
    let at = (point.local - keys.heart) * keys.rings;
    let pixel = point.width * keys.rings;

    // No trunk is straight or round, and no two years are alike.
    let wander = fbm(at * vec3f(0.03, 0.14, 0.14), 3.0).value;
    let radius = length(at.yz + 0.06 * at.x) + 1.3 * wander;
    let season = fract(radius + 0.4 * value_noise(vec3f(0.7 * radius, 0.0, 0.0)).value);
    let ring = smoothstep(0.2, 0.9, season) * (1.0 - smoothstep(0.88, 1.0, season));
    let fibres = gradient_noise(at * vec3f(0.25, 7.0, 7.0)).value * saturate(1.0 - 5.0 * pixel);

    // From afar, the rings fade to their mean.
    let darkness = mix(ring, 0.4, saturate(2.0 * pixel)) + 0.3 * fibres + 0.2 * wander;
    var surface = base;
    surface.color = base.color * mix(keys.early, keys.late, saturate(darkness));
    surface.roughness = base.roughness * (1.0 + 0.3 * darkness);
    return surface;
}
