//! What is picked: things, or the elements of one.

use std::collections::HashSet;
use std::rc::Rc;

use super::LevelEditor;
use super::subject::{Reshaped, Subject};
use super::things::Thing;
use crate::app::editor::document::Document;
use crate::app::editor::shapes::{Cage, Element};
use crate::app::editor::source::KeyPath;

impl LevelEditor {
    pub fn selected(&self) -> Option<&Thing> {
        self.things.at(self.selection.as_ref()?).map(Rc::as_ref)
    }

    /// In the order of the text.
    pub fn picked(&self) -> &[Rc<Thing>] {
        &self.picked
    }

    /// Forgets what is gone, and adds the rest of each group.
    pub(super) fn find_picked(&mut self) {
        self.selection.take_if(|key_path| self.things.at(key_path).is_none());
        self.held.retain(|key_path| self.things.at(key_path).is_some());
        self.reshaping.take_if(|_| self.selection.is_none());
        let mut indices: Vec<_> =
            self.held.iter().chain(&self.selection).filter_map(|it| self.things.index_of(it)).collect();
        let groups: HashSet<_> = indices.iter().filter_map(|&index| self.things.all[index].group.as_deref()).collect();
        if !groups.is_empty() && self.reshaping.is_none() {
            let is_in_one =
                |index: &usize| self.things.all[*index].group.as_deref().is_some_and(|it| groups.contains(it));
            indices.extend((0..self.things.all.len()).filter(is_in_one));
        }
        indices.sort_unstable();
        indices.dedup();
        self.picked = indices.into_iter().map(|index| self.things.all[index].clone()).collect();
    }

    /// In place of what was picked last. What is held stays.
    pub(super) fn pick(&mut self, key_path: Option<KeyPath>) {
        (self.selection, self.reshaping) = (key_path, None);
        self.find_picked();
    }

    /// These, and nothing else.
    pub(super) fn select(&mut self, document: &Document, key_paths: impl IntoIterator<Item = KeyPath>) {
        self.follow(document);
        (self.held, self.is_holding) = (key_paths.into_iter().collect(), false);
        let last = self.held.pop();
        self.pick(last);
    }

    /// Adds a thing to what is picked, or takes it away.
    pub(super) fn toggle(&mut self, key_path: KeyPath) {
        let group = self.things.at(&key_path).and_then(|thing| thing.group.clone());
        let is_it = |thing: &&Rc<Thing>| thing.key_path == key_path || group.is_some() && thing.group == group;
        let was_picked = self.picked.iter().any(|thing| is_it(&thing));
        self.held = self.picked.iter().filter(|thing| !is_it(thing)).map(|thing| thing.key_path.clone()).collect();
        self.pick(if was_picked { self.held.last().cloned() } else { Some(key_path) });
    }

    /// Keeps what was picked last while more is; or if it is kept already, lets it go.
    pub(super) fn hold(&mut self) -> Result<Option<String>, String> {
        if let Some(places) = self.reshaping.as_mut().map(|reshaping| &mut reshaping.places) {
            places.extend(places.last().copied());
            return Ok(Some("it stays picked: tab or a click picks another too".to_owned()));
        }
        let key_path = self.selection.clone().ok_or("pick something first; V picks by a frame")?;
        if self.held.contains(&key_path) {
            self.toggle(key_path);
            return Ok(None);
        }
        self.held.push(key_path);
        self.is_holding = true;
        Ok(Some("it stays picked: tab, o or a click picks another too, and esc nothing".to_owned()))
    }

    pub fn pick_all(&mut self, document: &Document) {
        let is_placed =
            |thing: &&Rc<Thing>| thing.at.is_some() && !["camera", "destination"].contains(&thing.table_kind());
        self.select(document, Vec::from_iter(self.things.all.iter().filter(is_placed).map(|it| it.key_path.clone())));
    }

    /// After an undo or a redo, which has changed a thing.
    pub fn pick_changed(&mut self, document: &Document, changed: Option<KeyPath>) {
        let count = self.things.all.len();
        self.follow(document);
        self.linking = None;
        let is_picked =
            self.picked.iter().any(|it| changed.as_ref().is_none_or(|changed| it.key_path.0.starts_with(&changed.0)));
        if !is_picked || count != self.things.all.len() {
            self.select(document, changed);
        }
    }

    /// That of what was picked last.
    pub(super) fn cage(&self, document: &Document) -> Option<Cage> {
        let thing = self.selected().filter(|thing| !thing.is_flat)?;
        Cage::of(document.source().get(&thing.key_path)?, thing.table_kind(), document.level().up())
    }

    pub(super) fn picked_elements(&self, document: &Document) -> Option<(Cage, Vec<Element>)> {
        let (reshaping, cage) = (self.reshaping.as_ref()?, self.cage(document)?);
        let elements = reshaping.picked(&cage);
        (!elements.is_empty()).then_some((cage, elements))
    }

    pub(super) fn subject(&self, document: &Document) -> Option<Subject> {
        match self.picked_elements(document) {
            Some((cage, elements)) => Subject::of_elements(self.selected()?, cage, elements),
            None => Subject::of_things(self.picked.clone()),
        }
    }

    pub(super) fn take_reshaped(&mut self, reshaped: Option<Reshaped>, document: &Document) {
        if let Some((Reshaped { key_path, places }, reshaping)) = reshaped.zip(self.reshaping.as_mut()) {
            (self.selection, reshaping.places) = (Some(key_path), places);
        }
        self.follow(document);
    }
}
