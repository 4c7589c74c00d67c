//! The timestamp queries of one frame's passes.

use super::gpu::Gpu;

pub(super) const QUERIES: u32 = wgpu::QUERY_SET_MAX_QUERIES;

pub(super) struct PassTimer {
    /// None if the adapter has no timestamps.
    pub queries: Option<wgpu::QuerySet>,
    /// The name of each pass so far. Each has two queries.
    pub passes: Vec<&'static str>,
}

impl PassTimer {
    pub fn new(gpu: &Gpu) -> Self {
        let descriptor = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: QUERIES };
        let has_timestamps = gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
        Self { queries: has_timestamps.then(|| gpu.device.create_query_set(&descriptor)), passes: Vec::new() }
    }

    /// The queries for the start and the end of the next pass, while there are any left.
    pub fn next_queries(&mut self, pass: &'static str) -> Option<(wgpu::QuerySet, [u32; 2])> {
        let first = 2 * self.passes.len() as u32;
        self.passes.push(pass);
        let queries = self.queries.clone()?;
        (first < QUERIES).then_some((queries, [first, first + 1]))
    }
}
