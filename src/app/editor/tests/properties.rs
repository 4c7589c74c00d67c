use super::{ODD_LEVEL, User};
use crate::app::editor::schema;
use crate::app::editor::source::{KeyPath, Source};

#[test]
fn the_panel_sets_adds_and_removes_keys() {
    let mut user = User::new(ODD_LEVEL);
    user.press("o door enter enter size enter 2_3_0.5 enter").has("-4 ]\nsize = [2, 3, 0.5]\n");
    user.press("color enter red enter").has("color = \"#d83c34\"");
    user.press("material enter a_new enter paint enter material.glow enter enter")
        .has("[materials.paint]\ncolor = \"#d83c34\"\nglow = 1");
    user.press("size del material del esc");
    assert_eq!(user.text().split("\n\n[materials").next(), Some(ODD_LEVEL));

    user.press("o chest enter enter holds,_é.gold enter 5 enter + enter lock.keys enter [\"red\"] enter");
    user.has("{ gold = 5, since = 1999-12-31 }\nlock.keys = [\"red\"]");
    user.press("esc n player enter o trigger enter enter actions.+ enter say enter")
        .has("[[entity.actions]]\ndo = \"say\"");
    user.press("actions.1.do enter teleport enter")
        .sees("`target` is missing")
        .has("do = \"teleport\"\nto = [0, 0, 0]\n");
}

#[test]
fn the_panel_offers_a_shaders_keys_and_keeps_to_their_ranges() {
    let source = "/* keys\nstripes = { default = 4, max = 9, help = 'How many' }\n*/
        fn shade(point: Point, keys: Keys, base: Surface) -> Surface { return base; }";
    let box_ = "[[box]]\nname = 'awning'\nmaterial = { shader = 'striped' }";
    let mut user = User::new(&format!("format = 1\n{box_}\n[shaders.striped]\nsource = '''{source}'''"));
    user.press("o awning enter enter stripes").sees("How many");
    user.press("enter ctrl-u 12 enter").sees("`stripes` should be").press("ctrl-u 7 enter").has("stripes = 7");
}

#[test]
fn a_value_that_would_not_load_is_refused_with_the_reason() {
    let mut user = User::new(ODD_LEVEL);
    user.press("o light enter enter range enter -3 enter")
        .sees("`range` should be more than 0")
        .press("esc at del")
        .sees("needs `at`");
    user.press("ctrl-u color enter zzz enter").sees("should be a colour").sees("zzz_");
    assert_eq!(user.text(), ODD_LEVEL);
}

#[test]
fn what_is_at_fault_is_left_out_of_the_view_and_kept_in_the_file() {
    let text = "format = 1\nauthor = 'me'\nbox = [{ at = [0, 0, 0], mood = 'é' }]\n[[model]]\nfile = 'gone.obj'\n[future]\na = 1\n";
    let mut user = User::new(text);
    user.sees("line 2: unknown key `author`").press("tab 2 right ctrl-s");
    assert_eq!((user.level().objects().len(), user.on_disk()), (1, text.replace("[0, 0, 0]", "[0.5, 0, 0]")));
}

/// The loader names the keys that it takes when it meets one that it does not.
#[test]
fn the_panel_offers_every_key_that_the_loader_takes() {
    let things = crate::app::editor::source::THING_KINDS
        .into_iter()
        .filter(|&kind| !["entity", "trigger"].contains(&kind))
        .map(|kind| (kind, format!("[{kind}]")));
    let others = ["sky", "ambient", "canvas", "missing"].map(|kind| (kind, format!("[{kind}]")));
    let named = [
        ("material", "[materials.a]"),
        ("state", "[states.a]"),
        ("texture", "[materials.a.texture]"),
        ("swing", "[box.swing]"),
    ];
    for (kind, header) in things.chain(others).chain(named.map(|(kind, header)| (kind, header.to_owned()))) {
        let error = crate::formats::parse_level(&format!("format = 1\n{header}\nqq = 1"), "").unwrap_err();
        let table = KeyPath::of(&Vec::from_iter(header.trim_matches(['[', ']']).split('.')));
        let source = Source::parse(header).unwrap();
        let offered: Vec<_> = schema::offered_keys(&source, &table).map(|key| key.name.as_str()).collect();
        let taken: Vec<_> = error.reason().split('`').skip(3).step_by(2).collect();
        // `console` is for conversions.
        let missing: Vec<_> =
            taken.iter().filter(|key| !offered.iter().any(|own| own == *key) && **key != "console").collect();
        assert!(!taken.is_empty() && missing.is_empty(), "{kind} lacks {missing:?}");
    }
}

#[test]
fn a_link_stays_with_a_name_that_another_thing_still_has() {
    let mut user = User::new(&ODD_LEVEL.replace("[[light]]\n", "[[light]]\nname = \"door\"\n"));
    user.press("o light enter enter name enter lamp enter").has("name = \"lamp\"").has("target = \"door\"");
    user.press("esc o trigger enter t o lamp enter hide enter").has("do = \"hide\"\ntarget = \"lamp\"");
}
