//! A ray tracer with no BVH, no packets and no tricks, in double precision.

use glyphray::glam::{DAffine3, DVec3, Quat, Vec2, Vec3, dvec3, vec3};
use glyphray::{Camera, Color, Material, Mesh, Object, Picture, Scene, Shape, Vertex};

use crate::{Random, darkness};

enum Primitive {
    Triangle([DVec3; 3]),
    /// Each holds its object_from_world.
    Sphere(DAffine3),
    Disc(DAffine3),
}

impl Primitive {
    /// The distances at which a ray meets it, with the normals there.
    fn hits(&self, origin: DVec3, direction: DVec3) -> Vec<(f64, DVec3)> {
        match self {
            Self::Triangle([a, b, c]) => {
                let normal = (b - a).cross(c - a);
                let distance = (a - origin).dot(normal) / direction.dot(normal);
                let point = origin + direction * distance;
                let is_inside = [(a, b), (b, c), (c, a)]
                    .iter()
                    .all(|&(from, to)| (to - from).cross(point - from).dot(normal) >= 0.0);
                if is_inside { vec![(distance, normal)] } else { vec![] }
            }
            Self::Sphere(inverse) => {
                let (o, d) = (inverse.transform_point3(origin), inverse.transform_vector3(direction));
                let root = (o.dot(d).powi(2) - d.dot(d) * (o.dot(o) - 0.25)).sqrt();
                let distances = [-root, root].map(|root| (root - o.dot(d)) / d.dot(d));
                distances.map(|distance| (distance, inverse.matrix3.transpose() * (o + d * distance))).to_vec()
            }
            Self::Disc(inverse) => {
                let (o, d) = (inverse.transform_point3(origin), inverse.transform_vector3(direction));
                let distance = -o.y / d.y;
                if (o + d * distance).length() <= 0.5 { vec![(distance, inverse.matrix3.row(1))] } else { vec![] }
            }
        }
    }
}

/// What a view ray hit. The normal faces the eye.
pub struct Hit {
    pub point: DVec3,
    pub normal: DVec3,
}

/// The same white, matt objects for the kernels and for the reference.
pub struct Twins {
    pub objects: Vec<Object>,
    primitives: Vec<Primitive>,
    /// The size of the whole.
    scale: f64,
}

impl Twins {
    /// Every kind of shape and two copies of a mesh, turned and stretched at random over a floor.
    pub fn jumble(seed: u64, scale: f32, offset: Vec3) -> Self {
        let mut random = Random(seed);
        let soup: Vec<_> = (0..60).map(|_| (random.vector() * 0.5, [(); 3].map(|()| random.vector() * 0.25))).collect();
        let soup: Vec<_> = soup.into_iter().map(|(center, corners)| corners.map(|corner| center + corner)).collect();
        let mesh = Shape::Mesh(mesh_of(&soup));
        let shapes = [
            Shape::Box,
            Shape::Sphere,
            Shape::Disc,
            Shape::Frustum { top: Vec2::ZERO },
            Shape::Frustum { top: Vec2::new(0.3, 1.4) },
        ];

        let mut objects = vec![Object::new(Shape::Box).scaled(vec3(9.0, 0.2, 9.0)).translated(Vec3::Y * -2.0)];
        for shape in shapes.iter().chain([&mesh]).cycle().take(12) {
            let rotation = Quat::from_scaled_axis(random.vector() * 3.0);
            objects.push(
                Object::new(shape.clone())
                    .scaled(1.2 + random.vector() * 0.6)
                    .rotated(rotation)
                    .translated(random.vector() * vec3(2.5, 1.2, 2.5)),
            );
        }
        let white = Material::new(Color::WHITE);
        let objects: Vec<_> = objects
            .into_iter()
            .map(|object| object.with_material(&white).scaled(Vec3::splat(scale)).translated(offset))
            .collect();
        let primitives = objects.iter().flat_map(|object| primitives_of(object, &soup)).collect();
        Self { objects, primitives, scale: scale.into() }
    }

    pub fn scene(&self) -> Scene {
        let mut scene = darkness();
        self.objects.iter().for_each(|object| scene.add(object.clone()));
        scene
    }

    fn nearest(&self, origin: DVec3, direction: DVec3) -> Option<(f64, DVec3)> {
        let hits = self.primitives.iter().flat_map(|primitive| primitive.hits(origin, direction));
        hits.filter(|hit| hit.0 > 1e-6 * self.scale).min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// Whether a hit's face sees `distance` along the unit vector `toward`.
    pub fn sees(&self, hit: &Hit, toward: DVec3, distance: f64) -> bool {
        hit.normal.dot(toward) > 0.0 && self.nearest(hit.point, toward).is_none_or(|blocker| blocker.0 > distance)
    }

    /// A ray through each pixel's centre. A miss is black.
    pub fn picture(&self, camera: Camera, width: u32, height: u32, shade: impl Fn(&Hit) -> [u8; 3]) -> Picture {
        let eye = camera.eye.as_dvec3();
        let ahead = (camera.look_at.as_dvec3() - eye).normalize();
        let right = ahead.cross(DVec3::Y).normalize();
        let step = 2.0 * (f64::from(camera.fov).to_radians() / 2.0).tan() / f64::from(height);
        Picture::from_fn(width, height, |x, y| {
            let (x, y) = (f64::from(x) + 0.5 - f64::from(width) / 2.0, f64::from(height) / 2.0 - f64::from(y) - 0.5);
            let direction = (ahead + (right * x + right.cross(ahead) * y) * step).normalize();
            let [red, green, blue] = self.nearest(eye, direction).map_or([0; 3], |(distance, normal)| {
                shade(&Hit {
                    point: eye + direction * distance,
                    normal: normal.normalize() * -normal.dot(direction).signum(),
                })
            });
            [red, green, blue, 255]
        })
    }
}

pub fn mesh_of(triangles: &[[Vec3; 3]]) -> Mesh {
    let mut builder = Mesh::builder();
    for corners in triangles {
        let indices = corners.map(|corner| builder.add_vertex(Vertex::new(corner)));
        builder.add_triangle(indices);
    }
    builder.build()
}

fn primitives_of(object: &Object, soup: &[[Vec3; 3]]) -> Vec<Primitive> {
    let transform = object.transform.as_daffine3();
    let placed = |corners: [DVec3; 3]| Primitive::Triangle(corners.map(|corner| transform.transform_point3(corner)));
    let frustum = |top: Vec2| {
        let base = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(|(x, z)| dvec3(x, -0.5, z));
        let roof = base.map(|corner| corner * dvec3(top.x.into(), -1.0, top.y.into()));
        let sides = (0..4).map(|i| [base[i], base[(i + 1) % 4], roof[(i + 1) % 4], roof[i]]);
        sides.chain([base, roof]).flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).map(placed).collect()
    };
    match object.shape {
        Shape::Box => frustum(Vec2::ONE),
        Shape::Frustum { top } => frustum(top),
        Shape::Sphere => vec![Primitive::Sphere(transform.inverse())],
        Shape::Disc => vec![Primitive::Disc(transform.inverse())],
        _ => soup.iter().map(|corners| placed(corners.map(|corner| corner.as_dvec3()))).collect(),
    }
}
