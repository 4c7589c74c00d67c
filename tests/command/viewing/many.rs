use super::models;
use crate::offscreen::{command, failure, picture, quietly, write};

#[test]
fn a_batch_gives_the_pictures_that_single_runs_do_and_goes_on_past_a_fault() {
    let folder = models();
    write(&folder, "broken.obj", "v 0 0 0\nf 1 2 3");
    write(
        &folder,
        "cube.stl",
        "solid\nfacet normal 0 0 0 outer loop vertex 0 0 0 vertex 1 0 0 vertex 0 0 1 endloop endfacet",
    );
    assert!(failure(&folder, "render . --pixels 40x30 -o thumbs/{model}.png").contains("broken.obj:2"));
    let mut names =
        Vec::from_iter(folder.path().join("thumbs").read_dir().unwrap().map(|entry| entry.unwrap().file_name()));
    names.sort();
    assert_eq!(names, ["cube-obj.png", "cube-stl.png", "flipped.png", "open.png", "pair.png"]);
    let thumbnail = glyphray::load_picture(folder.path().join("thumbs/pair.png")).unwrap();
    assert_eq!(thumbnail.pixels(), picture(&folder, "pair.obj --pixels 40x30").pixels());
}

#[test]
fn a_contact_sheet_has_each_model_over_its_name() {
    let folder = models();
    let text = quietly(&mut command(&folder, "render . --size 60x20 --colors none"));
    let lines: Vec<Vec<_>> = text.lines().map(|line| line.chars().collect()).collect();
    for name in ["cube.obj", "flipped.obj", "open.obj", "pair.obj"] {
        let (row, column) = text.lines().enumerate().find_map(|(row, line)| Some((row, line.find(name)?))).unwrap();
        assert!(
            lines[row - 4..row].iter().any(|line| line[column..column + 8].iter().any(|&glyph| glyph != ' ')),
            "{text}"
        );
    }
    assert_eq!(picture(&folder, ". --pixels 300x200").width(), 300);
    assert!(failure(&folder, "render . -o a.gif").contains("{model}"));
}
