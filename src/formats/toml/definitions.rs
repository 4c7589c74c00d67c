//! What the tables that place things can refer to, in a level and in its kinds.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;

use super::assets::Assets;
use super::document::Result;
use super::materials::Materials;
use super::sheet;
use super::tops::Tops;
use crate::level::Sheet;

pub(super) struct Definitions<'a> {
    pub sheet: Sheet,
    pub materials: Materials<'a>,
    pub sky_camera: Option<Vec3>,
    /// The name of each figure's first pose.
    pub first_poses: BTreeMap<&'a str, &'a str>,
    /// Only while a kind's look is read.
    pub posing: Option<Posing>,
}

impl<'a> Definitions<'a> {
    pub fn read(tops: &Tops<'a>, assets: &mut Assets<'_>) -> Result<Self> {
        let sheet = sheet::read(tops, assets)?;
        let materials = Materials::read(tops, &sheet, assets)?;
        let cameras = tops.each("sky_camera")?.into_iter().map(|field| field.table()?.value("at"));
        let sky_camera = cameras.collect::<Result<Vec<_>>>()?.first().copied();
        let mut first_poses = BTreeMap::new();
        for figure in tops.named("figures")? {
            first_poses.insert(figure.key, figure.table()?.named("poses")?.first().map_or("rest", |pose| pose.key));
        }
        Ok(Self { sheet, materials, sky_camera, first_poses, posing: None })
    }

    /// Those of a level that has been read, as far as its objects need them.
    #[cfg(feature = "cli")]
    pub fn of(level: &crate::level::Level) -> Self {
        let (sheet, materials) = (level.sheet.clone(), Materials::of(level));
        Self { sheet, materials, sky_camera: None, first_poses: BTreeMap::new(), posing: None }
    }
}

/// A kind's look is read once for each pose of its figures and each animation of its models.
#[derive(Default)]
pub(super) struct Posing {
    /// In lower case. With none, it is the look at rest.
    pub wanted: Option<String>,
    /// All that have been met, in lower case.
    pub found: BTreeSet<String>,
}

impl Posing {
    /// Notes the poses of one figure or model. Gives the index of the wanted one; or else, unless the table names one of
    /// its own, that of `idle`.
    pub fn choose<'n>(&mut self, names: impl Iterator<Item = &'n str>, has_own: bool) -> Option<usize> {
        // Blender puts the armature's name first.
        let names: Vec<_> = names.map(|name| name.rsplit('|').next().unwrap_or(name).to_lowercase()).collect();
        let index_of = |wanted: &str| names.iter().position(|name| name == wanted);
        let chosen = self.wanted.as_deref().and_then(index_of).or(index_of("idle").filter(|_| !has_own));
        self.found.extend(names);
        chosen
    }
}
