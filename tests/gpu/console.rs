//! The console ramp, against a ray caster that works in a map's own coordinates by the original's rules.

use glyphray::glam::{DVec3, Vec3, dvec3};
use glyphray::{Camera, CellColor, Fade, Glyphs, Grid, GridFormat, Picture, Scene, View};

use crate::{Random, renderer};

const RAMP: &[u8] = b".-,=+*%W#@%W#@";
const COLORS: [[i32; 3]; 15] = [
    [59, 60, 158],
    [59, 158, 59],
    [58, 159, 163],
    [163, 58, 58],
    [146, 58, 163],
    [163, 155, 58],
    [217, 217, 217],
    [167, 167, 167],
    [0, 0, 255],
    [0, 255, 0],
    [0, 255, 230],
    [255, 0, 0],
    [233, 0, 255],
    [251, 255, 150],
    [255, 255, 255],
];
const TINTS: [[i32; 3]; 4] = [[0, 0, 0], [74, 82, 7], [82, 44, 7], [7, 82, 19]];
/// For a turn about X, Y and Z, the directions of u and v on the faces -X, +X, -Y, +Y, -Z and +Z.
const FACES: [&str; 3] =
    ["-z-y -z-y +z-x -z-x -y-x +y-x", "+z-y -z-y -z-x -z-x -x-y +x-y", "+y-z -y-z -x-z +x-z -y-x -y-x"];
const SKY: &str = "+y-z +x-z -y-z -x-z -y-x";
const RANGE: &str = "{0;0;0;0;0;0}";

struct Block {
    size: DVec3,
    center: DVec3,
    axis: usize,
    angle: f64,
    /// 0 for the texture, twice across.
    color: usize,
    is_lit: bool,
}

fn texel(u: f64, v: f64) -> [i32; 3] {
    let [column, row] = [u, v].map(|share| ((share * 4.0).floor() as i32).rem_euclid(4));
    [20 + 50 * column, 30 + 40 * row, 90]
}

fn along(axes: &str, point: DVec3) -> [f64; 2] {
    let bytes = axes.as_bytes();
    [0, 2].map(|at| 0.5 + point[usize::from(bytes[at + 1] - b'x')] * if bytes[at] == b'+' { 1.0 } else { -1.0 })
}

impl Block {
    fn unturned(&self, DVec3 { x, y, z }: DVec3) -> DVec3 {
        let (s, c) = (-self.angle * 314.0 / 18_000.0).sin_cos();
        [
            dvec3(x, y * c + z * s, z * c - y * s),
            dvec3(x * c + z * s, y, z * c - x * s),
            dvec3(x * c - y * s, x * s + y * c, z),
        ][self.axis]
            / self.size
    }

    /// The distance, the face and the point in the unit box.
    fn hit(&self, origin: DVec3, direction: DVec3) -> Option<(f64, usize, DVec3)> {
        let (origin, direction) = (self.unturned(origin - self.center), self.unturned(direction));
        let [one, other] = [-0.5, 0.5].map(|face| (face - origin) / direction);
        let (enter, axis) = (one.min(other).max_element(), one.min(other).max_position());
        let face = 2 * axis + usize::from(direction[axis] < 0.0);
        (enter > 0.0 && enter <= one.max(other).min_element()).then_some((enter, face, origin + direction * enter))
    }

    fn record(&self) -> String {
        let Self { size, center, angle, .. } = self;
        let (flags, texture) = (["0;1;0", "0;0;1", "1;0;0"][self.axis], if self.color == 0 { "t.bmp" } else { "NULL" });
        let (color, probe) = (self.color.max(1), u8::from(self.is_lit));
        let (size, center) =
            (format!("{};{};{}", size.x, size.y, size.z), format!("{};{};{}", center.x, center.y, center.z));
        format!(
            "0:{size};{flags};{angle};{color};{RANGE};0;{RANGE};{{{center}}};{texture};-2;1;1;{{{probe};0;0}};{{}}|\n"
        )
    }
}

/// The sky has the texture on every side but the bottom.
fn cast(blocks: &[Block], lights: &[(DVec3, f64, usize)], eye: DVec3, direction: DVec3) -> (char, [i32; 3]) {
    let hits = blocks.iter().filter_map(|block| Some((block.hit(eye, direction)?, block)));
    let Some(((distance, face, point), block)) = hits.min_by(|a, b| a.0.0.total_cmp(&b.0.0)) else {
        let axis = direction.abs().max_position();
        let side = [[2, 0], [1, 3], [5, 4]][axis][usize::from(direction[axis] > 0.0)];
        let uv = SKY.split(' ').nth(side).map(|axes| along(axes, direction / direction[axis].abs() / 2.0));
        return uv.map_or((' ', [0; 3]), |[u, v]| ('@', texel(u, v)));
    };
    let hit = eye + direction * (distance - 1e-6);
    let reaches =
        |light: DVec3| !blocks.iter().filter_map(|block| block.hit(hit, light - hit)).any(|(share, ..)| share < 1.0);
    let reaching = lights
        .iter()
        .filter(|light| block.is_lit && reaches(light.0))
        .map(|&(at, power, tint)| (power / at.distance_squared(hit), tint));
    let brightness = if block.is_lit { reaching.clone().map(|(part, _)| part).sum::<f64>().min(13.0) } else { 13.0 };
    let [u, v] = along(FACES[block.axis].split(' ').nth(face).unwrap(), point);
    let base = match block.color {
        0 => texel(2.0 * u, v),
        _ if block.is_lit && brightness > 9.0 => COLORS[13],
        color @ ..=7 if block.is_lit && brightness > 5.0 => COLORS[color + 7],
        color => COLORS[color - 1],
    };
    let tinted = |channel: usize| {
        base[channel]
            + reaching.clone().filter(|&(part, _)| part > 2.0).map(|(_, tint)| TINTS[tint][channel]).sum::<i32>()
    };
    (RAMP[brightness.ceil() as usize].into(), [0, 1, 2].map(|channel| tinted(channel).min(255)))
}

fn ramp(map: &str, eye: DVec3, ahead: DVec3, fade: Option<Fade>) -> Grid {
    let (mut texture, mut glow) = (Vec::new(), Vec::new());
    let pixel = |x, y| texel(f64::from(x) / 4.0, f64::from(y) / 4.0).map(|channel| channel as u8);
    glyphray::write_png(&mut texture, &Picture::from_fn(4, 4, |x, y| [pixel(x, y)[0], pixel(x, y)[1], 90, 255]))
        .unwrap();
    glyphray::write_png(&mut glow, &Picture::from_fn(1, 1, |_, _| [0, 0, 0, 255])).unwrap();
    let glows = [0, 1, 2, 3].map(|tint| format!("Textures/env_glow/env_glow{tint}.bmp"));
    let mut files = vec![("a.bsp", map.as_bytes()), ("t.bmp", &texture)];
    files.extend(glows.iter().map(|name| (name.as_str(), &glow[..])));
    let level = glyphray::load_embedded("a.bsp", &files).unwrap().level;

    let [eye, look_at]: [Vec3; 2] = [eye, eye + ahead].map(|point| level.up().to_world(point.as_vec3()));
    let (mut scene, mut view) = (Scene::new(), View::new(Camera::new(eye, look_at).with_fov(90.0)));
    level.add_to(&mut scene, view.camera, 0.0);
    view.fade = fade;
    renderer().render(&scene, &view, GridFormat::new(64, 32).with_glyphs(Glyphs::Ramp)).unwrap()
}

fn cell(grid: &Grid, column: u32, row: u32) -> (char, [i32; 3]) {
    let CellColor::Rgb(red, green, blue) = grid[(column, row)].fg else { panic!("not 24-bit") };
    (grid[(column, row)].glyph, [red, green, blue].map(i32::from))
}

#[test]
fn random_maps_match_the_reference_in_99_cells_of_100() {
    let mut random = Random(5);
    for _ in 0..8 {
        let block = |index: usize| Block {
            size: (random.vector() + 2.5).as_dvec3(),
            center: (random.vector().normalize() * (7.0 + 3.0 * random.number())).as_dvec3(),
            axis: index % 3,
            angle: f64::from(random.below(360) * random.below(2)),
            color: (random.below(16) * random.below(2)) as usize,
            is_lit: random.below(4) > 0,
        };
        let blocks: Vec<_> = (0..40).map(block).collect();
        let lights: Vec<_> =
            (0..4).map(|tint| (random.vector().as_dvec3(), f64::from(10 + random.below(90)), tint)).collect();
        let mut map: String = blocks.iter().map(Block::record).collect();
        map.extend(lights.iter().map(|(at, power, tint)| format!("2:{power};{{{};{};{}}};{tint};", at.x, at.y, at.z)));
        map.extend((0..5).map(|side| format!("6:5;5;5;3;{RANGE};{{0;0;0}};t.bmp;{side};")));

        let (eye, ahead) = (DVec3::ZERO, random.vector().normalize().as_dvec3());
        let right = dvec3(-ahead.y, ahead.x, 0.0).normalize();
        let grid = ramp(&(map + "|"), eye, ahead, None);
        let is_wrong = |index: &u32| {
            let (across, up) = (f64::from(index % 64) / 32.0 - 63.0 / 64.0, 31.0 / 32.0 - f64::from(index / 64) / 16.0);
            cell(&grid, index % 64, index / 64)
                != cast(&blocks, &lights, eye, ahead + right * across + ahead.cross(right) * up)
        };
        let wrong = (0..64 * 32).filter(is_wrong).count();
        assert!(wrong <= 20, "{wrong} cells differ:\n{grid}");
    }
}

#[test]
fn a_sprite_is_mirrored_from_the_front_and_an_additive_one_never_fills_an_empty_cell() {
    let sprite = |flags| format!("8:1;{{1;0;0}};t.bmp;{{-1;0;0}};{flags};{{0;0;0}}");
    for flags in ["0;0", "1;0"] {
        let grid = ramp(&(sprite(flags) + "|"), DVec3::ZERO, DVec3::X, None);
        assert_eq!(
            [cell(&grid, 8, 12), cell(&grid, 55, 12), cell(&grid, 0, 0)],
            [('@', texel(0.9, 0.4)), ('@', texel(0.1, 0.4)), (' ', [0; 3])]
        );
    }
    let wall = format!("0:1;9;9;0;0;0;0;1;{RANGE};0;{RANGE};{{3;4.5;0}};NULL;|");
    let grid = ramp(&(sprite("1;1") + &wall), DVec3::ZERO, DVec3::X, None);
    assert_eq!([cell(&grid, 8, 12), cell(&grid, 55, 12)], [(' ', [0; 3]), ('.', [59 + 20, 60 + 70, 158 + 90])]);
}

#[test]
fn a_fade_moves_red_at_one_speed_and_leaves_glyphs_alone() {
    let wall = format!("0:1;9;9;0;0;0;0;4;{RANGE};0;{RANGE};{{3;0;0}};NULL;0;0;1;{{0;0;0}}|");
    for (fade, wanted) in [
        (Fade::Out(0.2), [112, 40, 40]),
        (Fade::Out(0.7), [0; 3]),
        (Fade::In(0.2), [51, 18, 18]),
        (Fade::In(0.7), [163, 58, 58]),
    ] {
        assert_eq!(cell(&ramp(&wall, DVec3::ZERO, DVec3::X, Some(fade)), 30, 15), ('@', wanted));
    }
}
