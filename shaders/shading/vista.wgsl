// Where a ray goes after a vista: a mirror, a portal, a screen, a 3D skybox or a hole to the sky.
#import shading/console_look
#import shading/path

// The kinds of vista.
const MIRROR = 0u;
// The vista's frame is the transform of the exit.
const PORTAL = 1u;
// Its frame is a camera's: the axes give that camera's ray for each (u, v, 1).
const SCREEN = 2u;
// Its origin is the position of the sky camera.
const SKYBOX = 3u;
const SKY = 4u;
// The first two axes span the picture, from the origin at its top left. The third is the direction of every ray.
const ORTHOGRAPHIC_SCREEN = 5u;

const MAX_VISTA_DEPTH = 8u;

// Where a ray would leave the object that it has hit, in the object's space.
fn exit_point(instance: Instance, ray: Ray, distance: f32) -> vec3f {
    let direction = object_from_world(instance) * ray.direction;
    let point = object_from_world(instance) * (view.eye - instance.position + ray.origin + ray.direction * distance);
    let to_faces = (select(vec3f(-0.5), vec3f(0.5), direction >= vec3f()) - point) / nonzero3(direction);
    return point + direction * select(0.0, max(-largest(-to_faces), 0.0), instance.kind == FRUSTUM);
}

// The ray that comes out of `instance` once it has been moved to `exit`, clear of it by more than rounding.
fn through(instance: Instance, exit: Vista, ray: Ray, distance: f32, spread: vec2f) -> Ray {
    let direction = exit.axes * (object_from_world(instance) * ray.direction);
    let offset = exit.axes * exit_point(instance, ray, distance);
    let magnitude = largest(abs(offset)) + largest(abs(exit.origin)) + largest(abs(view.eye)) + distance;
    let origin = exit.origin - view.eye + offset + unit(direction) * (64.0 * ROUNDING * magnitude);
    return ray_from(origin, direction, spread, ray.apex + distance);
}

// The ray of a screen's camera, for a point of the screen.
fn screen_ray(screen: Vista, uv: vec2f, footprint: mat2x2f) -> Ray {
    let span = mat2x3f(screen.axes[0], screen.axes[1]);
    let neighbours = span * footprint * (1.0 / max(view.filter_width, 0.01));
    if screen.kind == ORTHOGRAPHIC_SCREEN {
        let apex = length(span[1]) / PARALLEL_SPREAD;
        return Ray(screen.origin - view.eye + span * uv, screen.axes[2], neighbours[0] / apex, neighbours[1] / apex, apex);
    }
    return Ray(screen.origin - view.eye, screen.axes * vec3f(uv, 1.0), neighbours[0], neighbours[1], 0.0);
}

// Extends a path through the vista that it has hit.
fn follow(before: Path, interaction: SurfaceInteraction, hit: Hit) -> Path {
    var vista = load_vista(interaction.vista);
    let instance = load_instance(hit.instance);
    let ray = before.ray;
    let spread = vec2f(length(ray.per_column), length(ray.per_row));
    // Inside the skybox, a ray goes straight through the surfaces that show it.
    if vista.kind == SKYBOX && before.is_in_skybox {
        vista = Vista(inverse(object_from_world(instance)), instance.position, PORTAL);
    }

    var path = before;
    path.radiance += select(vec3f(), path.throughput * interaction.sample.base_radiance, VISTAS_EMIT);
    path.throughput *= interaction.sample.albedo;
    if vista.kind == MIRROR {
        // A smooth normal could send the ray into its own triangle.
        let smoothly = reflect(ray.direction, interaction.sample.normal);
        let is_outward = dot(smoothly, interaction.sample.face_normal) > 0.0;
        let direction = select(reflect(ray.direction, interaction.sample.face_normal), smoothly, is_outward);
        path.ray = ray_from(interaction.sample.position, direction, spread, ray.apex + hit.distance);
    } else if vista.kind == PORTAL {
        path.ray = through(instance, vista, ray, hit.distance, spread);
    } else if vista.kind == SCREEN || vista.kind == ORTHOGRAPHIC_SCREEN {
        path.ray = screen_ray(vista, interaction.uv, interaction.footprint);
    } else if vista.kind == SKYBOX {
        path.ray = Ray(vista.origin - view.eye, ray.direction, ray.per_column, ray.per_row, 0.0);
        path.is_in_skybox = true;
    } else {
        path.max_distance = 0.0;
    }
    return path;
}

// As `follow`, for a kernel that keeps no G-buffer. The vista's own emission is left to it.
fn follow_from(path: Path, point: SurfacePoint, hit: Hit) -> Path {
    var interaction = SurfaceInteraction(missed_sample(), point.instance.vista, point.uv, point.footprint, false, false, Lobes());
    interaction.sample.position = point.position + point.face_normal * point.clearance;
    interaction.sample.face_normal = point.face_normal;
    interaction.sample.normal = point.normal;
    interaction.sample.albedo = point.surface.albedo;
    return follow(path, interaction, hit);
}
