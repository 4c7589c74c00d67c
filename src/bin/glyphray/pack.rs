//! `glyphray pack`.

use glyphray::app::{Result, pack};

use crate::args::Pack;

pub fn run(Pack { folder, output, exe }: &Pack) -> Result {
    if *exe { pack::make_program(folder, output) } else { pack::make(folder, output) }
}
