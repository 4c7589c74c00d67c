//! Pixel art in levels.

use glyphray::Stencil;

use crate::*;

const PALETTE: &str = "palettes.p = { r = '#f00', g = '#0f0', b = '#00f' }\n";

fn parse(text: &str) -> Result<Loaded, LoadError> {
    glyphray::parse_level(&format!("format = 1\n{PALETTE}{text}"), "art.toml")
}

/// The top left 5 x 5 pixels of a flat level, as initials, with `/` between rows.
fn drawn(text: &str, time: f64) -> String {
    let (level, mut scene) = (parse(&format!("canvas.background = '#000'\n{text}")).unwrap().level, Scene::new());
    level.add_to(&mut scene, View::flat().camera, time);
    let initial = |pixel: &[u8; 4]| {
        [RED, GREEN, BLUE].iter().position(|color| color == pixel).map_or('.', |at| b"rgb"[at].into())
    };
    let rows: Vec<String> =
        render(&scene, View::flat(), 5).pixels().chunks(5).map(|row| row.iter().map(initial).collect()).collect();
    rows.join("/").trim_end_matches("/.....").to_owned()
}

#[test]
fn a_sprite_takes_its_looks_from_its_keys() {
    for (keys, wanted) in [
        ("palette = 'p', at = [1, 0]", ".rg../.b..."),
        ("palette = 'p', at = [0, 0], flip = 'across'", "gr.../.b..."),
        ("palette = 'p', at = [0, 0], flip = 'down'", "b..../rg..."),
        ("palette = 'p', at = [0, -2], scale = 2", "bb.../bb..."),
        ("palette = 'p', at = [0, 0], tint = { color = '#0f0', amount = 1 }", "gg.../g...."),
        ("palette = 'p', at = [0, 0], state = ['blue']", "bb.../b...."),
        ("palette = 'p', at = [0, 0], swing = { by = [2, 0], period = 4, phase = 0.25 }", "..rg./..b.."),
        ("palette = { like = 'p', g = '#00f', b = '#00000000' }, at = [0, 0]", "rb..."),
        ("palette = { like = 'p', patterns = [{ role = 'b', becomes = 'r', every = 1 }] }, at = [0, 0]", "rg.../r...."),
    ] {
        let art = "stencils.s = ['rg', 'b.']\nstates.blue.tint = { color = '#00f', amount = 1 }";
        assert_eq!(drawn(&format!("{art}\nsprite = [{{ stencil = 's', {keys} }}]"), 0.0), wanted, "{keys}");
    }
}

#[test]
fn copies_step_round_the_hues() {
    let text = "canvas.background = '#000'\n[[sprite]]\nstencil = ['a']\npalette.a = { saturation = 1, lightness = 0.5 }\n\
                at = [0, 0]\nrepeat = { count = 3, step = [1, 0], hue = 0.3333 }";
    let mut scene = Scene::new();
    parse(text).unwrap().level.add_to(&mut scene, View::flat().camera, 0.0);
    let picture = render(&scene, View::flat(), 3);
    assert_eq!([0, 1, 2].map(|x| picture.pixel(x, 0).map(|byte| if byte > 127 { 255 } else { 0 })), [RED, GREEN, BLUE]);
}

const FIGURE: &str = "
    [figures.f.parts]
    z_body = { rows = ['rrr', 'rrr'] }
    head = { at = [1, 1], rows.small = ['g'], rows.large = ['gg'] }
    hat = { at = [4, 0], rows = ['b'], hidden = true }
";

#[test]
fn a_frame_moves_swaps_hides_and_shows_parts_in_the_order_of_the_file() {
    let frames =
        "[{}, { head = [2, 1] }, { head = 'large', hat = true }, { head = ['large', -1, -1], z_body = false }]";
    let text = format!(
        "{FIGURE}[figures.f.poses.a]\nframe_time = 1\nframes = {frames}\n[[sprite]]\nfigure = 'f'\npalette = 'p'\nat = [0, 0]"
    );
    let wanted = ["rrr../rgr..", "rrr../rrr../...g.", "rrr.b/rgg..", "gg..."];
    assert_eq!([0.0, 1.0, 2.0, 3.0].map(|time| drawn(&text, time)), wanted);
    assert_eq!([drawn(&format!("{text}\nphase = 0.5"), 0.0), drawn(&format!("{text}\nframe = 3"), 1.0)], wanted[2..]);
    assert_eq!(parse(FIGURE).unwrap().level.sheet.figures["f"]["rest"].size().to_array(), [3, 2]);
}

#[test]
fn a_levels_own_glyphs_are_set_in_text() {
    assert_eq!(
        drawn("glyphs.'♥' = ['#.', '#.']\nsprite = [{ text = '♥♥', color = '#f00', at = [0, 0] }]", 0.0),
        "r.r../r.r.."
    );
}

#[test]
fn a_character_that_the_font_lacks_is_a_warning_unless_it_is_a_space() {
    let warnings = |text| parse(&format!("sprite = [{{ text = '{text}', at = [0, 0] }}]")).unwrap().warnings.concat();
    assert_eq!(warnings("a\u{a0}b\tc"), "");
    assert!(["art.toml:3", "no 'é'"].iter().all(|part| warnings("café").contains(part)), "{}", warnings("café"));
}

#[test]
fn colours_that_come_to_nothing_are_a_warning() {
    let warnings = |keys| parse(&format!("sprite = [{{ at = [0, 0], {keys} }}]")).unwrap().warnings.concat();
    assert!(warnings("stencil = ['RR'], palette = 'p'").contains("colours none of"));
    assert!(warnings("stencil = ['rr'], palette = 'p', hue = 0.5").contains("`hue` changes nothing"));
    assert_eq!(warnings("stencil = ['rR'], palette.r = { saturation = 1, lightness = 0.5 }, hue = 0.5"), "");
}

#[test]
fn a_billboard_stands_on_its_place_and_is_framed() {
    let sprite = "[[sprite]]\nstencil = ['rg', 'b.']\npalette = 'p'\npixel = 1\nlit = false\nat = ";
    assert_eq!(quarters(parse(&format!("{sprite}[0, -1, 0]")).unwrap().level), "rgbs");
    assert_eq!(quarters(parse(&format!("up = 'z'\n{sprite}[0, 0, -1]")).unwrap().level), "rgbs");
    let far_off = framed(&parse(&format!("{sprite}[500, 40, 0]")).unwrap().level);
    assert!(
        [RED, GREEN, BLUE].iter().all(|color| far_off.pixels().iter().filter(|pixel| *pixel == color).count() > 30)
    );
}

#[test]
fn a_storm_comes_again_with_another_bolt() {
    let level = parse("canvas.background = '#000'\n[[storm]]\nat = [30, 62]\nheight = 40\nstrike = 1\nevery = 20")
        .unwrap()
        .level;
    let [first, calm, second, before] = [1.2, 12.0, 21.2, -18.8].map(|time| {
        let mut scene = Scene::new();
        level.add_to(&mut scene, View::flat().camera, time);
        render(&scene, View::flat(), 64)
    });
    assert!([&first, &second, &before].iter().all(|picture| picture.pixel(30, 62) == [255; 4]) && first != second);
    assert!(calm.pixels().iter().all(|pixel| *pixel == [0, 0, 0, 255]));
}

#[test]
fn a_fault_has_its_line_and_its_cause() {
    let pose = |frame: &str| format!("{FIGURE}[figures.f.poses.a]\nframes = [{{}},\n{frame}]");
    let sprite = |keys: &str| format!("[[sprite]]\n{keys}");
    for (text, line, cause) in [
        ("stencils.s = [\n'rr',\n'r',\n]".to_owned(), 5, "row 2 is 1 long, and the first is 2"),
        ("stencils.s = ['r█']".to_owned(), 3, "printable ASCII"),
        ("stencils.s = []".to_owned(), 3, "at least one character"),
        (format!("stencils.s = ['{}']", "r".repeat(1025)), 3, "limit of 1024 x 1024"),
        ("palettes.q.shell = '#fff'".to_owned(), 3, "a role is one ASCII character"),
        ("palettes.q.s = { hue = 120, saturation = 1, lightness = 1 }".to_owned(), 3, "in turns"),
        (pose("{ haed = [0, 1] }"), 10, "unknown part `haed`; did you mean `head`?"),
        (pose("{ head = 'lage' }"), 10, "unknown rows `lage`; did you mean `large`?"),
        (pose("{ head = [0.5, 1] }"), 10, "a whole number"),
        ("stencils.s = '''\nrr\nrr'''".to_owned(), 3, "a list of rows"),
        (
            "palettes.q = { like = 'p', patterns = [{ role = 'r', becomes = 'z', every = 2 }] }".to_owned(),
            3,
            "`z` has no colour",
        ),
        (sprite("text = 'a'\nat = [0, 0]\nspin = 40"), 6, "does not turn"),
        (sprite("text = 'a'\nat = [0, 0]\nframe = 1"), 6, "only a `figure`"),
        (sprite("text = 'a'\nat = [0, 0]\nflip = true"), 6, "`across`"),
        (sprite("stencil = 'x'\npalette = 'p'\nat = [0, 0]"), 4, "unknown stencil `x`"),
        (sprite("stencil = ['r']\nat = [0, 0]"), 3, "needs `palette`"),
        (sprite("text = 'a'\nellipse = [2, 2]\nat = [0, 0]"), 5, "exactly one of"),
        (sprite("text = 'a'\nat = [0, 0]\npixel = 1"), 6, "needs an `at` of three numbers"),
        (sprite("text = 'a'\nat = [0]"), 5, "on the canvas"),
        (sprite("text = 'abc'\nat = [0, 0]\nrepeat.count = 400000"), 3, "limit of 1000000 parts"),
        ("canvas.background = '#000'\n[[flame]]\nat = [0, 0, 0]".to_owned(), 5, "the level is flat"),
        ("canvas.background = '#000'\n[[box]]".to_owned(), 3, "would hide its objects"),
        ("[[flame]]\nat = [0, 0, 0]\nrepeat.count = 100001".to_owned(), 5, "100000 lights"),
    ] {
        assert_fault(parse(&text), &[&format!("art.toml:{line}:"), cause]);
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn rows_come_back_from_their_stencil(rows in (1..20_usize).prop_flat_map(|width| prop::collection::vec(prop::string::string_regex(&format!("[!-~]{{{width}}}")).unwrap(), 1..9))) {
        prop_assert_eq!(Stencil::new(&rows).unwrap().rows().collect::<Vec<_>>(), rows);
    }

    #[test]
    fn damage_never_panics(bytes in prop_oneof![
        damaged(include_bytes!("../../scenes/turtles.toml").into()),
        damaged(include_bytes!("../../scenes/storm.toml").into()),
    ]) {
        check_survives("fuzz.toml", &bytes);
    }
}
