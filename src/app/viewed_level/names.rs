//! The animations, cameras and nodes that flags name.

use crate::app::options::Options;
use crate::level::Level;

/// Finds a thing by its name, or else by its number from 1. The word `neither` asks for none.
fn choose<'a>(
    kind: &str,
    names: impl Iterator<Item = &'a str>,
    wanted: &str,
    neither: &str,
) -> Result<Option<usize>, String> {
    let names: Vec<_> = names.collect();
    // Blender puts the armature's name first.
    let is_like = |name: &&str| name.rsplit('|').chain([*name]).any(|part| part.eq_ignore_ascii_case(wanted));
    let by_number = || wanted.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < names.len());
    let found =
        names.iter().position(|name| *name == wanted).or_else(|| names.iter().position(is_like)).or_else(by_number);
    match found {
        None if wanted != neither && names.is_empty() => Err(format!("it has no {kind}s")),
        None if wanted != neither => {
            Err(format!("it has no {kind} {wanted:?}: choose from {}, or {neither}", names.join(", ")))
        }
        found => Ok(found),
    }
}

/// Each is None if its flag is not given.
pub(super) fn chosen_animation(level: &Level, options: &Options) -> Option<Result<Option<usize>, String>> {
    let names = level.animations().iter().map(|animation| animation.name.as_str());
    Some(choose("animation", names, options.inspection.animation.as_ref()?, "none"))
}

pub(super) fn chosen_camera(level: &Level, options: &Options) -> Option<Result<Option<usize>, String>> {
    Some(choose("camera", level.cameras(), options.camera.camera.as_ref()?, "whole"))
}

pub fn check_names(level: &Level, options: &Options) -> Result<(), String> {
    chosen_animation(level, options)
        .into_iter()
        .chain(chosen_camera(level, options))
        .try_for_each(|chosen| chosen.map(drop))?;
    options.inspection.hide.iter().chain(&options.inspection.isolate).try_for_each(|wanted| {
        if !nodes_named(level, wanted).is_empty() {
            return Ok(());
        }
        let nearest = level.nodes.iter().map(|node| &node.name).min_by_key(|name| strsim::levenshtein(name, wanted));
        Err(nearest.map_or("it has no nodes".to_owned(), |nearest| {
            format!("it has no node {wanted:?}; the nearest is {nearest:?}, and `glyphray info` lists them all")
        }))
    })
}

/// Several may have one name. With `#2` after it, it is the second of those alone.
pub(super) fn nodes_named(level: &Level, wanted: &str) -> Vec<usize> {
    let those = |holds: &dyn Fn(&str) -> bool| {
        Some(Vec::from_iter((0..level.nodes.len()).filter(|&node| holds(&level.nodes[node].name))))
            .filter(|all| !all.is_empty())
    };
    let numbered = || {
        let (name, number) = wanted.rsplit_once('#')?;
        Some(vec![*those(&|other| other == name)?.get(number.parse::<usize>().ok()?.checked_sub(1)?)?])
    };
    those(&|name| name == wanted)
        .or_else(|| those(&|name| name.eq_ignore_ascii_case(wanted)))
        .or_else(numbered)
        .unwrap_or_default()
}

/// What a flag has to say for one node and no other.
pub fn name_of_node(level: &Level, node: usize) -> String {
    let name = &level.nodes[node].name;
    match nodes_named(level, name) {
        alone if alone.len() == 1 => name.clone(),
        several => format!("{name}#{}", several.partition_point(|&other| other <= node)),
    }
}
