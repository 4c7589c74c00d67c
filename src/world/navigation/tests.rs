use std::collections::VecDeque;

use glam::{IVec2, Vec3, Vec3Swizzles, ivec2, vec3};

use super::{Navigator, Progress};
use crate::scene::Bounds;
use crate::world::{EntityId, Snapshot, World};

const KINDS: &str = r#"
    [kinds.floor]
    box = { size = [2, 1, 2], at = [0, -0.5, 0] }
    [kinds.wall]
    box = { size = [2, 3, 2] }
    [kinds.walker]
    box = { size = [0.8, 1.6, 0.8] }
    [kinds.giant]
    box = { size = [3, 2, 3] }
"#;
const FLAT_KINDS: &str = r##"
    [canvas]
    background = "#000"
    [kinds.floor]
    [kinds.wall]
    size = [8, 8]
    solid = true
    [kinds.walker]
    size = [6, 6]
    [kinds.giant]
    size = [12, 12]
"##;

struct Game {
    world: World,
    navigator: Navigator,
}

impl Game {
    fn new(text: &str, name: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(name), text).unwrap();
        let world = World::new(crate::load(folder.path().join(name)).unwrap_or_else(|error| panic!("{error}")).level);
        Self { navigator: Navigator::new(&world), world }
    }

    /// `#` is a wall and `D` a door.
    fn on_map(rows: &[impl AsRef<str>], is_flat: bool) -> Self {
        let rows: Vec<_> = rows.iter().map(AsRef::as_ref).collect();
        let (cell, kinds) = if is_flat { (8, FLAT_KINDS) } else { (2, KINDS) };
        let legend = r##"{ "#" = "wall", "." = [], D = { class = "wall", name = "door" } }"##;
        let map = format!("[map]\ncell = {cell}\nfloor = 'floor'\nrows = {rows:?}\nlegend = {legend}");
        Self::new(&format!("format = 1\n{kinds}\n{map}"), "a.toml")
    }

    fn of_boxes(boxes: &str) -> Self {
        Self::new(&format!("format = 1\nbox = [{boxes}]\n{KINDS}"), "a.toml")
    }

    fn cell(&self) -> f32 {
        self.world.level().rules.as_ref().unwrap().maps[0].cell
    }

    /// Where a `walker` stands in the middle of a cell.
    fn place(&self, cell: IVec2) -> Vec3 {
        let corner = self.world.level().rules.as_ref().unwrap().maps[0].corner;
        let middle = (cell.as_vec2() + 0.5) * self.cell();
        corner + if self.world.is_flat() { vec3(middle.x, middle.y + 3.0, 0.0) } else { vec3(middle.x, 0.0, middle.y) }
    }

    fn spawn(&mut self, kind: &str, cell: IVec2) -> EntityId {
        self.world.spawn_kind(kind, self.place(cell)).unwrap()
    }

    fn at(&self, id: EntityId) -> Vec3 {
        self.world.get(id).unwrap().position()
    }

    fn step(&mut self) {
        self.world.step();
        self.navigator.begin_step(&mut self.world);
    }

    fn open_door(&mut self, is_open: bool) {
        let door = self.world.find("door").unwrap();
        self.world.get_mut(door).unwrap().is_solid = !is_open;
    }

    /// Walks until it stops, and checks that it is never in a wall, above the height of a stair. Returns how far it went.
    fn walk(&mut self, id: EntityId, goal: Vec3, pace: f32) -> (Progress, f32) {
        let mut length = 0.0;
        for _ in 0..5000 {
            self.step();
            let before = self.at(id);
            let progress = self.navigator.walk_to(&mut self.world, id, goal, pace);
            let (at, body) = (self.at(id), self.world.assets.local_body(self.world.entities.get(id).unwrap()).unwrap());
            let moved = if self.world.is_flat() { at.distance(before) } else { at.xz().distance(before.xz()) };
            assert!(moved <= pace * 1.001, "it jumped from {before} to {at}");
            length += moved;
            // In space it is round, and this is the square inside it.
            let (middle, half) = match self.world.is_flat() {
                true => (at + body.center(), body.size() * 0.47),
                false => (at + Vec3::Y * body.max.y * 0.82, body.size() * vec3(0.33, 0.13, 0.33)),
            };
            assert!(
                !self.world.is_blocked(Bounds { min: middle - half, max: middle + half }, &[id]),
                "in a wall at {at}"
            );
            if progress != Progress::Moving {
                return (progress, length);
            }
        }
        panic!("it is still walking, at {}", self.at(id));
    }
}

/// A depth-first maze of an odd `side`, with some walls then opened and some passages shut.
fn maze(side: i32, seed: u64, changes: usize) -> Vec<String> {
    let mut state = seed;
    let mut below = |count: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % count
    };
    let mut rows = vec![vec![b'#'; side as usize]; side as usize];
    let mut trail = vec![IVec2::ONE];
    while let Some(&cell) = trail.last() {
        rows[cell.y as usize][cell.x as usize] = b'.';
        let is_new =
            |to: &IVec2| to.min_element() > 0 && to.max_element() < side && rows[to.y as usize][to.x as usize] == b'#';
        match neighbours(cell, 2).filter(is_new).collect::<Vec<_>>() {
            ways if ways.is_empty() => _ = trail.pop(),
            ways => {
                let to = ways[below(ways.len())];
                rows[(cell.y + to.y) as usize / 2][(cell.x + to.x) as usize / 2] = b'.';
                trail.push(to);
            }
        }
    }
    for _ in 0..changes {
        let (x, y) = (1 + below(side as usize - 2), 1 + below(side as usize - 2));
        if (x + y) % 2 == 1 {
            rows[y][x] ^= b'#' ^ b'.';
        }
    }
    rows.into_iter().map(|row| String::from_utf8(row).unwrap()).collect()
}

fn neighbours(cell: IVec2, by: i32) -> impl Iterator<Item = IVec2> {
    [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].into_iter().map(move |way| cell + way * by)
}

/// Each cell that can be reached, with the steps to it.
fn breadth_first(rows: &[String], start: IVec2) -> Vec<(IVec2, u32)> {
    let (mut found, mut queue) = (vec![(start, 0)], VecDeque::from([(start, 0)]));
    while let Some((cell, steps)) = queue.pop_front() {
        for to in neighbours(cell, 1) {
            if rows[to.y as usize].as_bytes()[to.x as usize] == b'.' && found.iter().all(|&(known, _)| known != to) {
                found.push((to, steps + 1));
                queue.push_back((to, steps + 1));
            }
        }
    }
    found
}

#[test]
fn in_a_maze_it_arrives_by_the_shortest_way_just_when_a_breadth_first_search_does() {
    let mut outcomes = Vec::new();
    for seed in 0..16 {
        let (rows, goal) = (maze(17, seed, 30), ivec2(15, 15));
        let (mut game, reached) = (Game::on_map(&rows, seed % 2 == 1), breadth_first(&rows, IVec2::ONE));
        let (walker, cell) = (game.spawn("walker", IVec2::ONE), game.cell());
        let (progress, length) = game.walk(walker, game.place(goal), cell / 5.0);
        let left = game.at(walker).distance(game.place(goal)) / cell;
        match reached.iter().find(|&&(cell, _)| cell == goal) {
            Some(&(_, steps)) => {
                assert!(progress == Progress::Arrived && left < 1e-4, "seed {seed}: {progress:?}, {left}");
                // It may set out before the search is done.
                assert!((0.7..1.05).contains(&(length / cell / steps as f32)), "seed {seed}: {length} for {steps}");
            }
            None => {
                let nearest = reached.iter().map(|(cell, _)| (cell - goal).as_vec2().length()).fold(99.0, f32::min);
                assert!(progress == Progress::NoWay && left <= nearest + 1e-3, "seed {seed}: {left} for {nearest}");
            }
        }
        outcomes.push(progress);
    }
    assert!(outcomes.contains(&Progress::Arrived) && outcomes.contains(&Progress::NoWay));
}

#[test]
fn it_waits_at_a_shut_door_and_goes_through_once_that_opens() {
    for is_flat in [false, true] {
        let mut game = Game::on_map(&["#########", "#...D...#", "#########"], is_flat);
        let (walker, goal, pace) = (game.spawn("walker", ivec2(1, 1)), game.place(ivec2(7, 1)), game.cell() / 8.0);
        assert_eq!(game.walk(walker, goal, pace).0, Progress::NoWay);
        assert!(game.at(walker).x > game.place(ivec2(3, 1)).x);
        game.open_door(true);
        assert_eq!(game.walk(walker, goal, pace).0, Progress::Arrived);
    }
}

#[test]
fn it_turns_back_when_a_door_shuts_ahead_of_it() {
    for is_flat in [false, true] {
        let mut game = Game::on_map(&["#########", "#....D..#", "#.#####.#", "#.......#", "#########"], is_flat);
        let (walker, goal, cell) = (game.spawn("walker", ivec2(1, 1)), game.place(ivec2(7, 1)), game.cell());
        game.open_door(true);
        for _ in 0..20 {
            game.step();
            game.navigator.walk_to(&mut game.world, walker, goal, cell / 8.0);
        }
        game.open_door(false);
        let (progress, length) = game.walk(walker, goal, cell / 8.0);
        assert!(progress == Progress::Arrived && length > 11.0 * cell, "{progress:?} after {length}");
    }
}

#[test]
fn it_goes_round_what_never_stops_moving() {
    let mut game = Game::of_boxes(
        "{ size = [20, 1, 20], at = [0, -0.5, 0] }, { size = 2, at = [0, 1, 0], swing = { by = [0, 0.1, 0], period = 9 } }",
    );
    let walker = game.world.spawn_kind("walker", Vec3::X * -5.0).unwrap();
    game.step();
    assert_eq!(game.walk(walker, Vec3::X * 5.0, 0.1).0, Progress::Arrived);
}

#[test]
fn a_wide_body_takes_the_wide_gap() {
    let rows = ["#########", "#...#...#", "#.......#", "#...#...#", "#...#...#", "#.......#", "#.......#", "#########"];
    for is_flat in [false, true] {
        let lengths = ["walker", "giant"].map(|kind| {
            let mut game = Game::on_map(&rows, is_flat);
            let walker = game.spawn(kind, ivec2(2, 2));
            let (progress, length) = game.walk(walker, game.place(ivec2(6, 2)), game.cell() / 8.0);
            assert_eq!(progress, Progress::Arrived, "{kind}");
            length / game.cell()
        });
        assert!((lengths[0] - 4.0).abs() < 1e-3 && lengths[1] > 7.0, "{lengths:?}");
    }
}

#[test]
fn among_boxes_its_way_is_nearly_taut_and_it_faces_along_it() {
    let mut game = Game::of_boxes("{ size = [60, 1, 60], at = [0, -0.5, 0], name = 'yard' }, { size = [1, 4, 10] }");
    let walker = game.world.spawn_kind("walker", Vec3::X * -12.0).unwrap();
    let (progress, length) = game.walk(walker, Vec3::X * 12.0, 0.1);
    let taut = 1.0 + 2.0 * 11.5_f32.hypot(5.4);
    assert!(progress == Progress::Arrived && length < 1.02 * taut, "{progress:?}: {length} for {taut}");
    assert!(game.world.facing(walker).x > 0.85);
}

#[test]
fn it_crosses_a_pit_by_the_bridge_and_reaches_a_goal_that_is_against_a_wall() {
    let slabs = "{ size = [6, 1, 20], at = [-5, -0.5, 0] }, { size = [6, 1, 20], at = [5, -0.5, 0] }";
    let mut game =
        Game::of_boxes(&format!("{slabs}, {{ size = [4, 1, 2], at = [0, -0.5, 8] }}, {{ size = 4, at = [8, 0, 0] }}"));
    let walker = game.world.spawn_kind("walker", Vec3::X * -5.0).unwrap();
    let (progress, length) = game.walk(walker, Vec3::X * 5.9, 0.1);
    assert!(progress == Progress::Arrived && length > 18.0, "{progress:?} after {length}");
    assert!(game.at(walker).distance(Vec3::X * 5.9) < 0.6, "{}", game.at(walker));
}

#[test]
fn with_no_floor_it_keeps_its_height() {
    let mut game = Game::of_boxes("{ size = 4, at = [0, 5, 0] }");
    let walker = game.world.spawn_kind("walker", vec3(-5.0, 5.0, 0.0)).unwrap();
    assert_eq!(game.walk(walker, Vec3::X * 5.0, 0.1).0, Progress::Arrived);
    assert!(game.at(walker).abs_diff_eq(vec3(5.0, 5.0, 0.0), 1e-4));
}

#[test]
fn in_a_brush_map_it_takes_stairs_and_a_ramp_to_the_floor_above_it() {
    let solid = |min, max| crate::brushes::brush(min, max, "rock 0 0 0 1 1");
    let floors = [solid([-64, -64, -16], [640, 320, 0]), solid([-64, -64, 112], [128, 320, 128])];
    let stairs =
        |rise| (0..7).map(move |step| solid([128, 192, 0], [352 - 32 * step, 320, rise * (step + 1)])).collect();
    let top = "( 384 320 128 ) ( 384 321 128 ) ( 385 320 128 )";
    let ramp = solid([128, 192, 0], [384, 320, 128]).replace(top, "( 128 0 128 ) ( 128 1 128 ) ( 384 0 0 )");
    for (way_up, wanted) in
        [(stairs(16), Progress::Arrived), (vec![ramp], Progress::Arrived), (stairs(24), Progress::NoWay)]
    {
        let start = crate::brushes::entity("classname=info_player_start;origin=0 0 24", &[]);
        let mut game = Game::new(
            &(crate::brushes::entity("classname=worldspawn", &[&floors[..], &way_up].concat()) + &start),
            "a.map",
        );
        let mut look = crate::Level::new();
        look.add_object(
            crate::Object::new(crate::Shape::Box).scaled(vec3(32.0, 56.0, 32.0)).translated(Vec3::Y * 28.0),
            &[],
        );
        game.world.add_prefab("grunt", look);
        let walker = game.world.spawn(crate::world::Entity::new("grunt").with_prefab("grunt"));
        let (progress, length) = game.walk(walker, Vec3::Y * 128.0, 4.0);
        assert_eq!(progress, wanted);
        if progress == Progress::Arrived {
            assert!((700.0..950.0).contains(&length) && game.at(walker).abs_diff_eq(Vec3::Y * 128.0, 0.01), "{length}");
            assert_eq!(game.walk(walker, Vec3::ZERO, 4.0).0, Progress::Arrived);
            assert!(game.at(walker).abs_diff_eq(Vec3::ZERO, 0.01));
        }
    }
}

#[test]
fn absurd_goals_and_distances_do_no_harm() {
    let mut game = Game::on_map(&["#####", "#.#.#", "#...#", "#####"], false);
    let walker = game.spawn("walker", IVec2::ONE);
    for goal in [Vec3::NAN, Vec3::INFINITY, Vec3::splat(1e30), Vec3::NEG_Y * 1e30] {
        game.walk(walker, goal, 0.5);
    }
    for distance in [f32::NAN, -1.0, f32::INFINITY, 1e30] {
        game.step();
        let goal = game.place(ivec2(3, 1));
        game.navigator.walk_to(&mut game.world, walker, goal, distance);
    }
    assert_eq!(game.walk(walker, game.place(ivec2(3, 1)), 0.5).0, Progress::Arrived);
    game.world.remove(walker);
    assert_eq!(game.navigator.walk_to(&mut game.world, walker, Vec3::ZERO, 1.0), Progress::NoWay);
}

#[test]
fn on_a_vast_floor_a_goal_on_a_crate_takes_a_small_search() {
    let mut game = Game::of_boxes("{ size = [1e4, 1, 1e4], at = [0, -0.5, 0] }, { size = 2, at = [0, 1, 0] }");
    let walker = game.world.spawn_kind("walker", Vec3::X * 9.0).unwrap();
    assert_eq!(game.walk(walker, Vec3::Y * 2.0, 0.1).0, Progress::NoWay);
    assert!(game.at(walker).length() < 1.6 && game.navigator.cached_cells() < 10_000, "{}", game.at(walker));
}

/// Walkers in a maze, whose goal goes to and fro along its longest way.
struct Chase {
    game: Game,
    walkers: Vec<EntityId>,
    track: Vec<Vec3>,
}

impl Chase {
    fn new(side: i32, count: usize, is_flat: bool) -> Self {
        let mut rows = maze(side, 7, 0);
        let cells = breadth_first(&rows, IVec2::ONE);
        let mut track = vec![cells[cells.len() - 1]];
        while let Some(&(cell, steps @ 1..)) = track.last() {
            track.extend(cells.iter().find(|it| it.1 == steps - 1 && it.0.manhattan_distance(cell) == 1));
        }
        let door = track[track.len() / 2].0;
        rows[door.y as usize].replace_range(door.x as usize..=door.x as usize, "D");
        let mut game = Game::on_map(&rows, is_flat);
        let walkers = (0..count).map(|index| game.spawn("walker", cells[index * cells.len() / count].0)).collect();
        Self { track: track.iter().map(|&(cell, _)| game.place(cell)).collect(), walkers, game }
    }

    fn step(&mut self, step: usize) {
        self.game.open_door(step % 400 < 300);
        self.game.step();
        let last = 30 * (self.track.len() - 1) - 1;
        let along = last - (step % (2 * last)).abs_diff(last);
        let goal = self.track[along / 30].lerp(self.track[along / 30 + 1], (along % 30) as f32 / 30.0);
        for &walker in &self.walkers {
            let pace = self.game.cell() / 20.0;
            self.game.navigator.walk_to(&mut self.game.world, walker, goal, pace);
        }
    }
}

#[test]
fn a_game_goes_on_from_its_save_just_as_it_would_have() {
    for is_flat in [false, true] {
        let (mut first, mut second) = (Chase::new(21, 12, is_flat), Chase::new(21, 12, is_flat));
        (0..350).for_each(|step| first.step(step));
        let mut file = tempfile::NamedTempFile::new().unwrap();
        first.game.world.snapshot().write(&mut file).unwrap();
        second.game.world.restore(&Snapshot::load(file.path()).unwrap()).unwrap();
        let before = first.game.at(first.walkers[0]);
        for step in 350..800 {
            first.step(step);
            second.step(step);
        }
        assert_ne!(first.game.at(first.walkers[0]), before);
        assert!(first.game.world.snapshot() == second.game.world.snapshot());
    }
}

#[test]
fn routes_are_forgotten_when_nobody_walks() {
    let mut chase = Chase::new(9, 3, false);
    (0..9).for_each(|step| chase.step(step));
    assert!(!chase.game.world.routes.is_unused());
    (0..200).for_each(|_| chase.game.step());
    assert!(chase.game.world.routes.is_unused());
}

#[test]
fn sight_is_stopped_by_range_field_of_view_walls_and_shut_doors() {
    for is_flat in [false, true] {
        let mut game = Game::on_map(&["#######", "#..D..#", "#.###.#", "#.....#", "#######"], is_flat);
        let [eye, beyond, below, hidden] =
            [(1, 1), (5, 1), (1, 3), (3, 3)].map(|cell| game.spawn("walker", cell.into()));
        game.world.face(eye, Vec3::X);
        game.step();
        let (cell, world) = (game.cell(), &game.world);
        assert_eq!([beyond, below, hidden].map(|other| world.sees(eye, other, 99.0, 360.0)), [false, true, false]);
        assert_eq!([1.9, 2.1].map(|range| world.sees(eye, below, range * cell, 360.0)), [false, true]);
        assert_eq!([170.0, 190.0].map(|fov| world.sees(eye, below, 99.0, fov)), [false, true]);
        assert!(world.sees(eye, game.place(ivec2(2, 1)), 99.0, 10.0) && !world.sees(eye, Vec3::NAN, 99.0, 360.0));
        game.open_door(true);
        game.step();
        assert!(game.world.sees(eye, beyond, 99.0, 10.0));
    }
}

#[test]
fn a_head_above_a_low_wall_is_seen() {
    for (height, is_seen) in [(1.3, true), (1.7, false)] {
        let mut game = Game::of_boxes(&format!("{{ size = [0.2, {}, 9] }}", 2.0 * height));
        let [eye, other] = [-3.0, 3.0].map(|x| game.world.spawn_kind("walker", Vec3::X * x).unwrap());
        game.step();
        assert_eq!(game.world.sees(eye, other, 99.0, 360.0), is_seen);
    }
}

#[test]
fn each_wall_or_shut_door_halves_the_range_of_hearing() {
    for is_flat in [false, true] {
        let mut game = Game::on_map(&["..###.D.."], is_flat);
        let [ear, near, far] = [0, 5, 8].map(|column| game.spawn("walker", ivec2(column, 0)));
        game.world.get_mut(near).unwrap().is_solid = false;
        game.step();
        let cell = game.cell();
        assert_eq!([9.9, 10.1].map(|range| game.world.hears(ear, near, range * cell)), [false, true]);
        assert_eq!([31.9, 32.1].map(|range| game.world.hears(ear, far, range * cell)), [false, true]);
        game.open_door(true);
        game.step();
        assert!(game.world.hears(ear, far, 16.1 * cell));
    }
}

#[test]
fn brushes_that_touch_or_overlap_are_one_wall() {
    let walls = [[0, 16], [16, 32], [32, 40], [36, 48], [100, 108]];
    let walls = walls.map(|[from, to]| crate::brushes::brush([from, -to, -to], [to, to, to], "rock 0 0 0 1 1"));
    let game = Game::new(&crate::brushes::entity("classname=worldspawn", &walls), "a.map");
    let counts = [-5.0, 60.0, 100.0, 200.0].map(|x| game.world.walls_between(Vec3::X * -50.0, Vec3::X * x));
    assert_eq!(counts, [0, 1, 1, 2]);
}
