//! Users' shaders, as the WGSL that goes into the slot of a kernel.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::preprocess::Source;
use crate::scene::{ShaderCode, ShaderValue};

/// A set of shaders.
#[derive(Debug, Default)]
pub(crate) struct LinkedShaders {
    hashes: Vec<u64>,
    /// The body of `run_shader`, in `custom/surface.wgsl`.
    calls: String,
    definitions: String,
}

impl LinkedShaders {
    /// The set of some shaders, unless this one has the same code already.
    pub fn changed_to(&self, shaders: impl Iterator<Item = Arc<ShaderCode>>) -> Option<Self> {
        let distinct: BTreeMap<_, _> = shaders.map(|code| (code.hash, code)).collect();
        distinct.keys().ne(&self.hashes).then(|| Self {
            hashes: distinct.keys().copied().collect(),
            calls: distinct.values().map(|code| call_of(code)).collect(),
            definitions: distinct.values().map(|code| code.wgsl.as_str()).collect(),
        })
    }

    /// Fills a kernel's slot, if it has one.
    pub fn add_to(&self, source: &mut Source) {
        if let Some(slot) = source.slot {
            source.text.insert_str(slot, &self.calls);
            source.text += &self.definitions;
        }
    }
}

/// Loads the keys from the texels that `store/shaders.rs` writes.
fn call_of(code: &ShaderCode) -> String {
    let load = |(texel, (_, default)): (u32, &(String, ShaderValue))| match default {
        ShaderValue::Number(_) => format!("bitcast<f32>(fetch(address + {texel}u).x)"),
        ShaderValue::Integer(_) => format!("bitcast<i32>(fetch(address + {texel}u).x)"),
        ShaderValue::Bool(_) => format!("fetch(address + {texel}u).x != 0u"),
        ShaderValue::Color(_) | ShaderValue::Vector(_) => format!("xyz(fetch(address + {texel}u))"),
        ShaderValue::Texture(_) => format!("ShaderTexture(fetch(address + {texel}u).x)"),
    };
    let keys = Vec::from_iter((0..).zip(&code.keys).map(load)).join(", ");
    let (hash, prefix) = (code.hash, ShaderCode::prefix(code.hash));
    let (low, high) = (hash as u32, hash >> 32);
    format!("if all(hash == vec2u({low}u, {high}u)) {{ return {prefix}shade(point, {prefix}Keys({keys}), base); }}\n")
}
