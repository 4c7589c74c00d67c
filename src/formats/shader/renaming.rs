//! Renaming a shader, so that it can share a kernel with ours and with other shaders.
//!
//! A name gets the same new name wherever it is, and two names never get the same one, so the meaning stays.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use super::tokens::{self, Token};

/// The names that a shader may use, and what the library calls each. A shader that declares one itself gets its own, so
/// adding to these breaks none.
const API: [(&str, &str); 12] = [
    ("Point", "ShaderPoint"),
    ("Surface", "ShaderSurface"),
    ("Texture", "ShaderTexture"),
    ("Noise", "Noise"),
    ("CellularNoise", "CellularNoise"),
    ("sample", "sample_for_shader"),
    ("bumped", "bumped_normal"),
    ("hash", "hash_of_cube"),
    ("value_noise", "value_noise"),
    ("gradient_noise", "gradient_noise"),
    ("fbm", "fbm"),
    ("cellular_noise", "cellular_noise"),
];

/// All that is beside a shader while it is checked. A kernel has the same, and the real sampler.
static LIBRARY: LazyLock<String> = LazyLock::new(|| {
    let files = [
        include_str!("../../../shaders/shared/bits.wgsl"),
        include_str!("../../../shaders/shared/hash.wgsl"),
        include_str!("../../../shaders/custom/interface.wgsl"),
        include_str!("../../../shaders/custom/noise.wgsl"),
        "fn sample_for_shader(texture: ShaderTexture, uv: vec2f, width: f32) -> vec4f { return vec4f(); }",
    ];
    files.into_iter().flat_map(str::lines).filter(|line| !line.starts_with('#')).flat_map(|line| [line, "\n"]).collect()
});

static LIBRARY_NAMES: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    let (tokens, _) = tokens::split(&LIBRARY).expect("the library is WGSL");
    let declarations = tokens.windows(2).filter(|pair| ["fn", "const", "struct", "alias"].contains(&pair[0].text));
    declarations.map(|pair| pair[1].text).collect()
});

/// The library, the struct of a shader's keys, and then the shader with its new names.
pub(super) struct Renamed {
    pub text: String,
    pub prefix: String,
    /// Where each token is in the text, and where it was in the shader.
    places: Vec<(usize, Range<usize>)>,
}

impl Renamed {
    /// `own_names` are those that it declares outside functions, and `members` is the body of the struct.
    pub fn new(tokens: &[Token<'_>], own_names: &HashSet<&str>, members: &str, prefix: String) -> Self {
        let mut text = format!("{}struct {prefix}Keys {{ {members}}}\n", *LIBRARY);
        let (mut places, mut is_in_struct) = (Vec::new(), false);
        for (index, token) in tokens.iter().enumerate() {
            let [before, after] = [index.wrapping_sub(1), index + 1].map(|at| tokens.get(at).map_or("", |it| it.text));
            is_in_struct = token.text == "struct" || is_in_struct && token.text != "}";
            let is_member = before == "." || is_in_struct && after == ":";
            let is_own = own_names.contains(token.text) || token.text == "Keys";
            let ours = API.iter().find(|(name, _)| *name == token.text && !is_own).map(|(_, ours)| *ours);
            // With the prefix, a name that could be the library's or another shader's is only this one's.
            let could_clash = LIBRARY_NAMES.contains(token.text) || token.text.starts_with("shader_");

            text += if token.follows_space { " " } else { "" };
            places.push((text.len(), token.span()));
            match ours {
                _ if is_member => text += token.text,
                Some(ours) => text += ours,
                None if is_own && can_be_declared(token.text) || could_clash => text.extend([&prefix, token.text]),
                None => text += token.text,
            }
            text += if token.ends_line() { "\n" } else { "" };
        }
        Self { text, prefix, places }
    }

    /// Where some of the text came from, if that is the shader.
    pub fn origin_of(&self, span: naga::Span) -> Option<Range<usize>> {
        let span = span.to_range()?;
        let at = |byte| Some(&self.places[self.places.partition_point(|place| place.0 <= byte).checked_sub(1)?].1);
        Some(at(span.start)?.start..at(span.end.saturating_sub(1).max(span.start))?.end)
    }

    /// A message of naga's, with the names that the user knows.
    pub fn restored(&self, message: &str) -> String {
        API.iter().fold(message.replace(&self.prefix, ""), |message, (name, ours)| message.replace(ours, name))
    }

    /// Without the library.
    pub fn into_wgsl(mut self) -> String {
        self.text.split_off(LIBRARY.len())
    }
}

/// What cannot be declared keeps its name, for naga to refuse.
fn can_be_declared(name: &str) -> bool {
    name.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && name != "_"
        && !naga::keywords::wgsl::RESERVED.contains(&name)
}
