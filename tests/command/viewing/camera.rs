use super::{count, is_there, models};
use crate::offscreen::{command, picture, quietly};

/// Where the small box of the pair is from the large one: rightward and upward, as -1, 0 or 1.
fn place_of_lid(flags: &str) -> [i32; 2] {
    let (folder, shared) = (models(), "--pixels 100x100 --background transparent --eye 0,0,9 --look-at 0,0,0");
    let flags = format!("{shared} {flags} --camera-orthographic");
    let lid = picture(&folder, &format!("pair.obj --isolate lid {flags}"));
    let places: Vec<_> = (0..10_000)
        .filter(|&at| is_there(lid.pixels()[at as usize]))
        .map(|at| [at % 100 - 50, 49 - at / 100])
        .collect();
    [0, 1].map(|axis| (places.iter().map(|place| place[axis]).sum::<i32>() / places.len() as i32 / 4).signum())
}

#[test]
fn the_eye_goes_round_and_up_and_any_axis_may_be_up() {
    assert_eq!(place_of_lid("--camera-azimuth-angle 0"), [1, 1]);
    assert_eq!(place_of_lid("--camera-azimuth-angle 90"), [0, 1]);
    assert_eq!(place_of_lid("--camera-azimuth-angle 90 --camera-elevation-angle 60"), [0, -1]);
    assert_eq!(place_of_lid("--up -y"), [-1, -1]);
    assert_eq!(place_of_lid("--up x"), [-1, 1]);
}

#[test]
fn a_named_view_is_square_on_and_a_zoom_factor_enlarges_it() {
    let folder = models();
    let area = |flags: &str| {
        count(
            &picture(
                &folder,
                &format!("pair.obj --pixels 200x200 --background transparent --camera-orthographic {flags}"),
            ),
            is_there,
        ) as f32
    };
    // From the side, the large box hides the small one.
    let (side, half) = (area("--view right"), area("--view right --camera-zoom-factor 0.5"));
    assert!(side.sqrt().fract() == 0.0 && (side / half - 4.0).abs() < 0.15, "{side} {half}");
    assert!((area("--view front") / area("--view top") - 1.0).abs() < 0.03);
}

#[test]
fn a_dash_for_the_output_is_a_png_of_pixels_or_else_text() {
    assert!(quietly(&mut command(&models(), "render cube.obj --size 9x3 -o -")).starts_with("\x1b["));
    let output = command(&models(), "render cube.obj --pixels 30x20 -o -").output().unwrap();
    assert_eq!(png::Decoder::new(std::io::Cursor::new(output.stdout)).read_info().unwrap().info().size(), (30, 20));
}
