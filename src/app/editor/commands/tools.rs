//! The commands that build a level. Most have a capital letter, and `/` lists them all.

use glam::{DVec2, DVec3, Vec3};

use crate::app::editor::level::{Kept, SketchTool, materials};
use crate::app::editor::properties::swatch;
use crate::app::editor::state::{Editor, Next, Outcome, Prompt};
use crate::app::widgets::Row;
use crate::formats::toml_writer::numbers;
use crate::level::geometry::LARGEST;
use crate::scene::Color;

type Command = fn(&mut Editor) -> Outcome;

/// Each with its key, if it has one, and its help.
const COMMANDS: [(&str, Option<char>, &str, Command); 21] = [
    ("draw a brush", Some('N'), "by two corners", |it| it.sketch(SketchTool::Brush)),
    ("draw a room", Some('R'), "by two corners", |it| it.sketch(SketchTool::Room)),
    ("reshape", Some('e'), "pick faces, edges, points or doorways", |it| {
        it.level.reshape(&it.document).map(Next::from)
    }),
    ("extrude", Some('E'), "the picked face", |it| it.level.extrude(&mut it.document).map(Next::from)),
    ("clip", Some('X'), "cut it along a line", |it| it.sketch(SketchTool::Clip)),
    ("hollow", Some('H'), "leave walls a grid step thick", |it| it.level.hollow(&mut it.document).map(Next::from)),
    ("subtract", Some('O'), "cut it out of what it overlaps", |it| it.level.subtract(&mut it.document).map(Next::from)),
    ("paint", Some('M'), "a material, on things or faces", |it| it.ask_for_paint()),
    ("align", Some('T'), "the texture of a face", |it| it.level.align(&it.document).map(Next::from)),
    ("pick by a frame", Some('V'), "all that is within it", |it| it.sketch(SketchTool::Frame)),
    ("pick everything", None, "", |it| {
        it.level.pick_all(&it.document);
        Ok(Next::Nothing)
    }),
    ("group", Some('G'), "or ungroup", |it| it.level.group(&mut it.document).map(Next::from)),
    ("make a kind", None, "of what is picked, to place many", |it| it.ask_for_kind()),
    ("copy", Some('Y'), "", |it| it.level.copy(&it.document).map(Next::from)),
    ("paste", Some('P'), "at the dot", |it| it.level.paste(&mut it.document).map(Next::from)),
    ("move to", Some(':'), "a place that you type", |it| it.ask_for_place()),
    ("move the dot", Some('0'), "where new things go", |it| it.sketch(SketchTool::Dot)),
    ("add to the fly-through", Some('F'), "this view", |it| {
        it.level.add_view_to_flight(&mut it.document).map(Next::from)
    }),
    ("watch the fly-through", None, "", |it| it.level.watch_flight(&it.document).map(Next::from)),
    ("bake", Some('B'), "the light, and show it", Editor::bake),
    ("play", Some('p'), "from here", Editor::play),
];

/// Each with its help, its size and its sill in the player's heights, and whether it is arched.
const OPENINGS: [(&str, &str, [f64; 3], bool); 4] = [
    ("doorway", "in the wall of a room nearest the dot", [1.25, 1.9, 0.0], false),
    ("arched doorway", "in a room's wall", [1.25, 1.9, 0.0], true),
    ("window", "in a room's wall", [1.0, 1.0, 0.6], false),
    ("arched window", "in a room's wall", [0.6, 1.25, 0.9], true),
];

pub(super) fn command_for(key: char) -> Option<Command> {
    COMMANDS.iter().find(|command| command.1 == Some(key)).map(|command| command.3)
}

pub(super) fn list_commands() -> Outcome {
    let mut prompt = Prompt::menu("Commands");
    for (name, key, help, command) in COMMANDS {
        prompt.add(Row::new(name, format!("{}  {help}", key.unwrap_or(' '))), command);
    }
    prompt.ask()
}

pub(super) fn add_openings(prompt: &mut Prompt) {
    for (name, help, [width, height, sill], is_arched) in OPENINGS {
        prompt.add(Row::new(name, help), move |editor| {
            editor.level.add_doorway(&mut editor.document, DVec2::new(width, height), sill, is_arched).map(Next::from)
        });
    }
}

impl Editor {
    fn sketch(&mut self, tool: SketchTool) -> Outcome {
        self.level.start_sketch(tool, &self.document).map(Next::from)
    }

    /// Takes the dot as a sketch's next point.
    pub(super) fn place_point(&mut self) -> Outcome {
        let layout = self.layout();
        let (plane, said) = self.level.place_point(&mut self.document, layout)?;
        let Some(plane) = plane else { return Ok(said.into()) };
        let mut prompt =
            Prompt::question("Keep which side?", "Left and right are as you go along the line, from its first point.");
        for (name, kept) in [("both", Kept::Both), ("left", Kept::Before), ("right", Kept::Behind)] {
            prompt.add(Row::new(name, ""), move |editor| {
                editor.level.clip(&mut editor.document, plane, kept).map(Next::from)
            });
        }
        prompt.ask()
    }

    /// For what is picked; or for the dot, as a sketch's next point.
    pub(super) fn ask_for_place(&self) -> Outcome {
        let go = |editor: &mut Editor, text: &str| {
            let numbers: Result<Vec<f64>, _> =
                text.split([' ', ',']).filter(|word| !word.is_empty()).map(str::parse).collect();
            let place = match numbers.as_deref() {
                Ok(&[x, y]) if editor.document.level().background.is_some() => Some(DVec3::new(x, y, 0.0)),
                Ok(&[x, y, z]) => Some(DVec3::new(x, y, z)),
                _ => None,
            };
            let place = place
                .filter(|it| it.is_finite() && it.abs().max_element() <= LARGEST)
                .ok_or("give three numbers, such as 1 0 -2.5")?;
            editor.level.move_to(place, &mut editor.document)?;
            editor.place_point()
        };
        let now = self.level.place_to_type(&self.document);
        Prompt::field("Move to", "X, Y and Z", &numbers(now).join(" "), go).ask()
    }

    fn ask_for_kind(&self) -> Outcome {
        self.level.kind_parts()?;
        let make =
            |editor: &mut Editor, name: &str| editor.level.make_kind(&mut editor.document, name.trim()).map(Next::from);
        Prompt::field("A new kind", "Its name", "", make).ask()
    }

    /// A room has three materials, so it is first asked which.
    fn ask_for_paint(&self) -> Outcome {
        if !self.level.can_be_painted() {
            return Err("pick something to paint".to_owned());
        }
        if self.level.picked().iter().any(|thing| thing.table_kind() != "room") {
            return self.ask_for_material("material");
        }
        let mut prompt = Prompt::menu("Paint what?");
        for (name, key) in [("walls", "material"), ("floor", "floor"), ("ceiling", "ceiling")] {
            prompt.add(Row::new(name, ""), move |editor| editor.ask_for_material(key));
        }
        prompt.ask()
    }

    /// It starts at the one that was painted last.
    fn ask_for_material(&self, key: &'static str) -> Outcome {
        let (mut prompt, own) = (Prompt::menu("Which material?"), &self.document.level().materials);
        let of_level = own.iter().map(|(name, material)| {
            let texture = material.0.texture.as_ref().map_or(Vec3::ONE, |it| it.picture.mean_color().0);
            (name.clone(), "", Some(Color(material.0.color.0 * texture).to_srgb8()))
        });
        let stock = materials::stock().iter().filter(|it| !own.contains_key(&it.key));
        let stock = stock.map(|it| {
            (it.key.clone(), "new to this level", it.descendants().filter_map(|it| swatch(it.as_text()?)).last())
        });
        for (name, help, swatch) in of_level.chain(stock) {
            let is_last = self.level.material.as_ref() == Some(&name);
            let row = Row { swatch, ..Row::new(&name, help) };
            prompt.add(row, move |editor| editor.level.paint(&mut editor.document, &name, key).map(Next::from));
            if is_last {
                prompt.start_at_last();
            }
        }
        prompt.ask()
    }
}
