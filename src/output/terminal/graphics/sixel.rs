//! Sixels: an indexed picture as bands of six rows, each drawn once for every colour that it has.

use std::fmt::Write as _;

use glam::UVec2;

use crate::render::IndexedPicture;

pub(super) const BAND: u32 = 6;

/// The sequence that draws `size` pixels of a picture, from its `corner`, at the cursor. Those that are clear are left as they were.
pub(super) fn encode(picture: &IndexedPicture, corner: UVec2, size: UVec2) -> String {
    let mut text = format!("\x1bP0;1;0q\"1;1;{};{}", size.x, size.y);
    let row = |y: u32| &picture.indices[((corner.y + y) * picture.size.x + corner.x) as usize..][..size.x as usize];
    // When tmux sends a picture on, a gap among the colours spoils it.
    let mut is_used = [size == picture.size; 256];
    (0..size.y).flat_map(row).for_each(|&index| is_used[usize::from(index)] = true);
    for (index, color) in
        picture.palette.iter().enumerate().take(IndexedPicture::CLEAR.into()).filter(|&(index, _)| is_used[index])
    {
        let [red, green, blue] = color.map(|byte| (u32::from(byte) * 100 + 127) / 255);
        let _ = write!(text, "#{index};2;{red};{green};{blue}");
    }

    // For each colour, the columns in which the band has it, each with a bit for each row.
    let mut columns = vec![Vec::<(u32, u8)>::new(); 256];
    for top in (0..size.y).step_by(BAND as usize) {
        let rows: Vec<_> = (top..size.y.min(top + BAND)).map(row).collect();
        for x in 0..size.x {
            for (bit, row) in rows.iter().enumerate() {
                let own = &mut columns[usize::from(row[x as usize])];
                match own.last_mut() {
                    Some((last, bits)) if *last == x => *bits |= 1 << bit,
                    _ => own.push((x, 1 << bit)),
                }
            }
        }
        columns[usize::from(IndexedPicture::CLEAR)].clear();
        text += if top > 0 { "-" } else { "" };
        for (index, own) in columns.iter_mut().enumerate().filter(|(_, own)| !own.is_empty()) {
            let _ = write!(text, "#{index}");
            let mut next = 0;
            for run in own.chunk_by(|a, b| a.0 + 1 == b.0 && a.1 == b.1) {
                write_run(&mut text, 0, run[0].0 - next);
                write_run(&mut text, run[0].1, run.len() as u32);
                next = run[0].0 + run.len() as u32;
            }
            text.push('$');
            own.clear();
        }
    }
    text + "\x1b\\"
}

fn write_run(text: &mut String, bits: u8, length: u32) {
    if length > 3 {
        text.push('!');
        text.push_str(itoa::Buffer::new().format(length));
    }
    text.extend(std::iter::repeat_n(char::from(b'?' + bits), if length > 3 { 1 } else { length as usize }));
}
