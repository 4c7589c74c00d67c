//! Flat frames of 960 x 352 pixels, beside tiny-skia on one core.
//!
//! The cases of a row take turns, frame by frame, so that their ratios hold on a busy machine. Our time is
//! from filling the scene to having the pixels in memory.

mod peer;

use std::hint::black_box;
use std::time::{Duration, Instant};

use glyphray::app::games::meadow::Meadow;
use glyphray::glam::{UVec2, ivec2};
use glyphray::{Color, Engine, Renderer, Scene, Screen, Sprite, Storm, View};

use self::peer::Peer;

const SIZE: UVec2 = UVec2::new(960, 352);
const TIME_FOR_A_ROW: Duration = Duration::from_secs(4);

/// The median milliseconds of each case, and the median of the first case's time over its time, turn by turn.
fn race<const N: usize>(mut run: impl FnMut(usize)) -> [(f64, f64); N] {
    let (start, mut turns) = (Instant::now(), Vec::<[f64; N]>::new());
    while start.elapsed() < TIME_FOR_A_ROW || turns.len() < 15 {
        turns.push(std::array::from_fn(|case| {
            let start = Instant::now();
            run(case);
            start.elapsed().as_secs_f64() * 1e3
        }));
    }
    let median = |of: &dyn Fn(&[f64; N]) -> f64| {
        let mut values: Vec<_> = turns.iter().map(of).collect();
        values.sort_by(f64::total_cmp);
        values[values.len() / 2]
    };
    std::array::from_fn(|case| (median(&|turn| turn[case]), median(&|turn| turn[0] / turn[case])))
}

/// `fill` makes a scene whose sprites all have one `scale`.
fn compare(name: &str, renderer: &mut Renderer, scale: u32, view: View, mut fill: impl FnMut(&mut Scene)) {
    let mut scene = Scene::new();
    fill(&mut scene);
    let mut peer = Peer::new(renderer, &scene, scale, view.zoom, SIZE);
    peer.check(&renderer.render_pixels(&scene, &view, SIZE.x, SIZE.y).unwrap());
    let [(ours, _), (rectangles, to_rectangles), (cached, to_cached)] = race(|case| match case {
        0 => {
            scene.clear();
            fill(&mut scene);
            black_box(renderer.render_pixels(&scene, &view, SIZE.x, SIZE.y).unwrap());
        }
        1 => peer.draw_rectangles(),
        _ => peer.draw_cached(),
    });
    println!("{name:16}{ours:8.2} ms{rectangles:11.2} ms{to_rectangles:7.2}{cached:8.2} ms{to_cached:7.2}");
}

fn main() {
    let renderer = &mut Renderer::new().unwrap();
    println!("{} ({})", renderer.adapter(), renderer.adapter().driver);
    println!("{:16}{:>11}{:>14}{:>7}{:>11}{:>7}", "", "glyphray", "rectangles", "ratio", "cached", "ratio");

    let sheet = glyphray::load("scenes/turtles.toml").unwrap().level.sheet;
    for count in [0, 100, 1_000, 10_000] {
        compare(&format!("{count} sprites"), renderer, 2, View::flat(), |scene| {
            let mut rng = fastrand::Rng::with_seed(1);
            scene.background = Some(Color::hex(0x4a8c48));
            for index in 0..count {
                let turtle = Sprite::posed(&sheet.figures["turtle"]["walk"], &sheet.palettes["striped"]);
                let turtle = turtle.with_hue(index as f32 / count as f32).held_at(index).with_scale(2);
                scene.add_sprite(turtle.at(ivec2(rng.i32(0..936), rng.i32(0..332))));
            }
        });
    }

    let mut engine = Engine::new(Meadow::new(1), Screen::of_pixels(SIZE.x, SIZE.y));
    engine.tick([], 8.0);
    let view = engine.frame().view;
    compare("meadow", renderer, 1, view, |scene| scene.clone_from(engine.frame().scene));

    let moments = [None, Some(("gathering", -0.5)), Some(("flash", 0.05)), Some(("bolt", 0.2))];
    let times: [_; 4] = race(|case| {
        let mut scene = engine.frame().scene.clone();
        if let Some((_, since_strike)) = moments[case] {
            Storm::new(since_strike)
                .with_height(52)
                .with_push(2.5)
                .with_layers(10, 1000)
                .add_flat(&mut scene, ivec2(120, 70));
        }
        black_box(renderer.render_pixels(&scene, &view, SIZE.x, SIZE.y).unwrap());
    });
    for ((name, _), (_, ratio)) in moments.iter().flatten().zip(&times[1..]) {
        println!("a storm's {name} adds {:.1}% to the meadow's {:.2} ms", 100.0 * (1.0 / ratio - 1.0), times[0].0);
    }
}
