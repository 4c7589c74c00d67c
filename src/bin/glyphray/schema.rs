//! `glyphray schema`.

use glyphray::app::Result;

pub fn run() -> Result {
    Err("there is no schema yet".into())
}
