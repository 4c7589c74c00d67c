//! From a picture to ink, for glyphs that have few tones.

use crate::render::device::{Commands, Gpu, Resource, Texture};
use crate::render::shader::records::InkParams;
use crate::render::shader::{FrameParams, Kernel};
use crate::render::trace::Guides;
use crate::scene::Tint;

pub(crate) struct Inker {
    params: wgpu::Buffer,
    picture: Option<Texture>,
}

impl Inker {
    pub fn new(gpu: &mut Gpu) -> Self {
        Self { params: gpu.uniform::<InkParams>("ink"), picture: None }
    }

    /// Records it, if the frame is to be ink.
    pub fn ink<'a>(
        &'a mut self,
        commands: &mut Commands<'_>,
        source: &'a Texture,
        guides: Option<&Guides>,
        frame: &FrameParams,
    ) -> &'a Texture {
        let Some(ink) = frame.ink else { return source };
        let [right, up, ahead] = frame.camera.axes();
        let params = InkParams {
            size: frame.size,
            is_on_light: ink.is_on_light.into(),
            has_line_glyphs: ink.has_line_glyphs.into(),
            toward_key: (0.6 * up - 0.45 * right - ahead).normalize(),
            pixel_angle: (2.0 * frame.half_extent() / frame.size.as_vec2()).max_element(),
            ahead,
            apex: frame.apex(),
            is_lettering: ink.is_lettering.into(),
            shows_faults: matches!(frame.inspection.tint, Some(Tint::Backfaces | Tint::Clay)).into(),
            padding: [0; 2],
        };
        commands.write(&self.params, &[params]);
        let picture = commands.gpu.canvas_in(&mut self.picture, frame.padded_size());
        let mut resources: Vec<Resource<'_>> = vec![("params", &self.params), ("source", source), ("picture", picture)];
        if let Some(guides) = guides {
            resources.extend::<[Resource<'_>; 2]>([("guides", &guides.texels), ("tone_sums", &guides.tone_sums)]);
        }
        commands.dispatch(Kernel::Ink { is_guided: guides.is_some() }, frame.size, &resources);
        picture
    }
}
