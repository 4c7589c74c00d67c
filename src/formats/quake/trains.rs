//! The way that a `func_train` goes, along its `path_corner`s.

use std::collections::HashMap;

use glam::Vec3;

use super::parse::MapEntity;

const MOST_STOPS: usize = 256;

pub(super) struct Track {
    /// Where the least corner of its brushes starts.
    pub start: Vec3,
    /// The other stops, from there.
    pub stops: Vec<Vec3>,
    pub is_loop: bool,
    /// The mean of the corners' own, since the behaviour has one for all.
    pub wait: f32,
}

/// The `path_corner`s by their names. Of two with one name, the first counts.
pub(super) struct Corners<'a>(HashMap<&'a str, &'a MapEntity<'a>>);

impl<'a> Corners<'a> {
    pub fn new(entities: &[&'a MapEntity<'a>]) -> Self {
        let corners = entities.iter().rev().filter(|entity| entity.class() == "path_corner");
        Self(corners.filter_map(|&corner| Some((corner.text("targetname")?, corner))).collect())
    }

    /// A track that runs into a loop of its later corners ends after `MOST_STOPS`.
    pub fn track_of(&self, train: &MapEntity<'_>) -> Option<Track> {
        let first = train.text("target").filter(|_| train.class() == "func_train")?;
        let (mut places, mut waits, mut next, mut is_loop) = (Vec::new(), 0.0, Some(first), false);
        while let Some(corner) =
            next.and_then(|name| self.0.get(name)).filter(|_| !is_loop && places.len() < MOST_STOPS)
        {
            let wait = corner.number(&["wait"]).unwrap_or(0.0);
            places.push(Vec3::from(corner.numbers(&["origin"])?));
            // It stays for good where the wait is -1.
            next = corner.text("target").filter(|_| wait >= 0.0 || places.len() == 1);
            (waits, is_loop) = (waits + wait.max(0.0), next == Some(first));
        }
        let (&start, stops) = places.split_first()?;
        let wait = waits / places.len() as f32;
        Some(Track { start, stops: stops.iter().map(|&stop| stop - start).collect(), is_loop, wait })
    }
}
