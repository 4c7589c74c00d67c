//! `glyphray doctor`.

use std::io::{self, IsTerminal, Write};

use glyphray::app::options::values::{COLORS, GLYPHS, KERNELS, name_of};
use glyphray::app::{Result, self_test};
use glyphray::glam::{Vec3, vec3};
use glyphray::{
    Adapter, Camera, CellColor, Color, Glyphs, Grid, GridFormat, Light, Material, Object, Probe, Renderer, Scene,
    Shape, Sky, View,
};

use crate::args::Doctor;

const SAMPLES: [(Glyphs, &str); 4] = [
    (Glyphs::Blocks, "▘▚▙▁▃▅▇▎▋"),
    (Glyphs::Sextants, "\u{1fb00}\u{1fb05}\u{1fb0b}\u{1fb14}\u{1fb1d}\u{1fb27}\u{1fb2f}\u{1fb35}\u{1fb3b}"),
    (Glyphs::Octants, "\u{1cd00}\u{1cd09}\u{1cd1c}\u{1cd35}\u{1cd58}\u{1cd7b}\u{1cda0}\u{1cdc5}\u{1cde5}"),
    (Glyphs::Braille, "⠁⠃⠇⡇⣇⣧⣷⣿⠿"),
];
/// The cells of each ball.
const BALL: (u32, u32) = (18, 9);

pub fn run(args: &Doctor) -> Result {
    if args.self_test {
        return self_test::run(&args.options(), &mut io::stdout());
    }
    let probe = io::stdout().is_terminal().then(Probe::ask).transpose()?;
    let format = probe.as_ref().map_or_else(glyphray::detect_format, Probe::format);
    let out = &mut io::stdout().lock();
    for (index, adapter) in Adapter::all().iter().enumerate() {
        let kind = if adapter.is_software { ", in software" } else { "" };
        writeln!(out, "{:13}{adapter}{kind} ({})", if index == 0 { "adapters" } else { "" }, adapter.driver)?;
    }
    // What is known of the terminal is of use even if there is no adapter.
    let renderer = args.options().renderer();
    if let Ok(renderer) = &renderer {
        writeln!(
            out,
            "in use       {}, with --kernels {}",
            renderer.adapter(),
            name_of(KERNELS, &Some(renderer.kernels()))
        )?;
    }
    describe(out, probe.as_ref(), format)?;
    if probe.is_some() {
        test_card(out, format)?;
    }
    balls(out, &mut renderer?, format, probe.is_some())
}

fn describe(out: &mut impl Write, probe: Option<&Probe>, format: GridFormat) -> io::Result<()> {
    let variable = |name| std::env::var(name).ok().map(|value| format!("{name}={}", value.escape_debug()));
    let environment: Vec<_> =
        ["TERM", "COLORTERM", "NO_COLOR", "LC_ALL", "LANG"].into_iter().filter_map(variable).collect();
    writeln!(out, "environment  {}", environment.join(" "))?;
    match probe {
        None => writeln!(out, "terminal     none: standard output is not one")?,
        Some(Probe { round_trip: None, .. }) => writeln!(out, "terminal     it did not answer")?,
        Some(probe @ Probe { round_trip: Some(time), .. }) => {
            let answer = |is_so| if is_so { "yes" } else { "no" };
            writeln!(
                out,
                "terminal     {}, which answered in {} ms",
                probe.name.as_deref().unwrap_or("one with no name"),
                time.as_millis()
            )?;
            writeln!(out, "24-bit       {}", if probe.has_true_color { "yes" } else { "it did not say" })?;
            writeln!(out, "synchronized {}", answer(probe.is_synchronized))?;
            writeln!(out, "key releases {}", answer(probe.has_keyboard_protocol))?;
            writeln!(
                out,
                "cell         {}",
                probe.cell_size.map_or("it did not say".to_owned(), |size| format!("{}x{} pixels", size.x, size.y))
            )?;
            let [pixels, theme] = glyphray::app::printing::describe(probe);
            writeln!(out, "pixels       {pixels}\ntheme        {theme}")?;
        }
    }
    let (glyphs, colors) = (name_of(GLYPHS, &format.glyphs), name_of(COLORS, &format.colors));
    writeln!(
        out,
        "defaults     --size {}x{} --glyphs {glyphs} --colors {colors} --cell-aspect {:.2}",
        format.columns, format.rows, format.cell_aspect
    )
}

/// What the terminal cannot be asked.
fn test_card(out: &mut impl Write, format: GridFormat) -> io::Result<()> {
    if format.colors != glyphray::Colors::None {
        writeln!(out, "\nIf this has no steps, --colors true works:")?;
        let mut ramp = Grid::new(format.columns.min(72), 1);
        for column in 0..ramp.columns() {
            let rise = (column * 100 / ramp.columns()) as u8;
            ramp.write(column, 0, " ", CellColor::Default, CellColor::Rgb(40 + rise, 60 + rise / 2, 170 - rise));
        }
        write!(out, "{}", glyphray::to_ansi(&ramp))?;
    }
    if format.glyphs != Glyphs::Ascii {
        writeln!(out, "\nA set works if it shows nine different shapes, and no boxes or blanks:")?;
        SAMPLES.iter().try_for_each(|(glyphs, sample)| writeln!(out, "{:13}{sample}", name_of(GLYPHS, glyphs)))?;
    }
    Ok(())
}

/// A ball in each set that is safe here, side by side.
fn balls(out: &mut impl Write, renderer: &mut Renderer, usual: GridFormat, is_terminal: bool) -> Result {
    let mut scene = Scene::new();
    scene.environment.sky = Sky::plain(Color::hex(0x101420));
    scene.add(Object::new(Shape::Sphere).with_material(&Material::new(Color::hex(0xf08840)).with_highlight(0.1, 0.4)));
    scene.add_light(Light::sun(vec3(-1.0, 1.0, 1.5), Color::WHITE, 1.0));
    let view = View::new(Camera::new(Vec3::Z * 1.5, Vec3::ZERO)).with_samples(4);
    let mut sets = vec![usual.glyphs];
    sets.extend([Glyphs::Half, Glyphs::Braille, Glyphs::Ascii].into_iter().filter(|_| usual.glyphs != Glyphs::Ascii));
    sets.dedup();
    sets.truncate((usual.columns / (BALL.0 + 1)).max(1) as usize);

    let mut card = Grid::new(sets.len() as u32 * (BALL.0 + 1), BALL.1 + 1);
    for (left, glyphs) in (0..).step_by(BALL.0 as usize + 1).zip(sets) {
        let mut format = usual.with_glyphs(glyphs);
        (format.columns, format.rows) = BALL;
        for (index, &cell) in (0..).zip(renderer.render(&scene, &view, format)?.cells()) {
            card[(left + index % BALL.0, index / BALL.0)] = cell;
        }
        card.write(left, BALL.1, name_of(GLYPHS, &glyphs), CellColor::Default, CellColor::Default);
    }
    if is_terminal {
        write!(out, "\nIf these are not round, give --cell-aspect:\n{}", glyphray::to_ansi(&card))?;
    }
    Ok(())
}
