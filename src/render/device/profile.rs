//! A frame's profile: the time of each pass, and the number of rays.

use std::time::Duration;

use super::commands::Commands;
use super::error::RenderError;
use super::gpu::Gpu;
use super::pass_timer::{PassTimer, QUERIES};

/// Where one frame's time went.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Profile {
    /// The time in each kind of pass, in the order that they first ran.
    ///
    /// It is empty if the adapter has no timestamps, or the frame took more than 2,048 dispatches.
    pub passes: Vec<(&'static str, Duration)>,
    /// The rays that left the eye.
    pub view_rays: u64,
    /// The shadow rays that were traced, after those that could not matter were skipped.
    pub shadow_rays: u64,
}

pub(crate) struct Profiler {
    timer: PassTimer,
    resolved: wgpu::Buffer,
    timestamps: wgpu::Buffer,
    ray_count: wgpu::Buffer,
}

impl Profiler {
    pub fn new(gpu: &mut Gpu) -> Self {
        let size = QUERIES as usize * size_of::<u64>();
        Self {
            timer: PassTimer::new(gpu),
            resolved: gpu.query_results("resolved timestamps", size),
            timestamps: gpu.readback("timestamps", size),
            ray_count: gpu.readback("shadow ray count", size_of::<u32>()),
        }
    }

    /// Starts a frame whose passes are timed.
    pub fn begin<'a>(&'a mut self, gpu: &'a mut Gpu) -> Commands<'a> {
        Commands::timed(gpu, &mut self.timer)
    }

    /// Waits for the frame that was timed, and makes ready for the next.
    pub fn finish(
        &mut self,
        gpu: &mut Gpu,
        shadow_ray_count: &wgpu::Buffer,
        view_rays: u64,
    ) -> Result<Profile, RenderError> {
        let mut names = std::mem::take(&mut self.timer.passes);
        let mut commands = Commands::new(gpu);
        let used = 2 * names.len() as u32;
        match &self.timer.queries {
            Some(queries) if used <= QUERIES => commands.encoder.resolve_query_set(queries, 0..used, &self.resolved, 0),
            _ => names.clear(),
        }
        commands.download(&self.resolved, &self.timestamps);
        commands.download(shadow_ray_count, &self.ray_count);
        commands.encoder.clear_buffer(shadow_ray_count, 0, None);
        let submission = commands.submit();

        let ticks: Vec<[u64; 2]> = gpu.read(&self.timestamps, &submission, bytemuck::pod_collect_to_vec)?;
        let shadow_rays: u32 = gpu.read(&self.ray_count, &submission, bytemuck::pod_read_unaligned)?;
        let nanoseconds_per_tick = f64::from(gpu.queue.get_timestamp_period());
        let mut passes: Vec<(&str, Duration)> = Vec::new();
        for (name, [start, end]) in names.into_iter().zip(ticks) {
            let time = Duration::from_nanos((end.saturating_sub(start) as f64 * nanoseconds_per_tick) as u64);
            match passes.iter_mut().find(|(known, _)| *known == name) {
                Some((_, total)) => *total += time,
                None => passes.push((name, time)),
            }
        }
        Ok(Profile { passes, view_rays, shadow_rays: shadow_rays.into() })
    }
}
