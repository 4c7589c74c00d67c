use glyphray::glam::{Affine3A, Vec2, Vec3, vec2, vec3};
use glyphray::world::{Command, Entity, EntityId, Triggers, Visibility, Walker, World, WorldEvent};

use crate::world_of;

const FLOOR: &str = "[[box]]\nat = [0, -0.5, 0]\nsize = [60, 1, 60]\n[[entity]]\nclass = 'player'\nat = [0, 1.6, 0]\n";

struct Match {
    world: World,
    walker: Walker,
    triggers: Triggers,
    players: [EntityId; 2],
}

impl Match {
    fn new(rest: &str) -> Self {
        let mut world = world_of(&format!("{FLOOR}{rest}"));
        let walker = Walker::of_level(world.level(), "level.toml").unwrap();
        let triggers = Triggers::of_level(world.level(), "level.toml").unwrap();
        Self { players: [(); 2].map(|()| walker.spawn(&mut world)), world, walker, triggers }
    }

    /// Each player walks their own way. Returns who was told something.
    fn play(&mut self, steps: u32, ways: [Vec2; 2]) -> Vec<Option<EntityId>> {
        let mut told = Vec::new();
        for _ in 0..steps {
            self.triggers.step(&mut self.world);
            self.world.step();
            for (player, way) in self.players.into_iter().zip(ways) {
                let mut command = Command::default();
                command.walk = way;
                self.walker.step(&mut self.world, player, command);
            }
            let listener = |event: &_| if let WorldEvent::Say { player, .. } = event { Some(*player) } else { None };
            told.extend(self.world.events().iter().filter_map(listener));
        }
        told
    }

    fn eye(&self, player: usize) -> Vec3 {
        self.world.get(self.players[player]).unwrap().position()
    }
}

fn trigger(rest: &str) -> String {
    format!("[[entity]]\nclass = 'trigger'\nat = [0, 1.6, -4]\nsize = 4\n{rest}\n")
}

#[test]
fn each_player_has_their_own_command_and_enters_a_trigger_for_themselves() {
    let mut game = Match::new(&trigger("actions = [{ do = 'say', text = 'Hello' }]"));
    let [one, two] = game.players.map(Some);
    assert_eq!(game.play(60, [Vec2::Y, Vec2::ZERO]), [one]);
    assert!(game.eye(0).z < -3.0 && game.eye(1).z == 0.0);
    assert_eq!(game.play(60, [Vec2::ZERO, Vec2::Y]), [two]);
    assert_eq!(game.play(60, [Vec2::ZERO; 2]), []);
}

#[test]
fn no_command_is_faster_than_the_keys() {
    let mut game = Match::new("");
    game.play(60, [Vec2::Y, vec2(0.0, 1e30)]);
    assert_eq!(game.eye(0), game.eye(1));
    game.play(60, [Vec2::ZERO, Vec2::NAN]);
    assert_eq!(game.eye(0), game.eye(1));
}

#[test]
fn triggers_serve_a_player_that_the_game_moves_itself_and_pass_over_a_target_that_is_gone() {
    let actions = "actions = [{ do = 'hide', target = 'door' }, { do = 'move', target = 'gone', to = [1, 1, 1] }]";
    let mut game =
        Match::new(&format!("[[box]]\nname = 'door'\nat = [9, 1, 0]\n[[box]]\nname = 'gone'\n{}", trigger(actions)));
    let bird = game.world.spawn(Entity::new("bird").at(vec3(0.0, 2.0, -4.0)));
    game.world.remove(game.world.find("gone").unwrap());
    let door = |game: &Match| game.world.get(game.world.find("door").unwrap()).unwrap().visibility;
    game.play(1, [Vec2::ZERO; 2]);
    assert_eq!(door(&game), Visibility::Visible);
    game.world.add_player(bird);
    game.play(1, [Vec2::ZERO; 2]);
    assert_eq!(door(&game), Visibility::ShadowOnly);
}

#[test]
fn a_spawned_platform_carries_a_player_across_a_restore() {
    let mut game = Match::new("");
    let raft = game.world.spawn(Entity::new("raft").with_prefab("crate").at(vec3(0.0, 10.0, 0.0)));
    game.world.teleport(game.players[0], Affine3A::from_translation(vec3(0.0, 12.0, 0.0)));
    game.play(30, [Vec2::ZERO; 2]);
    let ride = |game: &mut Match| {
        for _ in 0..50 {
            game.world.get_mut(raft).unwrap().transform.translation.x += 0.1;
            game.play(1, [Vec2::ZERO; 2]);
        }
    };
    ride(&mut game);
    let mut other = Match::new("");
    other.world.restore(&game.world.snapshot()).unwrap();
    ride(&mut game);
    ride(&mut other);
    assert!(game.eye(0).abs_diff_eq(vec3(10.0, 12.1, 0.0), 0.03), "{}", game.eye(0));
    assert_eq!(game.world.snapshot(), other.world.snapshot());
}

#[test]
fn a_teleported_player_stops_and_looks_the_new_way() {
    let mut game = Match::new("");
    game.play(30, [Vec2::Y; 2]);
    let to = Affine3A::from_translation(vec3(9.0, 1.0, 9.0)) * Affine3A::from_rotation_y(90_f32.to_radians());
    game.world.teleport(game.players[0], to);
    game.play(30, [Vec2::ZERO; 2]);
    let camera = game.walker.camera(&game.world, game.players[0], 0.5);
    assert!(camera.eye.abs_diff_eq(vec3(9.0, 1.6, 9.0), 0.03) && camera.axes()[2].abs_diff_eq(Vec3::NEG_X, 1e-4));
}

#[test]
fn a_thing_that_spins_spins_where_a_trigger_has_moved_it() {
    let action = "watch = [0, 1.6, -4]\nactions = [{ do = 'teleport', target = 'top', to = [20, 1, 0] }]";
    let mut game = Match::new(&format!("[[box]]\nname = 'top'\nat = [9, 1, 0]\nspin = 90\n{}", trigger(action)));
    game.play(60, [Vec2::ZERO; 2]);
    assert_eq!(crate::ground_at(&game.world, 20.0, 0.0), Some(1.5));
}

#[test]
fn triggers_need_no_player_entity_and_the_walker_says_that_it_does() {
    let mut world = world_of(&trigger("watch = [0, 1.6, -4]\nactions = [{ do = 'exit', to = 'next.toml' }]"));
    Triggers::of_level(world.level(), "levels/a.toml").unwrap().step(&mut world);
    world.step();
    assert_eq!(world.events(), [WorldEvent::Exit { player: None, level: Some("levels/next.toml".into()) }]);
    assert!(
        Walker::of_level(world.level(), "a.toml").unwrap_err().to_string().contains("a.toml: the level has no player")
    );
}
