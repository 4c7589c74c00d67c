//! The text of Quake maps, as TrenchBroom writes it.

/// A box. `rest` is what follows the three points of each face.
pub fn brush(min: [i32; 3], max: [i32; 3], rest: &str) -> String {
    let face = |(axis, corner, is_high): (usize, [i32; 3], bool)| {
        let others = if is_high { [(axis + 2) % 3, (axis + 1) % 3] } else { [(axis + 1) % 3, (axis + 2) % 3] };
        let point = |along: Option<usize>| {
            let [x, y, z] = [0, 1, 2].map(|axis| corner[axis] + i32::from(along == Some(axis)));
            format!("( {x} {y} {z} )")
        };
        format!("{} {} {} {rest}\n", point(None), point(Some(others[0])), point(Some(others[1])))
    };
    let faces: String = (0..3).flat_map(|axis| [(axis, min, false), (axis, max, true)]).map(face).collect();
    format!("// brush\n{{\n{faces}}}\n")
}

/// `keys` is such as `classname=light;origin=0 0 8`.
pub fn entity(keys: &str, brushes: &[String]) -> String {
    let keys: String = keys.split(';').map(|pair| format!("\"{}\"\n", pair.replacen('=', "\" \"", 1))).collect();
    format!("// entity\n{{\n{keys}{}}}\n", brushes.concat())
}
