//! A picture, from start to end.

use super::RenderError;
use super::blitter::Blitter;
use super::commands::Commands;
use super::fader::Fader;
use super::gpu::{Gpu, Texture};
use super::resampler::Resampler;
use super::residents::Residents;
use super::shot::Shot;
use super::tracer::Tracer;
use crate::scene::{Scene, Show};

pub(super) struct Passes {
    pub residents: Residents,
    pub tracer: Tracer,
    resampler: Resampler,
    blitter: Blitter,
    fader: Fader,
}

impl Passes {
    pub fn new(gpu: &mut Gpu) -> Self {
        Self {
            residents: Residents::new(gpu),
            tracer: Tracer::new(gpu),
            resampler: Resampler::new(gpu),
            blitter: Blitter::new(gpu),
            fader: Fader::new(gpu),
        }
    }

    /// Records the shot. Its picture stays on the GPU, and may be a little larger than was asked for.
    pub fn record(&mut self, commands: &mut Commands<'_>, scene: &Scene, shot: &Shot) -> Result<&Texture, RenderError> {
        let Self { residents, tracer, resampler, blitter, fader } = self;
        residents.sweep();
        let traced = match (&scene.picture, scene.background) {
            (Some(picture), _) => resampler.resample(commands, picture, shot).map(Some),
            (None, None) => tracer.trace(commands, residents, scene, shot).map(Some),
            (None, Some(_)) => Ok(None),
        };
        let picture = traced.and_then(|traced| match traced {
            Some(picture) if scene.sprites.is_empty() || shot.show != Show::Color => Ok(picture),
            _ => blitter.blit(commands, residents, scene, shot, traced),
        });
        residents.heap.end_frame();
        Ok(fader.fade(commands, picture?, shot))
    }
}
