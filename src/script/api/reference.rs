//! The bindings as type definitions, and as the manual's tables.

use super::binding::{Binding, Body, Owner};

const LIBRARIES: [&str; 3] = ["game", "input", "camera"];

impl Binding {
    /// As a line of a table's type.
    fn declaration(&self) -> String {
        let ty = match (&self.body, self.owner, self.ty.strip_prefix('(')) {
            (Body::Function(_), Owner::Entity | Owner::Behaviour, Some(rest)) => {
                format!("(self: any{}{rest}", if rest.starts_with(')') { "" } else { ", " })
            }
            _ => self.ty.to_owned(),
        };
        format!("\t--- {}.\n\t{}: {ty},\n", self.help, self.name)
    }
}

pub(super) fn definitions(bindings: &[Binding]) -> String {
    let of = |owner| bindings.iter().filter(|it| it.owner == owner).map(Binding::declaration).collect::<String>();
    let libraries = LIBRARIES.map(|name| format!("declare {name}: {{\n{}}}\n\n", of(Owner::Library(name)))).concat();
    format!(
        "-- What glyphray gives to scripts. `glyphray new` writes this file for text editors, and the game never reads it.\n\n\
         export type Hit = {{ entity: Entity?, point: vector, normal: vector, distance: number }}\n\n\
         --- A hit of a rigid body. `entity` is the other one, unless that is scenery, and `normal` points away from it.\n\
         export type Contact = {{ entity: Entity?, point: vector, normal: vector, impulse: number, speed: number }}\n\n\
         export type Entity = {{\n{entity}}}\n\n\
         --- The `self` of a hook: an entity, with the behaviour's keys and whatever the script keeps there.\n\
         export type Behaviour = {{\n{entity}\t--- The entity alone, to compare with others and to keep.\n\tentity: Entity,\n\
         {behaviour}\t[string]: any,\n}}\n\n\
         {libraries}\
         declare player: Entity\n\
         declare vars: {{ [string]: any }}\n\
         declare host: {{ [string]: (...any) -> any }}\n",
        entity = of(Owner::Entity),
        behaviour = of(Owner::Behaviour),
    )
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::script::api::bindings;

    fn table(section: &str) -> String {
        let owner = match section {
            "Entity" => Owner::Entity,
            "Behaviour" => Owner::Behaviour,
            other => Owner::Library(LIBRARIES.into_iter().find(|name| *name == other).unwrap()),
        };
        let row = |binding: &Binding| {
            let (name, ty) = (binding.name, binding.ty.replace('|', "\\|").replace(" -> ()", ""));
            let shown = if ty.starts_with('(') { format!("{name}{ty}") } else { format!("{name}: {ty}") };
            let is_settable = matches!(binding.body, Body::Field { set: Some(_), .. });
            format!("| `{shown}`{} | {} |\n", if is_settable { ", settable" } else { "" }, binding.help)
        };
        let rows: String = bindings().iter().filter(|binding| binding.owner == owner).map(row).collect();
        format!("| `{section}` | Meaning |\n|---|---|\n{rows}")
    }

    /// `GLYPHRAY_UPDATE_DOCS=1` rewrites both.
    #[test]
    fn the_manual_and_the_definitions_are_those_of_the_bindings() {
        let read = |path| fs::read_to_string(path).unwrap_or_default().replace("\r\n", "\n");
        let (page, mut written) = (read("docs/script-api.md"), String::new());
        let mut lines = page.lines().peekable();
        while let Some(line) = lines.next() {
            written += &format!("{line}\n");
            if let Some(section) = line.strip_prefix("<!-- bindings: ").and_then(|rest| rest.strip_suffix(" -->")) {
                while lines.next_if(|line| line.starts_with('|')).is_some() {}
                written += &table(section);
            }
        }
        for binding in bindings() {
            assert!(written.contains(binding.help), "the page has no table for `{}`", binding.name);
        }
        for (path, text) in [("docs/script-api.md", written), ("behaviours/glyphray.d.luau", definitions(&bindings()))]
        {
            if std::env::var_os("GLYPHRAY_UPDATE_DOCS").is_some() {
                fs::write(path, text).unwrap();
            } else {
                assert!(read(path) == text, "{path} is out of date: run this test with GLYPHRAY_UPDATE_DOCS=1");
            }
        }
    }
}
