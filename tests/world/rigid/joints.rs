use std::f32::consts::TAU;

use glyphray::glam::vec3;
use glyphray::level::{Joint, JointKind, Motor};

use super::*;

/// A small ball that is 2 along X from the origin.
fn bob(joint: &str) -> String {
    format!(
        "[[sphere]]\nname = 'a'\nradius = 0.05\nat = [2, 0, 0]\nbody = {{ mass = 3, angular_damping = 0 }}\n[[joint]]\nbody = 'a'\n{joint}"
    )
}

#[test]
fn a_pendulum_has_its_period_on_a_hinge_a_ball_and_a_rope() {
    let from = vec3(0.2, -(4.0_f32 - 0.04).sqrt(), 0.0);
    for joint in [
        "type = 'hinge'\naxis = [0, 0, 1]\nat = [0, 0, 0]",
        "type = 'ball'\nat = [0, 0, 0]",
        &format!("type = 'rope'\nat = {from}\nanchor = [0, 0, 0]"),
    ] {
        let mut world = world_of(&bob(joint).replacen("[2, 0, 0]", &from.to_string(), 1));
        run(&mut world, 1.25 * TAU * (2.0 / G).sqrt());
        assert_near(at(&world, "a").x, 0.0, 0.02);
        assert_near(body(&world, "a").velocity.x, -0.2 * (G / 2.0).sqrt(), 0.04);
        assert_near(at(&world, "a").length(), 2.0, 0.01);
    }
}

#[test]
fn limits_stop_a_hinge_a_slider_and_a_ball() {
    for (joint, rest) in [
        ("type = 'hinge'\nat = [0, 0, 0]\naxis = [0, 0, 1]\nlimits = [-30, 80]", vec3(3_f32.sqrt(), -1.0, 0.0)),
        ("type = 'ball'\nat = [0, 0, 0]\naxis = [1, 0, 0]\nswing = 30", vec3(3_f32.sqrt(), -1.0, 0.0)),
        ("type = 'slider'\nat = [2, 0, 0]\naxis = [3, 4, 0]\nlimits = [-5, 1]", vec3(-1.0, -4.0, 0.0)),
        ("type = 'rope'\nat = [2, 0, 0]\nanchor = [2, 1, 0]\nlength = 3", vec3(2.0, -2.0, 0.0)),
        ("type = 'fixed'\nat = [2, 0, 0]", vec3(2.0, 0.0, 0.0)),
    ] {
        let world = after(4.0, &bob(joint).replace("0.05", "0.5"));
        assert!(at(&world, "a").abs_diff_eq(rest, 0.03), "{joint}: {}", at(&world, "a"));
    }
}

#[test]
fn a_spring_sags_by_its_frequency_whatever_the_mass() {
    for mass in ["mass = 3", "mass = 3000"] {
        let joint = "type = 'spring'\nat = [2, 0, 0]\nanchor = [2, 1, 0]\nfrequency = 0.5\ndamping = 1";
        let world = after(5.0, &bob(joint).replace("mass = 3", mass));
        assert_near(at(&world, "a").y, -G / (TAU * 0.5).powi(2), 0.03);
    }
}

#[test]
fn a_motor_keeps_its_speed_unless_its_force_is_too_small() {
    let hinge = |motor: &str| {
        bob(&format!("type = 'hinge'\nat = [0, 0, 0]\naxis = [0, 0, 1]\nmotor = {{ {motor} }}")).replace("0.05", "0.5")
    };
    let wheel = after(2.0, &hinge("speed = 45").replace("at = [0, 0, 0]", "at = [2, 0, 0]"));
    assert_near(body(&wheel, "a").angular_velocity.z.to_degrees(), 45.0, 0.1);
    // A ball on a long arm is the worst case for a motor.
    let arm = at(&after(2.0, &hinge("speed = 45")), "a");
    assert_near(arm.y.atan2(arm.x).to_degrees(), 90.0, 0.9);
    assert!(at(&after(10.0, &hinge("speed = 0.5")), "a").y > 0.16);
    // The weight's torque is 59.
    assert!(at(&after(0.5, &hinge("speed = 45, force = 70")), "a").y > 0.1);
    assert!(at(&after(0.5, &hinge("speed = 45, force = 50")), "a").y < -0.1);
}

#[test]
fn repeated_joints_give_one_cart_its_wheels() {
    let side = |name: &str, z: f32| {
        let copies = format!("at = [-0.7, 0.35, {z}]\nrepeat = {{ count = 2, step = [1.4, 0, 0] }}");
        format!(
            "[[sphere]]\nname = '{name}'\nradius = 0.35\nbody = true\n{copies}
             [[joint]]\ntype = 'hinge'\nbody = '{name}'\nto = 'a'\naxis = [0, 0, -1]\nmotor.speed = 180\n{copies}\n"
        )
    };
    let cart = "[[box]]\nname = 'a'\nsize = [2, 0.2, 1]\nat = [0, 0.9, 0]\nbody = true\n";
    let world = after(2.0, &format!("{FLOOR}{cart}{}{}", side("left", -0.7), side("right", 0.7)));
    assert_near(body(&world, "a").velocity.x, 0.35 * std::f32::consts::PI, 0.02);
}

#[test]
fn repeated_joints_make_a_chain_that_follows_what_it_hangs_from() {
    let mut world = after(
        2.0,
        "[[box]]\nname = 'hook'\nsize = 0.1\nswing = { by = [0, 1, 0], period = 8 }
         [[box]]\nname = 'link'\nsize = [0.2, 0.5, 0.2]\nat = [0, -0.5, 0]\nbody = true\nrepeat = { count = 6, step = [0, -0.5, 0] }
         [[joint]]\ntype = 'ball'\nname = 'top'\nbody = 'link'\nto = 'hook'\nat = [0, -0.25, 0]
         [[joint]]\ntype = 'ball'\nbody = 'link#2'\nto = 'link'\nat = [0, -0.75, 0]\nrepeat = { count = 5, step = [0, -0.5, 0] }",
    );
    assert_near(at(&world, "link#6").y, -2.0, 0.03);
    world.remove(world.find("link#3").unwrap());
    run(&mut world, 1.0);
    assert_eq!(world.joints().count(), 4);
    assert!(at(&world, "link#2").y > -0.5 && at(&world, "link#4").y < -5.0);
}

#[test]
fn a_program_adds_a_joint_drives_it_and_removes_it() {
    let mut world = world_of("[[box]]\nname = 'a'\nbody = true");
    let rail = world.add_joint(Joint::new(JointKind::Slider, Vec3::ZERO), world.find("a").unwrap(), None).unwrap();
    world.joint_mut(rail).unwrap().joint.motor = Some(Motor::new(2.0));
    run(&mut world, 1.0);
    assert_near(at(&world, "a").y, 2.0, 0.03);
    world.remove(rail);
    run(&mut world, 1.0);
    assert_near(at(&world, "a").y, 4.0 - G / 2.0, 0.06);
}
