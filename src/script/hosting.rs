//! What a host asks of the scripts.

use mlua::Function;

use super::Scripts;
use crate::world::{EntityId, World};

const IS_RELEVANT: &str = "is_relevant";

/// Each of these takes a player's figure.
impl Scripts {
    /// Starts the behaviours of a player who has just been spawned, unless the level has.
    pub fn join(&mut self, world: &mut World, figure: EntityId) {
        self.with(world, |runtime| {
            if !runtime.seats.borrow().contains_key(&figure) {
                runtime.add_seat(figure);
            }
            runtime.name_player();
            runtime.attach_or_report(figure);
            runtime.init(figure);
            runtime.tell_game(figure, "player_joined", figure);
        });
    }

    /// Call it before the player is removed.
    pub fn leave(&mut self, world: &mut World, figure: EntityId) {
        self.with(world, |runtime| {
            runtime.tell_game(figure, "player_left", figure);
            runtime.seats.borrow_mut().remove(&figure);
            runtime.asking.borrow_mut().retain(|(_, asked)| *asked != Some(figure));
            runtime.forget(figure);
        });
    }

    /// Says whether a script has taken the line.
    pub fn chat(&mut self, world: &mut World, figure: EntityId, text: &str) -> bool {
        self.with(world, |runtime| runtime.tell_game(figure, "player_said", (figure, text))).unwrap_or(false)
    }

    /// Has a player act in all that is asked of the scripts, until the next call or step.
    pub fn act_as(&mut self, figure: EntityId) {
        if let Some(runtime) = self.0.as_ref().filter(|runtime| runtime.seats.borrow().contains_key(&figure)) {
            runtime.acting.set(Some(figure));
            let _ = runtime.lua.globals().raw_set("player", figure);
        }
    }

    /// Whether the game has a rule of its own for what guests are sent.
    pub fn has_relevance_rule(&self) -> bool {
        self.0.as_ref().is_some_and(|runtime| {
            let instances = runtime.game.get().map(|&game| runtime.instances_of(game)).unwrap_or_default();
            instances.iter().any(|it| it.script.functions.raw_get::<Function>(IS_RELEVANT).is_ok())
        })
    }

    /// What that rule says of each entity. With `None`, it leaves that one to the usual rule.
    pub fn relevance(&mut self, world: &mut World, figure: EntityId, entities: &[EntityId]) -> Vec<Option<bool>> {
        self.peek(world, |runtime| {
            let instances = runtime.game.get().map(|&game| runtime.instances_of(game)).unwrap_or_default();
            let rules = instances
                .iter()
                .filter_map(|it| Some((it, it.script.functions.raw_get::<Function>(IS_RELEVANT).ok()?)));
            let rules: Vec<_> = rules.collect();
            let verdict = |&id: &EntityId| {
                let mut verdicts = rules.iter().filter(|_| runtime.exists(id));
                verdicts
                    .find_map(|(it, rule)| runtime.call::<Option<bool>>(it, rule, (&it.state, id, figure)).flatten())
            };
            entities.iter().map(verdict).collect()
        })
    }
}
