use glyphray::glam::*;
use glyphray::*;
use std::time::Instant;
fn main() {
    let rows = [
        "....ssss....",
        "..ssshhsss..",
        ".sshhsssssk.",
        ".sssssssskkk",
        "ssssssssskek",
        "sssssssss.kk",
        "rrrrrrrrrr..",
        ".rrrrrrrr...",
        ".kk....kk...",
        ".kk....kk...",
    ];
    let st = Stencil::new(rows).unwrap();
    let pal = Palette::new()
        .with_hsl('s', 0., 0.5, 0.4)
        .with_hsl('h', 0., 0.5, 0.7)
        .with_hsl('r', 0., 0.5, 0.2)
        .with_color('k', Color::hex(0x80c060))
        .with_color('e', Color::BLACK);
    let mut r = Renderer::new().unwrap();
    let mut pm = tiny_skia::Pixmap::new(960, 352).unwrap();
    for n in [0, 100, 1000, 10000] {
        let mut seed = 1u32;
        let mut rnd = |m: u32| {
            seed = seed.wrapping_mul(1664525).wrapping_add(1013904223);
            ((seed >> 8) % m) as i32
        };
        let ps: Vec<_> = (0..n).map(|_| ivec2(rnd(936), rnd(332))).collect();
        let med = |f: &mut dyn FnMut()| {
            f();
            let mut v: Vec<_> = (0..41)
                .map(|_| {
                    let t = Instant::now();
                    f();
                    t.elapsed()
                })
                .collect();
            v.sort();
            v[20]
        };
        let mut sc = Scene::flat(Color::hex(0x304020));
        let a = med(&mut || {
            sc.clear();
            for (i, p) in ps.iter().enumerate() {
                sc.add_sprite(Sprite::new(&st, &pal).with_scale(2).with_hue(i as f32 * 0.01).at(*p));
            }
            let p = r.render_pixels(&sc, &View::flat(), 960, 352).unwrap();
            std::hint::black_box(p);
        });
        write_png(
            std::fs::File::create(format!("/tmp/s{n}.png")).unwrap(),
            &r.render_pixels(&sc, &View::flat(), 960, 352).unwrap(),
        )
        .unwrap();
        let pr = r.profile(&sc, &View::flat(), GridFormat::new(960, 176)).unwrap();
        let b = med(&mut || {
            pm.fill(tiny_skia::Color::BLACK);
            let mut paint = tiny_skia::Paint::default();
            paint.anti_alias = false;
            for p in &ps {
                for (y, row) in rows.iter().enumerate() {
                    for (x, c) in row.bytes().enumerate() {
                        if c != b'.' {
                            paint.set_color_rgba8(c, 3, 4, 255);
                            pm.fill_rect(
                                tiny_skia::Rect::from_xywh(
                                    (p.x + 2 * x as i32) as f32,
                                    (p.y + 2 * y as i32) as f32,
                                    2.,
                                    2.,
                                )
                                .unwrap(),
                                &paint,
                                Default::default(),
                                None,
                            );
                        }
                    }
                }
            }
        });
        println!("{n} ours {a:?} skia {b:?} {:?}", pr.passes);
    }
}
