// Shows what a shader is given, or what a function returns, as a colour.

/* keys
shown = { type = "integer" }
gain = 1
tint = "#ffffff"
shift = [0, 0, 0]
is_on = false
first = { type = "texture" }
second = { type = "texture" }
*/

// The kernel has these names too, and so has the other shader.
struct Ray {
    view: f32,
}

fn fetch(noise: Noise) -> vec3f {
    return vec3f(noise.value, 0.2 * noise.slope.xy) * 0.5 + 0.5;
}

fn color_at(point: Point, keys: Keys, base: Surface) -> vec3f {
    let at = point.position * keys.gain + keys.shift;
    switch keys.shown {
        case 0: { return base.color * keys.tint * keys.gain + select(vec3f(), keys.shift, keys.is_on); }
        case 1: { return at; }
        case 2: { return point.local * keys.gain + keys.shift; }
        case 3: { return vec3f(point.uv, Ray(point.time).view); }
        case 4: { return vec3f(point.width, point.uv_width, point.normal.z * 0.25 + 0.25); }
        case 5: { return vec3f(sample(keys.first, at.xy, keys.gain).ra, sample(keys.second, point.uv, 0.0).g); }
        case 6: { return fetch(value_noise(at)); }
        case 7: { return fetch(fbm(at, 1.5)); }
        default: {
            let cell = cellular_noise(at);
            return vec3f(cell.nearest, cell.second, cell.offset.x + 1.0) * 0.5;
        }
    }
}

fn shade(point: Point, keys: Keys, base: Surface) -> Surface {
    var surface = base;
    surface.color = color_at(point, keys, base);
    return surface;
}
