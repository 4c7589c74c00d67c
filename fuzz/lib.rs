//! What every fuzz target asks of its input.

use glyphray::Scene;

/// The bytes give a level that can be framed and posed, or an error; and either way, words that are safe to print.
pub fn check(name: &str, bytes: &[u8]) {
    let words = match glyphray::load_embedded(name, &[(name, bytes)]) {
        Ok(loaded) => {
            let level = loaded.level;
            level.add_to(&mut Scene::new(), level.framing(1.5), 0.7);
            let names = level.animations().iter().map(|animation| animation.name.as_str()).chain(level.cameras());
            loaded.warnings.concat() + &names.collect::<String>()
        }
        Err(error) => error.to_string().replace('\n', ""),
    };
    assert!(!words.contains(char::is_control), "{words:?}");
}
