//! `[shaders]`, and the keys that they give to materials.

use crate::{Folder, assert_fault};

const PULSE: &str = "/* keys
speed = { default = 1, min = 0, help = 'Beats a second' }
*/
fn shade(point: Point, keys: Keys, base: Surface) -> Surface {
    var surface = base;
    surface.emission = vec3f(sin(keys.speed * point.time));
    return surface;
}";

fn level_with(material: &str) -> String {
    format!("format = 1\nshaders.pulse = 'pulse.wgsl'\n[[box]]\nmaterial = {material}")
}

#[test]
fn a_shader_is_one_of_the_levels_files_and_animates_it_once_it_is_used() {
    let folder = Folder::new();
    let shader = folder.write("pulse.wgsl", PULSE);
    let loaded = folder.load("a.toml", level_with("{ shader = 'pulse', speed = 2, color = '#f00' }")).unwrap();
    assert!(loaded.level.is_animated() && loaded.files.contains(&shader));
    assert!(!folder.load("a.toml", level_with("{}")).unwrap().level.is_animated());
}

#[test]
fn a_material_has_only_the_keys_of_its_own_shader() {
    let folder = Folder::new();
    folder.write("pulse.wgsl", PULSE);
    for (material, cause) in [
        ("{ shader = 'pulse', sped = 2 }", "did you mean `speed`?"),
        ("{ shader = 'pulse', speed = -1 }", "`speed` should be 0 or more"),
        ("{ shader = 'pluse' }", "unknown shader `pluse`; did you mean `pulse`?"),
        ("{ speed = 2 }", "unknown key `speed`"),
    ] {
        assert_fault(folder.load("a.toml", level_with(material)), &["a.toml:4:", cause]);
    }
}

#[test]
fn a_mistake_is_shown_where_it_is_written() {
    let (folder, broken) = (Folder::new(), PULSE.replace("sin(", "sine("));
    assert_fault(folder.load("a.toml", level_with("{}")), &["a.toml:2:17", "pulse.wgsl: there is no such file"]);
    let shader = folder.write("pulse.wgsl", &broken);
    let error = folder.load("a.toml", level_with("{}")).unwrap_err();
    assert!(error.path() == shader && error.line() == Some(6) && error.files().contains(&shader), "{error}");

    let in_place = format!("format = 1\n[shaders.pulse]\nsource = '''\n{broken}'''");
    assert_fault(folder.load("a.toml", in_place), &["a.toml:9:30", "`sine`", "^^^^"]);
}
