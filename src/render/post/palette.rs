//! From a picture to a palette and an index for each pixel. `palette/entries.wgsl` has the method.

use glam::UVec2;

use crate::render::device::{Commands, Gpu, RenderError, Resource, Texture};
use crate::render::shader::records::{
    CANDIDATE_STEPS, CLUSTER_WORDS, FREE_ENTRY, PALETTE_SAMPLES_ACROSS, PALETTE_SIZE, PaletteParams, WORKGROUP_SIZE,
    pack_rgb,
};
use crate::render::shader::{Kernel, PaletteKernel};

/// Enough for a new palette to grow to its size, and then to settle.
const FIRST_ROUNDS: u32 = 14;
/// A palette of this size or more has a cube of 3 x 3 x 3 colours, for things too small for the samples to find.
const ROOM_FOR_A_CUBE: u32 = 128;
const PALETTE_BYTES: usize = PALETTE_SIZE as usize * size_of::<u32>();

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct IndexedPicture {
    pub size: UVec2,
    /// In sRGB.
    pub palette: Vec<[u8; 3]>,
    /// Row by row.
    pub indices: Vec<u8>,
}

impl IndexedPicture {
    /// The index of a pixel that is clear.
    pub const CLEAR: u8 = u8::MAX;
}

pub(crate) struct PaletteQuantizer {
    params: wgpu::Buffer,
    entries: wgpu::Buffer,
    clusters: wgpu::Buffer,
    candidates: wgpu::Buffer,
    /// The entries and then the indices, and where that is read back.
    output: Option<[wgpu::Buffer; 2]>,
    /// The most colours in the palette that `entries` holds, and the rounds that it has had.
    state: Option<(u32, u32)>,
}

impl PaletteQuantizer {
    pub fn new(gpu: &mut Gpu) -> Self {
        Self {
            params: gpu.uniform::<PaletteParams>("palette"),
            entries: gpu.storage("palette entries", PALETTE_BYTES),
            clusters: gpu.storage("clusters", CLUSTER_WORDS as usize * PALETTE_BYTES),
            candidates: gpu.storage("candidates", CANDIDATE_STEPS.pow(3) as usize * size_of::<u32>()),
            output: None,
            state: None,
        }
    }

    /// Ends the frame that `commands` has recorded, and waits for the top left `size` of its picture.
    pub fn quantize(
        &mut self,
        mut commands: Commands<'_>,
        picture: &Texture,
        size: UVec2,
        colors: u32,
        goes_on: bool,
    ) -> Result<IndexedPicture, RenderError> {
        PaletteKernel::ALL.into_iter().for_each(|kernel| commands.gpu.pipelines.prepare(Kernel::Palette(kernel)));
        self.choose(&mut commands, picture, size, colors.clamp(2, PALETTE_SIZE - 1), goes_on);

        let stride = size.x.next_multiple_of(4) as usize;
        let length = PALETTE_BYTES + stride * size.y as usize;
        self.output.take_if(|[output, _]| output.size() != length as u64);
        let [output, readback] = &*self
            .output
            .get_or_insert_with(|| [commands.gpu.storage("indices", length), commands.gpu.readback("indices", length)]);
        let shared: [Resource<'_>; 3] =
            [("params", &self.params), ("entries", &self.entries), ("candidates", &self.candidates)];
        commands.dispatch_groups(
            Kernel::Palette(PaletteKernel::Candidates),
            CANDIDATE_STEPS.pow(3) / WORKGROUP_SIZE,
            &shared,
        );
        let resources = [&shared[..], &[("source", picture), ("output", output)]].concat();
        commands.dispatch(Kernel::Palette(PaletteKernel::Dither), size.with_x(stride as u32 / 4), &resources);
        commands.download(output, readback);
        let submission = commands.submit();
        commands.gpu.read(readback, &submission, |bytes| {
            let (palette, rows) = bytes.split_at(PALETTE_BYTES);
            let palette = palette.as_chunks::<4>().0.iter().map(|&[rgb @ .., _]| rgb).collect();
            IndexedPicture {
                size,
                palette,
                indices: Vec::from_iter(rows.chunks(stride).map(|row| &row[..size.x as usize])).concat(),
            }
        })
    }

    fn choose(
        &mut self,
        commands: &mut Commands<'_>,
        picture: &Texture,
        picture_size: UVec2,
        colors: u32,
        goes_on: bool,
    ) {
        let cube = (0..27).map(|index| pack_rgb([1, 3, 9].map(|stride| [0, 128, 255][index / stride % 3])));
        let first: Vec<_> = cube.take(if colors >= ROOM_FOR_A_CUBE { 27 } else { 1 }).collect();
        let rounds = match self.state.filter(|&(known, _)| goes_on && known == colors) {
            Some((_, done)) => done..done + 1,
            None => {
                let entries = first.iter().copied().chain(std::iter::repeat(FREE_ENTRY)).take(PALETTE_SIZE as usize);
                commands.write(&self.entries, &Vec::from_iter(entries));
                0..FIRST_ROUNDS
            }
        };
        self.state = Some((colors, rounds.end));
        let shared: [Resource<'_>; 3] =
            [("params", &self.params), ("entries", &self.entries), ("clusters", &self.clusters)];
        for round in rounds {
            let is_new = round < FIRST_ROUNDS;
            let params = PaletteParams {
                picture_size,
                fixed_count: if first.len() > 1 { first.len() as u32 } else { 0 },
                // Some are left for what comes into view later.
                color_count: if is_new { colors - colors / 8 } else { colors },
                round,
                may_move: is_new.into(),
                padding: [0; 2],
            };
            commands.write(&self.params, &[params]);
            let resources = [&shared[..], &[("source", picture)]].concat();
            commands.dispatch(Kernel::Palette(PaletteKernel::Assign), UVec2::splat(PALETTE_SAMPLES_ACROSS), &resources);
            commands.dispatch_groups(Kernel::Palette(PaletteKernel::Update), 1, &shared);
        }
    }
}
