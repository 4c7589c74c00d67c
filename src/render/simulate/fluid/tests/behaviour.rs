//! What a liquid does.

use glam::{Affine3A, Vec3};

use super::tank::{Tank, mean};
use crate::world::Visibility;

const FLOOR: &str = "[[box]]\nat = [0, -0.5, 0]\nsize = [9, 1, 9]\n";

#[track_caller]
fn assert_within(found: f32, wanted: f32, share: f32) {
    assert!((found / wanted - 1.0).abs() <= share, "{found} is not within {share} of {wanted}");
}

/// A block of 0.5 x 0.6 x 0.3 against one wall of a tank that is 1 long.
fn dam(more: &str) -> String {
    let fill = "fill = { at = [-0.25, -0.1, 0], size = [0.5, 0.6, 0.3] }";
    format!("[[fluid]]\nat = [0, 0.4, 0]\nsize = [1, 0.8, 0.3]\ncell = 0.1\n{fill}\n{more}\n")
}

#[test]
fn it_keeps_its_volume_and_comes_to_rest_level() {
    let mut tank = Tank::new(&dam(""));
    for half_seconds in 1..=20 {
        // In the first splash, much of so small a tank is spray, which is drawn thicker than it is or not at all.
        assert_within(tank.step(30).volume(), 0.5 * 0.6 * 0.3, if half_seconds < 4 { 0.08 } else { 0.03 });
    }
    let farthest = tank.depths().iter().map(|depth| (depth - 0.3).abs()).fold(0.0, f32::max);
    assert!(farthest < 0.015, "the surface is {farthest} from level, in cells of 0.1");
    let speed = tank.speed();
    assert!(speed < 0.02, "{speed}");
}

/// Martin and Moyce, "An Experimental Study of the Collapse of Liquid Columns on a Rigid Horizontal Plane", 1952: the
/// column of 2.25 by 4.5 inches in their figure 3, as PySPH's `db_exp_data.py` has digitised it.
#[test]
fn a_dam_breaks_as_martin_and_moyce_measured() {
    const WIDTH: f32 = 0.05715;
    /// Each is t sqrt(2 g / width), and the front's distance from the wall in widths.
    const MEASURED: [(f32, f32); 6] =
        [(0.832, 1.217), (1.219, 1.474), (1.997, 2.292), (2.547, 2.995), (3.345, 4.134), (4.034, 4.944)];
    let [length, height, cell] = [6.0, 2.25, 0.125].map(|widths| widths * WIDTH);
    let mut tank = Tank::new(&format!(
        "[[fluid]]\nat = [{}, 0, 0]\nsize = [{length}, {height}, {}]\ncell = {cell}\n\
         fill = {{ at = [{}, {}, 0], size = [{WIDTH}, {}, 1] }}",
        length / 2.0,
        2.0 * cell,
        (WIDTH - length) / 2.0,
        WIDTH - height / 2.0,
        2.0 * WIDTH,
    ));
    let front = |_| tank.step(1).particles().iter().map(|particle| particle.x / WIDTH).fold(0.0, f32::max);
    let fronts: Vec<_> = [1.0].into_iter().chain((0..14).map(front)).collect();
    for (time, measured) in MEASURED {
        let steps = time / (2.0 * 9.81 / WIDTH).sqrt() * 60.0;
        let ours = fronts[steps as usize] + (fronts[steps as usize + 1] - fronts[steps as usize]) * steps.fract();
        // Ours leads throughout: their gate took time to open, and their floor dragged.
        println!("{time}: {ours} for {measured}");
        assert_within(ours, measured, 0.2);
    }
}

#[test]
fn a_source_pours_its_area_times_its_speed_while_what_it_follows_is_shown() {
    let mut tank = Tank::new(
        "[[entity]]\nclass = 'tap'\nname = 'tap'\nat = [0.1, 0.2, 0]\n\
         [[fluid]]\nsize = [0.6, 0.8, 0.4]\ncell = 0.1\nsources = [{ follows = 'tap', radius = 0.1, velocity = [0, -1, 0] }]",
    );
    assert!(mean(&tank.step(3).particles()).distance(Vec3::new(0.1, 0.16, 0.0)) < 0.04);
    tank.step(117);
    let tap = tank.world.find("tap").unwrap();
    tank.world.get_mut(tap).unwrap().visibility = Visibility::Hidden;
    assert_within(tank.step(60).volume(), std::f32::consts::PI * 0.1 * 0.1 * 2.0, 0.03);
}

#[test]
fn a_drain_empties_it_to_its_lip_and_a_source_stops_at_the_capacity() {
    let with = |more| Tank::new(&format!("[[fluid]]\nsize = [0.6, 0.8, 0.3]\ncell = 0.1\nfill = 0.6\n{more}"));
    let drain = "drains = [{ at = [0.2, 0.2, 0], size = [0.2, 0.6, 1] }]";
    // The rush toward the drain carries a little more over the lip.
    let depth = with(drain.to_owned()).step(120).volume() / (0.6 * 0.3);
    assert!((0.25..0.31).contains(&depth), "{depth}");

    let source = "capacity = 0.7\nsources = [{ at = [-0.15, 0.35, 0], velocity = [0, -1, 0] }]";
    assert_within(with(source.to_owned()).step(90).volume(), 0.6 * 0.8 * 0.3 * 0.7, 0.03);

    // What is drained is poured again, though that is more than it has room for at once.
    let mut both = with(format!("{drain}\n{source}"));
    assert!(both.step(200).particles().iter().filter(|particle| particle.y > 0.2).count() > 20);
}

#[test]
fn it_fills_only_what_the_solids_leave() {
    let solids = format!("{FLOOR}[[box]]\nat = [0.3, 0.1, 0]\nsize = [0.4, 0.2, 1]\n");
    let mut tank = Tank::new(&(dam("").replace("[0, 0.4, 0]", "[0, 0.3, 0]") + &solids));
    let particles = tank.step(300).particles();
    // A sixth of the block started under the floor.
    assert_eq!(particles.len(), 10 * 10 * 6);
    assert!(particles.iter().all(|it| it.y > 0.0 && (it.x < 0.1 || it.y > 0.2)));
    // It is 0.33 deep beside the step, and 0.13 over it.
    assert_within(mean(&particles).y, (0.6 * 0.33 * 0.165 + 0.4 * 0.13 * 0.265) / 0.25, 0.03);
}

#[test]
fn a_thin_wall_holds_it_back() {
    let corners = "[[0.1, -1, -1], [0.1, -1, 1], [0.2, 2, 1], [0.2, 2, -1]]";
    let mesh = format!("[[mesh]]\nvertices = {corners}\nfaces = [[0, 1, 2, 3]]");
    for wall in ["[[box]]\nat = [0.13, 0, 0]\nsize = [0.01, 3, 3]", &mesh] {
        let particles = Tank::new(&dam(wall)).step(60).particles();
        assert!(particles.iter().any(|it| it.x > 0.03) && particles.iter().all(|it| it.x < 0.15), "{wall}");
    }
}

#[test]
fn a_moving_solid_pushes_it_along_and_a_box_that_speeds_up_leaves_it_behind() {
    let pool = "[[fluid]]\nname = 'pool'\nsize = [1, 0.8, 0.3]\ncell = 0.1\nfill = 0.4\n";
    let mut tank = Tank::new(&format!("{pool}[[box]]\nname = 'piston'\nat = [-1, 0, 0]\nsize = [1, 2, 2]"));
    let piston = tank.world.find("piston").unwrap();
    for step in 1..=60 {
        tank.world.get_mut(piston).unwrap().set_position(Vec3::X * (step as f32 * 0.005 - 1.0));
        tank.step(1);
    }
    let particles = tank.step(30).particles();
    assert!(particles.iter().all(|particle| particle.x > -0.2));
    assert_within(mean(&particles).y + 0.4, 0.32 / 0.7 / 2.0, 0.05);

    let mut tank = Tank::new(pool);
    let (pool, mut x) = (tank.world.find("pool").unwrap(), 0.0);
    for step in 1..=30 {
        x = 1.5 * (step as f32 / 60.0).powi(2);
        tank.world.get_mut(pool).unwrap().transform = Affine3A::from_translation(Vec3::X * x);
        tank.step(1);
    }
    assert!(mean(&tank.particles()).x - x < -0.05);
}

#[test]
fn the_thicker_it_is_the_slower_it_spreads() {
    let moved = |viscosity| mean(&Tank::new(&dam(&format!("viscosity = {viscosity}"))).step(24).particles()).x + 0.25;
    let [water, syrup, honey] = [0.0, 0.02, 0.2].map(moved);
    assert!(water > 1.2 * syrup && syrup > 1.5 * honey && honey > 0.0, "{water}, {syrup} and {honey}");
}

#[test]
fn every_run_is_the_same_to_the_bit() {
    let text = dam("viscosity = 0.01\nsources = [{ at = [0.3, 0.3, 0], velocity = [-1, 0, 0] }]\n\
         drains = [{ at = [0.4, -0.4, 0], size = 0.2 }]\n\
         [[sphere]]\nradius = 0.15\nat = [0, 0.2, 0]\nswing = { by = [0.3, 0, 0], period = 1 }");
    let [one, other] = [(); 2].map(|()| {
        let mut tank = Tank::new(&text);
        (bytemuck::cast_slice::<_, u32>(&tank.step(60).slots()).to_vec(), tank.voxels())
    });
    assert!(one == other);
}

#[test]
fn it_stays_in_its_box_whatever_is_done_to_it() {
    let abuses = [
        "sources = [{ velocity = [0, 1e5, 0], radius = 1e5 }]",
        "viscosity = 1\nspin = 5000",
        "[[box]]\nat = [0, 1.2, 0]\nsize = [3, 1, 3]\nswing = { by = [0, 2, 0], period = 0.3 }",
    ];
    for abuse in abuses {
        let mut tank = Tank::new(&dam(abuse));
        let (slots, size) = (tank.step(20).slots(), tank.solver().grid.size.as_vec3());
        assert!(slots.iter().all(|it| it.position.cmpge(Vec3::ZERO).all() && it.position.cmple(size).all()), "{abuse}");
    }
}
