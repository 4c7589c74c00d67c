use glyphray::glam::Vec3;
use glyphray::{Camera, Scene, Show, Studio, View};
use proptest::prelude::*;

use crate::{Folder, assert_fault, check_survives, damaged, framed, quarters, quarters_png, render, seeded};

const HEADER: &str = "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty double y\nproperty short z\n\
    property uchar red\nproperty uchar green\nproperty uchar blue\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n";
/// The square that `quarters` sees, red above and blue below.
const CORNERS: [([i8; 2], [u8; 3]); 4] =
    [([-1, 1], [255, 0, 0]), ([1, 1], [255, 0, 0]), ([1, -1], [0, 0, 255]), ([-1, -1], [0, 0, 255])];

fn text() -> String {
    let vertices: String =
        CORNERS.iter().map(|([x, y], [red, green, blue])| format!("{x} {y} 0 {red} {green} {blue}\n")).collect();
    format!("{HEADER}{vertices}4 0 1 2 3\n")
}

fn binary(is_big: bool) -> Vec<u8> {
    let mut bytes =
        HEADER.replace("ascii", if is_big { "binary_big_endian" } else { "binary_little_endian" }).into_bytes();
    let mut add =
        |little: &[u8]| bytes.extend(if is_big { little.iter().rev().copied().collect() } else { little.to_vec() });
    for ([x, y], color) in CORNERS {
        add(&f32::from(x).to_le_bytes());
        add(&f64::from(y).to_le_bytes());
        add(&[0, 0]);
        color.into_iter().for_each(|channel| add(&[channel]));
    }
    add(&[4]);
    (0..4_i32).for_each(|index| add(&index.to_le_bytes()));
    bytes
}

#[test]
fn every_way_of_saving_it_gives_the_same_picture() {
    let folder = Folder::new();
    let clean = folder.load("a.ply", text()).unwrap().level;
    assert_eq!(clean.triangle_count(), 2);
    let texts = [
        format!("\u{feff}{}", text().replace('\n', " \r\n\r\n")),
        text()
            .replace("vertex_indices", "vertex_index")
            .replace("element face", "made by hand\nelement edge 0\nelement face"),
        text().replace("uchar red", "float red").replace("255", "1.0"),
        text().replace("uchar red", "float red"),
        text().replace("uchar", "uint8_t").replace("end_header", "endheader").replace("vertex_indices", "corners"),
        text()
            .replace("property short", "proprety short")
            .replace("element face", "elements face")
            .replace("vertex 4", "vertex 4.0"),
        text().replacen(" 255 0 0", " 255 n/a 0", 1),
        text().replace("uchar red", "ushort red").replace("255", "65535"),
        text()
            .replace("element vertex", "element camera 1\nproperty list int float k\nelement vertex")
            .replace("end_header\n", "end_header\n2 7 7\n"),
        text().replace("face 1", "tristrips 1").replace("4 0 1 2 3", "5 1 2 0 3 -1"),
    ];
    let crlf_header = [
        HEADER.replace("ascii", "binary_big_endian").replace('\n', "\r\n").as_bytes(),
        &binary(true)[HEADER.len() + 12..],
    ]
    .concat();
    for bytes in texts.map(String::into_bytes).into_iter().chain([binary(false), binary(true), crlf_header]) {
        let picture = framed(&folder.load("a.ply", &bytes).unwrap().level);
        let apart = picture
            .pixels()
            .as_flattened()
            .iter()
            .zip(framed(&clean).pixels().as_flattened())
            .map(|(a, b)| a.abs_diff(*b))
            .max();
        assert!(apart <= Some(1), "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn a_face_may_have_its_own_colour_or_texture() {
    let folder = Folder::new();
    let with = |properties: &str, numbers: &str| {
        text().replace("end_header", &format!("{properties}\nend_header")).replace("2 3\n", &format!("2 3 {numbers}\n"))
    };
    let colored = with("property uchar red\nproperty uchar green\nproperty uchar blue", "0 255 0");
    assert_eq!(quarters(folder.load("a.ply", colored).unwrap().level), "gggg");

    folder.write("my skin.png", quarters_png());
    let textured = with("property list uchar float texcoord\ncomment TextureFile my skin.png", "8 0 1 1 1 1 0 0 0");
    assert_eq!(quarters(folder.load("a.ply", textured.replace("uchar red", "uchar other")).unwrap().level), "rgb-");
}

#[test]
fn a_cloud_of_points_on_a_sphere_closes_into_one_with_its_normals() {
    const COUNT: u32 = 6000;
    let point = |index: u32| {
        let y = 1.0 - (2 * index + 1) as f32 / COUNT as f32;
        let (z, x) = (2.399_963 * index as f32).sin_cos();
        format!("{} {y} {}\n", x * (1.0 - y * y).sqrt(), z * (1.0 - y * y).sqrt())
    };
    let header = format!(
        "ply\nformat ascii 1.0\nelement vertex {}\nproperty float x\nproperty float y\nproperty float z\nend_header\n",
        COUNT + 1
    );
    let mut level =
        Folder::new().load("a.ply", header + "nan 0 0\n" + &(0..COUNT).map(point).collect::<String>()).unwrap().level;
    assert_eq!((level.triangle_count(), level.point_count()), (0, COUNT.into()));

    let (mut scene, camera) =
        (Scene::new(), Camera::new(Vec3::Z * 50.0, Vec3::ZERO).with_fov(2.0 * 0.02_f32.atan().to_degrees()));
    level.studio = Studio::Off;
    level.add_to(&mut scene, camera, 0.0);
    let normals = render(&scene, View::new(camera).with_show(Show::Normals), 64);
    for (x, y) in (12..52).flat_map(|x| (12..52).map(move |y| (x, y))) {
        let (across, up) = ((x as f32 + 0.5) / 32.0 - 1.0, 1.0 - (y as f32 + 0.5) / 32.0);
        let [red, green, blue, _] = normals.pixel(x, y).map(|channel| f32::from(channel) / 127.5 - 1.0);
        let wanted = Vec3::new(across, up, (1.0 - across * across - up * up).sqrt());
        assert!(Vec3::new(red, green, blue).distance(wanted) < 0.2, "at {x}, {y}");
    }
}

#[test]
fn a_survey_far_from_the_origin_keeps_its_detail_and_is_framed_without_its_strays() {
    let load = |origin: f64, stray: &str| {
        let point =
            |index: u32| format!("{} 0 {}\n", origin + f64::from(index % 64) / 4.0, f64::from(index / 64) / 4.0);
        let header = "ply\nformat ascii 1.0\nelement vertex 4097\nproperty double x\nproperty double y\nproperty double z\nend_header\n";
        Folder::new()
            .load("a.ply", format!("{header}{}{stray}", (0..4096).map(point).collect::<String>()))
            .unwrap()
            .level
    };
    assert!(load(0.0, "9000 0 0").framing(1.0).eye.length() < 60.0);

    // Here 32 bits tell only every eighth column from the next.
    let (far, mut scene) = (load(30e6, "30e6 0 0"), Scene::new());
    let camera = Camera::new(Vec3::new(30e6 + 8.0, 8.0, 8.0), Vec3::new(30e6 + 8.0, 0.0, 8.0));
    scene.add(far.object_at(0, 0.0));
    assert!(render(&scene, View::new(camera).with_show(Show::Shadows), 32).pixels().iter().all(|pixel| pixel[0] > 0));
}

#[test]
fn faults_name_their_place() {
    let load = |bytes: &[u8]| Folder::new().load("a.ply", bytes);
    let changed = |from, to| load(text().replace(from, to).as_bytes());
    assert_fault(changed("vertex 4", "vertex 1000000000"), &["a.ply:3:16", "too few for 1000000000"]);
    assert_fault(changed("4 0 1 2 3", "4 0 1 2 4"), &["a.ply:17", "no vertex 4"]);
    assert_fault(changed("4 0 1 2 3", "4000000000 0"), &["a.ply:17", "a list has from 0 to"]);
    assert_fault(changed("\n1 1 0 255 0 0", "\n1 1 0 255 0   "), &["a.ply:14", "lacks its `blue`"]);
    assert_fault(changed("double", "quad"), &["a.ply:5:10", "`quad`"]);
    assert_fault(changed("end_header", ""), &["end_header"]);
    assert_fault(load(binary(false).split_last().unwrap().1), &["a.ply", "at byte", "cut short"]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn damage_never_panics(bytes in prop_oneof![damaged(text().into()), damaged(binary(false)), damaged(text().replace("face 1", "face 0").into())]) {
        check_survives("fuzz.ply", &bytes);
    }
}
