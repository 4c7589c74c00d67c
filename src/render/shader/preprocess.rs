//! The shader preprocessor. It joins a kernel's files into one WGSL source.
//!
//! | Directive | Meaning |
//! |---|---|
//! | `#import folder/file` | Includes that file, the first time that it is named |
//! | `#expect A, B: bool` | This file uses these constants, which the kernel's variant must give. Also `u32` and `f32` |
//! | `#if A && !B \|\| C`, `#else`, `#endif` | Keeps or drops lines, by constants that this file expects. They nest |
//! | `#binding var<uniform> name: Type;` | Declares a resource, which gets the next binding number |
//! | `#input name: format` | Declares a texture to read, and `fn read_name(at: vec2u)`. `SAMPLED_INPUTS` says how it is bound |
//! | `#slot` | Marks the one place where statements may be added to the result |
//!
//! Each line of the result ends with a comment that names its file and line, so any compiler's error shows them.

use std::fmt::{self, Write};

use super::constants::Value;

/// A variant's WGSL.
#[derive(Debug, Default)]
pub(crate) struct Source {
    pub text: String,
    /// In the order of their binding numbers.
    pub bindings: Vec<Binding>,
    /// The byte of the text at which `#slot` was.
    pub slot: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Binding {
    pub name: &'static str,
    pub kind: BindingKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum BindingKind {
    Buffer(wgpu::BufferBindingType),
    StorageTexture(wgpu::TextureFormat, wgpu::StorageTextureAccess),
    Texture(wgpu::TextureSampleType),
}

#[derive(Debug, thiserror::Error)]
#[error("{location}: {message}")]
pub(super) struct Error {
    location: Location,
    message: String,
}

#[derive(Clone, Copy, Debug)]
struct Location {
    file: &'static str,
    line: usize,
}

impl Location {
    fn error(self, message: impl Into<String>) -> Error {
        Error { location: self, message: message.into() }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "shaders/{}.wgsl:{}", self.file, self.line)
    }
}

/// A file's name and text.
type File = (&'static str, &'static str);

/// Assembles the file named `root`, with all that it imports from `files`.
pub(super) fn preprocess(root: &'static str, files: &[File], constants: &[(&str, Value)]) -> Result<Source, Error> {
    let mut assembler = Assembler {
        files,
        constants,
        open: Vec::new(),
        done: Vec::new(),
        declared: Vec::new(),
        source: Source::default(),
    };
    let root = assembler.find(root, Location { file: root, line: 1 })?;
    assembler.append(root)?;
    Ok(assembler.source)
}

struct Assembler<'a> {
    files: &'a [File],
    constants: &'a [(&'a str, Value)],
    /// The files that are being read, outermost first, and those that have been.
    open: Vec<&'static str>,
    done: Vec<&'static str>,
    /// The constants that are in the source already.
    declared: Vec<&'static str>,
    source: Source,
}

/// An `#if` whose `#endif` is still to come.
struct Conditional {
    location: Location,
    keeps_lines: bool,
    has_else: bool,
}

impl Assembler<'_> {
    /// A directive is checked even where it is dropped, so a mistake shows in every variant.
    fn append(&mut self, (file, text): File) -> Result<(), Error> {
        self.open.push(file);
        let (mut expected, mut conditionals) = (Vec::new(), Vec::<Conditional>::new());
        for (line, text) in (1..).zip(text.lines()) {
            let location = Location { file, line };
            let code = text.split_once("//").map_or(text, |(code, _)| code).trim();
            let is_kept = conditionals.iter().all(|conditional| conditional.keeps_lines);
            if !code.starts_with('#') {
                if is_kept && !code.is_empty() {
                    self.emit(code, location);
                }
                continue;
            }
            let (directive, argument) = code.split_once(char::is_whitespace).unwrap_or((code, ""));
            match (directive, argument.trim()) {
                ("#import", name) => {
                    let imported = self.find(name, location)?;
                    if is_kept && !self.done.contains(&name) {
                        self.append(imported)?;
                    }
                }
                ("#expect", _) if !conditionals.is_empty() => {
                    return Err(location.error("`#expect` is inside an `#if`"));
                }
                ("#expect", list) => expected.extend(self.expect(list, location)?),
                ("#binding", declaration) => {
                    let binding =
                        parse_binding(declaration).ok_or_else(|| location.error("unknown kind of binding"))?;
                    if is_kept {
                        self.bind(binding, declaration, location)?;
                    }
                }
                ("#input", declaration) => {
                    let (name, format) = declaration.split_once(": ").unwrap_or_default();
                    let texel = parse_format(format).ok_or_else(|| location.error("unknown kind of input"))?;
                    if is_kept {
                        self.input(name, format, texel, location)?;
                    }
                }
                ("#slot", "") => {
                    if is_kept && self.source.slot.replace(self.source.text.len()).is_some() {
                        return Err(location.error("a second `#slot`"));
                    }
                }
                ("#if", condition) => {
                    let keeps_lines = evaluate(condition, &expected, location)?;
                    conditionals.push(Conditional { location, keeps_lines, has_else: false });
                }
                ("#else", "") => match conditionals.last_mut() {
                    Some(open) if !open.has_else => (open.keeps_lines, open.has_else) = (!open.keeps_lines, true),
                    Some(_) => return Err(location.error("a second `#else`")),
                    None => return Err(location.error("`#else` has no `#if`")),
                },
                ("#endif", "") => {
                    conditionals.pop().ok_or_else(|| location.error("`#endif` has no `#if`"))?;
                }
                _ => return Err(location.error(format!("unknown directive `{code}`"))),
            }
        }
        if let Some(open) = conditionals.pop() {
            return Err(open.location.error("`#if` has no `#endif`"));
        }
        self.done.extend(self.open.pop());
        Ok(())
    }

    fn emit(&mut self, code: impl fmt::Display, location: Location) {
        writeln!(self.source.text, "{code} // {location}").expect("a string takes any text");
    }

    fn find(&self, name: &str, location: Location) -> Result<File, Error> {
        if self.open.contains(&name) {
            return Err(location.error(format!("the imports run in a circle: {}, {name}", self.open.join(", "))));
        }
        let file = self.files.iter().find(|(known, _)| *known == name);
        file.copied().ok_or_else(|| location.error(format!("there is no file `{name}`")))
    }

    /// Declares the constants of a list such as `A, B: bool`, and returns them.
    fn expect(&mut self, list: &'static str, location: Location) -> Result<Vec<(&'static str, Value)>, Error> {
        let (names, wanted) = list.split_once(':').ok_or_else(|| location.error("`#expect` needs a type"))?;
        let mut expected = Vec::new();
        for name in names.split(',').map(str::trim) {
            let Some(&(_, value)) = self.constants.iter().find(|(known, _)| *known == name) else {
                return Err(location.error(format!("this kernel has no constant `{name}`")));
            };
            if value.type_name() != wanted.trim() {
                return Err(location.error(format!("`{name}` is a {}", value.type_name())));
            }
            if !self.declared.contains(&name) {
                self.declared.push(name);
                self.emit(format_args!("const {name} = {value};"), location);
            }
            expected.push((name, value));
        }
        Ok(expected)
    }

    fn input(&mut self, name: &'static str, format: &str, texel: TexelFormat, location: Location) -> Result<(), Error> {
        let TexelFormat { storage, sampled, scalar } = texel;
        let is_sampled =
            self.constants.iter().any(|constant| matches!(constant, ("SAMPLED_INPUTS", Value::Bool(true))));
        let (kind, texture, level) = if is_sampled {
            (BindingKind::Texture(sampled), format!("texture_2d<{scalar}>"), ", 0")
        } else {
            let kind = BindingKind::StorageTexture(storage, wgpu::StorageTextureAccess::ReadOnly);
            (kind, format!("texture_storage_2d<{format}, read>"), "")
        };
        self.bind(Binding { name, kind }, &format!("var {name}: {texture};"), location)?;
        let body = format_args!("return textureLoad({name}, at{level});");
        self.emit(format_args!("fn read_{name}(at: vec2u) -> vec4<{scalar}> {{ {body} }}"), location);
        Ok(())
    }

    fn bind(&mut self, binding: Binding, declaration: &str, location: Location) -> Result<(), Error> {
        if self.source.bindings.iter().any(|known| known.name == binding.name) {
            return Err(location.error(format!("a second binding is named `{}`", binding.name)));
        }
        let number = self.source.bindings.len();
        self.emit(format_args!("@group(0) @binding({number}) {declaration}"), location);
        self.source.bindings.push(binding);
        Ok(())
    }
}

/// Evaluates names joined by `||`, `&&` and `!`, which bind as in WGSL. There are no brackets.
fn evaluate(condition: &str, expected: &[(&str, Value)], location: Location) -> Result<bool, Error> {
    let mut any = false;
    for alternative in condition.split("||") {
        let mut all = true;
        for term in alternative.split("&&").map(str::trim) {
            let name = term.strip_prefix('!').unwrap_or(term);
            let Some(&(_, Value::Bool(value))) = expected.iter().find(|(known, _)| *known == name) else {
                return Err(location.error(format!("`{name}` is not a bool that this file expects")));
            };
            all &= value != term.starts_with('!');
        }
        any |= all;
    }
    Ok(any)
}

struct TexelFormat {
    storage: wgpu::TextureFormat,
    sampled: wgpu::TextureSampleType,
    /// The type of a channel, in WGSL.
    scalar: &'static str,
}

fn parse_format(name: &str) -> Option<TexelFormat> {
    use wgpu::{TextureFormat as Format, TextureSampleType as Sampled};

    let (storage, sampled, scalar) = match name {
        "rgba32uint" => (Format::Rgba32Uint, Sampled::Uint, "u32"),
        "rgba8unorm" => (Format::Rgba8Unorm, Sampled::Float { filterable: false }, "f32"),
        _ => return None,
    };
    Some(TexelFormat { storage, sampled, scalar })
}

/// Reads a declaration such as `var<storage, read> cells: array<Cell>;`. A storage texture to read has to be an `#input`.
fn parse_binding(declaration: &'static str) -> Option<Binding> {
    use wgpu::{BufferBindingType as Buffer, StorageTextureAccess as Access};

    let words: Vec<_> =
        declaration.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()).collect();
    let (name, kind) = match words[..] {
        ["var", "uniform", name, ..] => (name, BindingKind::Buffer(Buffer::Uniform)),
        ["var", "storage", "read", name, ..] => (name, BindingKind::Buffer(Buffer::Storage { read_only: true })),
        ["var", "storage", "read_write", name, ..] => (name, BindingKind::Buffer(Buffer::Storage { read_only: false })),
        ["var", name, "texture_2d", "f32"] => (name, BindingKind::Texture(parse_format("rgba8unorm")?.sampled)),
        ["var", name, "texture_storage_2d", format, "write"] => {
            (name, BindingKind::StorageTexture(parse_format(format)?.storage, Access::WriteOnly))
        }
        _ => return None,
    };
    Some(Binding { name, kind })
}

#[cfg(test)]
mod tests {
    use super::*;

    const CONSTANTS: &[(&str, Value)] =
        &[("YES", Value::Bool(true)), ("NO", Value::Bool(false)), ("COUNT", Value::U32(3)), ("GAIN", Value::F32(1.0))];

    fn assemble(main: &'static str) -> Result<Source, Error> {
        let files = [("main", main), ("a", "#import b\na"), ("b", "\nb"), ("back", "#import main"), ("open", "#endif")];
        preprocess("main", &files, CONSTANTS)
    }

    /// The lines that are kept, less the constants and the locations.
    fn kept(main: &'static str) -> String {
        let text = assemble(main).unwrap().text;
        let lines = text.lines().filter(|line| !line.starts_with("const "));
        lines.map(|line| line.split(" // ").next().unwrap()).collect::<Vec<_>>().join(" ")
    }

    fn error(main: &'static str) -> String {
        assemble(main).unwrap_err().to_string()
    }

    #[test]
    fn conditions_nest_and_have_else() {
        let text = "#expect YES, NO: bool
            #if YES
                1
                #if NO
                    2
                    #if YES
                        3
                    #else
                        4
                    #endif
                #else
                    5
                #endif
                6
            #else
                7
            #endif
            8";
        assert_eq!(kept(text), "1 5 6 8");
    }

    #[test]
    fn a_condition_has_not_and_and_or() {
        assert_eq!(kept("#expect YES, NO: bool\n#if !NO\n1\n#endif\n#if YES && NO\n2\n#endif"), "1");
        assert_eq!(kept("#expect YES, NO: bool\n#if YES || NO && NO\n1\n#endif\n#if NO || !YES\n2\n#endif"), "1");
    }

    #[test]
    fn indentation_and_comments_mean_nothing() {
        assert_eq!(
            kept("#expect NO: bool\nif NO {\n        1\n}\n   #if NO // why\n2\n\t#endif\n// #if\n3"),
            "if NO { 1 } 3"
        );
    }

    #[test]
    fn a_file_is_imported_once_and_only_where_lines_are_kept() {
        assert_eq!(kept("#import a\n#import b\n#import a\nmain"), "b a main");
        assert_eq!(kept("#expect NO: bool\n#if NO\n#import a\n#endif\n#import b"), "b");
    }

    #[test]
    fn each_line_names_its_origin_and_each_constant_is_declared_once() {
        let text = assemble("#expect COUNT: u32\n#expect GAIN, GAIN: f32\n#import b\nmain").unwrap().text;
        let lines = [
            "const COUNT = 3u; // shaders/main.wgsl:1",
            "const GAIN = 1.0; // shaders/main.wgsl:2",
            "b // shaders/b.wgsl:2",
            "main // shaders/main.wgsl:4",
        ];
        assert_eq!(text.lines().collect::<Vec<_>>(), lines);
    }

    #[test]
    fn the_bindings_that_are_kept_are_numbered_in_order() {
        let text = "#expect NO: bool
            #binding var<uniform> view: View;
            #if NO
            #binding var<storage, read> unused: array<u32>;
            #endif
            #binding var picture: texture_storage_2d<rgba8unorm, write>;";
        let picture =
            BindingKind::StorageTexture(wgpu::TextureFormat::Rgba8Unorm, wgpu::StorageTextureAccess::WriteOnly);
        let view = BindingKind::Buffer(wgpu::BufferBindingType::Uniform);
        let bindings = [Binding { name: "view", kind: view }, Binding { name: "picture", kind: picture }];
        assert_eq!(assemble(text).unwrap().bindings, bindings);
        assert!(kept(text).contains("@group(0) @binding(1) var picture"));
    }

    #[test]
    fn a_mistake_is_refused_with_its_file_and_line() {
        for (text, line, message) in [
            ("\n#import c", 2, "there is no file `c`"),
            ("#expect NO: bool\n#if NO\n#import c\n#endif", 3, "there is no file `c`"),
            ("#expect MAYBE: bool", 1, "this kernel has no constant `MAYBE`"),
            ("#expect COUNT: bool", 1, "`COUNT` is a u32"),
            ("#expect YES", 1, "`#expect` needs a type"),
            ("#expect NO: bool\n#if NO\n#expect YES: bool\n#endif", 3, "`#expect` is inside an `#if`"),
            ("#if YES\n#endif", 1, "`YES` is not a bool that this file expects"),
            ("#expect COUNT: u32\n#if COUNT\n#endif", 2, "`COUNT` is not a bool that this file expects"),
            ("#expect NO: bool\n#if NO\n#if NO && N0\n#endif\n#endif", 3, "`N0` is not a bool that this file expects"),
            ("#expect NO: bool\n#if NO\n#if NO\n#endif", 2, "`#if` has no `#endif`"),
            ("#expect NO: bool\n#if NO\n#else\n#else\n#endif", 4, "a second `#else`"),
            ("#else", 1, "`#else` has no `#if`"),
            ("#endif", 1, "`#endif` has no `#if`"),
            ("#slot\n#slot", 2, "a second `#slot`"),
            ("#ifdef YES", 1, "unknown directive `#ifdef YES`"),
            ("#else if YES", 1, "unknown directive `#else if YES`"),
            ("#binding var a: texture_storage_2d<rgba8unorm, read>;", 1, "unknown kind of binding"),
            ("#input a: rgb", 1, "unknown kind of input"),
            ("#binding var smooth: sampler;", 1, "unknown kind of binding"),
            ("#binding var<uniform> a: A;\n#binding var<uniform> a: B;", 2, "a second binding is named `a`"),
        ] {
            assert_eq!(error(text), format!("shaders/main.wgsl:{line}: {message}"));
        }
    }

    #[test]
    fn a_mistake_in_an_import_names_that_file() {
        assert_eq!(error("#import back"), "shaders/back.wgsl:1: the imports run in a circle: main, back, main");
        assert_eq!(error("#expect YES: bool\n#if YES\n#import open"), "shaders/open.wgsl:1: `#endif` has no `#if`");
    }
}
