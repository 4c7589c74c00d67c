//! A glTF file's JSON, as exporters and people write it.

use std::collections::BTreeMap;

use gltf_json::Root;
use gltf_json::validation::Checked::Invalid;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use serde_path_to_error::Segment;

/// An item with more faults than this is left out whole. Each costs another parse of it.
const MOST_FAULTS: usize = 16;
const LIGHTS: &str = "/extensions/KHR_lights_punctual/lights";

/// What has to be left out is added to `warnings`.
pub(super) fn parse(text: &str, warnings: &mut Vec<String>) -> Result<Root, String> {
    if let Some(root) = Root::from_str(text).ok().filter(|root| !has_unknown_keyword(root)) {
        return Ok(root);
    }
    let mut json: Value = serde_json::from_str(&with_null_for_nan(text)).map_err(|error| {
        format!("{}: {error}", if error.is_eof() { "the file is cut short" } else { "this is not glTF's JSON" })
    })?;
    if json.pointer("/asset/version").and_then(Value::as_str).is_some_and(|version| version.starts_with('1')) {
        return Err("this is glTF 1, and glyphray reads glTF 2".to_owned());
    }
    normalize(&mut json);
    respell(&mut json);
    fill_in(&mut json, warnings);
    replace_invalid::<gltf_json::Material>(&mut json, "/materials", json!({}), warnings);
    replace_invalid::<gltf_json::Texture>(&mut json, "/textures", json!({}), warnings);
    replace_invalid::<gltf_json::texture::Sampler>(&mut json, "/samplers", json!({}), warnings);
    replace_invalid::<gltf_json::Image>(&mut json, "/images", json!({}), warnings);
    replace_invalid::<gltf_json::Camera>(&mut json, "/cameras", json!({ "type": "perspective" }), warnings);
    replace_invalid::<gltf_json::Animation>(
        &mut json,
        "/animations",
        json!({ "channels": [], "samplers": [] }),
        warnings,
    );
    type Light = gltf_json::extensions::scene::khr_lights_punctual::Light;
    replace_invalid::<Light>(&mut json, LIGHTS, json!({ "type": "point", "intensity": 0 }), warnings);
    read(&json).map_err(|error| format!("this is not valid glTF: {}: {}", error.path(), cause(&error)))
}

/// Python writes NaN and Infinity, which JSON lacks.
fn with_null_for_nan(text: &str) -> String {
    let (mut is_in_string, mut result) = (false, String::with_capacity(text.len()));
    for part in text.split_inclusive('"') {
        if is_in_string {
            let backslashes = part.bytes().rev().skip(1).take_while(|&byte| byte == b'\\').count();
            is_in_string = backslashes % 2 == 1;
            result += part;
        } else {
            is_in_string = true;
            result += &part.replace("NaN", "null").replace("-Infinity", "null").replace("Infinity", "null");
        }
    }
    result
}

type Error = serde_path_to_error::Error<serde_json::Error>;

/// By way of text, from which gltf-json borrows.
fn read<T: DeserializeOwned>(json: &Value) -> Result<T, Error> {
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(&json.to_string()))
}

/// Without the line and column, which are not those of the file.
fn cause(error: &Error) -> String {
    error.inner().to_string().split(" at line ").next().unwrap_or_default().to_owned()
}

fn has_unknown_keyword(root: &Root) -> bool {
    let lights = root.extensions.iter().flat_map(|all| &all.khr_lights_punctual).flat_map(|punctual| &punctual.lights);
    root.accessors.iter().any(|accessor| accessor.type_ == Invalid)
        || root.materials.iter().any(|material| material.alpha_mode == Invalid)
        || root.animations.iter().flat_map(|clip| &clip.samplers).any(|sampler| sampler.interpolation == Invalid)
        || lights.into_iter().any(|light| light.type_ == Invalid)
}

fn items<'a>(json: &'a mut Value, pointer: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    json.pointer_mut(pointer).and_then(Value::as_array_mut).into_iter().flatten().filter(|item| item.is_object())
}

/// Makes `3.0` and `"3"` into 3, and drops nulls and what we never read.
fn normalize(json: &mut Value) {
    if let Some(number) = json.as_str().and_then(|text| text.parse::<serde_json::Number>().ok()) {
        *json = number.into();
    }
    match json {
        Value::Number(number) => {
            if let Some(whole) = number.as_f64().filter(|number| number.fract() == 0.0 && number.abs() < 1e15) {
                *number = (whole as i64).into();
            }
        }
        Value::Array(items) => items.iter_mut().for_each(normalize),
        Value::Object(entries) => {
            entries.retain(|key, value| match key.as_str() {
                "extras" | "extensionsUsed" => false,
                "name" | "uri" | "mimeType" => value.is_string(),
                // Some libraries write -1 for no index.
                "material" | "mesh" | "skin" | "camera" | "sampler" | "indices" if *value == -1 => false,
                "doubleSided" if *value == 1 || *value == "true" => {
                    *value = true.into();
                    true
                }
                _ => !value.is_null(),
            });
            entries
                .iter_mut()
                .filter(|(key, _)| !matches!(key.as_str(), "name" | "uri"))
                .for_each(|(_, value)| normalize(value));
        }
        _ => {}
    }
}

/// Puts keywords in the case that the specification has.
fn respell(json: &mut Value) {
    fn in_each(json: &mut Value, array: &str, key: &str, spell: fn(&str) -> String) {
        for word in items(json, array).filter_map(|item| item.get_mut(key)) {
            if let Value::String(word) = word {
                *word = spell(word.trim());
            }
        }
    }
    in_each(json, "/accessors", "type", str::to_uppercase);
    in_each(json, "/materials", "alphaMode", str::to_uppercase);
    in_each(json, LIGHTS, "type", str::to_lowercase);
    items(json, "/animations").for_each(|clip| in_each(clip, "/samplers", "interpolation", str::to_uppercase));
}

/// gltf-json insists on things that the specification does not, or that we do not read.
fn fill_in(json: &mut Value, warnings: &mut Vec<String>) {
    if let Some(asset) = json.get_mut("asset") {
        *asset = json!({ "version": "2.0" });
    }
    for scene in items(json, "/scenes").filter(|scene| scene.get("nodes").is_none()) {
        scene["nodes"] = json!([]);
    }
    for lens in items(json, "/cameras").filter_map(Value::as_object_mut).flat_map(|camera| camera.values_mut()) {
        if lens.is_object() {
            (lens["znear"], lens["zfar"]) = (json!(1), json!(1));
        }
    }
    for material in items(json, "/materials") {
        for (color, length) in [("/pbrMetallicRoughness/baseColorFactor", 4), ("/emissiveFactor", 3)] {
            if let Some(Value::Array(channels)) = material.pointer_mut(color).filter(|color| color.get(2).is_some()) {
                channels.resize(length, json!(1));
            }
        }
    }
    for (index, clip) in items(json, "/animations").enumerate() {
        if let Some(Value::Array(channels)) = clip.get_mut("channels") {
            let mut paths = BTreeMap::new();
            for channel in channels.extract_if(.., |channel| channel.pointer("/target/node").is_none()) {
                *paths.entry(channel["target"]["path"].to_string()).or_insert(0) += 1;
            }
            let warning = |(path, count)| format!("animations[{index}]: {count} channels of {path} are not played");
            warnings.extend(paths.into_iter().map(warning));
        }
    }
}

/// Leaves out of each item of an array the keys that cannot be read. If that is not enough, it becomes `plain`.
fn replace_invalid<T: DeserializeOwned>(json: &mut Value, array: &str, plain: Value, warnings: &mut Vec<String>) {
    let name = array.rsplit('/').next().unwrap_or_default();
    for (index, item) in json.pointer_mut(array).and_then(Value::as_array_mut).into_iter().flatten().enumerate() {
        let mut faults = 0;
        while let Err(error) = read::<T>(item) {
            faults += 1;
            if faults < MOST_FAULTS && remove(item, error.path().iter().collect()).is_some() {
                warnings.push(format!("{name}[{index}].{}: {}; it is left out", error.path(), cause(&error)));
            } else {
                warnings.push(format!("{name}[{index}]: {}; it is left out", cause(&error)));
                *item = plain.clone();
            }
        }
    }
}

/// Removes the last key on a path, if it has one.
fn remove(mut json: &mut Value, mut path: Vec<&Segment>) -> Option<Value> {
    let last = std::iter::from_fn(|| path.pop()).find_map(|segment| match segment {
        Segment::Map { key } => Some(key),
        _ => None,
    })?;
    for segment in path {
        json = match segment {
            Segment::Seq { index } => json.get_mut(index)?,
            Segment::Map { key } => json.get_mut(key)?,
            _ => return None,
        };
    }
    json.as_object_mut()?.remove(last)
}
