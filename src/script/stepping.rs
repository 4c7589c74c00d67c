//! The order of things in a step.

use std::rc::Rc;

use glam::Vec3;
use mlua::{Function, MultiValue, Value as LuaValue};

use super::contacts::{Pair, difference};
use super::convert::{Point, Text, to_lua};
use super::instance::Instance;
use super::runtime::Runtime;
use crate::scene::Bounds;
use crate::world::{Entity, EntityId, STEP_SECONDS, WorldEvent};

/// The action that uses what is in front of the player.
pub(crate) const USE: &str = "use";
const COLLIDE: &str = "collide";
/// How far from their body a player can use things, in metres: in the world, and on the canvas.
const REACH: [f32; 2] = [1.6, 0.75];
/// The cosine of the widest angle from the way that they face.
const LEAST_AHEAD: f32 = 0.5;

impl Runtime {
    /// Gives every entity its behaviours. Each goes on from the world's saved state if it is there, or else starts.
    pub fn start(&self) {
        let saved = self.take_saved();
        let game = saved.as_ref().map(|saved| saved.game).filter(|&game| self.exists(game));
        let game = game.unwrap_or_else(|| self.world.borrow_mut().spawn(Entity::new("game")));
        self.game.get_or_init(|| game);
        self.name_player();
        // The game's own come first, so that actions are ready.
        let others = self.world().entities().map(|(id, _)| id).filter(|&id| id != game).collect::<Vec<_>>();
        let entities = [vec![game], others].concat();
        for &id in &entities {
            self.attach_or_report(id);
        }
        if let Some(saved) = saved {
            self.restore(saved);
        }
        let is_named = |&figure: &EntityId| {
            self.world().player_of(figure).is_some_and(|it| self.world().player_name(it).is_some())
        };
        self.figures().into_iter().filter(is_named).for_each(|figure| self.add_seat(figure));
        entities.into_iter().for_each(|id| self.init(id));
    }

    pub fn attach_or_report(&self, id: EntityId) {
        if let Err(error) = self.attach(id) {
            self.report(&self.path.display().to_string(), &error);
        }
    }

    pub fn step(&self) {
        self.budget.next_step();
        self.outputs.set(0);
        self.has_stepped.set(true);
        self.bodies.take();
        self.navigator.borrow_mut().begin_step(&mut self.world.borrow_mut());
        self.acting.take();
        self.name_player();
        if !self.seats.borrow().is_empty() {
            self.remember_bodies();
        }

        self.follow_events();
        self.feel_touches();
        self.offer_use();
        for instance in self.all_instances(|it| it.script.step.is_some() || !it.timers.borrow().is_empty()) {
            self.fire_timers(&instance);
            if let Some(step) = &instance.script.step {
                self.call::<()>(&instance, step, (&instance.state, STEP_SECONDS));
            }
        }
        self.advance_actions(STEP_SECONDS);
    }

    fn advance_actions(&self, seconds: f32) {
        if let Some(actions) = self.actions() {
            self.hook(&actions, "advance", seconds);
        }
    }

    /// Takes in what the game has spawned, removed and sent since the last step.
    fn follow_events(&self) {
        let events = self.world().events().to_vec();
        for event in events {
            match event {
                WorldEvent::Spawned(id) => {
                    self.attach_or_report(id);
                    self.init(id);
                }
                WorldEvent::Removed(id) => self.forget(id),
                WorldEvent::Splash { entity, liquid, point, speed } => self.splash(entity, liquid, point, speed),
                WorldEvent::Message { name, entity, value } => {
                    let arguments = MultiValue::from_iter(to_lua(&self.lua, &value));
                    let receivers =
                        entity.map_or_else(|| self.all_instances(|_| true), |id| self.instances_of(id).to_vec());
                    receivers.iter().for_each(|instance| _ = self.deliver(instance, &name, &arguments));
                }
                WorldEvent::Contact { entity, other, point, normal, impulse, speed } => {
                    let other = other.map(|other| self.world().figure_of(other));
                    // What a bone meets, its ragdoll does.
                    let whole = |id| self.world().ragdoll_of(id).unwrap_or(id);
                    let (entity, other) = (whole(entity), other.map(whole));
                    if other == Some(entity) {
                        continue;
                    }
                    self.tell_of_contact(entity, other, [point, normal], [impulse, speed]);
                    other
                        .into_iter()
                        .for_each(|it| self.tell_of_contact(it, Some(entity), [point, -normal], [impulse, speed]));
                }
                _ => {}
            }
        }
    }

    fn tell_of_contact(
        &self,
        id: EntityId,
        other: Option<EntityId>,
        [point, normal]: [Vec3; 2],
        [impulse, speed]: [f32; 2],
    ) {
        let contact = || {
            let table = self.lua.create_table_from([("point", Point(point)), ("normal", Point(normal))])?;
            table.raw_set("entity", other.filter(|&other| self.exists(other)))?;
            table.raw_set("impulse", impulse)?;
            table.raw_set("speed", speed).map(|()| table)
        };
        for instance in
            self.instances_of(id).iter().filter(|it| it.script.functions.raw_get::<Function>(COLLIDE).is_ok())
        {
            contact().into_iter().for_each(|contact| _ = self.hook(instance, COLLIDE, contact));
        }
    }

    /// Tells what has come into a liquid, and the liquid.
    fn splash(&self, entity: EntityId, liquid: Option<EntityId>, point: Vec3, speed: f32) {
        let entity = self.world().figure_of(entity);
        for (id, other) in [(entity, liquid)].into_iter().chain(liquid.map(|liquid| (liquid, Some(entity)))) {
            let arguments = self.lua.pack_multi((other, Point(point), speed)).unwrap_or_default();
            self.instances_of(id).iter().for_each(|instance| _ = self.deliver(instance, "splash", &arguments));
        }
    }

    fn feel_touches(&self) {
        let now: Rc<[Pair]> = {
            let instances = self.instances.borrow();
            let feels = |them: &Rc<[Rc<Instance>]>| them.iter().any(|instance| instance.script.feels_touch);
            let listens = |id| instances.get(&id).is_some_and(feels);
            if instances.values().any(feels) { self.bodies().pairs(listens).into() } else { Rc::default() }
        };
        let before = self.contacts.replace(now.clone());
        for (hook, pairs) in [("leave", difference(&before, &now)), ("touch", difference(&now, &before))] {
            // What an earlier hook has removed touches nothing more.
            for (id, other) in pairs.filter(|&(_, other)| self.exists(other)) {
                self.acting_as(Some(other), || {
                    self.instances_of(id).iter().for_each(|it| _ = self.hook(it, hook, other))
                });
            }
        }
    }

    fn offer_use(&self) {
        let seated = Vec::from_iter(self.seats.borrow().keys().copied());
        if seated.is_empty() {
            self.prompt.replace(self.player().and_then(|figure| self.offer_use_to(figure)));
        }
        for figure in seated {
            let prompt = self.acting_as(Some(figure), || self.offer_use_to(figure));
            self.seats.borrow_mut().entry(figure).and_modify(|seat| seat.prompt = prompt);
        }
    }

    /// Gives the prompt.
    fn offer_use_to(&self, figure: EntityId) -> Option<String> {
        let (id, prompt) = self.usable_by(figure)?;
        // A dialogue has one place in its lines, so it talks to one player at a time.
        if self.asking.borrow().iter().any(|(asker, asked)| asker.entity == id && asked.is_some()) {
            return None;
        }
        if self.with_input(|input| input.has_action(USE) && input.was_pressed(USE)) == Some(true) {
            let usable =
                self.instances_of(id).iter().filter(|it| self.prompt_of(it).is_some()).cloned().collect::<Vec<_>>();
            usable.iter().for_each(|instance| _ = self.hook(instance, USE, figure));
        }
        Some(prompt)
    }

    /// An instance can be used if it has the hook, and its `prompt` is not false.
    fn prompt_of(&self, instance: &Instance) -> Option<String> {
        if !instance.script.is_usable || !self.is_running(instance) {
            return None;
        }
        match instance.state.get("prompt").ok()? {
            LuaValue::Nil => Some("Use".to_owned()),
            prompt => self.lua.unpack(prompt).ok().map(|Text(prompt)| prompt),
        }
    }

    /// Of what is within reach, ahead and not behind a wall, the one that is most nearly faced.
    fn usable_by(&self, figure: EntityId) -> Option<(EntityId, String)> {
        if !self.instances.borrow().values().flat_map(|them| them.iter()).any(|it| it.script.is_usable) {
            return None;
        }
        let (own, reach, ahead) = {
            let world = self.world();
            (world.body(figure)?, REACH[usize::from(world.is_flat())] * world.unit(), world.facing(figure))
        };
        let (from, bodies) = (own.center(), self.bodies());
        let offer = |(body, id): (Bounds, EntityId)| {
            let prompt = self.instances_of(id).iter().find_map(|instance| self.prompt_of(instance))?;
            let world = self.world();
            let level = |offset: Vec3| if world.is_flat() { offset } else { offset.with_y(0.0) };
            let to_nearest = from.max(body.min).min(body.max) - from;
            let is_touched = level(to_nearest).abs().cmple(own.size() / 2.0).all();
            let aheadness =
                [to_nearest, body.center() - from].map(|offset| level(offset).normalize_or_zero().dot(ahead));
            let is_offered = (is_touched || aheadness[0].max(aheadness[1]) > LEAST_AHEAD)
                && world.cast(from, to_nearest * 0.98, &[figure, id]).is_none();
            is_offered.then(|| (aheadness[1] - to_nearest.length() / reach, id, prompt))
        };
        let near = bodies.within(Bounds { min: own.min - reach, max: own.max + reach }).filter(|&(_, id)| id != figure);
        near.filter_map(offer).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id, prompt)| (id, prompt))
    }

    fn fire_timers(&self, instance: &Instance) {
        if instance.timers.borrow().is_empty() {
            return;
        }
        let now = self.world().time() + f64::from(STEP_SECONDS) / 2.0;
        let due: Vec<_> = instance.timers.borrow_mut().extract_if(.., |timer| timer.due <= now).collect();
        for timer in due {
            self.deliver(instance, &timer.message, &MultiValue::new());
        }
    }
}

/// What happens while the game stands still under a window.
impl Runtime {
    pub fn answer(&self, choice: usize) {
        let oldest = self.asking.borrow().iter().position(|(_, asked)| *asked == self.seated_player());
        let asker = oldest.and_then(|oldest| self.asking.borrow_mut().remove(oldest));
        if let Some(instance) = asker.and_then(|(key, _)| self.instance(&key)) {
            self.hook(&instance, "answer", choice + 1);
        }
        // Twice, for the lists that the first ones start.
        self.advance_actions(0.0);
        self.advance_actions(0.0);
    }

    pub fn run_now(&self, actions: &crate::level::Value) {
        if let (Ok(actions), Some(&game)) = (to_lua(&self.lua, actions), self.game.get()) {
            self.enqueue(actions, game, self.player());
        }
        self.advance_actions(0.0);
    }
}
