//! Flames against their formula, and storms against what they promise.

use glyphray::glam::{IVec2, ivec2, uvec2};
use glyphray::{Color, Flame, Picture, Scene, Sprite, Storm};

use crate::*;

const HEAT: [(char, u32); 4] = [('w', 0xffffff), ('y', 0xffff00), ('o', 0xff8000), ('r', 0xff0000)];

/// The first of `hash3`'s numbers, from 0 to 1.
fn hash(seed: [u32; 3]) -> f64 {
    let stir =
        |[x, y, z]: [u32; 3]| [(x, y, z), (y, z, x), (z, x, y)].map(|(a, b, c)| a.wrapping_add(b.wrapping_mul(c)));
    let words = stir(seed.map(|word| word.wrapping_mul(1_664_525).wrapping_add(1_013_904_223)));
    f64::from(stir(words.map(|word| word ^ word >> 16))[0] >> 8) / f64::from(1 << 24)
}

/// A pixel's role, unless it is within 0.001 of a threshold. `y` counts from the top.
fn flame_pixel(x: u32, y: u32, [width, height]: [u32; 2], frame: u32, sway: f64) -> Option<char> {
    let k = f64::from(height - 1 - y) / f64::from(height - 1);
    let half_width = 3.7 * (1.0 - k.powf(1.4)) + 0.45;
    let centre = 4.0 + 1.3 * k * (3.4 * k + sway * f64::from(frame)).sin();
    let d = ((f64::from(x) + 0.5) * 8.0 / f64::from(width) - centre).abs() / half_width;
    let edge = if hash([x, y, frame]) < 0.35 { 1.12 } else { 1.0 };
    let role = match d {
        _ if d > edge => '.',
        ..0.38 if k < 0.55 => 'w',
        ..0.62 if k < 0.8 => 'y',
        ..0.88 => 'o',
        _ => 'r',
    };
    [0.38, 0.62, 0.88, edge].iter().all(|threshold| (d - threshold).abs() > 0.001).then_some(role)
}

#[track_caller]
fn assert_is_the_formula(flame: Flame, size: [u32; 2], frame: u32, sway: f64) {
    let sprite = Sprite::flame(flame).with_palette(&palette_of(&HEAT)).held_at(frame);
    assert_eq!(sprite.size().to_array(), size);
    let rows = spelt(&canvas(&on_black([sprite]), size[0], size[1]), &HEAT);
    let row = |(y, row): (u32, &String)| {
        (0..).zip(row.chars()).map(|(x, drawn)| flame_pixel(x, y, size, frame, sway).unwrap_or(drawn)).collect()
    };
    assert_eq!(rows, (0..).zip(&rows).map(row).collect::<Vec<String>>(), "frame {frame}");
}

#[test]
fn flames_of_every_height_and_frame_equal_the_formula() {
    for (height, frame) in (3..=12).flat_map(|height| (0..3).map(move |frame| (height, frame))) {
        assert_is_the_formula(Flame::new((height - 3) as f32 / 9.0), [8, height], frame, 2.1);
    }
    for frame in 0..7 {
        assert_is_the_formula(Flame::new(0.0).with_size(uvec2(21, 40)).with_frames(7, 0.05), [21, 40], frame, 0.9);
    }
}

#[test]
fn a_flame_has_three_frames_of_110_ms_and_a_phase_of_its_own() {
    let at = |sprite: Sprite, time| {
        let mut scene = on_black([sprite.clone()]);
        scene.time = time;
        pixels(&scene, View::flat().with_scroll(sprite.corner()), 8, 12)
    };
    let flame = || Sprite::flame(Flame::new(1.0));
    let frames = [0, 1, 2].map(|frame| at(flame().held_at(frame), 0.0));
    let frame_of = |picture| frames.iter().position(|frame| *frame == picture).unwrap();
    assert_eq!(
        [0.0, 0.109, 0.111, 0.221, 0.331].map(|time| frame_of(at(flame().started_at(0.0), time))),
        [0, 0, 1, 2, 0]
    );
    let in_a_row: Vec<_> = (0..9).map(|index| frame_of(at(flame().at(ivec2(10 * index, 0)), 0.0))).collect();
    assert!((0..3).all(|frame| in_a_row.contains(&frame)), "{in_a_row:?}");
}

const TARGET: IVec2 = ivec2(100, 250);
const GRASS: u32 = 0x406040;

fn storm(storm: Storm) -> Picture {
    let mut scene = Scene::flat(Color::hex(GRASS));
    storm.add_flat(&mut scene, TARGET);
    canvas(&scene, 200, 270)
}

fn brightness(picture: &Picture, at: IVec2) -> i32 {
    picture.pixel(at.x as u32, at.y as u32)[..3].iter().map(|&byte| i32::from(byte)).sum::<i32>() - 0xe0
}

/// The columns of a row, from the target's, whose pixels pass `test`.
fn columns(picture: &Picture, row: i32, test: impl Fn([u8; 4]) -> bool) -> Vec<i32> {
    (0..200).filter(|&x| test(picture.pixel(x as u32, row as u32))).map(|x| x - TARGET.x).collect()
}

#[test]
fn a_cloud_grows_to_40_by_15_and_is_lit_on_top_and_darkest_beneath() {
    let key = [('l', 0xaab2c8), ('m', 0x646c88), ('d', 0x383c54), (' ', GRASS)];
    let sky = |since| spelt(&storm(Storm::new(since)), &key)[170..200].to_vec();
    let area = |since| sky(since).concat().replace(' ', "").len();
    assert!(area(-3.1) == 0 && 0 < area(-2.7) && area(-2.7) < area(-1.8) && area(-1.8) < area(-0.1));
    assert!(sky(-2.7).concat().contains('?'), "haze is translucent");

    let rows = sky(-0.1);
    let at = |x: usize, y: usize| rows[y].as_bytes()[x];
    assert_eq!(rows.iter().filter(|row| !row.trim().is_empty()).count(), 15);
    assert!((38..=40).contains(&(0..200).filter(|&x| (0..30).any(|y| at(x, y) != b' ')).count()));
    for (x, y) in (0..200).flat_map(|x| (1..29).map(move |y| (x, y))).filter(|&(x, y)| at(x, y) != b' ') {
        let wanted = if at(x, y - 1) == b' ' {
            b'l'
        } else if at(x, y + 1) == b' ' {
            b'd'
        } else {
            b'm'
        };
        assert_eq!(at(x, y), wanted, "{x}, {y}");
    }
}

#[test]
fn a_shadow_deepens_and_a_ring_pulses_ever_faster() {
    let shade = [-2.5, -1.5, -0.5].map(|since| brightness(&storm(Storm::new(since)), TARGET));
    assert!(0 > shade[0] && shade[0] > shade[1] && shade[1] > shade[2], "{shade:?}");

    let radius = |step: i32| {
        let picture = storm(Storm::new(f64::from(step) / 40.0));
        columns(&picture, TARGET.y, |[red, ..]| red > 0x48).last().copied().unwrap_or(99)
    };
    let radii: Vec<_> = (-105..0).map(radius).collect();
    let restarts: Vec<_> = (1..radii.len()).filter(|&step| radii[step] > radii[step - 1]).collect();
    let periods: Vec<_> = restarts.windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert!(periods.len() >= 4 && periods.is_sorted_by(|a, b| a >= b) && periods[0] > periods[3], "{periods:?}");
}

#[test]
fn the_flash_the_bolt_and_the_scorch_last_as_long_as_they_should() {
    let seen = |since| {
        let picture = storm(Storm::new(since));
        let has_bolt = (0..200).any(|x| brightness(&picture, ivec2(x, 225)) > brightness(&picture, IVec2::ZERO));
        [brightness(&picture, IVec2::ZERO) > 0, has_bolt, picture.pixel(100, 250)[1] < 0x40 && since > 0.0]
    };
    assert_eq!(seen(-0.01), [false, false, false]);
    assert_eq!([seen(0.0), seen(0.14)], [[true, true, false]; 2]);
    assert_eq!([seen(0.15001)[0], seen(0.39)[1]], [false, true]);
    assert_eq!([seen(0.41), seen(4.0)], [[false, false, true]; 2]);
    assert!(brightness(&storm(Storm::new(5.9)), TARGET) < 0);
    assert!(storm(Storm::new(6.0)).pixels().iter().all(|pixel| *pixel == [0x40, 0x60, 0x40, 255]));
}

#[test]
fn a_bolt_has_twelve_hashed_segments_lands_on_its_target_and_forks() {
    let is_core = |pixel| pixel == [255; 4];
    for (seed, height) in (0..12).zip([60, 228].into_iter().cycle()) {
        let picture = storm(Storm::new(0.2).with_seed(seed).with_height(height));
        let push = f64::max(10.0, 0.07 * f64::from(height));
        for corner in 1..=12 {
            let down = f64::from(corner) / 12.0;
            let stray =
                if corner == 12 { 0.0 } else { (2.0 * hash([seed, corner, 0]) - 1.0) * push * (1.0 - 0.7 * down) };
            let row = TARGET.y - (height - height / 12 * corner) as i32;
            assert!(columns(&picture, row, is_core).contains(&(stray.round() as i32)), "seed {seed}, corner {corner}");
        }
        assert!(columns(&picture, TARGET.y + 1, is_core).is_empty());

        // Across the foot: a halo, a line, the core, and out again.
        let across = [0, 1, 2].map(|down| brightness(&picture, TARGET + ivec2(0, down)));
        assert!(
            across[0] > across[1] && across[1] > across[2] && across[2] > brightness(&picture, TARGET + ivec2(0, 3))
        );
        let forks = |row| {
            let lit = columns(&picture, row, |[_, _, blue, _]| blue > 0x80);
            lit.windows(2).any(|pair| pair[1] - pair[0] > 1)
        };
        let middle = TARGET.y - height as i32 / 2;
        assert!(height < 100 || (middle..middle + height as i32 / 4).any(forks), "seed {seed}");
    }
}
