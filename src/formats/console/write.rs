//! Writing records in the current layout.

use glam::{DMat3, DVec3};

use super::record::{Kind, Link, Record, Turn};
use crate::formats::toml_writer::rounded;

/// As the editor does, it puts the player first and the triggers next: a link can only name an earlier one.
pub(super) fn rank(record: &Record) -> u8 {
    match record.kind {
        Kind::Player => 0,
        Kind::Trigger { .. } => 1,
        _ => 2,
    }
}

/// The published programs cannot read a trigger's flag, so only a map that needs it has it.
pub(super) fn needs_flags(records: &[Record]) -> bool {
    records.iter().any(|record| matches!(record.kind, Kind::Trigger { is_once: true, .. }))
}

pub(super) fn text(records: &[Record]) -> String {
    let (mut order, has_flags): (Vec<_>, _) = (records.iter().collect(), needs_flags(records));
    order.sort_by_key(|record| rank(record));
    order.into_iter().map(|record| line(record, records, has_flags) + "\n").chain(["|".to_owned()]).collect()
}

fn numbers(numbers: &[f64]) -> String {
    let number = |&number: &f64| match rounded(number, 9) {
        number if number != 0.0 && number.abs() < 1e-5 => format!("{number:e}"),
        number => number.to_string(),
    };
    numbers.iter().map(number).collect::<Vec<_>>().join(";")
}

fn vector(vector: DVec3) -> String {
    format!("{{{}}}", numbers(&vector.to_array()))
}

fn range([min, max]: [DVec3; 2]) -> String {
    format!("{{{}}}", numbers(&[min.x, max.x, min.y, max.y, min.z, max.z]))
}

/// The box round a turned one.
fn bounds(size: DVec3, turn: Option<Turn>, center: DVec3) -> String {
    let turned = turn.map_or(DMat3::IDENTITY, |turn| {
        DMat3::from_axis_angle(DVec3::AXES[turn.axis], turn.true_degrees().to_radians())
    });
    let half = turned.abs() * size / 2.0;
    range([center - half, center + half])
}

fn turn_fields(turn: Option<Turn>) -> String {
    let flag = |axis| turn.is_some_and(|turn| turn.axis == axis).into();
    numbers(&[flag(2), flag(0), flag(1), turn.map_or(0.0, |turn| turn.angle)])
}

fn link(link: &Link, records: &[Record]) -> String {
    let arguments = match link.action {
        Link::MOVE => numbers(&link.goal.extend(link.speed).to_array()),
        Link::TELEPORT => numbers(&link.goal.to_array()),
        _ => " ".to_owned(),
    };
    format!("{{{};{};{arguments}}};", numbers(&records[link.trigger].center.to_array()), link.action)
}

pub(super) fn line(record: &Record, records: &[Record], has_flags: bool) -> String {
    let (center, probe) = (vector(record.center), vector(record.probe));
    let links = format!("{{{}}}|", record.links.iter().map(|one| link(one, records)).collect::<String>());
    let triple = |size: DVec3| numbers(&size.to_array());
    let volume = |size| format!("{};{};{center}", triple(size), bounds(size, None, record.center));
    match record.kind {
        Kind::Box(ref cuboid) => format!(
            "0:{};{};{};{};{};{};{center};{};{};{};{probe};{links}",
            triple(cuboid.size),
            turn_fields(cuboid.turn),
            cuboid.color,
            bounds(cuboid.size, cuboid.turn, record.center),
            u8::from(cuboid.dome.is_some()),
            range(cuboid.dome.unwrap_or_default()),
            cuboid.texture.as_deref().unwrap_or("NULL"),
            numbers(&cuboid.repeat.to_array()),
            u8::from(cuboid.is_solid),
        ),
        Kind::Pyramid { size, top, color } => {
            format!("1:{};{};{color};{center};{probe};{links}", triple(size), numbers(&top.to_array()))
        }
        Kind::Light { power, tint } => format!("2:{};{center};{tint};", numbers(&[power])),
        Kind::Player => format!("3:{center}"),
        Kind::Model { ref name, reference, grow, ref turns } => {
            let turns: String =
                turns.iter().map(|turn| format!("{}{};", ['z', 'x', 'c'][turn.axis], numbers(&[turn.angle]))).collect();
            format!("5:{name};{center};{};{{{turns}}};{probe};{links}", numbers(&[reference, grow]))
        }
        Kind::Skybox { color, ref texture, side } => {
            let outward = [DVec3::X, DVec3::NEG_Y, DVec3::NEG_X, DVec3::Y, DVec3::Z, DVec3::NEG_Z][side];
            let (size, center) = (1000.0 - 995.0 * outward.abs(), 500.0 * outward);
            let texture = texture.as_deref().unwrap_or("NULL");
            format!("6:{};{color};{};{};{texture};{side};", triple(size), bounds(size, None, center), vector(center))
        }
        Kind::Fire => format!("7:{center};{probe}"),
        Kind::Sprite { radius, ref texture, normal, is_facing, is_additive } => {
            let flags = numbers(&[is_facing.into(), is_additive.into()]);
            format!("8:{};{center};{texture};{};{flags};{probe}", numbers(&[radius]), vector(normal))
        }
        Kind::Particles { offset, radius, palette } => {
            format!("9:{center};{};{};{palette};", vector(offset), numbers(&[radius]))
        }
        Kind::ClipWall { size } => format!("12:{};{links}", volume(size)),
        Kind::Trigger { size, watch, is_once } if has_flags => {
            format!("13:{};{};{};", volume(size), vector(watch), u8::from(is_once))
        }
        Kind::Trigger { size, watch, .. } => format!("13:{};{}", volume(size), vector(watch)),
        Kind::AreaPortal { size } => format!("14:{}", volume(size)),
        Kind::Shake { amplitude } => format!("15:{};{center};{links}", numbers(&[amplitude])),
        Kind::SkyCamera => format!("16:{center}"),
        Kind::VolumeSkybox { size, turn } => {
            format!("17:{};{};{};{center}", triple(size), turn_fields(turn), bounds(size, turn, record.center))
        }
        Kind::Fade => format!("18:{center};{links}"),
    }
}
