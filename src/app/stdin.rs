//! The INPUT `-`.

use std::io::{self, IsTerminal, Read};
use std::path::Path;
use std::sync::OnceLock;

use crate::formats::Loaded;

/// What messages call it. The files that it refers to are looked for in the current folder.
pub const NAME: &str = "<stdin>";
const LARGEST: u64 = 2 << 30;

/// It is kept, since a game may start again.
static FILE: OnceLock<[(&str, &[u8]); 1]> = OnceLock::new();

pub fn is_named_by(input: &Path) -> bool {
    input == Path::new("-") || input == Path::new("/dev/stdin")
}

/// Standard input as an embedded file, if it has been loaded.
pub fn embedded() -> &'static [(&'static str, &'static [u8])] {
    FILE.get().map_or(&[], |file| file)
}

pub fn load() -> crate::app::Result<Loaded> {
    let mut bytes = Vec::new();
    if io::stdin().is_terminal() {
        return Err("`-` reads a file from standard input, but that is the terminal: pipe one in".into());
    }
    crate::app::sources::add(["/dev/stdin"]);
    match io::stdin().take(LARGEST + 1).read_to_end(&mut bytes).map_err(|error| format!("{NAME}: {error}"))? as u64 {
        0 => Err(format!("{NAME}: it is empty").into()),
        1..=LARGEST => Ok(crate::formats::load_embedded(NAME, FILE.get_or_init(|| [(NAME, bytes.leak())]))?),
        _ => Err(format!("{NAME}: it is over the limit of 2 GiB").into()),
    }
}
