//! What this process holds. Only Linux says; elsewhere it is 0.

/// In bytes: `VmRSS` is what is resident now, and `VmHWM` the most so far.
pub fn memory(field: &str) -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kilobytes = status.split_once(field).and_then(|(_, rest)| rest.split_whitespace().nth(1)?.parse().ok());
    1024.0 * kilobytes.unwrap_or(0.0)
}
