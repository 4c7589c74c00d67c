//! The game of `docs/tutorial.md`, put together as a reader would.

use glyphray::stock::StockGame;

#[test]
fn each_step_of_the_tutorial_leaves_a_game_that_opens() {
    let (page, folder) = (std::fs::read_to_string("docs/tutorial.md").unwrap(), tempfile::tempdir().unwrap());
    let mut level = String::new();
    for section in page.replace("\r\n", "\n").split("\n## ").skip(1) {
        for block in section.split("```toml\n").skip(1).map(|rest| rest.split("```").next().unwrap()) {
            level = match block.strip_prefix("# under ").and_then(|rest| rest.split_once('\n')) {
                Some((header, lines)) => level.replace(header, &format!("{header}\n{lines}")),
                None => level + block,
            };
        }
        std::fs::write(folder.path().join("game.toml"), &level).unwrap();
        assert_eq!(glyphray::load(folder.path().join("game.toml")).unwrap().warnings, [""; 0]);
        assert_eq!(StockGame::builder().open(folder.path()).unwrap().script_errors(), [""; 0]);
    }
    assert!(["pickup =", "door =", "hurts =", "title ="].iter().all(|key| level.contains(key)));
}
