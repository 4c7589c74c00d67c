//! What makes a glTF material physically based: its factors, its maps and its `KHR_materials_` extensions.

use glam::Vec3;
use gltf_json::texture::Info;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::scene::{Color, MaterialMap, Pbr};

/// A material's factors, and the textures that are still to be read for it.
pub(super) struct Description {
    pub pbr: Pbr,
    pub maps: Vec<(MaterialMap, Info)>,
    /// The keys that could not be read, each with the cause.
    pub faults: Vec<(String, String)>,
}

/// Whether a classic material, which is far quicker to draw, shows all that this one has.
pub(super) fn is_plain(json: &gltf_json::Material) -> bool {
    let Description { pbr, maps, .. } = describe(json);
    let is_unlit = json.extensions.as_ref().is_some_and(|extensions| extensions.unlit.is_some());
    let reflectance = pbr.specular_color.0 * pbr.specular * Pbr::reflectance_of(pbr.ior);
    let is_plastic = pbr.metallic <= 0.0 && reflectance.abs_diff_eq(Vec3::splat(0.04), 0.01);
    let is_layered = pbr.transmission > 0.0 || pbr.clearcoat > 0.0 || pbr.sheen != Color::BLACK;
    is_unlit || (is_plastic && !is_layered && maps.is_empty())
}

pub(super) fn describe(json: &gltf_json::Material) -> Description {
    let mut own = Description { pbr: Pbr::default(), maps: Vec::new(), faults: Vec::new() };
    let extensions = json.extensions.clone().unwrap_or_default();
    if let Some(normal) = &json.normal_texture {
        own.pbr.normal_scale = normal.scale;
        own.map(MaterialMap::Normal, &Part { path: "", json: &json!({ "normalTexture": normal }) }, "normalTexture");
    }
    if let Some(occlusion) = &json.occlusion_texture {
        own.pbr.occlusion_strength = occlusion.strength.0;
        let part = Part { path: "", json: &json!({ "occlusionTexture": occlusion }) };
        own.map(MaterialMap::Occlusion, &part, "occlusionTexture");
    }
    if let Some(glass) = extensions.transmission.filter(|glass| glass.transmission_factor.0 > 0.0) {
        own.pbr.transmission = glass.transmission_factor.0;
        own.maps.extend(glass.transmission_texture.map(|info| (MaterialMap::Transmission, info)));
    }

    let part = |path| Part { path, json: extensions.others.get(path).unwrap_or(&Value::Null) };
    own.read_volume(&part("KHR_materials_volume"));
    own.read_clearcoat(&part("KHR_materials_clearcoat"));
    own.read_sheen(&part("KHR_materials_sheen"));
    if let Some(old) = extensions.pbr_specular_glossiness {
        own.pbr.specular_color = Color(Vec3::from(old.specular_factor.0) / Pbr::reflectance_of(own.pbr.ior));
        for map in [MaterialMap::SpecularColor, MaterialMap::Glossiness] {
            own.maps.extend(old.specular_glossiness_texture.clone().map(|info| (map, info)));
        }
    } else {
        let metal = &json.pbr_metallic_roughness;
        own.pbr.metallic = metal.metallic_factor.0;
        own.maps.extend(metal.metallic_roughness_texture.clone().map(|info| (MaterialMap::MetallicRoughness, info)));
        own.read_specular(&part("KHR_materials_specular"));
        // An index of 0 stands for an endless one.
        let ior = own.value(&part("KHR_materials_ior"), "ior").unwrap_or(own.pbr.ior);
        own.pbr.ior = if ior == 0.0 { Pbr::MOST_IOR } else { ior.clamp(1.0, Pbr::MOST_IOR) };
    }
    own
}

/// An object that gltf-json has left as JSON. It is null if the material lacks it.
struct Part<'a> {
    /// The extension's name, if it is one.
    path: &'a str,
    json: &'a Value,
}

impl Description {
    /// Rays measure a volume's thickness themselves, so the file's says only whether there is one.
    fn read_volume(&mut self, part: &Part<'_>) {
        self.pbr.is_thin = self.value(part, "thicknessFactor").unwrap_or(0.0_f32) <= 0.0;
        let (color, distance) = (self.color(part, "attenuationColor"), self.value(part, "attenuationDistance"));
        if let (Some(color), Some(distance)) = (color, distance.filter(|&distance: &f32| distance > 0.0)) {
            (self.pbr.attenuation_color, self.pbr.attenuation_distance) = (color, distance);
        }
    }

    fn read_specular(&mut self, part: &Part<'_>) {
        self.pbr.specular = self.value(part, "specularFactor").unwrap_or(1.0);
        self.pbr.specular_color = self.color(part, "specularColorFactor").unwrap_or(Color::WHITE);
        self.map(MaterialMap::Specular, part, "specularTexture");
        self.map(MaterialMap::SpecularColor, part, "specularColorTexture");
    }

    fn read_clearcoat(&mut self, part: &Part<'_>) {
        self.pbr.clearcoat = self.value(part, "clearcoatFactor").unwrap_or(0.0);
        if self.pbr.clearcoat > 0.0 {
            self.pbr.clearcoat_roughness = self.value(part, "clearcoatRoughnessFactor").unwrap_or(0.0);
            self.map(MaterialMap::Clearcoat, part, "clearcoatTexture");
            self.map(MaterialMap::ClearcoatRoughness, part, "clearcoatRoughnessTexture");
        }
    }

    fn read_sheen(&mut self, part: &Part<'_>) {
        self.pbr.sheen = self.color(part, "sheenColorFactor").unwrap_or(Color::BLACK);
        if self.pbr.sheen != Color::BLACK {
            self.pbr.sheen_roughness = self.value(part, "sheenRoughnessFactor").unwrap_or(0.0);
            self.map(MaterialMap::Sheen, part, "sheenColorTexture");
            self.map(MaterialMap::SheenRoughness, part, "sheenRoughnessTexture");
        }
    }

    /// None if the key is not there, or is at fault.
    fn value<T: DeserializeOwned>(&mut self, part: &Part<'_>, key: &str) -> Option<T> {
        let read = <T as Deserialize>::deserialize(part.json.get(key)?);
        let path = || if part.path.is_empty() { key.to_owned() } else { format!("extensions.{}.{key}", part.path) };
        read.map_err(|error| self.faults.push((path(), error.to_string()))).ok()
    }

    fn color(&mut self, part: &Part<'_>, key: &str) -> Option<Color> {
        self.value(part, key).map(|channels: [f32; 3]| Color(channels.into()))
    }

    fn map(&mut self, map: MaterialMap, part: &Part<'_>, key: &str) {
        let info = self.value(part, key);
        self.maps.extend(info.map(|info| (map, info)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plastic_with(extensions: Value) -> gltf_json::Material {
        let json = json!({ "pbrMetallicRoughness": { "metallicFactor": 0 }, "extensions": extensions });
        serde_json::from_str(&json.to_string()).unwrap()
    }

    fn maps_of(description: &Description) -> Vec<(MaterialMap, usize)> {
        description.maps.iter().map(|(map, info)| (*map, info.index.value())).collect()
    }

    #[test]
    fn every_extension_gives_its_factors_and_maps() {
        let description = describe(&plastic_with(json!({
            "KHR_materials_transmission": { "transmissionFactor": 0.9, "transmissionTexture": { "index": 1 } },
            "KHR_materials_volume": { "thicknessFactor": 2, "attenuationColor": [1, 0.5, 0], "attenuationDistance": 3 },
            "KHR_materials_ior": { "ior": 1.33 },
            "KHR_materials_clearcoat": {
                "clearcoatFactor": 0.8, "clearcoatRoughnessFactor": 0.1, "clearcoatRoughnessTexture": { "index": 2 },
            },
            "KHR_materials_sheen": { "sheenColorFactor": [0, 0, 1], "sheenColorTexture": { "index": 3 } },
            "KHR_materials_specular": { "specularFactor": 0.7, "specularColorTexture": { "index": 4 } },
        })));
        let pbr = &description.pbr;
        let factors =
            [pbr.transmission, pbr.attenuation_distance, pbr.ior, pbr.clearcoat, pbr.clearcoat_roughness, pbr.specular];
        assert_eq!(factors, [0.9, 3.0, 1.33, 0.8, 0.1, 0.7]);
        assert_eq!([pbr.attenuation_color, pbr.sheen].map(Color::to_linear), [[1.0, 0.5, 0.0], [0.0, 0.0, 1.0]]);
        assert!(pbr.is_solid() && description.faults.is_empty());
        use MaterialMap::*;
        assert_eq!(maps_of(&description), [(Transmission, 1), (ClearcoatRoughness, 2), (Sheen, 3), (SpecularColor, 4)]);
    }

    #[test]
    fn a_specular_glossiness_material_reflects_its_specular_colour() {
        let old = json!({ "specularFactor": [1, 0.5, 0.25], "specularGlossinessTexture": { "index": 5 } });
        let description = describe(&plastic_with(json!({ "KHR_materials_pbrSpecularGlossiness": old })));
        let reflectance = description.pbr.specular_color.0 * Pbr::reflectance_of(description.pbr.ior);
        assert!(reflectance.abs_diff_eq(Vec3::new(1.0, 0.5, 0.25), 1e-6), "{reflectance}");
        assert_eq!(maps_of(&description), [(MaterialMap::SpecularColor, 5), (MaterialMap::Glossiness, 5)]);
    }

    #[test]
    fn plastic_is_plain_whatever_idle_extensions_it_has() {
        let idle =
            json!({ "KHR_materials_ior": { "ior": 1.45 }, "KHR_materials_clearcoat": {}, "KHR_materials_sheen": 7 });
        assert!(is_plain(&plastic_with(json!({}))) && is_plain(&plastic_with(idle)));
        assert!(!is_plain(&plastic_with(json!({ "KHR_materials_ior": { "ior": 0 } }))));
        // glTF's own default is metal.
        assert!(!is_plain(&gltf_json::Material::default()));
    }
}
