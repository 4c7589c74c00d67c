// Views within views: where a ray goes after a mirror, a portal, a screen or a window.
#import path

const REFLECTS = 0u;
// The vista's axes and position are the transform of the exit.
const PORTAL = 1u;
// Its position is a camera's, and its axes give that camera's ray for each (u, v, 1).
const SCREEN = 2u;
// Its position is that of the sky camera.
const MINIATURE = 3u;
const SKY = 4u;

const MAX_DEPTH = 8u;

// The rays of the lanes that go on, and a bit for each of those.
var<private> paths: array<Path, PACKET_LANES>;
var<private> onward: u32;

// Any two directions square to the ray will do for its neighbours: only their spread matters.
fn ray_from(origin: vec3f, direction: vec3f, spread: vec2f, apex: f32) -> Ray {
    let right = unit(vec3f(-direction.z, 0.0, direction.x + 1e-10));
    return Ray(origin, direction, right * spread.x, unit(cross(direction, right)) * spread.y, apex);
}

// Where a ray would leave the object that it has hit, in the object's space.
fn way_out(instance: Instance, ray: Ray, distance: f32) -> vec3f {
    let direction = object_from_world(instance) * ray.direction;
    let point = object_from_world(instance) * (view.eye - instance.position + ray.origin + ray.direction * distance);
    let to_faces = (select(vec3f(-0.5), vec3f(0.5), direction >= vec3f()) - point) / nonzero(vec4f(direction, 1.0)).xyz;
    return point + direction * select(0.0, max(-largest(-to_faces), 0.0), instance.kind == FRUSTUM);
}

// The matrix that undoes `m`.
fn inverse(m: mat3x3f) -> mat3x3f {
    let adjugate = mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    return transpose(adjugate) * (1.0 / dot(m[0], adjugate[0]));
}

// The ray that comes out of `instance` once it has been moved to `exit`, clear of it by more than rounding.
fn through(instance: Instance, exit: Vista, ray: Ray, distance: f32, spread: vec2f) -> Ray {
    let direction = exit.axes * (object_from_world(instance) * ray.direction);
    let offset = exit.axes * way_out(instance, ray, distance);
    let magnitude = largest(abs(offset)) + largest(abs(exit.position)) + largest(abs(view.eye)) + distance;
    let origin = exit.position - view.eye + offset + unit(direction) * (64.0 * ROUNDING * magnitude);
    return ray_from(origin, direction, spread, ray.apex + distance);
}

fn follow(before: Path, sight: Sight, hit: Hit) -> Path {
    var vista = load_vista(sight.vista);
    let instance = load_instance(hit.instance);
    let ray = before.ray;
    let spread = vec2f(length(ray.per_column), length(ray.per_row));
    if vista.kind == MINIATURE && before.is_in_miniature {
        vista = Vista(inverse(object_from_world(instance)), instance.position, PORTAL);
    }

    var path = before;
    path.glow += select(path.transmitted * sight.receiver.glow, vec3f(), CONSOLE);
    path.transmitted *= sight.receiver.albedo;
    if vista.kind == REFLECTS {
        // A smooth normal could send the ray into its own triangle.
        let smoothly = reflect(ray.direction, sight.receiver.normal);
        let is_outward = dot(smoothly, sight.receiver.face_normal) > 0.0;
        let direction = select(reflect(ray.direction, sight.receiver.face_normal), smoothly, is_outward);
        path.ray = ray_from(sight.receiver.position, direction, spread, ray.apex + hit.distance);
    } else if vista.kind == PORTAL {
        path.ray = through(instance, vista, ray, hit.distance, spread);
    } else if vista.kind == SCREEN {
        let neighbours = mat2x3f(vista.axes[0], vista.axes[1]) * sight.footprint * (1.0 / max(view.sharpness, 0.01));
        path.ray = Ray(vista.position - view.eye, vista.axes * vec3f(sight.uv, 1.0), neighbours[0], neighbours[1], 0.0);
    } else if vista.kind == MINIATURE {
        path.ray = Ray(vista.position - view.eye, ray.direction, ray.per_column, ray.per_row, 0.0);
        path.is_in_miniature = true;
    } else {
        path.reach = 0.0;
    }
    return path;
}

fn onward_quad(a: Path, b: Path, c: Path, d: Path, bits: u32) -> Quad {
    let goes_on = (vec4u(bits) & vec4u(1u, 2u, 4u, 8u)) != vec4u();
    var direction = gather(a.ray.direction, b.ray.direction, c.ray.direction, d.ray.direction);
    direction[0] = select(vec4f(1.0), direction[0], goes_on);
    let end = select(vec4f(FINISHED), vec4f(a.reach, b.reach, c.reach, d.reach), goes_on);
    return Quad(gather(a.ray.origin, b.ray.origin, c.ray.origin, d.ray.origin), direction, 0.0, end);
}

fn onward_packet() -> Packet {
    return Packet(
        onward_quad(paths[0], paths[1], paths[2], paths[3], onward),
        onward_quad(paths[4], paths[5], paths[6], paths[7], onward >> 4u),
    );
}
