//! The wind, and letting go of a cloth's pins.

use mlua::Error;

use super::binding::Api;
use crate::scene::Wind;
use crate::script::convert::{Amount, Point};
use crate::world::EntityId;

pub(super) fn declare_for_entities(api: &mut Api) {
    let help = "Lets go of one of its [cloth's](cloth.md#pins) pins, counted from 1; or of them all";
    api.function(["unpin", "(pin: number?) -> ()", help], |runtime, (id, pin): (EntityId, Option<Amount>)| {
        let index = pin.map(|Amount(number)| (number as usize).wrapping_sub(1));
        match (runtime.world.borrow_mut().unpin(id, index), pin) {
            (true, _) => Ok(()),
            (false, Some(Amount(number))) => {
                Err(Error::runtime(format!("this entity has no cloth with a pin {number}")))
            }
            (false, None) => Err(Error::runtime("this entity has no cloth with pins")),
        }
    });
}

pub(super) fn declare_for_game(api: &mut Api) {
    api.function(
        ["wind", "() -> (vector, number)", "The [wind's](cloth.md#wind) velocity and gusts"],
        |runtime, ()| {
            let wind = runtime.world().wind();
            Ok((Point(wind.velocity), wind.gusts))
        },
    );
    let help = "Changes the wind. Its gusts, from 0 to 1, stay as they are unless they are given";
    api.function(
        ["set_wind", "(velocity: vector, gusts: number?) -> ()", help],
        |runtime, (Point(velocity), gusts): (Point, Option<Amount>)| {
            let mut world = runtime.world.borrow_mut();
            let gusts = gusts.map_or(world.wind().gusts, |Amount(gusts)| gusts);
            if gusts > 1.0 {
                return Err(mlua::Error::runtime(format!("gusts should be from 0 to 1, not {gusts}")));
            }
            world.set_wind(Wind::new(velocity).with_gusts(gusts));
            Ok(())
        },
    );
}
