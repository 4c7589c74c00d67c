//! A window's surface, and its images.

use std::sync::Arc;

use glam::UVec2;

use crate::render::device::{Display, Gpu, Origin, RenderError};
use crate::render::renderer::Renderer;

pub(super) type WindowHandle = Arc<dyn wgpu::DisplayAndWindowHandle>;

pub(super) struct Surface {
    window: WindowHandle,
    /// It is empty from its loss until it is next needed.
    surface: Option<wgpu::Surface<'static>>,
    configuration: wgpu::SurfaceConfiguration,
    configured_size: Option<UVec2>,
}

/// A surface for the window, if the adapter can draw on one.
fn open(origin: &Origin, window: &WindowHandle) -> Option<(wgpu::Surface<'static>, wgpu::SurfaceConfiguration)> {
    if origin.display.is_none() && origin.adapter.get_info().backend == wgpu::Backend::Gl {
        return None;
    }
    let surface = origin.instance.create_surface(window.clone()).ok()?;
    let mut configuration = surface.get_default_config(&origin.adapter, 1, 1)?;
    // The kernels write sRGB already.
    let formats = surface.get_capabilities(&origin.adapter).formats;
    let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm]
        .into_iter()
        .find(|format| formats.contains(format));
    configuration.format = plain.unwrap_or(configuration.format);
    configuration.present_mode = wgpu::PresentMode::AutoVsync;
    configuration.desired_maximum_frame_latency = 1;
    Some((surface, configuration))
}

fn unfit(gpu: &Gpu) -> RenderError {
    RenderError::Device(format!("neither {} nor any other adapter can draw in this window", gpu.adapter))
}

impl Surface {
    /// The renderer was made before the window. If its device cannot draw there, it moves to one that can.
    pub fn new(renderer: &mut Renderer, window: WindowHandle, display: &Display) -> Result<Self, RenderError> {
        let mut opened = open(&renderer.gpu.origin, &window);
        if opened.is_none() {
            let preferred = renderer.adapter().clone();
            match renderer.reopen_on(&preferred, Some(display), |origin| open(origin, &window).is_some()) {
                Ok(()) => opened = open(&renderer.gpu.origin, &window),
                Err(RenderError::NoAdapter) => {}
                Err(error) => return Err(error),
            }
        }
        let (surface, configuration) = opened.ok_or_else(|| unfit(&renderer.gpu))?;
        Ok(Self { window, surface: Some(surface), configuration, configured_size: None })
    }

    pub fn format(&self) -> wgpu::TextureFormat {
        self.configuration.format
    }

    /// Waits for the next image, if the window takes one now. A surface that is outdated or lost is made again by the
    /// next call.
    pub fn acquire(&mut self, gpu: &Gpu, size: UVec2) -> Result<Option<wgpu::SurfaceTexture>, RenderError> {
        use wgpu::CurrentSurfaceTexture as Current;
        let surface = match &mut self.surface {
            Some(surface) => surface,
            lost => lost.insert(open(&gpu.origin, &self.window).ok_or_else(|| unfit(gpu))?.0),
        };
        if self.configured_size.replace(size) != Some(size) {
            let most = gpu.device.limits().max_texture_dimension_2d;
            (self.configuration.width, self.configuration.height) = size.min(UVec2::splat(most)).into();
            surface.configure(&gpu.device, &self.configuration);
            // wgpu panics on a surface that a lost device failed to configure.
            gpu.wait(&None)?;
        }
        match surface.get_current_texture() {
            Current::Success(image) | Current::Suboptimal(image) => return Ok(Some(image)),
            Current::Timeout | Current::Occluded => return Ok(None),
            Current::Outdated => self.configured_size = None,
            Current::Lost | Current::Validation => (self.surface, self.configured_size) = (None, None),
        }
        // It may be the device that is lost.
        gpu.wait(&None).map(|()| None)
    }
}
