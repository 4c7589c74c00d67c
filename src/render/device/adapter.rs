//! Choosing an adapter.

use std::fmt;
use std::sync::Arc;

use super::error::RenderError;

/// The device that a renderer runs on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Adapter {
    /// Its name, as the driver gives it.
    pub name: String,
    /// `vulkan`, `metal`, `dx12` or `gl`.
    pub backend: &'static str,
    /// The driver and its version, where it tells them.
    pub driver: String,
    /// Whether the CPU stands in for a GPU.
    pub is_software: bool,
}

impl Adapter {
    /// Every adapter that can run the kernels, the best first.
    pub fn all() -> Vec<Self> {
        candidates(None).map(|origin| Self::of(&origin.adapter)).collect()
    }

    pub(super) fn of(adapter: &wgpu::Adapter) -> Self {
        let info = adapter.get_info();
        Self {
            name: info.name,
            backend: info.backend.to_str(),
            driver: format!("{} {}", info.driver, info.driver_info).trim().to_owned(),
            is_software: info.device_type == wgpu::DeviceType::Cpu,
        }
    }

    /// Mesa's software adapters silently end an invocation's loops after this many iterations in all.
    /// Version 22 does and 26 does not; those between are assumed to.
    pub(crate) fn loop_limit(&self) -> Option<u64> {
        let (_, version) = self.driver.split_once("Mesa ").filter(|_| self.is_software)?;
        let major: u32 = version.split('.').next()?.parse().ok()?;
        (major < 26).then_some(65_535)
    }

    fn matches(&self, wanted: &str) -> bool {
        let wanted = wanted.to_lowercase();
        let is_software = self.is_software && wanted == "software";
        is_software || self.backend == wanted || self.name.to_lowercase().contains(&wanted)
    }
}

impl fmt::Display for Adapter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on {}", self.name, self.backend)
    }
}

/// A connection to the window system. GL can draw only in the windows of one that it was started with.
pub(crate) type Display = Arc<dyn wgpu::wgt::WgpuHasDisplayHandle>;

/// What a device was opened from.
pub(crate) struct Origin {
    #[cfg_attr(not(feature = "window"), expect(dead_code, reason = "only a surface needs it"))]
    pub instance: wgpu::Instance,
    pub adapter: wgpu::Adapter,
    pub display: Option<Display>,
}

pub(super) type Opened = (Origin, wgpu::Device, wgpu::Queue);

/// Every adapter that can run the kernels, the best first. GL starts only if it is reached.
fn candidates(display: Option<&Display>) -> impl Iterator<Item = Origin> {
    [wgpu::Backends::PRIMARY, wgpu::Backends::GL].into_iter().flat_map(move |backends| {
        let descriptor = match display {
            Some(display) => wgpu::InstanceDescriptor::new_with_display_handle(Box::new(display.clone())),
            None => wgpu::InstanceDescriptor::new_without_display_handle(),
        };
        let flags = wgpu::InstanceFlags::empty().with_env();
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor { backends, flags, ..descriptor });
        let mut adapters = pollster::block_on(instance.enumerate_adapters(backends));
        adapters.retain(|adapter| {
            adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
        });
        adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
            wgpu::DeviceType::DiscreteGpu => 0,
            wgpu::DeviceType::IntegratedGpu => 1,
            wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => 2,
            wgpu::DeviceType::Cpu => 3,
        });
        adapters.into_iter().map(move |adapter| Origin {
            instance: instance.clone(),
            adapter,
            display: display.cloned(),
        })
    })
}

/// Opens the best adapter that matches `wanted` and works.
pub(super) fn open(wanted: Option<&str>) -> Result<Opened, RenderError> {
    open_first(candidates(None), wanted)
}

/// Opens an adapter that `is_fit`: `preferred`, or else the best that matches `wanted`, or else the best of all.
pub(super) fn reopen(
    preferred: &Adapter,
    wanted: Option<&str>,
    display: Option<&Display>,
    is_fit: impl Fn(&Origin) -> bool,
) -> Result<Opened, RenderError> {
    let is_preferred = |origin: &Origin| {
        let adapter = Adapter::of(&origin.adapter);
        (&adapter.name, adapter.backend) == (&preferred.name, preferred.backend)
    };
    open_first(candidates(display).filter(is_preferred).filter(&is_fit), None)
        .or_else(|_| open_first(candidates(display).filter(&is_fit), wanted))
        .or_else(|error| wanted.map_or(Err(error), |_| open_first(candidates(display).filter(&is_fit), None)))
}

fn open_first(candidates: impl Iterator<Item = Origin>, wanted: Option<&str>) -> Result<Opened, RenderError> {
    let mut passed_over = Vec::new();
    let mut failure = None;
    for origin in candidates {
        let (candidate, adapter) = (&origin.adapter, Adapter::of(&origin.adapter));
        if wanted.is_some_and(|wanted| !adapter.matches(wanted)) {
            passed_over.push(adapter.to_string());
            continue;
        }
        let request = candidate.request_device(&wgpu::DeviceDescriptor {
            required_features: candidate.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: candidate.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        });
        match pollster::block_on(request) {
            Ok((device, queue)) => return Ok((origin, device, queue)),
            Err(error) => failure = Some(RenderError::Device(format!("{adapter}: {error}"))),
        }
    }
    Err(match (failure, wanted) {
        (Some(failure), _) => failure,
        (None, Some(wanted)) if !passed_over.is_empty() => {
            RenderError::NoSuchAdapter { wanted: wanted.to_owned(), available: passed_over }
        }
        (None, _) => RenderError::NoAdapter,
    })
}
