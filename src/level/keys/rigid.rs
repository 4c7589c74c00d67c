//! The keys of bodies and joints, from a level or from a script.

use glam::{Vec2, Vec3};

use super::messages::quoted;
use super::node::Node;
use super::reader::{Field, Table};
use crate::level::rigid::{Joint, JointKind, Motor, RigidBody};
use crate::level::schema::rigid::{COLLIDERS, JOINT_KINDS, SPEED, TURN};

/// Reads `true`, `false` or a table, whose keys are laid over those of the body that there is.
pub(crate) fn read_body<'a, N: Node<'a>>(
    field: Field<'a, N>,
    earlier: Option<RigidBody>,
) -> Result<Option<RigidBody>, N::Error> {
    let base = earlier.unwrap_or_default();
    if let Some(flag) = field.node.as_flag() {
        return Ok(flag.then_some(base));
    }
    if !field.is_table() {
        return Err(field.expected("true, false or a table, such as { mass = 5 }"));
    }
    let table = field.table()?;
    if let Some(density) = table.field("density").filter(|_| table.has("mass")) {
        return Err(density.error("give `mass` or `density`, not both"));
    }
    let layers = |field: Field<'a, N>| {
        field.one_or_many()?.into_iter().try_fold(0, |bits, layer| Ok(bits | 1 << (layer.integer_in(1, 32)? - 1)))
    };
    let speed = |field: Field<'a, N>| {
        let vector: Vec3 = field.read()?;
        let is_within = SPEED.contains(vector.abs().max_element());
        if is_within { Ok(vector) } else { Err(field.expected(format_args!("three numbers {SPEED}"))) }
    };
    Ok(Some(RigidBody {
        is_kinematic: table.get("kinematic")?.unwrap_or(base.is_kinematic),
        mass: table.get("mass")?.or(base.mass.filter(|_| !table.has("density"))),
        density: table.get("density")?.unwrap_or(base.density),
        friction: table.get("friction")?.unwrap_or(base.friction),
        bounce: table.get("bounce")?.unwrap_or(base.bounce),
        layers: table.get_with("layer", layers)?.unwrap_or(base.layers),
        collides_with: table.get_with("collides_with", layers)?.unwrap_or(base.collides_with),
        damping: table.get("damping")?.unwrap_or(base.damping),
        angular_damping: table.get("angular_damping")?.unwrap_or(base.angular_damping),
        gravity_scale: table.get("gravity_scale")?.unwrap_or(base.gravity_scale),
        collider: table.get_with("collider", |field| field.choice(&COLLIDERS))?.unwrap_or(base.collider),
        velocity: table.get_with("velocity", speed)?.unwrap_or(base.velocity),
        angular_velocity: (table.get_with("angular_velocity", speed)?)
            .map_or(base.angular_velocity, |degrees| degrees.map(f32::to_radians)),
        is_asleep: table.get("asleep")?.unwrap_or(base.is_asleep),
    }))
}

/// All but what it joins. `up` is the axis of one that gives none, and `other` the place of what it is held to.
pub(crate) fn read_joint<'a, N: Node<'a>>(
    table: Table<'a, N>,
    up: Vec3,
    other: Option<Vec3>,
) -> Result<Joint, N::Error> {
    let kind = table.choice("type", &JOINT_KINDS)?;
    let own_keys: &[&str] = match kind {
        JointKind::Fixed => &[],
        JointKind::Hinge | JointKind::Slider => &["axis", "limits", "motor"],
        JointKind::Ball => &["axis", "limits", "swing"],
        JointKind::Spring => &["anchor", "length", "thickness", "color", "frequency", "damping"],
        JointKind::Rope => &["anchor", "length", "thickness", "color"],
    };
    let is_common = |key| ["type", "body", "to", "at", "name", "repeat"].contains(&key);
    // Only a warning, so that the editor can change a joint's type.
    for idle in table.fields().filter(|field| !is_common(field.key) && !own_keys.contains(&field.key)) {
        idle.node.warn(format_args!("a {} joint has no use for {}", table.require("type")?.text()?, quoted(idle.key)));
    }
    let limits = |field: Field<'a, N>| match field.read::<Vec2>()?.to_array() {
        [least, most] if least > most => Err(field.expected("the least, and then the most")),
        limits if kind != JointKind::Slider && !limits.iter().all(|&limit| TURN.contains(limit)) => {
            Err(field.expected(format_args!("two numbers {TURN}")))
        }
        limits => Ok(limits),
    };
    let motor = |field: Field<'a, N>| {
        let motor = field.table()?;
        Ok(Motor { speed: motor.value("speed")?, force: motor.get("force")? })
    };
    let usual = Joint::new(kind, table.value("at")?);
    Ok(Joint {
        anchor: table.get("anchor")?.or(other).unwrap_or(usual.at + up),
        axis: table.get("axis")?.unwrap_or(up),
        limits: table.get_with("limits", limits)?,
        swing: table.get("swing")?,
        motor: table.get_with("motor", motor)?,
        length: table.get("length")?,
        frequency: table.value("frequency")?,
        damping: table.value("damping")?,
        thickness: table.get("thickness")?,
        color: table.value("color")?,
        ..usual
    })
}
