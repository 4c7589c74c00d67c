//! Flat stencils, against a plain painter that draws them back to front, and against known answers.

use glyphray::glam::{IVec2, UVec2, ivec2, uvec2};
use glyphray::{
    CellColor, Color, Colors, Font, Glyphs, Grid, GridFormat, Material, Palette, Picture, Pose, RenderError, Scene,
    Sprite, State, Stencil, View,
};

use crate::*;

const KEY: [(char, u32); 4] = [('r', 0xff0000), ('g', 0x00ff00), ('b', 0x0000ff), ('#', 0xffffff)];

fn sprite(rows: &[&str]) -> Sprite {
    Sprite::new(&Stencil::new(rows).unwrap(), &palette_of(&KEY))
}

fn drawn(sprites: impl IntoIterator<Item = Sprite>, width: u32, height: u32) -> Vec<String> {
    spelt(&canvas(&on_black(sprites), width, height), &KEY)
}

/// A role's rule, in the bytes that a palette keeps.
#[derive(Clone, Copy)]
enum Rule {
    Clear,
    Fixed([u8; 3]),
    Hsl([u8; 3]),
}

impl Rule {
    /// `hue` is in 65,536ths of a turn.
    fn color(self, hue: u32) -> Option<[u8; 3]> {
        let [offset, saturation, lightness] = match self {
            Self::Clear => return None,
            Self::Fixed(rgb) => return Some(rgb),
            Self::Hsl(bytes) => bytes.map(i32::from),
        };
        let chroma = (255 - (2 * lightness - 255).abs()) * (saturation + saturation / 128);
        Some([0, 43_691, 21_845].map(|lead| {
            let turned = (hue as i32 + 256 * offset + lead) % 65_536;
            let ramp = (((6 * turned - 196_608).abs() - 65_536) / 256).clamp(0, 256);
            ((65_536 * lightness + 32_768 + chroma * (ramp - 128)) / 65_536) as u8
        }))
    }
}

/// Rules for the roles `a` to `h`, and a pattern that turns `a` into `b`.
struct Rules {
    rules: [Rule; 8],
    step: IVec2,
    every: u8,
}

impl Rules {
    fn random(random: &mut Random) -> Self {
        let rules = std::array::from_fn(|_| {
            let bytes = [0; 3].map(|_| random.below(256) as u8);
            [Rule::Clear, Rule::Fixed(bytes), Rule::Fixed(bytes), Rule::Hsl(bytes), Rule::Hsl(bytes)]
                [random.below(5) as usize]
        });
        Self { rules, step: uvec2(random.below(7), random.below(7)).as_ivec2() - 3, every: 1 + random.below(6) as u8 }
    }

    fn palette(&self) -> Palette {
        let palette = ('a'..).zip(self.rules).fold(Palette::new(), |palette, (role, rule)| match rule {
            Rule::Clear => palette,
            Rule::Fixed([r, g, b]) => palette.with_color(role, Color::hex(u32::from_be_bytes([0, r, g, b]))),
            Rule::Hsl([h, s, l]) => {
                palette.with_hsl(role, f32::from(h) / 256.0, f32::from(s) / 255.0, f32::from(l) / 255.0)
            }
        });
        palette.with_pattern('a', 'b', self.step, self.every)
    }

    fn color(&self, role: u8, at: IVec2, hue: u32) -> Option<[u8; 3]> {
        let role = if role == b'a' && self.step.dot(at) % i32::from(self.every) == 0 { b'b' } else { role };
        self.rules.get(usize::from(role.checked_sub(b'a')?))?.color(hue)
    }
}

struct Figure {
    size: IVec2,
    parts: Vec<(Vec<String>, IVec2)>,
    rules: Rules,
    at: IVec2,
    scale: i32,
    flip: [bool; 2],
    layer: i32,
    hue: u32,
}

impl Figure {
    fn random(random: &mut Random) -> Self {
        let part = |random: &mut Random| {
            let (width, height) = (1 + random.below(19), 1 + random.below(11));
            let mut row = || (0..width).map(|_| char::from(b"..aaabcdefghZ"[random.below(13) as usize])).collect();
            ((0..height).map(|_| row()).collect(), uvec2(random.below(9), random.below(9)).as_ivec2() - 2)
        };
        Self {
            size: uvec2(1 + random.below(20), 1 + random.below(12)).as_ivec2(),
            parts: (0..=random.below(3)).map(|_| part(random)).collect(),
            rules: Rules::random(random),
            at: uvec2(random.below(190), random.below(130)).as_ivec2() - 30,
            scale: [1, 1, 2, 3, 7][random.below(5) as usize],
            flip: [0; 2].map(|_| random.below(2) == 0),
            layer: random.below(4) as i32 - 2,
            hue: random.below(65_536),
        }
    }

    fn sprite(&self) -> Sprite {
        let stencils: Vec<_> = self.parts.iter().map(|(rows, at)| (Stencil::new(rows).unwrap(), *at)).collect();
        let pose = Pose::new(self.size.as_uvec2(), 1.0).with_frame(stencils.iter().map(|(stencil, at)| (stencil, *at)));
        Sprite::posed(&pose, &self.rules.palette())
            .at(self.at)
            .with_scale(self.scale as u32)
            .with_flip(self.flip[0], self.flip[1])
            .with_layer(self.layer)
            .with_hue(self.hue as f32 / 65_536.0)
    }

    fn color_at(&self, pixel: IVec2) -> Option<[u8; 3]> {
        let art = (pixel - self.at).div_euclid(IVec2::splat(self.scale));
        let art = IVec2::select(self.flip.into(), self.size - 1 - art, art);
        self.parts.iter().rev().find_map(|(rows, corner)| {
            let at = UVec2::try_from(art - corner).ok()?;
            self.rules.color(*rows.get(at.y as usize)?.as_bytes().get(at.x as usize)?, art - corner, self.hue)
        })
    }
}

#[test]
fn random_figures_equal_the_reference_exactly_at_any_zoom_and_scroll() {
    for (seed, zoom, scroll) in [(1, 1, IVec2::ZERO), (2, 1, ivec2(-5, 11)), (3, 2, ivec2(40, 3)), (4, 3, ivec2(9, -7))]
    {
        let random = &mut Random(seed);
        let mut figures: Vec<_> = (0..90).map(|_| Figure::random(random)).collect();
        let scene = on_black(figures.iter().map(Figure::sprite));
        figures.sort_by_key(|figure| figure.layer);
        let wanted = Picture::from_fn(149, 101, |x, y| {
            let pixel = (uvec2(x, y) / zoom).as_ivec2() + scroll;
            let [red, green, blue] = figures.iter().rev().find_map(|figure| figure.color_at(pixel)).unwrap_or_default();
            [red, green, blue, 255]
        });
        // From the second time, figures come from the atlas.
        for _ in 0..3 {
            assert_alike(&pixels(&scene, View::flat().with_zoom(zoom).with_scroll(scroll), 149, 101), &wanted, 0, 0.0);
        }
    }
}

#[test]
fn figures_stay_the_same_while_the_atlas_grows_overflows_and_outlives_a_failed_frame() {
    let random = &mut Random(5);
    let (body, dot) = (Stencil::new(vec!["ab.".repeat(40); 120]).unwrap(), Stencil::new(["cc"]).unwrap());
    let pose = Pose::new(uvec2(120, 120), 1.0).with_frame([(&body, IVec2::ZERO), (&dot, ivec2(-3, 119))]);
    let opaque = Palette::new().with_hsl('a', 0.0, 1.0, 0.5).with_color('c', Color::WHITE);
    // The largest atlas holds 272 of these.
    let scene = on_black((0..400).map(|index| {
        let sprite = Sprite::posed(&pose, &opaque).with_hue(index as f32 / 400.0);
        let sprite = sprite.with_opacity(if index % 9 == 0 { 0.4 } else { 1.0 });
        sprite.at(ivec2(random.below(60) as i32 - 117, index - 118))
    }));
    let mut too_much = scene.clone();
    for _ in 0..60_000 {
        too_much.add_sprite(Sprite::rectangle(uvec2(63, 400), Color::WHITE).with_layer(-1));
    }

    let mut renderer = glyphray::Renderer::new().unwrap();
    let mut draw = |scene| renderer.render_pixels(scene, &View::flat(), 64, 400);
    let first = draw(&scene).unwrap();
    assert!(draw(&too_much).is_err());
    for _ in 0..9 {
        assert_alike(&draw(&scene).unwrap(), &first, 0, 0.0);
    }
}

#[test]
fn hsl_rules_are_within_two_steps_of_the_textbook() {
    let dot = Stencil::new(["a"]).unwrap();
    for (offset, saturation, lightness) in [(0.0, 1.0, 0.5), (0.25, 0.6, 0.3), (-0.125, 0.4, 0.8), (0.0, 0.0, 0.6)] {
        let palette = Palette::new().with_hsl('a', offset, saturation, lightness);
        let sprites = (0..360).map(|x| Sprite::new(&dot, &palette).with_hue(x as f32 / 360.0 - 1.0).at(ivec2(x, 0)));
        for (degrees, &pixel) in canvas(&on_black(sprites), 360, 1).pixels().iter().enumerate() {
            let channel = |lead: f32| {
                let twelfths = (lead + 12.0 * (degrees as f32 / 360.0 + offset)).rem_euclid(12.0);
                let swing = saturation * f32::min(lightness, 1.0 - lightness);
                (255.0 * (lightness - swing * f32::min(twelfths - 3.0, 9.0 - twelfths).clamp(-1.0, 1.0))).round() as u8
            };
            assert_near(pixel, [0.0, 8.0, 4.0].map(channel), 2);
        }
    }
}

#[test]
fn a_pattern_recolours_every_third_diagonal_and_flips_with_the_stencil() {
    let striped = sprite(&["rrrrg"; 3]).with_palette(&palette_of(&KEY).with_pattern('r', 'b', ivec2(1, 1), 3));
    let mirrored = striped.clone().with_flip(true, false).at(ivec2(6, 0));
    assert_eq!(drawn([striped, mirrored], 11, 3), ["brrbg.gbrrb", "rrbrg.grbrr", "rbrrg.grrbr"]);
}

#[test]
fn states_fade_tint_and_blink_in_their_order() {
    let orange = Sprite::new(&Stencil::new(["a"]).unwrap(), &palette_of(&[('a', 0xc86400)]));
    let (blue, grey) = (Color::hex(0x0000c8), State::new().faded(1.0));
    let color_of = |sprite: &Sprite, time| {
        let mut scene = on_black([sprite.clone()]);
        scene.time = time;
        canvas(&scene, 1, 1).pixel(0, 0)
    };
    assert_near(color_of(&orange.clone().with_state(grey, 1.0), 0.0), [119; 3], 1);
    assert_near(color_of(&orange.clone().with_state(grey, 0.5), 0.0), [159, 109, 59], 1);
    assert_near(color_of(&orange.clone().with_tint(blue, 0.5), 0.0), [100, 50, 100], 1);
    assert_near(color_of(&orange.clone().with_tint(blue, 0.5).with_state(grey, 1.0), 0.0), [71; 3], 1);
    let blinking = orange.with_state(State::new().blinking(blue, 1.0, 0.4), 1.0);
    for (time, color) in [(0.1, [0, 0, 200]), (0.3, [200, 100, 0]), (0.5, [0, 0, 200]), (-0.1, [200, 100, 0])] {
        assert_near(color_of(&blinking, time), color, 0);
    }
}

#[test]
fn translucent_sprites_blend_in_order() {
    let glass = sprite(&["b"]).with_palette(&palette_of(&KEY).with_opacity('b', 0.5)).with_opacity(0.5);
    let scene = on_black([sprite(&["r"]), sprite(&["g"]).with_opacity(0.5), glass]);
    assert_near(canvas(&scene, 1, 1).pixel(0, 0), [96, 96, 64], 1);
}

#[test]
fn sheets_over_everything_blend_as_smaller_ones_do() {
    let under_sheets = |side| {
        let sheet = |rgb| Sprite::rectangle(UVec2::splat(side), Color::hex(rgb)).with_opacity(0.4);
        canvas(&on_black([sprite(&["rg"]), sheet(0x2040ff), sheet(0xffc000)]), 20, 20)
    };
    assert_alike(&under_sheets(1000), &under_sheets(20), 1, 0.0);
    assert_near(under_sheets(1000).pixel(19, 19), [110, 92, 61], 1);
}

#[test]
fn a_pose_plays_by_the_time_from_its_start_unless_it_is_held() {
    let stencils = ["r", "g", "b"].map(|row| Stencil::new([row]).unwrap());
    let pose =
        stencils.iter().fold(Pose::new(UVec2::ONE, 0.1), |pose, stencil| pose.with_frame([(stencil, IVec2::ZERO)]));
    let figure = |x| Sprite::posed(&pose, &palette_of(&KEY)).at(ivec2(x, 0));
    let mut scene = on_black([figure(0), figure(1).started_at(0.1), figure(2).held_at(5)]);
    for (time, wanted) in [(0.0, "rbb"), (0.1, "grb"), (0.29, "bgb"), (0.3, "rbb")] {
        scene.time = time;
        assert_eq!(spelt(&canvas(&scene, 3, 1), &KEY), [wanted], "at {time}");
    }
}

#[test]
fn text_is_set_in_the_font_with_a_users_own_icons() {
    let font = Font::new().with_glyph('♥', Stencil::new(["r.r", "rrr", ".r.", "..."]).unwrap());
    let text = Sprite::text("T♥", &font, Color::WHITE);
    assert_eq!(text.size(), uvec2(8, 8));
    let in_color = text.clone().with_palette(&palette_of(&KEY));
    assert_eq!(drawn([in_color], 8, 6), ["........", "#####...", "..#..r.r", "..#..rrr", "..#...r.", "..#....."]);
    assert_eq!(drawn([text], 8, 4)[3], "..#..###");
    let [unknown, question] = ["a\n語", "a\n?"].map(|text| drawn([Sprite::text(text, &font, Color::WHITE)], 5, 16));
    assert!(unknown == question && unknown[8..].concat().contains('#'));
}

#[test]
fn shapes_have_the_pixels_that_they_should() {
    let white = Color::WHITE;
    assert_eq!(
        drawn([Sprite::rectangle(uvec2(3, 1), white).centered_at(ivec2(2, 1))], 5, 3),
        [".....", ".###.", "....."]
    );
    assert_eq!(drawn([Sprite::ellipse(uvec2(5, 5), white)], 5, 5), [".###.", "#####", "#####", "#####", ".###."]);
    assert_eq!(drawn([Sprite::ring(uvec2(5, 5), 1, white)], 5, 5), [".###.", "#...#", "#...#", "#...#", ".###."]);
    assert_eq!(drawn([Sprite::line(ivec2(3, 0), ivec2(1, 2), 1, white)], 5, 3), ["...#.", "..#..", ".#..."]);
    assert_eq!(drawn([Sprite::line(ivec2(1, 1), ivec2(4, 1), 2, white)], 6, 3), ["#####.", "#####.", "......"]);
}

#[test]
fn in_a_grid_each_art_pixel_is_exactly_half_a_cell() {
    let scene = on_black([sprite(&["rgb", "gg.", "b#r", "r.#"])]);
    for glyphs in [Glyphs::Half, Glyphs::Quadrants, Glyphs::Blocks, Glyphs::Sextants, Glyphs::Octants] {
        let view = View::flat().with_samples(4);
        let grid = renderer().render(&scene, &view, GridFormat::new(3, 2).with_glyphs(glyphs)).unwrap();
        assert_eq!(spelt(&renderer().paint(&grid, 1, 2).unwrap(), &KEY), ["rgb", "gg.", "b#r", "r.#"], "{glyphs:?}");
    }
}

#[test]
fn without_colours_any_background_is_blank_and_sprites_are_ink() {
    for background in [0x000000, 0x4a8c48, 0xffffff] {
        let mut scene = Scene::flat(Color::hex(background));
        scene.add_sprite(sprite(&["r.b", "rr."]));
        let grid = renderer().render(&scene, &View::flat(), GridFormat::new(4, 1).with_colors(Colors::None)).unwrap();
        assert_eq!(grid.to_string(), "█▄▀ \n");
    }
}

#[test]
fn sprites_lie_over_the_traced_picture() {
    let mut scene = darkness();
    scene.add(plain_wall(&Material::new(Color::hex(0x0000ff)).unlit()));
    scene.add_sprite(sprite(&["r.", ".g"]).at(ivec2(1, 0)));
    assert_eq!(spelt(&pixels(&scene, facing_wall(), 3, 3), &KEY), ["brb", "bbg", "bbb"]);
    let grid = renderer().render(&scene, &facing_wall(), GridFormat::new(4, 2).with_glyphs(Glyphs::Octants)).unwrap();
    assert_eq!(spelt(&renderer().paint(&grid, 1, 2).unwrap(), &KEY), ["brbb", "bbgb", "bbbb", "bbbb"]);
}

#[test]
fn an_overlay_is_real_characters_in_the_nearest_colours_that_there_are() {
    let mut overlay = Grid::new(3, 1);
    overlay.write(0, 0, "hi", CellColor::Rgb(250, 5, 5), CellColor::Indexed(21));
    for (colors, fg, bg) in [
        (Colors::True, CellColor::Rgb(250, 5, 5), CellColor::Indexed(21)),
        (Colors::Ansi256, CellColor::Indexed(196), CellColor::Indexed(21)),
        (Colors::Ansi16, CellColor::Indexed(9), CellColor::Indexed(4)),
        (Colors::None, CellColor::Default, CellColor::Default),
    ] {
        let mut renderer = renderer();
        renderer
            .submit(&on_black([]), &View::flat(), GridFormat::new(3, 1).with_colors(colors), Some(&overlay))
            .unwrap();
        let grid = renderer.receive().unwrap().unwrap();
        assert_eq!((grid.to_string().as_str(), grid[(1, 0)].fg, grid[(1, 0)].bg), ("hi \n", fg, bg));
    }
}

#[test]
fn the_last_of_two_thousand_sprites_in_one_spot_shows_through_their_holes() {
    let mut sprites = vec![sprite(&["r.", ".."]).with_scale(32); 2000];
    sprites.insert(0, sprite(&["g"]).with_scale(64));
    let rows = drawn(sprites, 64, 64);
    assert_eq!((rows[0].as_str(), rows[63].as_str()), (&*("r".repeat(32) + &"g".repeat(32)), &*"g".repeat(64)));
}

#[test]
fn extreme_sprites_draw_what_they_should_or_are_refused() {
    let odd = [
        sprite(&["r"]).centered_at(IVec2::MIN).with_scale(u32::MAX),
        sprite(&["r"]).at(IVec2::MAX).with_flip(true, true),
        sprite(&["r"]).with_opacity(f32::NAN),
        Sprite::line(IVec2::MIN, IVec2::MAX, u32::MAX, Color::WHITE),
        Sprite::rectangle(UVec2::ZERO, Color::WHITE),
        Sprite::text("", &Font::new(), Color::WHITE),
        Sprite::posed(&Pose::new(UVec2::MAX, 0.0), &Palette::new()),
        sprite(&["g"]).with_hue(f32::INFINITY).with_tint(Color::WHITE, f32::NAN).at(ivec2(1, 0)),
    ];
    assert_eq!(drawn(odd, 3, 1), [".g."]);

    let sheets = on_black(vec![Sprite::rectangle(uvec2(1024, 1000), Color::WHITE); 1100]);
    let outcomes = [(sheets, View::flat()), (Scene::new(), View::flat().with_zoom(0))]
        .map(|(scene, view)| renderer().render_pixels(&scene, &view, 1024, 1024));
    assert!(outcomes.iter().all(|outcome| matches!(outcome, Err(RenderError::Invalid(_)))), "{outcomes:?}");
}
