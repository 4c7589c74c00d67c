//! What one version of the text loads as. A change loads only what it has touched.
//!
//! An object that nothing else refers to is loaded alone, as a part. All the rest is loaded together, as the base.

use std::path::Path;
use std::sync::Arc;

use foldhash::fast::FixedState;

use super::repair;
use crate::app::editor::source::{Node, Piece, Source, Vocabulary};
use crate::formats::{LoadError, Loaded, Loader};
use crate::level::Level;
use crate::level::schema::OBJECT_KINDS;

type HashMap<K, V> = std::collections::HashMap<K, V, FixedState>;

/// A part's objects have its piece's serial number as their id, with this bit set. The base's have offsets in its text.
const PART: u32 = 1 << 31;
/// A change to one of these may change any object.
const SHARED_KEYS: [&str; 7] = ["up", "folder", "include", "missing", "shaders", "stencils", "palettes"];

pub fn id_of(piece: &Piece) -> u32 {
    PART | piece.serial
}

pub struct Base {
    pub loaded: Loaded,
    /// Its text is the skeleton and then these, each at its offset.
    pub pieces: Vec<(usize, Arc<Piece>)>,
    pub length: usize,
    /// What was left out.
    pub faults: Vec<LoadError>,
}

#[derive(Clone)]
pub enum Part {
    Alone(Arc<Level>),
    /// Its keys tie it to other things.
    Tied,
    /// Something else has its name, or says it.
    Named,
    /// It did not load alone. In the base, it gets its error.
    Faulty,
}

impl Part {
    pub fn level(&self) -> Option<&Arc<Level>> {
        if let Self::Alone(level) = self { Some(level) } else { None }
    }
}

pub struct Version {
    pub source: Source,
    pub base: Arc<Base>,
    /// One for each piece.
    pub parts: Vec<Part>,
    /// The positions of the pieces that have a name.
    named: Vec<usize>,
}

/// For each of `new`, the index of the same one in `old`. Few differ, as a rule, so it looks at both ends first.
pub fn matches<T>(old: &[Arc<T>], new: &[Arc<T>]) -> Vec<Option<usize>> {
    let is_same = |(one, other): &(&Arc<T>, &Arc<T>)| Arc::ptr_eq(one, other);
    let head = old.iter().zip(new).take_while(is_same).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(is_same).count();
    let between: HashMap<_, _> = (head..old.len() - tail).map(|index| (Arc::as_ptr(&old[index]), index)).collect();
    let middle = new[head..new.len() - tail].iter().map(|item| between.get(&Arc::as_ptr(item)).copied());
    (0..head).map(Some).chain(middle).chain((old.len() - tail..old.len()).map(Some)).collect()
}

fn is_tied(piece: &Piece) -> bool {
    // Liquids that touch are joined, unless they are brushes.
    let ties = |key: &str| ["shows", "body", "ragdoll"].contains(&key) || key == "liquid" && piece.kind != "brush";
    !OBJECT_KINDS.contains(&piece.kind)
        || ["cloth", "fluid"].contains(&piece.kind)
        || piece.table().is_none_or(|table| table.children.iter().any(|child| ties(&child.key)))
}

/// The materials that differ between two versions; or None if anything else does that objects share.
fn changed_materials<'a>(old: &'a Source, new: &'a Source) -> Option<Vec<&'a str>> {
    if old.has_skeleton_of(new) {
        return Some(Vec::new());
    }
    let is_same = |one: Option<&Node>, other: Option<&Node>| one.map(Node::inline) == other.map(Node::inline);
    let [old, new] = [old, new].map(Source::root);
    let [before, after] = [old, new].map(|root| root.get("materials"));
    let names = before.into_iter().chain(after).flat_map(|table| &table.children).map(|child| child.key.as_str());
    let changed = names.filter(|name| !is_same(before.and_then(|it| it.get(name)), after.and_then(|it| it.get(name))));
    SHARED_KEYS.iter().all(|key| is_same(old.get(key), new.get(key))).then(|| changed.collect())
}

impl Version {
    /// It keeps what it can of an `earlier` one.
    pub fn load(
        mut source: Source,
        earlier: Option<&Self>,
        loader: &mut Loader,
        (path, most_faults): (&Path, usize),
    ) -> Result<Self, Vec<LoadError>> {
        let earlier = earlier.filter(|_| !loader.forget_if_changed());
        let (mut parts, named) = kept_parts(&source, earlier);
        mark_named(&source, &named, &mut parts);
        let kept = earlier.filter(|earlier| earlier.source.has_skeleton_of(&source)).map(|earlier| &earlier.base);
        let mut base = load_base(&source, &parts, kept, loader, (path, most_faults))?;

        let wanted: Vec<_> = (0..parts.len()).filter(|&position| parts[position].is_none()).collect();
        let folder = source.root().get("folder").map_or(String::new(), |it| format!("folder = {}\n", it.inline()));
        let texts: Vec<_> = wanted.iter().map(|&position| folder.clone() + source.pieces()[position].text()).collect();
        for (&position, level) in wanted.iter().zip(loader.parse_parts(&texts, &base.loaded.level, path)) {
            parts[position] = Some(level.map_or(Part::Faulty, |mut level| {
                let count = level.objects().len();
                (0..count).for_each(|index| level.edit_object(index).id = id_of(&source.pieces()[position]));
                Part::Alone(Arc::new(level))
            }));
        }
        if wanted.iter().any(|&position| matches!(parts[position], Some(Part::Faulty))) {
            base = load_base(&source, &parts, kept, loader, (path, most_faults))?;
        }
        source.vocabulary = match earlier.filter(|earlier| Arc::ptr_eq(&earlier.base, &base)) {
            Some(earlier) => earlier.source.vocabulary.clone(),
            None => Arc::new(Vocabulary::of(&base.loaded.level, &source.vocabulary)),
        };
        Ok(Self { source, base, parts: parts.into_iter().flatten().collect(), named })
    }

    /// The line in the file of an offset in the base's text.
    pub fn line_of(&self, offset: usize) -> usize {
        let holder = self.base.pieces.iter().rfind(|(start, _)| *start <= offset);
        let position = holder.and_then(|(_, piece)| self.source.pieces().iter().position(|it| Arc::ptr_eq(it, piece)));
        self.source.line_of(position, offset - holder.map_or(0, |(start, _)| *start))
    }
}

/// None for each that has to be loaded; and the positions of those with names.
fn kept_parts(source: &Source, earlier: Option<&Version>) -> (Vec<Option<Part>>, Vec<usize>) {
    let changed = earlier.and_then(|earlier| changed_materials(&earlier.source, source));
    let earlier = earlier.zip(changed.as_ref()).map(|(earlier, _)| earlier);
    let (changed, indices) =
        (changed.unwrap_or_default(), matches(earlier.map_or(&[], |it| it.source.pieces()), source.pieces()));
    // What is known of the old ones is looked up, since to visit every piece would take longer than all the rest.
    let mut had_name = vec![false; earlier.map_or(0, |earlier| earlier.parts.len())];
    earlier.iter().flat_map(|earlier| &earlier.named).for_each(|&position| had_name[position] = true);
    let has_name = |&position: &usize| {
        indices[position].map_or_else(|| source.pieces()[position].name.is_some(), |old| had_name[old])
    };
    let part = |(piece, index): (&Arc<Piece>, &Option<usize>)| match earlier.zip(*index).map(|(it, old)| &it.parts[old])
    {
        Some(Part::Tied) => Some(Part::Tied),
        Some(Part::Named) => None,
        Some(_) if changed.iter().any(|name| piece.words.iter().any(|word| word == name)) => None,
        Some(part) => Some(part.clone()),
        None => is_tied(piece).then_some(Part::Tied),
    };
    (source.pieces().iter().zip(&indices).map(part).collect(), (0..indices.len()).filter(has_name).collect())
}

fn mark_named(source: &Source, named: &[usize], parts: &mut [Option<Part>]) {
    if named.is_empty() {
        return;
    }
    let mut counts = HashMap::<&str, usize>::with_capacity_and_hasher(named.len(), FixedState::default());
    let name_at = |position: usize| source.pieces()[position].name.as_deref().unwrap_or_default();
    let tied = source.pieces().iter().zip(&*parts).filter(|(_, part)| matches!(part, Some(Part::Tied)));
    let kinds = source.root().get("kinds").into_iter().flat_map(|kinds| &kinds.children).map(|kind| kind.key.as_str());
    let of_skeleton = source.root().descendants().filter_map(Node::as_text).chain(kinds);
    let said = tied.flat_map(|(piece, _)| &piece.words).map(String::as_str).chain(of_skeleton);
    said.chain(named.iter().map(|&position| name_at(position))).for_each(|word| *counts.entry(word).or_default() += 1);
    // An included file may refer to any of them.
    let has_includes = source.root().get("include").is_some();
    for &position in named.iter().filter(|&&position| has_includes || counts[name_at(position)] > 1) {
        if !matches!(parts[position], Some(Part::Tied)) {
            parts[position] = Some(Part::Named);
        }
    }
}

/// `kept` is of the same skeleton, and is used again if it has the same pieces.
fn load_base(
    source: &Source,
    parts: &[Option<Part>],
    kept: Option<&Arc<Base>>,
    loader: &mut Loader,
    (path, most_faults): (&Path, usize),
) -> Result<Arc<Base>, Vec<LoadError>> {
    let is_in_base = |(_, part): &(_, &Option<Part>)| part.as_ref().is_some_and(|part| part.level().is_none());
    let pieces = || {
        source.pieces().iter().zip(parts).filter(is_in_base).map(|(piece, _)| piece).filter(|it| !it.kind.is_empty())
    };
    if let Some(kept) = kept.filter(|it| it.pieces.iter().map(|it| Arc::as_ptr(&it.1)).eq(pieces().map(Arc::as_ptr))) {
        return Ok(kept.clone());
    }
    let mut text = source.skeleton_text();
    let append = |piece: &Arc<Piece>| {
        text.extend(["\n", piece.text()]);
        (text.len() - piece.text().len(), piece.clone())
    };
    let pieces = pieces().map(append).collect();
    match repair::load(loader, &text, path, most_faults) {
        (Some(loaded), faults) => Ok(Arc::new(Base { loaded, pieces, length: text.len(), faults })),
        (None, errors) => Err(errors),
    }
}
