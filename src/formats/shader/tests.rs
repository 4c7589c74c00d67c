use proptest::prelude::*;

use super::parse_shader;
use crate::scene::{Color, Material, Shader, ShaderValue};

const EXAMPLES: [&str; 3] = [
    include_str!("../../../scenes/shaders/water.wgsl"),
    include_str!("../../../scenes/shaders/lava.wgsl"),
    include_str!("../../../scenes/shaders/wood.wgsl"),
];

/// `outside` is line 1, and `body` is line 3.
fn source(outside: &str, body: &str) -> String {
    format!("{outside}\nfn shade(point: Point, keys: Keys, base: Surface) -> Surface {{\n{body}\nreturn base;\n}}")
}

#[track_caller]
fn accepted(outside: &str, body: &str) -> Shader {
    parse_shader(&source(outside, body), "a.wgsl").unwrap()
}

/// Asserts that the error has `cause` in it, and that its caret starts at `place`.
#[track_caller]
fn assert_refused(outside: &str, body: &str, place: &str, cause: &str) {
    let text = source(outside, body);
    let error = parse_shader(&text, "a.wgsl").map(drop).expect_err(&text);
    assert!(error.reason().contains(cause) && text[error.offset().unwrap()..].starts_with(place), "{error}");
}

#[test]
fn an_error_has_the_file_the_line_and_a_caret_and_the_users_own_names() {
    let error = parse_shader(&source("/* é */ fn tint() {}", "    let x = tnit();"), "a.wgsl").unwrap_err().to_string();
    assert!(error.starts_with("a.wgsl:3:13: ") && error.ends_with("let x = tnit();\n  |             ^^^^"), "{error}");
    assert_refused("", "let x = keys.depth;", "depth", "`depth`");
    assert_refused("", "let x: f32 = point;", "x: f32", "`Point`");
    assert_refused("struct Own { a: f32 }", "let x: f32 = Own(1.0);", "x: f32", "`Own`");
    assert_refused("fn half(x: f32) -> f32 { return x; }", "let x = half(point.uv);", "point.uv", "expected `f32`");
    assert_refused("", "let x = 1 /* open", "/* open", "no `*/`");
    assert_refused("", "let x = 1 − 2;", "−", "no use for the character");
}

#[test]
fn the_usual_slips_are_told_in_plain_words() {
    for (outside, body, cause) in [
        ("", "var surface = base; surface.color = vec4f(point.uv.x);", "different types"),
        ("fn half(x: f32) -> f32 { let y = x; }", "", "has to `return`"),
        ("", "let x = 2.0 * fbm(point.position, 3.0);", "`.value`"),
    ] {
        let error = parse_shader(&source(outside, body), "a.wgsl").map(drop).unwrap_err();
        assert!(error.reason().contains(cause), "{error}");
    }
}

#[test]
fn it_needs_a_function_of_the_right_signature() {
    for text in ["", "fn shade() {}", "fn shade(point: Point, keys: Keys, base: Surface) -> f32 { return 1.0; }"] {
        assert!(parse_shader(text, "a.wgsl").unwrap_err().reason().contains("`fn shade(point: Point"), "{text}");
    }
    let own_point = "struct Point { position: vec3f }";
    assert_refused(own_point, "", "fn shade", "this should be");
}

#[test]
fn it_has_no_bindings_state_entry_points_or_overrides() {
    for (outside, place, cause) in [
        ("@group(0) @binding(0) var<storage, read_write> all: array<u32>;", "@group", "bindings"),
        ("@compute @workgroup_size(1) fn main() {}", "@compute", "entry points"),
        ("var<private> count: u32;", "var", "no variables"),
        ("var<workgroup> count: u32;", "var", "no variables"),
        ("override gain = 1.0;", "override", "no overrides"),
        ("enable f16;", "enable", "no directives"),
        ("struct Keys { a: f32 }", "Keys", "made for you"),
        ("fn read(from_: texture_2d<f32>) {}", "fn read", "types are numbers"),
    ] {
        assert_refused(outside, "", place, cause);
    }
    for (body, place, cause) in [
        ("discard;", "discard", "one point alone"),
        ("workgroupBarrier();", "workgroupBarrier", "one point alone"),
        ("let slope = dpdx(point.uv);", "dpdx", "no derivatives"),
        ("let forged = Texture(16u);", "Texture", "cannot construct"),
        ("var vast: array<f32, 100000000>;", "var vast", "4 KiB"),
        ("_ = array<array<vec4f, 9000>, 9000>()[i32(point.time)];", "array", "4 KiB"),
    ] {
        assert_refused("", body, place, cause);
    }
}

#[test]
fn it_cannot_reach_the_names_of_the_kernel_or_the_library_and_may_use_them_itself() {
    for name in ["view.eye", "fetch(0u)", "hash3(vec3u())", "lattice_noise(point.local, true)", "ShaderTexture()"] {
        assert_refused("", &format!("let x = {name};"), &name[..4], "no definition");
    }
    let outside = "const x = 1.0; const color = 2.0; fn hash(a: f32) -> f32 { return a; } fn hash3() {}
        struct Own { color: vec3f, x: f32, hash: f32 }";
    let body = "let view = Own(base.color * color, point.uv.x * x, hash(x)); let fbm = view.x + view.hash; hash3();";
    let code = accepted(outside, body).code;
    let module = code.wgsl.split_whitespace().collect::<Vec<_>>();
    let declared = module.windows(2).filter(|pair| ["fn", "const", "struct"].contains(&pair[0]));
    assert_eq!(declared.map(|pair| pair[1].starts_with("shader_")).collect::<Vec<_>>(), [true; 7]);
}

#[test]
fn a_loop_between_constants_counts_for_its_trips() {
    for (header, trips) in [
        ("var i = 0; i < 3; i++", 3),
        ("var i = 1u; i <= LAST; i += 2u", 4),
        ("var i = 2; i >= -2; i--", 5),
        ("var i = 1000.0; i > 994.0; i = i - 1.0", 6),
        ("var i = 7u; i > 0u; i--", 7),
    ] {
        // The limit is 1,024, and an iteration of the outer loop counts as one too.
        let nested = |outer: u32| format!("for (var n = 0; n < {outer}; n++) {{ for ({header}) {{ continue; }} }}");
        accepted("const LAST = 7u;", &format!("for ({header}) {{}}"));
        accepted("const LAST = 7u;", &nested(1024 / (trips + 1)));
        assert_refused("const LAST = 7u;", &nested(1024 / (trips + 1) + 1), "for", "loop iterations");
    }
}

#[test]
fn a_loop_with_no_bound_is_refused() {
    let outside = "fn reset(i: ptr<function, i32>) { *i = 0; }";
    for (before, the_loop, cause) in [
        ("", "loop {}", "between constants"),
        ("", "while true {}", "between constants"),
        ("", "for (;;) {}", "between constants"),
        ("", "for (var i = 0; i < i32(point.time); i++) {}", "between constants"),
        ("", "for (var i = i32(point.time); i < 4; i++) {}", "between constants"),
        ("", "for (var i = 0; i != 3; i += 2) {}", "between constants"),
        ("", "for (var i = 1; i < 4; i *= 1) {}", "between constants"),
        ("var j = 0;", "for (var i = 0; i < 4; j++) {}", "between constants"),
        ("var i = 0; let stale = i;", "for (; stale < 4; i++) {}", "between constants"),
        ("var i = 0; let stale = i;", "for (; i < 4; i = stale + 1) {}", "between constants"),
        ("var i = 0; if point.time > 0.0 { i = -2000000000; }", "for (; i < 4; i++) {}", "between constants"),
        ("", "for (var i = 0; i < 4; i++) { i--; }", "its own counter"),
        ("", "for (var i = 0; i < 4; i++) { let p = &i; if true { *p = 0; } }", "its own counter"),
        ("", "for (var i = 0; i < 4; i++) { reset(&i); }", "its own counter"),
        ("", "for (var i = 0; i < 4; i--) {}", "never passes"),
        ("", "for (var i = 0; i < 4; i += 0) {}", "never passes"),
        ("", "for (var i = 4u; i >= 0u; i--) {}", "never passes"),
        ("", "for (var i = 2147483640; i <= 2147483647; i++) {}", "whole numbers"),
        ("", "for (var i = 1e9; i < 1.0000001e9; i += 1.0) {}", "whole numbers"),
    ] {
        assert_refused(outside, &format!("{before} {the_loop}"), &the_loop[..3], cause);
    }
    assert_refused("fn again() { again(); }", "", "again", "recursive");
}

#[test]
fn calls_count_toward_the_limits() {
    let doubling = |n: u32| format!("fn g{n}(x: f32) -> f32 {{ return g{0}(x) * g{0}(x + 1.0); }} ", n - 1);
    let functions = "fn g0(x: f32) -> f32 { return x; } ".to_owned() + &String::from_iter((1..50).map(doubling));
    assert_refused(&functions, "", "g1", "when its calls are inlined");
    let cells = "for (var i = 0; i < 40; i++) { _ = cellular_noise(point.local); }";
    assert_refused("", cells, "for", "1120 loop iterations");
    assert_refused("", "for (var i = 0; i < 90; i++) { _ = fbm(point.local, 1.0); }", "for", "loops are unrolled");
}

#[test]
fn what_would_swamp_naga_is_refused_first() {
    let doubling = |n: u32| format!("const a{n} = array(a{0}, a{0}); ", n - 1);
    assert_refused(&(String::from_iter((1..28).rev().map(doubling)) + "const a0 = 1;"), "", "a", "4096 tokens");
    accepted("const x = 1;", "const x = x + 1;");
    assert_refused("", &format!("let x = point.time{};", " + 1".repeat(2000)), "let", "2048 tokens");
    assert_refused("", &format!("let b = base.metallic > 0.0; if b {{}}{}", "else if b{}".repeat(5000)), "", "levels");
    assert_refused(&" ".repeat(64 << 10), "", "", "64 KiB");
}

#[test]
fn keys_get_their_types_from_their_defaults_or_say_them() {
    let keys = "/* keys
        size = 2
        tint = '#f00'
        wet = true
        flow = [1, 2, 3.5]
        count = { type = 'integer', min = 3 }
        mask = { type = 'texture' }
        */";
    let body =
        "if keys.wet { _ = sample(keys.mask, keys.flow.xy * keys.size, f32(keys.count << 1u)).rgb * keys.tint; }";
    let shader = accepted(keys, body);
    use ShaderValue::{Bool, Integer, Number, Texture, Vector};
    let [Number(2.0), ShaderValue::Color(tint), Bool(true), Vector(flow), Integer(3), Texture(_)] = shader.values[..]
    else {
        panic!("{:?}", shader.values);
    };
    assert_eq!((tint, flow.z), (Color::hex(0xff0000), 3.5));

    assert!(matches!(shader.clone().with("count", 9).unwrap().values[4], Integer(9)));
    let error = |key| shader.clone().with(key, 1.0_f32).unwrap_err().to_string();
    assert_eq!(error("tint"), "the shader's `tint` is a colour, not a number");
    assert!(error("sise").starts_with("the shader has no key `sise`: it has [\"size\""));
}

#[test]
fn a_bad_declaration_has_its_place() {
    for (declaration, place, cause) in [
        ("a = { defualt = 1 }", "defualt", "did you mean `default`"),
        ("a = { help = 'What' }", "{ help", "needs a `type`"),
        ("a = { default = 5, max = 2 }", "5", "should be from"),
        ("a = { default = 1.5, type = 'integer' }", "1.5", "whole number"),
        ("a = { default = true, min = 0 }", "0", "only a number"),
        ("a = { type = 'texture', default = 'a.png' }", "'a.png'", "no default"),
        ("a = 'red'", "'red'", "a colour"),
        ("a = [1, 2]", "[1", "three numbers"),
        ("roughness = 1", "1", "a key of every material"),
        ("filter = 1", "1", "WGSL reserves"),
        ("'a b' = 1", "1", "not a name"),
        ("a = 1\n*/ /* keys\nb = 2", "keys\nb", "only one"),
    ] {
        assert_refused(&format!("/* keys\n{declaration}\n*/"), "", place, cause);
    }
}

#[test]
fn only_the_code_and_the_keys_types_decide_the_hash() {
    let hash = |keys: &str, body| accepted(&format!("/* keys\na = {keys}\n*/"), body).code.hash;
    assert_eq!(hash("1", "_ = keys.a;"), hash("{ default = 2, help = 'Two' }", "  _ = /* new */ keys.a; // too"));
    assert_ne!(hash("1", "_ = keys.a;"), hash("true", "_ = keys.a;"));
    assert_ne!(hash("1", "_ = keys.a;"), hash("1", "_ = -keys.a;"));
}

#[test]
fn a_shader_that_names_transmission_makes_glass_of_a_material_that_has_none() {
    let transmission =
        |material: Material, body| material.with_shader(accepted("", body)).0.pbr.clone().unwrap().transmission;
    assert_eq!(transmission(Material::default(), ""), 0.0);
    assert_eq!(transmission(Material::default(), "_ = base.transmission;"), 1.0);
    assert_eq!(transmission(Material::default().with_transmission(0.3), "_ = base.transmission;"), 0.3);
}

#[test]
fn the_examples_load_from_windows_too_and_two_of_them_move() {
    let shaders = EXAMPLES.map(|text| parse_shader(text, "a.wgsl").unwrap());
    assert_eq!(shaders.each_ref().map(Shader::is_animated), [true, true, false]);
    let from_windows = parse_shader(&format!("\u{feff}{}", EXAMPLES[0].replace('\n', "\r\n")), "a.wgsl").unwrap();
    assert_eq!(from_windows.code.hash, shaders[0].code.hash);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn a_damaged_shader_loads_or_has_an_error_with_a_line(
        example in 0..EXAMPLES.len(),
        at: prop::sample::Index,
        removed in 0..12_usize,
        added in r"[-+*/<>=.,;:(){}\[\]@a-z0-9_é \n]{0,4}",
    ) {
        let (text, start) = (EXAMPLES[example], at.index(EXAMPLES[example].len()));
        let damaged = [&text[..start], &added, text.get(start + removed..).unwrap_or_default()].concat();
        if let Err(error) = parse_shader(&damaged, "a.wgsl") {
            prop_assert!(error.line().is_some() && !error.reason().contains("panicked"), "{error}");
            prop_assert!(!error.reason().contains("shader_") && !error.reason().contains("Shader"), "{error}");
        }
    }
}
