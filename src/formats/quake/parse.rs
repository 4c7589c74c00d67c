//! The text of a `.map` file.

use glam::{DVec2, DVec3};

use crate::formats::io::error::LoadError;
use crate::formats::io::source::{Source, is_space};
use crate::level::geometry::{Brush, ControlPoint, LARGEST, Patch};
use crate::level::keys::quoted;

type Result<T> = std::result::Result<T, LoadError>;

pub(super) struct MapEntity<'a> {
    pub line: usize,
    pub keys: Vec<(&'a str, &'a str)>,
    pub brushes: Vec<MapBrush<'a>>,
    pub patches: Vec<MapPatch<'a>>,
}

impl<'a> MapEntity<'a> {
    /// Of two keys with one name, the last counts.
    pub fn text(&self, key: &str) -> Option<&'a str> {
        self.keys.iter().rfind(|(name, _)| *name == key).map(|(_, value)| *value)
    }

    pub fn class(&self) -> &'a str {
        self.text("classname").unwrap_or_default()
    }

    pub fn is_part_of_world(&self) -> bool {
        ["worldspawn", "func_group", "func_detail", "func_detail_wall", "func_detail_fence"].contains(&self.class())
    }

    /// Whether its `spawnflags` keep it out of a game for one player, at the normal skill.
    pub fn is_absent(&self) -> bool {
        const NOT_IN_NORMAL: u32 = 512;
        self.number(&["spawnflags"]).is_some_and(|flags| flags as u32 & NOT_IN_NORMAL != 0)
    }

    /// The first of these keys whose value starts with `N` numbers.
    pub fn numbers<const N: usize>(&self, keys: &[&str]) -> Option<[f32; N]> {
        let number = |word: &str| word.parse().ok().filter(|number: &f32| f64::from(number.abs()) <= LARGEST);
        let numbers =
            |text: &str| text.split_whitespace().take(N).map(number).collect::<Option<Vec<_>>>()?.try_into().ok();
        keys.iter().find_map(|key| numbers(self.text(key)?))
    }

    pub fn number(&self, keys: &[&str]) -> Option<f32> {
        self.numbers(keys).map(|[number]| number)
    }
}

pub(super) struct MapBrush<'a> {
    pub line: usize,
    pub faces: Vec<MapFace<'a>>,
}

/// One of Quake III's.
pub(super) struct MapPatch<'a> {
    pub line: usize,
    pub texture: &'a str,
    /// Or why its points make none.
    pub patch: std::result::Result<Patch, String>,
}

pub(super) struct MapFace<'a> {
    /// Clockwise, seen from outside.
    pub points: [DVec3; 3],
    pub texture: &'a str,
    /// In Valve's layout, the directions of the texture's rows and columns. They take the place of the rotation.
    pub axes: Option<[DVec3; 2]>,
    pub offset: DVec2,
    pub rotation: f64,
    pub scale: DVec2,
}

pub(super) fn entities(source: Source<'_>) -> Result<Vec<MapEntity<'_>>> {
    let (mut parser, mut entities) = (Parser { source, rest: source.text, line: 1 }, Vec::new());
    while parser.peek().is_some() {
        entities.push(parser.entity()?);
    }
    Ok(entities)
}

struct Parser<'a> {
    source: Source<'a>,
    rest: &'a str,
    line: usize,
}

impl<'a> Parser<'a> {
    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        self.line += taken.bytes().filter(|&byte| byte == b'\n').count();
        taken
    }

    /// The next character that is neither space nor comment.
    fn peek(&mut self) -> Option<char> {
        loop {
            self.take(self.rest.len() - self.rest.trim_start_matches(is_space).len());
            if !self.rest.starts_with("//") && !self.rest.starts_with(';') {
                return self.rest.chars().next();
            }
            self.take(self.rest.find('\n').unwrap_or(self.rest.len()));
        }
    }

    fn unexpected(&mut self, wanted: &str) -> LoadError {
        match self.word(|_| false) {
            "" => self.source.error(self.source.end(), format_args!("the file is cut short: expected {wanted}")),
            word => self.source.error(word, format_args!("expected {wanted}, not {}", quoted(word))),
        }
    }

    fn accept(&mut self, mark: char) -> bool {
        self.peek() == Some(mark) && !self.take(1).is_empty()
    }

    fn expect(&mut self, mark: char) -> Result<()> {
        if self.accept(mark) { Ok(()) } else { Err(self.unexpected(&format!("`{mark}`"))) }
    }

    fn word(&mut self, ends: impl Fn(char) -> bool) -> &'a str {
        self.peek();
        self.take(self.rest.find(|character| is_space(character) || ends(character)).unwrap_or(self.rest.len()))
    }

    /// Text in quotes, with its escapes left in.
    fn string(&mut self) -> Result<&'a str> {
        self.expect('"')?;
        // A path may end in a backslash, so a quote that ends its line is never an escaped one.
        let closes = |&at: &usize| {
            !self.rest[..at].ends_with('\\')
                || self.rest[at + 1..].trim_start_matches([' ', '\t']).starts_with(['\n', '}'])
        };
        let end = self.rest.match_indices('"').map(|(at, _)| at).find(closes);
        let end = end.ok_or_else(|| self.source.error(&self.rest[..0], "this text has no closing quote"))?;
        Ok(&self.take(end + 1)[..end])
    }

    fn numbers<const N: usize>(&mut self) -> Result<[f64; N]> {
        let mut numbers = [0.0; N];
        for number in &mut numbers {
            let word = self.word(|character| "()[]}".contains(character));
            if word.is_empty() {
                return Err(self.unexpected("a number"));
            }
            *number = self.source.number(word)?;
            if !(-LARGEST..=LARGEST).contains(number) {
                return Err(self.source.error(word, format_args!("a number may be up to {LARGEST} either way")));
            }
        }
        Ok(numbers)
    }

    fn enclosed<const N: usize>(&mut self, [open, close]: [char; 2]) -> Result<[f64; N]> {
        self.expect(open)?;
        let numbers = self.numbers()?;
        self.expect(close).map(|()| numbers)
    }

    fn entity(&mut self) -> Result<MapEntity<'a>> {
        self.expect('{')?;
        let mut entity = MapEntity { line: self.line, keys: Vec::new(), brushes: Vec::new(), patches: Vec::new() };
        while !self.accept('}') {
            if self.peek() == Some('"') {
                entity.keys.push((self.string()?, self.string()?));
            } else if !self.accept('{') {
                return Err(self.unexpected("a key in quotes, a brush or `}`"));
            } else if self.peek().is_some() && self.rest.starts_with("patchDef") {
                entity.patches.push(self.patch()?);
            } else {
                entity.brushes.push(self.brush()?);
            }
        }
        Ok(entity)
    }

    fn texture(&mut self) -> Result<&'a str> {
        if self.peek() == Some('"') { self.string() } else { Ok(self.word(|_| false)) }
    }

    /// Items up to the `)` of a `(`.
    fn items<T>(&mut self, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.expect('(')?;
        std::iter::from_fn(|| (!self.accept(')')).then(|| item(self))).collect()
    }

    /// `patchDef2`; or `patchDef3`, which only adds to the numbers before the points.
    fn patch(&mut self) -> Result<MapPatch<'a>> {
        let line = self.line;
        self.word(|character| character == '{');
        self.expect('{')?;
        let (texture, _sizes) = (self.texture()?, self.items(Self::numbers::<1>)?);
        let point = |parser: &mut Self| {
            let [x, y, z, u, v] = parser.enclosed(['(', ')'])?;
            // Neighbours must agree on their edges, in spite of an editor's rounding errors.
            let position = (DVec3::new(x, y, z) / Brush::COARSEST).round() * Brush::COARSEST;
            Ok(ControlPoint { position, uv: DVec2::new(u, v) })
        };
        let patch = Patch::new(self.items(|parser| parser.items(point))?);
        self.expect('}').and_then(|()| self.expect('}')).map(|()| MapPatch { line, texture, patch })
    }

    fn brush(&mut self) -> Result<MapBrush<'a>> {
        let mut brush = MapBrush { line: self.line, faces: Vec::new() };
        while !self.accept('}') {
            if self.rest.starts_with("brushDef") {
                return Err(self
                    .source
                    .error(&self.rest[..8], "brush primitives are not read: save the map as Standard or Valve"));
            }
            if brush.faces.len() == Brush::MOST_FACES {
                return Err(self
                    .source
                    .error(&self.rest[..0], format_args!("a brush may have up to {} faces", Brush::MOST_FACES)));
            }
            brush.faces.push(self.face()?);
        }
        Ok(brush)
    }

    fn face(&mut self) -> Result<MapFace<'a>> {
        let mut point = || self.enclosed(['(', ')']).map(DVec3::from);
        let points = [point()?, point()?, point()?];
        let texture = self.texture()?;
        let (axes, offset) = if self.peek() == Some('[') {
            let [[ux, uy, uz, u], [vx, vy, vz, v]] = [self.enclosed(['[', ']'])?, self.enclosed(['[', ']'])?];
            (Some([DVec3::new(ux, uy, uz), DVec3::new(vx, vy, vz)]), [u, v])
        } else {
            (None, self.numbers()?)
        };
        let [rotation, scale @ ..] = self.numbers::<3>()?;
        // Later games add flags.
        while self.peek().is_some_and(|next| next == '-' || next.is_ascii_digit()) {
            self.word(|character| character == '}');
        }
        let scale = scale.map(|scale| if scale == 0.0 { 1.0 } else { scale });
        Ok(MapFace { points, texture, axes, offset: offset.into(), rotation, scale: scale.into() })
    }
}
