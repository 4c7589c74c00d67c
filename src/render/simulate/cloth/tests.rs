//! Cloth in a world, against known answers and a plain reference.

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles, ivec2, vec2, vec3};

use super::reference::Reference;
use super::*;
use crate::render::Renderer;
use crate::render::shader::records::Vertex;
use crate::render::simulate::Solver;
use crate::scene::{Camera, Lighting, Scene, View, Wind};
use crate::world::{Command, Walker, World};

const FLOOR: &str = "[[box]]\nsize = [20, 1, 20]\nat = [0, -0.5, 0]\n";

/// A world, and the renderer that every test shares so that each kernel is compiled once.
struct Bench {
    world: World,
    renderer: MutexGuard<'static, Renderer>,
}

impl Bench {
    fn new(text: &str) -> Self {
        static RENDERER: LazyLock<Mutex<Renderer>> = LazyLock::new(|| Mutex::new(Renderer::new().unwrap()));
        let level = crate::parse_level(&format!("format = 1\n{text}"), "a.toml").unwrap().level;
        Self { world: World::new(level), renderer: RENDERER.lock().unwrap_or_else(PoisonError::into_inner) }
    }

    fn scene(&self) -> Scene {
        let mut scene = Scene::new();
        self.world.add_to(&mut scene, Camera::new(Vec3::Z, Vec3::ZERO), self.world.time());
        scene
    }

    fn run(&mut self, steps: u32) -> Vec<Vec3> {
        self.run_with(steps, 4, |_, _| ())
    }

    /// `act` goes before each step, and the renderer sees `every` so many. Gives the first cloth's points.
    fn run_with(&mut self, steps: u32, every: u32, mut act: impl FnMut(&mut World, u32)) -> Vec<Vec3> {
        for step in 1..=steps {
            act(&mut self.world, step);
            self.world.step();
            if step % every == 0 || step == steps {
                let scene = self.scene();
                self.renderer.simulate(&scene).unwrap();
            }
        }
        let scene = self.scene();
        let Renderer { gpu, passes, .. } = &mut *self.renderer;
        let solver = scene.objects.iter().find_map(|object| passes.tracer.simulator.solver_of(object));
        let Some(Solver::Cloth(cloth)) = solver else { panic!("no cloth has taken a step") };

        let mut commands = Commands::new(gpu);
        let vertices = cloth.drape(&mut commands);
        let readback = commands.gpu.readback("vertices", vertices.size() as usize);
        commands.download(vertices, &readback);
        let submission = commands.submit();
        let vertices: Vec<Vertex> = gpu.read(&readback, &submission, bytemuck::pod_collect_to_vec).unwrap();
        let (world_from_stored, bounds) = (cloth.space().mesh_from_stored(), cloth.bounds());
        let points: Vec<_> = vertices.iter().map(|it| world_from_stored.transform_point3(it.position)).collect();
        let slack = 1e-5 * bounds.size().length();
        assert!(points.iter().all(|point| point.distance(point.clamp(bounds.min, bounds.max)) < slack), "{points:?}");
        points
    }

    fn shift(world: &mut World, name: &str, by: Vec3) {
        let entity = world.get_mut(world.find(name).unwrap()).unwrap();
        entity.set_position(entity.position() + by);
    }
}

fn farthest(a: &[Vec3], b: &[Vec3]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max)
}

fn bounds(points: &[Vec3]) -> Bounds {
    Bounds::around(points.iter().copied()).unwrap()
}

/// A level sheet of so many points a side, with `more` keys.
fn sheet(size: f32, points: u32, height: f32, more: &str) -> String {
    format!("[[cloth]]\nsize = {size}\npoints = {points}\nat = [0, {height}, 0]\nrotate = [-90, 0, 0]\n{more}\n")
}

#[test]
fn steps_match_the_plain_reference() {
    let cloth = "size = [1, 0.8]\npoints = [11, 9]\nat = [0, 0.2, 0]\nrotate = [-80, 0, 0]\nstretch = 0.05\nbend = 0.1";
    let pins = "pins = ['top left', 'top right']\nself_collision = false";
    let wind = "wind = { velocity = [1.5, 0, 1], gusts = 0 }";
    let mut bench = Bench::new(&format!("{wind}\n{FLOOR}[[cloth]]\n{cloth}\n{pins}"));
    let object = bench.world.level().object_at(1, 0.0);
    let cloth = &object.cloth().unwrap().0;
    let positions: Vec<_> =
        cloth.mesh.0.vertices.positions.iter().map(|&it| object.transform.transform_point3(it)).collect();
    let found = bench.run(20);

    let (gravity, wind) = (bench.scene().steps[0].gravity, vec3(1.5, 0.0, 1.0));
    let params = ClothParams { gravity, wind, ..material_params(cloth, Vec2::splat(0.1)) };
    let velocities = vec![Vec3::ZERO; positions.len()];
    let mut reference = Reference { params, pins: vec![ivec2(0, 0), ivec2(10, 0)], positions, velocities };
    (0..20).for_each(|_| reference.step());
    assert!(reference.positions.iter().filter(|point| point.y < params.thickness + 1e-4).count() > 20, "it has landed");
    assert!(farthest(&found, &reference.positions) < 5e-4, "{}", farthest(&found, &reference.positions));
}

#[test]
fn a_rug_that_is_laid_exactly_on_a_flat_floor_is_all_on_top() {
    for floor in ["disc.radius = 3", "box.size = [6, 0, 6]"] {
        let points = Bench::new(&format!("{floor}\ncloth = {{ size = 2, points = 12, rotate = [-90, 0, 0] }}")).run(20);
        assert!(points.iter().all(|point| point.y > 0.0), "{floor}: {points:?}");
    }
}

#[test]
fn a_hanging_strip_is_a_catenary_within_a_fiftieth_of_its_sag() {
    let strip = "size = [2, 0.0625]\npoints = [33, 2]\nrotate = [-90, 0, 0]\nbend = 0\nweight = 0.05";
    let pins = "pins = ['left', { at = 'right', follows = 'hand' }]";
    let mut bench = Bench::new(&format!("[[entity]]\nclass = 'hand'\nname = 'hand'\n[[cloth]]\n{strip}\n{pins}"));
    let points = bench.run_with(420, 4, |world, step| {
        if step <= 50 {
            Bench::shift(world, "hand", Vec3::NEG_X * 0.01);
        }
    });
    // A chain 2 long that spans 1.5 has the parameter a for which 2a sinh(0.75 / a) is 2.
    let a = 0.555_080_7_f32;
    assert!((2.0 * a * (0.75 / a).sinh() - 2.0).abs() < 1e-3);
    let sag = a * ((0.75 / a).cosh() - 1.0);
    let on_curve = |column: usize| {
        let along = column as f32 / 16.0 - 1.0;
        vec2(a * (along / a).asinh() - 0.25, a.hypot(along) - a - sag)
    };
    let error = (0..66).map(|index| points[index].xy().distance(on_curve(index % 33))).fold(0.0, f32::max);
    assert!(error < 0.02 * sag, "{error} of {sag}");
}

#[test]
fn a_metre_of_hanging_cloth_stretches_by_half_its_stretch() {
    let mut bench = Bench::new("[[cloth]]\nsize = [0.1, 1]\npoints = [2, 21]\npins = ['top']\nstretch = 0.2");
    // It bobs about its length for a long time.
    let lengths: Vec<_> = (0..60).map(|_| bounds(&bench.run(4)).size().y).collect();
    let mean = lengths.iter().sum::<f32>() / 60.0;
    // Each of its 20 edges bears the whole of the point below it.
    assert!((mean - 1.105).abs() < 0.01, "{mean}");
}

#[test]
fn a_sheet_on_a_ball_neither_creeps_nor_passes_through() {
    // It is off centre, so only friction holds it.
    let center = vec3(0.06, 0.0, 0.03);
    let mut bench = Bench::new(&format!("[[sphere]]\nat = {center}\n{}", sheet(1.6, 25, 0.9, "")));
    let mut run = |steps| {
        let points = bench.run(steps);
        let middles = (0..24 * 25).filter(|it| it % 25 < 24).map(|it| points[it].midpoint(points[it + 26]));
        let nearest = middles.chain(points.iter().copied()).map(|it| it.distance(center)).fold(9.0, f32::min);
        assert!((0.5..0.54).contains(&nearest), "{nearest}");
        points
    };
    let (_, _, settled, later) = (run(28), run(8), run(204), run(300));
    let on_top = (0..625).filter(|&index| settled[index].y > 0.45);
    let creeps: Vec<_> = on_top.map(|index| settled[index].distance(later[index])).collect();
    assert!(creeps.len() > 30 && creeps.iter().all(|&creep| creep < 1e-3), "{creeps:?}");
}

#[test]
fn it_holds_on_a_slope_below_its_angle_of_friction_and_slides_above_it() {
    let slide = |degrees: f32| {
        let turn = format!("rotate = [{}, 0, 0]", degrees - 90.0);
        let slope = format!("[[box]]\nsize = [9, 9, 0]\n{turn}");
        let cloth = format!("[[cloth]]\nsize = 0.4\npoints = 5\nat = [0, 0.05, 0]\nweight = 100\n{turn}");
        let mut bench = Bench::new(&format!("{slope}\n{cloth}"));
        farthest(&bench.run(12), &bench.run(28))
    };
    // The friction is 0.5, which is 26.6 degrees.
    assert!(slide(24.0) < 1e-4 && slide(30.0) > 0.05, "{} {}", slide(24.0), slide(30.0));
}

#[test]
fn every_shape_stops_it_at_its_top_however_fast_it_falls() {
    let square = "vertices = [[-1, 0, -1], [1, 0, -1], [1, 0, 1], [-1, 0, 1]]\nfaces = [[0, 1, 2, 3]]";
    for (solid, top) in [
        ("[[box]]\nsize = [2, 0.01, 2]\nvisible = false", 0.005),
        ("[[frustum]]\nsize = [3, 1, 3]\ntop = 0.5", 0.5),
        ("[[sphere]]\nsize = [20, 1, 30]", 0.5),
        ("[[disc]]\nradius = 1", 0.0),
        (&format!("[[mesh]]\n{square}\nscale = [1, 5, 2]\nrotate = [0, 30, 0]"), 0.0),
        ("[[dome]]\nsize = [40, 1, 40]", 0.5),
    ] {
        let points = Bench::new(&format!("{solid}\n{}", sheet(0.4, 5, 4.0, "weight = 100"))).run(72);
        let rest = bounds(&points);
        // It rests 0.4 of a cell above a solid.
        assert!((rest.min.y - top - 0.04).abs() < 0.01 && rest.size().y < 0.01, "{solid}: {rest:?}");
    }
}

#[test]
fn a_moving_solid_carries_it_and_a_player_pushes_it() {
    let mut bench = Bench::new(&format!("[[box]]\nname = 'tray'\nsize = [2, 0, 2]\n{}", sheet(0.4, 5, 0.04, "")));
    let points = bench.run_with(60, 4, |world, step| Bench::shift(world, "tray", Vec3::X * 1e-4 * step as f32));
    assert!((bounds(&points).center().x - 0.183).abs() < 0.005, "{:?}", bounds(&points));
    drop(bench);

    let curtain = "[[cloth]]\nsize = [1.5, 2]\npoints = 17\nat = [0, 1.2, -1]\npins = ['top']";
    let mut bench = Bench::new(&format!("{FLOOR}{curtain}"));
    let walker = Walker::new(bench.world.level(), Vec3::Y * 1.6);
    let player = walker.spawn(&mut bench.world);
    let ahead = Command { walk: Vec2::Y * 0.3, ..Command::default() };
    let points = bench.run_with(56, 4, |world, _| walker.step(world, player, ahead));
    let (eye, middle) = (bench.world.get(player).unwrap().position(), &points[points.len() / 2]);
    assert!(eye.z < -1.0 && middle.z < eye.z - 0.28, "{eye} {middle}");
}

#[test]
fn a_cloth_that_folds_onto_itself_keeps_its_layers_apart() {
    let nearest_layers = |collides: bool| {
        let strip = "size = [0.3, 1.5]\npoints = [7, 31]\nat = [0, 0.8, 0]\nrotate = [2, 0, 0]\nweight = 5";
        let points = Bench::new(&format!("{FLOOR}[[cloth]]\n{strip}\nself_collision = {collides}")).run(100);
        let pairs = (0..points.len()).flat_map(|a| (a + 4 * 7..points.len()).map(move |b| (a, b)));
        (pairs.map(|(a, b)| points[a].distance(points[b])).fold(9.0, f32::min), bounds(&points).max.y)
    };
    // Points are 0.05 apart, and keep 1.25 times that from other parts.
    let ((apart, piled), (through, flat)) = (nearest_layers(true), nearest_layers(false));
    assert!((0.055..0.07).contains(&apart) && piled > 0.07, "{apart} {piled}");
    assert!(through < 0.04 && flat < piled, "{through} {flat}");
}

#[test]
fn a_pin_follows_its_entity_until_it_lets_go() {
    let hand = "[[sphere]]\nname = 'hand'\nat = [0.5, 0.5, 0]\nsolid = false\nswing = { by = [0, 0, 0.2], period = 1 }";
    let cloth =
        "[[cloth]]\nname = 'flag'\npoints = 5\npins = ['top left', { at = 'top right', follows = 'hand' }]\nrange = 1";
    let mut bench = Bench::new(&format!("{hand}\n{cloth}"));
    let points = bench.run_with(15, 4, |world, _| Bench::shift(world, "hand", Vec3::NEG_X * 0.02));
    assert!(farthest(&[points[0], points[4]], &[vec3(-0.5, 0.5, 0.0), vec3(0.2, 0.5, 0.2)]) < 1e-4, "{points:?}");

    // A restored game has the same hold.
    let (saved, [hand, flag]) = (bench.world.snapshot(), ["hand", "flag"].map(|name| bench.world.find(name).unwrap()));
    bench.world.restore(&saved).unwrap();
    assert!(bench.run(60)[4].distance(points[4]) < 1e-4);

    bench.world.remove(hand);
    let hanging = bench.run(60);
    assert!(hanging[0].distance(points[0]) < 1e-4 && hanging[4].y < 0.2, "{hanging:?}");

    assert!(!bench.world.unpin(flag, Some(2)) && bench.world.unpin(flag, Some(0)));
    let fallen = bounds(&bench.run(120));
    assert!(fallen.max.y < -1.5 && (fallen.min.y + 1.92).abs() < 0.01, "it stops at its range: {fallen:?}");
}

#[test]
fn a_teleported_cloth_goes_along_in_one_piece_and_keeps_its_precision() {
    let mut bench = Bench::new(&sheet(1.0, 9, 0.0, "name = 'cape'\npins = ['top']"));
    let (start, stayed) = (bench.world.snapshot(), bench.run(30));
    bench.world.restore(&start).unwrap();
    let (cape, far) = (bench.world.find("cape").unwrap(), Vec3::X * 4096.0);
    let went = bench.run_with(30, 4, |world, step| {
        if step == 10 {
            world.teleport(cape, Affine3A::from_translation(far));
        }
    });
    assert!(farthest(&Vec::from_iter(stayed.iter().map(|&point| point + far)), &went) < 2e-3);
}

#[test]
fn the_wind_blows_a_flag_out_in_any_units_and_whichever_way_is_up() {
    let flag = |metre: f32, up: &str, height: &str| {
        let player = format!("[[entity]]\nclass = 'player'\nat = [0, 0, 0]\nheight = {}", 1.6 * metre);
        let cloth = format!("[[cloth]]\nsize = {metre}\npoints = 9\npins = ['left']\nat = {height}");
        let mut bench =
            Bench::new(&format!("up = '{up}'\nwind.velocity = [{}, 0, 0]\n{player}\n{cloth}", -12.0 * metre));
        let (early, blown) = (bench.run(8), bench.run(112));
        bench.world.set_wind(Wind::default());
        [early, blown, bench.run(120)].map(|points| Vec::from_iter(points.into_iter().map(|point| point / metre)))
    };
    let ([early, blown, limp], [scaled, ..]) = (flag(1.0, "y", "[0, 1, 0]"), flag(32.0, "z", "[0, 0, 32]"));
    assert!(bounds(&blown).min.x < -1.3 && bounds(&limp).min.x > -1.1, "{:?} {:?}", bounds(&blown), bounds(&limp));
    assert!(farthest(&early, &scaled) < 1e-3, "{}", farthest(&early, &scaled));
}

#[test]
fn it_repeats_exactly_at_any_frame_rate_and_slow_frames_only_slow_it() {
    let level = format!("wind.velocity = [2, 0, 1]\n{FLOOR}[[sphere]]\nradius = 0.2\n{}", sheet(1.0, 17, 0.5, ""));
    let mut bench = Bench::new(&level);
    let start = bench.world.clone();
    let [first, second, third] = [1, 3, 4].map(|every| {
        bench.world = start.clone();
        bench.run_with(48, every, |_, _| ())
    });
    assert!(first == second && first == third);
    drop(bench);

    let height = |steps, every| Bench::new(&sheet(1.0, 3, 0.0, "")).run_with(steps, every, |_, _| ())[4].y;
    assert!((height(24, 8) - height(12, 4)).abs() < 1e-5);
}

#[test]
fn a_start_inside_solids_a_crush_and_a_hurricane_all_stay_finite() {
    let vice = "[[box]]\nat = [0, 1, 0]\nswing = { by = [0, 1, 0], period = 0.3 }\n[[sphere]]\n[[sphere]]\n";
    for keys in ["weight = 0.01\nbend = 1", "pins = ['left', 'right']\nstretch = 1\nbend = 0\ngather = 0.2"] {
        let mut bench = Bench::new(&format!("wind.velocity = [1e6, 0, 0]\n{FLOOR}{vice}{}", sheet(1.0, 9, 0.0, keys)));
        // That each point is within its bounds is checked there.
        assert!(bounds(&bench.run(60)).size().length() < 6.0);
    }
}

#[test]
fn its_state_is_freed_with_its_world() {
    let mut bench = Bench::new(&sheet(1.0, 3, 0.0, ""));
    bench.run(1);
    let (object, made) = (bench.scene().objects[0].clone(), bench.renderer.gpu.made);
    (0..8).for_each(|_| bench.world.step());
    let scene = bench.scene();
    bench.renderer.simulate(&scene).unwrap();
    assert_eq!(bench.renderer.gpu.made, made, "a step makes nothing");

    drop((scene, bench.world));
    let Renderer { gpu, passes, .. } = &mut *bench.renderer;
    passes.tracer.simulator.advance(&mut Commands::new(gpu), &Scene::new()).unwrap();
    assert!(passes.tracer.simulator.solver_of(&object).is_none());
}

#[test]
fn each_mode_of_bounced_light_shows_it_and_its_shadow_where_it_now_is() {
    let cloth = sheet(1.5, 3, 1.0, "name = 'it'\ncolor = '#f00'\npins = [{ at = [0, 0], to = [1, 1] }]");
    let mut bench =
        Bench::new(&format!("texel_size = 2\nambient.intensity = 0\nsun.toward = [0, 1, 0]\n{FLOOR}{cloth}"));
    bench.run_with(4, 4, |world, _| Bench::shift(world, "it", Vec3::X * 0.5));
    let mut scene = bench.scene();
    // From the side, the middle of the picture is the floor under the cloth; from above, it is the cloth.
    let middle = |bench: &mut Bench, scene: &Scene, eye: Vec3, x: f32| {
        let view = View::new(Camera::new(eye + Vec3::X * x, Vec3::X * x).with_fov(2.0));
        bench.renderer.render_pixels(scene, &view, 1, 1).unwrap().pixels()[0]
    };
    for lighting in [Lighting::Baked, Lighting::Mixed, Lighting::Traced, Lighting::Dynamic] {
        scene.environment.lighting = lighting;
        let [red, green, ..] = middle(&mut bench, &scene, vec3(0.0, 5.0, 0.1), 2.0);
        let [shaded, lit] = [2.0, 0.0].map(|x| middle(&mut bench, &scene, vec3(0.0, 1.0, 5.0), x)[1]);
        // In `baked`, nothing that moves casts a shadow.
        let has_shadow = shaded < lit / 2;
        assert!(
            red > 150 && green < 60 && has_shadow != (lighting == Lighting::Baked),
            "{lighting:?}: {red} {green}, {shaded} {lit}"
        );
    }

    // The radiance cache has settled, and a step in which only the cloth moves wakes it.
    assert!(!bench.renderer.is_refining());
    bench.world.step();
    let mut next = bench.scene();
    next.environment.lighting = Lighting::Dynamic;
    bench.renderer.next_pixels(&next, &View::new(Camera::new(Vec3::ONE, Vec3::ZERO)), UVec2::ONE).unwrap();
    assert!(bench.renderer.is_refining());
}
