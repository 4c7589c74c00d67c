//! From a picture to a darker one.

use super::commands::Commands;
use super::gpu::{Gpu, Texture};
use super::kernel::Kernel;
use super::records::Fading;
use super::shot::{PACKET_SIZE, Shot};
use crate::scene::Fade;

pub(super) struct Fader {
    fading: wgpu::Buffer,
    picture: Option<Texture>,
}

impl Fader {
    pub fn new(gpu: &mut Gpu) -> Self {
        Self { fading: gpu.uniform::<Fading>("fading"), picture: None }
    }

    /// Records the shot's fade, if it has one that shows.
    pub fn fade<'a>(&'a mut self, commands: &mut Commands<'_>, clear: &'a Texture, shot: &Shot) -> &'a Texture {
        let Some(fade) = shot.fade.filter(|fade| fade.gain() < 1.0) else { return clear };
        let size = shot.padded_size();
        let picture = commands.gpu.canvas_in(&mut self.picture, size);
        commands
            .write(&self.fading, &[Fading { size, gain: fade.gain(), is_out: matches!(fade, Fade::Out(_)).into() }]);
        commands.dispatch(
            Kernel::Fade { is_console: shot.is_console },
            size / PACKET_SIZE,
            &[&self.fading.as_entire_binding(), &clear.binding(), &picture.binding()],
        );
        picture
    }
}
