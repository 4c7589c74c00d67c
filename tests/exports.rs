//! Films, pages and the widget, read back by other decoders.

use std::io::Cursor;

use glyphray::{Cell, CellColor, Film, Grid, Html, Picture, Svg};
use image::AnimationDecoder;
use image::codecs::{gif::GifDecoder, png::PngDecoder};

const HOSTILE: &str = "</title></script><img src=x onerror=\"a()\">&\u{1b}\u{ffff}";

/// A dot that crosses a background of 200 colours.
fn dot_at(step: u32) -> Picture {
    Picture::from_fn(50, 20, |x, y| if (x, y) == (step % 50, 7) { [255; 4] } else { [x as u8, (y / 5) as u8, 90, 255] })
}

fn film(is_gif: bool, fps: f64, pictures: &[Picture]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut film = if is_gif { Film::gif(&mut bytes) } else { Film::apng(&mut bytes) }.unwrap();
    (0..).zip(pictures).for_each(|(index, picture)| film.add(f64::from(index) / fps, picture).unwrap());
    film.finish(pictures.len() as f64 / fps, |_| Ok(())).unwrap();
    bytes
}

/// Each frame's pixels, and its seconds.
fn frames(bytes: &[u8]) -> Vec<(Vec<u8>, f64)> {
    let frames = match bytes.starts_with(b"GIF") {
        true => GifDecoder::new(Cursor::new(bytes)).unwrap().into_frames(),
        false => PngDecoder::new(Cursor::new(bytes)).unwrap().apng().unwrap().into_frames(),
    };
    frames
        .map(Result::unwrap)
        .map(|frame| (frame.buffer().to_vec(), std::time::Duration::from(frame.delay()).as_secs_f64()))
        .collect()
}

#[test]
fn a_film_of_few_colours_is_exact_and_holds_a_still_as_one_frame() {
    for is_gif in [true, false] {
        let found = frames(&film(is_gif, 10.0, &[0, 1, 1, 1, 2].map(dot_at)));
        let wanted = [(0, 0.1), (1, 0.3), (2, 0.1)].map(|(step, seconds)| (dot_at(step).pixels().concat(), seconds));
        assert!(found == wanted, "{is_gif}");
    }
}

#[test]
fn a_film_keeps_its_speed_at_any_frame_rate() {
    for (is_gif, fps) in [true, false].into_iter().flat_map(|is_gif| [7, 30, 60, 144].map(|fps| (is_gif, fps))) {
        let found = frames(&film(is_gif, fps.into(), &(0..2 * fps).map(dot_at).collect::<Vec<_>>()));
        let seconds: f64 = found.iter().map(|(_, seconds)| seconds).sum();
        assert!((seconds - 2.0).abs() < 0.011, "{seconds} at {fps}");
        assert!(if is_gif { found.iter().all(|frame| frame.1 >= 0.02) } else { found.len() as u32 == 2 * fps });
    }
}

#[test]
fn a_gif_loops_with_one_palette_and_only_what_changed() {
    let bytes = film(true, 10.0, &[4, 5, 9].map(dot_at));
    let decoder = gif::DecodeOptions::new().read_info(&bytes[..]).unwrap();
    assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
    let regions = decoder
        .into_iter()
        .map(Result::unwrap)
        .map(|frame| (frame.left, frame.top, frame.width, frame.height, frame.palette));
    assert_eq!(regions.collect::<Vec<_>>(), [(0, 0, 50, 20, None), (4, 7, 2, 1, None), (5, 7, 5, 1, None)]);
}

#[test]
fn a_colour_of_the_last_frame_alone_is_in_the_palette() {
    let dusk =
        |flash: u8| {
            Picture::from_fn(96, 96, |x, y| {
                if x + y < 6 { [flash, flash, 0, 255] } else { [x as u8 / 2, y as u8 / 2, 60, 255] }
            })
        };
    let pictures = [0, 0, 250].map(dusk);
    let (last, _) = frames(&film(true, 10.0, &pictures)).pop().unwrap();
    assert!(last.iter().zip(pictures[2].pixels().as_flattened()).all(|(found, wanted)| found.abs_diff(*wanted) <= 3));
}

fn caption(text: &str) -> Grid {
    let mut grid = Grid::new(60, 2);
    grid.write(0, 0, text, CellColor::Rgb(255, 0, 0), CellColor::Indexed(21));
    grid[(1, 1)] = Cell::new('▟', CellColor::Rgb(0, 255, 0), CellColor::Default);
    grid
}

#[test]
fn an_svg_has_text_as_text_blocks_as_geometry_and_a_layer_for_each_change() {
    let mut svg = Svg::new(Vec::new(), HOSTILE);
    [(0.0, "<a>&"), (0.5, "<a>&"), (1.0, "<b>&")]
        .iter()
        .for_each(|&(time, text)| svg.add(time, &caption(text)).unwrap());
    let text = String::from_utf8(svg.finish(4.0).unwrap()).unwrap();
    let document = roxmltree::Document::parse(&text).unwrap();
    let texts = |tag: &str| {
        document.descendants().filter(|node| node.has_tag_name(tag)).filter_map(|node| node.text()).collect::<Vec<_>>()
    };
    assert_eq!(texts("title"), [HOSTILE.replace(['\u{1b}', '\u{ffff}'], "\u{fffd}")]);
    assert_eq!(texts("text"), ["<a>&", "b"]);
    assert!(text.contains(r##"<path fill="#00ff00" d="M12 16h4v8h-4zM8 24h8v8h-8z"/>"##), "{text}");
    assert!(text.contains(r##"<path fill="#0000ff" d="M0 0h32v16h-32z"/>"##));
    assert!(text.contains("animation:4.0000s") && text.contains("25.0000%{visibility:visible}"));
}

#[test]
fn nothing_in_a_page_becomes_markup() {
    let page = |texts: &[&str]| {
        let mut html = Html::new(Vec::new(), HOSTILE);
        (0..).zip(texts).for_each(|(time, text)| html.add(f64::from(time), &caption(text)).unwrap());
        String::from_utf8(html.finish(2.0).unwrap()).unwrap()
    };
    let (still, moving) = (page(&[HOSTILE]), page(&["", HOSTILE]));
    for (page, scripts) in [(still, 0), (moving, 2)] {
        assert_eq!(
            ["<img", "</title>", "</script>", "\u{1b}"].map(|part| page.matches(part).count()),
            [0, 2, scripts, 0]
        );
    }
}

#[test]
#[cfg(feature = "ratatui")]
fn the_widget_fills_its_area_and_no_more() {
    use glyphray::{Color, Renderer, Scene, View, Viewport};
    use ratatui::prelude::{Buffer, Rect, StatefulWidget, Widget};

    let (scene, mut renderer) = (Scene::flat(Color::hex(0x204080)), Renderer::new().unwrap());
    let mut buffer = Buffer::with_lines(["......"; 3]);
    for area in [Rect::new(2, 1, 900, 1), Rect::new(0, 0, 0, 5)] {
        Viewport::new(&scene, View::flat()).render(area, &mut buffer, &mut renderer);
    }
    assert_eq!(buffer[(5, 1)].bg, ratatui::style::Color::Rgb(0x20, 0x40, 0x80));
    caption("ab\u{1b}").render(Rect::new(1, 0, 4, 1), &mut buffer);
    assert_eq!(
        buffer.content.iter().map(|cell| cell.symbol()).collect::<String>(),
        [".ab?..", "..    ", "......"].concat()
    );
}
