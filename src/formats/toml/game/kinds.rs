//! `[kinds.NAME]`.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::context::{Context, Referent};
use super::looks::{self, Anchor, Looks, Weight};
use super::scripts::Behaviours;
use super::setup::Draft;
use crate::formats::toml::document::{Field, Result, Table};
use crate::formats::toml::rigid::check_skin;
use crate::formats::toml::tops::Tops;
use crate::level::Look;
use crate::level::keys::quoted;
use crate::level::schema::ENTITY;
use crate::level::schema::game::LOOK_KINDS;
use crate::level::triggers::PLAYER;
use crate::scene::Bounds;

const MOST_KINDS: usize = 4096;

/// A kind as it is written, for others to start from.
#[derive(Clone, Default)]
pub(super) struct Source<'a> {
    pub draft: Draft<'a>,
    pub tables: Vec<Field<'a>>,
    look: Look,
    /// That of its look.
    pub body: Option<Bounds>,
    pub weight: Weight,
    /// Whether it has been placed, or another is like it. It may then leave a required key to those.
    pub is_base: bool,
}

pub(super) type Sources<'a> = BTreeMap<&'a str, Source<'a>>;

pub(super) fn read<'a>(
    tops: &Tops<'a>,
    known: &Behaviours,
    looks: &mut Looks<'a, '_>,
    context: &mut Context<'_, '_>,
) -> Result<Sources<'a>> {
    let (mut sources, fields) = (Sources::new(), tops.named("kinds")?);
    if let Some(surplus) = fields.get(MOST_KINDS) {
        return Err(surplus.error(format_args!("the level is over the limit of {MOST_KINDS} kinds")));
    }
    let look_kinds: Vec<_> = LOOK_KINDS.into_iter().filter(|&kind| !known.contains_key(kind)).collect();
    for field in fields {
        let table = checked(field, known, context)?;
        let mut source = Source {
            look: Look { at_rest: looks::empty_like(context.level).into(), ..Look::default() },
            ..Source::default()
        };
        if let Some(like) = table.field("like") {
            if is_defined_later(tops, like, &sources)? {
                return Err(like.expected("the name of a kind above this one"));
            }
            source = Source { is_base: false, ..like.lookup("kind", &sources)?.clone() };
            sources.entry(like.text()?).and_modify(|base| base.is_base = true);
        }
        source.draft.add(table, known, context)?;
        if table.any_of(&look_kinds).is_some() {
            source.tables.retain(|inherited| !table.has(inherited.key));
            source.tables.extend(table.each_of(&look_kinds)?);
            (source.look, source.body) = looks.read(&source.tables, Anchor::Standing, context.assets)?;
            source.weight = Weight::of(&source.look.at_rest);
        }
        // One with no look may be only for others to be like.
        if let Some((_, ragdoll)) = source.draft.ragdoll.filter(|_| !source.tables.is_empty()) {
            check_skin(source.look.at_rest.objects(), ragdoll)?;
        }
        sources.insert(field.key, source);
    }
    for (&name, source) in &sources {
        source.define(name, context);
    }
    Ok(sources)
}

fn is_defined_later(tops: &Tops<'_>, like: Field<'_>, so_far: &Sources<'_>) -> Result<bool> {
    let name = like.text()?;
    Ok(!so_far.contains_key(name) && tops.named("kinds")?.iter().any(|kind| kind.key == name))
}

fn checked<'a>(field: Field<'a>, known: &Behaviours, context: &Context<'_, '_>) -> Result<Table<'a>> {
    let name = field.key;
    if name.is_empty() || name != PLAYER && ENTITY.variant(name).is_some() {
        return Err(field.error(format_args!("a kind cannot be called {}", quoted(name))));
    }
    if context.level.names.contains_key(name) {
        return Err(field.error(format_args!("{} is the `name` of something, so no kind can have it", quoted(name))));
    }
    let own = field.ty.table().into_iter().flat_map(|ty| ty.key_names());
    field.table_with("key", own.chain(known.keys().map(String::as_str)))
}

impl Source<'_> {
    /// Whether its objects block as scenery's do. What has behaviours is usually there to be walked into.
    pub fn is_wall(&self) -> bool {
        self.draft.uses.is_empty() && looks::blocks(&self.look.at_rest)
    }

    /// A behaviour that lacks a required key is left out: see [`check_complete`].
    fn define(&self, name: &str, context: &mut Context<'_, '_>) {
        let is_flat = context.level.background.is_some();
        let mut setup = self.draft.without_behaviours(self.body, self.is_wall() && name != PLAYER, is_flat);
        setup.behaviours = self.draft.attachments(context).flatten().collect();
        let mut look = self.look.clone();
        if let Some(body) = setup.body.filter(|_| setup.is_solid && !is_flat) {
            looks::make_solid(&mut look, body);
        }
        context.level.looks.insert(name.to_owned(), look);
        context.rules.kinds.insert(name.to_owned(), Arc::new(setup));
    }
}

/// A kind that is spawned as it is has to have every key that its behaviours require.
pub(super) fn check_complete(sources: &Sources<'_>, context: &Context<'_, '_>) -> Result<()> {
    let spawned = context.references.iter().filter(|reference| reference.to == Referent::Entry("kinds"));
    let spawned = spawned.filter_map(|reference| sources.get(reference.name.as_str()));
    let mut whole = sources.values().filter(|source| !source.is_base).chain(spawned);
    whole.try_for_each(|source| source.draft.attachments(context).try_for_each(|attachment| attachment.map(drop)))
}
