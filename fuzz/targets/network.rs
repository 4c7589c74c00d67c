#![no_main]

use std::sync::{Arc, LazyLock};

use glyphray::app::walker::Levels;

#[path = "../../benches/shared/corruption.rs"]
mod corruption;

static LEVELS: LazyLock<Arc<Levels>> =
    LazyLock::new(|| Arc::new(Levels::at(concat!(env!("CARGO_MANIFEST_DIR"), "/../templates/arena"))));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    corruption::play_with(&LEVELS, bytes);
});
