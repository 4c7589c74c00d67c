//! From a picture on the GPU to grids of cells, with any number on their way back at once.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use glam::{UVec2, Vec2};

use super::glyph_table::upload_glyph_table;
use super::typeface::Typeface;
use crate::grid::{Cell, CellColor, Colors, Glyphs, Grid, GridFormat};
use crate::render::device::{Commands, Gpu, RenderError, Submission, Texture};
use crate::render::shader::records::{self, CELL_FIT_TEXELS, GridParams, LAMBDA_COUNT, RUNS_PER_WORKGROUP};
use crate::render::shader::{CellSampling, CellSource, CellStyle, Kernel};

/// The rate-distortion lambda at a thrift of 1: the error that a byte has to take away. It is 300, were it summed over 8 x 16 pixels from 0 to 255.
const LAMBDA: f32 = 300.0 / (128.0 * 255.0 * 255.0);
/// Cells that are chosen one after another. Each run starts by setting its colours, so shorter ones cost bytes.
const LONGEST_RUN: u32 = 50;

/// How a picture becomes a grid.
#[derive(Clone, Copy)]
pub(crate) struct GridLayout {
    pub format: GridFormat,
    pub sampling: CellSampling,
    /// The picture's pixels to one of a cell's. It is under 1 with dynamic resolution.
    pub picture_scale: Vec2,
    pub source: CellSource,
    /// In sRGB, the ground for glyphs that have none of their own; or else the terminal's.
    pub paper: Option<[u8; 3]>,
}

impl GridLayout {
    fn size(&self) -> UVec2 {
        UVec2::new(self.format.columns, self.format.rows)
    }

    /// All that one grid must share with the next for the second to build on the first.
    fn kind(&self) -> Kind {
        (self.size(), self.sampling.glyphs, self.sampling == CellSampling::CONSOLE, self.format.colors)
    }

    /// `fit` and `quantize`.
    pub fn kernels(&self) -> [Kernel; 2] {
        let style = CellStyle { sampling: self.sampling, colors: self.format.colors, source: self.source };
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
    tables: HashMap<CellSampling, Texture>,
    overlaid: wgpu::Buffer,
    cells: wgpu::Buffer,
    history: wgpu::Buffer,
    cell_fits: Texture,
    cost_table: wgpu::Buffer,
    lambda_indices: wgpu::Buffer,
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
            glyphs: layout.sampling.glyph_list(&typeface.characters).into(),
            tables: HashMap::new(),
            overlaid: gpu.storage("overlaid", count.div_ceil(32) * size_of::<u32>()),
            cells: gpu.storage("cells", count * size_of::<records::Cell>()),
            history: gpu.storage("history", count * size_of::<u32>()),
            cell_fits: gpu.table("cell fits", layout.size() * UVec2::new(CELL_FIT_TEXELS, 1)),
            cost_table: gpu.storage("cost table", (layout.runs().1 * LAMBDA_COUNT) as usize * size_of::<u32>()),
            lambda_indices: gpu.storage("lambda indices", layout.runs().1 as usize * size_of::<u32>()),
            grid: gpu.uniform::<GridParams>("grid"),
            spare_readbacks: Vec::new(),
            count: 0,
        }
    }

    fn next_params(&mut self, layout: &GridLayout) -> GridParams {
        let ((run_length, run_count), GridFormat { thrift, budget, .. }) = (layout.runs(), layout.format);
        self.count = self.count.saturating_add(1);
        GridParams {
            size: layout.size(),
            picture_scale: layout.picture_scale,
            run_length,
            run_count,
            continues: (self.count > 1).into(),
            lambda: LAMBDA * thrift,
            second_lambda: LAMBDA * (3.0 * thrift).max(1.0),
            has_budget: budget.is_some().into(),
            budget: budget.map_or(0, |budget| budget.clamp(1, i32::MAX as u32)),
            is_estimate: 0,
            // By the golden ratio, so that no run waits long.
            first_favoured: ((f64::from(self.count) * 0.618_034).fract() * f64::from(run_count)) as u32,
            paper: layout.paper.map_or(records::Cell::DEFAULT_COLOR, records::pack_rgb),
            padding: [0; 2],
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
pub(crate) struct Quantizer {
    stream: Option<Stream>,
    in_flight: VecDeque<InFlight>,
}

impl Quantizer {
    /// Makes the next grid independent of those before it.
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
        let params = stream.next_params(layout);
        stream
            .tables
            .entry(layout.sampling)
            .or_insert_with(|| upload_glyph_table(commands.gpu, layout.sampling, typeface));

        let Stream { grid, overlaid, cells, history, cell_fits, cost_table, lambda_indices, .. } = &*stream;
        let glyph_table = &stream.tables[&layout.sampling];
        let [fit, quantize] = layout.kernels();
        let scan = |commands: &mut Commands<'_>, runs: u32| {
            commands.dispatch_groups(
                quantize,
                runs.div_ceil(RUNS_PER_WORKGROUP),
                &[
                    ("grid", grid),
                    ("cell_fits", cell_fits),
                    ("cells", cells),
                    ("history", history),
                    ("cost_table", cost_table),
                    ("lambda_indices", lambda_indices),
                ],
            );
        };

        commands.write(grid, &[GridParams { is_estimate: params.has_budget, ..params }]);
        commands.dispatch(
            fit,
            layout.size(),
            &[
                ("grid", grid),
                ("picture", picture),
                ("glyph_table", glyph_table),
                ("overlaid", overlaid),
                ("cells", cells),
                ("history", history),
                ("cell_fits", cell_fits),
            ],
        );
        // Rate control: estimate each run's bytes at every lambda, and choose the lambdas that fit the budget.
        if layout.format.budget.is_some() {
            scan(commands, params.run_count * LAMBDA_COUNT);
            commands.dispatch_groups(
                Kernel::RateControl,
                1,
                &[("grid", grid), ("cost_table", cost_table), ("lambda_indices", lambda_indices)],
            );
            commands.write(grid, &[params]);
        }
        scan(commands, params.run_count);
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
        let overlay = match overlay {
            Some(overlay) => opaque_cells(overlay, layout.size(), layout.format.colors),
            None => Vec::new(),
        };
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
            _ if colors == Colors::None || word == records::Cell::DEFAULT_COLOR => CellColor::Default,
            (Colors::True, [red, green, blue, 0]) => CellColor::Rgb(red, green, blue),
            (_, [.., index]) => CellColor::Indexed(index),
        };
        let cell = |cell: &records::Cell| match cell.glyph {
            records::Cell::NO_GLYPH => Cell::BLANK,
            index => Cell::new(frame.glyphs[index as usize], color(cell.fg), color(cell.bg)),
        };
        let mut cells: Vec<_> = gpu
            .read(&frame.readback, &frame.submission, |bytes| bytemuck::cast_slice(bytes).iter().map(cell).collect())?;
        for (index, cell) in frame.overlay {
            cells[index] = cell;
        }
        if let Some(stream) = &mut self.stream
            && stream.kind == frame.kind
        {
            stream.spare_readbacks.push(frame.readback);
        }
        Ok(Grid::from_cells(size.x, cells))
    }
}

/// The cells of an overlay that are not blank and lie on the grid, each with its index there and in its colours.
pub(crate) fn opaque_cells(overlay: &Grid, size: UVec2, colors: Colors) -> Vec<(usize, Cell)> {
    let rows = overlay.lines().zip(0..size.y as usize);
    let cells = rows.flat_map(|(line, row)| (row * size.x as usize..).zip(line.iter().copied()).take(size.x as usize));
    let mut known = HashMap::new();
    let mut nearest = |color| *known.entry(color).or_insert_with(|| colors.nearest(color));
    let opaque = cells.filter(|(_, cell)| *cell != Cell::BLANK);
    opaque.map(|(index, cell)| (index, Cell::new(cell.glyph, nearest(cell.fg), nearest(cell.bg)))).collect()
}
