//! Point lights, spot lights and suns.

use super::placement;
use super::types::{Interval, TableType, Type, either, key, vector};

pub(super) fn light() -> TableType {
    let keys = [
        key("at", vector(), "Where it is").required().example("[0, 0, 0]"),
        key("color", Type::Color, "The colour of its light").default("#ffffff"),
        key(
            "intensity",
            Interval::NOT_NEGATIVE,
            "Light falls with the square of distance, and is full at √`intensity`",
        )
        .default(10),
        key("shadows", Type::Flag, "Whether things block it").default(true),
        key("range", Interval::POSITIVE, "The light fades to nothing here. Give one: pixels beyond it pay nothing")
            .example("12"),
        key("bulb", Interval::POSITIVE, "Adds a glowing ball of this radius").example("0.1"),
        key("halo", either([Interval::POSITIVE.into(), halo().into()]), "Adds a glow of this radius").example("0.6"),
        key("spot", spot(), "Narrows it to a cone").example("{ toward = [0, -1, 0] }"),
        key("radius", Interval::NOT_NEGATIVE, "Nothing this near blocks the light, so it can sit inside a lamp")
            .computed("`bulb`, or 0")
            .example("0.2"),
        key("size", Interval::NOT_NEGATIVE, "Its diameter, which [softens its shadows](levels.md#soft-shadows)")
            .default(0)
            .example("0.5"),
        key("limit", Interval::POSITIVE, "It gets no brighter than this, however near. 1 is full").example("1"),
        key("tint", Type::Color, "What the console ramp adds to all that it lights well")
            .default("#000000")
            .example(r##""#522c07""##),
    ];
    TableType::new("light", keys).including(&placement::name()).including(&placement::in_world())
}

fn halo() -> TableType {
    TableType::new(
        "halo",
        [
            key("radius", Interval::POSITIVE, "How far it reaches").required().example("0.6"),
            key("picture", Type::Text, "A file to show in place of the round spot").example(r#""glow.png""#),
        ],
    )
}

fn spot() -> TableType {
    let angle = Interval::closed(0.0, 180.0).without_min().with_unit(" degrees");
    TableType::new(
        "spot",
        [
            key("toward", Type::Direction, "Where it points").required().example("[0, -1, 0]"),
            key("angle", angle, "From that axis to the cone's edge").default(30),
            key("softness", Interval::FRACTION, "The share of that angle over which it fades").default(0.3),
        ],
    )
}

pub(super) fn sun() -> TableType {
    let keys = [
        key("toward", Type::Direction, "The direction that points at it").required().example("[0, 1, 0]"),
        key("color", Type::Color, "The colour of its light").default("#ffffff"),
        key("intensity", Interval::NOT_NEGATIVE, "How strong it is. 1 is full").default(1),
        key("shadows", Type::Flag, "Whether things block it").default(true),
        key("size", Interval::closed(0.0, 90.0).with_unit(" degrees"), "How wide it looks, which softens its shadows")
            .default(0)
            .example("3"),
    ];
    TableType::new("sun", keys).including(&placement::name()).including(&placement::spin())
}
