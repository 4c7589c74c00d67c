use std::fmt;
use std::sync::Arc;

use glam::UVec2;

/// The number of roles: clear, then one for each printable ASCII character.
pub(super) const ROLES: usize = 95;

/// A character's place in a palette row. `.` and space have the first, which is always clear.
pub(super) fn role_of(character: char) -> Option<u8> {
    match character {
        '.' => Some(0),
        ' '..='~' => Some(character as u8 - b' '),
        _ => None,
    }
}

/// A drawing in characters. Each names a role, which a [`Palette`](crate::Palette) gives a colour.
/// Clones are cheap, and share one copy on the GPU.
///
/// ```
/// let heart = glyphray::Stencil::new([
///     ".r.r.",
///     "rhrrr",
///     ".rrr.",
///     "..r..",
/// ])?;
/// assert_eq!(heart.size().to_array(), [5, 4]);
/// # Ok::<(), glyphray::StencilError>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Stencil(pub(crate) Arc<StencilData>);

#[derive(PartialEq, Eq)]
pub(crate) struct StencilData {
    pub size: UVec2,
    /// Row by row.
    pub roles: Vec<u8>,
}

/// Why rows do not make a stencil.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("row {} {cause}", row + 1)]
pub struct StencilError {
    row: usize,
    cause: String,
}

impl StencilError {
    /// The row at fault, counted from 0.
    pub fn row(&self) -> usize {
        self.row
    }
}

impl Stencil {
    /// The most pixels along a side.
    pub const MAX_SIDE: u32 = 1024;

    /// Takes rows of equal length, from the top. A role is any printable ASCII character; `.` and space are clear.
    pub fn new(rows: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, StencilError> {
        const MOST: usize = Stencil::MAX_SIDE as usize;
        let (mut roles, mut width) = (Vec::new(), None);
        for (row, text) in rows.into_iter().enumerate() {
            let (text, fault) = (text.as_ref(), |cause| StencilError { row, cause });
            let length = text.chars().count();
            let first = *width.get_or_insert(length);
            if length != first {
                return Err(fault(format!("is {length} long, and the first is {first}")));
            }
            if length > MOST || row == MOST {
                return Err(fault(format!("is over the limit of {MOST} x {MOST} for a stencil")));
            }
            for character in text.chars() {
                let foreign = || fault(format!("has {character:?}, but a role is a printable ASCII character"));
                roles.push(role_of(character).ok_or_else(foreign)?);
            }
        }
        let empty = || StencilError { row: 0, cause: "needs at least one character".to_owned() };
        let width = width.filter(|&width| width > 0).ok_or_else(empty)?;
        Ok(Self(Arc::new(StencilData { size: UVec2::new(width as u32, (roles.len() / width) as u32), roles })))
    }

    /// The width and the height, in art pixels.
    pub fn size(&self) -> UVec2 {
        self.0.size
    }

    /// The rows again, with `.` for what is clear.
    pub fn rows(&self) -> impl Iterator<Item = String> {
        let character = |&role: &u8| if role == 0 { '.' } else { char::from(role + b' ') };
        self.0.roles.chunks(self.0.size.x as usize).map(move |row| row.iter().map(character).collect())
    }
}

impl fmt::Debug for Stencil {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.rows()).finish()
    }
}
