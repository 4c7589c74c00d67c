//! The behaviours that come with glyphray.

macro_rules! scripts {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../../behaviours/", $name, ".luau")))),*]
    };
}

/// Each by its name, with its source.
pub(crate) const SCRIPTS: &[(&str, &str)] = &scripts![
    "chase",
    "checkpoint",
    "dialogue",
    "door",
    "falls",
    "health",
    "hurts",
    "impact",
    "lift",
    "patrol",
    "pickup",
    "projectile",
    "push",
    "shoots",
    "switch",
    "train",
    "trigger"
];
