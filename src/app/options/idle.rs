//! Flags that can do nothing for an input.

use super::Options;
use super::values::Shown;
use crate::level::Level;
use crate::render::Background;
use crate::scene::{Lighting, Shape};

/// What an input has come to.
#[derive(Clone, Copy)]
pub enum Subject<'a> {
    LookedAt(&'a Level),
    Game { is_flat: bool },
}

/// Whether it holds; the flags that it makes idle, each with whether it was given; and its words.
type Reason<'a> = (bool, &'a [(&'a str, bool)], &'a str);

/// A warning for each reason, which names the flags that were given in vain.
pub fn idle_flags(options: &Options, subject: Subject<'_>, name: &str) -> Vec<String> {
    let (camera, inspection) = (&options.camera, &options.inspection);
    let (level, is_flat) = match subject {
        Subject::LookedAt(level) => (Some(level), level.background.is_some() || !level.frames.is_empty()),
        Subject::Game { is_flat } => (None, is_flat),
    };
    let meshes = || {
        level
            .into_iter()
            .flat_map(Level::objects)
            .filter_map(|it| if let Shape::Mesh(mesh) = &it.shape { Some(mesh) } else { None })
    };
    let is_solid = level.filter(|level| !is_flat && level.placed_looks.is_none());
    let is_picture = level.is_some_and(|level| !level.frames.is_empty());
    let is_traced =
        options.lighting.or(level.map(|level| level.environment.lighting)).is_none_or(|it| it == Lighting::Traced);

    let of_viewer = [
        ("--view", camera.view.is_some()),
        ("--camera-azimuth-angle", camera.azimuth.is_some()),
        ("--camera-elevation-angle", camera.elevation.is_some()),
        ("--camera-zoom-factor", camera.zoom.is_some()),
        ("--camera-orthographic", camera.orthographic),
        ("--eye", camera.eye.is_some()),
        ("--look-at", camera.look_at.is_some()),
        ("--orbit", camera.orbit.is_some()),
        ("--section", inspection.section.is_some()),
        ("--grid", inspection.grid),
        ("--axis", inspection.axis),
        ("--show boundaries", inspection.show == Shown::Boundaries),
    ];
    let of_the_world = [
        ("--fov", camera.fov.is_some()),
        ("--up", camera.up.is_some()),
        ("--show", !matches!(inspection.show, Shown::Color | Shown::Boundaries)),
        ("--edges", inspection.edges),
        ("--light", !options.light.is_empty()),
        ("--hdri", options.hdri.is_some()),
        ("--lighting", options.lighting.is_some()),
        ("--denoise", options.denoise),
    ];
    let of_nodes = [("--hide", !inspection.hide.is_empty()), ("--isolate", !inspection.isolate.is_empty())];
    let of_triangles = [("--edges", inspection.edges), ("--show boundaries", inspection.show == Shown::Boundaries)];
    let of_lit_scene =
        [("--edges", inspection.edges), ("--grid", inspection.grid), ("--background", options.background.is_some())];
    let has_own_colors = is_flat && !is_picture && matches!(options.background, Some(Background::Color(_)));
    let is_bounced = options.lighting.is_some_and(|lighting| lighting != Lighting::Direct);
    let is_plain = level.is_some_and(|level| !level.is_simulated());
    let has_uvs = is_solid.is_none_or(|level| meshes().count() < level.objects().len())
        || meshes().any(|mesh| !mesh.0.vertices.uvs.is_empty());
    let is_still = level
        .is_some_and(|level| !level.is_animated() && level.orbit == 0.0 && level.flight.is_none() && !is_picture)
        && camera.orbit.is_none();
    let missed = inspection.section.zip(is_solid).and_then(|(plane, level)| {
        let (at, bounds) = (plane.at? as f32, level.bounds()?);
        let (least, most) = (bounds.min[plane.axis], bounds.max[plane.axis]);
        (at < least || at > most).then(|| format!("along that axis it goes from {least} to {most}"))
    });
    let reasons: [Reason<'_>; 13] = [
        (is_still && is_plain, &[("--time", options.time != 0.0)], "nothing in it moves"),
        (missed.is_some(), &[("--section", true)], &missed.unwrap_or_default()),
        (is_flat, &[&of_viewer[..], &of_the_world].concat(), "it is flat"),
        (level.is_none() && !is_flat, &of_viewer, "it is a game, which is played and not looked at"),
        (level.is_none(), &of_nodes, "a game has no nodes"),
        (is_solid.is_some_and(|level| level.triangle_count() == 0), &of_triangles, "it has no triangles"),
        (!has_uvs, &[("--show uv", inspection.show == Shown::Uv)], "it has no texture coordinates"),
        (
            !is_flat && matches!(inspection.show, Shown::Debug(_)),
            &of_lit_scene,
            "that --show has only the scene's surfaces",
        ),
        (!is_flat && inspection.are_inspecting(), &[("--lighting", is_bounced)], "what is inspected is lit directly"),
        (!is_flat && !is_traced, &[("--denoise", options.denoise)], "its lighting is not traced"),
        (!is_picture, &[("--stretch", options.stretch)], "it is not a picture"),
        (has_own_colors, &[("--background", true)], "it has a background of its own"),
        (is_plain, &[("--seed", options.seed != 1)], "nothing in it is random"),
    ];
    let warning = |&(_, flags, reason): &Reason<'_>| {
        let given: Vec<_> = flags.iter().filter(|(_, is_given)| *is_given).map(|&(flag, _)| flag).collect();
        let verb = if given.len() == 1 { "does" } else { "do" };
        (!given.is_empty()).then(|| format!("{} {verb} nothing for {name}: {reason}", given.join(", ")))
    };
    reasons.iter().filter(|(holds, ..)| *holds).filter_map(warning).collect()
}
