//! Numbers that look random, and are the same on every run and platform.

use xxhash_rust::xxh3::xxh3_64_with_seed;

/// From -1 to 1. Each channel has its own for each seed.
pub(crate) fn noise(channel: &str, seed: u64) -> f64 {
    xxh3_64_with_seed(channel.as_bytes(), seed) as f64 / u64::MAX as f64 * 2.0 - 1.0
}
