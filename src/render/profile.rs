//! Timing a frame's passes with timestamp queries.

use std::time::Duration;

use super::RenderError;
use super::commands::Commands;
use super::gpu::Gpu;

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

const QUERIES: u32 = wgpu::QUERY_SET_MAX_QUERIES;

pub(super) struct Profiler {
    queries: Option<wgpu::QuerySet>,
    resolved: wgpu::Buffer,
    timestamps: wgpu::Buffer,
    ray_count: wgpu::Buffer,
    /// The stage of each dispatch of the frame.
    stages: Vec<&'static str>,
}

impl Profiler {
    pub fn new(gpu: &mut Gpu) -> Self {
        let descriptor = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: QUERIES };
        let has_timestamps = gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
        let size = QUERIES as usize * size_of::<u64>();
        Self {
            queries: has_timestamps.then(|| gpu.device.create_query_set(&descriptor)),
            resolved: gpu.query_results("resolved timestamps", size),
            timestamps: gpu.readback("timestamps", size),
            ray_count: gpu.readback("shadow ray count", size_of::<u32>()),
            stages: Vec::new(),
        }
    }

    /// The queries for the next dispatch.
    pub fn time(&mut self, stage: &'static str) -> Option<(wgpu::QuerySet, [u32; 2])> {
        let first = 2 * self.stages.len() as u32;
        self.stages.push(stage);
        self.queries.clone().filter(|_| first < QUERIES).map(|queries| (queries, [first, first + 1]))
    }

    /// Waits for the frame that was timed, and makes ready for the next.
    pub fn finish(
        &mut self,
        gpu: &mut Gpu,
        shadow_ray_count: &wgpu::Buffer,
        view_rays: u64,
    ) -> Result<Profile, RenderError> {
        let mut stages = std::mem::take(&mut self.stages);
        let mut commands = Commands::new(gpu, None);
        let used = 2 * stages.len() as u32;
        match &self.queries {
            Some(queries) if used <= QUERIES => commands.encoder.resolve_query_set(queries, 0..used, &self.resolved, 0),
            _ => stages.clear(),
        }
        commands.download(&self.resolved, &self.timestamps);
        commands.download(shadow_ray_count, &self.ray_count);
        commands.encoder.clear_buffer(shadow_ray_count, 0, None);
        let submission = commands.submit();

        let ticks: Vec<[u64; 2]> = gpu.read(&self.timestamps, &submission, bytemuck::pod_collect_to_vec)?;
        let shadow_rays: u32 = gpu.read(&self.ray_count, &submission, bytemuck::pod_read_unaligned)?;
        let nanoseconds_per_tick = f64::from(gpu.queue.get_timestamp_period());
        let mut passes: Vec<(&str, Duration)> = Vec::new();
        for (stage, [start, end]) in stages.into_iter().zip(ticks) {
            let time = Duration::from_nanos((end.saturating_sub(start) as f64 * nanoseconds_per_tick) as u64);
            match passes.iter_mut().find(|(known, _)| *known == stage) {
                Some((_, total)) => *total += time,
                None => passes.push((stage, time)),
            }
        }
        Ok(Profile { passes, view_rays, shadow_rays: shadow_rays.into() })
    }
}
