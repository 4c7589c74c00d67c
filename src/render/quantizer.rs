//! From a picture on the GPU to grids of cells, with any number on their way back at once.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use glam::{UVec2, Vec2};

use super::RenderError;
use super::commands::Commands;
use super::glyph_table::Lattice;
use super::gpu::{Gpu, Submission, Texture};
use super::kernel::{Kernel, Style};
use super::records;
use super::typeface::Typeface;
use crate::grid::{Cell, CellColor, Colors, Glyphs, Grid, GridFormat};

/// The error that a byte has to take away at a thrift of 1: 300, were it summed over 8 x 16 pixels from 0 to 255.
const PRICE: f32 = 300.0 / (128.0 * 255.0 * 255.0);
/// Cells that are chosen one after another. Each run starts by setting its colours, so shorter ones cost bytes.
const LONGEST_RUN: u32 = 50;
/// As in `grid.wgsl`, `site.wgsl` and `quantize.wgsl`.
pub(super) const RUNGS: u32 = 8;
pub(super) const SITE_TEXELS: u32 = 6;
pub(super) const RUNS_A_GROUP: u32 = 16;

/// How a picture becomes a grid.
#[derive(Clone, Copy)]
pub(super) struct GridLayout {
    pub format: GridFormat,
    pub lattice: Lattice,
    /// The picture's pixels to one of the lattice.
    pub fineness: Vec2,
    pub has_alpha: bool,
}

impl GridLayout {
    fn size(&self) -> UVec2 {
        UVec2::new(self.format.columns, self.format.rows)
    }

    /// All that one grid must share with the next for the second to build on the first.
    fn kind(&self) -> Kind {
        (self.size(), self.lattice.glyphs, self.lattice == Lattice::CONSOLE, self.format.colors)
    }

    /// `fit` and `quantize`.
    pub fn kernels(&self) -> [Kernel; 2] {
        let style = Style { lattice: self.lattice, colors: self.format.colors, has_alpha: self.has_alpha };
        [Kernel::Fit(style), Kernel::Quantize(style)]
    }

    /// The length of a run, and their number.
    fn runs(&self) -> (u32, u32) {
        let length = self.format.columns.div_ceil(self.format.columns.div_ceil(LONGEST_RUN));
        (length, self.format.columns.div_ceil(length) * self.format.rows)
    }
}

type Kind = (UVec2, Glyphs, bool, Colors);

/// The resources for grids of one kind.
struct Stream {
    kind: Kind,
    glyphs: Arc<[char]>,
    tables: HashMap<Lattice, Texture>,
    overlaid: wgpu::Buffer,
    cells: wgpu::Buffer,
    history: wgpu::Buffer,
    sites: Texture,
    ledger: wgpu::Buffer,
    grid: wgpu::Buffer,
    spare_readbacks: Vec<wgpu::Buffer>,
    /// How many grids `cells` has held, each after the last.
    count: u32,
}

impl Stream {
    fn new(gpu: &mut Gpu, layout: &GridLayout, typeface: &Typeface) -> Self {
        let count = layout.size().element_product() as usize;
        Self {
            kind: layout.kind(),
            glyphs: layout.lattice.glyph_list(typeface).into(),
            tables: HashMap::new(),
            overlaid: gpu.storage("overlaid", count.div_ceil(32) * size_of::<u32>()),
            cells: gpu.storage("cells", count * size_of::<records::Cell>()),
            history: gpu.storage("history", count * size_of::<u32>()),
            sites: gpu.table("sites", layout.size() * UVec2::new(SITE_TEXELS, 1)),
            ledger: gpu.storage("ledger", (layout.runs().1 * RUNGS) as usize * size_of::<u32>()),
            grid: gpu.uniform::<records::Grid>("grid"),
            spare_readbacks: Vec::new(),
            count: 0,
        }
    }

    fn next_record(&mut self, layout: &GridLayout) -> records::Grid {
        let ((run_length, run_count), GridFormat { thrift, budget, .. }) = (layout.runs(), layout.format);
        self.count = self.count.saturating_add(1);
        records::Grid {
            size: layout.size(),
            fineness: layout.fineness,
            run_length,
            run_count,
            continues: (self.count > 1).into(),
            price: PRICE * thrift,
            second_price: PRICE * (3.0 * thrift).max(1.0),
            budget: budget.map_or(0, |budget| budget.clamp(1, i32::MAX as u32)),
            is_estimate: 0,
            // By the golden ratio, so that no run waits long.
            first_favoured: ((f64::from(self.count) * 0.618_034).fract() * f64::from(run_count)) as u32,
        }
    }
}

struct InFlight {
    kind: Kind,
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
            stream.count = 0;
        }
    }

    /// For a change of the glyphs' shapes. Grids that are in flight stay so.
    pub fn start_afresh(&mut self) {
        self.stream = None;
    }

    /// Records the choice of the cells that are not in `overlay`, and gives the buffer that will hold them.
    pub fn record(
        &mut self,
        commands: &mut Commands<'_>,
        picture: &Texture,
        layout: &GridLayout,
        overlay: &[(usize, Cell)],
        typeface: &Typeface,
    ) -> &wgpu::Buffer {
        self.stream.take_if(|stream| stream.kind != layout.kind());
        let stream = self.stream.get_or_insert_with(|| Stream::new(commands.gpu, layout, typeface));
        let mut overlaid = vec![0_u32; stream.overlaid.size() as usize / size_of::<u32>()];
        for (index, _) in overlay {
            overlaid[index / 32] |= 1 << (index % 32);
        }
        commands.write(&stream.overlaid, &overlaid);
        let this = stream.next_record(layout);

        let table =
            stream.tables.entry(layout.lattice).or_insert_with(|| layout.lattice.upload_table(commands.gpu, typeface));
        let [picture, table, sites] = &[picture, table, &stream.sites].map(Texture::binding);
        let [overlaid, cells, history, ledger, grid] =
            &[&stream.overlaid, &stream.cells, &stream.history, &stream.ledger, &stream.grid]
                .map(wgpu::Buffer::as_entire_binding);
        let [fit, quantize] = layout.kernels();
        let scan = |commands: &mut Commands<'_>, runs: u32| {
            commands.dispatch_groups(quantize, runs.div_ceil(RUNS_A_GROUP), &[grid, sites, cells, history, ledger]);
        };

        commands.write(&stream.grid, &[records::Grid { is_estimate: (this.budget > 0).into(), ..this }]);
        commands.dispatch(fit, layout.size(), &[grid, picture, table, overlaid, cells, history, sites]);
        if this.budget > 0 {
            scan(commands, this.run_count * RUNGS);
            commands.dispatch_groups(Kernel::Allot, 1, &[grid, ledger]);
            commands.write(&stream.grid, &[this]);
        }
        scan(commands, this.run_count);
        &stream.cells
    }

    /// Ends the frame that `commands` has recorded, and starts its grid on the way back.
    pub fn submit(
        &mut self,
        mut commands: Commands<'_>,
        picture: &Texture,
        layout: &GridLayout,
        overlay: Option<&Grid>,
        typeface: &Typeface,
    ) {
        let overlay =
            overlay.map(|overlay| opaque_cells(overlay, layout.size(), layout.format.colors)).unwrap_or_default();
        self.record(&mut commands, picture, layout, &overlay, typeface);
        let stream = self.stream.as_mut().expect("recording makes a stream");
        let readback = stream
            .spare_readbacks
            .pop()
            .unwrap_or_else(|| commands.gpu.readback("cells", stream.cells.size() as usize));
        commands.download(&stream.cells, &readback);
        let submission = commands.submit();
        self.in_flight.push_back(InFlight {
            kind: stream.kind,
            glyphs: stream.glyphs.clone(),
            overlay,
            readback,
            submission,
        });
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
        let (size, .., colors) = frame.kind;
        let color = |word: u32| match (colors, word.to_le_bytes()) {
            _ if colors == Colors::None || word == records::Cell::OWN_COLOR => CellColor::Default,
            (Colors::True, [red, green, blue, 0]) => CellColor::Rgb(red, green, blue),
            (_, [.., index]) => CellColor::Indexed(index),
        };
        let cell = |cell: &records::Cell| match cell.glyph {
            records::Cell::UNKNOWN => Cell::BLANK,
            index => Cell::new(frame.glyphs[index as usize], color(cell.fg), color(cell.bg)),
        };
        let mut cells: Vec<_> = gpu
            .read(&frame.readback, &frame.submission, |bytes| bytemuck::cast_slice(bytes).iter().map(cell).collect())?;
        for (index, cell) in frame.overlay {
            cells[index] = cell;
        }
        if let Some(stream) = self.stream.as_mut().filter(|stream| stream.kind == frame.kind) {
            stream.spare_readbacks.push(frame.readback);
        }
        Ok(Grid::from_cells(size.x, cells))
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
