//! From a picture on the GPU to grids of cells, with any number on their way back at once.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use glam::UVec2;

use super::RenderError;
use super::commands::Commands;
use super::glyph_table::Lattice;
use super::gpu::{Gpu, Submission, Texture};
use super::kernel::Kernel;
use super::records;
use crate::grid::{Cell, CellColor, Colors, Grid};

/// All that one grid must share with the next for the second to build on the first.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct GridLayout {
    pub size: UVec2,
    pub lattice: Lattice,
    pub colors: Colors,
}

/// The resources for grids of one layout.
struct Stream {
    layout: GridLayout,
    glyphs: Arc<[char]>,
    table: Texture,
    overlaid: wgpu::Buffer,
    cells: wgpu::Buffer,
    grid: wgpu::Buffer,
    spare_readbacks: Vec<wgpu::Buffer>,
    /// Whether `cells` holds the grid before.
    continues: bool,
}

impl Stream {
    fn new(gpu: &mut Gpu, layout: GridLayout) -> Self {
        let count = layout.size.element_product() as usize;
        Self {
            layout,
            glyphs: layout.lattice.glyph_list().into(),
            table: layout.lattice.upload_table(gpu),
            overlaid: gpu.storage("overlaid", count.div_ceil(32) * size_of::<u32>()),
            cells: gpu.storage("cells", count * size_of::<records::Cell>()),
            grid: gpu.uniform::<records::Grid>("grid"),
            spare_readbacks: Vec::new(),
            continues: false,
        }
    }
}

struct InFlight {
    layout: GridLayout,
    glyphs: Arc<[char]>,
    /// The overlay's cells, each with its index in the grid.
    overlay: Vec<(usize, Cell)>,
    readback: wgpu::Buffer,
    submission: Submission,
}

#[derive(Default)]
pub(super) struct Quantizer {
    stream: Option<Stream>,
    in_flight: VecDeque<InFlight>,
}

impl Quantizer {
    /// Makes the next grid owe nothing to those before it.
    pub fn forget(&mut self) {
        if let Some(stream) = &mut self.stream {
            stream.continues = false;
        }
    }

    /// Records the choice of the cells that are not in `overlay`, and gives the buffer that will hold them.
    pub fn record(
        &mut self,
        commands: &mut Commands<'_>,
        picture: &Texture,
        layout: GridLayout,
        overlay: &[(usize, Cell)],
    ) -> &wgpu::Buffer {
        self.stream.take_if(|stream| stream.layout != layout);
        let stream = self.stream.get_or_insert_with(|| Stream::new(commands.gpu, layout));

        let mut overlaid = vec![0_u32; stream.overlaid.size() as usize / size_of::<u32>()];
        for (index, _) in overlay {
            overlaid[index / 32] |= 1 << (index % 32);
        }
        commands.write(&stream.overlaid, &overlaid);
        let continues = std::mem::replace(&mut stream.continues, true).into();
        commands.write(&stream.grid, &[records::Grid { size: layout.size, continues, padding: 0 }]);

        let [picture, table] = &[picture, &stream.table].map(Texture::binding);
        let [overlaid, cells, grid] =
            &[&stream.overlaid, &stream.cells, &stream.grid].map(wgpu::Buffer::as_entire_binding);
        commands.dispatch(
            Kernel::Quantize(layout.lattice, layout.colors),
            layout.size,
            &[picture, table, overlaid, cells, grid],
        );
        &stream.cells
    }

    /// Ends the frame that `commands` has recorded, and starts its grid on the way back.
    pub fn submit(
        &mut self,
        mut commands: Commands<'_>,
        picture: &Texture,
        layout: GridLayout,
        overlay: Option<&Grid>,
    ) {
        let overlay = overlay.map(|overlay| opaque_cells(overlay, layout.size, layout.colors)).unwrap_or_default();
        self.record(&mut commands, picture, layout, &overlay);
        let stream = self.stream.as_mut().expect("recording makes a stream");
        let readback = stream
            .spare_readbacks
            .pop()
            .unwrap_or_else(|| commands.gpu.readback("cells", stream.cells.size() as usize));
        commands.download(&stream.cells, &readback);
        let submission = commands.submit();
        self.in_flight.push_back(InFlight { layout, glyphs: stream.glyphs.clone(), overlay, readback, submission });
    }

    /// Waits for the oldest grid.
    pub fn receive(&mut self, gpu: &Gpu) -> Result<Option<Grid>, RenderError> {
        self.in_flight.pop_front().map(|frame| self.read(gpu, frame)).transpose()
    }

    /// Waits for the grid that was just submitted, and leaves any others in flight.
    pub fn receive_newest(&mut self, gpu: &Gpu) -> Result<Grid, RenderError> {
        let frame = self.in_flight.pop_back().expect("a grid was just submitted");
        self.read(gpu, frame)
    }

    fn read(&mut self, gpu: &Gpu, frame: InFlight) -> Result<Grid, RenderError> {
        let color = |word: u32| match (frame.layout.colors, word.to_le_bytes()) {
            (Colors::True, [red, green, blue, _]) => CellColor::Rgb(red, green, blue),
            (Colors::Ansi256 | Colors::Ansi16, [.., index]) => CellColor::Indexed(index),
            (Colors::None, _) => CellColor::Default,
        };
        let cell = |cell: &records::Cell| match cell.glyph {
            records::Cell::OVERLAID => Cell::BLANK,
            index => Cell::new(frame.glyphs[index as usize], color(cell.fg), color(cell.bg)),
        };
        let mut cells: Vec<_> = gpu
            .read(&frame.readback, &frame.submission, |bytes| bytemuck::cast_slice(bytes).iter().map(cell).collect())?;
        for (index, cell) in frame.overlay {
            cells[index] = cell;
        }
        if let Some(stream) = self.stream.as_mut().filter(|stream| stream.layout == frame.layout) {
            stream.spare_readbacks.push(frame.readback);
        }
        Ok(Grid::from_cells(frame.layout.size.x, cells))
    }
}

/// The cells of an overlay that are not blank and lie on the grid, each with its index there and in its colours.
pub(super) fn opaque_cells(overlay: &Grid, size: UVec2, colors: Colors) -> Vec<(usize, Cell)> {
    let rows = overlay.lines().zip(0..size.y as usize);
    let cells = rows.flat_map(|(line, row)| (row * size.x as usize..).zip(line.iter().copied()).take(size.x as usize));
    let mut known = HashMap::new();
    let mut nearest = |color| *known.entry(color).or_insert_with(|| colors.nearest(color));
    let opaque = cells.filter(|(_, cell)| *cell != Cell::BLANK);
    opaque.map(|(index, cell)| (index, Cell::new(cell.glyph, nearest(cell.fg), nearest(cell.bg)))).collect()
}
