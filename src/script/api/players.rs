//! What `game` has for several players.

use super::binding::Api;
use super::variables;
use crate::script::convert::{Amount, Point};
use crate::script::runtime::Runtime;
use crate::world::{EntityId, STEP_SECONDS};

impl Runtime {
    fn lag_of(&self, id: EntityId) -> f32 {
        self.seats.borrow().get(&id).map_or(0.0, |seat| seat.lag as f32 * STEP_SECONDS)
    }
}

pub(super) fn declare(api: &mut Api) {
    let help = "What a player of a [hosted game](multiplayer.md) is called. No two have the same name. In a game for one, it is nil";
    api.function(["name_of", "(player: Entity) -> string?", help], |runtime, id: EntityId| {
        let world = runtime.world();
        Ok(world.player_of(id).and_then(|player| world.player_name(player)).map(str::to_owned))
    });
    let help = "[A player's own values](multiplayer.md#what-each-player-has) of the variables, which go with them from level to level";
    api.function(["vars_of", "(player: Entity) -> { [string]: any }", help], variables::of_player);
    let help = "The seconds by which what a guest sees is behind, up to 0.5. For anything else it is 0";
    api.function(["lag", "(player: Entity) -> number", help], |runtime, id| Ok(runtime.lag_of(id)));
    let ty = "(shooter: Entity, from: vector, by: vector, ago: number?) -> { Hit }";
    let help = "Each body on the way up to the first solid, the nearest first. They are where they were `ago`, which by default is the shooter's lag";
    api.function(["hitscan", ty, help], |runtime, (id, Point(from), Point(by), ago): (_, _, _, Option<Amount>)| {
        let seconds = ago.map_or(runtime.lag_of(id), |ago| ago.0);
        Ok(runtime.hitscan(id, [from, by], (seconds / STEP_SECONDS).round() as usize))
    });
}
