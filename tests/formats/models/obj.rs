use glyphray::glam::{Vec3, vec3};
use glyphray::{Bounds, Up};
use proptest::prelude::*;

use crate::{
    Folder, GREEN, RED, assert_fault, check_survives, damaged, framed, quarters, quarters_from_above, quarters_png,
    seeded,
};

const TETRAHEDRON: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 2 4\nf 1 3 4\nf 2 3 4\n";
const SQUARE: &str = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nvn 0 0 1\nusemtl Skin #2\nf 1/1/1 2/2/1 3/3/1 4/4/1\n";

#[test]
fn a_file_is_the_same_however_it_was_saved() {
    let folder = Folder::new();
    let clean = framed(&folder.load("a.obj", TETRAHEDRON).unwrap().level);
    let variants: [Vec<u8>; 14] = [
        format!("\u{feff}{TETRAHEDRON}").into(),
        [b"# caf\xe9\n", TETRAHEDRON.as_bytes()].concat(),
        TETRAHEDRON.replace('\n', "\r\n").into(),
        TETRAHEDRON.replace('\n', "\r").into(),
        TETRAHEDRON.replace(' ', " \t").into(),
        TETRAHEDRON.replace('\n', " # note \\\n").into(),
        TETRAHEDRON.replace("f 1 ", "f 1 \\\n ").trim_end().into(),
        TETRAHEDRON.replace("v 1 0 0", "v 1,0 0,00 0").into(),
        TETRAHEDRON.replace("v 1 0 0", "v1, 0, 0").into(),
        format!("{TETRAHEDRON}vn 0 x 0\nvt -\n").replace("f 1 2 3", "f 1/x/0 2/7 3").into(),
        TETRAHEDRON.replace("v 1 0 0", "v +1.0e0 -0 .0 1").into(),
        format!("\u{feff}{TETRAHEDRON}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf -3 -2 -1\nv 0 0 1\nf -4 -3 -1\nf -4 -2 -1\nf -3 -2 -1\n".into(),
        b"f 1 2 3\nf 1 2 4\nf 1 3 4\nf 2 3 4\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nv 9 9 9\ncurv 0 1 1 5\n".into(),
    ];
    for bytes in variants {
        let level = folder.load("A.OBJ", &bytes).unwrap().level;
        assert_eq!((level.triangle_count(), level.bounds()), (4, Some(Bounds { min: Vec3::ZERO, max: Vec3::ONE })));
        assert_eq!(framed(&level), clean, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn faults_name_the_file_the_line_and_the_cause() {
    let load = |last: &str| Folder::new().load("bad.obj", format!("v 0 0 0\nv 1 0 0\nv 0 1 0\n{last}\n"));
    assert_fault(load("f 1 2 9"), &["bad.obj:4:7", "no vertex 9", "4 | f 1 2 9\n  |       ^"]);
    assert_fault(load("f 1 2 -4"), &["bad.obj:4:7", "no vertex -4"]);
    assert_fault(load("f 0 1 2"), &["bad.obj:4:3", "counts from 1"]);
    assert_fault(load("f 1 2"), &["bad.obj:4:1", "corners"]);
    assert_fault(load("v 1,5,0"), &["bad.obj:4:3", "spaces between numbers"]);
    assert_fault(load("v 1 inf 0"), &["bad.obj:4:5", "finite"]);
    assert_fault(load("v 1 2"), &["bad.obj:4:1", "needs 3 numbers"]);
    assert!(load("").unwrap().warnings[0].contains("no faces"));
    assert_fault(Folder::new().load("bad.obj", "o empty"), &["bad.obj", "no vertices"]);
}

#[test]
fn a_polygon_counts_two_triangles_fewer_than_its_corners_even_if_degenerate() {
    let text = "v 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nf 1 2 3 4 5 6\nf 1 1 1 1\nf 1 2 3 3 4 4 5\n";
    assert_eq!(Folder::new().load("a.obj", text).unwrap().level.triangle_count(), 4 + 2 + 5);
}

#[test]
fn a_library_and_its_texture_are_found_by_windows_names() {
    let folder = Folder::new();
    folder.write("Tex/a b.png", quarters_png());
    for (map, wanted) in
        [(r"tex\A B.PNG", "rgbs"), (r"-bm 1 -o 0.5 0 0 tex\a b.png", "grsb"), (r"C:\gone\..\missing.png", "----")]
    {
        folder.write("my model.mtl", format!("newmtl Skin #2\nKd 0 0 0\nmap_Kd {map}\n"));
        let loaded = folder.load("a.obj", format!("mtllib My Model.mtl\n{SQUARE}")).unwrap();
        assert_eq!((loaded.warnings.len(), loaded.files.len()), (usize::from(wanted == "----"), 3));
        assert_eq!(quarters(loaded.level), wanted);
    }
}

#[test]
fn names_in_a_legacy_encoding_find_their_materials_and_textures() {
    let folder = Folder::new();
    // "Floor" and "Material" in Windows-1251, and "hair" and "material" in Shift JIS.
    let names: [(&[u8], &[u8], &str); 3] = [
        (b"Ch\xeane", b"caf\xe9", "café"),
        (b"\xcf\xee\xeb", b"\xcc\xe0\xf2\xe5\xf0\xe8\xe0\xeb", "Материал"),
        (b"\x94\xaf", b"\x83}\x83e\x83\x8a\x83A\x83\x8b", "マテリアル"),
    ];
    for (material, texture, file) in names {
        folder.write(&format!("{file}.png"), quarters_png());
        folder.write("a.mtl", [b"newmtl ", material, b"\nmap_Kd ", texture, b".png"].concat());
        let (before, after) = SQUARE.split_once("Skin #2").unwrap();
        let loaded = folder.load("a.obj", [before.as_bytes(), material, after.as_bytes()].concat()).unwrap();
        assert_eq!((loaded.warnings, quarters(loaded.level).as_str()), (Vec::new(), "rgbs"));
    }
}

#[test]
fn a_missing_library_costs_one_warning() {
    let loaded = Folder::new().load("a.obj", format!("mtllib gone.mtl\n{SQUARE}usemtl other\nf 1 2 3\n")).unwrap();
    assert!(matches!(&loaded.warnings[..], [warning] if warning.contains("gone.mtl")), "{:?}", loaded.warnings);
    assert_eq!(quarters(loaded.level), "wwww");
}

#[test]
fn materials_and_vertex_colours_reach_their_faces() {
    let folder = Folder::new();
    folder.write("a.mtl", "newmtl red\nKd 1 0 0\nnewmtl white\nKd 1\n");
    let top = "v -1 0 0\nv 1 0 0\nv 1 1 0\nv -1 1 0\nusemtl red\nf 1 2 3 4\n";
    let bottom = "v -1 -1 0 0 0 255\nv 1 -1 0 0 0 255\nv 1 0 0 0 0 255\nv -1 0 0 0 0 255\nusemtl white\nf 5 6 7 8\n";
    assert_eq!(quarters(folder.load("a.obj", format!("mtllib a.mtl\n{top}{bottom}")).unwrap().level), "rrbb");
}

#[test]
fn zbrushs_comments_colour_the_vertices() {
    let text = format!("{SQUARE}#MRGB ffff0000ffff0000\n#MRGB 00ff000080ff0000\n");
    assert_eq!(quarters(Folder::new().load("a.obj", text).unwrap().level), "rrrr");
}

#[test]
fn a_dissolved_material_is_seen_through() {
    for (line, wanted) in
        [("d 0.2", "ssss"), ("d -halo 0.2", "ssss"), ("Tr 0.8", "ssss"), ("d 1\nTr 1", "----"), ("d 0", "----")]
    {
        let folder = Folder::new();
        folder.write("a.mtl", format!("newmtl Skin #2\nKd 0 0 0\n{line}"));
        assert_eq!(quarters(folder.load("a.obj", SQUARE).unwrap().level), wanted, "{line}");
    }
}

#[test]
fn a_mask_goes_by_its_alpha_if_it_has_any_and_else_by_its_luminance() {
    let saved = |picture: image::DynamicImage| {
        let mut bytes = std::io::Cursor::new(Vec::new());
        picture.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
        bytes.into_inner()
    };
    let halves = |left: [u8; 4], right| image::RgbaImage::from_fn(8, 8, |x, _| if x < 4 { left } else { right }.into());
    let folder = Folder::new();
    folder.write("opaque.png", saved(halves(RED, GREEN).into()));
    folder.write("alpha.png", saved(halves([0, 0, 0, 255], [255, 255, 255, 0]).into()));
    folder.write("grey.png", saved(image::DynamicImage::from(halves([0, 0, 0, 255], [255; 4])).into_luma8().into()));
    for (mask, wanted) in [("opaque.png", "rgrg"), ("alpha.png", "rsrs"), ("grey.png", "sgsg")] {
        folder.write("a.mtl", format!("newmtl Skin #2\nmap_Kd opaque.png\nmap_d {mask}"));
        assert_eq!(quarters(folder.load("a.obj", SQUARE).unwrap().level), wanted, "{mask}");
    }
}

/// SketchUp writes a face for each side of a wall.
#[test]
fn of_two_faces_in_one_place_the_one_turned_to_the_eye_shows() {
    let folder = Folder::new();
    folder.write("a.mtl", "newmtl front\nKd 1 0 0\nnewmtl back\nKd 0 0 1\n");
    let corners = "v -2 -2 -0.3\nv 2 -2 -0.1\nv 2 2 0.2\nv -2 2 0\n";
    let (front, back) = ("usemtl front\nf 1 2 3 4\n", "usemtl back\nf 4 3 2 1\n");
    for faces in [[front, back], [back, front]] {
        let level = folder.load("a.obj", corners.to_owned() + &faces.concat()).unwrap().level;
        assert_eq!(quarters_from_above(level), "rrrr");
    }
}

#[test]
fn a_z_up_spike_stands_and_fills_the_view_as_a_y_up_one_does() {
    let spike = |axes: fn(Vec3) -> Vec3| {
        let corners = [vec3(-1.0, 0.0, -1.0), vec3(1.0, 0.0, -1.0), vec3(0.0, 0.0, 1.0), vec3(0.0, 3.0, 0.0)].map(axes);
        let vertices = corners.map(|corner| format!("v {} {} {}\n", corner.x, corner.y, corner.z)).concat();
        Folder::new().load("a.obj", vertices + "f 1 2 4\nf 2 3 4\nf 3 1 4\n").unwrap().level
    };
    let (y_up, z_up) = (spike(|point| point), spike(|point| vec3(point.x, -point.z, point.y)));
    assert_eq!((y_up.up(), z_up.up(), z_up.bounds().unwrap().max.z), (Up::Y, Up::Z, 3.0));
    let picture = framed(&y_up);
    let channels = |picture: &glyphray::Picture| picture.pixels().concat();
    assert!(channels(&framed(&z_up)).iter().zip(channels(&picture)).all(|(a, b)| a.abs_diff(b) <= 1));
    let lit_rows = (0..32).filter(|&y| (0..32).any(|x| picture.pixel(x, y)[0] > 110)).count();
    assert!((22..31).contains(&lit_rows), "{lit_rows} rows");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn damage_never_panics(bytes in damaged(format!("mtllib a.mtl\n{SQUARE}{TETRAHEDRON}").into())) {
        check_survives("fuzz.obj", &bytes);
    }
}
