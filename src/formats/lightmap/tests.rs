use super::*;
use crate::formats::parse_level;

const ROOM: &str = "format = 1
sky = { color = '#345' }
box = [{ size = [4, 0.1, 4], color = '#c84' }]
light = [{ at = [0, 2, 0], intensity = 3 }]
mesh = [{ vertices = [[0, 0, 0], [1, 0, 0], [0, 1, 0]], faces = [[0, 1, 2]], material.texture = { rows = ['ab'], palette = { a = '#f00', b = '#0f0' } } }]
";

fn fingerprint_of(text: &str) -> Fingerprint {
    Fingerprint::of(&parse_level(text, "a.toml").unwrap().level.scene_to_bake())
}

#[test]
fn the_fingerprint_changes_with_whatever_changes_the_light() {
    let mut seen = vec![fingerprint_of(ROOM)];
    for (old, new) in [
        ("#345", "#346"),
        ("0.1", "0.2"),
        ("#c84", "#c85"),
        ("color = '#c84'", "material = { color = '#c84', glow = 1 }"),
        ("color = '#c84'", "material = { color = '#c84', metallic = 1 }"),
        ("color = '#c84'", "color = '#c84', shadows = false"),
        ("box", "disc = [{}]\nbox"),
        ("[0, 2, 0]", "[0, 2, 1]"),
        ("intensity = 3", "intensity = 4"),
        ("intensity = 3", "intensity = 3, size = 1"),
        ("[1, 0, 0]", "[2, 0, 0]"),
        ("#0f0", "#00f"),
        ("format = 1", "format = 1\nflame = [{ at = [1, 1, 1] }]"),
    ] {
        let changed = fingerprint_of(&ROOM.replace(old, new));
        assert!(!seen.contains(&changed), "{new}");
        seen.push(changed);
    }
}

#[test]
fn the_fingerprint_ignores_what_a_bake_ignores() {
    for more in [
        "# A comment.",
        "camera = { eye = [1, 2, 3] }",
        "lighting = 'baked'\nexposure = 2\nfog = 9\nambient = { intensity = 0.3 }",
        "entity = [{ class = 'player', at = [0, 1, 0] }]",
        "sphere = [{ name = 'door' }, { spin = 20 }]",
    ] {
        assert_eq!(fingerprint_of(&ROOM.replace("sky", &format!("{more}\nsky"))), fingerprint_of(ROOM), "{more}");
    }
}

#[test]
fn a_file_with_any_byte_changed_or_cut_off_gives_no_lightmap() {
    let (mut file, body, ours) = (Vec::new(), b"texels".repeat(9), Fingerprint(7));
    encode(&mut file, &body, ours).unwrap();
    assert_eq!((decode(&file, ours), decode(&file, Fingerprint(8))), (Ok(body), Err(Unusable::Stale)));
    for index in 0..file.len() {
        assert_eq!(decode(&file[..index], ours), Err(Unusable::Damaged));
        let mut changed = file.clone();
        changed[index] ^= 2;
        let wanted = match index.checked_sub(SIGNATURE.len()) {
            None => Unusable::Foreign,
            Some(byte @ 0..4) => Unusable::Newer(VERSION ^ 2 << (8 * byte)),
            Some(_) => Unusable::Damaged,
        };
        assert_eq!(decode(&changed, ours), Err(wanted));
    }
}
