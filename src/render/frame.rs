//! The passes of one picture, from start to end.

use super::device::{Commands, Gpu, RenderError, Texture};
use super::post::{Backdrop, Fader, Inker, Resampler, StrokePainter, Upscaler};
use super::shader::FrameParams;
use super::sprites::{Blitter, Layer};
use super::store::ResourceCache;
use super::trace::Tracer;
use super::transport::{Lightmapper, PathTracer};
use crate::scene::{Lighting, Scene, Show};

pub(super) struct Passes {
    pub cache: ResourceCache,
    pub tracer: Tracer,
    /// It is there while frames are path-traced.
    pub path_tracer: Option<PathTracer>,
    lightmapper: Lightmapper,
    resampler: Resampler,
    upscaler: Upscaler,
    blitter: Blitter,
    fader: Fader,
    /// It is made when a scene first has an interface.
    interface_blitter: Option<Blitter>,
    strokes: StrokePainter,
    backdrop: Backdrop,
    inker: Inker,
    /// The last picture, before those three.
    finished: Option<Texture>,
}

impl Passes {
    pub fn new(gpu: &mut Gpu) -> Self {
        Self {
            cache: ResourceCache::new(gpu),
            tracer: Tracer::new(gpu),
            path_tracer: None,
            lightmapper: Lightmapper::default(),
            resampler: Resampler::new(gpu),
            upscaler: Upscaler::new(gpu),
            blitter: Blitter::new(gpu),
            fader: Fader::new(gpu),
            interface_blitter: None,
            strokes: StrokePainter::new(gpu),
            backdrop: Backdrop::new(gpu),
            inker: Inker::new(gpu),
            finished: None,
        }
    }

    /// Whether another frame of the same scene would be a better one.
    pub fn is_refining(&self) -> bool {
        self.path_tracer.as_ref().is_some_and(PathTracer::is_refining) || !self.lightmapper.is_settled()
    }

    /// Records the frame. Its picture stays on the GPU, and may be a little larger than was asked for.
    pub fn record(
        &mut self,
        commands: &mut Commands<'_>,
        scene: &Scene,
        frame: &FrameParams,
    ) -> Result<&Texture, RenderError> {
        let Self {
            cache,
            tracer,
            path_tracer,
            lightmapper,
            resampler,
            upscaler,
            blitter,
            fader,
            interface_blitter,
            ..
        } = self;
        cache.evict_dropped();
        let lighting = if scene.is_traced() { frame.lighting(scene) } else { Lighting::Direct };
        path_tracer.take_if(|_| lighting != Lighting::Traced);
        let needs = lightmapper.prepare(commands.gpu, cache, tracer, scene, lighting)?;
        tracer.simulator.advance(commands, scene)?;
        let under_sprites = match (&scene.picture, scene.background) {
            (Some(picture), _) => resampler.resample(commands, picture, frame).map(Some),
            (None, None) => {
                let size = frame.traced_size.unwrap_or(frame.size);
                let reduced = FrameParams { size, ..*frame };
                let traced =
                    tracer.upload(commands, cache, scene, &reduced, needs).and_then(|prepared| match lighting {
                        Lighting::Traced => {
                            let path_tracer = PathTracer::in_slot(path_tracer, commands.gpu, &reduced);
                            path_tracer.trace(commands, &cache.scene_buffer, &prepared, &reduced)
                        }
                        _ => {
                            let lightmap = lightmapper.update(commands, &cache.scene_buffer, &prepared, &reduced)?;
                            tracer.trace(commands, cache, &prepared, lightmap, &reduced)
                        }
                    });
                traced.map(|traced| Some(upscaler.enlarge(commands, traced, size, frame)))
            }
            (None, Some(_)) => Ok(None),
        };
        let picture = under_sprites.and_then(|under| match under {
            Some(picture) if scene.sprites.is_empty() || frame.show != Show::Color => Ok(picture),
            _ => blitter.blit(commands, cache, Layer::canvas_of(scene), frame, under),
        });
        let picture = picture.and_then(|picture| {
            let faded = fader.fade(commands, picture, frame);
            if scene.interface.is_empty() {
                return Ok(faded);
            }
            let blitter = interface_blitter.get_or_insert_with(|| Blitter::new(commands.gpu));
            blitter.blit(commands, cache, Layer::interface_of(scene), &frame.for_interface(), Some(faded))
        });
        // Even a frame that failed gives its records back.
        cache.scene_buffer.end_frame();
        let picture = self.finished.insert(picture?.clone());
        let picture = self.strokes.paint(commands, picture, &scene.strokes, frame);
        let picture = self.backdrop.lay_under(commands, picture, frame);
        Ok(self.inker.ink(commands, picture, tracer.guides.as_ref().filter(|_| frame.has_guides()), frame))
    }
}
