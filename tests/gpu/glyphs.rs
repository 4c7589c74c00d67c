//! From pixels to cells, and back.

use glyphray::glam::{DVec3, Vec3, dvec3};
use glyphray::{Cell, CellColor, Color, Colors, Filter, Glyphs, Grid, GridFormat, Material, Picture, Scene, Texture};

use crate::{Random, assert_alike, darkness, facing_wall, plain_wall, poster, renderer};

const WHITE: CellColor = CellColor::Rgb(255, 255, 255);
const BLACK: CellColor = CellColor::Rgb(0, 0, 0);
const ALL_SETS: [Glyphs; 8] = [
    Glyphs::Ramp,
    Glyphs::Ascii,
    Glyphs::Half,
    Glyphs::Quadrants,
    Glyphs::Blocks,
    Glyphs::Sextants,
    Glyphs::Octants,
    Glyphs::Braille,
];

fn showing(picture: &Picture) -> Scene {
    poster(Texture::new(picture.clone()).with_filter(Filter::Nearest))
}

/// A grid over the whole of `facing_wall`, with each cell the best fit whatever its bytes.
fn square(columns: u32, rows: u32, glyphs: Glyphs) -> GridFormat {
    let mut format = GridFormat::new(columns, rows).with_glyphs(glyphs).with_thrift(0.0);
    format.cell_aspect = rows as f32 / columns as f32;
    format
}

fn quantize(picture: &Picture, format: GridFormat, samples: u32) -> Grid {
    renderer().render(&showing(picture), &facing_wall().with_samples(samples), format).unwrap()
}

fn paint(grid: &Grid, width: u32, height: u32) -> Picture {
    renderer().paint(grid, width, height).unwrap()
}

fn line_of(text: &str, fg: CellColor, bg: CellColor) -> Grid {
    let mut grid = Grid::new(text.chars().count() as u32, 1);
    grid.write(0, 0, text, fg, bg);
    grid
}

fn rgb(pixel: [u8; 4]) -> DVec3 {
    dvec3(pixel[0].into(), pixel[1].into(), pixel[2].into())
}

/// The least squared error of any split of `pixels` in two, where pixel i is in part `part_of(i)`.
fn least_error(pixels: &[DVec3], parts: u32, part_of: impl Fn(usize) -> usize) -> f64 {
    let error_of_side = |pattern: u32, side: u32| {
        let chosen: Vec<_> =
            (0..pixels.len()).filter(|&i| pattern >> part_of(i) & 1 == side).map(|i| pixels[i]).collect();
        let mean = chosen.iter().sum::<DVec3>() / chosen.len() as f64;
        chosen.iter().map(|pixel| pixel.distance_squared(mean)).sum::<f64>()
    };
    (0..1 << parts).map(|pattern| error_of_side(pattern, 0) + error_of_side(pattern, 1)).fold(f64::MAX, f64::min)
}

#[test]
fn each_cell_of_noise_gets_the_best_split_there_is() {
    for (glyphs, height, (across, down)) in [
        (Glyphs::Half, 4, (1, 2)),
        (Glyphs::Quadrants, 4, (2, 2)),
        (Glyphs::Sextants, 3, (2, 3)),
        (Glyphs::Octants, 4, (2, 4)),
    ] {
        let mut random = Random(3);
        let noise = Picture::from_fn(24, 8 * height, |_, _| {
            (random.vector() * 100.0 + 128.0).extend(255.0).to_array().map(|byte| byte as u8)
        });
        let painted = paint(&quantize(&noise, square(12, 8, glyphs), 1), 2, height);
        for (column, row) in (0..96).map(|cell| (cell % 12, cell / 12)) {
            let cell = |picture: &Picture| {
                (0..2 * height)
                    .map(|i| rgb(picture.pixel(2 * column + i % 2, height * row + i / 2)))
                    .collect::<Vec<_>>()
            };
            let error: f64 =
                cell(&noise).iter().zip(cell(&painted)).map(|(wanted, got)| wanted.distance_squared(got)).sum();
            let least = least_error(&cell(&noise), (across * down) as u32, |i| {
                i / 2 * down / height as usize * across + i % 2 * across / 2
            });
            // The colours are rounded twice on the way.
            assert!(error <= least * 1.01 + 30.0, "{glyphs:?} at {column}, {row}: {error} against {least}");
        }
    }
}

#[test]
fn a_painted_glyph_is_recognised() {
    for (glyphs, text, samples) in [
        (Glyphs::Blocks, "▁▂▃▄▅▆▇▎▌▚▖▝", 4),
        (Glyphs::Octants, "▁▃▇\u{1cd00}\u{1cd35}▞", 4),
        (Glyphs::Ascii, "/\\|_LT(", 4),
    ] {
        let drawn = line_of(text, WHITE, BLACK);
        let grid = quantize(&paint(&drawn, 8, 16), square(drawn.columns(), 1, glyphs), samples);
        if glyphs == Glyphs::Ascii {
            assert_eq!(grid.to_string(), drawn.to_string());
        } else {
            // A glyph's negative, in swapped colours, is as good.
            assert_alike(&paint(&grid, 8, 16), &paint(&drawn, 8, 16), 3, 0.0);
        }
    }
}

#[test]
fn painting_follows_the_geometry_of_blocks_and_the_terminals_colours() {
    let mut grid = line_of("▚⠈?", CellColor::Indexed(196), CellColor::Rgb(1, 2, 3));
    grid[(2, 0)] = Cell::new('▀', CellColor::Default, CellColor::Default);
    let picture = paint(&grid, 8, 16);
    let (red, dark) = ([255, 0, 0, 255], [1, 2, 3, 255]);
    assert_eq!(
        [(3, 7), (4, 7), (3, 8), (4, 8), (14, 2), (10, 2)].map(|(x, y)| picture.pixel(x, y)),
        [red, dark, dark, red, red, dark]
    );
    assert_eq!([picture.pixel(20, 7), picture.pixel(20, 8)], [[255; 4], [0, 0, 0, 255]]);
}

fn is_in(glyphs: Glyphs, glyph: char) -> bool {
    let is_block = glyph == ' ' || ('\u{2580}'..='\u{259f}').contains(&glyph) && !"░▒▓".contains(glyph);
    match glyphs {
        Glyphs::Ramp => " .:-=+*#%@".contains(glyph),
        Glyphs::Ascii => (' '..='~').contains(&glyph),
        Glyphs::Half => " ▀▄█".contains(glyph),
        Glyphs::Quadrants => " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█".contains(glyph),
        Glyphs::Blocks => is_block,
        Glyphs::Sextants => is_block || ('\u{1fb00}'..='\u{1fb3b}').contains(&glyph),
        Glyphs::Octants => {
            is_block || ('\u{1cd00}'..='\u{1ceab}').contains(&glyph) || ('\u{1fb82}'..='\u{1fbe7}').contains(&glyph)
        }
        _ => glyph == ' ' || ('\u{2800}'..='\u{28ff}').contains(&glyph),
    }
}

#[test]
fn every_set_and_colour_mode_keeps_to_its_own_and_carries_brightness() {
    let dawn = Picture::from_fn(64, 64, |x, y| [x as u8 * 4, x as u8 * 4, (x * y / 16) as u8, 255]);
    for glyphs in ALL_SETS {
        for colors in [Colors::True, Colors::Ansi256, Colors::Ansi16, Colors::None] {
            let grid = quantize(&dawn, square(12, 4, glyphs).with_colors(colors), 1);
            let has_shades = colors == Colors::Ansi256 && is_in(glyphs, '▁');
            let is_shade = |glyph| has_shades && "░▒▓".contains(glyph);
            let is_allowed = |color| {
                matches!(
                    (colors, color),
                    (Colors::True, CellColor::Rgb(..))
                        | (Colors::Ansi256, CellColor::Indexed(16..))
                        | (Colors::Ansi16, CellColor::Indexed(..16))
                        | (Colors::None, CellColor::Default)
                )
            };
            assert!(
                grid.cells().iter().all(|cell| (is_in(glyphs, cell.glyph) || is_shade(cell.glyph))
                    && is_allowed(cell.fg)
                    && is_allowed(cell.bg)),
                "{glyphs:?} {colors:?}"
            );

            assert!(colors == Colors::None || !grid.to_string().contains('█'), "{glyphs:?} {colors:?}");

            let painted = paint(&grid, 8, 16);
            let light = |third: u32| {
                (0..32 * 64).map(|i| rgb(painted.pixel(32 * third + i % 32, i / 32)).element_sum()).sum::<f64>()
            };
            assert!(light(0) < light(1) && light(1) < light(2), "{glyphs:?} {colors:?}\n{grid}");
        }
    }
}

#[test]
fn a_palettes_greys_and_bright_colours_come_back_as_themselves() {
    for (colors, indices) in [
        (Colors::Ansi256, vec![16, 21, 46, 174, 196, 208, 231, 232, 244, 255]),
        (Colors::Ansi16, vec![0, 4, 7, 8, 9, 10, 14, 15]),
    ] {
        let swatches: Vec<_> = indices.into_iter().map(CellColor::Indexed).collect();
        let rgba = |color: CellColor| color.to_rgb().map(|[red, green, blue]| [red, green, blue, 255]).unwrap();
        let picture = Picture::from_fn(2 * swatches.len() as u32, 4, |x, _| rgba(swatches[x as usize / 2]));
        let grid = quantize(&picture, square(swatches.len() as u32, 1, Glyphs::Half).with_colors(colors), 1);
        assert_eq!(grid.cells().iter().map(|cell| cell.bg).collect::<Vec<_>>(), swatches);
    }
}

#[test]
fn a_flat_wall_has_no_seams() {
    let wall = Picture::from_fn(1, 1, |_, _| [90, 140, 200, 255]);
    for glyphs in [Glyphs::Ascii, Glyphs::Blocks, Glyphs::Octants] {
        let color = CellColor::Rgb(90, 140, 200);
        assert_eq!(quantize(&wall, square(9, 5, glyphs), 1).cells(), [Cell::new(' ', color, color); 45]);
    }
}

#[test]
fn a_cell_that_still_fits_stays_and_errors_do_not_pile_up() {
    let edge =
        |red: u8| showing(&Picture::from_fn(2, 4, |x, _| if x == 0 { [red, 0, 0, 255] } else { [0, 0, 255, 255] }));
    let (mut renderer, format) = (renderer(), square(1, 1, Glyphs::Octants).with_thrift(1.0));
    let red_of = |grid: &Grid| {
        [grid[(0, 0)].fg, grid[(0, 0)].bg].map(|color| color.to_rgb().unwrap()[0]).into_iter().max().unwrap()
    };
    let mut shown = Vec::new();
    renderer.forget_screen();
    for red in 100..200 {
        renderer.submit(&edge(red), &facing_wall(), format, None).unwrap();
        let on_screen = red_of(&renderer.receive().unwrap().unwrap());
        assert!(on_screen.abs_diff(red) <= 24, "{on_screen} for {red}");
        shown.push(on_screen);
    }
    shown.dedup();
    assert!(shown.len() < 50);
    assert_eq!(red_of(&renderer.render(&edge(198), &facing_wall(), format).unwrap()), 198);
}

#[test]
fn an_overlay_passes_through_and_frames_come_back_in_order() {
    let scene = showing(&Picture::from_fn(1, 1, |_, _| [255; 4]));
    let mut overlay = Grid::new(9, 9);
    overlay.write(1, 0, "héllo", BLACK, WHITE);
    let mut renderer = renderer();
    for (columns, overlay) in [(4, Some(&overlay)), (4, None), (2, Some(&overlay))] {
        renderer.submit(&scene, &facing_wall(), square(columns, 1, Glyphs::Half), overlay).unwrap();
    }
    let grids: Vec<_> = std::iter::from_fn(|| renderer.receive().unwrap()).collect();
    assert_eq!(grids.iter().map(Grid::to_string).collect::<Vec<_>>(), [" hél\n", "    \n", " h\n"]);
    assert!(grids[1].cells().iter().all(|cell| cell.bg == WHITE));
}

#[test]
fn with_few_tones_a_step_in_depth_is_outlined_though_both_sides_have_one_colour() {
    let (mut scene, paint) = (darkness(), Material::new(Color::hex(0x909090)).unlit());
    scene.add(plain_wall(&paint).scaled(Vec3::splat(9.0)).translated(Vec3::NEG_Z * 5.0));
    scene.add(plain_wall(&paint).scaled(Vec3::splat(0.47)));
    let cells_unlike_the_corner = |glyphs| {
        let grid = renderer().render(&scene, &facing_wall(), square(24, 12, glyphs)).unwrap();
        assert_eq!(grid[(12, 6)], grid[(0, 0)]);
        grid.cells().iter().filter(|&&cell| cell != grid[(0, 0)]).count()
    };
    assert_eq!(cells_unlike_the_corner(Glyphs::Blocks), 0);
    // The square's edge passes through 32 cells.
    assert!((24..=48).contains(&cells_unlike_the_corner(Glyphs::Ascii)));
}

#[test]
fn a_users_own_characters_are_fitted_in_their_own_font() {
    let mut renderer = crate::new_renderer();
    let (drawn, format) = (line_of("λ→Ж/", WHITE, BLACK), square(4, 1, Glyphs::Custom));
    let usual = renderer.paint(&drawn, 8, 16).unwrap();
    assert!(renderer.render(&showing(&usual), &facing_wall(), format).unwrap_err().to_string().contains("no custom"));
    renderer.set_custom_glyphs("/Ж→λ\\o").unwrap();
    renderer.set_font(dejavu::sans_mono::bold().to_vec()).unwrap();
    let bold = renderer.paint(&drawn, 8, 16).unwrap();
    let ink = |picture: &Picture| picture.pixels().iter().map(|pixel| u32::from(pixel[0])).sum::<u32>();
    assert!(ink(&bold) > ink(&usual) * 5 / 4);
    let grid = renderer.render(&showing(&bold), &facing_wall().with_samples(4), format).unwrap();
    assert_eq!(grid.to_string(), drawn.to_string());

    for (characters, cause) in
        [("a漢", "one column"), ("\x1b", "one column"), (" ", "from 1"), ("\u{10a0}\u{13000}", "has no")]
    {
        assert!(renderer.set_custom_glyphs(characters).unwrap_err().to_string().contains(cause), "{characters:?}");
    }
    assert!(renderer.set_font(b"not a font".to_vec()).is_err());
}
