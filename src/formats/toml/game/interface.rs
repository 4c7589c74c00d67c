//! `[[hud]]`, `[screens]` and `[controls]`.

use super::context::Context;
use crate::formats::toml::document::{Field, Result, Table};
use crate::formats::toml::sheet::{self, stencils};
use crate::input::{CONTROL_NAMES, Control};
use crate::level::keys::{Node, quoted, suggestion};
use crate::level::rules::{ChoiceSetup, HudItem, Icon, ScreenSetup};
use crate::level::schema::game::{ANCHORS, MOST_CHOICES, MOST_KEYS, STOCK_CHOICES};

/// Each costs time in every step.
const MOST_ITEMS: usize = 256;

pub(super) fn read(top: Table<'_>, context: &mut Context<'_, '_>) -> Result<()> {
    for field in top.each("hud")? {
        check_room(field, context.rules.interface.hud.len(), "HUD items")?;
        let item = read_item(field.table()?, context)?;
        context.rules.interface.hud.push(item);
    }
    for field in top.named("screens")? {
        check_room(field, context.rules.interface.screens.len(), "screens")?;
        let screen = read_screen(field.table()?, context)?;
        context.rules.interface.screens.insert(field.key.to_owned(), screen);
    }
    for field in top.named("controls")? {
        check_room(field, context.rules.interface.controls.len(), "controls")?;
        context.rules.interface.controls.insert(field.key.to_owned(), read_controls(field)?);
    }
    Ok(())
}

fn check_room(field: Field<'_>, so_far: usize, noun: &str) -> Result<()> {
    if so_far < MOST_ITEMS {
        return Ok(());
    }
    Err(field.error(format_args!("a level may have up to {MOST_ITEMS} {noun}")))
}

fn read_item(table: Table<'_>, context: &mut Context<'_, '_>) -> Result<HudItem> {
    if table.any_of(&["text", "icon", "bar"]).is_none() {
        return Err(table.whole.error("a HUD item needs a `text`, an `icon` or a `bar`"));
    }
    let needs: [(_, &[_]); 4] =
        [("count", &["icon"]), ("palette", &["icon"]), ("width", &["bar"]), ("max", &["bar", "count"])];
    for (key, needed) in needs {
        if let Some(field) = table.field(key).filter(|_| table.any_of(needed).is_none()) {
            return Err(field.error(format_args!("`{key}` goes with `{}`", needed.join("` or `"))));
        }
    }
    let mut expression = |key| table.get_with(key, |field| context.expression(field));
    Ok(HudItem {
        when: expression("when")?,
        count: expression("count")?,
        bar: expression("bar")?,
        max: expression("max")?,
        text: table.get_with("text", |field| context.template(field))?,
        icon: table.get_with("icon", |field| read_icon(field, context))?,
        palette: table.get_with("palette", |field| sheet::palette(field, &context.level.sheet.palettes))?,
        anchor: table.choice("anchor", &ANCHORS)?,
        width: table.value("width")?,
        color: table.value("color")?,
    })
}

fn read_icon(field: Field<'_>, context: &Context<'_, '_>) -> Result<Icon> {
    let stencils = &context.level.sheet.stencils;
    // An emoji often comes with a variation selector.
    let text = field.node.as_text().filter(|&name| !stencils.contains_key(name));
    match text.and_then(|text| text.trim_end_matches(['\u{fe0e}', '\u{fe0f}']).parse().ok()) {
        Some(character) => Ok(Icon::Glyph(character)),
        None => stencils::read(field, stencils).map(Icon::Stencil),
    }
}

fn read_screen(table: Table<'_>, context: &mut Context<'_, '_>) -> Result<ScreenSetup> {
    Ok(ScreenSetup {
        when: table.get_with("when", |field| context.expression(field))?,
        title: table.get_with("title", |field| context.template(field))?,
        text: table.get_with("text", |field| context.template(field))?,
        color: table.get("color")?,
        sound: table.get_with("sound", |field| context.sound(field))?,
        choices: table.get_with("choices", |field| {
            some_of(field, MOST_CHOICES, "choices")?.into_iter().map(|choice| read_choice(choice, context)).collect()
        })?,
    })
}

fn read_choice(field: Field<'_>, context: &mut Context<'_, '_>) -> Result<ChoiceSetup> {
    if field.is_text() {
        return Field { key: "choice", ..field }.choice(&STOCK_CHOICES).map(ChoiceSetup::from);
    }
    let table = field.table()?;
    Ok(ChoiceSetup {
        does: table.choice("does", &STOCK_CHOICES)?,
        text: table.get_with("text", |field| context.template(field))?,
        when: table.get_with("when", |field| context.expression(field))?,
        actions: table.get_with("actions", |field| context.actions(field))?,
    })
}

fn some_of<'a>(field: Field<'a>, most: usize, noun: &str) -> Result<Vec<Field<'a>>> {
    let items = field.list()?;
    if (1..=most).contains(&items.len()) { Ok(items) } else { Err(field.expected(format_args!("1 to {most} {noun}"))) }
}

fn read_controls(field: Field<'_>) -> Result<Vec<Control>> {
    let control = |field: Field<'_>| {
        let name = field.text()?;
        Control::named(name).ok_or_else(|| {
            let advice = suggestion(name, CONTROL_NAMES.map(|(name, _)| name));
            field.error(format_args!(
                "{} is neither one character nor a key that a game may use; {advice}",
                quoted(name)
            ))
        })
    };
    if field.is_text() { vec![field] } else { some_of(field, MOST_KEYS, "keys")? }.into_iter().map(control).collect()
}
