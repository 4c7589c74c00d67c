//! Text art.

use super::{count, is_there, models};
use crate::offscreen::{command, picture, quietly, write};

fn ink_of(text: &str) -> usize {
    text.chars().filter(|glyph| !glyph.is_whitespace()).count()
}

#[test]
fn a_cube_is_drawn_in_lines_that_run_as_its_edges_do() {
    let folder = models();
    let text = quietly(&mut command(
        &folder,
        "render cube.obj --size 60x20 --colors none --azimuth 30 --elevation 0 --camera-orthographic",
    ));
    let lines: Vec<_> = text.lines().filter(|line| ink_of(line) > 0).collect();
    // Two silhouettes and the crease between them; and nothing round it, such as a floor.
    assert!(
        lines[2..lines.len() - 2].iter().all(|line| line.matches('|').count() == 3 && line.trim().starts_with('|')),
        "{text}"
    );
    assert!(
        [lines[0], lines[lines.len() - 1]].iter().all(|line| line.matches(['_', '-', '"', '.']).count() > 30),
        "{text}"
    );
}

#[test]
fn a_bump_is_solid_ink_on_dark_and_on_light() {
    let folder = models();
    write(&folder, "eye.toml", "format = 1\nbox = [{ size = [4, 4, 0.1] }]\nsphere = [{ radius = 0.3 }]");
    for theme in ["dark", "light"] {
        let text = quietly(&mut command(
            &folder,
            &format!("render eye.toml --size 80x24 --colors none --view front --theme {theme}"),
        ));
        let rows = Vec::from_iter(text.lines().enumerate().filter(|(_, line)| line.contains('@')).map(|(row, _)| row));
        assert!(!rows.is_empty() && rows.iter().all(|row| (10..14).contains(row)), "{text}");
    }
}

#[test]
fn on_a_light_theme_the_ink_is_in_the_shade() {
    let folder = models();
    write(&folder, "lit.toml", "format = 1\nsphere = [{}]\nsky.color = '#0000'\nlight = [{ at = [-3, 0, 1] }]");
    let left_share = |theme| {
        let text = quietly(&mut command(
            &folder,
            &format!("render lit.toml --size 60x20 --glyphs ramp --colors none --view front --theme {theme}"),
        ));
        let weight = |part: &str| part.chars().map(|glyph| " .:-=+*#%@".find(glyph).unwrap()).sum::<usize>() as f32;
        text.lines().map(|line| weight(&line[..30])).sum::<f32>() / text.lines().map(weight).sum::<f32>()
    };
    assert!(left_share("dark") > 0.6 && left_share("light") < 0.4);
}

#[test]
fn the_terminal_s_background_is_left_alone_and_a_file_s_may_be_clear() {
    let folder = models();
    let text = quietly(&mut command(
        &folder,
        "render cube.obj --size 40x12 --glyphs ascii --colors true --background terminal",
    ));
    assert!(
        text.contains("38;") && !text.contains("[48;") && !text.contains(";48;2;") && !text.contains(";48;5;"),
        "{text:?}"
    );
    assert_eq!(picture(&folder, "cube.obj --pixels 40x30 --background #102030").pixel(0, 29), [16, 32, 48, 255]);

    let cells = picture(&folder, "cube.obj --size 40x12 --background transparent");
    assert!(!is_there(cells.pixel(0, 191)) && is_there(cells.pixel(160, 96)));
    quietly(&mut command(
        &folder,
        "render cube.obj --pixels 40x30 --turntable --frames 3 --background transparent -o a.apng",
    ));
    let frames = glyphray::load(folder.path().join("a.apng")).unwrap().level.frames;
    assert!(frames.len() == 3 && frames.iter().all(|(frame, _)| (200..800).contains(&count(frame, is_there))));
}

#[test]
fn in_256_colours_dim_and_pale_colours_keep_their_hue() {
    let folder = models();
    // Clay, brown, a dusk sea and a night sky.
    for wanted in [[217, 200, 176], [84, 56, 30], [66, 46, 84], [20, 40, 80]] {
        let [red, green, blue] = wanted;
        write(
            &folder,
            "flat.toml",
            format!(
                "format = 1\nbox = [{{ material = {{ color = '#{red:02x}{green:02x}{blue:02x}', unlit = true }} }}]"
            ),
        );
        let shown = picture(&folder, "flat.toml --size 20x10 --colors 256 --view front --zoom 9").pixel(80, 80);
        let hue =
            |[red, green, blue]: [f32; 3]| (3_f32.sqrt() * (green - blue)).atan2(2.0 * red - green - blue).to_degrees();
        let chroma = |rgb: [f32; 3]| rgb.into_iter().fold(0.0, f32::max) - rgb.into_iter().fold(255.0, f32::min);
        let [a, b] = [wanted.map(|byte: u8| f32::from(byte)), [0, 1, 2].map(|channel| f32::from(shown[channel]))];
        assert!((hue(a) - hue(b)).abs() < 20.0 && chroma(b) > chroma(a) / 2.0, "{wanted:?} is {shown:?}");
    }
}

#[test]
fn a_logo_is_cropped_to_its_ink() {
    let folder = models();
    let text = quietly(&mut command(&folder, "logo HI --size 70x40 --glyphs ramp --colors none"));
    let lines: Vec<_> = text.lines().collect();
    assert!(lines.len() < 30 && lines.iter().all(|line| ink_of(line) > 5) && text.contains("@@@@"), "{text}");
    assert!(
        lines.iter().any(|line| ink_of(&line[..2]) > 0) && lines.iter().any(|line| ink_of(&line[68..]) > 0),
        "{text}"
    );
}
