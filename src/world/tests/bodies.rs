//! Kinds' entities, their bodies and their moves.

use glam::{Vec3, vec3};

use super::{Play, flat_level, yard};
use crate::level::Value;
use crate::scene::Bounds;
use crate::world::Command;

const CRATE: &str = "[kinds.crate]\nbox = { size = [1, 1, 1] }\nsolid = true\n";
const WALL: &str = "[[box]]\nname = 'wall'\nat = [8, 1, 0]\nsize = [1, 2, 9]\n";

#[test]
fn a_body_turns_with_its_entity_unless_it_is_round() {
    let mut game =
        Play::new(&yard("", &format!("{CRATE}[kinds.door]\nbox = {{ size = [4, 2, 1] }}\ntoward = [1, 0, 0]")));
    let [door, barrel] = ["door", "crate"].map(|kind| game.world.spawn_kind(kind, Vec3::X * 5.0).unwrap());
    game.world.face(barrel, vec3(1.0, 1.0, 1.0));
    assert!(game.world.body(door).unwrap().min.abs_diff_eq(vec3(4.5, 0.0, -2.0), 1e-4));
    assert!(game.world.body(barrel).unwrap().size().abs_diff_eq(Vec3::ONE, 1e-4));
    assert!(game.world.facing(barrel).abs_diff_eq(Vec3::ONE.normalize(), 1e-4));
    assert_eq!(game.world.spawn_kind("unicorn", Vec3::ZERO), None);
}

#[test]
fn a_solid_mover_slides_along_a_wall_and_not_into_itself() {
    let mut game = Play::new(&yard("", &format!("{CRATE}{WALL}")));
    let mover = game.world.spawn_kind("crate", vec3(4.0, 1.0, -3.0)).unwrap();
    let mut hits = Vec::new();
    for _ in 0..60 {
        game.step_with(Command::default(), |world| {
            hits.push(world.move_by(mover, vec3(0.1, -0.2, 0.05)).hit.map(|hit| (hit.entity, hit.normal.round())));
        });
    }
    hits.dedup();
    assert_eq!(hits, [None, Some((None, Vec3::Y)), None, Some((game.world.find("wall"), Vec3::NEG_X))]);
    assert!(
        game.at(mover).abs_diff_eq(vec3(7.0, 0.0, 0.0), 0.06) && game.world.is_on_ground(mover),
        "{}",
        game.at(mover)
    );
}

#[test]
fn a_mover_rides_once_in_a_step_and_falls_off_an_edge() {
    let mut game = Play::new(&yard("", CRATE));
    let [lift, rider] = [0.0, 1.0].map(|y| game.world.spawn_kind("crate", vec3(4.0, y, 0.0)).unwrap());
    for step in 0..22 {
        game.step_with(Command::default(), |world| {
            (0..2).for_each(|_| _ = world.move_by(rider, Vec3::NEG_Y * 0.01));
            world.shift(lift, vec3(0.1, 0.05, 0.0) * f32::from((1..21).contains(&step)));
        });
    }
    assert!(game.at(rider).abs_diff_eq(vec3(6.0, 2.0, 0.0), 0.05), "{}", game.at(rider));
    (0..60).for_each(|_| _ = game.world.move_by(rider, vec3(0.0, -0.1, 0.05)));
    assert!(game.at(rider).y < 0.05);
}

#[test]
fn queries_see_a_change_of_solidity_at_the_next_step_and_leave_out_what_they_are_told_to() {
    for (text, kind) in [(yard("", CRATE), "crate"), (flat_level("view = 'top-down'", &["P"], ""), "wall")] {
        let mut game = Play::new(&text);
        let (unit, up) = (game.world.unit(), game.world.up());
        let block = game.world.spawn_kind(kind, Vec3::X * 5.0 * unit).unwrap();
        game.wait(1);
        let (body, from, by) =
            (game.world.body(block).unwrap(), (Vec3::X * 2.0 + up / 2.0) * unit, Vec3::X * 9.0 * unit);
        let hit = game.world.cast(from, by, &[]).unwrap();
        assert_eq!((hit.entity, hit.distance, hit.normal), (Some(block), 2.5 * unit, Vec3::NEG_X));
        let beside = Bounds { min: body.min + Vec3::X * unit, max: body.max + Vec3::X * unit };
        assert!(game.world.is_blocked(body, &[]) && !game.world.is_blocked(beside, &[]));
        assert!(!game.world.is_blocked(body, &[block]) && game.world.cast(from, by, &[block]).is_none());

        game.world.get_mut(block).unwrap().is_solid = false;
        assert!(game.world.is_blocked(body, &[]));
        game.wait(1);
        assert!(!game.world.is_blocked(body, &[]));
    }
}

#[test]
fn numbers_that_are_huge_or_none_move_nothing_out_of_reach_of_a_save() {
    for (text, kind) in [(yard("", CRATE), "crate"), (flat_level("", &["P.", "##"], ""), "wall")] {
        let mut game = Play::new(&text);
        let block = game.world.spawn_kind(kind, Vec3::X * 9.0).unwrap();
        for odd in [Vec3::NAN, Vec3::INFINITY, Vec3::splat(1e30), Vec3::splat(-1e15), Vec3::splat(1e-40)] {
            for id in [block, game.figure] {
                game.world.move_by(id, odd);
                game.world.face(id, odd);
                game.world.set_velocity(id, odd);
                game.world.cast(odd, odd, &[]);
                game.world.cast(Vec3::ZERO, odd, &[]);
                game.world.is_blocked(Bounds { min: -odd, max: odd }, &[]);
                game.world.would_crush(id, odd);
                game.wait(2);
                game.world.place(id, odd);
                game.wait(2);
            }
            game.scene(0.5);
            game.world.restore(&game.saved()).unwrap();
        }
        assert!(game.feet().is_finite() && game.at(block).is_finite());
    }
}

#[test]
fn a_descending_block_would_crush_a_player_and_one_that_passes_by_would_not() {
    let mut game = Play::new(&yard("", CRATE));
    let [above, beside] = [0.0, 2.0].map(|x| game.world.spawn_kind("crate", vec3(x, 1.8, 0.0)).unwrap());
    game.wait(9);
    let crushes = |id, y| game.world.would_crush(id, Vec3::Y * y);
    assert_eq!([crushes(above, -0.2), crushes(above, 0.2), crushes(beside, -0.2)], [true, false, false]);
}

#[test]
fn things_that_are_called_player_are_not_the_players_look() {
    let game = Play::new(&yard("", &WALL.replace("'wall'", "'player'")).replace("[kinds.player]", "[vars]"));
    let named = game.world.find("player").unwrap();
    assert_eq!(game.world.body(named).unwrap().size(), vec3(1.0, 2.0, 9.0));
    assert!(game.world.assets.parts_of(game.world.get(game.figure).unwrap()).is_none());
}

#[test]
fn a_save_finds_a_maps_entities_by_their_cells_and_drops_those_that_are_gone() {
    let level = |row: &str, vars: &str| {
        let text = flat_level(
            "",
            &[row, "######"],
            &format!("coin = {{ sprite.ellipse = [4, 4], pickup = true }}\n[vars]\n{vars}"),
        );
        Play::new(&text.replace("P = ", "c = 'coin', P = "))
    };
    let columns = |game: &Play| -> Vec<_> {
        let coins = game.world.entities().filter(|(_, entity)| entity.class == "coin");
        coins.map(|(_, entity)| (entity.position().x / 8.0) as u32).collect()
    };
    let mut game = level("P.ccc.", "gold = 0");
    game.world.remove(game.first("coin"));
    game.world.face(game.first("coin"), Vec3::NEG_X);
    game.world.properties.insert("gold".to_owned(), Value::Integer(1));

    let mut edited = level("Pcc.c.", "gold = 0\nlives = 3");
    let error = edited.world.restore(&game.saved()).unwrap_err();
    assert_eq!(error.to_string(), "the level has no \"coin\" in cell [3, 0]");
    edited.world.restore_leniently(&game.saved()).unwrap();
    assert_eq!(columns(&edited), [1, 4]);
    assert_eq!(["gold", "lives"].map(|name| edited.world.properties[name].as_number()), [Some(1.0), Some(3.0)]);
}
