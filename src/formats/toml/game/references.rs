//! Checks that each name in an action or a behaviour's key is that of something.

use std::collections::BTreeSet;
use std::path::Path;

use super::context::{Context, Reference, Referent};
use crate::formats::io::error::LoadError;
use crate::formats::toml::document::Result;
use crate::formats::toml::rigid::joint_names;
use crate::formats::toml::tops::Tops;
use crate::level::Value;
use crate::level::keys::{quoted, suggestion};
use crate::level::rules::STOCK_SCREENS;
use crate::level::triggers::PLAYER;

/// A kind, a sound or a curve that does not exist is an error. The rest may come from another level or a script, and are warnings.
pub(super) fn check(tops: &Tops<'_>, context: &mut Context<'_, '_>) -> Result<()> {
    let defined = |table, stock: &[&'static str]| -> Result<BTreeSet<&str>> {
        Ok(tops.named(table)?.iter().map(|field| field.key).chain(stock.iter().copied()).collect())
    };
    let [kinds, sounds, screens, variables] = [
        defined("kinds", &[PLAYER])?,
        defined("sounds", &[])?,
        defined("screens", &STOCK_SCREENS)?,
        defined("vars", &[])?,
    ];
    let of_entities = context.level.entities.iter().filter_map(|it| it.properties.get("name").and_then(Value::as_text));
    let names: Vec<_> = of_entities.map(str::to_owned).chain(context.level.names.keys().cloned()).collect();
    let curves: Vec<_> = context.level.curves.keys().cloned().collect();
    let curves = curves.iter().map(String::as_str).collect();
    let joints = joint_names(tops)?;
    let targets = names.iter().chain(&joints).map(String::as_str).chain(["self", "other", PLAYER]).collect();

    for Reference { to, name, place } in std::mem::take(&mut context.references) {
        let (known, lack, is_fatal): (&BTreeSet<_>, _, _) = match to {
            Referent::Entry("kinds") => (&kinds, "unknown kind", true),
            Referent::Entry("sounds") => (&sounds, "unknown sound", true),
            Referent::Entry("curve") => (&curves, "unknown curve", true),
            Referent::Entry("screens") => (&screens, "there is no screen", false),
            Referent::Entry(_) => (&variables, "`[vars]` has no", false),
            Referent::Target => (&targets, "nothing is called", false),
            Referent::Level => {
                let path = tops.own().whole.node.source().path.parent().unwrap_or(Path::new("")).join(&name);
                if let Err(error) = context.assets.files.check(&path) {
                    context
                        .warn(|| LoadError::at(&place, format_args!("this exit leads nowhere: {}", error.headline())));
                }
                context.rules.exits.push(name);
                continue;
            }
        };
        let advice = || suggestion(&name, known.iter().copied());
        let fault = || LoadError::at(&place, format_args!("{lack} {}; {}", quoted(&name), advice()));
        match known.contains(name.as_str()) {
            true => {}
            false if is_fatal => return Err(fault()),
            false => context.warn(fault),
        }
    }
    Ok(())
}
