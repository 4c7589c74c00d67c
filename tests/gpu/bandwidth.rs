//! Cells as bytes: what they cost, how a budget is spent, and what a terminal makes of them.

use glyphray::{CellColor, Colors, Encoder, Glyphs, Grid, GridFormat, Picture, Renderer, Scene, View};

use crate::emulator::assert_shows;
use crate::{Random, renderer};

/// Smooth waves that move with `time`, with sharp stripes across them.
fn waves(time: f32) -> Scene {
    Scene::of_picture(Picture::from_fn(160, 96, |x, y| {
        let wave = |rate: f32| (128.0 + 100.0 * ((x as f32 + 0.6 * y as f32) * rate + time).sin()) as u8;
        [wave(0.05), wave(0.11), if (x + 2 * y + (8.0 * time) as u32) % 40 < 9 { 230 } else { 30 }, 255]
    }))
}

/// A renderer, an encoder, and an independent emulator that reads their bytes.
struct Link<'a> {
    renderer: &'a mut Renderer,
    encoder: Encoder,
    emulator: vt100::Parser,
}

impl<'a> Link<'a> {
    fn new(renderer: &'a mut Renderer) -> Self {
        renderer.forget_screen();
        let emulator = vt100::Parser::new(24.try_into().unwrap(), 120.try_into().unwrap(), 0);
        Self { renderer, encoder: Encoder::new(), emulator }
    }

    /// Returns the grid, and its bytes.
    fn send(&mut self, scene: &Scene, format: GridFormat, overlay: Option<&Grid>) -> (Grid, usize) {
        let mut view = View::flat();
        view.stretches = true;
        self.renderer.submit(scene, &view, format, overlay).unwrap();
        let grid = self.renderer.receive().unwrap().unwrap();
        let update = self.encoder.encode(&grid);
        self.emulator.process(update.as_bytes());
        let bytes = update.len();
        (grid, bytes)
    }
}

/// The mean squared difference between a grid as it is painted and the scene itself.
fn error_of(renderer: &mut Renderer, grid: &Grid, scene: &Scene) -> f64 {
    let (painted, wanted) = (renderer.paint(grid, 2, 4).unwrap(), scene.picture.as_ref().unwrap());
    assert_eq!(painted.pixels().len(), wanted.pixels().len());
    let pairs = painted.pixels().as_flattened().iter().zip(wanted.pixels().as_flattened());
    pairs.map(|(a, b)| f64::from(a.abs_diff(*b)).powi(2)).sum::<f64>() / (3 * wanted.pixels().len()) as f64
}

fn octants() -> GridFormat {
    GridFormat::new(80, 24).with_glyphs(Glyphs::Octants)
}

#[test]
fn the_screen_is_the_grid_through_random_frames_budgets_overlays_and_resizes() {
    let (mut renderer, mut random) = (renderer(), Random(11));
    let (mut link, mut format, mut time) = (Link::new(&mut renderer), octants(), 0.0);
    let modes = [(Glyphs::Octants, Colors::True), (Glyphs::Blocks, Colors::Ansi256), (Glyphs::Ascii, Colors::Ansi16)];
    for _ in 0..200 {
        if random.below(8) == 0 {
            let (glyphs, colors) = modes[random.below(3) as usize];
            format =
                GridFormat::new(1 + random.below(120), 1 + random.below(24)).with_glyphs(glyphs).with_colors(colors);
        }
        time += random.below(3) as f32 * random.number();
        let mut overlay = Grid::new(format.columns, format.rows);
        overlay.write(random.below(60), random.below(24), "over", CellColor::Indexed(3), CellColor::Default);
        let budget = (random.below(4) > 0).then(|| random.below(100).pow(2));
        let (grid, _) = link.send(&waves(time), format.with_budget(budget), Some(&overlay));
        assert_shows(link.emulator.screen(), &grid);
    }
}

#[test]
fn thrift_spares_bytes_for_little_error() {
    let (mut renderer, scene) = (renderer(), waves(0.0));
    let [(best, best_bytes), (thrifty, bytes)] =
        [0.0, 1.0].map(|thrift| Link::new(&mut renderer).send(&scene, octants().with_thrift(thrift), None));
    let [best, thrifty] = [best, thrifty].map(|grid| error_of(&mut renderer, &grid, &scene));
    assert!(10 * bytes < 8 * best_bytes && thrifty < 1.2 * best, "{bytes} of {best_bytes}; {thrifty} for {best}");
}

#[test]
fn frames_keep_to_their_budget_and_a_scene_that_stops_settles_and_then_sends_nothing() {
    const BUDGET: u32 = 4000;
    let (mut renderer, last) = (renderer(), waves(2.0));
    let (mut link, format) = (Link::new(&mut renderer), octants().with_budget(Some(BUDGET)));
    link.send(&waves(0.0), format, None);
    for frame in 1..20 {
        let (_, bytes) = link.send(&waves(frame as f32 / 10.0), format, None);
        assert!((0.7..1.15).contains(&(bytes as f64 / f64::from(BUDGET))), "{bytes} in frame {frame}");
    }
    let rest: Vec<_> = (0..80).map(|_| link.send(&last, format, None)).collect();
    assert!(rest[70..].iter().all(|(_, bytes)| *bytes == 0));
    let (still, _) = Link::new(&mut renderer).send(&last, octants(), None);
    let [hurried, settled, still] = [&rest[0].0, &rest[79].0, &still].map(|grid| error_of(&mut renderer, grid, &last));
    assert!(settled < 1.05 * still && hurried > 1.5 * still, "{hurried}, then {settled}, for {still}");
}

#[test]
fn a_small_budget_goes_to_the_worst_cells() {
    let scene = |grey: u8, spot: u8| {
        Scene::of_picture(Picture::from_fn(160, 96, |x, y| {
            if x >= 140 && y >= 80 { [spot, 0, 0, 255] } else { [grey, grey + (x * 7 % 9) as u8, grey, 255] }
        }))
    };
    let mut renderer = renderer();
    let mut link = Link::new(&mut renderer);
    let (before, _) = link.send(&scene(100, 0), octants(), None);
    let (after, _) = link.send(&scene(110, 250), octants().with_budget(Some(300)), None);
    assert!(after[(76, 22)].bg.to_rgb().unwrap()[0] > 200);
    assert!(before.cells().iter().zip(after.cells()).filter(|(before, after)| before != after).count() < 500);
}

#[test]
fn dither_carries_a_tone_between_two_of_the_palettes_and_stays_still() {
    let wanted = [115, 155, 195];
    let scene = Scene::of_picture(Picture::from_fn(160, 96, |_, _| [wanted[0], wanted[1], wanted[2], 255]));
    let mut renderer = renderer();
    let mut link = Link::new(&mut renderer);
    let frames: Vec<_> = (0..6).map(|_| link.send(&scene, octants().with_colors(Colors::Ansi256), None)).collect();
    assert!(frames[1..].iter().all(|(_, bytes)| *bytes == 0));
    let painted = renderer.paint(&frames[0].0, 2, 4).unwrap();
    for (channel, wanted) in wanted.into_iter().enumerate() {
        let mean = painted.pixels().iter().map(|pixel| f64::from(pixel[channel])).sum::<f64>() / (160.0 * 96.0);
        // The nearest colour is 20 away.
        assert!((mean - f64::from(wanted)).abs() < 6.0, "{mean} for {wanted}");
    }
}
