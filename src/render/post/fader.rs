//! From a picture to a darker one.

use crate::render::device::{Commands, Gpu, Texture};
use crate::render::shader::records::{FadeParams, PACKET_SIZE};
use crate::render::shader::{FrameParams, Kernel};
use crate::scene::Fade;

pub(crate) struct Fader {
    params: wgpu::Buffer,
    picture: Option<Texture>,
}

impl Fader {
    pub fn new(gpu: &mut Gpu) -> Self {
        Self { params: gpu.uniform::<FadeParams>("fade"), picture: None }
    }

    /// Records the frame's fade, if it has one that shows.
    pub fn fade<'a>(
        &'a mut self,
        commands: &mut Commands<'_>,
        source: &'a Texture,
        frame: &FrameParams,
    ) -> &'a Texture {
        let Some(fade) = frame.fade.filter(|fade| fade.gain() < 1.0) else { return source };
        let size = frame.padded_size();
        let picture = commands.gpu.canvas_in(&mut self.picture, size);
        commands.write(
            &self.params,
            &[FadeParams { size, gain: fade.gain(), is_out: matches!(fade, Fade::Out(_)).into() }],
        );
        commands.dispatch(
            Kernel::Fade { is_console: frame.is_console },
            size / PACKET_SIZE,
            &[("params", &self.params), ("source", source), ("picture", picture)],
        );
        picture
    }
}
