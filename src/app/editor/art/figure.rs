//! What is being drawn, as the text has it: a lone stencil is a figure of one part and one frame.

use glam::IVec2;

use super::drawing::Drawing;
use crate::app::editor::source::{KeyPath, Node, NodeKind, Source, fresh_name};
use crate::formats::toml_writer::{Entries, list, quote};

/// The stencil or the figure that is edited.
#[derive(Clone, Debug, PartialEq)]
pub enum Asset {
    Rows(KeyPath),
    Figure(String),
}

/// A frame of a figure's pose.
#[derive(Clone, Debug)]
pub struct Frame {
    pub asset: Asset,
    pub pose: String,
    pub index: usize,
}

/// A part as a frame has it.
#[derive(Clone, Debug)]
pub struct Part {
    pub name: String,
    pub rows: KeyPath,
    pub drawing: Drawing,
    pub rest: IVec2,
    pub offset: IVec2,
    /// None for its usual drawing.
    pub choice: Option<String>,
    pub is_shown: bool,
}

impl Part {
    pub fn corner(&self) -> IVec2 {
        self.rest + self.offset
    }

    pub fn role_at(&self, at: IVec2) -> Option<char> {
        self.drawing.get(at - self.corner()).filter(|&role| self.is_shown && role != super::drawing::CLEAR)
    }
}

/// Where the rows are that a key gives, by name or in place.
fn resolve(source: &Source, key_path: KeyPath) -> KeyPath {
    source.get(&key_path).and_then(Node::as_text).map_or(key_path, |name| KeyPath::of(&["stencils", name]))
}

fn sprites(source: &Source) -> Vec<(KeyPath, &Node)> {
    let of_kinds =
        source.names(&KeyPath::of(&["kinds"])).into_iter().map(|kind| KeyPath::of(&["kinds", &kind, "sprite"]));
    [KeyPath::of(&["sprite"])].into_iter().chain(of_kinds).flat_map(|key_path| source.tables(&key_path)).collect()
}

impl Asset {
    pub fn of_rows(source: &Source, key_path: KeyPath) -> Self {
        Self::Rows(resolve(source, key_path))
    }

    /// All that the level has, each with its kind.
    pub fn all(source: &Source) -> Vec<(Self, &'static str)> {
        let named = |table: &str| {
            source
                .names(&KeyPath::of(&[table]))
                .into_iter()
                .map(|name| KeyPath::of(&[table, &name]))
                .collect::<Vec<_>>()
        };
        let in_sprites = sprites(source).into_iter().map(|(key_path, _)| key_path.join("stencil")).collect();
        let rows = [(named("stencils"), "stencil"), (named("glyphs"), "glyph"), (in_sprites, "in a sprite")];
        let rows = rows.into_iter().flat_map(|(all, kind)| all.into_iter().map(move |key_path| (key_path, kind)));
        let rows = rows
            .filter(|(key_path, _)| source.get(key_path).and_then(Drawing::read).is_some())
            .map(|(key_path, kind)| (Self::Rows(key_path), kind));
        source
            .names(&KeyPath::of(&["figures"]))
            .into_iter()
            .map(|name| (Self::Figure(name), "figure"))
            .chain(rows)
            .collect()
    }

    pub fn name(&self) -> String {
        match self {
            Self::Rows(key_path) if key_path.0[0] == "sprite" => key_path.parent().0.join(" "),
            Self::Rows(key_path) => key_path.last().to_owned(),
            Self::Figure(name) => name.clone(),
        }
    }

    /// The key and the value by which a sprite shows it.
    pub fn reference(&self, source: &Source) -> (String, String) {
        match self {
            Self::Figure(name) => ("figure".to_owned(), quote(name)),
            Self::Rows(key_path) if key_path.0[0] == "stencils" => ("stencil".to_owned(), quote(key_path.last())),
            Self::Rows(key_path) => {
                ("stencil".to_owned(), source.get(key_path).map(|rows| rows.inline()).unwrap_or_default())
            }
        }
    }

    /// The sprites that show it.
    pub fn users(&self, source: &Source) -> Vec<KeyPath> {
        let shows_it = |(key_path, table): &(KeyPath, &Node)| match self {
            Self::Figure(name) => table.text("figure") == Some(name),
            Self::Rows(rows) => resolve(source, key_path.join("stencil")) == *rows,
        };
        sprites(source).into_iter().filter(shows_it).map(|(key_path, _)| key_path).collect()
    }

    pub fn key_path(&self) -> KeyPath {
        match self {
            Self::Rows(key_path) => key_path.clone(),
            Self::Figure(name) => KeyPath::of(&["figures", name]),
        }
    }

    pub fn poses(&self, source: &Source) -> Vec<String> {
        Some(source.names(&self.key_path().join("poses")))
            .filter(|poses| !poses.is_empty())
            .unwrap_or_else(|| vec!["rest".to_owned()])
    }
}

impl Frame {
    fn frames(&self) -> KeyPath {
        self.asset.key_path().join("poses").join(&self.pose).join("frames")
    }

    pub fn count(&self, source: &Source) -> usize {
        source.tables(&self.frames()).len().max(1)
    }

    pub fn at(&self, index: usize) -> Self {
        Self { index, ..self.clone() }
    }

    fn part_key_path(&self, name: &str) -> KeyPath {
        self.asset.key_path().join("parts").join(name)
    }

    /// From back to front, with those that it hides.
    pub fn parts(&self, source: &Source) -> Vec<Part> {
        let part = |name: &str, rows: KeyPath, rest| {
            let (rows, name) = (resolve(source, rows), name.to_owned());
            Some(Part {
                name,
                drawing: Drawing::read(source.get(&rows)?)?,
                rows,
                rest,
                offset: IVec2::ZERO,
                choice: None,
                is_shown: true,
            })
        };
        let posed = |table: &Node| {
            let change = source.get(&self.frames().join(self.index).join(&table.key));
            let items: Vec<_> = change.iter().flat_map(|change| &change.children).collect();
            let choice = change.into_iter().chain(items.first().copied()).find_map(Node::as_text);
            let (rows, choices) =
                (self.part_key_path(&table.key).join("rows"), table.get("rows").filter(|rows| rows.is_table()));
            let rows = choice
                .or(choices.and_then(|choices| Some(choices.children.first()?.key.as_str())))
                .map_or(rows.clone(), |key| rows.join(key));
            let offset: Vec<_> = items.iter().filter_map(|item| Some(item.as_number()? as i32)).collect();
            Some(Part {
                offset: <[i32; 2]>::try_from(offset).unwrap_or_default().into(),
                choice: choice.map(str::to_owned),
                is_shown: change
                    .map_or(table.flag("hidden") != Some(true), |change| change.form != NodeKind::Flag(false)),
                ..part(&table.key, rows, table.pair("at").unwrap_or_default())?
            })
        };
        match &self.asset {
            Asset::Rows(key_path) => Vec::from_iter(part(&self.asset.name(), key_path.clone(), IVec2::ZERO)),
            Asset::Figure(_) => source
                .get(&self.asset.key_path().join("parts"))
                .iter()
                .flat_map(|parts| &parts.children)
                .filter_map(posed)
                .collect(),
        }
    }

    pub fn choices(&self, source: &Source, part: &Part) -> Vec<String> {
        let rows = self.part_key_path(&part.name).join("rows");
        if source.get(&rows).is_some_and(Node::is_table) { source.names(&rows) } else { Vec::new() }
    }

    /// Writes out what is implied, so that it can be changed: a stencil becomes a figure, and a figure gets its pose.
    pub fn spelt_out(&self, source: &mut Source) -> Result<Self, String> {
        let mut frame = self.clone();
        if let Asset::Rows(rows) = &self.asset {
            if rows.0[0] != "stencils" {
                return Err("only a stencil with a name can have frames and parts; n makes one".to_owned());
            }
            let name = fresh_name(rows.last(), |name| source.get(&KeyPath::of(&["figures", name])).is_some());
            frame.asset = Asset::Figure(name.clone());
            source.set(&frame.part_key_path("body"), &format!("{{ rows = {} }}", quote(rows.last())))?;
            for sprite in self.asset.users(source) {
                source.set(&sprite.join("figure"), &quote(&name))?;
                source.remove(&sprite.join("stencil"))?;
            }
        }
        if source.get(&frame.frames()).is_none() {
            source.set_lines(&frame.frames(), &["{}".to_owned()])?;
        }
        Ok(frame)
    }

    /// Makes the frame show a part so.
    pub fn set(&self, source: &mut Source, part: &Part) -> Result<(), String> {
        let key_path = self.spelt_out(source)?.frames().join(self.index).join(&part.name);
        let is_usually_hidden =
            source.get(&self.part_key_path(&part.name)).and_then(|table| table.flag("hidden")) == Some(true);
        let offset = part.offset.to_array().map(|pixels| pixels.to_string());
        match (part.choice.as_deref().map(quote), part.offset) {
            (choice, offset)
                if part.is_shown != is_usually_hidden
                    && (!part.is_shown || choice.is_none() && offset == IVec2::ZERO) =>
            {
                source.remove(&key_path)
            }
            _ if !part.is_shown => source.set(&key_path, "false"),
            (choice, IVec2::ZERO) => source.set(&key_path, choice.as_deref().unwrap_or("true")),
            (choice, _) => source.set(&key_path, &list(choice.into_iter().chain(offset))),
        }
    }

    /// Adds a copy of this frame at the end of its pose, and returns that.
    pub fn push_copy(&self, source: &mut Source) -> Result<Self, String> {
        let frame = self.spelt_out(source)?;
        let entries = source.get(&frame.frames().join(frame.index)).map(|table| table.entries()).unwrap_or_default();
        source.push(&frame.frames(), &entries)?;
        Ok(frame.at(frame.count(source) - 1))
    }

    pub fn remove(&self, source: &mut Source) -> Result<(), String> {
        if self.count(source) == 1 {
            return Err("this is its only frame".to_owned());
        }
        source.remove(&self.frames().join(self.index))
    }

    /// Gives a part a copy of its drawing, for this frame alone.
    pub fn redraw(&self, source: &mut Source, part: usize) -> Result<(), String> {
        let mut part = self.parts(source).into_iter().nth(part).ok_or("there is no such part")?;
        let rows = self.part_key_path(&part.name).join("rows");
        if source.get(&rows).is_some_and(|rows| !rows.is_table()) {
            source.set(&rows, &format!("{{ drawing = {} }}", source.as_written(&rows).replace('\r', "")))?;
        }
        let stem = if part.rows.0[0] == "stencils" {
            part.rows.last().to_owned()
        } else {
            format!("{}_{}", self.asset.name(), part.name)
        };
        let stencil = add_stencil(source, &stem, &part.drawing)?;
        let choice = fresh_name("drawing", |name| source.get(&rows.join(name)).is_some());
        source.set(&rows.join(&choice), &quote(&stencil))?;
        (part.choice, part.is_shown) = (Some(choice), true);
        self.set(source, &part)
    }

    pub fn add_part(&self, source: &mut Source, name: &str, drawing: &Drawing) -> Result<Self, String> {
        let frame = self.spelt_out(source)?;
        source.check_free(&frame.part_key_path(name))?;
        let stencil = add_stencil(source, &format!("{}_{name}", frame.asset.name()), drawing)?;
        source.set(&frame.part_key_path(name), &format!("{{ rows = {} }}", quote(&stencil)))?;
        Ok(frame)
    }

    /// It starts with this frame.
    pub fn add_pose(&self, source: &mut Source, name: &str) -> Result<Self, String> {
        let frame = self.spelt_out(source)?;
        let new = Self { pose: name.to_owned(), index: 0, ..frame.clone() };
        source.check_free(&new.frames().parent())?;
        let first = source.get(&frame.frames().join(frame.index)).map(|table| table.inline()).unwrap_or_default();
        source.set_lines(&new.frames(), &[first])?;
        // With one pose, they did not have to say which.
        for sprite in frame.asset.users(source) {
            if source.get(&sprite.join("pose")).is_none() {
                source.set(&sprite.join("pose"), &quote(&frame.pose))?;
            }
        }
        Ok(new)
    }

    pub fn pose_key_path(&self) -> KeyPath {
        self.frames().parent()
    }

    /// What a sprite needs besides, to show this pose in a palette.
    pub fn looks(&self, source: &Source, palette: &KeyPath) -> Entries {
        let palette = if palette.0[0] == "palettes" {
            Some(quote(palette.last()))
        } else {
            source.get(palette).map(|table| table.inline())
        };
        let pose = (self.asset.poses(source).len() > 1).then(|| quote(&self.pose));
        [("pose", pose), ("palette", palette)]
            .into_iter()
            .filter_map(|(key, value)| Some((key.to_owned(), value?)))
            .collect()
    }
}

/// Returns the name that it got.
pub fn add_stencil(source: &mut Source, name: &str, drawing: &Drawing) -> Result<String, String> {
    let name = fresh_name(name, |name| source.get(&KeyPath::of(&["stencils", name])).is_some());
    source.set_lines(&KeyPath::of(&["stencils", &name]), &drawing.quoted_rows()).map(|()| name)
}
