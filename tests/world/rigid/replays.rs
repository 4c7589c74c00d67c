use glyphray::world::{Entity, Snapshot};

use super::*;

fn heap() -> String {
    format!(
        "{FLOOR}[[box]]\nname = 'a'\nat = [0, 1, 0]\nrotate = [10, 20, 30]\nbody = true\nrepeat = {{ count = 12, step = [0.1, 1.5, 0.05] }}
         [[sphere]]\nname = 'b'\nat = [4, 4, 0]\nbody.bounce = 0.5
         [[box]]\nsize = [6, 0.5, 0.3]\nat = [2, 0.3, 0]\nspin = 40
         [[joint]]\ntype = 'rope'\nbody = 'b'\nat = [4, 4.5, 0]\nanchor = [1, 5, 0]"
    )
}

fn through_a_file(snapshot: &Snapshot) -> Snapshot {
    let file = tempfile::NamedTempFile::new().unwrap();
    snapshot.write(file.as_file()).unwrap();
    Snapshot::load(file.path()).unwrap()
}

#[test]
fn a_restored_world_goes_on_exactly_and_taking_snapshots_changes_nothing() {
    let mut world = after(1.5, &heap());
    // Changes that the solver has not heard of yet.
    world.apply_impulse(world.find("b").unwrap(), Vec3::Z * 300.0, Vec3::ZERO);
    world.remove(world.find("a#3").unwrap());
    let late = world.spawn(Entity::new("").with_prefab("crate").at(Vec3::Y * 9.0));
    world.set_rigid_body(late, Some(RigidBody::default())).unwrap();
    let (middle, mut twin) = (world.snapshot(), world.clone());
    run(&mut world, 2.0);
    let end = world.snapshot();

    world.restore(&middle).unwrap();
    run(&mut world, 2.0);
    assert!(world.snapshot() == end && end != middle);
    for _ in 0..120 {
        drop(twin.snapshot());
        twin.step();
    }
    assert!(twin.snapshot() == end);
    assert!(after(3.0, &heap()).snapshot() == after(3.0, &heap()).snapshot());
}

#[test]
fn a_file_holds_every_body_and_joint_and_always_goes_on_the_same_way() {
    let mut world = after(1.5, &heap());
    world.gravity.x = 1.0;
    let (rope, _) = world.joints().next().unwrap();
    world.joint_mut(rope).unwrap().joint.length = Some(2.0);
    let saved = through_a_file(&world.snapshot());
    assert!(saved == world.snapshot());
    let resumed = |mut world: World, seconds| {
        world.restore(&saved).unwrap();
        run(&mut world, seconds);
        world
    };
    assert!(resumed(world_of(&heap()), 2.0).snapshot() == resumed(after(1.0, &heap()), 2.0).snapshot());
    run(&mut world, 0.1);
    assert!(at(&resumed(world_of(&heap()), 0.1), "a#12").abs_diff_eq(at(&world, "a#12"), 0.02));
}

#[test]
fn what_is_at_rest_stays_so_however_often_it_is_saved_and_loaded() {
    let tower = "[[box]]\nname = 'a'\nat = [0, 0.5, 0]\nbody = true\nrepeat = { count = 8, step = [0, 1, 0] }";
    let mut world = after(4.0, &format!("{FLOOR}{tower}"));
    let top = at(&world, "a#8");
    for _ in 0..5 {
        world.restore(&through_a_file(&world.snapshot())).unwrap();
        run(&mut world, 0.5);
    }
    assert_eq!((at(&world, "a#8"), body(&world, "a#8").is_asleep), (top, true));
}

#[test]
fn a_save_finds_its_joints_in_a_level_that_has_gained_things() {
    let saved = through_a_file(&after(1.0, &heap()).snapshot());
    let mut world = world_of(&format!("[[box]]\nname = 'new'\nat = [50, 5, 0]\nbody = true\n{}", heap()));
    world.restore(&saved).unwrap();
    assert_eq!(world.joints().map(|(_, joint)| Some(joint.body)).collect::<Vec<_>>(), [world.find("b")]);
}
