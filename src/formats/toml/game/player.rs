//! The keys that only `[kinds.player]` has.

use super::context::Context;
use crate::formats::toml::document::{Result, Table};
use crate::level::rules::PlayerView;
use crate::level::schema::game::{PLAYER_KEYS, VIEWS};
use crate::level::triggers::PLAYER;

pub(super) fn read(top: Table<'_>, context: &mut Context<'_, '_>) -> Result<()> {
    let Some(kind) = top.named("kinds")?.into_iter().find(|kind| kind.key == PLAYER) else { return Ok(()) };
    // Its other keys are those of any kind, and are checked with them.
    let (table, is_flat) = (kind.unchecked_table()?.with_type(&PLAYER_KEYS), context.level.background.is_some());
    let setup = &mut context.rules.player;
    if let Some(field) = table.field("view") {
        setup.view = Some(match (field.choice(&VIEWS)?, is_flat) {
            (PlayerView::FirstPerson | PlayerView::ThirdPerson, true) => {
                return Err(field.error("the view of a flat level is \"platformer\" or \"top-down\""));
            }
            (PlayerView::Platformer, false) => {
                return Err(field.error("a platformer is a flat level: give its `[canvas]` a `background`"));
            }
            (view, _) => view,
        });
    }
    let numbers = [
        ("height", &mut setup.height),
        ("speed", &mut setup.speed),
        ("jump", &mut setup.jump),
        ("gravity", &mut setup.gravity),
        ("fov", &mut setup.fov),
        ("distance", &mut setup.distance),
        ("mass", &mut setup.mass),
        ("strength", &mut setup.strength),
    ];
    for (key, number) in numbers {
        *number = table.get(key)?.or(*number);
    }
    Ok(())
}
