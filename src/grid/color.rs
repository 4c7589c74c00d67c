/// The colours that a grid may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Colors {
    /// 24-bit colour, and the shorter codes of [`Self::Ansi256`] where one will do.
    True,
    /// The 240 colours of xterm's palette that do not depend on the terminal's theme.
    Ansi256,
    /// The 16 colours of the terminal's theme, taken to be xterm's.
    Ansi16,
    /// The terminal's own two colours, taken to be light on dark.
    None,
}

impl Colors {
    /// The nearest that there is to a colour.
    pub(crate) fn nearest(self, color: CellColor) -> CellColor {
        let indices = match (self, color) {
            (Self::None, _) => return CellColor::Default,
            (Self::Ansi16, CellColor::Rgb(..) | CellColor::Indexed(16..)) => 0..=15,
            (Self::Ansi256, CellColor::Rgb(..)) => 16..=255,
            _ => return color,
        };
        let rgb = |color: CellColor| glam::IVec3::from(color.to_rgb().unwrap_or_default().map(i32::from));
        indices.map(CellColor::Indexed).min_by_key(|&other| rgb(other).distance_squared(rgb(color))).unwrap_or(color)
    }
}

/// A colour as a terminal knows it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum CellColor {
    /// The terminal's own text or background colour.
    #[default]
    Default,
    /// An entry of xterm's palette. The first 16 depend on the terminal's theme.
    Indexed(u8),
    /// Red, green and blue, in sRGB.
    Rgb(u8, u8, u8),
}

const XTERM_16: [u32; 16] = [
    0x000000, 0xcd0000, 0x00cd00, 0xcdcd00, 0x0000ee, 0xcd00cd, 0x00cdcd, 0xe5e5e5, //
    0x7f7f7f, 0xff0000, 0x00ff00, 0xffff00, 0x5c5cff, 0xff00ff, 0x00ffff, 0xffffff,
];

impl CellColor {
    /// The sRGB colour that xterm shows. The default colours have none.
    pub fn to_rgb(self) -> Option<[u8; 3]> {
        match self {
            Self::Default => None,
            Self::Rgb(red, green, blue) => Some([red, green, blue]),
            Self::Indexed(index @ 0..16) => {
                let [_, rgb @ ..] = XTERM_16[usize::from(index)].to_be_bytes();
                Some(rgb)
            }
            Self::Indexed(index @ 232..) => Some([8 + 10 * (index - 232); 3]),
            Self::Indexed(index) => {
                let steps = [36, 6, 1].map(|stride| (index - 16) / stride % 6);
                Some(steps.map(|step| if step == 0 { 0 } else { 55 + 40 * step }))
            }
        }
    }
}
