//! Lights, soft boxes and a floor for a model that came without.

use std::f32::consts::TAU;
use std::sync::OnceLock;

use glam::Vec3;

use crate::scene::{
    Bounds, Camera, Color, Environment, Light, Lighting, Material, Mesh, Object, Scene, Sky, SoftBoxes, Vertex,
};

/// What is added to a level that has no lights, to show it off. Under a [panorama](Sky::Panorama), nothing is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Studio {
    /// Nothing.
    #[default]
    Off,
    /// A key, a fill and a rim light, which go round with the camera. Unless the level has a sky of its own, so do
    /// soft boxes, which metals and glass mirror, and which give light outside [`Lighting::Direct`].
    Lights,
    /// The lights, and a floor to catch the shadow.
    LightsAndFloor,
}

pub(crate) const BACKDROP: u32 = 0x161922;

impl Studio {
    /// For a model with lights of its own. In `direct` soft boxes add no light to those, and give its metals something to mirror.
    pub(super) fn add_reflections_to(self, environment: &mut Environment, camera: Camera) {
        if self == Self::LightsAndFloor && environment.lighting == Lighting::Direct && !has_own_sky(environment) {
            environment.soft_boxes = Some(SoftBoxes { right: camera.axes()[0], intensity: 1.0 });
        }
    }

    pub(super) fn add_to(self, scene: &mut Scene, camera: Camera, bounds: Bounds, floor: &OnceLock<Object>) {
        if self == Self::Off {
            return;
        }
        let environment = &mut scene.environment;
        let (has_panorama, is_direct) =
            (matches!(environment.sky, Sky::Panorama { .. }), environment.lighting == Lighting::Direct);
        let has_soft_boxes = self == Self::LightsAndFloor || !has_own_sky(environment);
        if has_panorama || has_soft_boxes && !is_direct {
            (environment.ambient_above, environment.ambient_below) = (Color::BLACK, Color::BLACK);
        }
        if has_panorama {
            return;
        }

        // Either lights a model well. Only the path tracer gives the soft boxes shadows that are sharp where they start.
        let (of_lights, of_soft_boxes) = match environment.lighting {
            _ if is_direct || !has_soft_boxes => (1.0, 1.0),
            Lighting::Traced => (0.0, 0.8),
            _ => (0.5, 0.5),
        };
        environment.soft_boxes =
            has_soft_boxes.then_some(SoftBoxes { right: camera.axes()[0], intensity: of_soft_boxes });
        if of_lights > 0.0 {
            add_lights(scene, camera, bounds, of_lights);
        }
        if self == Self::LightsAndFloor {
            let backdrop = Color::hex(BACKDROP);
            scene.environment.sky = Sky::plain(backdrop);
            if camera.eye.y > bounds.min.y {
                scene.add(floor.get_or_init(|| floor_under(bounds, backdrop)).clone().with_shadows(!is_direct));
            }
        }
    }
}

fn has_own_sky(environment: &Environment) -> bool {
    environment.sky != Environment::default().sky
}

fn add_lights(scene: &mut Scene, camera: Camera, bounds: Bounds, share: f32) {
    let [right, _, ahead] = camera.axes();
    let (back, distance) = (right.cross(Vec3::Y), 2.5 * bounds.size().length());
    let light = |direction: Vec3, color, strength: f32| {
        Light::point(bounds.center() + direction.normalize() * distance, color, share * strength * distance * distance)
    };
    scene.add_light(light(0.75 * back - 0.7 * right + 1.1 * Vec3::Y, Color::linear(1.0, 0.93, 0.82), 0.95));
    scene.add_light(light(0.6 * right - ahead, Color::linear(0.75, 0.85, 1.0), 0.2).with_shadows(false));
    scene.add_light(light(0.9 * right - back + 0.15 * Vec3::Y, Color::linear(0.7, 0.82, 1.0), 0.5).with_shadows(false));
}

/// A disc that glows like the backdrop and reflects ever less toward its rim, so that it has no edge.
fn floor_under(bounds: Bounds, backdrop: Color) -> Object {
    const RINGS: u32 = 10;
    const SPOKES: u32 = 24;
    let mut builder = Mesh::builder();
    builder.set_material(&Material::new(Color::linear(0.10, 0.11, 0.135)).with_emission(backdrop));
    for ring in 0..=RINGS {
        let out = ring as f32 / RINGS as f32;
        for spoke in 0..SPOKES {
            let (z, x) = (TAU * spoke as f32 / SPOKES as f32).sin_cos();
            builder.add_vertex(
                Vertex::new(Vec3::new(x, 0.0, z) * out).with_color(Color::WHITE * (1.0 - out * out).powi(4)),
            );
        }
    }
    for inner in 0..RINGS * SPOKES {
        let next = inner / SPOKES * SPOKES + (inner + 1) % SPOKES;
        builder.add_triangle([inner, next, next + SPOKES]);
        builder.add_triangle([inner, next + SPOKES, inner + SPOKES]);
    }
    // A hair lower than the model, which may have a floor of its own.
    let span = bounds.size().length();
    let center = bounds.center().with_y(bounds.min.y - 1e-3 * span);
    Object::new(builder.build()).scaled(Vec3::splat(1.2 * span)).translated(center)
}
