use glam::vec3;

use super::*;
use crate::scene::{Camera, Scene};

fn banner(script: &str) -> Rig {
    let kinds = "a = { cloth = { points = 2, pins = ['top left', 'top right'] }, script = 'it.luau' }\nb = {}";
    let script = format!("return {{ init = function(self) {script} end }}");
    let mut rig =
        Rig::corridor("wind = { velocity = [1, 0, 0], gusts = 0.25 }", "#P.a.......#", kinds, &[("it.luau", &script)]);
    rig.wait(0.1);
    rig
}

#[test]
fn a_script_changes_the_wind_and_lets_a_pin_go_and_a_save_keeps_both() {
    let rig = banner("game.set_wind(game.wind() * 3) self:unpin(1)");
    let mut restored = World::new(rig.world.level().clone());
    let mut file = Vec::new();
    rig.world.snapshot().write(&mut file).unwrap();
    restored.restore(&Snapshot::parse(&file).unwrap()).unwrap();
    restored.step();

    let mut scene = Scene::new();
    restored.add_to(&mut scene, Camera::new(Vec3::Z, Vec3::ZERO), 0.0);
    let [step] = &scene.steps[..] else { panic!("one cloth has taken one step") };
    assert_eq!((step.wind.velocity, step.wind.gusts), (vec3(3.0, 0.0, 0.0), 0.25));
    assert_eq!(Vec::from_iter(step.pins.iter().map(|pin| pin.first.x)), [1]);
}

#[test]
fn a_pin_that_is_not_there_and_a_wind_that_is_no_number_are_errors() {
    for (call, cause) in [
        ("self:unpin(3)", "no cloth with a pin 3"),
        ("self:unpin(0)", "no cloth with a pin 0"),
        ("player:unpin()", "no cloth with pins"),
        ("game.set_wind(vector.one * (0 / 0))", "not finite"),
    ] {
        let errors = banner(call).errors;
        assert!(errors.len() == 1 && errors[0].contains(cause), "{call}: {errors:?}");
    }
}
