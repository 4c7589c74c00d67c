//! Users' shaders, from their text to code that is safe to put in a kernel. `docs/shaders.md` describes them.
//!
//! The text is split into tokens, and its names get a prefix. naga then checks the very text that a kernel will hold,
//! with nothing beside it but what a shader may use, and its IR shows whether the work has a bound.

mod cost;
mod declarations;
mod keys;
mod loops;
mod renaming;
#[cfg(test)]
mod tests;
mod tokens;
mod validation;

use std::path::Path;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

pub(super) use self::keys::read_value;
use self::renaming::Renamed;
use self::tokens::{Result, Token};
use super::io::error::LoadError;
use super::io::text::decode;
use crate::level::rules::Fault;
use crate::level::schema::TableType;
use crate::scene::{Shader, ShaderCode};

const LARGEST_SHADER: usize = 64 << 10;
/// naga recurses once for each `else if` and each operator.
const STACK_BYTES: usize = 128 << 20;

/// Reads and checks a [shader](Shader). It needs no GPU. Errors name `path`.
///
/// ```
/// use glyphray::{Color, Material};
///
/// let source = "
///     /* keys
///     stripes = 4
///     */
///     fn shade(point: Point, keys: Keys, base: Surface) -> Surface {
///         var surface = base;
///         surface.color *= step(0.5, fract(point.uv.x * keys.stripes));
///         return surface;
///     }";
/// let shader = glyphray::formats::parse_shader(source, "stripes.wgsl")?;
/// let awning = Material::new(Color::hex(0xe04030)).with_shader(shader.with("stripes", 12.0_f32)?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn parse_shader(text: &str, path: impl AsRef<Path>) -> std::result::Result<Shader, LoadError> {
    let text = decode(text.as_bytes());
    let (shader, _) = read("", &text).map_err(|it| LoadError::in_text(path.as_ref(), &text, it.span, it.cause))?;
    Ok(shader)
}

/// The shader with its defaults, and its keys as a table that is called `name`.
pub(super) fn read(name: &str, text: &str) -> Result<(Shader, TableType)> {
    if text.len() > LARGEST_SHADER {
        return Err(Fault { span: 0..0, cause: "the shader is over the limit of 64 KiB".to_owned() });
    }
    let (tokens, comments) = tokens::split(text)?;
    let keys = keys::read(name, text, &comments)?;
    let own_names = declarations::check(&tokens)?;

    let members = keys.wgsl_members();
    let hash = xxh3_64((members.clone() + &tokens::joined(&tokens)).as_bytes());
    let renamed = Renamed::new(&tokens, &own_names, &members, ShaderCode::prefix(hash));
    in_deep_stack(|| validation::check(&renamed))?;

    let code = ShaderCode {
        hash,
        wgsl: renamed.into_wgsl(),
        keys: keys.table.key_names().map(str::to_owned).zip(keys.defaults.clone()).collect(),
        is_animated: has_member(&tokens, "time"),
        sets_emission: has_member(&tokens, "emission"),
        sets_transmission: has_member(&tokens, "transmission"),
    };
    Ok((Shader { code: Arc::new(code), values: keys.defaults }, keys.table))
}

/// A shader cannot construct a point or a surface, so this is its only way to a part of one.
fn has_member(tokens: &[Token<'_>], name: &str) -> bool {
    tokens.windows(2).any(|pair| pair[0].text == "." && pair[1].text == name)
}

fn in_deep_stack(check: impl FnOnce() -> Result<()> + Send) -> Result<()> {
    let failed = |cause: String| Fault { span: 0..0, cause: format!("the shader could not be checked: {cause}") };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, check);
        thread.map_err(|error| failed(error.to_string()))?.join().map_err(|_| failed("naga panicked".to_owned()))?
    })
}
