//! Bitmap fonts in BDF, the Glyph Bitmap Distribution Format.
//!
//! The crates for it are abandoned or under other licences, and none limits what a file may ask for.

use std::path::Path;

use glam::{IVec2, ivec2};

use super::error::LoadError;
use crate::scene::Stencil;

const LARGEST_SIDE: i32 = 128;
/// GNU Unifont has about 14 million.
const MOST_PIXELS: usize = 1 << 25;

/// The lines of a file, as words.
struct Lines<'a> {
    path: &'a Path,
    text: &'a str,
    rest: std::str::Lines<'a>,
    /// The last that was read.
    line: &'a str,
}

impl<'a> Lines<'a> {
    /// The first word of the next line that has one.
    fn keyword(&mut self) -> Result<&'a str, LoadError> {
        let line = self.rest.find(|line| !line.trim().is_empty());
        self.line = line.ok_or_else(|| self.error("the font ends here, with no ENDFONT"))?;
        Ok(self.line.split_whitespace().next().unwrap_or_default())
    }

    /// The numbers after the keyword, each within `most` of 0.
    fn numbers<const N: usize>(&self, most: i32) -> Result<[i32; N], LoadError> {
        let words = self.line.split_whitespace().skip(1).take(N);
        let numbers = words.map_while(|word| word.parse().ok().filter(|number| (-most..=most).contains(number)));
        let fault = |_| self.error(&format!("this line should have {N} whole numbers, of up to {most}"));
        Vec::from_iter(numbers).try_into().map_err(fault)
    }

    fn bounding_box(&self) -> Result<BoundingBox, LoadError> {
        let [width, height, left, bottom] = self.numbers(LARGEST_SIDE)?;
        if width.min(height) < 0 {
            return Err(self.error("a size cannot be negative"));
        }
        Ok(BoundingBox { size: ivec2(width, height), left, top: bottom + height })
    }

    fn error(&self, cause: &str) -> LoadError {
        let start = self.line.as_ptr().addr() - self.text.as_ptr().addr();
        LoadError::in_text(self.path, self.text, start..start + self.line.len(), cause)
    }
}

/// From the pen, which is on the baseline. Y is up.
#[derive(Clone, Copy)]
struct BoundingBox {
    size: IVec2,
    left: i32,
    top: i32,
}

/// A stencil for each character, as wide as its advance and as high as the font, with `#` for ink.
/// A glyph's encoding is taken to be Unicode, of which ASCII and Latin-1 are the start.
pub(in crate::formats) fn parse(text: &str, path: &Path) -> Result<Vec<(char, Stencil)>, LoadError> {
    let mut lines = Lines { path, text, rest: text.lines(), line: &text[..0] };
    if !text.trim_start().starts_with("STARTFONT") {
        return Err(LoadError::new(path, "this is not a BDF font, which begins with STARTFONT"));
    }
    let (mut glyphs, mut font_box, mut pixels) = (Vec::new(), None, 0);
    loop {
        match lines.keyword()? {
            "FONTBOUNDINGBOX" => font_box = Some(lines.bounding_box()?).filter(|whole| whole.size.y > 0),
            "STARTCHAR" => {
                let whole = font_box.ok_or_else(|| lines.error("a FONTBOUNDINGBOX with a height has to come first"))?;
                let (character, stencil) = read_glyph(&mut lines, whole)?;
                pixels += stencil.size().element_product() as usize;
                glyphs.extend(character.map(|character| (character, stencil)));
                if pixels > MOST_PIXELS {
                    return Err(lines.error(&format!("the font is over the limit of {MOST_PIXELS} pixels")));
                }
            }
            "ENDFONT" if glyphs.is_empty() => return Err(lines.error("the font has no characters")),
            "ENDFONT" => return Ok(glyphs),
            _ => {}
        }
    }
}

/// Reads up to ENDCHAR. Ink that reaches into a neighbour's place is cut off.
fn read_glyph(lines: &mut Lines<'_>, font_box: BoundingBox) -> Result<(Option<char>, Stencil), LoadError> {
    let (mut character, mut advance, mut own) = (None, font_box.size.x, font_box);
    loop {
        match lines.keyword()? {
            "ENCODING" => character = u32::try_from(lines.numbers::<1>(i32::MAX)?[0]).ok().and_then(char::from_u32),
            "DWIDTH" => [advance] = lines.numbers(LARGEST_SIDE)?,
            "BBX" => own = lines.bounding_box()?,
            "BITMAP" => break,
            "STARTCHAR" | "ENDCHAR" | "ENDFONT" => return Err(lines.error("this character has no BITMAP")),
            _ => {}
        }
    }
    let mut rows = vec![vec![b'.'; advance.max(1) as usize]; font_box.size.y as usize];
    for y in (font_box.top - own.top..).take(own.size.y as usize) {
        let digits: Option<Vec<_>> = lines.keyword()?.chars().map(|digit| digit.to_digit(16)).collect();
        let digits = digits.filter(|digits| 4 * digits.len() >= own.size.x as usize);
        let fault = || lines.error(&format!("this should be a row of {} pixels, in hexadecimal", own.size.x));
        let digits = digits.ok_or_else(fault)?;
        for x in (0..own.size.x).filter(|x| digits[*x as usize / 4] & (8 >> (x % 4)) != 0) {
            if let Some(pixel) = rows.get_mut(y as usize).and_then(|row| row.get_mut((own.left + x) as usize)) {
                *pixel = b'#';
            }
        }
    }
    if lines.keyword()? != "ENDCHAR" {
        return Err(lines.error(&format!("ENDCHAR should follow {} rows", own.size.y)));
    }
    let stencil = Stencil::new(rows.iter().map(|row| String::from_utf8_lossy(row)));
    Ok((character, stencil.expect("the rows are even, and neither empty nor large")))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const FONT: &str = "STARTFONT 2.1\nCOMMENT two letters\nFONTBOUNDINGBOX 4 5 0 -1\nCHARS 3\n\
        STARTCHAR j\nENCODING 106\nDWIDTH 4 0\nBBX 2 4 1 -1\nBITMAP\n40\n00\n40\n80\nENDCHAR\n\
        STARTCHAR unnamed\nENCODING -1\nBBX 0 0 0 0\nBITMAP\nENDCHAR\n\
        STARTCHAR heart\nENCODING 9829\nDWIDTH 10 0\nBBX 9 1 0 3\nBITMAP\nA080\nENDCHAR\nENDFONT\n";

    fn read(text: &str) -> Result<Vec<(char, Vec<String>)>, LoadError> {
        let glyphs = parse(text, Path::new("a.bdf"))?;
        Ok(glyphs.into_iter().map(|(character, stencil)| (character, stencil.rows().collect())).collect())
    }

    #[test]
    fn glyphs_stand_on_one_baseline_and_are_as_wide_as_their_advance() {
        let glyphs = read(&FONT.replace('\n', "\r\n")).unwrap();
        assert_eq!(glyphs.iter().map(|glyph| glyph.0).collect::<String>(), "j♥");
        assert_eq!(glyphs[0].1, ["....", "..#.", "....", "..#.", ".#.."]);
        assert_eq!(glyphs[1].1[..2], ["#.#.....#.", ".........."]);
    }

    #[test]
    fn a_fault_names_its_line() {
        for (from, to, line, cause) in [
            ("BBX 2 4", "BBX 2000 4", 8, "of up to 128"),
            ("BBX 2 4", "BBX -2 4", 8, "negative"),
            ("\n80\n", "\n", 13, "hexadecimal"),
            ("A080", "A0", 25, "9 pixels"),
            ("BBX 2 4", "BBX 2 3", 13, "ENDCHAR should follow 3 rows"),
            ("FONTBOUNDINGBOX 4 5", "FONTBOUNDINGBOX 4 0", 5, "has to come first"),
            ("ENDFONT\n", "", 26, "no ENDFONT"),
        ] {
            let error = read(&FONT.replace(from, to)).unwrap_err();
            assert!(error.line() == Some(line) && error.reason().contains(cause), "{error}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_damaged_font_is_refused_or_has_glyphs_of_one_height(
            changes in prop::collection::vec((0..FONT.len(), "-?[0-9]{0,3}|[ \nA-Fé]{1,3}"), 1..4),
        ) {
            let mut pieces: Vec<_> = FONT.chars().map(String::from).collect();
            changes.into_iter().for_each(|(at, with)| pieces[at] = with);
            if let Ok(glyphs) = read(&pieces.concat()) {
                prop_assert!(glyphs.iter().all(|glyph| glyph.1.len() == glyphs[0].1.len()));
            }
        }
    }
}
