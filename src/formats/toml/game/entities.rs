//! The entities of a game: those of kinds, and those that only have behaviours.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use glam::Vec3;

use super::context::{Context, Referent};
use super::kinds::Sources;
use super::looks::{self, Weight};
use super::scripts::Behaviours;
use super::setup::{Draft, centered_box, is_setup_key};
use crate::formats::toml::document::{Field, Result, Table};
use crate::formats::toml::entities::value;
use crate::formats::toml::rigid::{check_count, check_skin};
use crate::level::keys::{quoted, suggestion};
use crate::level::rules::Setup;
use crate::level::schema::ENTITY;
use crate::level::triggers::{PLAYER, PlayerStart, is_brush_map};
use crate::level::{Entity, Level, Named, Value};
use crate::scene::Bounds;

const MOST_ENTITIES: usize = 100_000;

/// What a table or a legend's character places, before it has a place.
#[derive(Clone)]
pub(super) struct Template {
    /// Its properties are the keys that only scripts understand, and its `name`.
    pub entity: Entity,
    pub setup: Option<Arc<Setup>>,
    pub look: Option<Arc<Level>>,
    pub weight: Weight,
}

/// Places things in a level, within its limits.
pub(super) struct Placer<'a, 'k> {
    pub kinds: Sources<'a>,
    pub known: &'k Behaviours,
    pub weight: Weight,
    /// The id of the table that placed each of the level's entities.
    ids: Vec<u32>,
    /// Each class that is no kind's, where it was first used with no behaviours; and that entity's name.
    unknown_classes: BTreeMap<(&'a str, Option<&'a str>), Field<'a>>,
}

impl<'a, 'k> Placer<'a, 'k> {
    pub fn new(kinds: Sources<'a>, known: &'k Behaviours, level: &Level) -> Self {
        Self { kinds, known, weight: Weight::of(level), ids: Vec::new(), unknown_classes: BTreeMap::new() }
    }

    /// Reads each `[[entity]]` again. `plain` has them as a level with no rules would.
    pub fn add_entities(
        &mut self,
        fields: &[Field<'a>],
        plain: Vec<Entity>,
        context: &mut Context<'_, '_>,
    ) -> Result<()> {
        for (&field, plain) in fields.iter().zip(plain) {
            let table = field.table()?;
            let mut template = self.read(table, context)?;
            template.entity.line = plain.line;
            let is_ours = template.setup.is_some() || plain.class == PLAYER;
            let at = table.field("at").filter(|at| is_ours || at.item_count() == Some(2));
            match at.map(|at| context.point(at)) {
                Some(Ok(at)) => self.add(&template, Some(at), field, context)?,
                Some(Err(error)) if is_ours => return Err(error),
                _ => self.add(&template, None, field, context)?,
            }
        }
        Ok(())
    }

    /// A kind as it is.
    pub fn of_kind(&mut self, name: Field<'a>, context: &mut Context<'_, '_>) -> Result<Template> {
        let class = name.text()?;
        if class != PLAYER {
            name.lookup("kind", &self.kinds)?;
        }
        let draft = self.kinds.get(class).map(|source| source.draft.clone()).unwrap_or_default();
        self.template(Entity::new(class), &draft, context)
    }

    /// A table that has a `class`.
    pub fn read(&mut self, table: Table<'a>, context: &mut Context<'_, '_>) -> Result<Template> {
        let class_field = table.require("class")?;
        let (class, known) = (class_field.text()?, self.known);
        let (source, is_walkers) = (self.kinds.get(class), is_walkers(class));
        let has_behaviours = table.fields().any(|field| field.key == "script" || known.contains_key(field.key));
        let is_ours = !is_walkers && (source.is_some() || has_behaviours || class == PLAYER);

        let mut entity = Entity::new(class);
        for field in table.fields().filter(|field| field.key != "class" && !(is_ours && is_setup_key(field.key, known)))
        {
            if is_ours && field.is_table() && field.key != "console" {
                let advice = suggestion(field.key, known.keys().map(String::as_str));
                context.warn(|| field.error(format_args!("{} is not a behaviour; {advice}", quoted(field.key))));
            }
            entity.properties.insert(field.key.to_owned(), value(field)?);
        }
        if !is_ours {
            if !is_walkers {
                let name = table.field("name").and_then(|name| name.text().ok());
                self.unknown_classes.entry((class, name)).or_insert(class_field);
            }
            return Ok(Template { entity, setup: None, look: None, weight: Weight::default() });
        }
        if let Some(name) = table.field("name")
            && context.level.names.contains_key(name.text()?)
            && (source.is_some() || class == PLAYER)
        {
            return Err(name.error("something else has this name, and an entity of a kind has a look of its own"));
        }
        let mut draft = source.map(|source| source.draft.clone()).unwrap_or_default();
        draft.add(table, known, context)?;
        self.template(entity, &draft, context)
    }

    fn template(&mut self, entity: Entity, draft: &Draft<'a>, context: &mut Context<'_, '_>) -> Result<Template> {
        let (level, is_flat) = (&*context.level, context.level.background.is_some());
        let named = entity.properties.get("name").and_then(|name| level.names.get(name.as_text()?));
        if let Some((_, field)) = draft.ragdoll {
            if entity.class == PLAYER {
                return Err(field.error("a player cannot be a ragdoll"));
            }
            let of_kind = level.looks.get(&entity.class).into_iter().flat_map(|look| look.at_rest.objects());
            let of_name = named.into_iter().flat_map(|named| named.objects.clone()).filter_map(|it| level.object(it));
            check_skin(of_kind.chain(of_name), field)?;
        }
        let source = self.kinds.get_mut(entity.class.as_str());
        let mut setup = match (&source, named) {
            (Some(source), _) => {
                // A wall that hides a trigger is still a wall.
                let only_triggers = draft.uses.iter().all(|known| known.behaviour.name == "trigger");
                let is_wall = source.is_wall() && only_triggers && entity.class != PLAYER;
                draft.without_behaviours(source.body, is_wall, is_flat)
            }
            (None, Some(named)) => Setup {
                body: draft.size.map(centered_box).or_else(|| body_of(named, level)),
                ..draft.without_behaviours(None, !is_flat, is_flat)
            },
            (None, None) => draft.without_behaviours(None, false, is_flat),
        };
        setup.behaviours = draft.attachments(context).collect::<Result<_>>()?;
        let (kind, mut look) = (context.rules.kinds.get(&entity.class), context.level.looks.get_mut(&entity.class));
        // Those of the kind that are not solid go on as they were, since only a solid entity's objects block.
        if let Some((look, body)) = look.as_mut().zip(setup.body).filter(|_| setup.is_solid && !is_flat) {
            looks::make_solid(look, body);
        }
        let setup = kind.filter(|own| ***own == setup).cloned().unwrap_or_else(|| setup.into());
        let weight = source.map_or_else(Weight::default, |source| {
            source.is_base = true;
            source.weight
        });
        Ok(Template { entity, setup: Some(setup), look: look.map(|look| look.at_rest.clone()), weight })
    }

    /// Adds an entity at a point of the world. `field` is what asks for it.
    pub fn add(
        &mut self,
        template: &Template,
        at: Option<Vec3>,
        field: Field<'_>,
        context: &mut Context<'_, '_>,
    ) -> Result<()> {
        let level = &mut *context.level;
        if level.entities.len() >= MOST_ENTITIES {
            return Err(field.error(format_args!("the game is over the limit of {MOST_ENTITIES} entities in a level")));
        }
        self.weight.add(template.weight, field)?;
        level.body_count += usize::from(template.setup.as_ref().is_some_and(|setup| setup.rigid_body.is_some()));
        check_count(level.body_count, field)?;
        let mut entity = template.entity.clone();
        entity.properties.extend(at.map(|at| ("at".to_owned(), Value::from(level.up().to_level(at)))));
        if let Some(setup) = &template.setup {
            context.rules.placed.insert(level.entities.len(), setup.clone());
        }
        level.entities.push(entity);
        self.ids.push(field.id());
        Ok(())
    }

    /// Warns of each class that nothing gives a meaning to. An entity that is referred to by name is a landmark.
    pub fn warn_of_classes(&self, context: &mut Context<'_, '_>) {
        // Its classes are Quake's.
        if is_brush_map(context.level) {
            return;
        }
        let targets = context.references.iter().filter(|reference| reference.to == Referent::Target);
        let landmarks: HashSet<_> = targets.map(|reference| reference.name.clone()).collect();
        for (&(class, name), field) in &self.unknown_classes {
            if !name.is_some_and(|name| landmarks.contains(name)) {
                let classes = self.kinds.keys().copied().chain(ENTITY.variants.iter().map(|class| class.name.as_str()));
                context.warn(|| {
                    let advice = suggestion(class, classes);
                    field.error(format_args!("{} is no kind, and this has no behaviours; {advice}", quoted(class)))
                });
            }
        }
    }

    /// The looks of a level's entities where they start. The level has its rules by now.
    pub fn looks_at_start(&self, level: &Level) -> Level {
        let (mut all, is_flat) = (looks::empty_like(level), level.background.is_some());
        let Some(rules) = &level.rules else { return all };
        let start = PlayerStart::read(level, "".as_ref()).ok().filter(|_| !is_flat);
        for (&index, setup) in &rules.placed {
            let Entity { class, properties, .. } = &level.entities[index];
            let Some(look) = level.looks.get(class) else { continue };
            let at = match start.filter(|_| class == PLAYER && !properties.contains_key("cell")) {
                Some(start) => start.eye - level.up().axis() * start.height,
                None => properties.get("at").and_then(Value::as_vector).unwrap_or_default(),
            };
            looks::place(&mut all, &look.at_rest, setup, level.up().to_world(at), is_flat, self.ids[index]);
        }
        all
    }
}

/// Whether it is one of the classes that the walker's own triggers are made of. These have no behaviours.
pub(super) fn is_walkers(class: &str) -> bool {
    class != PLAYER && ENTITY.variant(class).is_some()
}

/// That of some named things, from their place. The world works it out for objects alone.
pub(super) fn body_of(named: &Named, level: &Level) -> Option<Bounds> {
    let art =
        named.artworks.iter().filter_map(|&index| level.artwork(index)?.bounds(level.up())).reduce(Bounds::union)?;
    let Bounds { min, max } =
        named.objects.clone().filter_map(|index| level.object(index)?.bounds()).fold(art, Bounds::union);
    Some(looks::body_from(Bounds { min: min - named.at, max: max - named.at }, level))
}
