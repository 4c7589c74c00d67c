//! What comes before a material that has a shader: a texel for each key, its textures, and a texel that leads to them.

use crate::render::shader::records::{self, Texel, texels};
use crate::scene::{Shader, ShaderValue, Texture};

pub(super) struct ShaderRecords<'a> {
    pub shader: &'a Shader,
    /// The record of each of [its textures](textures_of).
    pub textures: Vec<records::Texture>,
}

pub(super) fn textures_of(shader: &Shader) -> impl Iterator<Item = &Texture> {
    shader
        .values
        .iter()
        .filter_map(|value| if let ShaderValue::Texture(texture) = value { Some(texture) } else { None })
}

impl ShaderRecords<'_> {
    pub fn texel_count(&self) -> usize {
        self.shader.values.len() + self.textures.len() * texels::<records::Texture>() as usize + 1
    }

    pub fn pack(&self, address: u32) -> Vec<Texel> {
        let Shader { code, values } = self.shader;
        let mut textures = (address + values.len() as u32..).step_by(texels::<records::Texture>() as usize);
        let texel_of = |value: &ShaderValue| match value {
            ShaderValue::Number(number) => [number.to_bits(), 0, 0, 0],
            ShaderValue::Integer(integer) => [integer.cast_unsigned(), 0, 0, 0],
            ShaderValue::Bool(flag) => [u32::from(*flag), 0, 0, 0],
            ShaderValue::Color(color) => color.0.extend(0.0).to_array().map(f32::to_bits),
            ShaderValue::Vector(vector) => vector.extend(0.0).to_array().map(f32::to_bits),
            ShaderValue::Texture(_) => [textures.next().unwrap_or_default(), 0, 0, 0],
        };
        let keys: Vec<_> = values.iter().map(texel_of).collect();
        let last = [code.hash as u32, (code.hash >> 32) as u32, address, 0];
        [&keys[..], bytemuck::cast_slice(&self.textures), &[last]].concat()
    }
}
