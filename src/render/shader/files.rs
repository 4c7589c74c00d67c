//! The files of `shaders/`, built into the library. A test compares this list with the folder.

macro_rules! files {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../../shaders/", $name, ".wgsl")))),*]
    };
}

/// Each file's name, as `#import` gives it, and its text.
pub(super) const FILES: &[(&str, &str)] = files! {
    "cells/atlas" "cells/cell" "cells/cell_fit" "cells/fit" "cells/glyphs" "cells/grid" "cells/history" "cells/line_art"
    "cells/paint" "cells/palette" "cells/present" "cells/quantize" "cells/rate_control" "cells/rate_distortion"
    "cells/search"
    "custom/interface" "custom/noise" "custom/surface"
    "deform/assemble" "deform/boxes" "deform/node" "deform/refit" "deform/skin" "deform/tasks" "deform/wide_node"
    "denoise/atrous" "denoise/demodulate" "denoise/texel"
    "drawing/density" "drawing/guide" "drawing/guides" "drawing/ink"
    "inspection/ground_grid" "inspection/section" "inspection/tints"
    "lightmap/layout" "lightmap/lookup" "lightmap/reach"
    "materials/ggx" "materials/gloss" "materials/gloss_texel" "materials/pbr" "materials/ripples" "materials/surface"
    "materials/transmission"
    "palette/assign" "palette/candidates" "palette/dither" "palette/entries" "palette/update"
    "post/backdrop" "post/downsample" "post/fade" "post/resample" "post/strokes"
    "shading/bsdf" "shading/console_look" "shading/environment" "shading/gbuffer" "shading/gbuffer_input"
    "shading/geometry" "shading/inspect" "shading/interaction" "shading/light_sums" "shading/lights" "shading/lobes"
    "shading/mapped_light" "shading/material" "shading/outline" "shading/path"
    "shading/resolve" "shading/sky" "shading/surface_point" "shading/tone_map" "shading/vista"
    "shared/bits" "shared/bvh" "shared/color" "shared/dither" "shared/hash" "shared/invocation" "shared/lanes"
    "shared/level_set" "shared/loop_budget" "shared/math" "shared/normal" "shared/packet" "shared/radiance"
    "shared/records" "shared/scene_buffer" "shared/shapes" "shared/texture" "shared/vec3x4" "shared/view"
    "shared/wide_bvh"
    "simulate/colliders" "simulate/collision_mesh"
    "simulate/cloth/advance" "simulate/cloth/constrain" "simulate/cloth/drape" "simulate/cloth/hash"
    "simulate/cloth/neighbors" "simulate/cloth/plane" "simulate/cloth/prepare" "simulate/cloth/settled"
    "simulate/cloth/sheet"
    "simulate/fluid/advect" "simulate/fluid/boundary" "simulate/fluid/cut" "simulate/fluid/diffuse"
    "simulate/fluid/divergence" "simulate/fluid/emit" "simulate/fluid/equation" "simulate/fluid/extrapolate"
    "simulate/fluid/faces" "simulate/fluid/flow" "simulate/fluid/grid" "simulate/fluid/particles"
    "simulate/fluid/planes" "simulate/fluid/project" "simulate/fluid/relax" "simulate/fluid/solids"
    "simulate/fluid/sums" "simulate/fluid/weigh"
    "simulate/surface/blur" "simulate/surface/lattice" "simulate/surface/pack" "simulate/surface/room"
    "simulate/surface/splat"
    "sky/panorama" "sky/studio"
    "sprites/atlas" "sprites/blit" "sprites/colors" "sprites/compose" "sprites/draw" "sprites/flame" "sprites/picture"
    "sprites/primitive" "sprites/shapes" "sprites/storm"
    "trace/billboard" "trace/blended" "trace/brdf" "trace/console_light" "trace/cutout" "trace/fluid"
    "trace/gbuffer_output" "trace/glass" "trace/hits" "trace/impostor" "trace/impostor_views" "trace/instance"
    "trace/intersect" "trace/lod" "trace/rays"
    "trace/shadow" "trace/shadow_mask" "trace/translucency" "trace/underwater"
    "trace/packets/billboard" "trace/packets/console" "trace/packets/direct_light" "trace/packets/forward"
    "trace/packets/frustum" "trace/packets/light" "trace/packets/light_culling" "trace/packets/mask"
    "trace/packets/packet" "trace/packets/stack" "trace/packets/trace" "trace/packets/traverse"
    "trace/packets/view_rays"
    "trace/single/console" "trace/single/eight_children" "trace/single/four_children" "trace/single/impostor"
    "trace/single/light" "trace/single/mask" "trace/single/slots" "trace/single/trace" "trace/single/traverse"
    "transport/develop" "transport/emitters" "transport/film" "transport/film_input" "transport/filter"
    "transport/gather" "transport/incident" "transport/next_event" "transport/path_trace" "transport/sampler"
    "transport/scene" "transport/sites"
};
