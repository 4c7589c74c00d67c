//! Unwrapping: from what stands still in a scene to the texels and probes of a lightmap, and the site of each.

mod cells;
mod facets;
mod raster;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::Arc;

use glam::{UVec2, UVec3, Vec3};

pub(crate) use self::cells::CellTable;
use self::facets::{Surface, is_solid};
use self::raster::Raster;
use crate::render::shader::records::{Site, WORKGROUP_SIZE, pack_normal};
use crate::scene::{Bounds, Lattice, Lightmap, Object, Scene, Shape};

/// Meshes past this many triangles in all are lit by the probes.
const MOST_TRIANGLES: usize = 4_000_000;
/// An object this many times as wide as all the rest, such as a ground, has texels only near them.
const VAST: f32 = 4.0;
/// The texels that the simplest scene gets at the coarsest resolution, and those that each large facet adds.
const LEAST_TEXELS: f32 = 3000.0;
const TEXELS_PER_FACET: f32 = 2.0;
/// The most cells along an axis. A key has room for more, but a float would not place a site well.
const MOST_CELLS: f32 = 8000.0;

/// What stands still in a scene.
pub(crate) struct Scenery<'a> {
    surfaces: Vec<Surface<'a>>,
    /// All that has texels and probes.
    pub region: Bounds,
    area: f32,
    /// The spacing at which texels just resolve its rooms and furniture. It follows from the shapes, whatever the units.
    pub coarsest: f32,
    /// The spacing that the scene asks for, within reason.
    pub chosen: Option<f32>,
}

pub(crate) struct Unwrapped {
    pub lattice: Lattice,
    /// In rising order.
    pub keys: Vec<u64>,
    /// Near ones together, in whole chunks. Those that fill the last have no side.
    pub sites: Vec<Site>,
}

impl<'a> Scenery<'a> {
    pub fn of(scene: &'a Scene) -> Self {
        let mut triangles = 0;
        let takes_light = |object: &&Object| {
            let is_unlit = object.whole_material().is_some_and(|material| material.0.unlit);
            triangles += if let Shape::Mesh(mesh) = &object.shape { mesh.triangle_count() } else { 0 };
            object.is_visible && object.vista.is_none() && !is_unlit && triangles <= MOST_TRIANGLES
        };
        let mut objects = by_size(scene.scenery().flat_map(|group| &group.0.objects).filter(takes_light));
        let region = region_of(&objects).or_else(|| region_of(&by_size(scene.objects.iter())));
        let region = region.unwrap_or(Bounds { min: -Vec3::ONE, max: Vec3::ONE });

        let lights: Vec<_> = scene.lights.iter().filter_map(|light| light.position()).collect();
        let holds = |outer: Bounds, inner: Bounds| outer.min.cmplt(inner.min).all() && inner.max.cmplt(outer.max).all();
        let is_a_room = |bounds: Bounds| {
            let others =
                objects.iter().map(|&(_, inner)| inner).chain(lights.iter().map(|&at| Bounds { min: at, max: at }));
            others.into_iter().any(|inner| holds(bounds, inner))
        };
        // Only the largest few can be rooms, which bounds the search.
        let rooms: Vec<_> = objects.iter().take(16).map(|&(_, bounds)| is_a_room(bounds)).collect();
        let mut solids = HashMap::new();
        let surface = |(index, (object, _)): (usize, (&'a Object, Bounds))| {
            let is_two_sided = match &object.shape {
                Shape::Disc => true,
                Shape::Mesh(mesh) if mesh.0.is_thin => true,
                Shape::Mesh(mesh) => {
                    !mesh.0.is_single_sided && !*solids.entry(Arc::as_ptr(&mesh.0)).or_insert_with(|| is_solid(&mesh.0))
                }
                _ => rooms.get(index) == Some(&true),
            };
            Surface { object, is_two_sided }
        };
        let surfaces: Vec<_> = objects.drain(..).enumerate().map(surface).collect();
        let (area, coarsest) = measure(&surfaces, region);
        let [least, most] = [(area / Lightmap::MAX_TEXELS as f32).sqrt(), region.size().length()];
        let chosen = scene.environment.texel_size.filter(|size| *size > 0.0).map(|size| size.max(least).min(most));
        Self { surfaces, region, area, coarsest, chosen }
    }

    /// The spacing at which it has about this many texels.
    pub fn spacing_for(&self, texels: f32) -> f32 {
        (self.area / texels).sqrt()
    }

    /// Either spacing grows if it must.
    pub fn unwrap(&self, spacing: f32, probe_spacing: f32, most_probes: u32) -> Unwrapped {
        let size = self.region.size();
        let counts_at = |spacing: f32| ((size / spacing).ceil().as_uvec3() + 1).max(UVec3::splat(2));
        let fits = |counts: UVec3| {
            counts.max_element() <= Lightmap::MAX_PROBES_A_SIDE && counts.element_product() <= most_probes
        };
        let mut probe_spacing = probe_spacing.max(size.max_element() / MOST_CELLS);
        while !fits(counts_at(probe_spacing)) {
            probe_spacing *= 1.1;
        }
        let probe_counts = counts_at(probe_spacing);
        // Levels are built on round numbers. These offsets keep probes and texels off their walls.
        let probe_origin = self.region.center() - ((probe_counts - 1).as_vec3() / 2.0 - 0.0731) * probe_spacing;
        let mut spacing = spacing.max(size.max_element() / MOST_CELLS);
        loop {
            let origin = self.region.min - 2.3819 * spacing;
            let lattice = Lattice { origin, spacing, probe_origin, probe_spacing, probe_counts };
            let (mut raster, most) =
                (Raster::new(lattice, self.region.max), Lightmap::MAX_TEXELS - lattice.probe_texels());
            for surface in &self.surfaces {
                surface.facets(spacing, |facet| {
                    if raster.sites.len() <= most {
                        raster.add(&facet);
                    }
                });
            }
            if raster.sites.len() <= most {
                return Unwrapped::new(lattice, raster.sites.into_values().map(|(site, _)| site).collect());
            }
            spacing *= 1.5;
        }
    }
}

/// With their bounds, the largest first.
fn by_size<'a>(objects: impl Iterator<Item = &'a Object>) -> Vec<(&'a Object, Bounds)> {
    let bounded = objects.filter_map(|object| Some((object, object.rough_bounds()?)));
    let mut bounded: Vec<_> = bounded.filter(|(_, bounds)| bounds.size().length().is_normal()).collect();
    bounded.sort_by(|a, b| b.1.size().length().total_cmp(&a.1.size().length()));
    bounded
}

/// The bounds of objects that come largest first, without the far parts of the vast ones.
fn region_of(objects: &[(&Object, Bounds)]) -> Option<Bounds> {
    let from = |first: usize| objects.get(first..)?.iter().map(|&(_, bounds)| bounds).reduce(Bounds::union);
    let whole = from(0).filter(|whole| whole.size().length().is_normal())?;
    // A vast object is flat: a room is not, however small its furniture.
    let flat =
        objects.iter().take(4).take_while(|(_, bounds)| bounds.size().min_element() < 0.1 * bounds.size().length());
    let rest = from(flat.count()).filter(|rest| VAST * rest.size().length() < whole.size().length());
    Some(rest.map_or(whole, |Bounds { min, max }| {
        let margin = min.distance(max);
        Bounds { min: (min - margin).max(whole.min), max: (max + margin).min(whole.max) }
    }))
}

/// The area of the surfaces in a region, and the coarsest spacing for them.
fn measure(surfaces: &[Surface<'_>], region: Bounds) -> (f32, f32) {
    let (mut area, mut lengths, width) = (0.0, Vec::new(), region.size().length());
    for surface in surfaces {
        surface.facets(width, |facet| {
            let [a, b, c] = facet.corners.map(|corner| corner.clamp(region.min, region.max).as_dvec3());
            area += (b - a).cross(c - a).length() / 2.0;
            if !facet.is_approximate {
                lengths.push(a.distance(b).max(b.distance(c)).max(c.distance(a)) as f32);
            }
        });
    }
    let area = (area as f32).clamp(0.01 * width * width, f32::MAX);
    // Facets that are larger than a texel are architecture, and earn more texels, which makes more of them count.
    let refined = |spacing: f32, _| {
        let large = lengths.iter().filter(|&&length| length > spacing).count();
        (area / (LEAST_TEXELS + TEXELS_PER_FACET * large as f32)).sqrt()
    };
    (area, (0..4).fold(f32::MAX, refined))
}

impl Unwrapped {
    fn new(lattice: Lattice, mut sites: Vec<Site>) -> Self {
        let key_of = |site: &Site| u64::from(site.key.y) << 32 | u64::from(site.key.x);
        sites.sort_unstable_by_key(key_of);
        let keys = sites.iter().map(key_of).collect();
        sites.extend(probe_sites(lattice));
        (0..).zip(&mut sites).for_each(|(texel, site)| site.texel = texel);
        // Within each block, the sites that face one way come together, so that their rays do.
        sites.sort_by_cached_key(|site| (morton(site.position.max(Vec3::ZERO).as_uvec3() / 4), site.key.y >> 16));
        sites.resize(sites.len().next_multiple_of(WORKGROUP_SIZE as usize), Site::default());
        Self { lattice, keys, sites }
    }

    pub fn texel_count(&self) -> usize {
        self.keys.len() + self.lattice.probe_texels()
    }

    /// A point in the world for each chunk.
    pub fn chunk_places(&self) -> impl Iterator<Item = Vec3> {
        let firsts = self.sites.iter().step_by(WORKGROUP_SIZE as usize);
        firsts.map(|site| self.lattice.origin + site.position * self.lattice.spacing)
    }
}

fn probe_sites(lattice: Lattice) -> impl Iterator<Item = Site> {
    let counts = lattice.probe_counts;
    (0..lattice.probe_texels() as u32).map(move |index| {
        let (probe, side) = (index / 6, index as usize % 6);
        let place = UVec3::new(probe % counts.x, probe / counts.x % counts.y, probe / counts.x / counts.y);
        let position =
            (lattice.probe_origin - lattice.origin + place.as_vec3() * lattice.probe_spacing) / lattice.spacing;
        let normal = pack_normal(Vec3::AXES[side / 2] * [1.0, -1.0][side % 2]);
        Site { position, texel: 0, face_normal: normal, normal, key: UVec2::new(index, Site::PROBE_SIDE << 16) }
    })
}

fn morton(place: UVec3) -> u64 {
    obvhs::ploc::morton::morton_encode_u64(place.x, place.y, place.z)
}
