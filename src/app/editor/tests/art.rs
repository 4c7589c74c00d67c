use super::User;

fn drawing(size: &str) -> User {
    let mut user = User::new("format = 1\n");
    user.press(&format!("b bug enter {size} enter"));
    user
}

fn rows(user: &User, name: &str) -> String {
    user.level().sheet.stencils[name].rows().collect::<Vec<_>>().join(" ")
}

#[test]
fn the_tools_paint_by_keys() {
    let mut user = drawing("4_3");
    assert_eq!(rows(user.press("_ shift-right"), "bug"), "bb.. .... ....");
    assert_eq!(rows(user.press("2 l right _ down down left left _"), "bug"), "bbl. .l.. l...");
    assert_eq!(rows(user.press("3 f right right _"), "bug"), "bbld .ldd lddd");
    assert_eq!(rows(user.press("up up left i _ down down _"), "bug"), "bbld .ldd lbdd");
    assert_eq!(rows(user.press("m across enter"), "bug"), "dlbb ddl. ddbl");
    assert_eq!(rows(user.press("m both enter 0 _"), "bug"), "dlbb ddl. d..l");
    assert_eq!(rows(user.press("z room enter 2_4 enter"), "bug"), "dl dd d. ..");
    assert_eq!(rows(user.press("z picture enter 4_2 enter"), "bug"), "dddd ....");
    assert_eq!(rows(user.press("g down"), "bug"), ".... dddd");
}

#[test]
fn a_stroke_of_the_mouse_is_one_step() {
    let mut user = drawing("6_6");
    let [column, row] = user.find('[');
    assert_eq!(rows(user.drag([column, row], [column + 60, row]), "bug")[..13], *"bbbbbb ......");
    assert!(!rows(user.press("u"), "bug").contains('b'));
}

#[test]
fn roles_are_added_and_recoloured() {
    let mut user = drawing("2");
    user.press("r x enter red enter _ 1 enter #123456 enter").sees("8 x     #d83c34");
    assert_eq!(
        (rows(&user, "bug"), user.level().sheet.palettes["bug"].srgb('b', 0.3)),
        ("x. ..".to_owned(), Some([0x12, 0x34, 0x56]))
    );
}

#[test]
fn frames_are_drawn_and_posed_over_a_ghost_and_the_sprite_follows() {
    let mut user = drawing("2");
    user.press("_ w b a draw enter 0 _").sees("bug, rest, frame 2/2").has("figure = \"bug\"");
    assert_eq!(
        (rows(&user, "bug"), rows(&user, "bug2"), user.find(':').len()),
        ("b. ..".to_owned(), ".. ..".to_owned(), 2)
    );
    user.press("a pose enter right right up").has("{ body = [\"drawing2\", 2, -1] }").sees("+2 -1");
    user.press("s new_pose enter hop enter d hidden enter").has("pose = \"rest\"").has("{ body = false }");
    user.press("s new_part enter hat enter s rest enter x").sees("hat 2x2");
    assert_eq!(user.level().sheet.figures["bug"]["rest"].frame_count(), 2);
    // Undoing the figure leaves its stencil open.
    (0..10).for_each(|_| _ = user.press("u"));
    assert!(user.sees("bug 2x2").level().sheet.figures.is_empty());
}

#[test]
fn shifting_a_part_of_the_turtle_changes_one_line_and_shifting_it_back_none() {
    let text = include_str!("../../../../scenes/turtles.toml");
    let mut user = User::new(text);
    user.press("o sprite enter b s walk enter . g right").sees("walk, frame 2/").sees("hue 0");
    assert_eq!(text.lines().zip(user.text().lines()).filter(|(old, new)| old != new).count(), 1);
    assert_eq!(user.press("left").text(), text);
}
