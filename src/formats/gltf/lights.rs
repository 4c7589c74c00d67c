//! `KHR_lights_punctual`.

use glam::Vec3;
use gltf_json::extensions::scene::khr_lights_punctual::{self as punctual, Type};
use gltf_json::validation::Checked::{Invalid, Valid};

use crate::level::Level;
use crate::scene::{Color, Light, Shape, Source};

/// The light at its node's origin, shining along -Z.
pub(super) fn read(json: &punctual::Light) -> Result<Light, String> {
    let color = Color(json.color.into());
    let range = json.range.filter(|&range| range > 0.0);
    let point = Light { range, ..Light::point(Vec3::ZERO, color, json.intensity) };
    match json.type_ {
        Valid(Type::Directional) => Ok(Light::sun(Vec3::Z, color, json.intensity)),
        Valid(Type::Point) => Ok(point),
        Valid(Type::Spot) => {
            let angles =
                json.spot.as_ref().map(|spot| [spot.inner_cone_angle, spot.outer_cone_angle].map(f32::to_degrees));
            let [inner, outer] = angles.unwrap_or([0.0, 45.0]);
            Ok(point.with_cone(Vec3::NEG_Z, inner, outer))
        }
        Invalid => Err("its light's type is unknown".to_owned()),
    }
}

/// Adds the lights, all scaled alike so that the brighter parts of the model are well exposed.
/// glTF's are in candela and lux, for a camera that the file does not describe.
pub(super) fn add_exposed(level: &mut Level, lights: Vec<Light>) {
    const SAMPLES: usize = 2000;
    let step = (level.triangle_count() as usize / SAMPLES).max(1);
    let mut arriving = Vec::new();
    for object in level.objects().step_by(level.objects().len().div_ceil(SAMPLES).max(1)) {
        let Shape::Mesh(mesh) = &object.shape else { continue };
        for &triangle in mesh.0.triangles.iter().step_by(step) {
            let [a, b, c] = mesh.0.positions_of(triangle).map(|position| object.transform.transform_point3(position));
            arriving.push(lights.iter().map(|light| arriving_at(light, (a + b + c) / 3.0)).sum::<f32>());
        }
    }
    arriving.retain(|light| light.is_normal());
    arriving.sort_by(f32::total_cmp);
    let scale = arriving.get(arriving.len() * 3 / 4).map_or(1.0, |bright| 1.3 / bright);
    if !lights.is_empty() {
        // They were placed for a renderer in which light bounces, or comes from the surroundings too.
        let environment = &mut level.environment;
        (environment.ambient_above, environment.ambient_below) =
            (environment.ambient_above * 2.5, environment.ambient_below * 2.5);
    }
    for light in lights {
        level.add_light(Light { power: light.power * scale, ..light }, &[]);
    }
}

fn arriving_at(light: &Light, point: Vec3) -> f32 {
    let power = light.power.0.max_element();
    let Source::Point { position } = light.source else { return power };
    let offset = point - position;
    let is_in_range = light.range.is_none_or(|range| offset.length() < range);
    let is_in_cone = light.cone.is_none_or(|cone| cone.axis.angle_between(offset).to_degrees() < cone.outer);
    if is_in_range && is_in_cone { power / offset.length_squared() } else { 0.0 }
}
