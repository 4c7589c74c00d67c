//! The questions that the art editor asks.

use glam::{BVec2, IVec2};

use super::values::ask_for_value;
use crate::app::editor::art::drawing::{CLEAR, Drawing};
use crate::app::editor::art::figure::{Asset, Frame, Part, add_stencil};
use crate::app::editor::art::palette::first_roles;
use crate::app::editor::art::{ArtEditor, Tool};
use crate::app::editor::document::Document;
use crate::app::editor::properties::Properties;
use crate::app::editor::source::{KeyPath, fresh_name};
use crate::app::editor::state::{Editor, Next, Outcome, Prompt};
use crate::app::widgets::Row;
use crate::scene::Stencil;

type Resize = fn(&Drawing, IVec2) -> Drawing;

const DEFAULT_SIZE: &str = "12 12";

/// An action for a menu of the art editor.
fn with_art(act: impl Fn(&mut ArtEditor, &mut Document) -> Outcome) -> impl Fn(&mut Editor) -> Outcome {
    move |editor| editor.art.as_mut().map_or(Ok(Next::Nothing), |art| act(art, &mut editor.document))
}

fn field(
    title: &str,
    hint: &str,
    text: &str,
    act: impl Fn(&mut ArtEditor, &mut Document, &str) -> Outcome + 'static,
) -> Outcome {
    Prompt::field(title, hint, text, move |editor, text| {
        with_art(|art, document| act(art, document, text.trim()))(editor)
    })
    .ask()
}

fn read_size(text: &str) -> Result<IVec2, String> {
    let words = text.split([' ', ',', 'x', 'X']).filter(|word| !word.is_empty());
    let sides: Option<Vec<_>> =
        words.map(|word| word.parse().ok().filter(|side| (1..=Stencil::MAX_SIDE as i32).contains(side))).collect();
    match sides.as_deref() {
        Some(&[side]) => Ok(IVec2::splat(side)),
        Some(&[width, height]) => Ok(IVec2::new(width, height)),
        _ => Err(format!("expected a width and a height, each from 1 to {}", Stencil::MAX_SIDE)),
    }
}

pub(super) fn ask_for_stencil(document: &Document) -> Outcome {
    let name = fresh_name("art", |name| document.source().get(&KeyPath::of(&["stencils", name])).is_some());
    let named = |editor: &mut Editor, name: &str| {
        let name = name.trim().to_owned();
        editor.document.source().check_free(&KeyPath::of(&["stencils", &name]))?;
        let sized = move |editor: &mut Editor, size: &str| {
            let (blank, palette) = (Drawing::from_fn(read_size(size)?, |_| CLEAR), KeyPath::of(&["palettes", &name]));
            editor.document.edit("a new stencil", |source| {
                add_stencil(source, &name, &blank)?;
                if source.get(&palette).is_none() { source.define(&palette, &first_roles()) } else { Ok(()) }
            })?;
            editor.open_art(Asset::Rows(KeyPath::of(&["stencils", &name])), None)?;
            Ok(Next::Say("Paint with the mouse, or with the arrows and space.".to_owned()))
        };
        Prompt::field("Its size", "The width and the height, in pixels", DEFAULT_SIZE, sized).ask()
    };
    Prompt::field("A new stencil", "Its name", &name, named).ask()
}

pub(super) fn ask_for_role() -> Outcome {
    field("A new role", "One letter, digit or sign, which stands for it in the rows", "", |art, document, text| {
        let role = text.parse().ok().filter(|role: &char| role.is_ascii_graphic() && *role != CLEAR);
        art.role = role.ok_or("a role is one ASCII character, other than a dot")?;
        art.ask_for_color(document)
    })
}

impl Editor {
    pub(super) fn open_art(&mut self, asset: Asset, sprite: Option<KeyPath>) -> Outcome {
        self.art = Some(ArtEditor::new(&self.document, asset, sprite)?);
        Ok(Next::Nothing)
    }

    pub(super) fn list_art(&self) -> Outcome {
        self.choose_art("Pixel art", |editor, asset| editor.open_art(asset, None))
    }

    pub(super) fn ask_for_art_to_place(&self) -> Outcome {
        self.choose_art("Which art?", |editor, asset| editor.open_art(asset, None).and_then(|_| editor.place_art()))
    }

    fn choose_art(&self, title: &str, act: fn(&mut Editor, Asset) -> Outcome) -> Outcome {
        let (all, mut prompt) = (Asset::all(self.document.source()), Prompt::menu(title));
        if all.is_empty() {
            return ask_for_stencil(&self.document);
        }
        for (asset, kind) in all {
            prompt.add(Row::new(asset.name(), kind), move |editor| act(editor, asset.clone()));
        }
        prompt.add(Row::new("a new stencil", ""), |editor| ask_for_stencil(&editor.document));
        prompt.ask()
    }

    pub(super) fn place_art(&mut self) -> Outcome {
        let Some(art) = &self.art else { return Ok(Next::Nothing) };
        let looks = art.frame.looks(self.document.source(), &art.paints.key_path);
        self.level.add_art(&mut self.document, &art.frame.asset, looks).inspect(|_| self.art = None).map(Next::from)
    }
}

impl ArtEditor {
    pub(super) fn ask_for_color(&self, document: &Document) -> Outcome {
        if self.role == CLEAR {
            return Err("the eraser has no colour: choose a role, or r adds one".to_owned());
        }
        ask_for_value(document.source(), &self.paints.key_path.join(self.role))
    }

    pub(super) fn ask_for_palette(&self, document: &Document) -> Outcome {
        let (mut prompt, current) = (Prompt::menu("Palette"), self.paints.key_path.clone());
        prompt.add(Row::new("edit this one", "its rules and patterns; del removes a role"), move |editor| {
            editor.properties = Some(Properties::new(&editor.document, current.clone(), "palette", None));
            Ok(Next::Nothing)
        });
        prompt.add(Row::new("a new one", "which starts as a copy"), |_| {
            field("A new palette", "Its name", "", |art, document, name| {
                let (key_path, source) = (KeyPath::of(&["palettes", name]), document.source());
                let roles = source.get(&art.paints.key_path).map_or_else(first_roles, |table| table.entries());
                document.edit("a new palette", |source| source.define(&key_path, &roles))?;
                art.use_palette(key_path);
                Ok(Next::Nothing)
            })
        });
        for name in document.source().names(&KeyPath::of(&["palettes"])) {
            prompt.add(
                Row::new(&name, ""),
                with_art(move |art, _| {
                    art.use_palette(KeyPath::of(&["palettes", &name]));
                    Ok(Next::Nothing)
                }),
            );
        }
        prompt.ask()
    }

    pub(super) fn ask_to_mirror(&self) -> Outcome {
        let mut prompt = Prompt::menu("Mirror");
        for (label, axes) in [("across", BVec2::new(true, false)), ("down", BVec2::new(false, true))] {
            prompt.add(
                Row::new(label, "flips the drawing"),
                with_art(move |art, document| art.redraw(document, "mirror", |old| old.flipped(axes)).map(Next::from)),
            );
        }
        let label = if self.is_symmetric { "one half" } else { "both halves" };
        prompt.add(
            Row::new(label, "for what is painted from now on"),
            with_art(|art, _| {
                art.is_symmetric ^= true;
                Ok(Next::Nothing)
            }),
        );
        prompt.ask()
    }

    pub(super) fn ask_for_size(&self) -> Outcome {
        let (mut prompt, size) = (Prompt::menu("Resize"), self.part().drawing.size);
        let ways: [(_, _, Resize); 2] = [
            ("its room", "adds or cuts at the right and the bottom", Drawing::resized),
            ("its picture", "stretches it", Drawing::stretched),
        ];
        for (label, about, resize) in ways {
            prompt.add(Row::new(label, about), move |_| {
                field(
                    "Its size",
                    "The width and the height, in pixels",
                    &format!("{} {}", size.x, size.y),
                    move |art, document, text| {
                        let size = read_size(text)?;
                        art.canvas.refit();
                        art.redraw(document, "resize", |old| resize(old, size)).map(Next::from)
                    },
                )
            });
        }
        prompt.ask()
    }

    pub(super) fn ask_for_frame(&self) -> Outcome {
        let mut prompt = Prompt::menu("Add a frame");
        for (label, about, is_redrawn) in [
            ("to draw", format!("with its own copy of `{}`", self.part().name), true),
            ("to pose", "with the same drawings, to shift".to_owned(), false),
        ] {
            prompt.add(
                Row::new(label, about),
                with_art(move |art, document| {
                    let frame = document.edit("a new frame", |source| {
                        let frame = art.frame.push_copy(source)?;
                        if is_redrawn { frame.redraw(source, art.part) } else { Ok(()) }.map(|()| frame)
                    })?;
                    art.go_to(frame);
                    art.tool = if is_redrawn { Tool::Pencil } else { Tool::Shift };
                    Ok(Next::Say("The frame before shows faintly. Comma and full stop go between frames.".to_owned()))
                }),
            );
        }
        prompt.ask()
    }

    pub(super) fn ask_for_drawing(&self, document: &Document) -> Outcome {
        if !self.is_figure() {
            return Err("a lone stencil has one drawing; a adds a frame".to_owned());
        }
        let (part, mut prompt) = (self.part(), Prompt::menu(format!("`{}` in this frame", self.part().name)));
        let choices = self.frame.choices(document.source(), part);
        let shown = choices.iter().map(|choice| (choice.clone(), Some(choice.clone()), true));
        let rest = choices.is_empty().then(|| ("shown".to_owned(), None, true)).into_iter().chain([(
            "hidden".to_owned(),
            None,
            false,
        )]);
        for (label, choice, is_shown) in shown.chain(rest) {
            let part = Part { choice, is_shown, ..part.clone() };
            prompt.add(
                Row::new(label, ""),
                with_art(move |art, document| {
                    document.edit("a frame's drawing", |source| art.frame.set(source, &part)).map(|()| Next::Nothing)
                }),
            );
        }
        prompt.add(
            Row::new("a new copy", "to draw on without changing other frames"),
            with_art(|art, document| {
                document
                    .edit("a new drawing", |source| art.frame.spelt_out(source)?.redraw(source, art.part))
                    .map(|()| Next::Nothing)
            }),
        );
        prompt.ask()
    }

    pub(super) fn ask_for_pose(&self, document: &Document) -> Outcome {
        let mut prompt = Prompt::menu("Poses and parts");
        for pose in self.frame.asset.poses(document.source()).into_iter().filter(|_| self.is_figure()) {
            let (frame, is_current) = (Frame { pose: pose.clone(), ..self.frame.at(0) }, pose == self.frame.pose);
            let count = frame.count(document.source());
            prompt.add(
                Row::new(pose, format!("{count} frame{}", if count == 1 { "" } else { "s" })),
                with_art(move |art, _| {
                    art.go_to(frame.clone());
                    Ok(Next::Nothing)
                }),
            );
            if is_current {
                prompt.start_at_last();
            }
        }
        if document.source().get(&self.frame.pose_key_path()).is_some() {
            prompt.add(
                Row::new("speed", "of this pose"),
                with_art(|art, document| {
                    ask_for_value(document.source(), &art.frame.pose_key_path().join("frame_time"))
                }),
            );
        }
        prompt.add(Row::new("a new pose", "which starts with this frame"), |_| {
            field("A new pose", "Its name", "", |art, document, name| {
                art.go_to(document.edit("a new pose", |source| art.frame.add_pose(source, name))?);
                Ok(Next::Nothing)
            })
        });
        prompt.add(Row::new("a new part", "in front of the others"), |_| {
            field("A new part", "Its name", "", |art, document, name| {
                let blank = Drawing::from_fn(art.part().drawing.size, |_| CLEAR);
                art.go_to(document.edit("a new part", |source| art.frame.add_part(source, name, &blank))?);
                art.part = usize::MAX;
                Ok(Next::Nothing)
            })
        });
        if self.is_figure() {
            prompt.add(Row::new("all its keys", "such as where each part rests"), |editor| {
                let asset = editor.art.as_ref().map(|art| &art.frame.asset);
                editor.properties =
                    asset.map(|asset| Properties::new(&editor.document, asset.key_path(), &asset.name(), None));
                Ok(Next::Nothing)
            });
        }
        prompt.ask()
    }
}
