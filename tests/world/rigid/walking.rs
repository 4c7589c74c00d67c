//! The walker among liquids, bodies and portals.

use glyphray::glam::{Vec2, vec2, vec3};
use glyphray::world::{Command, EntityId, Walker};

use super::*;

/// Its surface is at -0.3, from the origin's bank at Z = -2 to the far one at -22.
const POOL: &str = "
    [[box]]\nsize = [40, 6, 20]\nat = [0, -3, 8]\nrepeat = { count = 2, step = [0, 0, -40] }
    [[box]]\nsize = [40, 1, 20]\nat = [0, -5.5, -12]
    [[box]]\nsize = [40, 4.7, 20]\nat = [0, -2.65, -12]\nliquid = true\n";

#[derive(Clone)]
struct Play {
    world: World,
    walker: Walker,
    player: EntityId,
    events: Vec<WorldEvent>,
}

fn command(change: impl FnOnce(&mut Command)) -> Command {
    let mut command = Command::default();
    change(&mut command);
    command
}

fn ahead() -> Command {
    command(|it| it.walk.y = 1.0)
}

impl Play {
    /// The player looks along -Z.
    fn new(feet: [f32; 3], level: &str) -> Self {
        let mut world = world_of(level);
        let walker = Walker::new(world.level(), Vec3::from(feet) + Vec3::Y * 1.62);
        let mut play = Self { player: walker.spawn(&mut world), world, walker, events: Vec::new() };
        play.wait(0.1);
        play
    }

    fn step(&mut self, command: Command) {
        self.world.step();
        self.walker.step(&mut self.world, self.player, command);
        self.events.extend_from_slice(self.world.events());
    }

    fn run(&mut self, seconds: f32, command: Command) {
        (0..(seconds * 60.0).round() as u32).for_each(|_| self.step(command));
    }

    fn wait(&mut self, seconds: f32) {
        self.run(seconds, Command::default());
    }

    fn look(&mut self, degrees: Vec2) {
        self.step(command(|it| it.look = degrees));
    }

    fn grab(&mut self) -> bool {
        self.step(command(|it| it.grabs = true));
        self.is_carrying()
    }

    fn is_carrying(&self) -> bool {
        self.walker.carried(&self.world, self.player).is_some()
    }

    fn feet(&self) -> Vec3 {
        self.world.get(self.player).unwrap().position() - Vec3::Y * 1.6
    }

    fn a(&self) -> Vec3 {
        at(&self.world, "a")
    }
}

fn crate_at(z: f32, size: f32, mass: f32) -> String {
    format!("{FLOOR}[[box]]\nname = 'a'\nsize = {size}\nat = [0, {}, {z}]\nbody.mass = {mass}\n", size / 2.0)
}

#[test]
fn a_player_falls_in_floats_dives_rises_and_climbs_out() {
    let mut play = Play::new([0.0; 3], POOL);
    play.run(1.2, ahead());
    play.wait(4.0);
    assert_near(play.feet().y + 1.6, -0.3 + 0.29, 0.03);
    assert!(
        matches!(play.events[..], [_, WorldEvent::Splash { entity, .. }] if entity == play.player),
        "{:?}",
        play.events
    );

    play.look(vec2(0.0, -60.0));
    play.run(2.5, ahead());
    assert_near(play.feet().y, -5.0, 0.05);
    assert_near(play.world.submerged(play.player), 1.0, 1e-4);
    play.run(3.0, command(|it| it.rise = 1.0));
    assert_near(play.feet().y + 1.6, -0.3 + 0.29, 0.03);

    play.look(vec2(0.0, 60.0));
    play.run(7.0, ahead());
    assert!(play.feet().z < -23.0 && play.feet().y.abs() < 0.03, "{}", play.feet());
}

#[test]
fn a_current_carries_a_swimmer_and_a_high_wall_cannot_be_climbed() {
    let mut play = Play::new([0.0, -2.0, -20.0], &POOL.replace("liquid = true", "liquid.current = [1.5, 0, 0]"));
    play.wait(4.0);
    assert_near(play.feet().x, 1.5 * 4.0, 0.3);
    let mut play = Play::new([0.0, -2.0, -20.0], &POOL.replace("-2.65", "-3.5"));
    play.run(5.0, ahead());
    assert!(play.feet().z > -22.0 && play.feet().y < -2.0, "{}", play.feet());
}

#[test]
fn a_light_body_is_pushed_faster_than_a_heavy_one_and_the_heaviest_not_at_all() {
    let pushed = |size, mass| {
        let mut play = Play::new([0.0; 3], &crate_at(-1.5, size, mass));
        play.run(2.0, ahead());
        assert!(play.feet().y < 0.05, "it was climbed");
        -1.5 - play.a().z
    };
    let [small, light, heavy, heaviest] =
        [pushed(0.45, 20.0), pushed(1.0, 20.0), pushed(1.0, 500.0), pushed(1.0, 2000.0)];
    assert!(
        small.min(light) > 5.0 && (0.8..2.5).contains(&heavy) && heaviest < 0.01,
        "{small} {light} {heavy} {heaviest}"
    );
}

#[test]
fn no_body_is_pushed_or_carried_through_a_wall() {
    let level = crate_at(-1.5, 0.8, 1.0) + "[[box]]\nsize = [9, 9, 0.02]\nat = [0, 0, -4]";
    for grabs in [false, true] {
        let mut play = Play::new([0.0; 3], &level);
        assert_eq!(grabs && play.grab(), grabs);
        for _ in 0..180 {
            play.step(command(|it| (it.walk.y, it.runs) = (1.0, true)));
            assert!(play.a().z > -3.65, "{}", play.a());
        }
    }
}

#[test]
fn a_falling_body_stops_at_the_player_and_a_heavy_one_knocks_them_back() {
    let mut play = Play::new([0.0; 3], &format!("{FLOOR}[[box]]\nname = 'a'\nat = [0, 4, 0]\nbody.mass = 9"));
    play.wait(0.8);
    assert_near(play.a().y, 1.76 + 0.5, 0.1);
    let mut play =
        Play::new([0.0; 3], &format!("{FLOOR}[[sphere]]\nradius = 0.8\nat = [0, 0.8, -4]\nbody.velocity = [0, 0, 9]"));
    play.wait(1.5);
    assert!(play.feet().z > 0.4, "{}", play.feet());
}

#[test]
fn a_raft_sinks_by_its_riders_weight_and_carries_them_downstream() {
    let raft = "[[box]]\nname = 'a'\nsize = [2, 0.5, 2]\nat = [0, -0.15, -12]\nbody.density = 0.2\n";
    let mut play = Play::new([0.0, 0.2, -12.0], &(POOL.replace("liquid = true", "liquid.current = [1, 0, 0]") + raft));
    play.wait(6.0);
    assert_near(play.world.submerged(play.world.find("a").unwrap()), 0.2 + 80.0 / 2000.0, 0.003);
    assert!(
        play.a().x > 5.0 && (play.feet() - play.a()).abs_diff_eq(Vec3::Y * 0.26, 0.15),
        "{}",
        play.feet() - play.a()
    );
}

#[test]
fn a_see_saw_tips_toward_the_player_and_a_kinematic_platform_carries_them() {
    let see_saw = "[[box]]\nname = 'a'\nsize = [6, 0.1, 1]\nat = [0, 0.5, 0]\nbody.mass = 30
                   [[joint]]\ntype = 'hinge'\nbody = 'a'\nat = [0, 0.5, 0]\naxis = [0, 0, 1]";
    for side in [-2.0_f32, 2.0] {
        let mut play = Play::new([side, 0.56, 0.0], &format!("{FLOOR}{see_saw}"));
        play.wait(2.0);
        assert!(play.feet().abs_diff_eq(vec3(side, 0.26, 0.0), 0.1), "{}", play.feet());
    }
    let mut play =
        Play::new([0.0, 0.5, 0.0], "[[box]]\nname = 'a'\nbody = { kinematic = true, velocity = [1, 0.5, 0] }");
    play.wait(3.0);
    assert!((play.feet() - play.a()).abs_diff_eq(Vec3::Y * 0.5, 0.1), "{}", play.feet() - play.a());
}

#[test]
fn a_body_is_picked_up_carried_round_and_thrown() {
    let mut play = Play::new([0.0; 3], &crate_at(-1.5, 0.5, 30.0));
    assert_eq!(play.walker.within_reach(&play.world, play.player), play.world.find("a"));
    assert!(play.grab());
    play.run(1.0, ahead());
    play.look(vec2(180.0, 0.0));
    play.wait(1.0);
    let offset = play.a() - play.feet();
    assert!(play.is_carrying() && offset.abs_diff_eq(vec3(0.0, 1.22, 1.36), 0.05), "{offset}");

    let (saved, mut dropping) = (play.world.snapshot(), play.clone());
    let throw = |play: &mut Play| {
        play.step(command(|it| it.throws = true));
        play.wait(2.0);
        play.world.snapshot()
    };
    let end = throw(&mut play);
    assert!(!play.is_carrying() && play.a().z - play.feet().z > 6.0, "{}", play.a());
    play.world.restore(&saved).unwrap();
    assert!(play.is_carrying() && throw(&mut play) == end);

    assert!(!dropping.grab());
    dropping.wait(1.0);
    assert!((dropping.a() - dropping.feet()).abs_diff_eq(vec3(0.0, 0.24, 1.36), 0.05));
}

#[test]
fn what_is_heavy_far_behind_walled_off_or_underfoot_is_not_picked_up() {
    let wall = "[[box]]\nsize = [9, 9, 0.1]\nat = [0, 0, -0.7]";
    for level in
        [crate_at(-1.5, 0.5, 121.0), crate_at(-3.0, 0.5, 9.0), crate_at(1.5, 0.5, 9.0), crate_at(-1.5, 0.5, 9.0) + wall]
    {
        assert!(!Play::new([0.0; 3], &level).grab(), "{level}");
    }
    let mut play = Play::new([0.0, 1.0, 0.3], &crate_at(0.0, 1.0, 50.0));
    play.wait(0.3);
    assert!(!play.grab());

    // Nor can one rise on what one holds.
    let mut play = Play::new([0.0; 3], &crate_at(-1.5, 1.0, 50.0));
    assert!(play.grab());
    play.look(vec2(0.0, -85.0));
    play.run(3.0, command(|it| it.jumps = true));
    assert!(play.feet().y < 1.1, "{}", play.feet());
}

/// One that lies on the floor 3 ahead of the origin.
fn floor_portal(exit: &str) -> String {
    format!(
        "[[disc]]\nradius = 1\nat = [0, 0.01, -3]\nshows.portal = 'out'\n[[disc]]\nname = 'out'\nradius = 1\nsolid = false\n{exit}\n"
    )
}

#[test]
fn one_who_falls_into_a_portal_on_the_floor_comes_out_upright_with_their_speed() {
    let speed = (2.0 * 16.0 * 8.0_f32).sqrt();
    for (exit, wanted) in [
        ("at = [20, 30, 0]\nrotate = [0, 0, -90]", Vec3::X),
        ("at = [20, 0.01, 0]", Vec3::Y),
        ("at = [20, 30, 0]\nrotate = [180, 0, 0]", Vec3::NEG_Y),
    ] {
        let mut play = Play::new([0.0, 8.0, -3.0], &(floor_portal(exit) + FLOOR));
        while play.feet().x < 10.0 && play.world.time() < 2.0 {
            play.step(Command::default());
        }
        let before = play.feet();
        play.step(Command::default());
        assert!(
            ((play.feet() - before) * 60.0).abs_diff_eq(wanted * speed, 0.6),
            "{exit}: {}",
            (play.feet() - before) * 60.0
        );
        let [_, up, looking] = play.walker.camera(&play.world, play.player, 1.0).axes();
        assert!(up.y > 0.999 && (wanted.x == 0.0 || looking.x > 0.999), "{exit}: {looking}");
    }
}

#[test]
fn what_is_carried_goes_through_portals_with_the_player() {
    let doors = "[[box]]\nname = 'in'\nsize = [3, 4, 0]\nat = [0, 2, -4]\nshows.portal = 'out'
                 [[box]]\nname = 'out'\nsize = [3, 4, 0]\nat = [30, 2, 0]\nrotate = [0, 90, 0]\nshows.portal = 'in'";
    for portals in [doors.to_owned(), floor_portal("at = [30, 0.01, 0]")] {
        let mut play = Play::new([0.0; 3], &(crate_at(-1.2, 0.5, 20.0) + &portals));
        assert!(play.grab());
        play.wait(0.5);
        play.run(2.0, ahead());
        play.wait(0.5);
        assert!(play.feet().x > 25.0 && play.is_carrying() && play.a().distance(play.feet()) < 2.0, "{portals}");
    }
}
